//! NumPy's rows of the table.
//!
//! These built-ins take single numbers. Given more, one calls its **overload**: the function of its name in
//! python/numpy/, which gets the built-in as its first argument, and so its draw site.

use super::numpy_distributions::NumpyDistribution;
use super::table::Rows;
use super::{Behaviour, Builtin, Core, Distribution, Library, Math, PerLane, Pick, Reflect, Unary};
use crate::random::samplers::{normal_cdf, student_cdf, student_quantile};

/// The built-ins that only arrays need. python/built-in/_arrays.pyi says what each does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model) enum ArrayPart {
    AddInPairs,
    Applied,
    Divide,
    IsSurely,
    KindOf,
    KindOfItems,
    Plain,
    Power,
    Scalar,
    Sibling,
    Sized,
}

/// NumPy keeps this many partial sums, and halves a run that is longer than [`LONGEST_RUN`].
pub(in crate::model) const PARTIAL_SUMS: usize = 8;
pub(in crate::model) const LONGEST_RUN: usize = 128;

/// Adds in the order in which NumPy does, and so with its rounding. Frozen.
pub(in crate::model) fn sum_in_pairs<T: Copy>(items: &[T], zero: T, add: &mut impl FnMut(T, T) -> T) -> T {
    if items.len() > LONGEST_RUN {
        let (first, second) = items.split_at(items.len() / 2 / PARTIAL_SUMS * PARTIAL_SUMS);
        let sums = [first, second].map(|half| sum_in_pairs(half, zero, add));
        return add(sums[0], sums[1]);
    }
    let (blocks, rest) = items.as_chunks::<PARTIAL_SUMS>();
    let sums = blocks.iter().copied().reduce(|sums, block| std::array::from_fn(|i| add(sums[i], block[i])));
    let start = sums.map_or(zero, |sums| {
        let pairs = [0, 2, 4, 6].map(|i| add(sums[i], sums[i + 1]));
        let halves = [0, 2].map(|i| add(pairs[i], pairs[i + 1]));
        add(halves[0], halves[1])
    });
    rest.iter().copied().fold(start, add)
}

/// The kinds of item, numbered as in python/numpy/_layout.py.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::model) enum ItemKind {
    Bool,
    Int,
    Float,
    Text,
    Other,
}

impl ItemKind {
    /// That of an array with items of both.
    pub fn joined(self, other: Self) -> Self {
        if (self == Self::Text) == (other == Self::Text) { self.max(other) } else { Self::Other }
    }
}

/// As much of an argument as decides whether a built-in can take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::model) enum Passed {
    Nothing,
    Single,
    Sequence,
    Object,
}

impl Builtin {
    #[inline]
    pub fn module_of_overload(self) -> Option<&'static str> {
        match self.library() {
            Library::Numpy => Some("numpy._overloads"),
            Library::NumpyRandom | Library::NumpyGenerator if self.draws() => Some("numpy._draws"),
            Library::Arrays if self.draws() => Some("scipy._families"),
            _ => None,
        }
    }

    /// Each argument comes with the name of its parameter, unless it is a further one.
    #[inline]
    pub fn needs_overload<'a>(self, mut arguments: impl Iterator<Item = (Option<&'a str>, Passed)>) -> bool {
        let is_too_much = |argument| match argument {
            (_, Passed::Nothing) => false,
            (None | Some("size" | "dtype"), _) | (_, Passed::Object) => true,
            (_, Passed::Single) => false,
            (_, Passed::Sequence) => !matches!(self.behaviour(), Behaviour::Pick(Pick::NumpyChoice | Pick::Shuffle)),
        };
        self.module_of_overload().is_some()
            && (matches!(self.behaviour(), Behaviour::DrawInPython) || arguments.any(is_too_much))
    }
}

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
    ("beta", "a b size?", Behaviour::Distribution(Distribution::Beta)),
    ("binomial", "n p size?", Behaviour::Distribution(Distribution::Binomial)),
    ("chisquare", "df size?", formula(NumpyDistribution::ChiSquare)),
    ("choice", "a size? replace? p?", Behaviour::Pick(Pick::NumpyChoice)),
    ("dirichlet", "alpha size?", Behaviour::DrawInPython),
    ("exponential", "scale? size?", Behaviour::Distribution(Distribution::ExponentialByMean)),
    ("gamma", "shape scale? size?", Behaviour::Distribution(Distribution::GammaOrZero)),
    ("geometric", "p size?", Behaviour::Distribution(Distribution::Geometric)),
    ("gumbel", "loc? scale? size?", formula(NumpyDistribution::Gumbel)),
    ("hypergeometric", "ngood nbad nsample size?", Behaviour::DrawInPython),
    ("laplace", "loc? scale? size?", formula(NumpyDistribution::Laplace)),
    ("logistic", "loc? scale? size?", formula(NumpyDistribution::Logistic)),
    ("lognormal", "mean? sigma? size?", Behaviour::Distribution(Distribution::Lognormal)),
    ("multinomial", "n pvals size?", Behaviour::DrawInPython),
    ("multivariate_normal", "mean cov size?", Behaviour::DrawInPython),
    ("negative_binomial", "n p size?", formula(NumpyDistribution::NegativeBinomial)),
    ("normal", "loc? scale? size?", Behaviour::Distribution(Distribution::Normal)),
    ("pareto", "a size?", formula(NumpyDistribution::Lomax)),
    ("permutation", "x", Behaviour::DrawInPython),
    ("poisson", "lam? size?", Behaviour::Distribution(Distribution::Poisson)),
    ("random", "size?", Behaviour::Distribution(Distribution::Unit)),
    ("rayleigh", "scale? size?", formula(NumpyDistribution::Rayleigh)),
    ("shuffle", "x", Behaviour::Pick(Pick::Shuffle)),
    ("standard_exponential", "size?", Behaviour::Distribution(Distribution::ExponentialByMean)),
    ("standard_gamma", "shape size?", Behaviour::Distribution(Distribution::GammaOrZero)),
    ("standard_normal", "size?", Behaviour::Distribution(Distribution::Normal)),
    ("standard_t", "df size?", formula(NumpyDistribution::StudentT)),
    ("triangular", "left mode right size?", Behaviour::Distribution(Distribution::Triangle)),
    ("uniform", "low? high? size?", Behaviour::Distribution(Distribution::Uniform)),
    ("weibull", "a size?", formula(NumpyDistribution::Weibull)),
];

