//! Values as text: `str`, `repr`, `%` and `format`.

use super::calls::Given;
use super::machine::Machine;
use super::specifier::Specifier;
use super::value::{Value, View};
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Core, Name, Reflect, Work};
use std::fmt::Write;

/// The shortest digits that read back as this float, laid out as Python does.
pub fn float_repr(float: f64) -> String {
    match float.abs() {
        size if size.is_nan() => "nan".into(),
        size if size.is_finite() && size != 0.0 && !(1e-4..1e16).contains(&size) => {
            with_long_exponent(&format!("{float:e}"))
        }
        size if size.fract() == 0.0 => format!("{float:.1}"),
        _ => float.to_string(),
    }
}

/// Python gives an exponent a sign and two digits.
pub fn with_long_exponent(text: &str) -> String {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

fn quoted(text: &str, out: &mut String) {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    out.push(quote);
    for character in text.chars() {
        // Rust escapes what Unicode calls unprintable, and a combining mark too unless a letter comes before it.
        let is_printable = || format!("a{character}").escape_debug().count() == 2;
        let _ = match (character, u32::from(character)) {
            ('\n' | '\r' | '\t' | '\\', _) => write!(out, "{}", character.escape_debug()),
            _ if character == quote => write!(out, "\\{quote}"),
            (' '..='~', _) => write!(out, "{character}"),
            _ if is_printable() => write!(out, "{character}"),
            (_, code @ ..=0xff) => write!(out, "\\x{code:02x}"),
            (_, code @ ..=0xffff) => write!(out, "\\u{code:04x}"),
            (_, code) => write!(out, "\\U{code:08x}"),
        };
    }
    out.push(quote);
}

/// `split_once`, which is slow to start, for the short runs between fields. The byte is one of ASCII's.
fn split_at_first(text: &str, byte: u8) -> Option<(&str, &str)> {
    text.bytes().position(|own| own == byte).map(|place| (&text[..place], &text[place + 1..]))
}

fn bad_template(reason: &str) -> Fault {
    fault!("this format string {reason}").help("an f-string is simpler, as in f\"{value:.2f}\"")
}

fn is_float(value: &Value) -> bool {
    matches!(value, Value::Float(_) | Value::NumpyFloat(_))
}

impl Machine<'_> {
    pub fn str(&mut self, value: &Value) -> Fallible<String> {
        let mut text = String::new();
        self.write_str(value, &mut text).map(|()| text)
    }

    pub(super) fn write_str(&mut self, value: &Value, out: &mut String) -> Fallible {
        self.charge(Work::ToText { is_float: is_float(value) })?;
        match value {
            Value::Text(text) => {
                self.allocate(text.get().string.len() as u64 / 4)?;
                *out += &text.get().string;
            }
            Value::Int(int) => *out += itoa::Buffer::new().format(*int),
            Value::Object(object) => *out += &self.object_str(object)?,
            _ => *out += &self.repr(value)?,
        }
        Ok(())
    }

    pub fn repr(&mut self, value: &Value) -> Fallible<String> {
        let mut text = String::new();
        self.write_repr(value, &mut text, &mut Vec::new()).map(|()| text)
    }

    /// `open` holds the collections round this value, one of which it may be.
    fn write_repr(&mut self, value: &Value, out: &mut String, open: &mut Vec<Option<usize>>) -> Fallible {
        self.has_room(out.len() as u64 / 4)?;
        let (start, end) = match value {
            Value::List(_) => ("[", "]"),
            Value::Tuple(_) => ("(", if value.len() == Some(1) { ",)" } else { ")" }),
            Value::Set(_) if value.len() == Some(0) => ("set(", ")"),
            Value::Set(_) | Value::Dict(_) => ("{", "}"),
            Value::View(View::Keys, _) => ("dict_keys([", "])"),
            Value::View(View::Values, _) => ("dict_values([", "])"),
            Value::View(View::Items, _) => ("dict_items([", "])"),
            Value::Text(text) => {
                return self.charge(Work::QuoteText(text.get().string.len())).map(|()| quoted(&text.get().string, out));
            }
            Value::Object(_) | Value::Class(_) | Value::Compound(..) => {
                return self.object_repr(value).map(|text| *out += &text);
            }
            _ => {
                *out += &self.plain_repr(value);
                return Ok(());
            }
        };
        *out += start;
        if value.address().is_some() && open.contains(&value.address()) {
            out.extend(["...", end.trim_start_matches(',')]);
            return Ok(());
        }
        open.push(value.address());
        let values: Vec<Value> =
            if let Value::Dict(table) = value { table.get().values().cloned().collect() } else { Vec::new() };
        for (index, item) in self.collect(value)?.iter().enumerate() {
            self.charge(Work::Handle(1))?;
            *out += if index == 0 { "" } else { ", " };
            self.deeper(|this| this.write_repr(item, out, open))?;
            if let Some(value) = values.get(index) {
                *out += ": ";
                self.deeper(|this| this.write_repr(value, out, open))?;
            }
        }
        open.pop();
        *out += end;
        Ok(())
    }

    fn plain_repr(&self, value: &Value) -> String {
        match value {
            Value::Bool(truth) => if *truth { "True" } else { "False" }.into(),
            Value::Int(int) => int.to_string(),
            Value::Float(float) => float_repr(*float),
            _ if value.is_numpy() => self.plain_repr(&value.plain()),
            Value::Range(range) => match *range.get() {
                range if range.step == 1 => format!("range({}, {})", range.start, range.stop),
                range => format!("range({}, {}, {})", range.start, range.stop, range.step),
            },
            Value::Function(closure) => {
                format!("<function {}>", self.host.module.functions[closure.get().function as usize].name)
            }
            Value::Builtin(builtin, _)
                if let Some(Core::Reflect(Reflect::NotImplemented | Reflect::Ellipsis)) = value.core() =>
            {
                builtin.name().into()
            }
            Value::Builtin(..) if value.core().is_some_and(Core::is_type) => {
                format!("<class '{}'>", value.class_name())
            }
            Value::Builtin(builtin, _) => format!("<built-in function {}>", builtin.name()),
            Value::Method(method, _) => format!("<built-in method {}>", method.name()),
            Value::Library(library) => format!("<module '{}'>", library.name()),
            Value::Iterator(_) => "<iterator>".into(),
            _ => "None".into(),
        }
    }

    /// What stands between braces in an f-string.
    pub fn field(&mut self, value: &Value, as_repr: Option<bool>, specifier: &str) -> Fallible<String> {
        let mut text = String::new();
        self.write_field(value, as_repr, specifier, &mut text).map(|()| text)
    }

    pub(super) fn write_field(
        &mut self,
        value: &Value,
        as_repr: Option<bool>,
        specifier: &str,
        out: &mut String,
    ) -> Fallible {
        if let (Value::Object(object), None) = (value, as_repr) {
            return self.object_format(object, specifier).map(|text| *out += &text);
        }
        if as_repr.is_none() && specifier.is_empty() {
            return self.write_str(value, out);
        }
        let converted = match as_repr {
            Some(true) => Value::text(self.repr(value)?),
            Some(false) => Value::text(self.str(value)?),
            None => value.plain(),
        };
        if specifier.is_empty() {
            self.write_str(&converted, out)
        } else {
            self.write_formatted(&converted, &Specifier::parse(specifier)?, out)
        }
    }

    pub(super) fn write_formatted(&mut self, value: &Value, specifier: &Specifier, out: &mut String) -> Fallible {
        let width = specifier.width.max(specifier.precision.unwrap_or(0));
        self.charge(Work::Format { is_float: is_float(value), width })?;
        specifier.write(value, out)
    }

    pub(super) fn brace_format(&mut self, template: &str, given: Given<'_>) -> Fallible<Value> {
        Value::written(|out| self.fill_braces(template, given, &mut (0, false), 0, out))
    }

    /// `numbering` counts the fields without a number, and notes whether any had one.
    fn fill_braces(
        &mut self,
        mut rest: &str,
        given: Given<'_>,
        numbering: &mut (usize, bool),
        depth: u8,
        out: &mut String,
    ) -> Fallible {
        while let Some(start) = rest.bytes().position(|byte| byte == b'{' || byte == b'}') {
            *out += &rest[..start];
            rest = &rest[start..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                *out += &rest[..1];
                rest = &rest[2..];
                continue;
            }
            let mut open = 0;
            let end = rest.bytes().position(|byte| {
                open += i32::from(byte == b'{') - i32::from(byte == b'}');
                open <= 0
            });
            let end =
                end.filter(|&end| end > 0 && depth < 2).ok_or_else(|| bad_template("has a brace without a partner"))?;
            let (name, specifier) = split_at_first(&rest[1..end], b':').unwrap_or((&rest[1..end], ""));
            let (name, as_repr) = match split_at_first(name, b'!') {
                Some((name, conversion @ ("r" | "s"))) => (name, Some(conversion == "r")),
                _ => (name, None),
            };
            let value = match name.parse::<usize>() {
                Ok(index) => {
                    numbering.1 = true;
                    given.values.get(index)
                }
                Err(_) if name.is_empty() => {
                    numbering.0 += 1;
                    given.values.get(numbering.0 - 1)
                }
                Err(_) => given.named.iter().find(|(own, _)| *own == name).map(|(_, value)| value),
            };
            let value = value.filter(|_| numbering.0 == 0 || !numbering.1);
            let value = value.ok_or_else(|| bad_template("has a field that matches no argument"))?;
            let mut filled = String::new();
            if !specifier.is_empty() {
                self.fill_braces(specifier, given, numbering, depth + 1, &mut filled)?;
            }
            self.write_field(value, as_repr, &filled, out)?;
            self.has_room(out.len() as u64 / 4)?;
            rest = &rest[end + 1..];
        }
        *out += rest;
        Ok(())
    }

    pub(super) fn percent_format(&mut self, mut rest: &str, values: &Value, out: &mut String) -> Fallible {
        self.allocate(rest.len() as u64 / 4)?;
        let extends_tuple = values.special(Name::EXTENDS).and_then(|base| base.core()) == Some(Core::Tuple);
        let values = if extends_tuple { &self.plain_of(values)? } else { values };
        let items = if let Value::Tuple(items) = values { Some(items.get()) } else { None };
        let mut listed = items.as_deref().map_or(std::slice::from_ref(values), Vec::as_slice).iter().cloned();
        while let Some((before, mut field)) = split_at_first(rest, b'%') {
            *out += before;
            if let Some(after) = field.strip_prefix('%') {
                out.push('%');
                rest = after;
                continue;
            }
            let value = match field.strip_prefix('(').and_then(|field| field.split_once(')')) {
                Some((key, after)) => {
                    field = after;
                    self.item(values, &Value::text(key))?
                }
                None => listed.next().ok_or_else(|| bad_template("has more fields than values"))?,
            };
            let (specifier, kind, after) =
                Specifier::parse_percent(field).ok_or_else(|| bad_template("has an unknown `%` field"))?;
            let value = match kind {
                's' if matches!(value, Value::Text(_)) => value,
                's' => Value::text(self.str(&value)?),
                'r' => Value::text(self.repr(&value)?),
                'd' | 'i' => super::math::whole(&self.index_of(&value)?, f64::trunc)?,
                'x' | 'X' | 'o' => Value::Int(value.plain().int()?),
                _ => Value::Float(self.real_of(&value)?.float()?),
            };
            self.write_formatted(&value, &specifier, out)?;
            self.has_room(out.len() as u64 / 4)?;
            rest = after;
        }
        if listed.next().is_some() && !matches!(values, Value::Dict(_) | Value::List(_)) {
            return Err(bad_template("has fewer fields than values"));
        }
        *out += rest;
        Ok(())
    }
}
