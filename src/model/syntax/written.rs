//! Writes statements for the parser's tree, and asks simple questions about it.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::relocate::relocate_expr;
use ruff_python_ast::visitor::transformer::{self, Transformer};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, ExprContext, PySourceType, Stmt, Suite};
use ruff_text_size::{Ranged, TextRange};

/// The names in written code start with this, and no message shows them.
pub const PREFIX: &str = "_montecarlo_";

/// Reads code of our own, in which `$` stands for [`PREFIX`], and `_0`, `_1` and so on for the user's `parts`.
/// A fault in it is blamed on `range`.
pub fn statements(code: &str, range: TextRange, parts: &[&Expr]) -> Vec<Stmt> {
    let parsed = ruff_python_parser::parse_unchecked_source(&code.replace('$', PREFIX), PySourceType::Python);
    let mut suite: Vec<Stmt> = parsed.into_suite().into_iter().collect();
    Placing(range).visit_body(&mut suite);
    Filling { range, parts }.visit_body(&mut suite);
    suite
}

pub fn expression(code: &str, range: TextRange, parts: &[&Expr]) -> Expr {
    match statements(code, range, parts).pop() {
        Some(Stmt::Expr(line)) => *line.value,
        _ => unreachable!("`{code}` is no expression"),
    }
}

/// The first statement of `code`, with `body` in place of its first block.
pub fn around(code: &str, range: TextRange, parts: &[&Expr], body: Vec<Stmt>) -> Stmt {
    let mut statement = statements(code, range, parts).remove(0);
    match &mut statement {
        Stmt::FunctionDef(function) => function.body = body.into(),
        other => *blocks_mut(other).remove(0) = body.into(),
    }
    statement
}

pub fn name(id: &str, range: TextRange, ctx: ExprContext) -> Expr {
    Expr::Name(ast::ExprName { id: id.into(), range, ctx, node_index: Default::default() })
}

pub fn attribute(object: &Expr, name: &str) -> Expr {
    let (value, range, ctx) = (Box::new(object.clone()), object.range(), ExprContext::Load);
    Expr::Attribute(ast::ExprAttribute {
        value,
        attr: ast::Identifier::new(name, range),
        range,
        ctx,
        node_index: Default::default(),
    })
}

pub fn text(content: &str, range: TextRange) -> Expr {
    let (flags, node_index) = (ast::StringLiteralFlags::empty(), Default::default());
    ast::StringLiteral { value: content.into(), range, flags, node_index }.into()
}

pub fn global<'a>(names: impl IntoIterator<Item = &'a str>, range: TextRange) -> Stmt {
    let names = names.into_iter().map(|name| ast::Identifier::new(name, range)).collect();
    Stmt::Global(ast::StmtGlobal { names, range, node_index: Default::default() })
}

/// Returns these as a tuple.
pub fn return_of(results: &[Expr], range: TextRange) -> Vec<Stmt> {
    let holes: String = (0..results.len()).map(|place| format!("_{place}, ")).collect();
    statements(&format!("return ({holes})"), range, &Vec::from_iter(results))
}

struct Placing(TextRange);

impl Transformer for Placing {
    fn visit_stmt(&self, statement: &mut Stmt) {
        match statement {
            Stmt::Assign(ast::StmtAssign { range, .. })
            | Stmt::AugAssign(ast::StmtAugAssign { range, .. })
            | Stmt::Expr(ast::StmtExpr { range, .. })
            | Stmt::For(ast::StmtFor { range, .. })
            | Stmt::If(ast::StmtIf { range, .. })
            | Stmt::Pass(ast::StmtPass { range, .. })
            | Stmt::Raise(ast::StmtRaise { range, .. })
            | Stmt::Return(ast::StmtReturn { range, .. }) => *range = self.0,
            Stmt::FunctionDef(function) => (function.range, function.name.range) = (self.0, self.0),
            _ => {}
        }
        transformer::walk_stmt(self, statement);
    }

    fn visit_expr(&self, expression: &mut Expr) {
        relocate_expr(expression, self.0);
    }
}

