//! The user's own modules: files beside the model. Each has a namespace, and runs where it is first imported.

use super::bindings::{Binding, Bindings};
use super::imports::{Imported, imports, is_within, make_absolute};
use super::parser::suite;
use super::tree::Variable;
use super::{Lowering, Namespace, Part, STACK, is_main_test};
use crate::model::diagnostic::{Fallible, Span, fault};
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// The files beside the model.
#[derive(Default)]
pub struct Files {
    files: Vec<File>,
    /// The names that something may assign after their module has run. An import of one takes a copy.
    rebound: FxHashSet<String>,
}

struct File {
    module: String,
    start: u32,
    bindings: Arc<Bindings>,
    /// It is taken when the file is first imported.
    suite: Option<Vec<Stmt>>,
}

/// What some code imports, anywhere in it, and what it assigns through an import.
#[derive(Default)]
struct Mentions {
    /// With the packages round them, and with members that may be modules too.
    modules: Vec<String>,
    bound: FxHashSet<String>,
    /// For `config.size = 3`, the first name and the last.
    assigned: Vec<(String, String)>,
}

impl Mentions {
    fn of<'a>(statements: impl IntoIterator<Item = &'a Stmt>) -> Self {
        let mut mentions = Self::default();
        statements.into_iter().for_each(|statement| mentions.visit_stmt(statement));
        mentions
    }
}

impl<'a> Visitor<'a> for Mentions {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let names: Vec<String> = match statement {
            Stmt::Import(import) => import.names.iter().map(|alias| alias.name.to_string()).collect(),
            Stmt::ImportFrom(ast::StmtImportFrom { module: Some(module), level: 0, names, .. }) => {
                names.iter().map(|alias| format!("{module}.{}", alias.name)).collect()
            }
            _ => return visitor::walk_stmt(self, statement),
        };
        for name in names {
            let ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]).take(MOST_LEVELS);
            self.modules.extend(ends.map(|end| name[..end].to_string()));
        }
        self.bound.extend(imports(statement).into_iter().map(|(name, _)| name));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if let Expr::Attribute(attribute) = expression
            && !attribute.ctx.is_load()
        {
            let mut first = &*attribute.value;
            while let Expr::Attribute(inner) = first {
                first = &inner.value;
            }
            self.assigned.extend(first.as_name_expr().map(|name| (name.id.to_string(), attribute.attr.to_string())));
        }
        visitor::walk_expr(self, expression);
    }
}

/// The most folders round a file, and the most files that are followed through `import *`.
const MOST_LEVELS: usize = 20;

/// The names of the modules that the file with this path may import, each after its package.
pub fn imported_modules(path: &str, text: &str) -> Vec<String> {
    stacker::maybe_grow(STACK / 2, STACK, || {
        let mut suite = suite(Part { text, start: 0 }, false).unwrap_or_default();
        make_absolute(&mut suite, path);
        Mentions::of(&suite).modules
    })
}

impl Files {
    /// Reads the files, each with its path, and writes out each `import *` of one, in the model's own code too.
    pub fn new(parts: &[(&str, Part<'_>)], own: [&mut Vec<Stmt>; 2], is_checked: bool) -> Fallible<Self> {
        let mut files = Self::default();
        if parts.is_empty() {
            return Ok(files);
        }
        for &(path, part) in parts {
            let mut suite = without_main_block(suite(part, is_checked)?);
            make_absolute(&mut suite, path);
            let module = path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
            files.files.push(File { module, start: part.start, bindings: Arc::default(), suite: Some(suite) });
        }
        let mut done = FxHashSet::default();
        (0..files.files.len()).for_each(|index| files.bind(index, &mut done, 0));
        let mut rebound = FxHashSet::default();
        let own = own.map(|suite| {
            make_absolute(suite, "");
            files.visit_body(suite);
            &*suite
        });
        for suite in files.files.iter().flat_map(|file| &file.suite).chain(own) {
            let Mentions { bound, assigned, .. } = Mentions::of(suite);
            rebound.extend(assigned.into_iter().filter(|(first, _)| bound.contains(first)).map(|(_, last)| last));
        }
        rebound.extend(files.files.iter().flat_map(|file| file.bindings.global_in_functions.iter().cloned()));
        files.rebound = rebound;
        for index in 0..files.files.len() {
            let bindings = Bindings::of(files.files[index].suite.iter().flatten());
            files.files[index].bindings = Arc::new(files.with_copies(bindings));
        }
        Ok(files)
    }

    /// Finds the names of a file, after those of the files that it may take with a star.
    fn bind(&mut self, index: usize, done: &mut FxHashSet<usize>, depth: usize) {
        if depth > MOST_LEVELS || !done.insert(index) {
            return;
        }
        let mut suite = self.files[index].suite.take().unwrap_or_default();
        self.files[index].bindings = Arc::new(Bindings::of(&suite));
        for module in Mentions::of(&suite).modules {
            if let Some(other) = module.strip_suffix(".*").and_then(|module| self.position(module)) {
                self.bind(other, done, depth + 1);
            }
        }
        self.visit_body(&mut suite);
        self.files[index].bindings = Arc::new(Bindings::of(&suite));
        self.files[index].suite = Some(suite);
    }

    fn position(&self, module: &str) -> Option<usize> {
        self.files.iter().position(|file| file.module == module)
    }

    /// Whether a file holds this module, or one inside it.
    pub fn has_module(&self, module: &str) -> bool {
        self.files.iter().any(|file| is_within(&file.module, module))
    }

    pub fn namespace(&self, module: &str) -> Option<Namespace> {
        let bindings = Arc::clone(&self.files[self.position(module)?].bindings);
        Some(Namespace { module: Some(module.into()), library: None, bindings, frames: Arc::default() })
    }

    /// Makes a variable of each import that could come to differ from the name in its module.
    pub fn with_copies(&self, mut bindings: Bindings) -> Bindings {
        for (own, binding) in &mut bindings.names {
            if let Binding::Imported(Imported::From(module, name)) = binding
                && self.position(module).is_some()
                && (self.rebound.contains(name)
                    || self.rebound.contains(own)
                    || bindings.global_in_functions.contains(own))
            {
                *binding = Binding::Variable;
            }
        }
        bindings
    }
}

/// Writes out each `import *` of one of the files.
impl Transformer for Files {
    fn visit_stmt(&self, statement: &mut Stmt) {
        let Stmt::ImportFrom(ast::StmtImportFrom { module: Some(module), level: 0, names, .. }) = statement else {
            return transformer::walk_stmt(self, statement);
        };
        if let ([star], Some(index)) = (&names[..], self.position(module))
            && &star.name == "*"
        {
            let File { bindings, suite, .. } = &self.files[index];
            let public = || bindings.names.keys().map(String::as_str).filter(|name| !name.starts_with('_')).collect();
            let exported: Vec<&str> = suite.iter().flatten().rev().find_map(listed_in_all).unwrap_or_else(public);
            let alias = |name| ast::Alias { name: ast::Identifier::new(name, star.range), ..star.clone() };
            *names = exported.into_iter().map(alias).collect();
        }
    }

    fn visit_expr(&self, _: &mut Expr) {}
}

/// The names in `__all__ = ["a", "b"]`.
fn listed_in_all(statement: &Stmt) -> Option<Vec<&str>> {
    let line = statement.as_assign_stmt()?;
    line.targets[0].as_name_expr().filter(|name| name.id == "__all__")?;
    let (Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. })) = &*line.value else {
        return None;
    };
    elts.iter().map(|name| Some(name.as_string_literal_expr()?.value.to_str())).collect()
}

