//! Darts as text.

use super::histogram;
use crate::report::{Report, fit};
use crate::terminal::numbers::{Digits, NONE, counted, grouped, standard_errors_off};
use crate::terminal::{console, table};
use montecarlo::internal::darts::{Extreme, Settings};
use serde::Serialize;
use std::io::{self, Write};

/// From this start on, finding a game's number takes long enough to be worth a thread.
const SLOW_TO_REPLAY: u16 = 2_000;

const PERCENTILES: [(&str, f64); 6] = [
    ("10th percentile", 0.1),
    ("25th percentile", 0.25),
    ("Median", 0.5),
    ("75th percentile", 0.75),
    ("90th percentile", 0.9),
    ("99th percentile", 0.99),
];

#[derive(Serialize)]
pub struct Extremes {
    shortest: Option<NumberedGame>,
    longest: Option<NumberedGame>,
}

#[derive(Serialize)]
struct NumberedGame {
    throws: u32,
    game: u64,
}

impl Extremes {
    pub fn of(report: &Report<'_, Settings>) -> Self {
        let (settings, seed, tally) = (*report.game, report.run.seed(), report.run.tally());
        let numbered = |extreme: Option<Extreme>| {
            Some(NumberedGame { throws: extreme?.throws, game: extreme?.game(settings, seed)? })
        };
        std::thread::scope(|scope| {
            let spawn = || std::thread::Builder::new().spawn_scoped(scope, || numbered(tally.longest)).ok();
            let helper = (settings.start() >= SLOW_TO_REPLAY).then(spawn).flatten();
            let shortest = numbered(tally.shortest);
            Self {
                shortest,
                longest: helper.and_then(|helper| helper.join().ok()).unwrap_or_else(|| numbered(tally.longest)),
            }
        })
    }
}

pub fn write(report: &Report<'_, Settings>, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
    write_summary(report, with_stats, out)?;
    if !with_stats || report.run.trials() == 0 {
        return Ok(());
    }
    writeln!(out)?;
    write_comparison(report, out)?;
    writeln!(out)?;
    histogram::write(&report.outcomes, report.exact(), console::width(), out)?;
    writeln!(out)?;
    match fit::chi_square(&report.outcomes, report.exact()) {
        Some(fit::Fit { statistic, freedom, p_value }) => {
            let freedom = counted(freedom as u64, "degrees");
            writeln!(out, "Fit: chi-square {statistic:.1} on {freedom} of freedom, p = {p_value:.3}")
        }
        None => writeln!(out, "Fit: too few games for a chi-square test"),
    }
}

fn write_summary(report: &Report<'_, Settings>, with_replays: bool, out: &mut dyn Write) -> io::Result<()> {
    let (mean, Extremes { shortest, longest }) = (report.mean(), Extremes::of(report));
    let digits = Digits::plain(&mean);
    let interval = match mean.interval() {
        Some(_) => format!("{} interval {}", report.level(), digits.interval(&mean)),
        None => "no interval below two games".into(),
    };
    writeln!(out, "Games:       {}", grouped(report.run.trials()))?;
    writeln!(out, "Mean throws: {} ({interval})", digits.show(mean.value()))?;
    let start =
        if *report.game == Settings::default() { String::new() } else { format!(" --start {}", report.game.start()) };
    for (label, game) in [("Shortest:", shortest), ("Longest:", longest)] {
        let Some(NumberedGame { throws, game }) = game else { continue };
        writeln!(out, "{label:<12} {} (game {})", counted(throws.into(), "throws"), grouped(game))?;
        if with_replays {
            writeln!(out, "  montecarlo darts --transcript --seed {} --game {game}{start}", report.run.seed())?;
        }
    }
    Ok(())
}

fn write_comparison(report: &Report<'_, Settings>, out: &mut dyn Write) -> io::Result<()> {
    let (outcomes, exact, mean) = (&report.outcomes, report.exact(), report.mean());
    let (digits, exact_mean, exact_sd) = (Digits::plain(&mean), report.exact_mean(), report.exact_std_dev());
    let off = standard_errors_off(mean.value(), exact_mean, exact_sd, report.run.trials());
    let whole = |label: &str, found: Option<u32>, exact: Option<u32>| {
        let [found, exact] = [found, exact].map(|throws| throws.map_or(NONE.into(), grouped));
        [label.into(), found, exact, String::new()]
    };
    let exact_mode = exact.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|&(throws, _)| throws);
    let mut lines = vec![
        ["Throws", "Simulated", "Exact", "Off by"].map(String::from),
        ["Mean".into(), digits.show(mean.value()), digits.show(exact_mean), off],
        [
            "Std dev (sd)".into(),
            digits.show(outcomes.std_dev().unwrap_or(f64::NAN)),
            digits.show(exact_sd),
            String::new(),
        ],
        whole("Mode", outcomes.mode(), exact_mode),
    ];
    lines.extend(
        PERCENTILES.map(|(label, share)| whole(label, outcomes.quantile(share), Some(fit::quantile(exact, share)))),
    );
    table::write(&lines, 1, "  ", out)
}
