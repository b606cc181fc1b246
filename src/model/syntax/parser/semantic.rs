//! Refuses what parses but CPython's compiler rejects, such as `def f(a, a)`, wherever it stands.
//!
//! The parser's crate has the checks. This file walks the tree for them, and answers their questions about scopes.

use super::invalid;
use super::scope::{Scope, ScopeKind};
use crate::model::diagnostic::{Fallible, Fault};
use crate::model::syntax::Part;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, PythonVersion, Stmt};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
    SemanticSyntaxErrorKind as Kind, WriteToDebugKind,
};
use ruff_text_size::{Ranged, TextRange, TextSize};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// The most errors to list at once.
const MOST_ERRORS: usize = 10;

pub fn check(part: Part<'_>, suite: &[Stmt]) -> Fallible {
    let module = Scope::new(ScopeKind::Module, None, suite);
    let context = Context { part, scope: module, outer: Vec::new(), faults: RefCell::default() };
    let mut walk = Walk { checker: SemanticSyntaxChecker::new(), context };
    walk.visit_body(suite);
    walk.context.faults.into_inner().into_values().take(MOST_ERRORS).reduce(Fault::also).map_or(Ok(()), Err)
}

struct Walk<'a> {
    checker: SemanticSyntaxChecker,
    context: Context<'a>,
}

struct Context<'a> {
    part: Part<'a>,
    scope: Scope<'a>,
    /// The scopes round `scope`, from the module inwards.
    outer: Vec<Scope<'a>>,
    /// The first fault at each place.
    faults: RefCell<BTreeMap<TextSize, Fault>>,
}

impl<'a> Walk<'a> {
    fn inside(&mut self, scope: Scope<'a>, visit: impl FnOnce(&mut Self)) {
        self.context.outer.push(std::mem::replace(&mut self.context.scope, scope));
        visit(self);
        self.context.scope = self.context.outer.pop().unwrap_or_default();
    }

    fn visit_loop(&mut self, body: &'a [Stmt], otherwise: &'a [Stmt]) {
        self.context.scope.loops += 1;
        self.visit_body(body);
        self.context.scope.loops -= 1;
        self.visit_body(otherwise);
    }

    /// Only the first iterable is worked out in the scope round a comprehension.
    fn visit_clauses(&mut self, kind: ScopeKind, clauses: &'a [ast::Comprehension], items: [Option<&'a Expr>; 2]) {
        let Some((first, rest)) = clauses.split_first() else { return };
        self.visit_expr(&first.iter);
        self.inside(Scope::new(kind, None, &[]), |this| {
            rest.iter().for_each(|clause| this.visit_comprehension(clause));
            let parts = [&first.target].into_iter().chain(&first.ifs).chain(items.into_iter().flatten());
            parts.for_each(|part| this.visit_expr(part));
        });
    }
}

impl<'a> Visitor<'a> for Walk<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.checker.visit_stmt(statement, &self.context);
        self.context.check_what_the_checker_lacks(statement);
        match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.visit_parameters(&function.parameters);
                function.returns.iter().for_each(|annotation| self.visit_annotation(annotation));
                let kind = if function.is_async { ScopeKind::AsyncFunction } else { ScopeKind::Function };
                let scope = Scope::new(kind, Some(&function.parameters), &function.body);
                self.inside(scope, |this| this.visit_body(&function.body));
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                class.arguments.iter().for_each(|arguments| self.visit_arguments(arguments));
                self.inside(Scope::new(ScopeKind::Class, None, &class.body), |this| this.visit_body(&class.body));
            }
            Stmt::For(block) => {
                self.visit_expr(&block.iter);
                self.visit_expr(&block.target);
                self.visit_loop(&block.body, &block.orelse);
            }
            Stmt::While(block) => {
                self.visit_expr(&block.test);
                self.visit_loop(&block.body, &block.orelse);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        self.checker.visit_expr(expression, &self.context);
        match expression {
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|parameters| self.visit_parameters(parameters));
                let scope = Scope::new(ScopeKind::Function, lambda.parameters.as_deref(), &[]);
                self.inside(scope, |this| this.visit_expr(&lambda.body));
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. }) => {
                self.visit_clauses(ScopeKind::Comprehension, generators, [Some(elt), None]);
            }
            Expr::DictComp(ast::ExprDictComp { key, value, generators, .. }) => {
                self.visit_clauses(ScopeKind::Comprehension, generators, [key.as_deref(), Some(value)]);
            }
            Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.visit_clauses(ScopeKind::Generator, generators, [Some(elt), None]);
            }
            Expr::Attribute(attribute) if attribute.ctx.is_store() => {
                self.context.check_not_debug(&attribute.attr);
                self.visit_expr(&attribute.value);
            }
            _ => visitor::walk_expr(self, expression),
        }
    }

    fn visit_keyword(&mut self, keyword: &'a ast::Keyword) {
        keyword.arg.iter().for_each(|name| self.context.check_not_debug(name));
        self.visit_expr(&keyword.value);
    }
}

