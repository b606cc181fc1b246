//! How each distribution makes a number from its parameters and one random word. Frozen.
//!
//! The formulas are written once, over [`Arithmetic`]. The reference works them out, and the vector tier
//! writes them to its tape.

use super::narrow::Narrow;
use super::numpy_distributions::NumpyDistribution;
use super::{Arithmetic, Binary, Drawing, Logic, PerLane, Quantile, Relation, Unary};
use crate::model::diagnostic::{Fallible, fault};
use crate::random::keyed_word;
use crate::random::samplers::{self, normal_cdf, unit};
use Binary::{Add, Div, Max, Min, Mul, Pow, Sub};
use Logic::{And, Or};
use Relation::{Equal, Less, LessOrEqual};

/// The most that any distribution has.
pub(in crate::model) const MOST_PARAMETERS: usize = 9;

/// A weight may be negative by this share of the total, as rounding makes `1 - 0.9 - 0.1`. It then counts as 0.
pub(in crate::model) const NEGLIGIBLE_WEIGHT: f64 = 1e-12;

/// The distributions that take the whole word, as they are not drawn by a formula of a uniform number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model) enum Sampler {
    /// A whole number below a count that is too large for a uniform number.
    Below,
    Beta,
    Binomial,
    Gamma,
    Geometric,
    Poisson,
}

impl Sampler {
    pub fn apply(self, word: u64, a: f64, b: f64) -> f64 {
        match self {
            Self::Below => below(word, a as u128) as f64,
            Self::Beta => samplers::beta(word, a, b),
            Self::Binomial => samplers::binomial(word, a, b),
            Self::Gamma => samplers::gamma(word, a),
            Self::Geometric => samplers::geometric(word, a),
            Self::Poisson => samplers::poisson(word, a),
        }
    }
}

/// A whole number from 0 to `count - 1`, for a count from 1 to 2^64.
#[inline]
pub(in crate::model) fn below(word: u64, count: u128) -> u64 {
    if count <= 1 << 32 {
        return (unit(word) * count as u64 as f64) as u64;
    }
    // With a second word the fraction has 128 bits, so even the largest count is all but unbiased.
    let carry = (u128::from(keyed_word(word, 0)) * count) >> 64;
    ((u128::from(word) * count + carry) >> 64) as u64
}

/// The first earlier variable of a copula with which this one has a correlation of 1 or −1, and whether it is −1.
pub(in crate::model) fn perfect_partner(factor: &[Vec<f64>], row: usize) -> Option<(usize, bool)> {
    let is_multiple =
        |other: &Vec<f64>, sign: f64| other.iter().zip(&factor[row]).all(|(a, b)| (a * sign - b).abs() < 1e-9);
    let candidates = if factor[row][row] == 0.0 { &factor[..row] } else { &[] };
    let partner = candidates.iter().position(|other| is_multiple(other, 1.0) || is_multiple(other, -1.0))?;
    Some((partner, is_multiple(&factor[partner], -1.0)))
}

/// Uniform numbers whose normal scores are the rows of `factor` times independent ones.
pub(in crate::model) fn copula<A: Drawing>(on: &mut A, factor: &[Vec<f64>]) -> Fallible<Vec<A::Number>> {
    const CDF: PerLane =
        PerLane { name: "normal_cdf", function: |z, _, _| normal_cdf(z).clamp(1e-300, 1.0_f64.next_down()) };
    let (mut scores, mut uniforms) = (Vec::new(), Vec::new());
    for (index, row) in factor.iter().enumerate() {
        let uniform = on.uniform()?;
        scores.push(on.unary(Unary::NormalQuantile, uniform));
        // Going through the normal score and back would change the last digits.
        if let Some((partner, is_opposite)) = perfect_partner(factor, index) {
            let one = on.constant(1.0);
            let opposite = on.binary(Sub, one, uniforms[partner]);
            let opposite = with_constant(on, Min, opposite, 1.0_f64.next_down());
            uniforms.push(if is_opposite { opposite } else { uniforms[partner] });
            continue;
        }
        let mut sum = on.constant(0.0);
        for (&weight, &score) in row.iter().zip(&scores) {
            let term = with_constant(on, Mul, score, weight);
            sum = on.binary(Add, sum, term);
        }
        uniforms.push(if uniforms.is_empty() { uniform } else { on.per_lane(CDF, [sum; 3]) });
    }
    Ok(uniforms)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model) enum Distribution {
    Beta,
    Binomial,
    /// The helper, which takes the variable's own mean and sd, or two percentiles.
    EstimatedLognormal,
    EstimatedNormal,
    ExponentialByMean,
    ExponentialByRate,
    Gamma,
    /// NumPy's, which takes a shape or a scale of 0.
    GammaOrZero,
    Geometric,
    Lognormal,
    Normal,
    Numpy(NumpyDistribution),
    Pareto,
    Pert,
    Poisson,
    Triangle,
    /// `random.triangular`, whose order is low, high, mode.
    TriangularModeLast,
    Uniform,
    Unit,
    Weibull,
}

