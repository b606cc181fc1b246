//! Which top-level statements may set or change each module-level value. Where it is unsure, it says that they may.

use crate::model::diagnostic::{Fallible, fault};
use crate::model::syntax::tree::TopStatement;
use crate::model::syntax::{Sharing, Uses};
use std::cell::Cell;
use std::collections::BTreeSet;

/// Following calls takes time for each pair of a statement and a function. No file that a person wrote nears this.
const MOST_WORK: usize = 5_000_000;

#[derive(Debug)]
pub struct Effects<'a> {
    pub statements: &'a [TopStatement],
    /// What the file does by calling the trial function does not count: each trial starts afresh.
    entry: Option<u32>,
    /// For each global, the statements that assign it or store into it by name.
    makers: Vec<BTreeSet<usize>>,
    /// For each global, the statements that set it to an iterator.
    iterator_makers: Vec<BTreeSet<usize>>,
    /// For each global, the statements that may affect it in any way, in order.
    pub affecting: Vec<Vec<usize>>,
    work: Cell<usize>,
}

/// Which globals may share a list, dict or set.
struct Aliases {
    may_change: Vec<bool>,
    /// For each global, those that it is made from, and whether it may be the very same as one.
    sources: Vec<BTreeSet<(u32, bool)>>,
    holders: Vec<BTreeSet<u32>>,
}

impl<'a> Effects<'a> {
    pub fn new(statements: &'a [TopStatement], globals: usize, entry: Option<u32>) -> Fallible<Self> {
        let (makers, affecting) = (vec![BTreeSet::new(); globals], vec![Vec::new(); globals]);
        let mut iterator_makers = makers.clone();
        for (index, top) in statements.iter().enumerate() {
            top.now.iterators.iter().for_each(|&global| iterator_makers[global as usize].extend([index]));
        }
        let mut effects = Self { statements, entry, makers, iterator_makers, affecting, work: Cell::new(0) };
        // A call may store a function for a later statement to call, so each round can find more that runs.
        let mut runs: Vec<Vec<&Uses>> = statements.iter().map(|top| vec![&top.now]).collect();
        while effects.note_makers(&runs) | effects.note_iterators(&runs) {
            runs = (0..statements.len()).map(|index| effects.run_by(index)).collect::<Fallible<_>>()?;
        }
        let aliases = effects.aliases(&runs)?;
        for (index, run) in runs.iter().enumerate() {
            let mut changes: Vec<(u32, bool)> = run.iter().flat_map(|uses| uses.changes.iter().copied()).collect();
            if run.iter().any(|uses| uses.changes_unknown) {
                changes.extend(reads(run).map(|global| (global, true)));
            }
            let mut affected = aliases.reached_by(changes);
            effects.spend(affected.len())?;
            affected.extend(run.iter().flat_map(|uses| uses.binds.keys()));
            affected.into_iter().for_each(|global| effects.affecting[global as usize].push(index));
        }
        Ok(effects)
    }

    /// Gives whether any is new.
    fn note_makers(&mut self, runs: &[Vec<&Uses>]) -> bool {
        let mut any_is_new = false;
        for (index, uses) in runs.iter().enumerate().flat_map(|(index, run)| run.iter().map(move |uses| (index, uses)))
        {
            for global in uses.binds.keys().chain(uses.changes.iter().map(|(global, _)| global)) {
                any_is_new |= self.makers[*global as usize].insert(index);
            }
        }
        any_is_new
    }

    /// Finds the globals that get an iterator from another global, or from a function. Gives whether any is new.
    fn note_iterators(&mut self, runs: &[Vec<&Uses>]) -> bool {
        let mut any_is_new = false;
        for (index, (top, run)) in self.statements.iter().zip(runs).enumerate() {
            let mut makers: BTreeSet<usize> =
                top.now.reads.keys().flat_map(|&global| &self.iterator_makers[global as usize]).copied().collect();
            if !makers.is_empty() || run.iter().any(|uses| uses.returns_iterator) {
                makers.insert(index);
                for (&global, _) in top.now.binds.iter().filter(|(_, sharing)| **sharing == Sharing::Whole) {
                    any_is_new |= !makers.is_subset(&self.iterator_makers[global as usize]);
                    self.iterator_makers[global as usize].extend(&makers);
                }
            }
        }
        any_is_new
    }

    pub fn spend(&self, work: usize) -> Fallible {
        self.work.set(self.work.get() + work);
        if self.work.get() > MOST_WORK {
            let fault = fault!("too many top-level statements of this file depend on each other");
            return Err(fault.help("move the function, and what it needs, to a file of its own"));
        }
        Ok(())
    }

