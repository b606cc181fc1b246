//! The distributions that only NumPy has, as formulas of the other draws. Frozen.

use super::distributions::{at_least_zero, compared_with, exponential, positive, scaled, with_constant, within};
use super::{Binary, Drawing, Relation, Sampler, Unary};
use crate::model::diagnostic::Fallible;
use Binary::{Add, Div, Mul, Pow, Sub};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model) enum NumpyDistribution {
    ChiSquare,
    Gumbel,
    Laplace,
    Logistic,
    /// NumPy's `pareto`, which starts at 0.
    Lomax,
    NegativeBinomial,
    Rayleigh,
    StudentT,
    /// With a scale of 1.
    Weibull,
}

impl NumpyDistribution {
    pub(super) fn draw<A: Drawing>(self, on: &mut A, [first, second]: [Option<A::Number>; 2]) -> Fallible<A::Number> {
        let (zero, one) = (on.constant(0.0), on.constant(1.0));
        let shape = first.unwrap_or(one);
        let located = |on: &mut A, standard: fn(&mut A, A::Number) -> A::Number| {
            let scale = at_least_zero(on, second.unwrap_or(one), "the scale cannot be negative")?;
            let uniform = on.uniform()?;
            let value = standard(on, uniform);
            Ok(scaled(on, value, first.unwrap_or(zero), scale))
        };
        match self {
            Self::Gumbel => located(on, gumbel),
            Self::Laplace => located(on, laplace),
            Self::Logistic => located(on, logistic),
            Self::ChiSquare => chi_square(on, shape),
            Self::StudentT => {
                let uniform = on.uniform()?;
                let (score, squares) = (on.unary(Unary::NormalQuantile, uniform), chi_square(on, shape)?);
                let variance = on.binary(Div, squares, shape);
                let sd = on.unary(Unary::Sqrt, variance);
                Ok(on.binary(Div, score, sd))
            }
            Self::Weibull => {
                positive(on, shape, "the shape must be above 0")?;
                let (standard, exponent) = (exponential(on)?, on.binary(Div, one, shape));
                Ok(on.binary(Pow, standard, exponent))
            }
            Self::Lomax => {
                positive(on, shape, "the shape must be above 0")?;
                let standard = exponential(on)?;
                let logarithm = on.binary(Div, standard, shape);
                Ok(exp_minus_one(on, logarithm))
            }
            Self::Rayleigh => {
                let scale = at_least_zero(on, shape, "the scale cannot be negative")?;
                let standard = exponential(on)?;
                let square = with_constant(on, Mul, standard, 2.0);
                let root = on.unary(Unary::Sqrt, square);
                Ok(on.binary(Mul, root, scale))
            }
            // A Poisson number whose mean is a gamma number.
            Self::NegativeBinomial => {
                positive(on, shape, "n must be above 0")?;
                let chance = within(on, second.unwrap_or(one), [1e-300, 1.0], "p must be above 0 and at most 1")?;
                let (rest, standard) = (on.binary(Sub, one, chance), on.sample(Sampler::Gamma, shape, zero)?);
                let odds = on.binary(Div, rest, chance);
                let mean = on.binary(Mul, standard, odds);
                within(on, mean, [0.0, 1e15], "n is too large, or p too small, for a count up to 10^15")?;
                on.sample(Sampler::Poisson, mean, zero)
            }
        }
    }
}

fn chi_square<A: Drawing>(on: &mut A, freedom: A::Number) -> Fallible<A::Number> {
    positive(on, freedom, "the degrees of freedom must be above 0")?;
    let (shape, zero) = (with_constant(on, Mul, freedom, 0.5), on.constant(0.0));
    let standard = on.sample(Sampler::Gamma, shape, zero)?;
    Ok(with_constant(on, Mul, standard, 2.0))
}

fn gumbel<A: Drawing>(on: &mut A, uniform: A::Number) -> A::Number {
    (0..2).fold(uniform, |x, _| {
        let logarithm = on.unary(Unary::Ln, x);
        with_constant(on, Mul, logarithm, -1.0)
    })
}

fn laplace<A: Drawing>(on: &mut A, uniform: A::Number) -> A::Number {
    let (one, is_low) = (on.constant(1.0), compared_with(on, Relation::Less, uniform, 0.5));
    let rest = on.binary(Sub, one, uniform);
    let tail = on.select(is_low, uniform, rest);
    let both_tails = with_constant(on, Mul, tail, 2.0);
    let below = on.unary(Unary::Ln, both_tails);
    let above = with_constant(on, Mul, below, -1.0);
    on.select(is_low, below, above)
}

fn logistic<A: Drawing>(on: &mut A, uniform: A::Number) -> A::Number {
    let one = on.constant(1.0);
    let rest = on.binary(Sub, one, uniform);
    let odds = on.binary(Div, uniform, rest);
    on.unary(Unary::Ln, odds)
}

/// For an `x` from 0 on, to a relative 10^−12. Near 0, where subtracting would lose digits, it takes the series.
fn exp_minus_one<A: Drawing>(on: &mut A, x: A::Number) -> A::Number {
    let zero = on.constant(0.0);
    let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0].into_iter().fold(zero, |sum, coefficient| {
        let sum = with_constant(on, Add, sum, coefficient);
        on.binary(Mul, sum, x)
    });
    let (power, is_small) = (on.unary(Unary::Exp, x), compared_with(on, Relation::Less, x, 1e-3));
    let difference = with_constant(on, Sub, power, 1.0);
    on.select(is_small, series, difference)
}
