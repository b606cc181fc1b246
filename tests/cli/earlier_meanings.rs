//! Saved runs from before the language's meaning changed open whole, and are not mixed with trials that differ.

use crate::support::TestDir;
use serde_json::Value;

fn with_saved(name: &str) -> TestDir {
    let dir = TestDir::new();
    dir.fetch(&format!("tests/fixtures/v1-model-{name}.json"), "old.json");
    let saved: Value = serde_json::from_str(&dir.read("old.json")).unwrap();
    dir.write("model.py", saved["settings"]["model"]["source"]["text"].as_str().unwrap());
    dir
}

#[test]
fn a_run_with_a_wrong_meaning_is_reported_but_not_resumed() {
    for (name, cause) in [
        ("set-order", "the order of a set"),
        ("state-between-trials", "earlier trials left in `pity`"),
        ("loop-over-a-sum", "a module-level value"),
        ("invalid", "not valid Python"),
    ] {
        let dir = with_saved(name);
        let before = dir.read("old.json");
        assert_eq!(dir.json("report old.json")["outputs"][0]["count"], 3000);
        dir.refuses("resume old.json -n 6000", 1, &["cannot be mixed", cause]);
        assert_eq!(dir.read("old.json"), before);
    }
}

#[test]
fn a_run_whose_trials_are_as_they_were_resumes() {
    let dir = with_saved("unchanged");
    assert_eq!(dir.json("resume old.json -n 6000"), dir.json("run model.py -n 6000 --seed 7"));
    assert!(dir.read("old.json").contains(r#""meaning":3"#));
}

#[test]
fn shards_of_two_meanings_are_not_merged() {
    let dir = with_saved("set-order-shard");
    dir.text("run model.py -n 3000 --seed 7 --shard 1/2 --save new.json");
    for files in ["old.json new.json", "new.json old.json"] {
        dir.refuses(&format!("merge {files}"), 1, &["the order of a set"]);
    }
}

#[test]
fn a_script_whose_left_out_statement_now_draws_is_not_resumed() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v2-model-left-out-draw.json", "old.json");
    assert_eq!(dir.json("report old.json")["outputs"][0]["count"], 3000);
    dir.refuses("resume old.json -n 6000", 1, &["cannot be mixed", "left out"]);
}
