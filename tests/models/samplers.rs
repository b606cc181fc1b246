//! Every function that draws, as a model calls it.

use crate::tiers::always_true;
use crate::{assert_refused, definition, snippet};
use montecarlo::internal::model::{BATCH, Columns, DrawSource, Entry, Program, Tier};
use montecarlo::internal::{Level, Sampling};
use statrs::distribution::{
    Beta, Binomial, ChiSquared, ContinuousCDF, DiscreteCDF, DiscreteUniform, Exp, Gamma, Geometric, Laplace, LogNormal,
    NegativeBinomial, Normal, Pareto, Poisson, StudentsT, Triangular, Uniform, Weibull,
};

const PRELUDE: &str = "import math, random
import numpy as np
from scipy import stats
from montecarlo import *
rng = np.random.default_rng()
def shuffled(items):
    random.shuffle(items)
    return items
";

pub fn sample_on(tier: Tier, sampling: Sampling, expression: &str, trials: u64) -> Vec<f64> {
    let source = format!("{PRELUDE}def trial():\n    return {expression}\n");
    let program = Program::compile(&definition(&source, Entry::Function(Some("trial".into())), &[]), tier).unwrap();
    let draws = DrawSource::new(sampling).for_seed(301, program.sites().len());
    let (mut runner, mut columns) = (program.runner(Level::best()), Columns::default());
    let batch = |first| {
        runner.run(&draws, first..first + BATCH as u64, &mut columns, &|| false).unwrap();
        columns.columns[0].values.clone()
    };
    (0..trials).step_by(BATCH).flat_map(batch).collect()
}

fn sample(sampling: Sampling, expression: &str) -> Vec<f64> {
    sample_on(Tier::Auto, sampling, expression, 1 << 15)
}

pub type Cdf = Box<dyn Fn(f64) -> f64>;

pub fn smooth<E: std::fmt::Debug>(exact: Result<impl ContinuousCDF<f64, f64> + 'static, E>) -> Cdf {
    let exact = exact.unwrap();
    Box::new(move |x| exact.cdf(x))
}

pub fn counts<E: std::fmt::Debug>(exact: Result<impl DiscreteCDF<u64, f64> + 'static, E>) -> Cdf {
    let exact = exact.unwrap();
    Box::new(move |x| exact.cdf(x as u64))
}

pub fn whole(low: i64, high: i64) -> Cdf {
    Box::new(move |x| DiscreteUniform::new(low, high).unwrap().cdf(x as i64))
}

pub fn truncated(exact: Cdf, low: f64, high: f64) -> Cdf {
    Box::new(move |x| (exact(x) - exact(low)) / (exact(high) - exact(low)))
}

