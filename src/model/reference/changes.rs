//! The meanings that differ from those of release 1.0, and a record of which of them a thread has met.
//!
//! A saved run of that release may go on only if its trials meet none.

use std::cell::Cell;

/// Something to which release 1.0 gave a wrong meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// A set of whole numbers went in the order of insertion.
    SetOrder,
    /// NumPy's booleans were Python's.
    NumpyBoolean,
    /// A logarithm or a power could fall on the wrong side of a whole number.
    Logarithm,
    /// Numbers with a correlation of 1 differed in their last digits.
    PerfectCorrelation,
    /// A truncated distribution could have only a few values.
    NarrowTruncation,
}

thread_local! {
    /// A bit for each change.
    static MET: Cell<u8> = const { Cell::new(0) };
}

impl Change {
    const ALL: [Self; 5] =
        [Self::SetOrder, Self::NumpyBoolean, Self::Logarithm, Self::PerfectCorrelation, Self::NarrowTruncation];

    /// Names it in a message, as in "the model depends on ...".
    pub fn phrase(self) -> &'static str {
        match self {
            Self::SetOrder => "the order of a set of whole numbers",
            Self::NumpyBoolean => "`~`, `+` or `is` on NumPy's booleans",
            Self::Logarithm => "a logarithm or power that is all but a whole number",
            Self::PerfectCorrelation => "a correlation of 1 or -1",
            Self::NarrowTruncation => "a very narrow truncation",
        }
    }

    /// Notes that the result at hand differs from the release's, or may.
    #[cold]
    pub(super) fn mark(self) {
        MET.set(MET.get() | 1 << self as u8);
    }

    /// Gives the changes that the reference meets on this thread during `run`. No outer call learns of them.
    pub fn met_during<T>(run: impl FnOnce() -> T) -> (T, Vec<Self>) {
        let outer = MET.replace(0);
        let result = run();
        let met = MET.replace(outer);
        (result, Self::ALL.into_iter().filter(|&change| met >> change as u8 & 1 == 1).collect())
    }
}
