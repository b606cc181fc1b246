//! Shows the place in a user's file that a message is about.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::ops::Range;

/// `line 8: {cause}`, and under it that line of `source`, with a marker at the bytes of `span`.
pub fn annotated(source: &str, span: Range<usize>, cause: &str) -> String {
    let line = 1 + source.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
    let snippet = Snippet::source(source).annotation(AnnotationKind::Primary.span(span));
    let quoted = Renderer::plain().term_width(100).render(&[Group::with_level(Level::ERROR).element(snippet)]);
    format!("line {line}: {cause}\n{quoted}")
}

/// One line of a file under its name and number, with a marker at the bytes of `span`.
pub fn quoted_line(file: &str, number: usize, line: &str, span: Range<usize>) -> String {
    let snippet = Snippet::source(line).path(file).line_start(number).annotation(AnnotationKind::Primary.span(span));
    Renderer::plain().term_width(100).render(&[Group::with_level(Level::ERROR).element(snippet)])
}