/// Each call, with its distribution function and the checksum of its first 1,024 values. Never change a checksum.
fn cases() -> Vec<(&'static str, Cdf, u32)> {
    let weighted = || -> Cdf { Box::new(|x| [0.1, 0.3, 1.0][x as usize]) };
    // A lognormal variable with a mean of 10 and an sd of 5 has a logarithm with this variance.
    let spread = 1.25_f64.ln();
    vec![
        ("random.random()", smooth(Uniform::new(0.0, 1.0)), 791968657),
        ("random.uniform(-2, 5)", smooth(Uniform::new(-2.0, 5.0)), 1378007860),
        ("random.randint(-3, 17)", whole(-3, 17), 3333524642),
        ("random.randint(0, 10**15)", whole(0, 1_000_000_000_000_000), 1255287847),
        ("random.randrange(0, 30, 3) // 3", whole(0, 9), 2422932870),
        ("random.getrandbits(5)", whole(0, 31), 198819523),
        ("random.choice([1, 2, 3])", whole(1, 3), 3686838610),
        ("random.choices([0, 1, 2], [1, 2, 7], k=2)[1]", weighted(), 4265296109),
        ("random.sample(range(9), 4)[3]", whole(0, 8), 590907075),
        ("shuffled([1, 2, 3, 4, 5])[1]", whole(1, 5), 264240876),
        ("random.gauss(3, 2)", smooth(Normal::new(3.0, 2.0)), 2478628287),
        ("random.normalvariate(-1, 0.5)", smooth(Normal::new(-1.0, 0.5)), 3853689228),
        ("random.lognormvariate(1, 0.5)", smooth(LogNormal::new(1.0, 0.5)), 3808412331),
        ("random.expovariate(4)", smooth(Exp::new(4.0)), 3999521039),
        ("random.triangular(1, 9, 2)", smooth(Triangular::new(1.0, 9.0, 2.0)), 4037237394),
        ("random.betavariate(0.5, 2)", smooth(Beta::new(0.5, 2.0)), 2625816209),
        ("random.gammavariate(2.5, 4)", smooth(Gamma::new(2.5, 0.25)), 352336035),
        ("random.weibullvariate(3, 1.5)", smooth(Weibull::new(1.5, 3.0)), 1049778565),
        ("random.paretovariate(2.5)", smooth(Pareto::new(1.0, 2.5)), 3477155176),
        ("random.binomialvariate(20, 0.7)", counts(Binomial::new(0.7, 20)), 1608845297),
        ("np.random.rand()", smooth(Uniform::new(0.0, 1.0)), 791968657),
        ("np.random.randn()", smooth(Normal::new(0.0, 1.0)), 292183417),
        ("np.random.randint(1, 7)", whole(1, 6), 3634870424),
        ("rng.integers(1, 7, endpoint=True)", whole(1, 7), 3747337150),
        ("rng.exponential(4)", smooth(Exp::new(0.25)), 3867581397),
        ("rng.poisson(4)", counts(Poisson::new(4.0)), 2085439116),
        ("rng.poisson(400)", counts(Poisson::new(400.0)), 567447112),
        ("rng.binomial(2000, 0.2)", counts(Binomial::new(0.2, 2_000)), 2249823757),
        ("rng.geometric(0.1)", counts(Geometric::new(0.1)), 2719462233),
        ("rng.triangular(1, 8, 9)", smooth(Triangular::new(1.0, 9.0, 8.0)), 1852105425),
        ("rng.gamma(0.7)", smooth(Gamma::new(0.7, 1.0)), 4115292315),
        ("rng.choice(3, p=[0.1, 0.2, 0.7])", weighted(), 708390367),
        ("rng.chisquare(3)", smooth(ChiSquared::new(3.0)), 669306910),
        ("rng.chisquare(0.05) ** 0.025", Box::new(|x| ChiSquared::new(0.05).unwrap().cdf(x.powi(40))), 1752960273),
        ("(rng.chisquare(2e14) - 2e14) / 2e7", smooth(Normal::new(0.0, 1.0)), 866226978),
        ("rng.standard_t(4)", smooth(StudentsT::new(0.0, 1.0, 4.0)), 771847768),
        ("rng.standard_t(0.2)", smooth(StudentsT::new(0.0, 1.0, 0.2)), 2751658494),
        ("rng.standard_t(1e300)", smooth(Normal::new(0.0, 1.0)), 292183417),
        ("rng.weibull(0.05)", smooth(Weibull::new(0.05, 1.0)), 1750978124),
        ("rng.weibull(500)", smooth(Weibull::new(500.0, 1.0)), 2487339667),
        ("rng.gumbel(3, 2)", Box::new(|x| (-((3.0 - x) / 2.0).exp()).exp()), 638288441),
        ("rng.logistic(3, 2)", Box::new(|x| 1.0 / (1.0 + ((3.0 - x) / 2.0).exp())), 3611100059),
        ("rng.laplace(3, 2)", smooth(Laplace::new(3.0, 2.0)), 1456715566),
        ("rng.rayleigh(2)", Box::new(|x| 1.0 - (-x * x / 8.0).exp()), 3424886851),
        ("rng.pareto(0.1) + 1", smooth(Pareto::new(1.0, 0.1)), 3614216482),
        ("rng.pareto(1000) + 1", smooth(Pareto::new(1.0, 1000.0)), 1319153956),
        ("rng.pareto(1e20) * 1e20", smooth(Exp::new(1.0)), 1548366772),
        ("rng.negative_binomial(2.5, 0.3)", counts(NegativeBinomial::new(2.5, 0.3)), 1272296400),
        ("rng.negative_binomial(0.05, 1e-6)", counts(NegativeBinomial::new(0.05, 1e-6)), 1727122467),
        ("rng.negative_binomial(1e12, 1 - 4e-12)", counts(Poisson::new(4.0)), 1448374172),
        ("rng.standard_gamma(0.7)", smooth(Gamma::new(0.7, 1.0)), 4115292315),
        ("rng.standard_exponential() * 4", smooth(Exp::new(0.25)), 3867581397),
        ("np.random.RandomState().random_sample()", smooth(Uniform::new(0.0, 1.0)), 791968657),
        ("dice(3, 6)[2]", whole(1, 6), 923199700),
        ("normal(p10=-1.2815515655, p90=1.2815515655)", smooth(Normal::new(0.0, 1.0)), 3299855535),
        ("normal(5, 2, low=4, high=11)", truncated(smooth(Normal::new(5.0, 2.0)), 4.0, 11.0), 4170081613),
        ("lognormal(10, 5)", smooth(LogNormal::new(10_f64.ln() - spread / 2.0, spread.sqrt())), 1715618530),
        ("lognormal(p5=0.1, p95=10, high=3)", truncated(smooth(LogNormal::new(0.0, 1.399_872)), 0.0, 3.0), 847230084),
        ("pert(0, 0.25, 1)", smooth(Beta::new(2.0, 4.0)), 3042011405),
        ("pert(0, 0.25, 1, at=random.random())", smooth(Beta::new(2.0, 4.0)), 1395881403),
        ("triangle(1, 3, 9)", smooth(Triangular::new(1.0, 9.0, 3.0)), 840688404),
        ("correlated(0.6)[1]", smooth(Uniform::new(0.0, 1.0)), 2628905258),
    ]
}

