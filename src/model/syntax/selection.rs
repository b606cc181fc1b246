//! Rewrites a function to return only some of its outputs, or its own variables.

use super::loops::calls_itself;
use super::written::{self, Names, flattened};
use super::{Part, attributes};
use crate::mention::OUTPUT;
use crate::model::diagnostic::{Fallible, Span, fault};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};
use ruff_text_size::{Ranged, TextRange};

#[derive(Clone, Debug)]
pub struct Selection {
    /// The place of the function's name.
    pub function: Span,
    pub picks: Vec<Pick>,
}

/// Where an output comes from.
#[derive(Clone, Debug)]
pub enum Pick {
    Variable(String),
    /// One of a method's object.
    Attribute(String),
    /// The way into what the function returns.
    Returned(Vec<Access>),
}

#[derive(Clone, Debug)]
pub enum Access {
    Item(usize),
    Key(String),
    Field(String),
}

impl Selection {
    pub(super) fn apply(&self, file: Part<'_>, suite: &mut [Stmt]) -> Fallible {
        let place = |byte: u32| byte.saturating_sub(file.start).into();
        let name = TextRange::new(place(self.function.start), place(self.function.end));
        let mut obstacle = calls_itself(file, suite, name).then_some("calls itself");
        let is_found = written::edit_function(suite, name, &mut |function| {
            obstacle = obstacle.or(obstacle_in(function));
            let original = function.clone();
            written::replace(&mut function.body, &mut |statement| {
                statement.as_return_stmt().map(|line| self.ending(line.range, line.value.as_deref(), &original))
            });
            if !original.body.last().is_some_and(Stmt::is_return_stmt) {
                function.body.extend(self.ending(name, None, &original));
            }
        });
        match obstacle.or((!is_found).then_some("is no `def` of this file")) {
            None => Ok(()),
            Some(reason) => Err(fault!("{OUTPUT} cannot look into a function that {reason}")
                .help("call it from a `def trial():`, and return what you want to know")
                .at(self.function)),
        }
    }

    /// What takes the place of a `return`.
    fn ending(&self, range: TextRange, value: Option<&Expr>, function: &ast::StmtFunctionDef) -> Vec<Stmt> {
        let mut statements =
            written::statements(if value.is_some() { "$result = _0" } else { "" }, range, value.as_slice());
        let mut results = Vec::new();
        for (number, pick) in self.picks.iter().enumerate() {
            results.push(match pick {
                Pick::Variable(name) => {
                    let first = Names::in_block(&function.body).0.into_iter().find(|own| own.id == **name);
                    written::name(name, first.map_or(range, Ranged::range), ExprContext::Load)
                }
                Pick::Attribute(name) => {
                    let object = function.parameters.iter().next().map_or("self", |first| first.name().as_str());
                    written::attribute(&written::name(object, range, ExprContext::Load), name)
                }
                Pick::Returned(_) if value.is_none_or(Expr::is_none_literal_expr) => {
                    written::expression("None", range, &[])
                }
                Pick::Returned(path) => {
                    statements.extend(written::statements(&format!("${number} = $result"), range, &[]));
                    for access in path {
                        let (part, key) = match access {
                            Access::Item(place) => (format!("${number}[{place}]"), ""),
                            Access::Key(key) => (format!("${number}[_0]"), key.as_str()),
                            Access::Field(name) => (format!("_builtin_getattr(${number}, _0)"), name.as_str()),
                        };
                        let code = format!("${number} = None if ${number} is None else {part}");
                        statements.extend(written::statements(&code, range, &[&written::text(key, range)]));
                    }
                    written::expression(&format!("${number}"), range, &[])
                }
            });
        }
        statements.extend(written::return_of(&results, range));
        statements
    }
}

fn obstacle_in(function: &ast::StmtFunctionDef) -> Option<&'static str> {
    let is_late = |statement: &Stmt| {
        statement.as_try_stmt().is_some_and(|own| !own.finalbody.is_empty())
            && flattened(std::slice::from_ref(statement)).into_iter().any(Stmt::is_return_stmt)
    };
    if !function.decorator_list.iter().all(attributes::leaves_calls_alone) {
        Some("has a decorator")
    } else {
        flattened(&function.body).into_iter().any(is_late).then_some("returns through a `finally`")
    }
}
