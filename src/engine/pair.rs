//! Two closures as one model, which gives both the same luck.

use super::{Chunk, Model, Simulation};
use crate::random::Stream;
use crate::stats::Paired;

/// The [`Model`] that [`Simulation::compare`] makes of two closures.
#[derive(Clone)]
pub struct PairModel<A, B>(A, B);

impl<A, B, X, Y> Model for PairModel<A, B>
where
    A: Fn(&mut Stream) -> X + Sync,
    B: Fn(&mut Stream) -> Y + Sync,
    X: Into<f64>,
    Y: Into<f64>,
{
    type Tally = Paired;

    fn empty_tally(&self) -> Paired {
        Paired::default()
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut Paired) {
        let both = |stream: &mut Stream| {
            let mut luck = stream.fork();
            (self.0(&mut luck.clone()).into(), self.1(&mut luck).into())
        };
        Simulation::with_tally(Paired::default(), both).model.run_chunk(chunk, tally);
    }
}

impl<A, B, X, Y> Simulation<'_, PairModel<A, B>>
where
    A: Fn(&mut Stream) -> X + Sync,
    B: Fn(&mut Stream) -> Y + Sync,
    X: Into<f64>,
    Y: Into<f64>,
{
    /// A simulation whose every trial calls both closures, each on the same random numbers.
    ///
    /// Each returns a `bool`, a float or an integer of up to 32 bits. The more alike they use the
    /// numbers, the narrower is the interval of their [difference](Paired::difference).
    pub fn compare(first: A, second: B) -> Self {
        Self::new(PairModel(first, second))
    }
}
