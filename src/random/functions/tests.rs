use super::*;
use crate::random::keyed_word;
use crate::random::samplers::unit;
use crate::simd::{Kernel, Level, Simd};
use std::f64::consts::{E, FRAC_PI_2, PI};

const SPECIAL: [f64; 14] =
    [0.0, 5e-324, 1e-310, 1e-300, 0.5, 1.0, 2.0, 3.0, 709.7, 745.0, 1e15 + 1.0, 1e300, f64::INFINITY, f64::NAN];

fn special() -> impl Iterator<Item = f64> + Clone {
    SPECIAL.into_iter().flat_map(|value| [value, -value])
}

fn spread(key: u64, low: f64, high: f64) -> impl Iterator<Item = f64> {
    (0..50_000).map(move |index| low + (high - low) * unit(keyed_word(key, index)))
}

fn any_bits(key: u64) -> impl Iterator<Item = f64> {
    (0..50_000).map(move |index| f64::from_bits(keyed_word(key, index)))
}

/// 1,000 values: most from `low` to `high`, with special and arbitrary ones among them.
pub fn with_garbage(key: u64, low: f64, high: f64) -> Vec<f64> {
    let mut values: Vec<_> = spread(key, low, high).take(1_000).collect();
    for (index, value) in (0..).zip(any_bits(key).take(40).chain(special())) {
        values[(keyed_word(!key, index) % 700) as usize] = value;
    }
    values
}

/// The bits of the values, with all NaNs alike.
pub fn bits(values: impl IntoIterator<Item = f64>) -> Vec<u64> {
    values.into_iter().map(|value| if value.is_nan() { u64::MAX } else { value.to_bits() }).collect()
}

/// Two results that are each within 1 ulp of the truth are neighbours at worst.
fn agree(ours: f64, theirs: f64) -> bool {
    let exact = theirs == 0.0 || theirs.is_infinite();
    ours.is_nan() && theirs.is_nan() || ours.to_bits().abs_diff(theirs.to_bits()) <= u64::from(!exact)
}

#[test]
fn functions_of_one_number_agree_with_libm() {
    type Pair = (fn(f64) -> f64, fn(f64) -> f64);
    let pairs: [Pair; 4] = [(exp, libm::exp), (ln, libm::log), (sin, libm::sin), (cos, libm::cos)];
    for (index, (ours, theirs)) in pairs.into_iter().enumerate() {
        let ranges = [2.0, 750.0, 70_000.0].into_iter().flat_map(|size| spread(1, -size, size));
        let quarters = (0..45_000).map(|count| f64::from(count) * FRAC_PI_2);
        for x in ranges.chain(quarters).chain(any_bits(2)).chain(special()) {
            assert!(agree(ours(x), theirs(x)), "function {index} of {x:e}: {:e}, not {:e}", ours(x), theirs(x));
        }
    }
}

#[test]
fn powers_agree_with_libm() {
    let pairs = spread(1, 0.0, 4.0)
        .zip(spread(2, -30.0, 30.0))
        .chain(spread(3, 0.9, 1.1).zip(spread(4, -5_000.0, 5_000.0)))
        .chain(spread(5, -50.0, 50.0).zip(spread(6, -200.0, 200.0).map(f64::round)))
        .chain(any_bits(7).zip(spread(8, -2.0, 2.0)))
        .chain(any_bits(9).zip(any_bits(10)))
        .chain(special().flat_map(|x| special().map(move |y| (x, y))));
    for (x, y) in pairs {
        assert!(agree(pow(x, y), libm::pow(x, y)), "{x:e} ^ {y:e}: {:e}, not {:e}", pow(x, y), libm::pow(x, y));
    }
}

#[test]
fn familiar_values_are_exact() {
    assert_eq!([exp(0.0), exp(1.0), ln(1.0), ln(E)], [1.0, E, 0.0, 1.0]);
    assert_eq!([sin(0.0), sin(FRAC_PI_2), cos(0.0), cos(PI)], [0.0, 1.0, 1.0, -1.0]);
    assert_eq!([pow(2.0, 10.0), pow(1.5, 3.0), pow(-2.0, 3.0), pow(9.0, 0.5)], [1024.0, 3.375, -8.0, 3.0]);
    assert_eq!([pow(10.0, -1.0), pow(10.0, -2.0), pow(27.0, 1.0 / 3.0), pow(4.0, 1.5)], [0.1, 0.01, 3.0, 8.0]);
    for x in spread(1, 0.0, 1e6) {
        assert_eq!([pow(x, 0.0), pow(x, 0.5), pow(x, 1.0), pow(x, 2.0)], [1.0, x.sqrt(), x, x * x]);
    }
}

#[test]
fn whole_powers_that_a_float_can_hold_are_exact() {
    for base in 2..200_000_u64 {
        let powers = (1..).map_while(|y| Some((y, base.checked_pow(y).filter(|&power| power <= 1 << 53)?)));
        for (y, power) in powers {
            assert_eq!(pow(base as f64, f64::from(y)), power as f64, "{base} ^ {y}");
        }
    }
}

struct OnSlices<'a>(&'a [f64], &'a [f64]);

impl Kernel for OnSlices<'_> {
    type Output = [Vec<f64>; 5];

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Self::Output {
        let mut out = std::array::from_fn(|_| vec![0.0; self.0.len()]);
        exp_each(self.0, &mut out[0]);
        ln_each(self.0, &mut out[1]);
        sin_each(self.0, &mut out[2]);
        cos_each(self.0, &mut out[3]);
        pow_each(self.0, self.1, &mut out[4]);
        out
    }
}

#[test]
fn slices_get_the_same_bits_on_every_level() {
    let (x, y) = (with_garbage(1, -1.0, 20.0), with_garbage(2, -9.0, 9.0));
    let mut expected = [exp, ln, sin, cos].map(|function| bits(x.iter().copied().map(function))).to_vec();
    expected.push(bits(x.iter().zip(&y).map(|(&x, &y)| pow(x, y))));
    for level in Level::available() {
        assert_eq!(level.run(OnSlices(&x, &y)).map(bits).as_slice(), expected, "{}", level.name());
    }
}

/// A checksum of the bits of many results.
pub fn checksum(values: impl IntoIterator<Item = f64>) -> u32 {
    crc32fast::hash(bytemuck::cast_slice(&bits(values)))
}

#[test]
fn results_are_pinned() {
    let functions = [exp, ln, sin, cos, |x| pow(x, 7.3 - x)];
    assert_eq!(
        functions.map(|function| checksum(spread(1, 0.0, 20.0).map(function))),
        [3484682034, 611411907, 3497384053, 1178745871, 2699539581]
    );
}
