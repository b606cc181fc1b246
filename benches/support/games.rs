//! The games on the engine, and as plain `rand` loops.

use crate::support::Contender;
use montecarlo::internal::Level;
use montecarlo::internal::skeeball::Board;
use montecarlo::{Model, Simulation};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

/// One level for each name.
pub fn levels() -> Vec<Level> {
    let mut levels: Vec<Level> = Level::available().collect();
    levels.dedup_by_key(|level| level.name());
    levels
}

pub fn on_engine<'a>(name: impl Into<String>, model: impl Model + 'a, trials: u64, threads: usize) -> Contender<'a> {
    let simulation = Simulation::new(model).seed(1).trials(trials).threads(threads);
    Contender::timed(name, trials, move || simulation.run().expect("the options are valid"))
}

/// Counts a trial's outcomes, which are below 4,096, on rayon with one thread.
pub fn plain<'a>(
    name: &str,
    trials: u64,
    trial: impl Fn(&mut Xoshiro256PlusPlus) -> usize + Sync + 'a,
) -> Contender<'a> {
    const PIECES: u64 = 4;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread can be started");
    Contender::timed(name, trials, move || {
        let piece = |seed| {
            let (mut rng, mut counts) = (Xoshiro256PlusPlus::seed_from_u64(seed), vec![0_u64; 4_096]);
            (0..trials / PIECES).for_each(|_| counts[trial(&mut rng)] += 1);
            counts
        };
        pool.install(|| (0..PIECES).into_par_iter().map(piece).collect::<Vec<_>>())
    })
}

pub fn plain_skeeball<'a>(name: &str) -> Contender<'a> {
    let board = Board::default();
    plain(name, 1 << 22, move |rng| {
        first_hoop(&board, rng.random::<f64>() * board.width, rng.random::<f64>() * board.height)
    })
}

/// From 1, or 0 for none.
pub fn first_hoop(board: &Board, x: f64, y: f64) -> usize {
    let holder = board.hoops.iter().position(|hoop| (x - hoop.x).powi(2) + (y - hoop.y).powi(2) <= hoop.radius.powi(2));
    holder.map_or(0, |index| index + 1)
}

pub fn plain_darts<'a>(name: &str) -> Contender<'a> {
    plain(name, 1 << 19, |rng| {
        let (mut score, mut throws) = (301_u32, 0);
        while score > 0 {
            score = score.checked_sub(rng.random_range(0..=20)).unwrap_or(score);
            throws += 1;
        }
        throws
    })
}
