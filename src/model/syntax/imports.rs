//! What `import` and `from` bind, and what such a name stands for where it is used.

use super::Lowering;
use super::bindings::Binding;
use super::embedded::{self, File};
use super::foreign::{access_of_member, access_of_module};
use super::tree::{
    Access, Expression, ExpressionKind, StandsFor, Statement, StatementKind, Target, TargetKind, Variable,
};
use crate::mention::{PLOT, SET};
use crate::model::diagnostic::{Fault, fault};
use crate::model::library::{Library, Member};
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

#[derive(Clone, Debug, PartialEq)]
pub enum Imported {
    /// A built-in library, or a member that is built in.
    Member(Member),
    /// Any other module, which the language may lack.
    Module(String),
    /// Any other member, by its module and its name.
    From(String, String),
}

impl Imported {
    fn module(name: &str) -> Self {
        Library::named(name).map_or_else(|| Self::Module(name.into()), |found| Self::Member(Member::Library(found)))
    }

    fn from(module: &str, name: &str) -> Self {
        let member = Library::named(module).and_then(|library| library.member(name));
        member.map_or_else(|| Self::From(module.into(), name.into()), Self::Member)
    }
}

/// Whether a module is this package, or lies inside it.
pub fn is_within(module: &str, package: &str) -> bool {
    module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The names that a model can take from a module.
fn members(module: &str) -> Vec<&'static str> {
    let built_in = Library::named(module).into_iter().flat_map(Library::members).map(|(name, _)| name);
    let mut names: indexmap::IndexSet<_> = built_in.collect();
    names.extend(File::named(module).into_iter().flat_map(File::public_names));
    names.into_iter().collect()
}

fn source(import: &ast::StmtImportFrom) -> String {
    ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |name| name.as_str())
}

/// The names that an `import` or a `from` binds.
pub fn imports(statement: &Stmt) -> Vec<(String, Imported)> {
    match statement {
        Stmt::Import(import) => (import.names.iter())
            .map(|alias| match (&alias.asname, alias.name.split('.').next()) {
                (None, Some(package)) => (package.into(), Imported::module(package)),
                (name, _) => (name.as_ref().unwrap_or(&alias.name).to_string(), Imported::module(&alias.name)),
            })
            .collect(),
        Stmt::ImportFrom(import) => {
            let source = source(import);
            let names: Vec<(&str, &str)> = match &import.names[..] {
                // It brings NumPy's draws, which have the names of Python's but other meanings.
                [star] if &star.name == "*" && source == "pylab" => {
                    members("numpy.random").into_iter().chain(["sample"]).map(|name| (name, name)).collect()
                }
                [star] if &star.name == "*" => members(&source).into_iter().map(|name| (name, name)).collect(),
                named => named.iter().map(|own| (&**own.asname.as_ref().unwrap_or(&own.name), &*own.name)).collect(),
            };
            names.into_iter().map(|(bound, name)| (bound.into(), Imported::from(&source, name))).collect()
        }
        _ => Vec::new(),
    }
}

/// The module of a `from module import *`, unless it is built in. In Python it may bring any further names.
pub fn partly_imported(statement: &Stmt) -> Option<String> {
    let import = statement.as_import_from_stmt().filter(|import| import.names.iter().any(|own| &own.name == "*"))?;
    Some(source(import)).filter(|module| Library::named(module).is_none())
}

/// Writes out the relative imports of the file with this path, such as `games/cards.py`.
pub fn make_absolute(suite: &mut [Stmt], path: &str) {
    // In a model's own package, `.random` is a file, and never the library.
    resolve_relative(suite, path, |name| !name.is_empty() && Library::named(name).is_none());
}

/// The same for a file of our libraries, where `.` may well be `numpy`.
pub fn make_absolute_in_library(suite: &mut [Stmt], path: &str) {
    resolve_relative(suite, path, |_| true);
}

