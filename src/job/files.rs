//! Checks the files that a command will write.

use crate::cli::failure::{CliResult, Failure};
use crate::cli::options::{Reporting, Saving};
use crate::store::{Export, Ownership, check_save, is_same_file};
use same_file::Handle;
use std::path::Path;

/// Refuses, before any work or question, outputs that could not be written or would replace what they must not.
/// Gives the ownership of the plot and the samples. `inputs` are the saved runs that the command reads.
pub fn claim_outputs(
    saving: &Saving,
    reporting: &Reporting,
    samples: Option<&Path>,
    inputs: &[&Path],
) -> CliResult<Vec<Ownership>> {
    let save = saving.save.as_deref();
    if save.is_some_and(|path| path.as_os_str() == "-") {
        return Err(Failure::Usage("--save needs the name of a file; a run cannot be saved to stdout".into()));
    }
    let exports = [("--plot", Export::Plot, reporting.plot.as_deref()), ("--samples", Export::Samples, samples)];
    let mut taken: Vec<&Path> = inputs.iter().copied().chain(save).collect();
    let mut claims = Vec::new();
    for (option, export, path) in exports {
        let Some(path) = path else { continue };
        if taken.iter().any(|other| is_same_file(path, other)) {
            return Err(Failure::Usage(format!(
                "{option}: {} is in use as another file of this command",
                path.display()
            )));
        }
        check_not_stdout(option, path)?;
        claims.push(export.claim(path)?);
        taken.push(path);
    }
    if let Some(path) = save {
        check_not_stdout("--save", path)?;
        check_save(path)?;
        if !saving.force && path.symlink_metadata().is_ok() {
            return Err(Failure::exists(path));
        }
    }
    Ok(claims)
}

fn check_not_stdout(option: &str, path: &Path) -> CliResult {
    if path.is_file() && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file)) {
        return Err(Failure::Usage(format!(
            "{option}: {} is where the report goes; give each its own file",
            path.display()
        )));
    }
    Ok(())
}

/// Keeps other processes from saving to this file, and fails if one does so now.
pub fn take_ownership(save: Option<&Path>) -> CliResult<Option<Ownership>> {
    Ok(save.map(Ownership::take).transpose()?)
}
