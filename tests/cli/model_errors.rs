//! What `run` and `eval` say when they cannot go on.

use crate::snapshots::session;
use crate::support::TestDir;
use insta::assert_snapshot;

const RATIO: &str = "\
import random

def trial(sides):
\tprint('rolling')
\troll = random.randrange(sides)
\treturn 1 / roll  # \x1b[2J
";

#[test]
fn messages() {
    let dir = TestDir::with_examples(&["birthday"]);
    dir.write("my ratio.py", RATIO);
    dir.write("two.py", "from random import *\ndef coin(): return random() < 0.5\ndef die(): return randint(1, 6)\n");
    dir.write("typo.py", "import random\n\ndef trial():\n    return random.randin(1, 6)\n");
    dir.write("syntax.py", "def trial()\n    return 1\n");
    dir.write("large.py", "#".repeat(1_000_001));
    let commands = [
        "run 'my ratio.py' --set sides=500 --seed 7",
        "run 'my ratio.py' --set sides=1 --seed 7 --trial 3",
        "run 'my ratio.py'",
        "run two.py",
        "run two.py:dice",
        "run typo.py",
        "run syntax.py",
        "run large.py",
        "run monty.py",
        "run birthday",
        "run birthday.py people=30",
        "run birthday.py --set peple=3",
        "run birthday.py --set people",
        "run birthday.py:trial --output share",
        "run birthday.py --precision share=1%",
        "run birthday.py --quantiles 0.1,0.5,0.9",
        "run birthday.py --samples birthday.py",
        "eval birthday.py",
        "eval 'gauss(50, 1)' --precision 1%",
        "eval '1 + 1' -n 99 --seed 7",
        "eval 'choice([1, \"one\"])' --seed 7",
        "eval 'while random() < 2: pass\n1' --max-steps 1000 --seed 7",
        "example birthdays",
    ];
    assert_snapshot!(session(&dir, &commands));
}

#[test]
fn the_replay_command_fails_in_the_same_way() {
    let dir = TestDir::new();
    dir.write("-it's.py", RATIO);
    for batch in ["run \"./-it's.py\" --set sides=5000", "eval 'trial(5000)' --with \"./-it's.py\" --sampling sobol"] {
        let [one, many] = [1, 5].map(|threads| dir.run(&format!("{batch} --seed 1 --quiet --threads {threads}")));
        assert_eq!((one.code, &one.err), (Some(1), &many.err));
        let replay = dir.run(one.err.lines().last().unwrap().trim().strip_prefix("montecarlo").unwrap());
        assert_eq!((replay.code, replay.out.as_str()), (Some(1), "rolling\n"));
        assert!(one.err.starts_with(&replay.err), "{replay:?}");
    }
}

#[test]
fn a_refused_run_leaves_its_files_alone() {
    let dir = TestDir::new();
    dir.write("kept.csv", "kept");
    dir.refuses("eval '1 / randint(0, 9)' --samples kept.csv --plot new.svg", 1, &["zero"]);
    dir.refuses("eval 'random()' --samples kept.csv --save kept.csv --force", 2, &["in use"]);
    dir.refuses("eval 'random()' --samples absent/new.csv", 1, &["cannot be written"]);
    dir.refuses("eval 'random()' --transcript --samples kept.csv", 2, &["--samples"]);
    assert!(dir.read("kept.csv") == "kept" && !dir.path("new.svg").exists());
}

const CALLS: &str = "\
def share(n):
    return 1 / n

def down(n):
    return down(n - 1) if n else share(n)

def even(n):
    return odd(n - 1) if n else share(n)

def odd(n):
    return even(n - 1)

def ranked():
    return sorted([1, 0], key=share)[0]

def spin():
    while True:
        share(1)

def endless():
    return endless()

def trial():
    best = ranked()
    return best
";

#[test]
fn chains_of_calls_and_further_faults() {
    let dir = TestDir::new();
    dir.write("calls.py", CALLS);
    dir.write("several.py", "def unused(a, a):\n\tbreak  # \x1b[2J\n\ndef trial():\n    return max(1, key=1, key=2)\n");
    let commands = [
        "run calls.py:trial --quiet --seed 1",
        "eval 'down(500)' --with calls.py --quiet --seed 1",
        "eval 'even(500)' --with calls.py --quiet --seed 1",
        "eval 'spin()' --with calls.py --quiet --seed 1 --max-steps 1000",
        "run calls.py:endless --quiet --seed 1",
        "run several.py",
    ];
    assert_snapshot!(session(&dir, &commands));
}
