//! `--sampling`

use crate::random::Sampling;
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
