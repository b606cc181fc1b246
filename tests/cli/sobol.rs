use crate::support::{TestDir, counts};

const SKEEBALL: &str = "skeeball --sampling sobol --seed 7";

#[test]
fn a_count_is_rounded_up_with_a_notice() {
    let dir = TestDir::new();
    let ran = dir.run(&format!("{SKEEBALL} -n 1e6"));
    assert!(ran.err.contains("1,000,000 throws become 1,048,576"), "{ran:?}");
    assert!(ran.out.contains("1,048,576") && ran.out.contains("Random sampling would need about"), "{ran:?}");
    assert_eq!(dir.run(&format!("{SKEEBALL} -n 1024")).err, "");
    assert!(dir.text(&format!("{SKEEBALL} -n 1")).contains("did not help"));
    dir.refuses(&format!("{SKEEBALL} -n 6e14"), 2, &["2^49"]);
}

#[test]
fn darts_refuses_with_the_reason() {
    let dir = TestDir::new();
    dir.refuses("darts --games 100 --sampling sobol", 2, &["dozens of throws"]);
    assert_eq!(dir.json("darts --games 100 --seed 1 --sampling random"), dir.json("darts --games 100 --seed 1"));
}

#[test]
fn skeeball_gives_one_answer_however_it_is_run() {
    let dir = TestDir::new();
    for aim in ["", "--aim 24,30 --spread 8"] {
        let command = format!("{SKEEBALL} -n 2e6 {aim}");
        let whole = dir.json(&command);
        assert_eq!(whole["settings"]["sampling"], "sobol");
        assert!(whole["mean"]["random_trials"].as_f64() > Some(1e7), "{whole}");
        assert_eq!(dir.json(&format!("{command} --threads 3 --simd baseline")), whole);
        for index in 0..3 {
            dir.text(&format!("{command} --shard {index}/3 --save {index}.json --force"));
        }
        assert_eq!(dir.json("merge 2.json 0.json 1.json"), whole);
        dir.text(&format!("{SKEEBALL} -n 100 {aim} --save short.json --force"));
        assert_eq!(dir.json("resume short.json -n 2e6"), whole);
    }
}

#[test]
fn skeeball_results_are_pinned() {
    let dir = TestDir::new();
    assert_eq!(counts(&dir.json(&format!("{SKEEBALL} -n 1e6"))), [659_670, 300_862, 41_141, 28_578, 18_325]);
    assert_eq!(
        counts(&dir.json(&format!("{SKEEBALL} -n 1e6 --aim 24,30 --spread 8"))),
        [192_919, 521_658, 166_629, 166_119, 1_251]
    );
}

#[test]
fn a_transcript_shows_the_throws_of_the_batch() {
    let dir = TestDir::new();
    let table = |words: &str| -> Vec<String> {
        let text = dir.text(&format!("{SKEEBALL} -n 64 {words}"));
        text.lines().filter(|line| line.starts_with('*')).map(String::from).collect()
    };
    assert_eq!(table("--transcript"), table(""));
}

#[test]
fn a_saved_run_has_format_2_and_mixes_with_no_random_one() {
    let dir = TestDir::new();
    dir.text(&format!("{SKEEBALL} -n 1048576 --shard 0/2 --save a.json"));
    dir.text("skeeball --seed 7 -n 1048576 --shard 1/2 --save b.json");
    assert!(dir.read("a.json").contains("\"version\": 2,"));
    dir.refuses("merge a.json b.json", 1, &["different"]);
}

/// Every later version must pass this with this very file.
#[test]
fn a_saved_run_opens_and_resumes() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v2-skeeball-sobol-unfinished.json", "run.json");
    let stopped = dir.json("report run.json");
    assert_eq!(stopped["status"], "time-limit");
    let plain = |count: &serde_json::Value| dir.json(&format!("{SKEEBALL} --aim 24,30 --spread 8 -n {count}"));
    assert_eq!(stopped["outcomes"], plain(&stopped["trials"])["outcomes"]);
    assert_eq!(dir.json("resume run.json"), plain(&(1 << 23).into()));
}

