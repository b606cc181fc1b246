//! A finished run, in each format.

use super::errors::{detached, keyword, notice_text, worded};
use super::ready::Control;
use super::{player, request, samples};
use crate::job::{self, ChartKind, Counted, Delivery, Finished, JobError, JobResult, Resources, TextStyle, TierUse};
use crate::simd::Level;
use crate::store::Export;
use crate::{Confidence, Status};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyType};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

#[pyclass(frozen, module = "montecarlo._native")]
pub struct Report {
    report: job::Report,
    counted: Counted,
    #[pyo3(get)]
    notices: Vec<String>,
}

/// What a pickle holds besides the tallies: the confidence if one was chosen, the threads, and the tier with the trials
/// that it handed back.
type Circumstances = (Option<f64>, Option<usize>, Option<(String, u64)>);

#[pyfunction]
pub fn merge(py: Python<'_>, request: String) -> PyResult<Report> {
    detached(py, || Report::new(request::read::<request::Merge>(&request)?.merge()?))
}

fn unavailable(cause: io::Error) -> JobError {
    JobError::Request(cause.to_string())
}

impl Report {
    pub fn new(Finished { report, counted, save_error, file_error, notice, .. }: Finished) -> JobResult<Self> {
        file_error.map_or(Ok(()), Err)?;
        let behind =
            save_error.map(|cause| format!("the last save failed, so the file is behind this result: {cause}"));
        let unconverged = report.run.ending().filter(|_| report.run.status == Status::Unconverged);
        let notices = behind.into_iter().chain(unconverged).map(|text| worded(&text)).chain(notice.map(notice_text));
        Ok(Self { notices: notices.collect(), report, counted })
    }

    /// What `write` makes of the report, or of one row's.
    fn written(
        &self,
        py: Python<'_>,
        row: Option<usize>,
        write: impl FnOnce(&job::Report, &mut Vec<u8>) -> io::Result<()> + Send,
    ) -> PyResult<String> {
        detached(py, || {
            let of_row = row.map(|row| self.counted.row_report(row, &self.report.run, None)).transpose()?;
            let mut text = Vec::new();
            write(of_row.as_ref().unwrap_or(&self.report), &mut text).map_err(unavailable)?;
            Ok(String::from_utf8_lossy(&text).into())
        })
    }
}

#[pymethods]
impl Report {
    /// Only for unpickling.
    #[new]
    fn unpacked(py: Python<'_>, packed: String, circumstances: Circumstances) -> PyResult<Self> {
        let (confidence, threads, tier) = circumstances;
        detached(py, || {
            let tier = tier.and_then(|(name, handed_back)| {
                Some(TierUse {
                    name: ["vector", "reference", "python"].into_iter().find(|it| *it == name)?,
                    handed_back,
                })
            });
            let resources = threads.map(|threads| Resources { threads, simd: Level::best().name(), tier });
            let delivery = Delivery { confidence: confidence.map(Confidence::new).transpose()?, ..Delivery::default() };
            let (counted, report) = Counted::unpacked(&packed, resources, &delivery)?;
            Ok(Self { report, counted, notices: Vec::new() })
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String, Circumstances))> {
        let run = &self.report.run;
        let tier = run.resources.and_then(|it| it.tier).map(|tier| (tier.name.into(), tier.handed_back));
        let confidence = run.has_chosen_confidence.then(|| run.confidence.level());
        let packed = detached(py, || self.counted.packed())?;
        Ok((py.get_type::<Self>(), (packed, (confidence, run.resources.map(|it| it.threads), tier))))
    }

    #[getter]
    fn is_study(&self) -> bool {
        self.counted.has_rows()
    }

    fn json(&self, py: Python<'_>) -> PyResult<String> {
        self.written(py, None, |report, out| report.write_json(out))
    }

    /// The JSON of a row, with this one percentile.
    fn percentile(&self, py: Python<'_>, row: usize, percent: f64) -> PyResult<String> {
        let report = detached(py, || {
            let percentiles = vec![percent].try_into().map_err(|reason: &str| JobError::Request(reason.into()))?;
            self.counted.row_report(row, &self.report.run, Some(&percentiles))
        })?;
        self.written(py, None, |_, out| report.write_json(out))
    }

    fn text(&self, py: Python<'_>, row: Option<usize>, width: usize, stats: bool) -> PyResult<String> {
        let style = TextStyle { width, stats, spelling: keyword, darts_replay: None };
        self.written(py, row, |report, out| report.write_text(style, out))
    }

    fn csv(&self, py: Python<'_>, row: Option<usize>) -> PyResult<String> {
        self.written(py, row, |report, out| report.write_csv(out))
    }

    fn svg(&self, py: Python<'_>, row: Option<usize>, chart: &str, path: Option<PathBuf>) -> PyResult<String> {
        let chart = match chart {
            "histogram" => ChartKind::Histogram,
            "cumulative" => ChartKind::Cumulative,
            "exceedance" => ChartKind::Exceedance,
            _ => ChartKind::Auto,
        };
        detached(py, || self.counted.check_chart(chart, row))?;
        let svg = self.written(py, row, |report, out| report.svg(chart).map(|svg| *out = svg.into()))?;
        detached(py, || match &path {
            Some(path) if !Export::Plot.suits_name(path) => Err(JobError::Request(format!(
                "plots are SVG, so path must end in .svg, and {} does not",
                path.display()
            ))),
            Some(path) => {
                let _ownership = Export::Plot.claim(path)?;
                Ok(Export::Plot.write(path, |out| out.write_all(svg.as_bytes()))?)
            }
            None => Ok(()),
        })?;
        Ok(svg)
    }

    /// For each output, the floats of the first trials; and the labels that some of those stand for.
    fn samples<'py>(
        &self,
        py: Python<'py>,
        control: &Control,
        player: Option<(Py<PyAny>, usize)>,
        row_and_count: (usize, u64),
    ) -> PyResult<(Vec<Bound<'py, PyByteArray>>, Vec<String>)> {
        let (row, count) = row_and_count;
        let (columns, labels) = detached(py, || {
            let mut model = self.counted.row_model(row)?;
            let mut threads = self.report.run.resources.map_or_else(crate::engine::default_threads, |it| it.threads);
            if let Some((player, workers)) = player {
                (model, threads) = (model.played_by(player::of_row(&Arc::new(player), row)), workers);
            }
            if model.program().check_has_player().is_err() {
                return Err(JobError::Request(
                    "a saved run of the python tier has no code to play its trials again".into(),
                ));
            }
            let stop = || control.is_cancelled.load(SeqCst);
            samples::play(&model, &self.report.run, count, threads, &stop).map_err(unavailable)
        })?;
        Ok((columns.into_iter().map(|values| PyByteArray::new(py, bytemuck::cast_slice(&values))).collect(), labels))
    }
}