impl Distribution {
    pub fn gives_whole_numbers(self) -> bool {
        matches!(
            self,
            Self::Binomial | Self::Geometric | Self::Poisson | Self::Numpy(NumpyDistribution::NegativeBinomial)
        )
    }

    /// Whether `None` for this parameter is the same as leaving it out.
    pub fn takes_none(self, parameter: usize) -> bool {
        match self {
            Self::EstimatedNormal | Self::EstimatedLognormal => true,
            Self::TriangularModeLast => parameter == 2,
            _ => parameter == 3,
        }
    }

    /// `given` has the arguments in the order of the function's parameters.
    #[inline]
    pub fn draw<A: Drawing>(self, on: &mut A, given: &[Option<A::Number>; MOST_PARAMETERS]) -> Fallible<A::Number> {
        let (zero, one) = (on.constant(0.0), on.constant(1.0));
        let [first, second, third, fourth, ..] = *given;
        match self {
            Self::Unit => on.uniform(),
            Self::Uniform => {
                let (low, uniform) = (first.unwrap_or(zero), on.uniform()?);
                let width = on.binary(Sub, second.unwrap_or(one), low);
                Ok(scaled(on, uniform, low, width))
            }
            Self::Normal | Self::Lognormal => {
                let sd = at_least_zero(on, second.unwrap_or(one), "the standard deviation cannot be negative")?;
                let uniform = on.uniform()?;
                let score = on.unary(Unary::NormalQuantile, uniform);
                let normal = scaled(on, score, first.unwrap_or(zero), sd);
                Ok(if self == Self::Lognormal { on.unary(Unary::Exp, normal) } else { normal })
            }
            Self::ExponentialByMean => {
                let mean = at_least_zero(on, first.unwrap_or(one), "the scale cannot be negative")?;
                let standard = exponential(on)?;
                Ok(on.binary(Mul, standard, mean))
            }
            Self::ExponentialByRate => {
                let size = on.unary(Unary::Abs, first.unwrap_or(one));
                positive(on, size, "the rate cannot be zero; it is one over the mean")?;
                let standard = exponential(on)?;
                Ok(on.binary(Div, standard, first.unwrap_or(one)))
            }
            Self::Weibull => {
                let shape = positive(on, second.unwrap_or(one), "the shape, beta, must be above 0")?;
                let (standard, exponent) = (exponential(on)?, on.binary(Div, one, shape));
                let power = on.binary(Pow, standard, exponent);
                Ok(on.binary(Mul, first.unwrap_or(one), power))
            }
            Self::Pareto => {
                let shape = positive(on, first.unwrap_or(one), "alpha must be above 0")?;
                let standard = exponential(on)?;
                let logarithm = on.binary(Div, standard, shape);
                Ok(on.unary(Unary::Exp, logarithm))
            }
            Self::Gamma => {
                let shape = positive(on, first.unwrap_or(one), "the shape must be above 0")?;
                let scale = positive(on, second.unwrap_or(one), "the scale must be above 0")?;
                let standard = on.sample(Sampler::Gamma, shape, zero)?;
                Ok(on.binary(Mul, standard, scale))
            }
            Self::GammaOrZero => {
                let shape = at_least_zero(on, first.unwrap_or(one), "the shape cannot be negative")?;
                let scale = at_least_zero(on, second.unwrap_or(one), "the scale cannot be negative")?;
                let is_zero = compared_with(on, Less, shape, f64::MIN_POSITIVE);
                let (shape, scale) = (on.select(is_zero, one, shape), on.select(is_zero, zero, scale));
                let standard = on.sample(Sampler::Gamma, shape, zero)?;
                Ok(on.binary(Mul, standard, scale))
            }
            Self::Beta => {
                let a = positive(on, first.unwrap_or(one), "both shapes must be above 0")?;
                let b = positive(on, second.unwrap_or(one), "both shapes must be above 0")?;
                on.sample(Sampler::Beta, a, b)
            }
            Self::Poisson => {
                let mean = within(on, first.unwrap_or(one), [0.0, 1e15], "the mean must be from 0 to 10^15")?;
                on.sample(Sampler::Poisson, mean, zero)
            }
            Self::Binomial => {
                let half = on.constant(0.5);
                let count = within(on, first.unwrap_or(one), [0.0, 1e15], "n must be from 0 to 10^15")?;
                let whole = on.unary(Unary::Floor, count);
                let is_whole = on.compare(Equal, whole, count);
                on.require(is_whole, "n must be a whole number; round it with round() or int()")?;
                let chance = within(on, second.unwrap_or(half), [0.0, 1.0], "p must be from 0 to 1")?;
                on.sample(Sampler::Binomial, count, chance)
            }
            Self::Geometric => {
                let chance = within(on, first.unwrap_or(one), [1e-14, 1.0], "p must be from 10^-14 to 1")?;
                on.sample(Sampler::Geometric, chance, zero)
            }
            Self::TriangularModeLast => {
                let (a, b) = (first.unwrap_or(zero), second.unwrap_or(one));
                let (low, high, sum) = (on.binary(Min, a, b), on.binary(Max, a, b), on.binary(Add, a, b));
                let points = [low, third.unwrap_or(with_constant(on, Mul, sum, 0.5)), high];
                in_order(
                    on,
                    points,
                    "the mode must lie between low and high; the order is triangular(low, high, mode)",
                )?;
                let uniform = on.uniform()?;
                Ok(on.triangle(points, uniform))
            }
            Self::Triangle | Self::Pert => {
                let points = [first, second, third].map(|point| point.unwrap_or(zero));
                in_order(on, points, "the three points must be in the order low, mode, high")?;
                if self == Self::Pert {
                    return pert(on, points, fourth);
                }
                let uniform = uniform_or(on, fourth)?;
                Ok(on.triangle(points, uniform))
            }
            Self::Numpy(distribution) => distribution.draw(on, [first, second]),
            Self::EstimatedNormal => estimated(on, given, false),
            Self::EstimatedLognormal => estimated(on, given, true),
        }
    }
}

