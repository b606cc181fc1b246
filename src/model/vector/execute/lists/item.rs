//! The two kinds of item that lists hold: 32 bits, and floats.

use super::rows::Row;
use crate::model::library::{Binary, is_whole};
use crate::model::vector::bounds::CHECKED_INT;
use crate::model::vector::execute::arithmetic::excess;
use crate::model::vector::execute::registers::{Group, Lane, end_group, lanes, mask};
use crate::model::vector::ir::{Table, are_same, hash_key, is_tagged_box};
use std::cmp::Ordering;

pub trait Item: Lane {
    const LEAST: Self;
    const GREATEST: Self;
    /// If the lanes' indexes span at most this many rows, blending the rows is quicker than going lane by lane.
    const FEW_ROWS: usize;

    fn all_of(table: &Table) -> &[Self];
    fn is_same(self, other: Self) -> bool;
    /// Sets the other's bits too, where the mask is true.
    fn with_bits_of(self, other: Self, mask: i32) -> Self;
    fn is_whole(self) -> bool;
    fn order(self, other: Self) -> Ordering;
    /// Alike for items that are the same.
    fn to_key(self) -> u64;
    fn from_key(key: u64) -> Self;
    /// The sum, and a negative number if it is too large for a whole one.
    fn plus(self, other: Self) -> (Self, i32);
    fn apply(rows: &mut [Row<Self>], operation: Binary, values: Group<Self>);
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
    fn with_bits_of(self, other: Self, mask: i32) -> Self {
        self | (other & mask)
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

    /// Narrowing makes floats of any list that is used so.
    fn apply(_: &mut [Row<Self>], _: Binary, _: Group<Self>) {}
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
    fn with_bits_of(self, other: Self, mask: i32) -> Self {
        Self::from_bits(self.to_bits() | (other.to_bits() & i64::from(mask) as u64))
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

    #[inline(always)]
    fn apply(rows: &mut [Row<Self>], operation: Binary, values: Group<Self>) {
        // Each of the usual operations gets a loop of its own, which vectorises.
        macro_rules! each {
            ($operation:expr) => {
                for Row(items) in rows {
                    *items = lanes!(|lane| $operation.apply(items[lane], values[lane]));
                    end_group();
                }
            };
        }
        match operation {
            Binary::Add => each!(Binary::Add),
            Binary::Sub => each!(Binary::Sub),
            Binary::Mul => each!(Binary::Mul),
            Binary::Min => each!(Binary::Min),
            Binary::Max => each!(Binary::Max),
            other => each!(other),
        }
    }
}
