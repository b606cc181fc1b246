//! What a stretch of code uses. From this, only the parts of a file that a model needs are run or checked.

use super::tree::{Collection, Expression, ExpressionKind, Operator, Variable};
use crate::model::diagnostic::{Fault, Span};
use crate::model::library::{Action, Core, Method, Pick};
use std::collections::{BTreeMap, BTreeSet};

/// Module-level variables are given by number.
#[derive(Debug, Default)]
pub struct Uses {
    /// Each with the first place that reads it.
    pub reads: BTreeMap<u32, Span>,
    /// Each with the most that a value given to it may share.
    pub binds: BTreeMap<u32, Sharing>,
    /// Those whose list, dict or set is changed in place, and whether the change is to one inside it.
    pub changes: BTreeSet<(u32, bool)>,
    /// Whether it changes a value that it did not make itself, such as an argument.
    pub changes_unknown: bool,
    /// Whether it may call a function of the model.
    pub calls: bool,
    /// Those that it sets to an iterator, which reading uses up.
    pub iterators: Vec<u32>,
    pub returns_iterator: bool,
    /// Whether it gives one value, or the parts of one, to several names.
    pub binds_together: bool,
    pub sites: Vec<u32>,
    /// Where it calls `exit` or the like.
    pub exit: Option<Span>,
    /// Where it sets a seed.
    pub seeds: Vec<Span>,
    /// The first thing in it that the language does not have.
    pub refusal: Option<Fault>,
}

/// How much a value may share with the variables that it is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sharing {
    /// It cannot be changed in place, unless one of those variables can.
    Plain,
    /// It is a new list, dict or set, though its items may be old.
    Items,
    /// It may be the very same as one of them, or as a part of one.
    Whole,
}

impl Uses {
    pub fn bind(&mut self, global: u32, sharing: Sharing) {
        let known = self.binds.entry(global).or_insert(sharing);
        *known = sharing.max(*known);
    }
}

impl Expression {
    pub fn is_starred(&self) -> bool {
        matches!(self.kind, ExpressionKind::Starred(_))
    }

    pub(super) fn is_iterator(&self) -> bool {
        use Core::{Enumerate, Filter, Map, Reversed, Zip};
        match &self.kind {
            ExpressionKind::Call(call) => matches!(call.callee.kind, ExpressionKind::Builtin(builtin, _)
                if matches!(builtin.action(), Action::Core(Enumerate | Filter | Map | Reversed | Zip))),
            kind => matches!(kind, ExpressionKind::Generator(..)),
        }
    }

    pub(super) fn sharing(&self) -> Sharing {
        use ExpressionKind as E;
        let most = |parts: &[Self]| parts.iter().map(Self::sharing).max().unwrap_or(Sharing::Plain);
        // An operator makes a new value, whatever its operands are.
        let operand = |part: &Self| if matches!(part.kind, E::Variable(_)) { Sharing::Plain } else { part.sharing() };
        match &self.kind {
            E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_) | E::Format(_) => Sharing::Plain,
            E::Library(_) | E::Builtin(..) | E::Prefix(..) | E::Compare(..) | E::Function(..) => Sharing::Plain,
            E::Binary(Operator::Div | Operator::FloorDiv | Operator::Mod | Operator::Pow, _) => Sharing::Plain,
            E::Binary(_, parts) => operand(&parts[0]).max(operand(&parts[1])).min(Sharing::Items),
            E::Display(Collection::Tuple, items) if most(items) == Sharing::Plain => Sharing::Plain,
            E::Display(..) | E::Dict(_) | E::Comprehension(..) | E::Slice(_) => Sharing::Items,
            E::Call(call) => match &call.callee.kind {
                E::Builtin(builtin, _) => match builtin.action() {
                    Action::Core(Core::List | Core::Sorted | Core::Set | Core::Dict | Core::Tuple | Core::Sum)
                    | Action::Pick(Pick::Choices | Pick::Sample | Pick::Dice) => Sharing::Items,
                    Action::Core(Core::Max | Core::Min | Core::Next | Core::Enumerate | Core::Zip)
                    | Action::Core(Core::Reversed | Core::Map | Core::Filter)
                    | Action::Pick(Pick::Choice | Pick::NumpyChoice) => Sharing::Whole,
                    _ => Sharing::Plain,
                },
                E::Attribute(attribute) if attribute.method == Some(Method::Copy) => Sharing::Items,
                _ => Sharing::Whole,
            },
            _ => Sharing::Whole,
        }
    }

    /// The variable that this value is, or is a part of, and whether it is a part. `None` if it is neither.
    pub(super) fn root(&self) -> Option<(Variable, bool)> {
        let outer = match &self.kind {
            ExpressionKind::Variable(variable) => return Some((*variable, false)),
            ExpressionKind::Item(parts) => &parts[0],
            // What a method gives may be a part of its object. What a function gives may be anything.
            ExpressionKind::Call(call) if matches!(call.callee.kind, ExpressionKind::Attribute(_)) => &call.callee,
            ExpressionKind::Attribute(attribute) => &attribute.object,
            _ => return None,
        };
        outer.root().map(|(variable, _)| (variable, true))
    }
}
