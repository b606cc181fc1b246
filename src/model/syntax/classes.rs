//! Lowers classes. The variables of a class's body get slots in the frame at hand, as a comprehension's do.

use super::Lowering;
use super::bindings::Bindings;
use super::tree::{Call, Class, Expression, ExpressionKind as E, StandsFor, Statement, StatementKind, Variable};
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
        let mut bases = Vec::new();
        for base in definition.bases() {
            bases.push(self.item_or_starred(base));
        }
        let lower = |this: &mut Self| this.class_body(&definition.body);
        let (mut statements, mut value) = self.new_class((&definition.name, self.span(definition)), bases, lower);
        for keyword in definition.keywords() {
            let fault = fault!("a class takes no `metaclass` or other keyword in a model").help("drop it");
            let parts = vec![value, self.expression(&keyword.value)];
            value = self.unsupported(keyword, fault, StandsFor::Parts, parts);
        }
        let value = self.decorated(value, &definition.decorator_list);
        statements.push(Statement { kind: self.assign_name(&definition.name, value), span: self.span(definition) });
        StatementKind::Block(statements)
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
            let body = lower(this);
            let members = this.classes.pop().map(|class| class.members).unwrap_or_default();
            this.scope().shadowing.truncate(outer);
            let class = Class { name: name.into(), bases, members, own_slot };
            (body, Expression { kind: E::Class(Box::new(class)), span })
        })
    }

    pub(super) fn class_body(&mut self, body: &[Stmt]) -> Vec<Statement> {
        let mut statements = Vec::new();
        if let Some((statement, fault)) = body.iter().find_map(|own| Some((own, unsupported_in_class(own)?))) {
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
