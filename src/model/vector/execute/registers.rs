//! The memory that a tape works in.

use crate::model::vector::tape::{Operand, Register};
use bytemuck::{Pod, Zeroable};

/// Lanes are always worked on in multiples of this, so that no loop needs a scalar remainder.
pub const GROUP: usize = 32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([f64; 8]);

/// Rows of floats, with a float for each lane.
#[derive(Default)]
pub struct Rows {
    lines: Vec<CacheLine>,
    stride: usize,
}

/// All rows but one that is being written.
#[derive(Clone, Copy)]
pub struct Others<'a> {
    before: &'a [f64],
    after: &'a [f64],
    stride: usize,
    lanes: usize,
}

/// An operand's value in each lane.
pub trait Input: Copy {
    fn at(self, lane: usize) -> f64;
}

impl Input for f64 {
    #[inline(always)]
    fn at(self, _: usize) -> f64 {
        self
    }
}

impl Input for &[f64] {
    #[inline(always)]
    fn at(self, lane: usize) -> f64 {
        self[lane]
    }
}

/// Compiles the body for each mix of registers and constants among the named operands.
macro_rules! with_inputs {
    ($others:expr, [], $body:expr) => { $body };
    ($others:expr, [$name:ident $(, $rest:ident)*], $body:expr) => {
        match $name {
            Operand::Register(_) => {
                let $name = $others.input($name);
                with_inputs!($others, [$($rest),*], $body)
            }
            Operand::Constant(bits) => {
                let $name = f64::from_bits(bits);
                with_inputs!($others, [$($rest),*], $body)
            }
        }
    };
}
pub(super) use with_inputs;

/// Tells the compiler what the caller has made sure of.
#[inline(always)]
pub fn whole_groups(lanes: usize) -> usize {
    lanes / GROUP * GROUP
}

impl Rows {
    /// The values are then arbitrary.
    pub fn set_lanes(&mut self, lanes: usize) {
        // The spare line keeps rows from falling on the same sets of the cache.
        self.stride = lanes + 8;
    }

    pub fn set_lanes_as(&mut self, other: &Self) {
        self.stride = other.stride;
    }

    /// Gives the bytes that were added.
    #[inline(always)]
    pub fn reserve(&mut self, rows: usize) -> usize {
        let added = (rows * self.stride / 8).saturating_sub(self.lines.len());
        if added > 0 {
            self.lines.resize(self.lines.len() + added, CacheLine::zeroed());
        }
        added * size_of::<CacheLine>()
    }

    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn all(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }

    #[inline(always)]
    pub fn row(&mut self, row: usize, lanes: usize) -> &mut [f64] {
        let start = row * self.stride;
        &mut self.all()[start..][..whole_groups(lanes)]
    }

    #[inline(always)]
    pub fn read(&self, lanes: usize) -> Others<'_> {
        Others { before: bytemuck::cast_slice(&self.lines), after: &[], stride: self.stride, lanes }
    }

    #[inline(always)]
    pub fn split(&mut self, row: usize, lanes: usize) -> (&mut [f64], Others<'_>) {
        let stride = self.stride;
        let (before, rest) = self.all().split_at_mut(row * stride);
        let (own, after) = rest.split_at_mut(stride);
        (&mut own[..whole_groups(lanes)], Others { before, after, stride, lanes })
    }

    /// The first must be the lower.
    #[inline(always)]
    pub fn pair(&mut self, first: usize, second: usize, lanes: usize) -> (&mut [f64], &mut [f64]) {
        let stride = self.stride;
        let (before, rest) = self.all().split_at_mut(second * stride);
        (&mut before[first * stride..][..whole_groups(lanes)], &mut rest[..whole_groups(lanes)])
    }

    #[inline(always)]
    pub fn swap_lanes(&mut self, row: usize, pairs: (&[u64], &[u64])) {
        let (start, stride) = (row * self.stride, self.stride);
        swap_lanes(&mut self.all()[start..][..stride], pairs);
    }
}

impl<'a> Others<'a> {
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f64] {
        let start = row * self.stride;
        let from = if start < self.before.len() {
            &self.before[start..]
        } else {
            &self.after[start - self.before.len() - self.stride..]
        };
        &from[..whole_groups(self.lanes)]
    }

    /// An input that the tape keeps in a register.
    #[inline(always)]
    pub fn input(self, operand: Operand) -> &'a [f64] {
        self.row(operand.register().unwrap_or(Register::MIN) as usize)
    }
}

#[inline(always)]
pub fn swap_lanes<T>(row: &mut [T], (these, those): (&[u64], &[u64])) {
    these.iter().zip(those).for_each(|(&a, &b)| row.swap(a as usize, b as usize));
}

#[inline(always)]
pub fn is_set(mask: f64) -> bool {
    (mask.to_bits() as i64) < 0
}

/// A small whole number as an integer. Few CPUs convert vectors of floats quickly in any other way.
#[inline(always)]
pub fn small_int(whole: f64) -> i32 {
    (whole + (3_u64 << 51) as f64).to_bits() as i32
}