pub(super) fn with_constant<A: Drawing>(on: &mut A, operation: Binary, a: A::Number, b: f64) -> A::Number {
    let b = on.constant(b);
    on.binary(operation, a, b)
}

pub(super) fn compared_with<A: Drawing>(on: &mut A, relation: Relation, a: A::Number, b: f64) -> A::Number {
    let b = on.constant(b);
    on.compare(relation, a, b)
}

/// `origin + scale * x`
#[inline]
pub(super) fn scaled<A: Drawing>(on: &mut A, x: A::Number, origin: A::Number, scale: A::Number) -> A::Number {
    let product = on.binary(Mul, scale, x);
    on.binary(Add, product, origin)
}

#[inline]
fn in_order<A: Drawing>(on: &mut A, [low, middle, high]: [A::Number; 3], rule: &'static str) -> Fallible {
    let (above, below) = (on.compare(LessOrEqual, low, middle), on.compare(LessOrEqual, middle, high));
    let both = on.logic(And, above, below);
    on.require(both, rule)
}

#[inline]
pub(super) fn within<A: Drawing>(
    on: &mut A,
    x: A::Number,
    [low, high]: [f64; 2],
    rule: &'static str,
) -> Fallible<A::Number> {
    let points = [on.constant(low), x, on.constant(high)];
    in_order(on, points, rule).map(|()| x)
}

