//! The values that a sweep tries, and the points that they make.

use crate::report::escape::shortened;
use crate::report::numbers::grouped;
use serde::{Deserialize, Serialize};

/// The most rows in a sweep.
pub const MAX_POINTS: usize = 10_000;

/// Something that differs between the rows of a study.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dimension {
    /// The name that is swept.
    pub name: String,
    /// Its values, as Python's source has them.
    pub values: Vec<String>,
}

impl Dimension {
    /// Each dimension's value in a row.
    pub(super) fn values_at(dimensions: &[Self], mut row: usize) -> Vec<&str> {
        let mut values = vec![""; dimensions.len()];
        for (value, dimension) in values.iter_mut().zip(dimensions).rev() {
            *value = &dimension.values[row % dimension.values.len()];
            row /= dimension.values.len();
        }
        values
    }

    /// The values, if all are numbers.
    pub(super) fn numbers(&self) -> Option<Vec<f64>> {
        self.values.iter().map(|value| value.parse().ok().filter(|number: &f64| number.is_finite())).collect()
    }
}

/// Every combination of some names' values. The last name changes fastest. Without names it has one point.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Dimension>")]
pub struct Grid(Vec<Dimension>);

/// Names with their values, as a model's settings have them.
pub type Point = Vec<(String, String)>;

impl TryFrom<Vec<Dimension>> for Grid {
    type Error = String;

    fn try_from(dimensions: Vec<Dimension>) -> Result<Self, String> {
        let mut names = std::collections::BTreeSet::new();
        if let Some(Dimension { name, .. }) = dimensions.iter().find(|dimension| !names.insert(&dimension.name)) {
            return Err(format!("`{}` is swept twice; give all its values in one list", shortened(name, 60)));
        }
        let grid = Self(dimensions);
        check_points(grid.len())?;
        Ok(grid)
    }
}

impl Grid {
    pub fn dimensions(&self) -> &[Dimension] {
        &self.0
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|dimension| dimension.name.as_str()).collect()
    }

    pub fn sweeps(&self, name: &str) -> bool {
        self.0.iter().any(|dimension| dimension.name == name)
    }

    pub fn len(&self) -> usize {
        self.0.iter().fold(1, |points, dimension| points.saturating_mul(dimension.values.len()))
    }

    pub fn point(&self, index: usize) -> Point {
        let values = Dimension::values_at(&self.0, index);
        self.0.iter().zip(values).map(|(dimension, value)| (dimension.name.clone(), value.into())).collect()
    }
}

pub fn check_points(points: usize) -> Result<(), String> {
    match points {
        0 => Err("there are no values".into()),
        1..=MAX_POINTS => Ok(()),
        _ => Err(format!("that makes {} points, and the most is 10,000; take longer steps", grouped(points))),
    }
}

/// A point as `x=1, y=2`.
pub fn describe(point: &Point) -> String {
    let settings = point.iter().map(|(name, value)| format!("{}={}", shortened(name, 60), shortened(value, 60)));
    settings.collect::<Vec<_>>().join(", ")
}
