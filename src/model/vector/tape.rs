//! A model as a list of operations on registers. A register holds a float for each lane, and a lane is a trial.
//!
//! An operation works on every lane, whether its trial took that branch or not. Those that could do harm take a
//! mask as their first input, and leave the other lanes alone.

use crate::model::Kind;
use crate::model::library::{Binary, PerLane, Quantile, Sampler, Unary};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

pub type Register = u32;
pub type ListId = u32;

/// Holds each lane's position among the draws before any visit to a site.
pub const FIRST_POSITIONS: Register = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Register),
    /// The bits of a float or a mask.
    Constant(u64),
}

pub const TRUE: Operand = Operand::Constant(u64::MAX);
pub const FALSE: Operand = Operand::Constant(0);

#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub action: Action,
    pub output: Option<Register>,
    /// Those that it does not use are [`FALSE`].
    pub inputs: [Operand; 4],
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Copy,
    Unary(Unary),
    Binary(Binary),
    /// A mask, the value where it is true, and the other.
    Select,
    /// `a * b + c`, rounded twice.
    MultiplyAdd,
    /// A comparison of the second and third inputs, where the mask is true.
    CompareWhere(Binary),
    /// A mask, then the arguments.
    PerLane(PerLane),
    Quantile(Quantile),
    /// A mask, a word and two parameters.
    Sample(Sampler),
    /// The item of one of the tape's tables at an index.
    Lookup(u32),
    /// From the positions of a site.
    Draw(u32, Draw),
    /// Moves a site's positions, which are its output, on by one visit where the mask is true.
    Advance(u32),
    /// The same for a site that all lanes visit in step, which needs only one count.
    CountVisit(u32),
    /// A uniform number, then the three points of a triangular distribution, which are constants.
    Triangle,
    /// Clears its output, which is a mask, where a comparison is false.
    Narrow(Binary),
    /// Overwrites its output where the mask is true.
    Store,
    /// Combines its output with the second input, where the mask is true.
    Update(Binary),
    /// Hands back the lanes in which the mask is true and the second input is not.
    Require,
    /// The same, where the second input is not between the last two.
    RequireWithin,
    /// Its first input is a mask.
    List(ListAction, ListId),
    /// Starts a pass of one of the tape's loops, or leaves it if the mask is false in every lane.
    Loop(u32),
    EndLoop(u32),
    Output(u32),
    /// The index in [`KINDS`] of each value of an output.
    OutputKinds(u32),
}

pub const KINDS: [Kind; 4] = [Kind::Missing, Kind::Bool, Kind::Number, Kind::Label];

#[derive(Clone, Copy, Debug)]
pub enum Draw {
    Word,
    Unit,
    /// One of `count` whole numbers from `first`.
    Whole {
        first: f64,
        count: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListAction {
    /// Starts a list with the items of a table.
    New(u32),
    CopyFrom(ListId),
    /// A value.
    Push,
    /// An index and a value.
    Set,
    Insert,
    /// An index.
    Remove,
    Sort {
        is_reversed: bool,
    },
    /// Puts the items of a set in its order: it sorts the lanes that hold only whole numbers.
    OrderAsSet,
    Length,
    Get,
    /// The item that [`Self::OrderAsSet`] would put at an index.
    GetAsSet,
    /// The first index of a value, or else −1.
    Find,
    /// Only counts the steps that the reference would spend on printing it.
    Print,
}

#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// The most passes, if that is known.
    pub passes: Option<u64>,
    /// At least as many steps as the reference spends on one pass.
    pub steps: u64,
    pub start: usize,
    pub end: usize,
    /// What has to move with a lane when the loop closes ranks.
    pub registers: Vec<Register>,
    pub lists: Vec<ListId>,
}

#[derive(Debug, Default)]
pub struct Tape {
    pub ops: Vec<Op>,
    pub loops: Vec<Loop>,
    pub tables: Vec<Vec<f64>>,
    /// For each site, whether the lanes that reach it have always made the same number of visits.
    pub sites_in_step: Vec<bool>,
    pub registers: usize,
    pub lists: usize,
    /// The steps outside all loops.
    pub steps: u64,
    /// Each output's kind, unless it varies.
    pub kinds: Vec<Option<Kind>>,
    pub labels: Vec<Arc<str>>,
    /// How often the lanes have been halved to make room for long lists. No result depends on it.
    pub halvings: AtomicUsize,
}

impl Operand {
    pub fn of(number: f64) -> Self {
        Self::Constant(number.to_bits())
    }

    pub fn constant(self) -> Option<f64> {
        if let Self::Constant(bits) = self { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn register(self) -> Option<Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }
}

impl Op {
    pub fn new(action: Action, output: Option<Register>, given: &[Operand]) -> Self {
        Self { action, output, inputs: std::array::from_fn(|index| given.get(index).copied().unwrap_or(FALSE)) }
    }

    pub fn reads(&self) -> impl Iterator<Item = Register> + use<> {
        self.inputs.into_iter().filter_map(Operand::register)
    }

    pub fn lists(&self) -> impl Iterator<Item = ListId> + use<> {
        let lists = match self.action {
            Action::List(ListAction::CopyFrom(source), list) => [Some(list), Some(source)],
            Action::List(_, list) => [Some(list), None],
            _ => [None; 2],
        };
        lists.into_iter().flatten()
    }
}

impl Action {
    /// The inputs that must be registers. The others may be constants.
    pub fn register_inputs(self) -> std::ops::Range<usize> {
        match self {
            Self::Unary(_) | Self::Select | Self::MultiplyAdd | Self::Lookup(_) | Self::Draw(..) => 0..1,
            Self::Triangle | Self::CompareWhere(_) | Self::Output(_) | Self::OutputKinds(_) => 0..1,
            Self::Binary(Binary::Pow) => 0..2,
            Self::Require | Self::RequireWithin => 1..2,
            Self::Quantile(_) => 0..3,
            Self::PerLane(_) | Self::Sample(_) => 0..4,
            Self::List(ListAction::New(_) | ListAction::Length, _) => 0..0,
            Self::List(ListAction::Set | ListAction::Insert, _) => 0..3,
            Self::List(ListAction::Push | ListAction::Remove | ListAction::Get | ListAction::Find, _) => 0..2,
            Self::List(ListAction::GetAsSet, _) => 0..2,
            Self::List(..) => 0..1,
            _ => 0..0,
        }
    }
}
