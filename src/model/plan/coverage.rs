//! Finds which statements of a model's functions some trials reach.

use super::Plan;
use crate::model::Draws;
use crate::model::diagnostic::Span;
use crate::model::reference::{Host, Machine, Memory, Value};
use crate::model::syntax::tree::{
    Body, Expression, ExpressionKind, Global, Module, Statement, StatementKind, Target, TargetKind, Variable,
};
use std::collections::BTreeMap;

/// Those of these statements that none of the probing trials runs. It plays a copy of the functions, in which each
/// such statement first assigns a global of its own.
pub fn unreached(plan: &Plan, memory: &Memory, statements: &[Span], trials: &[u64]) -> Vec<Span> {
    let own = &plan.parsed.module;
    let (mut globals, mut markers) = (own.globals.clone(), BTreeMap::new());
    let functions = stacker::maybe_grow(16 << 20, 64 << 20, || {
        let mut functions = own.functions.clone();
        for function in &mut functions {
            if let Body::Statements(body) = &mut function.body {
                mark(body, statements, &mut globals, &mut markers);
            }
        }
        functions
    });
    let module = Module {
        functions,
        globals,
        texts: own.texts.clone(),
        names: own.names.clone(),
        slots: own.slots,
        ..Module::default()
    };
    let copy = memory.copy_for(&module);
    let draws = Draws::new(0, plan.sites.len());
    let mut machine = Machine::new(Host { module: &module, ..plan.host(Some(&draws), &|| false) }, copy);
    machine.is_probing = true;
    for &trial in trials {
        if markers.is_empty() {
            break;
        }
        drop(machine.trial(trial, |machine| {
            let played = plan.play(machine).map(drop::<Value>);
            markers.retain(|_, marker| !machine.has_assigned(*marker));
            played
        }));
    }
    markers.into_keys().collect()
}

fn mark(block: &mut Vec<Statement>, wanted: &[Span], globals: &mut Vec<Global>, markers: &mut BTreeMap<Span, u32>) {
    for mut statement in std::mem::take(block) {
        statement.blocks_mut().into_iter().for_each(|inner| mark(inner, wanted, globals, markers));
        let span = statement.span;
        if wanted.contains(&span) {
            let marker = *markers.entry(span).or_insert_with(|| {
                globals.push(Global { name: String::new(), preset: None, is_bound: true, is_library: false });
                globals.len() as u32 - 1
            });
            let target = Target { kind: TargetKind::Variable(Variable::Global(marker)), span };
            let kind = StatementKind::Assign(vec![target], Expression { kind: ExpressionKind::None, span });
            block.push(Statement { kind, span });
        }
        block.push(statement);
    }
}
