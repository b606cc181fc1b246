//! The `python` tier: a front end plays the trials, and their results become outputs as on the reference.

use super::diagnostic::{Diagnostic, DiagnosticKind, Fallible};
use super::program::Program;
use super::receivers::Receiver;
use super::reference::{Machine, Value};
use super::{Draws, Halt};
use crate::mention::MODEL;
use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

/// About the most values that a player is asked for at once.
const MOST_VALUES: usize = 1 << 16;

/// Plays the trials of one row. It is called from all threads of a run.
pub trait Player: Debug + Send + Sync {
    /// Trials count from 0. It asks `stop` now and then, and gives `None` once that is true.
    fn play(&self, seed: u64, trials: Range<u64>, stop: &dyn Fn() -> bool) -> Option<Played>;
}

/// The results of some trials.
pub struct Played {
    /// One for each trial, up to the first that failed.
    pub results: Vec<Returned>,
    /// Why that one failed.
    pub failure: Option<String>,
}

/// What a trial returned, as plain data.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Returned {
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Returned>),
    Dict(Vec<(String, Returned)>),
}

impl Returned {
    fn value(&self, machine: &mut Machine<'_>) -> Fallible<Value> {
        Ok(match self {
            Self::None => Value::None,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(int) => Value::Int(*int),
            Self::Float(float) => Value::Float(*float),
            Self::Text(text) => Value::text(text),
            Self::List(items) => Value::list(items.iter().map(|item| item.value(machine)).collect::<Fallible<_>>()?),
            Self::Dict(entries) => {
                let entries = entries.iter().map(|(key, item)| Ok((Value::text(key), item.value(machine)?)));
                let entries = entries.collect::<Fallible<_>>()?;
                machine.dict_of(entries)?
            }
        })
    }

    /// An output. Those are never dicts.
    pub(super) fn of(value: &Value) -> Self {
        match value {
            Value::Bool(truth) | Value::NumpyBool(truth) => Self::Bool(*truth),
            Value::Int(int) | Value::NumpyInt(int) => Self::Int(*int),
            Value::Float(float) | Value::NumpyFloat(float) => Self::Float(*float),
            Value::List(items) | Value::Tuple(items) => Self::List(items.get().iter().map(Self::of).collect()),
            _ => value.string().map_or(Self::None, Self::Text),
        }
    }
}

impl Program {
    /// Whether only a [`Player`] can play its trials.
    pub fn needs_python(&self) -> bool {
        self.live().is_some_and(|live| live.python.is_some())
    }

    /// The same, with its trials played by this player.
    pub fn played_by(&self, player: Arc<dyn Player>) -> Self {
        Self(Arc::clone(&self.0), Some(player))
    }

    /// Fails if it needs a player and has none.
    pub fn check_has_player(&self) -> Result<(), String> {
        if self.needs_python() && self.1.is_none() {
            let name = self.function().unwrap_or_default();
            return Err(format!(
                "this run's trials are played by Python, and a saved run holds no code; {}",
                MODEL.with(name)
            ));
        }
        Ok(())
    }

    /// Calls `before` with each trial, and then gives the receiver its outputs.
    pub(super) fn play_in_python<R: Receiver>(
        &self,
        (draws, stop): (&Draws, &dyn Fn() -> bool),
        trials: Range<u64>,
        receiver: &mut R,
        before: impl Fn(&mut R, u64),
    ) -> Result<(), Halt> {
        let failed = |trial, message| Halt::Failed {
            trial,
            cause: Box::new(Diagnostic { message, kind: DiagnosticKind::Certain, ..Diagnostic::default() }),
        };
        let Some(player) = &self.1 else { return self.check_has_player().map_err(|cause| failed(trials.start, cause)) };
        let length = (MOST_VALUES / (self.outputs().len() + self.usual_points())).max(1);
        for first in trials.clone().step_by(length) {
            let end = trials.end.min(first + length as u64);
            let Played { results, failure } = player.play(draws.seed(), first..end, stop).ok_or(Halt::Stopped)?;
            self.with_machine((draws, stop), None, first, |machine| {
                (first..end).zip(&results).try_for_each(|(trial, result)| {
                    before(receiver, trial);
                    self.receive(machine, trial, |machine| result.value(machine), receiver)
                })
            })?;
            let reached = first + results.len() as u64;
            if reached < end {
                return Err(failed(reached, failure.unwrap_or_else(|| "this trial gave no result".into())));
            }
        }
        Ok(())
    }
}
