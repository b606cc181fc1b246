//! The special methods, through which objects take part in operators and built-in functions.

use super::attributes::member_of;
use super::calls::Arguments;
use super::symbol::{Absent, BOOL, FLOAT, INT, PYTHON, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Behaviour, Core, Math, Name, Pick, Reflect, Relation};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Collection, Comparison, Operator};
use crate::model::vector::builder::Mask;
use crate::model::vector::ir::TRUE;

/// Whether its class gives it no way of its own to be compared, counted, called or computed with.
pub fn has_no_operators(object: &Value) -> bool {
    let names = (Name::BOOL.0..Name::SPECIAL as u32).map(Name).chain([Name::CALL, Name::GET_ATTR]);
    names.filter(|name| !(Name::START..=Name::OWN_WORDING).contains(name)).all(|name| object.special(name).is_none())
}

impl Compiler<'_, '_> {
    /// Whether it is an object, or a class that has a metaclass.
    pub(super) fn has_specials(&self, symbol: &Symbol) -> bool {
        self.is_instance(symbol) || symbol.value().is_some_and(|class| member_of(class, Name::META).bound().is_some())
    }

    /// The classes that an object may have.
    pub(super) fn classes_of(&mut self, object: &Symbol) -> Step<Vec<Value>> {
        Ok(match object {
            Symbol::Scalar(scalar) => {
                let class =
                    |value: &Value| if let Value::Object(own) = value { Some(own.get().class.clone()) } else { None };
                self.boxed_values(scalar).filter_map(class).collect()
            }
            _ if !self.is_instance(object) => Vec::new(),
            _ => match self.field(object, Name::CLASS)? {
                Symbol::Scalar(classes) => self.boxed_values(&classes).cloned().collect(),
                class => class.value().cloned().into_iter().collect(),
            },
        })
    }

    /// Whether any class that it may have has this method.
    pub(super) fn may_have(&mut self, object: &Symbol, name: Name) -> Step<bool> {
        match object {
            Symbol::Known(value) => Ok(value.special(name).is_some()),
            _ => Ok(self.classes_of(object)?.iter().any(|class| member_of(class, name).bound().is_some())),
        }
    }

    pub(super) fn call_member(&mut self, member: Value, object: &Symbol, arguments: &[Symbol]) -> Step<Symbol> {
        let method = self.bind_member(member, object)?;
        self.call(&method, Arguments::of(arguments))
    }

    /// Gives `None` if there is no such method.
    pub(super) fn call_special(&mut self, object: &Symbol, name: Name, arguments: &[Symbol]) -> Step<Option<Symbol>> {
        if !self.may_have(object, name)? {
            return Ok(None);
        } else if let Some(member) = object.value().and_then(|value| value.special(name)) {
            return self.call_member(member, object, arguments).map(Some);
        }
        let result = self.by_member(object, name, |this, member| match member {
            Value::Unbound => {
                this.decline("a special method that only some of these objects have", "give it to their base class")
            }
            member => this.call_member(member, object, arguments),
        });
        result.and_then(|result| self.usable(result)).map(Some)
    }

    /// The same for a method that must be there.
    pub(super) fn use_special(&mut self, object: &Symbol, name: Name, arguments: &[Symbol]) -> Step<Symbol> {
        self.call_special(object, name, arguments)?.map_or_else(|| self.hand_back(), Ok)
    }

    fn try_operator(&mut self, object: &Symbol, name: Name, other: &Symbol) -> Step<Option<Symbol>> {
        let is_refusal =
            |result: &Symbol| result.value().and_then(Value::core) == Some(Core::Reflect(Reflect::NotImplemented));
        Ok(self.call_special(object, name, std::slice::from_ref(other))?.filter(|result| !is_refusal(result)))
    }

    /// Python asks the right operand first if its class is derived from the left one's. Says whether their classes are
    /// surely the same.
    fn check_order_of_operands(&mut self, [a, b]: [&Symbol; 2], reflected: Name) -> Step<bool> {
        let (left, right) = (self.classes_of(a)?, self.classes_of(b)?);
        let goes_first = |pair: (&Value, &Value)| match pair {
            (Value::Class(left), Value::Class(right)) if left.address() != right.address() => {
                right.is_derived_from(left) && right.get().find(reflected).is_some()
            }
            _ => false,
        };
        if left.iter().any(|left| right.iter().any(|right| goes_first((left, right)))) {
            return self.decline("an operator between a class and one derived from it", "call the method by its name");
        }
        Ok(matches!((&left[..], &right[..]), ([left], [right]) if left.address() == right.address()))
    }

