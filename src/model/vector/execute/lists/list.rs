//! One list or set of the tape, in all lanes.

use super::hashed::{BYTES_OF_AN_ITEM, HashedSets};
use super::item::Item;
use super::rows::{Indexes, Rows};
use super::sorting::Networks;
use super::{ListOp, Outcome};
use crate::model::vector::execute::apart;
use crate::model::vector::execute::loops::Moves;
use crate::model::vector::execute::registers::{AnyBits, Group, Input, Source, lanes, mask};
use crate::model::vector::ir::ListAction;
use crate::model::vector::tape::{GROUP, Place};
use crate::simd::{Kernel, Level, Simd};

/// A set is hashed once it has this many bytes of items, and has been searched this often since its rows were needed.
/// By then the searches have cost about as much as going to hash tables and back does.
const HASHED_FROM_BYTES: usize = 512;
const HASHED_FROM_SEARCHES: usize = 256;

pub struct List<T> {
    /// The first `in_use` of them hold this list. While it is hashed they are out of date.
    groups: Vec<Rows<T>>,
    in_use: usize,
    /// No lane has more items than this.
    pub longest: usize,
    hashed: Option<HashedSets>,
    searches: usize,
    /// A set's items are in the order of insertion. These are its first groups in the order in which a loop takes them,
    /// of which `ordered_in_use` are up to date.
    ordered: Vec<Rows<T>>,
    ordered_in_use: usize,
    /// The most that it has taken, since its memory is kept for the next batch.
    pub bytes: usize,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        let (groups, ordered) = (Vec::new(), Vec::new());
        Self { groups, in_use: 0, longest: 0, hashed: None, searches: 0, ordered, ordered_in_use: 0, bytes: 0 }
    }
}

