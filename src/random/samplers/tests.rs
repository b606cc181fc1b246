use super::*;
use crate::random::functions::tests::{bits, checksum, with_garbage};
use crate::random::keyed_word;
use crate::simd::{Kernel, Level, Simd};
use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF, Gamma, Geometric, Poisson};

const DRAWS: u64 = 100_000;
const INFINITY: f64 = f64::INFINITY;

fn sample(sampler: impl Fn(u64) -> f64) -> Vec<f64> {
    (0..DRAWS).map(|index| sampler(keyed_word(301, index))).collect()
}

/// Compares the sample's distribution function with the true one at 500 of its values. Kolmogorov's
/// limit is passed by chance once in 10,000 times.
fn assert_follows(name: &str, sampler: impl Fn(u64) -> f64, cdf: impl Fn(f64) -> f64) {
    let mut values = sample(sampler);
    assert!(values.iter().all(|value| value.is_finite()), "{name}");
    values.sort_by(f64::total_cmp);
    for &value in values.iter().step_by(200) {
        let share = values.partition_point(|&other| other <= value) as f64 / DRAWS as f64;
        assert!((share - cdf(value)).abs() < 2.23 / (DRAWS as f64).sqrt(), "{name} at {value}: {share}");
    }
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / values.len() as f64)
}

/// A quantile function at the middles of equal steps, whose averages are nearly exact.
fn on_grid(quantile: impl Fn(f64) -> f64) -> Vec<f64> {
    (0..DRAWS).map(|step| quantile((step as f64 + 0.5) / DRAWS as f64)).collect()
}

#[test]
fn a_unit_number_is_the_middle_of_its_step() {
    for word in [0, 4_095, 4_096, 1 << 63, u64::MAX, keyed_word(1, 1)] {
        assert_eq!(unit(word), ((word >> 12) as f64 + 0.5) / (1_u64 << 52) as f64);
        assert_eq!(unit(!word), 1.0 - unit(word));
    }
}

#[test]
fn the_normal_quantile_inverts_the_distribution_far_into_the_tail() {
    let tail = (1..3_000).map(|tenths| 10_f64.powf(f64::from(-tenths) / 10.0));
    for u in tail.chain(sample(unit)) {
        let z = normal_quantile(u);
        assert!((normal_cdf(z) / u - 1.0).abs() < 2e-15 * (1.0 + z * z), "{u}");
    }
    assert!((normal_quantile(0.975) - 1.959_963_984_540_054).abs() < 1e-15);
    assert!((normal_cdf(-std::f64::consts::SQRT_2) - 0.078_649_603_5).abs() < 1e-10);
    assert_eq!([0.0, 0.5, 1.0].map(normal_quantile), [-INFINITY, 0.0, INFINITY]);
    assert_eq!(normal_quantile(unit(0)), -normal_quantile(unit(u64::MAX)));
    assert!([-0.1, 1.1, f64::NAN].into_iter().all(|u| normal_quantile(u).is_nan()));
}

#[test]
fn truncated_quantiles_invert_the_distribution() {
    for (low, high) in [(-INFINITY, INFINITY), (-1.0, 2.0), (0.0, INFINITY), (5.0, 5.5), (24.9, 30.0), (25.0, 25.1)] {
        for u in [1e-9, 0.01, 0.3, 0.5, 0.99, 1.0 - 1e-9] {
            let z = truncated_normal_quantile(u, low, high);
            let share = (normal_cdf(-low) - normal_cdf(-z)) / (normal_cdf(-low) - normal_cdf(-high));
            assert!((share - u).abs() < 1e-12, "{low} {high} {u}");
            assert!((truncated_normal_quantile(1.0 - u, -high, -low) + z).abs() < 1e-7, "{low} {high} {u}");
        }
    }
}

#[test]
fn remote_tails_have_their_known_means() {
    for (low, excess) in [(38.0, 0.026_279), (1_000.0, 0.000_999_998)] {
        let (mean, _) = mean_and_variance(&on_grid(|u| truncated_normal_quantile(u, low, INFINITY) - low));
        assert!((mean / excess - 1.0).abs() < 3e-5, "{low}: {mean}");
    }
}

