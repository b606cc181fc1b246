//! The tally of a model's outputs.

use super::details::{Details, MAX_LABELS};
use super::moments::Scratch;
use super::pairwise::{Pairwise, merge_each};
use super::replicates::{Parts, Summing, Sums, Value};
use super::totals::{Totalling, Totals};
use crate::Error;
use crate::engine::Abridge;
use crate::model::columns::{Columns, Kind};
use crate::model::diagnostic::{Diagnostic, listed, shortened};
use crate::random::Sampling;
use crate::simd::Level;
use crate::stats::{Confidence, Estimate, Proportion, Tally};
use serde::{Deserialize, Serialize};

/// What some trials gave for each output. In a study, the outputs of all rows follow one another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outputs {
    pub(crate) trials: u64,
    #[serde(with = "super::packed")]
    pub(crate) totals: Vec<Totals>,
    /// Empty until some output has any, which spares a large sweep the room.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    details: Vec<Details>,
    /// Empty except under Sobol sampling.
    #[serde(default, with = "super::packed", skip_serializing_if = "Vec::is_empty")]
    replicates: Vec<Sums>,
}

impl Outputs {
    pub(crate) fn new(outputs: usize) -> Self {
        Self { trials: 0, totals: vec![Totals::default(); outputs], details: Vec::new(), replicates: Vec::new() }
    }

    pub(crate) fn details(&self, output: usize) -> Option<&Details> {
        self.details.get(output)
    }

    fn all_details(&mut self, outputs: usize) -> &mut [Details] {
        self.details.resize_with(outputs, Details::default);
        &mut self.details
    }

    /// Each label of an output, with its count and its probability.
    pub(crate) fn labels(&self, output: usize, confidence: Confidence) -> impl Iterator<Item = (&str, u64, Estimate)> {
        let all = self.totals[output].labels;
        self.details(output).into_iter().flat_map(|details| &details.labels.0).map(move |(label, &count)| {
            let plain = Proportion::from_counts(count, all.saturating_sub(count)).estimate(confidence);
            (label.as_str(), count, refined(plain, self.shares(output, &Value::Label(label.clone())), confidence))
        })
    }

    /// The probability or the mean of an output, unless it has labels or no values.
    pub(crate) fn estimate(&self, output: usize, confidence: Confidence) -> Option<Estimate> {
        Some(refined(self.totals[output].estimate(confidence)?, self.means(output), confidence))
    }

    /// Under Sobol sampling, an output's probability or mean in each replicate.
    pub(crate) fn means(&self, output: usize) -> Option<Parts> {
        self.replicates.get(output).map(Sums::parts)
    }

    /// Under Sobol sampling, the share of a label or number in each replicate, if it is known.
    pub(crate) fn shares(&self, output: usize, value: &Value) -> Option<Parts> {
        let counts = self.details(output)?.by_replicate.as_ref();
        counts.filter(|_| self.totals[output].booleans == 0)?.parts(value)
    }

    /// What a precision on an output must hold for. An output without values never meets it.
    pub(crate) fn estimates_of(&self, output: usize, confidence: Confidence) -> Vec<Estimate> {
        if self.totals[output].labels > 0 {
            self.labels(output, confidence).map(|(.., probability)| probability).collect()
        } else {
            vec![self.estimate(output, confidence).unwrap_or(Estimate::new(f64::NAN, None))]
        }
    }

    /// The estimates of every output with this name, given the names of all.
    pub(crate) fn estimates_among<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
        wanted: &str,
        confidence: Confidence,
    ) -> Result<Vec<Estimate>, Error> {
        let mut outputs = names.clone().enumerate().filter(|&(_, name)| name == wanted).peekable();
        if outputs.peek().is_none() {
            let names = listed(names.collect::<std::collections::BTreeSet<_>>());
            let reason = format!("there is no output named `{}`; the outputs are {names}", shortened(wanted));
            return Err(Error::invalid("precision", reason));
        }
        Ok(outputs.flat_map(|(output, _)| self.estimates_of(output, confidence)).collect())
    }

    /// Refuses an output whose values cannot be summed up together.
    pub(crate) fn check(&self, output: usize, name: &str) -> Result<(), Box<Diagnostic>> {
        let totals = &self.totals[output];
        let Some(details) = self.details(output).filter(|_| totals.labels > 0) else { return Ok(()) };
        let name = shortened(name);
        let example = shortened(details.labels.0.keys().next().map_or("", String::as_str));
        let (message, help) = if totals.count() > totals.labels {
            let other = if totals.is_chance() { "True or False" } else { "a number" };
            (
                format!("the output `{name}` is text in some trials, such as {example:?}, and {other} in others"),
                "return text every time, as `str(...)` does; or return None to leave a trial out; or return two outputs",
            )
        } else if details.has_too_many_labels() {
            const { assert!(MAX_LABELS == 1_000) };
            (
                format!("the output `{name}` has more than 1,000 different labels, such as {example:?}"),
                "each text is counted as a label; return a number, or sort the texts into fewer groups",
            )
        } else {
            return Ok(());
        };
        Err(Box::new(Diagnostic { message, help: Some(help.into()), ..Diagnostic::default() }))
    }

    /// Whether this could be the tally of so many outputs and trials.
    pub(crate) fn is_possible(&self, outputs: usize, trials: u64, keeps_quantiles: bool, sampling: Sampling) -> bool {
        let none = Details::default();
        let is_possible = |(output, totals): (usize, &Totals)| {
            totals.is_possible(trials) && self.details(output).unwrap_or(&none).agrees_with(totals, keeps_quantiles)
        };
        (self.trials, self.totals.len()) == (trials, outputs)
            && [0, outputs].contains(&self.details.len())
            && self.totals.iter().enumerate().all(is_possible)
            && if sampling.is_random() || trials == 0 {
                self.replicates.is_empty()
            } else {
                self.replicates.iter().map(Sums::count).eq(self.totals.iter().map(Totals::count))
            }
    }
}

