//! Joe and Kuo's direction numbers (2008). Their licence is in LICENSE-JOE-KUO, beside this file.

/// A replicate has up to 2^45 points, so that 32 of them hold the most trials that a run can have.
pub(super) const INDEX_BITS: usize = 45;

/// A line for each dimension after the first: a primitive polynomial, with a bit for each
/// coefficient, and as many initial numbers as its degree.
const TABLE: &str = include_str!("directions.txt");

/// The direction numbers of a dimension, from 0, as fractions of 2^64.
pub(super) fn directions(dimension: usize) -> [u64; INDEX_BITS] {
    let Some(line) = dimension.checked_sub(1).and_then(|line| TABLE.lines().nth(line)) else {
        return std::array::from_fn(|bit| 1 << (63 - bit));
    };
    let numbers: Vec<u64> = line.split(' ').filter_map(|number| number.parse().ok()).collect();
    let (polynomial, initial) = (numbers[0], &numbers[1..]);
    let degree = initial.len();
    let mut directions = [0; INDEX_BITS];
    for bit in 0..INDEX_BITS {
        directions[bit] = if bit < degree {
            initial[bit] << (63 - bit)
        } else {
            let lags = (1..=degree).filter(|lag| polynomial >> (degree - lag) & 1 == 1);
            lags.fold(directions[bit - degree] >> degree, |sum, lag| sum ^ directions[bit - lag])
        };
    }
    directions
}
