//! A table for each curve.

use super::{Curve, Step, headed};
use crate::report::numbers::{NONE, grouped};
use crate::report::rounding::Rounding;
use crate::report::{RunFacts, table};
use std::io::{self, Write};

/// Below this count, intervals are too rough to show a trend.
const TREND_FROM: f64 = 1_024.0;

pub fn write(curves: &[Curve], run: &RunFacts, out: &mut dyn Write) -> io::Result<()> {
    if run.counted.first().is_some_and(|trials| trials.start > 0) {
        return writeln!(out, "\nThe convergence will show once this is merged with the run's first {}.", run.unit);
    }
    for (heading, curve) in headed(curves) {
        writeln!(out, "\nConvergence of {heading}")?;
        write_table(curve, run, out)?;
        if let Some(factor) = narrowing(curve) {
            writeln!(
                out,
                "  Four times the {} divided the error by {factor:.1}. Random sampling divides it by 2.",
                run.unit
            )?;
        }
    }
    Ok(())
}

fn write_table(curve: &Curve, run: &RunFacts, out: &mut dyn Write) -> io::Result<()> {
    let unit = run.unit[..1].to_uppercase() + &run.unit[1..];
    let last = if curve.exact.is_some() { "Off by" } else { "" };
    let mut rows = vec![[&unit, "Estimate", &format!("{} interval", run.level()), "Error", last].map(String::from)];
    let mut rounding = Rounding::EXACT;
    let least = Rounding::least_chance(curve.steps.iter().map(|step| Rounding::size_of_chance(&step.estimate)));
    for Step { trials, estimate } in &curve.steps {
        rounding = Rounding::of(estimate, false);
        rounding = if curve.is_chance { rounding.as_chance(least) } else { rounding };
        let error = estimate.half_width().map_or(NONE.into(), |error| format!("±{}", rounding.show(error)));
        let off = curve.exact.map(|exact| rounding.show(estimate.value() - exact));
        let off = off.map(|off| if off.starts_with('-') { off } else { format!("+{off}") }).unwrap_or_default();
        rows.push([grouped(*trials), rounding.show(estimate.value()), rounding.interval(estimate), error, off]);
    }
    if let Some(exact) = curve.exact {
        rows.push(["Exact", &rounding.show(exact), "", "", ""].map(String::from));
    }
    table::lines(&rows, 0, "  ").iter().try_for_each(|line| writeln!(out, "  {line}"))
}

/// By what factor the interval narrowed when the count grew fourfold, from a line fitted to their logarithms.
fn narrowing(curve: &Curve) -> Option<f64> {
    let points: Vec<_> = curve.errors().filter(|&(trials, _)| trials >= TREND_FROM).collect();
    let middle = points.iter().map(|(trials, _)| trials.ln()).sum::<f64>() / points.len() as f64;
    let rise: f64 = points.iter().map(|(trials, error)| (trials.ln() - middle) * error.ln()).sum();
    let spread: f64 = points.iter().map(|(trials, _)| (trials.ln() - middle).powi(2)).sum();
    (points.len() >= 4).then(|| 4_f64.powf(-rise / spread))
}
