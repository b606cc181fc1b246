//! Reads Python into a tree of our own. Only this folder sees the parser's types.
//!
//! What the language lacks is not an error here. It is noted with the top-level statement that holds it,
//! and refused only if the model needs that statement.

mod attributes;
mod beside;
mod bindings;
mod calls;
mod classes;
pub mod comments;
mod embedded;
mod exceptions;
mod expressions;
mod foreign;
mod imports;
pub mod loops;
mod names;
mod nesting;
mod numpy;
mod parser;
mod patterns;
mod record_methods;
mod records;
pub mod selection;
mod statements;
pub mod tree;
mod unsupported;
mod uses;
mod values;
mod walk;
mod written;

pub use beside::imported_modules;
pub use names::undefined;
pub use uses::Uses;
pub use written::PREFIX;

use super::diagnostic::{Fallible, Fault, Span};
use bindings::{Binding, Bindings};
use names::Scope;
use parser::suite;
use ruff_python_ast as ast;
use ruff_text_size::Ranged;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use tree::{Module, Purpose, Statement, TopStatement};

/// The parser's tree is walked and dropped by recursion, as deep as [`nesting::check`] allows.
const STACK: usize = 64 << 20;

/// A text to read, and its first byte among the sources.
#[derive(Clone, Copy, Default)]
pub struct Part<'a> {
    pub text: &'a str,
    pub start: u32,
}

/// All the texts of a model.
#[derive(Clone, Default)]
pub struct Texts<'a> {
    pub file: Part<'a>,
    /// It can use `random`, `math` and the helpers without importing them, and its last expression becomes a `return`.
    pub snippet: Option<Part<'a>>,
    /// The files that it imports, with their paths.
    pub beside: Vec<(&'a str, Part<'a>)>,
    /// The values of `--set` that may be expressions.
    pub values: Vec<Part<'a>>,
    /// A function that has been written to call the trial. It is defined before the file runs.
    pub caller: Option<Part<'a>>,
    /// The loop whose pass is to be the trial. Then nothing after it is read.
    pub own_loop: Option<loops::Wanted<'a>>,
    /// What the trial function is to return, in place of all its outputs.
    pub selection: Option<&'a selection::Selection>,
}

/// Reads the texts as one module. Gives the number of statements before the snippet's too.
///
/// Unless it `is_checked`, anything that the parser can read passes.
pub fn parse(texts: Texts<'_>, is_checked: bool) -> Fallible<(Module, usize)> {
    let Texts { file, snippet, beside, values, caller, own_loop, selection } = texts;
    stacker::maybe_grow(STACK / 2, STACK, || {
        let suite = |part| suite(part, is_checked);
        let (mut file_suite, mut snippet_suite) = (suite(file)?, snippet.map(suite).transpose()?.unwrap_or_default());
        selection.map_or(Ok(()), |selection| selection.apply(file, &mut file_suite))?;
        let beside = beside::Files::new(&beside, [&mut file_suite, &mut snippet_suite], is_checked)?;
        let caller_suite = caller.map(suite).transpose()?.unwrap_or_default();
        let bindings = Bindings::of(file_suite.iter().chain(&snippet_suite).chain(&caller_suite));
        let mut lowering = Lowering::new(beside.with_copies(bindings));
        lowering.beside = beside;
        lowering.top_level(&caller_suite, caller.unwrap_or_default().start);
        lowering.is_rewritten = own_loop.is_some() || selection.is_some();
        match own_loop {
            Some(wanted) => lowering.module.own_loop = Some(lowering.up_to_loop(file, &file_suite, &wanted)?),
            None => lowering.top_level(&file_suite, file.start),
        }
        snippet_suite.iter().for_each(|statement| lowering.run_imports(statement));
        lowering.note_aliases();
        let from_file = lowering.module.statements.len();
        if let Some(snippet) = snippet {
            lowering.in_snippet = true;
            lowering.top_level(&snippet_suite, snippet.start);
            lowering.return_last_expression();
        }
        let imported = lowering.namespace.bindings.names.iter().filter(|(_, binding)| **binding != Binding::Variable);
        lowering.module.imported.extend(imported.map(|(name, _)| name.clone()));
        if snippet.is_some() {
            let members = names::IN_SNIPPETS.into_iter().flat_map(|library| library.members());
            lowering.module.imported.extend(members.map(|(name, _)| name.into()));
        }
        let values: Vec<_> = values.into_iter().filter_map(|value| lowering.value_to_set(value)).collect();
        let mut libraries = lowering.libraries();
        libraries.extend(values);
        let from_file = from_file + libraries.len();
        lowering.module.put_first(libraries);
        lowering.settle_attributes();
        lowering.module.slots = lowering.scopes[0].slots as usize;
        lowering.too_deep.map_or(Ok((lowering.module, from_file)), Err)
    })
}

/// The module-level names of one file.
#[derive(Clone)]
struct Namespace {
    /// The name that it is imported by. The model's own file has none.
    module: Option<String>,
    library: Option<embedded::File>,
    bindings: Arc<Bindings>,
    /// On the way to a loop, the names that are a function's variables, each with the number of its frame.
    frames: Arc<FxHashMap<String, usize>>,
}

