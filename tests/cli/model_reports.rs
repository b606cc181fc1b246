//! What `run`, `eval` and `example` print and draw.

use crate::snapshots::session;
use crate::support::{TestDir, svg_text};
use insta::assert_snapshot;

const AWKWARD: &str = r#"
import random
def trial():
    return {"=x<&\x1b[2J": random.choice(["=1+1", "a,\"b\"\n", "</text>\x07", "日本語", ""])}
"#;

#[test]
fn text() {
    let commands = [
        "example",
        "run birthday.py -n 10k --seed 7 --set people=30",
        "run monty.py -n 10k --seed 7",
        "run craps.py -n 10k --seed 7",
        "run cost.py -n 10k --seed 7",
        "run cost.py -n 10k --seed 7 --quantiles 10,50,99.99",
        "run risk.py -n 2k --seed 7 --set attackers=4 --set defenders=3 --stats",
        "eval 'sum(sorted(dice(4, 6))[1:])' -n 10k --seed 7",
        "eval 'choices([\"win\", \"draw\", \"lose\"], [60, 1, 39])[0]' -n 10k --seed 7",
        "eval 'lognormvariate(0, 3)' -n 10k --seed 7",
        "eval 'random() < 0.01, random() < 0.0003, random() < 2, round(random() / 9), None' -n 10k --seed 7",
        "eval 'gauss(1e9, 1)' -n 1 --seed 7",
        "run birthday.py --precision 1% --seed 7",
    ];
    assert_snapshot!(session(&TestDir::with_examples(&["birthday", "monty", "craps", "cost", "risk"]), &commands));
}

#[test]
fn json_csv_and_transcripts() {
    let dir = TestDir::with_examples(&["darts", "craps"]);
    dir.write("awkward.py", AWKWARD);
    dir.write("script.py", "import random\nthrows = random.randint(1, 6)\nprint('\\x1b[31mred', throws, end='')\n");
    let commands = [
        "run craps.py -n 4 --seed 7 --quantiles 50 --format json",
        "run craps.py -n 40 --seed 7 --quantiles 25,50 --format csv",
        "run awkward.py -n 100 --seed 7",
        "run awkward.py -n 100 --seed 7 --format csv",
        "run darts.py --set start=12 --transcript --seed 7",
        "run script.py --output throws --transcript -n 2 --seed 7",
    ];
    assert_snapshot!(session(&dir, &commands));
}

#[test]
fn histograms_fit_the_terminal() {
    let dir = TestDir::with_examples(&["cost"]);
    for width in [60, 80, 100] {
        let ran = dir.command("run cost.py -n 10k --seed 1").env("COLUMNS", width.to_string()).output().unwrap();
        let text = String::from_utf8(ran.stdout).unwrap();
        let widest = text.lines().map(|line| line.chars().count()).max().unwrap();
        assert!((width - 2..=width).contains(&widest), "{text}");
    }
}

#[test]
fn a_plot_has_a_panel_for_each_output_and_keeps_text_as_text() {
    let dir = TestDir::with_examples(&["cost"]);
    dir.write("awkward.py", AWKWARD);
    let plot = |words: &str| {
        dir.text(&format!("{words} --seed 1 --plot out.svg"));
        dir.read("out.svg")
    };
    let cost = plot("run cost.py -n 10k");
    assert!(["total: mean 86.", "over_budget: 1", "P95"].iter().all(|words| svg_text(&cost).contains(words)));
    assert!(cost.matches("<rect").count() > 30);
    assert!(svg_text(&plot("run awkward.py -n 99")).contains(r"</text>\u{7}"));
    assert!(svg_text(&plot("eval 'lognormvariate(0, 3)' -n 10k")).contains("log scale"));
    for code in ["7", "None", "1e17 + 16 * randint(0, 1)", "choice([-1.7e308, 1.7e308])", "5e-324 * randint(0, 3)"] {
        for count in [1, 99] {
            assert!(svg_text(&plot(&format!("eval '{code}' -n {count}"))).contains("result"));
        }
    }
}

#[test]
fn a_plot_shows_every_percentile_that_was_asked_for() {
    let dir = TestDir::with_examples(&["cost"]);
    let all: Vec<_> = (0..=100).map(|percent| percent.to_string()).collect();
    for model in ["run cost.py", "eval 'paretovariate(1.5)'", "eval 'randint(1, 2)'"] {
        for percents in ["50,80,90", "0,49,50,51,99.99", "1,5,10,25,50,75,90,95,99", &all.join(",")] {
            dir.text(&format!("{model} -n 10k --seed 1 --quantiles {percents} --plot out.svg"));
            let text = svg_text(&dir.read("out.svg"));
            assert!(percents.split(',').all(|percent| text.contains(&format!("P{percent} = "))), "{model}: {text}");
        }
    }
}

#[test]
fn percentiles_that_look_like_fractions_need_a_percent_sign() {
    let (dir, batch) = (TestDir::new(), "eval random() -n 100 --seed 1 --quantiles");
    for fractions in ["0.01,0.05", "0.25", "0,0.5,1", "1e-3"] {
        dir.refuses(&format!("{batch} {fractions}"), 2, &["add a % sign"]);
    }
    for (percents, first) in [("0.01%,0.05%", 0.01), ("P0.1", 0.1), ("0.5,99.5", 0.5), ("1", 1.0)] {
        assert_eq!(dir.json(&format!("{batch} {percents}"))["outputs"][0]["quantiles"][0]["percent"], first);
    }
}

#[test]
fn samples_are_the_trials_of_the_batch() {
    let dir = TestDir::new();
    let model = "eval 'random(), random() < 0.5, choice([None, -3]), choice([\"=a\", \"b,c\"])' --seed 1";
    let json = dir.json(&format!("{model} -n 5000 --threads 3 --samples all.csv"));
    let text = dir.read("all.csv");
    assert!(text.starts_with("trial,result_1,result_2,result_3,result_4\n1,"));
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert!(rows.iter().map(|row| row[0].parse::<u64>().unwrap()).eq(1..=5_000));
    let (outputs, count) =
        (&json["outputs"], |column: usize, cell| rows.iter().filter(|row| &row[column] == cell).count());
    assert_eq!(outputs[0]["max"], rows.iter().map(|row| row[1].parse().unwrap()).fold(0.0, f64::max));
    assert_eq!(outputs[1]["outcomes"][1]["count"], count(2, "1"));
    assert_eq!(outputs[2]["count"], 5_000 - count(3, ""));
    assert_eq!(outputs[3]["outcomes"][0]["count"], count(4, "'=a"));
    assert!(dir.text(&format!("{model} --trial 4321")).starts_with(&format!("result_1 = {}\n", &rows[4_320][1])));

    dir.text(&format!("{model} -n 5000 --shard 1/2 --save half.json --samples half.csv"));
    assert!(text.ends_with(dir.read("half.csv").split_once('\n').unwrap().1));
    let stopped = dir.json("eval 'random() < 0.5' --precision 1% --min-trials 1 --seed 1 --samples some.csv");
    assert_eq!(stopped["trials"], dir.read("some.csv").lines().count() - 1);
}
