//! Lowers statements and their targets.

use super::Lowering;
use super::attributes::last_name;
use super::bindings::Bindings;
use super::expressions::operator;
use super::nesting::LEVEL;
use super::tree::{
    Body, Expression, ExpressionKind, Loop, StandsFor, Statement, StatementKind, Target, TargetKind, Unsupported,
    Variable,
};
use crate::model::diagnostic::{Fault, fault};
use crate::model::library::Signature;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

const NOTHING: StatementKind = StatementKind::Block(Vec::new());

impl Lowering {
    pub(super) fn statement(&mut self, statement: &Stmt) -> Statement {
        let span = self.span(statement);
        let kind = self.nested(span, LEVEL, |this| this.statement_kind(statement)).unwrap_or(NOTHING);
        Statement { kind, span }
    }

    pub(super) fn block(&mut self, body: &[Stmt]) -> Vec<Statement> {
        self.scope().blocks += 1;
        let mut statements: Vec<_> = body.iter().map(|statement| self.statement(statement)).collect();
        self.scope().blocks -= 1;
        statements.retain(|statement| !matches!(&statement.kind, StatementKind::Block(inner) if inner.is_empty()));
        statements
    }

    fn statement_kind(&mut self, statement: &Stmt) -> StatementKind {
        let span = self.span(statement);
        match statement {
            Stmt::Expr(line) if matches!(*line.value, Expr::EllipsisLiteral(_)) => NOTHING,
            Stmt::Expr(line) if self.scopes.len() > 1 && line.value.is_string_literal_expr() => NOTHING,
            Stmt::Expr(line) if let Expr::Yield(own) = &*line.value => {
                StatementKind::Yield(self.or_none(own.value.as_deref(), span))
            }
            Stmt::Expr(line) if let Expr::YieldFrom(own) = &*line.value => {
                let variable = Variable::Local(self.scope().new_slot());
                let kind = StatementKind::Yield(Expression { kind: ExpressionKind::Variable(variable), span });
                let repeated = Loop { body: vec![Statement { kind, span }], otherwise: Vec::new() };
                StatementKind::For(
                    Target { kind: TargetKind::Variable(variable), span },
                    self.expression(&own.value),
                    repeated,
                )
            }
            Stmt::Expr(line) => {
                let value = self.expression(&line.value);
                self.statement_of(value)
            }
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.assignment(std::slice::from_ref(target), value)
            }
            Stmt::AugAssign(update) => self.update(update),
            Stmt::Delete(delete) => {
                StatementKind::Delete(delete.targets.iter().map(|target| self.target(target)).collect())
            }
            Stmt::If(block) => {
                let (mut branches, mut otherwise) =
                    (vec![(self.expression(&block.test), self.block(&block.body))], Vec::new());
                for clause in &block.elif_else_clauses {
                    match &clause.test {
                        Some(test) => branches.push((self.expression(test), self.block(&clause.body))),
                        None => otherwise = self.block(&clause.body),
                    }
                }
                StatementKind::If(branches, otherwise)
            }
            Stmt::While(block) => {
                StatementKind::While(self.expression(&block.test), self.repeated(&block.body, &block.orelse))
            }
            Stmt::For(block) if !block.is_async => {
                let iterable = self.expression(&block.iter);
                StatementKind::For(self.target(&block.target), iterable, self.repeated(&block.body, &block.orelse))
            }
            Stmt::Break(_) => StatementKind::Break,
            Stmt::Continue(_) => StatementKind::Continue,
            Stmt::Return(line) => StatementKind::Return(self.or_none(line.value.as_deref(), span)),
            Stmt::Assert(line) => {
                StatementKind::Assert(self.expression(&line.test), line.msg.as_ref().map(|text| self.expression(text)))
            }
            Stmt::Raise(line) => self.raise(line),
            Stmt::Try(block) if !block.is_star => self.attempt(block),
            Stmt::Match(block) => self.cases(block),
            Stmt::ClassDef(definition) => self.class(definition),
            Stmt::FunctionDef(definition) => {
                let value = self.defined(definition);
                self.assign_name(&definition.name, value)
            }
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(statement),
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) | Stmt::AnnAssign(_) | Stmt::TypeAlias(_) => NOTHING,
            _ => self.unsupported_statement(statement),
        }
    }

    pub(super) fn repeated(&mut self, body: &[Stmt], otherwise: &[Stmt]) -> Loop {
        Loop { body: self.block(body), otherwise: self.block(otherwise) }
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> StatementKind {
        if value
            .as_call_expr()
            .and_then(|call| last_name(&call.func))
            .is_some_and(|name| ["Random", "RandomState", "default_rng"].contains(&name))
        {
            self.attributes.generators.extend(targets.iter().filter_map(last_name).map(String::from));
        }
        let value = match (&targets[0], value) {
            (Expr::Tuple(names), Expr::Tuple(values)) if names.len() == values.len() => {
                let items = names.iter().zip(values).map(|(name, value)| self.assigned(name, value)).collect();
                Expression {
                    kind: ExpressionKind::Display(super::tree::Collection::Tuple, items),
                    span: self.span(value),
                }
            }
            (target, _) => self.assigned(target, value),
        };
        StatementKind::Assign(targets.iter().map(|target| self.target(target)).collect(), value)
    }

    pub(super) fn named_target(&mut self, name: &ast::Identifier) -> Option<Target> {
        self.introduce(name);
        let span = self.span(name);
        self.bind(name, span).map(|variable| Target { kind: TargetKind::Variable(variable), span })
    }

    pub(super) fn assign_name(&mut self, name: &ast::Identifier, value: Expression) -> StatementKind {
        StatementKind::Assign(self.named_target(name).into_iter().collect(), value)
    }

    /// Lowers a value, and names its draws after its target.
    pub(super) fn assigned(&mut self, target: &Expr, value: &Expr) -> Expression {
        let name = |target: &Expr| target.as_name_expr().map(|name| name.id.to_string());
        let name = match target {
            Expr::Tuple(names) => names.iter().map(name).collect::<Option<Vec<_>>>().map(|names| names.join(", ")),
            Expr::StringLiteral(key) => Some(key.value.to_string()),
            _ => last_name(target).filter(|_| !self.classes.is_empty() || target.is_name_expr()).map(String::from),
        };
        let outer = std::mem::replace(&mut self.assigned_to, name.filter(|name| !name.starts_with(super::PREFIX)));
        let value = self.item_or_starred(value);
        self.assigned_to = outer;
        value
    }

    fn update(&mut self, update: &ast::StmtAugAssign) -> StatementKind {
        // Reading it first notes that the old value is needed.
        if let Expr::Name(name) = &*update.target {
            self.read(&name.id, name);
        }
        let (value, target) = (self.assigned(&update.target, &update.value), self.target(&update.target));
        StatementKind::Update(target, operator(update.op), value)
    }

    pub(super) fn target(&mut self, target: &Expr) -> Target {
        let span = self.span(target);
        if let Some(variable) = target.as_attribute_expr().and_then(|own| self.variable_in_module(own, span)) {
            return Target { kind: TargetKind::Variable(variable), span };
        }
        // Storing to it fails. Python would change the object.
        let lacking = |this: &mut Self, object: Option<Expression>, fault: Fault| {
            let object = object.unwrap_or(Expression { kind: ExpressionKind::None, span });
            TargetKind::Item(Box::new([object, this.refuse(target, fault)]))
        };
        target.as_name_expr().into_iter().for_each(|name| self.introduce(&name.id));
        let kind = match target {
            Expr::Name(name) => match self.bind(&name.id, span) {
                Some(variable) => TargetKind::Variable(variable),
                None => {
                    lacking(self, None, fault!("`{}` is an import", name.id).help("give the variable another name"))
                }
            },
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                if elts.iter().filter(|item| item.is_starred_expr()).count() > 1 {
                    return Target { kind: lacking(self, None, fault!("only one target can have a star")), span };
                }
                let lower = |this: &mut Self| {
                    let target = |item: &Expr| this.target(item.as_starred_expr().map_or(item, |item| &item.value));
                    TargetKind::Unpack(elts.iter().map(target).collect(), elts.iter().position(Expr::is_starred_expr))
                };
                self.nested(span, LEVEL, lower).unwrap_or(TargetKind::Unpack(Vec::new(), None))
            }
            Expr::Subscript(_) => match self.expression(target).kind {
                ExpressionKind::Item(parts) => {
                    self.changed(&parts[0]);
                    TargetKind::Item(parts)
                }
                ExpressionKind::Slice(slice) => {
                    self.changed(&slice.object);
                    TargetKind::Slice(slice)
                }
                _ => TargetKind::Unpack(Vec::new(), None),
            },
            _ => {
                let fault = fault!("a model cannot assign to this").help("use a variable of your own");
                let attribute = target.as_attribute_expr();
                let object = attribute.map(|attribute| self.expression(&attribute.value));
                if let (Some(attribute), Some(Expression { kind: ExpressionKind::Library(_), .. })) =
                    (attribute, &object)
                {
                    let fault = fault!("a model cannot change a module").help("use a variable of your own");
                    self.module.patches.push((attribute.attr.to_string(), fault.at(span)));
                }
                match (attribute, object) {
                    (Some(attribute), Some(object))
                        if !matches!(object.kind, ExpressionKind::Library(_) | ExpressionKind::Unsupported(_)) =>
                    {
                        self.attribute_target(attribute, object)
                    }
                    (_, object) => lacking(self, object, fault),
                }
            }
        };
        Target { kind, span }
    }

    /// The value that a `def` gives its name.
    pub(super) fn defined(&mut self, definition: &ast::StmtFunctionDef) -> Expression {
        let (name, body) = (&definition.name, &definition.body);
        let is_method = self.open_class().map(|class| class.method = name.to_string()).is_some();
        let outer = self.qualifier.len();
        self.qualifier += &format!("{name}.<locals>.");
        let mut value = self
            .closure((name, name.range()), Some(&definition.parameters), Bindings::of(body), |this| this.block(body));
        self.qualifier.truncate(outer);
        if let (ExpressionKind::Function(number, _), true) = (&value.kind, is_method) {
            let is_static = |own: &ast::Decorator| last_name(&own.expression) == Some("staticmethod");
            let function = &mut self.module.functions[*number as usize];
            function.is_method = function.signature.positional > 0 && !definition.decorator_list.iter().any(is_static);
            self.open_class().into_iter().for_each(|class| class.method.clear());
        }
        if definition.is_async {
            let fault = fault!("`async` is not supported in a model").help("use a plain `def`");
            value = self.unsupported(name, fault, StandsFor::Same, vec![value]);
        }
        self.decorated(value, &definition.decorator_list)
    }

    /// A `def` or a `lambda`, as a value.
    pub(super) fn closure(
        &mut self,
        (name, range): (&str, TextRange),
        parameters: Option<&ast::Parameters>,
        bindings: Bindings,
        lower: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Expression {
        let (mut signature, mut defaults, mut rest) = (Signature::default(), Vec::new(), None);
        if let Some(all) = parameters {
            for parameter in all.iter_non_variadic_params() {
                signature.parameters.push((parameter.name().as_str().into(), parameter.default.is_some()));
                defaults.push(parameter.default.as_ref().map(|default| self.expression(default)));
            }
            (signature.nameless, signature.positional) =
                (all.posonlyargs.len(), all.posonlyargs.len() + all.args.len());
            rest = all.vararg.as_ref().map(|rest| rest.name.as_str());
            signature.takes_more = rest.is_some();
        }
        let (span, named) = (self.span(range), parameters.and_then(|all| all.kwarg.as_deref()));
        signature.takes_any_name = named.is_some();
        let rest = rest.into_iter().chain(named.map(|named| named.name.as_str())).collect();
        let lower = |this: &mut Self| {
            let mut body = lower(this);
            // Calling a generator runs none of its body.
            if let Some(fault) = this.scope().yields.take() {
                let lacking = Unsupported { fault, stands_for: StandsFor::Yield, parts: Vec::new() };
                let lacking = Expression { kind: ExpressionKind::Unsupported(Box::new(lacking)), span };
                body.insert(0, Statement { kind: StatementKind::Expression(lacking), span });
            }
            Body::Statements(body)
        };
        let number =
            self.apart_from_class(|this| this.function((name, span), (signature, rest), Some(bindings), lower));
        Expression { kind: ExpressionKind::Function(number, defaults), span }
    }
}
