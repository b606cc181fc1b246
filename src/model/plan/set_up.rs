//! Works out the module-level values by running the top-level statements in order.
//!
//! A statement that draws, calls the trial, meets something unsupported, reads an unknown value or takes long is
//! undone. All that it could have assigned or changed is then unknown.

use super::effects::{Analysis, Effects};
use super::needs::Reached;
use super::pins::{Pins, held_in};
use super::reworks::{self, Rework, Run};
use super::settings::Settings;
use super::unknown::{Cause, Unknown};
use super::{Parsed, Step, passes};
use crate::mention::SET;
use crate::model::definition::DEFAULT_MAX_STEPS;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::Library;
use crate::model::reference::{Changes, Interruption, Machine, Memory, Value, replayed_seed};
use crate::model::syntax::tree::Purpose;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// The steps that a statement gets at first. It gets the full limit if the trial turns out to need it.
const FEW_STEPS: u64 = 20_000;
/// After this many rounds of finding slow statements that are needed, every statement gets the full limit.
const MOST_ROUNDS: usize = 8;

/// What running the top-level statements has shown.
pub struct Survey {
    pub memory: Memory,
    /// The statements that ran to their end.
    pub finished: Vec<Step>,
    pub unknown: Unknown,
    /// For each global, the statements that assigned or changed it, or may have.
    pub affecting: Vec<BTreeSet<usize>>,
    changes: Vec<(usize, Changes)>,
    /// The lists that the loop whose pass is the trial may shuffle, or that a statement round it may.
    pub shuffled: Vec<Value>,
}

/// A global as it stood when the file first called the trial, or first might have ended.
struct Earlier {
    /// `None` if it was unknown.
    fingerprint: Option<u64>,
    statement: usize,
    is_call: bool,
}

struct Surveyor<'a> {
    parsed: &'a Parsed,
    settings: &'a Settings,
    machine: Machine<'a>,
    analysis: Analysis<'a>,
    survey: Survey,
    earlier: BTreeMap<u32, Earlier>,
    has_called_trial: bool,
    /// For each global that is set, whether the file starts it as zero or empty, and so builds it and does not rework it.
    is_built: BTreeMap<u32, bool>,
    /// For each global that is worked out from one that is set, that one.
    derived: FxHashMap<u32, u32>,
}

impl Survey {
    pub fn new(parsed: &Parsed, settings: &Settings) -> Fallible<(Self, Reached)> {
        let statements = parsed.module.statements[..parsed.first_of_trial].iter();
        let held: Vec<Vec<u32>> = statements.map(|top| held_in(&top.statement, settings)).collect();
        let mut slow = BTreeSet::new();
        for round in 0.. {
            let is_slow = |index| slow.contains(&index);
            let steps = if round < MOST_ROUNDS && parsed.is_checked { FEW_STEPS } else { DEFAULT_MAX_STEPS / 10 };
            let mut survey = Surveyor::new(parsed, settings).run(&held, steps, is_slow)?;
            let reached = Reached::of(parsed, settings, &survey.memory.globals);
            let causes = reached.globals.keys().filter_map(|global| survey.unknown.0.get(global));
            let needed: Vec<usize> = causes.filter(|cause| cause.is_slow).map(|cause| cause.statement).collect();
            if needed.is_empty() {
                survey.note_holders(&reached);
                return Ok((survey, reached));
            }
            slow.extend(needed);
        }
        unreachable!("each round finds another of the file's statements to be slow")
    }

    /// A value is also affected by changes that were made through other names.
    fn note_holders(&mut self, reached: &Reached) {
        let mut changers: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for (index, changes) in &self.changes {
            changes.objects().for_each(|object| changers.entry(object).or_default().push(*index));
        }
        for &global in reached.globals.keys().take_while(|_| !changers.is_empty()) {
            self.memory.globals[global as usize].walk(|value, earlier| {
                let statements = value.identity().filter(|_| earlier.is_none()).and_then(|own| changers.get(&own));
                self.affecting[global as usize].extend(statements.into_iter().flatten());
            });
        }
    }

