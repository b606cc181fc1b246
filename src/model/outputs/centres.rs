//! A number near the middle of each output. Sums of powers that are taken about it keep their digits.

use super::program_model::ProgramModel;
use crate::Chunk;
use crate::model::columns::{Column, Columns};
use crate::model::draws::Draws;
use crate::model::runner::Halt;
use std::sync::{Mutex, PoisonError};

/// The trials that the centres are taken from. Frozen.
pub(crate) const PILOT: u64 = 16;

/// A seed, and the centres for it.
#[derive(Debug, Default)]
pub(crate) struct Centres(Mutex<Option<(u64, Vec<f64>)>>);

impl Centres {
    /// The first thread to ask works them out. A trial that fails here will fail again in its own chunk.
    /// Gives `None` if the run is stopped.
    pub fn get(
        &self,
        model: &ProgramModel,
        draws: &Draws,
        chunk: &Chunk<'_>,
        of: fn(&Column) -> f64,
    ) -> Option<Vec<f64>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let seed = chunk.address().seed;
        if let Some((_, centres)) = known.as_ref().filter(|known| known.0 == seed) {
            return Some(centres.clone());
        }
        let mut columns = Columns::default();
        let centres =
            match model.program().runner(model.level).run(draws, 0..PILOT, &mut columns, &|| chunk.should_stop()) {
                Ok(()) => columns.columns.iter().map(of).collect(),
                Err(Halt::Failed { .. }) => vec![0.0; model.program().outputs().len()],
                Err(Halt::Stopped) => return None,
            };
        Some(known.insert((seed, centres)).1.clone())
    }
}
