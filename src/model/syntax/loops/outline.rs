//! A file's functions and loops, and where each name is mentioned.

use crate::model::diagnostic::Span;
use crate::model::syntax::Part;
use crate::model::syntax::attributes::leaves_calls_alone;
use crate::model::syntax::bindings::{Binding, Bindings};
use crate::model::syntax::written::{Names, clauses_of, flattened};
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub struct Outline<'a> {
    pub file: Part<'a>,
    pub suite: &'a [Stmt],
    pub functions: Vec<Defined<'a>>,
    /// In the order of the source.
    pub loops: Vec<Found<'a>>,
    /// The names that any function declares `global` or `nonlocal`.
    pub declared: FxHashSet<&'a str>,
    mentions: Vec<Mention<'a>>,
    /// The functions that a name may lead to. That of a class leads to its special methods.
    named: FxHashMap<&'a str, Vec<usize>>,
    line_starts: Vec<usize>,
}

/// A function at the top level, or a method of a class there.
pub struct Defined<'a> {
    pub node: &'a ast::StmtFunctionDef,
    pub class: Option<&'a str>,
    /// With its parameters.
    pub bindings: Bindings,
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    For(&'a ast::StmtFor),
    While(&'a ast::StmtWhile),
    /// With its element.
    Comprehension(&'a Expr, &'a Expr),
}

#[derive(Clone, Copy)]
pub struct Found<'a> {
    pub node: Node<'a>,
    pub range: TextRange,
    /// The function that it stands in.
    pub owner: Option<usize>,
    /// Whether it stands in an inner function or right in a class.
    pub is_nested: bool,
    /// The innermost statement that holds it.
    pub statement: &'a Stmt,
}

/// A variable, or a name after a dot.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub range: TextRange,
    pub owner: Option<usize>,
    /// The call that it is the callee of.
    pub call: Option<&'a ast::ExprCall>,
    pub is_attribute: bool,
    pub is_store: bool,
    /// The innermost function, class or generator expression round it, which may run at any later time.
    pub scope: Option<TextRange>,
}

impl Defined<'_> {
    pub fn has_local(&self, name: &str) -> bool {
        self.bindings.names.contains_key(name) && !self.bindings.global_in_functions.iter().any(|own| own == name)
    }

    /// Whether a call of it runs its body once, with the arguments as they are written.
    pub fn is_plain(&self) -> bool {
        self.node.decorator_list.iter().all(leaves_calls_alone) && !self.is_generator()
    }

    pub fn is_generator(&self) -> bool {
        let yields = |value: &Expr| matches!(value, Expr::Yield(_) | Expr::YieldFrom(_));
        self.node.is_async || ast::helpers::any_over_body(&self.node.body, yields)
    }

    pub fn has_result(&self) -> bool {
        let gives = |statement: &Stmt| matches!(statement, Stmt::Return(ast::StmtReturn { value: Some(_), .. }));
        flattened(&self.node.body).into_iter().any(gives)
    }
}

impl Found<'_> {
    /// Its first line, without the body.
    pub fn header(&self) -> TextRange {
        match self.node {
            Node::For(own) => TextRange::new(self.range.start(), own.iter.end()),
            Node::While(own) => TextRange::new(self.range.start(), own.test.end()),
            Node::Comprehension(..) => self.range,
        }
    }
}

impl<'a> Outline<'a> {
    pub fn new(file: Part<'a>, suite: &'a [Stmt]) -> Self {
        let line_starts = [0].into_iter().chain(file.text.match_indices('\n').map(|(index, _)| index + 1)).collect();
        let (functions, loops, mentions, declared, named) = Default::default();
        let outline = Self { file, suite, functions, loops, declared, mentions, named, line_starts };
        let mut reader = Reader { outline, around: Surroundings::default(), call: None };
        reader.visit_body(suite);
        let mut outline = reader.outline;
        outline.mentions.sort_by_key(|mention| mention.range.start());
        outline.loops.sort_by_key(|found| found.range.start());
        outline
    }