    /// What a statement uses itself, then what each function that it may call uses.
    pub fn run_by(&self, index: usize) -> Fallible<Vec<&'a Uses>> {
        let TopStatement { now, later, .. } = &self.statements[index];
        // Reading an iterator carries on the statement that made it.
        let carried_on = now.reads.keys().flat_map(|&global| &self.iterator_makers[global as usize]);
        let mut run: Vec<&Uses> =
            [&index].into_iter().chain(carried_on).map(|&index| &self.statements[index].now).collect();
        self.spend(run.len())?;
        if !run.iter().any(|uses| uses.calls) {
            return Ok(run);
        }
        let called = self.called_through(now.reads.keys().chain(later.reads.keys()).copied(), self.entry)?;
        run.extend([later].into_iter().chain(called.into_iter().map(|index| &self.statements[index].later)));
        Ok(run)
    }

    /// The statements that define the functions which can be reached from these globals.
    pub fn called_through(&self, globals: impl Iterator<Item = u32>, except: Option<u32>) -> Fallible<BTreeSet<usize>> {
        let (mut waiting, mut seen, mut found): (Vec<u32>, _, _) =
            (globals.collect(), BTreeSet::new(), BTreeSet::new());
        while let Some(global) = waiting.pop() {
            if Some(global) == except || !seen.insert(global) {
                continue;
            }
            for &index in self.makers[global as usize].iter().filter(|&&index| found.insert(index)) {
                let TopStatement { now, later, .. } = &self.statements[index];
                waiting.extend(now.reads.keys().chain(later.reads.keys()));
                self.spend(1 + now.reads.len() + later.reads.len())?;
            }
        }
        Ok(found)
    }

    fn aliases(&self, runs: &[Vec<&Uses>]) -> Fallible<Aliases> {
        let count = self.makers.len();
        let mut aliases = Aliases {
            may_change: vec![false; count],
            sources: vec![BTreeSet::new(); count],
            holders: vec![BTreeSet::new(); count],
        };
        for run in runs {
            let sources: BTreeSet<u32> = reads(run).collect();
            // A loop that gathers the results of trials is not taken to hold the model's own lists.
            let gathers_trials = self.entry.is_some_and(|entry| sources.contains(&entry));
            let is_made_here = |global: &u32| run.iter().any(|uses| uses.binds.get(global) > Some(&Sharing::Plain));
            let may_change = |global: &u32| aliases.may_change[*global as usize] || is_made_here(global);
            let together = run.iter().filter(|uses| uses.binds_together).flat_map(|uses| &uses.binds);
            let together = together.filter(|(_, sharing)| **sharing == Sharing::Whole).map(|(global, _)| *global);
            let sources: BTreeSet<u32> = sources.into_iter().filter(may_change).chain(together).collect();
            let bound = run.iter().flat_map(|uses| uses.binds.iter().map(|(global, sharing)| (*global, *sharing)));
            let changes_unknown = run.iter().any(|uses| uses.changes_unknown);
            let changed: BTreeSet<u32> = run.iter().flat_map(|uses| &uses.changes).map(|change| change.0).collect();
            let filled =
                sources.iter().filter(|global| !gathers_trials && (changes_unknown || changed.contains(global)));
            let filled = filled.map(|&global| (global, Sharing::Items));
            for (global, sharing) in
                bound.chain(filled).filter(|(_, sharing)| *sharing > Sharing::Plain || !sources.is_empty())
            {
                self.spend(sources.len())?;
                aliases.may_change[global as usize] = true;
                aliases.sources[global as usize]
                    .extend(sources.iter().map(|&source| (source, sharing == Sharing::Whole)));
                sources.iter().for_each(|&source| aliases.holders[source as usize].extend([global]));
            }
        }
        Ok(aliases)
    }
}

fn reads<'a>(run: &'a [&Uses]) -> impl Iterator<Item = u32> + 'a {
    run.iter().flat_map(|uses| uses.reads.keys().copied())
}

impl Aliases {
    /// The globals that may look different after these changes, each to a global or to a part of it.
    fn reached_by(&self, mut changes: Vec<(u32, bool)>) -> BTreeSet<u32> {
        let mut changed = BTreeSet::new();
        while let Some((global, is_part)) = changes.pop() {
            if self.may_change[global as usize] && changed.insert((global, is_part)) {
                let shared = self.sources[global as usize].iter().filter(|(_, is_whole)| is_part || *is_whole);
                changes.extend(shared.map(|&(source, _)| (source, true)));
            }
        }
        let (mut waiting, mut reached): (Vec<u32>, _) =
            (changed.iter().map(|change| change.0).collect(), BTreeSet::new());
        while let Some(global) = waiting.pop() {
            if reached.insert(global) {
                waiting.extend(&self.holders[global as usize]);
            }
        }
        reached
    }
}
