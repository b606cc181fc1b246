//! Darts as text.

use super::histogram;
use super::outputs::{NumberedGame, Outputs, PERCENTILES};
use crate::cli::console;
use crate::games::darts::Settings;
use crate::report::distribution::Exact;
use crate::report::numbers::{Digits, NONE, counted, grouped, standard_errors_off};
use crate::report::{Report, fit, table};
use std::io::{self, Write};

pub fn write(settings: Settings, report: &Report<Outputs>, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
    write_summary(settings, report, with_stats, out)?;
    let throws = &report.outputs.throws;
    let Some(exact) = throws.exact.as_ref().filter(|_| with_stats && report.run.trials > 0) else { return Ok(()) };
    writeln!(out)?;
    write_comparison(report, exact, out)?;
    writeln!(out)?;
    histogram::write(&throws.counts, &exact.chances, console::width(), out)?;
    writeln!(out)?;
    match fit::chi_square(&throws.counts, &exact.chances) {
        Some(fit::Fit { statistic, freedom, p_value }) => {
            let freedom = counted(freedom as u64, "degrees");
            writeln!(out, "Fit: chi-square {statistic:.1} on {freedom} of freedom, p = {p_value:.3}")
        }
        None => writeln!(out, "Fit: too few games for a chi-square test"),
    }
}

fn write_summary(
    settings: Settings,
    report: &Report<Outputs>,
    with_replays: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let Outputs { throws, shortest, longest } = &report.outputs;
    let mean = throws.mean;
    let digits = Digits::plain(&mean);
    let interval = match mean.interval() {
        Some(_) => format!("{} interval {}", report.run.level(), digits.interval(&mean)),
        None => "no interval below two games".into(),
    };
    writeln!(out, "Games:       {}", grouped(report.run.trials))?;
    writeln!(out, "Mean throws: {} ({interval})", digits.show(mean.value()))?;
    let start = if settings == Settings::default() { String::new() } else { format!(" --start {}", settings.start()) };
    for (label, game) in [("Shortest:", shortest), ("Longest:", longest)] {
        let Some(NumberedGame { throws, game }) = *game else { continue };
        writeln!(out, "{label:<12} {} (game {})", counted(throws.into(), "throws"), grouped(game))?;
        if with_replays {
            writeln!(out, "  montecarlo darts --transcript --seed {} --game {game}{start}", report.run.seed)?;
        }
    }
    Ok(())
}

fn write_comparison(report: &Report<Outputs>, exact: &Exact, out: &mut dyn Write) -> io::Result<()> {
    let (outcomes, mean) = (&report.outputs.throws.counts, report.outputs.throws.mean);
    let digits = Digits::plain(&mean);
    let off = standard_errors_off(mean.value(), exact.mean, exact.std_dev, report.run.trials);
    let whole = |label: &str, found: Option<u32>, exact: Option<u32>| {
        let [found, exact] = [found, exact].map(|throws| throws.map_or(NONE.into(), grouped));
        [label.into(), found, exact, String::new()]
    };
    let mut lines = vec![
        ["Throws", "Simulated", "Exact", "Off by"].map(String::from),
        ["Mean".into(), digits.show(mean.value()), digits.show(exact.mean), off],
        [
            "Std dev (sd)".into(),
            digits.show(outcomes.std_dev().unwrap_or(f64::NAN)),
            digits.show(exact.std_dev),
            String::new(),
        ],
        whole("Mode", outcomes.mode(), exact.mode()),
    ];
    lines.extend(PERCENTILES.map(|percent| {
        let label = if percent == 50 { "Median".into() } else { format!("{percent}th percentile") };
        let share = f64::from(percent) / 100.0;
        whole(&label, outcomes.quantile(share), Some(fit::quantile(&exact.chances, share)))
    }));
    table::write(&lines, 1, "  ", out)
}
