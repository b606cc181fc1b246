//! The module-level values that a trial changes. Each trial starts with a copy of them, and of all that holds them.

use super::symbol::{Origins, Shape, Symbol};
use super::{Compiler, Key, Step};
use crate::model::library::Name;
use crate::model::reference::Value;
use rustc_hash::{FxHashMap, FxHashSet};

impl Compiler<'_, '_> {
    pub(super) fn load_changed_constants(&mut self) -> Step {
        if !self.hints.changes_the_module {
            return Ok(());
        }
        let (values, needed) = self.constants_to_load();
        values.iter().try_for_each(|value| self.load_constant(value, &needed).map(drop))
    }

    /// With their addresses. A class or a function is not among them, since what those hold is taken out part by part.
    fn constants_to_load(&mut self) -> (Vec<Value>, FxHashSet<usize>) {
        let memory = &self.machine.memory;
        let roots = memory.globals.iter().chain(memory.arguments.iter().map(|(_, value)| value));
        let (mut all, mut holders) = (Vec::new(), FxHashMap::<usize, Vec<usize>>::default());
        Value::tuple(roots.cloned().collect()).walk(|value, earlier| {
            all.extend((earlier.is_none() && value.identity().is_some()).then(|| value.clone()));
        });
        all.remove(0);
        all.retain(|value| !matches!(value, Value::Class(_) | Value::Function(_) | Value::Cell(_)));
        for (holder, own) in all.iter().filter_map(|value| Some((value, value.identity()?))) {
            holder.each_part(&mut |part| {
                part.identity().into_iter().for_each(|part| holders.entry(part).or_default().push(own))
            });
        }
        let mut waiting: Vec<usize> = all.iter().filter_map(Value::identity).collect();
        waiting.retain(|&address| self.hints.has_storage_for(address as Key));
        let mut needed = FxHashSet::default();
        while let Some(address) = waiting.pop() {
            if needed.insert(address) {
                waiting.extend(holders.get(&address).into_iter().flatten());
            }
        }
        all.retain(|value| value.identity().is_some_and(|own| needed.contains(&own)));
        (all, needed)
    }

    fn load_constant(&mut self, value: &Value, needed: &FxHashSet<usize>) -> Step<Symbol> {
        let Some(address) = value.identity().filter(|own| needed.contains(own) && !self.loaded.contains_key(own))
        else {
            return Ok(self.as_symbol(value.clone()));
        };
        self.work(1)?;
        // This is what a list finds if it holds itself.
        self.loaded.insert(address, Symbol::Unusable(Origins::new()));
        let outer = std::mem::replace(&mut self.path, address as Key);
        let loaded = stacker::maybe_grow(256 << 10, 4 << 20, || self.copy_constant(value, address, needed));
        self.path = outer;
        loaded.inspect(|loaded| drop(self.loaded.insert(address, loaded.clone())))
    }

    fn copy_constant(&mut self, value: &Value, address: usize, needed: &FxHashSet<usize>) -> Step<Symbol> {
        let origin = address as Key;
        if let Value::Object(instance) = value {
            let class = Symbol::Known(instance.get().class.clone());
            return self.new_object((origin, Shape::Instance), Some(class), |this, object| {
                this.loaded.insert(address, object.clone());
                value.own_attributes().iter().try_for_each(|(name, field): &(Name, Value)| {
                    this.load_constant(field, needed).and_then(|field| this.set_field(object, *name, field))
                })
            });
        }
        let mut parts = Vec::new();
        value.each_part(&mut |part| parts.push(part.clone()));
        self.work(parts.len() / 8)?;
        let parts = parts.iter().map(|part| self.load_constant(part, needed)).collect::<Step<Vec<_>>>()?;
        match value {
            Value::Tuple(_) => Ok(Symbol::tuple(parts)),
            Value::Compound(kind, _) => Ok(Symbol::of_parts(Shape::Compound(*kind), parts)),
            Value::Method(method, _) => Ok(Symbol::of_parts(Shape::Method(*method), parts)),
            Value::Dict(_) => {
                self.dict_at(origin, parts.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect())
            }
            Value::List(_) | Value::Set(_) => {
                let list = match Symbol::all_known(&parts) {
                    Some(_) => Symbol::Known(value.clone()),
                    None if matches!(value, Value::Set(_)) => {
                        let set = self.rows_at(origin, true);
                        parts.iter().try_for_each(|item| self.add(set, item)).map(|()| Symbol::Rows(set))?
                    }
                    None => Symbol::list(origin, parts),
                };
                self.made_at(origin, list).and_then(|list| self.settle(list, 0))
            }
            _ => Ok(Symbol::Unusable(Origins::new())),
        }
    }
}
