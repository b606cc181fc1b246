//! Partial results, as finished nodes of one fixed binary tree over the chunk numbers.
//!
//! A node is always its left child merged with its right, whoever computed them and when. That
//! makes float results the same for any threads, shards, ranks or resume points, and a stretch of
//! n chunks takes O(log n) nodes.

use crate::stats::Tally;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The tally of `chunks` chunks from `first`: a power of two that divides `first`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Node<T> {
    pub first: u64,
    pub chunks: u64,
    pub tally: T,
}

impl<T> Node<T> {
    pub fn end(&self) -> u64 {
        self.first + self.chunks
    }
}

/// Nodes in order, none overlapping.
#[derive(Clone, Debug)]
pub(crate) struct Forest<T> {
    nodes: Vec<Node<T>>,
    /// The run's whole chunks. A short last chunk stays a leaf, to be redone if the run grows.
    whole_chunks: u64,
}

impl<T: Tally> Forest<T> {
    pub fn new(whole_chunks: u64) -> Self {
        let nodes = Vec::new();
        Self { nodes, whole_chunks }
    }

    pub fn nodes(&self) -> &[Node<T>] {
        &self.nodes
    }

    pub fn into_nodes(self) -> Vec<Node<T>> {
        self.nodes
    }

    /// Adds a node that overlaps none, and joins siblings for as long as there are any.
    pub fn insert(&mut self, node: Node<T>) {
        let mut index = self.nodes.partition_point(|other| other.first < node.first);
        self.nodes.insert(index, node);
        loop {
            let node = &self.nodes[index];
            let is_right_child = node.first & node.chunks != 0;
            let Some(left) = index.checked_sub(usize::from(is_right_child)) else { return };
            match self.nodes.get(left..left + 2) {
                Some([a, b])
                    if a.chunks == b.chunks && a.first ^ a.chunks == b.first && b.end() <= self.whole_chunks => {}
                _ => return,
            }
            let right = self.nodes.remove(left + 1);
            self.nodes[left].tally.merge(&right.tally);
            self.nodes[left].chunks *= 2;
            index = left;
        }
    }

    pub fn extend(&mut self, nodes: impl IntoIterator<Item = Node<T>>) {
        nodes.into_iter().for_each(|node| self.insert(node));
    }

    /// The nodes that follow on from chunk `start` without a gap.
    pub fn unbroken_from(&self, start: u64) -> &[Node<T>] {
        let nodes = &self.nodes[self.nodes.partition_point(|node| node.end() <= start)..];
        let mut end = start;
        let joined = nodes.iter().take_while(|node| node.first <= std::mem::replace(&mut end, node.end()));
        &nodes[..joined.count()]
    }

    /// The first stretch of `span` that no node covers.
    pub fn first_gap(&self, span: Range<u64>) -> Option<Range<u64>> {
        let start = self.unbroken_from(span.start).last().map_or(span.start, Node::end);
        let next = self.nodes.get(self.nodes.partition_point(|node| node.first < start));
        let end = next.map_or(span.end, |node| node.first.min(span.end));
        (start < end).then_some(start..end)
    }

    /// All nodes merged, from left to right.
    pub fn total(&self) -> Option<T> {
        let (first, rest) = self.nodes.split_first()?;
        let mut total = first.tally.clone();
        rest.iter().for_each(|node| total.merge(&node.tally));
        Some(total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// Shows the order and grouping of merges.
    #[derive(Clone, Debug, PartialEq)]
    struct Brackets(String);

    impl Tally for Brackets {
        fn merge(&mut self, later: &Self) {
            self.0 = format!("({} {})", self.0, later.0);
        }
    }

    fn forest(whole_chunks: u64, chunks: impl IntoIterator<Item = u64>) -> Forest<Brackets> {
        let mut forest = Forest::new(whole_chunks);
        forest.extend(chunks.into_iter().map(|first| Node { first, chunks: 1, tally: Brackets(first.to_string()) }));
        forest
    }

    #[test]
    fn a_short_last_chunk_stays_outside_the_tree() {
        assert_eq!(forest(8, 0..8).total().unwrap().0, "(((0 1) (2 3)) ((4 5) (6 7)))");
        assert_eq!(forest(7, 0..8).total().unwrap().0, "(((((0 1) (2 3)) (4 5)) 6) 7)");
    }

    #[test]
    fn gaps_are_found_inside_and_after_nodes() {
        let forest = forest(20, [0, 1, 2, 3, 4, 7, 8]);
        let gaps = [0..20, 1..3, 2..6, 6..20, 7..20].map(|span| forest.first_gap(span));
        assert_eq!(gaps, [Some(5..7), None, Some(5..6), Some(6..7), Some(9..20)]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(200))]

        #[test]
        fn the_order_of_arrival_does_not_matter(order in (1..100_u64).prop_flat_map(|n| Just((0..n).collect::<Vec<_>>()).prop_shuffle())) {
            let count = order.len() as u64;
            let shuffled = forest(count, order);
            prop_assert_eq!(shuffled.nodes().len(), count.count_ones() as usize);
            prop_assert_eq!(shuffled.total(), forest(count, 0..count).total());
        }
    }
}
