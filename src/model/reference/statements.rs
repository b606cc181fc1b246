//! Runs statements.

use super::machine::Machine;
use super::set_up::Interruption;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use crate::model::library::Work;
use crate::model::syntax::tree::{
    Collection, Expression, ExpressionKind, Loop, Operator, Statement, StatementKind, Target, TargetKind,
};

/// Where to go after a statement.
pub enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl Machine<'_> {
    #[inline]
    pub(super) fn block(&mut self, statements: &[Statement]) -> Fallible<Flow> {
        for statement in statements {
            match self.execute(statement)? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    pub(super) fn execute(&mut self, statement: &Statement) -> Fallible<Flow> {
        match &statement.kind {
            StatementKind::Expression(expression) => drop(self.evaluate(expression)?),
            StatementKind::Assign(targets, value) => self.assign_all(targets, value)?,
            StatementKind::Update(target, operator, value) => {
                self.update(target, *operator, value).map_err(|fault| fault.at(statement.span))?;
            }
            StatementKind::If(branches, otherwise) => {
                for (test, body) in branches {
                    if self.evaluate(test)?.is_true() {
                        return self.block(body);
                    }
                }
                return self.block(otherwise);
            }
            StatementKind::While(test, repeated) => {
                return self.repeat(repeated, test.span, |this| Ok(this.evaluate(test)?.is_true()));
            }
            StatementKind::For(target, iterable, repeated) => return self.for_each(target, iterable, repeated),
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::Continue => return Ok(Flow::Continue),
            StatementKind::Return(value) => {
                let result = self.evaluate(value)?;
                self.returned = Some(value.span);
                return Ok(Flow::Return(result));
            }
            StatementKind::Block(statements) => return self.block(statements),
            StatementKind::Delete(targets) => targets.iter().try_for_each(|target| self.delete(target))?,
            StatementKind::Assert(test, message) => {
                if !self.evaluate(test)?.is_true() {
                    return Err(self.raised("this assertion failed", message.as_slice())?.at(test.span));
                }
            }
            StatementKind::Raise(name, arguments) => {
                return Err(self.raised(&format!("the model raised {name}"), arguments)?.at(statement.span));
            }
        }
        Ok(Flow::Next)
    }

    #[cold]
    fn raised(&mut self, what: &str, arguments: &[Expression]) -> Fallible<Fault> {
        let mut message = what.to_string();
        for argument in arguments {
            let value = self.evaluate(argument)?;
            message += &format!(": {}", self.str(&value)?.chars().take(300).collect::<String>());
        }
        let fault = self.interrupted(Interruption::Raised, Fault::new(message));
        Ok(fault.help(if self.host.draws.is_some() {
            "to leave such a trial out, return None"
        } else {
            "Python would stop here too; mend the value, or the check"
        }))
    }

    #[inline(never)]
    fn for_each(&mut self, target: &Target, iterable: &Expression, repeated: &Loop) -> Fallible<Flow> {
        let mut items = self.items_of(iterable)?;
        self.repeat(repeated, iterable.span, |this| match this.next(&mut items)? {
            Some(item) => this.assign(target, item).map(|()| true),
            None => Ok(false),
        })
    }

    #[inline(never)]
    fn repeat(
        &mut self,
        repeated: &Loop,
        span: Span,
        mut begin_pass: impl FnMut(&mut Self) -> Fallible<bool>,
    ) -> Fallible<Flow> {
        let mut passes = 0;
        let mut run = |this: &mut Self| {
            while begin_pass(this)? {
                passes += 1;
                this.charge(Work::LoopPass)?;
                match this.block(&repeated.body)? {
                    Flow::Next | Flow::Continue => {}
                    Flow::Break => return Ok(Flow::Next),
                    flow => return Ok(flow),
                }
            }
            this.block(&repeated.otherwise)
        };
        run(self).map_err(|fault: Fault| match &mut self.blamed_passes {
            // The loop with the most passes is the one that does not end.
            Some(most) if passes > *most => {
                *most = passes;
                fault.moved_to(span)
            }
            _ => fault.at(span),
        })
    }

    #[inline]
    fn assign_all(&mut self, targets: &[Target], value: &Expression) -> Fallible {
        // The common `a, b = x, y` needs no tuple.
        if let (
            [Target { kind: TargetKind::Unpack(pair, None), .. }],
            ExpressionKind::Display(Collection::Tuple, values),
        ) = (targets, &value.kind)
            && let ([first, second], [a, b]) = (&pair[..], &values[..])
            && !a.is_starred()
            && !b.is_starred()
        {
            let (a, b) = (self.evaluate(a)?, self.evaluate(b)?);
            return self.assign(first, a).and_then(|()| self.assign(second, b));
        }
        let value = self.evaluate(value)?;
        let Some((last, others)) = targets.split_last() else { return Ok(()) };
        others.iter().try_for_each(|target| self.assign(target, value.clone()))?;
        self.assign(last, value)
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, target: &Target, value: Value) -> Fallible {
        match target.kind {
            TargetKind::Variable(variable) => {
                self.store(variable, value);
                Ok(())
            }
            _ => self.assign_inside(target, value).map_err(|fault| fault.at(target.span)),
        }
    }

    fn assign_inside(&mut self, target: &Target, value: Value) -> Fallible {
        match &target.kind {
            TargetKind::Variable(_) => self.assign(target, value),
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.set_item(&object, index, value)
            }
            TargetKind::Slice(slice) => {
                let (object, bounds) = self.slice_parts(slice)?;
                self.set_slice(&object, &bounds, Some(&value))
            }
            TargetKind::Unpack(targets, None)
                if let Value::Tuple(items) = &value
                    && items.get().len() == targets.len() =>
            {
                self.charge(Work::Visit(targets.len()))?;
                targets.iter().zip(items.get().iter()).try_for_each(|(target, item)| self.assign(target, item.clone()))
            }
            TargetKind::Unpack(targets, starred) => {
                let items = self.unpack(&value, targets.len(), *starred)?;
                targets.iter().zip(items).try_for_each(|(target, item)| self.assign(target, item))
            }
        }
    }

    /// A value for each of `count` targets.
    pub fn unpack(&mut self, value: &Value, count: usize, starred: Option<usize>) -> Fallible<Vec<Value>> {
        let (mut iterator, mut items) = (self.iterate(value)?, Vec::with_capacity(count));
        while (items.len() <= count || starred.is_some())
            && let Some(item) = self.next(&mut iterator)?
        {
            items.push(item);
            self.has_room(items.len() as u64)?;
            self.charge(Work::VisitNumber(items.len()))?;
        }
        match starred {
            None if items.len() == count => {}
            Some(star) if items.len() + 1 >= count => {
                let middle = items.drain(star..star + items.len() + 1 - count).collect();
                items.insert(star, Value::list(middle));
            }
            _ => {
                let given = if items.len() > count { "more".into() } else { items.len().to_string() };
                let fault = fault!("there are {count} names to fill, but the value has {given}");
                return Err(fault.help("write one name for each item"));
            }
        }
        Ok(items)
    }

    #[inline]
    fn update(&mut self, target: &Target, operator: Operator, value: &Expression) -> Fallible {
        match &target.kind {
            TargetKind::Variable(variable) => {
                let (old, value) = (self.load(*variable, target.span)?, self.evaluate(value)?);
                let new = self.in_place(operator, old, &value)?;
                self.store(*variable, new);
                Ok(())
            }
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                let (old, value) = (self.item(&object, &index)?, self.evaluate(value)?);
                let new = self.in_place(operator, old, &value)?;
                self.set_item(&object, index, new)
            }
            TargetKind::Slice(slice) => {
                let (object, bounds) = self.slice_parts(slice)?;
                let (old, value) = (self.slice(&object, &bounds)?, self.evaluate(value)?);
                let new = self.in_place(operator, old, &value)?;
                self.set_slice(&object, &bounds, Some(&new))
            }
            TargetKind::Unpack(..) => {
                Err(fault!("`{}=` takes one target", operator.symbol()).help("write a line for each"))
            }
        }
    }

    #[inline(never)]
    fn delete(&mut self, target: &Target) -> Fallible {
        let deleted = match &target.kind {
            TargetKind::Variable(variable) => {
                self.load(*variable, target.span).map(|_| self.store(*variable, Value::Unbound))
            }
            TargetKind::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.delete_item(&object, &index)
            }
            TargetKind::Slice(slice) => {
                self.slice_parts(slice).and_then(|(object, bounds)| self.set_slice(&object, &bounds, None))
            }
            TargetKind::Unpack(targets, _) => targets.iter().try_for_each(|target| self.delete(target)),
        };
        deleted.map_err(|fault| fault.at(target.span))
    }
}
