//! Compiles expressions.

use super::symbol::{Absent, BOOL, Function, LazyKind, Symbol};
use super::{Compiler, Step};
use crate::model::diagnostic::Span;
use crate::model::library::Work;
use crate::model::reference::{Value, quotient_of_logarithms};
use crate::model::syntax::tree::{
    Collection, Comparison, Comprehension, Expression, ExpressionKind as E, Operator, Prefix, Slice,
};
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::{FALSE, Operand, TRUE};
use std::rc::Rc;

/// What a chain of comparisons gives.
enum Compared {
    /// The lanes in which all hold, and whose boolean the result may be.
    Truth(Mask, u8),
    /// What an object's method returned.
    Value(Symbol),
}

impl Compiler<'_, '_> {
    /// Compiles a part of the source.
    pub(super) fn at<T>(&mut self, span: Span, code: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        let outer = (self.span, self.user_span);
        (self.span, self.user_span) = (span, if span.is_library() { self.user_span } else { span });
        let result = self.work(1).and_then(|()| stacker::maybe_grow(256 << 10, 4 << 20, || code(self)));
        (self.span, self.user_span) = outer;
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
        self.at(expression.span, |this| {
            let start = this.now();
            this.symbol_of(expression).and_then(|symbol| this.settle(symbol, start))
        })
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
            E::Compare(first, links) => Ok(match self.chain(first, links)? {
                Compared::Truth(mask, makers) => self.boolean(mask).made_by(makers),
                Compared::Value(value) => value,
            }),
            E::Binary(Operator::Div, operands) if let Some(calls) = quotient_of_logarithms(operands) => {
                self.without_handlers(|this| this.divide_logarithms(calls))
            }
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
                    _ => this.evaluate_optional(item).and_then(|item| add(this, item)),
                })
            }),
            E::Dict(entries) => self.gather_dict(|this, add| {
                entries.iter().try_for_each(|(key, value)| match key {
                    Some(key) => {
                        let (key, value) = (this.evaluate_optional(key)?, this.evaluate_optional(value)?);
                        add(this, key, value)
                    }
                    None => {
                        let dict = this.evaluate(value).and_then(|dict| this.plain_of(dict))?;
                        this.require(Operand::Truth(this.is_dict(&dict))).and_then(|()| this.each_entry(&dict, add))
                    }
                })
            }),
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
                Ok(Symbol::Function(self.closure(*function, defaults)))
            }
            E::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.item(&object, &index)
            }
            E::Slice(slice) => self.slice_parts(slice).and_then(|(object, bounds)| self.slice(&object, &bounds)),
            E::Attribute(attribute) => {
                self.evaluate(&attribute.object).and_then(|object| self.attribute(&object, attribute))
            }
            E::Call(call) => self.evaluate_call(call),
            E::Class(_) => self.decline("a class that the trial defines", "define it at the top level of the file"),
            E::Format(pieces) => self.formatted(pieces),
            E::Starred(_) | E::Unsupported(_) => self.hand_back(),
        }
    }

    fn closure(&self, number: u32, defaults: Vec<Symbol>) -> Rc<Function> {
        let captures = &self.plan.parsed.module.functions[number as usize].captures;
        let captures = captures.iter().map(|&(outer, _)| self.variables.frame[outer as usize]).collect();
        Rc::new(Function { number, defaults, captures, address: None })
    }

    /// The lanes in which an expression is true.
    pub(super) fn condition(&mut self, expression: &Expression) -> Step<Mask> {
        self.at(expression.span, |this| match &expression.kind {
            E::Prefix(Prefix::Not, operand) => this.condition(operand).map(|mask| this.builder.not(mask)),
            E::And(values) => this.all_of(values, true),
            E::Or(values) => this.all_of(values, false).map(|mask| this.builder.not(mask)),
            E::Compare(first, links) => match this.chain(first, links)? {
                Compared::Truth(mask, _) => Ok(mask),
                Compared::Value(value) => this.truth(&value),
            },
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

    fn chain(&mut self, first: &Expression, links: &[(Comparison, Expression)]) -> Step<Compared> {
        let (mut left, mut all, mut makers, mut only_value) = (self.evaluate_optional(first)?, TRUE, 0, None);
        for (comparison, right) in links {
            let mut link = |this: &mut Self| {
                let right = this.evaluate_optional(right)?;
                let left = std::mem::replace(&mut left, right.clone());
                if !this.is_compared_by_method(*comparison, &left, &right)? {
                    makers |= this.makers_of_comparison(*comparison, &left, &right)?;
                    return this.compare(*comparison, &left, &right);
                }
                match this.compare_objects(*comparison, &left, &right)? {
                    value if links.len() == 1 => Ok(only_value.insert(value)).map(|_| TRUE),
                    value if this.plain_number(&value).is_some_and(|number| number.types == BOOL) => {
                        makers |= value.makers();
                        this.truth(&value)
                    }
                    _ => this.decline("a chain of comparisons that give no bools", "join them with `and`"),
                }
            };
            let holds = if all == TRUE { link(self)? } else { self.only_if(all, link).unwrap_or(FALSE) };
            all = self.builder.and(all, holds);
        }
        Ok(only_value.map_or(Compared::Truth(all, makers), Compared::Value))
    }

    fn first_that_is(&mut self, truth: bool, values: &[Expression]) -> Step<Symbol> {
        let Some((last, others)) = values.split_last() else { return Ok(Symbol::NONE) };
        self.with_result(|this, exit| {
            for expression in others {
                let value = this.evaluate_optional(expression)?;
                let is_true = this.truth(&value)?;
                let decides = if truth { is_true } else { this.builder.not(is_true) };
                let is_bool =
                    matches!(&value, Symbol::Scalar(scalar) if scalar.types == BOOL && scalar.boxes.is_empty());
                this.leave_if(
                    decides,
                    exit,
                    if is_bool { Symbol::Known(Value::Bool(truth)).made_by(value.makers()) } else { value },
                )?;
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
        if collection != Collection::Dict {
            return self.gather(collection, |this, add| this.clauses(rest, 0, &first, add));
        }
        self.gather_dict(|this, add| {
            this.clauses(rest, 0, &first, &mut |this, pair| {
                this.unpack(&pair, 2, None).and_then(|pair| add(this, pair[0].clone(), pair[1].clone()))
            })
        })
    }
}