    /// The refusal for two generators with one seed, which in Python would give the same numbers.
    pub fn replayed_seed(&self, parsed: &Parsed, reached: &Reached) -> Option<Fault> {
        let is_generator = |global: u32| {
            let mut found = false;
            self.memory.globals[global as usize].walk(|value, _| found |= matches!(value, Value::Library(_)));
            found
        };
        let mut seeds: Vec<(Library, u64)> = Vec::new();
        let mut reseeded = BTreeSet::new();
        for (index, changes) in self.changes.iter().filter(|(_, changes)| !changes.seeds.is_empty()) {
            let is_used = |&global: &u32| {
                reached.globals.contains_key(&global)
                    && self.affecting[global as usize].last() == Some(index)
                    && is_generator(global)
            };
            // As in `rng.seed(1)`, for a generator that had no seed.
            let is_reseeded = |&global: &u32| {
                let had_seed = |(own, changes): &(usize, Changes)| {
                    self.affecting[global as usize].last() == Some(own) && !changes.seeds.is_empty()
                };
                reached.globals.contains_key(&global)
                    && is_generator(global)
                    && !self.changes.iter().any(had_seed)
                    && reseeded.insert(global)
            };
            let mut reads = parsed.module.statements[*index].now.reads.keys();
            let counts = changes.assigned.iter().any(is_used) || reads.any(is_reseeded);
            for seed in changes.seeds.iter().filter(|_| counts) {
                if seeds.contains(seed) {
                    return Some(replayed_seed().at(parsed.span(*index)));
                }
                seeds.push(*seed);
            }
        }
        None
    }

    pub fn into_memory(self) -> Memory {
        self.memory
    }
}

impl<'a> Surveyor<'a> {
    fn new(parsed: &'a Parsed, settings: &'a Settings) -> Self {
        let (module, trials) = (&parsed.module, parsed.trial_functions());
        let mut machine = Machine::new(parsed.host(), Memory::new(module));
        machine.trial_function = trials.last().copied().unwrap_or(u32::MAX);
        let survey = Survey {
            memory: Memory::default(),
            finished: Vec::new(),
            unknown: Unknown::default(),
            affecting: vec![BTreeSet::new(); module.globals.len()],
            changes: Vec::new(),
            shuffled: Vec::new(),
        };
        Self {
            parsed,
            settings,
            machine,
            analysis: Analysis::new(module, trials),
            survey,
            earlier: BTreeMap::new(),
            has_called_trial: false,
            is_built: BTreeMap::new(),
            derived: FxHashMap::default(),
        }
    }

    fn run(mut self, held: &'a [Vec<u32>], steps: u64, is_slow: impl Fn(usize) -> bool) -> Fallible<Survey> {
        let mut pins = Pins::new(self.parsed, self.settings, &mut self.machine)?;
        for (index, held) in held.iter().enumerate() {
            pins.catch_up(index, &mut self.machine)?;
            let top = &self.parsed.module.statements[index];
            top.now.binds.keys().for_each(|&global| self.survey.affecting[global as usize].extend([index]));
            self.machine.pinned = held;
            self.machine.host.max_steps =
                if is_slow(index) { self.parsed.max_steps.max(DEFAULT_MAX_STEPS) } else { steps };
            let ran = if is_slow(index) {
                self.machine.complete(&top.statement)
            } else {
                self.machine.attempt(&top.statement)
            };
            let interruption = self.machine.interruption.get();
            match ran {
                Ok(changes) => {
                    let altered = pins.restore(&mut self.machine).map_err(|fault| fault.at(top.statement.span))?;
                    self.check_settings(index, &changes.ignored, &altered, Run::Finished)?;
                    self.note(index, changes, is_slow(index));
                    self.survey.finished.push((index, held.clone()));
                }
                Err(fault) if interruption == Some(Interruption::Raised) && self.parsed.is_checked => {
                    if !self.has_called_trial {
                        return Err(fault.at(top.statement.span));
                    }
                    self.abandon(Cause::new(fault, index), index)?;
                }
                Err(fault) => {
                    let cause = match interruption {
                        Some(Interruption::Unbound(read)) => self.survey.unknown.passed_on(self.parsed, read, index),
                        _ => None,
                    };
                    let ran_out = interruption == Some(Interruption::OutOfSteps) && !is_slow(index);
                    let cause = cause.unwrap_or(Cause { is_slow: ran_out, ..Cause::new(fault, index) });
                    if self.parsed.is_checked {
                        self.abandon(cause, index)?;
                    }
                    if interruption == Some(Interruption::Exited) && self.parsed.is_checked {
                        self.end_at(index);
                        break;
                    }
                }
            }
        }
        pins.catch_up(usize::MAX, &mut self.machine)?;
        self.compare_with_earlier();
        Ok(Survey { memory: self.machine.memory, ..self.survey })
    }

