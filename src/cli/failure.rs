//! The ways a command can end short of success, and their exit codes.

use super::console;
use crate::{Error, FileProblem};
use signal_hook::consts::SIGINT;
use std::ffi::c_int;
use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

pub type CliResult<T = ()> = Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    Arguments(clap::Error),
    Usage(String),
    /// A file, input or target that let the command down.
    Run(String),
    /// Writing to stdout.
    Output(io::Error),
    /// With the signal's number. The report has said so already.
    Signal(c_int),
}

impl Failure {
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::Run(format!("{}: {cause}", path.display()))
    }

    pub fn exists(path: &Path) -> Self {
        Self::file(
            path,
            "the file exists already; --force overwrites it, and `montecarlo resume` carries a saved run on",
        )
    }

    /// Tells the user, and gives the exit code.
    pub fn report(self) -> ExitCode {
        let (message, code) = match self {
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Signal(signal) => {
                if dies_by_signal(signal) {
                    // If this fails, the exit code below says the same.
                    drop(signal_hook::low_level::emulate_default_handler(signal));
                }
                return ExitCode::from(128 + signal as u8);
            }
            Self::Arguments(error) => (error.render().to_string(), 2),
            Self::Usage(message) => (format!("error: {message}"), 2),
            Self::Run(message) => (format!("error: {message}"), 1),
            Self::Output(cause) => (format!("error: cannot write the output: {cause}"), 1),
        };
        console::tell(message.trim_end());
        ExitCode::from(code)
    }
}

/// Whether to end by the signal itself and not with an exit code. After Ctrl-C at a terminal, a
/// shell leaves its loop or script only if the program died of the signal.
pub fn dies_by_signal(signal: c_int) -> bool {
    cfg!(unix)
        && signal == SIGINT
        && (io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal())
}

impl From<io::Error> for Failure {
    fn from(cause: io::Error) -> Self {
        Self::Output(cause)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidOption { option: "trials", reason, .. } => Self::Usage(format!("-n: {reason}")),
            Error::InvalidOption { option: "resume", reason, .. } => Self::Run(reason),
            Error::InvalidOption { option, reason, .. } => {
                Self::Usage(format!("--{}: {reason}", option.replace('_', "-")))
            }
            Error::File { path, problem: FileProblem::Exists, .. } => Self::exists(&path),
            other => Self::Run(other.to_string()),
        }
    }
}
