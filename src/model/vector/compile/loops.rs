//! Loops on the tape, and the variables that they carry from one pass to the next.

use super::boxes::is_boxed_by_identity;
use super::contents::MOST_GROWTHS;
use super::symbol::{INT, NUMPY, Origins, Record, Scalar, Sequence, Shape, Symbol};
use super::text::GROWING_TEXT;
use super::{Compiler, Key, Step, hashed};
use crate::model::library::Binary;
use crate::model::reference::Value;
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, ListId, Operand, TRUE, ValueId, ZERO};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;

const DEEPEST_OBJECTS: u32 = 3;

pub struct OpenLoop {
    pub start: u32,
    /// The variables from outside that it assigns.
    pub assigned: IndexSet<Key, FxBuildHasher>,
}

/// What a pass hands on to the next.
#[derive(Default)]
struct Next {
    variables: Vec<(ValueId, Operand)>,
    lists: Vec<(ListId, ListId)>,
}

impl Compiler<'_, '_> {
    /// Compiles a loop for the lanes at hand. `pass` gets the count of earlier passes, and leaves the mask of the lanes
    /// that go on. The caller must set the mask afterwards.
    pub(super) fn repeat(&mut self, passes: Option<u64>, pass: impl FnOnce(&mut Self, Number) -> Step) {
        let (key, entering) = (self.new_key(), self.mask);
        // A merge inside the loop would not be there after it.
        for variable in std::mem::take(&mut self.variables.layered).into_iter().collect::<IndexSet<_>>() {
            *self.work_left = self.work_left.saturating_sub(1);
            self.resolve(variable, entering);
            if self.slot(variable).is_some_and(|slot| slot.layers.len() > 1) {
                self.variables.layered.push(variable);
            }
        }
        let (outer_path, mut carried) = (self.path, Vec::new());
        for (variable, form) in self.hints.forms.carried.get(&key).cloned().unwrap_or_default() {
            self.path = hashed((key, variable));
            let first = self.resolve(variable, entering);
            let first = self.merge(TRUE, &first, &form);
            let own = self.with_own_registers(&first);
            self.put(variable, entering, own.clone());
            carried.extend(self.slot(variable).map(|slot| (variable, own, slot.layers.clone())));
        }
        self.path = outer_path;
        let index = self.builder.variable(ZERO);
        let is_uneven = passes.is_none() || self.hints.uneven.contains(&key);
        let running = if is_uneven { self.builder.variable(entering) } else { entering };
        self.mask = self.builder.note_within(running, entering);
        self.builder.begin_loop(running, passes);
        let start = self.now();
        self.loops.push(OpenLoop { start, assigned: IndexSet::default() });

        let index = Number {
            operand: index,
            bounds: Bounds::new(0.0, passes.map_or(Bounds::INTS.high, |passes| passes as f64) - 1.0),
        };
        let going_on = pass(self, index).map_or(FALSE, |()| self.mask);
        self.has_learnt |= going_on != running && !is_uneven && self.hints.uneven.insert(key);

        let mut next = Next::default();
        for (variable, own, layers) in &mut carried {
            self.path = hashed((key, *variable, 1));
            let last = self.resolve(*variable, entering);
            // After the loop, a sum that began as Python's 0 is NumPy's if every pass makes it so.
            if let (Symbol::Scalar(last), Some((_, Symbol::Scalar(after)))) = (&last, layers.last_mut()) {
                after.makers = if last.makers == NUMPY { NUMPY } else { after.makers };
            }
            let last = self.merge(TRUE, &last, own);
            if !self.hand_on(own, &last, &mut next) {
                self.learn_form((key, start), *variable, &last);
            }
        }
        self.path = hashed(key);
        self.hand_on_lists(&next.lists, start);
        let assigned = self.loops.pop().map(|open| open.assigned).unwrap_or_default();
        let known: IndexSet<Key> = carried.iter().map(|(variable, ..)| *variable).collect();
        for &variable in assigned.difference(&known) {
            let last = self.resolve(variable, entering);
            self.learn_form((key, start), variable, &last);
        }
        // Nor is there anything left of the variables that a pass made.
        let slots = &self.variables.slots;
        self.variables.layered.retain(|variable| slots.get(variable).is_some_and(|slot| slot.born < Some(start)));
        self.path = outer_path;
        let counted = self.builder.binary(Binary::Add, index, 1.0).operand;
        next.variables.extend(index.operand.value().map(|index| (index, counted)));
        next.variables.extend(running.value().filter(|_| is_uneven).map(|running| (running, going_on)));
        self.builder.end_loop(&next.variables, going_on, is_uneven);
        for (variable, _, layers) in carried {
            self.slot(variable).into_iter().for_each(|slot| slot.layers.clone_from(&layers));
        }
    }

