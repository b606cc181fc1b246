//! Sends rank 0 of an MPI job on to its command, and makes workers of the other ranks.

use super::console;
use super::failure::CliResult;
use super::options::RunningOptions;
use crate::engine::launched_processes;
use crate::job::Workers;

/// Calls `lead` in one process. Under `--mpi` the others help with its batch, and never read
/// input, touch a file or print a result.
pub fn on_rank_zero(running: &RunningOptions, lead: impl FnOnce(&Workers) -> CliResult) -> CliResult {
    if !running.mpi {
        if let count @ 2.. = launched_processes() {
            let note = format!("{count} processes were launched together, but without --mpi each works alone.");
            console::notice(running.quiet, note);
        }
        return lead(&Workers::default());
    }
    #[cfg(feature = "mpi")]
    return mpi::join(running, lead);
    #[cfg(not(feature = "mpi"))]
    Err(super::failure::Failure::Usage(
        "--mpi: this build has no MPI. Install an MPI library and libclang (on Debian: libopenmpi-dev openmpi-bin \
         libclang-dev), then, in montecarlo's source folder, run `cargo install --path . --features mpi`"
            .into(),
    ))
}

#[cfg(feature = "mpi")]
mod mpi {
    use super::*;
    use crate::Cluster;
    use crate::cli::signals::Signals;
    use crate::engine::default_threads;
    use crate::job::Assignment;

    pub fn join(running: &RunningOptions, lead: impl FnOnce(&Workers) -> CliResult) -> CliResult {
        let cluster = Cluster::join()?;
        let threads = running.request().threads();
        let cores = default_threads();
        if threads > 1 && !cluster.allows_threads() {
            let warning = "warning: this MPI allows no threads, so each rank uses one core; start a rank for each core";
            console::notice(running.quiet || cluster.rank() > 0, warning);
        } else if threads > cores {
            let rank = cluster.rank();
            let warning = format!(
                "warning: rank {rank} has {threads} threads but is bound to {cores} of the cores; try `mpirun --bind-to none` or fewer --threads"
            );
            console::notice(running.quiet, warning);
        }
        if cluster.rank() == 0 {
            return lead(&Workers { cluster: Some(cluster) });
        }
        if let Some(assignment) = Assignment::receive(&cluster, &running.request())? {
            assignment.carry_out(&cluster, Signals::catch()?.flag())?;
        }
        Ok(())
    }
}
