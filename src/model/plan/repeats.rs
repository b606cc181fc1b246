//! Finds the draw calls that one trial makes several times.

use super::Plan;
use crate::model::Draws;
use crate::model::diagnostic::Span;
use crate::model::reference::{Host, Machine};
use crate::model::syntax::tree::{Body, Expression, ExpressionKind, Function, Statement, StatementKind};

const MOST_TRIALS: u64 = 200;
const MOST_STEPS: u64 = 3_000_000;

impl Plan {
    /// For each site, whether a few trials show that a helper or a loop comes to it more than once.
    pub fn repeated_sites(&self) -> Vec<bool> {
        let mut repeated = vec![false; self.sites.len()];
        let Ok(memory) = self.set_up(&|| false) else { return repeated };
        let draws = Draws::new(0, self.sites.len());
        let mut machine = Machine::new(Host { max_steps: MOST_STEPS, ..self.host(Some(&draws), &|| false) }, memory);
        for trial in 0..MOST_TRIALS {
            drop(machine.trial(trial, |machine| self.play(machine).map(drop)));
            repeated
                .iter_mut()
                .zip(&machine.memory.visits)
                .for_each(|(is_repeated, &visits)| *is_repeated |= visits > 1);
            machine.host.max_steps = machine.host.max_steps.saturating_sub(machine.steps());
            if machine.host.max_steps == 0 {
                break;
            }
        }
        // One call, such as `dice(3, 6)`, may take several numbers too.
        for (site, number) in self.parsed.module.sites.iter().zip(&self.site_numbers) {
            if let Some(is_repeated) = number.map(|number| &mut repeated[number as usize]) {
                *is_repeated = *is_repeated && self.may_repeat(site.span);
            }
        }
        repeated
    }

    /// Whether a place is in a loop, or in a function that is not the trial.
    fn may_repeat(&self, place: Span) -> bool {
        let (module, trial) = (&self.parsed.module, self.parsed.written_trial());
        let is_comprehension =
            |it: &Expression| matches!(it.kind, ExpressionKind::Comprehension(..)) && it.span.holds(place);
        let mut is_in_loop = false;
        let mut look = |statement: &Statement| {
            is_in_loop |= matches!(statement.kind, StatementKind::For(..) | StatementKind::While(..))
                && statement.span.holds(place)
                || statement.expressions().iter().any(|expression| expression.any(&is_comprehension));
        };
        match trial.map(|function| &function.body) {
            Some(Body::Statements(body)) => body.iter().for_each(|statement| statement.walk(&mut look)),
            _ => self.script.iter().for_each(|(index, _)| module.statements[*index].statement.walk(&mut look)),
        }
        let is_helper = |function| trial.is_none_or(|trial| !std::ptr::eq(trial, function));
        is_in_loop || module.functions.iter().any(|function| is_helper(function) && holds(function, place))
    }
}

fn holds(function: &Function, place: Span) -> bool {
    match &function.body {
        Body::Statements(body) => body.iter().any(|statement| statement.span.holds(place)),
        Body::Generator(_) => function.span.holds(place),
    }
}
