//! The JSON report. Its keys are a promise, so it has types of its own.

use super::Report;
use crate::batch::game::Game;
use serde::Serialize;
use std::io::{self, Write};

#[derive(Serialize)]
struct Json<'a, Settings, Extra> {
    schema: u32,
    game: &'static str,
    settings: &'a Settings,
    seed: String,
    trials: u64,
    status: String,
    confidence: f64,
    outcomes: Vec<OutcomeRow>,
    mean: Mean,
    #[serde(flatten)]
    extra: Extra,
    timing: Timing,
}

#[derive(Serialize)]
struct OutcomeRow {
    value: u32,
    count: u64,
    probability: f64,
    interval: Option<(f64, f64)>,
    exact: f64,
}

#[derive(Serialize)]
struct Mean {
    estimate: f64,
    interval: Option<(f64, f64)>,
    exact: f64,
}

#[derive(Serialize)]
struct Timing {
    seconds: f64,
    trials_per_second: f64,
    threads: usize,
    simd: &'static str,
}

pub fn write<G: Game>(report: &Report<'_, G>, out: &mut impl Write) -> io::Result<()> {
    let (run, mean) = (report.run, report.mean());
    let (threads, simd) = report.machine.map_or((0, "none"), |(threads, level)| (threads, level.name()));
    let seconds = run.elapsed().as_secs_f64();
    let outcomes = report.rows().into_iter().map(|row| OutcomeRow {
        value: row.value,
        count: row.count,
        probability: row.probability.value(),
        interval: row.probability.interval(),
        exact: row.exact,
    });
    let json = Json {
        schema: 1,
        game: G::NAME,
        settings: report.game,
        seed: run.seed().to_string(),
        trials: run.trials(),
        status: run.status().to_string(),
        confidence: report.confidence.level(),
        outcomes: outcomes.collect(),
        mean: Mean { estimate: mean.value(), interval: mean.interval(), exact: report.exact_mean() },
        extra: G::extra_json(report),
        timing: Timing { seconds, trials_per_second: run.trials() as f64 / seconds.max(1e-9), threads, simd },
    };
    serde_json::to_writer_pretty(&mut *out, &json)?;
    writeln!(out)
}
