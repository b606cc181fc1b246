//! Seeds in a model. They have no effect, which would be wrong if one were used to get the same numbers twice.

use super::machine::Machine;
use super::value::Value;
use crate::model::diagnostic::{Fallible, Fault, fault};
use crate::model::library::Library;

/// The most seeds of one trial that are kept to compare.
const MOST_SEEDS: usize = 64;

pub fn replayed_seed() -> Fault {
    fault!("the same seed is used twice to get the same numbers again, but a seed has no effect in a model")
        .help("draw the numbers once, keep them in a variable or a list, and pass that to both uses")
}

impl Machine<'_> {
    /// Whether the trial at hand has set one.
    pub fn has_seeded(&self) -> bool {
        !self.seeds.is_empty()
    }

    pub(super) fn note_seed(&mut self, library: Library, seed: &Value) -> Fallible {
        // A generator in place of a seed goes on with its own numbers.
        let seed = seed.given().filter(|seed| !matches!(seed, Value::Library(_)));
        let Some(seed) = seed.map(|seed| (library, seed.fingerprint())) else { return Ok(()) };
        if self.host.draws.is_some() && self.seeds.contains(&seed) {
            return Err(replayed_seed());
        }
        if self.seeds.len() < MOST_SEEDS {
            self.seeds.push(seed);
        }
        Ok(())
    }
}