#[inline]
pub(super) fn at_least_zero<A: Drawing>(on: &mut A, x: A::Number, rule: &'static str) -> Fallible<A::Number> {
    within(on, x, [0.0, f64::MAX], rule)
}

pub(super) fn positive<A: Drawing>(on: &mut A, x: A::Number, rule: &'static str) -> Fallible<A::Number> {
    within(on, x, [f64::MIN_POSITIVE, f64::MAX], rule)
}

fn uniform_or<A: Drawing>(on: &mut A, at: Option<A::Number>) -> Fallible<A::Number> {
    match at {
        Some(at) => within(on, at, [0.0, 1.0], "`at` must be from 0 to 1"),
        None => on.uniform(),
    }
}

/// With mean 1. It grows with the uniform number, so that paired runs move together.
pub(super) fn exponential<A: Drawing>(on: &mut A) -> Fallible<A::Number> {
    let (one, uniform) = (on.constant(1.0), on.uniform()?);
    let rest = on.binary(Sub, one, uniform);
    let logarithm = on.unary(Unary::Ln, rest);
    Ok(with_constant(on, Mul, logarithm, -1.0))
}

#[inline(always)]
pub(in crate::model) fn triangle<A: Arithmetic>(
    on: &mut A,
    [low, mode, high]: [A::Number; 3],
    uniform: A::Number,
) -> A::Number {
    let (width, rise, fall) = (on.binary(Sub, high, low), on.binary(Sub, mode, low), on.binary(Sub, high, mode));
    let (from_low, one) = (on.binary(Mul, uniform, width), on.constant(1.0));
    let is_rising = on.compare(Less, from_low, rise);
    let rest = on.binary(Sub, one, uniform);
    let (rising_area, falling_area) = (on.binary(Mul, width, rise), on.binary(Mul, width, fall));
    let (rising, falling) = (on.binary(Mul, uniform, rising_area), on.binary(Mul, rest, falling_area));
    let square = on.select(is_rising, rising, falling);
    let distance = on.unary(Unary::Sqrt, square);
    let (up, down) = (on.binary(Add, low, distance), on.binary(Sub, high, distance));
    on.select(is_rising, up, down)
}

/// A beta distribution from low to high, whose mean is (low + 4 mode + high) / 6.
fn pert<A: Drawing>(on: &mut A, [low, mode, high]: [A::Number; 3], at: Option<A::Number>) -> Fallible<A::Number> {
    let [zero, one, four, six] = [0.0, 1.0, 4.0, 6.0].map(|value| on.constant(value));
    let (width, rise) = (on.binary(Sub, high, low), on.binary(Sub, mode, low));
    at_least_zero(on, width, "low and high must be finite")?;
    let (is_point, share) = (on.compare(Equal, width, zero), on.binary(Div, rise, width));
    let share = on.select(is_point, zero, share);
    let a = scaled(on, share, one, four);
    let b = on.binary(Sub, six, a);
    let standard = match at {
        Some(_) => uniform_or(on, at).map(|at| on.quantile(Quantile::Beta, [at, a, b]))?,
        None => on.sample(Sampler::Beta, a, b)?,
    };
    Ok(scaled(on, standard, low, width))
}

