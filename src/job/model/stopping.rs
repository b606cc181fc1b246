//! Whether a precision suits a model's outputs.

use super::ModelJob;
use crate::job::error::refuse;
use crate::job::roles::Stopping;
use crate::job::{JobResult, PrecisionRequest};
use crate::mention::{PRECISION, RELATIVE_PRECISION};
use crate::model::{Column, Columns, Kind, Program, ProgramModel, Role, names_output, split_point};
use crate::report::escape::shortened;
use crate::simd::Level;
use std::cell::Cell;

impl Stopping for ModelJob {
    fn check_precision(&self, precision: PrecisionRequest) -> JobResult<PrecisionRequest> {
        let has_it = |program: &&Program| precision.name.iter().all(|name| named(program, name).next().is_some());
        let Some(program) = self.programs.iter().find(has_it) else {
            let outputs = shortened(&self.programs[0].outputs().join(", "), 400);
            let name = precision.name.as_deref().unwrap_or_default();
            refuse!("{}: there is no output {name:?}; the model has {outputs}", precision.option());
        };
        if precision.is_percentage && !precision.is_relative && gives_only_amounts(program, precision.name.as_deref()) {
            refuse!(
                "{PRECISION} on a mean is in the output's own units; for a percentage of the mean, use {RELATIVE_PRECISION}"
            );
        }
        Ok(precision)
    }

    fn show_precision(&self, half_width: f64, _name: Option<&str>) -> String {
        half_width.to_string()
    }
}

/// Whether a few trials show that the output with this name, or else every output, is no chance or share.
fn gives_only_amounts(program: &Program, name: Option<&str>) -> bool {
    let draws = ProgramModel::new(program.clone(), Level::best()).draws(0);
    let mut batch = Columns::default();
    let polls = Cell::new(0);
    let has_run_long = || polls.replace(polls.get() + 1) > 1_000;
    let is_amount = |column: &Column, row: usize| column.kind(row) == Kind::Number && column.values[row].abs() > 1.0;
    let has_amount = |column: &Column| (0..16).any(|row| is_amount(column, row));
    program.runner(Level::best()).run(&draws, 0..16, &mut batch, &has_run_long).is_ok()
        && name
            .map_or_else(|| Vec::from_iter(0..batch.columns.len()), |name| named(program, name).collect())
            .into_iter()
            .all(|output| match program.roles()[output] {
                Role::Series => batch.points[output].iter().any(has_amount),
                Role::Main | Role::Minor => has_amount(&batch.columns[output]),
            })
}

/// The outputs that a name stands for: its own, those of its group, or the series of its point.
fn named<'a>(program: &'a Program, name: &'a str) -> impl Iterator<Item = usize> {
    let series = split_point(name).map(|(series, _)| series);
    (0..program.outputs().len()).filter(move |&output| {
        let own = program.outputs()[output].as_str();
        names_output(name, own) || program.roles()[output] == Role::Series && series == Some(own)
    })
}
