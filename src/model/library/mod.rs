//! The functions, constants and methods that a model can use: their names and parameters, and the formulas
//! that both tiers share.

mod arithmetic;
mod attributes;
mod distributions;
mod methods;
mod narrow;
mod numpy;
mod numpy_distributions;
mod operations;
mod outside;
mod signature;
mod steps;
mod table;
mod types;
pub(super) mod whole_numbers;

pub(super) use arithmetic::{Arithmetic, Drawing, Floats};
pub(super) use attributes::{Name, Names};
pub(super) use distributions::{
    Distribution, MOST_PARAMETERS, NEGLIGIBLE_WEIGHT, Sampler, below, copula, perfect_partner, triangle,
};
pub(super) use methods::Method;
pub(super) use numpy::{ArrayPart, ItemKind, LONGEST_RUN, PARTIAL_SUMS, Passed, sum_in_pairs};
pub(super) use operations::{
    Binary, Logic, PerLane, Quantile, Relation, Unary, float_divmod, is_whole, mask, round_to_places, select,
};
pub use outside::{draw_correlated, draw_helper};
pub(super) use signature::Signature;
pub(super) use steps::{FEW_INTS, Work};
pub(super) use types::{Exception, Reflect, Type};

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// A module, or an object that is used like one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Library {
    Builtins,
    Math,
    Random,
    Numpy,
    NumpyRandom,
    /// What `default_rng()` gives.
    NumpyGenerator,
    /// What NumPy's arrays are written with.
    Arrays,
    Helpers,
}

/// What a name in a library stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Member {
    Library(Library),
    Function(Builtin),
    Number(f64),
}

/// A function of a library: its row in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Builtin(u16);

/// What a library's function does.
#[derive(Clone, Copy, Debug)]
pub(super) enum Behaviour {
    Core(Core),
    /// From one float to another.
    Real(Unary),
    /// The same, or from two floats, with no vector form.
    RealPerLane(PerLane),
    Math(Math),
    Distribution(Distribution),
    Pick(Pick),
    /// A draw of NumPy's that always goes to its overload.
    DrawInPython,
    Array(ArrayPart),
    /// Does nothing, as `--seed` sets the seed.
    Seed,
    /// Gives a generator, which draws just as the module does.
    NewGenerator(Library),
}

/// Python's built-in functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Core {
    Abs,
    All,
    Any,
    Bool,
    Chr,
    Dict,
    Divmod,
    Enumerate,
    Filter,
    Float,
    Format,
    Int,
    Iter,
    Len,
    List,
    Map,
    Max,
    Min,
    Next,
    Ord,
    Pow,
    Print,
    Range,
    Repr,
    Reversed,
    Round,
    Set,
    Sorted,
    Str,
    Sum,
    Tuple,
    Zip,
    Type(Type),
    Reflect(Reflect),
}

/// The functions of numbers that are more than floats in and a float out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Math {
    Ceil,
    Comb,
    Dist,
    Factorial,
    Floor,
    Frexp,
    Fsum,
    Gcd,
    Hypot,
    IsClose,
    IsFinite,
    IsInf,
    IsNan,
    Isqrt,
    Lcm,
    Ldexp,
    Log,
    Maximum,
    Minimum,
    Modf,
    Perm,
    Pow,
    Prod,
    Trunc,
}

/// The draws of whole numbers and of items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pick {
    Choice,
    Choices,
    Correlated,
    Dice,
    GetRandBits,
    NumpyChoice,
    NumpyIntegers,
    RandInt,
    RandRange,
    Sample,
    Shuffle,
}

struct Row {
    library: Library,
    name: &'static str,
    signature: Signature,
    behaviour: Behaviour,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(table::rows);

static MEMBERS: LazyLock<FxHashMap<Library, FxHashMap<&str, Member>>> = LazyLock::new(|| {
    let mut members: FxHashMap<_, FxHashMap<_, _>> = FxHashMap::default();
    for row in ROWS.iter() {
        // Of two rows with one name, the first counts.
        members.entry(row.library).or_insert_with(|| row.library.members().rev().collect());
    }
    members
});

static ROWS_OF_CORE: LazyLock<FxHashMap<Core, Builtin>> = LazyLock::new(|| {
    let of_core = |(index, row): (u16, &Row)| match (row.library, row.behaviour) {
        (Library::Builtins, Behaviour::Core(core)) => Some((core, Builtin(index))),
        _ => None,
    };
    (0..).zip(ROWS.iter()).filter_map(of_core).collect()
});

impl Builtin {
    pub fn of_core(core: Core) -> Self {
        ROWS_OF_CORE[&core]
    }

    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn library(self) -> Library {
        self.row().library
    }

    #[inline]
    pub fn signature(self) -> &'static Signature {
        &self.row().signature
    }

    #[inline]
    pub fn behaviour(self) -> Behaviour {
        self.row().behaviour
    }

    /// Whether its result is one of NumPy's numbers. Most of NumPy's draws give Python's.
    #[inline]
    pub fn gives_numpy_numbers(self) -> bool {
        let Row { library, behaviour, .. } = self.row();
        matches!(
            (library, behaviour),
            (Library::Numpy, _) | (Library::NumpyGenerator, Behaviour::Pick(Pick::NumpyIntegers))
        )
    }

    /// Whether a draw is one of NumPy's numbers if a parameter is, because Python works it out by plain arithmetic.
    pub fn passes_numpy_on(self) -> bool {
        use Distribution::{Binomial, Lognormal};
        self.library() == Library::Random && !matches!(self.behaviour(), Behaviour::Distribution(Binomial | Lognormal))
    }

    pub fn draws(self) -> bool {
        matches!(self.behaviour(), Behaviour::Distribution(_) | Behaviour::Pick(_) | Behaviour::DrawInPython)
    }
}

impl Library {
    /// Those that a generator in a variable may turn out to be.
    pub const GENERATORS: [Self; 3] = [Self::Random, Self::NumpyRandom, Self::NumpyGenerator];

    /// The module that `import` finds by this name.
    pub fn named(name: &str) -> Option<Self> {
        [Self::Math, Self::Random, Self::Numpy, Self::NumpyRandom, Self::Arrays, Self::Helpers]
            .into_iter()
            .find(|library| library.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Builtins => "builtins",
            Self::Math => "math",
            Self::Random => "random",
            Self::Numpy => "numpy",
            Self::NumpyRandom => "numpy.random",
            Self::NumpyGenerator => "numpy.random.Generator",
            Self::Arrays => "_arrays",
            Self::Helpers => "montecarlo",
        }
    }

    pub fn members(self) -> impl DoubleEndedIterator<Item = (&'static str, Member)> {
        use std::f64::consts::{E, PI, TAU};
        let numbers: &[(&str, f64)] = match self {
            Self::Math => &[("pi", PI), ("e", E), ("inf", f64::INFINITY), ("nan", f64::NAN), ("tau", TAU)],
            Self::Numpy => &[("pi", PI), ("e", E), ("inf", f64::INFINITY), ("nan", f64::NAN)],
            _ => &[],
        };
        let functions = (0..ROWS.len() as u16).zip(ROWS.iter()).filter(move |(_, row)| row.library == self);
        (functions.map(|(index, row)| (row.name, Member::Function(Builtin(index)))))
            .chain(numbers.iter().map(|&(name, number)| (name, Member::Number(number))))
            .chain((self == Self::Numpy).then_some(("random", Member::Library(Self::NumpyRandom))))
    }

    pub fn member(self, name: &str) -> Option<Member> {
        MEMBERS.get(&self)?.get(name).copied()
    }
}
