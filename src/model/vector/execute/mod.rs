//! Runs a tape on a batch of trials. Each operation is a plain loop over the lanes, which becomes vector code.

mod arithmetic;
mod draws;
mod functions;
mod interpreter;
mod lists;
mod loops;
mod ordering;
mod registers;
mod tables;

pub(super) use lists::{LONGEST_LIST, SPARE_ROOM, finish_points, sorting_network};

use super::ir::ValueId;
use super::tape::Tape;
use crate::model::{Columns, Draws};
use crate::simd::{Kernel, Level};
use interpreter::{Interpreter, Workspace};
use std::cell::RefCell;
use std::ops::Range;

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// What a batch asks of its caller while it runs.
pub trait Watch {
    fn should_stop(&mut self) -> bool;

    /// Runs the trial at this place of the batch on the reference, and says whether it fails. A trial that never
    /// ends is found much sooner alone than with hundreds of others.
    fn fails(&mut self, place: usize) -> bool;

    /// Whether any has failed, so that the later ones do not matter.
    fn has_failure(&self) -> bool;
}

pub struct Batch<'a> {
    pub level: Level,
    pub draws: &'a Draws,
    pub first_trial: u64,
    pub max_steps: u64,
    pub columns: &'a mut Columns,
    pub watch: &'a mut dyn Watch,
}

/// How a run through a tape ends.
pub enum End {
    Finished,
    Stopped,
    TooManySteps,
    /// The lists have outgrown their memory.
    NoRoom,
    /// The series of the batch have more points than a model may have.
    TooManyPoints,
    /// This value does not fit in an int.
    Overflow(ValueId),
}

impl Batch<'_> {
    /// Runs the trials at these places, which must fit in the tape's lanes. If it finishes, it adds to `handed_back`.
    pub(super) fn run(&mut self, tape: &Tape, places: Range<usize>, handed_back: &mut Vec<usize>) -> End {
        WORKSPACE.with_borrow_mut(|workspace| {
            let level = self.level;
            level.run_large(Interpreter::new(self, tape, workspace, places, handed_back))
        })
    }
}

/// Runs a kernel as a function of its own. That keeps the loop over the tape small, and quick to compile.
#[inline(never)]
fn apart<K: Kernel>(level: Level, kernel: K) -> K::Output {
    level.run_large(kernel)
}
