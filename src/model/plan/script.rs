//! Trials that are top-level statements: a whole script, or a snippet.

use super::effects::{Analysis, Effects};
use super::layout::MOST_OUTPUTS;
use super::settings::Settings;
use super::unknown::{Cause, Unknown};
use super::{Parsed, Step};
use crate::mention::{OUTPUT, SET};
use crate::model::DiagnosticKind;
use crate::model::diagnostic::{Fallible, Fault, fault, listed, shortened};
use crate::model::reference::Memory;
use crate::model::syntax::tree::{Module, StatementKind, TopStatement};
use crate::model::syntax::undefined;

/// The globals with these names.
pub fn reported(module: &Module, names: &[String]) -> Fallible<Vec<u32>> {
    let functions = super::entry::functions(module);
    let variables =
        (0..).zip(&module.globals).filter(|(number, global)| global.is_own() && !functions.contains_key(number));
    let known = variables.clone().map(|(global, _)| module.name(global));
    check_are_distinct(names)?;
    let find = |name: &String| match variables.clone().find(|(global, _)| module.name(*global) == name) {
        Some((number, _)) => Ok(number),
        None => Err(fault!("the script has no top-level variable `{}`", shortened(name))
            .help(format!(
                "it has {}",
                Some(listed(known.clone())).filter(|names| !names.is_empty()).unwrap_or("none".into())
            ))
            .suggest(name, known.clone())),
    };
    let found = match names.len() {
        1..=MOST_OUTPUTS => names.iter().map(find).collect(),
        _ => Err(fault!("{OUTPUT} takes from 1 to {MOST_OUTPUTS} names")),
    };
    found.map_err(|fault| fault.blame(DiagnosticKind::Setting))
}

pub fn check_are_distinct(names: &[String]) -> Fallible {
    let mut seen = rustc_hash::FxHashSet::default();
    match names.iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(fault!("{OUTPUT} names `{}` twice", shortened(name)).blame(DiagnosticKind::Setting)),
        None => Ok(()),
    }
}

pub fn check_snippet(statements: &[TopStatement]) -> Fallible {
    let fault = fault!("the code must end with an expression, which is the result");
    let fault = fault.help("for example: x = random(); x * x");
    match statements.last() {
        Some(last) if !last.now.refusals.is_empty() || matches!(last.statement.kind, StatementKind::Return(_)) => {
            Ok(())
        }
        Some(last) => Err(fault.at(last.statement.span)),
        None => Err(fault),
    }
}

/// For each of these globals, the first statement of the trial that assigns it. `--set` replaces only that one, so that
/// a script can go on to change its variables.
fn first_assignments(parsed: &Parsed, globals: impl Iterator<Item = u32>) -> Fallible<Vec<(usize, u32)>> {
    let first = |global: u32| {
        let (name, statements) = (parsed.name(global), parsed.module.statements.iter().enumerate());
        let at_top = statements.clone().find(|(_, top)| top.now.binds.contains_key(&global));
        let (index, top) = at_top.or(statements.clone().find(|(_, top)| top.later.binds.contains_key(&global)))?;
        let fault = || {
            let fault = fault!("`{name}` is first assigned inside a block, where {SET} cannot reach it");
            let help = format!("write `start_{name} = ...` at the top, assign `{name} = start_{name}`, and set that");
            fault.help(help).at(top.statement.span).blame(DiagnosticKind::Setting)
        };
        let is_plain = top.statement.assigned().contains(&global);
        (index >= parsed.first_of_trial).then(|| if is_plain { Ok((index, global)) } else { Err(fault()) })
    };
    globals.filter_map(first).collect()
}

/// The statements of the trial, and why each that is left out but would print is.
pub fn statements(parsed: &Parsed, settings: &Settings, memory: &Memory) -> Fallible<(Vec<Step>, Vec<Fault>)> {
    let (replaced, mut steps) = (first_assignments(parsed, settings.pinned.keys().copied())?, Vec::new());
    for (index, top) in parsed.module.statements.iter().enumerate().skip(parsed.first_of_trial) {
        let held: Vec<u32> = replaced.iter().filter(|(own, _)| *own == index).map(|&(_, global)| global).collect();
        if held.is_empty() || top.statement.assigned() != held {
            steps.push((index, held));
        }
    }
    let lacks = |(index, _): &Step| lacking(parsed, settings, *index).next().is_some();
    if parsed.reported.is_empty() || !steps.iter().any(lacks) {
        return Ok((steps, Vec::new()));
    }
    // A check such as `while n <= 0: n = int(input())` does nothing for a good value of `--set`, and fails for another.
    let is_check = |index: usize| {
        let top = &parsed.module.statements[index];
        matches!(top.statement.kind, StatementKind::If(..) | StatementKind::While(..))
            && top.now.binds.keys().any(|global| settings.pinned.contains_key(global))
    };
    leave_out(parsed, settings, memory, steps.clone(), &|_| false)
        .or_else(|fault| leave_out(parsed, settings, memory, steps, &is_check).map_err(|_| fault))
}

