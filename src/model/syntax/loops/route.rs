//! All that a file does before it comes to a loop, as top-level statements.
//!
//! If the loop stands in a function, the route goes through the call. The variables of each function on the way become
//! globals of their own, so that they can be set, and be unknown, like any others.

use super::outline::{Found, Mention, Node, Outline};
use super::pass::own_level;
use super::values::sweep_advice;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::syntax::bindings::{Binding, Bindings};
use crate::model::syntax::tree::Purpose;
use crate::model::syntax::written::{self, Names, blocks, clauses_of, id_of, is_same};
use ruff_python_ast::helpers::{any_over_body, any_over_expr};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashMap;
use std::slice::from_ref;

const MOST_CALLS: usize = 50;
/// The number of the top level's frame.
pub const TOP: usize = 0;

/// The variables of a function or a comprehension on the way.
#[derive(Default)]
pub struct Frame {
    pub bindings: Bindings,
    /// For each of them, the frame that has its global.
    pub owners: FxHashMap<String, usize>,
}

pub struct Step {
    pub frame: usize,
    pub action: Action,
}

pub enum Action {
    Run(Stmt),
    /// Gives a parameter its argument, which is worked out in the frame `from`.
    Bind {
        name: ast::Identifier,
        value: Expr,
        from: usize,
    },
    /// A variable that has several values, or none.
    Missing {
        name: ast::Identifier,
        values: Vec<Expr>,
        from: usize,
        fault: Fault,
    },
    /// Statements that are not run. All that they could change is unknown.
    Skip {
        statements: Vec<Stmt>,
        range: TextRange,
        purpose: Purpose,
    },
}

pub struct Route<'o, 'a> {
    pub outline: &'o Outline<'a>,
    pub frames: Vec<Frame>,
    pub steps: Vec<Step>,
    /// The functions that it goes into.
    pub entered: Vec<usize>,
}

impl<'o, 'a> Route<'o, 'a> {
    /// Gives the loop's frame too.
    pub fn to(outline: &'o Outline<'a>, found: &Found<'a>) -> Fallible<(Self, usize)> {
        let mut route = Self { outline, frames: vec![Frame::default()], steps: Vec::new(), entered: Vec::new() };
        let at = |fault: Fault| fault.at(outline.span(found.header()));
        if found.is_nested {
            return Err(at(cannot_reach("in an inner function, or right in a class")));
        }
        let outer = route.enter(found.owner).map_err(at)?;
        let mut frame = route.descend(outline.body_of(found.owner), &[found.range], outer, true);
        if let Node::Comprehension(whole, _) = found.node {
            frame = route.frame_with(frame, clauses_of(whole).iter().flat_map(|it| Names::in_expression(&it.target).0));
        }
        Ok((route, frame))
    }

    pub fn add(&mut self, frame: usize, action: Action) {
        self.steps.push(Step { frame, action });
    }

    /// The frame whose global a name is, as seen from this one.
    pub fn owner(&self, frame: usize, name: &str) -> usize {
        self.frames[frame].owners.get(name).copied().unwrap_or(TOP)
    }

