//! The outputs of a model: their names, and how a trial's result is split into them.

use super::Plan;
use super::forms::{self, Forms, Seen};
use super::results::returned;
use crate::model::diagnostic::{DiagnosticKind, Fallible, Fault, fault, listed, shortened};
use crate::model::reference::{Memory, Value};
use crate::model::syntax::tree::{Expression, ExpressionKind as E, StatementKind};
use crate::model::{Kind, MAX_POINTS, Role};
use std::ops::Range;

pub const MOST_OUTPUTS: usize = 1_000;
/// A longer list that is the whole result is a series.
pub const MOST_NUMBERED: usize = 64;
/// The most outputs that a report shows in full.
const MOST_MAIN: usize = 8;
/// The most bytes in an output's name or label.
const LONGEST_LABEL: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Form {
    #[default]
    Single,
    Series,
    /// A tuple or list of this length.
    Sequence(usize),
    /// A dict with these keys.
    Keys(Vec<String>),
}

/// The result, or a value inside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub form: Form,
    /// One for each item or key.
    pub inner: Vec<Part>,
    pub outputs: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub form: Form,
    /// One for each item or key.
    pub inner: Vec<Part>,
    pub names: Vec<String>,
    pub roles: Vec<Role>,
    /// The points of all series, as far as a few trials show.
    pub usual_points: usize,
    /// Whether it is that of a saved run, and lacks a series or a group that the model now has.
    pub is_outdated: bool,
}

impl Layout {
    /// With `is_flat`, it is as before there were series and groups.
    pub fn new(plan: &Plan, memory: &mut Memory, is_flat: bool) -> Fallible<Self> {
        let parsed = &*plan.parsed;
        let function = parsed.written_trial();
        let results = match (function, parsed.module.statements.last().map(|top| &top.statement.kind)) {
            _ if !parsed.reported.is_empty() => Vec::new(),
            (Some(function), _) => returned(function),
            (None, Some(StatementKind::Return(value))) => vec![value],
            _ => Vec::new(),
        };
        if let Some(function) = function.filter(|_| results.is_empty() && parsed.reported.is_empty()) {
            let fault = fault!("`{}` returns nothing", function.name).at(function.span).blame(DiagnosticKind::Certain);
            return Err(fault.help("end it with `return` and what happened in the trial, such as True or a number"));
        }
        let Forms { first, last } = forms::find(plan, memory, &results);
        let mut layout = Self::of(plan, &results, &last);
        if is_flat && !layout.is_flat() {
            layout = Self { is_outdated: true, ..Self::of(plan, &results, &flattened(first)) };
        }
        layout.check().map_err(|fault| results.first().map_or(fault.clone(), |result| fault.at(result.span)))?;
        Ok(layout)
    }

    /// For results whose form is known already.
    pub fn of_form(plan: &Plan, seen: &Seen) -> Fallible<Self> {
        let layout = Self::of(plan, &[], seen);
        layout.check().map(|()| layout)
    }

    fn of(plan: &Plan, results: &[&Expression], seen: &Seen) -> Self {
        let mut layout = Self::default();
        let mut names = match seen {
            _ if !plan.parsed.reported.is_empty() => {
                plan.parsed.reported.iter().map(|&global| plan.parsed.name(global).into()).collect()
            }
            _ if !plan.parsed.outputs.is_empty() => plan.parsed.outputs.clone(),
            Seen::Keys(parts) => parts.keys().cloned().collect(),
            Seen::Sequence(parts) if let Some(live) = &plan.parsed.sources.live => live.names_of_items(parts.len()),
            _ if let Some(live) = &plan.parsed.sources.live => vec![live.result_name.clone()],
            Seen::Sequence(parts) => names_of_items(plan, results, parts.len()),
            _ => vec![variable_name(plan, results.iter().copied()).unwrap_or("result").into()],
        };
        let (form, parts): (_, Vec<_>) = match seen {
            Seen::Keys(parts) => (Form::Keys(names.clone()), parts.values().collect()),
            Seen::Sequence(parts) => (Form::Sequence(parts.len()), parts.iter().collect()),
            _ => (layout.add(names.remove(0), seen, Role::Main).form, Vec::new()),
        };
        layout.inner = names.into_iter().zip(parts).map(|(name, part)| layout.add(name, part, Role::Main)).collect();
        layout.form = form;
        // Outputs that are many need the lighter tally, but for those that had the full one in release 1.0.
        let count = layout.names.len();
        let mut main = 0;
        for role in layout.roles.iter_mut().filter(|role| **role != Role::Series) {
            main += usize::from(*role == Role::Main);
            let is_main = count <= MOST_MAIN || *role == Role::Main && (count <= MOST_NUMBERED || main <= MOST_MAIN);
            *role = if is_main { Role::Main } else { Role::Minor };
        }
        layout
    }

