//! The lists, tuples, sets, dicts and strings that the source writes out.

use super::inputs::Input;
use super::{Code, Translator, at, code};
use crate::model::diagnostic::{Fallible, Span, fault};
use crate::model::library::{Name, Work};
use crate::model::reference::heap::Shared;
use crate::model::reference::machine::Machine;
use crate::model::reference::operand::{Operand, push};
use crate::model::reference::specifier::Specifier;
use crate::model::reference::value::{Items, Table, Value};
use crate::model::syntax::tree::{Collection, Expression, ExpressionKind as E, Piece};

/// Items or arguments, each with whether it has a star.
pub struct Spread<'a>(Vec<(Input<'a>, bool)>);

impl<'a> Spread<'a> {
    /// Their values, with the items of each starred one in its place.
    pub fn values(&self, machine: &mut Machine<'a>) -> Fallible<Vec<Value>> {
        let mut values = Vec::with_capacity(self.0.len());
        for (input, is_starred) in &self.0 {
            if *is_starred {
                let items = input.value(machine)?;
                values.extend(machine.collect(&items)?);
                machine.allocate(values.len() as u64)?;
            } else {
                push(&mut values, input.get(machine)?);
            }
        }
        Ok(values)
    }
}

/// A part of an f-string.
enum Part<'a> {
    Literal(&'a str),
    /// A field with no conversion, and a specifier that is the same every time.
    Specified {
        value: Input<'a>,
        span: Span,
        specifier: Specifier,
        literal: &'a str,
    },
    Field {
        value: Input<'a>,
        span: Span,
        as_repr: Option<bool>,
        specifier: Vec<Part<'a>>,
    },
}

fn write_parts<'a>(machine: &mut Machine<'a>, parts: &[Part<'a>], text: &mut String) -> Fallible {
    for part in parts {
        match part {
            Part::Literal(literal) => *text += literal,
            Part::Specified { value, span, specifier, literal } => {
                let value = value.get(machine)?.into_value();
                let value = if value.is_numpy() { value.plain() } else { value };
                match value {
                    Value::Object(_) => machine.write_field(&value, None, literal, text),
                    _ => machine.write_formatted(&value, specifier, text),
                }
                .map_err(at(span))?;
            }
            Part::Field { value, span, as_repr, specifier } => {
                let value = value.get(machine)?.into_value();
                let mut made = String::new();
                let specifier = match specifier[..] {
                    [] => "",
                    [Part::Literal(literal)] => literal,
                    _ => write_parts(machine, specifier, &mut made).map(|()| &made)?,
                };
                machine.write_field(&value, *as_repr, specifier, text).map_err(at(span))?;
            }
        }
        machine.allocate(text.len() as u64 / 4)?;
    }
    Ok(())
}

impl Translator<'_> {
    pub(super) fn spread<'a>(&self, expressions: &'a [Expression]) -> Spread<'a> {
        let part = |expression: &'a Expression| match &expression.kind {
            E::Starred(items) => (self.input(items), true),
            _ => (self.input(expression), false),
        };
        Spread(expressions.iter().map(part).collect())
    }

    pub(super) fn display<'a>(&self, collection: Collection, items: &'a [Expression], span: Span) -> Code<'a> {
        if !matches!(collection, Collection::List | Collection::Tuple) || items.iter().any(Expression::is_starred) {
            let items = self.spread(items);
            return code(move |machine| {
                let made = items.values(machine).and_then(|items| machine.collection(collection, items));
                made.map(Value::into_operand).map_err(at(&span))
            });
        }
        if let (Collection::Tuple, [first, second]) = (collection, items) {
            let (first, second) = (self.input(first), self.input(second));
            return code(move |machine| {
                let (first, second) = (first.get(machine)?, second.get(machine)?);
                machine.has_room(2).map_err(at(&span))?;
                Ok(Operand::pair(first, second))
            });
        }
        let items = self.inputs(items);
        code(move |machine| {
            let values = Items::empty();
            values.recounted(|values| {
                values.reserve_exact(items.len());
                for item in &items {
                    push(values, item.get(machine)?);
                }
                Ok(())
            })?;
            machine.has_room(0).and_then(|()| machine.charge(Work::Copy(items.len()))).map_err(at(&span))?;
            Ok(if collection == Collection::List { Operand::List(values) } else { Operand::Tuple(values) })
        })
    }

    pub(super) fn dict<'a>(&self, entries: &'a [(Option<Expression>, Expression)], span: Span) -> Code<'a> {
        let entry = |(key, value): &'a (Option<Expression>, Expression)| {
            (key.as_ref().map(|key| self.input(key)), self.input(value))
        };
        let entries: Vec<_> = entries.iter().map(entry).collect();
        let make = move |machine: &mut Machine<'a>| {
            let table = Shared::filled(|table: &mut Table| table.reserve(entries.len()));
            for (key, value) in &entries {
                if let Some(key) = key {
                    let key = key.get(machine)?.into_value();
                    let value = value.get(machine)?;
                    machine.insert_in_new(&table, &key, value)?;
                } else {
                    match value.value(machine)? {
                        other if matches!(other, Value::Dict(_)) || other.special(Name::KEYS).is_some() => {
                            machine.update_dict(&table, &other)?
                        }
                        other => return Err(other.misplaced(fault!("`**` needs a dict, not {}", other.described()))),
                    }
                }
            }
            machine.has_room(0)?;
            machine.charge(Work::Copy(3 * table.get().len()))?;
            Ok(Operand::Dict(table))
        };
        code(move |machine| make(machine).map_err(at(&span)))
    }

    pub(super) fn format_string<'a>(&self, pieces: &'a [Piece], span: Span) -> Code<'a> {
        let parts = self.parts(pieces);
        code(move |machine| {
            Value::written(|text| write_parts(machine, &parts, text)).map(Value::into_operand).map_err(at(&span))
        })
    }

    fn parts<'a>(&self, pieces: &'a [Piece]) -> Vec<Part<'a>> {
        let part = |piece: &'a Piece| match piece {
            Piece::Literal(literal) => Part::Literal(literal),
            Piece::Field { value, as_repr: None, specifier }
                if let [Piece::Literal(literal)] = &specifier[..]
                    && !literal.is_empty()
                    && let Ok(specifier) = Specifier::parse(literal) =>
            {
                Part::Specified { value: self.input(value), span: value.span, specifier, literal }
            }
            Piece::Field { value, as_repr, specifier } => Part::Field {
                value: self.input(value),
                span: value.span,
                as_repr: *as_repr,
                specifier: self.parts(specifier),
            },
        };
        pieces.iter().map(part).collect()
    }
}
