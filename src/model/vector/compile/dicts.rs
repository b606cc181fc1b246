//! Dicts. One whose keys are fixed is an [object](super::objects) with a field for each. Any other is **keyed**: it is
//! a list of keys and a list of values.

use super::calls::Arguments;
use super::symbol::{INT, LazyKind, Scalar, Shape, Symbol};
use super::{Compiler, Key, Step, hashed};
use crate::model::library::{Exception, Method, Name, Work};
use crate::model::reference::{self, Value, View};
use crate::model::syntax::tree::Collection;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, TRUE};

/// The most keys of a dict that has a field for each.
const MOST_FIXED_KEYS: usize = 256;

impl Compiler<'_, '_> {
    pub(super) fn is_dict(&self, symbol: &Symbol) -> bool {
        matches!(symbol, Symbol::Known(Value::Dict(_)))
            || matches!(self.shape_of(symbol), Some(Shape::Keys(_) | Shape::Keyed))
    }

    /// Whether each lane holds one of several constant dicts.
    pub(super) fn is_one_of_dicts(&self, symbol: &Symbol) -> bool {
        matches!(symbol, Symbol::Scalar(boxes)
            if boxes.types == 0 && self.boxed_values(boxes).all(|own| matches!(own, Value::Dict(_))))
    }

    /// The keys or the values of such dicts, as tuples.
    fn parts_of_dicts(&mut self, dicts: &Symbol, method: Method) -> Step<Symbol> {
        let parts = self.tabulate(std::slice::from_ref(dicts), |machine, dict| {
            let view = machine.call(&dict[0].clone().with_method(method), reference::Arguments::default())?;
            machine.collect(&view).map(Value::tuple)
        });
        parts.unwrap_or_else(|| self.cannot_hold(&self.origins_of(dicts)))
    }

    pub(super) fn shape_of_keys(&mut self, keys: impl Iterator<Item = Value>) -> Option<Shape> {
        let keys: Vec<Value> = keys.take(MOST_FIXED_KEYS + 1).collect();
        self.converted
            .boxes
            .index(&Value::tuple(keys.clone()))
            .filter(|_| keys.len() <= MOST_FIXED_KEYS)
            .map(Shape::Keys)
    }

