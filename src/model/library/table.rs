//! Every function of the libraries, with its parameters as [`Signature::new`] reads them.

use super::{Action, Core, Distribution, Library, Math, PerLane, Pick, Row, Signature, Unary};

type Rows = &'static [(&'static str, &'static str, Action)];

const BUILTINS: Rows = &[
    ("abs", "x /", Action::Core(Core::Abs)),
    ("all", "iterable /", Action::Core(Core::All)),
    ("any", "iterable /", Action::Core(Core::Any)),
    ("bool", "x? /", Action::Core(Core::Bool)),
    ("dict", "items? / **", Action::Core(Core::Dict)),
    ("divmod", "x y /", Action::Core(Core::Divmod)),
    ("enumerate", "iterable start?", Action::Core(Core::Enumerate)),
    ("filter", "function iterable /", Action::Core(Core::Filter)),
    ("float", "x? /", Action::Core(Core::Float)),
    ("int", "x? / base?", Action::Core(Core::Int)),
    ("len", "collection /", Action::Core(Core::Len)),
    ("list", "iterable? /", Action::Core(Core::List)),
    ("map", "function iterable / ...", Action::Core(Core::Map)),
    ("max", "values / ... key? default?", Action::Core(Core::Max)),
    ("min", "values / ... key? default?", Action::Core(Core::Min)),
    ("next", "iterator default? /", Action::Core(Core::Next)),
    ("pow", "base exp mod?", Action::Core(Core::Pow)),
    ("print", "... sep? end? flush?", Action::Core(Core::Print)),
    ("range", "start stop? step? /", Action::Core(Core::Range)),
    ("reversed", "sequence /", Action::Core(Core::Reversed)),
    ("round", "number ndigits?", Action::Core(Core::Round)),
    ("set", "iterable? /", Action::Core(Core::Set)),
    ("sorted", "iterable / * key? reverse?", Action::Core(Core::Sorted)),
    ("str", "object?", Action::Core(Core::Str)),
    ("sum", "iterable / start?", Action::Core(Core::Sum)),
    ("tuple", "iterable? /", Action::Core(Core::Tuple)),
    ("zip", "...", Action::Core(Core::Zip)),
];

/// A row for a function of one float, or of two.
macro_rules! per_lane {
    ($name:literal, |$x:ident| $result:expr) => {
        ($name, "x /", Action::RealPerLane(PerLane { name: $name, function: |$x, _, _| $result }))
    };
    ($name:literal, |$x:ident, $y:ident| $result:expr) => {
        ($name, "x y /", Action::RealPerLane(PerLane { name: $name, function: |$x, $y, _| $result }))
    };
}

/// In both `math` and NumPy.
const ELEMENTARY: Rows = &[
    ("cos", "x /", Action::Real(Unary::Cos)),
    ("exp", "x /", Action::Real(Unary::Exp)),
    ("sin", "x /", Action::Real(Unary::Sin)),
    ("sqrt", "x /", Action::Real(Unary::Sqrt)),
];

