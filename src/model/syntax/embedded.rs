//! Lowers what a model uses of the libraries that are written in Python.
//!
//! A file is parsed when one of its names is first used, and only the statements that define such names are lowered.

use super::bindings::{Binding, Bindings};
use super::imports::{Imported, is_within, make_absolute_in_library};
use super::tree::{Expression, ExpressionKind, TopStatement, Variable};
use super::{Lowering, Namespace, Uses};
use crate::model::diagnostic::Span;
use crate::model::python::FILES;
use ruff_python_ast::{PySourceType, Stmt};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock, OnceLock};

/// The room for each file among the spans of libraries.
const MOST_BYTES: u32 = 1 << 17;

static CONTENTS: [OnceLock<Content>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];

/// One of the [`FILES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct File(usize);

struct Content {
    suite: Vec<Stmt>,
    bindings: Arc<Bindings>,
}

/// What has been lowered of the libraries, and what is yet to be.
#[derive(Default)]
pub struct Needed {
    /// Names, each with the place in the model that led to it.
    waiting: Vec<(File, String, Span)>,
    /// By the file and the place in it.
    lowered: BTreeMap<(File, usize), TopStatement>,
    /// The place in the model that led to the statement at hand.
    origin: Span,
}

/// The name of the module that each file holds.
static MODULES: LazyLock<Vec<String>> = LazyLock::new(|| {
    FILES.iter().map(|(path, _)| path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".")).collect()
});

/// Whether a file holds this module, or one inside it.
pub fn has_module(module: &str) -> bool {
    MODULES.iter().any(|own| is_within(own, module))
}

impl File {
    pub fn named(module: &str) -> Option<Self> {
        MODULES.iter().position(|own| own == module).map(Self)
    }

    pub fn module(self) -> String {
        MODULES[self.0].clone()
    }

    fn content(self) -> &'static Content {
        CONTENTS[self.0].get_or_init(|| {
            let (path, text) = FILES[self.0];
            let parsed = ruff_python_parser::parse_unchecked_source(text, PySourceType::Python);
            let mut suite: Vec<Stmt> = parsed.into_suite().into_iter().collect();
            make_absolute_in_library(&mut suite, path);
            Content { bindings: Arc::new(Bindings::of(&suite)), suite }
        })
    }

    pub fn binding(self, name: &str) -> Option<&'static Binding> {
        self.content().bindings.names.get(name)
    }

    /// Whether a model may use this name: one without an underscore that the file defines, or takes from its package.
    pub fn is_public(self, name: &str) -> bool {
        let package = MODULES[self.0].split('.').next().unwrap_or("");
        match self.binding(name).filter(|_| !name.starts_with('_')) {
            Some(Binding::Variable) => true,
            Some(Binding::Imported(Imported::From(module, _))) => is_within(module, package),
            _ => false,
        }
    }

    pub fn public_names(self) -> impl Iterator<Item = &'static str> {
        self.content().bindings.names.keys().map(String::as_str).filter(move |name| self.is_public(name))
    }

    pub fn namespace(self) -> Namespace {
        Namespace {
            module: Some(self.module()),
            library: Some(self),
            bindings: Arc::clone(&self.content().bindings),
            frames: Arc::default(),
        }
    }

    fn first_byte(self) -> u32 {
        Span::LIBRARIES + self.0 as u32 * MOST_BYTES
    }
}

fn defines(statement: &Stmt, name: &str) -> bool {
    match statement {
        Stmt::FunctionDef(function) => function.name.as_str() == name,
        Stmt::ClassDef(class) => class.name.as_str() == name,
        Stmt::Assign(_) | Stmt::AnnAssign(_) => Bindings::of([statement]).names.contains_key(name),
        _ => false,
    }
}

impl Lowering {
    /// Any name of a library's file, even a private one or one that a built-in member hides.
    pub(super) fn library_value(&mut self, module: &str, name: &str, span: Span) -> Option<Expression> {
        let file = File::named(module)?;
        match file.binding(name)? {
            Binding::Variable => {
                let global = self.global_in(&file.namespace(), name);
                self.need(file, name, span);
                self.uses().reads.entry(global).or_insert(span);
                Some(Expression { kind: ExpressionKind::Variable(Variable::Global(global)), span })
            }
            Binding::Imported(Imported::From(inner, own)) if inner != module => self.library_value(inner, own, span),
            Binding::Imported(_) => None,
        }
    }

