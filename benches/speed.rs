//! The generator, the kernels and the engine, each beside a plain Rust peer: `cargo bench`.

#[path = "support/games.rs"]
mod games;
mod support;

use games::{first_hoop, levels, on_engine, plain, plain_darts, plain_skeeball};
use montecarlo::internal::darts::{self, Darts};
use montecarlo::internal::skeeball::{Aim, Board, Hoop, Settings, Skeeball};
use montecarlo::internal::{Level, raw};
use montecarlo::{Model, Outcome, Record, Simulation, Stream, Tally};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;
use rayon::prelude::*;
use support::{Contender, race};

const ROUNDS: usize = 15;

fn main() {
    let scalar = Contender::timed("rand_xoshiro", 1 << 25, || {
        let mut stream = raw::stream(1, 0, 0);
        (0..1 << 25).fold(0, |folded, _| folded ^ stream.next_u64())
    });
    let vector = |level: Level| Contender::timed(level.name(), 1 << 27, move || raw::fold_words(level, 1, 1 << 27));
    race("generator: 64-bit words", ROUNDS, [scalar].into_iter().chain(levels().into_iter().map(vector)).collect());

    kernel("skeeball: throws", plain_skeeball("plain rand"), 1 << 28, |level| skeeball(Settings::default(), level));
    kernel("darts: games", plain_darts("plain rand"), 1 << 24, |level| Darts::new(darts::Settings::default(), level));
    let aim = Aim { x: 24.0, y: 30.0, spread: 10.0 };
    kernel("aimed: throws", plain_aimed(aim), 1 << 23, |level| {
        skeeball(Settings { aim: Some(aim), ..Settings::default() }, level)
    });
    race("hoops: throws times hoops", 5, [4, 16, 64, 256].map(scattered_hoops).into());

    closure("closure: a yes or no", |rng| rng.random::<f64>().powi(2) + rng.random::<f64>().powi(2) < 1.0);
    closure("closure: a real number", |rng| rng.sample::<f64, _>(StandardNormal).max(0.0));
    closure("closure: an integer", |rng| rng.random_range(1..=6_i32) + rng.random_range(1..=6));

    let threads = |threads| {
        on_engine(format!("{threads} threads"), skeeball(Settings::default(), Level::best()), 1 << 30, threads)
    };
    race("engine: throws", ROUNDS, [1, 2, 16].map(threads).into());
}

fn skeeball(settings: Settings, level: Level) -> Skeeball {
    Skeeball::new(settings, level).expect("the settings are valid")
}

/// One thread on each level, against a peer.
fn kernel<M: Model>(title: &str, peer: Contender<'_>, trials: u64, model: impl Fn(Level) -> M) {
    let ours = levels().into_iter().map(|level| on_engine(level.name(), model(level), trials, 1));
    race(title, ROUNDS, [peer].into_iter().chain(ours).collect());
}

fn plain_aimed(aim: Aim) -> Contender<'static> {
    let board = Board::default();
    plain("plain rand_distr", 1 << 21, move |rng| {
        let [x, y] = [aim.x, aim.y].map(|centre| centre + aim.spread * rng.sample::<f64, _>(StandardNormal));
        if (0.0..=board.width).contains(&x) && (0.0..=board.height).contains(&y) { first_hoop(&board, x, y) } else { 0 }
    })
}

/// The rate times the hoops holds steady if time grows in proportion to them.
fn scattered_hoops(count: u32) -> Contender<'static> {
    let mut rng = raw::stream(1, 0, 0);
    let hoop = |points| Hoop { points, x: rng.random_range(0.0..48.0), y: rng.random_range(0.0..60.0), radius: 2.0 };
    let board = Board { hoops: (1..=count).map(hoop).collect(), ..Board::default() };
    let model = skeeball(Settings { board, ..Settings::default() }, Level::best());
    let simulation = Simulation::new(model).seed(1).trials((1 << 30) / u64::from(count)).threads(1);
    Contender::timed(format!("{count} hoops"), 1 << 30, move || simulation.run().expect("the options are valid"))
}

/// The same closure and tally on all cores, in a hand-written rayon loop and on the engine.
fn closure<O: Outcome>(title: &str, trial: impl Fn(&mut Stream) -> O + Copy + Sync) {
    const TRIALS: u64 = 1 << 27;
    const PIECE: u64 = 1 << 20;
    let by_hand = Contender::timed("hand-written rayon", TRIALS, || {
        let piece = |index| {
            let (mut rng, mut tally) = (raw::stream(1, index, 0), O::empty_tally());
            (0..PIECE).for_each(|_| tally.record(trial(&mut rng)));
            tally
        };
        (0..TRIALS / PIECE).into_par_iter().map(piece).reduce_with(|mut a, b| {
            a.merge(&b);
            a
        })
    });
    let simulation = Simulation::from_fn(trial).seed(1).trials(TRIALS);
    let engine = Contender::timed("engine", TRIALS, || simulation.run().expect("the options are valid"));
    race(title, 2 * ROUNDS + 1, vec![by_hand, engine]);
}
