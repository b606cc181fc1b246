//! Trials that are the passes of a script's own loop. tests/cpython/loops.py checks what they collect.

use crate::{assert_refused, definition, file, outputs};
use montecarlo::internal::model::{Advice, Definition, DiagnosticKind, Entry, Program, Tier};

/// The trial is the loop on the line that ends in `#`. `one()` draws, and is always 1.
fn marked(text: &str, settings: &[(&str, &str)]) -> Definition {
    let text = with_one(text);
    let line = text.lines().position(|line| line.ends_with('#')).unwrap() + 1;
    definition(&text, Entry::Loop { line, outputs: Vec::new() }, settings)
}

fn with_one(text: &str) -> String {
    format!("import random\n{}", text.replace("one()", "random.randint(1, 1)"))
}

/// The names of the outputs, and their values.
fn shown(definition: &Definition) -> String {
    let program = Program::compile(definition, Tier::Reference).unwrap();
    format!("{}: {}", program.outputs().join(" "), outputs(definition).unwrap())
}

fn chosen(text: &str) -> Option<usize> {
    Program::compile(&file(&with_one(text)), Tier::Reference).unwrap().loop_line()
}

#[test]
fn the_outputs_are_what_a_pass_collects() {
    for (before, pass, expected) in [
        ("a = b = 0", "a += one() > 0\n b = b + 2 * one()", "a b: True 2"),
        ("a = 0", "if one() > 1: a += 1", "a: False"),
        ("a = 0", "a += 1\n a += one()", "a: 2"),
        ("a = []", "if one() > 1: a.append(5)", "a: None"),
        ("a = []", "a.append(one())\n a.append(4)", "a: [1, 4]"),
        ("a = [0] * n", "a[i] = one() + 2", "a: 3"),
        ("import numpy as np\na = np.zeros(n, dtype=int)", "a[i] = one() + 0.9", "a: 1"),
        ("a = [-100] * n", "if one(): a[i] += 30", "a: -70"),
        ("a = [False for _ in range(n)]", "if one() > 1: a[i] = True", "a: False"),
        ("import numpy as np\na = np.ones(n)", "if one() > 1: a[i] = 5", "a: 1.0"),
        ("a = [None] * n", "if one() > 1: a[i] = 5", "a: None"),
        ("a = 50", "a = max(a, one())", "a: 1"),
        ("a = {}", "k = one() + 6\n a[k] = a.get(k, 0) + 1", "a: 7"),
        ("a = [9, 9, 9]", "a[one()] += 1\n a[one()] += 3", "a: [0, 4, 0]"),
        ("a = {'x': 9, 'y': 9}", "a['x'] += one()\n a['y'] += 1", "a.x a.y: 1 True"),
        ("a, xs = [], []", "a.append(one())\n xs.append(i + 1)", "a: 1"),
    ] {
        let text = format!("n = int(input())\n{before}\nfor i in range(n): #\n {pass}\nassert False");
        assert_eq!(shown(&marked(&text, &[])), expected, "{pass}");
    }
}

#[test]
fn a_comprehension_reports_its_element() {
    for (line, expected) in [
        ("xs = [one() + 1 for _ in range(9)]", "xs: 2"),
        ("hits = sum(1 for _ in range(9) if one() > 1)", "hits: False"),
        ("pi = 4 * sum(one() > 0 for _ in range(9)) / 9", "result: True"),
        ("print([x for _ in range(9) if (x := one()) > 1])", "result: None"),
    ] {
        assert_eq!(shown(&marked(&format!("{line} #"), &[])), expected);
    }
    assert_refused(&marked("xs = [k * one() for k in range(9)] #", &[]), &["`k`", "computes with its own `k`"]);
}

#[test]
fn a_loop_in_a_function_gets_the_arguments_of_its_call() {
    let text = "p = 100\nK = 3\ndef other(): return p\ndef run(n, p, q, k=K):\n t = 0\n for _ in range(n): #\n  \
                t += one() * (p + q + k + other())\nK = 50\ndef main():\n p = 10\n run(int(input()), p, q=2 * p)\nmain()";
    assert_eq!(outputs(&marked(text, &[])).unwrap(), "133");
    assert_eq!(outputs(&marked(text, &[("q", "0"), ("k", "1")])).unwrap(), "111");
    let text = "def run(p):\n t = 0\n for _ in range(9): #\n  t += p * one()\nrun(2)\nrun(3)";
    assert_refused(&marked(text, &[]), &["several values", "--sweep p=2,3"]);
    assert_eq!(outputs(&marked(text, &[("p", "5")])).unwrap(), "5");
    let text = "def run():\n t = 0\n for _ in range(9): #\n  t += P * one()\nP = 2\nrun()\nP = 3\nrun()";
    assert_refused(&marked(text, &[]), &["from one run of the loop to the next", "--set P=VALUE"]);
    let text = "def run(p):\n if p > 1: return\n t = 0\n for _ in range(9): #\n  t += one()\nrun(2)";
    assert_refused(&marked(text, &[]), &["`return`", "keeps the file from coming to the loop"]);
}

