//! Finds the outputs that the user names for a function: among those that it returns, or else among its variables.

use super::layout::{Form, Layout, Part};
use super::{Parsed, Plan};
use crate::model::definition::{Definition, Entry};
use crate::model::diagnostic::{Diagnostic, Fallible, fault, listed, shortened};
use crate::model::reference::{Machine, Memory, Value};
use crate::model::syntax::selection::{Access, Pick, Selection};
use crate::model::{DiagnosticKind, Draws};
use indexmap::IndexSet;
use std::sync::Arc;

const MOST_TRIALS: u64 = 200;
const MOST_STEPS: u64 = 100_000;

pub fn find(definition: &Definition, function: &str, names: &[String]) -> Result<Selection, Box<Diagnostic>> {
    let whole = Definition { entry: Entry::Function(Some(function.into())), ..definition.clone() };
    let parsed = Arc::new(Parsed::new(&whole, true)?);
    select(&parsed, &definition.settings, names).map_err(|fault| Box::new(parsed.sources.diagnostic(fault)))
}

fn select(parsed: &Arc<Parsed>, settings: &[(String, String)], names: &[String]) -> Fallible<Selection> {
    let function = parsed.written_trial().ok_or_else(|| fault!("the model has no function"))?;
    let has_result = !super::results::returned(function).is_empty();
    let (_, variables) =
        parsed.module.locals.iter().find(|(span, _)| *span == function.span).cloned().unwrap_or_default();
    // What it returns may be no output at all, and yet its variables are.
    let mut returned = Plan::new(parsed, settings).and_then(|(plan, mut memory)| {
        let layout = Layout::new(&plan, &mut memory, false)?;
        Ok((plan, memory, layout))
    });
    let attribute_named = |name: &str| {
        let own = parsed.module.names.text(parsed.module.names.find(name.strip_prefix("self.").unwrap_or(name))?)?;
        let source = parsed.sources.text(parsed.span(parsed.module.statement_of(*parsed.trial_functions().last()?)));
        (function.is_method && (name != own || source.contains(&format!(".{own}")))).then_some(own)
    };
    let mut picks = Vec::new();
    for name in names {
        let path = returned
            .as_mut()
            .ok()
            .and_then(|(plan, memory, layout)| Some(with_fields(plan, memory, path_to(layout, name)?)));
        picks.push(match (path, &returned) {
            (Some(path), _) => Pick::Returned(path),
            _ if variables.contains(name) => Pick::Variable(name.clone()),
            _ if let Some(attribute) = attribute_named(name) => Pick::Attribute(attribute.into()),
            (_, Err(fault)) if has_result => return Err(fault.clone()),
            _ => {
                let mut variables = Vec::from_iter(&variables);
                variables.sort();
                let outputs = returned.iter().flat_map(|(.., layout)| &layout.names);
                let known: IndexSet<&str> = outputs.chain(variables).map(String::as_str).collect();
                let fault = fault!("`{}` has no output or variable `{}`", function.name, shortened(name));
                let all = if known.is_empty() { "none".into() } else { listed(known.iter().copied()) };
                return Err(fault.help(format!("it has {all}")).suggest(name, known).blame(DiagnosticKind::Setting));
            }
        });
    }
    Ok(Selection { function: function.span, picks })
}

/// The way to an output, or to a group of them.
fn path_to(layout: &Layout, name: &str) -> Option<Vec<Access>> {
    fn by_keys(form: &Form, inner: &[Part], name: &str) -> Option<Vec<Access>> {
        let Form::Keys(keys) = form else { return None };
        keys.iter().zip(inner).find_map(|(key, part)| {
            let rest = name.strip_prefix(key.as_str())?;
            let rest =
                if rest.is_empty() { Vec::new() } else { by_keys(&part.form, &part.inner, rest.strip_prefix('.')?)? };
            Some([Access::Key(key.clone())].into_iter().chain(rest).collect())
        })
    }
    match &layout.form {
        Form::Single | Form::Series => (layout.names[0] == name).then(Vec::new),
        Form::Keys(_) => by_keys(&layout.form, &layout.inner, name),
        Form::Sequence(_) => layout.inner.iter().enumerate().find_map(|(place, part)| {
            let first = layout.names[part.outputs.clone()].first()?;
            let rest = match (&part.form, name.split_once('.')) {
                (Form::Keys(_), None) => first.starts_with(&format!("{name}.")).then(Vec::new),
                (Form::Keys(_), Some((group, rest))) if first.starts_with(&format!("{group}.")) => {
                    by_keys(&part.form, &part.inner, rest)
                }
                _ => (first == name).then(Vec::new),
            };
            Some([Access::Item(place)].into_iter().chain(rest?).collect())
        }),
    }
}

/// A key may be the field of a dataclass or a named tuple, which only a trial shows.
fn with_fields(plan: &Plan, memory: &mut Memory, mut path: Vec<Access>) -> Vec<Access> {
    if !path.iter().any(|access| matches!(access, Access::Key(_))) {
        return path;
    }
    let draws = Draws::new(0, plan.sites.len());
    let mut machine = Machine::new(plan.host(Some(&draws), &|| false), std::mem::take(memory));
    let mut steps = 0;
    for trial in 0..MOST_TRIALS {
        let is_settled = machine.trial(trial, |machine| {
            let mut value = plan.play_as_written(machine)?;
            for access in &mut path {
                value = match access {
                    Access::Item(place) => machine.item(&value, &Value::Int(*place as i64))?,
                    Access::Key(key) | Access::Field(key) => {
                        let is_it = |(name, _): &(_, Value)| plan.parsed.module.names.text(*name) == Some(key);
                        match value.own_attributes().into_iter().find(is_it) {
                            Some((_, field)) => {
                                *access = Access::Field(key.clone());
                                field
                            }
                            None => machine.item(&value, &Value::text(&*key))?,
                        }
                    }
                };
            }
            Ok(())
        });
        steps += machine.steps();
        if is_settled.is_ok() || steps > MOST_STEPS {
            break;
        }
    }
    *memory = machine.memory;
    path
}
