//! Refuses a trial that depends on what an earlier one left behind, or that overwrites what `--set` gives.
//!
//! Each of our trials starts afresh, and those of a Python loop do not. So a model that can change a module-level value
//! plays some trials both ways on the same numbers, and the results must agree. The trials are the same for every seed.
//!
//! State may matter only in trials that are too rare to be among those. So a model is also refused if something that
//! can affect its result builds up from trial to trial, or is changed only after draws that did not come up.

use super::effects::{Action, Analysis, Flow, Influence, Key, Place};
use super::needs::Reached;
use super::{Plan, coverage, settings};
use crate::mention::FRESH_STATE;
use crate::model::Draws;
use crate::model::diagnostic::{DiagnosticKind, Fallible, Fault, Span, fault, listed};
use crate::model::reference::{Host, Interruption, Machine, Memory, Value};
use rustc_hash::FxHasher;
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

const MOST_TRIALS: u64 = 3_000;
/// The steps after which no further trial is started, and those after which one is given up.
const ENOUGH_STEPS: u64 = 500_000;
const MOST_STEPS: u64 = 20_000_000;
/// The most places that are watched from trial to trial, and the most items of a list that is watched item by item.
const MOST_WATCHED: usize = 256;
const MOST_ITEMS: u64 = 1_000;
/// The work after which a trial is traced no further, and only playing it decides. It takes a fraction of a second.
const MOST_TRACING: usize = 2_000_000;

struct Probe<'a> {
    plan: &'a Plan,
    machine: Machine<'a>,
    /// The trials that ended when played afresh, each with a fingerprint of its result.
    fresh: Vec<(u64, u64)>,
    /// The globals that the trial can reach and that have a value.
    globals: Vec<u32>,
}