fn resolve_relative(suite: &mut [Stmt], path: &str, may_be_meant: fn(&str) -> bool) {
    struct Folders<'a>(Vec<&'a str>, fn(&str) -> bool);
    impl Transformer for Folders<'_> {
        fn visit_stmt(&self, statement: &mut Stmt) {
            match statement {
                Stmt::ImportFrom(import) if (1..=self.0.len() + 1).contains(&(import.level as usize)) => {
                    let package = self.0[..self.0.len() + 1 - import.level as usize].iter().copied();
                    let name = package.chain(import.module.as_deref()).collect::<Vec<_>>().join(".");
                    if self.1(&name) {
                        import.module = Some(ast::Identifier::new(name, import.range));
                        import.level = 0;
                    }
                }
                _ => transformer::walk_stmt(self, statement),
            }
        }

        fn visit_expr(&self, _: &mut Expr) {}
    }
    let folders = path.rsplit_once('/').map_or(Vec::new(), |(folders, _)| folders.split('/').collect());
    Folders(folders, may_be_meant).visit_body(suite);
}

impl Lowering {
    /// A name that is only ever imported is resolved where it is used. Any other is a variable, and is set here.
    pub(super) fn import(&mut self, statement: &Stmt) -> StatementKind {
        let (span, mut kinds) = (self.span(statement), Vec::new());
        for (name, imported) in imports(statement) {
            self.note_import(&imported);
            if let Some(variable) = self.bind(&name, span) {
                let target = Target { kind: TargetKind::Variable(variable), span };
                kinds.push(StatementKind::Assign(vec![target], self.imported(&imported, statement)));
            }
        }
        if let Some(module) = partly_imported(statement).filter(|module| File::named(module).is_none()) {
            let help = "import what you need by name, or do so before the values are set";
            let lacking =
                self.unsupported(statement, foreign_module(&module).help(help), StandsFor::StarImport, vec![]);
            kinds.push(StatementKind::Expression(lacking));
        }
        StatementKind::Block(kinds.into_iter().map(|kind| Statement { kind, span }).collect())
    }

    /// Whether the user has a package with the name that this module starts with. That hides a library.
    fn is_beside(&self, module: &str) -> bool {
        self.namespace.library.is_none() && self.beside.has_module(module.split('.').next().unwrap_or(module))
    }

    pub(super) fn has_module(&self, module: &str) -> bool {
        if self.is_beside(module) { self.beside.has_module(module) } else { embedded::has_module(module) }
    }

    /// Follows a name through the modules that only pass it on.
    pub(super) fn followed(&self, imported: &Imported) -> Imported {
        let in_library = self.namespace.library.is_some();
        let (mut imported, mut may_be_private) = (imported.clone(), in_library);
        // Two of the user's files may each take a name from the other.
        for _ in 0..100 {
            let Imported::From(module, name) = &imported else { break };
            let is_beside = self.is_beside(module);
            let binding = if is_beside {
                self.beside.namespace(module).and_then(|namespace| namespace.bindings.names.get(name).cloned())
            } else {
                let file = File::named(module).filter(|file| may_be_private || file.is_public(name));
                file.and_then(|file| file.binding(name).cloned())
            };
            let inner = format!("{module}.{name}");
            imported = match binding {
                _ if in_library
                    && module == "builtins"
                    && let Some(member) = Library::Builtins.member(name) =>
                {
                    Imported::Member(member)
                }
                Some(Binding::Variable) => break,
                Some(Binding::Imported(next)) if next != imported => next,
                _ if self.has_module(&inner) => Imported::module(&inner),
                _ => break,
            };
            may_be_private = !is_beside;
        }
        imported
    }

    pub(super) fn imported(&mut self, imported: &Imported, node: impl Ranged) -> Expression {
        let (span, followed) = (self.span(&node), self.followed(imported));
        let (fault, access) = match &followed {
            Imported::Member(member) => return self.member(*member, span),
            Imported::Module(module) if self.has_module(module) => {
                let fault = fault!("the module `{module}` cannot be used as a value in a model");
                let access = if self.is_beside(module) { Access::Everything } else { Access::Changes };
                (fault.help(format!("name one of its members, as in `{module}.NAME`")), access)
            }
            Imported::Module(module) => (foreign_module(module), access_of_module(module)),
            Imported::From(module, name) if self.is_beside(module) => {
                if let Some(global) = self.global_beside(module, name) {
                    self.uses().reads.entry(global).or_insert(span);
                    return Expression { kind: ExpressionKind::Variable(Variable::Global(global)), span };
                }
                let bindings = self.beside.namespace(module).map(|namespace| namespace.bindings).unwrap_or_default();
                let fault = fault!("`{module}` has no `{name}`").help("define it there");
                (fault.suggest(name, bindings.names.keys().map(String::as_str)), Access::Changes)
            }
            Imported::From(module, name) => {
                let is_visible = self.namespace.library.is_some()
                    || followed != *imported
                    || name.contains("__")
                    || File::named(module).is_some_and(|file| file.is_public(name));
                if is_visible && let Some(value) = self.library_value(module, name, span) {
                    return value;
                }
                match Library::named(module) {
                    Some(library) => (missing_member(library, name), Access::Reads),
                    None => (missing_from(module, name), access_of_member(access_of_module(module), name)),
                }
            }
        };
        self.foreign(node, fault, access)
    }