/// The helpers `normal` and `lognormal`.
fn estimated<A: Drawing>(
    on: &mut A,
    given: &[Option<A::Number>; MOST_PARAMETERS],
    is_logarithmic: bool,
) -> Fallible<A::Number> {
    let [.., low, high, at] = *given;
    let (centre, sd) = centre_and_sd(on, given, is_logarithmic)?;
    let uniform = match at {
        Some(at) => {
            let inside = [f64::MIN_POSITIVE, 1.0_f64.next_down()];
            let ends = [low.map_or(inside[0], |_| 0.0), high.map_or(inside[1], |_| 1.0)];
            within(on, at, ends, "`at` must be above 0 and below 1; it may be 0 with `low=`, and 1 with `high=`")?;
            let at = with_constant(on, Max, at, inside[0]);
            with_constant(on, Min, at, inside[1])
        }
        None => on.uniform()?,
    };
    let outer = |on: &mut A, normal| if is_logarithmic { on.unary(Unary::Exp, normal) } else { normal };
    if low.is_none() && high.is_none() {
        let score = on.unary(Unary::NormalQuantile, uniform);
        let normal = scaled(on, score, centre, sd);
        return Ok(outer(on, normal));
    }
    let (low, high) = (low.unwrap_or(on.constant(f64::NEG_INFINITY)), high.unwrap_or(on.constant(f64::INFINITY)));
    let low = if is_logarithmic { with_constant(on, Max, low, 0.0) } else { low };
    let [least, most] = [low, high].map(|mut bound| {
        if is_logarithmic {
            bound = on.unary(Unary::Ln, bound);
        }
        let distance = on.binary(Sub, bound, centre);
        let size = on.unary(Unary::Abs, sd);
        on.binary(Div, distance, size)
    });
    // With an sd of 0, the scores are infinite, and unequal only if the bounds hold the mean.
    let has_room = on.compare(Less, least, most);
    let narrow = Narrow::between(on, [low, high], [least, most], sd, is_logarithmic);
    let has_room = narrow.as_ref().map_or(has_room, |narrow| on.logic(Or, has_room, narrow.mask));
    on.require(has_room, "nothing of this distribution lies between `low` and `high`; `low` must be below `high`")?;
    let score = on.quantile(Quantile::TruncatedNormal, [uniform, least, most]);
    let normal = scaled(on, score, centre, sd);
    let mut value = outer(on, normal);
    if let Some(narrow) = narrow {
        let precise = narrow.quantile(on, uniform);
        value = on.select(narrow.mask, precise, value);
    }
    if let Some(at) = at {
        let zero = on.constant(0.0);
        let has_spread = on.compare(Less, zero, sd);
        for (end, bound) in [(0.0, low), (1.0, high)] {
            let is_end = compared_with(on, Equal, at, end);
            let is_bound = on.logic(And, is_end, has_spread);
            value = on.select(is_bound, bound, value);
        }
    }
    // Rounding must not carry a value past a bound.
    let value = on.binary(Max, value, low);
    Ok(on.binary(Min, value, high))
}

/// Those of the normal distribution behind a helper.
fn centre_and_sd<A: Drawing>(
    on: &mut A,
    given: &[Option<A::Number>; MOST_PARAMETERS],
    is_logarithmic: bool,
) -> Fallible<(A::Number, A::Number)> {
    const LOG1P: PerLane = PerLane { name: "log1p", function: |x, _, _| libm::log1p(x) };
    let (mut ends, score) = match given[..6] {
        [Some(mean), Some(sd), None, None, None, None] => {
            at_least_zero(on, sd, "the standard deviation cannot be negative")?;
            if !is_logarithmic {
                return Ok((mean, sd));
            }
            positive(on, mean, "a lognormal variable is positive, so its mean must be above 0")?;
            let ratio = on.binary(Div, sd, mean);
            let square = on.binary(Mul, ratio, ratio);
            let variance = on.per_lane(LOG1P, [square; 3]);
            let (logarithm, half) = (on.unary(Unary::Ln, mean), with_constant(on, Mul, variance, 0.5));
            return Ok((on.binary(Sub, logarithm, half), on.unary(Unary::Sqrt, variance)));
        }
        [None, None, Some(low), Some(high), None, None] => ([low, high], 1.281_551_565_544_600_4),
        [None, None, None, None, Some(low), Some(high)] => ([low, high], 1.644_853_626_951_472_2),
        _ => {
            let fault = fault!("this distribution needs exactly one pair of values");
            return Err(fault.help("give a mean and an sd, or `p10=` and `p90=`, or `p5=` and `p95=`"));
        }
    };
    let is_ordered = on.compare(LessOrEqual, ends[0], ends[1]);
    on.require(is_ordered, "the lower percentile cannot be above the higher one")?;
    if is_logarithmic {
        positive(on, ends[0], "a lognormal variable is positive, so its percentiles must be above 0")?;
        ends = ends.map(|end| on.unary(Unary::Ln, end));
    }
    let (sum, width) = (on.binary(Add, ends[0], ends[1]), on.binary(Sub, ends[1], ends[0]));
    Ok((with_constant(on, Mul, sum, 0.5), with_constant(on, Div, width, 2.0 * score)))
}