const MATH: Rows = &[
    per_lane!("acos", |x| libm::acos(x)),
    per_lane!("acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    per_lane!("asin", |x| libm::asin(x)),
    per_lane!("asinh", |x| libm::asinh(x)),
    per_lane!("atan", |x| libm::atan(x)),
    per_lane!("atan2", |y, x| libm::atan2(y, x)),
    per_lane!("atanh", |x| libm::atanh(x)),
    per_lane!("cbrt", |x| libm::cbrt(x)),
    per_lane!("copysign", |x, y| x.copysign(y)),
    per_lane!("cosh", |x| libm::cosh(x)),
    per_lane!("erf", |x| libm::erf(x)),
    per_lane!("erfc", |x| libm::erfc(x)),
    per_lane!("exp2", |x| libm::exp2(x)),
    per_lane!("expm1", |x| libm::expm1(x)),
    per_lane!("fmod", |x, y| libm::fmod(x, y)),
    per_lane!("gamma", |x| gamma(x)),
    per_lane!("lgamma", |x| libm::lgamma(x)),
    per_lane!("log10", |x| libm::log10(x)),
    per_lane!("log1p", |x| libm::log1p(x)),
    per_lane!("log2", |x| libm::log2(x)),
    per_lane!("nextafter", |x, y| libm::nextafter(x, y)),
    per_lane!("remainder", |x, y| libm::remainder(x, y)),
    per_lane!("sinh", |x| libm::sinh(x)),
    per_lane!("tan", |x| libm::tan(x)),
    per_lane!("tanh", |x| libm::tanh(x)),
    per_lane!("ulp", |x| ulp(x.abs())),
    ("degrees", "x /", Action::Real(Unary::Degrees)),
    ("fabs", "x /", Action::Real(Unary::Abs)),
    ("radians", "x /", Action::Real(Unary::Radians)),
    ("ceil", "x /", Action::Math(Math::Ceil)),
    ("floor", "x /", Action::Math(Math::Floor)),
    ("comb", "n k /", Action::Math(Math::Comb)),
    ("dist", "p q /", Action::Math(Math::Dist)),
    ("factorial", "n /", Action::Math(Math::Factorial)),
    ("frexp", "x /", Action::Math(Math::Frexp)),
    ("fsum", "iterable /", Action::Math(Math::Fsum)),
    ("gcd", "...", Action::Math(Math::Gcd)),
    ("hypot", "...", Action::Math(Math::Hypot)),
    ("isclose", "a b * rel_tol? abs_tol?", Action::Math(Math::IsClose)),
    ("isfinite", "x /", Action::Math(Math::IsFinite)),
    ("isinf", "x /", Action::Math(Math::IsInf)),
    ("isnan", "x /", Action::Math(Math::IsNan)),
    ("isqrt", "n /", Action::Math(Math::Isqrt)),
    ("lcm", "...", Action::Math(Math::Lcm)),
    ("ldexp", "x i /", Action::Math(Math::Ldexp)),
    ("log", "x base? /", Action::Math(Math::Log)),
    ("modf", "x /", Action::Math(Math::Modf)),
    ("perm", "n k? /", Action::Math(Math::Perm)),
    ("pow", "x y /", Action::Math(Math::Pow)),
    ("prod", "iterable / * start?", Action::Math(Math::Prod)),
    ("trunc", "x /", Action::Math(Math::Trunc)),
];

/// Exact for the small whole numbers, as CPython's is.
fn gamma(x: f64) -> f64 {
    if (1.0..=23.0).contains(&x) && x.fract() == 0.0 { (1..x as u32).map(f64::from).product() } else { libm::tgamma(x) }
}

fn ulp(size: f64) -> f64 {
    match size {
        f64::INFINITY => size,
        f64::MAX => size - size.next_down(),
        _ => size.next_up() - size,
    }
}

const RANDOM: Rows = &[
    ("betavariate", "alpha beta", Action::Distribution(Distribution::Beta)),
    ("binomialvariate", "n? p?", Action::Distribution(Distribution::Binomial)),
    ("choice", "seq", Action::Pick(Pick::Choice)),
    ("choices", "population weights? * cum_weights? k?", Action::Pick(Pick::Choices)),
    ("expovariate", "lambd?", Action::Distribution(Distribution::ExponentialByRate)),
    ("gammavariate", "alpha beta", Action::Distribution(Distribution::Gamma)),
    ("gauss", "mu? sigma?", Action::Distribution(Distribution::Normal)),
    ("getrandbits", "k /", Action::Pick(Pick::GetRandBits)),
    ("lognormvariate", "mu sigma", Action::Distribution(Distribution::Lognormal)),
    ("normalvariate", "mu? sigma?", Action::Distribution(Distribution::Normal)),
    ("paretovariate", "alpha", Action::Distribution(Distribution::Pareto)),
    ("randint", "a b", Action::Pick(Pick::RandInt)),
    ("random", "", Action::Distribution(Distribution::Unit)),
    ("Random", "x?", Action::NewGenerator(Library::Random)),
    ("randrange", "start stop? step?", Action::Pick(Pick::RandRange)),
    ("sample", "population k", Action::Pick(Pick::Sample)),
    ("seed", "a? version?", Action::Seed),
    ("shuffle", "x", Action::Pick(Pick::Shuffle)),
    ("triangular", "low? high? mode?", Action::Distribution(Distribution::TriangularModeLast)),
    ("uniform", "a b", Action::Distribution(Distribution::Uniform)),
    ("weibullvariate", "alpha beta", Action::Distribution(Distribution::Weibull)),
];

const NUMPY: Rows = &[
    ("abs", "x /", Action::Core(Core::Abs)),
    ("log", "x /", Action::Math(Math::Log)),
    ("maximum", "x1 x2 /", Action::Math(Math::Maximum)),
    ("minimum", "x1 x2 /", Action::Math(Math::Minimum)),
];

/// In both `numpy.random` and its generators.
const NUMPY_DRAWS: Rows = &[
    ("beta", "a b", Action::Distribution(Distribution::Beta)),
    ("binomial", "n p", Action::Distribution(Distribution::Binomial)),
    ("choice", "a * p? replace?", Action::Pick(Pick::NumpyChoice)),
    ("exponential", "scale?", Action::Distribution(Distribution::ExponentialByMean)),
    ("gamma", "shape scale?", Action::Distribution(Distribution::GammaOrZero)),
    ("geometric", "p", Action::Distribution(Distribution::Geometric)),
    ("lognormal", "mean? sigma?", Action::Distribution(Distribution::Lognormal)),
    ("normal", "loc? scale?", Action::Distribution(Distribution::Normal)),
    ("poisson", "lam?", Action::Distribution(Distribution::Poisson)),
    ("random", "", Action::Distribution(Distribution::Unit)),
    ("shuffle", "x", Action::Pick(Pick::Shuffle)),
    ("standard_normal", "", Action::Distribution(Distribution::Normal)),
    ("triangular", "left mode right", Action::Distribution(Distribution::Triangle)),
    ("uniform", "low? high?", Action::Distribution(Distribution::Uniform)),
];

const NUMPY_RANDOM: Rows = &[
    ("default_rng", "seed?", Action::NewGenerator(Library::NumpyGenerator)),
    ("rand", "", Action::Distribution(Distribution::Unit)),
    ("randint", "low high?", Action::Pick(Pick::NumpyIntegers)),
    ("randn", "", Action::Distribution(Distribution::Normal)),
    ("seed", "seed?", Action::Seed),
];

const NUMPY_GENERATOR: Rows = &[("integers", "low high? * endpoint?", Action::Pick(Pick::NumpyIntegers))];

const ESTIMATED: &str = "mean? sd? * p10? p90? p5? p95? low? high? at?";

const HELPERS: Rows = &[
    ("correlated", "r", Action::Pick(Pick::Correlated)),
    ("dice", "count sides", Action::Pick(Pick::Dice)),
    ("lognormal", ESTIMATED, Action::Distribution(Distribution::EstimatedLognormal)),
    ("normal", ESTIMATED, Action::Distribution(Distribution::EstimatedNormal)),
    ("pert", "low mode high * at?", Action::Distribution(Distribution::Pert)),
    ("triangle", "low mode high * at?", Action::Distribution(Distribution::Triangle)),
];

pub(super) fn rows() -> Vec<Row> {
    let libraries = [
        (Library::Builtins, BUILTINS),
        (Library::Math, ELEMENTARY),
        (Library::Math, MATH),
        (Library::Random, RANDOM),
        (Library::Numpy, ELEMENTARY),
        (Library::Numpy, NUMPY),
        (Library::NumpyRandom, NUMPY_DRAWS),
        (Library::NumpyRandom, NUMPY_RANDOM),
        (Library::NumpyGenerator, NUMPY_DRAWS),
        (Library::NumpyGenerator, NUMPY_GENERATOR),
        (Library::Helpers, HELPERS),
    ];
    let row =
        |library, &(name, parameters, action)| Row { library, name, signature: Signature::new(parameters), action };
    libraries.into_iter().flat_map(|(library, rows)| rows.iter().map(move |entry| row(library, entry))).collect()
}
