//! Runs batches of a program's trials, and transcripts.

use super::diagnostic::{Catchable, Diagnostic, DiagnosticKind, Fallible, Fault};
use super::program::{Compiled, Program};
use super::receivers::{Filling, Kept, Receiver, Shown, Unrecorded};
use super::reference::{Machine, Memory, Value};
use super::vector::{Batch, VectorProgram, Watch};
use super::{Columns, Draws, MAX_POINTS, Returned, Role};
use crate::simd::Level;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

/// The most programs whose module-level values a thread keeps, and the most items in those values.
const MOST_KEPT_PROGRAMS: usize = 64;
const MOST_KEPT_ITEMS: usize = 1_000_000;

thread_local! {
    /// Values cannot move between threads, so each thread works out its own, and keeps them for the next batch.
    static MEMORIES: RefCell<Vec<(Weak<Compiled>, Memory)>> = const { RefCell::new(Vec::new()) };
}

/// Why trials did not finish.
#[derive(Debug)]
pub enum Halt {
    /// The caller asked to stop.
    Stopped,
    /// A trial failed.
    Failed {
        /// The lowest such trial of the batch, from 0.
        trial: u64,
        /// What went wrong.
        cause: Box<Diagnostic>,
    },
}

/// Runs a program on one thread.
#[derive(Debug)]
pub struct Runner {
    program: Program,
    level: Level,
}

impl Runner {
    /// Runs at most [`BATCH`](super::BATCH) trials, numbered from 0. It asks `stop` every few thousand steps.
    pub fn run(
        &mut self,
        draws: &Draws,
        trials: Range<u64>,
        columns: &mut Columns,
        stop: &dyn Fn() -> bool,
    ) -> Result<(), Halt> {
        let count = (trials.end - trials.start) as usize;
        columns.reset(self.program.outputs().len(), count);
        let (program, first_trial) = (&self.program, trials.start);
        if program.needs_python() {
            let mut filling = Filling { columns, labels: Default::default(), place: 0 };
            let move_on = |filling: &mut Filling<'_>, trial| filling.place = (trial - first_trial) as usize;
            return program
                .play_in_python((draws, stop), trials, &mut filling, move_on)
                .map(|()| columns.unify_kinds());
        }
        let Compiled { vector: Some(vector), choice, .. } = &*program.0 else {
            return program.run_on_reference(draws, first_trial, 0..count, columns, stop);
        };
        if choice.is_settled(count) {
            return self.run_on_vector(vector, draws, trials, columns, stop);
        }
        // Setting the reference up on this thread is no part of a trial's time.
        let set_up = || program.run_on_reference(draws, first_trial, 0..0, &mut Columns::default(), stop);
        if choice.takes_reference(count) {
            let start = set_up().map(|()| Instant::now())?;
            program.run_on_reference(draws, first_trial, 0..count, columns, stop)?;
            program.count_handed_back(count);
            choice.note_reference(count, start.elapsed());
            return Ok(());
        }
        let start = Instant::now();
        self.run_on_vector(vector, draws, trials.clone(), columns, stop)?;
        if let Some(time) = choice.note_vector(count, start.elapsed()) {
            set_up()?;
            let (played, elapsed) = program.time_reference(draws, trials, time, stop);
            choice.note_race(count, played, elapsed);
        }
        Ok(())
    }

    fn run_on_vector(
        &self,
        vector: &VectorProgram,
        draws: &Draws,
        trials: Range<u64>,
        columns: &mut Columns,
        stop: &dyn Fn() -> bool,
    ) -> Result<(), Halt> {
        let (program, first_trial, max_steps) = (&self.program, trials.start, self.program.0.plan.parsed.max_steps);
        let mut watch = SlowTrials { program, draws, first_trial, stop, failure: None };
        let batch = Batch { level: self.level, draws, first_trial, max_steps, columns, watch: &mut watch };
        let mut handed_back = vector.run(batch, (trials.end - first_trial) as usize).ok_or(Halt::Stopped)?;
        handed_back.retain(|place| watch.failure.as_ref().is_none_or(|(failed, _)| place < failed));
        if !handed_back.is_empty() {
            program.count_handed_back(handed_back.len());
            program.run_on_reference(draws, first_trial, handed_back, columns, stop)?;
        }
        watch.failure.map_or(Ok(()), |(_, halt)| Err(halt))
    }
}

/// Tries on the reference the trials that take long on the tape.
struct SlowTrials<'a> {
    program: &'a Program,
    draws: &'a Draws,
    first_trial: u64,
    stop: &'a dyn Fn() -> bool,
    /// The lowest place in the batch that has been seen to fail.
    failure: Option<(usize, Halt)>,
}

impl Watch for SlowTrials<'_> {
    fn should_stop(&mut self) -> bool {
        (self.stop)()
    }

    fn has_failure(&self) -> bool {
        self.failure.is_some()
    }

    fn fails(&mut self, place: usize) -> bool {
        let (program, trial) = (self.program, self.first_trial + place as u64);
        let played = program.with_machine((self.draws, self.stop), None, trial, |machine| {
            program.play(machine, trial, &mut Unrecorded)
        });
        played.map_err(|halt| self.failure = Some((place, halt))).is_err()
    }
}

impl Program {
    /// A runner that uses this instruction set.
    pub fn runner(&self, level: Level) -> Runner {
        Runner { program: self.clone(), level }
    }