    /// Notes what a statement that finished did.
    fn note(&mut self, index: usize, changes: Changes, is_unlisted: bool) {
        let reads = &self.parsed.module.statements[index].now.reads;
        let set = reads.keys().find_map(|read| {
            self.settings.pinned.contains_key(read).then_some(*read).or(self.derived.get(read).copied())
        });
        for &global in &changes.assigned {
            self.survey.unknown.0.remove(&global);
            self.analysis.forget(global);
            self.survey.affecting[global as usize].insert(index);
            self.derived.remove(&global);
            self.derived.extend(set.map(|set| (global, set)));
        }
        let objects: FxHashSet<usize> = changes.objects().collect();
        let is_changed = |value: &Value| value.identity().is_some_and(|own| objects.contains(&own));
        for &global in reads.keys().filter(|_| is_unlisted || !objects.is_empty()) {
            let value = &self.machine.memory.globals[global as usize];
            let mut found = is_changed(value) || is_unlisted && value.can_change();
            if !found {
                value.walk(|part, _| found |= is_changed(part));
            }
            self.survey.affecting[global as usize].extend(found.then_some(index));
        }
        self.survey.changes.push((index, changes));
    }

    /// Marks what a statement could have done.
    fn abandon(&mut self, cause: Cause, index: usize) -> Fallible {
        self.analysis.look_at(&self.machine.memory.globals);
        let purpose = self.parsed.module.statements[index].purpose;
        self.analysis.spares_shuffles = purpose != Purpose::SetUp;
        let mut effects = self.analysis.of_statement(index)?;
        self.survey.shuffled.extend(effects.shuffled.values().cloned());
        if purpose == Purpose::Loop {
            return self.abandon_loop(&effects, index);
        }
        let globals = &self.machine.memory.globals;
        self.settings.pinned.keys().for_each(|&global| self.analysis.spare(&mut effects, &globals[global as usize]));
        self.analysis.look_at(globals);
        let is_known = |global: &u32| !matches!(globals[*global as usize], Value::Unbound);
        let known = || (0..globals.len() as u32).filter(is_known);
        let mut marked = self.analysis.changed_by(&effects, known())?;
        let is_preset = |global: u32| {
            self.parsed.module.globals[global as usize].preset.is_some()
                && matches!(globals[global as usize], Value::Builtin(..))
        };
        marked.extend(known().filter(|&global| effects.binds_all && !is_preset(global)));
        marked.extend(&effects.binds);
        // A library's values change no more than those that are built in.
        let module = &self.parsed.module;
        marked.retain(|&global| !module.globals[global as usize].is_library || index < module.first_of_file);
        let assigned = self.parsed.module.statements[index].statement.assigned();
        for global in marked {
            self.survey.affecting[global as usize].insert(index);
            if self.settings.pinned.contains_key(&global) {
                self.analysis.forget(global);
                continue;
            }
            let value = std::mem::take(&mut self.machine.memory.globals[global as usize]);
            if assigned.contains(&global) {
                self.survey.unknown.0.remove(&global);
            } else {
                self.analysis.may_hold(global, &value);
            }
            // The first cause is the one to mend first.
            self.survey.unknown.0.entry(global).or_insert_with(|| cause.clone());
        }
        // A file that ends before it has defined the trial has no other values for it.
        let has_trial = self.parsed.definition().is_none_or(|(defined, _)| defined < index);
        if effects.calls_trial || effects.exit.is_some() && has_trial {
            self.remember(index, effects.calls_trial);
        }
        let now = &self.parsed.module.statements[index].now;
        let may_change = |global: &&u32| effects.binds.contains(global) || now.changes.contains_key(global);
        let assigned: Vec<_> =
            self.settings.pinned.keys().filter(may_change).map(|&own| (own, Value::Unbound)).collect();
        if purpose == Purpose::SetUp {
            self.check_settings(
                index,
                &assigned,
                &[],
                if effects.calls_trial { Run::CallsTrial } else { Run::LeftOut },
            )?;
        }
        self.has_called_trial |= effects.calls_trial;
        Ok(())
    }

