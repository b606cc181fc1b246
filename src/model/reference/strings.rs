//! The methods of strings.

use super::calls::Given;
use super::items::positions;
use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Exception, Method, Work};

/// So many parts of a string are past the limit on items, so no more need be made.
const MOST_PARTS: usize = 3_000_000;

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

/// Whether it is in upper case, or in title case as the single character `ǅ` is.
fn is_capital(character: char) -> bool {
    character.is_uppercase() || character.to_lowercase().ne([character])
}

/// Refuses the letters and digits that Rust may class or convert otherwise than Python does. That leaves ASCII, the
/// accented Latin letters and Cyrillic, and all signs.
fn check_is_plain(text: &str, method: Method) -> Fallible {
    let is_plain = |own: char| match own {
        'ß' | 'ŉ' => false,
        'À'..='ž' | 'Ѐ'..='џ' => true,
        _ => own.is_ascii() || !own.is_alphanumeric(),
    };
    text.chars().find(|&own| !is_plain(own)).map_or(Ok(()), |own| {
        Err(fault!("`{}` cannot take `{own}` in a model", method.name()).help("test or replace the characters by name"))
    })
}

/// `swapcase` and `title`.
fn recased(text: &str, method: Method) -> Value {
    let (mut result, mut is_in_word) = (String::new(), false);
    for own in text.chars() {
        let is_lowered = if method == Method::Title { is_in_word } else { own.is_uppercase() };
        if is_lowered {
            result.extend(own.to_lowercase())
        } else {
            result.extend(own.to_uppercase())
        }
        is_in_word = own.is_alphabetic();
    }
    Value::text(result)
}

/// A count for which a negative number, or none, means no limit.
fn most(count: &Value) -> Fallible<usize> {
    Ok(count.bound().map_or(Ok(-1), Value::int)?.try_into().unwrap_or(usize::MAX))
}

/// The place of a part, in characters.
fn find(text: &str, method: Method, given: Given<'_>) -> Fallible<Option<i64>> {
    let (part, mut within, mut skipped) = (given.at(0).borrowed_string()?, text, 0);
    if given.at(1).bound().is_some() {
        let len = text.chars().count() as u64;
        let places = positions(&[given.at(1).clone(), given.at(2).clone(), Value::None], len)?;
        if places.start > places.stop || given.at(1).as_int().is_some_and(|start| start > len as i64) {
            return Ok(None);
        }
        let byte = |place: i64| text.char_indices().nth(place as usize).map_or(text.len(), |(byte, _)| byte);
        (within, skipped) = (&text[byte(places.start)..byte(places.stop)], places.start);
    }
    let byte = if matches!(method, Method::Find | Method::Index) { within.find(&*part) } else { within.rfind(&*part) };
    Ok(byte.map(|byte| skipped + within[..byte].chars().count() as i64))
}

fn separator(given: &Value) -> Fallible<String> {
    Some(given.string()?).filter(|text| !text.is_empty()).ok_or_else(|| {
        fault!("the separator is empty").help("for the characters, write list(text)").raising(Exception::ValueError)
    })
}

fn split<'t>(text: &'t str, method: Method, given: Given<'_>) -> Fallible<Vec<&'t str>> {
    let (cuts, is_left) = (most(given.at(1))?.min(MOST_PARTS), method == Method::Split);
    let mut parts = Vec::new();
    match given.at(0).given().map(separator).transpose()? {
        Some(separator) if is_left => parts.extend(text.splitn(cuts + 1, &separator)),
        Some(separator) => parts.extend(text.rsplitn(cuts + 1, &separator)),
        None => {
            let trimmed = |text: &'t str| {
                if is_left { text.trim_start_matches(is_space) } else { text.trim_end_matches(is_space) }
            };
            let mut rest = trimmed(text);
            while !rest.is_empty() {
                let cut = match is_left {
                    _ if parts.len() == cuts => None,
                    true => rest.split_once(is_space),
                    false => rest.rsplit_once(is_space).map(|(others, word)| (word, others)),
                };
                let (word, others) = cut.unwrap_or((rest, ""));
                parts.push(word);
                rest = trimmed(others);
            }
        }
    }
    if !is_left {
        parts.reverse();
    }
    Ok(parts)
}

