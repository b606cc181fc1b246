//! The outputs of a model: their names, and how a trial's result is split into them.

use super::Plan;
use super::entry::functions;
use super::results::returned;
use crate::model::diagnostic::{Fallible, Fault, fault, listed};
use crate::model::reference::{Host, Machine, Memory, Value};
use crate::model::syntax::tree::{Collection, Expression, ExpressionKind as E, StatementKind, Variable};
use crate::model::{Draws, Kind};

pub const MOST_OUTPUTS: usize = 64;
/// The most bytes in an output's name or label.
const LONGEST_LABEL: usize = 1_000;
/// The steps that may be spent on finding the form of the result, and the least that a trial counts for.
const PROBE_STEPS: u64 = 3_000_000;
const LEAST_STEPS: u64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Single,
    /// A tuple or list of this length.
    Sequence(usize),
    /// A dict with these keys.
    Keys(Vec<String>),
}

#[derive(Debug)]
pub struct Layout {
    pub form: Form,
    pub names: Vec<String>,
}

impl Layout {
    /// Reads the form from the source where that shows it, and else from a few trials that are the same for every seed.
    pub fn new(plan: &Plan, memory: &mut Memory) -> Fallible<Self> {
        let parsed = &*plan.parsed;
        if !parsed.reported.is_empty() {
            let names: Vec<String> = parsed.reported.iter().map(|&global| parsed.name(global).into()).collect();
            return Ok(Self { form: Form::Sequence(names.len()), names });
        }
        let function = parsed.written_trial();
        let results = match (function, parsed.module.statements.last().map(|top| &top.statement.kind)) {
            (Some(function), _) => returned(function),
            (None, Some(StatementKind::Return(value))) => vec![value],
            _ => Vec::new(),
        };
        if let Some(function) = function.filter(|_| results.is_empty()) {
            let fault = fault!("`{}` returns nothing", function.name).at(function.span);
            return Err(fault.help("end it with `return` and what happened in the trial, such as True or a number"));
        }
        let written = results.iter().find_map(|result| written_form(plan, result, 0));
        let form = written.or_else(|| probe(plan, memory)).unwrap_or(Form::Single);
        let names = match &form {
            Form::Keys(keys) => keys.clone(),
            Form::Single => vec![variable_name(plan, results.iter().copied()).unwrap_or("result").into()],
            Form::Sequence(len) => {
                let at = |place: usize| {
                    results.iter().filter_map(move |result| match &result.kind {
                        E::Display(_, items) if items.len() == *len => items.get(place),
                        _ => None,
                    })
                };
                let names: Vec<_> =
                    (0..*len.min(&(MOST_OUTPUTS + 1))).map(|place| variable_name(plan, at(place))).collect();
                let is_usable = |name: &&str| {
                    names.iter().filter(|other| **other == Some(name)).count() == 1 && !name.starts_with("result_")
                };
                (1..)
                    .zip(&names)
                    .map(|(place, name)| name.filter(is_usable).map_or(format!("result_{place}"), String::from))
                    .collect()
            }
        };
        if !(1..=MOST_OUTPUTS).contains(&names.len()) || names.iter().any(|name| name.len() > LONGEST_LABEL) {
            let fault = fault!(
                "a model must have from 1 to {MOST_OUTPUTS} outputs, with names of at most {LONGEST_LABEL} bytes"
            );
            let fault = fault.help("return what you want to know about the trial, such as len(items) or max(items)");
            return Err(results.first().map_or(fault.clone(), |result| fault.at(result.span)));
        }
        Ok(Self { form, names })
    }

    /// Calls `output` with the number and the value of each output.
    #[inline]
    pub fn split(&self, result: &Value, mut output: impl FnMut(usize, &Value) -> Fallible) -> Fallible {
        match (&self.form, result) {
            (Form::Single, _) | (_, Value::None) => (0..self.names.len()).try_for_each(|index| output(index, result)),
            (Form::Sequence(len), Value::Tuple(items) | Value::List(items)) if items.get().len() == *len => {
                items.get().iter().enumerate().try_for_each(|(index, item)| output(index, item))
            }
            (Form::Keys(keys), Value::Dict(table)) if table.get().len() == keys.len() => {
                table.get().iter().try_for_each(|(key, value)| {
                    let is_key = |name: &String| matches!(&key.value, Value::Text(text) if text.get().string == *name);
                    output(keys.iter().position(is_key).ok_or_else(|| self.differs(result))?, value)
                })
            }
            _ => Err(self.differs(result)),
        }
    }

    #[cold]
    fn differs(&self, result: &Value) -> Fault {
        let size = result.len().map_or(String::new(), |len| format!(" of length {len}"));
        let names = listed(self.names.iter().map(String::as_str));
        fault!("this trial gave {}{size}, which does not match the model's outputs: {names}", result.described())
            .help("return the same number of values, or the same keys, every time; None stands for a missing one")
    }

