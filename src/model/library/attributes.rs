//! The names of attributes, as numbers. The special ones have the same numbers in every model.

use crate::model::syntax::tree::{Comparison, Operator, Prefix};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// What follows a dot: its place in the module's [`Names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::model) struct Name(pub u32);

macro_rules! names {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Place { $($constant),* }

        impl Name {
            $(pub const $constant: Self = Self(Place::$constant as u32);)*
        }

        const NAMED: &[&str] = &[$($text),*];
    };
}

names! {
    INIT "__init__" NEW "__new__" CALL "__call__" INIT_SUBCLASS "__init_subclass__" CLASS_GET_ITEM "__class_getitem__"
    GET_ATTR "__getattr__" SET_ATTR "__setattr__" DEL_ATTR "__delattr__" GET "__get__" SET_NAME "__set_name__"
    CLASS "__class__" NAME "__name__" QUALIFIED_NAME "__qualname__" ARGS "args"
    REPR "__repr__" STR "__str__" FORMAT "__format__" HASH "__hash__" BOOL "__bool__"
    LEN "__len__" GET_ITEM "__getitem__" SET_ITEM "__setitem__" DEL_ITEM "__delitem__" CONTAINS "__contains__"
    ITER "__iter__" NEXT "__next__" REVERSED "__reversed__" KEYS "keys"
    EQ "__eq__" NE "__ne__" LT "__lt__" LE "__le__" GT "__gt__" GE "__ge__"
    NEG "__neg__" POS "__pos__" INVERT "__invert__" ABS "__abs__" DIVMOD "__divmod__" REFLECTED_DIVMOD "__rdivmod__"
    INT "__int__" FLOAT "__float__" INDEX "__index__" ROUND "__round__" FLOOR "__floor__" CEIL "__ceil__" TRUNC "__trunc__"
    START "start" STOP "stop" STEP "step" GETTER "getter" SETTER "setter" DELETER "deleter"
    // These are our own. The first three let a class of the libraries act as a built-in type or have a metaclass.
    EXTENDS "__extends__" PLAIN "__plain__" META "__meta__" OWN_WORDING "__own_wording__"
}

/// In the order of [`Operator`].
const OPERATORS: [&str; 13] =
    ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lshift", "rshift", "and", "or", "xor", "matmul"];

impl Name {
    /// The names from this number on are the model's own.
    pub const SPECIAL: usize = NAMED.len() + 3 * OPERATORS.len();

    /// The methods for an operator: as `__add__`, `__radd__` and `__iadd__`.
    pub fn of_operator(operator: Operator) -> [Self; 3] {
        [0, 1, 2].map(|form| Self((NAMED.len() + 3 * operator as usize + form) as u32))
    }

    /// The method for `==`, `<` or the like, and the one that is tried with the operands swapped.
    pub fn of_comparison(comparison: Comparison) -> [Self; 2] {
        match comparison {
            Comparison::Less => [Self::LT, Self::GT],
            Comparison::LessOrEqual => [Self::LE, Self::GE],
            Comparison::Greater => [Self::GT, Self::LT],
            Comparison::GreaterOrEqual => [Self::GE, Self::LE],
            Comparison::NotEqual | Comparison::IsNot | Comparison::NotIn => [Self::NE, Self::NE],
            Comparison::Equal | Comparison::Is | Comparison::In => [Self::EQ, Self::EQ],
        }
    }

    pub fn of_prefix(prefix: Prefix) -> Self {
        match prefix {
            Prefix::Not => Self::BOOL,
            Prefix::Minus => Self::NEG,
            Prefix::Plus => Self::POS,
            Prefix::Invert => Self::INVERT,
        }
    }
}

/// The text of each [`Name`].
#[derive(Clone, Debug)]
pub(in crate::model) struct Names(IndexSet<Box<str>, FxBuildHasher>);

impl Default for Names {
    fn default() -> Self {
        let operators = OPERATORS.iter().flat_map(|name| ["", "r", "i"].map(|form| format!("__{form}{name}__").into()));
        Self(NAMED.iter().map(|&name| name.into()).chain(operators).collect())
    }
}

impl Names {
    pub fn add(&mut self, text: &str) -> Name {
        self.find(text).unwrap_or_else(|| Name(self.0.insert_full(text.into()).0 as u32))
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.0.get_index_of(text).map(|place| Name(place as u32))
    }

    /// It is `None` for a name that the model made as it ran.
    pub fn text(&self, name: Name) -> Option<&str> {
        self.0.get_index(name.0 as usize).map(|text| &**text)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