    /// A copy that a loop may overwrite.
    fn with_own_registers(&mut self, symbol: &Symbol) -> Symbol {
        self.with_parts(symbol, Place::at_top(u32::MAX), &mut |this, part| match part {
            Part::Scalar(scalar) => {
                let operand = this.builder.variable(scalar.number.operand);
                Symbol::Scalar(Scalar { number: Number { operand, ..scalar.number }, bool_lanes: None, ..scalar })
            }
            Part::Mask(mask) => mask_as_symbol(this.builder.variable(mask)),
            Part::List(list) => this.carried_copy(list).map_or_else(Symbol::Unusable, Symbol::Rows),
        })
    }

    /// Rebuilds a symbol from registers and rows, and constants that are the same in every attempt. Each of the first
    /// two goes through `change`.
    fn with_parts(
        &mut self,
        symbol: &Symbol,
        place: Place,
        change: &mut dyn FnMut(&mut Self, Part) -> Symbol,
    ) -> Symbol {
        *self.work_left = self.work_left.saturating_sub(1);
        match symbol {
            _ if *self.work_left == 0 => Symbol::Unusable(Origins::new()),
            Symbol::Unbound | Symbol::Known(Value::None) | Symbol::Text(_) => symbol.clone(),
            Symbol::Known(value) if is_boxed_by_identity(value) => symbol.clone(),
            // What stays known in a record, such as an array's shape, often decides what code is needed.
            Symbol::Known(value) if place.is_in_record && (value.is_constant() || self.is_of_module(value)) => {
                symbol.clone()
            }
            Symbol::Object(origin) if self.objects.get(origin).is_some_and(|made| made.born < place.start) => {
                symbol.clone()
            }
            _ if let Some(sequence) = self.sequence(symbol) => {
                let items = sequence.items.iter().map(|item| self.with_parts(item, place, change)).collect();
                Symbol::Sequence(Rc::new(Sequence { items, origins: sequence.origins.clone() }))
            }
            Symbol::Partial(absent, present, value) => {
                let present = operand_of(&change(self, Part::Mask(*present)));
                Symbol::Partial(*absent, present, Box::new(self.with_parts(value, place, change)))
            }
            Symbol::Reference(pool, row) => {
                Symbol::Reference(*pool, operand_of(&change(self, Part::Scalar(Scalar::new(Number::any(*row), INT)))))
            }
            _ if let Some(record) = self.record(symbol).filter(|_| !self.is_large_constant(symbol)) => {
                // So deep a chain most likely gains a link in every pass.
                if place.depth > DEEPEST_OBJECTS && self.learn_pooled(&record.origins) {
                    return Symbol::Unusable(record.origins.clone());
                }
                let place = Place { is_in_record: record.shape == Shape::Instance, depth: place.depth + 1, ..place };
                let field = |(name, value): &(_, Symbol)| (*name, self.with_parts(value, place, change));
                let fields = record.fields.iter().map(field).collect();
                Symbol::Record(Rc::new(Record { shape: record.shape, fields, origins: record.origins.clone() }))
            }
            _ if self.is_set(symbol).is_some() => {
                self.as_rows(symbol).map_or_else(Symbol::Unusable, |list| change(self, Part::List(list)))
            }
            _ => match self.as_scalar(symbol) {
                Some(scalar) => change(self, Part::Scalar(scalar)),
                None => Symbol::Unusable(self.origins_of(symbol)),
            },
        }
    }

