//! How long a model's trials are, and the names that may make them so.

use super::Plan;
use crate::model::Draws;
use crate::model::reference::{Host, Interruption, Machine};
use crate::model::syntax::tree::{Body, Expression, ExpressionKind as E, Statement};
use indexmap::IndexSet;

/// One long trial may be a rare one.
const TRIALS: u64 = 3;

impl Plan {
    /// The steps of the shortest of a few trials, or `most` if each makes more.
    pub fn fewest_steps(&self, most: u64) -> u64 {
        let Ok(memory) = self.set_up(&|| false) else { return 0 };
        let draws = Draws::new(0, self.sites.len());
        let mut machine = Machine::new(Host { max_steps: most, ..self.host(Some(&draws), &|| false) }, memory);
        let mut fewest = most;
        for trial in 0..TRIALS {
            let played = machine.trial(trial, |machine| self.play(machine).map(drop));
            if played.is_ok() || machine.interruption.get() != Some(Interruption::OutOfSteps) {
                fewest = fewest.min(machine.steps());
            }
        }
        fewest
    }

    /// The variables that stand where a draw of NumPy's takes its size: after `size=`, or else as the last argument.
    pub fn sizes_of_draws(&self) -> IndexSet<&str> {
        let (module, mut names) = (&self.parsed.module, IndexSet::new());
        let bodies = module.functions.iter().filter(|function| !function.span.is_library());
        let bodies =
            bodies.flat_map(|function| if let Body::Statements(body) = &function.body { &body[..] } else { &[] });
        let mut values: Vec<&Expression> = Vec::new();
        for statement in module.statements[module.first_of_file..].iter().map(|top| &top.statement).chain(bodies) {
            statement.walk(&mut |inner: &Statement| values.extend(inner.expressions()));
        }
        while let Some(value) = values.pop() {
            values.extend(value.parts());
            let E::Call(call) = &value.kind else { continue };
            let named = call.named.iter().find(|(name, _)| name == "size").map(|(_, size)| size);
            let draws = call.callee.builtin().is_some_and(|builtin| builtin.draws());
            if let Some(size) = named.or(call.positional.last().filter(|_| draws)) {
                let parts = if let E::Display(_, parts) = &size.kind { &parts[..] } else { std::slice::from_ref(size) };
                let variables = parts.iter().filter(|part| matches!(part.kind, E::Variable(_)));
                names.extend(variables.map(|part| self.parsed.sources.text(part.span)));
            }
        }
        names
    }
}
