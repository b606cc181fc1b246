//! Compiles statements.

use super::symbol::Symbol;
use super::{Compiler, Step};
use crate::model::library::Work;
use crate::model::reference::Value;
use crate::model::syntax::tree::{Expression, Loop, Operator, Statement, StatementKind, Target, TargetKind};
use crate::model::vector::ir::{FALSE, TRUE};

impl Compiler<'_, '_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Step {
        statements.iter().try_for_each(|statement| self.execute(statement))
    }

    pub(super) fn execute(&mut self, statement: &Statement) -> Step {
        self.at(statement.span, |this| match &statement.kind {
            StatementKind::Expression(expression) => this.evaluate_optional(expression).map(drop),
            StatementKind::Assign(targets, value) => {
                let value = this.evaluate_optional(value)?;
                targets.iter().try_for_each(|target| this.assign(target, value.clone()))
            }
            StatementKind::Update(target, operator, value) => this.update(target, *operator, value),
            StatementKind::Delete(targets) => targets.iter().try_for_each(|target| this.delete(target)),
            StatementKind::If(branches, otherwise) => this.choose_branch(branches, otherwise),
            StatementKind::While(test, repeated) => this.breakable(repeated, |this| this.repeat_while(test, repeated)),
            StatementKind::For(target, iterable, repeated) => {
                let items = this.evaluate(iterable)?;
                this.breakable(repeated, |this| {
                    this.each(&items, &mut |this, item| this.assign(target, item).and_then(|()| this.pass(repeated)))
                })
            }
            StatementKind::Break => this.leave(this.exits.of_break, Symbol::NONE),
            StatementKind::Continue => this.leave(this.exits.of_continue, Symbol::NONE),
            StatementKind::Return(value) => {
                this.evaluate_optional(value).and_then(|value| this.leave(this.exits.of_return, value))
            }
            StatementKind::Assert(test, _) => this.condition(test).and_then(|holds| this.require(holds)),
            StatementKind::Raise(..) => this.hand_back(),
            StatementKind::Try(_) => this.decline("`try`", "test for the case with an `if` first"),
            StatementKind::Yield(_) => this.decline("`yield`", "return a list"),
            StatementKind::Block(statements) => this.block(statements),
        })
    }

    fn choose_branch(&mut self, branches: &[(Expression, Vec<Statement>)], otherwise: &[Statement]) -> Step {
        self.branching(|this, ends| {
            let reaches_else = branches.iter().try_for_each(|(test, body)| {
                let holds = this.condition(test)?;
                let others = this.builder.and_not(this.mask, holds);
                ends.push(this.narrow(holds).and_then(|()| this.block(body)).map_or(FALSE, |()| this.mask));
                this.go_on_in(others)
            });
            ends.push(reaches_else.and_then(|()| this.block(otherwise)).map_or(FALSE, |()| this.mask));
        })
    }

    /// A loop and its `else`.
    fn breakable(&mut self, repeated: &Loop, passes: impl FnOnce(&mut Self) -> Step) -> Step {
        let outer = self.exits.of_break;
        let finished = self.with_exit(|this, exit| {
            this.exits.of_break = exit;
            let finished = passes(this);
            this.exits.of_break = outer;
            finished.and_then(|()| this.block(&repeated.otherwise))
        });
        finished.map(drop)
    }

    fn pass(&mut self, repeated: &Loop) -> Step {
        let outer = self.exits.of_continue;
        let finished = self.with_exit(|this, exit| {
            this.exits.of_continue = exit;
            this.block(&repeated.body)
        });
        self.exits.of_continue = outer;
        finished.map(drop)
    }

    /// The test is compiled twice, so that the loop is left only at the end of a pass.
    fn repeat_while(&mut self, test: &Expression, repeated: &Loop) -> Step {
        let mut can_end = false;
        let mut go_on_if_true = |this: &mut Self| {
            let holds = this.condition(test)?;
            can_end |= holds != TRUE;
            this.narrow(holds)
        };
        self.resuming(|this| {
            if go_on_if_true(this).is_ok() {
                this.repeat(None, |this, _| this.pass(repeated).and_then(|()| go_on_if_true(this)));
            }
        })?;
        self.go_on_in(if can_end { self.mask } else { FALSE })
    }

    pub(super) fn assign(&mut self, target: &Target, value: Symbol) -> Step {
        self.at(target.span, |this| match &target.kind {
            TargetKind::Variable(variable) => this.store(*variable, value),
            TargetKind::Item(parts) => {
                let (object, index) = (this.evaluate(&parts[0])?, this.evaluate(&parts[1])?);
                this.set_item(&object, &index, &value)
            }
            TargetKind::Slice(slice) => {
                let (object, bounds) = this.slice_parts(slice)?;
                this.present(value).and_then(|value| this.set_slice(&object, &bounds, Some(&value)))
            }
            TargetKind::Attribute(_) => this.decline("setting an attribute", "use a variable"),
            TargetKind::Unpack(targets, starred) => {
                let items = this.present(value).and_then(|value| this.unpack(&value, targets.len(), *starred))?;
                targets.iter().zip(items).try_for_each(|(target, item)| this.assign(target, item))
            }
        })
    }

    /// A value for each of `count` targets.
    pub(super) fn unpack(&mut self, value: &Symbol, count: usize, starred: Option<usize>) -> Step<Vec<Symbol>> {
        let items = if let Symbol::Lazy(_) = value { self.list_of(value)? } else { self.indexed(value)? };
        let (length, count) = (self.length(&items)?, count as i64);
        let fits = match starred {
            Some(_) => self.compare(crate::model::syntax::tree::Comparison::Less, &Symbol::int(count - 2), &length)?,
            None => self.equal(&length, &Symbol::int(count), false)?,
        };
        self.require(fits)?;
        self.builder.charge(Work::Handle(count as usize));
        let item = |place: i64| match starred.map(|star| place - star as i64) {
            Some(0) => {
                let stop = if place == count - 1 { Symbol::NONE } else { Symbol::int(place + 1 - count) };
                self.slice(&items, &[Symbol::int(place), stop, Symbol::NONE]).and_then(|middle| self.list_of(&middle))
            }
            Some(1..) => self.item(&items, &Symbol::int(place - count)),
            _ => self.item_at(&items, &Symbol::int(place)),
        };
        (0..count).map(item).collect()
    }

    fn update(&mut self, target: &Target, operator: Operator, value: &Expression) -> Step {
        match &target.kind {
            TargetKind::Variable(variable) => {
                let (old, value) = (self.load(*variable).and_then(|old| self.present(old))?, self.evaluate(value)?);
                self.in_place(operator, old, &value).and_then(|new| self.store(*variable, new))
            }
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                let (old, value) = (self.item(&object, &index)?, self.evaluate(value)?);
                self.in_place(operator, old, &value).and_then(|new| self.set_item(&object, &index, &new))
            }
            _ => self.decline("updating a slice", "assign to it"),
        }
    }

    fn in_place(&mut self, operator: Operator, old: Symbol, value: &Symbol) -> Step<Symbol> {
        let may_change = match &old {
            Symbol::Known(Value::Dict(_)) | Symbol::Record(_) => true,
            Symbol::Scalar(scalar) => !scalar.boxes.iter().all(|&index| self.converted.boxes.is_hashable(index)),
            _ => self.is_set(&old).is_some(),
        };
        match (may_change, operator, self.is_set(&old)) {
            (false, ..) => return self.binary(operator, &old, value),
            (_, Operator::Add, Some(false)) => self.extend(&old, value)?,
            _ => self.binary(operator, &old, value).and_then(|new| self.replace_items(&old, &new))?,
        }
        Ok(old)
    }

    fn delete(&mut self, target: &Target) -> Step {
        match &target.kind {
            TargetKind::Variable(variable) => self.load(*variable).and_then(|_| self.store(*variable, Symbol::Unbound)),
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.pop(&object, &index).map(drop)
            }
            TargetKind::Slice(slice) => {
                self.slice_parts(slice).and_then(|(object, bounds)| self.set_slice(&object, &bounds, None))
            }
            TargetKind::Attribute(_) => self.decline("deleting an attribute", "use a variable"),
            TargetKind::Unpack(targets, _) => targets.iter().try_for_each(|target| self.delete(target)),
        }
    }
}
