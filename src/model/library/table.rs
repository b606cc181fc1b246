//! Every function of the libraries, with its parameters as [`Signature::new`] reads them.

use super::numpy::{ARRAYS, NUMPY, NUMPY_DRAWS, NUMPY_GENERATOR, NUMPY_RANDOM};
use super::{Behaviour, Core, Distribution, Library, Math, PerLane, Pick, Row, Signature, Unary, types};

pub(super) type Rows = &'static [(&'static str, &'static str, Behaviour)];

const BUILTINS: Rows = &[
    ("abs", "x /", Behaviour::Core(Core::Abs)),
    ("all", "iterable /", Behaviour::Core(Core::All)),
    ("any", "iterable /", Behaviour::Core(Core::Any)),
    ("bool", "x? /", Behaviour::Core(Core::Bool)),
    ("chr", "i /", Behaviour::Core(Core::Chr)),
    ("dict", "items? / **", Behaviour::Core(Core::Dict)),
    ("divmod", "x y /", Behaviour::Core(Core::Divmod)),
    ("enumerate", "iterable start?", Behaviour::Core(Core::Enumerate)),
    ("filter", "function iterable /", Behaviour::Core(Core::Filter)),
    ("float", "x? /", Behaviour::Core(Core::Float)),
    ("format", "value specifier? /", Behaviour::Core(Core::Format)),
    ("int", "x? / base?", Behaviour::Core(Core::Int)),
    ("iter", "iterable /", Behaviour::Core(Core::Iter)),
    ("len", "collection /", Behaviour::Core(Core::Len)),
    ("list", "iterable? /", Behaviour::Core(Core::List)),
    ("map", "function iterable / ...", Behaviour::Core(Core::Map)),
    ("max", "values / ... key? default?", Behaviour::Core(Core::Max)),
    ("min", "values / ... key? default?", Behaviour::Core(Core::Min)),
    ("next", "iterator default? /", Behaviour::Core(Core::Next)),
    ("ord", "character /", Behaviour::Core(Core::Ord)),
    ("pow", "base exp mod?", Behaviour::Core(Core::Pow)),
    ("print", "... sep? end? flush?", Behaviour::Core(Core::Print)),
    ("range", "start stop? step? /", Behaviour::Core(Core::Range)),
    ("repr", "object /", Behaviour::Core(Core::Repr)),
    ("reversed", "sequence /", Behaviour::Core(Core::Reversed)),
    ("round", "number ndigits?", Behaviour::Core(Core::Round)),
    ("set", "iterable? /", Behaviour::Core(Core::Set)),
    ("sorted", "iterable / * key? reverse?", Behaviour::Core(Core::Sorted)),
    ("str", "object?", Behaviour::Core(Core::Str)),
    ("sum", "iterable / start?", Behaviour::Core(Core::Sum)),
    ("tuple", "iterable? /", Behaviour::Core(Core::Tuple)),
    ("zip", "...", Behaviour::Core(Core::Zip)),
];

/// A row for a function of one float, or of two.
macro_rules! per_lane {
    ($name:literal, |$x:ident| $result:expr) => {
        ($name, "x /", Behaviour::RealPerLane(PerLane { name: $name, function: |$x, _, _| $result }))
    };
    ($name:literal, |$x:ident, $y:ident| $result:expr) => {
        ($name, "x y /", Behaviour::RealPerLane(PerLane { name: $name, function: |$x, $y, _| $result }))
    };
}

/// In both `math` and NumPy.
const ELEMENTARY: Rows = &[
    ("cos", "x /", Behaviour::Real(Unary::Cos)),
    ("exp", "x /", Behaviour::Real(Unary::Exp)),
    ("sin", "x /", Behaviour::Real(Unary::Sin)),
    ("sqrt", "x /", Behaviour::Real(Unary::Sqrt)),
];

const PER_LANE: Rows = &[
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
];

