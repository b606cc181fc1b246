//! Sorts the settings into arguments and globals, and refuses those that could not mean what the user thinks.

use super::literal::Literal;
use super::methods::Classes;
use super::{Parsed, entry};
use crate::mention::{SET, TRIALS};
use crate::model::diagnostic::{DiagnosticKind, Fallible, Fault, fault, listed, shortened};
use crate::model::reference::Value;
use crate::model::syntax::tree::{Body, ExpressionKind as E, Function, Variable};
use indexmap::IndexMap;
use std::collections::BTreeSet;

const DATA_FILES: &str =
    "csv dat db h5 json mat npy npz ods parquet pickle pkl py toml tsv txt xls xlsm xlsx xml yaml yml";

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub arguments: Vec<(String, Literal)>,
    pub pinned: IndexMap<u32, Literal>,
    /// The names that the file has nowhere.
    strangers: Vec<String>,
    /// The names that are given a string without quotes.
    bare_words: Vec<String>,
}

impl Settings {
    pub fn new(parsed: &Parsed, settings: &[(String, String)], notices: &mut Vec<Fault>) -> Fallible<Self> {
        let mut values = IndexMap::new();
        for (name, text) in settings {
            let value = value_of(parsed, name, text.trim(), notices);
            let value = value.map_err(|fault| fault.reword(|cause| format!("{SET} {}: {cause}", shortened(name))));
            values.insert(name, value.map_err(|fault| fault.blame(DiagnosticKind::Setting))?);
        }
        let (mut sorted, parameters) = (Self::default(), parsed.parameters());
        for (name, value) in values {
            if settings.iter().any(|(own, text)| own == name && value == Literal::Text(text.trim().into())) {
                sorted.bare_words.push(name.clone());
            }
            match parsed.module.global_named(name).filter(|&global| Some(global) != parsed.function) {
                _ if parameters.contains(&name.as_str()) => sorted.arguments.push((name.clone(), value)),
                Some(global) => drop(sorted.pinned.insert(global, value)),
                None => sorted.strangers.push(name.clone()),
            }
        }
        Ok(sorted)
    }

    /// The arguments that are numbers. Gives `None` if anything but those differs from the earlier settings.
    pub fn numbers_changed_from(&self, earlier: &Self) -> Option<Vec<(&str, Value)>> {
        let mut numbers = Vec::new();
        for ((name, literal), (earlier_name, earlier_literal)) in self.arguments.iter().zip(&earlier.arguments) {
            match (literal.number(), earlier_literal.number()) {
                _ if name != earlier_name => return None,
                (Some(number), Some(_)) => numbers.push((name.as_str(), number)),
                _ if literal.is_same(earlier_literal) => {}
                _ => return None,
            }
        }
        let mut pinned = self.pinned.iter().zip(&earlier.pinned);
        let is_alike = (self.arguments.len(), self.pinned.len()) == (earlier.arguments.len(), earlier.pinned.len())
            && (&self.strangers, &self.bare_words) == (&earlier.strangers, &earlier.bare_words)
            && pinned.all(|(own, other)| own.0 == other.0 && own.1.is_same(other.1));
        is_alike.then_some(numbers)
    }

    /// The globals that hold the functions which are given as values, or which work values out.
    pub fn functions(&self) -> impl Iterator<Item = u32> {
        let values = self.arguments.iter().map(|(_, value)| value).chain(self.pinned.values());
        values.filter_map(|value| {
            if let Literal::Function(global) | Literal::Expression(global) = value { Some(*global) } else { None }
        })
    }

    /// Refuses a bare word for a global to which the file gives several values, such as a list.
    pub fn check_kind(&self, parsed: &Parsed, global: u32, own: &Value) -> Fallible {
        let name = parsed.name(global);
        let has_several = own.len().is_some() && !matches!(own, Value::Text(_));
        match self.pinned.get(&global) {
            Some(Literal::Text(text)) if has_several && self.bare_words.iter().any(|own| own == name) => {
                let fault = word_for_several(text).reword(|cause| format!("{SET} {name}: {cause}"));
                Err(fault.blame(DiagnosticKind::Setting))
            }
            _ => Ok(()),
        }
    }