pub(super) const NUMPY_RANDOM: Rows = &[
    ("default_rng", "seed?", Behaviour::NewGenerator(Library::NumpyGenerator)),
    ("Generator", "bit_generator", Behaviour::NewGenerator(Library::NumpyGenerator)),
    ("MT19937", "seed?", Behaviour::NewGenerator(Library::NumpyGenerator)),
    ("PCG64", "seed?", Behaviour::NewGenerator(Library::NumpyGenerator)),
    ("rand", "...", Behaviour::Distribution(Distribution::Unit)),
    ("randint", "low high? size? dtype?", Behaviour::Pick(Pick::NumpyIntegers)),
    ("randn", "...", Behaviour::Distribution(Distribution::Normal)),
    ("random_sample", "size?", Behaviour::Distribution(Distribution::Unit)),
    ("RandomState", "seed?", Behaviour::NewGenerator(Library::NumpyRandom)),
    ("seed", "seed?", Behaviour::Seed),
];

pub(super) const NUMPY_GENERATOR: Rows =
    &[("integers", "low high? size? dtype? endpoint?", Behaviour::Pick(Pick::NumpyIntegers))];

const fn of_floats(name: &'static str, function: fn(f64, f64, f64) -> f64) -> Behaviour {
    Behaviour::RealPerLane(PerLane { name, function })
}

/// Its functions of floats give an infinity or a NaN where those of `math` fail. It has the rest of those too.
pub(super) const ARRAYS: Rows = &[
    ("add_in_pairs", "values /", Behaviour::Array(ArrayPart::AddInPairs)),
    ("divide", "x y /", Behaviour::Array(ArrayPart::Divide)),
    ("is_surely", "condition /", Behaviour::Array(ArrayPart::IsSurely)),
    ("kind_of", "value least /", Behaviour::Array(ArrayPart::KindOf)),
    ("kind_of_items", "values least /", Behaviour::Array(ArrayPart::KindOfItems)),
    ("plain", "value /", Behaviour::Array(ArrayPart::Plain)),
    ("power", "x y /", Behaviour::Array(ArrayPart::Power)),
    ("scalar", "value /", Behaviour::Array(ArrayPart::Scalar)),
    ("sibling", "draw name /", Behaviour::Array(ArrayPart::Sibling)),
    ("applied", "values steps /", Behaviour::Array(ArrayPart::Applied)),
    ("sized", "values length /", Behaviour::Array(ArrayPart::Sized)),
    ("refuse", "message help /", Behaviour::Core(Core::Reflect(Reflect::Unsupported))),
    ("rvs", "source /", Behaviour::DrawInPython),
    ("larger", "x y /", Behaviour::Math(Math::Maximum)),
    ("smaller", "x y /", Behaviour::Math(Math::Minimum)),
    ("ceil", "x /", Behaviour::Real(Unary::Ceil)),
    ("floor", "x /", Behaviour::Real(Unary::Floor)),
    ("log", "x /", Behaviour::Real(Unary::Ln)),
    ("rint", "x /", Behaviour::Real(Unary::Round)),
    ("trunc", "x /", Behaviour::Real(Unary::Trunc)),
    ("normal_cdf", "x /", of_floats("normal_cdf", |x, _, _| normal_cdf(x))),
    ("normal_quantile", "x /", Behaviour::Real(Unary::NormalQuantile)),
    ("student_cdf", "x df /", of_floats("student_cdf", |x, freedom, _| student_cdf(x, freedom))),
    ("student_quantile", "x df /", of_floats("student_quantile", |u, freedom, _| student_quantile(u, freedom))),
];
