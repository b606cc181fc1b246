//! Python's built-in functions.

use super::arithmetic::overflow;
use super::calls::Given;
use super::changes::Change;
use super::heap::Shared;
use super::iteration::Iter;
use super::machine::Machine;
use super::math::whole;
use super::operand::Operand;
use super::strings::is_space;
use super::value::{Range, Value};
use crate::model::diagnostic::{Fallible, fault, shortened};
use crate::model::library::{Core, Exception, Method, Name, round_to_places};
use crate::model::syntax::tree::{Comparison, Operator};

impl Machine<'_> {
    pub(super) fn core(&mut self, function: Core, given: Given<'_>) -> Fallible<Value> {
        let (first, second) = (given.at(0), given.at(1));
        if first.may_have_specials()
            && let Some(result) = self.core_on_object(function, given)?
        {
            return Ok(result);
        }
        Ok(match function {
            Core::Abs => first.passed_on(match first.as_int() {
                Some(_) if matches!(first, Value::NumpyBool(_)) => first.clone(),
                Some(int) => Value::Int(int.checked_abs().ok_or_else(overflow)?),
                None => Value::Float(first.float()?.abs()),
            }),
            Core::All => Value::Bool(!self.has_any_that_is(false, first)?),
            Core::Any => Value::Bool(self.has_any_that_is(true, first)?),
            Core::Bool => Value::Bool(first.bound().is_some() && self.truth(first.operand())?),
            Core::Chr => match u32::try_from(first.int()?).ok().and_then(char::from_u32) {
                Some(character) => Value::Text(super::text::character(character)),
                None => return Err(fault!("no character has this number").help("give one from 0 to 0x10ffff")),
            },
            Core::Ord => match first.borrowed_string()?.parse::<char>() {
                Ok(character) => Value::Int(u32::from(character).into()),
                Err(_) => {
                    return Err(fault!("`ord` needs one character").help("take text[0]").raising(Exception::TypeError));
                }
            },
            Core::Format => {
                let specifier = second.bound().map_or(Ok(String::new()), Value::string)?;
                Value::written(|out| self.write_field(first, None, &specifier, out))?
            }
            Core::Repr => Value::written(|out| self.write_field(first, Some(true), "", out))?,
            Core::Iter => match self.iterate(first)? {
                Iter::Shared(shared) => Value::Iterator(shared),
                Iter::Object(object) => object,
                iterator => iterator.into_value(),
            },
            Core::Type(own) => self.call_type(own, given)?,
            Core::Reflect(function) => self.reflect(function, given)?,
            Core::Divmod
                if (first.is_object() || second.is_object())
                    && let Some(both) = self.try_both([Name::DIVMOD, Name::REFLECTED_DIVMOD], first, second)? =>
            {
                both.into_value()
            }
            Core::Dict if given.named.is_empty() && matches!(given.values, [Value::Dict(_)]) => {
                Value::Dict(Shared::new(self.entries(first)?))
            }
            Core::Dict => {
                let dict = Shared::empty();
                self.dict_method(&dict, Method::Update, given).map(|_| Value::Dict(dict))?
            }
            Core::Divmod => {
                first.float()?;
                let quotient = self.binary(Operator::FloorDiv, first, second)?.into_operand();
                Operand::pair(quotient, self.binary(Operator::Mod, first, second)?.into_operand()).into_value()
            }
            Core::Enumerate => {
                Iter::Enumerate(Box::new(self.iterate(first)?), second.bound().map_or(Ok(0), Value::int)?).into_value()
            }
            Core::Filter => Iter::Filter(first.clone(), Box::new(self.iterate(second)?)).into_value(),
            Core::Map => Iter::Map(first.clone(), self.iterate_each(given.from(1))?).into_value(),
            Core::Zip => Iter::Zip(self.iterate_each(given.values)?).into_value(),
            Core::Float => Value::Float(match first {
                Value::Text(text) => parsed(&text.get().string, "a number", |digits| digits.parse().ok())?,
                _ => first.bound().map_or(Ok(0.0), Value::float).map_err(|fault| first.type_error(fault))?,
            }),
            Core::Int => int(first, second)?,
            Core::Len => {
                let len = first.len().ok_or_else(|| {
                    first.type_error(first.misplaced(fault!("{} has no length", first.named_by_class())))
                })?;
                Value::Int(len.try_into().map_err(|_| overflow())?)
            }
            Core::List | Core::Tuple => {
                let items = first.bound().map(|items| self.collect(items)).transpose()?.unwrap_or_default();
                if function == Core::List { Value::list(items) } else { Value::tuple(items) }
            }
            Core::Set => Value::Set(first.bound().map_or_else(|| Ok(Shared::empty()), |items| self.members_of(items))?),
            Core::Max => self.extreme(Comparison::Greater, given)?,
            Core::Min => self.extreme(Comparison::Less, given)?,
            Core::Next => self.next_or(first, second.bound())?,
            Core::Pow => match given.at(2).given() {
                Some(modulus) => modular_power(first.int()?, second.int()?, modulus.int()?)?,
                None => self.binary(Operator::Pow, first, second)?,
            },
            // What is printed is no part of a result.
            Core::Print => Change::met_during(|| self.print(given)).0?,
            Core::Range => Value::Range(Shared::new(range(given)?)),
            Core::Reversed => match first {
                Value::List(items) | Value::Tuple(items) => Iter::Backward(items.clone(), items.get().len()),
                Value::Range(range) => {
                    let (range, left) = (*range.get(), range.get().len());
                    Iter::Numbers { next: range.at(left.wrapping_sub(1)), step: range.step.wrapping_neg(), left }
                }
                Value::Text(_) | Value::Dict(_) | Value::View(..) => {
                    self.collect(first).map(|items| Iter::Backward(Shared::new(items.clone()), items.len()))?
                }
                _ => return Err(first.misplaced(fault!("{} cannot be reversed", first.described()))),
            }
            .into_value(),
            Core::Round => match second.given() {
                _ if matches!(first, Value::NumpyBool(_)) => Value::Int(first.int()?),
                Some(places) => first.passed_on(round(first, Some(places.int()?))?),
                None => round(first, None)?,
            },
            Core::Sorted => {
                // Only a key can make items tie, so that their order shows.
                let items =
                    if second.given().is_some() { self.collect(first)? } else { self.collect_in_any_order(first)? };
                Value::list(self.sorted(items, second, given.at(2))?)
            }
            Core::Str => Value::written(|out| first.bound().map_or(Ok(()), |value| self.write_str(value, out)))?,
            Core::Sum if matches!(second, Value::Text(_)) => {
                return Err(fault!("`sum` does not add strings").help("write \"\".join(items)"));
            }
            Core::Sum => self.fold(Operator::Add, second.bound().unwrap_or(&Value::Int(0)), first)?,
        })
    }

    fn next_or(&mut self, iterator: &Value, default: Option<&Value>) -> Fallible<Value> {
        let item = match iterator {
            Value::Iterator(shared) => self.next(&mut Iter::Shared(shared.clone()))?,
            _ if iterator.special(Name::NEXT).is_none() => {
                return Err(fault!("`next` needs a generator, not {}", iterator.described()).help("take items[0]"));
            }
            _ if default.is_none() => self.call_special(iterator, Name::NEXT, &[])?,
            _ => self.next(&mut Iter::Object(iterator.clone()))?,
        };
        item.map(Operand::into_value).or(default.cloned()).ok_or_else(|| {
            fault!("there is no next item")
                .help("give a default, as in next(items, None)")
                .raising(Exception::StopIteration)
        })
    }

    fn iterate_each(&mut self, values: &[Value]) -> Fallible<Vec<Iter>> {
        self.has_room(3 * values.len() as u64)?;
        values.iter().map(|value| self.iterate(value)).collect()
    }

    /// The text is made even where nobody reads it, so that a batch fails just where its transcript does.
    fn print(&mut self, given: Given<'_>) -> Fallible<Value> {
        let (separator, mut line) = (given.at(0).given().map_or(Ok(" ".into()), Value::string)?, String::new());
        for (index, value) in given.from(3).iter().enumerate() {
            line.extend([if index == 0 { "" } else { &separator }, &self.str(value)?]);
            self.has_room(line.len() as u64 / 4)?;
        }
        line += &given.at(1).given().map_or(Ok("\n".into()), Value::string)?;
        if let Some(print) = &mut self.host.print {
            print(&line);
        }
        Ok(Value::None)
    }
}

