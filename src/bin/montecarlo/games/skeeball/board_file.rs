//! Reads a board from TOML, and says where and why if it cannot.

use crate::terminal::failure::{CliResult, Failure};
use montecarlo::internal::read_text;
use montecarlo::internal::skeeball::{Board, Hoop};
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

const MAX_BYTES: u64 = 1_000_000;
const BOARD_KEYS: [&str; 3] = ["width", "height", "hoop"];
const HOOP_KEYS: [&str; 4] = ["points", "x", "y", "radius"];

/// A cause, and the byte of the text where it lies.
struct Problem(Option<usize>, String);

pub fn read(path: &Path) -> CliResult<Board> {
    let text = read_text(path, MAX_BYTES).map_err(|cause| Failure::file(path, cause))?;
    let text = text.ok_or_else(|| Failure::file(path, "too large: a board is at most 1 MB"))?;
    // Text that is pasted from a page or a document brings these along.
    let text = text.replace('\u{a0}', " ").replace('−', "-");
    parse(&text).map_err(|Problem(offset, cause)| match offset {
        Some(offset) => Failure::file(path, format!("line {}: {cause}", line_at(&text, offset).0)),
        None => Failure::file(path, cause),
    })
}

/// The number and the text of the line that holds a byte.
fn line_at(text: &str, offset: usize) -> (usize, &str) {
    let index = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    (index + 1, text.lines().nth(index).unwrap_or(""))
}

fn parse(text: &str) -> Result<Board, Problem> {
    let document = DeTable::parse(text).map_err(|error| syntax_problem(text, &error))?;
    let top = Section::new(document.get_ref(), None, String::new(), &BOARD_KEYS)?;
    let hoops = match top.table.get("hoop").map(|hoops| (hoops.get_ref(), hoops.span().start)) {
        Some((DeValue::Array(hoops), _)) => hoops.iter().enumerate().map(hoop_section).collect::<Result<_, _>>()?,
        Some((_, offset)) => {
            return Err(Problem(Some(offset), "each hoop starts with [[hoop]], in double brackets".into()));
        }
        None => Vec::new(),
    };
    let board = Board {
        width: top.number("width")?,
        height: top.number("height")?,
        hoops: hoops.iter().map(Section::hoop).collect::<Result<_, _>>()?,
    };
    if hoops.is_empty() {
        return Err(Problem(None, "there is no [[hoop]]; a board needs at least one".into()));
    }
    board.validate().map_err(|error| {
        let section = error.hoop.map_or(&top, |index| &hoops[index]);
        Problem(section.table.get(error.key).map(|value| value.span().start), error.to_string())
    })?;
    Ok(board)
}

fn syntax_problem(text: &str, error: &toml::de::Error) -> Problem {
    let offset = error.span().map(|span| span.start);
    let line = offset.map_or("", |offset| line_at(text, offset).1);
    let code = line.split('#').next().unwrap_or("").trim();
    let has_decimal_comma =
        code.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit());
    let cause = if has_decimal_comma {
        "a number has a comma; write decimals with a dot, as in 4.5, and thousands without a mark"
    } else if code.to_lowercase().ends_with("nan") {
        "NaN is not a number that a board can use"
    } else {
        error.message()
    };
    Problem(offset, format!("{cause} (in `{}`)", shortened(code)))
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// The top of the file, or one hoop.
struct Section<'a> {
    table: &'a DeTable<'a>,
    offset: Option<usize>,
    /// Starts each message.
    label: String,
}

fn hoop_section<'a>((index, hoop): (usize, &'a Spanned<DeValue<'a>>)) -> Result<Section<'a>, Problem> {
    let (offset, label) = (Some(hoop.span().start), format!("hoop {}: ", index + 1));
    match hoop.get_ref() {
        DeValue::Table(table) => Section::new(table, offset, label, &HOOP_KEYS),
        _ => Err(Problem(offset, format!("{label}it must be a table of {}", HOOP_KEYS.join(", ")))),
    }
}

impl<'a> Section<'a> {
    fn new(table: &'a DeTable<'a>, offset: Option<usize>, label: String, keys: &[&str]) -> Result<Self, Problem> {
        let unknown = table.keys().filter(|key| !keys.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else { return Ok(Self { table, offset, label }) };
        let advice = if BOARD_KEYS[..2].contains(&key.get_ref().as_ref()) {
            "it belongs above the first [[hoop]]".into()
        } else {
            format!("the keys here are {}", keys.join(", "))
        };
        Err(Problem(Some(key.span().start), format!("{label}unknown key `{}`; {advice}", shortened(key.get_ref()))))
    }

    fn number(&self, key: &str) -> Result<f64, Problem> {
        let label = &self.label;
        let value = self.table.get(key).ok_or_else(|| Problem(self.offset, format!("{label}`{key}` is missing")))?;
        let number = match value.get_ref() {
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|number| number as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        };
        let fault = match value.get_ref() {
            DeValue::String(_) => "must be a number, without quotes",
            DeValue::Integer(_) => "is too large",
            _ => "must be a number",
        };
        // Adding zero turns -0.0 into 0.0, so that equal boards are saved alike.
        number
            .map(|number| number + 0.0)
            .ok_or_else(|| Problem(Some(value.span().start), format!("{label}{key} {fault}")))
    }

    fn hoop(&self) -> Result<Hoop, Problem> {
        // What is not a whole number becomes 0, which the board refuses with the rule for points.
        let points = Some(self.number("points")?).filter(|points| points.fract() == 0.0).unwrap_or(0.0) as u32;
        Ok(Hoop { points, x: self.number("x")?, y: self.number("y")?, radius: self.number("radius")? })
    }
}
