//! `--chart`, the pictures of studies' distributions, and how tables show whole numbers and small chances.

use crate::snapshots::session;
use crate::support::{TestDir, svg_text};

fn picture(dir: &TestDir, words: &str) -> String {
    dir.text(&format!("{words} --plot out.svg"));
    svg_text(&dir.read("out.svg"))
}

#[test]
fn a_chart_shows_one_distribution_or_overlays_rows() {
    let dir = TestDir::new();
    dir.text("eval 'expovariate(1)' -n 999 --seed 1 --save run.json");
    for (words, texts) in [
        ("eval 'paretovariate(1)' -n 400k --seed 1 --chart exceedance", &["1 in 100,000", "log scale"][..]),
        ("report run.json --chart cumulative", &["At most", "P95 = "]),
        ("eval 'sum(dice(2, 6))' 'randint(1, 12)' -n 999 --chart histogram", &["Distribution of", "randint(1, 12)"]),
        ("eval 'gauss(m, 1)' --sweep m=0,2 -n 999 --chart exceedance", &["m=2", "1 in 100"]),
    ] {
        let text = picture(&dir, words);
        assert!(texts.iter().all(|words| text.contains(words)), "{words}: {text}");
    }
}

#[test]
fn awkward_numbers_have_every_chart() {
    let dir = TestDir::new();
    for code in ["7", "None", "1e17 + 16 * randint(0, 1)", "choice([-1.7e308, 1.7e308])", "5e-324 * randint(0, 3)"] {
        for chart in ["histogram", "cumulative", "exceedance"] {
            for rows in [format!("'{code}'"), format!("'{code}' 'random()'")] {
                assert!(picture(&dir, &format!("eval {rows} -n 99 --seed 1 --chart {chart}")).contains("result"));
            }
        }
    }
}

#[test]
fn a_sweep_draws_its_percentiles_and_a_curve_for_each_of_a_few_values() {
    let (dir, sweep) = (TestDir::new(), "eval 'gauss(m, s)' -n 99 --seed 1 --sweep m=1..7");
    let fan = picture(&dir, &format!("{sweep} --set s=1 --quantiles 5,50,95"));
    assert!(["Percentiles and mean", "P5", "median", "P95"].iter().all(|words| fan.contains(words)), "{fan}");
    assert!(picture(&dir, &format!("{sweep} --sweep s=1..6")).contains("s=6"));
    assert!(picture(&dir, &format!("{sweep} --sweep s=1..7")).contains("outlined"));
}

#[test]
fn reports() {
    let commands = [
        "eval 'expovariate(rate)' --sweep rate=1,2 --quantiles 50,95 --stats -n 2k --seed 7",
        "eval 'sum(dice(2, 6)) / 2' 'randint(1, 12) / 2' -n 2k --seed 7",
    ];
    insta::assert_snapshot!(session(&TestDir::new(), &commands));
}

#[test]
fn up_to_60_whole_values_get_a_row_each() {
    let rows = |sides| TestDir::new().text(&format!("eval 'randint(1, {sides})' -n 5k --seed 1")).matches('±').count();
    assert_eq!([60, 61].map(rows), [60, 0]);
}

#[test]
fn what_makes_no_sense_is_refused_by_name() {
    let dir = TestDir::new();
    dir.text("eval 'gauss(m, 1)' --sweep m=0,1 -n 9 --save sweep.json");
    dir.text("darts -n 9 --save darts.json");
    for (words, cause) in [
        ("eval 'random()' --chart exceedance", "--plot"),
        ("eval 'random()' --chart pie --plot out.svg", "exceedance"),
        ("eval 'gauss(m, 1)' --sweep m=1..13 --chart histogram --plot out.svg", "at most 12 rows"),
        ("report sweep.json --chart histogram --plot out.svg", "kept no distributions"),
        ("report darts.json --chart histogram --plot out.svg", "for models"),
    ] {
        dir.refuses(words, 2, &[cause]);
    }
}
