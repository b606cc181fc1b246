//! A model that passes a limit is refused, and nothing overflows the stack.

use crate::{assert_refused, file, outputs, snippet};
use montecarlo::internal::model::{Definition, Draws, Halt, Program, Tier};

#[test]
fn an_endless_loop_is_blamed_rather_than_the_loops_inside_it() {
    let model = file(
        "def trial():\n    x = 1\n    while x > 0:\n        for i in range(50):\n            x += abs(i)\n    return x",
    );
    assert_refused(&model, &["3 `x > 0`", "--max-steps"]);
}

#[test]
fn printing_counts_for_several_steps() {
    let with = |max_steps| outputs(&Definition { max_steps, ..snippet("for i in range(100): print(i, i)\ni") });
    assert!(with(2_000).is_ok() && with(900).is_err());
}

#[test]
fn steps_are_loop_passes_and_calls() {
    let with = |max_steps| outputs(&Definition { max_steps, ..snippet("for i in range(5000): pass\ni") });
    assert!(with(5_001).is_ok() && with(5_000).is_err());
}

#[test]
fn a_stop_ends_a_long_trial() {
    let program = Program::compile(&snippet("while True: pass\n1"), Tier::Reference).unwrap();
    assert!(matches!(program.transcript(&Draws::new(1, 0), 0, &mut |_| {}, &|| true), Err(Halt::Stopped)));
}

#[test]
fn size_and_depth_are_limited() {
    for (code, cause) in [
        ("len([0] * 10**12)", "10,000,000 items"),
        ("len(list(range(10**18)))", "10,000,000 items"),
        ("len('ab' * 10**15)", "10,000,000 items"),
        ("def f(n): return f(n + 1)\nf(0) > 0", "1,000 deep"),
        ("a = b = []\nfor _ in range(5000): a, b = [a], [b]\na == b", "1,000 deep"),
        ("a = ()\nfor _ in range(99): a = (a, a)\nlen({a}) > 0", "--max-steps"),
        ("g = range(3)\nfor _ in range(5000): g = (x for x in g)\nsum(g) > 0", "1,000 deep"),
        (&format!("{}1{}", "(".repeat(300), ")".repeat(300)), "nested too deeply"),
        (&format!("{}1", "-".repeat(100_000)), "nested too deeply"),
        ("[0] * 65", "from 1 to 64 outputs"),
    ] {
        assert_refused(&snippet(code), &[cause]);
    }
}

#[test]
fn what_is_within_the_limits_runs() {
    assert_eq!(outputs(&snippet("def f(n): return n and 1 + f(n - 1)\nf(990)")).unwrap(), "990");
    assert_eq!(outputs(&snippet("a = []\nfor _ in range(200_000): a = [a]\nlen(a)")).unwrap(), "1");
    assert_eq!(outputs(&snippet(&format!("{}1{}", "abs(".repeat(195), ")".repeat(195)))).unwrap(), "1");
}
