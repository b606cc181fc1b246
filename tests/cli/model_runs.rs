//! A model has all that the games have: one answer for a seed, precisions, time limits and saved runs.

use crate::support::TestDir;

const MIXED: &str = "eval 'gauss(0, 1), random() < 0.3, choice([None, 1, 2]), choice(\"abc\")' --seed 1";

#[test]
fn a_frequent_value_is_an_exact_percentile_however_the_run_is_split() {
    let dir = TestDir::new();
    let batch = "eval '2_000_123 if random() < 0.9 else lognormvariate(14.5, 1)' --seed 1";
    let whole = dir.json(&format!("{batch} -n 300k --threads 1"));
    assert_eq!(whole["outputs"][0]["quantiles"][4]["interval"], serde_json::json!([2_000_123.0, 2_000_123.0]));
    assert_eq!(dir.json(&format!("{batch} -n 300k --threads 3")), whole);
    for index in 0..3 {
        dir.text(&format!("{batch} -n 300k --shard {index}/3 --save {index}.json"));
    }
    assert_eq!(dir.json("merge 2.json 0.json 1.json"), whole);
    assert!(dir.text(&format!("{batch} -n 70k --save short.json")).contains("2,000,123"));
    assert_eq!(dir.json("resume short.json -n 300k"), whole);
}

#[test]
fn threads_tiers_shards_and_resumes_give_one_answer() {
    let dir = TestDir::new();
    let batch = format!("{MIXED} -n 70001");
    let expected = dir.json(&batch);
    for options in ["--threads 1", "--threads 7", "--simd baseline", "--tier reference"] {
        assert_eq!(dir.json(&format!("{batch} {options}")), expected, "{options}");
    }
    for (index, tier) in ["auto", "reference", "auto"].iter().enumerate() {
        dir.text(&format!("{batch} --shard {index}/3 --tier {tier} --save {index}.json"));
    }
    assert_eq!(dir.json("merge 2.json 0.json 1.json"), expected);
    dir.text(&format!("{MIXED} -n 33333 --save run.json"));
    assert_eq!(dir.json("resume run.json -n 70001"), expected);
}

#[test]
fn a_saved_run_holds_its_source_and_its_percentiles() {
    let dir = TestDir::with_examples(&["cost"]);
    let batch = "run cost.py --set budget=90 --seed 1";
    let [expected, other] =
        ["10,90", "99.5"].map(|percents| dir.json(&format!("{batch} -n 9000 --quantiles {percents}")));
    dir.text(&format!("{batch} -n 5000 --quantiles 10,90 --save run.json"));
    dir.text("run cost.py --set budget=91 --seed 1 -n 9 --save other.json");
    dir.write("cost.py", "edited");
    assert_eq!(dir.json("resume run.json -n 9000"), expected);
    assert_eq!(dir.json("report run.json --quantiles 99.5"), other);
    dir.refuses("merge run.json other.json", 1, &["different settings"]);
    dir.text("darts -n 9 --save darts.json");
    dir.refuses("report darts.json --quantiles 50", 2, &["applies to a model"]);
}

#[test]
fn a_precision_applies_to_one_output_or_to_all() {
    let dir = TestDir::with_examples(&["cost"]);
    let run = |options: &str| dir.json(&format!("run cost.py --seed 1 {options}"));
    let error = |json: &serde_json::Value, output: usize| {
        let ends = [0, 1].map(|end| json["outputs"][output]["interval"][end].as_f64().unwrap());
        (ends[1] - ends[0]) / 2.0
    };
    assert_eq!(run("--precision 5")["trials"], 65_536);
    assert_eq!(run("--precision 5 -n 2000")["status"], "converged");
    assert!((0.45..=0.5).contains(&error(&run("--precision 0.5 --min-trials 1"), 0)));
    assert!((0.009..=0.01).contains(&error(&run("--precision over_budget=1% --min-trials 1"), 1)));
    assert!((0.39..0.44).contains(&error(&run("--relative-precision total=0.5% --min-trials 1"), 0)));
    run("-n 2000 --save run.json");
    assert_eq!(dir.json("resume run.json --precision 5")["trials"], 65_536);
}

#[test]
fn a_time_limit_stops_a_trial_that_never_ends() {
    let dir = TestDir::new();
    let json = dir.json("eval 'while random() < 2: pass\n1' --max-steps 1e15 --time-limit 20ms --plot empty.svg");
    assert!(json["status"] == "time-limit" && json["trials"] == 0 && json["outputs"][0]["estimate"].is_null());
}

#[test]
fn a_model_is_read_as_editors_save_it() {
    let dir = TestDir::new();
    let source = "import random\ndef trial():\n\tбросок = random.randint(1, 6)\n\treturn бросок\n";
    let run = |bytes: Vec<u8>| {
        dir.write("model.py", bytes);
        dir.json("run model.py -n 99 --seed 1")
    };
    let expected = run(source.into());
    assert_eq!(expected["outputs"][0]["name"], "бросок");
    let windows = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(run(windows.encode_utf16().flat_map(u16::to_le_bytes).collect()), expected);
    assert_eq!(run(windows.into()), expected);
}

/// Every later version must pass this with these very files.
#[test]
fn saved_models_and_their_convergence_open_and_resume() {
    let source = "import random\ndef trial(mean):\n    \
        return random.gauss(mean, 1), random.random() < 0.3, random.choice([None, 1, 2]), random.choice('abc')\n";
    for (name, status, count, batch) in [
        ("model-finished", "complete", 50_000, "run model.py --set mean=5 --quantiles 10,90"),
        ("model-convergence-unfinished", "partial", 600, "run model.py --set mean=5 --convergence"),
        ("darts-convergence-unfinished", "partial", 40_000, "darts --start 40 --convergence"),
    ] {
        let dir = TestDir::new();
        dir.write("model.py", source);
        dir.fetch(&format!("tests/fixtures/v1-{name}.json"), "run.json");
        assert_eq!(dir.json("report run.json")["status"], status);
        assert_eq!(dir.json(&format!("resume run.json -n {count}")), dir.json(&format!("{batch} -n {count} --seed 7")));
    }
}