    /// Adds the outputs of a part.
    fn add(&mut self, name: String, seen: &Seen, role: Role) -> Part {
        let first = self.names.len();
        let (form, role) = match seen {
            Seen::Keys(parts) => {
                let inner = parts.iter().map(|(key, part)| self.add(format!("{name}.{key}"), part, Role::Minor));
                let (inner, form) = (inner.collect(), Form::Keys(parts.keys().cloned().collect()));
                return Part { form, inner, outputs: first..self.names.len() };
            }
            Seen::Series(length) => {
                self.usual_points += length;
                (Form::Series, Role::Series)
            }
            Seen::Nothing | Seen::Single | Seen::Sequence(_) => (Form::Single, role),
        };
        self.names.push(name);
        self.roles.push(role);
        Part { form, inner: Vec::new(), outputs: first..first + 1 }
    }

    fn check(&self) -> Fallible {
        const { assert!(MOST_OUTPUTS == 1_000 && LONGEST_LABEL == 1_000) };
        let mut seen = rustc_hash::FxHashSet::default();
        if !(1..=MOST_OUTPUTS).contains(&self.names.len()) || self.names.iter().any(|name| name.len() > LONGEST_LABEL) {
            Err(fault!("a model must have from 1 to 1,000 outputs, with names of at most 1,000 bytes")
                .help("return what you want to know about the trial, such as len(items) or max(items)"))
        } else if let Some(name) = self.names.iter().find(|name| !seen.insert(*name)) {
            Err(fault!("two outputs are named `{}`", shortened(name)).help("give one of them another key"))
        } else if self.usual_points > MAX_POINTS {
            Err(too_many_points())
        } else {
            Ok(())
        }
    }

    /// Whether it has no series and no group.
    pub fn is_flat(&self) -> bool {
        self.form != Form::Series && self.inner.iter().all(|part| part.form == Form::Single)
    }

    /// Calls `output` with the number and the value of each output.
    #[inline]
    pub fn split(&self, result: &Value, mut output: impl FnMut(usize, &Value) -> Fallible) -> Fallible {
        match self.form {
            Form::Single | Form::Series => output(0, result),
            _ => self.split_part((&self.form, &self.inner, 0..self.names.len()), result, &mut output),
        }
    }

    fn split_part(
        &self,
        (form, inner, mut outputs): (&Form, &[Part], Range<usize>),
        value: &Value,
        output: &mut impl FnMut(usize, &Value) -> Fallible,
    ) -> Fallible {
        let mut pass_on = |part: &Part, value: &Value| match part.form {
            Form::Single | Form::Series => output(part.outputs.start, value),
            _ => self.split_part((&part.form, &part.inner, part.outputs.clone()), value, output),
        };
        match (form, value) {
            (_, Value::None) => outputs.try_for_each(|index| output(index, value)),
            (Form::Sequence(len), Value::Tuple(items) | Value::List(items)) if items.get().len() == *len => {
                inner.iter().zip(items.get().iter()).try_for_each(|(part, item)| pass_on(part, item))
            }
            (Form::Keys(keys), Value::Dict(table)) if table.get().len() == keys.len() => {
                table.get().iter().enumerate().try_for_each(|(place, (key, item))| {
                    let is_key = |name: &String| matches!(&key.value, Value::Text(text) if text.get().string == *name);
                    let place = if is_key(&keys[place]) { Some(place) } else { keys.iter().position(is_key) };
                    pass_on(&inner[place.ok_or_else(|| self.differs(value, outputs.clone()))?], item)
                })
            }
            _ => Err(self.differs(value, outputs)),
        }
    }

    #[cold]
    fn differs(&self, value: &Value, outputs: Range<usize>) -> Fault {
        let size = value.len().map_or(String::new(), |len| format!(" of length {len}"));
        let names = listed(self.names[outputs].iter().map(String::as_str));
        let help = match (&self.form, value) {
            (Form::Sequence(_), Value::List(_)) => {
                "return the same number of values every time; for a series whose length varies, return {\"name\": the_list}"
            }
            _ => "return the same number of values, or the same keys, every time; None stands for a missing one",
        };
        fault!("this trial gave {}{size}, which does not match the model's outputs: {names}", value.described())
            .help(help)
    }