/// Kolmogorov's limit is passed by chance once in 10,000 times.
pub fn assert_follows(mut values: Vec<f64>, cdf: &Cdf, name: &str) {
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    for &value in values.iter().step_by(values.len() / 160) {
        let share = values.partition_point(|&other| other <= value) as f64 / count;
        assert!((share - cdf(value)).abs() < 2.23 / count.sqrt(), "{name}, at {value}: {share}");
    }
}

#[test]
fn draws_follow_their_distributions() {
    for (call, cdf, _) in cases() {
        for sampling in [Sampling::Random, Sampling::Sobol] {
            assert_follows(sample(sampling, call), &cdf, &format!("{call}, {sampling:?}"));
        }
    }
}

pub fn checksum(tier: Tier, sampling: Sampling, expression: &str) -> u32 {
    let values = sample_on(tier, sampling, expression, 1_024);
    crc32fast::hash(&values.into_iter().flat_map(f64::to_le_bytes).collect::<Vec<_>>())
}

#[test]
fn draws_are_pinned() {
    let pinned: Vec<u32> = cases().iter().map(|case| case.2).collect();
    for tier in [Tier::Reference, Tier::Auto] {
        assert_eq!(cases().iter().map(|case| checksum(tier, Sampling::Random, case.0)).collect::<Vec<_>>(), pinned);
        let past_the_last_dimension = "sum(random.random() * random.gauss() for _ in range(520))";
        assert_eq!(checksum(tier, Sampling::Sobol, past_the_last_dimension), 320624459);
    }
}

#[test]
fn known_means_come_out() {
    let four = "sum(random.uniform(-3**0.5, 3**0.5) for _ in range(4))";
    let angle = "random.uniform(-math.pi, math.pi)";
    let cases = [
        ("sum(sorted(dice(4, 6))[1:])".into(), 15_869.0 / 1_296.0),
        ("normal(4, 1) < normal(2, 1)".into(), 0.078_649_603_5),
        (format!("{four} ** 2"), 4.0),
        (format!("{four} <= 3.879407"), 0.975),
        ("random.betavariate(0.001, 0.001)".into(), 0.5),
        ("(random.betavariate(0.001, 0.001) - 0.5) ** 2".into(), 0.249_501),
        ("pert(7.8, 7.9, 8)".into(), 7.9),
        ("(pert(7.8, 7.9, 8) - 7.9) ** 2".into(), 0.037_796_4 * 0.037_796_4),
        ("normal(0, 1, low=38)".into(), 38.026_279),
        ("lognormal(p5=1, p95=10)".into(), 4.040_013),
        ("12 * math.prod([u - 0.5 for u in correlated(0.6)])".into(), 0.6),
        (format!("math.sin({angle}) * (1 + 0.1 * {angle} ** 4) + 7 * math.sin({angle}) ** 2"), 3.5),
    ];
    for (expression, exact) in cases {
        for sampling in [Sampling::Random, Sampling::Sobol] {
            let values = sample(sampling, &expression);
            let count = values.len() as f64;
            let mean = values.iter().sum::<f64>() / count;
            let error = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>().sqrt() / count;
            assert!((mean - exact).abs() < 4.0 * error, "{expression}, {sampling:?}: {mean} ± {error}");
        }
    }
}

