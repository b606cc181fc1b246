//! `--convergence`

use crate::snapshots::session;
use crate::support::{TestDir, svg_text};
use insta::assert_snapshot;
use serde_json::{Value, json};

const MODEL: &str = "eval 'lognormvariate(0, 1), random() < 0.3, choice(\"ab\")' --seed 1";

/// Each batch, and where its report has a curve.
const CASES: [(&str, &[&str]); 5] = [
    (MODEL, &["/outputs/0", "/outputs/1", "/outputs/2/outcomes/1"]),
    ("skeeball --seed 1", &["/mean", "/outcomes/0", "/outcomes/4"]),
    ("skeeball --seed 1 --sampling sobol", &["/mean", "/outcomes/0"]),
    ("eval 'gauss(0, 1), choice(\"ab\")' --seed 1 --sampling sobol", &["/outputs/0", "/outputs/1/outcomes/0"]),
    ("darts --seed 1", &["/mean"]),
];

fn remove_curves(json: &mut Value) {
    match json {
        Value::Object(keys) => {
            keys.remove("convergence");
            keys.values_mut().for_each(remove_curves);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_curves),
        _ => {}
    }
}

#[test]
fn each_step_is_the_plain_run_of_its_count() {
    let dir = TestDir::new();
    for (batch, places) in CASES {
        let mut whole = dir.json(&format!("{batch} -n 20000 --convergence"));
        let mut counts: Vec<u64> = (5..15).map(|power| 1 << power).collect();
        counts.push(whole["trials"].as_u64().unwrap());
        for (index, trials) in counts.into_iter().enumerate() {
            let plain = dir.json(&format!("{batch} -n {trials}"));
            for place in places {
                let then = plain.pointer(place).unwrap();
                let estimate = then.get("estimate").unwrap_or(&then["probability"]);
                let expected = json!({"trials": trials, "estimate": estimate, "interval": then["interval"]});
                assert_eq!(whole.pointer(place).unwrap()["convergence"][index], expected, "{batch} {place}");
            }
        }
        remove_curves(&mut whole);
        assert_eq!(whole, dir.json(&format!("{batch} -n 20000")));
    }
}

#[test]
fn shards_and_resumes_give_the_same_curves() {
    for (batch, _) in CASES {
        let dir = TestDir::new();
        let expected = dir.json(&format!("{batch} --convergence -n 70001"));
        for index in 0..3 {
            dir.text(&format!("{batch} --convergence -n 70001 --shard {index}/3 --save {index}.json --plot shard.svg"));
        }
        assert_eq!(dir.json("merge 1.json 2.json 0.json"), expected);
        dir.text(&format!("{batch} --convergence -n 3000 --save run.json"));
        assert_eq!(dir.json("resume run.json -n 70001"), expected);
    }
}

#[test]
fn tables() {
    let commands = [
        "skeeball -n 20k --seed 7 --convergence",
        "darts -n 100 --seed 7 --convergence",
        "skeeball -n 64 --seed 7 --convergence --format csv",
        "eval 'random()**2 + random()**2 < 1' -n 65536 --seed 7 --convergence --sampling sobol",
        "darts -n 9000 --seed 7 --convergence --shard 1/2 --save half.json",
    ];
    assert_snapshot!(session(&TestDir::new(), &commands));
}

#[test]
fn the_plot_has_a_dot_for_each_step_and_the_exact_answer() {
    let dir = TestDir::new();
    dir.text("darts -n 4096 --seed 1 --convergence --plot out.svg");
    let svg = dir.read("out.svg");
    assert!(svg_text(&svg).contains("Exact: 49.73"));
    assert_eq!(svg.matches("<circle").count(), 2 * 8);
}
