//! Code that no trial runs is not refused.

use crate::{assert_refused, file, outputs};
use montecarlo::internal::model::{Draws, Halt, Program, Tier};

const LACKING: [&str; 4] = ["plt.plot([x])", "open('log')", "x = ASKED", "x = nowhere"];

fn guarded(test: &str, line: &str) -> String {
    format!(
        "import random\nimport matplotlib.pyplot as plt\nASKED = input()\nDEBUG = False\n\
         def trial():\n    x = random.random()\n    if {test}:\n        {line}\n    return x < 2"
    )
}

#[test]
fn a_branch_that_never_runs_may_hold_anything_and_vectorises() {
    for line in LACKING {
        for test in ["DEBUG", "x > 1.5"] {
            let model = file(&guarded(test, line));
            assert_eq!(outputs(&model).unwrap(), "True");
            assert!(Program::compile(&model, Tier::Vector).is_ok(), "{test}: {line}");
        }
    }
}

#[test]
fn a_branch_that_sometimes_runs_is_refused_before_the_run() {
    for line in LACKING {
        assert!(Program::compile(&file(&guarded("x < 0.0001", line)), Tier::Auto).is_err(), "{line}");
    }
    assert_refused(&file(&guarded("x < 0.01", "x = ASKED")), &["--set ASKED=VALUE"]);
}

#[test]
fn a_branch_too_rare_to_be_seen_fails_its_trial() {
    let program = Program::compile(&file(&guarded("0.3 < x < 0.30005", "x = nowhere")), Tier::Auto).unwrap();
    let draws = Draws::new(1, program.sites().len());
    let halt = (0..200_000).find_map(|trial| program.transcript(&draws, trial, &mut |_| {}, &|| false).err());
    assert!(matches!(halt, Some(Halt::Failed { cause, .. }) if cause.message == "`nowhere` is not defined"));
}
