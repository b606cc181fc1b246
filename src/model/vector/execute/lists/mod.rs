//! The lists and sets of a tape, and their memory.

mod hashed;
mod item;
mod list;
mod pairwise;
mod points;
mod rows;
mod sorting;

pub use points::{PointsOp, finish_points};
pub use rows::SPARE_ROOM;
pub use sorting::sorting_network;

use super::loops::Moves;
use super::registers::Registers;
use crate::model::vector::ir::{ListAction, ListId, Type};
use crate::model::vector::tape::{GROUP, Place};
use crate::simd::{Kernel, Level, Simd};
use item::Item;
use list::List;
use sorting::Networks;

/// The most bytes of one thread's lists. If they need more, the tape gets fewer lanes.
const MOST_BYTES: usize = 2 << 20;
const MOST_BYTES_OF_ONE_GROUP: usize = 8 << 20;
/// No list of a trial on the tape has more items than this.
pub const LONGEST_LIST: usize = MOST_BYTES_OF_ONE_GROUP / GROUP / size_of::<i32>();

/// Each of a tape's lists is in one of the two vectors, by its type.
#[derive(Default)]
pub struct Lists {
    of_ints: Vec<List<i32>>,
    of_floats: Vec<List<f64>>,
    networks: Networks,
    bytes: usize,
    most_bytes: usize,
}

pub struct ListOp<'a> {
    pub level: Level,
    pub registers: Registers<'a>,
    pub list: ListId,
    pub item_type: Type,
    pub(in crate::model) action: &'a ListAction<Place>,
    pub mask: Place,
    pub output: Place,
    /// The mask of the lanes that are handed back.
    pub failed: Place,
}

#[derive(Default)]
pub struct Outcome {
    /// At least as many as the reference would spend on the items.
    pub steps: usize,
    pub has_overflowed: bool,
    pub has_failures: bool,
}

impl Lists {
    /// For a run with this many lists and groups of lanes.
    pub fn prepare(&mut self, lists: usize, groups: usize) {
        self.most_bytes = if groups == 1 { MOST_BYTES_OF_ONE_GROUP } else { MOST_BYTES };
        if self.bytes > self.most_bytes {
            (self.of_ints, self.of_floats, self.bytes) = (Vec::new(), Vec::new(), 0);
        }
        self.of_ints.resize_with(lists.max(self.of_ints.len()), List::default);
        self.of_floats.resize_with(self.of_ints.len(), List::default);
    }

    #[inline(always)]
    pub fn numbers_to_move(&self, lists: &[(ListId, Type)]) -> usize {
        let numbers = |&(list, item_type): &(ListId, Type)| match item_type.has_64_bits() {
            true => self.of_floats[list as usize].numbers_to_move(),
            false => self.of_ints[list as usize].numbers_to_move(),
        };
        lists.iter().map(numbers).sum()
    }

    pub fn move_lanes(&mut self, lists: &[(ListId, Type)], moves: &Moves) {
        for &(list, item_type) in lists {
            match item_type.has_64_bits() {
                true => self.of_floats[list as usize].move_lanes(moves),
                false => self.of_ints[list as usize].move_lanes(moves),
            }
        }
    }
}

impl Kernel for (&mut Lists, ListOp<'_>) {
    /// `None` if there is no room.
    type Output = Option<Outcome>;

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Option<Outcome> {
        let (Lists { of_ints, of_floats, networks, bytes, most_bytes }, op) = self;
        if let ListAction::New(table) = op.action
            && table.floats.len() * op.registers.groups * GROUP * size_of::<i32>() > *most_bytes
        {
            return None;
        }
        let outcome = match op.item_type.has_64_bits() {
            true => perform(of_floats, &op, networks, bytes),
            false => perform(of_ints, &op, networks, bytes),
        };
        outcome.filter(|_| bytes <= most_bytes)
    }
}

#[inline(always)]
fn perform<T: Item>(
    lists: &mut [List<T>],
    op: &ListOp<'_>,
    networks: &mut Networks,
    bytes: &mut usize,
) -> Option<Outcome> {
    let (list, source) = if let ListAction::CopyFrom(source) | ListAction::Extend { source, .. } = *op.action
        && source != op.list
    {
        lists.get_disjoint_mut([op.list as usize, source as usize]).map(|[list, source]| (list, Some(source))).ok()?
    } else {
        (&mut lists[op.list as usize], None)
    };
    let (earlier_bytes, outcome) = (list.bytes, list.perform(op, source, networks));
    *bytes += list.bytes - earlier_bytes;
    Some(outcome)
}
