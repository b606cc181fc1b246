//! Reads the words of neighbouring trials with one XOR each.

use super::dimension::{Dimension, GROUP_TRIALS, Row};
use super::{REPLICATES, Sobol};

/// Remembers, for each dimension, where the group of 1,024 trials that it last read starts.
pub(crate) struct Reader<'a> {
    sobol: &'a Sobol,
    groups: Vec<Option<Group<'a>>>,
}

#[derive(Clone)]
struct Group<'a> {
    dimension: &'a Dimension,
    number: u64,
    start: Row,
}

impl<'a> Reader<'a> {
    pub fn new(sobol: &'a Sobol) -> Self {
        Self { sobol, groups: Vec::new() }
    }

    /// The word of a trial, from 0.
    #[inline(always)]
    pub fn word(&mut self, dimension: usize, trial: u64) -> u64 {
        let (group, place) = (self.group(dimension, trial / GROUP_TRIALS), (trial % GROUP_TRIALS) as usize);
        group.start[place % REPLICATES] ^ group.dimension.offsets_in_group().as_flattened()[place]
    }

    #[inline(always)]
    fn group(&mut self, dimension: usize, number: u64) -> &Group<'a> {
        if dimension >= self.groups.len() {
            self.groups.resize(dimension + 1, None);
        }
        let slot = &mut self.groups[dimension];
        if slot.as_ref().is_some_and(|group| group.number != number) {
            *slot = None;
        }
        slot.get_or_insert_with(|| Group::new(self.sobol.dimension(dimension), number))
    }
}

impl<'a> Group<'a> {
    #[cold]
    fn new(dimension: &'a Dimension, number: u64) -> Self {
        Self { dimension, number, start: dimension.row(number * (GROUP_TRIALS / REPLICATES as u64)) }
    }
}