    /// Gives `None` if no method takes the operands.
    pub(super) fn operate_on_objects(
        &mut self,
        operator: Operator,
        [a, b]: [&Symbol; 2],
        is_in_place: bool,
    ) -> Step<Option<Symbol>> {
        let [own, reflected, in_place] = Name::of_operator(operator);
        if is_in_place && let Some(result) = self.try_operator(a, in_place, b)? {
            return Ok(Some(result));
        } else if operator == Operator::Mod && self.text_bytes(a).is_some() {
            return Ok(None);
        }
        let are_alike = self.check_order_of_operands([a, b], reflected)?;
        match self.try_operator(a, own, b)? {
            None if !are_alike => self.try_operator(b, reflected, a),
            result => Ok(result),
        }
    }

    /// `==`, `<` or the like, with an object on a side. The result may be any value.
    pub(super) fn compare_objects(&mut self, comparison: Comparison, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        let [own, swapped] = Name::of_comparison(comparison);
        self.check_order_of_operands([a, b], if own == Name::NE { Name::EQ } else { swapped })?;
        for (object, name, other) in [(a, own, b), (b, swapped, a)] {
            if name != Name::NE || self.may_have(object, name)? {
                if let Some(result) = self.try_operator(object, name, other)? {
                    return Ok(result);
                }
            } else if let Some(equal) = self.try_operator(object, Name::EQ, other)? {
                let differs = self.truth(&equal).map(|equal| self.builder.not(equal))?;
                return Ok(self.boolean(differs));
            }
        }
        let holds = match comparison {
            Comparison::Equal => self.is_same(a, b)?,
            Comparison::NotEqual => self.is_same(a, b).map(|is_same| self.builder.not(is_same))?,
            _ => return self.hand_back(),
        };
        Ok(self.boolean(holds))
    }

    /// Hands back a result that is not of these types, or is not Python's own number.
    fn of_types(&mut self, result: Symbol, types: u8) -> Step<Symbol> {
        match self.number(&result)? {
            number if number.types & !types == 0 && (types != BOOL || number.makers == PYTHON) => {
                Ok(result.made_by(PYTHON))
            }
            _ => self.hand_back(),
        }
    }

    pub(super) fn truth_of_object(&mut self, object: &Symbol) -> Step<Mask> {
        if let Some(truth) = self.call_special(object, Name::BOOL, &[])? {
            return self.of_types(truth, BOOL).and_then(|truth| self.truth(&truth));
        }
        if self.may_have(object, Name::LEN)? {
            self.own_length(object).and_then(|length| self.truth(&length))
        } else {
            Ok(TRUE)
        }
    }

    pub(super) fn own_length(&mut self, object: &Symbol) -> Step<Symbol> {
        let length = self.use_special(object, Name::LEN, &[]).and_then(|length| self.int(&length))?;
        let is_count = self.builder.compare(Relation::LessOrEqual, 0.0, length);
        self.require(is_count).map(|()| Symbol::number(length.known_within(0.0, f64::MAX), INT))
    }

    /// The int that an object stands for. Anything else is left as it is.
    pub(super) fn index_of(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match self.call_special(symbol, Name::INDEX, &[])? {
            Some(index) => self.int(&index).map(|index| Symbol::number(index, INT)),
            None => Ok(symbol.clone()),
        }
    }

    /// The same for a float.
    fn real_of(&mut self, symbol: &Symbol) -> Step<Symbol> {
        match self.call_special(symbol, Name::FLOAT, &[])? {
            Some(real) => self.of_types(real, FLOAT),
            None => self.index_of(symbol),
        }
    }

