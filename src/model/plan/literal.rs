//! The values of `--set`.

use crate::model::diagnostic::{DiagnosticKind, Fallible, fault, shortened};
use crate::model::reference::{Machine, Value};
use crate::model::suffix::written_out;
use crate::model::syntax::tree::{Collection, Expression, ExpressionKind as E, Module, Prefix, StatementKind};
use crate::model::syntax::{self, Part, Texts};

/// What stands between the items of a list, tuple, set or dict.
const PUNCTUATION: [char; 8] = ['(', ')', '[', ']', '{', '}', ',', ':'];

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// A dict's items are pairs.
    Collection(Collection, Vec<Literal>),
    /// The function that a global holds.
    Function(u32),
    /// What the function that a global holds works out.
    Expression(u32),
}

impl Literal {
    /// `function` looks up a bare word among the file's functions.
    pub fn parse(text: &str, function: impl Fn(&str) -> Option<u32>) -> Fallible<Self> {
        let text = text.trim();
        let is_word = text.starts_with(char::is_alphabetic) || text.starts_with('_');
        match text {
            "true" | "True" | "TRUE" => return Ok(Self::Bool(true)),
            "false" | "False" | "FALSE" => return Ok(Self::Bool(false)),
            "None" => return Ok(Self::None),
            _ if is_word && !text.contains(['(', '[', '{', '"', '\'']) => {
                return Ok(function(text).map_or_else(|| Self::Text(text.into()), Self::Function));
            }
            _ => {}
        }
        let code = written_out(text).unwrap_or_else(|| without_suffixes(text));
        let texts = Texts { snippet: Some(Part { text: &code, start: 0 }), ..Texts::default() };
        let module = syntax::parse(texts, true).ok();
        let literal = module.and_then(|(module, _)| match &module.statements[..] {
            [only] if only.now.refusals.is_empty() => match &only.statement.kind {
                StatementKind::Return(value) => Self::of(value, &module),
                _ => None,
            },
            _ => None,
        });
        match literal {
            // Python would take 1,000 and 0,5 for pairs.
            Some(Self::Collection(Collection::Tuple, _)) if !text.starts_with('(') => {
                let fault = fault!("`{}` has a comma outside brackets", shortened(text));
                Err(fault.help("write a number as 1000 or 0.5, and several values as [1, 2]"))
            }
            Some(literal) => Ok(literal),
            None => Err(fault!("`{}` is not a value that Python can read as it stands", shortened(text)).help(
                "write a number such as 30, 0.25 or 10k, a word, a list such as [1, 2], a string in quotes, or a call",
            )),
        }
    }

    /// Whether a text is more than a name, and is either no literal or a string without quotes, such as `2*N`.
    pub fn may_be_expression(text: &str) -> bool {
        let is_name = text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        !is_name && Self::parse(text, |_| None).map_or(true, |own| own == Self::Text(text.into()))
    }

    pub fn number(&self) -> Option<Value> {
        match *self {
            Self::Int(int) => Some(Value::Int(int)),
            Self::Float(float) => Some(Value::Float(float)),
            _ => None,
        }
    }

