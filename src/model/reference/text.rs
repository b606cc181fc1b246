//! What a string holds.

use super::heap::{self, Shared};
use super::value::Value;
use crate::model::diagnostic::Fallible;
use crate::model::library::Work;
use rustc_hash::FxBuildHasher;
use std::cell::{Cell, OnceCell};
use std::hash::BuildHasher;

/// The most bytes that a dropped string keeps room for.
const SPARE_BYTES: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub string: String,
    pub characters: usize,
    /// It is 0 until it is first needed.
    hash: Cell<u64>,
}

impl Text {
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        if self.hash.get() == 0 { self.first_hash() } else { self.hash.get() }
    }

    #[inline(never)]
    fn first_hash(&self) -> u64 {
        self.hash.set(FxBuildHasher.hash_one(&self.string) >> super::keys::SPARE_BITS);
        self.hash.get()
    }

    /// Whether hashing or comparing it takes no steps.
    #[inline(always)]
    pub fn is_short(&self) -> bool {
        Work::CompareText(self.string.len()).steps() == 0
    }

    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.characters == self.string.len()
    }

    /// Comparing the first bytes here saves most calls of `memcmp`.
    #[inline(always)]
    pub fn equals(&self, other: &Self) -> bool {
        let (own, other) = (self.string.as_bytes(), other.string.as_bytes());
        own.len() == other.len() && own.first() == other.first() && (own.len() <= 1 || own == other)
    }

    /// Only for a string that nothing else holds.
    pub(super) fn append(&mut self, more: &Self) {
        self.string += &more.string;
        self.characters += more.characters;
        self.hash.set(0);
    }

    pub(super) fn clear(&mut self) {
        self.string.clear();
        self.characters = 0;
        self.hash.set(0);
        if self.string.capacity() > SPARE_BYTES {
            self.string = String::new();
        }
    }
}

#[inline]
fn count_characters(string: &str) -> usize {
    if string.is_ascii() { string.len() } else { string.chars().count() }
}

impl Value {
    pub fn text(string: impl Into<String>) -> Self {
        let string = string.into();
        Self::Text(Shared::new(Text { characters: count_characters(&string), string, hash: Cell::new(0) }))
    }

    /// A string of these parts, whose characters have been counted. A short one needs no new memory.
    #[inline]
    pub(super) fn joined(parts: &[&str], characters: usize) -> Self {
        Self::Text(Shared::filled(|text: &mut Text| {
            text.string.reserve(parts.iter().map(|part| part.len()).sum());
            parts.iter().for_each(|part| text.string.push_str(part));
            text.characters = characters;
        }))
    }

    /// The string that `write` makes. A short one needs no new memory.
    #[inline]
    pub(super) fn written(write: impl FnOnce(&mut String) -> Fallible) -> Fallible<Self> {
        let text = Shared::<Text>::empty();
        text.recounted(|text| write(&mut text.string).map(|()| text.characters = count_characters(&text.string)))?;
        Ok(Self::Text(text))
    }

    pub(super) fn copy_of(string: &str) -> Self {
        Self::joined(&[string], count_characters(string))
    }
}

thread_local! {
    /// Each is made when it is first needed.
    static ASCII: [OnceCell<Shared<Text>>; 128] = const { [const { OnceCell::new() }; 128] };
}

/// A string of one character. As in CPython, each of ASCII's is one object.
#[inline]
pub fn character(character: char) -> Shared<Text> {
    let new = || Shared::new(Text { string: character.into(), characters: 1, hash: Cell::new(0) });
    ASCII.with(|made| {
        made.get(character as usize).map_or_else(new, |own| own.get_or_init(|| heap::lasting(new)).clone())
    })
}
