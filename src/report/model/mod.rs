//! The report of a user's model.

pub mod compact;
pub mod csv;
mod curves;
pub mod drivers;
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
use super::{ChartKind, Results, RunFacts, TextStyle, panels};
use crate::model::{Program, Summary};
use crate::random::Sampling;
use drivers::Drivers;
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
    pub drivers: Option<Drivers>,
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
        text::write_heading(&self.title, run, out)?;
        match &self.drivers {
            Some(drivers) => drivers.write_text(&self.outputs, run, self.detail(style), out)?,
            None => text::write_outputs(&self.outputs, run, self.detail(style), out)?,
        }
        if style.stats { text::write_speed(run, out) } else { Ok(()) }
    }

    fn write_json(&self, run: &RunFacts, curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
        let mut steps = curves.iter().map(|curve| curve.steps.clone());
        let mut outputs: Vec<_> = self.outputs.iter().map(|it| OutputKeys::new(it).with_steps(&mut steps)).collect();
        if let Some(Drivers { target, ranked }) = &self.drivers {
            outputs[*target].drivers = Some(ranked);
        }
        super::json::write(run, self.settings_keys(), Keys { outputs }, out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let drivers = self.drivers.iter().flat_map(|drivers| drivers.csv_rows(&self.outputs));
        csv::write(self.outputs.iter().flat_map(csv::rows).chain(drivers), out)
    }

    fn svg(&self, run: &RunFacts) -> io::Result<String> {
        let Some(Drivers { target, ranked }) = &self.drivers else { return self.chart(run, ChartKind::Auto) };
        panels::draw(&self.title, run, &[plot::tornado::panel(&self.outputs[*target].name, ranked, run.level())], 1)
    }

    fn chart(&self, run: &RunFacts, chart: ChartKind) -> io::Result<String> {
        self.draw(&Vec::from_iter(&self.outputs), run, chart)
    }
}
