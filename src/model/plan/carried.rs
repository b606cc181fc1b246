//! Refuses a trial that depends on what an earlier one left behind, or that overwrites what `--set` gives.
//!
//! Each of our trials starts afresh, and those of a Python loop do not. So a model that can change a module-level value
//! plays some trials both ways on the same numbers, and the results must agree. The trials are the same for every seed.

use super::effects::Analysis;
use super::needs::Reached;
use super::{Plan, settings};
use crate::mention::FRESH_STATE;
use crate::model::Draws;
use crate::model::diagnostic::{Fallible, Fault, fault, listed};
use crate::model::reference::{Host, Interruption, Machine, Memory, Value};
use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

const MOST_TRIALS: u64 = 3_000;
/// The steps after which no further trial is started, and those after which one is given up.
const ENOUGH_STEPS: u64 = 500_000;
const MOST_STEPS: u64 = 20_000_000;
/// The rows of a sweep after this many get a hundredth of the trials and steps.
const THOROUGH_ROWS: u64 = 16;
/// How many numbers that drift are tried at other sizes, and on how many trials.
const MOST_DRIFTING: usize = 8;
const TRIALS_AT_EACH_SIZE: usize = 6;

/// A number in a global, or in the list or dict that a global holds.
#[derive(Clone)]
struct Counter {
    global: u32,
    key: Option<Value>,
}

struct Probe<'a> {
    plan: &'a Plan,
    machine: Machine<'a>,
    /// The trials that ended when played afresh, each with a fingerprint of its result.
    fresh: Vec<(u64, u64)>,
    /// The globals that the trial can reach and that have a value.
    globals: Vec<u32>,
}

pub fn check(plan: &Plan, reached: &Reached, memory: &mut Memory) -> Fallible {
    let assigned = |global: &u32| plan.uses(reached).find_map(|uses| uses.binds.get(global));
    let reassigned: Vec<_> = plan.settings.pinned.keys().filter_map(|own| Some((*own, *assigned(own)?))).collect();
    let may_carry = !plan.parsed.fresh_state && plan.parsed.reported.is_empty() && may_change_values(plan, memory);
    if reassigned.is_empty() && !may_carry {
        return Ok(());
    }
    let draws = Draws::new(0, plan.sites.len());
    let host = Host { max_steps: plan.parsed.max_steps.min(MOST_STEPS), ..plan.host(Some(&draws), &|| false) };
    let globals =
        plan.kept.iter().copied().filter(|&global| memory.globals[global as usize].bound().is_some()).collect();
    let mut probe = Probe { plan, machine: Machine::new(host, std::mem::take(memory)), fresh: Vec::new(), globals };
    probe.machine.is_probing = true;
    probe.play_afresh();
    for (global, span) in reassigned {
        if probe.overwrites(global) {
            return Err(settings::overwritten(plan.parsed.name(global)).at(span));
        }
    }
    if may_carry && let Some(carriers) = probe.carriers(reached) {
        return Err(refusal(plan, reached, &carriers));
    }
    *memory = probe.machine.memory;
    Ok(())
}

fn may_change_values(plan: &Plan, memory: &Memory) -> bool {
    let mut analysis = Analysis::new(&plan.parsed.module, Vec::new());
    analysis.look_at(&memory.globals);
    let arguments: Vec<Value> = memory.arguments.iter().map(|(_, value)| value.clone()).collect();
    let mut effects = match plan.parsed.function {
        Some(global) => vec![analysis.of_call(&memory.globals[global as usize], &arguments)],
        None => plan.script.iter().map(|(index, _)| analysis.of_statement(*index)).collect(),
    };
    effects
        .iter_mut()
        .flatten()
        .for_each(|own| own.binds.retain(|&global| memory.globals[global as usize].bound().is_some()));
    effects.iter().any(|effects| !effects.as_ref().is_ok_and(|effects| !effects.changes_the_module()))
}

impl<'a> Probe<'a> {
    fn play_afresh(&mut self) {
        let share = if self.plan.parsed.probes.fetch_add(1, Ordering::Relaxed) < THOROUGH_ROWS { 1 } else { 100 };
        let (plan, mut steps) = (self.plan, 0);
        for trial in 0..MOST_TRIALS / share {
            let result = self.machine.trial(trial, |machine| plan.play(machine).map(|result| result.fingerprint()));
            self.fresh.extend(result.ok().map(|result| (trial, result)));
            steps += self.machine.steps();
            if steps > MOST_STEPS || steps > ENOUGH_STEPS / share && trial >= 3 {
                break;
            }
        }
    }

