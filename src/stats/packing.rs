//! Whole numbers packed into text, in few bits each if their size can be foreseen.
//!
//! The code is exponential Golomb of order k: add 2^k, then write the sum's bits, after a zero for
//! each bit that it has beyond k + 1. The bits are written as Base64.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

#[derive(Default)]
pub(crate) struct Packer {
    bytes: Vec<u8>,
    /// Its lowest `waiting` bits are not yet in `bytes`.
    buffer: u128,
    waiting: u32,
}

impl Packer {
    /// Writes a number that is expected to have about `order` bits, at most 63.
    pub fn put(&mut self, number: u64, order: u32) {
        let sum = u128::from(number) + (1 << order);
        self.put_bits(0, sum.ilog2() - order);
        self.put_bits(sum, sum.ilog2() + 1);
    }

    fn put_bits(&mut self, bits: u128, length: u32) {
        self.buffer = self.buffer << length | bits;
        self.waiting += length;
        while self.waiting >= 8 {
            self.waiting -= 8;
            self.bytes.push((self.buffer >> self.waiting) as u8);
        }
    }

    pub fn into_text(mut self) -> String {
        self.put_bits(0, 7);
        STANDARD.encode(self.bytes)
    }
}

pub(crate) struct Unpacker {
    bytes: Vec<u8>,
    position: usize,
}

impl Unpacker {
    pub fn new(text: &str) -> Option<Self> {
        Some(Self { bytes: STANDARD.decode(text).ok()?, position: 0 })
    }

    pub fn take(&mut self, order: u32) -> Option<u64> {
        let mut length = order;
        while self.bit()? == 0 {
            length = Some(length + 1).filter(|&length| length <= u64::BITS)?;
        }
        let sum = (0..length).try_fold(1, |sum, _| Some(sum << 1 | self.bit()?))?;
        u64::try_from(sum - (1_u128 << order)).ok()
    }

    fn bit(&mut self) -> Option<u128> {
        let bit = self.bytes.get(self.position / 8)? >> (7 - self.position % 8) & 1;
        self.position += 1;
        Some(bit.into())
    }
}
