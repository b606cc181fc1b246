//! The memory that a tape works in, and the ways to read it.
//!
//! An operation copies a group of each operand, works on those, and stores a group. So it may overwrite an operand, and
//! the copies stay in the CPU's registers.

use crate::model::vector::tape::{GROUP, Place};
use bytemuck::{Pod, Zeroable};
use std::cell::Cell;

pub type Group<T> = [T; GROUP];

/// A group with this value in each lane.
macro_rules! lanes {
    (|$lane:ident| $value:expr) => {{
        let mut group = [bytemuck::Zeroable::zeroed(); $crate::model::vector::tape::GROUP];
        #[allow(clippy::needless_range_loop)]
        for $lane in 0..$crate::model::vector::tape::GROUP {
            group[$lane] = $value;
        }
        group
    }};
}
pub(super) use lanes;

/// Ends a pass of a loop over groups. It does nothing, but keeps the compiler from vectorising across the groups, for
/// which it would use slow gathers on AVX-512.
#[inline(always)]
pub fn end_group() {
    std::hint::black_box(());
}

#[inline(always)]
pub fn mask(truth: bool) -> i32 {
    -i32::from(truth)
}

#[inline(always)]
pub fn select<T>(mask: i32, yes: T, no: T) -> T {
    if mask < 0 { yes } else { no }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Memory that starts on a cache line.
#[derive(Default)]
pub struct Aligned(Vec<CacheLine>);

impl Aligned {
    /// The groups keep whatever they held.
    pub fn groups<T: Pod>(&mut self, count: usize) -> &mut [Group<T>] {
        let lines = count * size_of::<Group<T>>() / size_of::<CacheLine>();
        if self.0.len() < lines {
            self.0.resize(lines, CacheLine::zeroed());
        }
        bytemuck::cast_slice_mut(&mut self.0[..lines])
    }
}

/// The two files, and the groups of each row that are in use.
pub struct Files<'a> {
    pub ints: &'a mut [Group<i32>],
    pub floats: &'a mut [Group<f64>],
    pub groups: usize,
}

/// The same, for reading and writing any places at once.
#[derive(Clone, Copy)]
pub struct Registers<'a> {
    ints: &'a [Cell<Group<i32>>],
    floats: &'a [Cell<Group<f64>>],
    pub groups: usize,
}

/// What a lane of a file holds.
pub trait Lane: Pod + PartialOrd {
    fn file(registers: Registers<'_>) -> &[Cell<Group<Self>>];
}

impl Lane for i32 {
    #[inline(always)]
    fn file(registers: Registers<'_>) -> &[Cell<Group<Self>>] {
        registers.ints
    }
}

impl Lane for f64 {
    #[inline(always)]
    fn file(registers: Registers<'_>) -> &[Cell<Group<Self>>] {
        registers.floats
    }
}

impl Files<'_> {
    #[inline(always)]
    pub fn registers(&mut self) -> Registers<'_> {
        let (ints, floats) =
            (Cell::from_mut(self.ints).as_slice_of_cells(), Cell::from_mut(self.floats).as_slice_of_cells());
        Registers { ints, floats, groups: self.groups }
    }
}

/// A row to write as one slice, and the rest of its file.
#[inline(always)]
pub fn split<T>(file: &mut [Group<T>], output: Place, groups: usize) -> (&mut [T], Others<'_, T>) {
    let (before, rest) = file.split_at_mut(output.start as usize);
    let (own, after) = rest.split_at_mut(groups);
    (own.as_flattened_mut(), Others { before, after, groups })
}

#[derive(Clone, Copy)]
pub struct Others<'a, T> {
    before: &'a [Group<T>],
    after: &'a [Group<T>],
    groups: usize,
}

impl<'a, T> Others<'a, T> {
    #[inline(always)]
    pub fn row(&self, place: Place) -> &'a [T] {
        let (start, past) = (place.start as usize, self.before.len() + self.groups);
        let from = if start < past { &self.before[start..] } else { &self.after[start - past..] };
        from[..self.groups].as_flattened()
    }
}

/// An operand's lanes.
pub trait Source<T>: Copy {
    fn group(self, group: usize) -> Group<T>;
}

/// One value for every lane.
#[derive(Clone, Copy)]
pub struct Splat<T>(pub T);

/// A row or a uniform value. It is a little slower than knowing which, but needs only one copy of a loop.
#[derive(Clone, Copy)]
pub struct Input<'a, T> {
    row: &'a [Cell<Group<T>>],
    /// All ones for a row. For a uniform value, it turns every group's number into 0.
    group_mask: usize,
}

impl<T: Copy> Source<T> for Splat<T> {
    #[inline(always)]
    fn group(self, _: usize) -> Group<T> {
        [self.0; GROUP]
    }
}

impl<T: Copy> Source<T> for &[Cell<Group<T>>] {
    #[inline(always)]
    fn group(self, group: usize) -> Group<T> {
        self[group].get()
    }
}

impl<T: Copy> Source<T> for Input<'_, T> {
    #[inline(always)]
    fn group(self, group: usize) -> Group<T> {
        self.row[group & self.group_mask].get()
    }
}

impl<'a> Registers<'a> {
    #[inline(always)]
    pub fn row<T: Lane>(self, place: Place) -> &'a [Cell<Group<T>>] {
        &T::file(self)[place.start as usize..][..self.groups]
    }

    #[inline(always)]
    pub fn input<T: Lane>(self, place: Place) -> Input<'a, T> {
        Input { row: self.row(place), group_mask: usize::from(place.is_uniform).wrapping_sub(1) }
    }

    #[inline(always)]
    pub fn first<T: Lane>(self, place: Place) -> T {
        T::file(self)[place.start as usize].get()[0]
    }

    /// For working out this output.
    #[inline(always)]
    pub fn sized_for(self, output: Place) -> Self {
        Self { groups: if output.is_uniform { 1 } else { self.groups }, ..self }
    }
}

/// Gathers the bits of many lanes, with no work across a vector until the end.
#[derive(Default)]
pub struct AnyBits([i32; 16]);

impl AnyBits {
    #[inline(always)]
    pub fn add(&mut self, group: Group<i32>) {
        for (lane, bits) in group.into_iter().enumerate() {
            self.0[lane % 16] |= bits;
        }
    }

    #[inline(always)]
    pub fn has_negative(&self) -> bool {
        self.0.iter().fold(0, |any, bits| any | bits) < 0
    }
}