    /// Whether every trial assigns this global without having read it.
    fn overwrites(&mut self, global: u32) -> bool {
        let plan = self.plan;
        let overwrites = |&(trial, _): &(u64, u64)| {
            let played = self.machine.trial(trial, |machine| {
                machine.pinned = &[];
                machine.store_global(global, Value::Unbound);
                plan.play(machine).map(|_| machine.memory.globals[global as usize].bound().is_some())
            });
            played.unwrap_or(false)
        };
        !self.fresh.is_empty() && self.fresh.iter().take(100).all(overwrites)
    }

    /// Plays trials one after the other, as a Python loop does. It calls `between` before each, and after the last.
    /// Gives the place of the first whose result differs from the fresh one, and whether it failed.
    fn play_in_a_row(
        &mut self,
        count: usize,
        mut between: impl FnMut(&mut Machine<'a>, usize),
    ) -> Option<(usize, bool)> {
        let (plan, fresh) = (self.plan, &self.fresh[..count.min(self.fresh.len())]);
        let played = self.machine.trial(0, |machine| {
            for (place, &(trial, expected)) in fresh.iter().enumerate() {
                between(machine, place);
                plan.renew_arguments(machine)?;
                machine.draw_as(trial);
                match plan.play(machine) {
                    Ok(result) if result.fingerprint() == expected => {}
                    Err(_) if machine.interruption.get() == Some(Interruption::OutOfSteps) => return Ok(None),
                    result => return Ok(Some((place, result.is_err()))),
                }
            }
            between(machine, fresh.len());
            Ok(None)
        });
        played.ok().flatten()
    }

    /// The globals through which one trial affects another, if any does.
    fn carriers(&mut self, reached: &Reached) -> Option<Vec<u32>> {
        let (plan, count, counters) = (self.plan, self.fresh.len(), self.counters());
        let first: Vec<_> = counters.iter().map(|counter| counter.get(&mut self.machine)).collect();
        let (mut last, mut moves) = (first.clone(), vec![0; counters.len()]);
        let differing = self.play_in_a_row(count, |machine, _| {
            for ((counter, last), moves) in counters.iter().zip(&mut last).zip(&mut moves) {
                let now = counter.get(machine);
                // The items of a list that is only shuffled do not count.
                let is_new = counter.key.is_none() || !first.contains(&now);
                *moves += u32::from(std::mem::replace(last, now) != now && is_new);
            }
        });
        if let Some((place, _)) = differing {
            return Some(self.changed_by(place));
        }
        let is_consulted = |global| plan.uses(reached).any(|uses| uses.consults.contains(&global));
        let is_assigned = |global| plan.uses(reached).any(|uses| uses.binds.contains_key(&global));
        // Such a number changes only in rare trials, which were not among those played.
        let mut still = counters.iter().zip(&moves).filter(|(own, moves)| own.key.is_none() && **moves == 0);
        let is_rare = |counter: &Counter| is_assigned(counter.global) && is_consulted(counter.global);
        if let Some((counter, _)) = still.find(|(own, _)| is_rare(own) && !self.is_written_back(own.global)) {
            return Some(vec![counter.global]);
        }
        let (drifting, sizes) = (counters.iter().zip(moves).filter(|(_, moves)| *moves > 1), self.sizes(reached));
        let mut drifting =
            drifting.map(|(counter, _)| counter).filter(|own| is_consulted(own.global)).take(MOST_DRIFTING);
        let trials = TRIALS_AT_EACH_SIZE.min(count / 20);
        let matters = |counter: &&Counter| {
            sizes.iter().any(|&size| {
                let set = |machine: &mut Machine<'a>, place| {
                    if place == 0 {
                        counter.set(machine, size)
                    }
                };
                matches!(self.play_in_a_row(trials, set), Some((_, false)))
            })
        };
        drifting.find(matters).map(|counter| vec![counter.global])
    }