    /// A dict of the pairs that `produce` passes on, which the trial makes here.
    pub(super) fn gather_dict(
        &mut self,
        produce: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Symbol, Symbol) -> Step) -> Step,
    ) -> Step<Symbol> {
        let origin = self.new_key();
        self.note_birth(origin);
        if self.hints.keyed.contains(&origin) {
            let dict = self.new_keyed(origin)?;
            return produce(self, &mut |this, key, value| this.set_entry(&dict, &key, value)).map(|()| dict);
        }
        let (mut entries, mut places) = (Vec::new(), Vec::new());
        produce(self, &mut |this, key, value| {
            places.push((this.mask, this.loops.len()));
            entries.push((key, value));
            Ok(())
        })?;
        if !self.has_been_at_all(&places) {
            self.learn_keyed(&[origin].into());
        }
        let pairs: Vec<_> =
            entries.iter().map(|(key, value)| Symbol::tuple(vec![key.clone(), value.clone()])).collect();
        let is_constant = !self.hints.has_storage_for(origin);
        let pairs = Symbol::all_known(&pairs).filter(|_| is_constant);
        match pairs
            .and_then(|pairs| self.checked_without_functions(|machine| machine.collection(Collection::Dict, pairs)))
        {
            Some(dict) => self.constant_at(origin, dict?),
            None => self.dict_at(origin, entries),
        }
    }

    /// The same for entries that are at hand.
    pub(super) fn dict_at(&mut self, origin: Key, entries: Vec<(Symbol, Symbol)>) -> Step<Symbol> {
        let keys: Vec<Symbol> = entries.iter().map(|(key, _)| key.clone()).collect();
        let keys = Symbol::all_known(&keys).filter(|_| !self.hints.keyed.contains(&origin));
        let distinct = keys.clone().and_then(|keys| self.quietly(|machine| machine.collection(Collection::Set, keys)));
        let keys = keys.filter(|keys| distinct.and_then(|set| set.len()) == Some(keys.len() as u64));
        self.builder.charge(Work::Handle(3 * entries.len()));
        match keys.and_then(|keys| self.shape_of_keys(keys.into_iter())) {
            Some(shape) => self.new_object((origin, shape), None, |this, dict| {
                (0..).zip(entries).try_for_each(|(place, (_, value))| this.set_field(dict, Name(place), value))
            }),
            None => {
                let dict = self.new_keyed(origin)?;
                entries.into_iter().try_for_each(|(key, value)| self.set_entry(&dict, &key, value)).map(|()| dict)
            }
        }
    }

    fn new_keyed(&mut self, origin: Key) -> Step<Symbol> {
        let start = self.now();
        let [keys, values] = [0, 1].map(|part| self.rows_at(hashed((origin, part)), false));
        self.note_hashed(keys);
        let parts = [self.settle(Symbol::Rows(keys), start)?, self.settle(Symbol::Rows(values), start)?];
        Ok(Symbol::of_parts(Shape::Keyed, parts))
    }

    /// The lists of a dict that is about to gain or lose a key.
    fn keyed_lists(&mut self, dict: &Symbol) -> Step<[Symbol; 2]> {
        if self.shape_of(dict) == Some(Shape::Keyed) {
            return Ok([self.part(dict, 0)?, self.part(dict, 1)?]);
        }
        let origins =
            if let Symbol::Reference(pool, _) = dict { self.origins_in_pool(*pool) } else { self.origins_of(dict) };
        self.learn_keyed(&origins);
        self.decline("changing the keys of this dict", "make it inside the trial")
    }

    /// As a tuple or a list, which is only to be read.
    pub(super) fn keys_of(&mut self, dict: &Symbol) -> Step<Symbol> {
        match (dict, self.shape_of(dict)) {
            (Symbol::Known(dict), _) => Ok(Symbol::Known(self.converted.tables.keys_of(dict))),
            (Symbol::Scalar(_), _) => self.parts_of_dicts(dict, Method::Keys),
            (_, Some(Shape::Keys(keys))) => Ok(Symbol::Known(self.converted.boxes.values[keys as usize].clone())),
            _ => self.part(dict, 0),
        }
    }

    pub(super) fn value_at(&mut self, dict: &Symbol, place: Number) -> Step<Symbol> {
        let values = match (dict, self.shape_of(dict), place.operand.constant()) {
            (Symbol::Known(dict), ..) => Symbol::Known(self.converted.tables.values_of(dict)),
            (Symbol::Scalar(_), ..) => self.parts_of_dicts(dict, Method::Values)?,
            (_, Some(Shape::Keys(_)), Some(place)) => return self.part(dict, place as usize),
            (_, Some(Shape::Keys(keys)), None) => {
                let count = self.converted.boxes.values[keys as usize].len().unwrap_or(0) as usize;
                Symbol::tuple((0..count).map(|place| self.part(dict, place)).collect::<Step<_>>()?)
            }
            _ => self.part(dict, 1)?,
        };
        self.item_at(&values, &Symbol::number(place, INT))
    }

    /// Whether it has a key, and at which place.
    pub(super) fn find_key(&mut self, dict: &Symbol, key: &Symbol) -> Step<(Mask, Number)> {
        self.builder.charge(Work::Handle(2));
        self.require_hashable(key)?;
        // A constant dict is searched as a table, which is kept by its address.
        let keys = if dict.value().is_some() { dict.clone() } else { self.keys_of(dict)? };
        self.position(&keys, key)
    }

    pub(super) fn entry(&mut self, dict: &Symbol, key: &Symbol) -> Step<Symbol> {
        let (is_found, place) = self.find_key(dict, key)?;
        self.require_or_raise(is_found, Exception::KeyError).and_then(|()| self.value_at(dict, place))
    }

    pub(super) fn set_entry(&mut self, dict: &Symbol, key: &Symbol, value: Symbol) -> Step {
        let (is_found, place) = self.find_key(dict, key)?;
        if let (TRUE, Some(place), false) =
            (is_found, place.operand.constant(), self.shape_of(dict) == Some(Shape::Keyed))
        {
            return self.set_field(dict, Name(place as u32), value);
        }
        let [keys, values] = self.keyed_lists(dict)?;
        let is_new = self.builder.not(is_found);
        self.when(is_new, |this| this.append(&keys, key).and_then(|()| this.append(&values, &value)))?;
        self.when(is_found, |this| this.set_item_at(&values, place, &value))
    }

    /// Gives the value that it had.
    pub(super) fn remove_entry(&mut self, dict: &Symbol, key: &Symbol, default: Option<&Symbol>) -> Step<Symbol> {
        let ([keys, values], (is_found, place)) = (self.keyed_lists(dict)?, self.find_key(dict, key)?);
        let place = Symbol::Scalar(Scalar::new(place, INT));
        let remove = |this: &mut Self| this.pop(&keys, &place).and_then(|_| this.pop(&values, &place));
        match default {
            Some(default) => self.either(is_found, remove, |_| Ok(default.clone())),
            None => self.require_or_raise(is_found, Exception::KeyError).and_then(|()| remove(self)),
        }
    }

    /// Passes on the entries of a dict, of an object with `keys`, or of an iterable of pairs.
    pub(super) fn each_entry(
        &mut self,
        source: &Symbol,
        visit: &mut dyn FnMut(&mut Self, Symbol, Symbol) -> Step,
    ) -> Step {
        if self.is_instance(source)
            && let Some(keys) = self.call_special(source, Name::KEYS, &[])?
        {
            let keys = self.list_of(&keys)?;
            return self
                .each(&keys, &mut |this, key| this.item(source, &key).and_then(|value| visit(this, key, value)));
        }
        let pairs =
            if self.is_dict(source) { self.lazy(LazyKind::View(View::Items, source.clone())) } else { source.clone() };
        self.each(&pairs, &mut |this, pair| {
            let mut pair = this.present(pair).and_then(|pair| this.unpack(&pair, 2, None))?;
            visit(this, pair.remove(0), pair.remove(0))
        })
    }

    /// What `dict(...)` gives.
    pub(super) fn dict_of(&mut self, arguments: Arguments<'_>) -> Step<Symbol> {
        let Arguments { positional, named } = arguments;
        self.require(if positional.len() <= 1 { TRUE } else { FALSE })?;
        self.gather_dict(|this, add| {
            positional.iter().try_for_each(|source| this.each_entry(source, add))?;
            named.into_iter().try_for_each(|(name, value)| add(this, Symbol::Known(Value::text(name)), value))
        })
    }

    /// What `|=` does. The reference reads all entries before it stores any.
    pub(super) fn update_dict(&mut self, dict: &Symbol, source: &Symbol) -> Step {
        self.dict_of(Arguments::of([source.clone()])).and_then(|entries| self.store_entries(dict, &entries))
    }

    fn store_entries(&mut self, dict: &Symbol, entries: &Symbol) -> Step {
        self.each_entry(entries, &mut |this, key, value| this.set_entry(dict, &key, value))
    }

    pub(super) fn dict_method(&mut self, dict: &Symbol, method: Method, arguments: Arguments<'_>) -> Step<Symbol> {
        if method == Method::Update {
            return self
                .dict_of(arguments)
                .and_then(|entries| self.store_entries(dict, &entries))
                .map(|()| Symbol::NONE);
        }
        let given = self.bind_optional(method.signature(), arguments)?;
        let default = given.get(1).and_then(Symbol::bound);
        let or_none = || default.cloned().unwrap_or(Symbol::NONE);
        match method {
            Method::Keys => Ok(Symbol::of_parts(Shape::View(View::Keys), [dict.clone()])),
            Method::Values => Ok(Symbol::of_parts(Shape::View(View::Values), [dict.clone()])),
            Method::Items => Ok(Symbol::of_parts(Shape::View(View::Items), [dict.clone()])),
            Method::Copy => self.dict_of(Arguments::of([dict.clone()])),
            Method::Get | Method::SetDefault => {
                let (is_found, place) = self.find_key(dict, &given[0])?;
                let store = |this: &mut Self| match method {
                    Method::Get => Ok(or_none()),
                    _ => this.set_entry(dict, &given[0], or_none()).map(|()| or_none()),
                };
                self.either(is_found, |this| this.value_at(dict, place), store)
            }
            Method::Pop if given[0].bound().is_some() => self.remove_entry(dict, &given[0], default),
            Method::PopItem => {
                let ([keys, values], last) = (self.keyed_lists(dict)?, Symbol::int(-1));
                self.truth(&keys).and_then(|has_one| self.require_or_raise(has_one, Exception::KeyError))?;
                Ok(Symbol::tuple(vec![self.pop(&keys, &last)?, self.pop(&values, &last)?]))
            }
            Method::Clear => {
                let (lists, nothing) = (self.keyed_lists(dict)?, Symbol::tuple(Vec::new()));
                lists.iter().try_for_each(|list| self.replace_items(list, &nothing)).map(|()| Symbol::NONE)
            }
            Method::FromKeys => {
                self.gather_dict(|this, add| this.each(&given[0], &mut |this, key| add(this, key, or_none())))
            }
            _ => self.hand_back(),
        }
    }

    /// The item of a view at an index, which must be in range.
    pub(super) fn item_of_view(&mut self, view: View, dict: &Symbol, index: &Symbol) -> Step<Symbol> {
        let key = |this: &mut Self| this.keys_of(dict).and_then(|keys| this.item_at(&keys, index));
        let value = |this: &mut Self| this.int(index).and_then(|place| this.value_at(dict, place));
        match view {
            View::Keys => key(self),
            View::Values => value(self),
            View::Items => Ok(Symbol::tuple(vec![key(self)?, value(self)?])),
        }
    }

    pub(super) fn equal_dicts(&mut self, a: &Symbol, b: &Symbol) -> Step<Mask> {
        let (first, second) = (self.length(a)?, self.length(b)?);
        let (is_as_long, entries) =
            (self.equal(&first, &second, false)?, self.lazy(LazyKind::View(View::Items, a.clone())));
        let differs = self.only_if(is_as_long, |this| {
            this.any(&entries, |this, entry| {
                let entry = this.unpack(&entry, 2, None)?;
                let (is_found, place) = this.find_key(b, &entry[0])?;
                let is_equal = this.only_if(is_found, |this| {
                    this.value_at(b, place).and_then(|other| this.equal(&entry[1], &other, true))
                });
                let is_same = this.builder.and(is_found, is_equal.unwrap_or(FALSE));
                Ok(this.builder.not(is_same))
            })
        });
        Ok(self.builder.and_not(is_as_long, differs.unwrap_or(TRUE)))
    }
}
