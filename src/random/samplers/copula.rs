//! The Gaussian copula, which ties uniform numbers together with given rank correlations.

use crate::random::functions::sin;
use std::f64::consts::FRAC_PI_6;

/// Differences up to this are taken for rounding.
const TOLERANCE: f64 = 1e-12;

/// The lower-triangular matrix that turns independent normal numbers into ones with these rank
/// correlations. It is square, with zeros above the diagonal.
///
/// Normal numbers with a correlation of 2 sin(πr/6) have a rank correlation of r. The matrix of those
/// is factored by Cholesky's method, and may be singular, as it is for r = ±1.
///
/// # Errors
/// Says, in words for the user, why this is no matrix of correlations.
pub fn copula_factor(rank_correlations: &[Vec<f64>]) -> Result<Vec<Vec<f64>>, String> {
    check(rank_correlations)?;
    let of_scores = |rank: f64| if rank.abs() >= 1.0 - TOLERANCE { rank.signum() } else { 2.0 * sin(FRAC_PI_6 * rank) };
    cholesky(rank_correlations, of_scores).map_err(|rows| match cholesky(rank_correlations, |rank| rank) {
        Err(rows) => format!(
            "these correlations are impossible together: those in the first {rows} rows contradict each other, \
             so move some of them nearer to 0"
        ),
        Ok(_) => format!(
            "the correlations in the first {rows} rows are just beyond what a Gaussian copula can reach, \
             so move some of them a little nearer to 0"
        ),
    })
}

/// The factor of a matrix whose entries go through `convert`, or else how many of its first rows have none.
fn cholesky(matrix: &[Vec<f64>], convert: impl Fn(f64) -> f64) -> Result<Vec<Vec<f64>>, usize> {
    let mut factor = vec![vec![0.0; matrix.len()]; matrix.len()];
    for (row, entries) in matrix.iter().enumerate() {
        for (column, &entry) in entries[..=row].iter().enumerate() {
            let explained: f64 = factor[row][..column].iter().zip(&factor[column]).map(|(a, b)| a * b).sum();
            let (rest, pivot) = (convert(entry) - explained, factor[column][column]);
            factor[row][column] = if column == row && rest >= -TOLERANCE {
                if rest > TOLERANCE { rest.sqrt() } else { 0.0 }
            } else if pivot > 0.0 {
                rest / pivot
            } else if column < row && rest * rest <= TOLERANCE {
                0.0
            } else {
                return Err(row + 1);
            };
        }
    }
    Ok(factor)
}

fn check(matrix: &[Vec<f64>]) -> Result<(), String> {
    let size = matrix.len();
    if size == 0 {
        return Err("the matrix of correlations is empty".into());
    }
    if let Some(row) = matrix.iter().position(|row| row.len() != size) {
        return Err(format!(
            "the matrix of correlations must be square, but its height is {size} and row {} has length {}",
            row + 1,
            matrix[row].len()
        ));
    }
    if let Some(value) = matrix.iter().flatten().find(|value| value.is_nan() || value.abs() > 1.0 + TOLERANCE) {
        return Err(format!("a correlation must be from -1 to 1, not {value:?}"));
    }
    for (row, values) in matrix.iter().enumerate() {
        if values[row] < 1.0 - TOLERANCE {
            return Err(format!(
                "the matrix of correlations must have ones on its diagonal, but row {} has {:?} there",
                row + 1,
                values[row]
            ));
        }
        if let Some(column) = (0..row).find(|&column| (values[column] - matrix[column][row]).abs() > TOLERANCE) {
            let (below, above, row, column) = (values[column], matrix[column][row], row + 1, column + 1);
            return Err(format!(
                "the matrix of correlations must be symmetric, but row {column}, column {row} has {above:?} \
                 and row {row}, column {column} has {below:?}"
            ));
        }
    }
    Ok(())
}