    pub fn text(&self, node: impl Ranged) -> &'a str {
        &self.file.text[node.range()]
    }

    pub fn span(&self, node: impl Ranged) -> Span {
        Span { start: self.file.start + node.start().to_u32(), end: self.file.start + node.end().to_u32() }
    }

    pub fn line(&self, place: TextSize) -> usize {
        self.line_starts.partition_point(|&start| start <= place.to_usize())
    }

    /// The loop that starts on this line. Of comprehensions inside each other, it is the first that makes no use of its
    /// variable.
    pub fn loop_on(&self, line: usize) -> Option<Found<'a>> {
        let is_alike = |found: &&Found<'_>| match found.node {
            Node::Comprehension(whole, element) => {
                let read = Names::in_expression(element);
                !Names::in_expression(&clauses_of(whole)[0].target).ids().any(|own| read.has(own))
            }
            Node::For(..) | Node::While(..) => true,
        };
        let mut starting = self.loops.iter().filter(|found| self.line(found.range.start()) == line);
        // A comprehension may take several lines.
        let holding = self.loops.iter().filter(|found| {
            let whole = if let Node::Comprehension(..) = found.node { found.statement.range() } else { found.header() };
            (self.line(whole.start())..=self.line(found.header().end())).contains(&line)
        });
        starting.clone().find(is_alike).or(starting.next()).or_else(|| holding.clone().next()).copied()
    }

    pub fn body_of(&self, owner: Option<usize>) -> &'a [Stmt] {
        owner.map_or(self.suite, |function| &self.functions[function].node.body)
    }

    pub fn mentions(&self) -> &[Mention<'a>] {
        &self.mentions
    }

    pub fn mentions_in(&self, range: TextRange) -> &[Mention<'a>] {
        let from = |place| self.mentions.partition_point(|mention| mention.range.start() < place);
        &self.mentions[from(range.start())..from(range.end())]
    }

    /// The functions that a mention may stand for.
    pub fn meant_by(&self, mention: &Mention<'a>) -> impl Iterator<Item = usize> {
        let is_local = |owner: usize| !mention.is_attribute && self.functions[owner].has_local(mention.name);
        let is_free = !mention.is_store && !mention.owner.is_some_and(is_local);
        self.named.get(mention.name).into_iter().flatten().copied().filter(move |&function| {
            let Defined { node, class, .. } = &self.functions[function];
            is_free && mention.is_attribute == (class.is_some() && node.name.as_str() == mention.name)
        })
    }

    /// The functions that these mentions lead to, and all that those mention.
    pub fn reached_from<'m>(&self, mentions: impl IntoIterator<Item = &'m Mention<'a>>) -> BTreeSet<usize>
    where
        'a: 'm,
    {
        let mut waiting: Vec<usize> = mentions.into_iter().flat_map(|mention| self.meant_by(mention)).collect();
        let mut found = BTreeSet::new();
        while let Some(function) = waiting.pop() {
            if found.insert(function) {
                let inside = self.mentions_in(self.functions[function].node.range);
                waiting.extend(inside.iter().flat_map(|mention| self.meant_by(mention)));
            }
        }
        found
    }

    /// The functions that running the file may come to.
    pub fn called(&self) -> BTreeSet<usize> {
        self.reached_from(self.mentions.iter().filter(|mention| mention.owner.is_none()))
    }
}

#[derive(Clone, Copy, Default)]
struct Surroundings<'a> {
    owner: Option<usize>,
    /// The top-level class whose body this is.
    class: Option<&'a str>,
    is_nested: bool,
    scope: Option<TextRange>,
    statement: Option<&'a Stmt>,
}

struct Reader<'a> {
    outline: Outline<'a>,
    around: Surroundings<'a>,
    /// The call whose callee is visited next.
    call: Option<&'a ast::ExprCall>,
}

impl<'a> Reader<'a> {
    fn add_loop(&mut self, node: Node<'a>, range: TextRange) {
        let Surroundings { owner, class, is_nested, statement, .. } = self.around;
        let is_nested = is_nested || class.is_some();
        self.outline.loops.extend(statement.map(|statement| Found { node, range, owner, is_nested, statement }));
    }

    fn add_function(&mut self, node: &'a ast::StmtFunctionDef) -> usize {
        let (number, class, mut bindings) = (self.outline.functions.len(), self.around.class, Bindings::of(&node.body));
        bindings.names.retain(|name, _| !bindings.declared_global.contains(name));
        node.parameters.iter().for_each(|parameter| bindings.bind(parameter.name(), Binding::Variable));
        self.outline.functions.push(Defined { node, class, bindings });
        for name in [node.name.as_str()].into_iter().chain(class.filter(|_| node.name.starts_with("__"))) {
            self.outline.named.entry(name).or_default().push(number);
        }
        number
    }
}

impl<'a> Visitor<'a> for Reader<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let outer = self.around;
        self.around.statement = Some(statement);
        let is_at_top = outer.owner.is_none() && !outer.is_nested;
        match statement {
            Stmt::For(own) => self.add_loop(Node::For(own), own.range),
            Stmt::While(own) => self.add_loop(Node::While(own), own.range),
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.outline.declared.extend(names.iter().map(ast::Identifier::as_str));
            }
            Stmt::FunctionDef(own) if is_at_top => {
                (self.around.owner, self.around.class) = (Some(self.add_function(own)), None);
            }
            Stmt::ClassDef(own) if is_at_top && outer.class.is_none() => self.around.class = Some(&own.name),
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => self.around.is_nested = true,
            _ => {}
        }
        if let Stmt::FunctionDef(_) | Stmt::ClassDef(_) = statement {
            self.around.scope = Some(statement.range());
        }
        visitor::walk_stmt(self, statement);
        self.around = outer;
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let (outer, call) = (self.around, self.call.take());
        let Surroundings { owner, scope, .. } = outer;
        let mention = |name, range, is_attribute, ctx: ast::ExprContext| Mention {
            name,
            range,
            owner,
            call,
            is_attribute,
            is_store: !ctx.is_load(),
            scope,
        };
        match expression {
            Expr::Name(own) => self.outline.mentions.push(mention(&own.id, own.range, false, own.ctx)),
            Expr::Attribute(own) => self.outline.mentions.push(mention(&own.attr, own.attr.range, true, own.ctx)),
            Expr::ListComp(ast::ExprListComp { elt, .. }) | Expr::Generator(ast::ExprGenerator { elt, .. }) => {
                self.add_loop(Node::Comprehension(expression, elt), expression.range());
            }
            Expr::Call(own) => self.call = Some(own),
            Expr::Lambda(_) => self.around.is_nested = true,
            _ => {}
        }
        if let Expr::Lambda(_) | Expr::Generator(_) = expression {
            self.around.scope = Some(expression.range());
        }
        visitor::walk_expr(self, expression);
        self.around = outer;
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
