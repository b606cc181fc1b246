//! The operations. `V` is an operand: a value or a constant in the IR, and a place in memory on the tape.
//!
//! An operation works on every lane, whether its trial took that branch or not. Those that could do harm take a mask,
//! and leave the other lanes alone.

use super::list_action::{ListAction, ListId};
use super::table::Table;
use crate::model::Kind;
use crate::model::library::{Binary, Logic, PerLane, Quantile, Relation, Sampler, Unary};
use crate::model::vector::bounds::Bounds;
use std::sync::Arc;

pub const KINDS: [Kind; 4] = [Kind::Missing, Kind::Bool, Kind::Number, Kind::Label];

#[derive(Clone, Debug)]
pub enum Op<V> {
    /// It converts to the type of its output.
    Copy(V),
    Unary(Unary, V),
    Binary(Binary, V, V),
    /// `a * b + addend`, rounded twice.
    MultiplyAdd {
        a: V,
        b: V,
        addend: V,
    },
    /// `total` plus or less `term` where the mask is true, and else `total`.
    AddWhere {
        mask: V,
        total: V,
        term: V,
        subtracts: bool,
    },
    /// False where the mask is.
    Compare {
        mask: V,
        relation: Relation,
        a: V,
        b: V,
    },
    /// Whether the two are equal numbers or the same box.
    AreSame(V, V),
    Logic(Logic, V, V),
    Select {
        mask: V,
        yes: V,
        no: V,
    },
    /// The index of a box, or −1 for a number.
    BoxIndex(V),
    Lookup {
        table: Arc<Table>,
        index: V,
    },
    /// The first place of an item, or else −1.
    Search {
        table: Arc<Table>,
        item: V,
    },
    /// How many items of an ascending table are at most the point.
    Bisect {
        table: Arc<Table>,
        point: V,
    },
    /// The quantile of a triangular distribution with these three points.
    Triangle {
        uniform: V,
        points: [f64; 3],
    },
    Quantile(Quantile, [V; 3]),
    PerLane {
        mask: V,
        function: PerLane,
        arguments: [V; 3],
    },
    Sample {
        mask: V,
        sampler: Sampler,
        word: V,
        parameters: [V; 2],
    },
    Draw {
        site: u32,
        positions: V,
        draw: Draw<V>,
    },
    /// Counts a visit to a site in the masked lanes. The `positions` pass turns it into one of the next two.
    Visit {
        site: u32,
        mask: V,
    },
    /// Counts a visit that all lanes make in step.
    VisitInStep(u32),
    /// Moves a site's positions, which are its output too, on by one visit where the mask is true.
    Advance {
        mask: V,
        positions: V,
    },
    /// Hands back the masked lanes in which a condition does not hold.
    Require {
        mask: V,
        holds: V,
    },
    RequireWithin {
        mask: V,
        x: V,
        limits: Bounds,
    },
    List {
        list: ListId,
        mask: V,
        action: ListAction<V>,
    },
    /// Repeats what lies before its `EndLoop`, while the mask is true in some lane.
    Loop {
        number: u32,
        mask: V,
    },
    /// Gives its output, which a `Copy` before the loop started, its value for the next pass. These end a loop's body,
    /// and take effect all at once.
    Carry(V),
    EndLoop(u32),
    Output {
        output: u32,
        value: V,
    },
    /// The index in [`KINDS`] of each value of an output.
    OutputKind {
        output: u32,
        kind: V,
    },
    /// Writes a list's items as the points of a series. Its length is that output's value.
    OutputPoints {
        output: u32,
        mask: V,
        list: ListId,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Draw<V> {
    Word,
    Unit,
    /// One of `count` whole numbers from `first`.
    Whole {
        first: i32,
        count: V,
    },
    /// Whether the word is below a limit, or else whether it is not.
    Below {
        limit: u64,
        is_negated: bool,
    },
}

/// What decides the type that an operand must have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Mask,
    Word,
    Int,
    Float,
    /// An input of arithmetic: an int if it and the result are, and else a float.
    Argument,
    /// The type of the output.
    Result,
    /// The first type that holds every such operand of the operation.
    Compared,
    /// The type of the list's items.
    Item,
    /// Any type that can be converted to that of the output.
    Source,
}

impl<V: Copy> Op<V> {
    /// The same operation on other operands.
    pub fn map<W>(&self, mut to: impl FnMut(V, Role) -> W) -> Op<W> {
        use Role::{Argument, Compared, Float, Int, Mask, Result, Source, Word};
        match *self {
            Self::Copy(x) => Op::Copy(to(x, Source)),
            Self::Unary(operation, x) => Op::Unary(operation, to(x, Argument)),
            Self::Binary(operation, a, b) => Op::Binary(operation, to(a, Argument), to(b, Argument)),
            Self::MultiplyAdd { a, b, addend } => {
                Op::MultiplyAdd { a: to(a, Float), b: to(b, Float), addend: to(addend, Float) }
            }
            Self::AddWhere { mask, total, term, subtracts } => {
                Op::AddWhere { mask: to(mask, Mask), total: to(total, Result), term: to(term, Result), subtracts }
            }
            Self::Compare { mask, relation, a, b } => {
                Op::Compare { mask: to(mask, Mask), relation, a: to(a, Compared), b: to(b, Compared) }
            }
            Self::AreSame(a, b) => Op::AreSame(to(a, Compared), to(b, Compared)),
            Self::Logic(logic, a, b) => Op::Logic(logic, to(a, Mask), to(b, Mask)),
            Self::Select { mask, yes, no } => {
                Op::Select { mask: to(mask, Mask), yes: to(yes, Result), no: to(no, Result) }
            }
            Self::BoxIndex(x) => Op::BoxIndex(to(x, Compared)),
            Self::Lookup { ref table, index } => Op::Lookup { table: Arc::clone(table), index: to(index, Int) },
            Self::Search { ref table, item } => Op::Search { table: Arc::clone(table), item: to(item, Float) },
            Self::Bisect { ref table, point } => Op::Bisect { table: Arc::clone(table), point: to(point, Float) },
            Self::Triangle { uniform, points } => Op::Triangle { uniform: to(uniform, Float), points },
            Self::Quantile(quantile, arguments) => Op::Quantile(quantile, arguments.map(|x| to(x, Float))),
            Self::PerLane { mask, function, arguments } => {
                Op::PerLane { mask: to(mask, Mask), function, arguments: arguments.map(|x| to(x, Float)) }
            }
            Self::Sample { mask, sampler, word, parameters } => {
                let (mask, word) = (to(mask, Mask), to(word, Word));
                Op::Sample { mask, sampler, word, parameters: parameters.map(|x| to(x, Float)) }
            }
            Self::Draw { site, positions, draw } => {
                let draw = match draw {
                    Draw::Word => Draw::Word,
                    Draw::Unit => Draw::Unit,
                    Draw::Whole { first, count } => Draw::Whole { first, count: to(count, Int) },
                    Draw::Below { limit, is_negated } => Draw::Below { limit, is_negated },
                };
                Op::Draw { site, positions: to(positions, Word), draw }
            }
            Self::Visit { site, mask } => Op::Visit { site, mask: to(mask, Mask) },
            Self::VisitInStep(site) => Op::VisitInStep(site),
            Self::Advance { mask, positions } => Op::Advance { mask: to(mask, Mask), positions: to(positions, Word) },
            Self::Require { mask, holds } => Op::Require { mask: to(mask, Mask), holds: to(holds, Mask) },
            Self::RequireWithin { mask, x, limits } => {
                Op::RequireWithin { mask: to(mask, Mask), x: to(x, Compared), limits }
            }
            Self::List { list, mask, ref action } => Op::List { list, mask: to(mask, Mask), action: action.map(to) },
            Self::Loop { number, mask } => Op::Loop { number, mask: to(mask, Mask) },
            Self::Carry(x) => Op::Carry(to(x, Result)),
            Self::EndLoop(number) => Op::EndLoop(number),
            Self::Output { output, value } => Op::Output { output, value: to(value, Float) },
            Self::OutputKind { output, kind } => Op::OutputKind { output, kind: to(kind, Int) },
            Self::OutputPoints { output, mask, list } => Op::OutputPoints { output, mask: to(mask, Mask), list },
        }
    }

