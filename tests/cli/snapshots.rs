//! Whole outputs, as users see them. After an intended change, `INSTA_UPDATE=always cargo test` rewrites them.

use crate::support::TestDir;
use insta::assert_snapshot;

/// Hides what depends on the machine.
fn without_timing(text: &str) -> String {
    let markers = [
        "Execution time:",
        "\"seconds\":",
        "\"trials_per_second\":",
        "\"threads\":",
        "\"simd\":",
        "\"tier\":",
        "\"handed_back\":",
    ];
    let hide = |line: &str| match markers.iter().find_map(|marker| Some(line.find(marker)? + marker.len())) {
        Some(end) => format!("{} ...\n", &line[..end]),
        None => format!("{line}\n"),
    };
    text.lines().map(hide).collect()
}

/// Each command, what it prints on stdout and then on stderr, and its exit code unless that is 0.
pub fn session(dir: &TestDir, commands: &[&str]) -> String {
    let show = |words: &&str| {
        let ran = dir.run(words);
        let stderr: String = ran.err.lines().map(|line| format!("stderr: {line}\n")).collect();
        let exit = if ran.code == Some(0) { String::new() } else { format!("exit: {}\n", ran.code.unwrap()) };
        format!("$ montecarlo {words}\n{}{stderr}{exit}\n", without_timing(&ran.out))
    };
    commands.iter().map(show).collect()
}

#[test]
fn skeeball_text() {
    let commands = [
        "skeeball -n 1M --seed 7",
        "skeeball -n 1M --seed 7 --stats",
        "skeeball -n 20 --seed 3 --aim 24,5 --spread 1.5 --confidence 99",
        "skeeball --precision 0.5% --seed 7",
        "skeeball --precision 1e-6 -n 9999 --seed 7",
        "skeeball --transcript --seed 7",
    ];
    assert_snapshot!(session(&TestDir::new(), &commands));
}

#[test]
fn darts_text() {
    let commands = [
        "darts --games 100000 --stats --seed 7",
        "darts --start 501 --precision 0.5 --seed 7",
        "darts -n 1 --stats --start 1 --seed 7",
        "darts --start 40 --seed 7",
    ];
    assert_snapshot!(session(&TestDir::new(), &commands));
}

#[test]
fn json() {
    let commands = ["skeeball -n 9999 --seed 7 --format json", "darts -n 3 --seed 7 --format json"];
    assert_snapshot!(session(&TestDir::new(), &commands));
}

#[test]
fn csv() {
    let commands = ["skeeball --precision 1% --seed 7 --format csv", "darts -n 9 --seed 7 --format csv"];
    assert_snapshot!(session(&TestDir::new(), &commands));
}

#[test]
fn unfinished_runs() {
    let dir = TestDir::new();
    dir.fetch("tests/fixtures/v1-skeeball-unfinished.json", "skeeball.json");
    dir.fetch("tests/fixtures/v1-darts-unfinished.json", "darts.json");
    let commands = [
        "report skeeball.json",
        "report darts.json",
        "darts -n 9000 --seed 7 --shard 1/2 --save half.json",
        "merge half.json",
        "skeeball -n 9 --seed 7 --shard 1/3 --save empty.json --stats",
        "report empty.json --format csv",
    ];
    assert_snapshot!(session(&dir, &commands));
}

#[test]
fn trail() {
    assert_snapshot!(TestDir::new().answer("trail", "1\nAda\nBo\nCy\nDi\n3\nlots\n1000\n10\n99\n3\n").out);
}

#[test]
fn help() {
    let commands =
        ["--help", "run --help", "skeeball --help", "darts --help", "trail --help", "resume --help", "merge --help"];
    assert_snapshot!(session(&TestDir::new(), &commands).replace("montecarlo.exe", "montecarlo"));
}

#[test]
fn bad_boards() {
    let (dir, board) = (TestDir::new(), "width = 10\nheight = 8\n\n[[hoop]]\npoints = 5\nx = 3\ny = 4\nradius = 2.5\n");
    let hoop = &board[board.find("[[").unwrap()..];
    let messages = [
        ("radius", "raduis"),
        ("radius", "width"),
        ("[[hoop]]", "[hoop]"),
        ("2.5", "2,5"),
        ("2.5", "\"2.5\""),
        ("2.5", "true"),
        ("2.5", "-2.5"),
        ("2.5", "2.5 \x1b[2J"),
        ("x = 3\n", ""),
        ("width = 10", ""),
        (hoop, ""),
        (hoop, "hoop = [[5, 3, 4, 2.5]]"),
        (hoop, "hoop = [5]"),
    ]
    .map(|(from, to)| {
        dir.write("board.toml", board.replace(from, to));
        dir.run("skeeball -n 9 --board board.toml").err
    });
    assert_snapshot!(messages.join("\n"));
}
