//! Refuses a model that comes to something which the language lacks, or to a value that is not known.
//!
//! Code that never runs does no harm, such as a method that plots. So some trials are played to see whether any of it is
//! met. If only a trial too rare to be among them meets it, that trial fails with the same refusal.

use super::Plan;
use super::needs::Reached;
use crate::model::Draws;
use crate::model::diagnostic::{Fallible, Fault};
use crate::model::reference::{Host, Machine, Memory};
use crate::model::syntax;
use std::collections::{BTreeMap, BTreeSet};

const MOST_TRIALS: u64 = 1_000;
/// The steps after which no further trial is started, and those after which one is given up.
const ENOUGH_STEPS: u64 = 200_000;
const MOST_STEPS: u64 = 5_000_000;

impl Plan {
    /// The refusal for each name that the trial mentions and that is defined nowhere.
    pub(super) fn undefined(&self, reached: &Reached) -> BTreeMap<u32, Fault> {
        let module = &self.parsed.module;
        let is_undefined =
            |global: &u32| !module.globals[*global as usize].is_bound && !self.settings.pinned.contains_key(global);
        let undefined = reached.globals.iter().filter(|(global, _)| is_undefined(global)).take(20);
        undefined.map(|(&global, &span)| (global, syntax::undefined(module, self.parsed.name(global), span))).collect()
    }

    /// All that would stop a trial that came to it, but for the `carriers` of a loop, which have a check of their own.
    pub(super) fn lacking(&self, reached: &Reached, carriers: &[u32]) -> Vec<Fault> {
        let mut faults: Vec<Fault> = self.uses(reached).flat_map(|uses| &uses.refusals).cloned().collect();
        let is_assigned =
            |global: &u32| carriers.contains(global) || self.uses(reached).any(|uses| uses.binds.contains_key(global));
        faults.extend(self.unknown.iter().filter(|(global, _)| !is_assigned(global)).map(|(_, fault)| fault.clone()));
        faults
    }

    /// The changes to libraries that the trial may depend on. No trial would notice them.
    pub(super) fn patches(&self, reached: &Reached) -> Vec<Fault> {
        let module = &self.parsed.module;
        let statements = || reached.statements.iter().chain(self.script.iter().map(|(index, _)| index));
        let texts = || statements().map(|&index| self.parsed.sources.text(module.statements[index].statement.span));
        let patches = module.patches.iter().filter(|(name, _)| texts().any(|text| text.contains(name)));
        patches.map(|(_, fault)| fault.clone()).collect()
    }

    /// Fails if a trial meets one of these faults. That one comes first.
    pub(super) fn check_is_unreached(&self, mut faults: Vec<Fault>, memory: &mut Memory) -> Fallible {
        if faults.is_empty() {
            return Ok(());
        }
        let draws = Draws::new(0, self.sites.len());
        let host = Host { max_steps: self.parsed.max_steps.min(MOST_STEPS), ..self.host(Some(&draws), &|| false) };
        let mut machine = Machine::new(host, std::mem::take(memory));
        machine.is_probing = true;
        let mut steps = 0;
        for trial in 0..MOST_TRIALS {
            if let Err(met) = machine.trial(trial, |machine| self.play(machine).map(drop))
                && faults.iter().any(|own| own.message() == met.message())
            {
                faults.sort_by_key(|own| own.message() != met.message());
                return all_at_once(faults);
            }
            steps += machine.steps();
            if steps > ENOUGH_STEPS {
                break;
            }
        }
        *memory = machine.memory;
        Ok(())
    }
}

pub fn all_at_once(mut faults: Vec<Fault>) -> Fallible {
    let mut told = BTreeSet::new();
    faults.retain(|fault| told.insert(fault.message().to_string()));
    faults.into_iter().reduce(Fault::also).map_or(Ok(()), Err)
}
