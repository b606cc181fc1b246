//! Compiles statements.

use super::iteration::Visit;
use super::symbol::Symbol;
use super::{Compiler, Step};
use crate::model::syntax::tree::{Expression, Loop, Statement, StatementKind};
use crate::model::vector::ir::{FALSE, TRUE};

impl Compiler<'_, '_> {
    /// For statements that hold no `yield`.
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Step {
        self.block(statements, &mut |this, _| this.hand_back())
    }

    /// `yielded` compiles what is done with the value of each `yield`.
    pub(super) fn block(&mut self, statements: &[Statement], yielded: Visit<'_, Self>) -> Step {
        statements.iter().try_for_each(|statement| self.execute(statement, yielded))
    }

    fn execute(&mut self, statement: &Statement, yielded: Visit<'_, Self>) -> Step {
        self.at(statement.span, |this| match &statement.kind {
            StatementKind::Expression(expression) => this.evaluate_optional(expression).map(drop),
            StatementKind::Assign(targets, value) => {
                let value = this.evaluate_optional(value)?;
                targets.iter().try_for_each(|target| this.assign(target, value.clone()))
            }
            StatementKind::Update(target, operator, value) => this.update(target, *operator, value),
            StatementKind::Delete(targets) => targets.iter().try_for_each(|target| this.delete(target)),
            StatementKind::If(branches, otherwise) => this.choose_branch(branches, otherwise, yielded),
            StatementKind::While(test, repeated) => {
                this.breakable(repeated, yielded, |this, yielded| this.repeat_while(test, repeated, yielded))
            }
            StatementKind::For(target, iterable, repeated) => {
                let items = this.evaluate(iterable)?;
                this.breakable(repeated, yielded, |this, yielded| {
                    this.each(&items, &mut |this, item| {
                        this.assign(target, item).and_then(|()| this.pass(repeated, yielded))
                    })
                })
            }
            StatementKind::Break => this.leave(this.exits.of_break, Symbol::NONE),
            StatementKind::Continue => this.leave(this.exits.of_continue, Symbol::NONE),
            StatementKind::Return(value) => this.give_back(value),
            StatementKind::Assert(test, _) => this.condition(test).and_then(|holds| this.require(holds)),
            StatementKind::Raise(exception) => this.raise(exception.as_ref()),
            StatementKind::Try(statement) => this.attempt(statement, yielded),
            StatementKind::Yield(value) => this.evaluate_optional(value).and_then(|value| yielded(this, value)),
            StatementKind::Block(statements) => this.block(statements, yielded),
        })
    }

    fn choose_branch(
        &mut self,
        branches: &[(Expression, Vec<Statement>)],
        otherwise: &[Statement],
        yielded: Visit<'_, Self>,
    ) -> Step {
        self.branching(|this, ends| {
            let reaches_else = branches.iter().try_for_each(|(test, body)| {
                let holds = this.condition(test)?;
                let others = this.builder.and_not(this.mask, holds);
                ends.push(this.narrow(holds).and_then(|()| this.block(body, yielded)).map_or(FALSE, |()| this.mask));
                this.go_on_in(others)
            });
            ends.push(reaches_else.and_then(|()| this.block(otherwise, yielded)).map_or(FALSE, |()| this.mask));
        })
    }

    /// A loop and its `else`.
    fn breakable(
        &mut self,
        repeated: &Loop,
        yielded: Visit<'_, Self>,
        passes: impl FnOnce(&mut Self, Visit<'_, Self>) -> Step,
    ) -> Step {
        let outer = self.exits.of_break;
        let finished = self.with_exit(|this, exit| {
            this.exits.of_break = exit;
            let finished = passes(this, yielded);
            this.exits.of_break = outer;
            finished.and_then(|()| this.block(&repeated.otherwise, yielded))
        });
        finished.map(drop)
    }

    fn pass(&mut self, repeated: &Loop, yielded: Visit<'_, Self>) -> Step {
        let outer = self.exits.of_continue;
        let finished = self.with_exit(|this, exit| {
            this.exits.of_continue = exit;
            this.block(&repeated.body, yielded)
        });
        self.exits.of_continue = outer;
        finished.map(drop)
    }

    /// The test is compiled twice, so that the loop is left only at the end of a pass.
    fn repeat_while(&mut self, test: &Expression, repeated: &Loop, yielded: Visit<'_, Self>) -> Step {
        let mut can_end = false;
        let mut go_on_if_true = |this: &mut Self| {
            let holds = this.condition(test)?;
            can_end |= holds != TRUE;
            this.narrow(holds)
        };
        self.resuming(|this| {
            if go_on_if_true(this).is_ok() {
                this.repeat(None, |this, _| this.pass(repeated, yielded).and_then(|()| go_on_if_true(this)));
            }
        })?;
        self.go_on_in(if can_end { self.mask } else { FALSE })
    }
}
