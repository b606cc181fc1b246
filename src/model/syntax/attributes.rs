//! Lowers attributes. Whether a name is one of the model's own attributes is settled when all of it has been read.

use super::Lowering;
use super::foreign::access_of_member;
use super::imports::missing_member;
use super::tree::{Access, Attribute, Expression, ExpressionKind as E, StandsFor, StatementKind, Target, TargetKind};
use crate::model::diagnostic::{Span, fault};
use crate::model::library::{Builtin, Core, Library, Member, Method, Name, Reflect, Type};
use ruff_python_ast::{self as ast, Expr};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Attributes {
    /// The names that are assigned after a dot, or defined in a class.
    pub defined: FxHashSet<Name>,
    /// Whether the user's code may make attributes whose names it works out.
    pub has_any: bool,
    /// The refusals that hold only if nothing defines the name, by their places.
    doubtful_refusals: FxHashMap<Span, Name>,
    /// The sites that are none if something does, as that of `params.beta` is.
    doubtful_sites: FxHashMap<u32, Name>,
    /// The variables that are assigned a new generator.
    pub generators: FxHashSet<String>,
}

/// The last name in `a` or `a.b`.
pub fn last_name(value: &Expr) -> Option<&str> {
    match value {
        Expr::Name(name) => Some(&name.id),
        Expr::Attribute(attribute) => Some(&attribute.attr),
        _ => None,
    }
}

/// Whether a function with this decorator still gets the arguments, and gives the result, that its source shows.
pub fn leaves_calls_alone(decorator: &ast::Decorator) -> bool {
    let callee = decorator.expression.as_call_expr().map_or(&decorator.expression, |call| &call.func);
    matches!(last_name(callee), Some("staticmethod" | "jit" | "njit"))
}

impl Lowering {
    /// `call` has the arguments, if it is called at once.
    pub(super) fn attribute(&mut self, attribute: &ast::ExprAttribute, call: Option<&ast::Arguments>) -> E {
        if let Some(member) = self.member_of_module(attribute) {
            return member.kind;
        }
        let (mut object, name, span) =
            (self.expression(&attribute.value), attribute.attr.as_str(), self.span(attribute));
        let is_of_self = matches!(&*attribute.value, Expr::Name(own) if own.id == "self") && !self.classes.is_empty();
        if (name == "seed" || name == "RandomState") && !is_of_self && (call.is_some() || self.is_generator(attribute))
        {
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
            E::Builtin(builtin, _)
                if *builtin == Builtin::of_core(Core::Type(Type::Object)) && name == "__setattr__" =>
            {
                return E::Builtin(Builtin::of_core(Core::Reflect(Reflect::BaseSetAttr)), 0);
            }
            _ => {}
        }
        let object = match self.numpy_attribute(object, name, span) {
            Ok(lowered) => return lowered,
            Err(object) => object,
        };
        let of_generator = |library: Library| match library.member(name) {
            Some(Member::Function(builtin)) if !is_of_self => Some((library, builtin)),
            _ => None,
        };
        let (method, key) = (Method::named(name), self.attribute_name(name));
        let of_generators: Vec<_> = Library::GENERATORS.into_iter().filter_map(of_generator).collect();
        if method.is_none() && of_generators.is_empty() {
            self.used_as_object(&object);
            self.doubt_name(&attribute.attr, key);
        }
        if method.is_some_and(Method::changes_its_object) {
            self.changed(&object);
        }
        of_generators.iter().for_each(|&(_, builtin)| self.need_overload(builtin, span));
        let mut site = 0;
        if of_generators.iter().any(|(_, builtin)| builtin.draws()) {
            site = self.site(name, span);
            if !self.is_generator(attribute) && !call.is_some_and(|call| suits_a_draw(call, &of_generators)) {
                self.attributes.doubtful_sites.insert(site, key);
            }
        }
        E::Attribute(Box::new(Attribute {
            object,
            name: name.into(),
            key,
            is_direct: false,
            method,
            of_generators,
            site,
        }))
    }

