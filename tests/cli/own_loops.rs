//! Scripts whose own loop plays the trials.

use crate::support::TestDir;

const PASS: &str = "    a = random.randint(1, sides)\n    b = random.randint(1, sides)\n";

/// One model as a script with its loop on line 7, and as a function.
fn with_both() -> TestDir {
    let dir = TestDir::new();
    let start = "import random\nsides = 6\n";
    let before = "n = int(input())\ndoubles = 0\ntotal = []\n\nfor _ in range(n):\n";
    dir.write("script.py", format!("{start}{before}{PASS}    if a == b: doubles += 1\n    total.append(a + b)\n"));
    dir.write("function.py", format!("{start}def trial():\n{PASS}    return {{'doubles': a == b, 'total': a + b}}"));
    dir
}

#[test]
fn a_loop_gives_the_results_of_the_same_function_with_every_option() {
    let dir = with_both();
    for options in [
        "-n 500 --tier vector",
        "-n 500 --tier reference --set sides=4",
        "-n 1024 --sampling sobol",
        "-n 500 --sweep sides=4,8",
        "-n 500 --drivers total",
        "-n 500 --convergence",
        "--precision doubles=5% --min-trials 500",
    ] {
        let [mut script, mut function] =
            ["script", "function"].map(|name| dir.json(&format!("run {name}.py --seed 1 {options}")));
        assert_eq!(script["settings"]["loop"], 7);
        for json in [&mut script, &mut function] {
            json.as_object_mut().unwrap().remove("settings");
        }
        let script = script.to_string().replace("script.py, loop on line 7", "function.py:trial");
        assert_eq!(script, function.to_string(), "{options}");
    }
    assert!(dir.text("run script.py -n 500 --sensitivity").contains("  b         9  "));
    assert!(dir.text("run script.py function.py -n 500").contains("script.py, loop on line 7"));
    assert_eq!(dir.json("run script.py --loop 7 --output b -n 50")["outputs"][0]["name"], "b");
}

#[test]
fn a_saved_run_records_the_loop_that_was_chosen() {
    let dir = with_both();
    let whole = dir.json("run script.py -n 2000 --seed 1");
    dir.text("run script.py -n 1000 --seed 1 --save new.json");
    assert!(dir.read("new.json").contains(r#"{"loop":{"line":7}}"#));
    dir.fetch("tests/fixtures/v3-model-loop.json", "old.json");
    std::fs::remove_file(dir.path("script.py")).unwrap();
    for name in ["new", "old"] {
        assert_eq!(dir.json(&format!("resume {name}.json -n 2000"))["outputs"], whole["outputs"]);
    }
}

#[test]
fn messages_give_the_command_to_try() {
    let dir = with_both();
    dir.write(
        "two.py",
        "import random\na = [random.random() for _ in range(9)]\nb = [1 / random.randint(0, 1) for _ in a]",
    );
    dir.refuses("run two.py", 1, &["montecarlo run two.py --loop 2\n", "montecarlo run two.py --loop 3\n"]);
    dir.refuses("run two.py --loop 3 --seed 1", 1, &["montecarlo run two.py --loop 3 --transcript --seed 1"]);
    dir.refuses("run two.py --loop 1", 2, &["no loop starts on line 1", "lines 2, 3"]);
    dir.refuses("run two.py --loop 0", 2, &["--loop"]);
    dir.refuses("run function.py:trial --loop 3", 2, &["cannot go with the function"]);
    dir.refuses("run script.py --set n=5", 2, &["no value named `n`", "-n is the count"]);
    // The run is refused only after the warning, so that it need not be stopped.
    let long = "run script.py --output doubles --set n=30000 -n 1e7 --precision other=1 --min-trials 1e7";
    dir.refuses(long, 2, &["may take hours", "montecarlo run script.py --loop 7\n"]);
    dir.write(
        "part.py",
        "import random\ndef roll(): return random.randint(1, 6)\nt = [roll() + roll() for _ in range(9)]",
    );
    assert!(dir.run("run part.py -n 10").err.contains("montecarlo run part.py --loop 3\n"));
}
