//! Lowers statements and their targets.

use super::bindings::{Bindings, imports};
use super::nesting::LEVEL;
use super::tree::{
    Body, Expression, ExpressionKind, Loop, Operator, Statement, StatementKind, Target, TargetKind, Variable,
};
use super::{Lowering, Sharing};
use crate::model::diagnostic::{Fault, Span, fault};
use crate::model::library::Signature;
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

const NOTHING: StatementKind = StatementKind::Block(Vec::new());

impl Lowering {
    pub(super) fn statement(&mut self, statement: &Stmt) -> Statement {
        let span = self.span(statement);
        Statement { kind: self.nested(span, LEVEL, |this| this.statement_kind(statement)).unwrap_or(NOTHING), span }
    }

    fn block(&mut self, body: &[Stmt]) -> Vec<Statement> {
        let statements = body.iter().map(|statement| self.statement(statement));
        statements
            .filter(|statement| !matches!(&statement.kind, StatementKind::Block(inner) if inner.is_empty()))
            .collect()
    }

    fn statement_kind(&mut self, statement: &Stmt) -> StatementKind {
        let span = self.span(statement);
        match statement {
            Stmt::Expr(line) if matches!(*line.value, Expr::EllipsisLiteral(_)) => NOTHING,
            Stmt::Expr(line) if self.scopes.len() > 1 && line.value.is_string_literal_expr() => NOTHING,
            Stmt::Expr(line) => StatementKind::Expression(self.expression(&line.value)),
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                self.assignment(std::slice::from_ref(target), value)
            }
            Stmt::AugAssign(update) => self.update(update),
            Stmt::Delete(delete) => {
                StatementKind::Delete(delete.targets.iter().map(|target| self.target(target, Sharing::Plain)).collect())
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
                // What comes out of a range or a string cannot be changed in place.
                let sharing = if iterable.sharing() == Sharing::Plain { Sharing::Plain } else { Sharing::Whole };
                StatementKind::For(
                    self.target(&block.target, sharing),
                    iterable,
                    self.repeated(&block.body, &block.orelse),
                )
            }
            Stmt::Break(_) | Stmt::Continue(_) if self.scope().loops == 0 => {
                self.lacking(statement, fault!("this is outside a loop").help("indent it under a `for` or a `while`"))
            }
            Stmt::Break(_) => StatementKind::Break,
            Stmt::Continue(_) => StatementKind::Continue,
            Stmt::Return(_) if self.scopes.len() == 1 => {
                self.lacking(statement, fault!("`return` is outside a function").help("indent it under a `def`"))
            }
            Stmt::Return(line) => {
                let value = self.or_none(line.value.as_deref(), span);
                self.uses().returns_iterator |= value.is_iterator();
                StatementKind::Return(value)
            }
            Stmt::Assert(line) => {
                StatementKind::Assert(self.expression(&line.test), line.msg.as_ref().map(|text| self.expression(text)))
            }
            Stmt::Raise(line) => self.raise(line),
            Stmt::FunctionDef(definition) => self.definition(definition),
            Stmt::Import(_) | Stmt::ImportFrom(_) => self.import(statement),
            Stmt::Nonlocal(line) => match line.names.iter().find(|name| !self.is_local(name)) {
                Some(name) => {
                    let fault = fault!("no function round this one has a variable `{name}`");
                    self.lacking(statement, fault.help("for a module-level variable, write `global`"))
                }
                None => NOTHING,
            },
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::AnnAssign(_) | Stmt::TypeAlias(_) => NOTHING,
            _ => self.unsupported(statement),
        }
    }

    fn lacking(&mut self, node: impl Ranged, fault: Fault) -> StatementKind {
        self.refuse(node, fault);
        NOTHING
    }

    /// The blocks inside are lowered all the same, to learn which module-level values they set.
    fn unsupported(&mut self, statement: &Stmt) -> StatementKind {
        let (what, help) = match statement {
            Stmt::ClassDef(_) => ("a class", "keep its fields in variables or a dict, and make its methods functions"),
            Stmt::Try(_) => ("`try`", "test for the case with an `if` first"),
            Stmt::With(_) => ("`with`", "a model can reach no file; put the data in a list in the source"),
            Stmt::Match(_) => ("`match`", "use `if` and `elif`"),
            _ => ("this statement", "write it with ordinary assignments, loops and functions"),
        };
        self.refuse(statement, fault!("{what} is not supported in a model").help(help));
        let blocks: Vec<&[Stmt]> = match statement {
            Stmt::ClassDef(class) => {
                let (name, body, changes_unknown) = (&class.name, &class.body, self.later.changes_unknown);
                self.closure((name, name.range()), None, Bindings::of(body), |this| this.block(body));
                // What its methods change without naming a global is taken to be their own fields.
                self.later.changes_unknown = changes_unknown;
                if let Some(Variable::Global(global)) = self.bind(name, Sharing::Plain) {
                    self.module.globals[global as usize].is_class = true;
                }
                Vec::new()
            }
            Stmt::Try(block) => {
                let handlers =
                    block.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(handler)| &handler.body[..]);
                handlers.chain([&block.body[..], &block.orelse, &block.finalbody]).collect()
            }
            Stmt::With(block) => {
                for target in block.items.iter().filter_map(|item| item.optional_vars.as_ref()) {
                    self.target(target, Sharing::Whole);
                }
                vec![&block.body]
            }
            Stmt::Match(block) => block.cases.iter().map(|case| &case.body[..]).collect(),
            _ => Vec::new(),
        };
        blocks.into_iter().for_each(|block| drop(self.block(block)));
        NOTHING
    }

    fn repeated(&mut self, body: &[Stmt], otherwise: &[Stmt]) -> Loop {
        self.scope().loops += 1;
        let body = self.block(body);
        self.scope().loops -= 1;
        Loop { body, otherwise: self.block(otherwise) }
    }

    fn assignment(&mut self, targets: &[Expr], value: &Expr) -> StatementKind {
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
        let sharing = match value.sharing() {
            Sharing::Items if targets.len() > 1 || !targets[0].is_name_expr() => Sharing::Whole,
            sharing => sharing,
        };
        let is_unpacked = matches!(targets[0], Expr::Tuple(_) | Expr::List(_));
        self.uses().binds_together |=
            targets.len() > 1 || is_unpacked && !matches!(value.kind, ExpressionKind::Display(..));
        let targets: Vec<Target> = targets.iter().map(|target| self.target(target, sharing)).collect();
        for target in targets.iter().filter(|_| value.is_iterator()) {
            if let TargetKind::Variable(Variable::Global(global)) = target.kind {
                self.uses().iterators.push(global);
            }
        }
        StatementKind::Assign(targets, value)
    }

    /// Lowers a value, and names its draws after its target.
    pub(super) fn assigned(&mut self, target: &Expr, value: &Expr) -> Expression {
        let name = |target: &Expr| target.as_name_expr().map(|name| name.id.to_string());
        let name = match target {
            Expr::Tuple(names) => names.iter().map(name).collect::<Option<Vec<_>>>().map(|names| names.join(", ")),
            Expr::StringLiteral(key) => Some(key.value.to_string()),
            _ => name(target),
        };
        let outer = std::mem::replace(&mut self.assigned_to, name);
        let value = self.item_or_starred(value);
        self.assigned_to = outer;
        value
    }

    fn update(&mut self, update: &ast::StmtAugAssign) -> StatementKind {
        let Some(operator) = self.operator(update.op, update) else { return NOTHING };
        // Reading it first notes that the old value is needed.
        if let Expr::Name(name) = &*update.target {
            self.read(&name.id, name);
        }
        let (value, target) =
            (self.assigned(&update.target, &update.value), self.target(&update.target, Sharing::Plain));
        // `+=` changes a list in place. With a number or a string on the right, it cannot be one.
        let may_be_in_place = match operator {
            Operator::Add | Operator::Sub | Operator::BitAnd | Operator::BitOr | Operator::BitXor => {
                !matches!(value.kind, ExpressionKind::Int(_) | ExpressionKind::Float(_))
            }
            other => other == Operator::Mul,
        };
        match &target.kind {
            TargetKind::Variable(variable) if may_be_in_place => self.changed_at(Some((*variable, false))),
            TargetKind::Item(parts) if may_be_in_place => {
                self.changed_at(parts[0].root().map(|(root, _)| (root, true)))
            }
            _ => {}
        }
        StatementKind::Update(target, operator, value)
    }

    pub(super) fn target(&mut self, target: &Expr, sharing: Sharing) -> Target {
        let (span, nowhere) = (self.span(target), TargetKind::Unpack(Vec::new(), None));
        let kind = match target {
            Expr::Name(name) => match self.bind(&name.id, sharing) {
                Some(variable) => TargetKind::Variable(variable),
                None => {
                    self.refuse(target, fault!("`{}` is an import", name.id).help("give the variable another name"));
                    nowhere
                }
            },
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                if let Some(second) = elts.iter().filter(|item| item.is_starred_expr()).nth(1) {
                    self.refuse(second, fault!("only one target can have a star"));
                }
                let lower = |this: &mut Self| {
                    let target = |item: &Expr| match item {
                        Expr::Starred(starred) => this.target(&starred.value, Sharing::Whole),
                        _ => this.target(item, sharing),
                    };
                    TargetKind::Unpack(elts.iter().map(target).collect(), elts.iter().position(Expr::is_starred_expr))
                };
                self.nested(span, LEVEL, lower).unwrap_or(nowhere)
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
                _ => nowhere,
            },
            _ => {
                let fault = fault!("a model can assign only to variables, items and slices");
                self.refuse(target, fault.help("use a variable, or a dict with this name as a key"));
                nowhere
            }
        };
        Target { kind, span }
    }

    fn raise(&mut self, line: &ast::StmtRaise) -> StatementKind {
        let (exception, arguments) = match line.exc.as_deref() {
            Some(Expr::Call(call)) => (Some(&*call.func), &call.arguments.args[..]),
            other => (other, &[][..]),
        };
        let name = exception.and_then(Expr::as_name_expr).map_or("an exception".into(), |name| name.id.to_string());
        StatementKind::Raise(name, arguments.iter().map(|argument| self.expression(argument)).collect())
    }

    /// A name that is only ever imported is resolved where it is used. Any other is a variable, and is set here.
    fn import(&mut self, statement: &Stmt) -> StatementKind {
        let (span, mut assignments) = (self.span(statement), Vec::new());
        for (name, imported) in imports(statement).into_iter().filter(|(name, _)| name != "*") {
            if let Some(variable) = self.bind(&name, Sharing::Plain) {
                let target = Target { kind: TargetKind::Variable(variable), span };
                assignments.push(Statement {
                    kind: StatementKind::Assign(vec![target], self.imported(imported, statement)),
                    span,
                });
            }
        }
        StatementKind::Block(assignments)
    }

    fn definition(&mut self, definition: &ast::StmtFunctionDef) -> StatementKind {
        if let Some(decorator) = definition.decorator_list.first() {
            let fault = fault!("decorators are not supported in a model");
            self.refuse(decorator, fault.help("remove it; the function is compiled without one"));
            // Applying one is a call, which may change what the model needs.
            definition.decorator_list.iter().for_each(|decorator| drop(self.expression(&decorator.expression)));
            self.uses().calls = true;
        } else if definition.is_async {
            self.refuse(&definition.name, fault!("`async` is not supported in a model").help("use a plain `def`"));
        }
        let (name, body) = (&definition.name, &definition.body);
        let value = self
            .closure((name, name.range()), Some(&definition.parameters), Bindings::of(body), |this| this.block(body));
        // A function that changes a default such as `[]` is itself changed by a call.
        let keeps_state = self.later.changes_unknown
            && matches!(&value.kind, ExpressionKind::Function(_, defaults)
                if defaults.iter().flatten().any(|default| default.sharing() == Sharing::Items));
        let variable = self.bind(name, if keeps_state { Sharing::Items } else { Sharing::Plain });
        let targets = variable.map(|variable| Target { kind: TargetKind::Variable(variable), span: value.span });
        StatementKind::Assign(targets.into_iter().collect(), value)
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
            if let Some(named) = &all.kwarg {
                self.refuse(&**named, fault!("`**` parameters are not supported").help("name each parameter"));
            }
        }
        let span: Span = self.span(range);
        let number =
            self.function((name, span), (signature, rest), Some(bindings), |this| Body::Statements(lower(this)));
        Expression { kind: ExpressionKind::Function(number, defaults), span }
    }
}
