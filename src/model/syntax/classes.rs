//! Lowers classes. The variables of a class's body get slots in the frame at hand, as a comprehension's do.

use super::Lowering;
use super::attributes::last_name;
use super::bindings::Bindings;
use super::tree::{
    Call, Class, Expression, ExpressionKind as E, StandsFor, Statement, StatementKind, Target, TargetKind, Variable,
};
use crate::model::diagnostic::{Fault, Span, fault};
use crate::model::library::{Builtin, Core, Name, Reflect, Type};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// Python would call these at times when a model does not.
const UNSUPPORTED_METHODS: [&str; 6] =
    ["__del__", "__delete__", "__getattribute__", "__instancecheck__", "__set__", "__subclasscheck__"];

/// A class whose body is being lowered.
pub struct OpenClass {
    name: String,
    /// The number of scopes round it.
    level: usize,
    /// Where its variables start among the scope's `shadowing` ones.
    first_variable: usize,
    members: Vec<(Name, u32)>,
    /// Whether the code at hand is a function, comprehension or class inside it, which cannot see its variables.
    is_hidden: bool,
    /// The name of the method at hand.
    pub method: String,
}

impl Lowering {
    /// The class whose body the code at hand stands right in.
    pub(super) fn open_class(&mut self) -> Option<&mut OpenClass> {
        let level = self.scopes.len();
        self.classes.last_mut().filter(|class| class.level == level && !class.is_hidden)
    }

    /// Comes before a name is bound. Until then a class's body reads the outer variable of that name.
    pub(super) fn introduce(&mut self, name: &str) {
        let Some(first) = self.open_class().map(|class| class.first_variable) else { return };
        if !self.scope().shadowing[first..].iter().any(|(own, _)| own == name) {
            let (key, slot) = (self.attribute_name(name), self.scope().new_slot());
            self.attributes.defined.insert(key);
            self.scope().shadowing.push((name.into(), slot));
            self.open_class().into_iter().for_each(|class| class.members.push((key, slot)));
        }
    }

