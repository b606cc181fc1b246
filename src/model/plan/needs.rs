//! Picks the top-level statements that a model needs.

use super::effects::Effects;
use crate::model::diagnostic::{Fallible, Span};
use crate::model::syntax::tree::{Statement, StatementKind, Target, TargetKind, Variable};
use rustc_hash::FxHashSet;
use std::collections::btree_map::{BTreeMap, Entry};

#[derive(Debug, Default)]
pub struct Needs {
    /// Each with the global that it was first needed for.
    pub statements: BTreeMap<usize, u32>,
    /// Each with a place that reads it.
    pub globals: BTreeMap<u32, Option<Span>>,
}

impl Needs {
    /// What the roots need, as they stand after the last statement. `is_set` says whether `--set` stands in for what
    /// a statement does to a global.
    pub fn of(
        effects: &Effects<'_>,
        roots: impl IntoIterator<Item = (u32, Option<Span>)>,
        is_set: impl Fn(usize, u32) -> bool,
    ) -> Fallible<Self> {
        let (end, mut needs, mut visited) = (effects.statements.len(), Self::default(), FxHashSet::default());
        // Each is a global whose value is needed as it stands before a statement.
        let mut waiting: Vec<_> = roots.into_iter().map(|(global, span)| (global, end, span)).collect();
        while let Some((global, before, span)) = waiting.pop() {
            needs.globals.entry(global).or_insert(span);
            let affecting = &effects.affecting[global as usize];
            for &index in affecting[..affecting.partition_point(|&index| index < before)].iter().rev() {
                if is_set(index, global) || !visited.insert((global, index)) {
                    break;
                }
                effects.spend(1)?;
                let statement = &effects.statements[index];
                if let Entry::Vacant(place) = needs.statements.entry(index) {
                    place.insert(global);
                    let now = effects.run_by(index)?.into_iter().flat_map(|uses| &uses.reads);
                    waiting.extend(now.map(|(&read, &span)| (read, index, Some(span))));
                    waiting.extend(statement.later.reads.iter().map(|(&read, &span)| (read, end, Some(span))));
                }
                if assigned_by(&statement.statement).contains(&global) {
                    break;
                }
            }
        }
        Ok(needs)
    }
}

/// The globals that a statement is sure to assign.
pub fn assigned_by(statement: &Statement) -> Vec<u32> {
    fn of_target(target: &Target) -> Vec<u32> {
        match &target.kind {
            TargetKind::Variable(Variable::Global(global)) => vec![*global],
            TargetKind::Unpack(targets, _) => targets.iter().flat_map(of_target).collect(),
            _ => Vec::new(),
        }
    }
    match &statement.kind {
        StatementKind::Assign(targets, _) => targets.iter().flat_map(of_target).collect(),
        _ => Vec::new(),
    }
}
