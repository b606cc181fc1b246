//! The least and greatest of many numbers. These compare bits, since only a loop over integers vectorises well.

/// Turns a number's bits into an integer that sorts as the number does, and back.
#[inline(always)]
fn ordered(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

/// The least and the greatest of some finite values.
#[inline(always)]
pub(crate) fn extent(values: &[f64]) -> (f64, f64) {
    let (mut least, mut greatest) = (i64::MAX, i64::MIN);
    for value in values {
        let key = ordered(value.to_bits() as i64);
        (least, greatest) = (least.min(key), greatest.max(key));
    }
    // Adding zero turns -0.0 into 0.0.
    let value = |key| f64::from_bits(ordered(key) as u64) + 0.0;
    (value(least), value(greatest))
}

/// A size just below that of the value nearest to zero, zeros apart.
#[inline(always)]
pub(crate) fn least_size(values: &[f64]) -> f64 {
    let mut least = f64::MAX.to_bits() as i64;
    for value in values {
        least = least.min((value.to_bits() as i64).wrapping_sub(1) & i64::MAX);
    }
    f64::from_bits(least as u64)
}
