//! The methods of strings.

use super::calls::Given;
use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::Method;

/// Python counts four separators of files and records as spaces too.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

impl Machine<'_> {
    pub(super) fn string_method(&mut self, text: &str, method: Method, given: Given<'_>) -> Fallible<Value> {
        self.allocate(text.len() as u64 / 4)?;
        let first = || given.at(0).string();
        Ok(match method {
            Method::Format => Value::text(self.brace_format(text, given)?),
            Method::Join => {
                let (mut joined, mut separator) = (String::new(), "");
                for item in self.collect(given.at(0))? {
                    joined.extend([std::mem::replace(&mut separator, text), &item.string()?]);
                    self.has_room(joined.len() as u64 / 4)?;
                }
                self.allocate(joined.len() as u64 / 4).map(|()| Value::text(joined))?
            }
            Method::Lower => Value::text(text.to_lowercase()),
            Method::Upper => Value::text(text.to_uppercase()),
            Method::Capitalize => {
                let (first, rest) = text.split_at(text.chars().next().map_or(0, char::len_utf8));
                Value::text(first.to_uppercase() + &rest.to_lowercase())
            }
            Method::Count => Value::Int(text.matches(&first()?).count() as i64),
            Method::Find | Method::Index if given.at(1).bound().is_none() => match text.find(&first()?) {
                Some(byte) => Value::Int(text[..byte].chars().count() as i64),
                None if method == Method::Find => Value::Int(-1),
                None => return Err(self.missing(given.at(0), "test with `in` first")),
            },
            Method::StartsWith | Method::EndsWith => {
                let ends =
                    if let Value::Tuple(ends) = given.at(0) { ends.get().clone() } else { vec![given.at(0).clone()] };
                let ends = ends.iter().map(Value::string).collect::<Fallible<Vec<_>>>()?;
                let fits =
                    |end: &String| if method == Method::EndsWith { text.ends_with(end) } else { text.starts_with(end) };
                Value::Bool(ends.iter().any(fits))
            }
            Method::Replace => {
                let (old, new) = (first()?, given.at(1).string()?);
                self.allocate(text.matches(&old).count() as u64 * new.len() as u64 / 4)?;
                Value::text(text.replace(&old, &new))
            }
            Method::Strip => match given.at(0).given().map(Value::string).transpose()? {
                Some(characters) => Value::text(text.trim_matches(|character| characters.contains(character))),
                None => Value::text(text.trim_matches(is_space)),
            },
            Method::Split => {
                let parts: Vec<&str> = match given.at(0).given().map(Value::string).transpose()? {
                    None => text.split(is_space).filter(|part| !part.is_empty()).take(3_000_000).collect(),
                    Some(separator) if !separator.is_empty() => text.split(&separator).take(3_000_000).collect(),
                    _ => return Err(fault!("the separator is empty").help("for the characters, write list(text)")),
                };
                self.allocate(4 * parts.len() as u64)?;
                Value::list(parts.into_iter().map(Value::text).collect())
            }
            _ => return Err(Value::text("").lacks(method.name())),
        })
    }
}