    /// Whether a trial was seen to assign this global, though only the value that it had.
    fn is_written_back(&mut self, global: u32) -> bool {
        let (plan, trials) = (self.plan, self.fresh.iter());
        trials.clone().any(|&(trial, _)| {
            self.machine
                .trial(trial, |machine| plan.play(machine).map(|_| machine.has_assigned(global)))
                .unwrap_or(false)
        })
    }

    fn counters(&mut self) -> Vec<Counter> {
        let mut counters = Vec::new();
        for &global in &self.globals {
            let keys = match &self.machine.memory.globals[global as usize] {
                Value::List(items) if items.get().len() <= 16 => {
                    (0..items.get().len() as i64).map(|place| Some(Value::Int(place))).collect()
                }
                Value::Dict(table) if table.get().len() <= 16 => {
                    table.get().keys().map(|key| Some(key.value.clone())).collect()
                }
                _ => vec![None],
            };
            counters.extend(keys.into_iter().map(|key| Counter { global, key }));
        }
        counters.retain(|counter| counter.get(&mut self.machine).is_some());
        counters.truncate(256);
        counters
    }

    /// The values that a counter may come to in a long loop, and that the model may test it for.
    fn sizes(&mut self, reached: &Reached) -> BTreeSet<i64> {
        let texts = reached.statements.iter().map(|&index| self.plan.parsed.sources.text(self.plan.parsed.span(index)));
        let words = texts.flat_map(|text| text.split(|letter: char| !letter.is_ascii_digit() && letter != '_'));
        let written = words.filter_map(|word| word.replace('_', "").parse::<i64>().ok());
        let named = self.globals.iter().filter_map(|&global| self.machine.memory.globals[global as usize].as_int());
        let large = written.chain(named).filter(|&size| size > 100).take(12);
        large.chain([10_000, 1_000_000, 1_000_000_000, -1_000_000_000]).flat_map(|size| [size - 1, size]).collect()
    }

    /// The globals that differ after this many trials in a row.
    fn changed_by(&mut self, trials: usize) -> Vec<u32> {
        let (globals, mut states) = (self.globals.clone(), Vec::<Vec<u64>>::new());
        self.play_in_a_row(trials, |machine, place| {
            if place == 0 || place == trials {
                states.push(globals.iter().map(|&own| machine.memory.globals[own as usize].fingerprint()).collect());
            }
        });
        let differs = |place: &usize| states.first().map(|own| own[*place]) != states.last().map(|own| own[*place]);
        (0..globals.len()).filter(differs).map(|place| globals[place]).collect()
    }
}

impl Counter {
    /// The bits of its number.
    fn get(&self, machine: &mut Machine<'_>) -> Option<u64> {
        let value = machine.memory.globals[self.global as usize].clone();
        let number = self.key.as_ref().map_or(Ok(value.clone()), |key| machine.item(&value, key));
        number.ok()?.as_float().map(f64::to_bits)
    }

    fn set(&self, machine: &mut Machine<'_>, size: i64) {
        match &self.key {
            Some(key) => {
                let holder = machine.memory.globals[self.global as usize].clone();
                drop(machine.set_item(&holder, key.clone(), Value::Int(size)));
            }
            None => machine.store_global(self.global, Value::Int(size)),
        }
    }
}

fn refusal(plan: &Plan, reached: &Reached, changed: &[u32]) -> Fault {
    let consulted = changed.iter().filter(|global| plan.uses(reached).any(|uses| uses.consults.contains(global)));
    let carriers = Some(consulted.copied().collect::<Vec<_>>()).filter(|own| !own.is_empty()).unwrap_or(changed.into());
    let place = |global| plan.uses(reached).find_map(|uses| uses.binds.get(global).or(uses.changes.get(global)));
    let read = || carriers.iter().filter_map(|global| reached.globals.get(global)).find(|span| span.end > 0);
    let span = carriers.iter().find_map(place).or_else(read).copied().unwrap_or(plan.result_span());
    let names = match listed(carriers.iter().map(|&global| plan.parsed.name(global))) {
        _ if carriers.iter().all(|&global| Some(global) == plan.parsed.function) => "a parameter's default".into(),
        names => names,
    };
    fault!("a trial's result depends on what earlier trials left in {names}, but here each trial starts afresh")
        .help(format!(
            "make one trial of a whole series of calls, with that value as a variable of the trial function\n\
             or else: if each trial is meant to start afresh, add {FRESH_STATE}"
        ))
        .at(span)
}
