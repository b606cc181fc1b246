//! Recognises the statements by which a loop collects something, such as `hits += 1`.

use crate::model::syntax::written::{self, id_of, is_same, number_of};
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt};
use ruff_text_size::{Ranged, TextRange};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Way {
    Add,
    Append,
    Extend,
    /// As in `results[i] = x`.
    Store,
    Max,
    Min,
    /// As in `if key not in counts: counts[key] = 0`.
    MakeKey,
}

/// A statement that may put a value in a place, without anything else coming to depend on what the place held.
#[derive(Clone)]
pub struct Addition {
    pub statement: TextRange,
    pub place: Expr,
    pub way: Way,
    pub value: Expr,
}

/// `is_built_in` says whether a name such as `max` has its usual meaning.
pub fn read(statement: &Stmt, is_built_in: &dyn Fn(&str) -> bool) -> Option<Addition> {
    let (place, way, value) = match statement {
        Stmt::AugAssign(own) => match (own.op, &*own.value) {
            (Operator::Add, Expr::List(list))
                if let [item] = &list.elts[..]
                    && !item.is_starred_expr() =>
            {
                (&*own.target, Way::Append, item.clone())
            }
            (Operator::Add, value) => (&*own.target, Way::Add, value.clone()),
            (Operator::Sub, value) => (&*own.target, Way::Add, written::expression("-_0", value.range(), &[value])),
            _ => return None,
        },
        Stmt::Assign(own) if let [target] = &own.targets[..] => {
            let (way, value) = assigned(target, &own.value, is_built_in)?;
            (target, way, value)
        }
        Stmt::Expr(line) => {
            let call = line.value.as_call_expr()?;
            let (method, [value]) = (call.func.as_attribute_expr()?, plain_arguments(call)?) else { return None };
            match method.attr.as_str() {
                "append" => (&*method.value, Way::Append, value.clone()),
                "extend" => (&*method.value, Way::Extend, value.clone()),
                _ => return None,
            }
        }
        Stmt::If(own) => return tested(own, is_built_in).map(|found| Addition { statement: own.range, ..found }),
        _ => return None,
    };
    Some(Addition { statement: statement.range(), place: place.clone(), way, value })
}

fn plain_arguments(call: &ast::ExprCall) -> Option<&[Expr]> {
    let ast::Arguments { args, keywords, .. } = &call.arguments;
    (keywords.is_empty() && !args.iter().any(Expr::is_starred_expr)).then_some(args)
}

/// Whether it gives the same value when it is written twice, which a draw does not.
fn is_repeatable(value: &Expr) -> bool {
    let is_conversion = |call: &ast::ExprCall| {
        matches!(id_of(&call.func), Some("abs" | "int" | "len" | "str" | "sum" | "tuple"))
            || call.func.as_attribute_expr().is_some_and(|method| &method.attr == "keys")
    };
    !any_over_expr(value, |own| own.is_named_expr() || own.as_call_expr().is_some_and(|call| !is_conversion(call)))
}

fn assigned(target: &Expr, value: &Expr, is_built_in: &dyn Fn(&str) -> bool) -> Option<(Way, Expr)> {
    let is_old = |own: &Expr| is_repeatable(target) && (is_same(own, target) || is_item_or_zero(own, target));
    match value {
        Expr::BinOp(sum) if sum.op == Operator::Add && is_old(&sum.right) && number_of(&sum.left).is_some() => {
            Some((Way::Add, (*sum.left).clone()))
        }
        Expr::BinOp(_) if let Some(rest) = without_first(value, &is_old) => Some((Way::Add, rest)),
        Expr::Call(call)
            if let Some(name @ ("max" | "min")) = id_of(&call.func).filter(|name| is_built_in(name))
                && let Some([one, other]) = plain_arguments(call)
                && is_old(one) != is_old(other) =>
        {
            Some((if name == "max" { Way::Max } else { Way::Min }, if is_old(one) { other } else { one }.clone()))
        }
        _ => target.is_subscript_expr().then(|| (Way::Store, value.clone())),
    }
}

/// Of `total + a - b`, the `a - b`.
fn without_first(sum: &Expr, is_old: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
    let ast::ExprBinOp { left, op, right, range, .. } = sum.as_bin_op_expr()?;
    match op {
        Operator::Add if is_old(left) => Some((**right).clone()),
        Operator::Sub if is_old(left) => Some(written::expression("-_0", *range, &[right])),
        Operator::Add => Some(written::expression("_0 + _1", *range, &[&without_first(left, is_old)?, right])),
        Operator::Sub => Some(written::expression("_0 - _1", *range, &[&without_first(left, is_old)?, right])),
        _ => None,
    }
}

/// Whether it is `counts.get(key, 0)`, for the item `counts[key]`.
fn is_item_or_zero(value: &Expr, item: &Expr) -> bool {
    let (Expr::Call(call), Expr::Subscript(item)) = (value, item) else { return false };
    matches!((&*call.func, plain_arguments(call)), (Expr::Attribute(method), Some([key, default]))
        if method.attr.as_str() == "get"
            && is_same(&method.value, &item.value)
            && is_same(key, &item.slice)
            && number_of(default) == Some(0.0))
}

/// An `if` that keeps the largest value, or that looks whether a key is new.
fn tested(block: &ast::StmtIf, is_built_in: &dyn Fn(&str) -> bool) -> Option<Addition> {
    let test = block.test.as_compare_expr().filter(|_| is_repeatable(&block.test))?;
    let (left, [comparison], [right], [then]) = (&*test.left, &*test.ops, &*test.comparators, &block.body[..]) else {
        return None;
    };
    let otherwise = match &block.elif_else_clauses[..] {
        [] => None,
        [ast::ElifElseClause { test: None, body, .. }] if body.len() == 1 => body.first(),
        _ => return None,
    };
    let is_the_item = |place: &Expr| {
        let keys =
            right.as_call_expr().and_then(|call| call.func.as_attribute_expr()).filter(|own| &own.attr == "keys");
        let table = keys.map_or(right, |keys| &keys.value);
        place.as_subscript_expr().is_some_and(|item| is_same(&item.value, table) && is_same(&item.slice, left))
    };
    let item = |statement, way| read(statement, is_built_in).filter(|own| own.way == way && is_the_item(&own.place));
    match (comparison, otherwise) {
        (CmpOp::NotIn, None) => {
            let first = item(then, Way::Store).filter(|own| number_of(&own.value) == Some(0.0))?;
            Some(Addition { way: Way::MakeKey, ..first })
        }
        (CmpOp::In | CmpOp::NotIn, Some(otherwise)) => {
            let (known, new) = if *comparison == CmpOp::In { (then, otherwise) } else { (otherwise, then) };
            let first = item(new, Way::Store)?;
            item(known, Way::Add).filter(|more| is_same(&more.value, &first.value))
        }
        (CmpOp::Gt | CmpOp::GtE | CmpOp::Lt | CmpOp::LtE, None) => {
            let assignment = then.as_assign_stmt()?;
            let ([place], value) = (&assignment.targets[..], &*assignment.value) else { return None };
            let is_new_first = is_same(left, value) && is_same(right, place);
            let is_max = matches!(comparison, CmpOp::Gt | CmpOp::GtE) == is_new_first;
            (is_new_first || is_same(left, place) && is_same(right, value)).then(|| Addition {
                statement: block.range,
                place: place.clone(),
                way: if is_max { Way::Max } else { Way::Min },
                value: value.clone(),
            })
        }
        _ => None,
    }
}
