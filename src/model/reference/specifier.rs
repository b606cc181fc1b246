//! Format specifiers, such as `>10,.2f`.

use super::format::{float_repr, with_long_exponent};
use super::value::Value;
use crate::model::diagnostic::{Fallible, fault, shortened};
use std::iter::repeat_n;

/// The greatest width or precision.
const WIDEST: usize = 10_000;

#[derive(Debug, Default)]
pub struct Specifier {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    has_zero: bool,
    pub width: usize,
    grouping: Option<char>,
    pub precision: Option<usize>,
    /// The fewest digits of a whole number, which only `%` has.
    digits: usize,
    kind: Option<char>,
}

#[inline(always)]
fn take_one_of(rest: &mut &str, choices: &str) -> Option<char> {
    let first = rest.bytes().next().filter(|first| choices.as_bytes().contains(first))?;
    *rest = &rest[1..];
    Some(first.into())
}

#[inline]
fn take_number(rest: &mut &str) -> Option<usize> {
    rest.bytes().next().filter(u8::is_ascii_digit)?;
    let (digits, after) = rest.split_at(rest.find(|character: char| !character.is_ascii_digit()).unwrap_or(rest.len()));
    let number = digits.parse().ok().filter(|&number| number <= WIDEST)?;
    *rest = after;
    Some(number)
}

impl Specifier {
    pub fn parse(text: &str) -> Fallible<Self> {
        let (mut specifier, mut rest, mut characters) = (Self::default(), text, text.chars());
        if let (Some(fill), Some('<' | '>' | '^' | '=')) = (characters.next(), characters.next()) {
            (specifier.fill, rest) = (Some(fill), &text[fill.len_utf8()..]);
        }
        specifier.align = take_one_of(&mut rest, "<>^=");
        specifier.sign = take_one_of(&mut rest, "+- ");
        specifier.has_zero = specifier.fill.is_none() && take_one_of(&mut rest, "0").is_some();
        specifier.width = take_number(&mut rest).unwrap_or(0);
        specifier.grouping = take_one_of(&mut rest, ",_");
        let precision = take_one_of(&mut rest, ".").map(|_| take_number(&mut rest));
        specifier.precision = precision.flatten();
        specifier.kind = take_one_of(&mut rest, "sdbxXoeEfFgG%");
        if !rest.is_empty() || precision == Some(None) {
            let fault = fault!("the format `{}` is not available in a model", shortened(text));
            return Err(
                fault.help("it takes an alignment, a sign, a width, a comma, a precision and a type, as in `>10,.2f`")
            );
        }
        Ok(specifier)
    }

    /// Reads what follows a `%`. Gives its letter and the rest of the text too.
    pub fn parse_percent(mut rest: &str) -> Option<(Self, char, &str)> {
        let all = rest;
        while take_one_of(&mut rest, "-+ 0").is_some() {}
        let has_flag = |flag: char| all.bytes().take(all.len() - rest.len()).any(|own| char::from(own) == flag);
        let [has_minus, has_zero, has_plus, has_space] = ['-', '0', '+', ' '].map(has_flag);
        let width = take_number(&mut rest).unwrap_or(0);
        let precision = take_one_of(&mut rest, ".").map(|_| take_number(&mut rest).unwrap_or(0));
        let letter = take_one_of(&mut rest, "srdixXoeEfFgG")?;
        let is_text = matches!(letter, 's' | 'r');
        let is_whole = matches!(letter, 'd' | 'i' | 'x' | 'X' | 'o');
        let has_zero = has_zero && !has_minus && !is_text;
        let specifier = Self {
            align: Some(if has_minus {
                '<'
            } else if has_zero {
                '='
            } else {
                '>'
            }),
            sign: has_plus.then_some('+').or(has_space.then_some(' ')).filter(|_| !is_text),
            precision: precision.filter(|_| !is_whole),
            digits: precision.filter(|_| is_whole).unwrap_or(0),
            kind: Some(letter).filter(|letter| !matches!(letter, 's' | 'r' | 'i')),
            has_zero,
            width,
            ..Self::default()
        };
        Some((specifier, letter, rest))
    }

