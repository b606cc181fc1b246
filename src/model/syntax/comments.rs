//! Finds the comments of a source.

use super::{Part, STACK, nesting};
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, parse_unchecked};
use ruff_text_size::Ranged;
use std::ops::Range;

/// The bytes of each comment, in order. The text need not be valid Python.
pub fn find(text: &str) -> Vec<Range<usize>> {
    if nesting::check(Part { text, start: 0 }).is_err() {
        return Vec::new();
    }
    stacker::maybe_grow(STACK / 2, STACK, || {
        let parsed = parse_unchecked(text, Mode::Module.into());
        let comments = parsed.tokens().iter().filter(|token| token.kind() == TokenKind::Comment);
        comments.map(|token| token.range().into()).collect()
    })
}
