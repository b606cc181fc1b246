//! Checks the files that a command will write.

use super::options::{Reporting, Saving};
use crate::terminal::failure::{CliResult, Failure};
use montecarlo::internal::{Ownership, check_writable};
use std::path::{Path, absolute};

/// Refuses, before any work or question, output files that could not be written.
pub fn check_outputs(saving: &Saving, reporting: &Reporting, inputs: &[&Path]) -> CliResult {
    let (save, plot) = (saving.save.as_deref(), reporting.plot.as_deref());
    if let Some(plot) = plot.filter(|plot| inputs.iter().copied().chain(save).any(|other| is_same_file(plot, other))) {
        return Err(Failure::Usage(format!("--plot: {} is in use as another file of this command", plot.display())));
    }
    if save.is_some_and(|path| path.as_os_str() == "-") {
        return Err(Failure::Usage("--save needs the name of a file; a run cannot be saved to stdout".into()));
    }
    for path in save.into_iter().chain(plot) {
        check_writable(path).map_err(|cause| Failure::file(path, format!("cannot be written: {cause}")))?;
    }
    match save {
        Some(path) if !saving.force && path.symlink_metadata().is_ok() => Err(Failure::exists(path)),
        _ => Ok(()),
    }
}

/// Whether two paths lead to one file, or will once it is written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // `same_file` opens both, which fails for a new file and would use up a pipe.
    if a.is_file() && b.is_file() {
        same_file::is_same_file(a, b).unwrap_or(false)
    } else {
        absolute(a).ok() == absolute(b).ok()
    }
}

/// Keeps other processes from saving to this file, and fails if one does so now.
pub fn take_ownership(save: Option<&Path>) -> CliResult<Option<Ownership>> {
    Ok(save.map(Ownership::take).transpose()?)
}
