//! `--drivers`, and the pointer to it from `--sensitivity`.

use crate::snapshots::session;
use crate::support::{TestDir, svg_text};

#[test]
fn reports() {
    let commands = [
        "run register.py --drivers total -n 2k --seed 7",
        "run register.py --sensitivity -n 500 --seed 7",
        "eval 'a, b = dice(2, 6); a, a + b > 7' --drivers result_2 -n 2k --seed 7",
    ];
    insta::assert_snapshot!(session(&TestDir::with_examples(&["register"]), &commands));
}

#[test]
fn each_format_ranks_the_risks() {
    let (dir, batch) = (TestDir::with_examples(&["register"]), "run register.py --drivers total -n 20k --seed 1");
    let json = dir.json(&format!("{batch} --confidence 99.9 --plot tornado.svg"));
    let (drivers, flood) = (&json["outputs"][0]["drivers"], &json["outputs"][0]["drivers"][0]);
    assert!(drivers.as_array().unwrap().len() == 9 && flood["output"] == "risk.flood");
    for (figure, truth) in [("share", 0.464_760), ("correlation", 0.464_760_f64.sqrt())] {
        let [low, high] = [0, 1].map(|end| flood[figure]["interval"][end].as_f64().unwrap());
        assert!((low..high).contains(&truth), "{flood}");
    }
    let row = format!("\ntotal,share(risk.flood),{},", flood["share"]["estimate"]);
    assert!(dir.text(&format!("{batch} --format csv")).contains(&row));
    let picture = svg_text(&dir.read("tornado.svg"));
    assert!(picture.contains("What drives total") && picture.contains("risk.theft"));
}

#[test]
fn sensitivity_points_here_only_if_an_input_lumps_calls_together() {
    let dir = TestDir::new();
    let points_here =
        |code: &str| dir.text(&format!("eval '{code}' --sensitivity -n 99 --seed 1")).contains("--drivers");
    assert!(points_here("def cost(high): return uniform(0, high)\ncost(1) + cost(9)"));
    assert!(!points_here("def cost(high): return uniform(0, high)\ncost(1) + sum(dice(3, 6))"));
}

#[test]
fn what_makes_no_sense_is_refused_by_name() {
    let dir = TestDir::with_examples(&["register", "retirement"]);
    for (words, code, cause) in [
        ("run register.py --drivers totl", 2, "the model has total, risk.late_permit"),
        ("run retirement.py --drivers wealth", 2, "no series"),
        ("run retirement.py --drivers wealth[3]", 2, "path[-1]"),
        ("run retirement.py --drivers ruin", 2, "there are none"),
        ("run register.py register.py --drivers total", 2, "--drivers"),
        ("run register.py --drivers total --sensitivity", 2, "--drivers"),
        ("eval 'choice(\"ab\"), 1' --drivers result_1", 1, "is text"),
    ] {
        dir.refuses(words, code, &[cause]);
    }
}
