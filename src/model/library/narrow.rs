//! A truncated normal or lognormal distribution whose values span so few scores that rounding would leave only a handful.
//!
//! Over so short a span the density is exponential, so a value is worked out as a distance from the nearer bound.

use super::Binary::{Add, Div, Max, Min, Mul, Sub};
use super::Logic::And;
use super::Relation::{Less, LessOrEqual};
use super::distributions::{compared_with, with_constant};
use super::{Drawing, PerLane};

/// The span of scores, as a share of their size, below which a truncation is narrow.
const NARROW: f64 = 1e-9;

const LOG1P: PerLane = PerLane { name: "log1p", function: |x, _, _| libm::log1p(x) };
const EXPM1: PerLane = PerLane { name: "expm1", function: |x, _, _| libm::expm1(x) };
/// The quantile of an exponential distribution with this rate, cut off at `width`.
const DISTANCE: PerLane = PerLane {
    name: "cut exponential",
    function: |at, rate, width| match rate * width {
        fall if fall < 1e-100 => at * width,
        fall => -libm::log1p(at * libm::expm1(-fall)) / rate,
    },
};

pub(super) struct Narrow<N> {
    /// The trials whose truncation is narrow.
    pub mask: N,
    bounds: [N; 2],
    /// Whether `low` is the bound that is nearer to the centre.
    starts_low: N,
    /// The size of that bound's score.
    nearest: N,
    sd: N,
    is_logarithmic: bool,
}

impl<N: Copy> Narrow<N> {
    /// From the bounds and their scores. Gives `None` if no trial's truncation is narrow.
    pub fn between<A: Drawing<Number = N>>(
        on: &mut A,
        bounds: [N; 2],
        [least, most]: [N; 2],
        sd: N,
        is_logarithmic: bool,
    ) -> Option<Self> {
        let (zero, one) = (on.constant(0.0), on.constant(1.0));
        let below = on.binary(Sub, zero, most);
        // It is negative if the bounds hold the centre, where scores keep their digits.
        let nearest = on.binary(Max, least, below);
        // Far out in a tail, nearly all values lie within a few times this of the bound.
        let (decay, width) = (on.binary(Div, one, nearest), on.binary(Sub, most, least));
        let (span, limit) = (on.binary(Min, decay, width), with_constant(on, Mul, nearest, NARROW));
        let conditions = [
            on.compare(Less, zero, nearest),
            compared_with(on, LessOrEqual, nearest, f64::MAX),
            on.compare(Less, bounds[0], bounds[1]),
        ];
        let is_short = on.compare(Less, span, limit);
        let mask = conditions.into_iter().fold(is_short, |all, condition| on.logic(And, all, condition));
        let starts_low = on.compare(Less, zero, least);
        on.may_be_narrow(mask).then_some(Self { mask, bounds, starts_low, nearest, sd, is_logarithmic })
    }

    pub fn quantile<A: Drawing<Number = N>>(&self, on: &mut A, at: N) -> N {
        let Self { bounds: [low, high], starts_low, nearest, sd, .. } = *self;
        let mut width = on.binary(Sub, high, low);
        if self.is_logarithmic {
            let growth = on.binary(Div, width, low);
            width = on.per_lane(LOG1P, [growth; 3]);
        }
        let one = on.constant(1.0);
        let (rest, rate) = (on.binary(Sub, one, at), on.binary(Div, nearest, sd));
        let share = on.select(starts_low, at, rest);
        let up = on.per_lane(DISTANCE, [share, rate, width]);
        let down = with_constant(on, Mul, up, -1.0);
        let (start, mut offset) = (on.select(starts_low, low, high), on.select(starts_low, up, down));
        if self.is_logarithmic {
            let growth = on.per_lane(EXPM1, [offset; 3]);
            offset = on.binary(Mul, start, growth);
        }
        on.binary(Add, start, offset)
    }
}
