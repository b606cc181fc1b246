//! One pass of a loop: its statements, and what stands for the count.

use super::additions::{self, Way};
use super::collectors::is_one;
use super::outline::{Found, Node};
use super::route::{Action, Route, TOP};
use crate::model::diagnostic::{Fault, fault};
use crate::model::syntax::attributes::last_name;
use crate::model::syntax::bindings::Bindings;
use crate::model::syntax::written::{self, Names, assignments, blocks, clauses_of, id_of, is_same, number_of};
use indexmap::IndexSet;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{self as ast, Expr, Stmt, Suite};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

pub struct Pass<'o, 'a> {
    pub route: Route<'o, 'a>,
    pub found: Found<'a>,
    pub frame: usize,
    pub body: Suite,
    /// The variables of the `for`, or the one that a `while` counts with.
    pub index: IndexSet<String>,
    /// Whether that has another whole number in each pass.
    pub counts_up: bool,
    /// What decides the number of passes.
    pub count: &'a Expr,
    /// The variables that the body assigns.
    pub assigned: IndexSet<String>,
    /// Those of them that code outside the loop may use while it runs.
    pub shared: FxHashSet<String>,
}

/// The list in which a comprehension is taken to collect.
pub fn element() -> String {
    format!("{}element", written::PREFIX)
}

/// The statements in a loop's body that belong to the loop itself, and not to one inside it.
pub fn own_level(block: &[Stmt]) -> Vec<&Stmt> {
    let inside = |statement| blocks(statement).into_iter().skip(is_loop(statement).into()).flat_map(own_level);
    block.iter().flat_map(|statement| [statement].into_iter().chain(inside(statement))).collect()
}

fn is_loop(statement: &Stmt) -> bool {
    statement.is_for_stmt() || statement.is_while_stmt()
}

fn is_range(iterable: &Expr) -> bool {
    iterable.as_call_expr().is_some_and(|call| match last_name(&call.func) {
        Some("tqdm") => call.arguments.args.first().is_some_and(is_range),
        name => matches!(name, Some("range" | "trange" | "arange" | "prange" | "xrange")),
    })
}

impl<'o, 'a> Pass<'o, 'a> {
    pub fn new(route: Route<'o, 'a>, frame: usize, found: Found<'a>) -> Self {
        let (body, target, count): (Suite, Option<&Expr>, &Expr) = match found.node {
            Node::For(own) => (own.body.clone(), Some(&own.target), &own.iter),
            Node::While(own) => (own.body.clone(), None, &own.test),
            Node::Comprehension(whole, item) => {
                let clauses = clauses_of(whole);
                (body_of_comprehension(clauses, item).into(), Some(&clauses[0].target), &clauses[0].iter)
            }
        };
        let index = target.iter().flat_map(|own| Names::in_expression(own).0).map(|name| name.id.to_string()).collect();
        let (assigned, shared) = Default::default();
        let mut pass = Self { route, found, frame, body, index, counts_up: is_range(count), count, assigned, shared };
        pass.note_variables();
        pass
    }

