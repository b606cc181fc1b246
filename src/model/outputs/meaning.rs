//! Whether a saved run from before the language's meaning last changed can take further trials.

use super::pairwise::batches;
use super::program_model::ProgramModel;
use super::recorder::Recorder;
use super::tally::Outputs;
use crate::model::{Change, Columns, Diagnostic, Draws, Program};
use crate::random::Sampling;
use crate::{Confidence, Estimate};
use std::ops::Range;
use std::time::{Duration, Instant};

/// How long to spend on playing saved trials again, and on looking for a change that they meet.
const REPLAY_TIME: Duration = Duration::from_secs(5);
const SEARCH_TIME: Duration = Duration::from_secs(1);
const MOST_SEARCHED: u64 = 20_000;

/// The parts of a saved run: their trials, from 0, and their tallies.
pub type SavedParts<'a> = [(Range<u64>, &'a Outputs)];

/// Refuses, by name, a run whose saved trials are not those that its rows give now.
///
/// It plays the saved trials again, the smallest parts first. If there is no time for all of them, it also refuses a
/// model that is seen to meet one of the changes.
///
/// # Errors
/// With the cause.
pub fn check_meaning(rows: &[ProgramModel], seed: u64, parts: &SavedParts<'_>) -> Result<(), Box<Diagnostic>> {
    let mut parts = parts.to_vec();
    let mut first_output = 0;
    parts.sort_by_key(|(trials, _)| trials.end - trials.start);
    let share = u32::try_from(rows.len()).unwrap_or(u32::MAX);
    for row in rows {
        let program = row.program();
        let draws = row.draws(seed);
        program.check_is_playable()?;
        let end = Instant::now() + REPLAY_TIME / share;
        let mut verdicts =
            parts.iter().map(|(trials, saved)| replay(row, &draws, trials.clone(), (saved, first_output), end));
        if let Some(verdict) = verdicts.find(|verdict| *verdict != Some(true)) {
            let trials = parts.last().map_or(0..0, |(trials, _)| trials.clone());
            let cause = met_change(program, &draws, trials, Instant::now() + SEARCH_TIME / share);
            let unnamed = "a module-level value, a statement that was left out, or a rare case of arithmetic";
            if let Some(cause) = cause.or(verdict.map(|_| unnamed)) {
                let message = format!("the model depends on {cause}, which the release that saved it got wrong");
                return Err(Box::new(Diagnostic { message, ..Diagnostic::default() }));
            }
        }
        first_output += program.outputs().len();
    }
    Ok(())
}

/// Whether these trials give the saved outputs. `None` if the time ran out before they were seen to differ.
fn replay(
    row: &ProgramModel,
    draws: &Draws,
    trials: Range<u64>,
    saved: (&Outputs, usize),
    end: Instant,
) -> Option<bool> {
    let program = row.program();
    let is_late = || Instant::now() > end;
    let mut tally = Outputs::new(program.outputs().len());
    let mut columns = Columns::default();
    let mut played = 0;
    let mut recorder = Recorder::new(&mut tally, false, row.level, Sampling::Random);
    for batch in batches(trials.clone()).take_while(|_| !is_late()) {
        match program.runner(row.level).run(draws, batch.clone(), &mut columns, &is_late) {
            Ok(()) => recorder.record((0, program.roles()), batch.start, &columns),
            Err(_) if is_late() => break,
            Err(_) => return Some(false),
        }
        played += batch.end - batch.start;
    }
    recorder.finish(played);
    let (is_whole, (saved, first_output)) = (played == trials.end - trials.start, saved);
    let differs = |output: usize| {
        let now = tally.estimates_of(output, Confidence::default());
        let then = saved.estimates_of(first_output + output, Confidence::default());
        let is_far = |(now, then): (&Estimate, &Estimate)| {
            let margin = now.half_width().unwrap_or(if is_whole { 0.0 } else { f64::INFINITY });
            let allowed = if is_whole { 1e-9 * (now.value().abs() + margin) } else { 4.0 * margin };
            (now.value() - then.value()).abs() > allowed && (is_whole || margin > 0.0)
        };
        if now.len() == then.len() { now.iter().zip(&then).any(is_far) } else { is_whole }
    };
    if (0..program.outputs().len()).any(differs) { Some(false) } else { is_whole.then_some(true) }
}

/// Names a change that the model's set-up or its first trials meet.
fn met_change(program: &Program, draws: &Draws, trials: Range<u64>, end: Instant) -> Option<&'static str> {
    // These all came with the second meaning.
    if program.meaning() > 1 {
        return None;
    }
    if program.has_moved_sites() {
        return Some("the numbering of the draws in a function that is given as a value");
    }
    let is_late = || Instant::now() > end;
    let (_, changes) = Change::met_during(|| {
        program.set_up_again();
        for trial in trials.take(MOST_SEARCHED as usize).take_while(|_| !is_late()) {
            drop(program.transcript(draws, trial, &mut |_| {}, &is_late));
        }
    });
    changes.first().map(|change| change.phrase())
}
