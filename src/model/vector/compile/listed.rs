//! Tuples and strings whose length varies. Each is **listed**: it keeps its items, or its letters, in a list that nothing
//! changes. Strings are listed only in a model that needs it, since most long ones are only printed.

use super::symbol::{INT, Shape, Symbol};
use super::{Compiler, Step};
use crate::model::library::{Binary, Method, Relation};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Collection, Operator};
use crate::model::vector::bounds::Bounds;
use crate::model::vector::builder::{Mask, Number};
use crate::model::vector::ir::{FALSE, TRUE};

/// A trial with a longer string is handed back.
pub const MOST_LETTERS: usize = 2_000;

impl Compiler<'_, '_> {
    /// `start` is a time before the list was made.
    pub(super) fn listed_as(&mut self, is_text: bool, list: Symbol, start: u32) -> Step<Symbol> {
        if is_text {
            let length = self.length(&list).and_then(|length| self.int(&length))?;
            self.within(length, Bounds::new(0.0, MOST_LETTERS as f64))?;
        }
        self.settle(list, start).map(|list| Symbol::of_parts(Shape::Listed { is_text }, [list]))
    }

    /// Whether it is a string, if it is listed.
    pub(super) fn is_listed_text(&self, symbol: &Symbol) -> Option<bool> {
        if let Some(Shape::Listed { is_text }) = self.shape_of(symbol) { Some(is_text) } else { None }
    }

    /// The same value in the form of the other, if only that one is listed. It writes no check.
    pub(super) fn listed_like(&mut self, symbol: &Symbol, other: &Symbol) -> Option<Symbol> {
        let is_text = self.is_listed_text(other)?;
        let items = match symbol {
            Symbol::Known(Value::Text(text)) if is_text && text.get().string.len() <= MOST_LETTERS => {
                text.get().string.chars().map(|letter| Symbol::Known(Value::text(letter.to_string()))).collect()
            }
            _ => self.tuple_items(symbol).filter(|_| !is_text)?,
        };
        let origin = self.new_key();
        self.note_birth(origin);
        Some(Symbol::of_parts(Shape::Listed { is_text }, [Symbol::list(origin, items)]))
    }

    /// Whether the string that is made here is to be listed. The first attempts only note where one could be.
    pub(super) fn lists_text_here(&mut self) -> bool {
        self.hints.lists_texts && !self.is_printing && self.hints.long_texts.contains(&self.span)
    }

    pub(super) fn note_long_text(&mut self) {
        if !self.is_printing {
            self.hints.long_texts.insert(self.span);
        }
    }

    fn letters(&mut self, text: &Symbol) -> Step<Symbol> {
        match text {
            _ if self.is_listed_text(text) == Some(true) => self.part(text, 0),
            Symbol::Known(_) | Symbol::Scalar(_) if self.text_bytes(text).is_some() => self.indexed(text),
            _ => self.decline("this use of a string that depends on draws", "keep its parts in a list"),
        }
    }

    pub(super) fn concatenated(&mut self, first: &Symbol, second: &Symbol) -> Step<Symbol> {
        let (start, first, second) = (self.now(), self.letters(first)?, self.letters(second)?);
        let list = self.list_of(&first).and_then(|list| self.rows(&list)).and_then(|own| self.copy_of(own, false))?;
        self.each(&second, &mut |this, letter| this.add(list, &letter))?;
        self.listed_as(true, Symbol::Rows(list), start)
    }

    pub(super) fn joined_letters(&mut self, separator: &Symbol, texts: &Symbol) -> Step<Symbol> {
        let (start, separator) = (self.now(), self.letters(separator)?);
        let is_later = self.new_variable(Symbol::Known(Value::Bool(false)));
        let list = self.gather(Collection::List, |this, add| {
            this.each(texts, &mut |this, text| {
                let needs_separator = this.get(is_later).and_then(|is_later| this.truth(&is_later))?;
                this.when(needs_separator, |this| this.each(&separator, add))?;
                this.set(is_later, Symbol::Known(Value::Bool(true)))?;
                this.letters(&text).and_then(|letters| this.each(&letters, add))
            })
        })?;
        self.listed_as(true, list, start)
    }

