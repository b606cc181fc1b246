//! The operations on tables of constants.

use super::arithmetic::calculate;
use super::registers::{AnyBits, Files, Group, Lane, Registers, Source, lanes};
use crate::model::vector::ir::{Table, hash_key};
use crate::model::vector::tape::{GROUP, Place};

/// Up to this many items, comparing with each is quicker than halving.
const FEW_ITEMS: usize = 16;

/// An unused lane may hold any index at all, so it is kept within the table.
#[inline(never)]
pub fn look_up<T: Lane>(files: &mut Files<'_>, out: Place, items: &[T], index: Place) -> bool {
    let registers = files.registers().sized_for(out);
    let (Some(last), index) = (items.len().checked_sub(1), registers.input::<i32>(index)) else { return false };
    calculate!(registers[out] = |index| items[(index as u32 as usize).min(last)])
}

#[inline(never)]
pub fn search(files: &mut Files<'_>, out: Place, table: &Table, item: Place) -> bool {
    let registers = files.registers().sized_for(out);
    let (places, item) = (table.places(), registers.input::<f64>(item));
    calculate!(registers[out] = |item| places.get(&hash_key(item)).copied().unwrap_or(-1))
}

#[inline(always)]
pub fn bisect(registers: Registers<'_>, out: Place, items: &[f64], point: Place) {
    let point = registers.input::<f64>(point);
    for (group, out) in registers.row::<i32>(out).iter().enumerate() {
        let point = point.group(group);
        out.set(if items.len() <= FEW_ITEMS { count_up_to(items, point) } else { halve(items, point) });
    }
}

#[inline(always)]
fn count_up_to(items: &[f64], point: Group<f64>) -> Group<i32> {
    let mut counts = [0_i64; GROUP];
    for &item in items {
        counts = lanes!(|lane| counts[lane] + i64::from(item <= point[lane]));
    }
    lanes!(|lane| counts[lane] as i32)
}

/// All lanes halve in step, so that their loads overlap and no branch depends on them.
#[inline(never)]
fn halve(items: &[f64], point: Group<f64>) -> Group<i32> {
    let (mut passed, mut left) = ([0; GROUP], items.len());
    while left > 0 {
        let step = left.div_ceil(2);
        for (passed, point) in passed.iter_mut().zip(point) {
            *passed += step * usize::from(items[*passed + step - 1] <= point);
        }
        left -= step;
    }
    lanes!(|lane| passed[lane] as i32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn both_ways_count_the_items_up_to_a_point(mut items in prop::collection::vec(0..31_u8, 0..70)) {
            items.sort_unstable();
            let (items, points): (Vec<f64>, _) = (items.into_iter().map(f64::from).collect(), lanes!(|lane| lane as f64 - 1.0));
            let expected = points.map(|point| items.partition_point(|&item| item <= point) as i32);
            prop_assert_eq!([count_up_to(&items, points), halve(&items, points)], [expected; 2]);
        }
    }
}
