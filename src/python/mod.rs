//! The extension module `montecarlo._native`. The package round it is in `montecarlo/`.
//!
//! Every call that takes long lets go of the interpreter. None handles a signal: the package calls from a thread of its
//! own, and stops a run through its [`Control`].

mod errors;
mod player;
mod ready;
mod report;
mod request;
mod samples;

use crate::engine::{MAX_THREADS, MAX_TRIALS};
use crate::report::study::grid::MAX_POINTS;
use crate::{job, model};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use ready::Control;
use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

#[pyfunction]
fn split_function(model: PathBuf) -> (OsString, Option<String>) {
    let (path, function) = job::split_function(&model);
    (path.into(), function.map(Into::into))
}

#[pyfunction]
fn default_threads() -> usize {
    crate::engine::default_threads()
}

#[pyfunction]
fn draw(helper: &str, arguments: Vec<Option<f64>>, word: u64) -> PyResult<f64> {
    model::draw_helper(helper, &arguments, word).map_err(PyValueError::new_err)
}

#[pyfunction]
fn correlated(matrix: Vec<Vec<f64>>, word: u64) -> PyResult<Vec<f64>> {
    model::draw_correlated(&matrix, word).map_err(PyValueError::new_err)
}

/// The command line. It installs its signal handlers, so only a process that is to end with it may call this.
#[pyfunction]
fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let code = py.detach(|| crate::cli::exit_code_of(arguments));
    // Rust does this itself only at the end of a program of its own.
    drop(std::io::stdout().flush());
    code
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_ROWS", MAX_POINTS)?;
    module.add("MAX_THREADS", MAX_THREADS)?;
    module.add("MAX_TRIALS", MAX_TRIALS)?;
    module.add("ModelFault", module.py().get_type::<errors::ModelFault>())?;
    module.add_class::<Control>()?;
    module.add_class::<ready::Ready>()?;
    module.add_class::<report::Report>()?;
    module.add_function(wrap_pyfunction!(ready::prepare, module)?)?;
    module.add_function(wrap_pyfunction!(report::merge, module)?)?;
    module.add_function(wrap_pyfunction!(split_function, module)?)?;
    module.add_function(wrap_pyfunction!(default_threads, module)?)?;
    module.add_function(wrap_pyfunction!(draw, module)?)?;
    module.add_function(wrap_pyfunction!(correlated, module)?)?;
    module.add_function(wrap_pyfunction!(command, module)?)
}
