//! Lets a message mention an option, which each front end then spells in its own way.
//!
//! Messages are plain strings, as they pass through serde and between MPI ranks. So a mention is written into one
//! between two noncharacters, which Unicode sets aside for such use.

use std::fmt::{self, Display};

const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

/// How a front end writes the option with this name, such as `min_trials`, and its value if one is mentioned.
pub type Spelling = fn(name: &str, value: Option<&str>) -> String;

/// An option, for a format string: `format!("for a long trial, raise {MAX_STEPS}")`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mention(pub &'static str);

macro_rules! mentions {
    ($($constant:ident $name:literal),* $(,)?) => {$(
        #[doc = concat!("The option `", $name, "`.")]
        pub const $constant: Mention = Mention($name);
    )*};
}

mentions! {
    AIM "aim", ALLOW_PARTIAL "allow_partial", CHART "chart", CONVERGENCE "convergence", DRIVERS "drivers",
    FORMAT "format", FRESH_STATE "fresh_state", LOOP "loop", MAX_STEPS "max_steps", MIN_TRIALS "min_trials",
    MODEL "model", MPI "mpi", OUTPUT "output", PLOT "plot", PRECISION "precision",
    QUANTILES "quantiles", RELATIVE_PRECISION "relative_precision", SAMPLES "samples", SAMPLING "sampling",
    SAVE "save", SAVE_EVERY "save_every", SEED "seed", SENSITIVITY "sensitivity", SET "set", SHARD "shard",
    SPREAD "spread", STATS "stats", SWEEP "sweep", TIME_LIMIT "time_limit", TRANSCRIPT "transcript", TRIALS "trials",
}

impl Mention {
    /// The option together with a value.
    pub fn with(self, value: impl Display) -> String {
        format!("{OPEN}{} {value}{CLOSE}", self.0)
    }

    /// The option as a user is to read it.
    pub fn spelt(self, spelling: Spelling) -> String {
        spelling(self.0, None)
    }
}

impl Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{OPEN}{}{CLOSE}", self.0)
    }
}

/// The message as a user is to read it.
pub fn spelt(message: &str, spelling: Spelling) -> String {
    let mut text = String::new();
    for piece in message.split_inclusive(CLOSE) {
        let Some((before, mention)) = piece.strip_suffix(CLOSE).and_then(|piece| piece.rsplit_once(OPEN)) else {
            text += piece;
            continue;
        };
        let (name, value) = mention.split_once(' ').map_or((mention, None), |(name, value)| (name, Some(value)));
        text.extend([before, &spelling(name, value)]);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_front_end_spells_each_mention_and_nothing_else() {
        let keyword: Spelling = |name, value| format!("{name}={}", value.unwrap_or_default());
        let message = format!("{CLOSE}{OPEN} --x: {MIN_TRIALS} or {}.{OPEN}", SWEEP.with("a=1, b=2"));
        assert_eq!(spelt(&message, keyword), format!("{CLOSE}{OPEN} --x: min_trials= or sweep=a=1, b=2.{OPEN}"));
    }
}
