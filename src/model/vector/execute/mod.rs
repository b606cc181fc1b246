//! Runs a tape on a batch of trials.

mod arithmetic;
mod functions;
mod list_ops;
mod lists;
mod pass;
mod ranks;
mod registers;

pub(super) use lists::sorting_network;

use super::bounds::MOST_STEPS;
use super::tape::Tape;
use crate::model::{BATCH, Columns, Draws, Kind, Kinds};
use crate::simd::Level;
use lists::List;
use pass::{End, Pass};
use registers::{GROUP, Rows};
use std::cell::RefCell;
use std::sync::atomic::Ordering;

/// A tape gets as many lanes as keep its registers within this much of the first cache.
const CACHE_BYTES: usize = 40 << 10;
/// But it gets at least this many, and with loops more: their last few lanes cost as much in a small batch as in a large one.
const FEWEST_LANES: (usize, usize) = (256, 512);
/// The most bytes of one thread's registers, and of its lists.
const MOST_BYTES: (usize, usize) = (512 << 10, 2 << 20);
/// No list of a trial on the tape has more items than this.
pub(super) const LONGEST_LIST: usize = MOST_BYTES.1 / 8 / GROUP;

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

#[derive(Default)]
struct Workspace {
    registers: Rows,
    lists: Vec<List>,
    list_bytes: usize,
    /// Row 0 is a mask of the lanes that are handed back. Row 1 is for copies.
    spare: Rows,
    /// The trial in each lane, counted from the first of the pass.
    trials: Vec<u16>,
    /// The lanes and the step for which the trials and the first positions are in order, if they are.
    in_order: Option<(usize, u64)>,
    /// For each open loop, the lanes that were in use before it, and its passes so far.
    open_loops: Vec<(usize, u64)>,
    /// The lanes to swap as a loop closes ranks.
    swaps: [Vec<u64>; 2],
    /// The visits so far to each site that all lanes visit in step.
    visits: Vec<u64>,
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
    pub tape: &'a Tape,
    pub level: Level,
    pub draws: &'a Draws,
    pub first_trial: u64,
    pub max_steps: u64,
    pub columns: &'a mut Columns,
    pub watch: &'a mut dyn Watch,
}

impl Batch<'_> {
    /// Fills in the columns, but for the places that it hands back, in order. Gives `None` if it was told to stop.
    pub fn run(mut self, count: usize) -> Option<Vec<usize>> {
        self.max_steps = self.max_steps.min(MOST_STEPS);
        self.columns.labels.extend_from_slice(&self.tape.labels);
        for (column, kind) in self.columns.columns.iter_mut().zip(&self.tape.kinds) {
            column.kinds = kind.map_or_else(|| Kinds::Each(vec![Kind::Missing; count]), Kinds::All);
        }
        let fewest = if self.tape.loops.is_empty() { FEWEST_LANES.0 } else { FEWEST_LANES.1 };
        let fitting = |bytes: usize| 1 << (bytes / 8 / self.tape.registers).max(1).ilog2();
        let most = fitting(CACHE_BYTES).clamp(fewest, BATCH).min(fitting(MOST_BYTES.0));
        let (mut handed_back, mut start) = (Vec::new(), 0);
        WORKSPACE.with_borrow_mut(|workspace| {
            while start < count {
                let halvings = self.tape.halvings.load(Ordering::Relaxed);
                let lanes = (most >> halvings).max(1).next_multiple_of(GROUP);
                let places = start..count.min(start + lanes);
                match self.level.run(Pass::new(&mut self, workspace, places.clone(), lanes)) {
                    End::Finished { has_failures: false } => {}
                    End::Finished { has_failures: true } => handed_back.extend(workspace.failures(places.clone())),
                    End::Stopped => return None,
                    End::TooManySteps => handed_back.extend(places.clone()),
                    End::NoRoom => {
                        (workspace.lists, workspace.list_bytes) = (Vec::new(), 0);
                        if lanes > GROUP {
                            self.tape.halvings.fetch_max(halvings + 1, Ordering::Relaxed);
                            continue;
                        }
                        handed_back.extend(places.clone());
                    }
                }
                start = if self.watch.has_failure() { count } else { places.end };
            }
            handed_back.sort_unstable();
            Some(handed_back)
        })
    }
}

impl Workspace {
    fn failures(&self, places: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        let failed = self.spare.read(places.len().next_multiple_of(GROUP)).row(0);
        let trials = failed.iter().zip(&self.trials).filter(|(failed, _)| registers::is_set(**failed));
        trials.map(move |(_, &trial)| places.start + usize::from(trial)).filter(move |&place| place < places.end)
    }
}
