//! Works out expressions.

use super::arithmetic::{of_floats, of_ints};
use super::heap::Shared;
use super::iteration::Passes;
use super::machine::Machine;
use super::math::quotient_of_logarithms;
use super::numpy::compared;
use super::value::{Closure, Items, Table, Value};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::Work;
use crate::model::syntax::tree::{
    Collection, Comparison, Comprehension, Expression, ExpressionKind as E, Operator, Piece, Slice,
};

impl Machine<'_> {
    /// The simplest kinds are worked out here, without a call.
    #[inline(always)]
    pub fn evaluate(&mut self, expression: &Expression) -> Fallible<Value> {
        match expression.kind {
            E::Variable(variable) => self.load(variable, expression.span),
            E::Int(int) => Ok(Value::Int(int)),
            _ => self.evaluate_compound(expression),
        }
    }

    fn evaluate_compound(&mut self, expression: &Expression) -> Fallible<Value> {
        let result = match &expression.kind {
            E::Float(float) => return Ok(Value::Float(*float)),
            E::Binary(Operator::Div, operands) if let Some(calls) = quotient_of_logarithms(operands) => {
                self.divide_logarithms(calls)
            }
            E::Binary(operator, operands) => {
                let (a, b) = (self.evaluate(&operands[0])?, self.evaluate(&operands[1])?);
                // Two numbers are the common case, and need no call and no drop.
                match (a, b) {
                    (Value::Float(a), Value::Float(b)) => of_floats(*operator, a, b),
                    (Value::Int(a), Value::Int(b)) => of_ints(*operator, a, b),
                    (a, b) => self.binary(*operator, &a, &b),
                }
            }
            E::Compare(first, links) => self.chain(first, links),
            E::Item(parts) => {
                let (object, index) = (self.evaluate(&parts[0])?, self.evaluate(&parts[1])?);
                self.item(&object, &index)
            }
            E::Call(call) => self.evaluate_call(call),
            E::And(values) => self.first_that_is(false, values),
            E::Or(values) => self.first_that_is(true, values),
            _ => self.evaluate_rare(expression),
        };
        result.map_err(|fault| fault.at(expression.span))
    }

    #[inline(never)]
    fn evaluate_rare(&mut self, expression: &Expression) -> Fallible<Value> {
        Ok(match &expression.kind {
            E::None => Value::None,
            E::Bool(truth) => Value::Bool(*truth),
            E::Text(number) => self.memory.text(*number),
            E::Library(library) => Value::Library(*library),
            E::Builtin(builtin, site) => Value::Builtin(*builtin, *site),
            E::Prefix(prefix, operand) => self.evaluate(operand)?.prefixed(*prefix)?,
            E::Conditional(parts) => {
                let branch = if self.evaluate(&parts[0])?.is_true() { 1 } else { 2 };
                self.evaluate(&parts[branch])?
            }
            E::Walrus(variable, value) => {
                let value = self.evaluate(value)?;
                self.store(*variable, value.clone());
                value
            }
            E::Display(collection, items) => {
                let items = self.spread(items)?;
                self.collection(*collection, items)?
            }
            E::Dict(entries) => self.dict_display(entries)?,
            E::Comprehension(collection, first, rest) => self.comprehension(*collection, first, rest)?,
            E::Generator(function, first) => {
                let first = self.items_of(first)?;
                self.generator(*function, first)
            }
            E::Function(function, defaults) => {
                let default =
                    |value: &Option<_>| value.as_ref().map_or(Ok(Value::Unbound), |value| self.evaluate(value));
                let defaults = defaults.iter().map(default).collect::<Fallible<_>>()?;
                Value::Function(Shared::new(Closure { function: *function, defaults, cells: self.captured(*function) }))
            }
            E::Slice(slice) => {
                let (object, bounds) = self.slice_parts(slice)?;
                self.slice(&object, &bounds)?
            }
            E::Attribute(attribute) => self.evaluate(&attribute.object)?.attribute(attribute)?,
            E::Unsupported(unsupported) => return Err(self.unsupported(unsupported)),
            E::Format(pieces) => Value::text(self.pieces(pieces)?),
            _ => return Err(fault!("a star cannot stand here").help("put it in a list, as in [*items]")),
        })
    }

    fn first_that_is(&mut self, truth: bool, values: &[Expression]) -> Fallible<Value> {
        let mut value = Value::None;
        for expression in values {
            value = self.evaluate(expression)?;
            if value.is_true() == truth {
                break;
            }
        }
        Ok(value)
    }

    #[inline]
    fn chain(&mut self, first: &Expression, links: &[(Comparison, Expression)]) -> Fallible<Value> {
        let mut left = self.evaluate(first)?;
        for (index, (comparison, right)) in links.iter().enumerate() {
            let right = self.evaluate(right)?;
            let truth = self.compare(*comparison, &left, &right)?;
            let result = compared(*comparison, &left, &right, truth);
            if !truth || index + 1 == links.len() {
                return result;
            }
            left = right;
        }
        Ok(Value::Bool(true))
    }

    pub(super) fn slice_parts(&mut self, slice: &Slice) -> Fallible<(Value, [Value; 3])> {
        let [start, stop, step] = &slice.bounds;
        Ok((self.evaluate(&slice.object)?, [self.evaluate(start)?, self.evaluate(stop)?, self.evaluate(step)?]))
    }

    /// The values of expressions, with the items of each starred one in its place.
    pub(super) fn spread(&mut self, expressions: &[Expression]) -> Fallible<Vec<Value>> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            if let E::Starred(items) = &expression.kind {
                let items = self.evaluate(items)?;
                values.extend(self.collect(&items)?);
                self.allocate(values.len() as u64)?;
            } else {
                values.push(self.evaluate(expression)?);
            }
        }
        Ok(values)
    }

    /// For a dict, each item is a pair.
    pub fn collection(&mut self, collection: Collection, items: Vec<Value>) -> Fallible<Value> {
        self.allocate(items.len() as u64)?;
        Ok(match collection {
            Collection::List => Value::list(items),
            Collection::Tuple => Value::tuple(items),
            Collection::Set => Value::Set(self.members(items)?),
            Collection::Dict => Value::Dict(Shared::new(self.entries(&Value::list(items))?)),
        })
    }

    fn dict_display(&mut self, entries: &[(Option<Expression>, Expression)]) -> Fallible<Value> {
        let table = Shared::<Table>::empty();
        for (key, value) in entries {
            match (key.as_ref().map(|key| self.evaluate(key)).transpose()?, self.evaluate(value)?) {
                (Some(key), value) => {
                    let key = self.key(key)?;
                    table.recounted(|table| table.insert(key, value));
                }
                (None, other @ Value::Dict(_)) => table.update(&self.entries(&other)?),
                (None, other) => return Err(other.misplaced(fault!("`**` needs a dict, not {}", other.described()))),
            }
        }
        self.has_room(0)?;
        self.charge(Work::Copy(3 * table.get().len()))?;
        Ok(Value::Dict(table))
    }

    fn comprehension(&mut self, collection: Collection, first: &Expression, rest: &Comprehension) -> Fallible<Value> {
        let mut passes = Passes::new(self.items_of(first)?);
        // The items are kept in a shared list from the start, so that they count as alive.
        let items = Items::empty();
        while let Some(item) = self.next_element(rest, &mut passes)? {
            items.recounted(|items| items.push(item));
        }
        for &slot in &rest.slots {
            self.memory.stack[self.base + slot as usize] = Value::Unbound;
        }
        match collection {
            Collection::List => Ok(Value::List(items)),
            _ => self.collection(collection, items.recounted(std::mem::take)),
        }
    }

    fn pieces(&mut self, pieces: &[Piece]) -> Fallible<String> {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Literal(literal) => text += literal,
                Piece::Field { value, as_repr, specifier } => {
                    let (field, specifier) = (self.evaluate(value)?, self.pieces(specifier)?);
                    text += &self.field(&field, *as_repr, &specifier).map_err(|fault| fault.at(value.span))?;
                }
            }
            self.allocate(text.len() as u64 / 4)?;
        }
        Ok(text)
    }
}
