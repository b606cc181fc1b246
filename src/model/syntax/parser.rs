//! Runs the parser, and refuses what is not valid Python.

use super::{Part, nesting};
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use ruff_python_ast as ast;

pub fn suite(part: Part<'_>) -> Fallible<Vec<ast::Stmt>> {
    nesting::check(part)?;
    match ruff_python_parser::parse_module(part.text) {
        Ok(parsed) => Ok(parsed.into_suite().into_iter().collect()),
        Err(error) => Err(syntax_fault(part, &error)),
    }
}

fn syntax_fault(part: Part<'_>, error: &ruff_python_parser::ParseError) -> Fault {
    let (start, end) = (error.location.start().to_u32(), error.location.end().to_u32());
    let (before, after) = part.text.split_at_checked(start as usize).unwrap_or(("", ""));
    let line = before.rsplit('\n').next().unwrap_or("").trim();
    let message = error.error.to_string();
    let help = if line == "print" {
        "this looks like Python 2; write print(...) with brackets"
    } else if after.starts_with(['“', '”', '‘', '’', '−', '–', '×', '\u{a0}']) {
        "this character comes from a word processor or a web page; type it again as plain text"
    } else if after.starts_with('=') && ["if ", "elif ", "while "].iter().any(|word| line.starts_with(word)) {
        "`=` assigns; to compare, write `==`"
    } else if line == "else" && after.starts_with("if") {
        "write `elif`"
    } else if line.ends_with(['&', '|']) || after.starts_with('!') {
        "Python writes `and`, `or` and `not`"
    } else if line.ends_with("++") || line.ends_with("--") {
        "write `+= 1` or `-= 1`"
    } else if message.contains("Expected `:`") {
        "a line that starts a block ends with a colon"
    } else if message.to_lowercase().contains("indent") {
        "indent the lines of one block alike, with either spaces or tabs"
    } else {
        "look for a missing bracket, quote, comma or operator here or on the line before"
    };
    let mut letters = message.chars();
    let message: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    fault!("this is not valid Python: {message}")
        .help(help)
        .at(Span { start: part.start + start, end: part.start + end })
}
