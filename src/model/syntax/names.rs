//! Resolves names to variables and to the members of libraries.

use super::bindings::{Binding, Bindings};
use super::embedded::{self, File};
use super::foreign::{access_of_builtin, access_of_member};
use super::imports::Imported;
use super::tree::{Body, Expression, ExpressionKind, Function, Global, Module, Site, Variable};
use super::{Lowering, Namespace};
use crate::mention::SET;
use crate::model::diagnostic::{Fault, Span, fault};
use crate::model::library::{Behaviour, Library, Member, Signature};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};

/// A snippet can use the members of these without importing them.
pub const IN_SNIPPETS: [Library; 3] = [Library::Helpers, Library::Random, Library::Math];

/// The top level, or one function.
#[derive(Default)]
pub struct Scope {
    /// False for the top level, and for a generator expression, which is used on the spot.
    pub runs_later: bool,
    pub slots: u32,
    names: FxHashMap<String, Meaning>,
    /// The variables of the comprehensions that are open, the innermost last.
    pub shadowing: Vec<(String, u32)>,
    captures: Vec<(u32, u32)>,
    /// The branches and loops that are open.
    pub blocks: u32,
    /// Its first `yield`, which makes it a generator.
    pub yields: Option<Fault>,
    /// The slots that have been read so far.
    read: FxHashSet<u32>,
    /// The slots that are sure to be assigned before they are read.
    overwritten: Vec<(u32, Span)>,
}

#[derive(Clone)]
enum Meaning {
    Slot(u32),
    Global,
    Imported(Imported),
}

impl Scope {
    pub fn new_slot(&mut self) -> u32 {
        self.slots += 1;
        self.slots - 1
    }
}

impl Lowering {
    pub(super) fn scope(&mut self) -> &mut Scope {
        let innermost = self.scopes.len() - 1;
        &mut self.scopes[innermost]
    }

    /// Lowers a function's body in a scope of its own, and gives the function's number.
    pub(super) fn function(
        &mut self,
        (name, span): (&str, Span),
        (signature, rest): (Signature, Vec<&str>),
        bindings: Option<Bindings>,
        lower: impl FnOnce(&mut Self) -> Body,
    ) -> u32 {
        let mut scope = Scope { runs_later: bindings.is_some(), ..Scope::default() };
        for parameter in signature.names().chain(rest) {
            let slot = scope.new_slot();
            scope.names.insert(parameter.into(), Meaning::Slot(slot));
        }
        let inputs = scope.slots as usize;
        let bindings = self.beside.with_copies(bindings.unwrap_or_default());
        scope.names.extend(bindings.declared_global.into_iter().map(|name| (name, Meaning::Global)));
        for (name, binding) in bindings.names {
            if !scope.names.contains_key(&name) && !bindings.declared_nonlocal.contains(&name) {
                let meaning = match binding {
                    Binding::Variable => Meaning::Slot(scope.new_slot()),
                    Binding::Imported(imported) => Meaning::Imported(imported),
                };
                scope.names.insert(name, meaning);
            }
        }
        self.scopes.push(scope);
        let body = lower(self);
        let Scope { slots, captures, names, mut overwritten, .. } = self.scopes.pop().unwrap_or_default();
        overwritten.retain(|&(slot, _)| (slot as usize) < signature.parameters.len());
        self.module.locals.push((span, names.into_keys().collect()));
        let function = Function {
            name: name.into(),
            span,
            signature,
            inputs,
            is_method: false,
            yields: matches!(&body, Body::Statements(body) if body.iter().any(super::tree::Statement::yields)),
            slots: slots as usize,
            captures,
            body,
            overwritten,
        };
        self.module.functions.push(function);
        self.module.functions.len() as u32 - 1
    }

