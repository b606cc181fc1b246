//! The report of a user's model.

pub mod compact;
pub mod csv;
mod curves;
mod figures;
mod histogram;
pub mod json;
pub mod plot;
pub mod series_table;
pub mod tables;
pub mod text;
pub mod wording;

pub use curves::curves;

use super::convergence::Curve;
use super::{ChartKind, Results, RunFacts, TextStyle};
use crate::model::{Program, Summary};
use crate::random::Sampling;
use json::{Keys, OutputKeys, SettingsKeys};
use std::io::{self, Write};
use text::Detail;

/// What a run of one model measured: an `Output` for each of its outputs.
pub struct ModelResults<Output> {
    pub title: String,
    pub program: Program,
    pub sampling: Sampling,
    pub has_chosen_percents: bool,
    pub outputs: Vec<Output>,
}

impl<Output> ModelResults<Output> {
    pub(super) fn detail(&self, style: TextStyle) -> Detail {
        Detail {
            style,
            percentiles: style.stats || self.has_chosen_percents,
            has_chosen_percents: self.has_chosen_percents,
        }
    }

    /// The picture of these outputs.
    pub(super) fn draw(&self, outputs: &[&Summary], run: &RunFacts, chart: ChartKind) -> io::Result<String> {
        plot::draw(&self.title, outputs, plot::Style { run, chart, has_chosen_percents: self.has_chosen_percents })
    }

    pub(super) fn settings_keys(&self) -> SettingsKeys<'_> {
        SettingsKeys::new(&self.program, self.sampling)
    }
}

impl Results for ModelResults<Summary> {
    fn write_text(&self, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        text::write(&self.title, run, &self.outputs, self.detail(style), out)
    }

    fn write_json(&self, run: &RunFacts, curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
        let mut steps = curves.iter().map(|curve| curve.steps.clone());
        let outputs = self.outputs.iter().map(|output| OutputKeys::new(output).with_steps(&mut steps)).collect();
        super::json::write(run, self.settings_keys(), Keys { outputs }, out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        csv::write(&self.outputs, out)
    }

    fn svg(&self, run: &RunFacts) -> io::Result<String> {
        self.chart(run, ChartKind::Auto)
    }

    fn chart(&self, run: &RunFacts, chart: ChartKind) -> io::Result<String> {
        self.draw(&Vec::from_iter(&self.outputs), run, chart)
    }
}