/// An estimate with its interval from the replicates, if there are any.
pub(super) fn refined(plain: Estimate, parts: Option<Parts>, confidence: Confidence) -> Estimate {
    parts.map_or(plain, |parts| plain.over_replicates(&parts, confidence))
}

impl Tally for Outputs {
    fn merge(&mut self, later: &Self) {
        self.trials = self.trials.saturating_add(later.trials);
        merge_each(&mut self.totals, &later.totals);
        if self.replicates.is_empty() {
            self.replicates.clone_from(&later.replicates);
        } else {
            merge_each(&mut self.replicates, &later.replicates);
        }
        if !later.details.is_empty() {
            merge_each(self.all_details(self.totals.len()), &later.details);
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        Ok((0..self.totals.len()).flat_map(|output| self.estimates_of(output, confidence)).collect())
    }
}

impl Abridge for Outputs {
    fn abridged(&self) -> Self {
        let details = self.details.iter().map(|Details { labels, by_replicate, .. }| {
            let by_replicate = by_replicate.as_ref().filter(|_| !labels.is_empty()).cloned();
            Details { quantiles: None, labels: labels.clone(), by_replicate }
        });
        let totals = self.totals.clone();
        let replicates = self.replicates.clone();
        Self { trials: self.trials, totals, details: details.collect(), replicates }
    }
}

/// Fills in the tally of one chunk, a batch at a time.
pub(crate) struct Recorder<'a> {
    tally: &'a mut Outputs,
    outputs: usize,
    totals: Pairwise<Totals>,
    replicates: Option<Pairwise<Sums>>,
    keeps_quantiles: bool,
    level: Level,
    pub scratch: Scratch,
}

impl<'a> Recorder<'a> {
    pub fn new(tally: &'a mut Outputs, keeps_quantiles: bool, level: Level, sampling: Sampling) -> Self {
        // A large sweep cannot spare the room for empty totals as well.
        let outputs = std::mem::take(&mut tally.totals).len();
        let replicates = (sampling == Sampling::Sobol).then(|| Pairwise::new(outputs));
        Self {
            outputs,
            totals: Pairwise::new(outputs),
            replicates,
            tally,
            keeps_quantiles,
            level,
            scratch: Scratch::default(),
        }
    }

    /// Takes a batch of the outputs from `first_output` on. Each batch must give all outputs, in order.
    pub fn record(&mut self, first_output: usize, first_trial: u64, Columns { columns, labels }: &Columns) {
        let Self { tally, scratch, level, .. } = self;
        for (output, column) in (first_output..).zip(columns) {
            let totals = level.run(Totalling { column, scratch });
            if totals.numbers.count > 0.0 && self.keeps_quantiles {
                tally.all_details(self.outputs)[output].record_numbers(column, scratch, *level);
            }
            if totals.labels > 0 {
                tally.all_details(self.outputs)[output].record_labels(column, labels, scratch, *level);
            }
            self.totals.push(totals);

            let Some(replicates) = &mut self.replicates else { continue };
            replicates.push(level.run(Summing { column, first_trial }));
            if totals.numbers.count > 0.0 && self.keeps_quantiles {
                let counts = tally.all_details(self.outputs)[output].by_replicate.get_or_insert_default();
                counts.record((column, first_trial), Kind::Number, Value::Number);
            }
            if totals.labels > 0 {
                let counts = tally.all_details(self.outputs)[output].by_replicate.get_or_insert_default();
                counts.record((column, first_trial), Kind::Label, |index| {
                    Value::Label(labels[index as usize].to_string())
                });
            }
        }
    }

    pub fn finish(self, trials: u64) {
        (self.tally.trials, self.tally.totals) = (trials, self.totals.finish());
        self.tally.replicates = self.replicates.map_or_else(Vec::new, Pairwise::finish);
        for quantiles in self.tally.details.iter_mut().filter_map(|details| details.quantiles.as_mut()) {
            quantiles.shrink(self.level);
        }
    }
}
