//! The methods and operators of sets.

use super::symbol::Symbol;
use super::{Compiler, Step};
use crate::model::library::{Exception, Method};
use crate::model::syntax::tree::{Collection, Operator};
use crate::model::vector::ir::{ListAction, ListId};

impl Compiler<'_, '_> {
    pub(super) fn add_to_set(&mut self, set: ListId, item: &Symbol) -> Step {
        self.require_hashable(item)?;
        let operand = self.encode(set, item).or_else(|origins| self.cannot_hold(&origins))?;
        let add = |this: &mut Self| {
            this.builder.add_to_set(set, this.mask, operand);
            Ok(())
        };
        if self.is_searched_by_number(set)? {
            return add(self);
        }
        let is_new = self.contains(&Symbol::Rows(set), item).map(|is_there| self.builder.not(is_there))?;
        self.when(is_new, add)
    }

    fn discard(&mut self, object: &Symbol, item: &Symbol, must_be_there: bool) -> Step {
        if must_be_there {
            self.contains(object, item).and_then(|is_there| self.require_or_raise(is_there, Exception::KeyError))?;
        }
        self.require_hashable(item)?;
        self.changing(object, |this, object| {
            let set = this.changed(object)?;
            if let Some(operand) = this.number_to_find(set, item)? {
                this.builder.change_list(set, this.mask, ListAction::SetDiscard(operand));
                return Ok(());
            }
            let (is_found, place) =
                this.in_any_order(&Symbol::Rows(set)).and_then(|items| this.position(&items, item))?;
            this.when(is_found, |this| {
                let operand = this.builder.read_list(set, this.mask, ListAction::Get(place.operand));
                this.builder.change_list(set, this.mask, ListAction::SetDiscard(operand));
                Ok(())
            })
        })
    }

    pub(super) fn set_method(&mut self, object: &Symbol, method: Method, given: &[Symbol]) -> Step<Option<Symbol>> {
        let operator = match method {
            Method::Add => return self.append(object, &given[0]).map(|()| Some(Symbol::NONE)),
            Method::Discard | Method::Remove => {
                return self.discard(object, &given[0], method == Method::Remove).map(|()| Some(Symbol::NONE));
            }
            Method::Clear => {
                return self.replace_items(object, &Symbol::tuple(Vec::new())).map(|()| Some(Symbol::NONE));
            }
            Method::Pop if given[0].bound().is_none() => {
                self.truth(object).and_then(|is_filled| self.require_or_raise(is_filled, Exception::KeyError))?;
                let first = self.indexed(object).and_then(|items| self.item_at(&items, &Symbol::int(0)))?;
                return self.discard(object, &first, false).map(|()| Some(first));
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
}
