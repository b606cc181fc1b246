//! The methods of lists, sets, dicts and strings.

use super::calls::Arguments;
use super::symbol::{INT, Scalar, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Method, Relation, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Attribute, Collection, Operator};
use crate::model::vector::ir::{ListAction, ListId};

impl Compiler<'_, '_> {
    pub(super) fn method(&mut self, object: &Symbol, attribute: &Attribute, arguments: Arguments<'_>) -> Step<Symbol> {
        let Some(method) = attribute.method else { return self.hand_back() };
        let (flat, on_reference) = arguments.for_reference(object.clone(), |object| object.attribute(attribute));
        if method == Method::Format && matches!(object, Symbol::Known(Value::Text(_))) {
            return self.brace_format(&flat, on_reference);
        }
        let is_known = Symbol::all_known(&flat).is_some() && !method.changes_its_object();
        if let (Method::Join, Some(bytes), [items], true) =
            (method, self.text_bytes(object), &flat[1..], self.is_printing && !is_known)
        {
            return self.joined_for_printing(bytes, items);
        }
        let is_dict = matches!(object, Symbol::Record(_) | Symbol::Known(Value::Dict(_)));
        let is_tuple = matches!(object, Symbol::Sequence(_) | Symbol::Known(Value::Tuple(_)));
        let result = match self.is_set(object) {
            _ if is_known || method.signature().takes_any_name && !arguments.named.is_empty() => None,
            is_set => {
                let given = self.bind(method.signature(), arguments.clone())?;
                self.builder.charge(Work::Call);
                self.builder.charge(Work::Handle(1));
                match (is_set, method) {
                    (Some(true), _) => self.set_method(object, method, &given)?,
                    (_, Method::Count | Method::Index) if is_set.is_some() || is_tuple => {
                        self.search(object, method, &given)?
                    }
                    (Some(false), _) => self.list_method(object, method, &given)?,
                    (_, Method::Get) if is_dict => Some(self.get_or_default(object, &given)?),
                    _ => None,
                }
            }
        };
        match result {
            Some(result) => Ok(result),
            None if method.changes_its_object() => self.changed(object).and_then(|_| self.hand_back()),
            None => self.tabulate_or_decline(
                (&format!("`.{}` on this value", method.name()), "use a flat list, and a loop"),
                &flat,
                on_reference,
            ),
        }
    }

    fn search(&mut self, items: &Symbol, method: Method, given: &[Symbol]) -> Step<Option<Symbol>> {
        if method == Method::Count {
            return self
                .total(items, Symbol::int(0), Operator::Add, |this, item| {
                    this.equal(&item, &given[0], true).map(|equal| this.boolean(equal))
                })
                .map(Some);
        } else if given[1].bound().is_some() {
            return Ok(None);
        }
        let (is_found, place) = self.position(items, &given[0])?;
        self.require(is_found).map(|()| Some(Symbol::Scalar(Scalar::new(place, INT))))
    }

    fn list_method(&mut self, object: &Symbol, method: Method, given: &[Symbol]) -> Step<Option<Symbol>> {
        match method {
            Method::Append => self.changed(object).and_then(|list| self.add(list, &given[0]))?,
            Method::Pop if given[1].bound().is_none() => {
                return self.pop(object, given[0].bound().unwrap_or(&Symbol::int(-1))).map(Some);
            }
            Method::Copy => return self.list_of(object).map(Some),
            Method::Clear => self.replace_items(object, &Symbol::tuple(Vec::new()))?,
            Method::Extend => self.extend(object, &given[0])?,
            Method::Insert => {
                let list = self.changed(object)?;
                let place = self.length_of_rows(list).and_then(|length| self.clamped(&given[0], length, false))?;
                self.put_in_rows(list, &given[1], |item| ListAction::Insert { index: place.operand, item })?;
            }
            Method::Remove => self.remove(object, &given[0])?,
            Method::Reverse => {
                let list = Symbol::Rows(self.changed(object)?);
                self.slice(&list, &[Symbol::NONE, Symbol::NONE, Symbol::int(-1)])
                    .and_then(|reversed| self.replace_items(&list, &reversed))?;
            }
            Method::Sort => {
                let (list, is_reversed) = (self.changed(object)?, self.sort_order(&given[0], &given[1])?);
                self.sort(list, is_reversed)?;
            }
            _ => return Ok(None),
        }
        Ok(Some(Symbol::NONE))
    }

    /// Whether a sort is reversed.
    pub(super) fn sort_order(&mut self, key: &Symbol, reverse: &Symbol) -> Step<bool> {
        match (key.given(), reverse.bound().map_or(Some(0), |reverse| reverse.value()?.int().ok())) {
            (None, Some(reverse)) => Ok(reverse != 0),
            _ => self.decline("sorting with a key, or in an order that varies,", "sort the numbers themselves"),
        }
    }