impl Namespace {
    fn binds(&self, name: &str) -> bool {
        self.bindings.names.contains_key(name)
            || self.bindings.global_in_functions.iter().any(|own| own == name)
            || name.starts_with(PREFIX)
    }
}

/// The state of turning the parser's tree into ours.
struct Lowering {
    module: Module,
    /// The top level, then each function round the code at hand.
    scopes: Vec<Scope>,
    /// That of the file at hand.
    namespace: Namespace,
    needed: embedded::Needed,
    beside: beside::Files,
    global_numbers: FxHashMap<String, u32>,
    text_numbers: FxHashMap<String, u32>,
    /// The classes round the code at hand, the innermost last.
    classes: Vec<classes::OpenClass>,
    attributes: attributes::Attributes,
    /// The fields of each class so far, by its name. They are `None` where the source does not show them.
    records: FxHashMap<String, Option<record_methods::Record>>,
    /// The length of the methods that have been written for such classes.
    written_bytes: u32,
    /// What the `__qualname__` of a class would start with here.
    qualifier: String,
    now: Uses,
    later: Uses,
    /// The first byte of the text at hand.
    offset: u32,
    in_snippet: bool,
    /// Whether the file has written code in it.
    is_rewritten: bool,
    /// The number of the first function that the top-level statement at hand defines.
    first_function: u32,
    /// Whether an import so far has named that package.
    imports_numpy: bool,
    imports_scipy: bool,
    /// The variable that the expression at hand is assigned to, which names its draws.
    assigned_to: Option<String>,
    depth: u32,
    too_deep: Option<Fault>,
}

impl Lowering {
    fn new(top_bindings: Bindings) -> Self {
        Self {
            module: Module::default(),
            scopes: vec![Scope::default()],
            namespace: Namespace {
                module: None,
                library: None,
                bindings: Arc::new(top_bindings),
                frames: Arc::default(),
            },
            needed: embedded::Needed::default(),
            beside: beside::Files::default(),
            global_numbers: FxHashMap::default(),
            text_numbers: FxHashMap::default(),
            classes: Vec::new(),
            attributes: attributes::Attributes::default(),
            records: FxHashMap::default(),
            written_bytes: 0,
            qualifier: String::new(),
            now: Uses::default(),
            later: Uses::default(),
            offset: 0,
            in_snippet: false,
            is_rewritten: false,
            first_function: 0,
            imports_numpy: false,
            imports_scipy: false,
            assigned_to: None,
            depth: 0,
            too_deep: None,
        }
    }

    fn top_level(&mut self, suite: &[ast::Stmt], offset: u32) {
        self.offset = offset;
        for statement in suite {
            match statement {
                // A model's file is a script, so this block runs. Its statements are picked one by one.
                ast::Stmt::If(block) if is_main_test(&block.test) && self.namespace.module.is_none() => {
                    self.top_level(&block.body, offset);
                }
                _ => {
                    self.run_imports(statement);
                    for single in self.split_import(statement).as_deref().unwrap_or(std::slice::from_ref(statement)) {
                        let top = self.top_statement(single);
                        self.module.statements.push(top);
                    }
                }
            }
        }
    }

    fn top_statement(&mut self, statement: &ast::Stmt) -> TopStatement {
        let statement = self.statement(statement);
        self.finish_top(statement)
    }

    /// Gives a statement all that has been noted since the last one.
    fn finish_top(&mut self, statement: Statement) -> TopStatement {
        let end = self.module.functions.len() as u32;
        let functions = std::mem::replace(&mut self.first_function, end)..end;
        let (now, later) = (std::mem::take(&mut self.now), std::mem::take(&mut self.later));
        TopStatement { statement, now, later, functions, purpose: Purpose::SetUp }
    }

    fn return_last_expression(&mut self) {
        use tree::StatementKind::{Block, Expression, Return};
        if let Some(TopStatement { statement, .. }) = self.module.statements.last_mut() {
            statement.kind = match std::mem::replace(&mut statement.kind, Block(Vec::new())) {
                Expression(value) => Return(value),
                other => other,
            };
        }
    }

    fn span(&self, node: impl Ranged) -> Span {
        Span { start: self.offset + node.start().to_u32(), end: self.offset + node.end().to_u32() }
    }

    /// What the code at hand adds to.
    fn uses(&mut self) -> &mut Uses {
        if self.scopes.iter().any(|scope| scope.runs_later) { &mut self.later } else { &mut self.now }
    }

    /// Goes one level deeper. Gives `None` past the limit, which keeps every later walk of the tree within its stack.
    fn nested<T>(&mut self, span: Span, weight: u32, lower: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth + weight > nesting::MOST_WEIGHT {
            self.too_deep.get_or_insert_with(|| nesting::too_deep().at(span));
            return None;
        }
        self.depth += weight;
        let lowered = lower(self);
        self.depth -= weight;
        Some(lowered)
    }
}

/// `__name__ == "__main__"`
fn is_main_test(test: &ast::Expr) -> bool {
    let ast::Expr::Compare(compare) = test else { return false };
    matches!(
        (&*compare.left, &*compare.ops, &*compare.comparators),
        (ast::Expr::Name(name), [ast::CmpOp::Eq], [ast::Expr::StringLiteral(text)])
            if name.id == "__name__" && text.value.to_str() == "__main__"
    )
}
