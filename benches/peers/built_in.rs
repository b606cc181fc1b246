//! The two built-in games, beside tuned programs.

use crate::games::{on_engine, plain_darts, plain_skeeball};
use crate::peer::{Answer, julia, python};
use crate::support::{Contender, is_wanted, race};
use montecarlo::internal::darts::Darts;
use montecarlo::internal::skeeball::Skeeball;
use montecarlo::internal::{Level, raw};

const SKEEBALL: Answer = Answer { mean: 5.170_538, sd: 8.5 };
pub const DARTS: Answer = Answer { mean: 49.733_333, sd: 21.0 };

/// `is_native` says that the level is the CPU's best, which is the only one that Dr.Jit compiles for.
pub fn compare(level: Level, is_native: bool) {
    for (game, answer) in [("skeeball", SKEEBALL), ("darts", DARTS)] {
        let title = format!("games: {game} on {}", level.name());
        if !is_wanted(&title) {
            continue;
        }
        let mut contenders = Vec::from_iter(julia("games.jl", game, level).start("Julia", answer));
        if is_native {
            contenders.extend(python("peer_drjit.py", &[game, "single"], level).start("Dr.Jit", answer));
        }
        contenders.extend(python("peer_numba.py", &[game], level).start("Numba", answer));
        contenders.extend(python("peer_numpy.py", &[game], level).start("NumPy", answer));
        contenders.extend(in_rust(game, level));
        race(&title, 15, contenders);
    }
}

fn in_rust(game: &str, level: Level) -> [Contender<'static>; 3] {
    // A throw takes half a word. Darts take a word for twelve, and the kernel passes over a few.
    let (ours, plain, trials_per_word) = if game == "skeeball" {
        let model = Skeeball::new(Default::default(), level).expect("the default board is valid");
        (on_engine("montecarlo", model, 1 << 29, 1), plain_skeeball("rand + rayon"), 2.0)
    } else {
        (
            on_engine("montecarlo", Darts::new(Default::default(), level), 1 << 25, 1),
            plain_darts("rand + rayon"),
            12.0 / DARTS.mean,
        )
    };
    let trials = (f64::from(1 << 27) * trials_per_word) as u64;
    let limit = Contender::timed("the limit: the generator alone", trials, move || raw::fold_words(level, 1, 1 << 27));
    [plain, ours, limit]
}
