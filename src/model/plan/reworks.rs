//! Finds where a top-level statement gives a global a value that is made from its old one, as `rate /= 100` does.

use super::Parsed;
use super::needs::Mentions;
use crate::model::diagnostic::Fallible;
use crate::model::syntax::tree::{
    Body, Expression, ExpressionKind as E, Operator, Statement, StatementKind as S, Target, TargetKind, Variable,
};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rework {
    /// It adds to the value, or changes it in a loop, as code does that builds a value from nothing.
    Builds,
    Rescales,
}

/// What became of the statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    Finished,
    /// Only a rework in one step counts, as the old value may be a mere default for what the user types.
    LeftOut,
    /// Nor does one in a loop count, as that may go through the values to try.
    CallsTrial,
}

struct Search<'a> {
    parsed: &'a Parsed,
    global: u32,
    run: Run,
    /// The globals, and the variables of the function at hand, that are made from the old value.
    made: BTreeSet<Variable>,
    /// The globals that hold the function at hand.
    names: Vec<u32>,
    found: Option<Rework>,
}

#[derive(Clone, Copy, Default)]
struct Surroundings {
    is_in_loop: bool,
    /// Whether the old value decides that this runs, as in `if n > 100: n = 100`.
    is_chosen: bool,
}

/// `derived` are the globals that earlier statements have worked out from this one.
pub fn find(
    parsed: &Parsed,
    index: usize,
    global: u32,
    derived: impl Iterator<Item = u32>,
    run: Run,
) -> Fallible<Option<Rework>> {
    let (module, top) = (&parsed.module, &parsed.module.statements[index]);
    let called = Mentions::new(module).called_through(top.now.objects.iter().copied())?;
    let derived = derived.filter(|_| run == Run::Finished || matches!(top.statement.kind, S::Assign(..)));
    let made = derived.chain([global]).map(Variable::Global).collect();
    let mut search = Search { parsed, global, run, made, names: Vec::new(), found: None };
    let mut known = 0;
    while std::mem::replace(&mut known, search.made.len()) < search.made.len() {
        for (number, function) in (0..).zip(&module.functions) {
            if let Body::Statements(body) = &function.body
                && called.contains(&module.statement_of(number))
            {
                search.names = module.statements[module.statement_of(number)].statement.assigned();
                body.iter().for_each(|statement| search.visit(statement, Surroundings::default()));
                search.made.retain(|variable| matches!(variable, Variable::Global(_)));
            }
        }
        search.visit(&top.statement, Surroundings::default());
    }
    Ok(search.found)
}

impl Search<'_> {
    fn visit(&mut self, statement: &Statement, mut around: Surroundings) {
        match &statement.kind {
            S::Assign(targets, value) => targets.iter().for_each(|target| self.assign(target, value, around)),
            S::Update(target, operator, value) => {
                let adds = matches!(operator, Operator::Add | Operator::Sub | Operator::BitOr);
                match &target.kind {
                    TargetKind::Variable(own) if *own == Variable::Global(self.global) => self.note(adds, around),
                    TargetKind::Item(parts) if parts[0].root() == Some(self.global) && !adds => self.note(adds, around),
                    _ => self.assign(target, value, around),
                }
            }
            S::Return(value) if self.run == Run::Finished && self.is_made(value) => {
                self.made.extend(self.names.iter().copied().map(Variable::Global));
            }
            S::If(branches, _) if self.run == Run::Finished && !around.is_in_loop => {
                around.is_chosen |= branches.iter().any(|(test, _)| self.is_made(test));
            }
            S::For(..) | S::While(..) => around.is_in_loop = true,
            _ => {}
        }
        statement.blocks().into_iter().flatten().for_each(|inner| self.visit(inner, around));
    }

    fn assign(&mut self, target: &Target, value: &Expression, around: Surroundings) {
        match (&target.kind, &value.kind) {
            (TargetKind::Unpack(targets, None), E::Display(_, values)) if targets.len() == values.len() => {
                targets.iter().zip(values).for_each(|(target, value)| self.assign(target, value, around));
            }
            (TargetKind::Unpack(targets, _), _) => targets.iter().for_each(|own| self.assign(own, value, around)),
            // The old value is only a default in `n = typed or n`.
            (_, E::Or(values)) => values.iter().for_each(|value| self.assign(target, value, around)),
            (_, E::Conditional(parts)) if self.run != Run::Finished => {
                parts[1..].iter().for_each(|value| self.assign(target, value, around));
            }
            (TargetKind::Variable(own), _) if *own == Variable::Global(self.global) => {
                let is_old = |value: &Expression| matches!(value.kind, E::Variable(variable) if variable == *own);
                if around.is_chosen || self.is_made(value) && !is_old(value) {
                    self.note(matches!(&value.kind, E::Binary(Operator::Add, parts) if is_old(&parts[0])), around);
                }
            }
            (TargetKind::Variable(own), _) if self.run == Run::Finished && self.is_made(value) => {
                self.made.insert(*own);
            }
            (TargetKind::Item(parts), _) if parts[0].root() == Some(self.global) && self.is_made(value) => {
                self.note(false, around);
            }
            _ => {}
        }
    }

    fn is_made(&self, value: &Expression) -> bool {
        let captures = |function: u32| &self.parsed.module.functions[function as usize].captures;
        value.any(&|part| match part.kind {
            E::Variable(variable) => self.made.contains(&variable),
            E::Generator(function, _) => {
                captures(function).iter().any(|&(outer, _)| self.made.contains(&Variable::Local(outer)))
            }
            _ => false,
        })
    }

    fn note(&mut self, adds: bool, around: Surroundings) {
        let rework = if adds || around.is_in_loop { Rework::Builds } else { Rework::Rescales };
        if self.run != Run::CallsTrial || rework == Rework::Rescales {
            self.found = self.found.max(Some(rework));
        }
    }
}
