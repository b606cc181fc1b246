//! Skee-ball as text.

use super::SkeeballResults;
use crate::report::numbers::{Digits, NONE, grouped, share, standard_errors_off};
use crate::report::{RunFacts, sobol, table};
use crate::{Estimate, Histogram, Status};
use std::io::{self, Write};
use std::time::Duration;

pub fn label(points: u32) -> String {
    if points == 0 { "Misses".into() } else { format!("{points} points") }
}

pub fn write(run: &RunFacts, outputs: &SkeeballResults, with_stats: bool, out: &mut dyn Write) -> io::Result<()> {
    let opening = match run.status {
        Status::Interrupted | Status::TimeLimit => "Stopped early.",
        _ => "Done!",
    };
    let points = &outputs.points;
    let rows: Vec<u32> = points.rows.iter().map(|row| row.value).collect();
    write_table(opening, run.elapsed, &rows, &points.counts, out)?;
    if with_stats {
        writeln!(out)?;
        write_stats(run, outputs, out)?;
    }
    if let Some(gain) = sobol::gain_on_widest(points.rows.iter().map(|row| &row.probability)) {
        writeln!(out, "\n{}", sobol::sentence(gain, run.trials, run.unit))?;
    }
    Ok(())
}

pub fn write_table(
    opening: &str,
    time: Duration,
    rows: &[u32],
    outcomes: &Histogram<u32>,
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "{opening} Execution time: {:.2} seconds", time.as_secs_f64())?;
    let total = outcomes.count();
    let line = |label: String, count| [format!("* {label}:"), grouped(count), share(count, total)];
    let mut lines = vec![line("Total throws".into(), total)];
    lines.extend(rows.iter().map(|&points| line(label(points), outcomes.proportion(points).hits())));
    table::write(&lines, 1, " ", out)
}

fn write_stats(run: &RunFacts, outputs: &SkeeballResults, out: &mut dyn Write) -> io::Result<()> {
    let exact = outputs.points.exact.as_ref();
    let line = |label: String, digits: Digits, estimate: &Estimate, exact_and_std_dev: Option<(f64, f64)>| {
        let (exact, off) = exact_and_std_dev.map_or((NONE.into(), NONE.into()), |(exact, std_dev)| {
            let std_dev = std_dev / estimate.sobol_gain().unwrap_or(1.0).sqrt();
            (digits.show_exact(exact), standard_errors_off(estimate.value(), exact, std_dev, run.trials))
        });
        [label, digits.show(estimate.value()), digits.interval(estimate), exact, off]
    };
    let rows = &outputs.points.rows;
    let mean = outputs.points.mean;
    // A row that was never or always hit has a far narrower interval than the rest.
    let is_mixed = |estimate: &&Estimate| estimate.value().fract() != 0.0;
    let digits = Digits::percent(rows.iter().map(|row| &row.probability).filter(is_mixed));
    let mut lines =
        vec![["Outcome", "Estimate", &format!("{} interval", run.level()), "Exact", "Off by"].map(String::from)];
    lines.extend(rows.iter().map(|row| {
        let digits = if is_mixed(&&row.probability) { digits } else { Digits::percent([&row.probability].into_iter()) };
        let exact = row.exact.map(|chance| (chance, (chance * (1.0 - chance)).sqrt()));
        line(label(row.value), digits, &row.probability, exact)
    }));
    lines.push(line("Mean points".into(), Digits::plain(&mean), &mean, exact.map(|exact| (exact.mean, exact.std_dev))));
    table::write(&lines, 1, "  ", out)?;
    if mean.half_width() == Some(0.0) && exact.is_none_or(|exact| exact.std_dev > 0.0) {
        writeln!(out, "Every throw scored the same, so the mean's interval has no width and cannot be trusted.")?;
    }
    if exact.is_none() {
        return writeln!(out, "The exact answer is left out: rounding keeps this board's chances from summing to 1.");
    }
    writeln!(out, "SE: standard errors. Chance alone leaves about 19 estimates in 20 within 2.")
}
