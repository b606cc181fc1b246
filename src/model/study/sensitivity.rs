//! Finds the share of each output's variance that is due to each input, by playing trials again with inputs redrawn.

use super::variance_shares::{Levels, Shares, Sharing};
use crate::engine::Abridge;
use crate::mention::SENSITIVITY;
use crate::model::columns::{Column, Columns, Kind, Kinds, Role};
use crate::model::diagnostic::{Diagnostic, shortened};
use crate::model::outputs::centres::{Centres, PILOT};
use crate::model::outputs::pairwise::{Pairwise, batches, merge_each};
use crate::model::outputs::recorder::Recorder;
use crate::model::outputs::{CHUNK_SIZES, Failed, Outputs, ProgramModel, packed, trials_of};
use crate::model::runner::Halt;
use crate::random::Sampling;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model, Tally};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

/// The most draw calls in a model whose sensitivity is wanted.
pub const MAX_INPUTS: usize = 500;

/// Plays each trial of a program with d inputs d + 2 times.
#[derive(Debug)]
pub struct Sensitivity {
    model: ProgramModel,
    centres: Centres,
}

/// The tally of a [`Sensitivity`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensitivities {
    /// Just as a plain run has them.
    pub outputs: Outputs,
    /// A row of outputs with all inputs redrawn, then one for each input.
    #[serde(with = "packed")]
    shares: Vec<Shares>,
    /// A bit for each of the first 64 outputs that was ever a label, a series or `None`, and so has no variance to share
    /// out. Then the numbers of such later outputs.
    unsuitable: u64,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    later_unsuitable: BTreeSet<usize>,
}

/// What one input does to one output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Influence {
    /// The share of the variance that is due to the input alone.
    pub first_order: Estimate,
    /// The same with all that it does together with other inputs.
    pub total: Estimate,
}

impl Sensitivity {
    /// The program should have at most [`MAX_INPUTS`] sites, and random sampling.
    pub fn new(model: ProgramModel) -> Self {
        Self { model, centres: Centres::default() }
    }

    /// Whether a tally from a file could be that of these trials. Only such a tally may be used.
    pub fn could_give(&self, tally: &Sensitivities, trials: Range<u64>) -> bool {
        self.model.could_give(&tally.outputs, trials) && tally.shares.len() == self.outputs() * (self.inputs() + 1)
    }

    /// The influence of each of the program's sites on an output.
    ///
    /// # Errors
    /// Why the output has none, to follow its name.
    pub fn influences(
        &self,
        tally: &Sensitivities,
        output: usize,
        confidence: Confidence,
    ) -> Result<Vec<Influence>, &'static str> {
        if self.model.program().roles()[output] == Role::Series {
            return Err("is a series");
        }
        if tally.is_unsuitable(output) {
            return Err(if tally.outputs.totals[output].labels > 0 { "is text" } else { "is None in some trials" });
        }
        let influence = |input: usize| {
            let shares = tally.shares[(input + 1) * self.outputs() + output];
            let indices = shares.indices(&tally.shares[output], tally.outputs.trials, confidence);
            indices
                .map(|[first_order, total]| Influence { first_order, total })
                .ok_or("has no variance that can be measured")
        };
        (0..self.inputs()).map(influence).collect()
    }

    fn inputs(&self) -> usize {
        self.model.program().sites().len()
    }

    fn outputs(&self) -> usize {
        self.model.program().outputs().len()
    }

    /// Fails a trial in which something was redrawn. No transcript can replay that, so the message says what happened.
    fn fail_redrawn(&self, trial: u64, mut cause: Diagnostic, input: Option<usize>, chunk: &Chunk<'_>) {
        let site = input.map(|input| &self.model.program().sites()[input]);
        let what =
            site.map_or("every input".into(), |site| format!("`{}` on line {}", shortened(&site.name), site.line));
        cause.message += &format!(", in trial {} when {SENSITIVITY} drew {what} again", trial + 1);
        chunk.fail(trial + 1, Failed { trial: None, row: None, cause }.message());
    }
}

/// Frozen.
fn pilot_mean(column: &Column) -> f64 {
    let values = column.values.iter().enumerate().filter(|&(trial, _)| column.kind(trial) != Kind::Label);
    values.map(|(_, value)| value / PILOT as f64).sum()
}

fn is_numeric(column: &Column) -> bool {
    let counts = |kind: &Kind| matches!(kind, Kind::Bool | Kind::Number);
    match &column.kinds {
        Kinds::All(kind) => counts(kind),
        Kinds::Each(kinds) => kinds.iter().all(counts),
    }
}

impl Sensitivities {
    fn is_unsuitable(&self, output: usize) -> bool {
        if output < u64::BITS as usize {
            self.unsuitable >> output & 1 == 1
        } else {
            self.later_unsuitable.contains(&output)
        }
    }

    fn mark_unsuitable(&mut self, output: usize) {
        if output < u64::BITS as usize {
            self.unsuitable |= 1 << output;
        } else {
            self.later_unsuitable.insert(output);
        }
    }

