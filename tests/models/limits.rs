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
        ("{str(key): 0 for key in range(1001)}", "from 1 to 1,000 outputs"),
        ("[0] * 4097", "at most 4,096 points"),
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

#[test]
fn the_steps_of_a_trial_do_not_depend_on_earlier_trials() {
    let model = file("import random\nW = [1] * 1600\ndef trial(): return random.choices(range(1600), W)[0]");
    let program = Program::compile(&Definition { max_steps: 200, ..model.clone() }, Tier::Reference).unwrap();
    assert!(program.transcript(&Draws::new(1, 1), 0, &mut |_| {}, &|| false).is_ok());
    let program = Program::compile(&Definition { max_steps: 50, ..model }, Tier::Reference).unwrap();
    assert!((0..3).all(|trial| program.transcript(&Draws::new(1, 1), trial, &mut |_| {}, &|| false).is_err()));
}

#[test]
fn what_a_trial_overwrites_in_a_large_table_no_longer_counts() {
    let model = file(
        "T = [0] * 5000\ndef trial():\n    for _ in range(12):\n        T[0] = 'a' * 4_000_000\n    return len(T[0])",
    );
    assert_eq!(outputs(&Definition { fresh_state: true, ..model }).unwrap(), "4000000");
}

/// Trials make from none to a few hundred edits, so some are undone one by one and some from a copy.
#[test]
fn large_tables_are_put_back_whatever_a_trial_did_to_them() {
    let model = file(
        "import random
def made(): return list(range(600)), {i: (i,) for i in range(200)}, {i * 7 % 200 for i in range(200)}, {str(i) for i in range(200)}
L, D, S, T = made()
def trial():
    l, d, s, t = made()
    is_fresh = (L, list(D.items()), list(S), list(T)) == (l, list(d.items()), list(s), list(t))
    for _ in range(random.choice([0, 3, 30, 100, 400])):
        k, edit = random.randrange(220), random.randrange(200)
        for items, table, numbers, texts in (L, D, S, T), (l, d, s, t):
            if edit == 0: items.reverse(); table.clear(); numbers &= {1, 2, k}
            elif edit % 5 == 0: items[k] = [k]; table[k] = [k]; numbers.add(k); texts.add(str(k))
            elif edit % 5 == 1: items.pop(k); table.pop(k, 0); numbers.discard(k); texts.discard(str(k))
            elif edit % 5 == 2: items.append(k); table.setdefault(k); numbers -= {k, 3}; texts.pop()
            elif edit % 5 == 3: items.insert(k, 'a'); table and table.popitem(); numbers and numbers.pop()
            else: items += [k, k]; table.update({k: 0}); numbers |= {k, 500}
    return is_fresh and (L, D, S, T) == (l, d, s, t)",
    );
    let program = Program::compile(&Definition { fresh_state: true, ..model }, Tier::Reference).unwrap();
    let draws = Draws::new(1, program.sites().len());
    for trial in 0..150 {
        assert_eq!(program.transcript(&draws, trial, &mut |_| {}, &|| false).unwrap(), ["True"], "trial {trial}");
    }
}