    pub(super) fn sort(&mut self, list: ListId, is_reversed: bool) -> Step {
        if !self.read(list)?.boxes.is_empty() {
            return self.decline("sorting labels or tuples", "use numbers to stand for them");
        }
        self.builder.change_list(list, self.mask, ListAction::Sort { is_reversed });
        Ok(())
    }

    fn remove(&mut self, object: &Symbol, item: &Symbol) -> Step {
        let list = self.changed(object)?;
        let place = self.find_in_rows(list, item)?;
        let is_found = self.builder.compare(Relation::LessOrEqual, 0.0, place);
        self.require(is_found).map(|()| self.builder.change_list(list, self.mask, ListAction::Remove(place.operand)))
    }

    fn discard(&mut self, object: &Symbol, item: &Symbol, must_be_there: bool) -> Step {
        let set = self.changed(object)?;
        if must_be_there {
            self.set_contains(set, item).and_then(|is_there| self.require(is_there))?;
        }
        let item = self.to_look_for(set, item)?;
        self.builder.change_list(set, self.mask, ListAction::SetDiscard(item.number.operand));
        Ok(())
    }

    pub(super) fn extend(&mut self, object: &Symbol, more: &Symbol) -> Step {
        // The items may be the list's own.
        let more = if let Symbol::Rows(_) = more { self.list_of(more)? } else { more.clone() };
        let list = self.changed(object)?;
        self.each(&more, &mut |this, item| this.changed(&Symbol::Rows(list)).and_then(|list| this.add(list, &item)))
    }

    fn set_method(&mut self, object: &Symbol, method: Method, given: &[Symbol]) -> Step<Option<Symbol>> {
        let operator = match method {
            Method::Add => {
                return self.changed(object).and_then(|set| self.add(set, &given[0])).map(|()| Some(Symbol::NONE));
            }
            Method::Discard | Method::Remove => {
                return self.discard(object, &given[0], method == Method::Remove).map(|()| Some(Symbol::NONE));
            }
            Method::Clear => {
                return self.replace_items(object, &Symbol::tuple(Vec::new())).map(|()| Some(Symbol::NONE));
            }
            Method::Pop if given[0].bound().is_none() => {
                let set = Symbol::Rows(self.changed(object)?);
                let is_filled = self.truth(&set)?;
                let first = self.require(is_filled).and_then(|()| self.item_at(&set, &Symbol::int(0)))?;
                return self.discard(&set, &first, false).map(|()| Some(first));
            }
            Method::IsSubset | Method::IsSuperset | Method::IsDisjoint => {
                let other = self.set_of(&given[0])?;
                let (items, set) = if method == Method::IsSuperset { (&other, object) } else { (object, &other) };
                let is_broken = self.any(items, |this, item| {
                    this.contains(set, &item)
                        .map(|is_in| if method == Method::IsDisjoint { is_in } else { this.builder.not(is_in) })
                })?;
                let holds = self.builder.not(is_broken);
                return Ok(Some(self.boolean(holds)));
            }
            Method::Copy | Method::Union | Method::Update => Operator::BitOr,
            Method::Intersection | Method::IntersectionUpdate => Operator::BitAnd,
            Method::Difference | Method::DifferenceUpdate => Operator::Sub,
            Method::SymmetricDifference => Operator::BitXor,
            _ => return Ok(None),
        };
        let others = given.iter().map(|other| self.set_of(other)).collect::<Step<Vec<_>>>()?;
        let own = self.set_of(object)?;
        let result = others.iter().try_fold(own, |set, other| self.of_sets(operator, &set, other))?;
        if method.changes_its_object() {
            self.replace_items(object, &result).map(|()| Some(Symbol::NONE))
        } else {
            Ok(Some(result))
        }
    }

    pub(super) fn of_sets(&mut self, operator: Operator, a: &Symbol, b: &Symbol) -> Step<Symbol> {
        self.gather(Collection::Set, |this, add| {
            let mut add_those = |this: &mut Self, items: &Symbol, other: &Symbol, are_in_other: bool| {
                let items = this.in_any_order(items)?;
                this.each(&items, &mut |this, item| {
                    let is_in = this.contains(other, &item)?;
                    let is_kept = if are_in_other { is_in } else { this.builder.not(is_in) };
                    this.when(is_kept, |this| add(this, item))
                })
            };
            match operator {
                Operator::BitOr => {
                    add_those(this, a, &Symbol::tuple(Vec::new()), false).and_then(|()| add_those(this, b, a, false))
                }
                Operator::BitXor => add_those(this, a, b, false).and_then(|()| add_those(this, b, a, false)),
                _ => add_those(this, a, b, operator == Operator::BitAnd),
            }
        })
    }

    fn get_or_default(&mut self, dict: &Symbol, given: &[Symbol]) -> Step<Symbol> {
        let (is_found, place) = self.position(dict, &given[0])?;
        let default = given[1].bound().cloned().unwrap_or(Symbol::NONE);
        self.either(is_found, |this| this.value_at(dict, place), |_| Ok(default))
    }
}
