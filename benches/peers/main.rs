//! The games and the models on one core, beside other tools: `cargo bench --bench peers`.
//!
//! Words after `--`, such as `games`, `models`, `everyday` or `avx2`, pick some of the races. `JULIA`, `PYTHON`,
//! `MONTECARLO` and `EARLIER` name the programs to use.

mod built_in;
mod earlier;
mod everyday;
#[path = "../support/games.rs"]
mod games;
mod models;
mod peer;
#[path = "../support/mod.rs"]
mod support;

use montecarlo::internal::Level;

fn main() {
    let best = Level::best();
    for level in games::levels().into_iter().filter(|level| level.name() != "baseline") {
        built_in::compare(level, level.name() == best.name());
        models::compare(level, level.name() == best.name());
        earlier::compare(level);
    }
    everyday::compare(best);
    models::compare_reference(best);
}
