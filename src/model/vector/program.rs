//! A compiled model, and the tapes that it has needed so far.

use super::compile::{Converted, compile, too_large};
use super::execute::{Batch, End, finish_points};
use super::ir::{Ir, SharedTables, ValueId};
use super::passes::{self, Overflows};
use super::tape::{GROUP, Tape};
use crate::model::diagnostic::{Fallible, fault};
use crate::model::plan::{Layout, Plan};
use crate::model::reference::Memory;
use crate::model::{Kind, Kinds};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// The most bytes of one thread's registers.
const MOST_REGISTER_BYTES: usize = 8 << 20;

/// What a tape's outputs stand for.
#[derive(Debug, Default)]
pub struct Legend {
    /// Each output's kind, unless it varies.
    pub kinds: Vec<Option<Kind>>,
    /// Each series, with the kind of its points.
    pub series: Vec<(usize, Kind)>,
    pub labels: Vec<Arc<str>>,
}

#[derive(Debug)]
pub struct VectorProgram {
    ir: Ir,
    legend: Legend,
    first: Version,
    /// How often the lanes have been halved to make room for long lists. No result depends on it.
    halvings: AtomicUsize,
}

/// A tape, and the one that took its place when one of its ints overflowed. Threads read them without a lock.
#[derive(Debug)]
struct Version {
    overflows: Overflows,
    tape: Tape,
    /// `None` inside if no such tape could be made.
    wider: OnceLock<Option<Box<Version>>>,
}

impl VectorProgram {
    /// Or else the reason why the tier cannot take the model.
    pub fn new(
        plan: &Plan,
        layout: &Layout,
        memory: &mut Memory,
        kept: &mut Option<Converted>,
        tables: &Arc<SharedTables>,
    ) -> Fallible<Self> {
        let (mut ir, legend) = compile(plan, layout, memory, kept, tables)?;
        let first = passes::prepare(&mut ir).and_then(|()| Version::new(&ir, Overflows::default()));
        let first = first.map_err(|rule| fault!("montecarlo has a fault in its vector compiler: {rule}"))?;
        tables.drop_unused();
        if first.tape.sizes.bytes() > MOST_REGISTER_BYTES {
            return Err(too_large().at(plan.result_span()));
        }
        Ok(Self { ir, legend, first, halvings: AtomicUsize::new(0) })
    }

    /// The IR of its latest tape, as text.
    pub fn listing(&self) -> String {
        passes::optimise(&self.ir, &self.latest().overflows).to_string()
    }

    fn latest(&self) -> &Version {
        std::iter::successors(Some(&self.first), |version| version.wider.get()?.as_deref())
            .last()
            .unwrap_or(&self.first)
    }

    /// Fills in the columns, but for the places that it hands back, in order. Gives `None` if it was told to stop.
    pub fn run(&self, mut batch: Batch<'_>, count: usize) -> Option<Vec<usize>> {
        batch.columns.labels.extend_from_slice(&self.legend.labels);
        for (column, kind) in batch.columns.columns.iter_mut().zip(&self.legend.kinds) {
            column.kinds = kind.map_or_else(|| Kinds::Each(vec![Kind::Missing; count]), Kinds::All);
        }
        let (mut handed_back, mut start) = (Vec::new(), 0);
        while start < count && !batch.watch.has_failure() {
            let (version, halvings) = (self.latest(), self.halvings.load(Ordering::Relaxed));
            let groups = (version.tape.sizes.groups >> halvings).max(1);
            let places = start..count.min(start + groups * GROUP);
            match batch.run(&version.tape, places.clone(), &mut handed_back) {
                End::Finished => {}
                End::Stopped => return None,
                End::Overflow(value) if version.widen(&self.ir, value) => continue,
                End::NoRoom if places.len() > GROUP => {
                    self.halvings.fetch_max(halvings + 1, Ordering::Relaxed);
                    continue;
                }
                // The reference finds the trial to blame.
                End::TooManyPoints => {
                    batch.columns.reset(batch.columns.columns.len(), count);
                    return Some((0..count).collect());
                }
                End::Overflow(_) | End::NoRoom | End::TooManySteps => handed_back.extend(places.clone()),
            }
            start = places.end;
        }
        self.legend
            .series
            .iter()
            .for_each(|&series| finish_points(batch.columns, series, batch.level, &mut handed_back));
        handed_back.sort_unstable();
        handed_back.dedup();
        Some(handed_back)
    }
}

impl Version {
    fn new(ir: &Ir, overflows: Overflows) -> Result<Self, String> {
        Ok(Self { tape: passes::lower(ir, &overflows)?, overflows, wider: OnceLock::new() })
    }

    /// Says whether there is a wider tape.
    fn widen(&self, ir: &Ir, overflowed: ValueId) -> bool {
        let wider = || Self::new(ir, Overflows([&self.overflows.0[..], &[overflowed]].concat())).ok().map(Box::new);
        self.wider.get_or_init(wider).is_some()
    }
}