    /// Whether its object is named as a generator is.
    pub(super) fn is_generator(&self, attribute: &ast::ExprAttribute) -> bool {
        let is_named_so = |name: &str| ["rng", "rand"].iter().any(|part| name.to_lowercase().contains(part));
        attribute.value.is_call_expr()
            || last_name(&attribute.value)
                .is_some_and(|name| is_named_so(name) || self.attributes.generators.contains(name))
    }

    fn doubt_name(&mut self, name: &ast::Identifier, key: Name) {
        let is_built_in = (key.0 as usize) < Name::SPECIAL && !name.starts_with("__")
            || matches!(
                key,
                Name::CLASS
                    | Name::NAME
                    | Name::QUALIFIED_NAME
                    | Name::INIT
                    | Name::NEW
                    | Name::REPR
                    | Name::STR
                    | Name::SET_ATTR
                    | Name::INIT_SUBCLASS
            );
        let span = self.span(name);
        if !is_built_in && !span.is_library() {
            let known = Method::names().chain(Library::NumpyGenerator.members().map(|(name, _)| name));
            let own = self.attributes.defined.iter().filter_map(|&own| self.module.names.text(own));
            let fault = fault!("`.{name}` is not available in a model")
                .help("a model has the attributes of its own classes, and the everyday methods of the built-in types")
                .suggest(name, known.map(|name| -> &str { name }).chain(own));
            self.uses().refusals.push(fault.at(span));
            self.attributes.doubtful_refusals.insert(span, key);
        }
    }

    pub(super) fn attribute_target(&mut self, attribute: &ast::ExprAttribute, object: Expression) -> TargetKind {
        let (name, key) = (attribute.attr.to_string(), self.attribute_name(&attribute.attr));
        self.attributes.defined.insert(key);
        self.changed(&object);
        let attribute =
            Attribute { object, name, key, is_direct: false, method: None, of_generators: Vec::new(), site: 0 };
        TargetKind::Attribute(Box::new(attribute))
    }

    /// Makes an assignment of a statement such as `object.__setattr__(self, "x", x)`, so that its name is known.
    pub(super) fn statement_of(&mut self, value: Expression) -> StatementKind {
        if let E::Call(call) = &value.kind
            && matches!(call.callee.kind, E::Builtin(own, _) if own == Builtin::of_core(Core::Reflect(Reflect::BaseSetAttr)))
            && let [object @ Expression { kind: E::Variable(_), .. }, Expression { kind: E::Text(name), .. }, stored] =
                &call.positional[..]
            && !stored.is_starred()
        {
            let name = self.module.texts[*name as usize].clone();
            let (object, key) = (object.clone(), self.module.names.add(&name));
            let attribute =
                Attribute { object, name, key, is_direct: true, method: None, of_generators: Vec::new(), site: 0 };
            return StatementKind::Assign(
                vec![Target { kind: TargetKind::Attribute(Box::new(attribute)), span: value.span }],
                stored.clone(),
            );
        }
        StatementKind::Expression(value)
    }

    /// Takes back the refusals and sites of the names that have turned out to be the model's own.
    pub(super) fn settle_attributes(&mut self) {
        let Attributes { defined, has_any, doubtful_refusals, doubtful_sites, .. } = &self.attributes;
        let has_any =
            *has_any || self.module.functions.iter().any(|own| own.name == "__getattr__" && !own.span.is_library());
        let is_own = |name: Option<&Name>| name.is_some_and(|name| has_any || defined.contains(name));
        for uses in self.module.statements.iter_mut().flat_map(|top| [&mut top.now, &mut top.later]) {
            uses.refusals.retain(|fault| !is_own(fault.span().and_then(|span| doubtful_refusals.get(&span))));
            uses.sites.retain(|site| !doubtful_sites.get(site).is_some_and(|name| defined.contains(name)));
        }
    }
}

/// Whether the arguments are as many as one of these functions takes. Those of `deck.shuffle()` are not.
fn suits_a_draw(call: &ast::Arguments, functions: &[(Library, Builtin)]) -> bool {
    let needs =
        |builtin: Builtin| builtin.signature().parameters.iter().filter(|(_, is_optional)| !is_optional).count();
    call.args.iter().any(Expr::is_starred_expr)
        || call.keywords.iter().any(|keyword| keyword.arg.is_none())
        || functions.iter().any(|&(_, builtin)| call.len() >= needs(builtin))
}
