//! Lowers calls and attributes, and checks those of the libraries before any trial runs.

use super::Lowering;
use super::foreign::access_of_member;
use super::imports::missing_member;
use super::tree::{Access, Attribute, Call, Expression, ExpressionKind as E, StandsFor, Variable};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::library::{Behaviour, Builtin, Library, Member, Method};
use ruff_python_ast as ast;

impl Lowering {
    pub(super) fn attribute(&mut self, attribute: &ast::ExprAttribute) -> E {
        if let Some(member) = self.member_of_module(attribute) {
            return member.kind;
        }
        let (mut object, name, span) =
            (self.expression(&attribute.value), attribute.attr.as_str(), self.span(attribute));
        if name == "seed" || name == "RandomState" {
            self.uses().seeds.push(span);
        }
        match &mut object.kind {
            E::Library(library) => {
                return match library.member(name) {
                    Some(member) => self.member(member, span).kind,
                    None => self.foreign(attribute, missing_member(*library, name), Access::Reads).kind,
                };
            }
            E::Unsupported(unsupported) if let StandsFor::Foreign(access) = unsupported.stands_for => {
                unsupported.stands_for = StandsFor::Foreign(access_of_member(access, name));
                return object.kind;
            }
            E::Builtin(builtin, _) if builtin.name() == "random" => {
                let fault = fault!("`random` is a function here, not the module");
                return self.refuse(attribute, fault.help("write `import random`, not `from random import ...`")).kind;
            }
            _ => {}
        }
        let of_generator = |library: Library| match library.member(name) {
            Some(Member::Function(builtin)) => Some((library, builtin)),
            _ => None,
        };
        let (method, of_generators) = (Method::named(name), Library::GENERATORS.into_iter().filter_map(of_generator));
        let of_generators: Vec<(Library, Builtin)> = of_generators.collect();
        if method.is_none() && of_generators.is_empty() {
            let known = Method::names().chain(Library::NumpyGenerator.members().map(|(name, _)| name));
            let fault = fault!("`.{name}` is not available in a model")
                .help("a model has the everyday methods of lists, sets, dicts and strings, and no objects of its own");
            self.used_as_object(&object);
            let (fault, stands_for) = (fault.suggest(name, known), StandsFor::Attribute(name.into()));
            return self.unsupported(&attribute.attr, fault, stands_for, vec![object]).kind;
        }
        if method.is_some_and(Method::changes_its_object) {
            self.changed(&object);
        }
        let site = if of_generators.iter().any(|(_, builtin)| builtin.draws()) { self.site(name, span) } else { 0 };
        E::Attribute(Box::new(Attribute { object, name: name.into(), method, of_generators, site }))
    }

    fn used_as_object(&mut self, value: &Expression) {
        if let E::Variable(Variable::Global(global)) = value.kind {
            self.uses().objects.insert(global);
        }
    }

    pub(super) fn call(&mut self, node: &ast::ExprCall) -> E {
        if let Some(call) = self.call_of_text(node) {
            return call;
        }
        let mut callee = self.expression(&node.func);
        // In a snippet, `random` is both the module and its function.
        if let (E::Library(Library::Random), true, Some(function)) =
            (&callee.kind, self.in_snippet, Library::Random.member("random"))
        {
            callee = self.member(function, callee.span);
        }
        self.used_as_object(&callee);
        let builtin = callee.builtin();
        let positional = node.arguments.args.iter().map(|argument| self.item_or_starred(argument)).collect();
        let (mut call, mut lacking) = (Call { callee, positional, named: Vec::new() }, None);
        for keyword in &node.arguments.keywords {
            let value = self.expression(&keyword.value);
            match &keyword.arg {
                Some(name) => call.named.push((name.to_string(), value)),
                None => {
                    let span = self.span(keyword);
                    lacking = Some(fault!("`**` is not supported in a call").help("name each argument").at(span));
                    call.positional.push(Expression { kind: E::Starred(Box::new(value)), span });
                }
            }
        }
        if let Some(Behaviour::NewGenerator(_)) = builtin.map(Builtin::behaviour) {
            let given = call.positional.iter().chain(call.named.iter().map(|(_, value)| value));
            self.uses().seeds.extend(given.filter(|seed| !matches!(seed.kind, E::None)).map(|seed| seed.span));
        }
        if let E::Builtin(_, site) = call.callee.kind
            && call.named.iter().any(|(name, value)| name == "at" && !matches!(value.kind, E::None))
            && matches!(builtin.map(Builtin::behaviour), Some(Behaviour::Distribution(_)))
        {
            // It takes its number from elsewhere, so it is no input of the model.
            self.uses().sites.retain(|&other| other != site);
        }
        let lacking = lacking.or_else(|| check_arguments(builtin?, &call).err());
        let call = Expression { kind: E::Call(Box::new(call)), span: self.span(node) };
        match lacking {
            Some(fault) => self.unsupported(node, fault, StandsFor::Same, vec![call]).kind,
            None => call.kind,
        }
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