#[test]
fn the_variable_of_an_outer_loop_is_a_parameter() {
    let inside = |outer: &str| format!("{outer}\n q = p * 2\n t = 0\n for _ in range(9): #\n  t += q * one()");
    for (outer, sweep) in [
        ("for p in range(5, 30, 10):", "--sweep p=5..25:10"),
        ("ps = [0.1, 0.5]\nfor p in ps:", "--sweep p=0.1,0.5"),
        ("for p in open('values'):", "--sweep p=VALUES"),
    ] {
        assert_refused(&marked(&inside(outer), &[]), &["`p`", sweep]);
        assert_eq!(outputs(&marked(&inside(outer), &[("p", "4")])).unwrap(), "8");
    }
    let stepping = format!("{}\n p += 1", inside("p = 1\nwhile p < 5:"));
    assert_refused(&marked(&stepping, &[]), &["--set p=VALUE"]);
    assert_eq!(outputs(&marked(&stepping, &[("p", "3")])).unwrap(), "6");
    let nested = "print([sum(p * one() for _ in range(9)) for p in (1, 2)]) #";
    assert_refused(&marked(nested, &[]), &["--sweep p=1,2"]);
}

#[test]
fn passes_that_depend_on_each_other_are_refused() {
    for (text, parts) in [
        ("x = t = 0\nfor _ in range(9): #\n x = (x + one()) % 9\n t += x", ["4 `x`", "carries `x`"]),
        ("t = u = 0\nfor _ in range(9): #\n t += one()\n u += t", ["reads `t`", "--output t"]),
        ("d = [1, 2]\nt = 0\nfor _ in range(9): #\n t += d.pop() * one()", ["may change `d`", "--fresh-state"]),
        ("t = 0\nfor _ in range(9): #\n t += one()\n if one(): break", ["`break`", "ends the loop"]),
        ("x = 9\nwhile x > 0: #\n x -= one()", ["does not just count", "--output"]),
        ("t = k = 0\nwhile k < 9: #\n if one(): continue\n k += 1\n t += 1", ["does not just count", "3 `while"]),
        ("t = 0\nfor _ in range(9): #\n random.seed(1)\n t += one()", ["sets a seed", "--seed"]),
        ("p = 1\ng = (p * one() for _ in range(9)) #\np = 2\nsum(g)", ["runs only later", "square brackets"]),
        ("a = [0] * 9\na[3] = 7\nfor i in range(9): #\n a[i] += one()", ["an item of `a`", "every pass"]),
        ("a = [0] * 9\ndef f(): a[3] = 7\nf()\nfor i in range(9): #\n a[i] += one()", ["an item of `a`", "every pass"]),
        ("a = b = [0] * 9\nb[3] = 7\nfor i in range(9): #\n a[i] += one()", ["an item of `a`", "every pass"]),
        ("t = 0\nfor _ in range(9): #\n t += [None][one() - 1]", ["4 `t", "None"]),
        ("x = t = 0\nfor _ in range(9): #\n if one() == 2: t += x\n x = 1", ["4 `x`", "carries `x`"]),
        ("class C: w = 0; p = 1\nc = C()\nfor _ in range(9): #\n c.w += c.p * one()", ["in `c.w`", "plain variable"]),
        ("for _ in range(9): #\n print(one())", ["collects nothing", "--output"]),
        ("c = {}\nfor _ in range(9): #\n for k in 'ab': c[k] = c.get(k, 0) + one()", ["any keys", "`c`"]),
    ] {
        assert_refused(&marked(text, &[]), &parts);
    }
    let wide = format!("t = 0\nfor _ in range(9): #{}", "\n t += one()".repeat(1_001));
    assert_refused(&marked(&wide, &[]), &["at most 1,000 lines"]);
    let walk = "x = 3\nt = 0\nfor _ in range(9): #\n x = x * 2 * one()\n t += x";
    assert_refused(&marked(walk, &[("x", "5")]), &["assigns or changes `x`"]);
    assert_eq!(outputs(&Definition { fresh_state: true, ..marked(walk, &[]) }).unwrap(), "6");
}

