//! The methods of strings.

use super::calls::Given;
use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Method, Work};

/// Python counts four separators of files and records as spaces too.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// Searching for a character is several times as quick as searching for a string.
fn only_character(text: &str) -> Option<char> {
    text.parse().ok()
}

fn occurrences(text: &str, part: &str) -> usize {
    match part.as_bytes() {
        [byte] => text.bytes().filter(|own| own == byte).count(),
        _ => text.matches(part).count(),
    }
}

impl Machine<'_> {
    pub(super) fn string_method(&mut self, text: &str, method: Method, given: Given<'_>) -> Fallible<Value> {
        if !matches!(method, Method::StartsWith | Method::EndsWith) {
            self.allocate(text.len() as u64 / 4)?;
        }
        let first = || given.at(0).borrowed_string();
        Ok(match method {
            Method::Format => self.brace_format(text, given)?,
            Method::Join => {
                let items = self.collect(given.at(0))?;
                let mut joined = String::with_capacity(2 * items.len());
                let mut separator = "";
                for item in &items {
                    joined.extend([std::mem::replace(&mut separator, text), &*item.borrowed_string()?]);
                    self.has_room(joined.len() as u64 / 4)?;
                }
                self.allocate(joined.len() as u64 / 4).map(|()| Value::text(joined))?
            }
            Method::Lower => Value::text(text.to_lowercase()),
            Method::Upper => Value::text(text.to_uppercase()),
            Method::Capitalize if text.is_ascii() => Value::written(|out| {
                *out += text;
                out.make_ascii_lowercase();
                out.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
                Ok(())
            })?,
            Method::Capitalize => {
                let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
                Value::text(first.to_uppercase() + &rest.to_lowercase())
            }
            Method::Count => Value::Int(occurrences(text, &first()?) as i64),
            Method::Find | Method::Index if given.at(1).bound().is_none() => match text.find(&*first()?) {
                Some(byte) => Value::Int(text[..byte].chars().count() as i64),
                None if method == Method::Find => Value::Int(-1),
                None => return Err(self.missing(given.at(0), "test with `in` first")),
            },
            Method::StartsWith | Method::EndsWith => {
                let mut is_found = false;
                let mut look_for = |end: &Value| {
                    let end = end.borrowed_string()?;
                    is_found |=
                        if method == Method::EndsWith { text.ends_with(&*end) } else { text.starts_with(&*end) };
                    Ok(end.len())
                };
                let longest = match given.at(0) {
                    Value::Tuple(ends) => {
                        ends.get().iter().try_fold(0, |longest, end| look_for(end).map(|len| len.max(longest)))?
                    }
                    end => look_for(end)?,
                };
                self.charge(Work::SearchText(longest.min(text.len())))?;
                Value::Bool(is_found)
            }
            Method::Replace => {
                let (old, new) = (first()?, given.at(1).borrowed_string()?);
                if !new.is_empty() {
                    self.allocate(occurrences(text, &old) as u64 * new.len() as u64 / 4)?;
                }
                Value::text(
                    only_character(&old).map_or_else(|| text.replace(&*old, &new), |old| text.replace(old, &new)),
                )
            }
            Method::Strip => match given.at(0).given().map(Value::string).transpose()? {
                Some(characters) => Value::copy_of(text.trim_matches(|character| characters.contains(character))),
                None => Value::copy_of(text.trim_matches(is_space)),
            },
            Method::Split => {
                let parts: Vec<&str> = match given.at(0).given().map(Value::string).transpose()? {
                    None => text.split(is_space).filter(|part| !part.is_empty()).take(3_000_000).collect(),
                    Some(separator) if !separator.is_empty() => text.split(&separator).take(3_000_000).collect(),
                    _ => return Err(fault!("the separator is empty").help("for the characters, write list(text)")),
                };
                self.allocate(4 * parts.len() as u64)?;
                Value::list(parts.into_iter().map(Value::copy_of).collect())
            }
            _ => return Err(Value::text("").lacks(method.name())),
        })
    }
}