#[test]
fn truncated_quantiles_stay_within_any_bounds() {
    let sizes = [0.0, 1e-300, 1e-20, 1.0, 24.0, 25.0, 40.0, 1e9, 1e200, f64::MAX, INFINITY];
    let bounds = sizes.into_iter().flat_map(|size| [size, -size]);
    for (low, high) in bounds.clone().flat_map(|low| bounds.clone().map(move |high| (low, high))) {
        for u in [1e-300, unit(0), 0.4, unit(u64::MAX)] {
            let z = truncated_normal_quantile(u, low, high);
            assert!(if low > high { z.is_nan() } else { low <= z && z <= high }, "{u} {low} {high}: {z}");
            assert!(z.is_finite() || low >= high, "{u} {low} {high}");
        }
    }
    assert!((truncated_normal_quantile(0.75, -1e-20, 1e-20) / 5e-21 - 1.0).abs() < 1e-14);
}

#[test]
fn gamma_numbers_follow_their_distribution() {
    for shape in [0.02, 0.5, 0.999, 1.0, 2.5, 100.0] {
        let exact = Gamma::new(shape, 1.0).unwrap();
        // statrs takes values near 0 for 0. There, the first term of the series is enough.
        let cdf = |x: f64| if x < 1e-10 { x.powf(shape) / libm::tgamma(shape + 1.0) } else { exact.cdf(x) };
        assert_follows(&format!("gamma {shape}"), |word| gamma(word, shape), cdf);
    }
    for shape in [1e9, 1e18] {
        assert_follows("huge gamma", |word| (gamma(word, shape) - shape) / f64::sqrt(shape), normal_cdf);
    }
    assert_eq!([gamma(1, 1e-300), gamma(1, f64::MAX)], [0.0, f64::MAX]);
}

#[test]
fn beta_numbers_follow_their_distribution() {
    for (a, b) in [(0.5, 0.5), (0.3, 4.0), (2.0, 0.7), (1.0, 1.0), (2.0, 5.0), (300.0, 20.0)] {
        let exact = Beta::new(a, b).unwrap();
        assert_follows(&format!("beta {a} {b}"), |word| beta(word, a, b), |x| exact.cdf(x));
    }
}

#[test]
fn extreme_beta_shapes_keep_their_mean_and_variance() {
    for (a, b) in [(0.001, 0.001), (1e-320, 3e-320), (1e-5, 1e-4), (1e308, 1e308)] {
        let (mean, variance) = mean_and_variance(&sample(|word| beta(word, a, b)));
        let exact = 1.0 / (1.0 + b / a);
        assert!((mean - exact).abs() < 0.006, "{a} {b}: {mean}");
        assert!((variance - exact * (1.0 - exact) / (a + b + 1.0)).abs() < 0.003, "{a} {b}: {variance}");
    }
    let (_, variance) = mean_and_variance(&sample(|word| beta(word, 0.001, 0.001)));
    assert!((variance - 0.249_501).abs() < 0.000_15, "{variance}");
}

#[test]
fn beta_quantiles_invert_the_distribution() {
    let shapes = [1.0, 1.001, 1.8, 3.0, 4.2, 5.0];
    for (a, b) in shapes.into_iter().flat_map(|a| shapes.map(|b| (a, b))) {
        let exact = Beta::new(a, b).unwrap();
        for u in (1..200).map(|step| f64::from(step) / 200.0).chain([1e-12, 1.0 - 1e-12]) {
            assert!((exact.cdf(beta_quantile(u, a, b)) / u - 1.0).abs() < 1e-12, "{a} {b} {u}");
        }
        assert_eq!([0.0, 1.0].map(|u| beta_quantile(u, a, b)), [0.0, 1.0]);
    }
    assert!((beta_quantile(1e-300, 1.0, 5.0) / 2e-301 - 1.0).abs() < 1e-12);
    let (mean, variance) = mean_and_variance(&on_grid(|u| 7.8 + 0.2 * beta_quantile(u, 3.0, 3.0)));
    assert!((mean - 7.9).abs() < 1e-10 && (variance.sqrt() - 0.037_796_4).abs() < 1e-7);
}