#[test]
fn extreme_parameters_give_their_limits() {
    for holds in [
        "random.gauss(3, 0) == lognormal(3, 0) // 0.999 == pert(3, 3, 3) == triangle(3, 3, 3) == random.triangular(3, 3)",
        "1 <= pert(1, 1, 2) <= 2 <= pert(2, 3, 3) <= 3 <= triangle(3, 3, 4) <= 4",
        "-1001 < normal(0, 1, high=-1000) <= -1000",
        "5 <= lognormal(1, 0.01, low=5, high=5.000001) <= 5.000001",
        "0 <= random.betavariate(1e-300, 1e-300) <= 1",
        "0 <= random.gammavariate(1e-300, 1) < 1e-9",
        "abs(rng.poisson(1e15) - 10**15) < 10**9",
        "abs(rng.binomial(10**15, 0.5) - 5 * 10**14) < 10**9",
        "rng.poisson(0) == rng.binomial(0, 0.5) == rng.binomial(9, 0) == rng.geometric(1) - 1 == 0",
        "random.randint(-2**62 * 2, 2**62 - 1 + 2**62) != 0",
        "random.choices([1, 2, 3], [0, 1e-300, 0])[0] == 2",
        "random.choices([1, 2, 3], [-3e-17, random.random(), 1 - 0.9 - 0.1])[0] == 2",
        "random.choices([1, 2, 3], cum_weights=[0.1 + 0.2, 0.3, 0.3])[0] == 1",
        "800 < rng.binomial(1e4, 0.1) < 1200",
        "rng.gamma(0, 2) == rng.gamma(2, 0) == 0 == rng.gamma(random.randint(0, 1)) * 0",
        "normal(0, 1, high=50, at=1) == 50 == lognormal(3, 1, low=50, at=0) == normal(50, 0, high=60, at=1)",
        "normal(0, 1, low=-3, high=3, at=random.randint(0, 1)) in (-3, 3)",
    ] {
        for tier in [Tier::Reference, Tier::Auto] {
            assert!(sample_on(tier, Sampling::Random, holds, 4_096).iter().all(|&value| value == 1.0), "{holds}");
        }
    }
}

#[test]
fn a_perfect_correlation_is_exact() {
    always_true(&[
        "u, v = correlated(1)\nu == v",
        "u, v = correlated(-1)\nv == 1 - u, u + v == 1",
        "a, b, c, d = correlated([[1, .3, .3, -.3], [.3, 1, 1, -1], [.3, 1, 1, -1], [-.3, -1, -1, 1]])\nb == c, d == 1 - b, a != b",
    ]);
}

#[test]
fn a_very_narrow_truncation_keeps_its_shape() {
    let flat = || smooth(Uniform::new(0.0, 1.0));
    for (expression, cdf) in [
        ("normal(1e9, 1e9, low=0, high=1e-6) * 1e6", flat()),
        ("normal(-1e9, 1e9, low=0, high=1e-20) * 1e20", flat()),
        ("normal(random.choice([5, -5, 0]), 1, low=0, high=1e-15) * 1e15", flat()),
        ("(lognormal(1e30, 1e30, low=1, high=1 + 2**-40) - 1) * 2**40", flat()),
        ("normal(-1e9, 1, low=0) * 1e9", smooth(Exp::new(1.0))),
        ("normal(1e9, 1, high=0) * -1e9", smooth(Exp::new(1.0))),
    ] {
        let mut values = sample_on(Tier::Vector, Sampling::Random, expression, 8_192);
        assert_eq!(values, sample_on(Tier::Reference, Sampling::Random, expression, 8_192), "{expression}");
        values.sort_by(f64::total_cmp);
        for (rank, &value) in values.iter().enumerate() {
            assert!((cdf(value) - rank as f64 / 8_192.0).abs() < 0.02, "{expression}: {value} at {rank}");
        }
    }
}

#[test]
fn impossible_parameters_are_refused() {
    for (call, reason) in [
        ("lognormal(p5=0, p95=10)", "above 0"),
        ("lognormal(-1, 1)", "above 0"),
        ("normal(0, -1)", "negative"),
        ("normal(0, 1, low=2, high=1)", "`low` must be below `high`"),
        ("normal(p10=2, p90=1)", "percentile"),
        ("pert(1, 5, 3)", "order"),
        ("normal(0, 1, low=0, at=1)", "1 with `high=`"),
        ("random.binomialvariate(2.5, 0.5)", "whole number"),
        ("random.gammavariate(0, 2)", "above 0"),
        ("random.choices([1, 2], [1, -1e-6])[0]", "negative"),
        (
            "correlated([[1, -0.5, -0.5], [-0.5, 1, -0.5], [-0.5, -0.5, 1]])[0]",
            "beyond what a Gaussian copula can reach",
        ),
        ("random.betavariate(0, 1)", "above 0"),
        ("random.expovariate(0)", "zero"),
        ("random.binomialvariate(5, 1.5)", "from 0 to 1"),
        ("correlated([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]])[0]", "impossible"),
    ] {
        assert_refused(&snippet(call), &[reason]);
    }
}
