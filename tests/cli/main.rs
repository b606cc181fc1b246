//! The commands, end to end.

#[cfg(target_os = "linux")]
mod blocked_output;
mod boards;
mod convergence;
mod darts;
mod earlier_meanings;
mod encodings;
#[cfg(target_os = "linux")]
mod file_systems;
mod game_sweeps;
mod golden;
mod imported_files;
mod impossible_tallies;
#[cfg(target_os = "linux")]
mod memory_cap;
mod model_charts;
mod model_drivers;
mod model_errors;
mod model_examples;
mod model_reports;
mod model_runs;
mod model_series;
mod model_studies;
#[cfg(feature = "mpi")]
mod mpi;
#[cfg(unix)]
mod output_files;
mod own_loops;
#[cfg(unix)]
mod ownership;
mod precision;
mod python_package;
mod saved_runs;
#[cfg(unix)]
mod signals;
mod sizes;
mod skeeball;
#[cfg(unix)]
mod slurm_script;
mod snapshots;
mod sobol;
mod support;
mod trail;
mod usage;
