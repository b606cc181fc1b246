//! Comprehensions and generator expressions.

use super::assignments::LoopTarget;
use super::inputs::Input;
use super::statements::Iterable;
use super::{Code, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span};
use crate::model::library::Work;
use crate::model::reference::generators::Generator;
use crate::model::reference::iteration::Iter;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::{Operand, push};
use crate::model::reference::value::{Items, Value};
use crate::model::syntax::tree::{Collection, Comprehension, Expression};

/// All of a comprehension but its first iterable.
pub struct Clauses<'a> {
    clauses: Vec<Clause<'a>>,
    element: Input<'a>,
}

struct Clause<'a> {
    target: LoopTarget<'a>,
    conditions: Vec<Code<'a, bool>>,
    /// What the next clause goes through, if there is one.
    inner: Option<Iterable<'a>>,
}

impl<'a> Clause<'a> {
    /// Counts a pass, and says whether it meets the conditions.
    #[inline(always)]
    fn passes(&self, machine: &mut Machine<'a>) -> Fallible<bool> {
        machine.charge(Work::LoopPass)?;
        for condition in &self.conditions {
            if !condition(machine)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl<'a> Clauses<'a> {
    /// Visits each element from this clause on, until `visit` gives false. Says whether it came to the end.
    pub fn run(
        &self,
        machine: &mut Machine<'a>,
        level: usize,
        items: &mut Iter,
        visit: &mut impl FnMut(&mut Machine<'a>, Operand) -> Fallible<bool>,
    ) -> Fallible<bool> {
        let clause = &self.clauses[level];
        while clause.target.assign_next(machine, items)? {
            if !clause.passes(machine)? {
                continue;
            }
            let goes_on = match &clause.inner {
                Some(inner) => {
                    let mut items = inner.items(machine)?;
                    machine.with_stack(|machine| self.run(machine, level + 1, &mut items, visit))?
                }
                None => {
                    let element = self.element.get(machine)?;
                    visit(machine, element)?
                }
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same for one element, which leaves the generator where it can go on.
    pub fn next(&self, machine: &mut Machine<'a>, generator: &mut Generator) -> Fallible<Option<Operand>> {
        loop {
            let clause = &self.clauses[generator.inner.len()];
            if !clause.target.assign_next(machine, generator.inner.last_mut().unwrap_or(&mut generator.first))? {
                if generator.inner.pop().is_none() {
                    return Ok(None);
                }
            } else if clause.passes(machine)? {
                match &clause.inner {
                    Some(inner) => generator.inner.push(inner.items(machine)?),
                    None => return self.element.get(machine).map(Some),
                }
            }
        }
    }
}

impl Translator<'_> {
    pub(super) fn clauses<'a>(&self, comprehension: &'a Comprehension) -> Clauses<'a> {
        let clauses = comprehension.clauses.iter().enumerate().map(|(level, clause)| Clause {
            target: self.loop_target(&clause.target),
            conditions: clause.conditions.iter().map(|condition| self.test(condition)).collect(),
            inner: comprehension.clauses.get(level + 1).and_then(|next| Some(self.iterable(next.iterable.as_ref()?))),
        });
        Clauses { clauses: clauses.collect(), element: self.input(&comprehension.element) }
    }

    pub(super) fn comprehension<'a>(
        &self,
        collection: Collection,
        first: &'a Expression,
        rest: &'a Comprehension,
        span: Span,
    ) -> Code<'a> {
        let first = self.iterable(first);
        let clauses = self.clauses(rest);
        code(move |machine| {
            let mut first = first.items(machine)?;
            // The items are kept in a shared list from the start, so that they count as alive.
            let items = Items::empty();
            let mut add = |_: &mut Machine<'a>, item| {
                items.recounted(|items| push(items, item));
                Ok(true)
            };
            clauses.run(machine, 0, &mut first, &mut add).map_err(at(&span))?;
            for &slot in &rest.slots {
                machine.memory.stack[machine.base + slot as usize] = Value::Unbound;
            }
            match collection {
                Collection::List => Ok(Operand::List(items)),
                _ => machine
                    .collection(collection, items.recounted(std::mem::take))
                    .map(Value::into_operand)
                    .map_err(at(&span)),
            }
        })
    }

    pub(super) fn generator<'a>(&self, function: u32, first: &'a Expression) -> Code<'a> {
        let first = self.iterable(first);
        code(move |machine| {
            let first = first.items(machine)?;
            Ok(Operand::Iterator(machine.generator(function, first)))
        })
    }
}
