//! Compiles expressions.

use super::symbol::{Absent, Function, LazyKind, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::Span;
use crate::model::library::Work;
use crate::model::reference::{Value, quotient_of_logarithms};
use crate::model::syntax::tree::{
    Collection, Comparison, Comprehension, Expression, ExpressionKind as E, Operator, Prefix, Slice,
};
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::{FALSE, TRUE};
use std::rc::Rc;

impl Compiler<'_, '_> {
    /// Compiles a part of the source.
    pub(super) fn at<T>(&mut self, span: Span, code: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let outer = std::mem::replace(&mut self.span, span);
        let result = self.work(1).and_then(|()| stacker::maybe_grow(256 << 10, 4 << 20, || code(self)));
        self.span = outer;
        result
    }

    /// Hands back the lanes in which a tuple or a list is `None` instead.
    pub(super) fn present(&mut self, symbol: Symbol) -> Step<Symbol> {
        match symbol {
            Symbol::Partial(Absent::None, present, value) => self.require(present).and_then(|()| self.usable(*value)),
            symbol => self.usable(symbol),
        }
    }

    pub(super) fn evaluate(&mut self, expression: &Expression) -> Step<Symbol> {
        self.evaluate_optional(expression).and_then(|symbol| self.present(symbol))
    }

    /// The result may be `None` in some lanes and a collection in others.
    pub(super) fn evaluate_optional(&mut self, expression: &Expression) -> Step<Symbol> {
        self.at(expression.span, |this| this.symbol_of(expression))
    }

    fn symbol_of(&mut self, expression: &Expression) -> Step<Symbol> {
        match &expression.kind {
            E::None => Ok(Symbol::NONE),
            E::Bool(truth) => Ok(Symbol::Known(Value::Bool(*truth))),
            E::Int(int) => Ok(Symbol::int(*int)),
            E::Float(float) => Ok(Symbol::Known(Value::Float(*float))),
            E::Text(number) => Ok(Symbol::Known(self.machine.memory.text(*number))),
            E::Library(library) => Ok(Symbol::Known(Value::Library(*library))),
            E::Builtin(builtin, site) => Ok(Symbol::Known(Value::Builtin(*builtin, *site))),
            E::Variable(variable) => self.load(*variable),
            E::Prefix(Prefix::Not, _) => self.condition(expression).map(|mask| self.boolean(mask)),
            E::Compare(first, links) => {
                self.chain(first, links).map(|(mask, makers)| self.boolean(mask).made_by(makers))
            }
            E::Binary(Operator::Div, operands) if let Some(calls) = quotient_of_logarithms(operands) => {
                self.divide_logarithms(calls)
            }
            E::Binary(Operator::MatMul, _) => self.decline("`@`", "write the sum of products out"),
            E::Prefix(prefix, operand) => self.evaluate(operand).and_then(|operand| self.prefixed(*prefix, &operand)),
            E::Binary(operator, operands) => {
                let (a, b) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                self.binary(*operator, &a, &b)
            }
            E::And(values) => self.first_that_is(false, values),
            E::Or(values) => self.first_that_is(true, values),
            E::Conditional(parts) => {
                let holds = self.condition(&parts[0])?;
                self.either(holds, |this| this.evaluate_optional(&parts[1]), |this| this.evaluate_optional(&parts[2]))
            }
            E::Walrus(variable, value) => {
                let value = self.evaluate_optional(value)?;
                self.store(*variable, value.clone()).map(|()| value)
            }
            E::Display(collection, items) => self.gather(*collection, |this, add| {
                this.builder.charge(if *collection == Collection::Set {
                    Work::Handle(items.len())
                } else {
                    Work::Copy(2 * items.len())
                });
                items.iter().try_for_each(|item| match &item.kind {
                    E::Starred(inner) => this.evaluate(inner).and_then(|items| this.each(&items, add)),
                    _ => this.evaluate(item).and_then(|item| add(this, item)),
                })
            }),
            E::Dict(entries) => {
                let entry = |(key, value): &(Option<Expression>, Expression)| match key {
                    Some(key) => Ok(Symbol::tuple(vec![self.evaluate(key)?, self.evaluate(value)?])),
                    None => self.decline("`**` in a dict", "write each key out"),
                };
                let pairs = entries.iter().map(entry).collect::<Step<_>>()?;
                self.dict_of(&Symbol::tuple(pairs))
            }
            E::Comprehension(collection, first, rest) => self.comprehension(*collection, first, rest),
            E::Generator(function, first) => {
                let first = self.evaluate(first).and_then(|first| self.iterable(first))?;
                Ok(self.lazy(LazyKind::Generator(self.closure(*function, Vec::new()), first)))
            }
            E::Function(function, defaults) => {
                let default = |value: &Option<_>| {
                    value.as_ref().map_or(Ok(Symbol::Unbound), |value| self.evaluate_optional(value))
                };
                let defaults = defaults.iter().map(default).collect::<Step<_>>()?;
                Ok(Symbol::Function(Rc::new(self.closure(*function, defaults))))
            }
            E::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.item(&object, &index)
            }
            E::Slice(slice) => self.slice_parts(slice).and_then(|(object, bounds)| self.slice(&object, &bounds)),
            E::Attribute(attribute) => match self.evaluate(&attribute.object)? {
                Symbol::Known(library @ Value::Library(_)) => self.fold(|_| library.attribute(attribute)),
                _ => self.decline("a method that is not called at once", "call it inside a lambda"),
            },
            E::Call(call) => self.evaluate_call(call),
            E::Class(_) => self.decline("a class", "use numbers, tuples and flat lists"),
            E::Format(pieces) => self.formatted(pieces),
            E::Starred(_) | E::Unsupported(_) => self.hand_back(),
        }
    }

    /// Python refuses a number where it makes an iterator, even if nothing uses that.
    pub(super) fn iterable(&mut self, symbol: Symbol) -> Step<Symbol> {
        match &symbol {
            Symbol::Lazy(_) | Symbol::Text(_) => Ok(symbol),
            _ => self.length(&symbol).map(|_| symbol),
        }
    }

    fn closure(&self, number: u32, defaults: Vec<Symbol>) -> Function {
        let captures = &self.plan.parsed.module.functions[number as usize].captures;
        Function {
            number,
            defaults,
            captures: captures.iter().map(|&(outer, _)| self.variables.frame[outer as usize]).collect(),
        }
    }

    /// The lanes in which an expression is true.
    pub(super) fn condition(&mut self, expression: &Expression) -> Step<Mask> {
        self.at(expression.span, |this| match &expression.kind {
            E::Prefix(Prefix::Not, operand) => this.condition(operand).map(|mask| this.builder.not(mask)),
            E::And(values) => this.all_of(values, true),
            E::Or(values) => this.all_of(values, false).map(|mask| this.builder.not(mask)),
            E::Compare(first, links) => this.chain(first, links).map(|(mask, _)| mask),
            _ => this.evaluate_optional(expression).and_then(|value| this.truth(&value)),
        })
    }

    /// The lanes in which all have this truth. A lane stops at the first that has not.
    pub(super) fn all_of(&mut self, expressions: &[Expression], truth: bool) -> Step<Mask> {
        let mut all = TRUE;
        for expression in expressions {
            let holds = match all {
                TRUE => self.condition(expression)?,
                _ => self.only_if(all, |this| this.condition(expression)).unwrap_or(FALSE),
            };
            all = if truth { self.builder.and(all, holds) } else { self.builder.and_not(all, holds) };
        }
        Ok(all)
    }

    /// The lanes in which all comparisons hold, and whose boolean the result may be.
    fn chain(&mut self, first: &Expression, links: &[(Comparison, Expression)]) -> Step<(Mask, u8)> {
        let (mut left, mut all, mut makers) = (self.evaluate_optional(first)?, TRUE, 0);
        for (comparison, right) in links {
            let mut link = |this: &mut Self| {
                let right = this.evaluate_optional(right)?;
                makers |= this.makers_of_comparison(*comparison, &left, &right)?;
                this.compare(*comparison, &std::mem::replace(&mut left, right.clone()), &right)
            };
            let holds = if all == TRUE { link(self)? } else { self.only_if(all, link).unwrap_or(FALSE) };
            all = self.builder.and(all, holds);
        }
        Ok((all, makers))
    }

    fn first_that_is(&mut self, truth: bool, values: &[Expression]) -> Step<Symbol> {
        let Some((last, others)) = values.split_last() else { return Ok(Symbol::NONE) };
        self.with_result(|this, exit| {
            for expression in others {
                let value = this.evaluate_optional(expression)?;
                let is_true = this.truth(&value)?;
                let decides = if truth { is_true } else { this.builder.not(is_true) };
                let is_bool = matches!(&value, Symbol::Scalar(scalar) if scalar.types == super::symbol::BOOL && scalar.boxes.is_empty());
                this.leave_if(decides, exit, if is_bool { Symbol::Known(Value::Bool(truth)).made_by(value.makers()) } else { value })?;
            }
            this.evaluate_optional(last)
        })
    }

    pub(super) fn slice_parts(&mut self, slice: &Slice) -> Step<(Symbol, [Symbol; 3])> {
        let [start, stop, step] = &slice.bounds;
        Ok((self.evaluate(&slice.object)?, [self.evaluate(start)?, self.evaluate(stop)?, self.evaluate(step)?]))
    }

    fn comprehension(&mut self, collection: Collection, first: &Expression, rest: &Comprehension) -> Step<Symbol> {
        let first = self.evaluate(first)?;
        for &slot in &rest.slots {
            self.variables.frame[slot as usize] = self.new_variable(Symbol::Unbound);
        }
        let is_dict = collection == Collection::Dict;
        let gathered = self.gather(if is_dict { Collection::Tuple } else { collection }, |this, add| {
            this.clauses(rest, 0, &first, add)
        })?;
        if is_dict { self.dict_of(&gathered) } else { Ok(gathered) }
    }

    /// From a tuple of pairs.
    pub(super) fn dict_of(&mut self, pairs: &Symbol) -> Step<Symbol> {
        if let Symbol::Known(Value::Tuple(pairs)) = pairs {
            return self.fold(|machine| machine.collection(Collection::Dict, pairs.get().clone()));
        }
        let mut record = Vec::new();
        for pair in self.sequence(pairs).iter().flat_map(|pairs| &pairs.items) {
            match &self.unpack(pair, 2, None)?[..] {
                [Symbol::Known(key), value] => record.push((key.clone(), value.clone())),
                _ => return self.decline("a dict whose keys vary", "use a flat list, with an item for each key"),
            }
        }
        let keys = record.iter().map(|(key, _)| key.clone()).collect();
        match self.checked(|machine| machine.collection(Collection::Set, keys))?.len() == Some(record.len() as u64) {
            true => Ok(Symbol::Record(Rc::new(record))),
            false => self.decline("a dict that names a key twice", "drop the first"),
        }
    }
}
