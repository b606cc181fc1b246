//! Objects as arguments of the libraries' functions, which need numbers and lists.

use super::calls::Given;
use super::heap::Shared;
use super::machine::Machine;
use super::operand::Operand;
use super::value::{Range, Value};
use crate::model::diagnostic::Fallible;
use crate::model::library::{Behaviour, Builtin, Core, Math, Name, Pick, Work};

impl Machine<'_> {
    /// Calls a function among whose arguments is an object or a class. Gives `None` if it can take them as they are.
    #[inline(never)]
    pub(super) fn builtin_on_objects(
        &mut self,
        builtin: Builtin,
        site: u32,
        given: Given<'_>,
    ) -> Fallible<Option<Operand>> {
        let first = given.at(0);
        let convert: fn(&mut Self, &Value) -> Fallible<Value> = match builtin.behaviour() {
            Behaviour::Core(Core::Range | Core::Chr) => Self::index_of,
            Behaviour::Core(_) | Behaviour::Array(_) | Behaviour::Seed | Behaviour::NewGenerator(_) => return Ok(None),
            Behaviour::Math(Math::Fsum | Math::Prod | Math::Dist) => return Ok(None),
            Behaviour::Math(function @ (Math::Floor | Math::Ceil | Math::Trunc)) => {
                let name = match function {
                    Math::Floor => Name::FLOOR,
                    Math::Ceil => Name::CEIL,
                    _ => Name::TRUNC,
                };
                if let Some(result) = self.call_special(first, name, &[])? {
                    return Ok(Some(result));
                }
                Self::real_of
            }
            Behaviour::Pick(Pick::Choice) if first.is_own_sequence() => {
                let places = Range { start: 0, stop: self.own_length(first)?.unwrap_or(0), step: 1 };
                let place = self.choice(site, &Value::Range(Shared::new(places)), None)?;
                return self.own_item(first, &place.into_value()).map(Some);
            }
            Behaviour::Pick(Pick::Shuffle) if first.is_own_sequence() => {
                return self.shuffle_object(site, first).map(Some);
            }
            Behaviour::Pick(_) => Self::list_or_index_of,
            Behaviour::Math(Math::Comb | Math::Factorial | Math::Gcd | Math::Isqrt | Math::Lcm | Math::Perm) => {
                Self::index_of
            }
            _ => Self::real_of,
        };
        let values = given.values.iter().map(|value| convert(self, value)).collect::<Fallible<Vec<_>>>()?;
        self.builtin_on_plain(builtin, site, Given { values: &values, ..given }).map(Some)
    }

    fn list_or_index_of(&mut self, value: &Value) -> Fallible<Value> {
        if !value.is_own_sequence() {
            return self.index_of(value);
        }
        let items = Shared::new(Vec::new());
        for place in 0..self.own_length(value)?.unwrap_or(0) {
            let item = self.own_item(value, &Value::Int(place))?;
            items.recounted(|items| items.push(item.into_value()));
        }
        Ok(Value::List(items))
    }

    /// It makes the swaps that a list would get.
    fn shuffle_object(&mut self, site: u32, object: &Value) -> Fallible<Operand> {
        let len = self.own_length(object)?.unwrap_or(0);
        if self.is_probing || self.host.draws.is_none() {
            let list = self.list_or_index_of(object)?;
            self.before_shuffle(list.changeable_list()?)?;
            for (place, item) in (0..).zip(self.collect(&list)?) {
                self.change_own_item(object, Value::Int(place), Some(item))?;
            }
        }
        for last in (1..len).rev() {
            self.charge(Work::Handle(1))?;
            let (other, last) = (Value::Int(self.between(site, 0, last.into())?), Value::Int(last));
            let (moved, replaced) = (self.own_item(object, &other)?, self.own_item(object, &last)?);
            self.change_own_item(object, last, Some(moved.into_value()))?;
            self.change_own_item(object, other, Some(replaced.into_value()))?;
        }
        Ok(Operand::None)
    }
}
