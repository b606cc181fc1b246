//! What a saved run, a plot or samples may replace, and how the last two are written.

use super::atomic::{check_writable, fill_atomically, real_path};
use super::document::MAX_BYTES;
use super::header::FORMAT;
use super::ownership::Ownership;
use crate::{Error, FileProblem};
use encoding_rs::UTF_8;
use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

/// A file that is made from a run's result. It replaces an earlier one of its kind, and nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Export {
    /// An SVG picture.
    Plot,
    /// A row of CSV for each trial.
    Samples,
}

impl Export {
    /// Whether a file of this name would be taken for what it is.
    pub fn suits_name(self, path: &Path) -> bool {
        match self {
            Self::Plot => has_ending(path, &["svg"]),
            Self::Samples => path.extension().is_none() || has_ending(path, &["csv", "txt"]),
        }
    }

    /// Finds out, before a run, whether the file may be written, and keeps other runs from it.
    pub fn claim(self, path: &Path) -> Result<Ownership, Error> {
        let ownership = Ownership::take(path)?;
        let checked = check_writable(path).map_err(FileProblem::from).and_then(|()| self.check_old_file(path));
        checked.map(|()| ownership).map_err(|problem| unwritable(problem, path))
    }

    /// Replaces the file in one step with what `fill` writes. On any failure the old file stays.
    pub fn write(self, path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
        let written = fill_atomically(path, |file| {
            let mut out = BufWriter::with_capacity(1 << 20, file);
            fill(&mut out)?;
            out.flush()?;
            // Something else may have been put there during the run.
            self.check_old_file(path)
        });
        written.map_err(|problem| unwritable(problem, path))
    }

    fn check_old_file(self, path: &Path) -> Result<(), FileProblem> {
        let (ending, start, other) = match self {
            Self::Plot => ("svg", "<svg", "a file that is not a plot"),
            Self::Samples => ("csv", "trial,", "a file that is not CSV"),
        };
        let real = real_path(path)?;
        let old = start_of(path)?;
        if is_saved_run(&old) {
            Err(FileProblem::WouldReplace("a saved run"))
        } else if old.is_empty() || has_ending(&real, &[ending]) {
            Ok(())
        } else {
            check_not_source(&real)?;
            if old.starts_with(start) { Ok(()) } else { Err(FileProblem::WouldReplace(other)) }
        }
    }
}

/// Finds out, before a run, whether it could be saved here if overwriting were allowed.
pub fn check_save(path: &Path) -> Result<(), Error> {
    let check = || {
        check_writable(path)?;
        match check_not_source(&real_path(path)?) {
            Err(problem) if path.exists() && !is_saved_run(&start_of(path)?) => Err(problem),
            _ => Ok(()),
        }
    };
    check().map_err(|problem| unwritable(problem, path))
}

/// Whether two paths lead to one file, or may once it is written.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // `same_file` opens both, which would use up a pipe.
    if a.is_file() && b.is_file() {
        return same_file::is_same_file(a, b).unwrap_or(false);
    }
    // Until there is a file, nothing tells whether its folder ignores case.
    let place = |path: &Path| {
        let real = real_path(path).ok().filter(|_| !path.exists())?;
        Some((real.parent()?.to_owned(), real.file_name()?.to_string_lossy().to_lowercase()))
    };
    a == b || place(a).is_some_and(|a| Some(a) == place(b))
}

fn check_not_source(real: &Path) -> Result<(), FileProblem> {
    if has_ending(real, &["py", "pyw", "pyi", "ipynb"]) {
        Err(FileProblem::WouldReplace("a model"))
    } else if has_ending(real, &["toml"]) {
        Err(FileProblem::WouldReplace("a board"))
    } else {
        Ok(())
    }
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

/// As much of a file as a saved run could fill. It is empty if there is no file.
fn start_of(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    match File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {}
        file => drop(file?.take(MAX_BYTES).read_to_end(&mut bytes)?),
    }
    Ok(UTF_8.decode(&bytes).0.into())
}

/// One that is damaged, or from a later release, counts too.
fn is_saved_run(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains(FORMAT)
}

fn unwritable(problem: FileProblem, path: &Path) -> Error {
    match problem {
        FileProblem::Io(cause) => FileProblem::Unwritable(cause).at(path),
        other => other.at(path),
    }
}