    pub(super) fn equal_to_listed(&mut self, listed: &Symbol, other: &Symbol) -> Step<Mask> {
        let (is_text, items) = (self.is_listed_text(listed) == Some(true), self.part(listed, 0)?);
        let is_other_text = self.text_bytes(other).is_some();
        let tuple = match self.is_listed_text(other) {
            Some(false) => Some(self.part(other, 0)?),
            _ => self.tuple_items(other).map(Symbol::tuple),
        };
        let has_only_tuples = matches!(other, Symbol::Scalar(boxes)
            if boxes.types == 0 && self.boxed_values(boxes).all(|own| matches!(own, Value::Tuple(_))));
        let others = match tuple.or_else(|| has_only_tuples.then(|| other.clone())) {
            Some(tuple) if !is_text => tuple,
            None if is_other_text && is_text => self.letters(other)?,
            None if !is_other_text && self.plain_number(other).is_none() && self.is_set(other).is_none() => {
                return self.decline("comparing these values", "compare numbers or labels, one at a time");
            }
            _ => return Ok(FALSE),
        };
        self.equal_collections(&others, &items, false)
    }

    /// The letters of a string to look for.
    fn pattern(&mut self, text: &Symbol) -> Step<Vec<Symbol>> {
        match self.letters(text).map(|letters| self.sequence(&letters))? {
            Some(letters) => Ok(letters.items.clone()),
            None => self.decline("looking for a string whose length varies", "compare a slice with `==`"),
        }
    }

    /// The pattern must fit there.
    fn matches_at(&mut self, letters: &Symbol, place: Number, pattern: &[Symbol]) -> Step<Mask> {
        (0..).zip(pattern).try_fold(TRUE, |all, (offset, wanted)| {
            let place = self.builder.binary(Binary::Add, place, f64::from(offset));
            let letter = self.item_at(letters, &Symbol::number(place.known_within(0.0, MOST_LETTERS as f64), INT))?;
            self.equal(&letter, wanted, false).map(|is_equal| self.builder.and(all, is_equal))
        })
    }

    /// The last place where a pattern could start. It is negative if there is none.
    fn last_start(&mut self, letters: &Symbol, pattern: &[Symbol]) -> Step<Number> {
        let length = self.length(letters).and_then(|length| self.int(&length))?;
        Ok(self.builder.binary(Binary::Sub, length, pattern.len() as f64))
    }

    pub(super) fn listed_contains(&mut self, listed: &Symbol, item: &Symbol) -> Step<Mask> {
        let items = self.part(listed, 0)?;
        if self.is_listed_text(listed) == Some(false) {
            return self.contains(&items, item);
        }
        let pattern = self.pattern(item)?;
        let count = self.last_start(&items, &pattern).map(|last| self.builder.binary(Binary::Add, last, 1.0))?;
        let places = self.range(&[Symbol::number(count, INT)])?;
        self.any(&places, |this, place| this.int(&place).and_then(|place| this.matches_at(&items, place, &pattern)))
    }

    /// Gives `None` for a method, or a form of one, that is left to the reference.
    pub(super) fn listed_method(&mut self, listed: &Symbol, method: Method, given: &[Symbol]) -> Step<Option<Symbol>> {
        let (is_text, items) = (self.is_listed_text(listed) == Some(true), self.part(listed, 0)?);
        let [wanted] = given else { return Ok(None) };
        match method {
            Method::StartsWith | Method::EndsWith if is_text => {
                let pattern = self.pattern(wanted)?;
                let last = self.last_start(&items, &pattern)?;
                let place = if method == Method::EndsWith { last } else { 0.0.into() };
                let fits = self.builder.compare(Relation::LessOrEqual, 0.0, last);
                let matches = self.only_if(fits, |this| this.matches_at(&items, place, &pattern)).unwrap_or(FALSE);
                let holds = self.builder.and(fits, matches);
                Ok(Some(self.boolean(holds)))
            }
            Method::Count if !is_text || self.pattern(wanted)?.len() == 1 => {
                let is_wanted = |this: &mut Self, item| this.equal(&item, wanted, true).map(|is| this.boolean(is));
                self.total(&items, Symbol::int(0), Operator::Add, is_wanted).map(Some)
            }
            _ => Ok(None),
        }
    }
}