impl<T: Item> List<T> {
    /// `source` is the list that a copy is made from.
    #[inline(always)]
    pub fn perform(&mut self, op: &ListOp<'_>, source: Option<&mut Self>, networks: &mut Networks) -> Outcome {
        let (registers, mut outcome) = (op.registers, Outcome::default());
        let (active, item) = (registers.input::<i32>(op.mask), |place: Place| registers.input::<T>(place));
        let indexes = |place: Place, group: usize| {
            Indexes(registers.input::<i32>(place).group(group), place.is_uniform.then(|| registers.first(place)))
        };
        self.prepare_for(op.action, registers.groups);
        // Runs a body on each group. With `give`, its value goes to the output.
        macro_rules! each {
            (give |$items:ident, $active:ident, $group:ident| $value:expr) => {
                each!(|$items, $active, $group| registers.row(op.output)[$group].set($value))
            };
            (|$items:ident, $active:ident, $group:ident| $body:expr) => {
                for ($group, $items) in self.groups[..registers.groups].iter_mut().enumerate() {
                    let $active = active.group($group);
                    $body;
                    self.longest = self.longest.max($items.rows.len());
                }
            };
        }
        let mut flagged = AnyBits::default();
        let mut copied = None;
        match (op.action, &mut self.hashed) {
            (ListAction::New(table), _) => each!(|items, _active, group| items.start(T::all_of(table))),
            (ListAction::CopyFrom(_), _) => {
                let Some(source) = source else { return outcome };
                source.leave_tables();
                each!(|items, active, group| items.copy_from(active, &source.groups[group]));
            }
            (&ListAction::Extend { start, count, .. }, _) => {
                let source = source.map(|source| {
                    source.leave_tables();
                    &source.groups
                });
                each!(|items, active, group| {
                    let run = [indexes(start, group).0, indexes(count, group).0];
                    copied = copied.max(Some(items.extend(active, source.map(|groups| &groups[group]), run)))
                });
            }
            (&(ListAction::SetAdd(new) | ListAction::Push(new)), Some(hashed)) => each!(|_items, active, group| {
                self.longest = hashed.add(group, active, item(new).group(group)).max(self.longest)
            }),
            (&ListAction::SetAdd(new), None) => each!(|items, active, group| {
                let new = item(new).group(group);
                let places = items.find(active, new);
                items.push(lanes!(|lane| active[lane] & places[lane] >> 31), new)
            }),
            (&(ListAction::Push(new) | ListAction::Insert { item: new, .. }), _) => {
                each!(|items, active, group| items.push(active, item(new).group(group)));
                if let ListAction::Insert { index, .. } = *op.action {
                    each!(|items, active, group| items.move_last_to(
                        active,
                        indexes(index, group),
                        item(new).group(group)
                    ));
                }
            }
            (&ListAction::Set { index, item: new }, _) => {
                each!(|items, active, group| items.set(active, indexes(index, group), item(new).group(group)));
            }
            (&ListAction::Swap(a, b), _) => {
                each!(|items, active, group| items.swap(active, indexes(a, group).0, indexes(b, group).0))
            }
            (&ListAction::Remove(index), _) => {
                each!(|items, active, group| items.remove(active, indexes(index, group)));
            }
            (ListAction::RemoveLast, _) => each!(|items, active, group| items.remove_last(active)),
            (&ListAction::Apply(operation, value), _) => {
                each!(|items, _active, group| T::apply(&mut items.rows, operation, item(value).group(group)));
            }
            (&ListAction::Sort { is_reversed }, _) => {
                let failed = registers.row::<i32>(op.failed);
                if op.item_type.has_64_bits() {
                    each!(|items, active, group| {
                        let (can_sort, earlier) =
                            (items.all(|item| item.partial_cmp(&item).is_some()), failed[group].get());
                        let fails: Group<i32> = lanes!(|lane| active[lane] & !can_sort[lane]);
                        flagged.add(fails);
                        failed[group].set(lanes!(|lane| earlier[lane] | fails[lane]))
                    });
                }
                outcome.has_failures = flagged.has_negative();
                apart(
                    op.level,
                    Sort { groups: &mut self.groups[..registers.groups], active: Some(active), is_reversed, networks },
                );
            }
            (ListAction::Length, Some(hashed)) => each!(give | _items, _active, group | hashed.lengths(group)),
            (ListAction::Length, None) => each!(give | items, _active, group | items.lengths),
            (&ListAction::Get(index), _) => {
                each!(give | items, active, group | items.get(active, indexes(index, group)))
            }
            (&ListAction::Find(wanted), _) => {
                each!(give | items, active, group | items.find(active, item(wanted).group(group)));
            }
            (&ListAction::Sum { has_ints }, _) => {
                // A sum that is too large for 32 bits needs another tape, and one that is too large for a float the reference.
                let (is_narrow, failed) = (!op.item_type.has_64_bits(), registers.row::<i32>(op.failed));
                each!(
                    give | items,
                    active,
                    group | {
                        let ((sums, too_large), earlier) = (items.sum(active), failed[group].get());
                        flagged.add(too_large);
                        failed[group]
                            .set(lanes!(|lane| earlier[lane] | too_large[lane] & mask(has_ints && !is_narrow)));
                        sums
                    }
                );
                let is_flagged = flagged.has_negative();
                (outcome.has_overflowed, outcome.has_failures) = (is_flagged && is_narrow, is_flagged && has_ints);
            }
            (ListAction::SumInPairs, _) => each!(give | items, active, group | items.sum_in_pairs(active)),
            (ListAction::Least, _) => {
                each!(give | items, active, group | items.best(active, |item, best| item < best));
            }
            (ListAction::Greatest, _) => {
                each!(give | items, active, group | items.best(active, |item, best| item > best));
            }
            (ListAction::CountSteps(_), _) => {}
            (&ListAction::SetDiscard(old), Some(hashed)) => {
                each!(|_items, active, group| hashed.discard(group, active, item(old).group(group)))
            }
            (&ListAction::SetDiscard(old), None) => each!(|items, active, group| {
                let places = items.find(active, item(old).group(group));
                items.remove(lanes!(|lane| active[lane] & !(places[lane] >> 31)), Indexes(places, None))
            }),
            (&ListAction::SetContains(wanted), Some(hashed)) => {
                each!(give | _items, active, group | hashed.contain(group, active, item(wanted).group(group)));
            }
            (&ListAction::SetContains(wanted), None) => each!(
                give | items,
                active,
                group | {
                    let places = items.find(active, item(wanted).group(group));
                    lanes!(|lane| mask(places[lane] >= 0))
                }
            ),
            (ListAction::OrderAsSet, _) => order_as_set(op.level, &mut self.groups[..registers.groups], networks),
            // The first item needs no sort.
            (&ListAction::GetAsSet(index), _)
                if self.ordered_in_use < registers.groups && index.is_uniform && registers.first::<i32>(index) == 0 =>
            {
                each!(give | items, _active, group | items.best(items.all(T::is_whole), |item, best| item < best));
            }
            (&ListAction::GetAsSet(index), _) => {
                if self.ordered_in_use < registers.groups {
                    self.groups[..registers.groups].clone_into(&mut self.ordered);
                    order_as_set(op.level, &mut self.ordered, networks);
                    self.ordered_in_use = registers.groups;
                }
                each!(give | _items, active, group | self.ordered[group].get(active, indexes(index, group)));
            }
        }
        let item_bytes = if self.hashed.is_some() { BYTES_OF_AN_ITEM } else { size_of::<T>() };
        self.bytes = self.bytes.max((self.in_use + self.ordered.len()) * GROUP * self.longest * item_bytes);
        Outcome { steps: op.action.steps(copied.unwrap_or(self.longest)), ..outcome }
    }

