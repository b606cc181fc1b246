//! The reference tier: it walks the tree with dynamic values, one trial at a time, and so defines every result.

mod arithmetic;
mod builtins;
mod calls;
mod changes;
mod compare;
mod entries;
mod expressions;
mod format;
mod heap;
mod items;
mod iteration;
mod journal;
mod lists;
mod machine;
mod math;
mod numpy;
mod parts;
mod random;
mod seeds;
mod set;
mod set_up;
mod sets;
mod specifier;
mod statements;
mod strings;
mod tables;
mod value;

pub(super) use calls::Arguments;
pub use changes::Change;
pub(super) use items::positions;
pub(super) use machine::{Host, Machine, Memory};
pub(super) use math::quotient_of_logarithms;
pub(super) use seeds::replayed_seed;
pub(super) use set_up::{Changes, Interruption};
pub(super) use value::Value;
