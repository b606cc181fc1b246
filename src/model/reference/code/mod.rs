//! Turns the tree into closures, one for each node, when it first runs.
//!
//! What the source settles is decided here once: the operator, the kind of call, where each variable is. The closures
//! hold the order of evaluation and the places of faults. What an operation means is in the folder above.

mod assignments;
mod attributes;
mod calls;
mod comprehensions;
mod conditions;
mod displays;
mod expressions;
mod handlers;
mod inputs;
mod items;
mod library_calls;
mod statements;
mod updates;
mod yields;

pub use comprehensions::Clauses;
pub use statements::{Flow, run_block};

use super::machine::Machine;
use super::operand::Operand;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, Span};
use crate::model::syntax::tree::{Body, Function};

/// Runs one node of the tree.
pub type Code<'a, T = Operand> = Box<dyn Fn(&mut Machine<'a>) -> Fallible<T> + 'a>;

fn code<'a, T>(run: impl Fn(&mut Machine<'a>) -> Fallible<T> + 'a) -> Code<'a, T> {
    Box::new(run)
}

/// Tries a shortcut first. It changes nothing and gives `None` for all but the commonest types, so it is a few
/// instructions long. Only the general code says what the node means.
fn with_shortcut<'a, T: 'a>(general: Code<'a, T>, shortcut: impl Fn(&Machine<'a>) -> Option<T> + 'a) -> Code<'a, T> {
    code(move |machine| match shortcut(machine) {
        Some(result) => Ok(result),
        None => general(machine),
    })
}

/// Gives a fault a place, for `map_err`.
#[inline(always)]
fn at(span: &Span) -> impl FnOnce(Fault) -> Fault {
    |fault| fault.at(*span)
}

pub enum FunctionCode<'a> {
    Statements(Vec<Code<'a, Flow>>),
    Generator(Clauses<'a>),
    Yielding(yields::Resumable<'a>),
}

pub struct Translator<'t> {
    /// The string literals.
    pub texts: &'t [Value],
}

impl Translator<'_> {
    pub fn function<'a>(&self, function: &'a Function) -> FunctionCode<'a> {
        match &function.body {
            Body::Statements(body) if function.yields => FunctionCode::Yielding(self.resumable(body)),
            Body::Statements(body) => FunctionCode::Statements(self.statements(body)),
            Body::Generator(comprehension) => FunctionCode::Generator(self.clauses(comprehension)),
        }
    }
}

/// The tree can be deep, and translating it takes far more stack than running it.
fn with_stack<T>(run: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, run)
}
