//! Series, groups and many outputs, with each option.

use crate::snapshots::session;
use crate::support::{TestDir, svg_text};
use serde_json::json;

const PATHS: &str = "
import random
def trial(drift=0):
    path = [0.0]
    while len(path) < 4 and random.random() < 0.8:
        path.append(path[-1] + random.gauss(drift, 1))
    return {'path': path, 'end': {'value': path[-1], 'high': path[-1] > 1}}
";

fn dir() -> TestDir {
    let dir = TestDir::with_examples(&["retirement", "register"]);
    dir.write("paths.py", PATHS);
    dir
}

#[test]
fn reports() {
    let commands = [
        "run retirement.py -n 2k --seed 7",
        "run register.py -n 2k --seed 7",
        "run paths.py -n 2k --seed 7 --quantiles 10,90",
        "run paths.py --sweep drift=0,1 -n 2k --seed 7",
        "run paths.py --trial 2 --seed 7",
        "eval '{\"hit\": [random() < 0.5, None], \"size\": [random()]}' -n 9 --seed 7 --quantiles 50 --format csv",
    ];
    insta::assert_snapshot!(session(&dir(), &commands));
}

#[test]
fn the_json_and_the_samples_have_each_point() {
    let dir = dir();
    let outputs = &dir.json("run paths.py -n 1500 --seed 1 --quantiles 50 --samples all.csv")["outputs"];
    let text = dir.read("all.csv");
    assert!(text.starts_with("trial,path[0],path[1],path[2],path[3],end.value,end.high\n1,0,"), "{text}");
    assert_eq!([&outputs[0]["kind"], &outputs[1]["name"]], ["series", "end.value"]);
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    for (index, point) in outputs[0]["points"].as_array().unwrap().iter().enumerate() {
        let keys = ["count", "estimate", "index", "interval", "max", "min", "quantiles", "sd"];
        assert!(point.as_object().unwrap().len() == keys.len() && keys.iter().all(|&key| !point[key].is_null()));
        let mut values: Vec<f64> = rows.iter().filter_map(|row| row[index + 1].parse().ok()).collect();
        values.sort_by(f64::total_cmp);
        let found = json!([point["index"], point["count"], point["min"], point["max"]]);
        assert_eq!(found, json!([index, values.len(), values[0], values[values.len() - 1]]));
    }
}

#[test]
fn each_option_gives_one_answer_over_threads_tiers_shards_and_resumes() {
    for options in ["", "--sweep drift=0,1 --quantiles 50", "--sampling sobol", "--convergence", "--sensitivity"] {
        let (dir, batch) = (dir(), format!("run paths.py {options} --seed 1 --quiet"));
        (0..3).for_each(|shard| drop(dir.text(&format!("{batch} -n 2048 --shard {shard}/3 --save {shard}.json"))));
        let merged = dir.json("merge 1.json 2.json 0.json --save all.json");
        assert_eq!(merged, dir.json(&format!("{batch} -n 2048 --threads 3 --tier reference")), "{options}");
        assert_eq!(dir.json("resume all.json -n 4096"), dir.json(&format!("{batch} -n 4096")), "{options}");
    }
}

#[test]
fn a_precision_holds_for_a_series_a_point_or_a_group() {
    let dir = dir();
    let batch = "run paths.py --min-trials 1 --seed 1 --precision";
    let reach = |name: &str| {
        let json = dir.json(&format!("{batch} {name}=0.05"));
        let points = json["outputs"][0]["points"].as_array().unwrap().iter().chain([&json["outputs"][1]]);
        let reaches = points.map(|it| it["interval"][1].as_f64().unwrap() - it["estimate"].as_f64().unwrap());
        Vec::from_iter(reaches.map(|reach| reach <= 0.05))
    };
    assert_eq!(reach("path"), [true; 5]);
    assert_eq!(reach("path[1]"), [true, true, false, false, false]);
    assert_eq!(reach("end"), [true, true, false, false, true]);
    dir.refuses(&format!("{batch} paths=1"), 2, &["no output", "end.value"]);
    dir.refuses(&format!("{batch} path[9]=1"), 2, &["no trial has reached `path[9]`"]);
}

/// Every later version must pass this with these very files.
#[test]
fn saved_series_groups_and_drivers_open_and_resume() {
    for (name, options) in [("series", "--drivers end.value"), ("series-sweep", "--sweep drift=0,1 --quantiles 50")] {
        let (dir, batch) = (dir(), format!("run paths.py {options} --seed 7"));
        dir.fetch(&format!("tests/fixtures/v2-model-{name}.json"), "run.json");
        assert_eq!(dir.json("report run.json"), dir.json(&format!("{batch} -n 1030")));
        assert_eq!(dir.json("resume run.json -n 3k"), dir.json(&format!("{batch} -n 3k")));
    }
}

#[test]
fn many_outputs_get_a_line_each_and_share_a_panel() {
    let dir = dir();
    let text = dir.text("eval 'dice(40, 6)' -n 200 --seed 1 --plot many.svg");
    assert!(text.lines().count() < 50 && text.contains("\nresult_40 "), "{text}");
    let svg = dir.read("many.svg");
    let height = roxmltree::Document::parse(&svg).unwrap().root_element().attribute("height").unwrap().parse();
    assert!(height.is_ok_and(|height: u32| height < 600) && svg_text(&svg).contains("result_1 to result_40"));
}

#[test]
fn a_series_is_drawn_as_a_fan_or_as_bars() {
    let dir = dir();
    for (words, text, shape, least) in [
        ("run retirement.py", "P25", "<polygon", 2),
        ("run retirement.py --quantiles 10,90", "P10", "<polygon", 1),
        ("run retirement.py --sweep spending=30k,60k", "spending=60000", "<polyline", 2),
        ("eval '{\"<b>\": [i % 2 + random() for i in range(20)]}'", "Mean of <b> at each index", "<rect", 20),
        ("eval '{\"none\": []}'", "a series of 0 points", "<text", 3),
        ("eval '{\"huge\": [choice([-1.7e308, 1.7e308])] * 9}'", "huge", "<text", 3),
    ] {
        dir.text(&format!("{words} -n 200 --seed 1 --plot series.svg"));
        let svg = dir.read("series.svg");
        assert!(svg_text(&svg).contains(text) && svg.matches(shape).count() >= least, "{words}");
    }
}
