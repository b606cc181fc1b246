//! Plays a run's trials again, and keeps each output as floats.

use crate::engine::lock;
use crate::job::RunFacts;
use crate::model::{Column, Columns, Kind, ProgramModel, Role};
use indexmap::IndexSet;
use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

/// The most values that are kept. They take 8 GB.
const MOST_VALUES: u64 = 1 << 30;

/// For each output of a batch, a column for each of its points. An output that is no series has one.
type Batch = Vec<Vec<Vec<f64>>>;

/// A missing value is NaN, and a label is its place among those that are given too. A series goes trial by trial, with
/// the longest one's length for each.
pub fn play(
    model: &ProgramModel,
    run: &RunFacts,
    count: u64,
    threads: usize,
    stop: &(dyn Fn() -> bool + Sync),
) -> io::Result<(Vec<Vec<f64>>, Vec<String>)> {
    let program = model.program();
    if count.saturating_mul((program.outputs().len() + program.usual_points()) as u64) > MOST_VALUES {
        return Err(io::Error::other("these samples would take over 8 GB; give a smaller n"));
    }
    let (labels, batches) = (Mutex::new(IndexSet::<String>::new()), Mutex::new(BTreeMap::<u64, (usize, Batch)>::new()));
    let keep = |first: u64, batch: &Columns| {
        let places: Vec<usize> =
            batch.labels.iter().map(|label| lock(&labels).insert_full(label.to_string()).0).collect();
        let floats = |column: &Column| {
            let float = |(trial, &value): (usize, &f64)| match column.kind(trial) {
                Kind::Missing => f64::NAN,
                Kind::Label => places[value as usize] as f64,
                Kind::Bool | Kind::Number => value,
            };
            column.values.iter().enumerate().map(float).collect::<Vec<_>>()
        };
        let output = |(output, column): (usize, &Column)| match program.roles()[output] {
            Role::Series => {
                let length = floats(column).into_iter().fold(0.0, f64::max) as usize;
                batch.points[output].iter().take(length).map(floats).collect()
            }
            Role::Main | Role::Minor => vec![floats(column)],
        };
        let kept = (batch.columns[0].values.len(), batch.columns.iter().enumerate().map(output).collect());
        lock(&batches).insert(first, kept);
        Vec::new()
    };
    let mut left = count;
    for trials in &run.counted {
        let end = trials.end.min(trials.start + left);
        model.write_samples(run.seed, trials.start..end, threads, stop, &keep, &mut io::sink())?;
        left -= end - trials.start;
    }
    let mut batches = std::mem::take(&mut *lock(&batches));
    let joined = |output: usize| {
        let width = batches.values().map(|(_, batch)| batch[output].len()).max().unwrap_or(0);
        let mut values = Vec::with_capacity(count as usize * width);
        for (trials, batch) in batches.values_mut() {
            let points = std::mem::take(&mut batch[output]);
            for trial in 0..*trials {
                values.extend((0..width).map(|point| points.get(point).map_or(f64::NAN, |column| column[trial])));
            }
        }
        values
    };
    let columns = (0..program.outputs().len()).map(joined).collect();
    let labels = std::mem::take(&mut *lock(&labels));
    Ok((columns, labels.into_iter().collect()))
}