#[test]
fn a_pass_may_change_a_new_array_and_no_view() {
    let with = |value: &str| {
        marked(
            &format!(
                "import numpy as np\na = np.ones(2)\nt = 0\nfor _ in range(9): #\n b = {value}\n b += one()\n t += b[0]"
            ),
            &[],
        )
    };
    for new in ["a.copy()", "a * 1"] {
        assert_eq!(outputs(&with(new)).unwrap(), "2.0");
    }
    for shared in ["a", "a[:1]", "([a] * 2)[0]", "[a].copy()[0]"] {
        assert_refused(&with(shared), &["may change `a`"]);
    }
}

#[test]
fn a_bare_file_takes_its_outermost_loop_that_qualifies() {
    assert_eq!(
        chosen("t = 0\nfor _ in range(9):\n t += sum(one() for _ in range(2))\nfor k in range(3): print(k)"),
        Some(3)
    );
    assert_eq!(chosen("for n in [10, 1000]:\n t = 0\n for _ in range(n): t += one()\n print(t / n)"), Some(4));
    assert_eq!(chosen("def share(n):\n return sum(one() for _ in range(n)) / n\nshare(10**4)"), Some(3));
    // A function that can run stays the trial.
    assert_eq!(chosen("def roll(): return one()\nt = 0\nfor _ in range(9): t += roll() + roll()"), None);
    // The dice of one step of a walk are no trials, and nor are those of one call.
    let walk = "x = t = 0\nfor _ in range(999):\n x = (x + sum(one() for _ in range(999))) % 40\n t += x == 0";
    assert_refused(&file(&with_one(walk)), &["carries `x`"]);
    let walks = "for _ in range(99):\n x = 0\n for _ in range(999): x += one()\n print(x)";
    assert_refused(&file(&with_one(walks)), &["collects nothing", "--loop 2 --output"]);
    let party = "def match(people):\n return len(set([one() for _ in range(people)])) < people\nprint(match(23))";
    assert_refused(&file(&with_one(party)), &["needs a value for `people`", "--loop 3"]);
    let two = "a = [one() for _ in range(9)]\nb = [one() for _ in range(9)]";
    assert_eq!(outputs(&file(&with_one(two))).unwrap_err().kind, DiagnosticKind::Loops(vec![2, 3]));
}

#[test]
fn a_loop_compiles_to_the_code_of_the_same_function() {
    let listing = |definition: &Definition| Program::compile(definition, Tier::Vector).unwrap().listing().unwrap();
    let body = " x = random.random()\n y = random.random()\n";
    let function = file(&with_one(&format!("def trial():\n{body} return x * x + y * y < 1, x + y")));
    let script = format!("h = t = 0\nfor _ in range(9): #\n{body} h += x * x + y * y < 1\n t += x + y");
    assert_eq!(listing(&marked(&script, &[])), listing(&function));
}

#[test]
fn a_long_script_is_told_what_was_probably_meant() {
    let advice = |text: &str, settings, trials| {
        let script = definition(text, Entry::Script(vec!["t".into()]), settings);
        Program::compile(&script, Tier::Reference).unwrap().advice(trials)
    };
    let asking = with_one("n = int(input())\nwhile n < 1: n = int(input())\nt = 0\nfor _ in range(n): t += one()");
    let Some(Advice::Long(_, Some(meant))) = advice(&asking, &[("n", "30000")], 1_000_000) else { panic!() };
    assert_eq!((meant.entry, meant.settings), (Entry::Loop { line: 5, outputs: Vec::new() }, Vec::new()));
    assert_eq!(advice(&asking, &[("n", "30")], 1_000_000), None);
    assert_eq!(advice(&asking, &[("n", "30000")], 1_000), None);
    let sized = "import numpy as np\nN = 30000\nsd = 2\nt = np.random.normal(0, sd, size=N).mean()";
    let Some(Advice::Long(_, Some(meant))) = advice(sized, &[], 10_000_000) else { panic!() };
    assert_eq!(meant.settings, [("N".into(), "1".into())]);
}

#[test]
fn a_trial_that_is_not_what_the_script_reports_gets_a_warning() {
    let advice = |text: &str| Program::compile(&file(&with_one(text)), Tier::Reference).unwrap().advice(10);
    let with_roll = |pass: &str| advice(&format!("def roll(): return one()\nx = t = 0\nfor _ in range(999):\n {pass}"));
    assert_eq!(with_roll("t += roll()"), None);
    assert!(matches!(with_roll("if roll() == 6: t += 1"), Some(Advice::PartOfLoop(_))));
    let walk = with_roll("x = (x + roll()) % 40\n t += x == 0");
    assert!(matches!(&walk, Some(Advice::BesideLoop(reason)) if reason.contains("carries `x`")), "{walk:?}");
    assert!(matches!(advice("t = 100\nfor _ in range(999): t += one()"), Some(Advice::HeadStart(..))));
    assert_eq!(advice("t = 0\nfor _ in range(999): t += one()"), None);
}
