//! What a job needs to know of skee-ball.

use super::erased::Restorable;
use super::error::refuse;
use super::game::Game;
use super::roles::{Counts, Terms};
use super::{JobResult, Notice, Notify, PrecisionRequest};
use crate::games::skeeball::{Aim, Board, Scores, Settings, Skeeball};
use crate::mention::{AIM, Mention, PRECISION, SPREAD};
use crate::report::Results;
use crate::report::convergence::Convergence;
use crate::report::distribution::Distribution;
use crate::report::numbers::{parse_number, percentage};
use crate::report::plot::short;
use crate::report::skeeball::{SkeeballResults, points};
use crate::report::study::grid::{Grid, MAX_POINTS, Point};
use crate::simd::Level;
use crate::store::typed;
use crate::{Confidence, Model};
use std::ops::Range;

/// Stands for what neither an option nor a sweep has given.
pub const UNSET_AIM: Aim = Aim { x: f64::NAN, y: f64::NAN, spread: f64::NAN };

/// Refuses, by its option, an aim or a spread that is out of range for a valid board. Warns of an aim off the field.
pub fn check_aim(settings: &Settings, notify: Notify<'_>) -> JobResult {
    if let Err(error) = settings.validate() {
        refuse!("{} {}", Mention(error.key), error.reason);
    }
    if settings.aim.is_some_and(|aim| !settings.board.holds(aim.x, aim.y)) {
        let Board { width, height, .. } = settings.board;
        notify(Notice::Warning(format!("the aim is off the field, which is {width} wide and {height} high")));
    }
    Ok(())
}

impl Game for Settings {
    const TERMS: Terms = Terms { name: "skeeball", unit: "throws", default_trials: None, min_trials: 0 };
    const OUTPUT: &'static str = "points";
    const MOST_POINTS: usize = MAX_POINTS;

    type Model = Skeeball;

    fn model(&self, level: Level) -> Result<Skeeball, String> {
        Skeeball::new(self.clone(), level).map_err(|error| error.to_string())
    }

    fn check_precision(precision: PrecisionRequest) -> JobResult<PrecisionRequest> {
        match precision.name.as_deref() {
            None | Some("mean") if precision.is_relative => Ok(precision),
            None if precision.half_width >= 1.0 => refuse!(
                "{PRECISION} for skeeball is on a probability, so it is below 1, as in 0.0001 or 0.01%; \
                 for the mean points, write mean=P"
            ),
            Some("mean") if precision.is_percentage => {
                refuse!("{PRECISION} on the mean is in points, not a percentage")
            }
            None | Some("mean") => Ok(precision),
            Some(name) => {
                refuse!("{}: skeeball has no {name:?}; write mean=P, or P for the probabilities", precision.option())
            }
        }
    }

    fn show_precision(half_width: f64, name: Option<&str>) -> String {
        if name.is_some() { format!("{half_width} points") } else { percentage(half_width) }
    }

    fn results(&self, counts: &Counts<'_, Scores>) -> (Box<dyn Results>, Option<Convergence>) {
        let outputs = SkeeballResults::new(self, counts.run, counts.tally, counts.with_exact);
        let convergence = counts.stages.as_ref().map(|stages| outputs.convergence(stages, counts.run.confidence));
        (Box::new(outputs), convergence)
    }

    fn at(&self, point: &Point) -> Result<Self, String> {
        let mut aim = self.aim.unwrap_or(UNSET_AIM);
        for (name, value) in point {
            *match name.as_str() {
                "aim_x" => &mut aim.x,
                "aim_y" => &mut aim.y,
                "spread" => &mut aim.spread,
                _ => return Err("skeeball can sweep `spread`, `aim_x` and `aim_y`".into()),
            } = parse_number(value)?;
        }
        if aim.x.is_nan() || aim.y.is_nan() {
            return Err(format!("the throws need an aim: give {}, or sweep both aim_x and aim_y", AIM.with("X,Y")));
        }
        if aim.spread.is_nan() {
            return Err(format!("aimed throws need a spread: give {SPREAD}, or sweep it"));
        }
        let settings = Self { aim: Some(aim), ..self.clone() };
        settings.validate().map_err(|error| error.to_string())?;
        Ok(settings)
    }

    fn distribution(&self, scores: &Scores, confidence: Confidence) -> Distribution {
        points(self, scores, confidence, true)
    }

    fn sweep_title(&self, grid: &Grid) -> String {
        let Aim { x, y, spread } = self.aim.unwrap_or(UNSET_AIM);
        let fixed = [("aim_x", x), ("aim_y", y), ("spread", spread)].into_iter().filter(|(name, _)| !grid.sweeps(name));
        let fixed: Vec<String> = fixed.map(|(name, value)| format!("{name}={}", short(value))).collect();
        format!("Skee-ball{}{}", if fixed.is_empty() { "" } else { " with " }, fixed.join(", "))
    }
}

impl Restorable for Skeeball {
    fn read_tally(&self, value: &ciborium::Value) -> Result<Scores, String> {
        typed(value)
    }

    fn could_give(&self, scores: &Scores, trials: Range<u64>) -> bool {
        scores.could_be(self.row_points().len(), self.sampling(), trials)
    }
}
