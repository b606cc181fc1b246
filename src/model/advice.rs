//! Notices a run that is probably not what the user meant, and finds the one that is.

use super::definition::{Definition, Entry, Tier};
use super::plan::{Loops, with_loop};
use super::program::Program;
use super::{Columns, Draws};
use crate::simd::Level;

/// The steps of a run that takes many minutes at best on each tier, and hours at worst.
const LONG_ON_VECTOR: u64 = 50_000_000_000;
const LONG_ON_REFERENCE: u64 = 10_000_000_000;
/// A trial with fewer steps is no simulation in itself, and more take too long to count.
const FEWEST_STEPS: u64 = 5_000;
const MOST_STEPS: u64 = 5_000_000;
const MOST_SIZES: usize = 8;
/// The trials that show whether a loop collects just what a function returns.
const COMPARED_TRIALS: u64 = 16;

/// Why a run may not be the one that is meant.
#[derive(Clone, Debug, PartialEq)]
pub enum Advice {
    /// Each trial makes at least so many steps, so that the run may take hours. With what is probably meant.
    Long(u64, Option<Definition>),
    /// The function that was found is only a part of what this loop does in a pass.
    PartOfLoop(Definition),
    /// The function that was found makes one draw, and a loop of the file is refused for this reason.
    BesideLoop(String),
    /// The loop's sum of this name does not start at 0, so it may be one long trial. With the way to run that.
    HeadStart(String, String),
}

impl Program {
    /// What to tell a user who starts a run of so many trials.
    pub fn advice(&self, trials: u64) -> Option<Advice> {
        let long = if self.tier() == Tier::Vector { LONG_ON_VECTOR } else { LONG_ON_REFERENCE };
        let steps = (long / trials.max(1)).max(FEWEST_STEPS);
        let definition = self.definition();
        let may_be_long =
            steps <= MOST_STEPS.min(definition.max_steps) && !matches!(definition.entry, Entry::Snippet(_));
        if may_be_long && self.0.plan.fewest_steps(steps) == steps {
            let meant = self.shorter(steps);
            return (meant.is_some() || matches!(definition.entry, Entry::Script(_)))
                .then_some(Advice::Long(steps, meant));
        }
        if let Some(own) = &self.0.plan.parsed.module.own_loop {
            return own.head_start.clone().map(|name| Advice::HeadStart(name, own.as_one_trial()));
        } else if definition.entry != Entry::Function(None) || self.function() == Some("trial") {
            return None;
        }
        let draws = |own: &Self| own.sites().len() + own.repeated_sites().into_iter().filter(|&is| is).count();
        let loops = Loops::of(definition);
        let [line] = loops.qualifying()[..] else {
            let refused = loops.passed_over().into_iter().next().filter(|_| draws(self) == 1);
            return refused.map(|notice| Advice::BesideLoop(notice.message));
        };
        let whole = with_loop(definition, line);
        let program = Self::compile(&whole, Tier::Reference).ok()?;
        let own = self.first_values()?;
        let has_other_outputs = program.first_values()?.iter().any(|values| !own.contains(values));
        (draws(&program) > draws(self) || has_other_outputs).then_some(Advice::PartOfLoop(whole))
    }

    /// Those of each output, in a few trials.
    fn first_values(&self) -> Option<Vec<Vec<f64>>> {
        let (draws, mut columns) = (Draws::new(0, self.sites().len()), Columns::default());
        self.runner(Level::best()).run(&draws, 0..COMPARED_TRIALS, &mut columns, &|| false).ok()?;
        Some(columns.columns.into_iter().map(|column| column.values).collect())
    }

    /// A model whose trial is one of the many that this one plays in each of its own.
    fn shorter(&self, steps: u64) -> Option<Definition> {
        let definition = self.definition();
        let length = |other: &Definition| Some(Self::compile(other, Tier::Reference).ok()?.0.plan.fewest_steps(steps));
        // A loop needs no setting for its count.
        let without = |place: usize| {
            let kept = definition.settings.iter().enumerate().filter(|(own, _)| *own != place);
            Definition { settings: kept.map(|(_, setting)| setting.clone()).collect(), ..definition.clone() }
        };
        let is_named = matches!(&definition.entry, Entry::Function(_)) && self.function() == Some("trial");
        let mut loops =
            (0..=definition.settings.len().min(MOST_SIZES)).rev().filter_map(|place| only_loop(&without(place)));
        let with_one = |name: &&str| {
            let mut definition = definition.clone();
            definition.settings.retain(|(own, _)| own != name);
            definition.settings.push(((*name).into(), "1".into()));
            definition
        };
        let sizes = self.0.plan.sizes_of_draws();
        let sized = sizes.iter().filter(|_| definition.source.text.contains("numpy")).take(MOST_SIZES).map(with_one);
        let measured =
            loops.next().into_iter().chain(sized).filter(|_| !is_named).filter_map(|own| Some((length(&own)?, own)));
        measured.filter(|(length, _)| *length < steps).min_by_key(|(length, _)| *length).map(|(_, own)| own)
    }
}

fn only_loop(definition: &Definition) -> Option<Definition> {
    if let [line] = Loops::of(definition).qualifying()[..] { Some(with_loop(definition, line)) } else { None }
}