    pub fn note_variables(&mut self) {
        let (outline, own) = (self.route.outline, Bindings::of(&self.body));
        self.assigned = own.names.into_keys().collect();
        let is_shared = |it: &&super::outline::Mention<'_>| {
            let function = it.owner.map(|owner| &outline.functions[owner]);
            let is_hidden = function.is_some_and(|own| own.has_local(it.name));
            let means_it = match self.route.owner(self.frame, it.name) {
                TOP => !is_hidden,
                _ => it.owner == self.found.owner,
            };
            let is_on_the_way = it.owner.is_some_and(|owner| self.route.entered.contains(&owner));
            let is_later = it.scope.is_some() && !(is_on_the_way && it.scope == function.map(|own| own.node.range));
            !it.is_attribute
                && is_later
                && means_it
                && self.assigned.contains(it.name)
                && !self.found.range.contains_range(it.range)
        };
        self.shared = outline.mentions().iter().filter(is_shared).map(|it| it.name.into()).collect();
        self.shared.extend(own.declared_global.into_iter().chain(own.global_in_functions));
    }

    /// Takes the counting out of a `while`. Gives the refusal for one that goes on until something happens.
    pub fn take_counter(&mut self) -> Option<Fault> {
        let Node::While(own) = self.found.node else { return None };
        let (one, other) = match &*own.test {
            Expr::Compare(test) if test.comparators.len() == 1 => (&*test.left, Some(&test.comparators[0])),
            test => (test, None),
        };
        let is_steady = |bound: &Expr| {
            let varies = |name: &str| self.assigned.contains(name);
            !Names::in_expression(bound).ids().any(varies)
                && !any_over_expr(bound, |own| own.as_call_expr().is_some_and(|call| id_of(&call.func) != Some("int")))
        };
        for (counter, bound) in [(Some(one), other), (other, Some(one))] {
            let Some(counter) = counter.filter(|_| bound.is_none_or(is_steady)) else { continue };
            if let Some(place) = id_of(counter).and_then(|name| self.counting_statement(name)) {
                self.body.remove(place);
                self.index.extend(id_of(counter).map(String::from));
                self.counts_up = true;
                self.note_variables();
                return None;
            }
            // As in `while len(results) < n`.
            if let Some(call) =
                counter.as_call_expr().filter(|call| id_of(&call.func) == Some("len") && bound.is_some())
                && let [list] = &*call.arguments.args
                && self.collectors().iter().any(|own| is_same(&own.place, list))
            {
                return None;
            }
        }
        let fault = fault!("this `while` does not just count its passes, so they are the steps of one trial");
        Some(fault.at(self.route.outline.span(self.found.header())))
    }

    /// The place of the one statement that assigns a variable, if every pass comes to it and it adds a constant.
    fn counting_statement(&self, name: &str) -> Option<usize> {
        let stores = Names::in_block(&self.body).0.iter().filter(|own| own.id == name && !own.ctx.is_load()).count();
        let counts = |statement: &Stmt| {
            additions::read(statement, &|_| false).is_some_and(|own| {
                own.way == Way::Add
                    && id_of(&own.place) == Some(name)
                    && number_of(&own.value).is_some_and(|step| step != 0.0)
            })
        };
        let place = self.body.iter().position(counts).filter(|_| stores == 1)?;
        (!own_level(&self.body[..place]).into_iter().any(Stmt::is_continue_stmt)).then_some(place)
    }

    /// Many loops set a variable before the first pass, and again at the end of each. That is moved to the start.
    pub fn move_resets(&mut self) {
        let may_skip = |own: &Stmt| own_level(std::slice::from_ref(own)).into_iter().any(Stmt::is_continue_stmt);
        let sure = self.body.iter().position(may_skip).unwrap_or(self.body.len());
        let mut resets = Vec::new();
        let mut later = FxHashSet::default();
        let mut calls_later = false;
        for (place, statement) in self.body.iter().enumerate().rev() {
            let calls = |own: &Expr| {
                own.as_call_expr()
                    .is_some_and(|call| !self.is_pure_function(&call.func) && last_name(&call.func) != Some("copy"))
            };
            let has_calls = ast::helpers::any_over_body(std::slice::from_ref(statement), calls);
            let pairs = assignments(statement);
            let is_reset = |&(name, value): &(&str, &Expr)| {
                let may_change = later.contains(name) || calls_later && self.shared.contains(name);
                !may_change && self.starts_as(name, value)
            };
            let stores = Names::in_statement(statement).0.iter().filter(|name| name.ctx.is_store()).count();
            let is_plain = statement.as_assign_stmt().is_none_or(|own| {
                own.targets.iter().all(|it| !any_over_expr(it, |part| !part.is_name_expr() && !part.is_tuple_expr()))
            });
            if place < sure
                && !pairs.is_empty()
                && is_plain
                && stores == pairs.len()
                && pairs.iter().all(is_reset)
                && (!has_calls || place + 1 == self.body.len())
                && pairs.iter().any(|(name, _)| Names::in_block(&self.body[..place]).has(name))
            {
                resets.push(statement.clone());
            }
            later.extend(Names::in_statement(statement).ids());
            calls_later |= has_calls;
        }
        resets.into_iter().for_each(|reset| self.body.insert(0, reset));
    }

    /// Whether the last thing that is done to a variable before the loop is to assign it this.
    fn starts_as(&self, name: &str, value: &Expr) -> bool {
        let needed = Names::in_expression(value);
        for step in self.route.steps.iter().rev() {
            let Action::Run(statement) = &step.action else { return false };
            let names = Names::in_statement(statement);
            if statement.is_function_def_stmt() || statement.is_class_def_stmt() {
                continue;
            } else if names.has(name) {
                let is_alike = |id: &str| self.route.owner(step.frame, id) == self.route.owner(self.frame, id);
                return needed.ids().chain([name]).all(is_alike)
                    && assignments(statement).iter().any(|&(own, first)| own == name && is_same(first, value));
            } else if names.0.iter().any(|own| !own.ctx.is_load() && needed.has(&own.id)) {
                return false;
            }
        }
        false
    }

    /// A variable that is read before any line of the pass can have assigned it. Trials might be slow to show that.
    pub fn first_carried(&self) -> Option<&ast::ExprName> {
        let mut seen = FxHashSet::default();
        self.body.iter().find_map(|statement| {
            let (names, own) = (Names::in_statement(statement).0, Bindings::of([statement]).names);
            let is_later = |value: &Expr| value.is_lambda_expr() || value.is_generator_expr();
            let defines = written::flattened(std::slice::from_ref(statement))
                .iter()
                .any(|it| it.is_function_def_stmt() || it.is_class_def_stmt())
                || ast::helpers::any_over_body(std::slice::from_ref(statement), is_later);
            seen.extend(own.into_keys());
            let is_carried =
                |name: &str| self.assigned.contains(name) && !self.shared.contains(name) && !seen.contains(name);
            names.into_iter().find(|name| !defines && is_carried(&name.id) && !name.id.starts_with(written::PREFIX))
        })
    }

    /// Whether it is a generator expression that is kept for later.
    pub fn is_lazy(&self) -> bool {
        let uses_it = |own: &Expr| {
            let call = own
                .as_call_expr()
                .filter(|call| !matches!(id_of(&call.func), Some("enumerate" | "filter" | "iter" | "map" | "zip")));
            call.is_some_and(|call| call.arguments.args.iter().any(|argument| argument.range() == self.found.range))
        };
        matches!(self.found.node, Node::Comprehension(Expr::Generator(_), _))
            && !ast::helpers::any_over_body(std::slice::from_ref(self.found.statement), uses_it)
    }

    /// That of the variable which gets the comprehension's list, or its sum.
    pub fn name_of_elements(&self) -> String {
        let is_it = |mut value: &Expr| loop {
            match value {
                _ if value.range() == self.found.range => return true,
                Expr::Call(call)
                    if matches!(
                        last_name(&call.func),
                        Some("array" | "Counter" | "len" | "list" | "sorted" | "sum" | "tuple")
                    ) && let [inner] = &*call.arguments.args =>
                {
                    value = inner
                }
                _ => return false,
            }
        };
        let assigned = assignments(self.found.statement).into_iter().find(|(_, value)| is_it(value));
        assigned.map_or("result", |(name, _)| name).into()
    }
}

fn body_of_comprehension(clauses: &[ast::Comprehension], item: &Expr) -> Vec<Stmt> {
    // `sum(1 for ... if hit)` counts.
    let code = if is_one(item) { "$element += 1" } else { "$element.append(_0)" };
    let mut body = written::statements(code, item.range(), &[item]);
    for (place, clause) in clauses.iter().enumerate().rev() {
        for test in clause.ifs.iter().rev() {
            body = vec![written::around("if _0: pass", test.range(), &[test], body)];
        }
        if place > 0 {
            let header = TextRange::new(clause.target.start(), clause.iter.end());
            body = vec![written::around("for _0 in _1: pass", header, &[&clause.target, &clause.iter], body)];
        }
    }
    body
}
