use crate::support::TestDir;
use serde_json::Value;

fn mean_half_width(json: &Value) -> f64 {
    let interval = &json["mean"]["interval"];
    (interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()) / 2.0
}

#[test]
fn a_minimum_count_holds_a_precision_back_also_after_a_resume() {
    let dir = TestDir::new();
    assert_eq!(dir.json("darts --seed 1 --precision 5 --save hasty.json")["trials"], 4_096);
    let patient = dir.json("darts --seed 1 --precision 5 --min-trials 100k");
    assert!(patient["trials"] == 106_496 && patient["status"] == "converged");
    assert_eq!(
        [dir.json("resume hasty.json --min-trials 100k"), dir.json("report hasty.json")],
        [patient.clone(), patient.clone()]
    );

    let stopped = dir.text("darts --seed 1 --precision 5 --min-trials 100k --time-limit 1ns --save run.json");
    assert!(stopped.contains("±5 throws at 95% confidence with at least 100,000 games"), "{stopped}");
    assert_eq!(dir.json("resume run.json"), patient);
    dir.refuses("resume run.json --min-trials 5k", 2, &["--min-trials", "only be raised"]);
}

#[test]
fn a_minimum_count_that_cannot_apply_is_refused() {
    let dir = TestDir::new();
    dir.text("darts -n 9 --save run.json");
    for words in ["darts", "skeeball -n 9", "resume run.json"] {
        dir.refuses(&format!("{words} --min-trials 5"), 2, &["--min-trials needs --precision"]);
    }
    dir.refuses("darts --precision 1 -n 9999 --min-trials 10k", 2, &["--min-trials", "above the cap"]);
    dir.refuses("skeeball --transcript --min-trials 5", 2, &["--min-trials"]);
}

#[test]
fn a_precision_can_target_the_mean_points() {
    let dir = TestDir::new();
    let direct = dir.json("skeeball --seed 1 --precision mean=0.02");
    assert!(direct["status"] == "converged" && (0.0188..=0.02).contains(&mean_half_width(&direct)));
    let text = dir.text("skeeball --seed 1 --precision mean=2 --save run.json");
    assert!(text.contains("Mean points") && text.contains("±2 points on \"mean\" at 95% confidence"), "{text}");
    dir.text("resume run.json --precision 1.5");
    assert_eq!(dir.json("resume run.json --precision 0.02"), direct);
    dir.refuses("resume run.json --precision mean=0.5", 2, &["finer"]);
    assert_eq!(dir.json("darts --seed 1 --precision mean=0.5"), dir.json("darts --seed 1 --precision 0.5"));
}

#[test]
fn a_name_or_unit_that_the_game_lacks_is_refused() {
    for (words, cause) in [
        ("skeeball --precision median=1", "no \"median\""),
        ("darts --precision sd=1", "no \"sd\""),
        ("skeeball --precision mean=1%", "in points"),
        ("skeeball --precision =0.1", "a name"),
        ("skeeball --precision mean=", "not a number"),
    ] {
        TestDir::new().refuses(words, 2, &["--precision", cause]);
    }
}

/// Every later version must pass this with this very file.
#[test]
fn format_2_opens_and_resumes() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v2-skeeball-unfinished.json", "run.json");
    assert_eq!(dir.json("report run.json")["status"], "time-limit");
    assert_eq!(dir.json("resume run.json"), dir.json("skeeball --precision mean=0.01 --min-trials 20M --seed 7"));
}

#[test]
fn a_relative_precision_is_a_share_of_the_estimate() {
    let dir = TestDir::new();
    for batch in ["darts --relative-precision 0.2%", "skeeball --relative-precision mean=0.002"] {
        let json = dir.json(&format!("{batch} --seed 1"));
        let share = json["mean"]["interval"][1].as_f64().unwrap() / json["mean"]["estimate"].as_f64().unwrap() - 1.0;
        assert!(json["status"] == "converged" && (0.0018..=0.002).contains(&share), "{share}");
    }
    dir.refuses("darts --relative-precision 5", 2, &["1%"]);
}
