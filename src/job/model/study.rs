//! Studies of models: sweeps, comparisons and sensitivity. Each is a game of its own, so it can be saved and shared out.

pub use super::comparison::ComparisonSettings;
pub use super::sensitivity::SensitivitySettings;

use super::settings::Settings;
use crate::cli::failure::{CliResult, Failure};
use crate::cli::model::options::Options;
use crate::job as batch;
use crate::job::ranks::Runner;
use crate::model::Definition;

/// Whether the command is for [`start`].
pub fn is_asked_for(models: usize, options: &Options) -> bool {
    models > 1 || options.sensitivity || options.sweep.is_given()
}

pub fn start(mut models: Vec<Definition>, options: &Options, runner: &Runner, default_trials: u64) -> CliResult {
    let study = match models.len() {
        _ if options.sweep.is_given() => "--sweep",
        1 => "--sensitivity",
        _ => "a comparison of several models",
    };
    let others = [
        ("--transcript", options.transcript),
        ("--trial", options.trial.is_some()),
        ("--convergence", options.batch.convergence),
        ("--samples", options.samples.is_some()),
        ("--sensitivity", options.sensitivity && study != "--sensitivity"),
        ("--sampling sobol", options.sensitivity && !options.points.sampling.is_random()),
    ];
    if let Some((option, _)) = others.iter().find(|(_, is_given)| *is_given) {
        return Err(Failure::Usage(format!("{option} cannot be used with {study}; run them one after the other")));
    }
    let (count, args, default) = (options.trials, &options.batch, || Ok(default_trials));
    if options.sensitivity {
        batch::start(
            runner,
            &SensitivitySettings(Settings::new(models.remove(0), options)?),
            count,
            args,
            default,
            None,
        )
    } else {
        batch::start(runner, &ComparisonSettings::new(models, options)?, count, args, default, None)
    }
}