    /// Unlike `==`, it tells 0.0 from -0.0.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Float(own), Self::Float(other)) => own.to_bits() == other.to_bits(),
            (Self::Collection(kind, items), Self::Collection(other_kind, others)) => {
                (kind, items.len()) == (other_kind, others.len())
                    && items.iter().zip(others).all(|(own, other)| own.is_same(other))
            }
            _ => self == other,
        }
    }

    fn of(expression: &Expression, module: &Module) -> Option<Self> {
        let of = |part: &Expression| Self::of(part, module);
        Some(match &expression.kind {
            E::None => Self::None,
            E::Bool(truth) => Self::Bool(*truth),
            E::Int(int) => Self::Int(*int),
            E::Float(float) => Self::Float(*float),
            E::Text(number) => Self::Text(module.texts[*number as usize].clone()),
            E::Prefix(Prefix::Plus, number) if matches!(number.kind, E::Int(_) | E::Float(_)) => of(number)?,
            E::Display(collection, items) => {
                Self::Collection(*collection, items.iter().map(of).collect::<Option<_>>()?)
            }
            E::Dict(entries) => {
                let pair = |(key, value): &(Option<_>, _)| {
                    Some(Self::Collection(Collection::Tuple, vec![of(key.as_ref()?)?, of(value)?]))
                };
                Self::Collection(Collection::Dict, entries.iter().map(pair).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    pub fn value(&self, machine: &mut Machine<'_>) -> Fallible<Value> {
        Ok(match self {
            Self::None => Value::None,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(int) => Value::Int(*int),
            Self::Float(float) => Value::Float(*float),
            Self::Text(text) => Value::text(text),
            Self::Function(global) => machine.memory.globals[*global as usize].clone(),
            Self::Expression(global) => {
                let function = machine.memory.globals[*global as usize].clone();
                machine.call(&function, Default::default()).map_err(|fault| fault.blame(DiagnosticKind::Setting))?
            }
            Self::Collection(collection, items) => {
                let items = items.iter().map(|item| item.value(machine)).collect::<Fallible<_>>()?;
                machine.collection(*collection, items)?
            }
        })
    }
}

/// Writes out the numbers in a text such as `[10k, 2M]`, and leaves its strings alone.
fn without_suffixes(text: &str) -> String {
    // Triple quotes would be taken for three strings, and so their text for code.
    if text.contains("'''") || text.contains("\"\"\"") {
        return text.into();
    }
    let (mut quote, mut is_escaped) = (None, false);
    let ends_item = |character| {
        match (quote, character) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '"' | '\'') => quote = Some(character),
            (None, _) => return PUNCTUATION.contains(&character),
        }
        false
    };
    let written = |piece: &str| {
        let item = piece.trim_end_matches(PUNCTUATION);
        written_out(item).map_or_else(|| piece.into(), |number| number + &piece[item.len()..])
    };
    text.split_inclusive(ends_item).map(written).collect()
}

/// A value as the JSON's `settings` shows it. What JSON lacks, or is very large, is shown as Python prints it.
pub fn as_json(machine: &mut Machine<'_>, value: &Value, depth: u32) -> Fallible<serde_json::Value> {
    let is_small = depth < 3 && value.len().is_some_and(|len| len <= 1_000 >> (2 * depth));
    let inner = |machine: &mut Machine<'_>, value: &Value| as_json(machine, value, depth + 1);
    Ok(match value {
        Value::Unbound | Value::None => serde_json::Value::Null,
        Value::Bool(truth) | Value::NumpyBool(truth) => (*truth).into(),
        Value::Int(int) | Value::NumpyInt(int) => (*int).into(),
        Value::Float(float) | Value::NumpyFloat(float) if float.is_finite() => (*float).into(),
        Value::Text(text) if text.get().characters <= 10_000 => text.get().string.as_str().into(),
        Value::Function(closure) => machine.host.module.functions[closure.get().function as usize].name.as_str().into(),
        Value::List(_) | Value::Tuple(_) | Value::Set(_) if is_small => {
            machine.collect(value)?.iter().map(|item| inner(machine, item)).collect::<Fallible<_>>()?
        }
        Value::Dict(table) if is_small => {
            let table = table.get();
            let entries = table.iter().map(|(key, value)| Ok((machine.str(&key.value)?, inner(machine, value)?)));
            serde_json::Value::Object(entries.collect::<Fallible<_>>()?)
        }
        _ if value.len().is_some_and(|len| len > 1_000) && !matches!(value, Value::Range(_)) => {
            value.described().into()
        }
        _ => shortened(&machine.repr(value)?).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Option<Literal> {
        Literal::parse(text, |_| None).ok()
    }

    #[test]
    fn a_number_may_have_the_suffix_of_a_count() {
        for (short, long) in [
            ("10k", "10000"),
            ("-2.5 M", "-2500000"),
            ("1.2345k", "1234.5"),
            ("[1k, (2M,), {3k: -4k}]", "[1000, (2000000,), {3000: -4000}]"),
            ("0x1b", "27"),
        ] {
            assert_eq!(parsed(short).unwrap(), parsed(long).unwrap(), "{short}");
        }
        for text in ["1,500k", "[1,000k]", "1e-3m", "[1e-3m]", "10km", "99999999T"] {
            assert_eq!(parsed(text), None, "{text}");
        }
    }

    #[test]
    fn a_string_keeps_its_suffixes() {
        for (text, expected) in [("'4k'", "4k"), (r#""a\",4k,""#, "a\",4k,"), ("'''it's,4k,'''", "it's,4k,")] {
            assert_eq!(parsed(text), Some(Literal::Text(expected.into())));
        }
    }
}