    /// Puts it in the form that an action needs.
    #[inline(always)]
    fn prepare_for(&mut self, action: &ListAction<Place>, groups: usize) {
        if let ListAction::New(_) = action {
            self.groups.resize_with(groups.max(self.groups.len()), Rows::default);
            (self.in_use, self.longest, self.hashed) = (groups, 0, None);
        }
        if action.gives().is_none() && !matches!(action, ListAction::CountSteps(_)) {
            self.ordered_in_use = 0;
        }
        if let ListAction::SetAdd(_) | ListAction::SetDiscard(_) | ListAction::SetContains(_) = action {
            self.searches += usize::from(self.longest * size_of::<T>() >= HASHED_FROM_BYTES);
            if self.searches >= HASHED_FROM_SEARCHES && self.hashed.is_none() {
                self.hashed = Some(HashedSets::of(&self.groups[..self.in_use]));
            }
        } else if !matches!(action, ListAction::Push(_) | ListAction::Length | ListAction::CountSteps(_)) {
            self.leave_tables();
        }
    }

    #[inline(always)]
    fn leave_tables(&mut self) {
        self.searches = 0;
        if let Some(hashed) = self.hashed.take() {
            hashed.write_rows(&mut self.groups);
        }
    }

    /// Its rows, for each group of lanes.
    #[inline(always)]
    pub fn groups(&mut self) -> &[Rows<T>] {
        self.leave_tables();
        &self.groups[..self.in_use]
    }

    #[inline(always)]
    pub fn numbers_to_move(&self) -> usize {
        if self.hashed.is_some() { 4 } else { 2 + self.longest }
    }

    #[inline(never)]
    pub fn move_lanes(&mut self, moves: &Moves) {
        self.ordered_in_use = 0;
        for (from, to) in moves.pairs() {
            if let Some(hashed) = &mut self.hashed {
                hashed.lanes.swap(from, to);
            } else if let Ok([back, front]) = self.groups.get_disjoint_mut([from / GROUP, to / GROUP]) {
                back.swap_lane(from % GROUP, front, to % GROUP);
            }
        }
    }
}

fn order_as_set<T: Item>(level: Level, groups: &mut [Rows<T>], networks: &mut Networks) {
    apart(level, Sort { groups, active: None, is_reversed: false, networks });
}

struct Sort<'a, T> {
    groups: &'a mut [Rows<T>],
    /// Without a mask, it sorts the lanes that hold only whole numbers.
    active: Option<Input<'a, i32>>,
    is_reversed: bool,
    networks: &'a mut Networks,
}

impl<T: Item> Kernel for Sort<'_, T> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        for (group, items) in self.groups.iter_mut().enumerate() {
            let active = if let Some(active) = self.active { active.group(group) } else { items.all(T::is_whole) };
            items.sort(active, self.is_reversed, self.networks);
        }
    }
}
