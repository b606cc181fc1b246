//! `--sweep` for skee-ball and darts.

use crate::support::{TestDir, svg_text};
use serde_json::json;

#[test]
fn each_row_is_the_plain_run_with_its_exact_answer() {
    let dir = TestDir::new();
    for (sweep, plain, parameters) in [
        ("darts --start 9 --sweep start=20..22", "darts --start 22", json!({"start": 22})),
        ("skeeball --aim 24,30 --sweep spread=1..2:0.5", "skeeball --aim 24,30 --spread 2", json!({"spread": 2})),
        (
            "skeeball --spread 8 --sweep aim_x=20,24 --sweep aim_y=9,7.5 --sampling sobol",
            "skeeball --aim 24,7.5 --spread 8 --sampling sobol",
            json!({"aim_x": 24, "aim_y": 7.5}),
        ),
    ] {
        let [mut sweep, plain] = [sweep, plain].map(|words| dir.json(&format!("{words} -n 30k --seed 1")));
        let first_exact = sweep["runs"][0]["mean"]["exact"].as_f64().unwrap();
        let last = sweep["runs"].as_array_mut().unwrap().last_mut().unwrap();
        let difference = last["mean"].as_object_mut().unwrap().remove("difference").unwrap();
        assert_eq!(*last, json!({"parameters": parameters, "outcomes": plain["outcomes"], "mean": plain["mean"]}));
        let [low, high] = [0, 1].map(|end| difference["interval"][end].as_f64().unwrap());
        assert!((low..=high).contains(&(plain["mean"]["exact"].as_f64().unwrap() - first_exact)), "{difference}");
    }
}

#[test]
fn a_sweep_is_saved_sharded_resumed_and_run_to_a_precision() {
    for sweep in ["darts --sweep start=5,50 --seed 1", "skeeball --aim 24,30 --sweep spread=2,9 --seed 1"] {
        let dir = TestDir::new();
        (0..2).for_each(|shard| drop(dir.text(&format!("{sweep} -n 50k --shard {shard}/2 --save {shard}.json"))));
        assert_eq!(dir.json("merge 1.json 0.json --save all.json"), dir.json(&format!("{sweep} -n 50k --threads 3")));
        assert_eq!(dir.json("resume all.json -n 70k"), dir.json(&format!("{sweep} -n 70k")));
        let precise = dir.json(&format!("{sweep} --precision mean=0.2"));
        for mean in precise["runs"].as_array().unwrap().iter().map(|run| &run["mean"]) {
            assert!(mean["interval"][1].as_f64().unwrap() - mean["estimate"].as_f64().unwrap() <= 0.2);
        }
    }
}

#[test]
fn reports_show_noise_exact_answers_and_the_ends_of_a_large_grid() {
    let dir = TestDir::new();
    let reports = [
        "darts --sweep start=1,9,40 --seed 1 --plot curve.svg",
        "skeeball -n 9k --seed 1 --spread 3 --sweep aim_x=0..48:4 --sweep aim_y=0..48:4 --plot map.svg",
        "skeeball -n 9k --seed 1 --aim 24,30 --sweep spread=2,9 --format csv",
    ];
    insta::assert_snapshot!(reports.map(|words| format!("$ montecarlo {words}\n{}", dir.text(words))).join("\n"));
    assert!(svg_text(&dir.read("curve.svg")).contains("exact"));
    let map = dir.read("map.svg");
    assert!(svg_text(&map).contains("highest") && map.matches("<rect").count() > 13 * 13);
}

#[test]
fn what_makes_no_sense_is_refused_by_name() {
    for (words, cause) in [
        ("skeeball --sweep spread=1,2", "--aim X,Y"),
        ("skeeball --aim 1,2 --sweep aim_x=1,2", "--spread"),
        ("skeeball --aim 1,2 --sweep spread=1,0", "spread=0"),
        ("skeeball --aim 1,2 --sweep width=1,2", "`aim_x`"),
        ("skeeball --sweep spread=1,2 --sweep aim_x=1,2 --sweep aim_y=1,2 --plot a.svg", "--plot"),
        ("skeeball --aim 1,2", "--spread"),
        ("skeeball --spread 1", "--aim"),
        ("darts --sweep start=1.5,2", "whole number"),
        ("darts --sweep start=1..1001", "1,000 points"),
        ("darts --sweep start=1,2 --convergence", "--convergence"),
        ("darts --sweep start=1,2 --transcript", "--transcript"),
    ] {
        TestDir::new().refuses(words, 2, &[cause]);
    }
}
