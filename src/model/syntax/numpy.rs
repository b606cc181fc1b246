//! Brings in the Python code that NumPy's built-ins pass arrays on to, and gives SciPy's draws their sites.

use super::Lowering;
use super::imports::{Imported, is_within};
use super::tree::{Call, Expression, ExpressionKind as E, Variable};
use crate::model::diagnostic::Span;
use crate::model::library::{Builtin, Library, Member};

impl Lowering {
    fn library_variable(&mut self, module: &str, name: &str, span: Span) -> Option<u32> {
        match self.library_value(module, name, span)?.kind {
            E::Variable(Variable::Global(global)) => Some(global),
            _ => None,
        }
    }

    pub(super) fn note_import(&mut self, imported: &Imported) {
        let module = match imported {
            Imported::Member(Member::Library(library)) => library.name(),
            Imported::Member(Member::Function(builtin)) => builtin.library().name(),
            Imported::Member(Member::Number(_)) => "",
            Imported::Module(module) | Imported::From(module, _) => module,
        };
        self.imports_scipy |= is_within(module, "scipy");
        self.imports_numpy |= is_within(module, "numpy") || self.imports_scipy;
    }

    /// For a mention of a built-in, or of a name that a generator has.
    pub(super) fn need_overload(&mut self, builtin: Builtin, span: Span) {
        if let Some(module) = builtin.module_of_overload().filter(|_| self.imports_numpy)
            && let Some(global) = self.library_variable(module, builtin.name(), span)
        {
            self.module.numpy.overloads.insert(builtin, global);
        }
    }

    /// Lowers a dot that only NumPy or SciPy gives a meaning. Any other object is given back.
    pub(super) fn numpy_attribute(&mut self, object: Expression, name: &str, span: Span) -> Result<E, Expression> {
        if self.imports_numpy && SCALAR_METHODS.contains(&name) {
            self.module.numpy.scalar_methods = self.library_variable("numpy._scalars", "ScalarMethods", span);
        }
        if let E::Builtin(builtin, _) = object.kind
            && builtin.library() == Library::Numpy
            && let Some(method) = self.library_value("numpy._reductions", &format!("{}_{name}", builtin.name()), span)
        {
            return Ok(method.kind);
        }
        match Library::Arrays.member("rvs").filter(|_| name == "rvs" && self.imports_scipy && !span.is_library()) {
            Some(rvs) => {
                let callee = self.member(rvs, span);
                Ok(E::Call(Box::new(Call { callee, positional: vec![object], named: Vec::new(), is_decorator: false })))
            }
            None => Err(object),
        }
    }
}

/// The names in python/numpy/_scalars.py.
const SCALAR_METHODS: [&str; 10] = ["all", "any", "astype", "clip", "item", "max", "mean", "min", "round", "sum"];
