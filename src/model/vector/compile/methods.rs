//! The methods of lists, tuples and strings, and the way to those of dicts and sets.

use super::calls::Arguments;
use super::symbol::{INT, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Core, Exception, Method, Work};
use crate::model::reference::Value;
use crate::model::syntax::tree::Operator;
use crate::model::vector::ir::ListAction;

impl Compiler<'_, '_> {
    pub(super) fn method(&mut self, object: &Symbol, method: Method, mut arguments: Arguments<'_>) -> Step<Symbol> {
        match object.value().and_then(Value::core) {
            Some(Core::Dict) if method == Method::FromKeys => return self.dict_method(object, method, arguments),
            // As in `str.lower(text)`.
            Some(_) if !arguments.positional.is_empty() => {
                let own = arguments.positional.remove(0);
                let fits = self.type_of(&own).and_then(|class| self.is_same(&class, object))?;
                return self.require(fits).and_then(|()| self.method(&own, method, arguments));
            }
            _ => {}
        }
        let (flat, on_reference) = arguments.for_reference(object.clone(), |object| Ok(object.with_method(method)));
        if method == Method::Format && matches!(object, Symbol::Known(Value::Text(_))) {
            return self.brace_format(&flat, on_reference);
        }
        let is_known = Symbol::all_known(&flat).is_some() && !method.changes_its_object();
        if is_known && let Some(result) = self.tabulate(&flat, &on_reference) {
            return result;
        }
        self.builder.charge(Work::Call);
        self.builder.charge(Work::Handle(1));
        if let (Method::Join, Some(bytes), [items]) = (method, self.text_bytes(object), &flat[1..]) {
            return self.joined(object, bytes, items);
        } else if self.is_dict(object)
            || self.is_one_of_dicts(object) && matches!(method, Method::Keys | Method::Values | Method::Items)
        {
            return self.dict_method(object, method, arguments);
        } else if self.is_listed_text(object).is_some()
            && arguments.named.is_empty()
            && let Some(result) = self.listed_method(object, method, &arguments.positional)?
        {
            return Ok(result);
        }
        let is_tuple = matches!(object, Symbol::Sequence(_) | Symbol::Known(Value::Tuple(_)));
        let result = match self.is_set(object) {
            _ if method.signature().takes_any_name && !arguments.named.is_empty() => None,
            is_set => {
                let given = self.bind_optional(method.signature(), arguments.clone())?;
                match (is_set, method) {
                    (Some(true), _) => self.set_method(object, method, &given)?,
                    (_, Method::Count | Method::Index) if is_set.is_some() || is_tuple => {
                        self.search(object, method, &given)?
                    }
                    (Some(false), _) => self.list_method(object, method, &given)?,
                    _ => None,
                }
            }
        };
        match result {
            Some(result) => Ok(result),
            None if method.changes_its_object() => self.changed(object).and_then(|_| self.hand_back()),
            None => self.tabulate(&flat, on_reference).unwrap_or_else(|| {
                // In a pool, each list or dict has all its methods.
                self.learn_pooled(&if let Symbol::Scalar(_) = object { self.origins_of(object) } else { [].into() });
                self.decline(&format!("`.{}` on this value", method.name()), "use a list, and a loop")
            }),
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
        self.require_or_raise(is_found, Exception::ValueError).map(|()| Some(Symbol::number(place, INT)))
    }

    fn list_method(&mut self, object: &Symbol, method: Method, given: &[Symbol]) -> Step<Option<Symbol>> {
        match method {
            Method::Append => self.append(object, &given[0])?,
            Method::Pop if given[1].bound().is_none() => {
                return self.pop(object, given[0].bound().unwrap_or(&Symbol::int(-1))).map(Some);
            }
            Method::Copy => return self.list_of(object).map(Some),
            Method::Clear => self.replace_items(object, &Symbol::tuple(Vec::new()))?,
            Method::Extend => self.extend(object, &given[0])?,
            Method::Insert => self.changing(object, |this, object| {
                let list = this.changed(object)?;
                let place = this.length_of_rows(list).and_then(|length| this.clamped(&given[0], length, false))?;
                this.put_in_rows(list, &given[1], |item| ListAction::Insert { index: place.operand, item })
            })?,
            Method::Remove => {
                let (is_found, place) = self.position(object, &given[0])?;
                self.require_or_raise(is_found, Exception::ValueError)?;
                self.change_rows(object, ListAction::Remove(place.operand))?;
            }
            Method::Reverse => {
                let reversed = self.slice(object, &[Symbol::NONE, Symbol::NONE, Symbol::int(-1)])?;
                self.replace_items(object, &reversed)?;
            }
            Method::Sort => self.changing(object, |this, object| {
                this.changed(object).and_then(|list| this.sort(list, &given[0], &given[1]))
            })?,
            _ => return Ok(None),
        }
        Ok(Some(Symbol::NONE))
    }

    pub(super) fn extend(&mut self, object: &Symbol, more: &Symbol) -> Step {
        // The items may be the list's own.
        let more = if let Symbol::Rows(_) | Symbol::Reference(..) = more { self.list_of(more)? } else { more.clone() };
        if let (Symbol::Rows(_), &Symbol::Rows(source), Some(false)) = (object, &more, self.is_set(object)) {
            let (list, count) = (self.changed(object)?, self.length_of_rows(source)?);
            return self.extend_rows(list, source, 0.0.into(), count);
        }
        self.each(&more, &mut |this, item| this.append(object, &item))
    }
}
