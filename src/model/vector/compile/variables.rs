//! Variables. An assignment under a mask adds a layer, and the layers are merged only when a read spans them.

use super::symbol::Symbol;
use super::{Compiler, Key, Step, hashed};
use crate::model::syntax::tree::Variable;
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::TRUE;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Variables {
    pub slots: FxHashMap<Key, Slot>,
    /// The variables of the call at hand.
    pub frame: Vec<Key>,
    /// The globals whose assignments are ignored for now, because of `--set`.
    pub pinned: Vec<u32>,
    /// Those that may have several layers.
    pub layered: Vec<Key>,
    /// When each assignment was made, and when its variable was.
    assignments: Vec<(u32, u32)>,
}

pub struct Slot {
    /// The later ones hide the earlier ones. The first stands for every lane.
    pub layers: Vec<(Mask, Symbol)>,
    /// When it was made, or `None` if it belongs to a function that was made before the trial.
    pub born: Option<u32>,
}

impl Compiler<'_, '_> {
    pub(super) fn new_variable(&mut self, value: Symbol) -> Key {
        let (key, born) = (self.new_key(), Some(self.now()));
        self.variables.slots.insert(key, Slot { layers: vec![(self.mask, value)], born });
        key
    }

    pub(super) fn new_variables(&mut self, count: usize) -> Vec<Key> {
        *self.work_left = self.work_left.saturating_sub(count / 4);
        (0..count).map(|_| self.new_variable(Symbol::Unbound)).collect()
    }

    /// A global's key is its number, which no hash is.
    fn key_of(&self, variable: Variable) -> Key {
        match variable {
            Variable::Local(slot) => self.variables.frame[slot as usize],
            Variable::Global(global) => 2 * Key::from(global) + 1,
        }
    }

    /// Makes a global's slot when it is first used.
    pub(super) fn slot(&mut self, key: Key) -> Option<&mut Slot> {
        if key % 2 == 1 && !self.variables.slots.contains_key(&key) {
            let value = self.as_symbol(self.machine.memory.globals[key as usize / 2].clone());
            self.variables.slots.insert(key, Slot { layers: vec![(TRUE, value)], born: Some(0) });
        }
        self.variables.slots.get_mut(&key)
    }

    /// A variable's value in these lanes. It may be unbound in some.
    pub(super) fn resolve(&mut self, key: Key, mask: Mask) -> Symbol {
        let mut layers = self.slot(key).map(|slot| std::mem::take(&mut slot.layers)).unwrap_or_default();
        let covers_the_rest = |&index: &usize| {
            let masks = layers[index + 1..].iter().map(|layer| layer.0).chain([mask]);
            masks.rev().all(|narrow| self.builder.is_within(narrow, layers[index].0))
        };
        let above = layers
            .split_off((1..layers.len()).rev().find(covers_the_rest).map_or(layers.len().min(1), |index| index + 1));
        let Some((_, value)) = layers.last_mut() else { return Symbol::Unbound };
        let outer = self.path;
        for (index, (mask, newer)) in above.into_iter().enumerate() {
            self.path = hashed((outer, key, index));
            *value = self.merge(mask, &newer, value);
        }
        let value = value.clone();
        self.path = outer;
        self.slot(key).into_iter().for_each(|slot| slot.layers = std::mem::take(&mut layers));
        value
    }

    pub(super) fn put(&mut self, key: Key, mask: Mask, value: Symbol) {
        let mut layers = self.slot(key).map(|slot| std::mem::take(&mut slot.layers)).unwrap_or_default();
        while layers.pop_if(|(hidden, _)| self.builder.is_within(*hidden, mask)).is_some() {}
        layers.push((mask, value));
        if layers.len() == 2 {
            self.variables.layered.push(key);
        }
        self.slot(key).into_iter().for_each(|slot| slot.layers = std::mem::take(&mut layers));
    }

    pub(super) fn set(&mut self, key: Key, value: Symbol) -> Step {
        let Some(born) = self.slot(key).and_then(|slot| slot.born) else {
            return self.decline("changing a variable of a function that was made at the top level", "use a global");
        };
        let top = self.variables.slots[&key].layers.last();
        if !top.is_some_and(|(mask, old)| old.is(&value) && self.builder.is_within(self.mask, *mask)) {
            for open in self.loops.iter_mut().filter(|open| open.start > born) {
                open.assigned.insert(key);
            }
            self.variables.assignments.push((self.clock, born));
            self.put(key, self.mask, value);
        }
        Ok(())
    }

    /// Whether a variable that was there at a time has been assigned since.
    pub(super) fn has_assigned_older(&self, time: u32) -> bool {
        self.variables.assignments.iter().rev().take_while(|(when, _)| *when >= time).any(|(_, born)| *born < time)
    }

    /// The lanes in which a variable has a value, and that value.
    pub(super) fn peek(&mut self, key: Key) -> (Mask, Symbol) {
        self.resolve(key, self.mask).where_bound()
    }

    pub(super) fn peek_variable(&mut self, variable: Variable) -> Symbol {
        self.peek(self.key_of(variable)).1
    }

    pub(super) fn get(&mut self, key: Key) -> Step<Symbol> {
        let (is_bound, value) = self.peek(key);
        self.require(is_bound)?;
        self.usable(value)
    }

    pub(super) fn usable(&mut self, value: Symbol) -> Step<Symbol> {
        let Symbol::Unusable(origins) = &value else { return Ok(value) };
        self.learn_pooled(origins);
        self.decline(
            "a value whose form differs between trials or passes",
            "keep it to numbers and labels, to tuples of one length, to lists, or to objects",
        )
    }

    pub(super) fn load(&mut self, variable: Variable) -> Step<Symbol> {
        self.get(self.key_of(variable))
    }

    pub(super) fn store(&mut self, variable: Variable, value: Symbol) -> Step {
        match variable {
            Variable::Global(global) if self.variables.pinned.contains(&global) => Ok(()),
            _ => self.set(self.key_of(variable), value),
        }
    }

    /// The variables that a script reports.
    pub(super) fn reported(&mut self) -> Step<Symbol> {
        let reported = self.plan.parsed.reported.iter().map(|&global| self.load(Variable::Global(global)));
        reported.collect::<Step<_>>().map(Symbol::tuple)
    }
}
