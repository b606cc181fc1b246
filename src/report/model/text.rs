//! A model's report as text.

use super::{compact, series_table, tables, wording};
use crate::Weakness;
use crate::model::{OutputKind, Summary};
use crate::report::numbers::{counted, grouped};
use crate::report::rounding::Rounding;
use crate::report::{RunFacts, TextStyle, sobol};
use std::io::{self, Write};

/// Wider lines are hard to follow.
const WIDEST: usize = 100;
const INDENT: &str = "  ";

/// What to show beyond the default.
#[derive(Clone, Copy)]
pub struct Detail {
    /// Its stats are every value's chance with its interval, and the speed.
    pub style: TextStyle,
    /// The percentiles' intervals and tail means.
    pub percentiles: bool,
    /// Whether the user chose the percentiles. If not, a row has room for only some.
    pub has_chosen_percents: bool,
}

impl Detail {
    /// The columns that a table may fill.
    pub fn width(self) -> usize {
        self.style.width.min(WIDEST).saturating_sub(INDENT.len())
    }

    /// Whether each of these outputs gets only a row.
    pub fn is_compact(self, outputs: usize) -> bool {
        outputs > wording::MOST_IN_FULL && !self.style.stats
    }
}

pub fn write_outputs(outputs: &[Summary], run: &RunFacts, detail: Detail, out: &mut dyn Write) -> io::Result<()> {
    if detail.is_compact(outputs.len()) {
        return writeln!(out, "\n{}", compact::lines(&Vec::from_iter(outputs), detail).join("\n"));
    }
    let mut follows_one_line = false;
    for output in outputs {
        let lines = block(output, run, detail);
        // Chances in a row read best without gaps.
        let gap = if follows_one_line && lines.len() == 1 { "" } else { "\n" };
        writeln!(out, "{gap}{}", lines.join("\n"))?;
        follows_one_line = lines.len() == 1;
    }
    Ok(())
}

pub fn write_heading(title: &str, run: &RunFacts, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{title}\n{}, seed {}", counted(run.trials, run.unit), run.seed)
}

pub fn write_speed(run: &RunFacts, out: &mut dyn Write) -> io::Result<()> {
    let (seconds, Some(resources)) = (run.elapsed.as_secs_f64(), run.resources) else { return Ok(()) };
    let rate = run.simulated as f64 / seconds.max(1e-9);
    writeln!(
        out,
        "\nExecution time: {seconds:.2} seconds ({} trials a second, {}, {} tier)",
        Rounding::to_digits_of(rate, 2).show(rate),
        counted(resources.threads as u64, "threads"),
        resources.tier.map_or("", |tier| tier.name),
    )
}

/// The lines for one output.
pub fn block(output: &Summary, run: &RunFacts, detail: Detail) -> Vec<String> {
    let level = run.level();
    let width = detail.width();
    let mut body = remarks(output, run);
    let mut add = |table: Vec<String>| body.extend((!table.is_empty()).then(String::new).into_iter().chain(table));
    match output.kind {
        OutputKind::Number if output.min < output.max => {
            add(match detail.percentiles {
                true => tables::percentiles_in_full(output, &level),
                false => tables::percentiles(output, width),
            });
            add(tables::distribution(output, &level, detail.style.stats, width));
        }
        OutputKind::Label => add(tables::labels(output, &level, detail.style, width)),
        OutputKind::Series => add(series_table::lines(output, run, detail)),
        OutputKind::Number | OutputKind::Chance => {}
    }
    let indented = body.into_iter().map(|line| format!("{INDENT}{line}").trim_end().to_owned());
    [wording::headline(output, &level)].into_iter().chain(indented).collect()
}

/// Its estimate and warnings, unless the percentiles are wanted too.
pub fn brief(output: &Summary, run: &RunFacts, detail: Detail) -> Vec<String> {
    let mut lines = block(output, run, detail);
    if !detail.percentiles && output.kind != OutputKind::Series {
        lines.truncate(lines.iter().position(String::is_empty).unwrap_or(lines.len()));
    }
    lines
}

/// The short lines under an output's estimate.
fn remarks(output: &Summary, run: &RunFacts) -> Vec<String> {
    let mut lines = Vec::new();
    if let (Some(sd), Some(min), Some(max)) = (output.sd, output.min, output.max)
        && min < max
    {
        let [min, max] = [min, max].map(|value| {
            let fewest = Rounding::to_digits_of(value.abs().min(sd), 3);
            let rounding = wording::value_rounding(output, value);
            if wording::is_whole(output) { rounding } else { rounding.coarser(fewest) }.show(value)
        });
        lines.push(format!("sd {}, lowest {min}, highest {max}", Rounding::to_digits_of(sd, 3).show(sd)));
    }
    if output.left_out > 0 {
        let count = counted(output.count, "trials");
        let left_out = grouped(output.left_out);
        lines.push(format!("This counts {count}, and leaves out {left_out} that gave None."));
    }
    let of_parts = || {
        let chances = output.outcomes.iter().flatten().map(|outcome| &outcome.probability);
        let varying = output.points.iter().filter_map(|point| point.estimate.as_ref());
        sobol::gain_on_widest(chances.chain(varying.filter(|estimate| estimate.sobol_gain().is_some())))
    };
    let gain = output.estimate.map_or_else(of_parts, |estimate| estimate.sobol_gain());
    lines.extend(gain.map(|gain| sobol::sentence(gain, run.trials, run.unit)));
    let Some(estimate) = &output.estimate else { return lines };
    if let Some(weakness) = estimate.weakness() {
        lines.extend(warning(weakness, estimate.value(), output.count).lines().map(String::from));
    }
    lines
}

fn warning(weakness: Weakness, value: f64, count: u64) -> String {
    let (rarer, hits) = if value < 0.5 { ("true", value) } else { ("false", 1.0 - value) };
    match (weakness, (hits * count as f64).round() as u64) {
        (Weakness::FewHits, 0) => {
            format!("Warning: it was never {rarer}, so it is too rare to measure, or impossible.")
        }
        (Weakness::FewHits, hits) => {
            format!(
                "Warning: it was {rarer} only {}, so the interval is rough. Run more trials.",
                counted(hits, "times")
            )
        }
        (Weakness::EqualOutcomes, _) => "Warning: that is no proof, as a rare other value may be yet to come.".into(),
        (Weakness::FewExtremes, _) => {
            "Warning: a few huge values sway the mean, so its interval may be too narrow.\nThe percentiles are safer."
                .into()
        }
        _ => format!("Warning: the interval rests on {weakness}, so it is rough."),
    }
}
