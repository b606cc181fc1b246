//! What the engine runs for models.

use super::{ModelJob, Size};
use crate::Error;
use crate::engine::Footprint;
use crate::job::erased::{AnyModel, Restorable, erase};
use crate::job::roles::{Mode, Playing};
use crate::job::{JobError, Moment};
use crate::mention::SENSITIVITY;
use crate::model::{Comparison, Definition, Failed, MAX_INPUTS, Player, Program, ProgramModel, Sensitivity, Tier};
use crate::report::TierUse;
use crate::report::study::grid::Dimension;
use crate::simd::Level;
use crate::store::typed;
use ciborium::Value as Cbor;
use std::ops::Range;
use std::sync::Arc;

impl ModelJob {
    pub fn row_model(&self, row: usize, level: Level) -> ProgramModel {
        let model = ProgramModel::new(self.programs[row].clone(), level);
        model.with_sampling(self.settings.sampling).with_drivers_of(self.driven())
    }

    pub fn programs(&self) -> &[Program] {
        &self.programs
    }

    pub fn definitions(&self) -> (&[Definition], &[Dimension]) {
        (&self.settings.models, self.settings.sweep.dimensions())
    }

    pub fn play_with(&mut self, player: &dyn Fn(usize) -> Arc<dyn Player>) {
        for (row, program) in self.programs.iter_mut().enumerate() {
            *program = program.played_by(player(row));
        }
    }

    pub(super) fn comparison(&self, level: Level) -> Comparison {
        Comparison::new(
            (0..self.programs.len()).map(|row| self.row_model(row, level)).collect(),
            self.keeps_quantiles(),
        )
    }
}

impl Playing for ModelJob {
    fn bare_model(&self, level: Level) -> Result<AnyModel, String> {
        match self.mode {
            Mode::Plain | Mode::Convergence => Ok(erase(self.row_model(0, level))),
            Mode::Sweep => Ok(erase(self.comparison(level))),
            Mode::Sensitivity => match self.programs[0].sites().len() {
                _ if !self.settings.sampling.is_random() => Err(format!("{SENSITIVITY} needs random sampling")),
                0 => Err(format!("{SENSITIVITY} needs a model that draws random numbers, and this one draws none")),
                1..=MAX_INPUTS => Ok(erase(Sensitivity::new(self.row_model(0, level)))),
                inputs => {
                    Err(format!("{SENSITIVITY} takes at most {MAX_INPUTS} draw calls, and the model has {inputs}"))
                }
            },
        }
    }

    fn tier(&self) -> Option<TierUse> {
        let name = match &self.programs {
            rows if rows.iter().any(Program::needs_python) => "python",
            rows if rows.iter().all(|program| program.tier() == Tier::Vector) => "vector",
            _ => "reference",
        };
        // The rows of one model share their count.
        let models = self.programs.iter().step_by(self.settings.sweep.len());
        Some(TierUse { name, handed_back: models.map(|program| program.handed_back()).sum() })
    }

    fn footprint(&self, trials: u64) -> Option<Footprint> {
        let Size { main, sketched } = self.size();
        Some(match self.keeps_quantiles() {
            true => Footprint::with_quantiles(main, sketched, trials),
            false => Footprint::without_quantiles(main + sketched, !self.settings.sampling.is_random()),
        })
    }

    fn explain(&self, error: Error) -> JobError {
        let (Some(Failed { trial, row, cause }), &Error::Panicked { seed, .. }) = (Failed::of(&error), &error) else {
            return error.into();
        };
        let moment = trial.map(|number| Moment::Trial { number, seed, sampling: self.settings.sampling });
        self.error(row.unwrap_or(0), cause, moment.unwrap_or(Moment::Running))
    }
}

impl Restorable for ProgramModel {
    fn read_tally(&self, value: &Cbor) -> Result<Self::Tally, String> {
        typed(value)
    }

    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        Self::could_give(self, tally, trials)
    }

    fn could_give_abridged(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        Self::could_give_abridged(self, tally, trials)
    }
}

impl Restorable for Comparison {
    fn read_tally(&self, value: &Cbor) -> Result<Self::Tally, String> {
        typed(value)
    }

    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        Self::could_give(self, tally, trials)
    }
}

impl Restorable for Sensitivity {
    fn read_tally(&self, value: &Cbor) -> Result<Self::Tally, String> {
        typed(value)
    }

    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        Self::could_give(self, tally, trials)
    }
}
