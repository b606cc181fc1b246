use crate::support::{TestDir, counts, svg_text};
use montecarlo::internal::Level;

const QUESTION: &str = "How many throws would you like to simulate? ";

fn table(text: &str) -> Vec<&str> {
    text.lines().filter(|line| line.starts_with("* ")).collect()
}

#[test]
fn the_table_lines_up_at_any_count() {
    for count in ["1", "999", "5M"] {
        let text = TestDir::new().text(&format!("skeeball -n {count}"));
        let table = table(&text);
        assert!(text.starts_with("Done! Execution time: ") && table.len() == 6);
        assert!(table.iter().all(|line| line.len() == table[0].len()));
        assert!(count != "5M" || table[0] == "* Total throws: 5,000,000 100.00%");
    }
}

#[test]
fn the_prompt_asks_again_and_gives_the_cause() {
    let ran = TestDir::new().answer("skeeball --seed 1", b"-50\n1.000\n\xff\n 2,000 \r\n");
    assert!(ran.out.starts_with(&format!("{QUESTION}\nSorry, try again.\n").repeat(3)));
    assert!(ran.out.contains("* Total throws: 2,000 100.00%"));
    assert!(["negative", "ambiguous", "UTF-8"].iter().all(|cause| ran.err.contains(cause)));
}

#[test]
fn the_prompt_keeps_out_of_json_and_ends_with_the_input() {
    let ran = TestDir::new().answer("skeeball --format json", "7");
    assert!(ran.json()["trials"] == 7 && ran.err.starts_with(QUESTION));
    let ran = TestDir::new().run("skeeball");
    assert_eq!((ran.code, ran.err.lines().count()), (Some(1), 1));
}

#[test]
fn a_transcript_has_the_throws_of_the_batch() {
    let dir = TestDir::new();
    for settings in ["", "--aim 24,5 --spread 6"] {
        let transcript = dir.text(&format!("skeeball --transcript -n 20000 --seed 3 {settings}"));
        let batch = format!("skeeball -n 20000 --seed 3 {settings}");
        assert_eq!(table(&transcript), table(&dir.text(&batch)));
        assert_eq!(transcript.matches(") for 40 points.\n").count() as u64, counts(&dir.json(&batch))[4]);
    }
    assert_eq!(dir.text("skeeball --transcript").matches("Throw ").count(), 9);
}

#[test]
fn one_seed_gives_one_answer_on_any_threads_and_level() {
    let dir = TestDir::new();
    for game in ["skeeball -n 3000001", "skeeball --precision 0.1%", "darts -n 100001", "darts --precision 0.1"] {
        let expected = dir.json(&format!("{game} --seed 5 --threads 1"));
        for level in Level::available() {
            assert_eq!(dir.json(&format!("{game} --seed 5 --threads 16 --simd {}", level.name())), expected);
        }
    }
}

#[test]
fn a_drawn_seed_is_printed_and_repeats_the_run() {
    let dir = TestDir::new();
    let ran = dir.run("skeeball -n 9999 --format json");
    let seed = ran.err.trim().strip_prefix("Seed: ").unwrap();
    assert_eq!(dir.json(&format!("skeeball -n 9999 --seed {seed}")), ran.json());
    assert_eq!(dir.run("skeeball -n 9 --quiet").err, "");
}

#[test]
fn estimates_lie_near_the_exact_answers_in_every_format() {
    let (dir, batch) = (TestDir::new(), "skeeball -n 20M --seed 1 --confidence 99.9");
    let json = dir.json(batch);
    assert!((json["mean"]["exact"].as_f64().unwrap() - 5.170_537_909_033).abs() < 1e-11);
    let csv = dir.text(&format!("{batch} --format csv"));
    assert_eq!(csv.lines().next(), Some("value,count,probability,low,high,exact"));
    assert_eq!((csv.lines().count(), counts(&json).len()), (6, 5));
    for (row, line) in json["outcomes"].as_array().unwrap().iter().zip(csv.lines().skip(1)) {
        let cells = [
            &row["value"],
            &row["count"],
            &row["probability"],
            &row["interval"][0],
            &row["interval"][1],
            &row["exact"],
        ];
        let cells = cells.map(|cell| cell.as_f64().unwrap());
        assert!(line.split(',').map(|cell| cell.parse::<f64>().unwrap()).eq(cells));
        assert!(cells[3] < cells[5] && cells[5] < cells[4]);
    }
    let stats = dir.text(&format!("{batch} --stats"));
    assert!(["99.9% interval", "62.9118%", "Mean points", " SE"].iter().all(|part| stats.contains(part)), "{stats}");
}

#[test]
fn a_cap_is_unconverged_and_a_time_limit_equals_a_plain_run() {
    let dir = TestDir::new();
    let capped = dir.run("skeeball --precision 1e-6 -n 9999 --format json");
    assert!(capped.code == Some(1) && capped.json()["status"] == "unconverged");
    // The limit grows until some throws were counted, however busy the machine is.
    let stop_after = |doublings: u32| dir.json(&format!("skeeball --time-limit {}ms --seed 1", 30 << doublings));
    let stopped = (0..12).map(stop_after).find(|stopped| stopped["trials"] != 0).unwrap();
    assert_eq!(stopped["status"], "time-limit");
    assert_eq!(stopped["outcomes"], dir.json(&format!("skeeball -n {} --seed 1", stopped["trials"]))["outcomes"]);
}

#[test]
fn a_mean_of_equal_scores_is_not_passed_off_as_certain() {
    let doubts =
        |aim| TestDir::new().text(&format!("skeeball -n 20 --seed 3 --stats {aim}")).contains("cannot be trusted");
    assert_eq!(["--aim 24,5 --spread 1.5", ""].map(doubts), [true, false]);
}

#[test]
fn a_saved_run_gives_the_same_picture() {
    let dir = TestDir::new();
    dir.text("skeeball -n 1M --seed 7 --plot first.svg --save run.json");
    dir.text("report run.json --plot again.svg");
    let svg = dir.read("first.svg");
    assert_eq!(svg, dir.read("again.svg"));
    assert!(svg.matches("<circle").count() > 3_000);
    assert!(["1,000,000 throws, seed 7", "40 points", "62.91%"].iter().all(|part| svg_text(&svg).contains(part)));
}
