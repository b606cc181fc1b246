//! Names the likely cause of a syntax error, where the parser only says what it expected.

use super::invalid;
use crate::model::diagnostic::{Fallible, Fault, shortened};
use crate::model::syntax::Part;
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::{Ranged, TextLen, TextRange, TextSize};

/// Each straight quote, with what is put in its place.
const SMART_QUOTES: [(char, &str); 2] = [('"', "“”„‟«»″"), ('\'', "‘’‚′´")];

pub fn explain(part: Part<'_>, tokens: &[Token], error: &ParseError) -> Fault {
    let start = part.text.floor_char_boundary(error.location.start().to_usize());
    let line_start = part.text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end = part.text[start..].find('\n').map_or(part.text.len(), |length| start + length);
    let (before, after) = (&part.text[line_start..start], &part.text[start..line_end]);
    let message = error.error.to_string();
    let context = Context { part, tokens, error, message: &message, start, before, after };
    (context.pasted_character())
        .or_else(|| context.not_code())
        .or_else(|| context.old_print())
        .or_else(|| context.dice_notation())
        .or_else(|| context.mixed_quotes())
        .unwrap_or_else(|| invalid(part, error.location, &message).help(context.general_help()))
}

/// The parser lets the zero-width joiners into a name, which then looks like another name. CPython 3.11 does not.
pub fn check_names(part: Part<'_>, tokens: &[Token]) -> Fallible {
    for name in tokens.iter().filter(|token| token.kind() == TokenKind::Name) {
        if let Some((byte, joiner)) = part.text[name.range()].char_indices().find(|(_, letter)| is_zero_width(*letter))
        {
            return Err(foreign_character(part, name.start().to_usize() + byte, joiner));
        }
    }
    Ok(())
}

/// An error, with what lies round it.
struct Context<'a> {
    part: Part<'a>,
    tokens: &'a [Token],
    error: &'a ParseError,
    message: &'a str,
    /// The error's first byte, and its line on each side of that.
    start: usize,
    before: &'a str,
    after: &'a str,
}

