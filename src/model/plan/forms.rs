//! Finds the form of a trial's result: from the source where that shows it, and from a few trials that are the same for
//! every seed.

use super::Plan;
use super::entry::functions;
use super::layout::{MOST_NUMBERED, MOST_OUTPUTS};
use super::results::returned;
use crate::model::Draws;
use crate::model::diagnostic::Fallible;
use crate::model::library::{Builtin, Core};
use crate::model::reference::{Host, Machine, Memory, Value};
use crate::model::syntax::tree::{
    Body, Collection, Expression, ExpressionKind as E, Statement, StatementKind, Target, TargetKind, Variable,
};
use indexmap::IndexMap;

/// The steps that may be spent on finding the form of the result, and the least that a trial counts for.
const PROBE_STEPS: u64 = 3_000_000;
const LEAST_STEPS: u64 = 100;
/// The steps that may be spent on parts that are often `None`, and on seeing whether a length varies.
const STEPS_ON_DETAILS: u64 = 100_000;
/// However slow they are, this many trials are played for that.
const FEWEST_TRIALS: u64 = 8;
const DEEPEST: usize = 8;

/// What is known of the result, or of a part of it.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// It was always `None`.
    Nothing,
    Single,
    /// A list, with its greatest length.
    Series(usize),
    /// A tuple or a list that is the whole result, and has one length.
    Sequence(Vec<Seen>),
    Keys(IndexMap<String, Seen>),
}

/// The form as it first appeared, which is what release 1.0 went by, and the form that it turned out to have.
pub struct Forms {
    pub first: Seen,
    pub last: Seen,
}

impl Seen {
    fn of(value: &Value, depth: usize, left: &mut usize) -> Self {
        *left = left.saturating_sub(1);
        let mut inner = |part: &Value| if *left > 0 { Self::of(part, depth + 1, left) } else { Self::Single };
        match value {
            Value::None => Self::Nothing,
            Value::Tuple(items) | Value::List(items) if depth == 0 && items.get().len() <= MOST_OUTPUTS => {
                Self::Sequence(items.get().iter().map(inner).collect())
            }
            Value::Tuple(items) | Value::List(items) => Self::Series(items.get().len()),
            Value::Dict(table) if depth < DEEPEST => {
                let table = table.get();
                let parts = table.iter().take(MOST_OUTPUTS + 1).map(|(key, it)| Ok((key.value.string()?, inner(it))));
                parts.collect::<Fallible<_>>().map_or(Self::Single, Self::Keys)
            }
            _ => Self::Single,
        }
    }

    /// Takes in another trial's result. Where the two do not fit, that trial will fail when it is played.
    fn learn(&mut self, other: Self, may_be_series: bool) {
        match (&mut *self, other) {
            (Self::Nothing, other) => *self = other,
            (Self::Series(longest), Self::Series(length)) => *longest = length.max(*longest),
            (Self::Series(longest), Self::Sequence(parts)) => *longest = parts.len().max(*longest),
            (Self::Sequence(own), Self::Sequence(parts)) if own.len() == parts.len() => {
                own.iter_mut().zip(parts).for_each(|(own, part)| own.learn(part, false));
            }
            (Self::Sequence(own), other @ (Self::Sequence(_) | Self::Series(_))) if may_be_series => {
                *self = Self::Series(own.len());
                self.learn(other, true);
            }
            (Self::Keys(own), Self::Keys(parts)) => {
                for (key, part) in parts {
                    own.entry(key).and_modify(|own| own.learn(part, false));
                }
            }
            _ => {}
        }
    }

    fn has_unseen_parts(&self) -> bool {
        match self {
            Self::Nothing => true,
            Self::Single | Self::Series(_) => false,
            Self::Sequence(parts) => parts.iter().any(Self::has_unseen_parts),
            Self::Keys(parts) => parts.values().any(Self::has_unseen_parts),
        }
    }
}

