//! Trials that are top-level statements: a whole script, or a snippet.

use super::Parsed;
use super::effects::Effects;
use super::layout::MOST_OUTPUTS;
use super::needs::{Needs, assigned_by};
use crate::model::DiagnosticKind;
use crate::model::diagnostic::{Fallible, fault, listed, shortened};
use crate::model::syntax::tree::{Module, StatementKind, TopStatement};
use rustc_hash::FxHashSet;

/// The globals with these names.
pub fn reported(module: &Module, names: &[String]) -> Fallible<Vec<u32>> {
    let functions = super::entry::functions(module);
    let variables =
        (0..).zip(&module.globals).filter(|(number, global)| global.is_bound && !functions.contains_key(number));
    let known = variables.clone().map(|(_, global)| global.name.as_str());
    let find = |(index, name): (usize, &String)| match variables.clone().find(|(_, global)| global.name == *name) {
        _ if names[..index].contains(name) => Err(fault!("--output names `{}` twice", shortened(name))),
        Some((number, _)) => Ok(number),
        None => Err(fault!("the script has no top-level variable `{}`", shortened(name))
            .help(format!(
                "it has {}",
                Some(listed(known.clone())).filter(|names| !names.is_empty()).unwrap_or("none".into())
            ))
            .suggest(name, known.clone())),
    };
    let found = match names.len() {
        1..=MOST_OUTPUTS => names.iter().enumerate().map(find).collect(),
        _ => Err(fault!("--output takes from 1 to {MOST_OUTPUTS} names")),
    };
    found.map_err(|fault| fault.blame(DiagnosticKind::Setting))
}

pub fn check_snippet(statements: &[TopStatement]) -> Fallible {
    let fault = fault!("the code must end with an expression, which is the result");
    let fault = fault.help("for example: x = random(); x * x");
    match statements.last() {
        Some(last) if last.now.refusal.is_some() || matches!(last.statement.kind, StatementKind::Return(_)) => Ok(()),
        Some(last) => Err(fault.at(last.statement.span)),
        None => Err(fault),
    }
}

/// For each of these globals, the first statement of the trial that assigns it. `--set` replaces only that one, so that
/// a script can go on to change its variables.
pub fn first_assignments(parsed: &Parsed, globals: impl Iterator<Item = u32>) -> Fallible<Vec<(usize, u32)>> {
    let first = |global: u32| {
        let (name, statements) = (parsed.name(global), parsed.module.statements.iter().enumerate());
        let at_top = statements.clone().find(|(_, top)| top.now.binds.contains_key(&global));
        let (index, top) = at_top.or(statements.clone().find(|(_, top)| top.later.binds.contains_key(&global)))?;
        let fault = || {
            let fault = fault!("`{name}` is first assigned inside a block, where --set cannot reach it");
            let help = format!("write `start_{name} = ...` at the top, assign `{name} = start_{name}`, and set that");
            fault.help(help).at(top.statement.span).blame(DiagnosticKind::Setting)
        };
        let is_plain = assigned_by(&top.statement).contains(&global);
        (index >= parsed.first_of_trial).then(|| if is_plain { Ok((index, global)) } else { Err(fault()) })
    };
    globals.filter_map(first).collect()
}

/// The statements of the trial. A script leaves out those that cannot run and that no output needs, such as its plots.
pub fn statements(
    parsed: &Parsed,
    effects: &Effects<'_>,
    needs: &Needs,
    replaced: &[(usize, u32)],
) -> Fallible<Vec<(usize, Vec<u32>)>> {
    let (mut kept, mut unknown) = (Vec::new(), FxHashSet::<u32>::default());
    for (index, top) in parsed.module.statements.iter().enumerate().skip(parsed.first_of_trial) {
        let pinned: Vec<u32> = replaced.iter().filter(|(own, _)| *own == index).map(|&(_, global)| global).collect();
        if !pinned.is_empty() && assigned_by(&top.statement) == pinned {
            continue;
        }
        if !parsed.reported.is_empty() && !needs.statements.contains_key(&index) {
            let run = effects.run_by(index)?;
            let is_unknown =
                |global: &u32| unknown.contains(global) || !parsed.module.globals[*global as usize].is_bound;
            if run
                .iter()
                .copied()
                .chain([&top.later])
                .any(|uses| uses.refusal.is_some() || uses.reads.keys().any(is_unknown))
            {
                if let Some(exit) =
                    run.iter().find_map(|uses| uses.exit).filter(|_| needs.statements.range(index..).next().is_some())
                {
                    let fault = fault!("a script cannot end early in a model").at(exit);
                    return Err(
                        fault.help("put the rest under an `else`, or the whole in a function that uses `return`")
                    );
                }
                unknown.extend(
                    run.iter().flat_map(|uses| uses.binds.keys().chain(uses.changes.iter().map(|(global, _)| global))),
                );
                continue;
            }
            for global in assigned_by(&top.statement) {
                unknown.remove(&global);
            }
        }
        kept.push((index, pinned));
    }
    Ok(kept)
}