struct Filling<'a> {
    range: TextRange,
    parts: &'a [&'a Expr],
}

impl Transformer for Filling<'_> {
    fn visit_expr(&self, expression: &mut Expr) {
        let part = |name: &str| self.parts.get(name.strip_prefix('_')?.parse::<usize>().ok()?);
        match expression {
            Expr::Name(own) if let Some(&part) = part(&own.id) => return *expression = part.clone(),
            Expr::Attribute(attribute) => attribute.attr.range = self.range,
            _ => {}
        }
        transformer::walk_expr(self, expression);
    }
}

/// The blocks right inside a statement, unless it defines a function or a class.
pub fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    match statement {
        Stmt::If(own) => {
            [&own.body[..]].into_iter().chain(own.elif_else_clauses.iter().map(|it| &it.body[..])).collect()
        }
        Stmt::For(ast::StmtFor { body, orelse, .. }) | Stmt::While(ast::StmtWhile { body, orelse, .. }) => {
            vec![body, orelse]
        }
        Stmt::With(own) => vec![&own.body],
        Stmt::Match(own) => own.cases.iter().map(|case| &case.body[..]).collect(),
        Stmt::Try(own) => {
            let handlers = own.handlers.iter().map(|ast::ExceptHandler::ExceptHandler(it)| &it.body[..]);
            [&own.body[..]].into_iter().chain(handlers).chain([&own.orelse[..], &own.finalbody]).collect()
        }
        _ => Vec::new(),
    }
}

pub fn blocks_mut(statement: &mut Stmt) -> Vec<&mut Suite> {
    match statement {
        Stmt::If(own) => {
            [&mut own.body].into_iter().chain(own.elif_else_clauses.iter_mut().map(|it| &mut it.body)).collect()
        }
        Stmt::For(ast::StmtFor { body, orelse, .. }) | Stmt::While(ast::StmtWhile { body, orelse, .. }) => {
            vec![body, orelse]
        }
        Stmt::With(own) => vec![&mut own.body],
        Stmt::Match(own) => own.cases.iter_mut().map(|case| &mut case.body).collect(),
        Stmt::Try(own) => {
            let handlers = own.handlers.iter_mut().map(|ast::ExceptHandler::ExceptHandler(it)| &mut it.body);
            [&mut own.body].into_iter().chain(handlers).chain([&mut own.orelse, &mut own.finalbody]).collect()
        }
        _ => Vec::new(),
    }
}

/// The statements of a block, and all inside their [`blocks`].
pub fn flattened(block: &[Stmt]) -> Vec<&Stmt> {
    let inside = |statement| blocks(statement).into_iter().flat_map(flattened);
    block.iter().flat_map(|statement| [statement].into_iter().chain(inside(statement))).collect()
}

/// Replaces each statement for which `new` gives others, and goes into the [`blocks`] of the rest.
pub fn replace(block: &mut Suite, new: &mut impl FnMut(&Stmt) -> Option<Vec<Stmt>>) {
    for mut statement in std::mem::take(block) {
        match new(&statement) {
            Some(statements) => block.extend(statements),
            None => {
                blocks_mut(&mut statement).into_iter().for_each(|inner| replace(inner, new));
                block.push(statement);
            }
        }
    }
}

/// Changes the function or the method whose name stands at this place. Says whether there is one.
pub fn edit_function(block: &mut [Stmt], name: TextRange, edit: &mut impl FnMut(&mut ast::StmtFunctionDef)) -> bool {
    match block.iter_mut().find(|statement| statement.range().contains_range(name)) {
        Some(Stmt::FunctionDef(function)) if function.name.range == name => {
            edit(function);
            true
        }
        Some(Stmt::ClassDef(class)) => edit_function(&mut class.body, name, edit),
        Some(other) => blocks_mut(other).into_iter().any(|inner| edit_function(inner, name, edit)),
        None => false,
    }
}

/// Whether two expressions are written alike.
pub fn is_same(one: &Expr, other: &Expr) -> bool {
    ComparableExpr::from(one) == ComparableExpr::from(other)
}

