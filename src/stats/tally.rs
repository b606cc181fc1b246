//! The traits that tie outcomes to tallies.

use super::{Confidence, Estimate};
use crate::Error;

/// A summary of trials that can be joined to the summary of the trials after them.
///
/// The engine tallies each chunk apart and merges the tallies in one fixed order, so `merge` may
/// round floats, and may depend on order. To save runs, derive serde's traits as well.
/// Tuples of up to six tallies, and arrays of tallies, are tallies too.
pub trait Tally: Clone + Send + Sync {
    /// Adds the trials of `later`, which come after those of `self`.
    fn merge(&mut self, later: &Self);

    /// The estimates that a [precision](crate::Simulation::precision) must hold for.
    /// It is called on the empty tally too. While the list is empty, the run goes on.
    ///
    /// # Errors
    /// An error ends the run. The default is [`Error::NoEstimates`], so a tally without this method
    /// cannot be run to a precision, except in a tuple beside one that has it.
    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        let _ = confidence;
        Err(Error::NoEstimates)
    }

    /// As [`estimates`](Self::estimates), for a precision on one name. A name that the tally can
    /// never have is an [`Error::InvalidOption`].
    #[doc(hidden)]
    fn estimates_named(&self, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        let _ = confidence;
        Err(Error::invalid("precision", format!("there is no estimate named {name:?}; leave the name out")))
    }
}

/// The estimates of those parts that offer any.
fn joined(parts: impl IntoIterator<Item = Result<Vec<Estimate>, Error>>) -> Result<Vec<Estimate>, Error> {
    let offered = parts.into_iter().filter(|part| !matches!(part, Err(Error::NoEstimates)));
    let offered: Vec<_> = offered.collect::<Result<_, _>>()?;
    if offered.is_empty() { Err(Error::NoEstimates) } else { Ok(offered.concat()) }
}

/// A tally that takes outcomes of type `O` one at a time.
pub trait Record<O>: Tally {
    /// Counts one trial.
    fn record(&mut self, outcome: O);
}

/// What a closure may return to [`Simulation::from_fn`](crate::Simulation::from_fn).
///
/// | Outcome | Tally |
/// |---|---|
/// | `bool` | [`Proportion`](crate::Proportion) |
/// | `f64` | [`Mean`](crate::Mean) |
/// | an integer of up to 64 bits | [`Histogram`](crate::Histogram) |
/// | a tuple or an array of these | a tuple or an array of their tallies |
#[diagnostic::on_unimplemented(
    message = "there is no built-in tally for `{Self}`",
    note = "return a bool, an f64, an integer, or a tuple or array of those; or use `Simulation::with_tally`"
)]
pub trait Outcome: Sized {
    /// The tally for this kind of outcome.
    type Tally: Record<Self>;

    /// That tally, before any trial.
    fn empty_tally() -> Self::Tally;
}

macro_rules! tuples {
    ($(($($index:tt $tally:ident $outcome:ident),+))*) => {$(
        impl<$($tally: Tally),+> Tally for ($($tally,)+) {
            fn merge(&mut self, later: &Self) {
                $(self.$index.merge(&later.$index);)+
            }

            fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
                joined([$(self.$index.estimates(confidence)),+])
            }
        }

        impl<$($outcome, $tally: Record<$outcome>),+> Record<($($outcome,)+)> for ($($tally,)+) {
            #[inline]
            fn record(&mut self, outcome: ($($outcome,)+)) {
                $(self.$index.record(outcome.$index);)+
            }
        }

        impl<$($outcome: Outcome),+> Outcome for ($($outcome,)+) {
            type Tally = ($($outcome::Tally,)+);

            fn empty_tally() -> Self::Tally {
                ($($outcome::empty_tally(),)+)
            }
        }
    )*};
}

tuples! {
    (0 T0 O0, 1 T1 O1)
    (0 T0 O0, 1 T1 O1, 2 T2 O2)
    (0 T0 O0, 1 T1 O1, 2 T2 O2, 3 T3 O3)
    (0 T0 O0, 1 T1 O1, 2 T2 O2, 3 T3 O3, 4 T4 O4)
    (0 T0 O0, 1 T1 O1, 2 T2 O2, 3 T3 O3, 4 T4 O4, 5 T5 O5)
}

impl<T: Tally, const N: usize> Tally for [T; N] {
    fn merge(&mut self, later: &Self) {
        for (tally, later) in self.iter_mut().zip(later) {
            tally.merge(later);
        }
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        joined(self.iter().map(|tally| tally.estimates(confidence)))
    }
}

impl<O, T: Record<O>, const N: usize> Record<[O; N]> for [T; N] {
    #[inline]
    fn record(&mut self, outcomes: [O; N]) {
        for (tally, outcome) in self.iter_mut().zip(outcomes) {
            tally.record(outcome);
        }
    }
}

impl<O: Outcome, const N: usize> Outcome for [O; N] {
    type Tally = [O::Tally; N];

    fn empty_tally() -> Self::Tally {
        std::array::from_fn(|_| O::empty_tally())
    }
}