const MATH: Rows = &[
    ("degrees", "x /", Behaviour::Real(Unary::Degrees)),
    ("fabs", "x /", Behaviour::Real(Unary::Abs)),
    ("radians", "x /", Behaviour::Real(Unary::Radians)),
    ("ceil", "x /", Behaviour::Math(Math::Ceil)),
    ("floor", "x /", Behaviour::Math(Math::Floor)),
    ("comb", "n k /", Behaviour::Math(Math::Comb)),
    ("dist", "p q /", Behaviour::Math(Math::Dist)),
    ("factorial", "n /", Behaviour::Math(Math::Factorial)),
    ("frexp", "x /", Behaviour::Math(Math::Frexp)),
    ("fsum", "iterable /", Behaviour::Math(Math::Fsum)),
    ("gcd", "...", Behaviour::Math(Math::Gcd)),
    ("hypot", "...", Behaviour::Math(Math::Hypot)),
    ("isclose", "a b * rel_tol? abs_tol?", Behaviour::Math(Math::IsClose)),
    ("isfinite", "x /", Behaviour::Math(Math::IsFinite)),
    ("isinf", "x /", Behaviour::Math(Math::IsInf)),
    ("isnan", "x /", Behaviour::Math(Math::IsNan)),
    ("isqrt", "n /", Behaviour::Math(Math::Isqrt)),
    ("lcm", "...", Behaviour::Math(Math::Lcm)),
    ("ldexp", "x i /", Behaviour::Math(Math::Ldexp)),
    ("log", "x base? /", Behaviour::Math(Math::Log)),
    ("modf", "x /", Behaviour::Math(Math::Modf)),
    ("perm", "n k? /", Behaviour::Math(Math::Perm)),
    ("pow", "x y /", Behaviour::Math(Math::Pow)),
    ("prod", "iterable / * start?", Behaviour::Math(Math::Prod)),
    ("trunc", "x /", Behaviour::Math(Math::Trunc)),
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
    ("betavariate", "alpha beta", Behaviour::Distribution(Distribution::Beta)),
    ("binomialvariate", "n? p?", Behaviour::Distribution(Distribution::Binomial)),
    ("choice", "seq", Behaviour::Pick(Pick::Choice)),
    ("choices", "population weights? * cum_weights? k?", Behaviour::Pick(Pick::Choices)),
    ("expovariate", "lambd?", Behaviour::Distribution(Distribution::ExponentialByRate)),
    ("gammavariate", "alpha beta", Behaviour::Distribution(Distribution::Gamma)),
    ("gauss", "mu? sigma?", Behaviour::Distribution(Distribution::Normal)),
    ("getrandbits", "k /", Behaviour::Pick(Pick::GetRandBits)),
    ("lognormvariate", "mu sigma", Behaviour::Distribution(Distribution::Lognormal)),
    ("normalvariate", "mu? sigma?", Behaviour::Distribution(Distribution::Normal)),
    ("paretovariate", "alpha", Behaviour::Distribution(Distribution::Pareto)),
    ("randint", "a b", Behaviour::Pick(Pick::RandInt)),
    ("random", "", Behaviour::Distribution(Distribution::Unit)),
    ("Random", "x?", Behaviour::NewGenerator(Library::Random)),
    ("randrange", "start stop? step?", Behaviour::Pick(Pick::RandRange)),
    ("sample", "population k", Behaviour::Pick(Pick::Sample)),
    ("seed", "a? version?", Behaviour::Seed),
    ("shuffle", "x", Behaviour::Pick(Pick::Shuffle)),
    ("triangular", "low? high? mode?", Behaviour::Distribution(Distribution::TriangularModeLast)),
    ("uniform", "a b", Behaviour::Distribution(Distribution::Uniform)),
    ("weibullvariate", "alpha beta", Behaviour::Distribution(Distribution::Weibull)),
];

const ESTIMATED: &str = "mean? sd? * p10? p90? p5? p95? low? high? at?";

const HELPERS: Rows = &[
    ("correlated", "r", Behaviour::Pick(Pick::Correlated)),
    ("dice", "count sides", Behaviour::Pick(Pick::Dice)),
    ("lognormal", ESTIMATED, Behaviour::Distribution(Distribution::EstimatedLognormal)),
    ("normal", ESTIMATED, Behaviour::Distribution(Distribution::EstimatedNormal)),
    ("pert", "low mode high * at?", Behaviour::Distribution(Distribution::Pert)),
    ("triangle", "low mode high * at?", Behaviour::Distribution(Distribution::Triangle)),
];

pub(super) fn rows() -> Vec<Row> {
    let libraries = [
        (Library::Builtins, BUILTINS),
        (Library::Builtins, types::OBJECTS),
        (Library::Builtins, types::EXCEPTIONS),
        (Library::Math, ELEMENTARY),
        (Library::Math, PER_LANE),
        (Library::Math, MATH),
        (Library::Random, RANDOM),
        (Library::Numpy, ELEMENTARY),
        (Library::Numpy, NUMPY),
        (Library::NumpyRandom, NUMPY_DRAWS),
        (Library::NumpyRandom, NUMPY_RANDOM),
        (Library::NumpyGenerator, NUMPY_DRAWS),
        (Library::NumpyGenerator, NUMPY_GENERATOR),
        (Library::Arrays, ARRAYS),
        (Library::Arrays, ELEMENTARY),
        (Library::Arrays, PER_LANE),
        (Library::Helpers, HELPERS),
    ];
    let row = |library, &(name, parameters, behaviour)| Row {
        library,
        name,
        signature: Signature::new(parameters),
        behaviour,
    };
    libraries.into_iter().flat_map(|(library, rows)| rows.iter().map(move |entry| row(library, entry))).collect()
}