#[test]
fn poisson_numbers_follow_their_distribution() {
    for mean in [1e-3, 1.0, 12.5, 29.99, 30.0, 77.7, 10_000.0] {
        let exact = Poisson::new(mean).unwrap();
        assert_follows(&format!("poisson {mean}"), |word| poisson(word, mean), |x| exact.cdf(x as u64));
    }
    assert_follows("huge poisson", |word| (poisson(word, 1e15) - 1e15) / 1e15_f64.sqrt(), normal_cdf);
    assert_eq!([0, u64::MAX].map(|word| poisson(word, 0.0)), [0.0; 2]);
    assert!((80.0..100.0).contains(&poisson(u64::MAX, 29.99)));
}

#[test]
fn binomial_numbers_follow_their_distribution() {
    for (n, p) in [(1, 0.5), (10, 0.3), (59, 0.5), (60, 0.5), (100, 0.99), (1_000, 0.7), (100_000, 0.000_4)] {
        let exact = Binomial::new(p, n).unwrap();
        assert_follows(&format!("binomial {n} {p}"), |word| binomial(word, n as f64, p), |x| exact.cdf(x as u64));
    }
    let n = (1_u64 << 53) as f64;
    assert_follows("huge binomial", |word| (binomial(word, n, 0.3) - 0.3 * n) / (0.21 * n).sqrt(), normal_cdf);
    for mean in [3.0, 50.0] {
        let exact = Poisson::new(mean).unwrap();
        assert_follows("rare successes", |word| binomial(word, n, mean / n), |x| exact.cdf(x as u64));
    }
    for word in [0, u64::MAX] {
        assert_eq!([binomial(word, 0.0, 0.4), binomial(word, 9.0, 0.0), binomial(word, 9.0, 1.0)], [0.0, 0.0, 9.0]);
    }
}

#[test]
fn geometric_numbers_follow_their_distribution() {
    for p in [1e-12, 0.01, 0.5, 0.999] {
        let exact = Geometric::new(p).unwrap();
        assert_follows(&format!("geometric {p}"), |word| geometric(word, p), |x| exact.cdf(x as u64));
    }
    assert_eq!([0, u64::MAX].map(|word| geometric(word, 1.0)), [1.0; 2]);
}

#[test]
fn senseless_parameters_give_nan() {
    for bad in [-1.0, INFINITY, -INFINITY, f64::NAN] {
        let continuous = [gamma(1, bad), beta(1, bad, 1.0), beta(1, 0.5, bad), beta_quantile(0.5, bad, 2.0)];
        let counts = [poisson(1, bad), binomial(1, bad, 0.5), binomial(1, 5.0, bad), geometric(1, bad)];
        assert!(continuous.into_iter().chain(counts).all(f64::is_nan), "{bad}");
    }
    assert!(gamma(1, 0.0).is_nan() && geometric(1, 0.0).is_nan());
}

#[test]
fn the_copula_gives_the_rank_correlations() {
    let mirrored = vec![vec![1.0, -1.0, 0.3], vec![-1.0, 1.0, -0.3], vec![0.3, -0.3, 1.0]];
    let general = vec![vec![1.0, 0.6, -0.2], vec![0.6, 1.0, 0.4], vec![-0.2, 0.4, 1.0]];
    for matrix in [vec![vec![1.0; 3]; 3], mirrored, general] {
        let factor = copula_factor(&matrix).unwrap();
        let uniform = |word: u64, row: usize| {
            let normals = (0..).map(|index| normal_quantile(unit(keyed_word(word, index))));
            normal_cdf(factor[row].iter().zip(normals).map(|(weight, z)| weight * z).sum())
        };
        for (row, column) in [(1, 0), (2, 0), (2, 1), (2, 2)] {
            let products = sample(|word| 12.0 * (uniform(word, row) - 0.5) * (uniform(word, column) - 0.5));
            assert!((mean_and_variance(&products).0 - matrix[row][column]).abs() < 0.012, "{matrix:?}");
        }
    }
}

