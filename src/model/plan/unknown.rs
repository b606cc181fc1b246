//! The module-level values that cannot be known, and the refusal that says why.

use super::Parsed;
use super::needs::Reached;
use crate::mention::SET;
use crate::model::diagnostic::Fault;
use crate::model::syntax::tree::Purpose;
use std::collections::BTreeMap;

/// Why a value is not known.
#[derive(Clone, Debug)]
pub struct Cause {
    pub fault: Fault,
    /// The top-level statement that could not run.
    pub statement: usize,
    /// The value that it left unknown, if that is not the one at hand but one that it is worked out from.
    pub origin: Option<u32>,
    /// Whether it only ran out of steps.
    pub is_slow: bool,
}

#[derive(Debug, Default)]
pub struct Unknown(pub BTreeMap<u32, Cause>);

impl Cause {
    pub fn new(fault: Fault, statement: usize) -> Self {
        Self { fault, statement, origin: None, is_slow: false }
    }

    /// Whether the value is one that a pass of the trial's loop could leave to a later one.
    pub fn is_own_loop(&self, parsed: &Parsed) -> bool {
        parsed.module.statements[self.statement].purpose == Purpose::Loop
    }

    /// Adds the way round. `is_value` is false where no `--set` could stand in for the global.
    pub fn refusal(&self, parsed: &Parsed, global: u32, is_value: bool) -> Fault {
        let (name, span) = (parsed.name(self.origin.unwrap_or(global)), parsed.span(self.statement));
        let mut help = format!("the model needs `{name}`, which line {} sets or changes", parsed.sources.line(span));
        let advice = self.fault.advice();
        if is_value || self.origin.is_some() {
            help += &format!("; give it with {}", SET.with(format!("{name}=VALUE")));
            help.extend(advice.map(|advice| format!("\nor else: {advice}")));
        } else {
            help.extend(advice.map(|advice| format!("; {advice}")));
        }
        self.fault.clone().help(help).at(span)
    }
}

impl Unknown {
    /// The cause for what a statement leaves unknown because it reads this global, if that is unknown itself.
    pub fn passed_on(&self, parsed: &Parsed, read: u32, statement: usize) -> Option<Cause> {
        let cause = self.0.get(&read)?;
        let is_object = parsed
            .module
            .statements
            .iter()
            .any(|top| top.now.objects.contains(&read) || top.later.objects.contains(&read));
        Some(match cause.origin {
            None if is_object && !cause.is_slow => Cause { statement, ..cause.clone() },
            origin => Cause { origin: origin.or(Some(read)), ..cause.clone() },
        })
    }

    /// One for each that the trial can reach.
    pub fn refusals(&self, parsed: &Parsed, reached: &Reached) -> BTreeMap<u32, Fault> {
        let statements = &parsed.module.statements;
        let uses = || {
            let snippet = statements[parsed.first_of_trial..].iter().flat_map(|top| [&top.now, &top.later]);
            snippet.chain(reached.statements.iter().map(|&index| &statements[index].later))
        };
        let is_value = |global| Some(global) != parsed.function && !uses().any(|uses| uses.objects.contains(&global));
        let unknown = self.0.iter().filter(|(global, _)| reached.globals.contains_key(global));
        let refusal = |global: u32, cause: &Cause| match cause.is_own_loop(parsed) {
            true => cause.fault.clone().at(reached.globals[&global]),
            false => cause.refusal(parsed, global, is_value(global)),
        };
        unknown.map(|(&global, cause)| (global, refusal(global, cause))).collect()
    }
}
