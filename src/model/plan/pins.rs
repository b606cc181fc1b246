//! Keeps the globals that `--set` gives at those values while the top-level statements run.

use super::Parsed;
use super::literal::Literal;
use super::settings::Settings;
use crate::mention::SET;
use crate::model::definition::DEFAULT_MAX_STEPS;
use crate::model::diagnostic::{Fallible, Span, fault};
use crate::model::reference::{Machine, Value};
use crate::model::syntax::tree::{Statement, StatementKind};
use std::collections::BTreeSet;

static NO_STATEMENT: std::sync::LazyLock<Statement> =
    std::sync::LazyLock::new(|| Statement { kind: StatementKind::Block(Vec::new()), span: Span::default() });

pub struct Pins<'a>(Vec<Pin<'a>>);

struct Pin<'a> {
    global: u32,
    literal: &'a Literal,
    value: Value,
    fingerprint: u64,
    /// For an expression that is yet to be worked out, the statement before which that happens.
    due: Option<usize>,
}

impl<'a> Pins<'a> {
    pub fn new(parsed: &Parsed, settings: &'a Settings, machine: &mut Machine<'_>) -> Fallible<Self> {
        let pin = |(&global, literal): (&u32, &'a Literal)| {
            let (value, due) = match literal {
                Literal::Expression(function) => (Value::Unbound, Some(due(parsed, global, *function))),
                _ => (literal.value(machine)?, None),
            };
            machine.memory.globals[global as usize] = value.clone();
            Ok(Pin { global, literal, fingerprint: value.fingerprint(), value, due })
        };
        let mut pins: Vec<Pin<'a>> = settings.pinned.iter().map(pin).collect::<Fallible<_>>()?;
        pins.sort_by_key(|pin| pin.due);
        Ok(Self(pins))
    }

    /// Works out the expressions that are due before this statement.
    pub fn catch_up(&mut self, statement: usize, machine: &mut Machine<'_>) -> Fallible {
        for pin in self.0.iter_mut().filter(|pin| pin.due.is_some_and(|due| due <= statement)) {
            machine.host.max_steps = machine.host.max_steps.max(DEFAULT_MAX_STEPS);
            machine.start_counting();
            pin.value = pin.literal.value(machine)?;
            (pin.fingerprint, pin.due) = (pin.value.fingerprint(), None);
            machine.memory.globals[pin.global as usize] = pin.value.clone();
            // What the call has assigned must stay, even if the next statement is undone.
            machine.complete(&NO_STATEMENT)?;
        }
        Ok(())
    }

    /// Puts the values back after a statement. Gives the globals whose items it had changed.
    pub fn restore(&mut self, machine: &mut Machine<'_>) -> Fallible<Vec<u32>> {
        let mut changed = Vec::new();
        for Pin { global, literal, value, fingerprint, .. } in &mut self.0 {
            match literal {
                Literal::Function(_) => *value = literal.value(machine)?,
                _ if value.fingerprint() == *fingerprint => {}
                Literal::Expression(_) => {
                    let fault = fault!("this line changes `{}`, which {SET} gives", machine.host.module.name(*global));
                    return Err(fault.help("write the value out, or give the changed value a name of its own"));
                }
                _ => {
                    value.take_items_of(&literal.value(machine)?);
                    changed.push(*global);
                }
            }
            machine.memory.globals[*global as usize] = value.clone();
        }
        Ok(changed)
    }
}

/// An expression takes the place of the global's first assignment, or else waits until the names that it needs are set.
fn due(parsed: &Parsed, global: u32, function: u32) -> usize {
    let mut due = parsed.first_binder(global).unwrap_or(0);
    let (mut waiting, mut seen) = (vec![function], BTreeSet::from([global]));
    while let Some(needed) = waiting.pop() {
        if let Some(index) = parsed.first_binder(needed).filter(|_| seen.insert(needed)) {
            due = due.max(index + 1);
            waiting.extend(parsed.module.statements[index].later.reads.keys());
        }
    }
    due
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
