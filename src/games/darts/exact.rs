//! The exact distribution of a game's length, from its Markov chain.

use super::Settings;
use super::rules::{BEST_DART, VALUES};

/// Scores and lengths less likely than this are dropped. No run of 10^15 games meets one.
const NEGLIGIBLE: f64 = 1e-32;

/// The chance that a game takes 0 throws, 1 throw, and so on. Longer games are negligible.
pub fn exact_distribution(settings: Settings) -> Vec<f64> {
    let dart = 1.0 / f64::from(VALUES);
    // From any score up to 20 exactly one dart wins and none leaves that range, so those scores are
    // one state. `scored[i]` is the chance of being above it, having scored `least + i`.
    let to_end_game = usize::from(settings.start().saturating_sub(BEST_DART));
    let mut scored = vec![1.0];
    let mut least = 0;
    let mut end_game = 0.0;
    let mut scratch = Vec::new();
    let mut lengths = vec![0.0];
    loop {
        end_game += scored.drain(scored.len().min(to_end_game - least)..).sum::<f64>();
        if scored.is_empty() && end_game < NEGLIGIBLE {
            return lengths;
        }
        lengths.push(end_game * dart);
        end_game -= end_game * dart;
        if !scored.is_empty() {
            throw_dart(&mut scored, &mut scratch);
            let dropped = scored.iter().take_while(|&&chance| chance < NEGLIGIBLE).count();
            scored.drain(..dropped);
            least = (least + dropped).min(to_end_game);
            while scored.pop_if(|chance| *chance < NEGLIGIBLE).is_some() {}
        }
    }
}

/// Spreads each chance over the next 21 totals, as sums of three and then sums of seven of those.
/// A running sum would be quicker, but its subtractions would ruin the small chances.
fn throw_dart(scored: &mut Vec<f64>, threes: &mut Vec<f64>) {
    const PADDING: [f64; BEST_DART as usize] = [0.0; BEST_DART as usize];
    scored.splice(..0, PADDING);
    scored.extend(PADDING);
    threes.clear();
    threes.extend(scored.windows(3).map(|w| w[0] + w[1] + w[2]));
    scored.clear();
    let dart = 1.0 / f64::from(VALUES);
    scored.extend(threes.windows(19).map(|w| (w[0] + w[3] + w[6] + w[9] + w[12] + w[15] + w[18]) * dart));
}
