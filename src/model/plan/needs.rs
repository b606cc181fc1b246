//! What a trial can reach of a file, and the top-level statements that this was made by.

use super::Parsed;
use super::set_up::Survey;
use super::settings::Settings;
use crate::model::diagnostic::{Fallible, Span, fault};
use crate::model::reference::Value;
use crate::model::syntax::tree::Module;
use rustc_hash::FxHashSet;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

/// Following names takes time for each pair of a statement and a function. No file that a person wrote nears this.
const MOST_WORK: usize = 5_000_000;

/// What a trial can come to use.
#[derive(Debug, Default)]
pub struct Reached {
    /// Each with a place that reads it.
    pub globals: BTreeMap<u32, Span>,
    /// Those whose functions it can call.
    pub statements: BTreeSet<usize>,
    /// The sites that stand outside those functions, such as that of `roll = random.randint`.
    pub sites: BTreeSet<u32>,
}

impl Reached {
    pub fn of(parsed: &Parsed, settings: &Settings, globals: &[Value]) -> Self {
        let (module, mut reached, mut waiting) = (&parsed.module, Self::default(), parsed.roots());
        waiting.extend(settings.functions().map(|global| (global, Span::default())));
        while let Some((global, span)) = waiting.pop() {
            if reached.globals.contains_key(&global) {
                continue;
            }
            reached.globals.insert(global, span);
            globals[global as usize].walk(|value, _| {
                let function = if let Value::Function(closure) = value { Some(closure.get().function) } else { None };
                for function in function.into_iter().chain(value.generators()) {
                    let index = module.statement_of(function);
                    let top = &module.statements[index];
                    // A generator expression at the top level counts among what its statement does at once.
                    let now = matches!(value, Value::Iterator(_)).then_some(&top.now);
                    reached.sites.extend(now.iter().flat_map(|now| &now.sites));
                    let later = reached.statements.insert(index).then_some(&top.later);
                    waiting.extend(now.into_iter().chain(later).flat_map(|uses| uses.reads.clone()));
                }
                if let Value::Builtin(builtin, site) = value {
                    reached.sites.extend(builtin.draws().then_some(*site));
                    waiting.extend(module.numpy.overloads.get(builtin).map(|&overload| (overload, span)));
                }
            });
        }
        reached
    }
}

/// Follows names from statement to statement, without running any.
pub struct Mentions<'a> {
    module: &'a Module,
    /// For each global, the statements that assign or change it by name.
    makers: Vec<Vec<usize>>,
    work: Cell<usize>,
}

impl<'a> Mentions<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut makers = vec![Vec::new(); module.globals.len()];
        for (index, top) in module.statements.iter().enumerate() {
            top.now.binds.keys().chain(top.now.changes.keys()).for_each(|&global| makers[global as usize].push(index));
        }
        Self { module, makers, work: Cell::new(0) }
    }

    fn spend(&self, work: usize) -> Fallible {
        self.work.set(self.work.get() + work);
        if self.work.get() > MOST_WORK {
            let fault = fault!("too many top-level statements of this file depend on each other");
            return Err(fault.help("move the function, and what it needs, to a file of its own"));
        }
        Ok(())
    }

    /// The statements that define the functions which can be reached from these globals.
    pub fn called_through(&self, globals: impl Iterator<Item = u32>) -> Fallible<BTreeSet<usize>> {
        let mut waiting: Vec<u32> = globals.collect();
        let (mut seen, mut found) = (FxHashSet::default(), BTreeSet::new());
        while let Some(global) = waiting.pop() {
            for &index in self.makers[global as usize].iter().filter(|_| !seen.contains(&global)) {
                let top = &self.module.statements[index];
                if found.insert(index) {
                    waiting.extend(top.now.reads.keys().chain(top.later.reads.keys()));
                    self.spend(1 + top.now.reads.len() + top.later.reads.len())?;
                }
            }
            seen.insert(global);
        }
        Ok(found)
    }
}

pub struct Needs {
    /// The statements that made what the trial reads: without the functions that `--set` gives, and with them.
    /// Their sites are numbered, and so these decide seeded results.
    pub statements: [BTreeSet<usize>; 2],
    /// The globals that could affect the trial if nothing were set.
    pub names: BTreeSet<u32>,
}

pub fn of(parsed: &Parsed, settings: &Settings, survey: &Survey) -> Fallible<Needs> {
    let (module, mentions) = (&parsed.module, Mentions::new(&parsed.module));
    let finished: FxHashSet<usize> = survey.finished.iter().map(|(index, _)| *index).collect();
    let follow = |with_functions: bool, as_set: bool| {
        let roots = parsed.roots().into_iter().map(|(global, _)| global);
        let roots = roots.chain(settings.functions().filter(|_| with_functions));
        // Each is a global whose value is needed as it stands before a statement.
        let mut waiting: Vec<_> = roots.map(|global| (global, usize::MAX)).collect();
        let (mut statements, mut names, mut visited) = (BTreeSet::new(), BTreeSet::new(), FxHashSet::default());
        while let Some((global, before)) = waiting.pop() {
            names.insert(global);
            if as_set && settings.pinned.contains_key(&global) {
                continue;
            }
            for &index in survey.affecting[global as usize].range(..before).rev() {
                let top = &module.statements[index];
                if !visited.insert((global, index)) {
                    break;
                }
                if (!as_set || finished.contains(&index)) && statements.insert(index) {
                    let called = mentions.called_through(top.now.objects.iter().copied())?;
                    let called = called.into_iter().flat_map(|index| module.statements[index].later.reads.keys());
                    waiting.extend(top.now.reads.keys().chain(called).map(|&read| (read, index)));
                    waiting.extend(top.later.reads.keys().map(|&read| (read, usize::MAX)));
                }
                mentions.spend(1)?;
                if top.statement.assigned().contains(&global) {
                    break;
                }
            }
        }
        Ok((statements, names))
    };
    let mut names = follow(true, false)?.1;
    // A script runs whole, so all of its variables count.
    for top in &module.statements[parsed.first_of_trial..] {
        names.extend(top.now.binds.keys().chain(top.later.binds.keys()));
        let reads = top.now.reads.keys().chain(top.later.reads.keys());
        names.extend(reads.filter(|global| settings.pinned.contains_key(*global)));
    }
    Ok(Needs { statements: [follow(false, true)?.0, follow(true, true)?.0], names })
}