    /// Refuses a name that is not among the parameters or these globals, and a parameter that has no value.
    pub fn check_names(&self, parsed: &Parsed, globals: &BTreeSet<u32>) -> Fallible {
        let (functions, parameters) = (entry::functions(&parsed.module), parsed.parameters());
        let classes = Classes::of(&parsed.module).0;
        let is_value = |global: &&u32| {
            !functions.contains_key(*global)
                && !classes.contains_key(*global)
                && !parsed.name(**global).starts_with(crate::model::syntax::PREFIX)
                && !parsed.module.globals[**global as usize].is_library
        };
        let names = globals.iter().filter(is_value).map(|&global| parsed.name(global));
        let names = parameters.iter().copied().chain(names.filter(|name| !parameters.contains(name)));
        let there_are = || match listed(names.clone()) {
            names if names.is_empty() => "it has no parameter or module-level value to set".into(),
            names => format!("it has {names}"),
        };
        let unused = self.pinned.keys().filter(|global| !globals.contains(global)).map(|&global| parsed.name(global));
        if let Some(name) = self.strangers.iter().map(String::as_str).chain(unused).next().filter(|_| parsed.is_checked)
        {
            let fault = fault!("the model uses no value named `{}`", shortened(name)).suggest(name, names.clone());
            let help = fault.advice().map_or_else(there_are, |advice| format!("{advice} In all, {}", there_are()));
            let count = parsed
                .module
                .own_loop
                .as_ref()
                .map(|_| format!("; the loop's own count plays no part, as {TRIALS} is the count"));
            return Err(fault.help(help + &count.unwrap_or_default()).blame(DiagnosticKind::Setting));
        }
        let Some((_, function)) = parsed.definition() else { return Ok(()) };
        let parameters: Vec<&str> = function.signature.names().collect();
        let is_set = |name: &str| self.arguments.iter().any(|(own, _)| own == name);
        let required = function.signature.parameters.iter().filter(|(_, optional)| !optional);
        let missing: Vec<&str> = required.map(|(name, _)| &**name).filter(|name| !is_set(name)).collect();
        if !missing.is_empty() {
            let options: Vec<String> = missing.iter().take(8).map(|name| SET.with(format!("{name}=VALUE"))).collect();
            let fault = fault!("`{}` needs a value for {}", function.name, listed(missing));
            let fault = fault.at(parsed.written_trial().unwrap_or(function).span);
            return Err(fault
                .help(format!("add {}; {}", options.join(" "), there_are()))
                .blame(DiagnosticKind::Setting));
        }
        let is_hidden = |&(slot, name): &(u32, &&str)| {
            is_set(name) && globals.iter().any(|&global| parsed.name(global) == *name) && !reads(parsed, function, slot)
        };
        if let Some((_, name)) = (0..).zip(&parameters).find(is_hidden).filter(|_| parsed.is_checked) {
            let fault = fault!("{SET} {name} would have no effect, as `{}` never reads its parameter", function.name);
            let help = format!(
                "pass `{name}` on to the code that needs it, or remove the parameter to set the module's value"
            );
            return Err(fault.help(help).at(function.span));
        }
        match function.overwritten.iter().find(|(slot, _)| is_set(parameters[*slot as usize])) {
            Some(&(slot, span)) if parsed.is_checked => Err(overwritten(parameters[slot as usize]).at(span)),
            _ => Ok(()),
        }
    }
}

/// Whether a function, or one inside it, reads one of its slots.
fn reads(parsed: &Parsed, function: &Function, slot: u32) -> bool {
    let Body::Statements(body) = &function.body else { return true };
    let is_read = |kind: &E| match *kind {
        E::Variable(variable) => variable == Variable::Local(slot),
        E::Function(inner, _) | E::Generator(inner, _) => {
            parsed.module.functions[inner as usize].captures.iter().any(|&(outer, _)| outer == slot)
        }
        _ => false,
    };
    let mut found = false;
    for statement in body {
        statement
            .walk(&mut |inner| found |= inner.expressions().iter().any(|value| value.any(&|own| is_read(&own.kind))));
    }
    found
}

pub fn overwritten(name: &str) -> Fault {
    fault!("{SET} {name} would have no effect, as the trial assigns `{name}` before it reads it")
        .help(format!("write `start_{name} = ...` at the top, assign `{name} = start_{name}` here, and set that"))
}

fn word_for_several(text: &str) -> Fault {
    fault!("`{}` is a string, where the model has several values", shortened(text))
        .help("write them out, as in [1, 2]; for a string, put it in quotes")
}

fn value_of(parsed: &Parsed, name: &str, text: &str, notices: &mut Vec<Fault>) -> Fallible<Literal> {
    // Where the source has a string, a bare word is one too, even if a function has that name.
    let written = parsed.written_value(name);
    let is_text = matches!(written, Some(E::Text(_) | E::Format(_)));
    let is_file = text
        .rsplit_once('.')
        .is_some_and(|(_, ending)| DATA_FILES.split(' ').any(|own| own.eq_ignore_ascii_case(ending)));
    if is_file && !is_text && parsed.is_checked {
        let fault = fault!("`{}` looks like a file, and a model reads none", shortened(text));
        return Err(fault.help("give the values themselves, as in [0.1, -0.05]; for a string, put it in quotes"));
    }
    let functions = entry::functions(&parsed.module);
    let function = |word: &str| functions.keys().copied().find(|&global| !is_text && parsed.name(global) == word);
    let value = Literal::parse(text, function);
    if let Some(global) = parsed.expression(text)
        && is_meant_as_expression(parsed, global, &value, written)
    {
        return Ok(Literal::Expression(global));
    }
    let value = value?;
    if value != Literal::Text(text.into()) || !parsed.is_checked {
        return Ok(value);
    }
    match written {
        Some(E::Bool(_)) => Err(fault!("`{}` is a string, where the model has a bool", shortened(text))
            .help("write true or false; for a string, put it in quotes")),
        Some(E::Display(..) | E::Dict(_) | E::Comprehension(..)) => Err(word_for_several(text)),
        Some(E::Int(_) | E::Float(_)) => {
            let fault = fault!("`{name}` is set to the string \"{}\", where the model has a number", shortened(text));
            notices.push(fault.help("any word counts as true in an `if`; write true, false or a number"));
            Ok(value)
        }
        _ => Ok(value),
    }
}

/// A text that could pass for a word is an expression only if all its names are known, and it is either a member such
/// as `Suit.HEARTS`, or stands where the model has a number.
fn is_meant_as_expression(parsed: &Parsed, global: u32, literal: &Fallible<Literal>, written: Option<&E>) -> bool {
    let Some(top) = parsed.first_binder(global).map(|index| &parsed.module.statements[index]) else { return false };
    let text = parsed.name(global);
    let Ok(Literal::Text(_)) = literal else {
        // Python would take 1,000 for a pair.
        return literal.is_err() && (!text.contains(',') || text.contains(['(', '[', '{']));
    };
    let is_known = top.later.refusals.is_empty()
        && top.later.reads.keys().all(|&read| parsed.module.globals[read as usize].is_bound);
    let is_member = text.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    match written {
        Some(E::Text(_) | E::Format(_)) => false,
        Some(E::Int(_) | E::Float(_)) => is_known,
        _ => is_known && is_member,
    }
}
