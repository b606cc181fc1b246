//! Comparisons of models, and their sensitivity.

use crate::model_outputs::{MIXED, Unjoined, model_of, summaries};
use montecarlo::internal::model::{Compared, Comparison, Failed, Influence, Row, Sensitivity};
use montecarlo::{Confidence, Simulation};

const ISHIGAMI: &str = "
a, b, c = uniform(-pi, pi), uniform(-pi, pi), uniform(-pi, pi)
1e9 + sin(a) + 7 * sin(b) ** 2 + 0.1 * c ** 4 * sin(a)";
const FIRST_ORDER: [f64; 3] = [0.313_905, 0.442_411, 0.0];
const TOTAL: [f64; 3] = [0.557_589, 0.442_411, 0.243_684];

fn comparison(codes: &[&str], keeps_quantiles: bool) -> Comparison {
    Comparison::new(codes.iter().map(|code| model_of(code)).collect(), keeps_quantiles)
}

fn rows(model: &Comparison, seed: u64, trials: u64, confidence: Confidence) -> Vec<Vec<Row>> {
    let run = Simulation::new(model).seed(seed).trials(trials).threads(1).run().unwrap();
    assert!(model.could_give(run.tally(), 0..trials));
    model.summaries(run.tally(), confidence, &[50.0, 97.5]).unwrap()
}

fn influences(model: &Sensitivity, seed: u64, trials: u64) -> Vec<Influence> {
    let run = Simulation::new(model).seed(seed).trials(trials).threads(1).run().unwrap();
    assert!(model.could_give(run.tally(), 0..trials));
    model.influences(run.tally(), 0, Confidence::default()).unwrap()
}

#[test]
fn each_row_is_the_plain_run_to_the_last_bit() {
    let codes = [MIXED, &MIXED.replace('5', "5.5").replace("> 2", "> 1")];
    for (code, row) in codes.iter().zip(rows(&comparison(&codes, true), 1, 9_001, Confidence::new(0.999).unwrap())) {
        assert!(row.into_iter().map(|output| output.summary).eq(summaries(code, 9_001)));
    }
}

#[test]
fn joining_and_saving_never_show() {
    let model = comparison(&[MIXED, &MIXED.replace("> 2", "> 1").replace("% 2", "% 3 % 2"), "random()"], false);
    let run = Simulation::new(&model).seed(1).trials(5_003).threads(3).run().unwrap();
    assert_eq!(run.tally(), Simulation::new(Unjoined(&model)).seed(1).trials(5_003).run().unwrap().tally());
    assert_eq!(run.tally(), &serde_json::from_str::<Compared>(&serde_json::to_string(run.tally()).unwrap()).unwrap());

    let model = Sensitivity::new(model_of(MIXED));
    let run = Simulation::new(&model).seed(1).trials(5_003).threads(3).run().unwrap();
    assert_eq!(run.tally(), Simulation::new(Unjoined(&model)).seed(1).trials(5_003).run().unwrap().tally());
    assert_eq!(&run.tally().outputs, Simulation::new(model_of(MIXED)).seed(1).trials(5_003).run().unwrap().tally());
    let why_not = [3, 4].map(|output| model.influences(run.tally(), output, run.confidence()).unwrap_err());
    assert_eq!(why_not, ["is text", "is None in some trials"]);
}

/// `cargo test --test library model_studies -- --nocapture` prints the rates.
#[test]
fn paired_intervals_cover() {
    let model = |limit: f64| {
        format!(
            "u = random()\nwon = 'yes' if u < {limit} else 'no'\n\
             u < {limit}, u < {limit} / 100, u * u * {limit}, u if u < {limit} else None, won, won if u > {limit} - 0.4 else None"
        )
    };
    let (model, truths) =
        (comparison(&[&model(0.5), &model(0.6)], false), [0.1, 0.001, 0.1 / 3.0, 0.05, 0.1, 0.5 - 0.4 / 0.9]);
    let mut covered = [0; 6];
    for seed in 0..1_000 {
        for ((row, truth), covered) in
            rows(&model, seed, 512, Confidence::default())[1].iter().zip(truths).zip(&mut covered)
        {
            *covered += u32::from(row.difference.unwrap_or_else(|| row.label_differences[1].1).covers(truth));
        }
    }
    println!("of 1,000 paired intervals: {covered:?}");
    // The second is rare, and so has a cautious interval.
    assert!((0..6).all(|case| covered[case] >= 930 && (covered[case] <= 975 || case == 1)), "{covered:?}");
}

#[test]
fn pairing_narrows_the_interval() {
    let rows = rows(&comparison(&["normal(0, 1)", "normal(0.5, 1.01)"], false), 1, 2_000, Confidence::default());
    assert!(
        rows[1][0].difference.unwrap().half_width().unwrap()
            < 0.02 * rows[1][0].summary.estimate.unwrap().half_width().unwrap()
    );
}

#[test]
fn rounding_is_no_difference() {
    let rows = rows(&comparison(&["random() + 0.1 + 0.2", "random() + 0.3"], false), 1, 50_000, Confidence::default());
    assert!(rows[1][0].difference.is_some_and(|difference| difference.value() != 0.0 && difference.covers(0.0)));
}

#[test]
fn the_lowest_failing_trial_is_named_with_its_row() {
    let model = comparison(&["1 / randint(0, 5000)", "1 / randint(0, 200)", "1 / randint(0, 200)"], false);
    let alone = Simulation::new(&model.rows()[1]).seed(1).trials(100_000).run().unwrap_err();
    for threads in [1, 4] {
        let error = Simulation::new(&model).seed(1).trials(100_000).threads(threads).run().unwrap_err();
        assert_eq!(Failed::of(&error), Some(Failed { row: Some(1), ..Failed::of(&alone).unwrap() }));
    }
}

#[test]
fn ishigami_has_its_known_indices_with_honest_intervals() {
    let (model, mut covered) = (Sensitivity::new(model_of(ISHIGAMI)), [0; 6]);
    for (input, Influence { first_order, total }) in influences(&model, 1, 100_000).into_iter().enumerate() {
        assert!(
            (first_order.value() - FIRST_ORDER[input]).abs() < 0.012 && (total.value() - TOTAL[input]).abs() < 0.012
        );
    }
    for seed in 0..300 {
        for (input, Influence { first_order, total }) in influences(&model, seed, 1_024).into_iter().enumerate() {
            assert!(first_order.value() >= 0.0);
            covered[input] += u32::from(first_order.covers(FIRST_ORDER[input]));
            covered[3 + input] += u32::from(total.covers(TOTAL[input]));
        }
    }
    println!("of 300 intervals of indices: {covered:?}");
    assert!(covered.iter().all(|covered| (273..=297).contains(covered)), "{covered:?}");
}

#[test]
fn correlated_inputs_count_as_one() {
    let model =
        Sensitivity::new(model_of("u, v = correlated(0.6)\nnormal(0, 1, at=u) + normal(0, 1, at=v) + normal(0, 1e-9)"));
    let [both, other] = influences(&model, 1, 2_000)[..] else { panic!() };
    assert!(both.total.value() > 0.999 && other.total.value() < 1e-15);
}
