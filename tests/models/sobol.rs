//! Models under Sobol sampling.

use crate::snippet;
use montecarlo::internal::model::{Comparison, Program, ProgramModel, Row, Summary, Tier};
use montecarlo::internal::{Level, Sampling};
use montecarlo::{Confidence, Estimate, Run, Simulation};

/// A smooth number, a chance, a number that is often left out, a label, and a number with few values.
const EVERY_KIND: &str = "x, y = random.random(), random.random()
exp(x + y), x * x + y * y < 1, x if x < y else None, 'near' if x + y < 0.7 else 'far', int(3 * x * y)";
/// Its trials end at different visits, and a few draw past the last dimension.
const LOOPING: &str = "total = draws = 0
while total < 1:
    total += random.random() * (0.003 if draws == 0 or total < 0.0003 else 1)
    draws += 1
for _ in range(600 * (total > 1.9)):
    total += gauss(0, 1)
total, draws";

fn model_on(tier: Tier, level: Level, code: &str) -> ProgramModel {
    ProgramModel::new(Program::compile(&snippet(code), tier).unwrap(), level).with_sampling(Sampling::Sobol)
}

fn model_of(code: &str) -> ProgramModel {
    model_on(Tier::Auto, Level::best(), code)
}

fn summaries(model: &ProgramModel, seed: u64, trials: u64) -> Vec<Summary> {
    let run = Simulation::new(model).seed(seed).trials(trials).threads(1).run().unwrap();
    assert!(model.could_give(run.tally(), 0..trials));
    model.summaries(run.tally(), Confidence::default(), &[]).unwrap()
}

fn rows(model: &Comparison, seed: u64, trials: u64) -> Vec<Vec<Row>> {
    let run = Simulation::new(model).seed(seed).trials(trials).threads(1).run().unwrap();
    assert!(model.could_give(run.tally(), 0..trials));
    model.summaries(run.tally(), Confidence::default(), &[]).unwrap()
}

fn first_outcome(summary: &Summary) -> Estimate {
    summary.outcomes.as_ref().unwrap()[0].probability
}

/// Of 400 intervals at 95%, at least 380 should cover, give or take 4.4. They must also be narrower than random ones.
#[track_caller]
fn assert_cover<const N: usize>(exact: [f64; N], estimates: impl Fn(u64) -> [Estimate; N]) {
    let runs: Vec<_> = (0..400).map(estimates).collect();
    for (index, exact) in exact.into_iter().enumerate() {
        let covered = runs.iter().filter(|run| run[index].covers(exact)).count();
        let gain = runs.iter().map(|run| run[index].sobol_gain().unwrap()).sum::<f64>() / 400.0;
        assert!(covered >= 367 && gain > 2.0, "estimate {index}: {covered} of 400, gain {gain}");
    }
}

#[test]
fn every_kind_of_estimate_covers() {
    let (model, quarter) = (model_of(EVERY_KIND), std::f64::consts::FRAC_PI_4);
    let exact = [(1_f64.exp() - 1.0).powi(2), quarter, 1.0 - quarter, 1.0 / 3.0, 0.755, (1.0 + 3_f64.ln()) / 3.0];
    assert_cover(exact, |seed| {
        let found = summaries(&model, seed, 2_048);
        let mean = |output: usize| found[output].estimate.unwrap();
        [mean(0), mean(1), first_outcome(&found[1]), mean(2), first_outcome(&found[3]), first_outcome(&found[4])]
    });
}

#[test]
fn paired_differences_cover() {
    let row = |limit: f64| {
        let outputs = format!("s < {limit}, exp(s) * {limit}, s if s < {limit} else None, 'a' if s < {limit} else 'b'");
        model_of(&format!("s = random.random() + random.random()\n{outputs}"))
    };
    let model = Comparison::new(vec![row(0.7), row(0.9)], false);
    assert_cover([0.16, 0.2 * (1_f64.exp() - 1.0).powi(2), 0.4 / 3.0, 0.16], |seed| {
        let row = &rows(&model, seed, 4_096)[1];
        let difference = |output: usize| row[output].difference.unwrap();
        [difference(0), difference(1), difference(2), row[3].label_differences[0].1]
    });
}

#[test]
fn a_rare_step_is_covered_in_a_mean_and_in_a_difference() {
    // The replicates expect 1.024 and 2.048 steps each, so most have the same number.
    let row = |chance: f64| model_of(&format!("gauss(10, 1) * (1 + {chance}) + (100 if random() < {chance} else 0)"));
    let model = Comparison::new(vec![row(0.008), row(0.016)], false);
    let mut covered = [0; 2];
    for seed in 0..200 {
        let row = &rows(&model, seed, 4_096)[1][0];
        covered[0] += u32::from(row.summary.estimate.unwrap().covers(11.76));
        covered[1] += u32::from(row.difference.unwrap().covers(0.88));
    }
    assert!(covered.iter().all(|&covered| covered >= 188), "{covered:?}");
}

#[test]
fn a_small_smooth_difference_keeps_its_gain() {
    let model = Comparison::new(["1", "1.001"].map(|rate| model_of(&format!("exp({rate} * random())"))).into(), false);
    assert!(rows(&model, 1, 16_384)[1][0].difference.unwrap().sobol_gain() > Some(300.0));
}

#[test]
fn no_hits_and_equal_replicates_claim_no_certainty() {
    let model =
        Comparison::new(["1e-9", "0.25", "0.25"].map(|p| model_of(&format!("random.random() < {p}"))).into(), false);
    for row in rows(&model, 1, 4_096).concat() {
        for estimate in row.difference.into_iter().chain(row.summary.estimate) {
            assert!((1.9..6.0).contains(&(estimate.half_width().unwrap() * 4_096.0)), "{estimate}");
        }
    }
}

#[test]
fn a_row_of_a_comparison_is_the_plain_run() {
    let models = [EVERY_KIND, LOOPING, "sum(dice(3, 6))"].map(model_of);
    let rows = rows(&Comparison::new(models.to_vec(), true), 5, 8_192);
    for (model, row) in models.iter().zip(rows) {
        assert_eq!(row.into_iter().map(|output| output.summary).collect::<Vec<_>>(), summaries(model, 5, 8_192));
    }
}

#[test]
fn tiers_levels_threads_and_shards_give_one_answer() {
    for code in [EVERY_KIND, LOOPING] {
        let simulation = |model| Simulation::new(model).seed(3).trials(16_384);
        let whole = simulation(model_on(Tier::Reference, Level::best(), code)).threads(1).run().unwrap();
        for level in Level::available() {
            assert_eq!(simulation(model_on(Tier::Auto, level, code)).threads(3).run().unwrap().tally(), whole.tally());
        }
        let shards = (0..7).map(|index| simulation(model_of(code)).shard(index, 7).run().unwrap());
        assert_eq!(Run::merge(shards).unwrap().tally(), whole.tally());
        let short = simulation(model_of(code)).trials(64).run().unwrap();
        assert_eq!(simulation(model_of(code)).resume(short).run().unwrap().tally(), whole.tally());
    }
}

#[test]
fn a_tally_of_random_trials_is_not_taken_for_one_of_sobol_points() {
    let (sobol, random) = (model_of(EVERY_KIND), model_of(EVERY_KIND).with_sampling(Sampling::Random));
    let tally = |model: &ProgramModel| Simulation::new(model).seed(1).trials(64).run().unwrap().tally().clone();
    assert!(!sobol.could_give(&tally(&random), 0..64) && !random.could_give(&tally(&sobol), 0..64));
}
