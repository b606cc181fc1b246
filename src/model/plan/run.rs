//! Runs a plan on the reference: its set-up once, and then trials.

use super::literal::as_json;
use super::pins::Pins;
use super::{Parsed, Plan};
use crate::model::Draws;
use crate::model::definition::DEFAULT_MAX_STEPS;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::reference::{Host, Interruption, Machine, Memory, Value};

impl Parsed {
    /// For the top-level statements, which may draw nothing.
    pub(super) fn host(&self) -> Host<'_> {
        let (module, sources, max_steps) = (&self.module, &self.sources, self.max_steps.max(DEFAULT_MAX_STEPS));
        Host { module, sources, site_numbers: &[], draws: None, max_steps, stop: &|| false, print: None }
    }
}

impl Plan {
    pub fn host<'a>(&'a self, draws: Option<&'a Draws>, stop: &'a dyn Fn() -> bool) -> Host<'a> {
        Host { site_numbers: &self.site_numbers, draws, max_steps: self.parsed.max_steps, stop, ..self.parsed.host() }
    }

    /// Works out the module-level values and the arguments again, for another thread.
    pub fn set_up(&self, stop: &dyn Fn() -> bool) -> Fallible<Memory> {
        let mut machine = Machine::new(Host { stop, ..self.parsed.host() }, Memory::new(&self.parsed.module));
        let mut pins = Pins::new(&self.parsed, &self.settings, &mut machine)?;
        for (index, held) in &self.set_up {
            pins.catch_up(*index, &mut machine)?;
            machine.pinned = held;
            machine.complete(&self.parsed.module.statements[*index].statement)?;
            pins.restore(&mut machine)?;
        }
        pins.catch_up(usize::MAX, &mut machine)?;
        self.finish(machine.memory)
    }

    /// Drops the values that no trial can reach, and works out the arguments.
    pub(super) fn finish(&self, memory: Memory) -> Fallible<Memory> {
        let mut machine = Machine::new(self.parsed.host(), memory);
        for (global, value) in (0..).zip(&mut machine.memory.globals) {
            // A script may use a built-in function before it assigns to that name.
            if !self.kept.contains(&global)
                && (self.unknown.contains_key(&global) || !matches!(value, Value::Builtin(..)))
            {
                *value = Value::Unbound;
            }
        }
        machine.start_counting();
        if let Some((global, (_, function))) = self.parsed.function.zip(self.parsed.definition()) {
            let defaults = match &machine.memory.globals[global as usize] {
                Value::Function(closure)
                    if std::ptr::eq(function, &self.parsed.module.functions[closure.get().function as usize]) =>
                {
                    closure.get().defaults.clone()
                }
                _ => {
                    let fault = fault!("the file gives the name `{}` another value later", self.parsed.name(global));
                    let fault = fault.help("give the function or that variable another name").at(function.span);
                    return Err(self.unknown.get(&global).cloned().unwrap_or(fault));
                }
            };
            for (name, default) in function.signature.names().zip(defaults) {
                let given = self.settings.arguments.iter().find(|(own, _)| own == name);
                let value = given.map_or(Ok(default), |(_, value)| value.value(&mut machine))?;
                machine.memory.arguments.push((name.into(), value));
            }
        }
        Ok(machine.finish_set_up())
    }

    /// Puts back the lists that `--set` gives as arguments, as a call that writes them out would.
    pub(super) fn renew_arguments(&self, machine: &mut Machine<'_>) -> Fallible {
        for (name, literal) in &self.settings.arguments {
            let new = literal.value(machine)?;
            let is_outdated = |(own, old): &&(String, Value)| own == name && old.identity() != new.identity();
            machine.memory.arguments.iter().filter(is_outdated).for_each(|(_, old)| old.take_items_of(&new));
        }
        Ok(())
    }

    /// The arguments, and then the globals that were set.
    pub fn parameters(&self, memory: &mut Memory) -> Vec<(String, serde_json::Value)> {
        let mut machine = Machine::new(self.host(None, &|| false), std::mem::take(memory));
        let pinned = self
            .settings
            .pinned
            .keys()
            .map(|&global| (self.parsed.name(global).into(), machine.memory.globals[global as usize].clone()));
        let values: Vec<(String, Value)> = machine.memory.arguments.iter().cloned().chain(pinned).collect();
        let shown = |(name, value): (String, Value)| {
            (name, machine.trial(0, |machine| as_json(machine, &value, 0)).unwrap_or_else(|_| value.described().into()))
        };
        let parameters = values.into_iter().map(shown).collect();
        *memory = machine.memory;
        parameters
    }

    /// Plays a trial, inside [`Machine::trial`]. Gives what it returns, or a tuple of what a script reports.
    pub fn play<'a>(&'a self, machine: &mut Machine<'a>) -> Fallible<Value> {
        self.play_as_written(machine).and_then(|result| machine.plain_result(result)).map_err(|fault| {
            match machine.interruption.get() {
                Some(Interruption::Unbound(global)) => self.unknown.get(&global).cloned().unwrap_or(fault),
                _ => self.parsed.as_dependence(&fault).unwrap_or(fault),
            }
        })
    }

    pub(super) fn play_as_written<'a>(&'a self, machine: &mut Machine<'a>) -> Fallible<Value> {
        if let Some(global) = self.parsed.function {
            return machine.call_with_arguments(&machine.memory.globals[global as usize].clone());
        }
        for (index, pinned) in &self.script {
            machine.pinned = pinned;
            if let Some(result) = machine.top_level(&self.parsed.module.statements[*index].statement)? {
                return Ok(result);
            }
        }
        let value = |&global: &u32| {
            machine.memory.globals[global as usize].bound().cloned().ok_or_else(|| {
                let fault = fault!("the script ended with no value in `{}`", self.parsed.name(global));
                fault.help("give it one at the top; None leaves a trial out")
            })
        };
        self.parsed.reported.iter().map(value).collect::<Fallible<_>>().map(Value::tuple)
    }
}