/// `results` are the expressions that the trial returns.
pub fn find(plan: &Plan, memory: &mut Memory, results: &[&Expression]) -> Forms {
    let written = match plan.parsed.reported.len() {
        0 => results.iter().find_map(|result| written_form(plan, result, 0)),
        names => Some(Seen::Sequence(vec![Seen::Nothing; names])),
    };
    let is_display = |it: &&Expression| matches!(it.kind, E::Display(..)) && written_form(plan, it, 0) == written;
    let has_one_length = !plan.parsed.reported.is_empty() || written.is_some() && results.iter().all(is_display);
    let mut forms = probe(plan, memory, written, has_one_length);
    if matches!(&forms.last, Seen::Sequence(parts) if !(1..=MOST_NUMBERED).contains(&parts.len()))
        && plan.parsed.reported.is_empty()
        && plan.parsed.outputs.is_empty()
    {
        let other = std::mem::replace(&mut forms.last, Seen::Series(0));
        forms.last.learn(other, true);
    }
    if forms.last.has_unseen_parts() {
        let guesses = Guesses::new(plan);
        let reported = plan.parsed.reported.iter().map(|&global| guesses.of_variable(Variable::Global(global)));
        match reported.len() {
            0 => results.iter().for_each(|result| forms.last.learn(guesses.of(result, 0), false)),
            _ => forms.last.learn(Seen::Sequence(reported.collect()), false),
        }
    }
    forms
}

fn written_form(plan: &Plan, result: &Expression, depth: u32) -> Option<Seen> {
    let module = &plan.parsed.module;
    match &result.kind {
        E::Bool(_) | E::Int(_) | E::Float(_) | E::Text(_) | E::Format(_) | E::Compare(..) | E::Prefix(..) => {
            Some(Seen::Single)
        }
        E::Display(Collection::Tuple | Collection::List, items) if !items.iter().any(Expression::is_starred) => {
            Some(Seen::Sequence(vec![Seen::Nothing; items.len()]))
        }
        E::Conditional(parts) => parts[1..].iter().find_map(|part| written_form(plan, part, depth)),
        E::Call(call) if depth < 2 => match call.callee.kind {
            E::Variable(Variable::Global(global)) if !plan.settings.pinned.contains_key(&global) => {
                let results = returned(functions(module).get(&global)?.1);
                results.iter().take(8).find_map(|result| written_form(plan, result, depth + 1))
            }
            _ => None,
        },
        E::Dict(entries) => {
            let key = |(key, _): &(Option<Expression>, _)| Some((text_of(plan, key.as_ref()?)?, Seen::Nothing));
            entries.iter().map(key).collect::<Option<_>>().map(Seen::Keys)
        }
        _ => None,
    }
}

fn text_of(plan: &Plan, key: &Expression) -> Option<String> {
    if let E::Text(number) = key.kind { Some(plan.parsed.module.texts[number as usize].clone()) } else { None }
}

fn probe(plan: &Plan, memory: &mut Memory, written: Option<Seen>, has_one_length: bool) -> Forms {
    let draws = Draws::new(0, plan.sites.len());
    let mut machine =
        Machine::new(Host { max_steps: PROBE_STEPS, ..plan.host(Some(&draws), &|| false) }, std::mem::take(memory));
    // Code without loops or calls makes no steps, but a lot of it still takes time.
    let source_bytes = plan.parsed.module.statements.last().map_or(0, |last| last.statement.span.end);
    let least_steps = LEAST_STEPS.max(u64::from(source_bytes) / 100);
    let first = written.unwrap_or(Seen::Nothing);
    let mut forms = Forms { last: first.clone(), first };
    for trial in 0.. {
        let played = machine.trial(trial, |machine| {
            let result = plan.play_as_written(machine)?;
            let (is_array, result) = (result.is_array(), machine.plain_result(result)?);
            let (mut is_numeric, mut left) = (true, 4 * MOST_OUTPUTS);
            result.each_part(&mut |part| is_numeric &= part.given().is_none_or(|part| part.as_float().is_some()));
            Ok((Seen::of(&result, is_array.into(), &mut left), is_array, is_numeric))
        });
        if let Ok((seen, is_array, is_numeric)) = played {
            if forms.first == Seen::Nothing {
                forms.first = seen.clone();
            }
            // A comparison of arrays is an array.
            if is_array && forms.last == Seen::Single {
                forms.last = Seen::Nothing;
            }
            forms.last.learn(seen, is_numeric);
        }
        machine.host.max_steps = machine.host.max_steps.saturating_sub(machine.steps().max(least_steps));
        let may_look_on = trial < FEWEST_TRIALS || PROBE_STEPS - machine.host.max_steps < STEPS_ON_DETAILS;
        let wants_more = match &forms.last {
            Seen::Nothing => true,
            Seen::Sequence(_) if !has_one_length => may_look_on,
            known => known.has_unseen_parts() && may_look_on,
        };
        if !wants_more || machine.host.max_steps == 0 {
            break;
        }
    }
    *memory = machine.memory;
    forms
}

