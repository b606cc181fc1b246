//! The draws that are written in Python: NumPy's with arrays, and SciPy's.

use crate::samplers::{Cdf, assert_follows, checksum, counts, sample_on, smooth, truncated, whole};
use crate::{file, outputs};
use montecarlo::internal::Sampling;
use montecarlo::internal::model::{Program, Tier};
use statrs::distribution::{
    Beta, Binomial, ChiSquared, Exp, Gamma, Geometric, Hypergeometric, Laplace, LogNormal, NegativeBinomial, Normal,
    Pareto, Poisson, StudentsT, Triangular, Uniform, Weibull,
};

/// Each call, with its distribution function and the checksum of its first 1,024 values. Never change a checksum.
fn cases() -> Vec<(&'static str, Cdf, u32)> {
    let normal = |mean, sd| smooth(Normal::new(mean, sd));
    let table = |chances: [f64; 3]| -> Cdf { Box::new(move |x| chances[x as usize]) };
    vec![
        ("rng.normal([0, 3], [[1], [2]])[1, 1]", normal(3.0, 2.0), 3577450798),
        ("np.random.randn(2, 2).sum()", normal(0.0, 2.0), 3038098026),
        ("rng.integers(1, [3, 6], endpoint=True)[1]", whole(1, 6), 2221857695),
        ("rng.choice(3, 2, p=[0.1, 0.2, 0.7])[1]", table([0.1, 0.3, 1.0]), 4265296109),
        ("rng.choice(3, 2, False, [0.5, 0.25, 0.25])[1]", table([1.0 / 3.0, 2.0 / 3.0, 1.0]), 3614737103),
        ("np.random.choice([4, 5, 6, 7], 3, replace=False)[2]", whole(4, 7), 896433278),
        ("rng.permutation(5)[0]", whole(0, 4), 405614663),
        ("rng.permutation(np.arange(6).reshape(3, 2))[0, 0] // 2", whole(0, 2), 1887118198),
        ("rng.hypergeometric(13, 39, 5)", counts(Hypergeometric::new(52, 13, 5)), 2038888666),
        ("rng.hypergeometric(60, 40, 97)", counts(Hypergeometric::new(100, 60, 97)), 475604497),
        ("(rng.hypergeometric(8 * 10**8, 8 * 10**8, 8 * 10**8) - 4e8) / 1e4", normal(0.0, 1.0), 4117007733),
        ("rng.hypergeometric(3, 10**9 - 4, 5 * 10**8)", counts(Binomial::new(0.5, 3)), 2567723508),
        ("rng.multinomial(20, [0.2, 0.5, 0.3])[1]", counts(Binomial::new(0.5, 20)), 1316468318),
        ("rng.multinomial(10**9, [0.5, 0.5 - 3e-9, 3e-9])[2]", counts(Poisson::new(3.0)), 3277738310),
        ("rng.dirichlet([1, 2.5, 4])[1]", smooth(Beta::new(2.5, 5.0)), 402954825),
        ("rng.dirichlet([1e-8, 2e-8, 7e-8]).argmax()", table([0.1, 0.3, 1.0]), 1707273672),
        ("rng.multivariate_normal([1, 2], [[4, -1], [-1, 7]]).sum()", normal(3.0, 3.0), 1474400541),
        ("rng.multivariate_normal([0, 0, 1], [[1, 2, 0], [2, 4, 0], [0, 0, 16]]).sum()", normal(1.0, 5.0), 3301974355),
        ("stats.norm.rvs(3, 2)", normal(3.0, 2.0), 2478628287),
        ("stats.t(4, 1, 2).rvs(2)[1]", smooth(StudentsT::new(1.0, 2.0, 4.0)), 3783790044),
        ("stats.t.ppf(rng.random(), 3)", smooth(StudentsT::new(0.0, 1.0, 3.0)), 2632492536),
        ("stats.uniform.rvs(2, 3, random_state=rng)", smooth(Uniform::new(2.0, 5.0)), 1544720280),
        ("stats.expon.rvs(scale=4)", smooth(Exp::new(0.25)), 3867581397),
        ("stats.lognorm.rvs(0.5, scale=math.e)", smooth(LogNormal::new(1.0, 0.5)), 21538946),
        ("stats.gamma.rvs(a=2.5, scale=4)", smooth(Gamma::new(2.5, 0.25)), 352336035),
        ("stats.beta.rvs(0.5, 2)", smooth(Beta::new(0.5, 2.0)), 2625816209),
        ("stats.chi2.rvs(3)", smooth(ChiSquared::new(3.0)), 669306910),
        ("stats.triang.rvs(0.25, 1, 8)", smooth(Triangular::new(1.0, 9.0, 3.0)), 1760804211),
        ("stats.truncnorm.rvs(-0.5, 3, 5, 2)", truncated(normal(5.0, 2.0), 4.0, 11.0), 4170081613),
        ("stats.weibull_min.rvs(1.5, scale=3)", smooth(Weibull::new(1.5, 3.0)), 1049778565),
        ("stats.pareto.rvs(2.5, scale=2)", smooth(Pareto::new(2.0, 2.5)), 444596900),
        ("stats.lomax.rvs(2.5, 1)", smooth(Pareto::new(1.0, 2.5)), 3477155176),
        ("stats.laplace.rvs(3, 2)", smooth(Laplace::new(3.0, 2.0)), 1456715566),
        ("stats.gumbel_r.rvs()", Box::new(|x| (-(-x).exp()).exp()), 728265663),
        ("stats.logistic.rvs()", Box::new(|x| 1.0 / (1.0 + (-x).exp())), 1217763640),
        ("stats.rayleigh.rvs()", Box::new(|x| 1.0 - (-x * x / 2.0).exp()), 1690328752),
        ("stats.bernoulli.rvs(0.3)", counts(Binomial::new(0.3, 1)), 2600868196),
        ("stats.binom(20, 0.7).rvs()", counts(Binomial::new(0.7, 20)), 1608845297),
        ("stats.poisson.rvs(mu=4)", counts(Poisson::new(4.0)), 2085439116),
        ("stats.geom.rvs(0.1)", counts(Geometric::new(0.1)), 2719462233),
        ("stats.nbinom.rvs(2.5, 0.3)", counts(NegativeBinomial::new(2.5, 0.3)), 1272296400),
        ("stats.hypergeom.rvs(52, 13, 5)", counts(Hypergeometric::new(52, 13, 5)), 2038888666),
        ("stats.randint.rvs(1, 7)", whole(1, 6), 3634870424),
    ]
}

