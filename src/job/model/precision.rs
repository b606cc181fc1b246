//! Whether a precision suits a model's outputs.

use crate::cli::values::Precision;
use crate::model::{Column, Columns, Kind, Program, ProgramModel};
use crate::simd::Level;
use std::cell::Cell;

/// Fails with the reason.
pub fn check(program: &Program, precision: Precision) -> Result<Precision, String> {
    let outputs = program.outputs();
    match &precision.name {
            Some(name) if !outputs.contains(name) => {
                Err(format!("{}: there is no output {name:?}; the model has {}", precision.option(), outputs.join(", ")))
            }
            name if precision.is_percentage && !precision.is_relative && gives_only_amounts(program, name.as_deref()) => {
                Err("--precision on a mean is in the output's own units; for a percentage of the mean, use --relative-precision".into())
            }
            _ => Ok(precision),
        }
}

/// Whether a few trials show that the output with this name, or else every output, is no chance or share.
fn gives_only_amounts(program: &Program, name: Option<&str>) -> bool {
    let (draws, mut batch, polls) =
        (ProgramModel::new(program.clone(), Level::best()).draws(0), Columns::default(), Cell::new(0));
    let has_run_long = || polls.replace(polls.get() + 1) > 1_000;
    let is_amount = |column: &Column, row: usize| column.kind(row) == Kind::Number && column.values[row].abs() > 1.0;
    program.runner(Level::best()).run(&draws, 0..16, &mut batch, &has_run_long).is_ok()
        && (program.outputs().iter().zip(&batch.columns))
            .filter(|(output, _)| name.is_none_or(|name| name == *output))
            .all(|(_, column)| (0..16).any(|row| is_amount(column, row)))
}
