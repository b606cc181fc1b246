//! The estimates that a precision must hold for.

use super::tally::Outputs;
use crate::model::diagnostic::{listed, shortened};
use crate::{Confidence, Error, Estimate};

/// A precision on a whole series leaves out the points that fewer than one in so many of its trials reach.
const REACHED_BY_ONE_IN: u64 = 100;
/// A precision on a point is given up if so many trials have not reached it.
const TRIALS_TO_REACH_A_POINT: u64 = 65_536;

/// A name such as `wealth[3]`, as the series and the index.
pub fn split_point(name: &str) -> Option<(&str, usize)> {
    let (series, index) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((series, index.parse().ok()?))
}

/// Whether a name stands for an output: it is its own, or its group's.
pub fn names_output(wanted: &str, output: &str) -> bool {
    output.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// It never meets a precision.
fn unknown() -> Estimate {
    Estimate::new(f64::NAN, None)
}

impl Outputs {
    /// Those of one output. An output without values never meets a precision.
    pub(crate) fn estimates_of(&self, output: usize, confidence: Confidence) -> Vec<Estimate> {
        if let Some(points) = self.series.get(&output) {
            points.estimates_of_points(self.totals[output].count(), confidence)
        } else if self.totals[output].labels > 0 {
            self.labels(output, confidence).map(|(.., probability)| probability).collect()
        } else {
            vec![self.estimate(output, confidence).unwrap_or_else(unknown)]
        }
    }

    /// A run would never end if it waited for the rare far points, or for a path's fixed start of 0.
    fn estimates_of_points(&self, trials: u64, confidence: Confidence) -> Vec<Estimate> {
        let is_reached = |index: &usize| self.totals[*index].count() >= trials.div_ceil(REACHED_BY_ONE_IN);
        let mut points: Vec<usize> = (0..self.totals.len()).filter(is_reached).collect();
        let varies = |index: &usize| Some(self.totals[*index].as_numbers()).is_some_and(|all| all.min < all.max);
        if points.iter().any(varies) {
            points.retain(varies);
        }
        let estimates: Vec<_> = points.into_iter().filter_map(|index| self.estimate(index, confidence)).collect();
        if estimates.is_empty() { vec![unknown()] } else { estimates }
    }

    /// Those of every output, group or point with this name, given the names of all outputs.
    pub(crate) fn estimates_among<'a>(
        &self,
        names: impl Iterator<Item = &'a str> + Clone,
        wanted: &str,
        confidence: Confidence,
    ) -> Result<Vec<Estimate>, Error> {
        let having = |is_meant: &dyn Fn(&str) -> bool| -> Vec<usize> {
            names.clone().enumerate().filter(|&(_, name)| is_meant(name)).map(|(output, _)| output).collect()
        };
        let mut outputs = having(&|name| name == wanted);
        if outputs.is_empty() {
            outputs = having(&|name| names_output(wanted, name));
        }
        if !outputs.is_empty() {
            return Ok(outputs.into_iter().flat_map(|output| self.estimates_of(output, confidence)).collect());
        }
        let point = split_point(wanted).map(|(series, index)| (having(&|name| name == series), index));
        let Some((outputs, index)) = point.filter(|(outputs, _)| !outputs.is_empty()) else {
            let names = listed(names.collect::<std::collections::BTreeSet<_>>());
            let reason = format!("there is no output named `{}`; the outputs are {names}", shortened(wanted));
            return Err(Error::invalid("precision", reason));
        };
        let series = outputs.iter().filter_map(|output| self.series.get(output));
        let reached = series.filter(|points| index < points.totals.len());
        let estimates: Vec<_> = reached.filter_map(|points| points.estimate(index, confidence)).collect();
        match estimates.is_empty() {
            true if self.trials >= TRIALS_TO_REACH_A_POINT => {
                Err(Error::invalid("precision", format!("no trial has reached `{}`", shortened(wanted))))
            }
            true => Ok(vec![unknown()]),
            false => Ok(estimates),
        }
    }
}
