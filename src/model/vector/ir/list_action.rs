//! The operations on a list or a set.

use super::op::Role;
use super::table::Table;
use crate::model::library::{Binary, Work};
use std::sync::Arc;

pub type ListId = u32;

/// An index must be in range in the masked lanes.
#[derive(Clone, Debug)]
pub enum ListAction<V> {
    /// Starts a list with these items.
    New(Arc<Table>),
    CopyFrom(ListId),
    /// Adds a run of a list's items to the end. That may be the same list, and what lies past its end is arbitrary.
    Extend {
        source: ListId,
        start: V,
        count: V,
    },
    Push(V),
    Set {
        index: V,
        item: V,
    },
    Insert {
        index: V,
        item: V,
    },
    Swap(V, V),
    Remove(V),
    RemoveLast,
    /// Replaces each float by the result of an operation on it and this value, whatever the mask.
    Apply(Binary, V),
    /// Hands back the lanes that hold a NaN.
    Sort {
        is_reversed: bool,
    },
    Length,
    Get(V),
    /// The first index of an item, or else −1.
    Find(V),
    /// From left to right. With ints, it hands back the lanes in which the sum passes 2^52 on the way.
    Sum {
        has_ints: bool,
    },
    /// In the order of NumPy's sums.
    SumInPairs,
    Least,
    Greatest,
    /// Only counts this many steps for each item, as the reference spends on printing it, say.
    CountSteps(u32),
    /// A set is a list of distinct items, oldest first. These three need not look at every item.
    SetAdd(V),
    SetDiscard(V),
    SetContains(V),
    /// Puts the items in the order of a set: it sorts the lanes that hold only whole numbers.
    OrderAsSet,
    /// The item that [`Self::OrderAsSet`] would put at an index.
    GetAsSet(V),
}

impl<V: Copy> ListAction<V> {
    pub(super) fn map<W>(&self, mut to: impl FnMut(V, Role) -> W) -> ListAction<W> {
        use Role::{Int, Item};
        match *self {
            Self::New(ref table) => ListAction::New(Arc::clone(table)),
            Self::CopyFrom(source) => ListAction::CopyFrom(source),
            Self::Extend { source, start, count } => {
                ListAction::Extend { source, start: to(start, Int), count: to(count, Int) }
            }
            Self::Push(item) => ListAction::Push(to(item, Item)),
            Self::Set { index, item } => ListAction::Set { index: to(index, Int), item: to(item, Item) },
            Self::Insert { index, item } => ListAction::Insert { index: to(index, Int), item: to(item, Item) },
            Self::Swap(a, b) => ListAction::Swap(to(a, Int), to(b, Int)),
            Self::Remove(index) => ListAction::Remove(to(index, Int)),
            Self::RemoveLast => ListAction::RemoveLast,
            Self::Apply(operation, value) => ListAction::Apply(operation, to(value, Item)),
            Self::Sort { is_reversed } => ListAction::Sort { is_reversed },
            Self::Length => ListAction::Length,
            Self::Get(index) => ListAction::Get(to(index, Int)),
            Self::Find(item) => ListAction::Find(to(item, Item)),
            Self::Sum { has_ints } => ListAction::Sum { has_ints },
            Self::SumInPairs => ListAction::SumInPairs,
            Self::Least => ListAction::Least,
            Self::Greatest => ListAction::Greatest,
            Self::CountSteps(steps) => ListAction::CountSteps(steps),
            Self::SetAdd(item) => ListAction::SetAdd(to(item, Item)),
            Self::SetDiscard(item) => ListAction::SetDiscard(to(item, Item)),
            Self::SetContains(item) => ListAction::SetContains(to(item, Item)),
            Self::OrderAsSet => ListAction::OrderAsSet,
            Self::GetAsSet(index) => ListAction::GetAsSet(to(index, Int)),
        }
    }

    /// At least the steps that the reference spends on the items, if there are at most this many.
    pub fn steps(&self, items: usize) -> usize {
        match *self {
            Self::CopyFrom(_) | Self::Extend { .. } => Work::Handle(items).steps(),
            Self::Insert { .. } | Self::Remove(_) => Work::Shift(items).steps(),
            Self::SetDiscard(_) => Work::Reorder(items).steps(),
            // It visits them once in each round of merging.
            Self::Sort { .. } => {
                Work::SortFewInts(items).steps()
                    + (Work::Visit(items).steps() + 1) * (items.max(1).ilog2() as usize + 2)
            }
            Self::CountSteps(steps) => steps as usize * items,
            // One that only reads may be dropped as unused, so the compiler counts its steps apart.
            Self::Length
            | Self::Get(_)
            | Self::Find(_)
            | Self::Sum { .. }
            | Self::SumInPairs
            | Self::Least
            | Self::Greatest
            | Self::SetContains(_)
            | Self::GetAsSet(_)
            | Self::New(_)
            | Self::Push(_)
            | Self::Set { .. }
            | Self::Swap(..)
            | Self::RemoveLast
            | Self::Apply(..)
            | Self::SetAdd(_)
            | Self::OrderAsSet => 0,
        }
    }

    /// What it gives, if it only reads the list.
    pub fn gives(&self) -> Option<Role> {
        match self {
            Self::Length | Self::Find(_) => Some(Role::Int),
            Self::SetContains(_) => Some(Role::Mask),
            Self::Get(_) | Self::GetAsSet(_) | Self::Sum { .. } | Self::SumInPairs | Self::Least | Self::Greatest => {
                Some(Role::Item)
            }
            Self::New(_)
            | Self::CopyFrom(_)
            | Self::Extend { .. }
            | Self::Push(_)
            | Self::Set { .. }
            | Self::Insert { .. }
            | Self::Swap(..)
            | Self::Remove(_)
            | Self::RemoveLast
            | Self::Apply(..)
            | Self::Sort { .. }
            | Self::CountSteps(_)
            | Self::SetAdd(_)
            | Self::SetDiscard(_)
            | Self::OrderAsSet => None,
        }
    }
}
