//! A model as the interpreter runs it: operations on places in memory.
//!
//! There is one file of registers for the types of 32 bits, and one for those of 64. Each is a run of groups of lanes. A
//! **row** is as many groups as the tape has lanes, and a uniform value takes one group.

use super::ir::{Class, LoopFacts, Op, Operand, Type, ValueId};
use crate::model::BATCH;

/// Lanes are always worked on in groups of this many, so that no loop needs a scalar remainder.
pub const GROUP: usize = 32;
/// The first rows of ints hold each lane's trial, and whether it is handed back.
pub const FIXED_INT_ROWS: u32 = 2;

/// A tape has a lane for each trial of a batch, or as many as keep its rows within this, which fits in the second cache.
const MOST_ROW_BYTES: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    /// Its first group in its file.
    pub start: u32,
    pub value_type: Type,
    pub is_uniform: bool,
}

#[derive(Clone, Debug)]
pub struct Code {
    pub op: Op<Place>,
    /// It means nothing for an operation that gives nothing.
    pub output: Place,
    /// The value of the IR to blame if the result does not fit. Without one, only unused lanes can overflow.
    pub checked: Option<ValueId>,
}

#[derive(Clone, Debug, Default)]
pub struct Loop {
    pub facts: LoopFacts,
    pub mask: Place,
    /// The indexes of its first and last code.
    pub start: usize,
    pub end: usize,
    /// That of one pass, as [`Code::cost`] counts.
    pub cost: usize,
    /// What has to move with a lane. With each row is whether it is still needed after the loop.
    pub rows: Vec<(Place, bool)>,
    pub lists: Vec<(u32, Type)>,
    /// For one that fills a list, about how many passes each lane will make. It only guides the order of the lanes.
    pub counts: Option<Place>,
}

#[derive(Debug)]
pub struct Tape {
    pub codes: Vec<Code>,
    pub loops: Vec<Loop>,
    pub constants: Vec<(Place, Operand)>,
    pub sizes: Sizes,
    /// The type of each list's items.
    pub lists: Vec<Type>,
    pub sites: usize,
    /// The steps outside all loops.
    pub steps: u64,
}

/// How the files are laid out. Each pair is for 32 bits and for 64.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    rows: [u32; 2],
    uniforms: [u32; 2],
    /// The groups in a row.
    pub groups: usize,
}

impl Default for Place {
    fn default() -> Self {
        Self { start: 0, value_type: Type::Int, is_uniform: false }
    }
}

impl Code {
    /// Whether it copies a value onto itself.
    pub fn is_idle(&self) -> bool {
        let (Op::Copy(x) | Op::Carry(x)) = self.op else { return false };
        Place { value_type: x.value_type, ..self.output } == x && x.value_type.serves_as(self.output.value_type)
    }

    /// Its rough time for a lane, where adding two ints takes 1.
    pub fn cost(&self) -> usize {
        match self.op.class() {
            _ if self.output.is_uniform => 0,
            Class::Plain => 1 + usize::from(self.output.value_type.has_64_bits()),
            Class::OnRows => 30,
            Class::WithState if matches!(self.op, Op::Draw { .. } | Op::List { .. } | Op::PerLane { .. }) => 10,
            Class::WithState => 1,
        }
    }
}

impl Sizes {
    pub fn new(rows: [u32; 2], uniforms: [u32; 2]) -> Self {
        let sizes = Self { rows, uniforms, groups: 1 };
        let lanes = (MOST_ROW_BYTES / sizes.bytes_in_a_lane()).clamp(GROUP, BATCH);
        Self { groups: (1 << lanes.ilog2()) / GROUP, ..sizes }
    }

    pub fn bytes_in_a_lane(&self) -> usize {
        4 * self.rows[0] as usize + 8 * self.rows[1] as usize
    }

    /// The spare group keeps rows from falling on the same sets of the cache.
    fn stride(&self) -> u32 {
        self.groups as u32 + 1
    }

    /// The groups in a file. It ends in room for a whole batch, so that any place can be read as the longest row.
    pub fn length(&self, has_64_bits: bool) -> usize {
        let file = usize::from(has_64_bits);
        (self.rows[file] * self.stride() + self.uniforms[file]) as usize + BATCH / GROUP
    }

    pub fn bytes(&self) -> usize {
        (4 * self.length(false) + 8 * self.length(true)) * GROUP
    }

    /// From a place that starts at the number of its row, or of its uniform value.
    pub fn locate(&self, slot: Place) -> Place {
        let rows = self.rows[usize::from(slot.value_type.has_64_bits())];
        Place {
            start: if slot.is_uniform { rows * self.stride() + slot.start } else { slot.start * self.stride() },
            ..slot
        }
    }

    /// The trial in each lane, counted from the first that the lanes hold.
    pub fn trials(&self) -> Place {
        Place::default()
    }

    /// A mask of the lanes that are handed back.
    pub fn failed(&self) -> Place {
        Place { start: self.stride(), value_type: Type::Mask, is_uniform: false }
    }

    pub fn first_positions(&self) -> Place {
        Place { value_type: Type::Word, ..Place::default() }
    }
}
