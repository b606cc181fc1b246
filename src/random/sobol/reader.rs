//! Reads the words of neighbouring trials with one XOR each.

use super::dimension::{Dimension, GROUP_TRIALS, Row, xor_into};
use super::{REPLICATES, Sobol};
use std::fmt;
use std::sync::Arc;

/// Remembers, for each dimension, the group of trials that it last read.
#[derive(Clone)]
pub(crate) struct Reader {
    sobol: Arc<Sobol>,
    groups: Vec<Option<Box<Group>>>,
}

/// One dimension of the [`GROUP_TRIALS`] trials from a multiple of that number on.
#[derive(Clone)]
pub(crate) struct Group {
    dimension: Arc<Dimension>,
    number: u64,
    start: Row,
}

impl Reader {
    pub fn new(sobol: Arc<Sobol>) -> Self {
        Self { sobol, groups: Vec::new() }
    }

    /// The word of a trial, from 0.
    #[inline(always)]
    pub fn word(&mut self, dimension: usize, trial: u64) -> u64 {
        match self.groups.get(dimension) {
            Some(Some(group)) if group.number == trial / GROUP_TRIALS => group.word(trial),
            _ => self.word_of_another_group(dimension, trial),
        }
    }

    #[cold]
    #[inline(never)]
    fn word_of_another_group(&mut self, dimension: usize, trial: u64) -> u64 {
        self.group(dimension, trial).word(trial)
    }

    /// The group that holds a trial.
    pub fn group(&mut self, dimension: usize, trial: u64) -> &Group {
        if dimension >= self.groups.len() {
            self.groups.resize(dimension + 1, None);
        }
        let group = self.groups[dimension].get_or_insert_with(|| Group::first(&self.sobol, dimension));
        if group.number != trial / GROUP_TRIALS {
            group.move_to(trial / GROUP_TRIALS);
        }
        group
    }

    /// The group that was last read in a dimension.
    #[cfg(feature = "model")]
    pub fn last_group(&self, dimension: usize) -> Option<&Group> {
        self.groups.get(dimension)?.as_deref()
    }
}

impl Group {
    fn first(sobol: &Sobol, dimension: usize) -> Box<Self> {
        let dimension = Arc::clone(sobol.dimension(dimension));
        Box::new(Self { start: dimension.first_point(), dimension, number: 0 })
    }

    fn move_to(&mut self, number: u64) {
        let change = self.dimension.offset((self.number ^ number) * (GROUP_TRIALS / REPLICATES as u64));
        xor_into(&mut self.start, &change);
        self.number = number;
    }

    /// The word of one of its trials.
    #[inline(always)]
    pub fn word(&self, trial: u64) -> u64 {
        let place = (trial % GROUP_TRIALS) as usize;
        self.start[place % REPLICATES] ^ self.dimension.offsets_in_group().as_flattened()[place]
    }

    /// The words of its trials from `first` on, which is a multiple of 32.
    #[cfg(feature = "model")]
    #[inline(always)]
    pub fn fill(&self, first: u64, rows: &mut [Row]) {
        let point = first / REPLICATES as u64;
        let mut words = self.start;
        xor_into(&mut words, &self.dimension.offsets_in_group()[(first % GROUP_TRIALS) as usize / REPLICATES]);
        // Each row is made from the one before. Were they independent, the compiler would use slow gathers across them.
        for (row, next) in rows.iter_mut().zip(point + 1..) {
            *row = words;
            xor_into(&mut words, self.dimension.step_to(next));
        }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reader({})", self.sobol.seed)
    }
}
