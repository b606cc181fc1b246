//! Matches the arguments of a call to a function's parameters.

use super::Exception;
use crate::model::diagnostic::{Fallible, Fault, fault, listed};

/// The parameters of a library's function or of the user's.
#[derive(Clone, Debug, Default)]
pub(in crate::model) struct Signature {
    /// Each one's name, and whether it may be left out.
    pub parameters: Vec<(Box<str>, bool)>,
    /// How many of them cannot be given by name.
    pub nameless: usize,
    /// How many of them can be given by position.
    pub positional: usize,
    /// Whether it takes any number of further arguments by position.
    pub takes_more: bool,
    /// Whether it takes any names, as `dict` does. The caller deals with them.
    pub takes_any_name: bool,
}

/// The arguments in the order of the parameters, and the further ones.
pub(in crate::model) type Bound<T> = (Vec<Option<T>>, Vec<T>);

impl Signature {
    /// From names with spaces between them. `?` marks an optional one, and `/` and `*` are as in Python.
    /// `...` is `*args`, and `**` is `**kwargs`.
    pub fn new(text: &str) -> Self {
        let (mut signature, mut by_position) = (Self::default(), true);
        for word in text.split_whitespace() {
            match word {
                "/" => signature.nameless = signature.parameters.len(),
                "*" => by_position = false,
                "..." => (by_position, signature.takes_more) = (false, true),
                "**" => signature.takes_any_name = true,
                name => {
                    signature.parameters.push((name.trim_end_matches('?').into(), name.ends_with('?')));
                    signature.positional += usize::from(by_position);
                }
            }
        }
        signature
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.parameters.iter().map(|(name, _)| &**name)
    }

    /// Whether this many arguments, all by position, are simply the first parameters, and enough.
    #[inline]
    pub fn takes_in_order(&self, count: usize) -> bool {
        count <= self.positional && self.parameters[count..].iter().all(|&(_, optional)| optional)
    }

    /// Whether an argument with this name goes to a parameter, and not to `**kwargs`.
    pub fn has_name(&self, name: &str) -> bool {
        self.names().skip(self.nameless).any(|own| own == name)
    }

    /// The same as [`Self::bind`], for a function of the user's, which so has all the parameters that it has in Python.
    pub fn bind_own<T>(&self, function: &str, positional: Vec<T>, named: Vec<(&str, T)>) -> Fallible<Bound<T>> {
        self.bind(function, positional, named).map_err(|fault| fault.raising(Exception::TypeError))
    }

    pub fn bind<T>(&self, function: &str, mut positional: Vec<T>, named: Vec<(&str, T)>) -> Fallible<Bound<T>> {
        let more = positional.split_off(self.positional.min(positional.len()));
        if !more.is_empty() && !self.takes_more {
            let (most, given) = (self.positional, self.positional + more.len());
            let plural = if most == 1 { "" } else { "s" };
            let fault = fault!("`{function}` takes at most {most} argument{plural} by position, but was given {given}");
            return Err(self.with_usage(fault, function));
        }
        let mut bound: Vec<Option<T>> = positional.into_iter().map(Some).collect();
        bound.resize_with(self.parameters.len(), || None);
        for (name, value) in named {
            match self.names().position(|known| known == name) {
                Some(index) if index < self.nameless => {
                    return Err(fault!("`{function}` takes `{name}` only by position").help(format!("drop `{name}=`")));
                }
                Some(index) if bound[index].is_some() => {
                    return Err(self.with_usage(fault!("`{function}` was given `{name}` twice"), function));
                }
                Some(index) => bound[index] = Some(value),
                None => {
                    let fault = self.with_usage(fault!("`{function}` has no parameter `{name}`"), function);
                    return Err(fault.suggest(name, self.names().skip(self.nameless)));
                }
            }
        }
        let missing = self.parameters.iter().zip(&bound).filter(|((_, optional), value)| !optional && value.is_none());
        match listed(missing.map(|((name, _), _)| &**name)) {
            missing if missing.is_empty() => Ok((bound, more)),
            missing => Err(self.with_usage(fault!("`{function}` needs a value for {missing}"), function)),
        }
    }

    fn with_usage(&self, fault: Fault, function: &str) -> Fault {
        let written = |(index, (name, _)): (usize, &(Box<str>, bool))| {
            if index < self.positional { name.to_string() } else { format!("{name}=...") }
        };
        let parameters: Vec<String> = self.parameters.iter().enumerate().map(written).collect();
        fault.help(format!("it is called as {function}({})", parameters.join(", ")))
    }
}
