//! Darts as text.

use super::histogram;
use super::{DartsResults, NumberedGame, PERCENTILES};
use crate::report::distribution::Exact;
use crate::report::numbers::{Digits, NONE, counted, grouped, standard_errors_off};
use crate::report::{RunFacts, TextStyle, fit, table};
use std::io::{self, Write};

pub fn write(run: &RunFacts, outputs: &DartsResults, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
    write_summary(run, outputs, style, out)?;
    let throws = &outputs.throws;
    let Some(exact) = throws.exact.as_ref().filter(|_| style.stats && run.trials > 0) else { return Ok(()) };
    writeln!(out)?;
    write_comparison(run, outputs, exact, out)?;
    writeln!(out)?;
    histogram::write(&throws.counts, &exact.chances, style.width, out)?;
    writeln!(out)?;
    match fit::chi_square(&throws.counts, &exact.chances) {
        Some(fit::Fit { statistic, freedom, p_value }) => {
            let freedom = counted(freedom as u64, "degrees");
            writeln!(out, "Fit: chi-square {statistic:.1} on {freedom} of freedom, p = {p_value:.3}")
        }
        None => writeln!(out, "Fit: too few games for a chi-square test"),
    }
}

fn write_summary(run: &RunFacts, outputs: &DartsResults, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
    let DartsResults { settings, throws, shortest, longest } = outputs;
    let mean = throws.mean;
    let digits = Digits::plain(&mean);
    let interval = match mean.interval() {
        Some(_) => format!("{} interval {}", run.level(), digits.interval(&mean)),
        None => "no interval below two games".into(),
    };
    writeln!(out, "Games:       {}", grouped(run.trials))?;
    writeln!(out, "Mean throws: {} ({interval})", digits.show(mean.value()))?;
    for (label, game) in [("Shortest:", shortest), ("Longest:", longest)] {
        let Some(NumberedGame { throws, game }) = *game else { continue };
        writeln!(out, "{label:<12} {} (game {})", counted(throws.into(), "throws"), grouped(game))?;
        if let Some(replay) = style.darts_replay.filter(|_| style.stats) {
            writeln!(out, "  {}", replay(*settings, run.seed, game))?;
        }
    }
    Ok(())
}

fn write_comparison(run: &RunFacts, outputs: &DartsResults, exact: &Exact, out: &mut dyn Write) -> io::Result<()> {
    let outcomes = &outputs.throws.counts;
    let mean = outputs.throws.mean;
    let digits = Digits::plain(&mean);
    let off = standard_errors_off(mean.value(), exact.mean, exact.std_dev, run.trials);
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
