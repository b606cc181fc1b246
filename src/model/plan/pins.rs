//! Keeps the globals that `--set` gives at those values while the top-level statements run.

use super::literal::Literal;
use super::settings::Settings;
use crate::model::diagnostic::Fallible;
use crate::model::reference::{Machine, Value};
use crate::model::syntax::tree::{Statement, StatementKind};

pub struct Pins<'a>(Vec<Pin<'a>>);

struct Pin<'a> {
    global: u32,
    literal: &'a Literal,
    value: Value,
    fingerprint: u64,
}

impl<'a> Pins<'a> {
    pub fn new(settings: &'a Settings, machine: &mut Machine<'_>) -> Fallible<Self> {
        let pin = |(&global, literal): (&u32, &'a Literal)| {
            let value = literal.value(machine)?;
            machine.memory.globals[global as usize] = value.clone();
            Ok(Pin { global, literal, fingerprint: value.fingerprint(), value })
        };
        settings.pinned.iter().map(pin).collect::<Fallible<_>>().map(Self)
    }

    /// Puts the values back after a statement. Gives the globals whose items it had changed.
    pub fn restore(&mut self, machine: &mut Machine<'_>) -> Fallible<Vec<u32>> {
        let mut changed = Vec::new();
        for Pin { global, literal, value, fingerprint } in &mut self.0 {
            if let Literal::Function(_) = literal {
                *value = literal.value(machine)?;
            } else if value.fingerprint() != *fingerprint {
                value.take_items_of(&literal.value(machine)?);
                changed.push(*global);
            }
            machine.memory.globals[*global as usize] = value.clone();
        }
        Ok(changed)
    }
}

/// The globals whose assignments a statement is to ignore. A loop still counts with its own variable.
pub fn held_in(statement: &Statement, settings: &Settings) -> Vec<u32> {
    let mut held: Vec<u32> = settings.pinned.keys().copied().collect();
    statement.walk(&mut |inner| {
        if let StatementKind::For(target, ..) = &inner.kind {
            held.retain(|global| !target.globals().contains(global));
        }
    });
    held
}