    /// The built-in value that an object of the libraries stands for, such as a named tuple's tuple.
    pub(super) fn plain_of(&mut self, symbol: Symbol) -> Step<Symbol> {
        match symbol {
            Symbol::Partial(Absent::None, present, value) if self.is_instance(&value) => {
                self.either(present, |this| this.plain_of(*value), |_| Ok(Symbol::NONE))
            }
            Symbol::Scalar(ref scalar) if self.boxed_values(scalar).any(Value::is_object) => {
                self.for_each_constant(&symbol, Value::clone, |this, value| this.plain_of(Symbol::Known(value)))
            }
            _ => Ok(self.call_special(&symbol, Name::PLAIN, &[])?.unwrap_or(symbol)),
        }
    }

    fn is_own_sequence(&mut self, symbol: &Symbol) -> Step<bool> {
        Ok(self.may_have(symbol, Name::LEN)? && self.may_have(symbol, Name::GET_ITEM)?)
    }

    fn places_of(&mut self, object: &Symbol) -> Step<Symbol> {
        self.own_length(object).and_then(|length| self.range(&[length]))
    }

    /// A built-in function, among whose arguments is an object. It gives its result, or turns the objects into the
    /// numbers and lists that the function takes.
    pub(super) fn builtin_on_objects(
        &mut self,
        (behaviour, site): (Behaviour, u32),
        given: &mut [Symbol],
    ) -> Step<Option<Symbol>> {
        let (first, second) = (given[0].clone(), given.get(1).cloned().unwrap_or(Symbol::Unbound));
        let convert: fn(&mut Self, &Symbol) -> Step<Symbol> = match behaviour {
            Behaviour::Core(Core::Abs) => return self.call_special(&first, Name::ABS, &[]),
            Behaviour::Core(Core::Round) => {
                return self.call_special(&first, Name::ROUND, &Vec::from_iter(second.given().cloned()));
            }
            Behaviour::Core(Core::Reversed) if self.has_specials(&first) => {
                return self.use_special(&first, Name::REVERSED, &[]).map(Some);
            }
            Behaviour::Core(Core::Int)
                if second.bound().is_none()
                    && let Some(int) = self.call_special(&first, Name::INT, &[])? =>
            {
                return self.int(&int).map(|int| Some(Symbol::number(int, INT)));
            }
            Behaviour::Core(Core::Int | Core::Range | Core::Chr)
            | Behaviour::Math(Math::Comb | Math::Factorial | Math::Gcd | Math::Isqrt | Math::Lcm | Math::Perm) => {
                Self::index_of
            }
            Behaviour::Math(Math::Floor | Math::Ceil | Math::Trunc) => {
                return self.decline("rounding an object", "round its number");
            }
            Behaviour::Core(Core::Float) => Self::real_of,
            Behaviour::Core(_) | Behaviour::Math(Math::Fsum | Math::Prod | Math::Dist) => return Ok(None),
            Behaviour::Pick(Pick::Choice) if self.is_own_sequence(&first)? => {
                let place = self.places_of(&first).and_then(|places| self.choice(site, &places, None))?;
                return self.item(&first, &place).map(Some);
            }
            Behaviour::Pick(Pick::Shuffle) if self.is_own_sequence(&first)? => {
                let length = self.own_length(&first).and_then(|length| self.int(&length))?;
                let swapped = self.each_swap(site, length, |this, last, other| {
                    let (last, other) = (Symbol::number(last, INT), Symbol::number(other, INT));
                    let (moved, replaced) = (this.item(&first, &other)?, this.item(&first, &last)?);
                    this.set_item(&first, &last, moved).and_then(|()| this.set_item(&first, &other, replaced))
                });
                return swapped.map(|()| Some(Symbol::NONE));
            }
            Behaviour::Pick(_) => Self::list_or_index_of,
            Behaviour::Real(_) | Behaviour::RealPerLane(_) | Behaviour::Math(_) | Behaviour::Distribution(_) => {
                Self::real_of
            }
            _ => return Ok(None),
        };
        given.iter_mut().try_for_each(|value| convert(self, value).map(|new| *value = new)).map(|()| None)
    }

    fn list_or_index_of(&mut self, symbol: &Symbol) -> Step<Symbol> {
        if !self.is_own_sequence(symbol)? {
            return self.index_of(symbol);
        }
        let places = self.places_of(symbol)?;
        self.gather(Collection::List, |this, add| {
            this.each(&places, &mut |this, place| this.item(symbol, &place).and_then(|item| add(this, item)))
        })
    }
}