#[test]
fn a_bad_matrix_is_refused_with_the_reason() {
    let cases: [(&[&[f64]], &str); 8] = [
        (&[], "empty"),
        (&[&[1.0, 0.5], &[0.5]], "row 2 has length 1"),
        (&[&[1.0, 0.5], &[0.4, 1.0]], "row 1, column 2 has 0.5 and row 2, column 1 has 0.4"),
        (&[&[1.0, 0.5], &[0.5, 0.0]], "ones on its diagonal"),
        (&[&[1.0, 60.0], &[60.0, 1.0]], "from -1 to 1, not 60"),
        (&[&[f64::NAN]], "from -1 to 1"),
        (&[&[1.0, 0.9, 0.9], &[0.9, 1.0, -0.9], &[0.9, -0.9, 1.0]], "impossible"),
        (&[&[1.0, 1.0, 0.1], &[1.0, 1.0, 0.2], &[0.1, 0.2, 1.0]], "impossible"),
    ];
    for (matrix, reason) in cases {
        let message = copula_factor(&matrix.iter().map(|row| row.to_vec()).collect::<Vec<_>>()).unwrap_err();
        assert!(message.contains(reason), "{message}");
    }
}

#[derive(Clone, Copy)]
struct OnSlices<'a> {
    words: &'a [u64],
    u: &'a [f64],
    a: &'a [f64],
    b: &'a [f64],
}

impl Kernel for OnSlices<'_> {
    type Output = [Vec<f64>; 6];

    #[inline(always)]
    fn run<S: Simd>(self, _: S) -> Self::Output {
        let Self { words, u, a, b } = self;
        let mut out = std::array::from_fn(|_| vec![0.0; u.len()]);
        normal_quantile_each(u, &mut out[0]);
        truncated_normal_quantile_each(u, a, b, &mut out[1]);
        gamma_each(words, a, &mut out[2]);
        beta_each(words, a, b, &mut out[3]);
        beta_quantile_each(u, a, b, &mut out[4]);
        poisson_each(words, a, &mut out[5]);
        out
    }
}

#[test]
fn slices_get_the_same_bits_on_every_level() {
    let words: Vec<_> = (2..1_000).map(|index| keyed_word(5, index)).chain([0, u64::MAX]).collect();
    let cases = [
        [with_garbage(1, 0.0, 1.0), with_garbage(2, 0.0, 5.0), with_garbage(3, 0.0, 5.0)],
        [with_garbage(4, 0.0, 0.05), with_garbage(5, 1.0, 5.0), with_garbage(6, 1.0, 5.0)],
        [with_garbage(7, 0.0, 1.0), vec![1.5; 1_000], vec![4.5; 1_000]],
        [with_garbage(8, 0.0, 1.0), with_garbage(9, 0.0, 90.0), vec![4.5; 1_000]],
        [with_garbage(10, 0.0, 1.0), vec![50.0; 1_000], vec![60.0; 1_000]],
    ];
    for [u, a, b] in &cases {
        let one = |sampler: &dyn Fn(usize) -> f64| bits((0..u.len()).map(sampler));
        let expected = [
            one(&|i| normal_quantile(u[i])),
            one(&|i| truncated_normal_quantile(u[i], a[i], b[i])),
            one(&|i| gamma(words[i], a[i])),
            one(&|i| beta(words[i], a[i], b[i])),
            one(&|i| beta_quantile(u[i], a[i], b[i])),
            one(&|i| poisson(words[i], a[i])),
        ];
        for level in Level::available() {
            assert_eq!(level.run(OnSlices { words: &words, u, a, b }).map(bits), expected, "{}", level.name());
        }
    }
}

#[test]
fn draws_are_pinned() {
    let samplers: [fn(u64) -> f64; 12] = [
        |word| normal_quantile(unit(word)),
        |word| truncated_normal_quantile(unit(word), -0.2, 3.0),
        |word| truncated_normal_quantile(unit(word), 38.0, INFINITY),
        |word| gamma(word, 0.4),
        |word| gamma(word, 3.0),
        |word| beta(word, 0.5, 2.0),
        |word| beta_quantile(unit(word), 1.8, 4.2),
        |word| poisson(word, 4.0),
        |word| poisson(word, 400.0),
        |word| binomial(word, 20.0, 0.7),
        |word| binomial(word, 2_000.0, 0.2),
        |word| geometric(word, 0.1),
    ];
    assert_eq!(
        samplers.map(|sampler| checksum(sample(sampler))),
        [
            453612270, 2500346256, 988352220, 180150301, 3014273867, 1253074685, 4121896459, 509668043, 2345653913,
            826462509, 3979169768, 1620236422
        ]
    );
}