    /// Takes from the trial all that a pass of its loop could leave to a later one.
    fn abandon_loop(&mut self, effects: &Effects, index: usize) -> Fallible {
        let (parsed, module) = (self.parsed, &self.parsed.module);
        let Some(own) = &module.own_loop else { return Ok(()) };
        let globals = &self.machine.memory.globals;
        let known = || (0..globals.len() as u32).filter(|&global| globals[global as usize].bound().is_some());
        let mut marked = self.analysis.changed_by(effects, known())?;
        marked.extend(known().filter(|_| effects.binds_all).chain(effects.binds.iter().copied()));
        let is_among = |names: &[String], global: u32| names.iter().any(|name| name == parsed.name(global));
        let collectors: Vec<u32> = effects.reads.keys().copied().filter(|&it| is_among(&own.collected, it)).collect();
        passes::check_are_apart(parsed, &collectors, globals)?;
        marked.retain(|&global| {
            !module.globals[global as usize].is_library
                && (!parsed.fresh_state || is_among(&own.collected, global) || is_among(&own.index, global))
        });
        for global in marked {
            let (name, is_assigned) = (parsed.name(global), effects.binds.contains(&global));
            if self.settings.pinned.contains_key(&global) {
                return Err(passes::set_and_changed(name).at(own.header));
            }
            self.survey.affecting[global as usize].insert(index);
            self.machine.memory.globals[global as usize] = Value::Unbound;
            self.survey.unknown.0.insert(global, Cause::new(own.dependence(name, is_assigned), index));
        }
        Ok(())
    }

    /// The statements after an `exit()` never run.
    fn end_at(&mut self, index: usize) {
        let fault = fault!("the file ends here, before it has set all that the model needs");
        let cause = Cause::new(fault.help("remove the call, or move it to the end of the file"), index);
        let later = self.parsed.module.statements[index..self.parsed.first_of_trial].iter();
        for &global in later.flat_map(|top| top.now.binds.keys()) {
            if self.machine.memory.globals[global as usize].bound().is_none() {
                self.survey.unknown.0.entry(global).or_insert_with(|| cause.clone());
            }
        }
    }

    fn remember(&mut self, statement: usize, is_call: bool) {
        for (global, value) in (0..).zip(&self.machine.memory.globals) {
            let is_unknown = is_call && self.survey.unknown.0.contains_key(&global);
            if (value.bound().is_some() || is_unknown) && !self.settings.pinned.contains_key(&global) {
                let earlier = || Earlier { fingerprint: value.bound().map(Value::fingerprint), statement, is_call };
                self.earlier.entry(global).or_insert_with(earlier);
            }
        }
    }

    /// A value that differs between the file's first call of the trial and its end could mean either.
    fn compare_with_earlier(&mut self) {
        for (&global, Earlier { fingerprint, statement, is_call }) in &self.earlier {
            let value = &mut self.machine.memory.globals[global as usize];
            if self.survey.unknown.0.contains_key(&global) || value.bound().map(Value::fingerprint) == *fingerprint {
                continue;
            }
            let (name, line) = (self.parsed.name(global), self.parsed.sources.line(self.parsed.span(*statement)));
            let event = if *is_call { "calls the trial" } else { "may end" };
            let fault = fault!("`{name}` has one value where the file {event}, on line {line}, and another at its end");
            let later = self.survey.affecting[global as usize].range(statement + 1..).next().unwrap_or(statement);
            let cause = Cause::new(fault.help("give the later value a name of its own"), *later);
            self.survey.unknown.0.insert(global, cause);
            *value = Value::Unbound;
        }
    }

    /// Refuses a `--set` of a value that the file goes on to rework, since the user may mean it before or after that.
    /// An assigned value is unbound if it is not known.
    fn check_settings(&mut self, index: usize, assigned: &[(u32, Value)], altered: &[u32], run: Run) -> Fallible {
        if self.has_called_trial || !self.parsed.is_checked {
            return Ok(());
        }
        let mut reworked: Vec<_> = altered.iter().map(|&global| (global, Rework::Builds)).collect();
        for (global, value) in assigned {
            self.settings.check_kind(self.parsed, *global, value)?;
            if value.fingerprint() != self.machine.memory.globals[*global as usize].fingerprint() {
                let derived = self.derived.iter().filter(|(_, source)| *source == global).map(|(own, _)| *own);
                reworked.extend(reworks::find(self.parsed, index, *global, derived, run)?.map(|how| (*global, how)));
            }
            self.is_built.entry(*global).or_insert(value.bound().is_some_and(|value| !value.is_true()));
        }
        let is_harmless = |global, how| how == Rework::Builds && self.is_built.get(&global) == Some(&true);
        let Some(&(global, _)) = reworked.iter().find(|&&(global, how)| !is_harmless(global, how)) else {
            return Ok(());
        };
        let name = self.parsed.name(global);
        let fault =
            fault!("this line reworks `{name}`, so it is not clear whether {SET} gives its value before or after");
        let help = format!("give the first value a name of its own, such as `raw_{name}`, and set either one");
        Err(fault.help(help).at(self.parsed.span(index)))
    }
}
