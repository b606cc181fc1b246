//! A run that has passed its checks, and the means to stop and watch it.

use super::errors::{detached, notice_text};
use super::player;
use super::report::Report;
use super::request::{self, Request};
use crate::engine::lock;
use crate::job::{self, JobError, JobResult, ModelError, Moment, Workers};
use crate::model::{Halt, ProgramModel};
use crate::random::Sampling;
use crate::simd::Level;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

#[pyclass(frozen, module = "montecarlo._native")]
#[derive(Default)]
pub struct Control {
    pub is_cancelled: AtomicBool,
    progress: Mutex<(u64, Option<u64>)>,
}

#[pymethods]
impl Control {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn cancel(&self) {
        self.is_cancelled.store(true, SeqCst);
    }

    /// The trials so far, and those expected in all.
    fn progress(&self) -> (u64, Option<u64>) {
        *lock(&self.progress)
    }
}

#[pyclass(frozen, module = "montecarlo._native")]
pub struct Ready {
    /// It holds the run's files until it is taken.
    job: Mutex<Option<job::Ready>>,
    sampling: Sampling,
    #[pyo3(get)]
    unit: &'static str,
    #[pyo3(get)]
    notices: Vec<String>,
    /// As JSON: what the run knows of its models of the `python` tier.
    #[pyo3(get)]
    python_models: String,
}

#[pyfunction]
pub fn prepare(py: Python<'_>, request: String) -> PyResult<Ready> {
    detached(py, || {
        let (request, notices): (Request, _) = (request::read(&request)?, RefCell::new(Vec::new()));
        let sampling = request.sampling();
        let ready = request.prepare(&|notice| notices.borrow_mut().push(notice_text(notice)))?;
        let (models, sweep) = ready.definitions();
        let models = models.iter().filter_map(|model| {
            let identity = &model.source.live.as_ref()?.python.as_ref()?.identity;
            Some(json!({ "identity": identity, "settings": model.settings, "fresh_state": model.fresh_state }))
        });
        let python_models = json!({ "models": Vec::from_iter(models), "sweep": sweep }).to_string();
        Ok(Ready { unit: ready.unit, job: Mutex::new(Some(ready)), sampling, notices: notices.take(), python_models })
    })
}

impl Ready {
    /// A player comes with the number of its workers.
    fn take(&self, player: Option<(Py<PyAny>, usize)>) -> JobResult<job::Ready> {
        let mut ready = lock(&self.job).take().ok_or_else(|| JobError::Request("this run is over".into()))?;
        if let Some((player, workers)) = player {
            let player = Arc::new(player);
            ready.play_with(&|row| player::of_row(&player, row), workers)?;
        }
        Ok(ready)
    }
}

#[pymethods]
impl Ready {
    fn run(&self, py: Python<'_>, control: &Control, player: Option<(Py<PyAny>, usize)>) -> PyResult<Report> {
        detached(py, || {
            let mut note = |now: &crate::Progress| *lock(&control.progress) = (now.trials(), now.expected_trials());
            Report::new(self.take(player)?.run(&Workers::default(), &control.is_cancelled, &mut note)?)
        })
    }

    /// Plays one trial, from 1, of the first row. `print` is called with all that it printed, even if it fails.
    fn replay<'py>(
        &self,
        py: Python<'py>,
        control: &Control,
        player: Option<(Py<PyAny>, usize)>,
        seed_and_trial: (u64, u64),
        print: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let ((seed, number), sampling, mut printed) = (seed_and_trial, self.sampling, String::new());
        let outputs = detached(py, || {
            let ready = self.take(player)?;
            let ([program, ..], ([definition, ..], _)) = (ready.programs(), ready.definitions()) else {
                return Ok(Vec::new());
            };
            let draws = ProgramModel::new(program.clone(), Level::best()).with_sampling(sampling).draws(seed);
            let stop = || control.is_cancelled.load(SeqCst);
            match program.replay(&draws, number.saturating_sub(1), &mut |text| printed += text, &stop) {
                Ok(values) => Ok(program.outputs().iter().cloned().zip(values).collect()),
                Err(Halt::Stopped) => Ok(Vec::new()),
                Err(Halt::Failed { cause, .. }) => Err(JobError::Model(Box::new(ModelError {
                    cause: *cause,
                    definition: definition.clone(),
                    row: None,
                    row_number: 0,
                    moment: Moment::Trial { number, seed, sampling },
                }))),
            }
        });
        print.call1((printed,))?;
        let dict = PyDict::new(py);
        outputs?.iter().try_for_each(|(name, value)| dict.set_item(name, player::object(py, value)?))?;
        Ok(dict)
    }

    /// Frees its files, if it has not run.
    fn close(&self) {
        lock(&self.job).take();
    }
}