    /// Goes as far as the start of a function's body, and gives its frame.
    fn enter(&mut self, function: Option<usize>) -> Fallible<usize> {
        let (outline, Some(function)) = (self.outline, function) else { return Ok(TOP) };
        let defined = &outline.functions[function];
        let is_private = |it: &Mention<'_>| it.name == "super" || it.name.starts_with("__") && !it.name.ends_with("__");
        let namesakes = || outline.functions.iter().filter(|other| other.node.name.id == defined.node.name.id);
        if self.entered.contains(&function) || self.entered.len() == MOST_CALLS {
            return Err(cannot_reach("behind a function that calls itself"));
        } else if defined.is_generator() {
            return Err(cannot_reach("in a generator"));
        } else if defined.bindings.global_in_functions.iter().any(|name| defined.bindings.names.contains_key(name)) {
            return Err(cannot_reach("in a function whose variable an inner one declares `global`"));
        } else if defined.class.is_some()
            && (namesakes().filter(|other| other.class.is_some()).count() > 1
                || outline.mentions_in(defined.node.range).iter().any(is_private))
        {
            return Err(cannot_reach("in a method that several classes have, or that uses `super` or a private name"));
        }
        self.entered.push(function);
        let next = namesakes().map(|other| other.node.start()).find(|&start| start > defined.node.start());
        // After `pi = pi(1000)`, the name is no longer the function's.
        let replaces = |statement: &&Stmt| {
            let calls_it =
                |value: &Expr| value.as_call_expr().is_some_and(|call| id_of(&call.func) == Some(&defined.node.name));
            written::assignments(statement)
                .iter()
                .any(|&(name, value)| name == defined.node.name.as_str() && calls_it(value))
        };
        let next = written::flattened(outline.suite)
            .into_iter()
            .find(replaces)
            .map(|own| own.end())
            .into_iter()
            .chain(next)
            .min();
        let holds =
            |it: &Mention<'_>| it.range.start() > defined.node.start() && next.is_none_or(|end| it.range.start() < end);
        let called = outline.called();
        let is_use = |it: &&Mention<'a>| {
            outline.meant_by(it).any(|own| own == function) && it.owner.map_or(holds(it), |own| called.contains(&own))
        };
        let uses: Vec<&Mention<'a>> = outline.mentions().iter().filter(is_use).collect();
        let ranges =
            |uses: &[&Mention<'_>]| uses.iter().map(|it| it.call.map_or(it.range, Ranged::range)).collect::<Vec<_>>();
        let is_direct = |it: &&Mention<'_>| {
            let body = it.owner.map(|own| outline.functions[own].node.range);
            it.owner == uses[0].owner
                && it.call.is_some()
                && (it.scope == body || self.is_generator_expression(it.scope))
        };
        let caller = if !uses.is_empty() && uses.iter().all(is_direct) {
            let outer = self.enter(uses[0].owner)?;
            Some(self.descend(outline.body_of(uses[0].owner), &ranges(&uses), outer, true))
        } else {
            // It may be called at any time from the first line that leads to it.
            let leads = |it: &&Mention<'a>| it.owner.is_none() && outline.reached_from([*it]).contains(&function);
            let leading: Vec<&Mention<'a>> = outline.mentions().iter().filter(leads).collect();
            let mut ranges = ranges(&leading);
            let is_kept_for_later =
                uses.iter().chain(&leading).any(|it| it.call.is_none() || it.owner.is_none() && it.scope.is_some());
            ranges.extend(is_kept_for_later.then(|| outline.suite.last().map(Ranged::range)).flatten());
            self.descend(outline.suite, &ranges, TOP, false);
            None
        };
        Ok(self.pass_arguments(function, &uses, caller))
    }

    fn is_generator_expression(&self, scope: Option<TextRange>) -> bool {
        self.outline.loops.iter().any(|found| Some(found.range) == scope && !found.is_nested)
    }

    /// `caller` is the frame in which all the calls stand, if there is one.
    fn pass_arguments(&mut self, function: usize, uses: &[&Mention<'a>], caller: Option<usize>) -> usize {
        let (outline, frame) = (self.outline, self.frames.len());
        let defined = &outline.functions[function];
        let names = defined.bindings.names.clone();
        let owners = names.keys().map(|name| (name.clone(), frame)).collect();
        self.frames.push(Frame { bindings: Bindings { names, ..Bindings::default() }, owners });
        let rebound = Bindings::of(&defined.node.body).names;
        for parameter in defined.node.parameters.iter() {
            let (name, default) = (parameter.name().clone(), parameter.default());
            let given = |it: &&Mention<'a>| {
                let call = it.call.filter(|_| defined.is_plain() && !parameter.is_variadic())?;
                argument(outline, function, call, &name)?.or(default)
            };
            let given: Option<Vec<&Expr>> =
                if uses.is_empty() { default.map(|own| vec![own]) } else { uses.iter().map(given).collect() };
            let is_default = |value: &Expr| default.is_some_and(|own| own.range() == value.range());
            let from = caller.unwrap_or(TOP);
            match given.as_deref().unwrap_or_default() {
                all @ [first, ..] if is_default(first) && all.iter().all(|own| is_default(own)) => {
                    self.bind_default(frame, name, first, defined.node.range, uses.len());
                }
                all @ [first, ..]
                    if all.iter().all(|own| is_same(own, first)) && (caller.is_some() || first.is_literal_expr()) =>
                {
                    // With one global for both, `--set` also reaches what the caller works out from it.
                    if id_of(first) == Some(&name)
                        && !rebound.contains_key(&*name)
                        && !outline.declared.contains(&*name)
                        && self.is_variable(from, &name)
                    {
                        let owner = self.owner(from, &name);
                        self.frames[frame].owners.insert(name.to_string(), owner);
                    } else {
                        self.add(frame, Action::Bind { name, value: (*first).clone(), from });
                    }
                }
                all => {
                    let values: Vec<Expr> = all.iter().copied().cloned().collect();
                    let fault = match all {
                        [] => fault!("no call shows the value of `{name}`"),
                        _ => {
                            fault!("the file gives `{name}` several values").help(sweep_advice(outline, &name, &values))
                        }
                    };
                    self.add(frame, Action::Missing { name, values, from, fault });
                }
            }
        }
        frame
    }

    /// Whether it is no import.
    fn is_variable(&self, frame: usize, name: &str) -> bool {
        let own = self.frames[frame].bindings.names.get(name).cloned();
        own.or_else(|| Bindings::of(self.outline.suite).names.swap_remove(name)) == Some(Binding::Variable)
    }

    /// A default is worked out where the function is defined, and all calls share it.
    fn bind_default(&mut self, frame: usize, name: ast::Identifier, value: &Expr, definition: TextRange, calls: usize) {
        let defines = |step: &Step| matches!(&step.action, Action::Run(own) if own.range().contains_range(definition));
        let is_container = |own: &Expr| matches!(own, Expr::List(_) | Expr::Dict(_) | Expr::Set(_) | Expr::Call(_));
        let is_repeated = calls > 1 || self.steps.iter().any(|step| matches!(step.action, Action::Skip { .. }));
        let place = self.steps.iter().position(defines).map(|place| place + 1);
        let is_of_class = |name: &str| {
            self.outline.mentions().iter().any(|it| {
                it.is_store
                    && it.name == name
                    && it.scope.is_some_and(|own| own != definition && own.contains_range(definition))
            })
        };
        let is_clear =
            !(is_repeated && any_over_expr(value, is_container) || Names::in_expression(value).ids().any(is_of_class));
        match place.or(value.is_literal_expr().then_some(0)) {
            Some(place) if is_clear => {
                self.steps
                    .insert(place, Step { frame, action: Action::Bind { name, value: value.clone(), from: TOP } });
            }
            _ => {
                let fault = fault!("the source does not show what the default of `{name}` is at this call");
                self.add(frame, Action::Missing { name, values: Vec::new(), from: TOP, fault });
            }
        }
    }

    /// Goes through a block as far as the first of these places, or to its end if there is none. If there are several,
    /// all from the first to the last is skipped. Gives the frame at that point.
    fn descend(&mut self, block: &'a [Stmt], places: &[TextRange], frame: usize, is_exact: bool) -> usize {
        let holds = |statement: &Stmt| places.iter().any(|&place| statement.range().contains_range(place));
        let first = block.iter().position(holds).unwrap_or(block.len());
        block[..first].iter().for_each(|statement| self.run(statement.clone(), frame));
        let Some(last) = block.iter().rposition(holds) else { return frame };
        let statement = &block[first];
        let holds_all = |inner: &&[Stmt]| {
            let whole = inner.first().zip(inner.last()).map(|(first, last)| first.range().cover(last.range()));
            whole.is_some_and(|whole| places.iter().all(|&place| whole.contains_range(place)))
        };
        if first == last
            && let Some((branch, inner)) = blocks(statement).into_iter().enumerate().find(|(_, own)| holds_all(own))
        {
            self.go_into(statement, branch, frame);
            return self.descend(inner, places, frame, is_exact);
        } else if is_exact && places == [statement.range()] && !blocks(statement).is_empty() {
            return frame;
        }
        let value = match statement {
            Stmt::Assign(ast::StmtAssign { value, .. }) | Stmt::Expr(ast::StmtExpr { value, .. }) => Some(&**value),
            Stmt::AnnAssign(ast::StmtAnnAssign { value, .. }) | Stmt::Return(ast::StmtReturn { value, .. }) => {
                value.as_deref()
            }
            _ => None,
        };
        match value.filter(|value| first == last && places.iter().all(|&place| value.range().contains_range(place))) {
            Some(value) if is_exact && matches!(places, [place] if is_first_effect(value, *place)) => {}
            Some(value) => self.skip(&written::statements("_0", statement.range(), &[value]), frame),
            None => self.skip(&block[first..=last], frame),
        }
        self.enter_comprehensions(&block[first..=last], places, frame)
    }

    /// Does what a statement does before it runs one of its blocks.
    fn go_into(&mut self, statement: &'a Stmt, branch: usize, frame: usize) {
        match statement {
            Stmt::If(own) => {
                let later = own.elif_else_clauses.iter().filter_map(|clause| clause.test.as_ref());
                for test in [&*own.test].into_iter().chain(later).take(branch + 1) {
                    self.run(written::statements("_0", test.range(), &[test]).remove(0), frame);
                }
            }
            Stmt::With(own) => self.run(Stmt::With(ast::StmtWith { body: Default::default(), ..own.clone() }), frame),
            Stmt::Try(_) if branch == 0 => {}
            Stmt::Try(own) if branch == own.handlers.len() + 1 => {
                own.body.iter().for_each(|it| self.run(it.clone(), frame))
            }
            _ => {
                self.skip(from_ref(statement), frame);
                if let (Stmt::For(own), 0) = (statement, branch) {
                    self.add_outer_variables(&own.target, &own.iter, frame, frame);
                }
            }
        }
    }

    /// The variables of the comprehensions round these places hide those of the frame.
    fn enter_comprehensions(&mut self, statements: &'a [Stmt], places: &[TextRange], mut frame: usize) -> usize {
        let mut clauses = Vec::new();
        any_over_body(statements, |value| {
            let own = clauses_of(value);
            let is_inside = |place: &TextRange| {
                value.range() != *place
                    && value.range().contains_range(*place)
                    && !own[0].iter.range().contains_range(*place)
            };
            clauses.extend(own.iter().filter(|_| places.iter().any(is_inside)).cloned());
            false
        });
        for clause in &clauses {
            let inner = self.frame_with(frame, Names::in_expression(&clause.target).0);
            self.add_outer_variables(&clause.target, &clause.iter, inner, frame);
            frame = inner;
        }
        frame
    }

    fn frame_with<'n>(&mut self, outer: usize, names: impl IntoIterator<Item = &'n ast::ExprName>) -> usize {
        let Frame { bindings, owners } = &self.frames[outer];
        let (mut own, mut owners) = (bindings.names.clone(), owners.clone());
        for name in names {
            own.insert(name.id.to_string(), Binding::Variable);
            owners.insert(name.id.to_string(), self.frames.len());
        }
        self.frames.push(Frame { bindings: Bindings { names: own, ..Bindings::default() }, owners });
        self.frames.len() - 1
    }

    fn add_outer_variables(&mut self, target: &Expr, iterable: &Expr, frame: usize, from: usize) {
        let iterable = id_of(iterable).and_then(|name| self.last_value(from, name)).unwrap_or(iterable).clone();
        let values = match &iterable {
            _ if !target.is_name_expr() => Vec::new(),
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => elts.clone(),
            other => written::expression("[*_0]", other.range(), &[other]).expect_list_expr().elts,
        };
        for name in Names::in_expression(target).0.into_iter().filter(|name| name.ctx.is_store()) {
            let fault = fault!("`{}` has another value in each pass of this outer loop", name.id);
            let fault = fault.help(sweep_advice(self.outline, &name.id, &values));
            let name = ast::Identifier::new(name.id.clone(), name.range);
            self.add(frame, Action::Missing { name, values: values.clone(), from, fault });
        }
    }

    fn run(&mut self, statement: Stmt, frame: usize) {
        let code = "raise _builtin_RuntimeError('this line keeps the file from coming to the loop')";
        let mut block: ast::Suite = [statement].into_iter().collect();
        let jumps = own_level(&block).into_iter().filter(|own| own.is_break_stmt() || own.is_continue_stmt());
        let jumps: Vec<TextRange> = jumps.map(Ranged::range).collect();
        let leaves = |own: &Stmt| own.is_return_stmt() || jumps.contains(&own.range());
        written::replace(&mut block, &mut |own| leaves(own).then(|| written::statements(code, own.range(), &[])));
        block.into_iter().for_each(|statement| self.add(frame, Action::Run(statement)));
    }

    fn skip(&mut self, statements: &[Stmt], frame: usize) {
        let range = statements[0].range().cover(statements[statements.len() - 1].range());
        self.add(frame, Action::Skip { statements: statements.to_vec(), range, purpose: Purpose::AroundLoop });
    }
}

