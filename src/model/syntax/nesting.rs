//! The limit on nesting. The parser takes any depth, at the cost of memory, so the tokens are looked at first.

use super::Part;
use crate::model::diagnostic::{Fallible, Fault, Span, fault};
use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

const DEEPEST: usize = 200;
/// The weight of a level of nesting, and of a link in a chain such as `a + b + c`, which may be longer.
pub const LEVEL: u32 = 5;
pub const LINK: u32 = 2;
/// With a few levels for the statement and the name round the deepest brackets.
pub const MOST_WEIGHT: u32 = (DEEPEST as u32 + 4) * LEVEL;
/// Each operator or keyword can deepen the parser's tree by one. No line within the limit has this many in a row.
const MOST_OPERATORS: usize = 10_000;

pub fn too_deep() -> Fault {
    fault!("this is nested too deeply: the limit is {DEEPEST} levels, or 500 operators in a row")
        .help("give some of the parts names of their own")
}

pub fn check(part: Part<'_>) -> Fallible {
    if is_shallow(part.text) {
        return Ok(());
    }
    // The lexer does not tell where its tokens are, so the place is found by halving.
    let (mut good, mut bad) = (0, part.text.len());
    while bad - good > 4 {
        let middle = part.text.floor_char_boundary(good.midpoint(bad)).max(part.text.ceil_char_boundary(good + 1));
        *(if is_shallow(&part.text[..middle]) { &mut good } else { &mut bad }) = middle;
    }
    Err(too_deep().at(Span { start: part.start + good as u32, end: part.start + bad as u32 }))
}

fn is_shallow(text: &str) -> bool {
    let mut tokens = lexer::lex(text, Mode::Module);
    // The count of operators at each open bracket, to which a comma goes back.
    let (mut brackets, mut operators, mut lambdas, mut indents) = (Vec::new(), 0, 0, 0_usize);
    loop {
        match tokens.next_token() {
            TokenKind::EndOfFile => return true,
            TokenKind::Indent => indents += 1,
            TokenKind::Dedent => indents = indents.saturating_sub(1),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                operators += 1;
                brackets.push(operators);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => operators = brackets.pop().unwrap_or(operators),
            TokenKind::Comma | TokenKind::Semi => operators = brackets.last().copied().unwrap_or(0),
            TokenKind::Newline => (operators, lambdas) = (0, 0),
            // Its parameters have commas of their own.
            TokenKind::Lambda => lambdas += 1,
            kind if kind.is_operator() || kind.is_keyword() => operators += 1,
            _ => {}
        }
        if brackets.len() > DEEPEST || indents > DEEPEST || operators + lambdas > MOST_OPERATORS {
            return false;
        }
    }
}
