//! Writes the methods of a dataclass or a named tuple, as Python.

use std::fmt::Write;

/// The options of `@dataclass`.
#[derive(Clone, Copy)]
pub struct Style {
    pub is_tuple: bool,
    pub has_init: bool,
    pub has_repr: bool,
    pub has_equality: bool,
    pub has_order: bool,
    pub has_hash: bool,
    pub is_frozen: bool,
    pub is_by_name: bool,
}

impl Style {
    pub const DATACLASS: Self = Self {
        is_tuple: false,
        has_init: true,
        has_repr: true,
        has_equality: true,
        has_order: false,
        has_hash: false,
        is_frozen: false,
        is_by_name: false,
    };
    /// It compares as its base class does.
    pub const NAMED_TUPLE: Self = Self { is_tuple: true, has_equality: false, is_frozen: true, ..Self::DATACLASS };
}

#[derive(Clone, PartialEq)]
pub enum Default {
    None,
    /// The class attribute of the field's name.
    Value,
    /// What this expression gives each time.
    Made(String),
}

#[derive(Clone, PartialEq)]
pub struct Field {
    pub name: String,
    pub default: Default,
    /// The place of the base that has its default, unless the class itself does.
    pub base: Option<usize>,
    /// Whether it is a parameter of `__init__`, and whether one that can be given only by name.
    pub is_given: bool,
    pub is_by_name: bool,
    /// False for an `InitVar`, which only goes to `__post_init__`.
    pub is_stored: bool,
    pub is_shown: bool,
    pub is_compared: bool,
}

impl Field {
    pub fn named(name: &str) -> Self {
        let (name, default) = (name.into(), Default::None);
        Self {
            name,
            default,
            base: None,
            is_given: true,
            is_by_name: false,
            is_stored: true,
            is_shown: true,
            is_compared: true,
        }
    }

    fn parameter(&self) -> String {
        let name = &self.name;
        match (&self.default, self.base) {
            (Default::None, _) => format!("{name}, "),
            (Default::Value, None) => format!("{name}={name}, "),
            (Default::Value, Some(base)) => format!("{name}=__base{base}__.{name}, "),
            (Default::Made(_), _) => format!("{name}=_builtin_NotImplemented, "),
        }
    }

    /// What `__init__` stores.
    fn value(&self) -> Option<String> {
        let name = &self.name;
        match (&self.default, self.is_given) {
            (Default::Made(made), true) => Some(format!("{made} if {name} is _builtin_NotImplemented else {name}")),
            (Default::Made(made), false) => Some(made.clone()),
            (_, is_given) => is_given.then(|| name.clone()),
        }
    }
}

/// The fields of a class, with those of its bases.
#[derive(Clone, Default, PartialEq)]
pub struct Record {
    pub fields: Vec<Field>,
    pub has_post_init: bool,
}

impl Record {
    /// One that is there already keeps its place.
    pub fn add(&mut self, field: Field) {
        match self.fields.iter_mut().find(|own| own.name == field.name) {
            Some(own) => *own = field,
            None => self.fields.push(field),
        }
    }

    fn each(&self, is_wanted: impl Fn(&Field) -> bool, write: impl Fn(&Field) -> String) -> String {
        self.fields.iter().filter(|field| is_wanted(field)).map(write).collect()
    }

    fn names(&self, is_wanted: impl Fn(&Field) -> bool) -> String {
        format!("({})", self.each(is_wanted, |field| format!("'{}', ", field.name)))
    }

    fn compared(&self, object: &str) -> String {
        format!(
            "({})",
            self.each(|field| field.is_stored && field.is_compared, |field| format!("{object}.{}, ", field.name))
        )
    }

    fn init(&self, style: Style) -> String {
        let by_position = self.each(|field| field.is_given && !field.is_by_name, Field::parameter);
        let by_name = self.each(|field| field.is_given && field.is_by_name, Field::parameter);
        let star = if by_name.is_empty() { "" } else { "*, " };
        let mut body = self.each(
            |field| field.is_stored,
            |field| match field.value() {
                Some(value) if style.is_frozen => {
                    format!("_builtin_object.__setattr__(__self__, '{}', {value}); ", field.name)
                }
                Some(value) => format!("__self__.{} = {value}; ", field.name),
                None => String::new(),
            },
        );
        if self.has_post_init && !style.is_tuple {
            body += &format!(
                "__self__.__post_init__({}); ",
                self.each(|field| !field.is_stored, |field| format!("{}, ", field.name))
            );
        }
        format!("(__self__, {by_position}{star}{by_name}): {body}pass")
    }

    /// `is_defined` says which names the class has already. Those keep their meanings.
    pub fn methods(&self, style: Style, is_defined: &dyn Fn(&str) -> bool) -> String {
        let mut text = String::new();
        let mut define = |is_wanted: bool, name: &str, rest: String| {
            if is_wanted && !is_defined(name) {
                let _ = writeln!(text, "{}{name}{rest}", if rest.starts_with('(') { "def " } else { "" });
            }
        };
        let stored = self.names(|field| field.is_stored);
        define(true, if style.is_tuple { "_fields" } else { "__fields__" }, format!(" = {stored}"));
        define(!style.is_tuple, "__given_fields__", format!(" = {}", self.names(|field| field.is_given)));
        define(true, "__match_args__", format!(" = {}", self.names(|field| field.is_given && !field.is_by_name)));
        define(style.has_init, "__init__", self.init(style));

        let shown =
            self.each(|field| field.is_stored && field.is_shown, |field| format!(", {0}={{self.{0}!r}}", field.name));
        let class = if style.is_tuple { "__name__" } else { "__qualname__" };
        let shown = format!("(self): return f'{{self.__class__.{class}}}({})'", shown.trim_start_matches(", "));
        define(style.has_repr, "__repr__", shown);

        let (own, other) = (self.compared("self"), self.compared("other"));
        define(style.is_tuple, "__plain__", format!("(self): return {own}"));
        for (name, sign) in [("__eq__", "=="), ("__lt__", "<"), ("__le__", "<="), ("__gt__", ">"), ("__ge__", ">=")] {
            let is_alike = "_builtin_type(other) is _builtin_type(self)";
            let rest = format!("(self, other): return {own} {sign} {other} if {is_alike} else _builtin_NotImplemented");
            define(if sign == "==" { style.has_equality } else { style.has_order }, name, rest);
        }
        let has_hash = style.has_hash || style.has_equality && style.is_frozen;
        define(has_hash, "__hash__", format!("(self): return _builtin___hash_of__({own})"));

        // An object of a derived class may have further attributes.
        let error = if style.is_tuple { "AttributeError" } else { "FrozenInstanceError" };
        let refusal = format!("raise _builtin_{error}(f'`{{name}}` cannot be changed, as its object is frozen')");
        let guard = format!("if _builtin_type(self) is __class__ or name in {stored}: {refusal}");
        let rest = format!("(self, name, value):\n {guard}\n _builtin_object.__setattr__(self, name, value)");
        define(style.is_frozen, "__setattr__", rest);
        define(style.is_frozen, "__delattr__", format!("(self, name): {refusal}"));
        text
    }
}
