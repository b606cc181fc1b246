//! NumPy's rows of the table.

use super::table::Rows;
use super::{Behaviour, Core, Distribution, Library, Math, Pick};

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
    ("choice", "a * p? replace?", Behaviour::Pick(Pick::NumpyChoice)),
    ("exponential", "scale?", Behaviour::Distribution(Distribution::ExponentialByMean)),
    ("gamma", "shape scale?", Behaviour::Distribution(Distribution::GammaOrZero)),
    ("geometric", "p", Behaviour::Distribution(Distribution::Geometric)),
    ("lognormal", "mean? sigma?", Behaviour::Distribution(Distribution::Lognormal)),
    ("normal", "loc? scale?", Behaviour::Distribution(Distribution::Normal)),
    ("poisson", "lam?", Behaviour::Distribution(Distribution::Poisson)),
    ("random", "", Behaviour::Distribution(Distribution::Unit)),
    ("shuffle", "x", Behaviour::Pick(Pick::Shuffle)),
    ("standard_normal", "", Behaviour::Distribution(Distribution::Normal)),
    ("triangular", "left mode right", Behaviour::Distribution(Distribution::Triangle)),
    ("uniform", "low? high?", Behaviour::Distribution(Distribution::Uniform)),
];

pub(super) const NUMPY_RANDOM: Rows = &[
    ("default_rng", "seed?", Behaviour::NewGenerator(Library::NumpyGenerator)),
    ("rand", "", Behaviour::Distribution(Distribution::Unit)),
    ("randint", "low high?", Behaviour::Pick(Pick::NumpyIntegers)),
    ("randn", "", Behaviour::Distribution(Distribution::Normal)),
    ("seed", "seed?", Behaviour::Seed),
];

pub(super) const NUMPY_GENERATOR: Rows = &[("integers", "low high? * endpoint?", Behaviour::Pick(Pick::NumpyIntegers))];
