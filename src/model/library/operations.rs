//! The operations on floats that both tiers are built from, so that both give the same bits.
//!
//! A truth value is a mask: a float whose bits are all ones or all zeros. Choosing by a mask needs no branch.

use crate::random::functions::{self, cos, exp, ln, pow, sin};
use crate::random::samplers::{beta_quantile, normal_quantile, truncated_normal_quantile};
use std::f64::consts::PI;
use std::ops::{BitAnd, BitOr, Not};

#[inline(always)]
pub(in crate::model) fn mask(truth: bool) -> f64 {
    f64::from_bits(functions::mask(truth))
}

#[inline(always)]
pub(in crate::model) fn select(mask: f64, yes: f64, no: f64) -> f64 {
    functions::blend(mask.to_bits(), yes, no)
}

/// Whether a float counts as a whole number for the order of a set. Past 2^53, every float would.
#[inline(always)]
pub(in crate::model) fn is_whole(x: f64) -> bool {
    (x.trunc() == x) & (x.abs() <= (1_u64 << 53) as f64)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::model) enum Unary {
    Abs,
    Ceil,
    Cos,
    Degrees,
    Exp,
    Floor,
    Ln,
    NormalQuantile,
    Radians,
    /// A tie goes to the even number.
    Round,
    Sin,
    Sqrt,
    Trunc,
}

impl Unary {
    #[inline(always)]
    pub fn apply(self, x: f64) -> f64 {
        match self {
            Self::Abs => x.abs(),
            Self::Cos => cos(x),
            Self::Degrees => x * (180.0 / PI),
            Self::Exp => exp(x),
            Self::Ln => ln(x),
            Self::NormalQuantile => normal_quantile(x),
            Self::Radians => x * (PI / 180.0),
            Self::Sin => sin(x),
            Self::Sqrt => x.sqrt(),
            Self::Ceil => x.ceil(),
            Self::Floor => x.floor(),
            Self::Round => x.round_ties_even(),
            Self::Trunc => x.trunc(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::model) enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    /// As Python's: the first, unless the second is less.
    Min,
    Max,
    /// Python's `//`. This and the rest are only for whole numbers up to 2^52, for which no rounding can carry a
    /// quotient past a whole number.
    Quotient,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
}

impl Binary {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Pow => pow(a, b),
            Self::Min => select(mask(b < a), b, a),
            Self::Max => select(mask(b > a), b, a),
            Self::Quotient => (a / b).floor(),
            Self::Remainder => a - (a / b).floor() * b,
            Self::BitAnd => (a as i64 & b as i64) as f64,
            Self::BitOr => (a as i64 | b as i64) as f64,
            Self::BitXor => (a as i64 ^ b as i64) as f64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::model) enum Relation {
    Less,
    LessOrEqual,
    Equal,
}

impl Relation {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Less => a < b,
            Self::LessOrEqual => a <= b,
            Self::Equal => a == b,
        }
    }
}

/// An operation on two masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::model) enum Logic {
    And,
    /// The first and not the second.
    AndNot,
    Or,
}

impl Logic {
    #[inline(always)]
    pub fn apply<T: Not<Output = T> + BitAnd<Output = T> + BitOr<Output = T>>(self, a: T, b: T) -> T {
        match self {
            Self::And => a & b,
            Self::AndNot => a & !b,
            Self::Or => a | b,
        }
    }
}

/// A function of up to three floats that has no vector form. The vector tier calls it for each trial that needs it.
#[derive(Clone, Copy, Debug)]
pub(in crate::model) struct PerLane {
    pub name: &'static str,
    pub function: fn(f64, f64, f64) -> f64,
}

/// The quantile functions that are quicker for many values at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model) enum Quantile {
    Beta,
    TruncatedNormal,
}

impl Quantile {
    pub fn apply(self, [at, a, b]: [f64; 3]) -> f64 {
        match self {
            Self::Beta => beta_quantile(at, a, b),
            Self::TruncatedNormal => truncated_normal_quantile(at, a, b),
        }
    }
}

/// Python's `divmod` of floats, for a divisor that is not zero: the remainder takes the divisor's sign.
pub(in crate::model) fn float_divmod(a: f64, b: f64) -> (f64, f64) {
    let truncated = libm::fmod(a, b);
    let wrong_side = truncated != 0.0 && (truncated < 0.0) != (b < 0.0);
    let remainder = match truncated {
        0.0 => 0.0_f64.copysign(b),
        _ if wrong_side => truncated + b,
        _ => truncated,
    };
    // The division is exact but for rounding, so the nearest whole number is the quotient.
    let quotient = (a - truncated) / b - f64::from(u8::from(wrong_side));
    let whole = if quotient - quotient.floor() > 0.5 { quotient.floor() + 1.0 } else { quotient.floor() };
    (if quotient == 0.0 { 0.0_f64.copysign(a / b) } else { whole }, remainder)
}

/// Python's `round(x, places)`, which rounds the float's exact decimal value, a tie to the even digit.
pub(in crate::model) fn round_to_places(x: f64, places: i64) -> f64 {
    if !x.is_finite() || places > 323 {
        return x;
    }
    if (0..=22).contains(&places) {
        // The power of ten is exact, so away from a tie the product's rounding cannot change the answer.
        let scale = (0..places).fold(1.0, |scale, _| scale * 10.0);
        let (scaled, nearest) = (x * scale, (x * scale).round_ties_even());
        if scaled.abs() < 1e15 && (scaled - nearest).abs() != 0.5 {
            return nearest / scale;
        }
    }
    let text = if places >= 0 {
        format!("{x:.0$}", places as usize)
    } else {
        let whole = format!("{:.0}", x.abs().trunc());
        match whole.len() as i64 + places.max(-400) {
            kept @ 1.. => format!("{x:.0$e}", kept as usize - 1),
            0 if x.abs() > format!("5e{}", whole.len() - 1).parse().unwrap_or(0.0) => format!("1e{}", whole.len()),
            _ => "0".into(),
        }
    };
    text.parse::<f64>().unwrap_or(x).copysign(x)
}