    /// Notes that the code at hand uses a name which this file defines.
    pub(super) fn need(&mut self, file: File, name: &str, span: Span) {
        let origin = if span.is_library() { self.needed.origin } else { span };
        self.needed.waiting.push((file, name.into(), origin));
    }

    /// Lowers all that the model needs of the libraries. Gives the statements in an order in which they can run.
    pub(super) fn libraries(&mut self) -> Vec<TopStatement> {
        let mut done = BTreeSet::new();
        self.in_snippet = false;
        while !self.needed.waiting.is_empty() {
            for (file, name, origin) in std::mem::take(&mut self.needed.waiting) {
                if !done.insert((file, name.clone())) {
                    continue;
                }
                (self.namespace, self.offset, self.needed.origin) = (file.namespace(), file.first_byte(), origin);
                for (place, statement) in file.content().suite.iter().enumerate() {
                    if defines(statement, &name) && !self.needed.lowered.contains_key(&(file, place)) {
                        let top = self.top_statement(statement);
                        self.module.origins.push((top.statement.span, origin));
                        self.needed.lowered.insert((file, place), top);
                    }
                }
            }
        }
        in_order(std::mem::take(&mut self.needed.lowered).into_values().collect())
    }
}

/// Puts each statement after those that define what it reads, and what the functions that it may call read.
fn in_order(statements: Vec<TopStatement>) -> Vec<TopStatement> {
    let mut makers: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (index, top) in statements.iter().enumerate() {
        top.now.binds.keys().for_each(|&global| makers.entry(global).or_default().push(index));
    }
    let makers_of = |uses: &Uses| -> Vec<usize> {
        uses.reads.keys().filter_map(|global| makers.get(global)).flatten().copied().collect()
    };
    let now: Vec<_> = statements.iter().map(|top| makers_of(&top.now)).collect();
    let later: Vec<_> = statements.iter().map(|top| makers_of(&top.later)).collect();
    let reached_from = |start: usize| {
        let (mut found, mut waiting) = (BTreeSet::new(), now[start].clone());
        while let Some(index) = waiting.pop() {
            if index != start && found.insert(index) {
                waiting.extend(now[index].iter().chain(&later[index]));
            }
        }
        found
    };
    let wanted: Vec<BTreeSet<usize>> = (0..statements.len()).map(reached_from).collect();
    let mut left: BTreeMap<usize, TopStatement> = statements.into_iter().enumerate().collect();
    let mut ordered = Vec::new();
    while !left.is_empty() {
        // In a circle, as when a class's method mentions its subclass, only what is read at once can come first.
        let unmet = |index: &&usize| {
            let is_blocked = now[**index].iter().any(|other| other != *index && left.contains_key(other));
            (is_blocked, wanted[**index].iter().filter(|other| left.contains_key(other)).count())
        };
        let next = left.keys().find(|index| unmet(index) == (false, 0)).or_else(|| left.keys().min_by_key(unmet));
        ordered.extend(next.copied().and_then(|index| left.remove(&index)));
    }
    ordered
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(file: File, span: Span) -> String {
        let (path, text) = FILES[file.0];
        format!("{path}:{}", text[..(span.start - file.first_byte()) as usize].matches('\n').count() + 1)
    }

    #[test]
    fn every_definition_is_in_the_language() {
        let mut lowering = Lowering::new(Bindings::default());
        for (index, (path, text)) in FILES.iter().enumerate() {
            assert!(ruff_python_parser::parse_module(text).is_ok() && text.len() < MOST_BYTES as usize, "{path}");
            // A private name may serve only annotations, so it counts only if something uses it.
            for name in File(index).public_names() {
                lowering.library_value(&File(index).module(), name, Span::default());
            }
        }
        let mut faults = Vec::new();
        for top in lowering.libraries() {
            let file = File(((top.statement.span.start - Span::LIBRARIES) / MOST_BYTES) as usize);
            for uses in [&top.now, &top.later] {
                let place = line(file, top.statement.span);
                faults.extend(uses.refusals.iter().map(|fault| format!("under {place}: {}", fault.message())));
                let globals =
                    uses.reads.iter().map(|(&global, &span)| (&lowering.module.globals[global as usize], span));
                let undefined = globals.filter(|(global, _)| !global.is_bound);
                faults.extend(undefined.map(|(global, span)| format!("{}: no {}", line(file, span), global.name)));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
