//! Runs top-level statements so that one which cannot finish leaves no trace.

use super::heap::{self, Emptied};
use super::journal;
use super::machine::Machine;
use super::value::{Items, Value};
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::{Library, Work};
use crate::model::syntax::tree::{Access, StandsFor, Statement, Unsupported};
use std::rc::Weak;

/// The reasons for a fault that callers tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interruption {
    /// This global has no value.
    Unbound(u32),
    OutOfSteps,
    /// A `raise`, or an `assert` that failed.
    Raised,
    Exited,
}

/// What a top-level statement did.
#[derive(Default)]
pub struct Changes {
    pub assigned: Vec<u32>,
    /// The assignments to globals that `--set` gives, which were ignored.
    pub ignored: Vec<(u32, Value)>,
    pub seeds: Vec<(Library, u64)>,
    /// Holding them keeps their addresses from being used again.
    objects: Vec<Weak<dyn Emptied>>,
}

impl Changes {
    /// The addresses of the lists, dicts, sets, iterators and shared variables that were changed.
    pub fn objects(&self) -> impl Iterator<Item = usize> {
        self.objects.iter().map(|object| object.as_ptr().addr())
    }
}

impl<'a> Machine<'a> {
    /// Runs a statement within the limit on steps. If it fails, all that it did is undone.
    pub fn attempt(&mut self, statement: &'a Statement) -> Fallible<Changes> {
        journal::begin_attempt();
        let changes = self.complete(statement);
        let objects = journal::end_attempt(changes.is_err());
        changes.map(|changes| Changes { objects, ..changes })
    }

    /// The same for a long statement, at no cost in memory. But changes to objects are neither listed nor undone.
    pub fn complete(&mut self, statement: &'a Statement) -> Fallible<Changes> {
        self.memory.items = heap::alive();
        self.start_counting();
        let ran = self.top_level(statement);
        let (ignored, seeds) = (std::mem::take(&mut self.ignored), std::mem::take(&mut self.seeds));
        if let Err(fault) = ran {
            self.memory.stack.truncate(self.host.module.slots);
            self.restore_globals();
            return Err(fault);
        }
        let assigned: Vec<u32> = self.memory.replaced.drain(..).map(|(global, _)| global).collect();
        assigned.iter().for_each(|&global| self.memory.is_replaced[global as usize] = false);
        Ok(Changes { assigned, ignored, seeds, objects: Vec::new() })
    }

    #[cold]
    pub(super) fn interrupted(&self, reason: Interruption, fault: Fault) -> Fault {
        self.interruption.set(Some(reason));
        fault
    }

    #[cold]
    pub(super) fn unsupported(&self, unsupported: &Unsupported) -> Fault {
        match unsupported.stands_for {
            StandsFor::Foreign(Access::Exits) => self.interrupted(Interruption::Exited, unsupported.fault.clone()),
            _ => unsupported.fault.clone(),
        }
    }

    #[cold]
    pub(super) fn own_call(&self, function: u32) -> Fault {
        let name = &self.host.module.functions[function as usize].name;
        fault!("the file's own calls of `{name}` are not run")
    }

    #[inline]
    pub(super) fn before_shuffle(&mut self, list: &Items) -> Fallible {
        if self.host.draws.is_none() && list.get().len() > 1 {
            let fault = fault!("a top-level statement shuffles this list, before any trial");
            return Err(
                fault.help("move the shuffle into the trial function, so that each trial gets an order of its own")
            );
        }
        if self.is_probing {
            let mut items = list.get().clone();
            self.charge(Work::SortToProbe(items.len()))?;
            items.sort_by_cached_key(Value::fingerprint);
            list.change(|own| *own = items);
        }
        Ok(())
    }
}

impl Value {
    /// Gives a list, dict or set the items of another, so that all who hold it see them.
    pub fn take_items_of(&self, other: &Self) {
        match (self, other) {
            (Self::List(own), Self::List(other)) | (Self::Tuple(own), Self::Tuple(other)) => {
                own.change(|items| items.clone_from(&other.get()));
            }
            (Self::Set(own), Self::Set(other)) => own.change(|items| items.clone_from(&other.get())),
            (Self::Dict(own), Self::Dict(other)) => {
                own.change(|items| items.clone_from(&other.get()));
            }
            _ => {}
        }
    }
}
