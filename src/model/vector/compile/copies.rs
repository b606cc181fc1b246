//! `copy.copy` and `copy.deepcopy`. Their Python goes by addresses, which nothing on a tape has.

use super::symbol::{INT, Origins, Scalar, Shape, Symbol};
use super::{Compiler, Key, Step};
use crate::model::library::Name;
use crate::model::reference::Value;
use crate::model::syntax::tree::Collection;
use crate::model::vector::builder::Number;
use crate::model::vector::execute::LONGEST_LIST;
use crate::model::vector::ir::ListId;

const DEEPEST: usize = 8;

/// What a deep copy has been through. A copy would have to share what its original holds twice.
struct Seen {
    origins: Origins,
    /// A set with a number for each row of a pool.
    rows: ListId,
    pools: Vec<Key>,
}

impl Compiler<'_, '_> {
    /// Gives `None` if the callee is neither, or if its own code can be compiled.
    pub(super) fn copy_for(&mut self, callee: &Symbol, arguments: &[Symbol]) -> Step<Option<Symbol>> {
        let (Symbol::Known(Value::Function(closure)), [original]) = (callee, arguments) else { return Ok(None) };
        let function = &self.plan.parsed.module.functions[closure.get().function as usize];
        match &*function.name {
            _ if !function.span.is_library() || function.is_method => Ok(None),
            "deepcopy" => {
                let mut seen = Seen { origins: Origins::new(), rows: self.new_rows(true), pools: Vec::new() };
                self.deep_copy(original, &mut seen, 0).map(Some)
            }
            "copy" if self.is_copied_by_fields(original, "__copy__")? && !self.is_library_object(original)? => {
                self.copy_of_object(original, |_, field| Ok(field)).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn is_library_object(&mut self, object: &Symbol) -> Step<bool> {
        Ok(self.classes_of(object)?.iter().any(Value::is_of_library))
    }

    /// Whether it is an object that has no say in how it is copied.
    fn is_copied_by_fields(&mut self, object: &Symbol, method: &str) -> Step<bool> {
        let names = [method, "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"];
        let names = names.map(|name| self.plan.parsed.module.names.find(name));
        names
            .into_iter()
            .flatten()
            .try_fold(self.is_instance(object), |is, name| Ok(is && !self.may_have(object, name)?))
    }

    fn copy_of_object(
        &mut self,
        object: &Symbol,
        mut copy: impl FnMut(&mut Self, Symbol) -> Step<Symbol>,
    ) -> Step<Symbol> {
        let (origin, class) = (self.new_key(), self.field(object, Name::CLASS)?);
        self.note_birth(origin);
        self.new_object((origin, Shape::Instance), Some(class), |this, new| {
            this.names_of_fields(object).into_iter().filter(|name| *name != Name::CLASS).try_for_each(|name| {
                let (is_bound, field) = this.field(object, name)?.where_bound();
                this.when(is_bound, |this| copy(this, field).and_then(|field| this.set_field(new, name, field)))
            })
        })
    }

    fn deep_copy(&mut self, original: &Symbol, seen: &mut Seen, depth: usize) -> Step<Symbol> {
        let (start, origins) = (self.now(), self.origins_of(original));
        let unsupported =
            |this: &mut Self| this.decline("a deep copy of this value", "copy each part, as with list(...)");
        let mut copy = |this: &mut Self, part: Symbol| this.deep_copy(&part, seen, depth + 1);
        match original {
            _ if depth > DEEPEST => return unsupported(self),
            Symbol::Partial(_, present, value) => {
                return self.either(*present, |this| copy(this, (**value).clone()), |_| Ok(Symbol::NONE));
            }
            Symbol::Known(value) if value.is_constant() => return Ok(original.clone()),
            Symbol::Scalar(scalar) if self.boxed_values(scalar).all(Value::is_constant) => return Ok(original.clone()),
            Symbol::Text(_) | Symbol::Function(_) | Symbol::Known(Value::Function(_) | Value::Class(_)) => {
                return Ok(original.clone());
            }
            _ if self.is_enumeration(original)? => return Ok(original.clone()),
            _ if let Some(items) = self.tuple_items(original) => {
                return items.into_iter().map(|item| copy(self, item)).collect::<Step<_>>().map(Symbol::tuple);
            }
            &Symbol::Reference(pool, row) => self.require_unseen(seen, pool, Number::any(row))?,
            _ if matches!(original, Symbol::Scalar(_)) || !origins.is_disjoint(&seen.origins) => {
                self.learn_pooled(&origins);
                return unsupported(self);
            }
            _ => seen.origins.extend(origins),
        }
        let mut copy = |this: &mut Self, part: Symbol| this.deep_copy(&part, seen, depth + 1);
        let copied = match self.is_set(original) {
            Some(is_set) => {
                let items = self.in_any_order(original)?;
                self.gather(if is_set { Collection::Set } else { Collection::List }, |this, add| {
                    this.each(&items, &mut |this, item| copy(this, item).and_then(|item| add(this, item)))
                })
            }
            None if self.is_dict(original) => self.gather_dict(|this, add| {
                this.each_entry(original, &mut |this, key, value| {
                    let (key, value) = (copy(this, key)?, copy(this, value)?);
                    add(this, key, value)
                })
            }),
            None if self.is_copied_by_fields(original, "__deepcopy__")? => self.copy_of_object(original, copy),
            None => unsupported(self),
        };
        copied.and_then(|copied| self.settle(copied, start))
    }

    /// A member of one is its own copy.
    fn is_enumeration(&mut self, symbol: &Symbol) -> Step<bool> {
        let has_metaclass = |class: &Value| class.special(Name::CALL).is_some();
        Ok(self.is_instance(symbol) && self.classes_of(symbol)?.iter().all(has_metaclass))
    }

    fn require_unseen(&mut self, seen: &mut Seen, pool: Key, row: Number) -> Step {
        let pool = self.hints.forms.pools.root(pool);
        seen.pools.extend((!seen.pools.contains(&pool)).then_some(pool));
        let place = seen.pools.iter().position(|own| *own == pool).unwrap_or(0);
        let row = Scalar::new(row.known_within(0.0, LONGEST_LIST as f64), INT);
        let both = Symbol::tuple(vec![Symbol::int(place as i64), Symbol::Scalar(row)]);
        let is_new = self.contains(&Symbol::Rows(seen.rows), &both).map(|is_there| self.builder.not(is_there))?;
        self.require(is_new).and_then(|()| self.add(seen.rows, &both))
    }
}
