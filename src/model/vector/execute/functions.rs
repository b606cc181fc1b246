//! The costly operations from registers to a register.

use super::arithmetic::lanes;
use super::registers::{Others, is_set};
use crate::model::library::{Binary, Quantile, Sampler, Unary};
use crate::model::vector::tape::{Action, Op};
use crate::random::{functions, samplers};
use crate::simd::{Kernel, Simd};

pub struct Function<'a> {
    pub op: &'a Op,
    pub out: &'a mut [f64],
    pub others: Others<'a>,
    pub failed: &'a [f64],
}

/// The actions that [`Function`] takes.
macro_rules! costly {
    () => {
        Action::Unary(Unary::Cos | Unary::Exp | Unary::Ln | Unary::NormalQuantile | Unary::Sin)
            | Action::Binary(Binary::Pow)
            | Action::Quantile(_)
            | Action::Sample(_)
            | Action::PerLane(_)
    };
}
pub(super) use costly;

impl Kernel for Function<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { op, out, others, failed } = self;
        let (a, b) = (others.input(op.inputs[0]), others.input(op.inputs[1]));
        let (c, d) = (others.input(op.inputs[2]), others.input(op.inputs[3]));
        match op.action {
            Action::Unary(Unary::Cos) => functions::cos_each(a, out),
            Action::Unary(Unary::Exp) => functions::exp_each(a, out),
            Action::Unary(Unary::Ln) => functions::ln_each(a, out),
            Action::Unary(Unary::NormalQuantile) => samplers::normal_quantile_each(a, out),
            Action::Unary(Unary::Sin) => functions::sin_each(a, out),
            Action::Binary(Binary::Pow) => functions::pow_each(a, b, out),
            Action::Quantile(Quantile::Beta) => samplers::beta_quantile_each(a, b, c, out),
            Action::Quantile(Quantile::TruncatedNormal) => samplers::truncated_normal_quantile_each(a, b, c, out),
            Action::Sample(Sampler::Gamma) => samplers::gamma_each(bytemuck::cast_slice(b), c, out),
            Action::Sample(Sampler::Beta) => samplers::beta_each(bytemuck::cast_slice(b), c, d, out),
            Action::Sample(sampler) => {
                lane_by_lane(&|word, a, b| sampler.apply(word.to_bits(), a, b), [a, b, c, d], failed, out);
            }
            Action::PerLane(operation) => lane_by_lane(&operation.function, [a, b, c, d], failed, out),
            _ => {}
        }
    }
}

fn lane_by_lane(
    function: &impl Fn(f64, f64, f64) -> f64,
    [mask, a, b, c]: [&[f64]; 4],
    failed: &[f64],
    out: &mut [f64],
) {
    lanes!(out[i] = if is_set(mask[i]) && !is_set(failed[i]) { function(a[i], b[i], c[i]) } else { 0.0 });
}
