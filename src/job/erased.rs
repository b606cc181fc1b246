//! Hides the type of a model's tally, so that the run loop, the store and all else in a job are compiled once.
//!
//! The type is looked up once for each chunk and each merge, which is too seldom to cost anything.

use crate::engine::{Abridge, Staged, WithStages};
use crate::random::Sampling;
use crate::store::typed;
use crate::{Chunk, ChunkSizes, Confidence, Error, Estimate, Model, Tally};
use ciborium::Value as Cbor;
use serde::{Serialize, Serializer};
use std::any::Any;
use std::ops::Range;

const ONE_TYPE: &str = "all the tallies of a job have one type";

/// A model whose tallies can come from a file or from another MPI rank.
pub trait Restorable: Model<Tally: Abridge + Serialize + 'static> + Send + 'static {
    /// Fails, with the reason, if the value does not have a tally's shape.
    fn read_tally(&self, value: &Cbor) -> Result<Self::Tally, String>;

    /// Whether a tally could be that of these trials, counted from 0. Only such a tally may be used.
    fn could_give(&self, tally: &Self::Tally, trials: Range<u64>) -> bool;

    /// The same for a tally that was abridged.
    fn could_give_abridged(&self, tally: &Self::Tally, trials: Range<u64>) -> bool {
        self.could_give(tally, trials)
    }
}

pub type AnyModel = Box<dyn Restorable<Tally = AnyTally>>;

pub fn erase(model: impl Restorable) -> AnyModel {
    Box::new(Erased(model))
}

pub struct AnyTally(Box<dyn ErasedTally>);

trait ErasedTally: Any + Send + Sync + erased_serde::Serialize {
    fn copy(&self) -> AnyTally;
    fn abridged_copy(&self) -> AnyTally;
    fn merge_any(&mut self, later: &AnyTally);
    fn all_estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error>;
}

impl<T: Abridge + Serialize + 'static> ErasedTally for T {
    fn copy(&self) -> AnyTally {
        AnyTally(Box::new(self.clone()))
    }

    fn abridged_copy(&self) -> AnyTally {
        AnyTally(Box::new(self.abridged()))
    }

    fn merge_any(&mut self, later: &AnyTally) {
        self.merge(later.get());
    }

    fn all_estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.estimates(confidence)
    }
}

impl AnyTally {
    /// `T` must be the tally of the model that made this one.
    pub fn get<T: 'static>(&self) -> &T {
        <dyn Any>::downcast_ref(&*self.0).expect(ONE_TYPE)
    }
}

impl Clone for AnyTally {
    fn clone(&self) -> Self {
        self.0.copy()
    }
}

impl Tally for AnyTally {
    fn merge(&mut self, later: &Self) {
        self.0.merge_any(later);
    }

    fn estimates(&self, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.0.all_estimates(confidence)
    }
}

impl Abridge for AnyTally {
    fn abridged(&self) -> Self {
        self.0.abridged_copy()
    }
}

impl Serialize for AnyTally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize::<dyn erased_serde::Serialize, S>(&*self.0, serializer)
    }
}

struct Erased<M>(M);

impl<M: Restorable> Model for Erased<M> {
    type Tally = AnyTally;

    fn empty_tally(&self) -> AnyTally {
        AnyTally(Box::new(self.0.empty_tally()))
    }

    fn run_chunk(&self, chunk: &Chunk<'_>, tally: &mut AnyTally) {
        self.0.run_chunk(chunk, <dyn Any>::downcast_mut(&mut *tally.0).expect(ONE_TYPE));
    }

    fn chunk_sizes(&self) -> ChunkSizes {
        self.0.chunk_sizes()
    }

    fn sampling(&self) -> Sampling {
        self.0.sampling()
    }

    fn estimates_named(&self, tally: &AnyTally, name: &str, confidence: Confidence) -> Result<Vec<Estimate>, Error> {
        self.0.estimates_named(tally.get(), name, confidence)
    }

    fn joins_chunks(&self) -> bool {
        self.0.joins_chunks()
    }

    fn is_checked(&self) -> bool {
        self.0.is_checked()
    }

    fn check(&self, tally: &AnyTally) -> Result<(), Error> {
        self.0.check(tally.get())
    }
}

impl<M: Restorable> Restorable for Erased<M> {
    fn read_tally(&self, value: &Cbor) -> Result<AnyTally, String> {
        Ok(AnyTally(Box::new(self.0.read_tally(value)?)))
    }

    fn could_give(&self, tally: &AnyTally, trials: Range<u64>) -> bool {
        self.0.could_give(tally.get(), trials)
    }

    fn could_give_abridged(&self, tally: &AnyTally, trials: Range<u64>) -> bool {
        self.0.could_give_abridged(tally.get(), trials)
    }
}

impl Restorable for WithStages<AnyModel> {
    fn read_tally(&self, value: &Cbor) -> Result<Staged<AnyTally>, String> {
        typed::<Staged<Cbor>>(value)?.try_map(|tally| self.0.read_tally(tally))
    }

    fn could_give(&self, tally: &Staged<AnyTally>, trials: Range<u64>) -> bool {
        self.0.could_give(&tally.whole, trials.clone())
            && tally.has_possible_stages(trials, |tally, trials| self.0.could_give_abridged(tally, trials))
    }
}
