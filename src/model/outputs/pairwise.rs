//! Adds up floats along one balanced tree over the trial numbers. Frozen: another order would round differently.
//!
//! Each chunk is a branch of that tree, and so are chunks that the engine [joins](crate::Model::joins_chunks).
//! So a result does not depend on how many were joined.

use crate::model::columns::BATCH;
use crate::stats::Tally;
use std::ops::Range;

/// The batches of a chunk's trials.
pub(crate) fn batches(trials: Range<u64>) -> impl Iterator<Item = Range<u64>> {
    trials.clone().step_by(BATCH).map(move |start| start..trials.end.min(start + BATCH as u64))
}

/// Merges the tallies of batches in pairs, then pairs of pairs, and so on. Each batch gives a row of them.
pub(crate) struct Pairwise<T> {
    width: usize,
    rows: u64,
    /// A row for each branch that still lacks its right sibling.
    waiting: Vec<T>,
}

impl<T: Tally> Pairwise<T> {
    pub fn new(width: usize) -> Self {
        Self { width, rows: 0, waiting: Vec::with_capacity(width) }
    }

    pub fn push(&mut self, tally: T) {
        self.waiting.push(tally);
        if self.waiting.len() == self.width * (self.rows.count_ones() as usize + 1) {
            self.rows += 1;
            (0..self.rows.trailing_zeros()).for_each(|_| self.merge_last_rows());
        }
    }

    /// The row for all batches.
    pub fn finish(mut self) -> Vec<T> {
        while self.waiting.len() > self.width {
            self.merge_last_rows();
        }
        self.waiting.shrink_to_fit();
        self.waiting
    }

    fn merge_last_rows(&mut self) {
        let last = self.waiting.len() - self.width;
        let (earlier, later) = self.waiting.split_at_mut(last);
        merge_each(&mut earlier[last - self.width..], later);
        self.waiting.truncate(last);
    }
}

pub(crate) fn merge_each<T: Tally>(tallies: &mut [T], later: &[T]) {
    tallies.iter_mut().zip(later).for_each(|(tally, later)| tally.merge(later));
}

/// A tally for each point of a series. A point that a batch did not reach has the empty one.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ByPoint<T>(pub Vec<T>);

impl<T: Tally + Default> Tally for ByPoint<T> {
    fn merge(&mut self, later: &Self) {
        merge_growing(&mut self.0, &later.0);
    }
}

impl<T: Tally + Default> Pairwise<ByPoint<T>> {
    /// For a width of one: the tallies of the first points.
    pub fn finish_points(self, points: usize) -> Vec<T> {
        let mut tallies = self.finish().pop().unwrap_or_default().0;
        tallies.resize(points, T::default());
        tallies
    }
}

pub(crate) fn merge_growing<T: Tally + Default>(tallies: &mut Vec<T>, later: &[T]) {
    tallies.resize(tallies.len().max(later.len()), T::default());
    merge_each(tallies, later);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone)]
    struct Brackets(String);

    impl Tally for Brackets {
        fn merge(&mut self, later: &Self) {
            self.0 = format!("({}{})", self.0, later.0);
        }
    }

    #[test]
    fn each_column_is_merged_along_a_balanced_tree() {
        let mut tree = Pairwise::new(2);
        "aAbBcCdDeEfFgG".chars().for_each(|letter| tree.push(Brackets(letter.into())));
        let row: Vec<String> = tree.finish().into_iter().map(|brackets| brackets.0).collect();
        assert_eq!(row, ["(((ab)(cd))((ef)g))", "(((AB)(CD))((EF)G))"]);
    }
}
