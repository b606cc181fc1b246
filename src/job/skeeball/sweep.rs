//! What `--sweep` needs to know of skee-ball.

use crate::Confidence;
use crate::cli::sweep::{Grid, MAX_POINTS, Point};
use crate::cli::values;
use crate::games::skeeball::{Aim, Scores, Settings};
use crate::job::sweep::Sweepable;
use crate::report::distribution::Distribution;
use crate::report::plot::short;
use crate::report::skeeball::outputs::Outputs;

/// Stands for what neither an option nor a sweep has given.
pub const UNSET: Aim = Aim { x: f64::NAN, y: f64::NAN, spread: f64::NAN };

impl Sweepable for Settings {
    const SWEEP: &'static str = "skeeball-sweep";
    const OUTPUT: &'static str = "points";
    const MOST_POINTS: usize = MAX_POINTS;

    fn at(&self, point: &Point) -> Result<Self, String> {
        let mut aim = self.aim.unwrap_or(UNSET);
        for (name, value) in point {
            *match name.as_str() {
                "aim_x" => &mut aim.x,
                "aim_y" => &mut aim.y,
                "spread" => &mut aim.spread,
                _ => return Err("skeeball can sweep `spread`, `aim_x` and `aim_y`".into()),
            } = values::number(value)?;
        }
        if aim.x.is_nan() || aim.y.is_nan() {
            return Err("the throws need an aim: give --aim X,Y, or sweep both aim_x and aim_y".into());
        }
        if aim.spread.is_nan() {
            return Err("aimed throws need a spread: give --spread, or sweep it".into());
        }
        let settings = Self { aim: Some(aim), ..self.clone() };
        settings.validate().map_err(|error| error.to_string())?;
        Ok(settings)
    }

    fn distribution(&self, scores: &Scores, confidence: Confidence) -> Distribution {
        Outputs::new(self, scores, confidence, true).points
    }

    fn title(&self, grid: &Grid) -> String {
        let Aim { x, y, spread } = self.aim.unwrap_or(UNSET);
        let fixed = [("aim_x", x), ("aim_y", y), ("spread", spread)].into_iter().filter(|(name, _)| !grid.sweeps(name));
        let fixed: Vec<String> = fixed.map(|(name, value)| format!("{name}={}", short(value))).collect();
        format!("Skee-ball{}{}", if fixed.is_empty() { "" } else { " with " }, fixed.join(", "))
    }
}
