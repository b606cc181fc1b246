//! The built-in types and exceptions, and the built-in functions that deal with objects.

use super::{Behaviour, Core};

/// The built-in types, beyond those that make numbers and collections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::model) enum Type {
    Object,
    /// `type` itself.
    Class,
    None,
    Function,
    Slice,
    Property,
    StaticMethod,
    ClassMethod,
    Super,
    NumpyBool,
    NumpyInt,
    NumpyFloat,
    /// What a pattern such as `[a, b]` matches.
    Sequence,
    Exception(Exception),
}

/// The functions that look at, or into, a value of any type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::model) enum Reflect {
    Address,
    Attributes,
    Callable,
    /// Whether a class or an ancestor has a member in its body. What `object` gives every class does not count.
    Defines,
    DelAttr,
    GetAttr,
    HasAttr,
    Hash,
    IsInstance,
    /// Whether it is an object of a class that is written in Python.
    IsObject,
    IsSubclass,
    SetAttr,
    Unsupported,
    /// The methods of `object` and `BaseException`.
    BaseInit,
    BaseInitSubclass,
    BaseNew,
    BaseRepr,
    BaseSetAttr,
    BaseStr,
    /// These two are values, and cannot be called.
    NotImplemented,
    Ellipsis,
}

type Rows = &'static [(&'static str, &'static str, Behaviour)];

const fn of_type(own: Type) -> Behaviour {
    Behaviour::Core(Core::Type(own))
}

const fn reflect(function: Reflect) -> Behaviour {
    Behaviour::Core(Core::Reflect(function))
}

macro_rules! exceptions {
    ($($name:ident: $parent:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(clippy::enum_variant_names)]
        pub(in crate::model) enum Exception { $($name),* }

        const PARENTS: &[Exception] = &[$(Exception::$parent),*];
        pub(super) const EXCEPTIONS: Rows = &[$((stringify!($name), "...", of_type(Type::Exception(Exception::$name)))),*];
    };
}

exceptions! {
    BaseException: BaseException,
    KeyboardInterrupt: BaseException,
    Exception: BaseException,
    ArithmeticError: Exception,
    FloatingPointError: ArithmeticError,
    OverflowError: ArithmeticError,
    ZeroDivisionError: ArithmeticError,
    AssertionError: Exception,
    AttributeError: Exception,
    EOFError: Exception,
    ImportError: Exception,
    ModuleNotFoundError: ImportError,
    LookupError: Exception,
    IndexError: LookupError,
    KeyError: LookupError,
    MemoryError: Exception,
    NameError: Exception,
    OSError: Exception,
    FileNotFoundError: OSError,
    TimeoutError: OSError,
    RuntimeError: Exception,
    NotImplementedError: RuntimeError,
    RecursionError: RuntimeError,
    StopIteration: Exception,
    TypeError: Exception,
    ValueError: Exception,
    Warning: Exception,
    RuntimeWarning: Warning,
    UserWarning: Warning,
}

impl Exception {
    /// Whether it is this one, or is derived from it.
    pub fn is_a(self, other: Self) -> bool {
        self == other || self != Self::BaseException && PARENTS[self as usize].is_a(other)
    }
}

