//! Cuts the rims and the field's edges into pieces, each with one outcome on either side.
//!
//! By Green's theorem, the chance of an outcome is a sum of integrals along the pieces that
//! bound it.
//!
//! There is no tolerance here, and the pieces need not agree on where they meet. Each crossing is
//! within a few dozen roundings of its true place, so only that much of any rim can be given to the
//! wrong outcome, however closely the rims run together.

use super::overlap::{covered_half_angle, half_chord};
use super::{Board, Hoop};
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;

pub(super) type Point = (f64, f64);

/// A piece of a boundary. It runs the way that turns from the x axis to the y axis.
pub(super) struct Piece {
    pub path: Path,
    /// The hoop that wins the balls just inside.
    pub inside: usize,
    /// The hoop that wins those just outside, if any.
    pub outside: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Path {
    Arc { hoop: Hoop, angles: Range<f64> },
    Segment { from: Point, to: Point },
}

impl Path {
    pub fn length(&self) -> f64 {
        match self {
            Self::Arc { hoop, angles } => hoop.radius * (angles.end - angles.start),
            Self::Segment { from, to } => libm::hypot(to.0 - from.0, to.1 - from.1),
        }
    }

    /// The point a share of the way along, from `origin`, and its derivative by that share.
    pub fn at(&self, share: f64, origin: Point) -> (Point, Point) {
        match self {
            Self::Arc { hoop, angles } => {
                let (sin, cos) = libm::sincos(angles.start + share * (angles.end - angles.start));
                let point = (hoop.x - origin.0 + hoop.radius * cos, hoop.y - origin.1 + hoop.radius * sin);
                (point, (-sin * self.length(), cos * self.length()))
            }
            Self::Segment { from, to } => {
                let step = (to.0 - from.0, to.1 - from.1);
                ((from.0 - origin.0 + share * step.0, from.1 - origin.1 + share * step.1), step)
            }
        }
    }
}

pub(super) fn pieces(board: &Board) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for index in 0..board.hoops.len() {
        cut_rim(board, index, &mut pieces);
    }
    for edge in edges(board) {
        cut_edge(board, &edge, &mut pieces);
    }
    pieces
}

struct Edge {
    start: Point,
    direction: Point,
    length: f64,
    /// The angle that points off the field.
    outward: f64,
}

fn edges(board: &Board) -> [Edge; 4] {
    let (width, height) = (board.width, board.height);
    [
        Edge { start: (0.0, 0.0), direction: (1.0, 0.0), length: width, outward: -FRAC_PI_2 },
        Edge { start: (width, 0.0), direction: (0.0, 1.0), length: height, outward: 0.0 },
        Edge { start: (width, height), direction: (-1.0, 0.0), length: width, outward: FRAC_PI_2 },
        Edge { start: (0.0, height), direction: (0.0, -1.0), length: height, outward: PI },
    ]
}

impl Edge {
    /// A hoop's centre as a distance along the edge and a depth into the field, and half the
    /// chord that the edge's line cuts from it.
    fn crossing(&self, hoop: &Hoop) -> (f64, f64, f64) {
        let (x, y) = (hoop.x - self.start.0, hoop.y - self.start.1);
        let (along, depth) = (x * self.direction.0 + y * self.direction.1, y * self.direction.0 - x * self.direction.1);
        let (centre, line) = if self.direction.0 == 0.0 { (hoop.x, self.start.0) } else { (hoop.y, self.start.1) };
        (along, depth, half_chord(hoop.radius, centre, line))
    }
}

/// The part of a rim that lies within `reach` of the angle `middle`.
#[derive(Clone, Copy)]
struct Cover {
    middle: f64,
    reach: f64,
}

impl Cover {
    /// What `other` covers of the rim of `hoop`. Of two equal hoops, the earlier covers the later.
    fn by_hoop(hoop: &Hoop, other: &Hoop, other_is_earlier: bool) -> Self {
        let reach = covered_half_angle(hoop, other).unwrap_or(if other_is_earlier { PI } else { 0.0 });
        Self { middle: libm::atan2(other.y - hoop.y, other.x - hoop.x), reach }
    }

    /// What lies beyond an edge.
    fn by_edge(hoop: &Hoop, edge: &Edge) -> Self {
        let (_, depth, half_chord) = edge.crossing(hoop);
        Self { middle: edge.outward, reach: libm::atan2(half_chord, depth) }
    }

    fn ends(self) -> impl Iterator<Item = f64> {
        let ends = [self.middle - self.reach, self.middle + self.reach].map(|end| end.rem_euclid(TAU));
        ends.into_iter().filter(move |_| 0.0 < self.reach && self.reach < PI)
    }

    /// For an angle from 0 to 2π.
    fn holds(self, angle: f64) -> bool {
        let turn = (angle - self.middle).abs();
        self.reach == PI || turn.min((TAU - turn).abs()) < self.reach
    }
}

fn cut_rim(board: &Board, index: usize, pieces: &mut Vec<Piece>) {
    let hoop = board.hoops[index];
    let off_field = edges(board).map(|edge| Cover::by_edge(&hoop, &edge));
    let others = board.hoops.iter().enumerate();
    let covers: Vec<Cover> = others.map(|(other, by)| Cover::by_hoop(&hoop, by, other < index)).collect();
    let cuts = covers.iter().chain(&off_field).flat_map(|cover| cover.ends());
    for angles in stretches(cuts, TAU) {
        let middle = 0.5 * (angles.start + angles.end);
        let outside = covers.iter().position(|cover| cover.holds(middle));
        let hidden = outside.is_some_and(|other| other < index);
        if !hidden && !off_field.iter().any(|cover| cover.holds(middle)) {
            pieces.push(Piece { path: Path::Arc { hoop, angles }, inside: index, outside });
        }
    }
}

fn cut_edge(board: &Board, edge: &Edge, pieces: &mut Vec<Piece>) {
    let crossings = board.hoops.iter().map(|hoop| edge.crossing(hoop));
    let chords: Vec<Range<f64>> = crossings.map(|(along, _, half)| along - half..along + half).collect();
    let point = |along: f64| (edge.start.0 + along * edge.direction.0, edge.start.1 + along * edge.direction.1);
    for stretch in stretches(chords.iter().flat_map(|chord| [chord.start, chord.end]), edge.length) {
        let middle = 0.5 * (stretch.start + stretch.end);
        if let Some(inside) = chords.iter().position(|chord| chord.contains(&middle)) {
            let path = Path::Segment { from: point(stretch.start), to: point(stretch.end) };
            pieces.push(Piece { path, inside, outside: None });
        }
    }
}

/// The stretches into which cuts divide the range from 0 to `end`.
fn stretches(cuts: impl Iterator<Item = f64>, end: f64) -> Vec<Range<f64>> {
    let mut cuts: Vec<f64> = cuts.filter(|&cut| 0.0 < cut && cut < end).chain([0.0, end]).collect();
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    cuts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