    pub fn write(&self, value: &Value, out: &mut String) -> Fallible {
        let is_plain = self.sign.is_none() && self.grouping.is_none() && self.align != Some('=');
        let (is_negative, digits) = match (value, value.as_int(), self.kind) {
            (Value::Text(text), _, None | Some('s')) if is_plain => {
                let text = &text.get().string;
                let end =
                    self.precision.and_then(|most| text.char_indices().nth(most)).map_or(text.len(), |(end, _)| end);
                self.pad("", &text[..end], '<', out);
                return Ok(());
            }
            (_, Some(int), None | Some('d'))
                if self.precision.is_none() && self.digits == 0 && self.grouping.is_none() =>
            {
                let usual = if self.has_zero { '=' } else { '>' };
                self.pad(self.sign_of(int < 0), itoa::Buffer::new().format(int.unsigned_abs()), usual, out);
                return Ok(());
            }
            (_, Some(int), None | Some('d')) if self.precision.is_none() => {
                (int < 0, format!("{:01$}", int.unsigned_abs(), self.digits))
            }
            (_, Some(int), Some(kind @ ('b' | 'x' | 'X' | 'o')))
                if self.precision.is_none() && self.grouping.is_none() =>
            {
                let (size, digits) = (int.unsigned_abs(), self.digits);
                let digits = match kind {
                    'b' => format!("{size:0digits$b}"),
                    'o' => format!("{size:0digits$o}"),
                    _ => format!("{size:0digits$x}"),
                };
                (int < 0, digits)
            }
            (Value::Float(_), _, None)
            | (Value::Float(_) | Value::Int(_) | Value::Bool(_), _, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) => {
                let float = value.float()?;
                (float.is_sign_negative() && !float.is_nan(), self.float_digits(float.abs()))
            }
            _ => {
                let fault = fault!("this format does not suit {}", value.described());
                return Err(fault.help("`d` is for whole numbers, `f` for any number and `s` for strings"));
            }
        };
        let sign = self.sign_of(is_negative);
        let digits = self.grouped(digits, self.width.saturating_sub(sign.len()));
        let digits = if self.kind.is_some_and(char::is_uppercase) { digits.to_uppercase() } else { digits };
        self.pad(sign, &digits, if self.has_zero { '=' } else { '>' }, out);
        Ok(())
    }

    fn sign_of(&self, is_negative: bool) -> &'static str {
        match self.sign {
            _ if is_negative => "-",
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        }
    }

    fn float_digits(&self, size: f64) -> String {
        let precision = self.precision.unwrap_or(6);
        match self.kind.map(|kind| kind.to_ascii_lowercase()) {
            Some('%') => format!("{:.precision$}%", size * 100.0).to_lowercase(),
            _ if !size.is_finite() => float_repr(size),
            None if self.precision.is_none() => float_repr(size),
            Some('f') => format!("{size:.precision$}"),
            Some('e') => with_long_exponent(&format!("{size:.precision$e}")),
            kind => {
                let places = precision.max(1) - 1;
                let scientific = format!("{size:.places$e}");
                let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
                let trimmed = |digits: &str| match digits.contains('.') {
                    true => digits.trim_end_matches('0').trim_end_matches('.').to_string(),
                    false => digits.to_string(),
                };
                // Without a type, a whole number keeps ".0", which takes one of the digits.
                let power: i64 = exponent.parse().unwrap_or(0);
                if power < -4 || power > places as i64 - i64::from(kind.is_none()) {
                    return with_long_exponent(&format!("{}e{exponent}", trimmed(digits)));
                }
                let fixed = trimmed(&format!("{size:.0$}", (places as i64 - power) as usize));
                if kind.is_none() && !fixed.contains('.') { fixed + ".0" } else { fixed }
            }
        }
    }

    /// Zeros that fill the width are grouped too.
    fn grouped(&self, digits: String, width: usize) -> String {
        let (whole, rest) = digits.split_at(digits.find(|digit: char| !digit.is_ascii_digit()).unwrap_or(digits.len()));
        let Some(separator) = self.grouping.filter(|_| !whole.is_empty()) else { return digits };
        let fills_with_zeros =
            (self.has_zero || self.fill == Some('0')) && self.align.map_or(self.has_zero, |align| align == '=');
        let room = if fills_with_zeros { width.saturating_sub(rest.len()) } else { 0 };
        let whole = format!("{whole:0>0$}", room - room.saturating_sub(1) / 4);
        let mut grouped = String::new();
        for (index, digit) in whole.chars().enumerate() {
            grouped.extend((index > 0 && (whole.len() - index) % 3 == 0).then_some(separator));
            grouped.push(digit);
        }
        grouped + rest
    }

    fn pad(&self, sign: &str, text: &str, usual: char, out: &mut String) {
        let missing = if self.width == 0 { 0 } else { self.width.saturating_sub(sign.len() + text.chars().count()) };
        if missing == 0 {
            *out += sign;
            *out += text;
            return;
        }
        let fill = self.fill.unwrap_or(if self.has_zero { '0' } else { ' ' });
        let (before, between) = match self.align.unwrap_or(usual) {
            '<' => (0, 0),
            '^' => (missing / 2, 0),
            '=' => (0, missing),
            _ => (missing, 0),
        };
        out.extend(repeat_n(fill, before));
        *out += sign;
        out.extend(repeat_n(fill, between));
        *out += text;
        out.extend(repeat_n(fill, missing - before - between));
    }
}
