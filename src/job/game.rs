//! A built-in game as a job, alone or in a sweep.

use super::erased::{AnyModel, AnyTally, Restorable, erase};
use super::error::refuse;
use super::roles::{Counts, Job, Mode, Playing, Reporting, Stopping, Storing, Terms};
use super::{JobResult, Percentiles, PrecisionRequest};
use crate::games::sweep::{Scored, Sweep, Swept};
use crate::mention::{QUANTILES, SWEEP};
use crate::report::Results;
use crate::report::convergence::Convergence;
use crate::report::distribution::Distribution;
use crate::report::numbers::grouped;
use crate::report::study::game_rows::GameRows;
use crate::report::study::grid::{Grid, Point, describe};
use crate::simd::Level;
use crate::store::typed;
use crate::{Confidence, Model};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::any::Any;
use std::ops::Range;

/// The settings of a built-in game.
pub trait Game: Clone + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static {
    const TERMS: Terms;
    /// What a trial's number counts.
    const OUTPUT: &'static str;
    /// The most rows in a sweep.
    const MOST_POINTS: usize;

    type Model: Scored + Restorable<Tally: DeserializeOwned>;

    /// Fails, with the reason, for settings out of range.
    fn model(&self, level: Level) -> Result<Self::Model, String>;

    /// As for [`Stopping`].
    fn check_precision(precision: PrecisionRequest) -> JobResult<PrecisionRequest>;

    fn show_precision(half_width: f64, name: Option<&str>) -> String;

    /// As for [`Reporting`], without a sweep.
    fn results(&self, counts: &Counts<'_, TallyOf<Self>>) -> (Box<dyn Results>, Option<Convergence>);

    /// These settings with other values. Fails with the reason.
    fn at(&self, point: &Point) -> Result<Self, String>;

    /// The estimates for a row of a sweep, with the exact answers.
    fn distribution(&self, tally: &TallyOf<Self>, confidence: Confidence) -> Distribution;

    /// Says what all rows of a sweep have in common.
    fn sweep_title(&self, grid: &Grid) -> String;
}

type TallyOf<G> = <<G as Game>::Model as Model>::Tally;

pub struct GameJob<G> {
    mode: Mode,
    settings: SweepSettings<G>,
}

/// Only a sweep is saved in this form. Other runs have a grid without names, and save `first` alone.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SweepSettings<G> {
    /// The settings of the first row.
    first: G,
    sweep: Grid,
}

impl<G: Game> GameJob<G> {
    /// `settings` may have any values for the names that are swept. Fails with the reason.
    pub fn boxed(settings: &G, mode: Mode, sweep: Grid) -> Result<Box<dyn Job>, String> {
        let first = if mode == Mode::Sweep { at(settings, &sweep.point(0))? } else { settings.clone() };
        Ok(Box::new(Self { mode, settings: SweepSettings { first, sweep } }))
    }

    pub fn restore(mode: Mode, saved: &Value) -> serde_json::Result<Box<dyn Job>> {
        let settings = match mode {
            Mode::Sweep => SweepSettings::deserialize(saved)?,
            _ => SweepSettings { first: G::deserialize(saved)?, sweep: Grid::default() },
        };
        Ok(Box::new(Self { mode, settings }))
    }

    fn rows(&self) -> impl Iterator<Item = Result<G, String>> {
        let SweepSettings { first, sweep } = &self.settings;
        (0..sweep.len()).map(|row| at(first, &sweep.point(row)))
    }

    fn sweep(&self, level: Level) -> Result<Sweep<G::Model>, String> {
        if self.settings.sweep.len() > G::MOST_POINTS {
            return Err(format!("{SWEEP}: {} takes at most {} points", G::TERMS.name, grouped(G::MOST_POINTS)));
        }
        self.rows().map(|row| row?.model(level)).collect::<Result<_, _>>().map(Sweep)
    }
}

fn at<G: Game>(settings: &G, point: &Point) -> Result<G, String> {
    settings.at(point).map_err(|reason| format!("{}: {reason}", SWEEP.with(describe(point))))
}

impl<G: Game> Job for GameJob<G> {
    fn terms(&self) -> Terms {
        G::TERMS
    }

    fn mode(&self) -> Mode {
        self.mode
    }
}

impl<G: Game> Playing for GameJob<G> {
    fn bare_model(&self, level: Level) -> Result<AnyModel, String> {
        if self.mode == Mode::Sweep {
            self.sweep(level).map(erase)
        } else {
            self.settings.first.model(level).map(erase)
        }
    }
}

impl<G: Game> Stopping for GameJob<G> {
    fn check_precision(&self, precision: PrecisionRequest) -> JobResult<PrecisionRequest> {
        G::check_precision(precision)
    }

    fn show_precision(&self, half_width: f64, name: Option<&str>) -> String {
        G::show_precision(half_width, name)
    }
}

impl<G: Game> Storing for GameJob<G> {
    fn settings(&self) -> Box<dyn erased_serde::Serialize + '_> {
        if self.mode == Mode::Sweep { Box::new(&self.settings) } else { Box::new(&self.settings.first) }
    }

    fn plays_like(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.settings == self.settings)
    }
}

impl<G: Game> Reporting for GameJob<G> {
    fn set_percentiles(&mut self, _percentiles: &Percentiles) -> JobResult {
        refuse!("{QUANTILES} applies to a model, and this is a run of {}", G::TERMS.name)
    }

    fn results(&self, counts: &Counts<'_, AnyTally>) -> (Box<dyn Results>, Option<Convergence>) {
        let SweepSettings { first, sweep: grid } = &self.settings;
        if self.mode != Mode::Sweep {
            return first.results(&counts.typed());
        }
        let tally: &Swept<TallyOf<G>> = counts.tally.get();
        let confidence = counts.run.confidence;
        let mut rows = Vec::new();
        // A sweep is reported only once it has given a model, so no row is missing.
        if let Ok(sweep) = self.sweep(Level::best()) {
            for (row, settings) in self.rows().flatten().enumerate() {
                let difference = (row > 0).then(|| sweep.difference(tally, row, confidence));
                rows.push((settings.distribution(&tally.rows[row], confidence), difference));
            }
        }
        let title = first.sweep_title(grid);
        (Box::new(GameRows { title, output: G::OUTPUT, first: first.clone(), grid: grid.clone(), rows }), None)
    }
}

impl<M: Scored + Restorable<Tally: DeserializeOwned>> Restorable for Sweep<M> {
    fn read_tally(&self, value: &ciborium::Value) -> Result<Self::Tally, String> {
        typed(value)
    }

    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        tally.is_possible(self.0.len(), trials.end - trials.start)
            && self.0.iter().zip(&tally.rows).all(|(game, row)| game.could_give(row, trials.clone()))
    }
}
