//! Runs a plan on the reference: its set-up once, and then trials.

use super::Plan;
use super::literal::{Literal, as_json};
use crate::model::Draws;
use crate::model::definition::DEFAULT_MAX_STEPS;
use crate::model::diagnostic::{Fallible, fault};
use crate::model::reference::{Host, Machine, Memory, Value};
use crate::model::syntax::tree::Comparison;

impl Plan {
    pub fn host<'a>(&'a self, draws: Option<&'a Draws>, stop: &'a dyn Fn() -> bool) -> Host<'a> {
        let (module, sources, max_steps) = (&self.parsed.module, &self.parsed.sources, self.parsed.max_steps);
        Host { module, sources, site_numbers: &self.site_numbers, draws, max_steps, stop, print: None }
    }

    /// Works out the module-level values and the arguments.
    pub fn set_up(&self, stop: &dyn Fn() -> bool) -> Fallible<Memory> {
        let pinned: Vec<u32> = self.pinned.keys().copied().collect();
        let host = Host { max_steps: self.parsed.max_steps.max(DEFAULT_MAX_STEPS), ..self.host(None, stop) };
        let mut machine = Machine::new(host, Memory::new(&self.parsed.module));
        machine.pinned = &pinned;
        let pin = |machine: &mut Machine<'_>, is_function: bool| -> Fallible {
            for (&global, value) in
                self.pinned.iter().filter(|(_, value)| matches!(value, Literal::Function(_)) == is_function)
            {
                machine.memory.globals[global as usize] = value.value(machine)?;
            }
            Ok(())
        };
        pin(&mut machine, false)?;
        for (&index, &global) in &self.set_up {
            let statement = &self.parsed.module.statements[index].statement;
            machine.top_level(statement).map_err(|fault| self.in_set_up(fault, index, global))?;
            pin(&mut machine, true)?;
        }
        // A statement that was needed for something else may have changed a list that was set.
        for (&global, literal) in &self.pinned {
            let (value, now) = (literal.value(&mut machine)?, machine.memory.globals[global as usize].clone());
            if machine.compare(Comparison::NotEqual, &value, &now)? {
                machine.memory.globals[global as usize] = value;
            }
        }
        if let Some((global, (_, function))) = self.parsed.function.zip(self.parsed.definition()) {
            let defaults = match &machine.memory.globals[global as usize] {
                Value::Function(closure)
                    if std::ptr::eq(function, &self.parsed.module.functions[closure.get().function as usize]) =>
                {
                    closure.get().defaults.clone()
                }
                _ => {
                    let fault = fault!("the file gives the name `{}` another value later", self.parsed.name(global));
                    return Err(fault.help("give the function or that variable another name").at(function.span));
                }
            };
            for (name, default) in function.signature.names().zip(defaults) {
                let given = self.arguments.iter().find(|(own, _)| own == name);
                let value = given.map_or(Ok(default), |(_, value)| value.value(&mut machine))?;
                machine.memory.arguments.push((name.into(), value));
            }
        }
        Ok(machine.finish_set_up())
    }

    /// The arguments, and then the globals that were set.
    pub fn parameters(&self, machine: &mut Machine<'_>) -> Vec<(String, serde_json::Value)> {
        let pinned = self
            .pinned
            .keys()
            .map(|&global| (self.parsed.name(global).into(), machine.memory.globals[global as usize].clone()));
        let values: Vec<(String, Value)> = machine.memory.arguments.iter().cloned().chain(pinned).collect();
        let shown = |(name, value): (String, Value)| {
            (name, machine.trial(0, |machine| as_json(machine, &value, 0)).unwrap_or_else(|_| value.described().into()))
        };
        values.into_iter().map(shown).collect()
    }

    /// Plays a trial, inside [`Machine::trial`]. Gives what it returns, or a tuple of what a script reports.
    pub fn play<'a>(&'a self, machine: &mut Machine<'a>) -> Fallible<Value> {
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