fn without_main_block(mut suite: Vec<Stmt>) -> Vec<Stmt> {
    suite.retain_mut(|statement| match statement {
        Stmt::If(block) if is_main_test(&block.test) => {
            block.body.clear();
            !block.elif_else_clauses.is_empty()
        }
        _ => true,
    });
    suite
}

impl Lowering {
    /// Lowers the files that a statement is the first to import. One that a function imports runs before the `def`.
    pub(super) fn run_imports(&mut self, statement: &Stmt) {
        if self.beside.files.is_empty() {
            return;
        }
        for module in Mentions::of([statement]).modules {
            let (Some(index), Some(namespace)) = (self.beside.position(&module), self.beside.namespace(&module)) else {
                continue;
            };
            let Some(suite) = self.beside.files[index].suite.take() else { continue };
            let (outer, offset) = (std::mem::replace(&mut self.namespace, namespace), self.offset);
            stacker::maybe_grow(STACK / 2, STACK, || self.top_level(&suite, self.beside.files[index].start));
            (self.namespace, self.offset) = (outer, offset);
        }
    }

    /// An import from one of the files as a statement for each name, so that one unknown value spares the others.
    pub(super) fn split_import(&self, statement: &Stmt) -> Option<Vec<Stmt>> {
        let import = statement.as_import_from_stmt()?;
        self.beside.position(import.module.as_deref()?)?;
        let without_names = ast::StmtImportFrom { names: Vec::new(), ..import.clone() };
        let single = |alias: &ast::Alias| ast::StmtImportFrom { names: vec![alias.clone()], ..without_names.clone() };
        Some(import.names.iter().map(single).map(Stmt::ImportFrom).collect())
    }

    /// The global that a name in one of the files is, unless it is an import there too.
    pub(super) fn global_beside(&mut self, module: &str, name: &str) -> Option<u32> {
        let namespace = self.beside.namespace(module).filter(|_| self.namespace.library.is_none())?;
        let is_import = matches!(namespace.bindings.names.get(name), Some(Binding::Imported(_)));
        (namespace.binds(name) && !is_import).then(|| self.global_in(&namespace, name))
    }

    /// The variable that a target such as `config.size` is. Assigning to a library's member is noted as a patch.
    pub(super) fn variable_in_module(&mut self, attribute: &ast::ExprAttribute, span: Span) -> Option<Variable> {
        let outer = self.dotted(&attribute.value)?;
        let Imported::Module(module) = self.followed(&outer) else { return None };
        let Some(global) = self.global_beside(&module, &attribute.attr) else {
            let fault = fault!("a model cannot change this name of `{module}`").help("use a variable of your own");
            self.module.patches.extend(self.has_module(&module).then(|| (attribute.attr.to_string(), fault.at(span))));
            return None;
        };
        // An update such as `+=` reads it too.
        self.uses().reads.entry(global).or_insert(span);
        self.uses().binds.entry(global).or_insert(span);
        Some(Variable::Global(global))
    }

    /// Notes the globals that the model's own file knows by the names that it imports.
    pub(super) fn note_aliases(&mut self) {
        for (own, binding) in &Arc::clone(&self.namespace.bindings).names {
            if let Binding::Imported(imported @ Imported::From(module, _)) = binding
                && self.beside.has_module(module)
                && let Imported::From(module, name) = self.followed(imported)
                && let Some(global) = self.global_beside(&module, &name)
            {
                self.module.aliases.push((own.clone(), global));
            }
        }
    }
}
