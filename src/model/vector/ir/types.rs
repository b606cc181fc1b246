//! How a lane holds a value.

/// The size that no [`Type::Int`] reaches. So the sum of two cannot wrap, and is easy to check.
pub const INT_LIMIT: i32 = 1 << 30;

/// A constant that is no number, such as a string, is **boxed**: it is known by its index among such constants.
/// As a float it is a NaN with these bits and that index.
const BOXED: u64 = 0x7ffc << 48;
/// In 32 bits it is the index plus `i32::MIN`, which lies below this.
const PAST_BOXES: i32 = i32::MIN / 4 * 3;

/// Each type of number can hold all that those before it can. Arithmetic on a box gives an arbitrary result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// A whole number below [`INT_LIMIT`] in size, in 32 bits.
    Int,
    /// An int or a box, in 32 bits.
    Tagged,
    /// Any number or a box, in 64 bits.
    Float,
    /// True or false, as 32 ones or zeros.
    Mask,
    /// 64 bits that are no number: a random word, or a position among the draws.
    Word,
}

impl Type {
    /// The first type that holds this constant.
    pub fn of(constant: f64) -> Self {
        match constant {
            _ if is_box(constant) => Self::Tagged,
            _ if constant.fract() == 0.0 && constant.abs() < f64::from(INT_LIMIT) => Self::Int,
            _ => Self::Float,
        }
    }

    pub fn has_64_bits(self) -> bool {
        matches!(self, Self::Float | Self::Word)
    }

    pub fn is_number(self) -> bool {
        self <= Self::Float
    }

    /// Whether its bits mean the same in the other type.
    pub fn serves_as(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Int, Self::Tagged)
    }
}

pub fn boxed(index: u32) -> f64 {
    f64::from_bits(BOXED | u64::from(index))
}

#[inline(always)]
pub fn is_box(float: f64) -> bool {
    float.to_bits() >> 32 == BOXED >> 32
}

#[inline(always)]
pub fn is_tagged_box(tagged: i32) -> bool {
    tagged < PAST_BOXES
}

/// The index of a box, or −1 for a number.
#[inline(always)]
pub fn box_index(float: f64) -> i32 {
    if is_box(float) { float.to_bits() as i32 } else { -1 }
}

/// Equal numbers, or the same box.
#[inline(always)]
pub fn are_same(a: f64, b: f64) -> bool {
    (a == b) | (is_box(a) & (a.to_bits() == b.to_bits()))
}

/// A whole number that fits. Few CPUs convert vectors of floats quickly in any other way.
#[inline(always)]
pub fn to_int(whole: f64) -> i32 {
    (whole + (3_u64 << 51) as f64).to_bits() as i32
}

/// A whole number that fits, or a box.
#[inline(always)]
pub fn to_tagged(float: f64) -> i32 {
    if is_box(float) { float.to_bits() as i32 | i32::MIN } else { to_int(float) }
}

#[inline(always)]
pub fn from_tagged(tagged: i32) -> f64 {
    if is_tagged_box(tagged) { f64::from_bits(BOXED | u64::from((tagged & i32::MAX) as u32)) } else { tagged.into() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_constant_takes_the_first_type_that_holds_it() {
        let constants = [0.0, -1e9, boxed(7), 0.5, f64::from(INT_LIMIT), f64::NAN, f64::INFINITY];
        use Type::{Float, Int, Tagged};
        assert_eq!(constants.map(Type::of), [Int, Int, Tagged, Float, Float, Float, Float]);
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(500))]

        #[test]
        fn ints_and_boxes_survive_32_bits(int in -INT_LIMIT..=INT_LIMIT, index in 0..1_u32 << 28) {
            for float in [int.into(), boxed(index)] {
                prop_assert_eq!(from_tagged(to_tagged(float)).to_bits(), float.to_bits());
                prop_assert!(are_same(float, float));
            }
            prop_assert_eq!([box_index(int.into()), box_index(boxed(index))], [-1, index as i32]);
            prop_assert!(!are_same(f64::NAN, f64::NAN) && !are_same(boxed(index), boxed(index + 1)));
        }
    }
}