fn lines(mut text: &str) -> Vec<&str> {
    let is_break = |own| matches!(own, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut lines = Vec::new();
    while !text.is_empty() && lines.len() < MOST_PARTS {
        let (line, rest) = text.split_once(is_break).unwrap_or((text, ""));
        lines.push(line);
        text = text[line.len()..].strip_prefix("\r\n").unwrap_or(rest);
    }
    lines
}

fn padded(text: &str, method: Method, width: usize, fill: &Value) -> Fallible<String> {
    let fill = fill.bound().map_or(Ok(if method == Method::ZeroFill { "0" } else { " " }.into()), Value::string)?;
    if only_character(&fill).is_none() {
        return Err(fault!("the fill must be one character").help("take fill[0]").raising(Exception::TypeError));
    }
    let room = width.saturating_sub(text.chars().count());
    let before = match method {
        Method::LeftJustify => 0,
        // Python puts the odd one on the left if the width is odd.
        Method::Center => room / 2 + room % 2 * (width % 2),
        _ => room,
    };
    let (sign, rest) = text.split_at(usize::from(method == Method::ZeroFill && text.starts_with(['+', '-'])));
    Ok([sign, &fill.repeat(before), rest, &fill.repeat(room - before)].concat())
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
            Method::Find | Method::Index | Method::RightFind | Method::RightIndex => match find(text, method, given)? {
                Some(place) => Value::Int(place),
                None if matches!(method, Method::Find | Method::RightFind) => Value::Int(-1),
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
                Value::text(match (most(given.at(2))?, only_character(&old)) {
                    (usize::MAX, Some(old)) => text.replace(old, &new),
                    (count, _) => text.replacen(&*old, &new, count),
                })
            }
            Method::Strip | Method::LeftStrip | Method::RightStrip => {
                let characters = given.at(0).given().map(Value::string).transpose()?;
                let goes = |own: char| characters.as_ref().map_or_else(|| is_space(own), |all| all.contains(own));
                let text = if method == Method::RightStrip { text } else { text.trim_start_matches(goes) };
                Value::copy_of(if method == Method::LeftStrip { text } else { text.trim_end_matches(goes) })
            }
            Method::RemovePrefix => Value::copy_of(text.strip_prefix(&*first()?).unwrap_or(text)),
            Method::RemoveSuffix => Value::copy_of(text.strip_suffix(&*first()?).unwrap_or(text)),
            Method::Split | Method::RightSplit | Method::SplitLines => {
                let parts = if method == Method::SplitLines { lines(text) } else { split(text, method, given)? };
                self.allocate(4 * parts.len() as u64)?;
                Value::list(parts.into_iter().map(Value::copy_of).collect())
            }
            Method::Partition | Method::RightPartition => {
                let (separator, is_left) = (separator(given.at(0))?, method == Method::Partition);
                let parts = match if is_left { text.split_once(&separator) } else { text.rsplit_once(&separator) } {
                    Some((before, after)) => [before, &separator, after],
                    None if is_left => [text, "", ""],
                    None => ["", "", text],
                };
                Value::tuple(parts.map(Value::copy_of).into())
            }
            Method::Center | Method::LeftJustify | Method::RightJustify | Method::ZeroFill => {
                let width = given.at(0).int()?.max(0) as usize;
                self.allocate(width as u64 / 4)?;
                Value::text(padded(text, method, width, given.at(1))?)
            }
            Method::IsSpace => Value::Bool(!text.is_empty() && text.chars().all(is_space)),
            Method::IsLower => Value::Bool(text.contains(char::is_lowercase) && !text.contains(is_capital)),
            Method::IsUpper => Value::Bool(
                text.contains(char::is_uppercase)
                    && !text.contains(|own: char| own.is_lowercase() || is_capital(own) && !own.is_uppercase()),
            ),
            Method::IsAlnum | Method::IsAlpha | Method::IsDecimal | Method::IsDigit | Method::IsNumeric => {
                let is_of_kind = |own: char| match method {
                    Method::IsAlnum => own.is_alphanumeric(),
                    Method::IsAlpha => own.is_alphabetic(),
                    _ => own.is_ascii_digit(),
                };
                check_is_plain(text, method).map(|()| Value::Bool(!text.is_empty() && text.chars().all(is_of_kind)))?
            }
            Method::SwapCase | Method::Title => check_is_plain(text, method).map(|()| recased(text, method))?,
            _ => return Err(Value::text("").lacks(method.name())),
        })
    }
}
