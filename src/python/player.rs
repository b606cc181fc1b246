//! The package's player of the `python` tier, as the engine calls it.

use crate::model::{Played, Player, Returned};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString};
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug)]
struct RowPlayer {
    player: Arc<Py<PyAny>>,
    row: usize,
}

pub fn of_row(player: &Arc<Py<PyAny>>, row: usize) -> Arc<dyn Player> {
    Arc::new(RowPlayer { player: Arc::clone(player), row })
}

impl Player for RowPlayer {
    fn play(&self, seed: u64, trials: Range<u64>, stop: &dyn Fn() -> bool) -> Option<Played> {
        let play = |py: Python<'_>| -> PyResult<Option<Played>> {
            let steps = self.player.bind(py).call_method1("play", (self.row, seed, trials.start, trials.end))?;
            for step in steps.try_iter()? {
                if let Some((results, failure)) = step?.extract::<Option<(Bound<'_, PyList>, Option<String>)>>()? {
                    let results = results.iter().map(|result| returned(&result)).collect::<PyResult<_>>()?;
                    return Ok(Some(Played { results, failure }));
                }
                if stop() {
                    break;
                }
            }
            Ok(None)
        };
        let failed = |error: PyErr| Some(Played { results: Vec::new(), failure: Some(error.to_string()) });
        Python::try_attach(|py| play(py).unwrap_or_else(failed))?
    }
}

/// The workers send only these types, and no deep nesting.
fn returned(value: &Bound<'_, PyAny>) -> PyResult<Returned> {
    Ok(if let Ok(float) = value.cast::<PyFloat>() {
        Returned::Float(float.value())
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Returned::Bool(truth.is_true())
    } else if value.is_instance_of::<PyInt>() {
        Returned::Int(value.extract()?)
    } else if value.is_none() {
        Returned::None
    } else if value.is_instance_of::<PyString>() {
        Returned::Text(value.extract()?)
    } else if let Ok(dict) = value.cast::<PyDict>() {
        Returned::Dict(dict.iter().map(|(key, item)| Ok((key.extract()?, returned(&item)?))).collect::<PyResult<_>>()?)
    } else {
        Returned::List(value.try_iter()?.map(|item| returned(&item?)).collect::<PyResult<_>>()?)
    })
}

/// An output as Python's own value.
pub fn object<'py>(py: Python<'py>, output: &Returned) -> PyResult<Bound<'py, PyAny>> {
    match output {
        Returned::Bool(truth) => truth.into_bound_py_any(py),
        Returned::Int(int) => int.into_bound_py_any(py),
        Returned::Float(float) => float.into_bound_py_any(py),
        Returned::Text(text) => text.into_bound_py_any(py),
        Returned::List(items) => {
            items.iter().map(|item| object(py, item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Returned::None | Returned::Dict(_) => Ok(py.None().into_bound(py)),
    }
}
