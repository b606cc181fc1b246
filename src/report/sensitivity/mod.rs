//! Each input's share of an output's variance, as text, JSON and CSV.

mod plot;

use super::convergence::Curve;
use super::model::json::{Keys, OutputKeys};
use super::model::text::{self, Detail};
use super::model::{ModelResults, compact, csv, wording};
use super::rounding::Rounding;
use super::{ChartKind, Results, RunFacts, TextStyle, json, table};
use crate::Estimate;
use crate::mention::DRIVERS;
use crate::model::{Influence, Site, Summary};
use crate::report::escape::shortened;
use serde::Serialize;
use std::io::{self, Write};

const EXPLANATION: &str = "\
Alone: knowing this input would remove this share of the uncertainty (the variance).
In all: this share would remain if every other input were known.";
const MOST_OF_MANY: usize = 3;
pub const NOISE: &str = "about 0";

/// One output.
pub struct Analysis {
    pub summary: Summary,
    /// In the order of the source. The error says why the output has no shares, and follows its name.
    pub inputs: Result<Vec<Input>, &'static str>,
}

#[derive(Serialize)]
pub struct Input {
    #[serde(rename = "input")]
    pub name: String,
    pub line: usize,
    pub first_order: Estimate,
    pub total: Estimate,
    /// Whether a trial makes this call several times.
    #[serde(skip)]
    pub is_repeated: bool,
}

impl Input {
    /// Draws that share a name and a line are numbered from left to right.
    pub fn all(sites: &[Site], are_repeated: &[bool], influences: Vec<Influence>) -> Vec<Self> {
        let input = |(index, Influence { first_order, total }): (usize, Influence)| {
            let Site { name, line } = &sites[index];
            let twins = |sites: &[Site]| sites.iter().filter(|site| site.name == *name && site.line == *line).count();
            let name = if twins(sites) > 1 { format!("{name} #{}", twins(&sites[..=index])) } else { name.clone() };
            Self { name, line: *line, first_order, total, is_repeated: are_repeated[index] }
        };
        influences.into_iter().enumerate().map(input).collect()
    }
}

/// The input that matters most comes first.
pub fn ranked(inputs: &[Input]) -> Vec<&Input> {
    let mut inputs: Vec<_> = inputs.iter().collect();
    inputs.sort_by(|a, b| b.total.value().total_cmp(&a.total.value()));
    inputs
}

/// One digit of the error, but no less than tenths of a per cent and two digits of a small share.
fn rounding(share: &Estimate) -> Rounding {
    let tenths = Rounding::to_digits_of(0.001, 1);
    match share.interval() {
        Some((low, _)) if low > 0.0 => tenths.finer(Rounding::to_digits_of(share.value(), 2)).as_percentage(),
        _ => tenths.as_percentage(),
    }
}

pub fn show(share: &Estimate) -> String {
    match share.interval() {
        Some((0.0, high)) if high > 0.0 => NOISE.into(),
        _ => rounding(share).show(share.value()),
    }
}

impl Results for ModelResults<Analysis> {
    fn write_text(&self, run: &RunFacts, style: TextStyle, out: &mut dyn Write) -> io::Result<()> {
        write_text(&self.title, run, &self.outputs, self.detail(style), out)
    }