    /// What a name means in one of the scopes. A variable of an outer function is captured on the way.
    fn meaning(&mut self, level: usize, name: &str) -> Meaning {
        let scope = &self.scopes[level];
        if let Some(&(_, slot)) = scope.shadowing.iter().rfind(|(own, _)| own == name) {
            return Meaning::Slot(slot);
        }
        if let Some(meaning) = scope.names.get(name) {
            return meaning.clone();
        }
        match level.checked_sub(1).map(|outer| self.meaning(outer, name)) {
            None | Some(Meaning::Global) => match self.namespace.bindings.names.get(name) {
                Some(Binding::Imported(imported)) => Meaning::Imported(imported.clone()),
                _ => Meaning::Global,
            },
            Some(Meaning::Slot(outer)) => {
                self.scopes[level - 1].read.insert(outer);
                let scope = &mut self.scopes[level];
                let slot = scope.new_slot();
                scope.captures.push((outer, slot));
                scope.names.insert(name.into(), Meaning::Slot(slot));
                Meaning::Slot(slot)
            }
            Some(imported) => imported,
        }
    }

    fn is_bound_at_top(&self, name: &str) -> bool {
        self.namespace.binds(name)
    }

    fn global(&mut self, name: &str) -> u32 {
        self.global_in(&self.namespace.clone(), name)
    }

    pub(super) fn global_in(&mut self, namespace: &Namespace, name: &str) -> u32 {
        let full_name = namespace.module.as_ref().map_or_else(|| name.into(), |module| format!("{module}.{name}"));
        let frame = namespace.frames.get(name).filter(|&&frame| frame > 0);
        let key = frame.map_or_else(|| full_name.clone(), |frame| format!("{name} {frame}"));
        if let Some(&number) = self.global_numbers.get(&key) {
            return number;
        }
        let preset = match Library::Builtins.member(name) {
            Some(Member::Function(builtin)) => Some(builtin),
            _ => None,
        };
        let number = self.module.globals.len() as u32;
        let (is_bound, is_library) = (namespace.binds(name), namespace.library.is_some());
        self.module.globals.push(Global { name: full_name, preset, is_bound, is_library });
        self.global_numbers.insert(key, number);
        number
    }

    /// The variable to store to. `None` for a name that is only ever imported, which needs no storing.
    pub(super) fn bind(&mut self, name: &str, span: Span) -> Option<Variable> {
        match self.meaning(self.scopes.len() - 1, name) {
            Meaning::Slot(slot) => {
                let scope = self.scope();
                if scope.blocks == 1 && !scope.read.contains(&slot) {
                    scope.overwritten.push((slot, span));
                }
                Some(Variable::Local(slot))
            }
            Meaning::Global => {
                let global = self.global(name);
                self.uses().binds.entry(global).or_insert(span);
                Some(Variable::Global(global))
            }
            Meaning::Imported(_) => None,
        }
    }

    /// Whether the file gives this name a value, other than by an import.
    pub(super) fn is_variable(&mut self, name: &str) -> bool {
        match self.meaning(self.scopes.len() - 1, name) {
            Meaning::Slot(_) => true,
            Meaning::Global => self.is_bound_at_top(name),
            Meaning::Imported(_) => false,
        }
    }

    pub(super) fn read(&mut self, name: &str, node: impl Ranged) -> Expression {
        let span = self.span(&node);
        let variable = match self.meaning(self.scopes.len() - 1, name) {
            Meaning::Slot(slot) => {
                self.scope().read.insert(slot);
                Variable::Local(slot)
            }
            Meaning::Imported(imported) => return self.imported(&imported, node),
            Meaning::Global => {
                if !self.is_bound_at_top(name) {
                    if name == "__name__" {
                        let module = self.namespace.module.clone();
                        return Expression { kind: self.text(module.as_deref().unwrap_or("__main__")), span };
                    }
                    if let Some(member) = Library::Builtins.member(name).or(self.without_import(name)) {
                        return self.member(member, span);
                    }
                    if File::named("builtins").is_some_and(|file| file.is_public(name))
                        && let Some(value) = self.library_value("builtins", name, span)
                    {
                        return value;
                    }
                    if let Some(fault) = missing_builtin(name) {
                        return self.foreign(node, fault, access_of_member(access_of_builtin(name), name));
                    }
                    if let Some(module) = self.namespace.bindings.foreign_star.clone() {
                        return self.imported(&Imported::From(module, name.into()), node);
                    }
                }
                if let Some(file) = self.namespace.library {
                    self.need(file, name, span);
                }
                let global = self.global(name);
                self.uses().reads.entry(global).or_insert(span);
                Variable::Global(global)
            }
        };
        Expression { kind: ExpressionKind::Variable(variable), span }
    }

