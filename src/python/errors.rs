//! A job's errors and notices, in Python's terms.

use crate::job::{JobError, JobResult, ModelError, Moment, Notice};
use crate::mention::spelt;
use crate::model::DiagnosticKind;
use crate::report::escape::escaped;
use crate::{Error, FileProblem};
use pyo3::exceptions::{PyException, PyFileExistsError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde_json::json;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

pyo3::create_exception!(montecarlo._native, ModelFault, PyException, "A model's fault, as JSON.");

/// An option as the package takes it.
pub fn keyword(name: &str, value: Option<&str>) -> String {
    match (name, value) {
        ("set", Some(value)) if let Some((name, value)) = value.split_once('=') => {
            format!("params={{{name:?}: {value}}}")
        }
        ("sweep", Some(value)) if let Some((name, _)) = value.split_once('=') => format!("over={{{name:?}: [...]}}"),
        ("model", value) => format!("pass the function again, as in mc.resume(path, model={})", value.unwrap_or("...")),
        ("sampling" | "chart" | "drivers", Some(value)) => format!("{name}={value:?}"),
        ("trials", None) => "n".into(),
        ("trials", Some(value)) => format!("n={value}"),
        ("set", _) => "params=".into(),
        ("sweep", _) => "over=".into(),
        ("quantiles", value) => format!("percentiles={}", value.map_or(String::new(), |list| format!("[{list}]"))),
        ("stats", _) => "text(stats=True)".into(),
        ("format", _) => "to_dict()".into(),
        ("plot" | "samples", _) => format!("{name}()"),
        ("transcript", _) => "replay()".into(),
        ("allow_partial" | "convergence" | "fresh_state" | "sensitivity", _) => format!("{name}=True"),
        ("output" | "loop" | "mpi", value) => {
            format!("the command line's --{name}{}", value.map_or(String::new(), |value| format!(" {value}")))
        }
        (_, value) => format!("{name}={}", value.unwrap_or_default()),
    }
}

/// A message may quote the user's text, so control characters are spelt out.
pub fn worded(message: &str) -> String {
    escaped(&spelt(message, keyword), &['\n'])
}

pub fn notice_text(notice: Notice) -> String {
    match notice {
        Notice::Warning(message) | Notice::Note(message) | Notice::Suggestion(message, _) => worded(&message),
    }
}

/// Does some work without the interpreter. A panic becomes an ordinary exception.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> JobResult<T> + Send) -> PyResult<T> {
    match py.detach(|| catch_unwind(AssertUnwindSafe(work))) {
        Ok(outcome) => outcome.map_err(exception),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(PyRuntimeError::new_err(format!("this is a bug in montecarlo: {}", message.unwrap_or("a panic"))))
        }
    }
}

pub fn exception(error: JobError) -> PyErr {
    let message = worded(&error.to_string());
    match error {
        JobError::Model(error) => fault(&error, &message),
        JobError::Engine(Error::File { problem, .. }) => match problem {
            FileProblem::Io(cause) | FileProblem::Unwritable(cause) => io::Error::new(cause.kind(), message).into(),
            FileProblem::Exists => PyFileExistsError::new_err(
                message + "; overwrite=True replaces it, and mc.resume carries a saved run on",
            ),
            FileProblem::InUse | FileProblem::Changed => PyOSError::new_err(message),
            _ => PyValueError::new_err(message),
        },
        JobError::Engine(Error::Incomplete { .. }) => {
            PyValueError::new_err(message + ". allow_partial=True reports what there is")
        }
        JobError::Engine(Error::System { .. } | Error::Panicked { .. }) => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// The package decides from `kind` whether the `python` tier could do better.
fn fault(ModelError { cause, moment, row_number, .. }: &ModelError, text: &str) -> PyErr {
    let (kind, text) = match &cause.kind {
        DiagnosticKind::Certain => ("final", text.into()),
        DiagnosticKind::Setting => ("setting", text.into()),
        DiagnosticKind::Candidates(names) => {
            ("final", format!("{text}: add one of :{} to its path", names.join(", :")))
        }
        _ if *moment == Moment::Running => ("final", text.into()),
        _ => ("lacking", text.into()),
    };
    let (trial, seed) = match *moment {
        Moment::Trial { number, seed, .. } => (Some(number), Some(seed)),
        Moment::Compiling | Moment::Running => (None, None),
    };
    let (message, place) = (worded(&cause.message), &cause.place);
    let fields = json!({
        "kind": kind, "text": text, "message": message, "place": place, "trial": trial, "seed": seed, "row": row_number
    });
    ModelFault::new_err(fields.to_string())
}
