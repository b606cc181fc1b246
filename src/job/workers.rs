//! Where the trials run: in this process, or on the ranks of an MPI job.

use super::JobResult;
use super::erased::{AnyTally, Restorable};
use super::roles::Job;
use crate::{Run, Simulation};

type Erased = dyn Restorable<Tally = AnyTally>;

/// Who plays a run's trials. The default is this process alone.
#[derive(Default)]
pub struct Workers {
    /// This process is its rank 0. Each of the others must carry out its [`Assignment`].
    #[cfg(feature = "mpi")]
    pub cluster: Option<crate::Cluster>,
}

#[cfg(not(feature = "mpi"))]
impl Workers {
    pub(super) fn are_ranks(&self) -> bool {
        false
    }

    pub(super) fn run(
        &self,
        job: &dyn Job,
        _model: &Erased,
        simulation: Simulation<'_, &Erased>,
    ) -> JobResult<Run<AnyTally>> {
        simulation.run().map_err(|error| job.explain(error))
    }
}

#[cfg(feature = "mpi")]
pub use mpi::Assignment;

#[cfg(feature = "mpi")]
mod mpi {
    use super::*;
    use crate::engine::MAX_TRIALS;
    use crate::job::erased::AnyModel;
    use crate::job::{Running, saved};
    use crate::{Cluster, Error};
    use serde_json::{Value, json};
    use std::sync::atomic::AtomicBool;

    /// A job's saved name with its version, and its settings.
    type Announcement = (String, u32, Value);

    impl Workers {
        pub(in crate::job) fn are_ranks(&self) -> bool {
            self.cluster.is_some()
        }

        pub(in crate::job) fn run(
            &self,
            job: &(dyn Job + 'static),
            model: &Erased,
            simulation: Simulation<'_, &Erased>,
        ) -> JobResult<Run<AnyTally>> {
            let Some(cluster) = &self.cluster else { return simulation.run().map_err(|error| job.explain(error)) };
            let (name, version) = job.saved_as();
            cluster.share::<Announcement>(Some((name.into(), version, json!(job.settings()))));
            let run = run_on(cluster, model, &simulation).map_err(|error| job.explain(error))?;
            Ok(run.ok_or_else(|| Error::system("report", "only rank 0 has the result"))?)
        }
    }

    fn run_on(
        cluster: &Cluster,
        model: &Erased,
        simulation: &Simulation<'_, &Erased>,
    ) -> Result<Option<Run<AnyTally>>, Error> {
        simulation.run_on_via(cluster, &|tally: ciborium::Value| model.read_tally(&tally).ok())
    }

    /// The part of a rank other than 0 in a run. It touches no file.
    pub struct Assignment {
        model: AnyModel,
        threads: usize,
    }

    impl Assignment {
        /// Waits to be told the job. `None` if rank 0 has left without one.
        pub fn receive(cluster: &Cluster, running: &Running) -> JobResult<Option<Self>> {
            let Some((name, version, settings)) = cluster.share::<Announcement>(None) else { return Ok(None) };
            let refusal = |cause: String| Error::system(&format!("run {name} on this rank"), cause);
            let job = saved::restore(&name, version, &settings).map_err(|problem| refusal(problem.to_string()))?;
            let model = job.model(running.level()).map_err(refusal)?;
            // A rank that left would hold up the others, so one without room tries a single thread.
            Ok(Some(Self { model, threads: job.threads_that_fit(running.threads(), MAX_TRIALS).unwrap_or(1) }))
        }

        /// Plays what rank 0 deals out, until the run ends. `cancel` stops the whole run.
        pub fn carry_out(&self, cluster: &Cluster, cancel: &AtomicBool) -> JobResult {
            run_on(cluster, &*self.model, &Simulation::new(&*self.model).threads(self.threads).cancel_on(cancel))?;
            Ok(())
        }
    }
}
