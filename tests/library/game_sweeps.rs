//! Sweeps of the built-in games.

use montecarlo::internal::darts::{self, Darts};
use montecarlo::internal::skeeball::{self, Aim, Skeeball};
use montecarlo::internal::sweep::{Scored, Sweep};
use montecarlo::internal::{Level, Sampling};
use montecarlo::{Confidence, Simulation};

/// The game, and its exact mean.
fn skeeball(spread: f64, sampling: Sampling) -> (Skeeball, f64) {
    let settings = skeeball::Settings { aim: Some(Aim { x: 24.0, y: 12.0, spread }), sampling, ..Default::default() };
    let chances = skeeball::exact_probabilities(&settings).unwrap();
    let mean =
        settings.board.row_points().iter().zip(chances).map(|(&points, chance)| f64::from(points) * chance).sum();
    (Skeeball::new(settings, Level::best()).unwrap(), mean)
}

fn darts(start: u64) -> (Darts, f64) {
    let settings = darts::Settings::new(start).unwrap();
    let mean = (0..).zip(darts::exact_distribution(settings)).map(|(throws, chance)| f64::from(throws) * chance).sum();
    (Darts::new(settings, Level::best()), mean)
}

/// The share of 300 seeds whose paired interval holds the true difference, and its width as a share of a row's.
fn coverage<M: Scored>([first, second]: [(M, f64); 2], trials: u64) -> (f64, f64) {
    let (sweep, confidence) = (Sweep(vec![first.0, second.0]), Confidence::default());
    let (mut covered, mut width) = (0.0, 0.0);
    for seed in 0..300 {
        let run = Simulation::new(&sweep).seed(seed).trials(trials).threads(1).run().unwrap();
        let (difference, row) =
            (sweep.difference(run.tally(), 1, confidence), sweep.0[0].mean(&run.tally().rows[0], confidence));
        covered += f64::from(difference.covers(second.1 - first.1));
        width += difference.half_width().unwrap() / row.half_width().unwrap();
    }
    (covered / 300.0, width / 300.0)
}

#[test]
fn each_row_is_the_plain_run() {
    let sweep = Sweep([20, 301].map(|start| darts(start).0).into());
    let run = Simulation::new(&sweep).seed(1).trials(10_000).run().unwrap();
    for (game, row) in sweep.0.iter().zip(&run.tally().rows) {
        assert_eq!(row, Simulation::new(game).seed(1).trials(10_000).run().unwrap().tally());
    }
}

#[test]
fn paired_intervals_cover_and_are_narrow() {
    let throws = |sampling| [4.0, 4.2].map(|spread| skeeball(spread, sampling));
    for (covered, width) in [coverage(throws(Sampling::Random), 35_000), coverage(throws(Sampling::Sobol), 8_192)] {
        assert!((0.91..0.985).contains(&covered) && width < 1.5, "{covered} {width}");
    }
    let (covered, _) = coverage([darts(10), darts(30)], 16_384);
    assert!((0.91..0.995).contains(&covered), "{covered}");
}

#[test]
fn a_single_chunk_gives_a_safe_interval() {
    assert!(coverage([4.0, 4.2].map(|spread| skeeball(spread, Sampling::Random)), 1_000).0 > 0.99);
}
