//! Runs the parser, and refuses what is not valid Python.

mod hints;
mod scope;
mod semantic;

use super::{Part, nesting};
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use ruff_python_ast::token::{Token, TokenKind};
use ruff_python_ast::{self as ast, PySourceType};
use ruff_python_parser::{ParseError, ParseErrorType};
use ruff_text_size::{Ranged, TextRange};

pub fn suite(part: Part<'_>, is_checked: bool) -> Fallible<Vec<ast::Stmt>> {
    nesting::check(part)?;
    let parsed = ruff_python_parser::parse_unchecked_source(part.text, PySourceType::Python);
    let tokens = parsed.tokens();
    if let Some(error) = parsed.errors().iter().find(|error| !is_name_after_semicolon(error, tokens)) {
        return Err(hints::explain(part, tokens, error));
    }
    if is_checked {
        hints::check_names(part, tokens)?;
        semantic::check(part, parsed.suite())?;
    }
    Ok(parsed.into_suite().into_iter().collect())
}

/// The parser complains that the `match` of `p = 0.5; match(p)` starts a block, and then rightly reads it as a name.
fn is_name_after_semicolon(error: &ParseError, tokens: &[Token]) -> bool {
    let (before, after) = tokens.split_at(tokens.partition_point(|token| token.start() < error.location.start()));
    error.error == ParseErrorType::SimpleAndCompoundStatementOnSameLine
        && before.last().is_some_and(|token| token.kind() == TokenKind::Semi)
        && after.first().is_some_and(|token| token.kind() == TokenKind::Name)
}

fn invalid(part: Part<'_>, range: TextRange, cause: &str) -> Fault {
    let mut letters = cause.chars();
    let cause: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    fault!("this is not valid Python: {cause}")
        .at(Span { start: part.start + range.start().to_u32(), end: part.start + range.end().to_u32() })
}
