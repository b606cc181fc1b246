//! The costly operations from registers to a register.

use super::registers::{Files, Source, lanes, split};
use crate::model::vector::tape::Place;
use crate::random::{functions, samplers};
use crate::simd::{Kernel, Simd};

/// A function that works on whole rows of floats.
#[derive(Clone, Copy)]
pub enum RowFunction {
    Cos,
    Exp,
    Ln,
    NormalQuantile,
    Sin,
    Pow,
    BetaQuantile,
    TruncatedNormalQuantile,
    /// Of a word and a shape.
    Gamma,
    /// Of a word and two shapes.
    Beta,
    /// Of a word and a mean.
    Poisson,
}

pub struct OnRows<'a, 'f> {
    pub files: &'a mut Files<'f>,
    pub function: RowFunction,
    pub output: Place,
    /// It may not need them all.
    pub arguments: [Place; 3],
}

impl Kernel for OnRows<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, _: S) {
        let Self { files, function, output, arguments } = self;
        let (out, others) = split(files.floats, output, if output.is_uniform { 1 } else { files.groups });
        let (a, b, c) = (others.row(arguments[0]), others.row(arguments[1]), others.row(arguments[2]));
        match function {
            RowFunction::Cos => functions::cos_each(a, out),
            RowFunction::Exp => functions::exp_each(a, out),
            RowFunction::Ln => functions::ln_each(a, out),
            RowFunction::NormalQuantile => samplers::normal_quantile_each(a, out),
            RowFunction::Sin => functions::sin_each(a, out),
            RowFunction::Pow => functions::pow_each(a, b, out),
            RowFunction::BetaQuantile => samplers::beta_quantile_each(a, b, c, out),
            RowFunction::TruncatedNormalQuantile => samplers::truncated_normal_quantile_each(a, b, c, out),
            RowFunction::Gamma => samplers::gamma_each(bytemuck::cast_slice(a), b, out),
            RowFunction::Beta => samplers::beta_each(bytemuck::cast_slice(a), b, c, out),
            RowFunction::Poisson => samplers::poisson_each(bytemuck::cast_slice(a), b, out),
        }
    }
}

/// Calls a function in the masked lanes, but for those that have been handed back. The others get 0.
#[inline(never)]
pub fn lane_by_lane(
    files: &mut Files<'_>,
    out: Place,
    [active, failed]: [Place; 2],
    arguments: [Place; 3],
    function: impl Fn(f64, f64, f64) -> f64,
) {
    let registers = files.registers();
    let (masks, arguments) =
        ([active, failed].map(|mask| registers.input::<i32>(mask)), arguments.map(|x| registers.input::<f64>(x)));
    for (group, out) in registers.row(out).iter().enumerate() {
        let ([active, failed], [a, b, c]) = (masks.map(|mask| mask.group(group)), arguments.map(|x| x.group(group)));
        out.set(lanes!(|lane| if active[lane] & !failed[lane] < 0 {
            function(a[lane], b[lane], c[lane])
        } else {
            0.0
        }));
    }
}
