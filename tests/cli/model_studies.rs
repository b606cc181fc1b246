//! Sweeps, comparisons and sensitivity of models.

use crate::support::{TestDir, svg_text};
use serde_json::{Value, json};

const GAME: &str = r#"
import random

def trial(bonus, sides=6):
    roll = random.randint(1, sides)
    luck = random.gauss(0, 1)
    score = roll + luck + bonus
    return {"score": score, "won": score > 5, "mood": "=good" if score > 4 else "<bad>", "top": score if roll > 3 else None}

def share(parts):
    return 1 / random.randrange(parts)
"#;

/// One of each kind of study.
const STUDIES: [&str; 3] = [
    "run game.py --sweep bonus=0..1:0.5 --sweep sides=6,8 --quantiles 10,90",
    "run monty.py:stay monty.py:switch",
    "run cost.py --sensitivity",
];

fn dir() -> TestDir {
    let dir = TestDir::new();
    dir.write("game.py", GAME);
    for name in ["monty.py", "cost.py"] {
        dir.fetch(&format!("examples/models/{name}"), name);
    }
    dir
}

fn without(mut outputs: Value, keys: &[&str]) -> Value {
    for output in outputs.as_array_mut().unwrap() {
        output.as_object_mut().unwrap().retain(|key, _| !keys.contains(&key.as_str()));
    }
    outputs
}

#[test]
fn each_row_is_the_plain_run() {
    let dir = dir();
    let json = |words: &str| dir.json(&format!("{words} -n 5001 --seed 1"));
    let (row, plain) =
        (&json(STUDIES[0])["runs"][3], json("run game.py --set bonus=0.5 --set sides=8 --quantiles 10,90"));
    assert_eq!((&row["model"], &row["parameters"]), (&json!("game.py:trial"), &json!({"bonus": 0.5, "sides": 8})));
    assert_eq!(without(row["outputs"].clone(), &["difference", "label_differences"]), plain["outputs"]);

    let rows = json(STUDIES[1])["runs"].take();
    assert_eq!(rows[0]["outputs"], json("run monty.py:stay")["outputs"]);
    let gain = rows[1]["outputs"][0]["difference"]["estimate"].as_f64().unwrap();
    assert!((gain - (1.0 - 2.0 * rows[0]["outputs"][0]["estimate"].as_f64().unwrap())).abs() < 1e-12);

    assert_eq!(without(json(STUDIES[2])["outputs"].take(), &["sensitivity"]), json("run cost.py")["outputs"]);
}

#[test]
fn studies_give_one_answer_over_threads_tiers_shards_and_resumes() {
    for study in STUDIES {
        let (dir, study) = (dir(), format!("{study} --seed 1"));
        (0..2).for_each(|shard| drop(dir.text(&format!("{study} -n 3001 --shard {shard}/2 --save {shard}.json"))));
        let merged = dir.json("merge 1.json 0.json --save all.json");
        assert_eq!(merged, dir.json(&format!("{study} -n 3001 --threads 5 --tier reference")));
        let longer = dir.json(&format!("{study} -n 7k"));
        ["game.py", "monty.py", "cost.py"].iter().for_each(|name| std::fs::remove_file(dir.path(name)).unwrap());
        assert_eq!(dir.json("resume all.json -n 7k"), longer);
    }
}

/// Every later version must pass this with these very files.
#[test]
fn saved_studies_open_and_resume() {
    for (name, study) in [
        ("sweep", "eval normal(m,1) --sweep m=0,1"),
        ("sensitivity", "eval random()*gauss(1,2) --sensitivity"),
        ("darts-sweep", "darts --sweep start=5,30"),
    ] {
        let dir = TestDir::new();
        dir.fetch(&format!("tests/fixtures/v1-{name}.json"), "run.json");
        assert_eq!(dir.json("report run.json"), dir.json(&format!("{study} --seed 7 -n 100")));
        assert_eq!(dir.json("resume run.json -n 9k"), dir.json(&format!("{study} --seed 7 -n 9k")));
    }
}