    /// Runs one trial, from 0, and passes on what it prints. Gives each output as Python prints it.
    pub fn transcript(
        &self,
        draws: &Draws,
        trial: u64,
        print: &mut dyn FnMut(&str),
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<String>, Halt> {
        let mut shown = Shown(vec![String::new(); self.outputs().len()]);
        self.with_machine((draws, stop), Some(&mut |text: &str| print(text)), trial, |machine| {
            self.play(machine, trial, &mut shown)
        })?;
        Ok(shown.0)
    }

    /// The same, but it gives the outputs themselves.
    pub fn replay(
        &self,
        draws: &Draws,
        trial: u64,
        print: &mut dyn FnMut(&str),
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<Returned>, Halt> {
        let mut kept = Kept(vec![Returned::None; self.outputs().len()]);
        if self.needs_python() {
            self.play_in_python((draws, stop), trial..trial + 1, &mut kept, |_, _| {})?;
        } else {
            self.with_machine((draws, stop), Some(&mut |text: &str| print(text)), trial, |machine| {
                self.play(machine, trial, &mut kept)
            })?;
        }
        Ok(kept.0)
    }

    /// Plays trials only to time them, until the time is up. Gives how many it finished.
    fn time_reference(
        &self,
        draws: &Draws,
        trials: Range<u64>,
        time: Duration,
        stop: &dyn Fn() -> bool,
    ) -> (usize, Duration) {
        let (start, mut played) = (Instant::now(), 0);
        let is_over = || start.elapsed() > time || stop();
        drop(self.with_machine((draws, &is_over), None, trials.start, |machine| {
            trials
                .take_while(|_| !is_over())
                .try_for_each(|trial| self.play(machine, trial, &mut Unrecorded).map(|()| played += 1))
        }));
        (played, start.elapsed())
    }

    /// Fills in these places of a batch, in order.
    fn run_on_reference(
        &self,
        draws: &Draws,
        first_trial: u64,
        places: impl IntoIterator<Item = usize>,
        columns: &mut Columns,
        stop: &dyn Fn() -> bool,
    ) -> Result<(), Halt> {
        let labels = columns.labels.iter().cloned().zip(0..).collect();
        let mut filling = Filling { columns, labels, place: 0 };
        self.with_machine((draws, stop), None, first_trial, |machine| {
            for (count, place) in places.into_iter().enumerate() {
                if count % 16 == 15 && stop() {
                    return Err(Halt::Stopped);
                }
                filling.place = place;
                self.play(machine, first_trial + place as u64, &mut filling)?;
            }
            Ok(())
        })?;
        columns.unify_kinds();
        Ok(())
    }

    fn play<'a>(&'a self, machine: &mut Machine<'a>, trial: u64, receiver: &mut impl Receiver) -> Result<(), Halt> {
        self.receive(machine, trial, |machine| self.0.plan.play(machine), receiver)
    }

    /// Gives the receiver the outputs of the result that `play` makes.
    pub(super) fn receive<'a>(
        &'a self,
        machine: &mut Machine<'a>,
        trial: u64,
        play: impl FnOnce(&mut Machine<'a>) -> Fallible<Value>,
        receiver: &mut impl Receiver,
    ) -> Result<(), Halt> {
        let Compiled { plan, layout, .. } = &*self.0;
        let played = machine.trial(trial, |machine| {
            let result = play(machine).map_err(|fault| match fault.catchable() {
                Catchable::Never => fault,
                Catchable::As(_) | Catchable::AsRaised => fault.blame(DiagnosticKind::Certain),
            })?;
            let returned = machine.returned.filter(|_| plan.parsed.reported.is_empty());
            let mut room = MAX_POINTS;
            let split = layout.split(&result, |output, value| {
                if layout.roles[output] != Role::Series {
                    return receiver.single(machine, (output, value), layout.classify(output, value)?);
                }
                let point = |index, kind, number| receiver.point((output, index), kind, number);
                let length = layout.split_series((output, value), &mut room, point)?;
                receiver.series(machine, (output, value), length)
            });
            let split = split.map_err(|fault| fault.blame(DiagnosticKind::Certain));
            split.map_err(|fault| if let Some(span) = returned { fault.at(span) } else { fault })
        });
        played.map_err(|fault| self.halt(machine.was_stopped, trial, fault))
    }

    fn halt(&self, was_stopped: bool, trial: u64, fault: Fault) -> Halt {
        if was_stopped {
            Halt::Stopped
        } else {
            Halt::Failed { trial, cause: Box::new(self.0.plan.parsed.sources.diagnostic(fault)) }
        }
    }

    pub(super) fn with_machine<'a>(
        &'a self,
        (draws, stop): (&'a Draws, &'a dyn Fn() -> bool),
        print: Option<&'a mut dyn FnMut(&str)>,
        trial: u64,
        run: impl FnOnce(&mut Machine<'a>) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let kept = MEMORIES.with_borrow_mut(|memories| {
            let place = memories.iter().rposition(|(program, _)| program.as_ptr() == Arc::as_ptr(&self.0));
            place.map(|place| memories.remove(place).1)
        });
        let memory =
            kept.map_or_else(|| self.0.plan.set_up(stop), Ok).map_err(|fault| self.halt(stop(), trial, fault))?;
        let mut machine = Machine::new(self.0.plan.host(Some(draws), stop), memory);
        machine.host.print = print;
        let result = run(&mut machine);
        MEMORIES.with_borrow_mut(|memories| {
            while memories.len() >= MOST_KEPT_PROGRAMS
                || memories.iter().map(|(_, memory)| memory.items).sum::<usize>() > MOST_KEPT_ITEMS
            {
                memories.remove(0);
            }
            memories.push((Arc::downgrade(&self.0), machine.memory));
        });
        result
    }
}
