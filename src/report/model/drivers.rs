//! The other outputs, ranked against one, as text and CSV.

use super::text::{self, Detail};
use super::{compact, csv, wording};
use crate::model::{Driver, Summary};
use crate::report::escape::shortened;
use crate::report::numbers::NONE;
use crate::report::rounding::Rounding;
use crate::report::{RunFacts, table};
use std::io::{self, Write};

pub struct Drivers {
    /// The number of the output that the others are ranked against.
    pub target: usize,
    pub ranked: Vec<Driver>,
}

/// One digit of the middling error, within the digits that a reader can use.
fn rounding(errors: impl Iterator<Item = Option<f64>>) -> Rounding {
    let mut errors: Vec<f64> = errors.flatten().filter(|&error| error > 0.0).collect();
    errors.sort_by(f64::total_cmp);
    Rounding::to_digits_of(errors.get(errors.len() / 2).map_or(0.001, |error| error.clamp(1e-5, 0.01)), 1)
}

pub fn correlation_rounding<'a>(drivers: impl Iterator<Item = &'a Driver>) -> Rounding {
    rounding(drivers.map(|driver| driver.correlation.half_width()))
}

pub fn share_rounding<'a>(drivers: impl Iterator<Item = &'a Driver>) -> Rounding {
    rounding(drivers.map(|driver| driver.share.half_width())).as_percentage()
}

impl Drivers {
    pub fn write_text(
        &self,
        outputs: &[Summary],
        run: &RunFacts,
        detail: Detail,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let name = shortened(&outputs[self.target].name, wording::WIDEST_NAME);
        if detail.is_compact(outputs.len()) {
            // The table has a row for each driver, so only the other outputs need their own.
            let is_ranked = |output: &Summary| self.ranked.iter().any(|driver| driver.output == output.name);
            let others = outputs.iter().enumerate().filter(|&(number, it)| number != self.target && !is_ranked(it));
            let others: Vec<_> = others.map(|(_, output)| output).collect();
            writeln!(out, "\n{}", text::brief(&outputs[self.target], run, detail).join("\n"))?;
            if !others.is_empty() {
                writeln!(out, "\n{}", compact::lines(&others, detail).join("\n"))?;
            }
        } else {
            text::write_outputs(outputs, run, detail, out)?;
        }
        writeln!(out, "\nWhat drives {name}")?;
        self.lines(outputs, &run.level()).iter().try_for_each(|line| writeln!(out, "  {line}"))?;
        writeln!(out, "\nA share is the output's covariance with {name}, over the variance of {name}.")?;
        let is_partial = |it: &Summary| it.count < outputs[self.target].count;
        if outputs.iter().any(|it| is_partial(it) && self.ranked.iter().any(|driver| driver.output == it.name)) {
            return writeln!(
                out,
                "Each counts only the trials that gave both a value, so they need not add up to 100%."
            );
        }
        writeln!(out, "The shares of a total's parts add up to 100%.")
    }

    fn lines(&self, outputs: &[Summary], level: &str) -> Vec<String> {
        let (correlations, shares) = (correlation_rounding(self.ranked.iter()), share_rounding(self.ranked.iter()));
        let interval = format!("{level} interval");
        let mut rows = vec![["Output", "Mean", "Correlation", &interval, "Share", &interval].map(String::from)];
        for Driver { output, correlation, share } in &self.ranked {
            let summary = outputs.iter().find(|summary| summary.name == *output);
            rows.push([
                shortened(output, wording::WIDEST_NAME),
                summary.and_then(wording::estimate).unwrap_or(NONE.into()),
                correlations.show(correlation.value()),
                correlations.interval(correlation),
                shares.show(share.value()),
                shares.interval(share),
            ]);
        }
        table::lines(&rows, 1, "  ")
    }

    pub fn csv_rows(&self, outputs: &[Summary]) -> impl Iterator<Item = [String; 5]> {
        self.ranked.iter().flat_map(|Driver { output, correlation, share }| {
            [("correlation", correlation), ("share", share)].map(|(statistic, figure)| {
                csv::row(&outputs[self.target].name, &format!("{statistic}({output})"), figure)
            })
        })
    }
}
