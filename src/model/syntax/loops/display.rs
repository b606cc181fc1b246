//! Takes out of a pass the lines that only show how far the whole loop has come, or that plot.
//!
//! They read what a trial does not have, such as the index or the clock, but nothing that is collected depends on them.

use super::pass::Pass;
use super::route::Action;
use crate::model::syntax::attributes::last_name;
use crate::model::syntax::written::{self, Names, blocks, flattened, root_of};
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, ExprName, Stmt};
use rustc_hash::FxHashSet;
use std::slice::from_ref;

/// Modules that only show, write or time things.
const SHOWING: [&str; 10] =
    ["csv", "datetime", "logging", "matplotlib", "pprint", "seaborn", "sys", "time", "tqdm", "turtle"];
/// Functions and methods that change nothing and draw nothing.
const PURE: &str = "abs bool count exp float format int items join keys len list log max mean median min pow print range \
    repr round sorted sqrt std stdev str sum values var";

struct Display<'p, 'o, 'a> {
    pass: &'p Pass<'o, 'a>,
    /// The modules of that kind, and the variables that hold their objects.
    devices: FxHashSet<String>,
    /// The variables that only lines of that kind read.
    unneeded: FxHashSet<String>,
}

impl Pass<'_, '_> {
    /// A trial has no value for the variables in `lacking`, and reports those in `reported`.
    pub fn drop_display(&mut self, mut lacking: FxHashSet<String>, reported: &[String]) {
        let is_private = |name: &&String| !self.shared.contains(*name) && !reported.contains(name);
        let unneeded = self.assigned.iter().filter(is_private).cloned().collect();
        let mut display = Display { pass: self, devices: self.devices(), unneeded };
        loop {
            let (mut needed, before) = (Vec::new(), display.unneeded.len());
            display.find_needed(&self.body, &mut needed);
            display.unneeded.retain(|name| !needed.contains(&name.as_str()));
            if display.unneeded.len() == before {
                break;
            }
        }
        lacking.extend(display.devices.iter().cloned());
        let mut body = self.body.clone();
        loop {
            let before = lacking.len();
            written::replace(&mut body, &mut |statement| {
                let is_lacking = |name: &&ExprName| name.ctx.is_load() && lacking.contains(&*name.id);
                (Names::in_header(statement).0.iter().any(is_lacking) && display.only_shows(statement)).then(|| {
                    let assigned = Names::in_statement(statement).0.into_iter().filter(|name| name.ctx.is_store());
                    lacking.extend(assigned.map(|name| name.id.to_string()));
                    Vec::new()
                })
            });
            if lacking.len() == before {
                break;
            }
        }
        self.body = body;
    }

    fn devices(&self) -> FxHashSet<String> {
        let steps = self
            .route
            .steps
            .iter()
            .filter_map(|step| if let Action::Run(own) = &step.action { Some(own) } else { None });
        let is_showing = |module: &str| SHOWING.contains(&module.split('.').next().unwrap_or_default());
        let mut devices = FxHashSet::from_iter(["open".to_owned()]);
        for statement in steps.flat_map(|own| flattened(from_ref(own))) {
            let (targets, values): (Vec<&Expr>, Vec<&Expr>) = match statement {
                Stmt::Import(own) => {
                    let showing = own.names.iter().filter(|alias| is_showing(&alias.name));
                    let first = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
                    devices.extend(showing.map(|alias| first(alias.asname.as_ref().unwrap_or(&alias.name))));
                    continue;
                }
                Stmt::ImportFrom(own) if own.module.as_deref().is_some_and(is_showing) => {
                    let kept = own.names.iter().filter(|alias| &alias.name != "exit");
                    devices.extend(kept.map(|alias| alias.asname.as_ref().unwrap_or(&alias.name).to_string()));
                    continue;
                }
                Stmt::Assign(own) => (own.targets.iter().collect(), vec![&own.value]),
                Stmt::With(own) => {
                    own.items.iter().filter_map(|it| Some((it.optional_vars.as_deref()?, &it.context_expr))).unzip()
                }
                Stmt::FunctionDef(own) => {
                    devices.remove(own.name.as_str());
                    continue;
                }
                _ => continue,
            };
            let is_device = values
                .iter()
                .all(|value| value.is_call_expr() && root_of(value).is_some_and(|root| devices.contains(root)));
            for name in
                targets.into_iter().flat_map(|own| Names::in_expression(own).0).filter(|name| name.ctx.is_store())
            {
                if is_device {
                    devices.insert(name.id.to_string());
                } else {
                    devices.remove(&*name.id);
                }
            }
        }
        let is_parameter = |name: &str| {
            self.route.entered.iter().any(|&own| self.route.outline.functions[own].node.parameters.includes(name))
        };
        devices.retain(|name| !self.assigned.contains(name) && !is_parameter(name));
        devices
    }
}

impl Display<'_, '_, '_> {
    fn only_shows(&self, statement: &Stmt) -> bool {
        let is_unneeded = |target: &Expr| {
            !any_over_expr(target, |own| {
                !own.is_tuple_expr() && written::id_of(own).is_none_or(|name| !self.unneeded.contains(name))
            })
        };
        let are_tests_pure = match statement {
            Stmt::Pass(_) => true,
            Stmt::Expr(own) => self.is_pure(&own.value),
            Stmt::Assign(own) => own.targets.iter().all(is_unneeded) && self.is_pure(&own.value),
            Stmt::If(own) => {
                own.elif_else_clauses.iter().flat_map(|it| &it.test).chain([&*own.test]).all(|test| self.is_pure(test))
            }
            _ => false,
        };
        are_tests_pure && blocks(statement).into_iter().flatten().all(|inner| self.only_shows(inner))
    }

    fn is_pure(&self, value: &Expr) -> bool {
        let is_device = |callee: &Expr| {
            root_of(callee).is_some_and(|root| self.devices.contains(root)) && last_name(callee) != Some("exit")
        };
        !any_over_expr(value, |own| match own {
            Expr::Call(call) => !self.pass.is_pure_function(&call.func) && !is_device(&call.func),
            _ => own.is_named_expr() || self.pass.is_own_function(own),
        })
    }

    /// Adds the variables that are read by lines which do more than show.
    fn find_needed<'s>(&self, block: &'s [Stmt], needed: &mut Vec<&'s str>) {
        for statement in block.iter().filter(|statement| !self.only_shows(statement)) {
            let is_read = |name: &&ExprName| !name.ctx.is_store() || statement.is_aug_assign_stmt();
            needed.extend(Names::in_header(statement).0.into_iter().filter(is_read).map(|name| name.id.as_str()));
            blocks(statement).into_iter().for_each(|inner| self.find_needed(inner, needed));
        }
    }
}

impl Pass<'_, '_> {
    pub fn is_pure_function(&self, callee: &Expr) -> bool {
        last_name(callee).is_some_and(|name| PURE.split_whitespace().any(|own| own == name))
            && !self.is_own_function(callee)
    }

    fn is_own_function(&self, value: &Expr) -> bool {
        last_name(value)
            .is_some_and(|name| self.route.outline.functions.iter().any(|own| own.node.name.as_str() == name))
    }
}
