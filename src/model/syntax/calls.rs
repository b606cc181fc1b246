//! Lowers calls and attributes, and checks those of the libraries before any trial runs.

use super::Lowering;
use super::names::missing_member;
use super::tree::{Attribute, Call, Expression, ExpressionKind as E, Variable};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Action, Builtin, Core, Library, Member, Method, Pick};
use ruff_python_ast as ast;

/// Modules whose functions leave their arguments as they are. Those of any other, such as `heapq`, may not.
const ONLY_READING: &[&str] = &[
    "collections",
    "copy",
    "functools",
    "itertools",
    "json",
    "logging",
    "matplotlib",
    "pandas",
    "plotly",
    "pprint",
    "pylab",
    "scipy",
    "seaborn",
    "statistics",
    "tabulate",
    "tqdm",
];

impl Lowering {
    pub(super) fn attribute(&mut self, attribute: &ast::ExprAttribute) -> E {
        let is_called = self.callee == self.span(attribute);
        let (object, name, span) = (self.expression(&attribute.value), attribute.attr.as_str(), self.span(attribute));
        if let E::Library(library) = object.kind {
            return match library.member(name) {
                Some(member) => self.member(member, span).kind,
                None => self.refuse(attribute, missing_member(library, name)).kind,
            };
        }
        let of_generator = |library: Library| match library.member(name) {
            Some(Member::Function(builtin)) => Some((library, builtin)),
            _ => None,
        };
        let (method, of_generators) = (Method::named(name), Library::GENERATORS.into_iter().filter_map(of_generator));
        let of_generators: Vec<(Library, Builtin)> = of_generators.collect();
        if let E::Builtin(builtin, _) = object.kind
            && builtin.name() == "random"
        {
            let fault = fault!("`random` is a function here, not the module");
            return self.refuse(attribute, fault.help("write `import random`, not `from random import ...`")).kind;
        }
        if method.is_none() && of_generators.is_empty() {
            let known = Method::names().chain(Library::NumpyGenerator.members().map(|(name, _)| name));
            let fault = fault!("`.{name}` is not available in a model")
                .help("a model has the everyday methods of lists, sets, dicts and strings, and no objects of its own");
            return self.refuse(&attribute.attr, fault.suggest(name, known)).kind;
        }
        if method.is_some_and(Method::changes_its_object) {
            self.changed(&object);
            // A method that is kept, as in `push = items.append`, changes its object whenever it is called.
            if let Some((Variable::Global(global), is_part)) = object.root().filter(|_| !is_called) {
                self.later.changes.insert((global, is_part));
            }
        }
        let site = if of_generators.iter().any(|(_, builtin)| builtin.draws()) { self.site(name, span) } else { 0 };
        E::Attribute(Box::new(Attribute { object, name: name.into(), method, of_generators, site }))
    }

    pub(super) fn call(&mut self, node: &ast::ExprCall) -> E {
        self.callee = self.span(&*node.func);
        let mut callee = self.expression(&node.func);
        // In a snippet, `random` is both the module and its function.
        if let (E::Library(Library::Random), true, Some(function)) =
            (&callee.kind, self.in_snippet, Library::Random.member("random"))
        {
            callee = self.member(function, callee.span);
        }
        let positional: Vec<_> = node.arguments.args.iter().map(|argument| self.item_or_starred(argument)).collect();
        let mut named = Vec::new();
        for keyword in &node.arguments.keywords {
            match &keyword.arg {
                Some(name) => named.push((name.to_string(), self.expression(&keyword.value))),
                None => {
                    drop(self.refuse(keyword, fault!("`**` is not supported in a call").help("name each argument")))
                }
            }
        }
        let call = Call { callee, positional, named };
        let builtin = match &call.callee.kind {
            E::Builtin(builtin, _) => Some(*builtin),
            E::Attribute(attribute) => attribute.of_generators.last().map(|&(_, builtin)| builtin),
            _ => None,
        };
        let foreign = self.foreign_module_of(&node.func);
        if foreign.as_ref().is_some_and(|module| !ONLY_READING.contains(&module.split('.').next().unwrap_or(""))) {
            call.positional.iter().filter_map(Expression::root).for_each(|root| self.changed_at(Some(root)));
        }
        let called = node.func.as_name_expr().map(|name| name.id.as_str());
        let called = called.or(node.func.as_attribute_expr().map(|attribute| attribute.attr.as_str()));
        if matches!((&call.callee.kind, called), (E::None, Some("exit" | "quit" | "_exit"))) {
            self.uses().exit.get_or_insert(call.callee.span);
        }
        let may_be_of_a_class =
            matches!(call.callee.kind, E::None) && node.func.is_attribute_expr() && foreign.is_none();
        self.uses().calls |= may_be_of_a_class
            || !matches!(call.callee.kind, E::Builtin(..) | E::Attribute(_) | E::None)
            || matches!(builtin.map(Builtin::action), Some(Action::Core(Core::Map | Core::Filter)))
            || call.named.iter().any(|(name, _)| name == "key");
        match (builtin.map(Builtin::action), call.positional.first()) {
            (Some(Action::Pick(Pick::Shuffle)), Some(list)) => self.changed(list),
            (Some(Action::NewGenerator(_)), Some(seed)) => self.uses().seeds.push(seed.span),
            _ => {}
        }
        if let E::Builtin(_, site) = call.callee.kind
            && call.named.iter().any(|(name, value)| name == "at" && !matches!(value.kind, E::None))
            && matches!(builtin.map(Builtin::action), Some(Action::Distribution(_)))
        {
            // It takes its number from elsewhere, so it is no input of the model.
            self.uses().sites.retain(|&other| other != site);
        }
        if let Some(Err(fault)) = builtin.map(|builtin| check_arguments(builtin, &call)) {
            self.refuse(node, fault);
        }
        E::Call(Box::new(call))
    }
}

fn check_arguments(builtin: Builtin, call: &Call) -> Fallible {
    let (signature, is_known) = (builtin.signature(), matches!(call.callee.kind, E::Builtin(..)));
    let is_numpy = matches!(builtin.library(), Library::NumpyRandom | Library::NumpyGenerator) && builtin.draws();
    let has_size =
        call.named.iter().any(|(name, _)| name == "size") || is_known && call.positional.len() > signature.positional;
    if is_numpy && has_size {
        let fault = fault!("a size makes a NumPy array, which a model cannot use");
        let may_repeat =
            |(name, value): &(String, Expression)| name != "replace" || matches!(value.kind, E::Bool(true));
        // `replace` is the third parameter of NumPy's `choice`.
        let replace_by_position = call.positional.get(2).is_some_and(|value| !matches!(value.kind, E::Bool(true)));
        if builtin.name() == "choice" && (replace_by_position || !call.named.iter().all(may_repeat)) {
            let is_weighted = call.positional.len() > 3 || call.named.iter().any(|(name, _)| name == "p");
            return Err(fault.help(if is_weighted {
                "to draw without replacement, pick one at a time with random.choices(items, weights)[0], \
                 and remove each pick and its weight before the next"
            } else {
                "to draw without replacement, write random.sample(items, size), with range(n) for a number n"
            }));
        }
        return Err(fault.help(format!("draw one number at a time: [{}(...) for _ in range(size)]", builtin.name())));
    }
    if is_known && !signature.takes_any_name && !call.positional.iter().any(|value| matches!(value.kind, E::Starred(_)))
    {
        let named = call.named.iter().map(|(name, _)| (name.as_str(), ())).collect();
        signature.bind(builtin.name(), vec![(); call.positional.len()], named)?;
    }
    Ok(())
}
