//! What a function's `return` statements give.

use super::{Plan, entry};
use crate::model::diagnostic::{DiagnosticKind, Fallible, Span, fault};
use crate::model::syntax::tree::{
    Body, Expression, ExpressionKind as E, Function, Loop, Statement, StatementKind as S, TargetKind, TopStatement,
    Variable,
};

fn statements(function: &Function) -> &[Statement] {
    if let Body::Statements(body) = &function.body { body } else { &[] }
}

pub fn all_statements(function: &Function) -> Vec<&Statement> {
    let mut found = Vec::new();
    statements(function).iter().for_each(|statement| statement.walk(&mut |inner| found.push(inner)));
    found
}

/// The values of a function's `return` statements, but for `None`.
pub fn returned(function: &Function) -> Vec<&Expression> {
    let value = |statement| match statement {
        &Statement { kind: S::Return(ref value), .. } if !matches!(value.kind, E::None) => Some(value),
        _ => None,
    };
    all_statements(function).into_iter().filter_map(value).collect()
}

impl Plan {
    /// The place that stands for the trial's result.
    pub fn result_span(&self) -> Span {
        let function = self.parsed.written_trial().and_then(|function| Some(returned(function).last()?.span));
        function.or(self.script.last().map(|(index, _)| self.parsed.span(*index))).unwrap_or_default()
    }
}

/// Refuses an output that is one constant or else nothing. As `None` leaves a trial out, it would come out as certain.
pub fn check(plan: &Plan) -> Fallible {
    let module = &plan.parsed.module;
    let functions = entry::functions(module);
    let mut waiting: Vec<(Option<&Function>, &Expression)> = Vec::new();
    let mut followed = Vec::from_iter(plan.parsed.function);
    if let Some(function) = plan.parsed.written_trial() {
        check_function(plan, function)?;
        waiting.extend(returned(function).into_iter().map(|value| (Some(function), value)));
    } else if let Some(S::Return(value)) = module.statements.last().map(|top| &top.statement.kind) {
        waiting.push((None, value));
    }
    let is_call = |value: &Expression| matches!(value.kind, E::Call(_));
    // The output may be the result of another function.
    for _ in 0..1_000 {
        let Some((owner, value)) = waiting.pop() else { break };
        match &value.kind {
            E::Display(_, items) => waiting.extend(items.iter().map(|item| (owner, item))),
            E::Dict(entries) => waiting.extend(entries.iter().map(|(_, item)| (owner, item))),
            E::And(values) => waiting.extend(values.iter().filter(|own| is_call(own)).map(|own| (owner, own))),
            E::Or(values) => waiting.extend(values.last().filter(|own| is_call(own)).map(|own| (owner, own))),
            E::Conditional(parts) => {
                waiting.extend(parts[1..].iter().filter(|own| is_call(own)).map(|own| (owner, own)))
            }
            // With a second `return`, the function may have tested the variable first.
            E::Variable(variable) if let Some(own) = owner.filter(|own| returned(own).len() == 1) => {
                waiting.extend(only_value(own, *variable).map(|value| (owner, value)))
            }
            E::Call(call)
                if let E::Variable(Variable::Global(global)) = call.callee.kind
                    && let Some(&(_, function)) = functions.get(&global)
                    && !followed.contains(&global)
                    && !plan.settings.pinned.contains_key(&global) =>
            {
                followed.push(global);
                check_function(plan, function)?;
                waiting.extend(returned(function).into_iter().map(|value| (Some(function), value)));
            }
            _ => {}
        }
    }
    Ok(())
}

/// The value of a variable that a function assigns in one place, and nowhere else.
fn only_value(function: &Function, variable: Variable) -> Option<&Expression> {
    let is_given = !matches!(variable, Variable::Local(slot) if slot as usize >= function.inputs);
    let mut makers = all_statements(function).into_iter().filter(|statement| statement.binds(variable));
    plain_value(makers.next().filter(|_| !is_given && makers.next().is_none())?)
}

fn plain_value(statement: &Statement) -> Option<&Expression> {
    let S::Assign(targets, value) = &statement.kind else { return None };
    targets.iter().all(|target| matches!(target.kind, TargetKind::Variable(_))).then_some(value)
}

/// What a result is written as, looking through a variable that has only one value.
fn written<'a>(plan: &'a Plan, function: &'a Function, result: &'a Expression) -> &'a Expression {
    let module = &plan.parsed.module;
    let value = match result.kind {
        E::Variable(Variable::Global(global)) if !plan.settings.pinned.contains_key(&global) => {
            let binds =
                |top: &&TopStatement| [&top.now, &top.later].iter().any(|uses| uses.binds.contains_key(&global));
            let mut makers = module.statements.iter().filter(binds);
            makers.next().filter(|_| makers.next().is_none()).and_then(|top| plain_value(&top.statement))
        }
        // An inner function could assign it too.
        E::Variable(variable) if !has_inner_function(function) => only_value(function, variable),
        _ => None,
    };
    value.unwrap_or(result)
}

fn has_inner_function(function: &Function) -> bool {
    let mut values = all_statements(function).into_iter().flat_map(Statement::expressions);
    values.any(|value| value.any(&|own| matches!(own.kind, E::Function(..))))
}

fn check_function(plan: &Plan, function: &Function) -> Fallible {
    let text = |value| plan.parsed.sources.text(written(plan, function, value).span);
    let results = returned(function);
    let Some(&first) = results.first() else { return Ok(()) };
    let other = match written(plan, function, first).kind {
        E::Bool(true) => "False",
        E::Bool(false) => "True",
        E::Int(0) => "1",
        E::Int(_) | E::Float(_) => "0",
        E::Text(_) => "\"other\"",
        _ => return Ok(()),
    };
    let is_bare = |statement: &&Statement| matches!(&statement.kind, S::Return(value) if value.span == statement.span);
    let may_give_nothing = can_finish(statements(function)) || all_statements(function).iter().any(is_bare);
    if may_give_nothing && results.iter().all(|result| text(result) == text(first)) {
        let fault = fault!(
            "`{}` returns either {} or nothing, and trials with no result are left out",
            function.name,
            text(first)
        );
        return Err(fault
            .help(format!("add `return {other}` for the other case, such as at the function's end"))
            .blame(DiagnosticKind::Certain)
            .at(first.span));
    }
    Ok(())
}

/// Whether running a block may come to its end.
fn can_finish(block: &[Statement]) -> bool {
    block.iter().all(|statement| match &statement.kind {
        S::Return(_) | S::Raise(..) | S::Break | S::Continue => false,
        S::While(Expression { kind: E::Bool(true) | E::Int(1), .. }, repeated) => breaks(&repeated.body),
        S::While(_, Loop { body, otherwise }) | S::For(_, _, Loop { body, otherwise }) => {
            breaks(body) || can_finish(otherwise)
        }
        S::If(..) | S::Block(_) => statement.blocks().into_iter().any(can_finish),
        S::Try(block) => {
            let is_handled = block.handlers.iter().any(|handler| can_finish(&handler.body));
            (is_handled || can_finish(&block.body) && can_finish(&block.otherwise)) && can_finish(&block.finally)
        }
        _ => true,
    })
}

fn breaks(body: &[Statement]) -> bool {
    body.iter().any(|statement| match &statement.kind {
        S::Break => true,
        S::While(_, inner) | S::For(_, _, inner) => breaks(&inner.otherwise),
        _ => statement.blocks().into_iter().any(breaks),
    })
}