    /// What a name means in a snippet, which needs no imports.
    fn without_import(&self, name: &str) -> Option<Member> {
        let module = Library::named(name).filter(|library| matches!(library, Library::Math | Library::Random));
        let member = || IN_SNIPPETS.iter().find_map(|library| library.member(name));
        module.map(Member::Library).or_else(member).filter(|_| self.in_snippet)
    }

    /// What an import has made of this name, if it has no other value.
    pub(super) fn import_named(&mut self, name: &str) -> Option<Imported> {
        if let Meaning::Imported(imported) = self.meaning(self.scopes.len() - 1, name) { Some(imported) } else { None }
    }

    pub(super) fn member(&mut self, member: Member, span: Span) -> Expression {
        let kind = match member {
            Member::Library(library) => ExpressionKind::Library(library),
            Member::Number(number) => ExpressionKind::Float(number),
            Member::Function(builtin) => {
                self.need_overload(builtin, span);
                if matches!(builtin.behaviour(), Behaviour::Seed) {
                    self.uses().seeds.push(span);
                }
                ExpressionKind::Builtin(builtin, if builtin.draws() { self.site(builtin.name(), span) } else { 0 })
            }
        };
        Expression { kind, span }
    }

    pub(super) fn site(&mut self, function: &str, span: Span) -> u32 {
        let site = self.module.sites.len() as u32;
        self.module.sites.push(Site { span, name: self.assigned_to.clone().unwrap_or_else(|| function.into()) });
        self.uses().sites.push(site);
        site
    }

    /// Notes that this list, dict or set is changed in place.
    pub(super) fn changed(&mut self, object: &Expression) {
        if let Some(global) = object.root() {
            self.uses().changes.entry(global).or_insert(object.span);
        }
    }
}

/// For a name that nothing defines.
pub fn undefined(module: &Module, name: &str, span: Span) -> Fault {
    let fault = fault!("`{name}` is not defined").at(span);
    if Library::named(name).is_some() || embedded::has_module(name) {
        return fault.help(format!("add `import {name}` at the top of the file"));
    } else if let Some(library) =
        IN_SNIPPETS.into_iter().find(|library| name.len() > 1 && library.member(name).is_some())
    {
        return fault.help(format!("add `from {} import {name}` at the top of the file", library.name()));
    } else if let Some(sides) = name.strip_prefix('d').filter(|sides| sides.parse::<u16>().is_ok()) {
        return fault.help(format!("to roll a die, write random.randint(1, {sides})"));
    } else if name == "np" {
        return fault.help("add `import numpy as np` at the top of the file");
    }
    let statement = module.statements.iter().map(|top| top.statement.span).find(|outer| outer.holds(span));
    let is_near = |place: &Span| statement.is_some_and(|outer| (outer.start..outer.end).contains(&place.start));
    let locals = module.locals.iter().filter(|(place, _)| is_near(place)).flat_map(|(_, names)| names);
    let globals = module.globals.iter().filter(|global| global.is_own()).map(|global| &global.name);
    let own = || locals.clone().chain(globals.clone()).chain(&module.imported).map(String::as_str);
    let built_in = Library::Builtins.members().map(|(name, _)| name).chain(["True", "False", "None"]);
    // The model's own names go last, so that they win.
    let help = format!("give it a value, or add {}", SET.with(format!("{name}=VALUE")));
    fault.help(help).suggest(name, built_in).suggest(name, own())
}

/// For a name that Python has and models do not.
fn missing_builtin(name: &str) -> Option<Fault> {
    let help: &str = match name {
        "input" | "raw_input" => &format!("make the value a parameter of the function, and give it with {SET}"),
        "open" => "a model can reach no file; put the data in a list in the source",
        "exit" | "quit" => "use `return`",
        "xrange" => "this is Python 2; write `range`",
        "complex" => "keep the real and imaginary parts in two variables",
        "hash" | "id" => "it gives an arbitrary number, so only a `__hash__` can use it",
        "eval" | "exec" | "globals" | "locals" | "bytes" | "bytearray" | "vars" | "dir" | "__import__"
        | "get_ipython" | "display" => "write the step out without it",
        _ => return None,
    };
    Some(fault!("`{name}` is not available in a model").help(help))
}
