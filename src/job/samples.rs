//! Samples: a row of CSV for each trial.
//!
//! The rows are written after the run, by playing its trials again. That gives the very same values
//! in order, whichever threads or ranks counted them.

use super::error::refuse;
use super::{JobError, JobResult};
use crate::mention::{SAMPLES, SEED, TRIALS};
use crate::model::{Column, Columns, Kind, Outputs, ProgramModel, Role};
use crate::report::RunFacts;
use crate::report::csv::{number_cell, text_cell};
use crate::store::Export;
use crate::{Error, FileProblem};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// Where a run without a count stops at the latest, so that its samples do not fill the disk.
pub const DEFAULT_CAP: u64 = 1 << 24;
/// How long the samples of a cancelled run may take.
const GRACE: Duration = Duration::from_secs(2);

pub struct Samples {
    path: PathBuf,
    model: ProgramModel,
}

impl Samples {
    /// Refuses, before any work, a name that does not suit CSV.
    pub fn new(path: &Path, model: ProgramModel) -> JobResult<Self> {
        if path.as_os_str() == "-" {
            refuse!("{SAMPLES} needs the name of a file; the report goes to stdout");
        }
        if !Export::Samples.suits_name(path) {
            refuse!("{SAMPLES}: samples are CSV, so the name must end in .csv, and {} does not", path.display());
        }
        Ok(Self { path: path.into(), model })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives up as soon as `cancel` is set, or after a grace if it had stopped the run already.
    pub fn write(&self, run: &RunFacts, tally: &Outputs, threads: usize, cancel: &AtomicBool) -> JobResult {
        let deadline = cancel.load(SeqCst).then(|| Instant::now() + GRACE);
        let stop = || deadline.map_or_else(|| cancel.load(SeqCst), |deadline| Instant::now() >= deadline);
        Export::Samples.write(&self.path, |file| self.fill(run, tally, threads, &stop, file)).map_err(|error| {
            match error {
                Error::File { problem: FileProblem::Unwritable(cause), .. }
                    if cause.kind() == io::ErrorKind::Interrupted =>
                {
                    let again = format!("{} {}", TRIALS.with(run.trials), SEED.with(run.seed));
                    JobError::file(
                        &self.path,
                        format!("not written, as a signal came first; {again} gives the same trials"),
                    )
                }
                other => other.into(),
            }
        })
    }

    fn fill(
        &self,
        run: &RunFacts,
        tally: &Outputs,
        threads: usize,
        stop: &(dyn Fn() -> bool + Sync),
        mut file: &mut dyn Write,
    ) -> io::Result<()> {
        let mut header = csv::Writer::from_writer(Vec::new());
        let program = self.model.program();
        let mut fields = Vec::new();
        for (output, &role) in program.roles().iter().enumerate() {
            match role {
                Role::Series => fields.extend((0..tally.points_of(output)).map(|index| (output, Some(index)))),
                Role::Main | Role::Minor => fields.push((output, None)),
            }
        }
        let names = fields.iter().map(|&(output, index)| {
            text_cell(&program.outputs()[output]) + &index.map_or(String::new(), |index| format!("[{index}]"))
        });
        header.write_record(["trial".to_owned()].into_iter().chain(names))?;
        header.flush()?;

        file.write_all(header.get_ref())?;
        // Writing to memory cannot fail.
        let format = |first, batch: &Columns| rows(first, batch, &fields).unwrap_or_default();
        for trials in &run.counted {
            self.model.write_samples(run.seed, trials.clone(), threads, stop, &format, &mut file)?;
        }
        Ok(())
    }
}

/// `first` is the batch's first trial, from 0. Each field is an output, with an index if it is a series.
fn rows(first: u64, batch: &Columns, fields: &[(usize, Option<usize>)]) -> io::Result<Vec<u8>> {
    let mut out = csv::Writer::from_writer(Vec::new());
    let mut digits = itoa::Buffer::new();
    let labels: Vec<String> = batch.labels.iter().map(|label| text_cell(label)).collect();
    let column = |&(output, index): &(usize, Option<usize>)| {
        index.map_or(batch.columns.get(output), |index| batch.points[output].get(index))
    };
    let columns: Vec<Option<&Column>> = fields.iter().map(column).collect();
    for row in 0..batch.columns.first().map_or(0, |column| column.values.len()) {
        out.write_field(digits.format(first + row as u64 + 1))?;
        for column in &columns {
            match column.map_or((Kind::Missing, 0.0), |column| (column.kind(row), column.values[row])) {
                (Kind::Missing, _) => out.write_field("")?,
                (Kind::Label, index) => out.write_field(&labels[index as usize])?,
                (Kind::Bool | Kind::Number, number) => out.write_field(number_cell(number))?,
            }
        }
        out.write_record(None::<&[u8]>)?;
    }
    out.into_inner().map_err(csv::IntoInnerError::into_error)
}