    /// An output's kind and number. A label's number is left to the caller.
    #[inline]
    pub fn classify(&self, output: usize, value: &Value) -> Fallible<(Kind, f64)> {
        let name = &self.names[output];
        match value {
            Value::None => Ok((Kind::Missing, 0.0)),
            _ if value.is_numpy() => self.classify(output, &value.plain()),
            Value::Bool(truth) => Ok((Kind::Bool, f64::from(u8::from(*truth)))),
            Value::Int(int) => Ok((Kind::Number, *int as f64)),
            // The two zeros are one outcome.
            Value::Float(float) if float.is_finite() => Ok((Kind::Number, float + 0.0)),
            Value::Float(float) => Err(fault!("the output `{name}` is {}", if float.is_nan() { "NaN" } else { "infinite" })
                .help("an output must be a finite number; to leave such a trial out, return None")),
            Value::Text(text) if text.get().string.len() <= LONGEST_LABEL => Ok((Kind::Label, 0.0)),
            Value::Text(_) => Err(fault!("the output `{name}` is a string of over {LONGEST_LABEL} bytes").help("return a short label")),
            Value::Function(_) | Value::Builtin(..) => Err(value.misplaced(fault!("the output `{name}` is a function"))),
            _ => Err(fault!("the output `{name}` is {}", value.described()).help(
                "an output is a bool, a number, a string or None; for several, return a flat tuple, or a dict with string keys",
            )),
        }
    }
}

/// The name of the one variable that these results are, leaving constants aside.
fn variable_name<'a>(plan: &'a Plan, results: impl Iterator<Item = &'a Expression>) -> Option<&'a str> {
    let mut names = results
        .filter(|result| !matches!(result.kind, E::None | E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_)))
        .map(|result| matches!(result.kind, E::Variable(_)).then(|| plan.parsed.sources.text(result.span)));
    let first = names.next()??;
    names.all(|name| name == Some(first)).then_some(first)
}

fn written_form(plan: &Plan, result: &Expression, depth: u32) -> Option<Form> {
    let module = &plan.parsed.module;
    match &result.kind {
        E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_) | E::Format(_) | E::Compare(..) | E::Prefix(..) => {
            Some(Form::Single)
        }
        E::Display(Collection::Tuple | Collection::List, items) if !items.iter().any(Expression::is_starred) => {
            Some(Form::Sequence(items.len()))
        }
        E::Conditional(parts) => parts[1..].iter().find_map(|part| written_form(plan, part, depth)),
        E::Call(call) if depth < 2 => match call.callee.kind {
            E::Variable(Variable::Global(global)) if !plan.settings.pinned.contains_key(&global) => {
                let results = returned(functions(module).get(&global)?.1);
                results.iter().take(8).find_map(|result| written_form(plan, result, depth + 1))
            }
            _ => None,
        },
        E::Dict(entries) if entries.len() <= 2 * MOST_OUTPUTS => {
            let key = |(key, _): &(Option<Expression>, _)| match key.as_ref()?.kind {
                E::Text(number) => Some(module.texts[number as usize].clone()),
                _ => None,
            };
            let keys: indexmap::IndexSet<String> = entries.iter().map(key).collect::<Option<_>>()?;
            Some(Form::Keys(keys.into_iter().collect()))
        }
        _ => None,
    }
}

fn probe(plan: &Plan, memory: &mut Memory) -> Option<Form> {
    let draws = Draws::new(0, plan.sites.len());
    let mut machine =
        Machine::new(Host { max_steps: PROBE_STEPS, ..plan.host(Some(&draws), &|| false) }, std::mem::take(memory));
    let form_of = |result: Value| match result {
        Value::None => None,
        Value::Tuple(items) | Value::List(items) => Some(Form::Sequence(items.get().len())),
        Value::Dict(table) => {
            let keys = table.get().keys().take(MOST_OUTPUTS + 1).map(|key| key.value.string()).collect::<Fallible<_>>();
            Some(keys.map_or(Form::Single, Form::Keys))
        }
        _ => Some(Form::Single),
    };
    // Code without loops or calls makes no steps, but a lot of it still takes time.
    let source_bytes = plan.parsed.module.statements.last().map_or(0, |last| last.statement.span.end);
    let least_steps = LEAST_STEPS.max(u64::from(source_bytes) / 100);
    let (mut form, mut trial) = (None, 0);
    while form.is_none() && machine.host.max_steps > 0 {
        form = machine.trial(trial, |machine| plan.play(machine).map(form_of)).ok().flatten();
        machine.host.max_steps = machine.host.max_steps.saturating_sub(machine.steps().max(least_steps));
        trial += 1;
    }
    *memory = machine.memory;
    form
}