    /// What an expression such as `scipy.stats` names, if its first part is an import and the rest are modules.
    pub(super) fn dotted(&mut self, expression: &Expr) -> Option<Imported> {
        let (mut names, mut first) = (Vec::new(), expression);
        while let Expr::Attribute(attribute) = first {
            names.push(attribute.attr.as_str());
            first = &attribute.value;
        }
        let first = self.import_named(&first.as_name_expr()?.id)?;
        names.into_iter().rev().try_fold(first, |outer, name| self.inside(&outer, name))
    }

    /// What a dot after a module gives, unless the language lacks the whole module.
    fn inside(&self, outer: &Imported, name: &str) -> Option<Imported> {
        match self.followed(outer) {
            Imported::Member(Member::Library(library)) => Some(Imported::from(library.name(), name)),
            Imported::Module(module) if module == "builtins" && self.namespace.library.is_none() => None,
            Imported::Module(module) if module == "builtins" || self.has_module(&module) => {
                Some(Imported::From(module, name.into()))
            }
            // A function has no attributes, so a library defines `chain.from_iterable` as `_chain__from_iterable`.
            Imported::From(module, function) => {
                let own = format!("_{function}__{name}");
                File::named(&module)?.binding(&own).map(|_| Imported::From(module, own))
            }
            _ => None,
        }
    }

    /// Lowers a dot after a module. Gives `None` for any other dot, and for a member that is built in.
    pub(super) fn member_of_module(&mut self, attribute: &ast::ExprAttribute) -> Option<Expression> {
        let module = self.dotted(&attribute.value)?;
        let member = self.inside(&module, &attribute.attr).filter(|member| !matches!(member, Imported::Member(_)))?;
        if attribute.attr.as_str() == "RandomState" {
            let span = self.span(attribute);
            self.uses().seeds.push(span);
        }
        Some(self.imported(&member, attribute))
    }
}

/// For a member of a module that is not built in.
fn missing_from(module: &str, name: &str) -> Fault {
    let known = members(module);
    if known.is_empty() {
        return foreign_module(module);
    }
    let fault = fault!("`{module}.{name}` is not available in a model");
    match module {
        "time" => fault.help("a model has no clock; remove the call"),
        _ => fault.help(format!("it has {}", known.join(", "))).suggest(name, known),
    }
}

pub fn missing_member(library: Library, name: &str) -> Fault {
    let fault = fault!("`{}.{name}` is not available in a model", library.name());
    if (library, name) == (Library::Random, "SystemRandom") {
        return fault.help("use `random.Random()`, or the module's own functions");
    }
    let known = members(library.name());
    let help = match library {
        Library::Numpy => "write it out with NumPy's everyday functions, or with a loop".into(),
        _ => format!("it has {}", known.join(", ")),
    };
    fault.help(help).suggest(name, known)
}

fn foreign_module(module: &str) -> Fault {
    let help: &str = match module.split('.').next().unwrap_or("") {
        "matplotlib" | "pylab" | "seaborn" | "plotly" => &format!("return the value, and draw it with {PLOT}"),
        "datetime" => "a model has no clock; remove the call",
        "os" | "sys" => {
            &format!("a model has no files or arguments; pass values with {SET}, and end a trial with `return`")
        }
        "secrets" => "use `random`",
        _ => {
            "a model can import its own .py files from beside it, NumPy, and the parts of the standard library that compute"
        }
    };
    fault!("the module `{module}` is not available in a model").help(help)
}
