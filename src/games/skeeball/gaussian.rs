//! The chance of aimed throws, as an integral along a boundary.
//!
//! A throw falls within ρ standard deviations of the aim with chance 1 − exp(−ρ²/2), in every
//! direction alike. A region's chance is that, integrated over the angle that its boundary sweeps.

use super::Aim;
use super::outline::Path;
use std::f64::consts::TAU;
use std::ops::Range;

/// The positive nodes of 8-point Gauss-Legendre quadrature, with their weights.
const RULE: [(f64, f64); 4] = [
    (0.183_434_642_495_649_8, 0.362_683_783_378_362),
    (0.525_532_409_916_329, 0.313_706_645_877_887_3),
    (0.796_666_477_413_626_7, 0.222_381_034_453_374_48),
    (0.960_289_856_497_536_3, 0.101_228_536_290_376_26),
];

/// The signed chance of the fan between the aim and a path.
pub(super) fn swept_chance(path: &Path, aim: Aim) -> f64 {
    integrate(path, aim, 0.0..1.0)
}

/// Halves a stretch until it is nearly straight, and short against the scale on which the
/// integrand changes: the spread near the aim, and the distance to the aim far from it.
fn integrate(path: &Path, aim: Aim, shares: Range<f64>) -> f64 {
    let (middle, half) = (0.5 * (shares.start + shares.end), 0.5 * (shares.end - shares.start));
    let ((x, y), _) = path.at(middle, (aim.x, aim.y));
    let distance = libm::hypot(x, y);
    let scale = if distance > 10.0 * aim.spread { 0.1 * distance } else { 0.4 * aim.spread };
    let bends = matches!(path, Path::Arc { angles, .. } if half * (angles.end - angles.start) > 0.25);
    if bends || half * path.length() > scale {
        return integrate(path, aim, shares.start..middle) + integrate(path, aim, middle..shares.end);
    }
    let at = |share| integrand(path, aim, share);
    let terms = RULE.map(|(node, weight)| weight * (at(middle - half * node) + at(middle + half * node)));
    half * terms.iter().sum::<f64>()
}

fn integrand(path: &Path, aim: Aim, share: f64) -> f64 {
    let ((x, y), (dx, dy)) = path.at(share, (aim.x, aim.y));
    let [x, y, dx, dy] = [x, y, dx, dy].map(|length| length / aim.spread);
    let square = (x * x + y * y).max(f64::MIN_POSITIVE);
    -libm::expm1(-0.5 * square) / square * (x * dy - y * dx) / TAU
}