fn cannot_reach(place: &str) -> Fault {
    fault!("a loop {place} cannot be the trial")
        .help("put one pass in a top-level `def trial():`, and return what happened")
}

/// Whether nothing in a value can have an effect before the part at this place, which is worked out once.
fn is_first_effect(value: &Expr, place: TextRange) -> bool {
    !any_over_expr(value, |own| match own {
        _ if place.contains_range(own.range()) || own.start() >= place.end() => false,
        Expr::Call(call) => !call.range().contains_range(place),
        _ => own.is_named_expr() || !clauses_of(own).is_empty(),
    })
}

/// What a call writes for a parameter. The outer `None` is for a call that does not show it.
fn argument<'a>(
    outline: &Outline<'a>,
    function: usize,
    call: &'a ast::ExprCall,
    name: &str,
) -> Option<Option<&'a Expr>> {
    let (defined, ast::Arguments { args, keywords, .. }) = (&outline.functions[function], &call.arguments);
    let is_static = defined.node.decorator_list.iter().any(|own| id_of(&own.expression) == Some("staticmethod"));
    let object = match (&*call.func, defined.class) {
        (_, None) => None,
        _ if is_static => None,
        (Expr::Attribute(own), class) if id_of(&own.value) != class => Some(&*own.value),
        _ => return None,
    };
    if args.iter().any(Expr::is_starred_expr) || keywords.iter().any(|own| own.arg.is_none()) {
        return None;
    }
    let parameters = &defined.node.parameters;
    let place = parameters.posonlyargs.iter().chain(&parameters.args).position(|own| own.name().as_str() == name);
    let positional = place.and_then(|place| object.into_iter().chain(args).nth(place));
    Some(positional.or_else(|| Some(&call.arguments.find_keyword(name)?.value)))
}
