//! Spreads whose squares a float cannot hold, as for outcomes of 10^-200 or 10^200.

/// A smaller sum of squares has lost digits to underflow, or would once it is divided by a count.
pub(crate) const LEAST_SQUARES: f64 = 1e-290;
/// 2^600.
const RESCALING: f64 = f64::from_bits((1_023 + 600) << 52);

/// What to multiply numbers of this size by before squaring them. It is a power of two, so it changes
/// no digit, and it is 1 for ordinary sizes.
pub(crate) fn scale_for(size: f64) -> f64 {
    if size > 1e100 {
        1.0 / RESCALING
    } else if size > 0.0 && size < 1e-100 {
        RESCALING
    } else {
        1.0
    }
}

/// The sample variance of outcomes that were multiplied by `scale`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub variance: f64,
    pub scale: f64,
}

impl Spread {
    pub fn unscaled(variance: f64) -> Self {
        Self { variance, scale: 1.0 }
    }

    pub fn std_dev(self) -> f64 {
        self.variance.sqrt() / self.scale
    }

    pub fn standard_error(self, count: u64) -> f64 {
        (self.variance / count as f64).sqrt() / self.scale
    }
}
