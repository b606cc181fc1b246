//! Iterators. One that has a count, and an item for each index, can be zipped. Any other only passes its items on.

use super::calls::Arguments;
use super::iteration::Visit;
use super::symbol::{INT, Lazy, LazyKind, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Core, Name, Relation};
use crate::model::reference::View;
use crate::model::syntax::tree::Operator;
use std::cell::Cell;
use std::rc::Rc;

impl Compiler<'_, '_> {
    pub(super) fn lazy(&self, kind: LazyKind) -> Symbol {
        Symbol::Lazy(Rc::new(Lazy { kind, loops: self.loops.len(), is_used: Cell::new(false) }))
    }

    fn claim(&mut self, lazy: &Lazy) -> Step {
        if lazy.is_used.replace(true) || lazy.loops != self.loops.len() {
            return self.decline("an iterator that is used more than once", "make a list of it");
        }
        Ok(())
    }

    /// Does what Python does where it makes an iterator: it asks an object for one, and refuses a number.
    pub(super) fn iterable(&mut self, symbol: Symbol) -> Step<Symbol> {
        let symbol = self.present(symbol)?;
        match (&symbol, self.shape_of(&symbol)) {
            (Symbol::Lazy(_) | Symbol::Text(_), _) => Ok(symbol),
            _ if self.has_specials(&symbol) => match self.call_special(&symbol, Name::ITER, &[])? {
                Some(iterator @ Symbol::Lazy(_)) => Ok(iterator),
                _ => self.decline("going through this object", "give it an `__iter__` that uses `yield` or `iter`"),
            },
            (_, Some(Shape::View(view))) => self.part(&symbol, 0).map(|dict| self.lazy(LazyKind::View(view, dict))),
            (_, Some(Shape::Listed { .. })) => self.part(&symbol, 0),
            (_, Some(Shape::Keyed)) => Ok(self.lazy(LazyKind::View(View::Keys, symbol))),
            _ => self.length(&symbol).map(|_| symbol),
        }
    }

    pub(super) fn zip(&mut self, sources: &[Symbol]) -> Step<Symbol> {
        let sources = sources.iter().map(|source| self.iterable(source.clone())).collect::<Step<_>>()?;
        Ok(self.lazy(LazyKind::Builtin(Core::Zip, sources)))
    }

    pub(super) fn reversed(&mut self, items: &Symbol) -> Step<Symbol> {
        if self.is_set(items) == Some(true) || matches!(items, Symbol::Lazy(_)) {
            return self.hand_back();
        }
        let parts = vec![self.iterable(items.clone())?, self.length(items)?];
        Ok(self.lazy(LazyKind::Builtin(Core::Reversed, parts)))
    }

    fn has_indexes(&self, items: &Symbol) -> bool {
        let Symbol::Lazy(lazy) = items else { return true };
        let is_simple = match &lazy.kind {
            LazyKind::Generator(function, _) => self
                .comprehension_of(function)
                .is_some_and(|own| matches!(&own.clauses[..], [only] if only.conditions.is_empty())),
            LazyKind::Yielding(..) | LazyKind::Builtin(Core::Filter, _) => false,
            LazyKind::View(..) | LazyKind::Builtin(..) => true,
        };
        is_simple && lazy.kind.sources().iter().all(|source| self.has_indexes(source))
    }

    /// Goes through an iterator that needs no indexes for that. Gives `None` for any other.
    pub(super) fn each_of_iterator(&mut self, lazy: &Lazy, visit: Visit<'_, Self>) -> Option<Step> {
        match &lazy.kind {
            LazyKind::Builtin(Core::Enumerate, parts) if !self.has_indexes(&parts[0]) => {}
            LazyKind::View(..) | LazyKind::Builtin(Core::Enumerate | Core::Reversed | Core::Zip, _) => return None,
            _ => {}
        }
        Some(self.claim(lazy).and_then(|()| match &lazy.kind {
            LazyKind::Generator(function, first) => self.generate(function, first, visit),
            LazyKind::Yielding(function, inputs) => self.each_yielded(function, inputs, visit),
            LazyKind::Builtin(Core::Map, parts) => self.each(&parts[0], &mut |this, item| {
                this.mapped_item(&parts[1..], item).and_then(|mapped| visit(this, mapped))
            }),
            LazyKind::Builtin(Core::Filter, parts) => self.each(&parts[0], &mut |this, item| {
                let tested =
                    parts[1].given().map_or(Ok(item.clone()), |test| this.call(test, Arguments::of([item.clone()])))?;
                this.truth(&tested).and_then(|passes| this.when(passes, |this| visit(this, item)))
            }),
            LazyKind::Builtin(Core::Enumerate, parts) => {
                let counter = self.new_variable(parts[1].clone());
                self.each(&parts[0], &mut |this, item| {
                    let count = this.get(counter)?;
                    this.binary(Operator::Add, &count, &Symbol::int(1)).and_then(|next| this.set(counter, next))?;
                    visit(this, Symbol::tuple(vec![count, item]))
                })
            }
            kind => self.each(&kind.sources()[0], visit),
        }))
    }