pub fn range(given: Given<'_>) -> Fallible<Range> {
    let (first, step) = (given.at(0).int()?, given.at(2).bound().map_or(Ok(1), Value::int)?);
    match given.at(1).bound() {
        _ if step == 0 => Err(fault!("the step of a range cannot be zero")
            .help("leave it out, or use 1")
            .raising(Exception::ValueError)),
        Some(stop) => Ok(Range { start: first, stop: stop.int()?, step }),
        None => Ok(Range { start: 0, stop: first, step }),
    }
}

/// Python allows spaces round a number, and an underscore between two digits.
fn parsed<T>(text: &str, what: &str, parse: impl Fn(&str) -> Option<T>) -> Fallible<T> {
    let trimmed = text.trim_matches(is_space);
    let is_digit = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_digit);
    let is_between_digits =
        |at: usize| is_digit(trimmed.as_bytes().get(at.wrapping_sub(1))) && is_digit(trimmed.as_bytes().get(at + 1));
    let number =
        parse(&trimmed.replace('_', "")).filter(|_| trimmed.match_indices('_').all(|(at, _)| is_between_digits(at)));
    number.ok_or_else(|| {
        let fault = fault!("{:?} cannot be read as {what}", shortened(text)).help("check how the string is made");
        // Python also reads other scripts' digits, prefixes such as 0x, and integers of any size.
        let may_be_read = !text.is_ascii()
            || trimmed.len() > 12
                && trimmed.contains(|own: char| own.is_ascii_digit())
                && !trimmed.contains([' ', '.'])
            || ["0x", "0o", "0b"].iter().any(|prefix| text.to_lowercase().contains(prefix));
        if may_be_read { fault } else { fault.raising(Exception::ValueError) }
    })
}

