//! The `montecarlo` command line.
//!
//! Imports point one way: `commands`, `games` and `trail`, `batch`, `report`, `terminal`.

mod batch;
mod commands;
mod games;
mod report;
mod terminal;
mod trail;

use std::process::ExitCode;

fn main() -> ExitCode {
    match commands::run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}
