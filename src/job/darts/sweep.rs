//! What `--sweep` needs to know of darts.

use crate::Confidence;
use crate::cli::sweep::{Grid, Point};
use crate::cli::values;
use crate::games::darts::{Lengths, Settings, exact_distribution};
use crate::job::sweep::Sweepable;
use crate::report::distribution::{Distribution, Exact};

impl Sweepable for Settings {
    const SWEEP: &'static str = "darts-sweep";
    const OUTPUT: &'static str = "throws";
    /// Each point counts some hundreds of lengths.
    const MOST_POINTS: usize = 1_000;

    fn at(&self, point: &Point) -> Result<Self, String> {
        point.iter().try_fold(*self, |_, (name, value)| match (name.as_str(), values::number(value)) {
            ("start", Ok(start)) if start.fract() == 0.0 => Ok(Self::new(start as u64)?),
            ("start", _) => Err("the start must be a whole number, in plain digits".into()),
            _ => Err("darts can sweep only `start`".into()),
        })
    }

    fn distribution(&self, Lengths { throws, .. }: &Lengths, confidence: Confidence) -> Distribution {
        let exact = Exact::new((0..).zip(exact_distribution(*self)).collect());
        Distribution::new(throws.clone(), throws.iter().map(|(throws, _)| throws).collect(), confidence, Some(exact))
    }

    fn title(&self, _grid: &Grid) -> String {
        "Darts".into()
    }
}