fn int(value: &Value, base: &Value) -> Fallible<Value> {
    match (value, base.bound().map(Value::int).transpose()?) {
        (Value::Text(text), base @ (None | Some(2..=36))) => {
            let parse = |digits: &str| i64::from_str_radix(digits, base.unwrap_or(10) as u32).ok();
            parsed(&text.get().string, "a whole number of 64 bits", parse).map(Value::Int)
        }
        (_, Some(_)) => Err(fault!("`int` takes a base from 2 to 36, and only with a string").help("drop the base")),
        (Value::Unbound, _) => Ok(Value::Int(0)),
        _ if value.as_float().is_none() => value.float().map(Value::Float).map_err(|fault| value.type_error(fault)),
        _ => whole(value, f64::trunc),
    }
}

fn round(value: &Value, places: Option<i64>) -> Fallible<Value> {
    match (value.as_int(), places) {
        (Some(int), Some(places @ ..0)) => {
            let (int, unit) = (i128::from(int), 10_i128.pow(places.max(-20).unsigned_abs() as u32));
            let (below, twice_rest) = (int.div_euclid(unit), 2 * int.rem_euclid(unit));
            let nearest = below + i128::from(twice_rest > unit || twice_rest == unit && below % 2 != 0);
            (nearest * unit).try_into().map(Value::Int).map_err(|_| overflow())
        }
        (None, Some(places)) => {
            let float = value.float()?;
            super::math::checked("round", round_to_places(float, places), &[float])
        }
        _ => whole(value, f64::round_ties_even),
    }
}

fn modular_power(base: i64, exponent: i64, modulus: i64) -> Fallible<Value> {
    if exponent < 0 || modulus == 0 {
        return Err(fault!("with a modulus, the exponent cannot be negative, nor the modulus zero").help("check both"));
    }
    let (size, mut result) = (i128::from(modulus).abs(), 1);
    for bit in (0..63).rev() {
        result = (result * result % size * if exponent >> bit & 1 == 1 { base.into() } else { 1 }).rem_euclid(size);
    }
    Ok(Value::Int(if modulus < 0 && result != 0 { result - size } else { result } as i64))
}
