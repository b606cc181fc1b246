//! Sorting networks, which sort every lane with the same comparisons.

const MOST_ITEMS: usize = 2_048;

/// The pairs of places to put in order, one after the other, to sort this many items (Batcher's merge exchange).
pub fn sorting_network(count: usize) -> impl Iterator<Item = (usize, usize)> {
    let top = count.next_power_of_two() / 2;
    let halving = move |from: usize| std::iter::successors(Some(from), |bit| Some(bit / 2)).take_while(|&bit| bit > 0);
    halving(top).flat_map(move |bit| {
        let later = halving(top).take_while(move |&higher| higher > bit).map(move |higher| (higher - bit, bit));
        [(bit, 0)].into_iter().chain(later).flat_map(move |(distance, wanted)| {
            (0..count.saturating_sub(distance))
                .filter(move |place| place & bit == wanted)
                .map(move |place| (place, place + distance))
        })
    })
}

/// The networks for the powers of two. One sorts fewer items too, if the pairs that reach past them are skipped.
#[derive(Default)]
pub struct Networks(Vec<Vec<[u16; 2]>>);

impl Networks {
    /// Gives `None` for so many items that sorting one lane at a time is quicker.
    #[inline(always)]
    pub fn for_at_least(&mut self, items: usize) -> Option<&[[u16; 2]]> {
        let power = (items <= MOST_ITEMS).then(|| items.next_power_of_two().ilog2() as usize)?;
        if self.0.len() <= power {
            self.extend_to(power);
        }
        Some(&self.0[power])
    }

    #[cold]
    fn extend_to(&mut self, power: usize) {
        let network =
            |power: usize| sorting_network(1 << power).map(|(first, second)| [first as u16, second as u16]).collect();
        self.0.extend((self.0.len()..=power).map(network));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_networks_sort_every_list_of_zeros_and_ones() {
        let mut networks = Networks::default();
        for (count, bits) in (0..=11).flat_map(|count| (0..1 << count).map(move |bits| (count, bits))) {
            let larger =
                networks.for_at_least(count).unwrap().iter().map(|pair| pair.map(|place| place as usize).into());
            for network in [sorting_network(count).collect::<Vec<_>>(), larger.filter(|&(_, b)| b < count).collect()] {
                let mut items: Vec<u32> = (0..count).map(|place| bits >> place & 1).collect();
                for (a, b) in network {
                    (items[a], items[b]) = (items[a].min(items[b]), items[a].max(items[b]));
                }
                assert!(items.is_sorted());
            }
        }
    }
}