pub fn id_of(expression: &Expr) -> Option<&str> {
    expression.as_name_expr().map(|name| name.id.as_str())
}

pub fn number_of(expression: &Expr) -> Option<f64> {
    match expression {
        Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Int(int), .. }) => Some(int.as_i64()? as f64),
        Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Float(float), .. }) => Some(*float),
        Expr::UnaryOp(own) if own.op == ast::UnaryOp::USub => number_of(&own.operand).map(|number| -number),
        _ => None,
    }
}

/// The variable at the start of such as `a.b[c].d()`.
pub fn root_of(expression: &Expr) -> Option<&str> {
    match expression {
        Expr::Attribute(ast::ExprAttribute { value, .. }) | Expr::Subscript(ast::ExprSubscript { value, .. }) => {
            root_of(value)
        }
        Expr::Call(call) => root_of(&call.func),
        other => id_of(other),
    }
}

/// Each variable that some code mentions, with those of the functions inside it.
#[derive(Default)]
pub struct Names<'a>(pub Vec<&'a ast::ExprName>);

impl<'a> Names<'a> {
    pub fn in_block(block: &'a [Stmt]) -> Self {
        let mut names = Self::default();
        names.visit_body(block);
        names
    }

    pub fn in_statement(statement: &'a Stmt) -> Self {
        Self::in_block(std::slice::from_ref(statement))
    }

    /// Leaving aside the statement's [`blocks`].
    pub fn in_header(statement: &'a Stmt) -> Self {
        struct Header<'a>(Names<'a>);
        impl<'a> Visitor<'a> for Header<'a> {
            fn visit_stmt(&mut self, _: &'a Stmt) {}
            fn visit_expr(&mut self, expression: &'a Expr) {
                self.0.visit_expr(expression);
            }
        }
        if blocks(statement).is_empty() {
            return Self::in_statement(statement);
        }
        let mut header = Header(Self::default());
        visitor::walk_stmt(&mut header, statement);
        header.0
    }

    pub fn in_expression(expression: &'a Expr) -> Self {
        let mut names = Self::default();
        names.visit_expr(expression);
        names
    }

    pub fn ids(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|name| name.id.as_str())
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids().any(|own| own == id)
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        let start = self.0.len();
        self.0.extend(expression.as_name_expr());
        visitor::walk_expr(self, expression);
        // A comprehension's variables are its own.
        let clauses = clauses_of(expression);
        let own: Vec<&str> =
            clauses.iter().flat_map(|it| Self::in_expression(&it.target).0).map(|it| &*it.id).collect();
        if let Some(first) = clauses.first() {
            let is_outer =
                |name: &&ast::ExprName| !own.contains(&&*name.id) || first.iter.range().contains_range(name.range);
            let outer: Vec<_> = self.0.drain(start..).filter(is_outer).collect();
            self.0.extend(outer);
        }
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}

/// The `for` clauses of a comprehension. Any other expression has none.
pub fn clauses_of(expression: &Expr) -> &[ast::Comprehension] {
    match expression {
        Expr::ListComp(ast::ExprListComp { generators, .. })
        | Expr::SetComp(ast::ExprSetComp { generators, .. })
        | Expr::DictComp(ast::ExprDictComp { generators, .. })
        | Expr::Generator(ast::ExprGenerator { generators, .. }) => generators,
        _ => &[],
    }
}

/// The variables that an assignment gives a value, each with the expression for it.
pub fn assignments(statement: &Stmt) -> Vec<(&str, &Expr)> {
    fn pairs<'a>(target: &'a Expr, value: &'a Expr) -> Vec<(&'a str, &'a Expr)> {
        match (target, value) {
            (Expr::Tuple(names), Expr::Tuple(values)) if names.len() == values.len() => {
                names.iter().zip(values).flat_map(|(name, value)| pairs(name, value)).collect()
            }
            _ => id_of(target).map(|name| (name, value)).into_iter().collect(),
        }
    }
    match statement {
        Stmt::Assign(own) => own.targets.iter().flat_map(|target| pairs(target, &own.value)).collect(),
        Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => pairs(target, value),
        _ => Vec::new(),
    }
}
