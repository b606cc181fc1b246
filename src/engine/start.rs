//! Turns a simulation's options, and the run that it resumes, into a plan.

use super::{Forest, MAX_TRIALS, Model, Precision, Run, RunPlan, Simulation, Status};
use crate::Error;
use rand::TryRng;
use std::time::Duration;

/// A seed from the operating system.
pub fn random_seed() -> Result<u64, Error> {
    rand::rngs::SysRng.try_next_u64().map_err(|cause| Error::system("draw a seed", cause))
}

impl<M: Model> Simulation<'_, M> {
    /// The plan, and the nodes that are there already.
    pub(super) fn starting_point(&self) -> Result<Run<M::Tally>, Error> {
        let plan = match &self.resumed {
            Some(earlier) => self.continued_plan(earlier)?,
            None => self.fresh_plan()?,
        };
        let plan = plan.validated()?;
        let mut elapsed = Duration::ZERO;
        if plan.precision.is_some() && self.min_trials.is_some_and(|fewest| fewest > plan.trials) {
            return Err(Error::invalid("min_trials", format!("is above the cap of {} trials", plan.trials)));
        }
        let mut parts = Forest::new(plan.whole_chunks());
        if let Some(earlier) = &self.resumed {
            let same_count = plan.trials == earlier.plan.trials;
            let nodes = earlier.parts.nodes().iter();
            parts.extend(nodes.filter(|node| same_count || node.end() <= earlier.plan.whole_chunks()).cloned());
            elapsed = earlier.elapsed;
        }
        let source = self.resumed.as_ref().and_then(|earlier| earlier.source.clone());
        let milestone = self.resumed.as_ref().and_then(|earlier| earlier.milestone.clone());
        Ok(Run { source, milestone, ..Run::new(plan, parts, self.model.empty_tally(), Status::Partial, elapsed) })
    }

    /// The count that was set, rounded up to one that suits the sampling. The most trials stand for no limit, and stay.
    fn rounded_trials(&self) -> Option<u64> {
        self.trials.map(|trials| if trials < MAX_TRIALS { self.model.sampling().round_up(trials) } else { trials })
    }

    /// What is not set is taken from the precision of the run to resume.
    fn planned_precision(&self, old: Option<&Precision>) -> Option<Precision> {
        let half_width = self.precision.or(old.map(|old| old.half_width))?;
        let name = self.precision_on.clone().or_else(|| old?.name.clone());
        let usual = super::precision::default_min_trials(&self.model, self.rounded_trials().unwrap_or(MAX_TRIALS));
        Some(Precision::new(half_width, name, self.min_trials.or(old.map(|old| old.min_trials)).unwrap_or(usual)))
    }

    fn fresh_plan(&self) -> Result<RunPlan, Error> {
        if self.shard.is_some() && (self.seed.is_none() || self.trials.is_none()) {
            return Err(Error::invalid("shard", "needs a seed and a number of trials"));
        }
        if self.trials.is_none() && self.precision.is_none() && self.time_limit.is_none() && self.cancel.is_none() {
            return Err(Error::invalid(
                "trials",
                "nothing would stop this run; set trials, a precision or a time limit",
            ));
        }
        Ok(RunPlan {
            seed: self.seed.map_or_else(random_seed, Ok)?,
            sizes: self.model.chunk_sizes(),
            sampling: self.model.sampling(),
            trials: self.rounded_trials().unwrap_or(MAX_TRIALS),
            precision: self.planned_precision(None),
            confidence: self.confidence.unwrap_or_default(),
            shard: self.shard,
        })
    }

    fn continued_plan(&self, earlier: &Run<M::Tally>) -> Result<RunPlan, Error> {
        let old = &earlier.plan;
        let converged = earlier.status == Status::Converged;
        let precision = self.planned_precision(old.precision.as_ref());
        let same_precision = precision == old.precision;
        let mut plan = RunPlan { trials: self.rounded_trials().unwrap_or(old.trials), precision, ..*old };
        match (self.rounded_trials(), self.precision) {
            // Repeating the cap is not a request to go on to it.
            (Some(trials), None) if converged && same_precision && trials != old.trials => plan.precision = None,
            (None, Some(_)) if old.precision.is_none() => plan.trials = MAX_TRIALS,
            _ => {}
        }
        plan.confidence = self.confidence.unwrap_or(old.confidence);

        let counted_to = earlier.parts.nodes().last().map_or(0, |node| old.trials_in(0..node.end()));
        let precisions = plan.precision.as_ref().zip(old.precision.as_ref());
        let refusal = if old.sampling != self.model.sampling() {
            ("resume", "the run was made with other sampling".into())
        } else if old.sizes != self.model.chunk_sizes() {
            ("resume", "the run was made with other chunk sizes".into())
        } else if self.seed.is_some_and(|seed| seed != old.seed) {
            ("seed", format!("the run to resume has seed {}", old.seed))
        } else if self.shard.is_some() && self.shard != old.shard {
            ("shard", "the run to resume is not that shard".into())
        } else if old.shard.is_some() && (plan.trials != old.trials || plan.precision.is_some()) {
            let option = if plan.precision.is_some() { "precision" } else { "trials" };
            (option, "a shard cannot be extended; merge the shards first".into())
        } else if plan.trials < counted_to && earlier.simulated_trials() < counted_to {
            ("trials", format!("a run can only grow, and this one, with its gaps, reaches to trial {counted_to}"))
        } else if plan.trials < counted_to {
            ("trials", format!("a run can only grow, and this one has reached {counted_to} trials"))
        } else if precisions.is_some_and(|(new, old)| new.is_coarser_than(old)) {
            ("precision", "it can only be made finer than the run's".into())
        } else if let Some((_, old)) = precisions.filter(|(new, old)| new.min_trials < old.min_trials) {
            ("min_trials", format!("the run's is {}, which can only be raised", old.min_trials))
        } else if precisions.is_some() && plan.confidence < old.confidence {
            ("confidence", format!("the run's precision is at {}, which can only be raised", old.confidence.level()))
        } else {
            return Ok(plan);
        };
        Err(Error::invalid(refusal.0, refusal.1))
    }
}
