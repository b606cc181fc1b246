//! What the modules and built-in functions that the language lacks may do to a file's values.

use super::Lowering;
use super::tree::{Access, Expression, ExpressionKind as E, StandsFor};
use crate::model::diagnostic::{Fault, fault};
use ruff_python_ast::{self as ast, Expr};

/// Modules that are trusted to leave their arguments as they are. Any other, such as `heapq`, may change them.
const ONLY_READING: &str = "argparse colorama copy csv datetime decimal enum fractions IPython json logging \
    matplotlib os pandas pathlib pickle plotly pprint prettytable pylab re rich scipy seaborn sklearn statistics \
    statsmodels string sympy sys tabulate textwrap time tqdm turtle warnings";
/// The same, but they may call a foreign function that they are given, and keep their arguments or give them back.
const CALLING: &str = "collections functools itertools typing";
/// Functions of that kind in `bisect`, `heapq` and `operator`.
const CALLING_MEMBERS: &str = "attrgetter bisect_left bisect_right itemgetter mul nlargest nsmallest";
/// Modules and functions through which any module-level value can be reached.
const REACHING_ALL: &str = "__import__ __main__ builtins gc globals importlib inspect locals runpy vars";
/// Those that run Python which they are given as a string.
const RUNNING_TEXT: &str = "cProfile eval exec get_ipython profile timeit";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

pub fn access_of_module(module: &str) -> Access {
    match module.split('.').next().unwrap_or("") {
        package if is_among(ONLY_READING, package) => Access::Reads,
        package if is_among(CALLING, package) => Access::Calls,
        package if is_among(REACHING_ALL, package) => Access::Everything,
        _ => Access::Changes,
    }
}

pub fn access_of_builtin(name: &str) -> Access {
    match name {
        _ if is_among(REACHING_ALL, name) || is_among(RUNNING_TEXT, name) => Access::Everything,
        _ => Access::Reads,
    }
}

/// A few members do more or less than the rest of their module.
pub fn access_of_member(module: Access, name: &str) -> Access {
    match name {
        "modules" | "_getframe" => Access::Everything,
        "ChainMap" => Access::Changes,
        "exit" | "quit" | "_exit" => Access::Exits,
        _ if module == Access::Changes && is_among(CALLING_MEMBERS, name) => Access::Calls,
        _ => module,
    }
}

impl Lowering {
    /// Lowers a call such as `exec("p = 0.9")`, or a notebook's `%%time` cell, to what its text could do to the names
    /// in it. Gives `None` for any other call, or if the text is not written out.
    pub(super) fn call_of_text(&mut self, call: &ast::ExprCall) -> Option<E> {
        let mut root = &*call.func;
        loop {
            root = match root {
                Expr::Attribute(attribute) => &attribute.value,
                Expr::Call(inner) => &inner.func,
                _ => break,
            };
        }
        let runner = &root.as_name_expr()?.id;
        if !is_among(RUNNING_TEXT, runner) || self.is_variable(runner) {
            return None;
        }
        let is_typed = |text: &Expr| {
            text.as_call_expr().and_then(|call| call.func.as_name_expr()).is_some_and(|name| name.id == "input")
        };
        let literal = |text: &Expr| text.as_string_literal_expr().map(|text| text.value.to_string());
        let named = call.arguments.keywords.iter().filter_map(|keyword| literal(&keyword.value));
        let given = call.arguments.args.iter().filter(|text| !is_typed(text)).map(literal);
        let text = given.chain(named.map(Some)).collect::<Option<Vec<_>>>()?.join("\n");
        if call.arguments.args.is_empty() && text.is_empty() {
            return None;
        }
        let words = || text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let reaches_all = |word| is_among(REACHING_ALL, word) || is_among("exec eval run store pylab", word);
        if words().any(reaches_all) || text.contains("import *") {
            return None;
        }
        let may_assign = text.contains('=') || words().any(|word| is_among("class def del for import with", word));
        let fault = || runs_text(runner);
        let mut parts = Vec::new();
        for word in words() {
            if !self.is_variable(word) {
                continue;
            }
            parts.push(self.read(word, call));
            let is_only_called = text.matches(word).count() == text.matches(&format!("{word}(")).count();
            if may_assign
                && (!is_only_called || text.contains(&format!("def {word}")))
                && let Some(variable) = self.bind(word, self.span(call))
            {
                let value = self.foreign(call, fault(), Access::Changes);
                parts.push(Expression { kind: E::Walrus(variable, Box::new(value)), span: self.span(call) });
            }
        }
        Some(self.unsupported(&*call.func, fault(), StandsFor::ForeignCall, parts).kind)
    }
}

fn runs_text(runner: &str) -> Fault {
    fault!("`{runner}` is not available in a model").help("write the code out as ordinary statements")
}
