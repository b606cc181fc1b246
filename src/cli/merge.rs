//! `montecarlo merge`, and `montecarlo report`

use super::batch::Rendered;
use super::failure::CliResult;
use super::options::{ReportingOptions, SavedModelOptions, SavingOptions};
use crate::job::{self, Finished, Gaps};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct MergeOptions {
    /// The shards, in any order, or one saved run
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// Report what there is, even if shards are missing or unfinished
    #[arg(long)]
    pub allow_partial: bool,

    /// Show no notices
    #[arg(short, long)]
    pub quiet: bool,

    #[command(flatten)]
    pub saving: SavingOptions,

    #[command(flatten)]
    pub reporting: ReportingOptions,

    #[command(flatten)]
    pub model: SavedModelOptions,
}

pub fn merge(args: &MergeOptions) -> CliResult {
    join(args, false)
}

/// `merge` of one shard names the missing ones, but `report` of one is there to show it.
pub fn report(args: &MergeOptions) -> CliResult {
    join(args, args.files.len() == 1 && args.saving.save.is_none())
}

fn join(args: &MergeOptions, as_it_is: bool) -> CliResult {
    let gaps = match args.allow_partial {
        _ if as_it_is => Gaps::KeepShard,
        true => Gaps::Allow,
        false => Gaps::Refuse,
    };
    let delivery = args.reporting.delivery(&args.saving, Some(&args.model));
    let Finished { report, file_error, .. } = job::merge(&job::Merge { files: args.files.clone(), gaps, delivery })?;
    Rendered::new(&report, &args.reporting).print(file_error, args.quiet)
}