impl Context<'_> {
    /// The tokens that end before the error, the nearest first.
    fn earlier_tokens(&self) -> impl Iterator<Item = &Token> {
        self.tokens[..self.tokens.partition_point(|token| token.end().to_usize() <= self.start)].iter().rev()
    }

    /// A character that a word processor or a web page put in place of a plain one.
    fn pasted_character(&self) -> Option<Fault> {
        // An error in the indentation starts before the character that causes it.
        let first = self.after.char_indices().find(|(_, character)| !character.is_ascii_whitespace());
        let (byte, character) = first.filter(|(_, character)| !character.is_ascii() && !character.is_alphabetic())?;
        Some(foreign_character(self.part, self.start + byte, character))
    }

    /// A string that a straight quote opens and a smart one fails to close.
    fn mixed_quotes(&self) -> Option<Fault> {
        let line_start = self.start - self.before.len();
        let line = &self.part.text[line_start..self.start + self.after.len()];
        let unpaired = SMART_QUOTES.iter().filter(|(straight, _)| line.matches(*straight).count() % 2 == 1);
        let smart = unpaired.filter_map(|(_, smart)| line.char_indices().rfind(|(_, found)| smart.contains(*found)));
        smart.min().map(|(byte, quote)| foreign_character(self.part, line_start + byte, quote))
    }

    /// What is copied along with code from a notebook, a terminal or a page.
    fn not_code(&self) -> Option<Fault> {
        let line = self.after.trim();
        let word = line.split_whitespace().next().unwrap_or("");
        let starts_line = self.before.trim().is_empty();
        let is_magic = (starts_line || self.before.trim_end().ends_with(" ="))
            && line.starts_with('%')
            && line.trim_start_matches('%').starts_with(char::is_alphabetic);
        let (cause, help) = if is_magic && ["%time", "%timeit"].contains(&word) {
            ("a notebook's command", format!("delete `{word}`, and keep the code after it"))
        } else if is_magic {
            ("a notebook's command", "delete the line, or put `#` before it".into())
        } else if starts_line && line.starts_with('!') && !line.starts_with("!=") {
            (
                "a notebook's shell command",
                "delete the line, or put `#` before it; a model needs nothing installed".into(),
            )
        } else if starts_line && line.starts_with(">>>") {
            ("the prompt of Python's console", "delete the `>>>` and `...` prompts, and the lines of output".into())
        } else if starts_line && line.starts_with("```") {
            ("the edge of a block in Markdown", "keep only the code between such lines".into())
        } else {
            return None;
        };
        let word_start = self.start + self.after.len() - self.after.trim_start().len();
        Some(invalid(self.part, range(word_start, word), &format!("`{}` is {cause}", shortened(word))).help(help))
    }

    /// A `print` that is followed by a value, and not by a bracket.
    fn old_print(&self) -> Option<Fault> {
        let mut statement =
            self.earlier_tokens().take_while(|token| !matches!(token.kind(), TokenKind::Newline | TokenKind::Semi));
        let print =
            statement.find(|token| token.kind() == TokenKind::Name && &self.part.text[token.range()] == "print")?;
        let (before, after) = (&self.part.text[..print.start().to_usize()], &self.part.text[print.end().to_usize()..]);
        let before = before.trim_end_matches([' ', '\t', '\u{feff}']);
        let starts_statement = before.is_empty() || before.ends_with(['\n', ':', ';']);
        let is_old = starts_statement && !after.trim_start_matches([' ', '\t']).starts_with(['(', '=', '\r', '\n']);
        is_old.then(|| {
            invalid(self.part, print.range(), "`print` without brackets is Python 2")
                .help("write print(...) with brackets round all that it prints")
        })
    }

    /// Such as `3d6`.
    fn dice_notation(&self) -> Option<Fault> {
        let number = self.earlier_tokens().next().filter(|token| token.kind() == TokenKind::Int)?;
        let rest = self.after.strip_prefix(['d', 'D'])?;
        let sides = &rest[..rest.find(|next: char| !next.is_ascii_digit()).unwrap_or(rest.len())];
        if sides.is_empty() {
            return None;
        }
        let written = &self.part.text[number.start().to_usize()..self.start + 1 + sides.len()];
        let (count, sides) = (shortened(&self.part.text[number.range()]), shortened(sides));
        let cause = format!("`{}` is dice notation", shortened(written));
        let help = format!("write sum(dice({count}, {sides})); a file needs `from montecarlo import dice` for that");
        Some(invalid(self.part, range(number.start().to_usize(), written), &cause).help(help))
    }

    fn general_help(&self) -> &'static str {
        let (line, after) = (self.before.trim(), self.after);
        if after.starts_with('=') && ["if ", "elif ", "while "].iter().any(|word| line.starts_with(word)) {
            "`=` assigns; to compare, write `==`"
        } else if ["pip", "pip3", "conda"].contains(&line) {
            "this is a command for a terminal, so delete the line; a model needs nothing installed"
        } else if line == "else" && after.starts_with("if") {
            "write `elif`"
        } else if line.ends_with(['&', '|']) || after.starts_with('!') {
            "Python writes `and`, `or` and `not`"
        } else if line.ends_with("++") || line.ends_with("--") {
            "write `+= 1` or `-= 1`"
        } else if self.message.contains("Expected `:`") {
            "a line that starts a block ends with a colon"
        } else if self.error.error == ParseErrorType::SimpleAndCompoundStatementOnSameLine {
            "a statement that starts a block needs a line of its own"
        } else if self.message.to_lowercase().contains("indent") {
            "indent the lines of one block alike, with either spaces or tabs"
        } else {
            "look for a missing bracket, quote, comma or operator here or on the line before"
        }
    }
}

fn foreign_character(part: Part<'_>, byte: usize, character: char) -> Fault {
    let name = unicode_names2::name(character).map_or(String::new(), |name| format!(", {name}").to_lowercase());
    let code = format!("U+{:04X}{name}", u32::from(character));
    let plain = match character {
        '−' | '‐'..='―' => Some("-"),
        '×' | '·' | '∗' | '⋅' => Some("*"),
        '÷' => Some("/"),
        '≤' => Some("<="),
        '≥' => Some(">="),
        '≠' => Some("!="),
        _ => None,
    };
    let (cause, help) = if character.is_whitespace() {
        (format!("here is an invisible character ({code})"), "replace it, and any others, with a plain space".into())
    } else if is_zero_width(character) {
        (format!("here is an invisible character ({code})"), "delete it, or type the line again".into())
    } else if SMART_QUOTES.iter().any(|(_, smart)| smart.contains(character)) {
        (format!("{character} is a smart quote ({code})"), "type straight quotes, \" or ', at both ends".into())
    } else {
        let help = format!("type {} in its place", plain.map_or("plain text".into(), |plain| format!("`{plain}`")));
        (format!("the character {character} ({code}) cannot stand in code"), help)
    };
    invalid(part, TextRange::at(TextSize::new(byte as u32), character.text_len()), &cause)
        .help(format!("{help}; such characters come from word processors and web pages"))
}

/// The soft hyphen, the zero-width spaces and joiners, the marks of direction and the byte-order mark.
fn is_zero_width(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn range(start: usize, text: &str) -> TextRange {
    TextRange::at(TextSize::new(start as u32), text.text_len())
}
