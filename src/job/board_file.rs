//! Reads a board from TOML, and says where and why if it cannot.

use super::{Delivery, JobError, JobResult, Notice, Notify};
use crate::FileProblem;
use crate::games::skeeball::{Board, Hoop, unreachable_hoops};
use crate::report::snippet::annotated;
use crate::store::{Decoded, TextProblem, read_bytes};
use serde::Deserialize;
use std::ops::Range;
use std::path::Path;
use toml::Spanned;

const MAX_BYTES: u64 = 1_000_000;
const NOT_A_HOOP: &str = "a hoop must be a table of points, x, y, radius";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BoardTable {
    width: Spanned<Number>,
    height: Spanned<Number>,
    #[serde(default)]
    hoop: Vec<Spanned<HoopTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a hoop")]
struct HoopTable {
    points: Spanned<Number>,
    x: Spanned<Number>,
    y: Spanned<Number>,
    radius: Spanned<Number>,
}

/// A float or an integer. serde's own `f64` refuses integers of more than 64 bits.
struct Number(f64);

/// A cause, and the bytes of the text where it lies.
struct Problem {
    span: Option<Range<usize>>,
    cause: String,
}

/// Reads a board that `delivery` will not write over, and warns of hoops that cannot be hit.
pub fn read_board(path: &Path, delivery: &Delivery, notify: Notify<'_>) -> JobResult<Board> {
    delivery.check_spares(None, path, "the board")?;
    let bytes = read_bytes(path, MAX_BYTES).map_err(|cause| FileProblem::Io(cause).at(path))?;
    let bytes = bytes.ok_or_else(|| JobError::file(path, "too large: a board is at most 1 MB"))?;
    let text = decode(&bytes).map_err(|problem| JobError::file(path, problem))?;
    // Text that is pasted from a page or a document brings these along.
    let text = text.replace('\u{a0}', " ").replace('−', "-");
    let board = parse(&text).map_err(|problem| JobError::file(path, problem.message(&text)))?;
    for index in unreachable_hoops(&board) {
        notify(Notice::Warning(format!(
            "{}: hoop {} ({} points) can never be hit: it lies off the field or under hoops listed before it",
            path.display(),
            index + 1,
            board.hoops[index].points
        )));
    }
    Ok(board)
}

fn decode(bytes: &[u8]) -> Result<String, TextProblem> {
    let decoded = Decoded::utf8(bytes)?;
    // A board has no strings, so every `#` starts a comment.
    let marks: Vec<_> = decoded.text.match_indices(['#', '\n']).collect();
    decoded.check(|place| {
        marks[..marks.partition_point(|mark| mark.0 < place)].last().is_some_and(|mark| mark.1 == "#")
    })?;
    Ok(decoded.text)
}

fn parse(text: &str) -> Result<Board, Problem> {
    let file: BoardTable = toml::from_str(text).map_err(|error| Problem::from_toml(text, &error))?;
    if file.hoop.is_empty() {
        return Err(Problem { span: None, cause: "there is no [[hoop]]; a board needs at least one".into() });
    }
    // serde takes a bare list for a struct too, and the numbers might be meant in another order.
    if let Some(list) =
        file.hoop.iter().find(|hoop| !text[hoop.span()].starts_with('{') && !text[hoop.span()].starts_with("[["))
    {
        return Err(Problem { span: Some(list.span()), cause: NOT_A_HOOP.into() });
    }
    let hoops = file.hoop.iter().map(|hoop| hoop.get_ref().to_hoop()).collect();
    let board = Board { width: value(&file.width), height: value(&file.height), hoops };
    board
        .validate()
        .map_err(|error| Problem { span: file.span_of(error.hoop, error.key), cause: error.to_string() })?;
    Ok(board)
}

/// Adding zero turns -0.0 into 0.0, so that equal boards are saved alike.
fn value(number: &Spanned<Number>) -> f64 {
    number.get_ref().0 + 0.0
}

impl BoardTable {
    fn span_of(&self, hoop: Option<usize>, key: &str) -> Option<Range<usize>> {
        let number = match (hoop.map(|index| self.hoop[index].get_ref()), key) {
            (None, "width") => &self.width,
            (None, "height") => &self.height,
            (Some(hoop), "points") => &hoop.points,
            (Some(hoop), "x") => &hoop.x,
            (Some(hoop), "y") => &hoop.y,
            (Some(hoop), "radius") => &hoop.radius,
            _ => return None,
        };
        Some(number.span())
    }
}

impl HoopTable {
    fn to_hoop(&self) -> Hoop {
        // What is not a whole number becomes 0, which the board refuses with the rule for points.
        let points = if value(&self.points).fract() == 0.0 { value(&self.points) as u32 } else { 0 };
        Hoop { points, x: value(&self.x), y: value(&self.y), radius: value(&self.radius) }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberVisitor;

        impl serde::de::Visitor<'_> for NumberVisitor {
            type Value = Number;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a number")
            }

            fn visit_f64<E>(self, number: f64) -> Result<Number, E> {
                Ok(Number(number))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Number, E> {
                Ok(Number(number as f64))
            }

            fn visit_u64<E>(self, number: u64) -> Result<Number, E> {
                Ok(Number(number as f64))
            }

            fn visit_i128<E>(self, number: i128) -> Result<Number, E> {
                Ok(Number(number as f64))
            }
        }

        deserializer.deserialize_any(NumberVisitor)
    }
}

