//! Outputs that are ranked against another.

use crate::model_outputs::{Unjoined, model_of};
use montecarlo::internal::model::{Driver, ProgramModel};
use montecarlo::{Confidence, Simulation};

/// The parts have these variances.
const PARTS: &str = "
a = 1e6 + gauss(0, 2)
b = uniform(0, 12) if random() < 0.1 else 0
c = -expovariate(1)
d = random() < 0.5
{'total': a + b + c + d, 'a': a, 'b': b, 'c': c, 'd': d}";
const VARIANCES: [(&str, f64); 4] = [("a", 4.0), ("b", 4.44), ("c", 1.0), ("d", 0.25)];

fn drivers(model: &ProgramModel, seed: u64, trials: u64) -> Vec<Driver> {
    let run = Simulation::new(model).seed(seed).trials(trials).threads(1).run().unwrap();
    assert!(model.could_give(run.tally(), 0..trials));
    model.drivers(run.tally(), Confidence::default())
}

#[test]
fn the_shares_of_a_total_sum_to_one_and_are_ranked() {
    let drivers = drivers(&model_of(PARTS).with_drivers_of(Some(0)), 1, 20_000);
    assert_eq!(Vec::from_iter(drivers.iter().map(|driver| &driver.output)), ["b", "a", "c", "d"]);
    assert!((drivers.iter().map(|driver| driver.share.value()).sum::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn opposite_constant_and_missing_outputs() {
    let code = "x = random()\n{'y': x, 'same': 7, 'less': -3 * x, 'some': 2 * x if x < 0.5 else None, 'text': 'a'}";
    let figures = drivers(&model_of(code).with_drivers_of(Some(0)), 1, 1_000)
        .into_iter()
        .map(|driver| format!("{} {:.6} {:.6}", driver.output, driver.correlation.value(), driver.share.value()));
    let mut figures: Vec<_> = figures.collect();
    figures[..2].sort();
    assert_eq!(figures, ["less -1.000000 -3.000000", "some 1.000000 2.000000", "same NaN 0.000000"]);
}

#[test]
fn joining_and_threads_never_show() {
    let model = model_of(PARTS).with_drivers_of(Some(0));
    let run = Simulation::new(&model).seed(1).trials(5_003).threads(3).run().unwrap();
    assert_eq!(run.tally(), Simulation::new(Unjoined(&model)).seed(1).trials(5_003).run().unwrap().tally());
}

/// `cargo test --test library model_drivers -- --nocapture` prints the rates.
#[test]
fn intervals_cover() {
    let (model, total) = (model_of(PARTS).with_drivers_of(Some(0)), VARIANCES.iter().map(|part| part.1).sum::<f64>());
    let mut covered = [[0; 2]; 4];
    for seed in 0..1_000 {
        for Driver { output, correlation, share } in drivers(&model, seed, 1_024) {
            let part = VARIANCES.iter().position(|part| part.0 == output).unwrap();
            let truth = VARIANCES[part].1 / total;
            covered[part][0] += u32::from(correlation.covers(truth.sqrt()));
            covered[part][1] += u32::from(share.covers(truth));
        }
    }
    println!("of 1,000 intervals of a correlation and of a share: {covered:?}");
    assert!(covered.as_flattened().iter().all(|count| (925..=975).contains(count)), "{covered:?}");
}
