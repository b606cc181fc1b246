//! Comprehensions and generators. What is done with each item is compiled in the place of the `yield`.

use super::handlers::Handler;
use super::iteration::Visit;
use super::recursion::Repeating;
use super::symbol::{Function, Symbol};
use super::{Compiler, Key, Step};
use crate::model::diagnostic::Span;
use crate::model::syntax::tree::{Body, Comprehension};
use crate::model::vector::builder::Mask;
use std::mem::swap;

/// What differs between a generator and the code that takes its items.
struct Context {
    frame: Vec<Key>,
    /// Those of `return`, `break` and `continue`.
    exits: [usize; 3],
    handlers: Vec<Handler>,
    repeating: Option<Repeating>,
    calls: Vec<(u32, Mask)>,
    user_span: Span,
}

impl<'m> Compiler<'_, 'm> {
    fn context(&self) -> Context {
        Context {
            frame: self.variables.frame.clone(),
            exits: [self.exits.of_return, self.exits.of_break, self.exits.of_continue],
            handlers: self.handlers.clone(),
            repeating: self.repeating.clone(),
            calls: self.calls.clone(),
            user_span: self.user_span,
        }
    }

    fn swap_context(&mut self, other: &mut Context) {
        swap(&mut self.variables.frame, &mut other.frame);
        let exits = [&mut self.exits.of_return, &mut self.exits.of_break, &mut self.exits.of_continue];
        exits.into_iter().zip(&mut other.exits).for_each(|(own, other)| swap(own, other));
        swap(&mut self.handlers, &mut other.handlers);
        swap(&mut self.repeating, &mut other.repeating);
        swap(&mut self.calls, &mut other.calls);
        swap(&mut self.user_span, &mut other.user_span);
    }

    /// `produce` may enter other frames. `visit` is compiled in the one at hand.
    fn producing(&mut self, visit: Visit<'_, Self>, produce: impl FnOnce(&mut Self, Visit<'_, Self>) -> Step) -> Step {
        let mut other = self.context();
        let produced = produce(self, &mut |this, item| {
            this.swap_context(&mut other);
            let visited = visit(this, item);
            this.swap_context(&mut other);
            visited
        });
        self.variables.frame = other.frame;
        produced
    }

    /// Runs a function with `yield`.
    pub(super) fn each_yielded(&mut self, function: &Function, inputs: &[Symbol], visit: Visit<'_, Self>) -> Step {
        self.producing(visit, |this, visit| {
            let run = |this: &mut Self, body: &_| this.returning(|this| this.block(body, visit).map(|()| Symbol::NONE));
            this.inside(function, inputs.to_vec(), run).map(drop)
        })
    }

    pub(super) fn comprehension_of(&self, function: &Function) -> Option<&'m Comprehension> {
        match &self.plan.parsed.module.functions[function.number as usize].body {
            Body::Generator(comprehension) => Some(comprehension),
            Body::Statements(_) => None,
        }
    }

    /// Runs a generator expression.
    pub(super) fn generate(&mut self, function: &Function, first: &Symbol, visit: Visit<'_, Self>) -> Step {
        let Some(comprehension) = self.comprehension_of(function) else { return Ok(()) };
        self.producing(visit, |this, visit| {
            this.variables.frame = this.frame_of(function);
            this.clauses(comprehension, 0, first, visit)
        })
    }

    pub(super) fn clauses(
        &mut self,
        comprehension: &Comprehension,
        level: usize,
        items: &Symbol,
        visit: Visit<'_, Self>,
    ) -> Step {
        let clause = &comprehension.clauses[level];
        self.each(items, &mut |this, item| {
            this.assign(&clause.target, item)?;
            let passes = this.all_of(&clause.conditions, true)?;
            this.when(passes, |this| {
                match comprehension.clauses.get(level + 1).and_then(|next| next.iterable.as_ref()) {
                    Some(iterable) => this.evaluate(iterable).and_then(|items| {
                        this.at(iterable.span, |this| this.clauses(comprehension, level + 1, &items, visit))
                    }),
                    None => this.evaluate_optional(&comprehension.element).and_then(|element| visit(this, element)),
                }
            })
        })
    }
}
