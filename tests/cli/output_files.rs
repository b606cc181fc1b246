//! No output destroys another file.

use crate::signals::wait_for_save;
use crate::support::{MONTECARLO, Ran, TestDir};
use std::collections::BTreeMap;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

const EVAL: &str = "eval 'random()' -n 2000 --seed 1";

/// Every name in the folder, with the content of the file.
fn contents(dir: &TestDir) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = dir.path(".").read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

/// Runs a line of the shell, in which `$0` is the program.
pub fn shell(dir: &TestDir, line: &str) -> Ran {
    dir.program("sh", "-c").args([line, MONTECARLO]).output().unwrap().into()
}

#[test]
fn no_output_replaces_a_model_a_board_or_a_saved_run() {
    let dir = TestDir::with_examples(&["birthday"]);
    dir.fetch("examples/default.toml", "board.toml");
    dir.write("model.txt", dir.read("birthday.py"));
    for name in ["run.csv", "run.svg", "run.toml"] {
        dir.text(&format!("darts -n 9 --save {name}"));
    }
    for (target, link) in [("birthday.py", "model.csv"), ("birthday.py", "model.json"), ("board.toml", "board.svg")] {
        symlink(target, dir.path(link)).unwrap();
    }
    let before = contents(&dir);
    for (options, code, cause) in [
        ("--samples birthday.py", 2, "must end in .csv"),
        ("--samples new.xlsx", 2, "must end in .csv"),
        ("--samples new.csv.gz", 2, "must end in .csv"),
        ("--samples model.csv", 1, "a model"),
        ("--samples model.txt", 1, "not CSV"),
        ("--samples run.csv", 1, "a saved run"),
        ("--plot run.svg", 1, "a saved run"),
        ("--plot board.svg", 1, "a board"),
        ("--save birthday.py --force", 1, "a model"),
        ("--save model.json --force", 1, "a model"),
        ("--save board.toml --force", 1, "a board"),
    ] {
        dir.refuses(&format!("{EVAL} {options}"), code, &[cause]);
        assert!(contents(&dir) == before, "{options}");
    }
    assert_eq!(dir.json("resume run.toml -n 20")["trials"], 20);
}

#[test]
fn outputs_replace_their_own_kind() {
    let dir = TestDir::new();
    dir.write("old.csv", "a,b\n");
    for name in ["old.csv", "rows.txt", "rows.txt", "rows", "rows", "ROWS.CSV"] {
        dir.text(&format!("{EVAL} --samples {name} --plot plot.svg"));
        assert_eq!(dir.read(name).lines().count(), 2_001);
    }
    assert_eq!(contents(&dir).len(), 5);
}

#[test]
fn two_outputs_cannot_share_a_file_by_any_spelling() {
    let dir = TestDir::new();
    std::fs::create_dir(dir.path("sub")).unwrap();
    for (target, link) in [(".", "here"), ("r.csv", "link.csv"), ("r.csv", "link.svg")] {
        symlink(target, dir.path(link)).unwrap();
    }
    for other in ["--save sub/../r.csv", "--save here/r.csv", "--save link.csv", "--save R.csv", "--plot link.svg"] {
        dir.refuses(&format!("{EVAL} --samples r.csv {other}"), 2, &["in use as another file"]);
        assert!(!dir.path("r.csv").exists());
    }
    let ran = shell(&dir, &format!("\"$0\" {EVAL} --samples r.csv > r.csv"));
    assert!(ran.code == Some(2) && ran.err.contains("where the report goes"), "{ran:?}");
}

#[test]
fn the_outputs_of_a_running_process_are_its_own() {
    let dir = TestDir::new();
    symlink("run.json", dir.path("run.csv")).unwrap();
    let words = "eval 'random()' -n 1e15 --threads 1 --save run.json --save-every 5ms --samples s.csv --plot p.svg";
    let mut owner = dir.command(words).spawn().unwrap();
    wait_for_save(&dir, &mut owner, None);
    let others = ["--samples run.csv", "--samples s.csv", "--save s.csv", "--plot p.svg"];
    let others = others.map(|options| dir.run(&format!("{EVAL} {options}")));
    owner.kill().unwrap();
    owner.wait().unwrap();
    for ran in others {
        assert!(ran.code == Some(1) && ran.err.contains("in use by another run"), "{ran:?}");
    }
}

#[test]
fn a_limit_on_file_size_keeps_the_result_and_the_old_files() {
    let dir = TestDir::new();
    dir.write("old.csv", "old");
    dir.write("old.svg", "old");
    let (before, report) = (contents(&dir), dir.text(EVAL));
    for options in ["--samples old.csv", "--plot old.svg"] {
        let ran = shell(&dir, &format!("ulimit -f 4; exec \"$0\" {EVAL} {options}"));
        assert!(ran.code == Some(1) && ran.out == report && ran.err.contains("cannot be written"), "{ran:?}");
        assert!(contents(&dir) == before, "{options}");
    }
    let ran = shell(&dir, &format!("ulimit -f 4; exec \"$0\" {EVAL} --save run.json"));
    assert!(ran.code == Some(1) && ran.out == report && ran.err.contains("the last save failed"), "{ran:?}");
}