/// What the source suggests for the parts that no trial showed, because they are rare or the trials are slow.
struct Guesses<'a> {
    plan: &'a Plan,
    statements: Vec<&'a Statement>,
}

impl<'a> Guesses<'a> {
    fn new(plan: &'a Plan) -> Self {
        let mut statements = Vec::new();
        let mut add = |statement: &'a Statement| statement.walk(&mut |inner| statements.push(inner));
        match plan.parsed.written_trial().map(|function| &function.body) {
            Some(Body::Statements(body)) => body.iter().for_each(add),
            _ => plan.script.iter().for_each(|(index, _)| add(&plan.parsed.module.statements[*index].statement)),
        }
        Self { plan, statements }
    }

    fn of(&self, result: &Expression, depth: usize) -> Seen {
        let part = |part: &Expression| self.of(part, depth + 1);
        match &result.kind {
            E::Variable(variable) => self.of_variable(*variable),
            E::Display(Collection::Tuple | Collection::List, items) if depth == 0 => {
                Seen::Sequence(items.iter().map(part).collect())
            }
            E::Dict(entries) => {
                let entry = |(key, value): &(Option<_>, _)| Some((text_of(self.plan, key.as_ref()?)?, part(value)));
                entries.iter().map(entry).collect::<Option<_>>().map_or(Seen::Nothing, Seen::Keys)
            }
            E::Conditional(parts) => {
                let mut either = parts[1..].iter().map(|part| self.of(part, depth));
                either.find(|seen| *seen != Seen::Nothing).unwrap_or(Seen::Nothing)
            }
            _ if makes_list(result) => Seen::Series(0),
            _ => Seen::Nothing,
        }
    }

    fn of_variable(&self, variable: Variable) -> Seen {
        let is_own = |target: &Target| matches!(target.kind, TargetKind::Variable(own) if own == variable);
        let gives_list = |target: &Target, value: &Expression| match (&target.kind, &value.kind) {
            (TargetKind::Unpack(targets, None), E::Display(_, values)) => {
                targets.iter().zip(values).any(|(target, value)| is_own(target) && makes_list(value))
            }
            _ => is_own(target) && makes_list(value),
        };
        let assigns_list = |statement: &&Statement| matches!(&statement.kind, StatementKind::Assign(targets, value) if gives_list(&targets[0], value));
        if self.statements.iter().any(assigns_list) { Seen::Series(0) } else { Seen::Nothing }
    }
}

fn makes_list(value: &Expression) -> bool {
    match &value.kind {
        E::Display(Collection::Tuple | Collection::List, _) | E::Comprehension(Collection::List, ..) => true,
        E::Call(call) => call.callee.builtin() == Some(Builtin::of_core(Core::List)),
        E::Binary(_, operands) => operands.iter().any(|own| matches!(own.kind, E::Display(Collection::List, _))),
        _ => false,
    }
}
