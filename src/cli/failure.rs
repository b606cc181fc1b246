//! The ways a command can end short of success, and their exit codes.

use super::console;
use super::model::advice;
use crate::job::JobError;
use crate::{Error, FileProblem};
use signal_hook::consts::SIGINT;
use std::ffi::c_int;
use std::io::{self, IsTerminal};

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
    /// Tells the user, and gives the exit code.
    pub fn report(self) -> u8 {
        let (message, code) = match self {
            Self::Output(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Signal(signal) => {
                if dies_by_signal(signal) {
                    // If this fails, the exit code below says the same.
                    drop(signal_hook::low_level::emulate_default_handler(signal));
                }
                return 128 + signal as u8;
            }
            Self::Arguments(error) => (error.render().to_string(), 2),
            Self::Usage(message) => (format!("error: {message}"), 2),
            Self::Run(message) => (format!("error: {message}"), 1),
            Self::Output(cause) => (format!("error: cannot write the output: {cause}"), 1),
        };
        console::tell(message.trim_end());
        code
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

impl From<JobError> for Failure {
    /// Adds what to type next.
    fn from(error: JobError) -> Self {
        let advice = match &error {
            JobError::Request(_) | JobError::NoCount => return Self::Usage(error.to_string()),
            JobError::Model(error) => return advice::failure(error),
            JobError::Outdated(_) => "\nIt can still be shown with `report`. For a right answer, run it again.",
            JobError::Engine(Error::File { problem: FileProblem::Exists, .. }) => {
                "; --force overwrites it, and `montecarlo resume` carries a saved run on"
            }
            JobError::Engine(Error::Incomplete { .. }) => ". --allow-partial reports what there is",
            JobError::Engine(_) | JobError::File(..) | JobError::Mismatch(..) => "",
        };
        Self::Run(format!("{error}{advice}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        JobError::from(error).into()
    }
}