    /// Lowers code that has a scope of its own in Python.
    pub(super) fn apart_from_class<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let Some(first) = self.open_class().map(|class| class.first_variable) else { return lower(self) };
        let (variables, innermost) = (self.scope().shadowing.split_off(first), self.classes.len() - 1);
        self.classes[innermost].is_hidden = true;
        let lowered = lower(self);
        self.classes[innermost].is_hidden = false;
        self.scope().shadowing.extend(variables);
        lowered
    }

    /// Inside a class, Python puts the class's name before one such as `__count`.
    pub(super) fn attribute_name(&mut self, name: &str) -> Name {
        match self.classes.last().map(|class| class.name.trim_start_matches('_')) {
            Some(class) if name.starts_with("__") && !name.ends_with("__") && !class.is_empty() => {
                self.module.names.add(&format!("_{class}{name}"))
            }
            _ => self.module.names.add(name),
        }
    }

    pub(super) fn class(&mut self, definition: &ast::StmtClassDef) -> StatementKind {
        let (span, style) = (self.span(definition), self.record_style(definition));
        let written: Vec<&Expr> = definition.bases().iter().filter(|base| !self.is_only_for_checkers(base)).collect();
        let bases: Vec<Expression> = written.iter().map(|base| self.base(base, written.len())).collect();
        let mut record = self.inherited_record(&written.iter().copied().zip(&bases).collect::<Vec<_>>());
        let mut lacking = match &style {
            Some(Err(fault)) => Some(fault.clone()),
            Some(Ok(_)) if record.is_none() => Some(
                fault!("the fields of this dataclass's base are not clear")
                    .help("name the base as its `class` line does"),
            ),
            _ => None,
        };
        let style = style.and_then(Result::ok);
        let (mut statements, mut value) =
            self.new_class((&definition.name, span), bases.clone(), |this| match (style, &mut record) {
                (Some(style), Some(record)) => this.record_body(definition, (style, record), bases),
                _ => this.class_body(&definition.body),
            });
        let is_post_init = |own: &Stmt| own.as_function_def_stmt().is_some_and(|own| &own.name == "__post_init__");
        record.iter_mut().for_each(|record| record.has_post_init |= definition.body.iter().any(is_post_init));
        let record = if style.is_some_and(|style| style.is_tuple) { None } else { record };
        // Of two classes with one name, it is not clear which is meant later.
        let known = self.records.entry(definition.name.to_string()).or_insert_with(|| record.clone());
        known.take_if(|known| Some(&*known) != record.as_ref());
        if !definition.keywords().iter().all(|keyword| self.names_member(&keyword.value, "abc", "ABCMeta")) {
            lacking = Some(fault!("a class takes no `metaclass` or other keyword in a model").help("drop it"));
        }
        if let Some(fault) = lacking {
            value = self.unsupported(&definition.name, fault, StandsFor::Same, vec![value]);
        }
        let decorators = definition.decorator_list.len() - usize::from(style.is_some_and(|style| !style.is_tuple));
        let value = self.decorated(value, &definition.decorator_list[..decorators]);
        statements.push(Statement { kind: self.assign_name(&definition.name, value), span });
        StatementKind::Block(statements)
    }

    /// Whether a base only serves type checkers, or stops an incomplete class from being called.
    fn is_only_for_checkers(&mut self, base: &Expr) -> bool {
        let base = base.as_subscript_expr().map_or(base, |generic| &generic.value);
        [("abc", "ABC"), ("typing", "Protocol")].iter().any(|(module, name)| self.names_member(base, module, name))
    }

    /// A class of the libraries stands in for a built-in type. `count` is that of the class's bases.
    fn base(&mut self, base: &Expr, count: usize) -> Expression {
        let span = self.span(base);
        if self.names_member(base, "typing", "NamedTuple")
            && let Some(class) = self.library_value("_extensions", "NamedTuple", span)
        {
            return class;
        }
        let named = base.as_subscript_expr().map_or(base, |generic| &generic.value);
        if self.names_member(named, "typing", "Generic") {
            return self.expression(named);
        }
        let is_built_in = |own: &&Expr| own.as_name_expr().is_some_and(|name| !self.is_variable(&name.id));
        let stand_in = match Some(named).filter(is_built_in).and_then(last_name) {
            Some("dict") => self.library_value("collections.dicts", "Dict", span),
            Some("list") => self.library_value("collections.lists", "List", span),
            // As in `class Suit(str, Enum)`. Any other such class fails when it is given a value.
            Some("int") if count > 1 => self.library_value("_extensions", "Integer", span),
            Some("str") if count > 1 => self.library_value("_extensions", "Text", span),
            _ => None,
        };
        stand_in.unwrap_or_else(|| self.item_or_starred(base))
    }

    /// The names that the body at hand has bound so far.
    pub(super) fn class_variables(&mut self) -> Vec<String> {
        let first = self.open_class().map_or(usize::MAX, |class| class.first_variable);
        self.scope().shadowing.iter().skip(first).map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn class_variable(&mut self, name: &str, value: Expression) -> Statement {
        let span = value.span;
        self.introduce(name);
        let target = self.bind(name, span).map(|variable| Target { kind: TargetKind::Variable(variable), span });
        Statement { kind: StatementKind::Assign(target.into_iter().collect(), value), span }
    }

    /// Gives the statements of the body, and the expression that then makes the class.
    pub(super) fn new_class(
        &mut self,
        (name, span): (&str, Span),
        bases: Vec<Expression>,
        lower: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> (Vec<Statement>, Expression) {
        self.apart_from_class(|this| {
            let (outer, own_slot) = (this.scope().shadowing.len(), this.scope().new_slot());
            this.scope().shadowing.push(("__class__".into(), own_slot));
            this.classes.push(OpenClass {
                name: name.into(),
                level: this.scopes.len(),
                first_variable: outer + 1,
                members: Vec::new(),
                is_hidden: false,
                method: String::new(),
            });
            let qualified_name = format!("{}{name}", this.qualifier);
            let outer_qualifier = std::mem::replace(&mut this.qualifier, format!("{qualified_name}."));
            let body = lower(this);
            this.qualifier = outer_qualifier;
            let members = this.classes.pop().map(|class| class.members).unwrap_or_default();
            this.scope().shadowing.truncate(outer);
            let class = Class { name: name.into(), qualified_name, bases, members, own_slot };
            (body, Expression { kind: E::Class(Box::new(class)), span })
        })
    }

    pub(super) fn class_body(&mut self, body: &[Stmt]) -> Vec<Statement> {
        let mut statements = Vec::new();
        // At the top level, `global` says nothing about a name that the body only reads.
        let (bound, is_at_top) = (Bindings::of(body).names, self.scopes.len() == 1);
        let has_effect = |own: &&Stmt| match own {
            Stmt::Global(line) => !is_at_top || line.names.iter().any(|name| bound.contains_key(name.as_str())),
            _ => true,
        };
        let unsupported = body.iter().filter(has_effect).find_map(|own| Some((own, unsupported_in_class(own)?)));
        if let Some((statement, fault)) = unsupported {
            // Its effects stand for all that the statement could do.
            let lacking = self.unsupported(statement, fault, StandsFor::Parts, Vec::new());
            statements.push(Statement { span: lacking.span, kind: StatementKind::Expression(lacking) });
            if let Stmt::Global(line) = statement {
                for name in &line.names {
                    let (span, value) = (
                        self.span(name),
                        self.foreign(name, fault!("it is set in a class"), super::tree::Access::Changes),
                    );
                    statements
                        .push(Statement { kind: self.apart_from_class(|this| this.assign_name(name, value)), span });
                }
            }
        }
        for statement in body {
            if !matches!(statement, Stmt::Assign(_) | Stmt::AnnAssign(_) | Stmt::FunctionDef(_) | Stmt::ClassDef(_)) {
                Bindings::of([statement]).names.keys().for_each(|name| self.introduce(name));
            }
            statements.extend(self.block(std::slice::from_ref(statement)));
        }
        statements
    }

    /// What a function or a class becomes once each decorator has been called on it.
    pub(super) fn decorated(&mut self, mut value: Expression, decorators: &[ast::Decorator]) -> Expression {
        for decorator in decorators.iter().rev() {
            let callee = self.expression(&decorator.expression);
            self.used_as_object(&callee);
            let call = Call { callee, positional: vec![value], named: Vec::new(), is_decorator: true };
            value = Expression { kind: E::Call(Box::new(call)), span: self.span(decorator) };
        }
        value
    }

    /// `super()`, which stands for `super(__class__, self)`.
    pub(super) fn bare_super(&mut self, call: &ast::ExprCall) -> Option<E> {
        let is_super = call.func.as_name_expr().is_some_and(|name| name.id == "super") && call.arguments.is_empty();
        let is_in_method = self.classes.last().is_some_and(|class| class.level + 1 == self.scopes.len());
        (is_super && is_in_method && self.scope().slots > 0 && !self.is_variable("super")).then(|| {
            let span = self.span(call);
            let arguments =
                vec![self.read("__class__", call), Expression { kind: E::Variable(Variable::Local(0)), span }];
            Expression::call_of(Core::Type(Type::Super), arguments, span).kind
        })
    }

    /// The numbers of `hash` and `id` are arbitrary, so only a `__hash__` may use them.
    pub(super) fn name_in_hash(&mut self, name: &ast::ExprName) -> Option<E> {
        let function = match &*name.id {
            "hash" => Reflect::Hash,
            "id" => Reflect::Address,
            _ => return None,
        };
        let is_in_hash = self.classes.last().is_some_and(|class| class.method == "__hash__");
        (is_in_hash && !self.is_variable(&name.id)).then(|| E::Builtin(Builtin::of_core(Core::Reflect(function)), 0))
    }
}

fn unsupported_in_class(statement: &Stmt) -> Option<Fault> {
    let name = match statement {
        Stmt::Global(_) | Stmt::Nonlocal(_) => {
            return Some(fault!("`global` and `nonlocal` cannot stand right in a class").help("put it in a method"));
        }
        Stmt::FunctionDef(method) => method.name.as_str(),
        Stmt::Assign(line) if let [Expr::Name(name)] = &line.targets[..] => name.id.as_str(),
        _ => return None,
    };
    (UNSUPPORTED_METHODS.contains(&name)).then(|| {
        fault!("`{name}` is not supported in a model").help("use a property, or a method that is called by name")
    })
}
