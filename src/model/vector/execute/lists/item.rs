//! The two kinds of item that lists hold: 32 bits, and floats.

use crate::model::library::is_whole;
use crate::model::vector::bounds::CHECKED_INT;
use crate::model::vector::execute::arithmetic::excess;
use crate::model::vector::execute::registers::{Lane, mask};
use crate::model::vector::ir::{Table, are_same, hash_key, is_tagged_box};
use std::cmp::Ordering;

pub trait Item: Lane {
    const LEAST: Self;
    const GREATEST: Self;
    /// If the lanes' indexes span at most this many rows, blending the rows is quicker than going lane by lane.
    const FEW_ROWS: usize;

    fn all_of(table: &Table) -> &[Self];
    fn is_same(self, other: Self) -> bool;
    fn is_whole(self) -> bool;
    fn order(self, other: Self) -> Ordering;
    /// Alike for items that are the same.
    fn to_key(self) -> u64;
    fn from_key(key: u64) -> Self;
    /// The sum, and a negative number if it is too large for a whole one.
    fn plus(self, other: Self) -> (Self, i32);
}

impl Item for i32 {
    const LEAST: Self = Self::MIN;
    const GREATEST: Self = Self::MAX;
    const FEW_ROWS: usize = 8;

    fn all_of(table: &Table) -> &[Self] {
        table.tagged()
    }

    #[inline(always)]
    fn is_same(self, other: Self) -> bool {
        self == other
    }

    #[inline(always)]
    fn is_whole(self) -> bool {
        !is_tagged_box(self)
    }

    fn order(self, other: Self) -> Ordering {
        self.cmp(&other)
    }

    fn to_key(self) -> u64 {
        self as u64
    }

    fn from_key(key: u64) -> Self {
        key as Self
    }

    #[inline(always)]
    fn plus(self, other: Self) -> (Self, i32) {
        (self.wrapping_add(other), excess(self.wrapping_add(other)))
    }
}

impl Item for f64 {
    const LEAST: Self = Self::NEG_INFINITY;
    const GREATEST: Self = Self::INFINITY;
    const FEW_ROWS: usize = 4;

    fn all_of(table: &Table) -> &[Self] {
        &table.floats
    }

    #[inline(always)]
    fn is_same(self, other: Self) -> bool {
        are_same(self, other)
    }

    #[inline(always)]
    fn is_whole(self) -> bool {
        is_whole(self)
    }

    fn order(self, other: Self) -> Ordering {
        self.total_cmp(&other)
    }

    fn to_key(self) -> u64 {
        hash_key(self)
    }

    fn from_key(key: u64) -> Self {
        Self::from_bits(key)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> (Self, i32) {
        (self + other, mask((self + other).abs() > CHECKED_INT))
    }
}
