//! The functions of `math` from whole numbers to a whole number.

use super::Math;

/// Gives `None` if an argument is negative where it may not be, or the result does not fit. `Perm` stands for
/// `Factorial` too.
pub fn apply(function: Math, n: i64, k: i64) -> Option<i64> {
    let sizes = (u128::from(n.unsigned_abs()), u128::from(k.unsigned_abs()));
    let result = match (function, sizes) {
        (Math::Gcd, (a, b)) => gcd(a, b),
        (Math::Lcm, (a, b)) => a / gcd(a, b).max(1) * b,
        _ if n < 0 || k < 0 => return None,
        (Math::Isqrt, (n, _)) => n.isqrt(),
        (_, (n, k)) if k > n => 0,
        (Math::Comb, (n, k)) => {
            (0..k.min(n - k)).try_fold(1_u128, |ways, index| Some(ways.checked_mul(n - index)? / (index + 1)))?
        }
        (_, (n, k)) => (0..k).try_fold(1_u128, |product, index| product.checked_mul(n - index))?,
    };
    result.try_into().ok()
}

fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