/// Says whether it had to play trials to find out.
pub fn check(plan: &Plan, reached: &Reached, memory: &mut Memory) -> Fallible<bool> {
    let assigned = |global: &u32| plan.uses(reached).find_map(|uses| uses.binds.get(global));
    let reassigned: Vec<_> = plan.settings.pinned.keys().filter_map(|own| Some((*own, *assigned(own)?))).collect();
    let influences = plan.parsed.reported.is_empty().then(|| influences(plan, memory)).flatten();
    if reassigned.is_empty() && influences.is_none() {
        return Ok(false);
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
    if let Some(influences) = influences {
        for (global, span) in written_settings(plan, &probe.machine.memory, &influences) {
            if probe.ignores_items(global) {
                return Err(settings::overwritten(plan.parsed.name(global)).at(span));
            }
        }
        if !plan.parsed.fresh_state
            && let Some((carriers, span)) = probe.carriers(&influences)
        {
            return Err(refusal(plan, reached, &carriers, span));
        }
    }
    *memory = probe.machine.memory;
    Ok(true)
}

/// What a trial may change that can affect its result. Gives `None` if it can change no module-level value at all.
fn influences(plan: &Plan, memory: &Memory) -> Option<Vec<Influence>> {
    let (mut analysis, mut flow) = (Analysis::new(&plan.parsed.module, Vec::new()), Flow::default());
    analysis.most_work = MOST_TRACING;
    analysis.look_at(&memory.globals);
    let is_bound = |global: u32| memory.globals[global as usize].bound().is_some();
    let arguments: Vec<Value> = memory.arguments.iter().map(|(_, value)| value.clone()).collect();
    let trial = plan.parsed.function.map(|global| &memory.globals[global as usize]);
    let mut effects = Vec::new();
    stacker::maybe_grow(16 << 20, 64 << 20, || {
        if let Some(trial) = trial {
            effects.push(analysis.of_call(trial, &arguments).inspect(|_| flow.add_call(&mut analysis, trial)));
        }
        for &(index, _) in &plan.script {
            let statement = &plan.parsed.module.statements[index].statement;
            effects.push(analysis.of_statement(index).inspect(|_| flow.add_statement(&mut analysis, statement)));
        }
    });
    effects.iter_mut().flatten().for_each(|own| own.binds.retain(|&global| is_bound(global)));
    let mut influences = flow.influences(&analysis);
    influences.retain(|own| !matches!(own.place, Place::Global(global) if !is_bound(global)));
    influences.truncate(MOST_WATCHED);
    effects.iter().any(|own| !own.as_ref().is_ok_and(|own| !own.changes_the_module())).then_some(influences)
}

/// The lists and dicts that `--set` gives and that the trial may store in, each with a statement that does.
fn written_settings(plan: &Plan, memory: &Memory, influences: &[Influence]) -> Vec<(u32, Span)> {
    let written = |&global: &u32| {
        let identity = memory.globals[global as usize].identity();
        let is_own = |own: &&Influence| matches!(&own.place, Place::Object(object, _) if object.identity() == identity);
        Some((global, influences.iter().find(is_own)?.writes[0].statement))
    };
    plan.settings.pinned.keys().filter_map(written).collect()
}

impl<'a> Probe<'a> {
    fn play_afresh(&mut self) {
        let share = self.plan.parsed.share_of_probes();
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

    /// Whether the results stay the same when this list or dict holds nothing of use.
    fn ignores_items(&mut self, global: u32) -> bool {
        let (plan, holder) = (self.plan, self.machine.memory.globals[global as usize].clone());
        let keys: Vec<Value> = match &holder {
            Value::List(items) => (0..items.get().len() as i64).map(Value::Int).collect(),
            Value::Dict(table) => table.get().keys().map(|key| key.value.clone()).collect(),
            _ => Vec::new(),
        };
        let useless = Value::list(vec![Value::None]);
        let is_unmoved = |&(trial, expected): &(u64, u64)| {
            let played = self.machine.trial(trial, |machine| {
                keys.iter().try_for_each(|key| machine.set_item(&holder, key.clone(), useless.clone()))?;
                let mut is_replaced = plan.play(machine)?.fingerprint() == expected;
                holder.each_part(&mut |part| is_replaced &= part.identity() != useless.identity());
                Ok(is_replaced)
            });
            played.unwrap_or(false)
        };
        !keys.is_empty() && !self.fresh.is_empty() && self.fresh.iter().take(100).all(is_unmoved)
    }

    /// Plays trials one after the other, as a Python loop does. It calls `between` before each, and after the last.
    /// Gives the place of the first whose result differs from the fresh one.
    fn play_in_a_row(&mut self, count: usize, mut between: impl FnMut(&mut Machine<'a>, usize)) -> Option<usize> {
        let (plan, fresh) = (self.plan, &self.fresh[..count.min(self.fresh.len())]);
        let played = self.machine.trial(0, |machine| {
            for (place, &(trial, expected)) in fresh.iter().enumerate() {
                between(machine, place);
                plan.renew_arguments(machine)?;
                machine.draw_as(trial);
                match plan.play(machine) {
                    Ok(result) if result.fingerprint() == expected => {}
                    Err(_) if machine.interruption.get() == Some(Interruption::OutOfSteps) => return Ok(None),
                    _ => return Ok(Some(place)),
                }
            }
            between(machine, fresh.len());
            Ok(None)
        });
        played.ok().flatten()
    }

    /// The globals through which one trial affects another, if any does, and perhaps a statement that changes one.
    fn carriers(&mut self, influences: &[Influence]) -> Option<(Vec<u32>, Option<Span>)> {
        // Each trial comes twice, as a rare one may matter only when another like it follows.
        if !influences.is_empty() {
            self.fresh = self.fresh.iter().flat_map(|&trial| [trial, trial]).collect();
        }
        let mut states = Vec::new();
        let differing = self.play_in_a_row(self.fresh.len(), |machine, _| {
            states.push(influences.iter().map(|own| state_of(machine, own)).collect::<Vec<_>>());
        });
        if let Some(place) = differing {
            let (changed, holders) = (self.changed_by(place), influences.iter().flat_map(|own| self.holders(own)));
            let likely: BTreeSet<u32> = holders.filter(|global| changed.contains(global)).collect();
            return Some((if likely.is_empty() { changed } else { Vec::from_iter(likely) }, None));
        }
        let carrier = self.building_up(influences, &states).or_else(|| self.changed_rarely(influences))?;
        Some((self.holders(carrier), Some(carrier.writes[0].statement)))
    }

    /// One that a trial changes both afresh and in a row, but to different values. `states` are those in a row.
    fn building_up<'i>(&mut self, influences: &'i [Influence], states: &[Vec<u64>]) -> Option<&'i Influence> {
        let plan = self.plan;
        let mut trials = self.fresh.iter().zip(states.windows(2)).filter(|(_, pair)| pair[0] != pair[1]);
        trials.find_map(|(&(trial, _), pair)| {
            let found = self.machine.trial(trial, |machine| {
                plan.play(machine)?;
                let differs = |&place: &usize| {
                    let (fresh, in_a_row) = (state_of(machine, &influences[place]), pair[1][place]);
                    fresh != states[0][place] && in_a_row != pair[0][place] && fresh != in_a_row
                };
                Ok((0..influences.len()).find(differs))
            });
            Some(&influences[found.ok()??])
        })
    }

    /// One that only certain draws change, which did not come up.
    fn changed_rarely<'i>(&self, influences: &'i [Influence]) -> Option<&'i Influence> {
        let mut suspects = influences.iter().filter(|own| own.writes.iter().any(|write| write.is_by_chance));
        // Another write may reset it, as `items[:] = ...` does `items[0]`.
        let writes = |own: &'i Influence| {
            let overlapping = influences.iter().filter(|other| other.place.overlaps(&own.place));
            overlapping.flat_map(|other| &other.writes).map(|write| write.statement)
        };
        let statements: Vec<Span> = suspects.clone().flat_map(writes).collect();
        if statements.is_empty() || self.fresh.is_empty() {
            return None;
        }
        let mut trials: Vec<u64> = self.fresh.iter().map(|&(trial, _)| trial).collect();
        trials.dedup();
        let unreached = coverage::unreached(self.plan, &self.machine.memory, &statements, &trials);
        suspects.find(|own| writes(own).all(|statement| unreached.contains(&statement)))
    }

    /// The globals through which it is reached.
    fn holders(&self, influence: &Influence) -> Vec<u32> {
        let holds = |&global: &u32| match &influence.place {
            Place::Global(own) => *own == global,
            Place::Object(object, _) => {
                let mut found = false;
                let value = &self.machine.memory.globals[global as usize];
                value.walk(|part, _| found |= part.identity() == object.identity());
                found
            }
        };
        self.globals.iter().copied().filter(holds).collect()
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

/// A hash of as much of it as can build up. So a dict's new keys do not count, as they may be those of a cache.
fn state_of(machine: &mut Machine<'_>, Influence { place, writes }: &Influence) -> u64 {
    let does = |action| writes.iter().any(|write| write.action == action);
    let mut hasher = FxHasher::default();
    let mut add = |value: &Value| (value.as_float().map(f64::to_bits), value.len()).hash(&mut hasher);
    match place {
        Place::Global(global) => add(&machine.memory.globals[*global as usize]),
        Place::Object(object, Some(Key::Name(name))) => {
            object.own_attributes().iter().filter(|(own, _)| own == name).for_each(|(_, value)| add(value));
        }
        Place::Object(object, Some(_)) if object.may_have_specials() => {}
        Place::Object(object, Some(key)) => {
            let key = match *key {
                Key::Int(index) => Value::Int(index),
                Key::Text(number) => machine.memory.text(number),
                Key::Name(_) => Value::None,
            };
            add(&machine.item(object, &key).unwrap_or_default());
        }
        Place::Object(object, None) => {
            if does(Action::Resizes) && !matches!(object, Value::Dict(_)) {
                add(object);
            }
            if object.len().is_none_or(|len| does(Action::Updates) && len <= MOST_ITEMS) {
                object.each_part(&mut add);
            }
        }
    }
    hasher.finish()
}

fn refusal(plan: &Plan, reached: &Reached, carriers: &[u32], span: Option<Span>) -> Fault {
    let place = |global| plan.uses(reached).find_map(|uses| uses.binds.get(global).or(uses.changes.get(global)));
    let read = || carriers.iter().filter_map(|global| reached.globals.get(global)).find(|span| span.end > 0);
    let span = span.or(carriers.iter().find_map(place).or_else(read).copied()).unwrap_or(plan.result_span());
    let names = match listed(carriers.iter().map(|&global| plan.parsed.name(global))) {
        _ if carriers.iter().all(|&global| Some(global) == plan.parsed.function) => "a parameter's default".into(),
        names => names,
    };
    fault!("a trial's result depends on what earlier trials left in {names}, but here each trial starts afresh")
        .help(format!(
            "make one trial of a whole series of calls, with that value as a variable of the trial function\n\
             or else: if each trial is meant to start afresh, add {FRESH_STATE}"
        ))
        .blame(DiagnosticKind::Certain)
        .at(span)
}
