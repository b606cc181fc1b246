//! Writes a plain function that plays the trial, where that is a method or a decorated function.
//!
//! It has the parameters of `__init__` and of the method, so that the rest of a plan need not know the difference.

use super::entry::{self, function_in};
use super::literal::Literal;
use super::methods::{Classes, Written};
use crate::model::diagnostic::{Fallible, Sources, fault, listed, shortened};
use crate::model::library::Name;
use crate::model::syntax::tree::{Collection, Expression, ExpressionKind as E, Module, StatementKind, Variable};
use indexmap::{IndexMap, IndexSet};

/// The name in the written text.
pub const NAME: &str = "_one_trial_";

/// A function or a method that the written function calls.
#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub function: u32,
    defaults: &'a [Option<Expression>],
    owner: Option<Written<'a>>,
}

/// A trial that cannot be called as it stands.
pub struct Target<'a> {
    /// As in `Game.play`.
    pub name: String,
    init: Option<Callee<'a>>,
    pub callee: Callee<'a>,
}

impl<'a> Target<'a> {
    /// Gives `None` for a plain function.
    pub fn find(module: &'a Module, name: Option<&str>) -> Fallible<Option<Self>> {
        if let Some((class, method)) = name.and_then(|name| name.rsplit_once('.')) {
            return Self::method(module, class, method).map(Some);
        }
        let global = entry::find(module, name)?;
        let statement = &module.statements[entry::functions(module)[&global].0].statement;
        let StatementKind::Assign(_, value) = &statement.kind else { return Ok(None) };
        Ok(function_in(value).filter(|_| may_be_replaced(module, value)).map(|(function, defaults)| Self {
            name: module.name(global).into(),
            init: None,
            callee: Callee { function, defaults, owner: None },
        }))
    }

    fn method(module: &'a Module, class: &str, method: &str) -> Fallible<Self> {
        let classes = Classes::of(module);
        let names = || classes.0.keys().map(|&global| module.name(global));
        let Some(place) = names().position(|own| own == class) else {
            let fault = fault!("the file has no class `{}`", shortened(class));
            return Err(fault.help(it_has(listed(names()))).suggest(class, names()));
        };
        let methods = classes.methods(classes.0[place]);
        let callee = |name: Name| {
            methods.get(&name).map(|own| Callee {
                function: own.function,
                defaults: own.defaults,
                owner: Some(own.owner),
            })
        };
        let Some(found) = module.names.find(method).and_then(callee) else {
            let names =
                || methods.keys().filter_map(|&own| module.names.text(own)).filter(|own| !own.starts_with("__"));
            let fault = fault!("`{class}` has no method `{}`", shortened(method));
            return Err(fault.help(it_has(listed(names()))).suggest(method, names()));
        };
        // A static method needs no object.
        let init = callee(Name::INIT).filter(|_| module.functions[found.function as usize].is_method);
        Ok(Self { name: format!("{class}.{method}"), init, callee: found })
    }

    pub fn parameters(&self, module: &Module) -> Vec<String> {
        let all = self.init.iter().chain([&self.callee]).flat_map(|callee| callee.parameters(module));
        all.map(|(name, _)| name.into()).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The function's source. It leaves out a parameter that is not set, unless that has a constant default or none.
    pub fn caller(&self, module: &Module, sources: &Sources, settings: &[(String, String)]) -> String {
        let mut parameters = IndexMap::<&str, Option<&str>>::new();
        let is_set = |name: &str| settings.iter().any(|(own, _)| own == name);
        let all = || self.init.iter().chain([&self.callee]).flat_map(|callee| callee.parameters(module));
        for (name, default) in all() {
            let text = |default: &Expression| {
                Some(sources.text(default.span)).filter(|text| is_constant(default) && is_plain(text))
            };
            let shared = default.and_then(text);
            // `__init__` and the method may each have a default of their own for one name.
            let is_alike = all().all(|(own, other)| own != name || other.and_then(text) == shared);
            if is_set(name) || default.is_none() || shared.is_some() && is_alike {
                parameters.insert(name, shared.filter(|_| is_alike));
            }
        }
        let arguments = |callee: &Callee<'_>| {
            let function = &module.functions[callee.function as usize];
            let (mut places, mut written) =
                (function.signature.positional - usize::from(function.is_method), Vec::new());
            for (name, default) in callee.parameters(module) {
                if !parameters.contains_key(name) || default.is_some() && !is_set(name) && parameters[name].is_none() {
                    places = 0;
                } else {
                    written.push(if written.len() < places { name.into() } else { format!("{name}={name}") });
                }
            }
            written.join(", ")
        };
        let called = match self.name.rsplit_once('.') {
            Some((class, method)) if module.functions[self.callee.function as usize].is_method => {
                format!("{class}({}).{method}", self.init.as_ref().map(arguments).unwrap_or_default())
            }
            _ => self.name.clone(),
        };
        let call = format!("{called}({})", arguments(&self.callee));
        parameters.sort_by_key(|_, default| default.is_some());
        let written =
            |(name, default): (&str, Option<&str>)| default.map_or(name.into(), |own| format!("{name}={own}"));
        let parameters: Vec<String> = parameters.into_iter().map(written).collect();
        format!("def {NAME}({}):\n    return {call}\n", parameters.join(", "))
    }
}

impl<'a> Callee<'a> {
    /// Each one's name and default, without `self`.
    fn parameters<'m>(self, module: &'m Module) -> impl Iterator<Item = (&'m str, Option<&'a Expression>)> {
        let function = &module.functions[self.function as usize];
        // A dataclass's default is a variable of the class.
        let written = move |default: &'a Expression| match (&default.kind, self.owner) {
            (&E::Variable(Variable::Local(slot)), Some(owner)) => owner.variable(slot).unwrap_or(default),
            _ => default,
        };
        let defaults = self.defaults.iter().map(move |default| default.as_ref().map(written));
        function.signature.names().zip(defaults).skip(function.is_method.into())
    }
}

fn it_has(names: String) -> String {
    if names.is_empty() { "it defines none".into() } else { format!("it has {names}") }
}

fn is_constant(value: &Expression) -> bool {
    match &value.kind {
        E::Display(Collection::Tuple, items) => items.iter().all(is_constant),
        kind => matches!(kind, E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_)),
    }
}

/// Whether a constant's text means the same anywhere, which `np.pi`, or a tuple without brackets, may not.
fn is_plain(text: &str) -> bool {
    Literal::parse(text, |_| None).is_ok_and(|value| value != Literal::Text(text.into()))
        && !text.contains('\n')
        && (text.starts_with(['(', '"', '\'']) || !text.contains(','))
}

/// Whether it has a decorator other than Numba's, which leave a function as it is.
fn may_be_replaced(module: &Module, value: &Expression) -> bool {
    let E::Call(call) = &value.kind else { return false };
    let decorator = if let E::Call(with_options) = &call.callee.kind { &with_options.callee } else { &call.callee };
    let is_numba = matches!(decorator.kind, E::Variable(Variable::Global(global))
        if module.globals[global as usize].is_library && module.name(global).starts_with("numba."));
    !is_numba || call.positional.iter().any(|inner| may_be_replaced(module, inner))
}