#[test]
fn a_run_that_is_out_of_time_reports_a_power_of_two() {
    let dir = TestDir::new();
    let stopped = dir.json(&format!("{SKEEBALL} --time-limit 200ms --save run.json"));
    assert_eq!(dir.json("report run.json"), stopped);
    let trials = stopped["trials"].as_u64().unwrap();
    // On a busy machine the time may be up before the first chunk.
    if trials > 0 {
        assert_eq!(dir.json(&format!("{SKEEBALL} -n {trials}"))["outcomes"], stopped["outcomes"]);
    }
}

const MODEL: &str = "eval 'gauss(m, 1), random() < m / 3, choice(\"abc\")' --sampling sobol --seed 7";

#[test]
fn a_model_gives_one_answer_however_it_is_run() {
    let dir = TestDir::new();
    for study in ["--set m=1", "--set m=1 --convergence", "--sweep m=1,2"] {
        let command = format!("{MODEL} {study} -n 4000");
        let whole = dir.json(&command);
        assert_eq!(whole["trials"], 4_096);
        assert_eq!(dir.json(&format!("{command} --threads 3 --simd baseline --tier reference")), whole);
        for index in 0..3 {
            dir.text(&format!("{command} --shard {index}/3 --save {index}.json --force"));
        }
        assert_eq!(dir.json("merge 2.json 0.json 1.json"), whole);
        dir.text(&format!("{MODEL} {study} -n 100 --save short.json --force"));
        assert_eq!(dir.json("resume short.json -n 4000"), whole);
    }
}

#[test]
fn every_report_says_what_was_gained() {
    let dir = TestDir::new();
    let sentences = |words: &str| dir.text(words).matches("Random sampling would need about").count();
    assert_eq!(sentences(&format!("{MODEL} --set m=1 -n 4096")), 3);
    assert_eq!(sentences(&format!("{MODEL} --sweep m=1,2 -n 4096")), 5);
    assert_eq!(sentences(&format!("{SKEEBALL} --aim 24,30 --sweep spread=4,8 -n 131072")), 1);
    let parity = "eval 'sum(dice(200, 3)) % 2' --sampling sobol --seed 7 -n 2048";
    assert!(dir.text(parity).contains("did not help"));
    let outputs = &dir.json(&format!("{MODEL} --set m=1 -n 4096"))["outputs"];
    for estimate in [&outputs[0], &outputs[1], &outputs[2]["outcomes"][0]] {
        assert!(estimate["random_trials"].as_f64() > Some(40_960.0), "{estimate}");
    }
}

#[test]
fn the_error_falls_faster_than_that_of_random_sampling() {
    let json = TestDir::new().json(&format!("{MODEL} --set m=1 -n 32768 --convergence"));
    let steps = json["outputs"][0]["convergence"].as_array().unwrap();
    let width = |trials: u64| {
        let interval = &steps.iter().find(|step| step["trials"] == trials).unwrap()["interval"];
        interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
    };
    // Random sampling would give 16.
    assert!(width(128) / width(32_768) > 64.0);
}

#[test]
fn a_failing_trial_replays_and_sensitivity_is_refused() {
    let dir = TestDir::new();
    let failed = dir.run("eval '1 / randint(0, 5000)' --sampling sobol --seed 1 -n 65536").err;
    let replay = failed.lines().last().unwrap().trim().strip_prefix("montecarlo ").unwrap();
    dir.refuses(replay, 1, &["divides by zero"]);
    dir.refuses(&format!("{MODEL} --set m=1 --sensitivity"), 2, &["--sampling sobol", "--sensitivity"]);
}

/// Every later version must pass this with this very file.
#[test]
fn a_saved_model_opens_and_resumes() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v2-model-sobol-unfinished.json", "run.json");
    let code = "sum(gauss(0,1) for _ in range(1100)),random()<0.3,choice('ab'),randint(1,3)";
    let plain = |count: u64| dir.json(&format!("eval \"{code}\" --sampling sobol --seed 7 -n {count}"));
    assert_eq!(dir.json("report run.json")["outputs"], plain(128)["outputs"]);
    assert_eq!(dir.json("resume run.json"), plain(512));
}
