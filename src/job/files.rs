//! Checks the files that a job will write.

use super::error::refuse;
use super::{Delivery, JobResult};
use crate::FileProblem;
use crate::mention::{Mention, PLOT, SAMPLES, SAVE};
use crate::store::{Export, Ownership, check_save, is_same_file};
use same_file::Handle;
use std::path::Path;

impl Delivery {
    /// Refuses, before any work, outputs that could not be written or would replace what they must not.
    /// Gives the ownership of the plot and the samples. `inputs` are the saved runs that the job reads.
    pub(super) fn claim(&self, samples: Option<&Path>, inputs: &[&Path]) -> JobResult<Vec<Ownership>> {
        let save = self.save.as_deref();
        if save.is_some_and(|path| path.as_os_str() == "-") {
            refuse!("{SAVE} needs the name of a file; a run cannot be saved to stdout");
        }
        let mut taken: Vec<&Path> = inputs.iter().copied().chain(save).collect();
        let mut claims = Vec::new();
        for (option, export, path) in [(PLOT, Export::Plot, self.plot.as_deref()), (SAMPLES, Export::Samples, samples)]
        {
            let Some(path) = path else { continue };
            if taken.iter().any(|other| is_same_file(path, other)) {
                refuse!("{option}: {} is in use as another file of this command", path.display());
            }
            check_not_stdout(option, path)?;
            claims.push(export.claim(path)?);
            taken.push(path);
        }
        if let Some(path) = save {
            check_not_stdout(SAVE, path)?;
            check_save(path)?;
            if !self.overwrite && path.symlink_metadata().is_ok() {
                return Err(FileProblem::Exists.at(path).into());
            }
        }
        Ok(claims)
    }

    /// Keeps other processes from saving to the file, and fails if one does so now.
    pub(super) fn take_ownership(&self) -> JobResult<Option<Ownership>> {
        Ok(self.save.as_deref().map(Ownership::take).transpose()?)
    }

    /// Refuses to write over `input`, which is `what`.
    pub(super) fn check_spares(&self, samples: Option<&Path>, input: &Path, what: &str) -> JobResult {
        for (option, output) in [(SAVE, self.save.as_deref()), (PLOT, self.plot.as_deref()), (SAMPLES, samples)] {
            if output.is_some_and(|output| is_same_file(output, input)) {
                refuse!("{option}: {} is {what}", input.display());
            }
        }
        Ok(())
    }
}

fn check_not_stdout(option: Mention, path: &Path) -> JobResult {
    if path.is_file() && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file)) {
        refuse!("{option}: {} is where the report goes; give each its own file", path.display());
    }
    Ok(())
}
