//! `--sampling`, and the counts that go with it.

use super::console;
use crate::engine::MAX_TRIALS;
use crate::random::Sampling;
use crate::report::numbers::grouped;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Args)]
pub struct SamplingOption {
    /// Where the random numbers come from. `sobol` spreads them evenly, which often needs far fewer trials
    #[arg(long, value_name = "S", ignore_case = true, default_value = "random")]
    #[arg(value_parser = PossibleValuesParser::new(["random", "sobol"]).map(named))]
    pub sampling: Sampling,
}

fn named(name: String) -> Sampling {
    if name.eq_ignore_ascii_case("sobol") { Sampling::Sobol } else { Sampling::Random }
}

/// The count that a run will have, with a notice if it is not the one asked for.
pub fn rounded_count(sampling: Sampling, count: u64, unit: &str, quiet: bool) -> u64 {
    let rounded = sampling.round_up(count);
    // The engine refuses a count that is too large to round.
    if rounded == count || rounded > MAX_TRIALS {
        return count;
    }
    let (from, to) = (grouped(count), grouped(rounded));
    console::notice(quiet, format!("Sobol sampling takes 32 times a power of two, so {from} {unit} become {to}."));
    rounded
}