/// A name between double underscores is for the lowering and the libraries.
pub(super) const OBJECTS: Rows = &[
    ("classmethod", "function /", of_type(Type::ClassMethod)),
    ("object", "", of_type(Type::Object)),
    ("property", "fget? fset? fdel? doc?", of_type(Type::Property)),
    ("slice", "start stop? step? /", of_type(Type::Slice)),
    ("staticmethod", "function /", of_type(Type::StaticMethod)),
    ("super", "class object /", of_type(Type::Super)),
    ("type", "object /", of_type(Type::Class)),
    ("__NoneType__", "", of_type(Type::None)),
    ("__function__", "", of_type(Type::Function)),
    ("__Sequence__", "", of_type(Type::Sequence)),
    ("__bool8__", "x /", of_type(Type::NumpyBool)),
    ("__int64__", "x /", of_type(Type::NumpyInt)),
    ("__float64__", "x /", of_type(Type::NumpyFloat)),
    ("callable", "object /", reflect(Reflect::Callable)),
    ("delattr", "object name /", reflect(Reflect::DelAttr)),
    ("getattr", "object name default? /", reflect(Reflect::GetAttr)),
    ("hasattr", "object name /", reflect(Reflect::HasAttr)),
    ("isinstance", "object class /", reflect(Reflect::IsInstance)),
    ("issubclass", "class base /", reflect(Reflect::IsSubclass)),
    ("setattr", "object name value /", reflect(Reflect::SetAttr)),
    ("Ellipsis", "", reflect(Reflect::Ellipsis)),
    ("NotImplemented", "", reflect(Reflect::NotImplemented)),
    ("__address__", "object /", reflect(Reflect::Address)),
    ("__is_object__", "object /", reflect(Reflect::IsObject)),
    ("__attributes__", "object /", reflect(Reflect::Attributes)),
    ("__defines__", "class name /", reflect(Reflect::Defines)),
    ("__hash_of__", "object /", reflect(Reflect::Hash)),
    ("__unsupported__", "message help", reflect(Reflect::Unsupported)),
    ("object.__init__", "self / ...", reflect(Reflect::BaseInit)),
    ("object.__init_subclass__", "class /", reflect(Reflect::BaseInitSubclass)),
    ("object.__new__", "class /", reflect(Reflect::BaseNew)),
    ("object.__repr__", "self /", reflect(Reflect::BaseRepr)),
    ("object.__setattr__", "self name value /", reflect(Reflect::BaseSetAttr)),
    ("object.__str__", "self /", reflect(Reflect::BaseStr)),
];

impl Core {
    pub fn is_type(self) -> bool {
        use Core::{Bool, Dict, Float, Int, List, Range, Set, Str, Tuple};
        matches!(self, Bool | Dict | Float | Int | List | Range | Set | Str | Tuple | Self::Type(_))
    }

    /// Whether a value of this type has a public attribute in Python, where it may have more than in a model.
    pub fn has_attribute(self, name: &str) -> bool {
        let names = match self {
            Self::Bool | Self::Int => {
                "as_integer_ratio bit_count bit_length conjugate denominator from_bytes imag numerator real to_bytes"
            }
            Self::Float => "as_integer_ratio conjugate fromhex hex imag is_integer real",
            Self::Tuple => "count index",
            Self::Range => "count index start step stop",
            Self::List => "append clear copy count extend index insert pop remove reverse sort",
            Self::Dict => "clear copy fromkeys get items keys pop popitem setdefault update values",
            Self::Set => {
                "add clear copy difference difference_update discard intersection intersection_update isdisjoint \
            issubset issuperset pop remove symmetric_difference symmetric_difference_update union update"
            }
            Self::Str => {
                "capitalize casefold center count encode endswith expandtabs find format format_map index isalnum \
            isalpha isascii isdecimal isdigit isidentifier islower isnumeric isprintable isspace istitle isupper join \
            ljust lower lstrip maketrans partition removeprefix removesuffix replace rfind rindex rjust rpartition \
            rsplit rstrip split splitlines startswith strip swapcase title translate upper zfill"
            }
            _ => "",
        };
        names.split_whitespace().any(|own| own == name)
    }

    /// Whether it is this type, or is derived from it.
    pub fn is_a(self, other: Self) -> bool {
        match (self, other) {
            (Self::Type(Type::Exception(own)), Self::Type(Type::Exception(other))) => own.is_a(other),
            (_, Self::Type(Type::Object)) | (Self::Bool, Self::Int) | (Self::Type(Type::NumpyFloat), Self::Float) => {
                true
            }
            (Self::List | Self::Tuple | Self::Range, Self::Type(Type::Sequence)) => true,
            _ => self == other,
        }
    }
}