    /// Notes what goes into a carried variable's registers, and says whether it fits there.
    fn hand_on(&mut self, own: &Symbol, last: &Symbol, next: &mut Next) -> bool {
        match (own, last) {
            (Symbol::Scalar(own), Symbol::Scalar(last)) => {
                next.variables.extend(own.number.operand.value().map(|register| (register, last.number.operand)));
                own.covers(last)
            }
            (Symbol::Partial(absent, present, own), Symbol::Partial(same, now_present, last)) if absent == same => {
                next.variables.extend(present.value().map(|register| (register, *now_present)));
                self.hand_on(own, last, next)
            }
            (Symbol::Sequence(own), Symbol::Sequence(last)) if own.items.len() == last.items.len() => {
                own.origins == last.origins
                    && own.items.iter().zip(&last.items).all(|(own, last)| self.hand_on(own, last, next))
            }
            (Symbol::Record(own), Symbol::Record(last)) => {
                (own.fields.len(), &own.origins) == (last.fields.len(), &last.origins)
                    && own.fields.iter().zip(&last.fields).all(|(own, last)| self.hand_on(&own.1, &last.1, next))
            }
            (Symbol::Reference(_, own), Symbol::Reference(_, last)) => {
                next.variables.extend(own.value().map(|register| (register, *last)));
                true
            }
            (Symbol::Text(own), Symbol::Text(last)) => own >= last,
            (Symbol::Unusable(own), Symbol::Unusable(last)) => last.is_subset(own),
            (Symbol::Rows(own), Symbol::Rows(last)) => {
                next.lists.push((*own, *last));
                true
            }
            _ => own.is(last),
        }
    }

    fn learn_form(&mut self, (key, start): (Key, u32), variable: Key, last: &Symbol) {
        let earlier = self.hints.forms.carried.get(&key).and_then(|carried| carried.get(&variable)).cloned();
        if let (Some(_), Symbol::Scalar(last)) = (&earlier, last)
            && self.boxed_values(last).any(|own| matches!(own, Value::Tuple(_)))
        {
            self.hints.tuple_growths += 1;
            self.hints.forms_are_outdated |= self.hints.tuple_growths == MOST_GROWTHS + 1;
        }
        let form = earlier.as_ref().map_or_else(|| last.clone(), |earlier| self.merge(TRUE, last, earlier));
        // The registers and rows of this attempt mean nothing to the next.
        let form = self.with_parts(&form, Place::at_top(start), &mut |this, part| match part {
            Part::Scalar(scalar) => Symbol::Scalar(Scalar::nothing().joined(&scalar)),
            Part::Mask(_) => mask_as_symbol(FALSE),
            Part::List(list) => Symbol::Rows(this.empty_like(list)),
        });
        let form = earlier.map_or(form.clone(), |earlier| widened(&earlier, &form));
        self.hints.forms.carried.entry(key).or_default().insert(variable, form);
        (self.has_learnt, self.unsettled) = (true, Some(self.user_span));
    }
}

/// Where in a carried value a symbol lies.
#[derive(Clone, Copy)]
struct Place {
    /// When the loop began.
    start: u32,
    is_in_record: bool,
    /// How many objects it lies inside.
    depth: u32,
}

impl Place {
    fn at_top(start: u32) -> Self {
        Self { start, is_in_record: false, depth: 0 }
    }
}

fn operand_of(register: &Symbol) -> Operand {
    if let Symbol::Scalar(scalar) = register { scalar.number.operand } else { ZERO }
}

enum Part {
    Scalar(Scalar),
    Mask(Mask),
    List(ListId),
}

fn mask_as_symbol(mask: Mask) -> Symbol {
    Symbol::Scalar(Scalar::new(Number::any(mask), 0))
}

fn widened(earlier: &Symbol, later: &Symbol) -> Symbol {
    match (earlier, later) {
        (Symbol::Scalar(earlier), Symbol::Scalar(later)) => Symbol::Scalar(earlier.widened(later)),
        (Symbol::Partial(_, _, earlier), Symbol::Partial(absent, present, later)) => {
            Symbol::Partial(*absent, *present, Box::new(widened(earlier, later)))
        }
        (Symbol::Sequence(earlier), Symbol::Sequence(later)) if earlier.items.len() == later.items.len() => {
            let items =
                earlier.items.iter().zip(&later.items).map(|(earlier, later)| widened(earlier, later)).collect();
            Symbol::Sequence(Rc::new(Sequence { items, origins: later.origins.clone() }))
        }
        (Symbol::Record(earlier), Symbol::Record(later)) => {
            let fields = later.fields.iter().map(|(name, later)| (*name, widened(earlier.field(*name), later)));
            Symbol::Record(Rc::new(Record {
                shape: later.shape,
                fields: fields.collect(),
                origins: later.origins.clone(),
            }))
        }
        (Symbol::Text(earlier), Symbol::Text(later)) if later > earlier => Symbol::Text(GROWING_TEXT.max(*later)),
        _ => later.clone(),
    }
}