impl<'a> Context<'a> {
    /// The innermost first.
    fn scopes(&self) -> impl Iterator<Item = &Scope<'a>> {
        [&self.scope].into_iter().chain(self.outer.iter().rev())
    }

    /// The kind of the nearest scope that is no comprehension.
    fn block_kind(&self) -> ScopeKind {
        self.scopes().map(|scope| scope.kind).find(|kind| !kind.is_comprehension()).unwrap_or_default()
    }

    fn refuse(&self, range: TextRange, cause: &str, help: &str) {
        self.faults.borrow_mut().entry(range.start()).or_insert_with(|| invalid(self.part, range, cause).help(help));
    }

    fn report(&self, kind: Kind, range: TextRange) {
        self.report_semantic_error(SemanticSyntaxError { kind, range, python_version: self.python_version() });
    }

    fn check_not_debug(&self, name: &ast::Identifier) {
        if name.as_str() == "__debug__" {
            self.report(Kind::WriteToDebug(WriteToDebugKind::Store), name.range);
        }
    }

    fn check_what_the_checker_lacks(&self, statement: &Stmt) {
        match statement {
            Stmt::FunctionDef(ast::StmtFunctionDef { name, .. }) | Stmt::ClassDef(ast::StmtClassDef { name, .. }) => {
                if let Some(start) = self.global(name).map(TextRange::start).filter(|&start| name.start() < start) {
                    self.report(Kind::LoadBeforeGlobalDeclaration { name: name.to_string(), start }, name.range);
                }
            }
            Stmt::Nonlocal(nonlocal) => {
                for name in nonlocal.names.iter().filter(|name| self.scope.globals.contains_key(name.as_str())) {
                    self.report(Kind::NonlocalAndGlobal(name.to_string()), name.range);
                }
            }
            Stmt::Expr(ast::StmtExpr { value, .. }) | Stmt::AugAssign(ast::StmtAugAssign { value, .. })
                if value.is_starred_expr() =>
            {
                self.report(Kind::InvalidStarExpression, value.range());
            }
            Stmt::Try(block) => {
                let earlier = block.handlers.iter().rev().skip(1).filter_map(ast::ExceptHandler::as_except_handler);
                for handler in earlier.filter(|handler| handler.type_.is_none()) {
                    self.refuse(handler.range, "a bare `except` hides those after it", "move it to the end");
                }
            }
            _ => {}
        }
    }
}