    pub fn for_each_operand(&self, visit: impl FnMut(V, Role)) {
        self.map(visit);
    }

    /// The list that it works on, and any that it copies from.
    pub fn lists(&self) -> impl Iterator<Item = ListId> + use<V> {
        let lists = match *self {
            Self::List { list, action: ListAction::CopyFrom(source) | ListAction::Extend { source, .. }, .. } => {
                [Some(list), Some(source)]
            }
            Self::List { list, .. } | Self::OutputPoints { list, .. } => [Some(list), None],
            _ => [None; 2],
        };
        lists.into_iter().flatten()
    }

    pub fn class(&self) -> Class {
        match self {
            Self::Unary(Unary::Cos | Unary::Exp | Unary::Ln | Unary::NormalQuantile | Unary::Sin, _)
            | Self::Binary(Binary::Pow, ..)
            | Self::Quantile(..)
            | Self::Sample { .. } => Class::OnRows,
            Self::Copy(_)
            | Self::Unary(..)
            | Self::Binary(..)
            | Self::MultiplyAdd { .. }
            | Self::AddWhere { .. }
            | Self::Compare { .. }
            | Self::AreSame(..)
            | Self::Logic(..)
            | Self::Select { .. }
            | Self::BoxIndex(_)
            | Self::Lookup { .. }
            | Self::Search { .. }
            | Self::Bisect { .. }
            | Self::Triangle { .. }
            | Self::Carry(_) => Class::Plain,
            Self::PerLane { .. }
            | Self::Draw { .. }
            | Self::Visit { .. }
            | Self::VisitInStep(_)
            | Self::Advance { .. }
            | Self::Require { .. }
            | Self::RequireWithin { .. }
            | Self::List { .. }
            | Self::Loop { .. }
            | Self::EndLoop(_)
            | Self::Output { .. }
            | Self::OutputKind { .. }
            | Self::OutputPoints { .. } => Class::WithState,
        }
    }
}

/// What the passes may do with an operation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// A lane's output follows from its operands alone. It may overwrite one of them.
    Plain,
    /// The same, but it goes over its rows several times. So each operand needs a row, and the output another.
    OnRows,
    /// It reads or changes more than its operands, so it stays where it is.
    WithState,
}