impl Problem {
    fn from_toml(text: &str, error: &toml::de::Error) -> Self {
        let line_number = error.span().map(|span| text.bytes().take(span.start).filter(|&byte| byte == b'\n').count());
        let line = line_number.and_then(|index| text.lines().nth(index)).unwrap_or("");
        let code = line.split('#').next().unwrap_or("").trim();
        let cause = reworded(error.message()).or_else(|| syntax_hint(code).map(String::from));
        // A key that the whole file lacks has no line.
        let span = error.span().filter(|span| !(error.message().starts_with("missing field") && span.is_empty()));
        Self { span, cause: cause.unwrap_or_else(|| error.message().into()) }
    }

    fn message(self, text: &str) -> String {
        match self.span {
            Some(span) => annotated(text, span, &self.cause),
            None => self.cause,
        }
    }
}

/// Turns serde's message, which speaks of Rust's types, into one about boards.
fn reworded(message: &str) -> Option<String> {
    if let Some(key) = message.strip_prefix("missing field ") {
        return Some(format!("{key} is missing"));
    }
    let (found, expected) = message.rsplit_once(", expected ")?;
    if let Some(key) = found.strip_prefix("unknown field ") {
        let key = key.trim_matches('`');
        let advice = match key {
            "width" | "height" => format!(
                "hoops are circles, sized by `radius`, and the field's `{key}` belongs above the first [[hoop]]"
            ),
            _ => format!("the keys here are {}", expected.trim_start_matches("one of ").replace('`', "")),
        };
        return Some(format!("unknown key `{key:.60}`; {advice}"));
    }
    let cause = match expected {
        "a number" if found.starts_with("invalid type: string") => "this must be a number, without quotes",
        "a number" if found.starts_with("invalid type: integer") => "this number is too large",
        "a number" => "this must be a number",
        "a sequence" => "each hoop starts with [[hoop]], in double brackets",
        _ if expected.starts_with("a hoop") => NOT_A_HOOP,
        _ => return None,
    };
    Some(cause.into())
}

/// The likely cause of a line that is not TOML.
fn syntax_hint(code: &str) -> Option<&'static str> {
    if code.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit()) {
        Some("a number has a comma; write decimals with a dot, as in 4.5, and thousands without a mark")
    } else if code.to_lowercase().ends_with("nan") {
        Some("NaN is not a number that a board can use")
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::parse;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_edit_gives_a_board_or_a_short_message(
            at in 0..64_usize,
            edit in r#"[\[\]{}=.,"'\\#x1 \t\n\x1bé李\u{301}]{1,6}"#,
            times in prop_oneof![Just(1), 1..200_usize],
        ) {
            let mut text = String::from("width = 10\nheight = 8\n[[hoop]]\npoints = 5\nx = 3\ny = 4\nradius = 2\n");
            text.insert_str(at, &edit.repeat(times));
            match parse(&text) {
                Ok(board) => prop_assert_eq!(board.hoops.len(), 1),
                Err(problem) => {
                    let message = problem.message(&text);
                    prop_assert!((1..=20).contains(&message.lines().count()) && message.len() < 5_000, "{}", message);
                }
            }
        }
    }
}