impl SemanticSyntaxContext for Context<'_> {
    fn report_semantic_error(&self, mut error: SemanticSyntaxError) {
        // As in CPython, the declaration is blamed, and not each use before it.
        if let Kind::LoadBeforeGlobalDeclaration { name, .. } = &error.kind {
            error.range = self.global(name).unwrap_or(error.range);
        }
        // `global` answers for nonlocal names too, as the same rules hold for them.
        let is_nonlocal = |name: &str| self.scope.nonlocals.contains_key(name);
        error.kind = match error.kind {
            Kind::LoadBeforeGlobalDeclaration { name, start } if is_nonlocal(&name) => {
                Kind::LoadBeforeNonlocalDeclaration { name, start }
            }
            Kind::AnnotatedGlobal(name) if is_nonlocal(&name) => Kind::AnnotatedNonlocal(name),
            other => other,
        };
        match error.kind {
            Kind::YieldOutsideFunction(_) if self.scope.kind.is_comprehension() => {
                self.refuse(error.range, "this cannot stand inside a comprehension", "write a `for` loop");
            }
            _ => self.refuse(error.range, &error.to_string(), help(&error.kind)),
        }
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.scope.globals.get(name).or(self.scope.nonlocals.get(name)).copied()
    }

    fn has_nonlocal_binding(&self, name: &str) -> bool {
        let answer = |scope: &Scope<'_>| match scope.kind {
            ScopeKind::Class => (name == "__class__").then_some(true),
            ScopeKind::Module => Some(false),
            _ if scope.globals.contains_key(name) => Some(false),
            _ => (scope.parameters.contains(name) || scope.bound.contains(name)).then_some(true),
        };
        self.outer.iter().rev().find_map(answer).unwrap_or(false)
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        self.scope.parameters.contains(name)
    }

    fn in_module_scope(&self) -> bool {
        self.scope.kind == ScopeKind::Module
    }

    fn in_function_scope(&self) -> bool {
        self.scope.kind.is_function()
    }

    fn in_loop_context(&self) -> bool {
        self.scope.loops > 0
    }

    fn in_async_context(&self) -> bool {
        self.block_kind() == ScopeKind::AsyncFunction
    }

    fn in_await_allowed_context(&self) -> bool {
        self.block_kind().is_function() || self.in_generator_context()
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_generator_context(&self) -> bool {
        self.scopes().take_while(|scope| scope.kind.is_comprehension()).any(|scope| scope.kind == ScopeKind::Generator)
    }

    fn in_class_body_comprehension(&self) -> bool {
        self.block_kind() == ScopeKind::Class
    }

    /// This matters only before Python 3.11.
    fn in_sync_comprehension(&self) -> bool {
        false
    }

    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }

    fn in_notebook(&self) -> bool {
        false
    }

    fn python_version(&self) -> PythonVersion {
        PythonVersion::PY311
    }

    fn source(&self) -> &str {
        self.part.text
    }
}

fn help(kind: &Kind) -> &'static str {
    match kind {
        Kind::DuplicateParameter(_) => "give each parameter a name of its own",
        Kind::DuplicateKeywordArgument(_) => "give each argument once",
        Kind::ReturnOutsideFunction | Kind::YieldOutsideFunction(_) => "indent it under a `def`",
        Kind::BreakOutsideLoop | Kind::ContinueOutsideLoop => "indent it under a `for` or a `while`",
        Kind::AwaitOutsideAsyncFunction(_) => "it belongs under an `async def`",
        Kind::LoadBeforeGlobalDeclaration { .. } | Kind::LoadBeforeNonlocalDeclaration { .. } => {
            "declare the name once, before its first use; the top level needs no `global`"
        }
        Kind::GlobalParameter(_) | Kind::NonlocalParameter(_) => "rename the parameter, or delete the declaration",
        Kind::NonlocalWithoutBinding(_) => {
            "`nonlocal` is for a variable of a function round this one; for one at the top level, write `global`"
        }
        Kind::NonlocalDeclarationAtModuleLevel | Kind::NonlocalAndGlobal(_) => "delete the declaration",
        Kind::AnnotatedGlobal(_) | Kind::AnnotatedNonlocal(_) => "delete the annotation",
        Kind::WriteToDebug(_) | Kind::ReboundComprehensionVariable => "use another name",
        Kind::NonModuleImportStar(_) | Kind::LateFutureImport => "move the import to the top of the file",
        Kind::InvalidStarExpression | Kind::SingleStarredAssignment => "put it in a list, as in [*items]",
        Kind::MultipleStarredExpressions => "only one name can take the rest",
        Kind::IrrefutableCasePattern(_) => "move this case to the end; a bare name matches anything",
        _ => "Python refuses the whole file for this, so change it even if the model does not use it",
    }
}