    /// Sums over the indices of labels mean nothing, and would differ with the batches.
    fn clear_unsuitable(&mut self) {
        let outputs = self.outputs.totals.len();
        for output in 0..outputs {
            if self.is_unsuitable(output) {
                self.shares.iter_mut().skip(output).step_by(outputs).for_each(|shares| *shares = Shares::default());
            }
        }
    }
}

impl Abridge for Sensitivities {}

impl Tally for Sensitivities {
    fn merge(&mut self, later: &Self) {
        self.outputs.merge(&later.outputs);
        merge_each(&mut self.shares, &later.shares);
        self.unsuitable |= later.unsuitable;
        self.later_unsuitable.extend(&later.later_unsuitable);
        self.clear_unsuitable();
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.outputs.estimates(confidence)
    }
}

impl Model for Sensitivity {
    type Tally = Sensitivities;

    fn empty_tally(&self) -> Sensitivities {
        let shares = vec![Shares::default(); self.outputs() * (self.inputs() + 1)];
        Sensitivities { outputs: self.model.empty_tally(), shares, unsuitable: 0, later_unsuitable: BTreeSet::new() }
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Sensitivities) {
        let plain = self.model.draws(chunk.address().seed);
        let level = self.model.level;
        let Some(centres) = self.centres.get(&self.model, &plain, chunk, pilot_mean) else { return };
        let mut draws = vec![plain.clone(), plain.redrawn(0..self.inputs())];
        draws.extend((0..self.inputs()).map(|input| plain.redrawn(input..input + 1)));

        let (mut runner, roles) = (self.model.program().runner(level), self.model.program().roles());
        let mut unsuitable: Vec<bool> = roles.iter().map(|&role| role == Role::Series).collect();
        let mut recorder = Recorder::new(&mut tally.outputs, true, level, Sampling::Random);
        let (mut shares, mut levels): (_, Levels) =
            (Pairwise::new(tally.shares.len()), Box::new(bytemuck::Zeroable::zeroed()));
        // The plain trials, those with all inputs redrawn, and those with one.
        let mut played = [(); 3].map(|()| Columns::default());
        for batch in batches(trials_of(chunk)) {
            let mut trials = batch.clone();
            for (pass, draws) in draws.iter().enumerate() {
                if chunk.should_stop() || trials.is_empty() {
                    return;
                }
                let latest = &mut played[pass.min(2)];
                match runner.run(draws, trials.clone(), latest, &|| chunk.should_stop()) {
                    Ok(()) => {}
                    Err(Halt::Stopped) => return,
                    Err(Halt::Failed { trial, cause }) => {
                        // Later passes are played only to see whether one fails in an earlier trial.
                        trials.end = trial;
                        match pass {
                            0 => Failed::report(Halt::Failed { trial, cause }, None, chunk),
                            _ => self.fail_redrawn(trial, *cause, pass.checked_sub(2), chunk),
                        }
                    }
                }
                if trials != batch {
                    continue;
                }
                if pass == 0 {
                    recorder.record((0, roles), trials.start, latest);
                }
                for (output, column) in latest.columns.iter_mut().enumerate() {
                    unsuitable[output] |= !is_numeric(column);
                    column.values.resize(column.values.len().next_power_of_two().max(2), 0.0);
                }
                for (output, &centre) in centres.iter().enumerate().filter(|_| pass > 0) {
                    let columns = [0, 1, pass.min(2)].map(|set| &played[set].columns[output]);
                    let are_booleans = columns.iter().all(|column| matches!(column.kinds, Kinds::All(Kind::Bool)));
                    let values = columns.map(|column| &column.values[..]);
                    shares.push(level.run(Sharing { values, centre, are_booleans, levels: &mut levels }));
                }
            }
            if trials != batch {
                return;
            }
        }
        recorder.finish(chunk.trials());
        tally.shares = shares.finish();
        (0..roles.len()).filter(|&output| unsuitable[output]).for_each(|output| tally.mark_unsuitable(output));
        tally.clear_unsuitable();
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        CHUNK_SIZES
    }

    fn estimates_named(
        &self,
        tally: &Sensitivities,
        name: &str,
        confidence: Confidence,
    ) -> Result<Vec<Estimate>, Error> {
        self.model.estimates_named(&tally.outputs, name, confidence)
    }

    fn joins_chunks(&self) -> bool {
        true
    }

    fn is_checked(&self) -> bool {
        true
    }

    fn check(&self, tally: &Sensitivities) -> Result<(), Error> {
        self.model.check(&tally.outputs)?;
        let roles = self.model.program().roles();
        if (0..roles.len()).any(|output| roles[output] != Role::Series && !tally.is_unsuitable(output)) {
            return Ok(());
        }
        let help = match roles.contains(&Role::Series) {
            true => "a series has no one variance to share out; return one of its points too, such as path[-1]",
            false => "text and None have no variance to share out; return a test such as `result == \"win\"`",
        };
        let cause = Diagnostic {
            message: format!("{SENSITIVITY} needs an output that is a number, True or False in every trial"),
            help: Some(help.into()),
            ..Diagnostic::default()
        };
        Err(Failed::of_run(cause, None))
    }
}
