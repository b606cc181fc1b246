//! Where a rim crosses another rim or a line, accurate to the last few digits of the radii.
//!
//! Where two shapes nearly touch, a rounding of 10^-16 in the gap between them would move their
//! crossings by 10^-8. So a narrow gap is worked out again with twice the digits.

use super::Hoop;
use std::f64::consts::PI;

/// A gap is narrow below this share of the lengths that it is the difference of. Above it, plain
/// arithmetic moves a crossing by at most about 30 roundings.
const NARROW: f64 = 1e-3;

/// Half the angle of the part of `hoop`'s rim that lies in `other`, or `None` for equal circles.
pub(super) fn covered_half_angle(hoop: &Hoop, other: &Hoop) -> Option<f64> {
    let (x, y) = (Unrounded::sum(other.x, -hoop.x), Unrounded::sum(other.y, -hoop.y));
    let (sum, difference) = (Unrounded::sum(hoop.radius, other.radius), Unrounded::sum(hoop.radius, -other.radius));
    let nested = if difference.rounded < 0.0 { PI } else { 0.0 };
    let distance = libm::hypot(x.rounded, y.rounded);
    if distance == 0.0 {
        return (difference.rounded != 0.0).then_some(nested);
    }
    // Lengths named `scaled` are in a unit near the distance, so that their squares cannot underflow.
    let exponent = -libm::ilogb(distance);
    let [scaled_x, scaled_y, scaled_difference] = [x, y, difference.abs()].map(|length| length.scaled(exponent));
    let scaled_distance = libm::hypot(scaled_x.rounded, scaled_y.rounded);
    let scaled_protrusion = -excess_over_hypot(scaled_difference, scaled_x, scaled_y);
    let overlap = excess_over_hypot(sum, x, y);
    if scaled_protrusion <= 0.0 {
        return Some(nested);
    }
    if overlap <= 0.0 {
        return Some(0.0);
    }
    // Heron's formula, for the triangle of the two centres and a crossing.
    let half_chord = (overlap * (sum.rounded + distance)).sqrt()
        * (scaled_protrusion * (scaled_distance + scaled_difference.rounded)).sqrt()
        / (2.0 * scaled_distance);
    let to_chord = 0.5 * (distance + difference.scaled(exponent).rounded * sum.rounded / scaled_distance);
    Some(libm::atan2(half_chord, to_chord))
}

/// Half the chord that a line cuts from a circle, or 0. `centre` and `line` are coordinates along
/// the axis at right angles to the line.
pub(super) fn half_chord(radius: f64, centre: f64, line: f64) -> f64 {
    let distance = Unrounded::sum(centre, -line).abs();
    let mut overlap = radius - distance.rounded;
    if overlap.abs() < NARROW * radius {
        overlap -= distance.error;
    }
    (overlap.max(0.0) * (radius + distance.rounded)).sqrt()
}

/// `length − hypot(x, y)`, to within about 10^-32 of `length` where the two are close.
fn excess_over_hypot(length: Unrounded, x: Unrounded, y: Unrounded) -> f64 {
    let hypot = libm::hypot(x.rounded, y.rounded);
    let excess = length.rounded - hypot;
    if excess.abs() >= NARROW * hypot {
        return excess;
    }
    let [square, x_square, y_square] = [length, x, y].map(Unrounded::square);
    let legs = Unrounded::sum(x_square.rounded, y_square.rounded);
    let errors = square.error - x_square.error - y_square.error - legs.error;
    (square.rounded - legs.rounded + errors) / (length.rounded + hypot)
}

/// A number as the nearest float, plus what rounding to that float left out.
#[derive(Clone, Copy)]
struct Unrounded {
    rounded: f64,
    error: f64,
}

impl Unrounded {
    /// Knuth's exact sum.
    fn sum(a: f64, b: f64) -> Self {
        let rounded = a + b;
        let from_b = rounded - a;
        Self { rounded, error: (a - (rounded - from_b)) + (b - from_b) }
    }

    /// Dekker's product: halves of 26 bits multiply without rounding.
    fn square(self) -> Self {
        let shifted = self.rounded * f64::from((1 << 27) + 1);
        let high = shifted - (shifted - self.rounded);
        let low = self.rounded - high;
        let rounded = self.rounded * self.rounded;
        let error = high * high - rounded + 2.0 * high * low + low * low;
        Self { rounded, error: error + 2.0 * self.rounded * self.error }
    }

    fn abs(self) -> Self {
        if self.rounded < 0.0 { Self { rounded: -self.rounded, error: -self.error } } else { self }
    }

    /// Times 2^`exponent`, which changes no digit.
    fn scaled(self, exponent: i32) -> Self {
        Self { rounded: libm::scalbn(self.rounded, exponent), error: libm::scalbn(self.error, exponent) }
    }
}