    /// Calls `point` with the index, the kind and the number of each item of a series. Gives their count, or `None` if
    /// the trial is left out. `room` is the points that the trial may still have.
    #[inline]
    pub fn split_series(
        &self,
        (output, value): (usize, &Value),
        room: &mut usize,
        mut point: impl FnMut(usize, Kind, f64) -> Fallible,
    ) -> Fallible<Option<usize>> {
        let name = &self.names[output];
        let items = match value {
            Value::None => return Ok(None),
            Value::Tuple(items) | Value::List(items) => items.get(),
            _ => {
                return Err(fault!("the output `{name}` is a series, but this trial gave {}", value.described())
                    .help("return a list every time; None leaves a trial out"));
            }
        };
        *room = room.checked_sub(items.len()).ok_or_else(too_many_points)?;
        for (index, item) in items.iter().enumerate() {
            match number_of(item) {
                Some((kind, number)) if number.is_finite() => point(index, kind, number)?,
                Some((_, number)) => return Err(not_finite(&format!("{name}[{index}]"), number)),
                None => {
                    let fault = fault!("`{name}[{index}]` is {}, in a series", item.described());
                    return Err(fault.help("a series holds numbers, bools and None; for more, return a dict of lists"));
                }
            }
        }
        Ok(Some(items.len()))
    }

    /// An output's kind and number. A label's number is left to the caller.
    #[inline]
    pub fn classify(&self, output: usize, value: &Value) -> Fallible<(Kind, f64)> {
        let name = &self.names[output];
        match value {
            _ if let Some((kind, number)) = number_of(value) => {
                if number.is_finite() { Ok((kind, number)) } else { Err(not_finite(name, number)) }
            }
            Value::Text(text) if text.get().string.len() <= LONGEST_LABEL => Ok((Kind::Label, 0.0)),
            Value::Text(_) => Err(fault!("the output `{name}` is a string of over {LONGEST_LABEL} bytes").help("return a short label")),
            Value::Function(_) | Value::Builtin(..) => Err(value.misplaced(fault!("the output `{name}` is a function"))),
            Value::List(_) | Value::Tuple(_) => Err(fault!("the output `{name}` is {} here, and was not in the first trials", value.described())
                .help("return a list every time; if it is rare or the trial is slow, write list(...) round it in the `return`")),
            _ => Err(fault!("the output `{name}` is {}", value.described()).help(
                "an output is a bool, a number, a string, a list of numbers or None; for several, return a tuple, or a dict with string keys",
            )),
        }
    }
}

#[inline(always)]
fn number_of(value: &Value) -> Option<(Kind, f64)> {
    match *value {
        Value::None => Some((Kind::Missing, 0.0)),
        Value::Bool(truth) | Value::NumpyBool(truth) => Some((Kind::Bool, f64::from(u8::from(truth)))),
        Value::Int(int) | Value::NumpyInt(int) => Some((Kind::Number, int as f64)),
        // The two zeros are one outcome.
        Value::Float(float) | Value::NumpyFloat(float) => Some((Kind::Number, float + 0.0)),
        _ => None,
    }
}

#[cold]
fn not_finite(name: &str, number: f64) -> Fault {
    fault!("the output `{name}` is {}", if number.is_nan() { "NaN" } else { "infinite" })
        .help("an output must be a finite number; to leave such a trial out, return None")
}

#[cold]
pub fn too_many_points() -> Fault {
    const { assert!(MAX_POINTS == 4_096) };
    fault!("a model's series can have at most 4,096 points in all")
        .help("return fewer of them, such as path[::10] or path[:1000]")
}

fn flattened(seen: Seen) -> Seen {
    match seen {
        Seen::Sequence(parts) => Seen::Sequence(vec![Seen::Single; parts.len()]),
        Seen::Keys(parts) => Seen::Keys(parts.into_keys().map(|key| (key, Seen::Single)).collect()),
        Seen::Nothing | Seen::Single | Seen::Series(_) => Seen::Single,
    }
}

fn names_of_items(plan: &Plan, results: &[&Expression], count: usize) -> Vec<String> {
    let at = |place: usize| {
        results.iter().filter_map(move |result| match &result.kind {
            E::Display(_, items) if items.len() == count => items.get(place),
            _ => None,
        })
    };
    let names: Vec<_> = (0..count).map(|place| variable_name(plan, at(place))).collect();
    let is_usable =
        |name: &&str| names.iter().filter(|other| **other == Some(name)).count() == 1 && !name.starts_with("result_");
    (1..)
        .zip(&names)
        .map(|(place, name)| name.filter(is_usable).map_or(format!("result_{place}"), String::from))
        .collect()
}

/// The name of the one variable that these results are, leaving constants aside.
fn variable_name<'a>(plan: &'a Plan, results: impl Iterator<Item = &'a Expression>) -> Option<&'a str> {
    let mut names = results
        .filter(|result| !matches!(result.kind, E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_)))
        .map(|result| matches!(result.kind, E::Variable(_)).then(|| plan.parsed.sources.text(result.span)));
    let first = names.next()??;
    names.all(|name| name == Some(first)).then_some(first)
}
