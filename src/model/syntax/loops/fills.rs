//! What a list or an array with an item for each pass is filled with. A pass may add to that, or leave it as it is.

use super::pass::Pass;
use super::route::Action;
use crate::model::syntax::attributes::last_name;
use crate::model::syntax::written::{self, Names, assignments, id_of, number_of};
use ruff_python_ast::{Expr, Operator, Stmt};
use ruff_text_size::Ranged;

pub enum Fill {
    /// An item counts as missing until it is stored, or as 0 if it is added to.
    Nothing,
    With(Expr),
}

impl Pass<'_, '_> {
    /// Gives `None` unless the source shows it, in the last statement that mentions the collector, itself or in a call.
    pub fn fill(&self, collector: &Expr, adds: bool) -> Option<Fill> {
        let name = id_of(collector)?;
        let statements = self.route.steps.iter().rev().filter_map(|step| match &step.action {
            Action::Run(statement) => Some(statement),
            _ => None,
        });
        let outline = self.route.outline;
        let mentions_it = |function: usize| {
            outline.mentions_in(outline.functions[function].node.range).iter().any(|own| own.name == name)
        };
        let may_reach_it = |own: &&Stmt| {
            Names::in_statement(own).has(name)
                || outline.reached_from(outline.mentions_in(own.range())).into_iter().any(mentions_it)
        };
        let last = statements.filter(|own| !own.is_function_def_stmt()).find(may_reach_it)?;
        // After `a = b = [0] * n`, the other name could change it.
        if last.as_assign_stmt().is_some_and(|own| own.targets.len() > 1) {
            return None;
        }
        let (_, value) = assignments(last).into_iter().find(|(own, _)| *own == name)?;
        fill_of(value, adds)
    }
}

fn fill_of(value: &Expr, adds: bool) -> Option<Fill> {
    let literal = |item: &Expr| (item.is_literal_expr() || number_of(item).is_some()).then(|| Fill::With(item.clone()));
    match value {
        Expr::BinOp(own) if own.op == Operator::Mult => {
            let list = own.left.as_list_expr().or(own.right.as_list_expr())?;
            if let [item] = &list.elts[..] { literal(item) } else { None }
        }
        Expr::ListComp(own) => literal(&own.elt),
        Expr::DictComp(own) => literal(&own.value),
        Expr::Dict(own) if own.is_empty() => Some(Fill::Nothing),
        Expr::Call(call) => {
            let (first, dtype) = (call.arguments.args.first(), call.arguments.find_argument_value("dtype", 1));
            let is_flat = first.is_some_and(|shape| !shape.is_tuple_expr() && !shape.is_list_expr());
            let [zero, one] = match dtype.and_then(last_name) {
                Some("bool") => ["False", "True"],
                Some("int" | "int64") => ["0", "1"],
                _ => ["0.0", "1.0"],
            };
            match last_name(&call.func)? {
                "zeros" if is_flat => Some(Fill::With(written::expression(zero, value.range(), &[]))),
                "ones" if is_flat => Some(Fill::With(written::expression(one, value.range(), &[]))),
                "empty" if !adds => Some(Fill::Nothing),
                "Counter" | "dict" if call.arguments.is_empty() => Some(Fill::Nothing),
                "defaultdict" if matches!(first.and_then(id_of), Some("float" | "int")) => Some(Fill::Nothing),
                _ => None,
            }
        }
        _ => None,
    }
}
