//! Outputs whose squares a float cannot hold.

use crate::support::TestDir;
use serde_json::Value;

const SIZES: [f64; 6] = [1e-280, 1e-200, 1e-155, 1e155, 1e200, 1e280];

fn half_width(estimate: &Value) -> f64 {
    0.5 * (estimate["interval"][1].as_f64().unwrap() - estimate["interval"][0].as_f64().unwrap())
}

#[test]
fn spreads_and_differences_scale_with_the_outputs() {
    let dir = TestDir::new();
    for sampling in ["random", "sobol"] {
        let figures = |size: f64| {
            let code = format!("x = gauss(m, m) * {size:e}; x, x if random() < m / 3 else None");
            let json = dir.json(&format!("eval '{code}' --sweep m=1,2 --sampling {sampling} -n 3000 --seed 1"));
            let of = |output: &Value| {
                [output["sd"].as_f64().unwrap(), half_width(output), half_width(&output["difference"])]
            };
            json["runs"][1]["outputs"].as_array().unwrap().iter().flat_map(of).map(|figure| figure / size).collect()
        };
        let ordinary: Vec<f64> = figures(1.0);
        for size in SIZES {
            let found: Vec<f64> = figures(size);
            assert!(found.iter().zip(&ordinary).all(|(a, b)| (a / b - 1.0).abs() < 1e-9), "{size:e} {found:?}");
        }
    }
}

#[test]
fn a_relative_precision_stops_where_it_does_at_ordinary_sizes() {
    let dir = TestDir::new();
    let trials = |size: f64| {
        let words = format!("eval 'gauss(1, 1) * {size:e}' --relative-precision 2% --min-trials 1 -n 1M --seed 1");
        dir.json(&words)["trials"].as_u64().unwrap()
    };
    assert_eq!(SIZES.map(trials), [trials(1.0); 6]);
}

#[test]
fn threads_and_resuming_give_one_answer() {
    let dir = TestDir::new();
    for size in SIZES {
        let batch = format!("eval 'gauss(1, 1) * {size:e}' --seed 1");
        dir.text(&format!("{batch} -n 777 --threads 1 --save run.json --force"));
        assert_eq!(dir.json("resume run.json -n 5000"), dir.json(&format!("{batch} -n 5000 --threads 3")));
    }
}