#[test]
fn draws_follow_their_distributions() {
    for (call, cdf, _) in cases() {
        for sampling in [Sampling::Random, Sampling::Sobol] {
            assert_follows(sample_on(Tier::Auto, sampling, call, 1 << 12), &cdf, &format!("{call}, {sampling:?}"));
        }
    }
}

#[test]
fn draws_are_pinned() {
    let pinned: Vec<u32> = cases().iter().map(|case| case.2).collect();
    for tier in [Tier::Reference, Tier::Auto] {
        assert_eq!(cases().iter().map(|case| checksum(tier, Sampling::Random, case.0)).collect::<Vec<_>>(), pinned);
    }
}

#[test]
fn extreme_parameters_give_their_limits() {
    for holds in [
        "rng.hypergeometric(0, 5, 3) == 0 == rng.hypergeometric(5, 5, 0) == rng.hypergeometric(10**9 - 1, 1, 10**9) % (10**9 - 1)",
        "rng.multinomial(10**15, [1e-300, 1, 0])[1] == 10**15 + rng.multinomial(0, [0.5, 0.5]).sum()",
        "abs(rng.dirichlet([1e-300, 1e-300]).sum() - 1) < 1e-15 > abs(rng.dirichlet([1e-300, 1e300])[1] - 1)",
        "np.ptp(rng.multivariate_normal([0, 0], np.full((2, 2), 1e-300))) < 1e-160",
        "sorted(rng.choice(3, 3, False, [1e-300, 1, 1e-300])) == [0, 1, 2] and len(set(rng.choice(10**15, 3, False))) == 3",
        "len(rng.permutation(0)) == 0 == len(rng.choice([], 0)) == rng.standard_t(1, (0, 3)).size",
    ] {
        assert!(sample_on(Tier::Auto, Sampling::Random, holds, 256).iter().all(|&value| value == 1.0), "{holds}");
    }
}

#[test]
fn an_array_takes_the_numbers_that_a_loop_would() {
    for (array, single) in [
        ("rng.lognormal(1, 2, 3)[2]", "[rng.lognormal(1, 2) for _ in range(3)][2]"),
        ("rng.choice([5, 7, 9], 2)[1]", "[rng.choice([5, 7, 9]) for _ in range(2)][1]"),
        ("np.random.randint(1, 7, (2, 2))[1, 0]", "[np.random.randint(1, 7) for _ in range(3)][2]"),
    ] {
        assert_eq!(checksum(Tier::Auto, Sampling::Random, array), checksum(Tier::Auto, Sampling::Random, single));
    }
}

#[test]
fn each_call_in_the_model_is_one_site() {
    let model = file(
        "import numpy as np
from scipy.stats import norm
rng, cost = np.random.default_rng(), norm(5, 1)
def trial():
    shares = rng.dirichlet([1, 2, 3])
    first = cost.rvs(3)
    second = norm.rvs(size=3)
    order = np.random.permutation(3)
    return shares @ (first + second)[order]
",
    );
    let program = Program::compile(&model, Tier::Auto).unwrap();
    let sites: Vec<_> = program.sites().iter().map(|site| (&*site.name, site.line)).collect();
    assert_eq!(sites, [("shares", 5), ("first", 6), ("second", 7), ("order", 8)]);
    assert!(outputs(&model).is_ok());
}
