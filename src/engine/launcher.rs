//! What mpirun or srun tells the processes that it starts.

/// The step in which salloc runs a user's shell.
const INTERACTIVE_STEP: u32 = 0xffff_fffa;

/// How many processes were started together with this one, itself included.
pub fn launched_processes() -> u32 {
    count_launched(|name| std::env::var(name).ok()?.parse().ok(), std::process::id())
}

fn count_launched(variable: impl Fn(&str) -> Option<u32>, process: u32) -> u32 {
    // A command typed into a step's shell inherits the size of that step, but was started alone.
    let is_interactive = variable("SLURM_PTY_PORT").is_some() || variable("SLURM_STEP_ID") == Some(INTERACTIVE_STEP);
    let is_task = variable("SLURM_PROCID")
        .is_some_and(|task| task > 0 || !is_interactive || variable("SLURM_TASK_PID") == Some(process));
    let step = variable("SLURM_STEP_NUM_TASKS");
    // srun sets PMI_SIZE too, if it provides PMI.
    let pmi = variable("PMI_SIZE").filter(|&size| is_task || Some(size) != step);
    variable("OMPI_COMM_WORLD_SIZE").or(pmi).or(step.filter(|_| is_task)).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steps_size_counts_only_for_its_tasks() {
        for (variables, expected) in [
            ("", 1),
            ("PMI_SIZE=3", 3),
            ("SLURM_STEP_NUM_TASKS=4", 1),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_TASK_PID=7", 4),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_STEP_ID=4294967290 SLURM_TASK_PID=7", 1),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=9 SLURM_TASK_PID=7 PMI_SIZE=4", 1),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=9 SLURM_TASK_PID=7 OMPI_COMM_WORLD_SIZE=2", 2),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_PTY_PORT=9 SLURM_TASK_PID=100", 4),
            ("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=1 SLURM_PTY_PORT=9 SLURM_TASK_PID=7", 4),
        ] {
            let variable = |name: &str| {
                variables.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
            };
            assert_eq!(count_launched(variable, 100), expected, "{variables}");
        }
    }
}