#[test]
fn a_precision_holds_for_every_row() {
    let json = dir().json("run game.py --sweep sides=2,20 --set bonus=0 --precision score=0.2 --min-trials 1 --seed 1");
    let score = &json["runs"][1]["outputs"][0];
    let reach = score["interval"][1].as_f64().unwrap() - score["estimate"].as_f64().unwrap();
    assert!(json["status"] == "converged" && (0.18..=0.2).contains(&reach), "{json}");
}

#[test]
fn reports_as_text_and_csv() {
    let dir = dir();
    let reports = [
        "run game.py --sweep bonus=0,0.001,2 --quantiles 50",
        STUDIES[1],
        STUDIES[2],
        "run game.py --set bonus=0 --sensitivity",
        "eval random()<p --sweep p=-1,0.5 --format csv",
        "eval random()<random() --sensitivity --format csv",
    ];
    let shown = |words| format!("$ montecarlo {words}\n{}", dir.text(&format!("{words} -n 2k --seed 1")));
    insta::assert_snapshot!(reports.map(shown).join("\n"));
}

#[test]
fn long_names_stay_apart() {
    let (dir, name) = (dir(), format!("models/{}.py", "monty".repeat(20)));
    std::fs::create_dir(dir.path("models")).unwrap();
    dir.write(&name, dir.read("monty.py"));
    let text = dir.text(&format!("run {name}:stay {name}:switch -n 99 --seed 1"));
    assert!(
        text.contains("monty.py:stay ") && text.contains("monty.py:switch ") && !text.contains("models/"),
        "{text}"
    );
}

#[test]
fn each_kind_of_study_has_its_picture() {
    let dir = dir();
    for (words, text, shape, least) in [
        ("run game.py --sweep bonus=1..4", "mood = \"<bad>\"", "<circle", 5 * 4),
        ("run game.py --sweep bonus=1..9 --sweep sides=4..12", "highest", "<rect", 5 * 81),
        ("run game.py game.py --sweep bonus=1..4", "game.py:trial", "<polygon", 5 * 2),
        (STUDIES[1], "monty.py:switch", "<circle", 2),
        (STUDIES[2], "permits, line", "<rect", 2 * 8),
    ] {
        dir.text(&format!("{words} -n 200 --seed 1 --plot study.svg"));
        let svg = dir.read("study.svg");
        assert!(svg_text(&svg).contains(text) && svg.matches(shape).count() >= least, "{words}");
    }
}

#[test]
fn a_point_that_fails_is_named_and_can_be_replayed() {
    let dir = dir();
    let ran = dir.run("run game.py:share --sweep parts=9000,30,8000 --seed 1");
    assert!(ran.code == Some(1) && ran.err.contains("with parts=30: "), "{ran:?}");
    dir.refuses(ran.err.rsplit_once("montecarlo ").unwrap().1, 1, &["zero"]);
}

#[test]
fn what_makes_no_sense_is_refused_by_name() {
    let dir = dir();
    dir.text("run game.py --sweep bonus=1,2 -n 9 --save run.json");
    for (words, code, cause) in [
        ("run game.py --sweep bonsu=1,2", 2, "bonus"),
        ("run game.py --sweep bonus=1,2 --sensitivity", 2, "--sensitivity"),
        ("run game.py --sweep bonus=1,2 --samples s.csv", 2, "--samples"),
        ("run game.py --sweep bonus=1,2 --convergence", 2, "--convergence"),
        ("run game.py --sweep bonus=1..99 --quantiles 50", 2, "--quantiles"),
        ("run game.py game.py --sweep bonus=1..9000", 2, "18,000 points"),
        ("run game.py game.py --sweep bonus=1,2 --sweep sides=1,2 --plot p.svg", 2, "--plot"),
        ("run cost.py cost.py --transcript", 2, "--transcript"),
        ("run cost.py cost.py --convergence", 2, "--convergence"),
        ("run cost.py --sensitivity --sampling sobol", 2, "--sampling"),
        ("report run.json --quantiles 50", 2, "--quantiles"),
        ("eval 1 --sensitivity", 2, "draws none"),
        ("eval str(random()<0.5) --sensitivity -n 1e12", 1, "text and None"),
    ] {
        dir.refuses(words, code, &[cause]);
    }
}
