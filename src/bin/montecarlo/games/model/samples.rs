//! `--samples`: a row of CSV for each trial.
//!
//! The rows are written after the batch, by running its trials again. That gives the very same values
//! in order, whichever threads or ranks counted them.

use super::settings::Settings;
use crate::batch::options::Batch;
use crate::batch::{self, Afterwards};
use crate::report::RunFacts;
use crate::report::csv::{number_cell, text_cell};
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::internal::check_writable;
use montecarlo::internal::model::{Columns, Kind, Sampler};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Where a run without a count stops at the latest, so that its samples do not fill the disk.
pub const DEFAULT_CAP: u64 = 1 << 24;

pub struct Samples<'a> {
    path: &'a Path,
    sampler: Sampler,
    threads: usize,
}

impl<'a> Samples<'a> {
    /// Refuses, before any work, a file that could not be written.
    pub fn new(path: &'a Path, settings: &Settings, args: &Batch) -> CliResult<Self> {
        if path.as_os_str() == "-" {
            return Err(Failure::Usage("--samples needs the name of a file; the report goes to stdout".into()));
        }
        if args.saving.save.iter().chain(&args.reporting.plot).any(|other| batch::is_same_file(path, other)) {
            let path = path.display();
            return Err(Failure::Usage(format!("--samples: {path} is in use as another file of this command")));
        }
        check_writable(path).map_err(|cause| Failure::file(path, format!("cannot be written: {cause}")))?;
        Ok(Self { path, sampler: settings.sampler(args.running.level()), threads: args.running.threads() })
    }

    fn write(&self, run: &RunFacts, stop: &(dyn Fn() -> bool + Sync)) -> io::Result<()> {
        let mut header = csv::Writer::from_writer(Vec::new());
        let names = self.sampler.program().outputs().iter().map(|name| text_cell(name));
        header.write_record(["trial".to_owned()].into_iter().chain(names))?;
        header.flush()?;

        let mut file = BufWriter::with_capacity(1 << 20, File::create(self.path)?);
        file.write_all(header.get_ref())?;
        // Writing to memory cannot fail.
        let format = |first, batch: &Columns| rows(first, batch).unwrap_or_default();
        for trials in &run.counted {
            self.sampler.write_samples(run.seed, trials.clone(), self.threads, stop, &format, &mut file)?;
        }
        file.flush()
    }
}

impl Afterwards for Samples<'_> {
    fn run(&self, run: &RunFacts, stop: &(dyn Fn() -> bool + Sync)) -> CliResult {
        self.write(run, stop).map_err(|cause| match cause.kind() {
            io::ErrorKind::Interrupted => {
                Failure::file(self.path, "lacks the last trials, as a signal stopped its writing")
            }
            _ => Failure::file(self.path, format!("cannot be written: {cause}")),
        })
    }
}

/// `first` is the batch's first trial, from 0.
fn rows(first: u64, batch: &Columns) -> io::Result<Vec<u8>> {
    let (mut out, mut digits) = (csv::Writer::from_writer(Vec::new()), itoa::Buffer::new());
    let labels: Vec<String> = batch.labels.iter().map(|label| text_cell(label)).collect();
    for row in 0..batch.columns.first().map_or(0, |column| column.values.len()) {
        out.write_field(digits.format(first + row as u64 + 1))?;
        for column in &batch.columns {
            match column.kind(row) {
                Kind::Missing => out.write_field("")?,
                Kind::Label => out.write_field(&labels[column.values[row] as usize])?,
                Kind::Bool | Kind::Number => out.write_field(number_cell(column.values[row]))?,
            }
        }
        out.write_record(None::<&[u8]>)?;
    }
    out.into_inner().map_err(csv::IntoInnerError::into_error)
}
