//! Models that import files from beside them.

use crate::support::TestDir;

const CARDS: &str = "import random\nSIDES = 6\nTOP = SIDES + 1\ndef roll():\n    return random.randint(1, SIDES)\n\
                     if __name__ == '__main__':\n    SIDES = 1\n";

fn with_files(files: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    for (name, text) in files {
        std::fs::create_dir_all(dir.path(name).parent().unwrap()).unwrap();
        dir.write(name, text);
    }
    dir
}

/// What the first trial prints.
fn printed(dir: &TestDir, model: &str) -> String {
    dir.text(&format!("run {model} --transcript --seed 1")).lines().next().unwrap().into()
}

#[test]
fn each_form_of_import_gives_the_trials_of_a_single_file() {
    let dir = with_files(&[
        ("in/cards.py", CARDS),
        ("in/lib/cards.py", CARDS),
        ("in/kit/__init__.py", "from .dice import *"),
        ("in/kit/dice.py", CARDS),
        ("one.py", "import random\ndef trial():\n    return random.randint(1, 6)"),
    ]);
    let expected = dir.json("run one.py -n 500 --seed 1 --tier vector");
    for (import, roll) in [
        ("import cards", "cards.roll"),
        ("from cards import *", "roll"),
        ("from cards import roll as throw", "throw"),
        ("from .cards import roll", "roll"),
        ("import lib.cards", "lib.cards.roll"),
        ("from lib import cards", "cards.roll"),
        ("import kit as k", "k.roll"),
        ("from kit import *", "(lambda: random.randint(1, SIDES))"),
    ] {
        dir.write("in/model.py", format!("{import}\nroll_ = 0\ndef trial():\n    return {roll}()"));
        assert_eq!(dir.json("run in/model.py -n 500 --seed 1 --tier vector"), expected, "{import}");
    }
}

#[test]
fn modules_run_once_and_in_order_and_an_import_takes_a_copy() {
    let dir = with_files(&[
        ("state.py", "LOG = []\nN = 1\n_hidden = 2\ndef bump():\n    global N\n    N += 1\nwhere = __name__"),
        ("a.py", "import state\nstate.LOG.append('a')\nimport b\nstate.LOG.append('end')"),
        ("b.py", "import a, state\nstate.LOG.append('b')\n__all__ = ['X']\nX = Y = 3"),
        ("statistics.py", "def mean(values): return 'own'"),
        (
            "model.py",
            "Y = _hidden = 0\nfrom state import *\nLOG.append('main')\nimport a, state, statistics\nfrom b import *\n\
             bump()\nstate.N *= 5\ndef trial():\n    print(LOG, N, state.N, X, Y, _hidden, where, statistics.mean([]))\n    return 1",
        ),
    ]);
    assert_eq!(printed(&dir, "model.py"), "['main', 'a', 'b', 'end'] 1 10 3 0 0 state own");
}

#[test]
fn a_value_or_a_function_of_an_imported_file_can_be_named() {
    let model = "import cards\nfrom cards import TOP, SIDES, roll\ndef trial(f=None):\n    print(TOP, cards.SIDES, f is roll)\n    return roll()";
    let dir = with_files(&[("cards.py", CARDS), ("model.py", model)]);
    assert_eq!(printed(&dir, "model.py --set SIDES=9 --set f=roll"), "10 9 True");
    assert_eq!(printed(&dir, "model.py --set cards.SIDES=2"), "3 2 False");
    assert_eq!(dir.json("run model.py:roll -n 100")["settings"]["function"], "roll");
    dir.write("script.py", "import cards\nx = cards.TOP + 0 * cards.roll()");
    assert_eq!(dir.json("run script.py --output x -n 100")["outputs"][0]["estimate"], 7.0);
}

#[test]
fn a_fault_is_shown_in_its_own_file() {
    let dir = with_files(&[("in/model.py", "import cards\ndef trial():\n    return cards.roll()")]);
    for (cards, causes) in [
        ("def roll():\n    return 1 / 0", &["in/cards.py:2", "called from in/model.py:3"][..]),
        ("\ndef roll(:", &["in/cards.py:2", "not valid Python"]),
        ("def rol(): pass", &["in/model.py:3", "did you mean `rol`?"]),
        ("N = input()\ndef roll(): return N", &["in/cards.py:1", "--set cards.N=VALUE"]),
        ("from model import roll\nfrom cards import roll", &["in/cards.py:1"]),
        (&"#".repeat(999_990), &["in/cards.py", "1 MB in all"]),
    ] {
        dir.write("in/cards.py", cards);
        dir.refuses("run in/model.py -n 100", 1, causes);
    }
}

#[test]
fn no_output_replaces_an_imported_file() {
    let dir = with_files(&[("cards.py", CARDS), ("model.py", "from cards import roll as trial")]);
    dir.refuses("run model.py --save cards.py --force", 2, &["a file that the model imports"]);
    assert_eq!(dir.read("cards.py"), CARDS);
}

#[test]
fn a_saved_run_holds_the_files_and_never_reads_them_again() {
    let dir = with_files(&[("cards.py", CARDS), ("model.py", "from cards import roll as trial")]);
    let whole = dir.json("run model.py -n 6000 --seed 7");
    dir.text("run model.py -n 3000 --seed 7 --shard 0/2 --save first.json");
    dir.write("cards.py", CARDS.replace('6', "8"));
    dir.text("run model.py -n 3000 --seed 7 --shard 1/2 --save second.json");
    dir.refuses("merge first.json second.json", 1, &["differ"]);
    dir.fetch("tests/fixtures/v2-model-with-imports.json", "saved.json");
    assert_eq!(dir.json("resume saved.json -n 6000"), whole);
}
