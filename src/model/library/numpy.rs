//! NumPy's rows of the table.

use super::numpy_distributions::NumpyDistribution;
use super::table::Rows;
use super::{Behaviour, Core, Distribution, Library, Math, Pick};

const fn formula(distribution: NumpyDistribution) -> Behaviour {
    Behaviour::Distribution(Distribution::Numpy(distribution))
}

pub(super) const NUMPY: Rows = &[
    ("abs", "x /", Behaviour::Core(Core::Abs)),
    ("log", "x /", Behaviour::Math(Math::Log)),
    ("maximum", "x1 x2 /", Behaviour::Math(Math::Maximum)),
    ("minimum", "x1 x2 /", Behaviour::Math(Math::Minimum)),
];

/// In both `numpy.random` and its generators.
pub(super) const NUMPY_DRAWS: Rows = &[
    ("beta", "a b", Behaviour::Distribution(Distribution::Beta)),
    ("binomial", "n p", Behaviour::Distribution(Distribution::Binomial)),
    ("chisquare", "df", formula(NumpyDistribution::ChiSquare)),
    ("choice", "a * p? replace?", Behaviour::Pick(Pick::NumpyChoice)),
    ("exponential", "scale?", Behaviour::Distribution(Distribution::ExponentialByMean)),
    ("gamma", "shape scale?", Behaviour::Distribution(Distribution::GammaOrZero)),
    ("geometric", "p", Behaviour::Distribution(Distribution::Geometric)),
    ("gumbel", "loc? scale?", formula(NumpyDistribution::Gumbel)),
    ("laplace", "loc? scale?", formula(NumpyDistribution::Laplace)),
    ("logistic", "loc? scale?", formula(NumpyDistribution::Logistic)),
    ("lognormal", "mean? sigma?", Behaviour::Distribution(Distribution::Lognormal)),
    ("negative_binomial", "n p", formula(NumpyDistribution::NegativeBinomial)),
    ("normal", "loc? scale?", Behaviour::Distribution(Distribution::Normal)),
    ("pareto", "a", formula(NumpyDistribution::Lomax)),
    ("poisson", "lam?", Behaviour::Distribution(Distribution::Poisson)),
    ("random", "", Behaviour::Distribution(Distribution::Unit)),
    ("rayleigh", "scale?", formula(NumpyDistribution::Rayleigh)),
    ("shuffle", "x", Behaviour::Pick(Pick::Shuffle)),
    ("standard_exponential", "", Behaviour::Distribution(Distribution::ExponentialByMean)),
    ("standard_gamma", "shape", Behaviour::Distribution(Distribution::GammaOrZero)),
    ("standard_normal", "", Behaviour::Distribution(Distribution::Normal)),
    ("standard_t", "df", formula(NumpyDistribution::StudentT)),
    ("triangular", "left mode right", Behaviour::Distribution(Distribution::Triangle)),
    ("uniform", "low? high?", Behaviour::Distribution(Distribution::Uniform)),
    ("weibull", "a", formula(NumpyDistribution::Weibull)),
];

pub(super) const NUMPY_RANDOM: Rows = &[
    ("default_rng", "seed?", Behaviour::NewGenerator(Library::NumpyGenerator)),
    ("rand", "", Behaviour::Distribution(Distribution::Unit)),
    ("randint", "low high?", Behaviour::Pick(Pick::NumpyIntegers)),
    ("randn", "", Behaviour::Distribution(Distribution::Normal)),
    ("random_sample", "", Behaviour::Distribution(Distribution::Unit)),
    ("RandomState", "seed?", Behaviour::NewGenerator(Library::NumpyRandom)),
    ("seed", "seed?", Behaviour::Seed),
];

pub(super) const NUMPY_GENERATOR: Rows = &[("integers", "low high? * endpoint?", Behaviour::Pick(Pick::NumpyIntegers))];
