//! `montecarlo resume`

use super::batch;
use super::count::parse_count;
use super::failure::CliResult;
use super::options::{ReportingOptions, RunningOptions, SavedModelOptions, SavingOptions};
use crate::job::{self, Resume, Workers};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct ResumeOptions {
    /// The saved run
    pub file: PathBuf,

    /// Extend the run to this count, or raise its cap
    #[arg(short = 'n', long, visible_aliases = ["throws", "games"], value_name = "N")]
    #[arg(value_parser = parse_count, allow_hyphen_values = true)]
    pub trials: Option<u64>,

    #[command(flatten)]
    pub running: RunningOptions,

    #[command(flatten)]
    pub saving: SavingOptions,

    #[command(flatten)]
    pub reporting: ReportingOptions,

    #[command(flatten)]
    pub model: SavedModelOptions,
}

pub fn run(args: &ResumeOptions, workers: &Workers) -> CliResult {
    let ResumeOptions { file, trials, running, saving, reporting, model } = args;
    let delivery = reporting.delivery(saving, Some(model));
    let request = Resume { file: file.clone(), trials: *trials, running: running.request(), delivery };
    batch::run(job::prepare_resume(&request, &running.notifier())?, running, reporting, workers)
}
