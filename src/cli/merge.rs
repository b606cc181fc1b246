//! `montecarlo merge`, and `montecarlo report`

use super::failure::{CliResult, Failure};
use super::options::{PercentilesOption, Reporting, Saving};
use crate::job::game::Game;
use crate::job::named::{SavedRunTask, with_saved_run};
use crate::job::saved;
use crate::store::{Document, Ownership};
use crate::{Error, Run, job as batch};
use clap::Args;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Merge {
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
    pub saving: Saving,

    #[command(flatten)]
    pub reporting: Reporting,

    #[command(flatten)]
    pub percentiles: PercentilesOption,
}

pub fn merge(args: &Merge) -> CliResult {
    join(args, false)
}

/// `merge` of one shard names the missing ones, but `report` of one is there to show it.
pub fn report(args: &Merge) -> CliResult {
    join(args, args.files.len() == 1 && args.saving.save.is_none())
}

fn join(args: &Merge, as_it_is: bool) -> CliResult {
    let inputs: Vec<&Path> = args.files.iter().map(PathBuf::as_path).collect();
    // Before reading, as the file to save to may be one of the inputs.
    let ownership = batch::take_ownership(args.saving.save.as_deref())?;
    let claims = batch::claim_outputs(&args.saving, &args.reporting, None, &inputs)?;
    with_saved_run(&args.files[0], MergeTask { args, as_it_is, ownership, claims })
}

struct MergeTask<'a> {
    args: &'a Merge,
    as_it_is: bool,
    ownership: Option<Ownership>,
    /// The ownership of the plot.
    claims: Vec<Ownership>,
}

impl SavedRunTask for MergeTask<'_> {
    fn run<G: Game>(self, mut game: G, first: Run<G::Tally>) -> CliResult {
        let Merge { files, allow_partial, quiet, saving, reporting, percentiles } = self.args;
        if let Some(percentiles) = &percentiles.quantiles {
            game.set_percentiles(percentiles.clone())?;
        }
        let clash = |a: usize, b: usize, reason: &str| {
            Failure::Run(format!("{} and {} {reason}", files[a].display(), files[b].display()))
        };
        let mut runs = vec![first];
        for (position, path) in files.iter().enumerate().skip(1) {
            let document = Document::read(path)?;
            if document.model.name != G::SAVED_AS {
                return Err(clash(0, position, "are from different games"));
            }
            let (mut other, run) = saved::open::<G>(document, path)?;
            if other != game {
                return Err(clash(0, position, "have different settings"));
            }
            if other.is_outdated() && !game.is_outdated() {
                other.bring_up_to_date(&run)?;
            } else if game.is_outdated() && !other.is_outdated() {
                runs.iter().try_for_each(|earlier| game.bring_up_to_date(earlier))?;
            }
            runs.push(run);
        }
        let merged = if self.as_it_is {
            Ok(runs.remove(0))
        } else if *allow_partial {
            Run::merge_partial(runs)
        } else {
            Run::merge(runs)
        };
        let mut run = merged.map_err(|error| match error {
            Error::Mismatch { first, second, reason, .. } => clash(first, second, &reason),
            Error::Incomplete { .. } => Failure::Run(format!("{error}. --allow-partial reports what there is")),
            other => other.into(),
        })?;
        game.check_tally(run.tally())?;
        if let Some(confidence) = reporting.confidence {
            run.report_at(confidence);
        }

        let file = saving.save.as_deref().map(|path| game.file(path, self.ownership).overwrite(saving.force));
        let saved = file.map_or(Ok(()), |file| file.save(&run));
        let report = batch::render(&game, &run, None, reporting);
        drop(self.claims);
        let shown = report.print(*quiet);
        saved?;
        shown
    }
}
