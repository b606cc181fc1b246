//! What the source shows of the values before a loop, without running any of it.

use super::outline::Outline;
use super::route::{Action, Route, Step};
use crate::mention::SWEEP;
use crate::model::syntax::attributes::last_name;
use crate::model::syntax::written::{Names, assignments, flattened, id_of, number_of};
use indexmap::IndexSet;
use ruff_python_ast::helpers::any_over_expr;
use ruff_python_ast::{Expr, Operator};
use std::slice::from_ref;

/// The most assignments that are followed to find a count.
const MOST_FOLLOWED: u32 = 200;

impl Route<'_, '_> {
    /// What a step may give a variable, with the frame in which that is worked out.
    fn given_by<'s>(&self, step: &'s Step, frame: usize, name: &str) -> Vec<(&'s Expr, usize)> {
        match &step.action {
            _ if self.owner(step.frame, name) != self.owner(frame, name) => Vec::new(),
            Action::Run(statement) => {
                let all = flattened(from_ref(statement)).into_iter().flat_map(assignments);
                all.filter(|(own, _)| *own == name).map(|(_, value)| (value, step.frame)).collect()
            }
            Action::Bind { name: own, value, from } if own.as_str() == name => vec![(value, *from)],
            Action::Missing { name: own, values, from, .. } if own.as_str() == name => {
                values.iter().map(|value| (value, *from)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What is last written for a variable, looking through other variables.
    pub fn last_value(&self, frame: usize, name: &str) -> Option<&Expr> {
        let (mut frame, mut name) = (frame, name.to_owned());
        for step in self.steps.iter().rev() {
            let Some((value, from)) = self.given_by(step, frame, &name).pop() else { continue };
            match id_of(value) {
                _ if matches!(step.action, Action::Missing { .. }) => return None,
                Some(other) => (frame, name) = (from, other.into()),
                None => return Some(value),
            }
        }
        None
    }

    /// About the largest number that a loop's count may be. One that the user types has no bound.
    pub fn largest(&self, count: &Expr, frame: usize) -> f64 {
        self.largest_before(self.steps.len(), count, frame, &mut { MOST_FOLLOWED })
    }

    fn largest_before(&self, end: usize, value: &Expr, frame: usize, left: &mut u32) -> f64 {
        let mut of = |part: &Expr| self.largest_before(end, part, frame, left);
        match value {
            Expr::BinOp(own) if own.op == Operator::Pow => of(&own.left).powf(of(&own.right)),
            Expr::BinOp(own) if own.op == Operator::Mult => of(&own.left) * of(&own.right),
            _ if is_typed(self.outline, value) => f64::INFINITY,
            Expr::Call(call) => call.arguments.args.iter().map(of).fold(0.0, f64::max),
            Expr::BinOp(own) => of(&own.left).max(of(&own.right)),
            Expr::Compare(own) => own.comparators.iter().chain([&*own.left]).map(of).fold(0.0, f64::max),
            Expr::Starred(own) => of(&own.value),
            Expr::Name(name) if *left > 0 => {
                *left -= 1;
                let steps = self.steps[..end].iter().enumerate().rev();
                let mut given = steps.map(|(place, step)| (place, self.given_by(step, frame, &name.id)));
                let (place, values) = given.find(|(_, values)| !values.is_empty()).unwrap_or_default();
                values.into_iter().map(|(own, from)| self.largest_before(place, own, from, left)).fold(0.0, f64::max)
            }
            _ => number_of(value).unwrap_or(0.0),
        }
    }
}

/// Whether a value comes from the keyboard or the command line, perhaps through a function.
fn is_typed(outline: &Outline<'_>, value: &Expr) -> bool {
    let asks = |name: &str| matches!(name, "input" | "argv" | "args");
    let asking = |name: &str| {
        let mut named = outline.functions.iter().filter(|function| function.node.name.as_str() == name);
        named.any(|function| outline.mentions_in(function.node.range).iter().any(|own| own.name == "input"))
    };
    any_over_expr(value, |own| last_name(own).is_some_and(asks)) || Names::in_expression(value).ids().any(asking)
}

/// The option that runs a row for each of these values. A starred one stands for its items.
pub fn sweep_advice(outline: &Outline<'_>, name: &str, values: &[Expr]) -> String {
    let written = |value: &Expr| match value {
        Expr::Starred(own) => range_to_sweep(&own.value),
        Expr::Name(own) if outline.functions.iter().any(|it| it.node.name.id == own.id) => Some(own.id.to_string()),
        _ if Names::in_expression(value).0.is_empty() => Some(outline.text(value).replace('\n', " ")),
        _ => None,
    };
    let values: Option<IndexSet<String>> = values.iter().map(written).collect();
    let values = values.map(|values| Vec::from_iter(values).join(",")).filter(|text| (1..200).contains(&text.len()));
    let option = format!("{name}={}", values.as_deref().unwrap_or("VALUES"));
    let is_plain = option.chars().all(|letter| letter.is_alphanumeric() || "_=.,:-/".contains(letter));
    let quoted = match option.contains(['"', '$', '`', '\\', '!']) {
        _ if is_plain => option,
        false => format!("\"{option}\""),
        true => format!("'{}'", option.replace('\'', r"'\''")),
    };
    format!("for a row with each value, add {}", SWEEP.with(quoted))
}

/// A sweep's range holds its end, and Python's does not.
fn range_to_sweep(iterable: &Expr) -> Option<String> {
    let call = iterable.as_call_expr().filter(|call| id_of(&call.func) == Some("range"))?;
    let whole = |value: &Expr| match value {
        Expr::BinOp(own) if own.op == Operator::Add => Some(number_of(&own.left)? + number_of(&own.right)?),
        _ => number_of(value),
    };
    let (start, stop, step) = match call.arguments.args.iter().map(whole).collect::<Option<Vec<f64>>>()?[..] {
        [stop] => (0.0, stop, 1.0),
        [start, stop] => (start, stop, 1.0),
        [start, stop, step] => (start, stop, step),
        _ => return None,
    };
    let last = start + ((stop - 1.0 - start) / step).floor() * step;
    let step_text = if step == 1.0 { String::new() } else { format!(":{step}") };
    (step > 0.0 && last >= start).then(|| format!("{start}..{last}{step_text}"))
}