    fn write_json(&self, run: &RunFacts, _curves: &[Curve], out: &mut dyn Write) -> io::Result<()> {
        let outputs = self.outputs.iter().map(AnalysisKeys::new).collect();
        json::write(run, self.settings_keys(), Keys { outputs }, out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        write_csv(&self.outputs, out)
    }

    fn svg(&self, run: &RunFacts) -> io::Result<String> {
        plot::draw(&self.title, run, &in_full(&self.outputs, false).0)
    }

    fn chart(&self, run: &RunFacts, chart: ChartKind) -> io::Result<String> {
        self.draw(&self.outputs.iter().map(|output| &output.summary).collect::<Vec<_>>(), run, chart)
    }
}

fn write_text(
    title: &str,
    run: &RunFacts,
    outputs: &[Analysis],
    detail: Detail,
    out: &mut dyn Write,
) -> io::Result<()> {
    let level = run.level();
    text::write_heading(title, run, out)?;
    let (outputs, others) = in_full(outputs, detail.style.stats);
    for Analysis { summary, inputs } in &outputs {
        writeln!(out, "\n{}\n", text::brief(summary, run, detail).join("\n"))?;
        match inputs {
            Ok(inputs) => table_of(inputs, &level).iter().try_for_each(|line| writeln!(out, "  {line}"))?,
            Err(reason) => writeln!(out, "  There are no shares, as this output {reason}.")?,
        }
    }
    if !others.is_empty() {
        let others: Vec<_> = others.iter().map(|output| &output.summary).collect();
        writeln!(out, "\n{}", compact::lines(&others, detail).join("\n"))?;
    }
    let mut inputs = outputs.iter().filter_map(|output| output.inputs.as_ref().ok()).flatten().peekable();
    if inputs.peek().is_some() {
        writeln!(out, "\n{EXPLANATION}")?;
    }
    if inputs.any(|input| show(&input.first_order) == NOISE || show(&input.total) == NOISE) {
        writeln!(out, "A share of \"{NOISE}\" is within the noise of zero.")?;
    }
    let first = outputs.iter().find_map(|output| Some((&output.summary.name, output.inputs.as_ref().ok()?)));
    first
        .and_then(|(name, inputs)| repeats_notice(name, inputs, detail.style))
        .map_or(Ok(()), |it| writeln!(out, "\n{it}"))
}

/// The outputs whose shares are shown, and the others. Of many outputs, those are the first few outside any group.
fn in_full(outputs: &[Analysis], shows_all: bool) -> (Vec<&Analysis>, Vec<&Analysis>) {
    if shows_all || outputs.len() <= wording::MOST_IN_FULL {
        return (outputs.iter().collect(), Vec::new());
    }
    let is_loose = |output: &Analysis| !output.summary.name.contains('.');
    let has_loose = outputs.iter().any(|output| output.inputs.is_ok() && is_loose(output));
    let mut room = 0..MOST_OF_MANY;
    outputs
        .iter()
        .partition(|output| output.inputs.is_ok() && (is_loose(output) || !has_loose) && room.next().is_some())
}

/// Says which inputs lump several draws together, and how to tell those apart.
fn repeats_notice(output: &str, inputs: &[Input], style: TextStyle) -> Option<String> {
    let repeated: Vec<_> = ranked(inputs).into_iter().filter(|input| input.is_repeated).collect();
    let name = |input: &&Input| format!("{} (line {})", shortened(&input.name, wording::WIDEST_NAME), input.line);
    let mut names = repeated.iter().take(MOST_OF_MANY).map(name).collect::<Vec<_>>().join(", ");
    if repeated.len() > MOST_OF_MANY {
        names += &format!(" and {} more", repeated.len() - MOST_OF_MANY);
    }
    let option = (style.spelling)(DRIVERS.0, Some(&shortened(output, wording::WIDEST_NAME)));
    (!repeated.is_empty()).then(|| {
        format!(
            "Drawn several times in a trial, by a helper or a loop: {names}.\n\
             Each is one input that lumps all its calls together. To rank the parts separately,\n\
             return them as outputs, such as in a dict, and use {option}."
        )
    })
}

fn table_of(inputs: &[Input], level: &str) -> Vec<String> {
    let interval = format!("{level} interval");
    let mut rows = vec![["Input", "Line", "Alone", &interval, "In all", &interval].map(String::from)];
    for Input { name, line, first_order, total, .. } in ranked(inputs) {
        let [alone, all] = [first_order, total].map(|share| rounding(share).interval(share));
        rows.push([
            shortened(name, wording::WIDEST_NAME),
            line.to_string(),
            show(first_order),
            alone,
            show(total),
            all,
        ]);
    }
    table::lines(&rows, 1, "  ")
}

#[derive(Serialize)]
struct AnalysisKeys<'a> {
    #[serde(flatten)]
    output: OutputKeys<'a>,
    sensitivity: Option<&'a [Input]>,
}

impl<'a> AnalysisKeys<'a> {
    fn new(output: &'a Analysis) -> Self {
        Self { output: OutputKeys::new(&output.summary), sensitivity: output.inputs.as_deref().ok() }
    }
}

fn write_csv(outputs: &[Analysis], out: &mut dyn Write) -> io::Result<()> {
    let mut writer = ::csv::Writer::from_writer(out);
    writer.write_record(csv::HEADER)?;
    for Analysis { summary, inputs } in outputs {
        csv::rows(summary).into_iter().try_for_each(|row| writer.write_record(row))?;
        for Input { name, line, first_order, total, .. } in inputs.iter().flatten() {
            for (statistic, share) in [("first_order", first_order), ("total", total)] {
                writer.write_record(csv::row(&summary.name, &format!("{statistic}({name}:{line})"), share))?;
            }
        }
    }
    writer.flush()
}