/// What a statement and its functions mention that the language lacks, or that is defined nowhere.
fn lacking<'a>(parsed: &'a Parsed, settings: &'a Settings, index: usize) -> impl Iterator<Item = Fault> + 'a {
    let (module, top) = (&parsed.module, &parsed.module.statements[index]);
    let is_undefined =
        |global: &u32| !module.globals[*global as usize].is_bound && !settings.pinned.contains_key(global);
    let names = top.now.reads.iter().chain(&top.later.reads).filter(move |(global, _)| is_undefined(global));
    let names = names.map(|(&global, &span)| undefined(module, parsed.name(global), span));
    top.now.refusals.iter().chain(&top.later.refusals).cloned().chain(names)
}

/// Leaves out of a script the statements that cannot run, such as its plots. All that they could assign or change is
/// unknown, and so is what depends on that. An output must not be.
fn leave_out(
    parsed: &Parsed,
    settings: &Settings,
    memory: &Memory,
    steps: Vec<Step>,
    is_kept: &dyn Fn(usize) -> bool,
) -> Fallible<(Vec<Step>, Vec<Fault>)> {
    let (module, mut analysis) = (&parsed.module, Analysis::new(&parsed.module, Vec::new()));
    analysis.look_at(&memory.globals);
    let (mut kept, mut missing_prints, mut unknown, mut exit) = (Vec::new(), Vec::new(), Unknown::default(), None);
    let mut bound: Vec<u32> = settings.pinned.keys().copied().collect();
    for (index, held) in steps {
        let (top, effects) = (&module.statements[index], analysis.of_statement(index)?);
        if let Some(exit) = exit.filter(|_| parsed.is_checked)
            && (parsed.reported.iter().any(|global| effects.binds.contains(global))
                || !analysis.changed_by(&effects, parsed.reported.iter().copied())?.is_empty())
        {
            let fault = fault!("a script cannot end early in a model").at(exit);
            return Err(fault.help("put the rest under an `else`, or the whole in a function that uses `return`"));
        }
        let cause = cause_to_leave_out(parsed, settings, (index, &effects), &unknown).filter(|_| !is_kept(index));
        top.statement.assigned().iter().for_each(|global| drop(unknown.0.remove(global)));
        if let Some(cause) = cause {
            let mut marked = analysis.changed_by(&effects, bound.iter().copied())?;
            marked.extend(effects.binds.iter().chain(bound.iter().filter(|_| effects.binds_all)));
            marked.retain(|&global| !module.globals[global as usize].is_library);
            for global in marked.into_iter().filter(|global| !held.contains(global)) {
                unknown.0.entry(global).or_insert_with(|| cause.clone());
            }
            exit = exit.or(effects.exit);
            let line = parsed.sources.line(top.statement.span);
            let missing = cause.fault.reword(|reason| format!("what line {line} prints is missing, because {reason}"));
            missing_prints.extend(effects.prints.then_some(missing));
        } else {
            kept.push((index, held));
        }
        bound.extend(effects.binds.iter().filter(|global| !bound.contains(global)).copied().collect::<Vec<_>>());
    }
    let refusals = parsed.reported.iter().filter(|_| parsed.is_checked);
    let refusals = refusals.filter_map(|&global| Some(unknown.0.get(&global)?.refusal(parsed, global, true)));
    refusals.reduce(Fault::also).map_or(Ok((kept, missing_prints)), Err)
}

fn cause_to_leave_out(
    parsed: &Parsed,
    settings: &Settings,
    (index, effects): (usize, &Effects),
    unknown: &Unknown,
) -> Option<Cause> {
    let top = &parsed.module.statements[index];
    let mut reads = effects.reads.keys().chain(top.later.reads.keys());
    // A function may use a name that is unknown now and known again by the time that it is called.
    let is_needed = |global: &&u32| effects.reads.contains_key(global) || !is_assigned_after(parsed, **global, index);
    let own = lacking(parsed, settings, index).take(20).reduce(Fault::also).map(|fault| Cause::new(fault, index));
    own.or_else(|| reads.by_ref().filter(is_needed).find_map(|&read| unknown.passed_on(parsed, read, index)))
}

fn is_assigned_after(parsed: &Parsed, global: u32, index: usize) -> bool {
    parsed.module.statements[index..].iter().any(|top| top.statement.assigned().contains(&global))
}
