//! Saves a list of small tallies as one short text, so that a sweep of 10,000 points fits in a file.
//! Every later release must read this form.
//!
//! A tally is a row of 64-bit words. Each is written as the bits in which it differs from the word above it.

use crate::stats::packing::{Packer, Unpacker};
use serde::{Deserialize, Deserializer, Serializer, de};

/// A word takes at least a byte, so that a file cannot unpack to many times its size.
const LEAST_ORDER: u32 = 7;

/// A tally that is `N` words.
pub(crate) trait Words<const N: usize> {
    fn to_words(&self) -> [u64; N];
    fn from_words(words: [u64; N]) -> Self;
}

/// A column's word, and the size that its next change is expected to have.
#[derive(Clone, Copy)]
struct Above {
    word: u64,
    order: u32,
}

impl Above {
    const FIRST: Self = Self { word: 0, order: LEAST_ORDER };

    fn change(&mut self, bits: u64) -> u64 {
        *self = Self { word: self.word ^ bits, order: (bits | 1).ilog2().max(LEAST_ORDER) };
        self.word
    }
}

pub(crate) fn serialize<T: Words<N>, const N: usize, S: Serializer>(rows: &[T], out: S) -> Result<S::Ok, S::Error> {
    let mut packer = Packer::default();
    let mut columns = [Above::FIRST; N];
    packer.put(rows.len() as u64, 0);
    for row in rows {
        for (word, above) in row.to_words().into_iter().zip(&mut columns) {
            packer.put(word ^ above.word, above.order);
            above.change(word ^ above.word);
        }
    }
    out.serialize_str(&packer.into_text())
}

pub(crate) fn deserialize<'de, T: Words<N>, const N: usize, D: Deserializer<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    unpack(&String::deserialize(from)?).ok_or_else(|| de::Error::custom("its sums cannot be read"))
}

fn unpack<T: Words<N>, const N: usize>(text: &str) -> Option<Vec<T>> {
    let mut unpacker = Unpacker::new(text)?;
    let mut columns = [Above::FIRST; N];
    let mut rows = Vec::new();
    for _ in 0..unpacker.take(0)? {
        let mut words = [0; N];
        for (word, above) in words.iter_mut().zip(&mut columns) {
            *word = above.change(unpacker.take(above.order)?);
        }
        rows.push(T::from_words(words));
    }
    rows.shrink_to_fit();
    Some(rows)
}