    /// `map` keeps its function, and then how many iterables it has zipped, if several.
    fn mapped_item(&mut self, parts: &[Symbol], item: Symbol) -> Step<Symbol> {
        let arguments = match parts.get(1).and_then(|count| count.value()?.as_int()) {
            Some(count) => self.unpack(&item, count as usize, None)?,
            None => vec![item],
        };
        self.call(&parts[0], Arguments::of(arguments))
    }

    /// The same iterator, with sources that [`Self::count`] and [`Self::item_at`] take.
    pub(super) fn indexed_iterator(&mut self, lazy: &Rc<Lazy>) -> Step<Symbol> {
        if !self.has_indexes(&Symbol::Lazy(Rc::clone(lazy))) {
            return self.decline("this generator inside `zip`", "make a list of it first");
        }
        self.claim(lazy)?;
        let kind = match &lazy.kind {
            LazyKind::Builtin(Core::Iter, parts) => return self.indexed(&parts[0]),
            LazyKind::Builtin(core, parts) => {
                let is_source = |place: usize| *core == Core::Zip || place == 0;
                let part = |(place, part)| if is_source(place) { self.indexed(part) } else { Ok(Symbol::clone(part)) };
                let parts: Vec<_> = parts.iter().enumerate().map(part).collect::<Step<_>>()?;
                if *core == Core::Zip {
                    self.require_no_lost_item(&parts)?;
                }
                LazyKind::Builtin(*core, parts)
            }
            LazyKind::Generator(function, first) => LazyKind::Generator(Rc::clone(function), self.indexed(first)?),
            LazyKind::View(view, dict) => LazyKind::View(*view, dict.clone()),
            LazyKind::Yielding(..) => return self.hand_back(),
        };
        Ok(self.lazy(kind))
    }

    /// `zip` takes one more item from a source that comes before a shorter one, and making that item might draw.
    fn require_no_lost_item(&mut self, sources: &[Symbol]) -> Step {
        for (place, source) in sources.iter().enumerate().filter(|(_, source)| runs_code(source)) {
            let own = self.count(source).and_then(|count| self.int(&count))?;
            for later in &sources[place + 1..] {
                let later = self.count(later).and_then(|count| self.int(&count))?;
                let ends_first = self.builder.compare(Relation::LessOrEqual, own, later);
                self.require(ends_first)?;
            }
        }
        Ok(())
    }

    pub(super) fn count_of_iterator(&mut self, kind: &LazyKind) -> Step<Symbol> {
        match kind {
            LazyKind::Builtin(Core::Reversed, parts) => Ok(parts[1].clone()),
            LazyKind::Builtin(Core::Zip, parts) => {
                let counts = parts.iter().map(|part| self.count(part).and_then(|count| self.int(&count)));
                let counts = counts.collect::<Step<Vec<_>>>()?.into_iter();
                let least = counts.reduce(|least, count| self.builder.binary(Binary::Min, least, count));
                Ok(least.map_or(Symbol::int(0), |least| Symbol::number(least, INT)))
            }
            _ => self.count(&kind.sources()[0]),
        }
    }

    pub(super) fn item_of_iterator(&mut self, kind: &LazyKind, index: &Symbol) -> Step<Symbol> {
        match kind {
            LazyKind::Builtin(Core::Reversed, parts) => {
                let last = self.binary(Operator::Sub, &parts[1], &Symbol::int(1))?;
                let index = self.binary(Operator::Sub, &last, index)?;
                // A list may have shrunk since.
                let length = self.count(&parts[0]).and_then(|length| self.int(&length))?;
                let is_there = self.int(&index).map(|index| self.builder.compare(Relation::Less, index, length))?;
                self.require(is_there).and_then(|()| self.item_at(&parts[0], &index))
            }
            LazyKind::Builtin(Core::Enumerate, parts) => {
                Ok(Symbol::tuple(vec![self.binary(Operator::Add, index, &parts[1])?, self.item_at(&parts[0], index)?]))
            }
            LazyKind::Builtin(Core::Map, parts) => {
                self.item_at(&parts[0], index).and_then(|item| self.mapped_item(&parts[1..], item))
            }
            LazyKind::Builtin(_, parts) => {
                parts.iter().map(|part| self.item_at(part, index)).collect::<Step<_>>().map(Symbol::tuple)
            }
            LazyKind::View(view, dict) => self.item_of_view(*view, dict, index),
            LazyKind::Generator(function, first) => {
                let (one, mut result) = (Symbol::tuple(vec![self.item_at(first, index)?]), Symbol::NONE);
                self.generate(function, &one, &mut |_, item| {
                    result = item;
                    Ok(())
                })?;
                Ok(result)
            }
            LazyKind::Yielding(..) => self.hand_back(),
        }
    }
}

/// Whether taking an item from it runs the model's code.
fn runs_code(source: &Symbol) -> bool {
    let Symbol::Lazy(lazy) = source else { return false };
    matches!(lazy.kind, LazyKind::Generator(..) | LazyKind::Builtin(Core::Map, _))
        || lazy.kind.sources().iter().any(runs_code)
}
