//! Which parts of a file run, with what settings, and what the outputs are called.

use crate::{assert_refused, definition, file, outputs, snippet};
use montecarlo::internal::model::{Definition, DiagnosticKind, Entry, Program, Tier};

const SCRIPT: &str = "
import random
import matplotlib.pyplot as plt
SIDES = 3
FACES = []
for face in range(SIDES):
    FACES.append(face)
ALIAS = FACES
def add(items):
    items.append(9)
add(ALIAS)
plays = 0
def play(bonus=0):
    global plays
    plays += 1
    FACES.append(bonus)
    return plays, str(FACES), random.random() < 2
class Unused: pass
results = [play() for _ in range(10**9)]
plt.hist(results)
";

#[test]
fn only_what_the_function_needs_runs_and_each_trial_starts_afresh() {
    assert_eq!(outputs(&Definition { fresh_state: true, ..file(SCRIPT) }).unwrap(), "1 [0, 1, 2, 9, 0] True");
}

#[test]
fn equal_literals_are_one_object() {
    assert_eq!(outputs(&snippet("side = 'A'; side is 'A', side is 'B'")).unwrap(), "True False");
}

#[test]
fn settings_reach_arguments_and_module_level_values() {
    let with = |settings| Definition { fresh_state: true, ..definition(SCRIPT, Entry::Function(None), settings) };
    assert_eq!(outputs(&with(&[("SIDES", "1"), ("bonus", "red")])).unwrap(), "1 [0, 9, 'red'] True");
    assert_eq!(outputs(&with(&[("FACES", "[1.5]")])).unwrap(), "1 [1.5, 0] True");
    assert_refused(&with(&[("SIDE", "1")]), &["did you mean `SIDES`?", "`bonus`"]);
    assert_refused(&with(&[("SIDES", "1,000")]), &["comma"]);
    assert_refused(&file("def trial(money, bet=1): return money"), &["--set money=VALUE", "`bet`"]);
    let chosen =
        definition("def low(): return 1\ndef trial(rule): return rule()", Entry::Function(None), &[("rule", "low")]);
    assert_eq!(outputs(&chosen).unwrap(), "1");
}

#[test]
fn a_module_level_value_that_cannot_be_worked_out_points_to_set() {
    for set_up in ["N = random.randint(1, 6)", "N = int(input())", "N = [1, 2]\nrandom.shuffle(N)"] {
        let text = format!("import random\n{set_up}\ndef trial(): return N == 4");
        assert_refused(&file(&text), &["--set N=VALUE"]);
        assert_eq!(outputs(&definition(&text, Entry::Function(None), &[("N", "4")])).unwrap(), "True");
    }
}

#[test]
fn a_script_runs_whole_but_for_what_cannot_run() {
    let text = "import pylab\nn = int(input())\nn -= 1\nfig = pylab.figure()\nprint(fig)\ntotal = 2 * n\npylab.show()";
    let script = |settings| definition(text, Entry::Script(vec!["total".into(), "n".into()]), settings);
    assert_eq!(outputs(&script(&[("n", "5")])).unwrap(), "8 4");
    assert_refused(&script(&[]), &["2 `input`"]);
}

#[test]
fn what_a_script_cannot_honour_is_refused() {
    let script = |text, settings| definition(text, Entry::Script(vec!["x".into()]), settings);
    assert_refused(&script("for i in range(3):\n x = 1\n x += i", &[("x", "1")]), &["inside a block", "start_x"]);
    assert_refused(&script("def f():\n global x\n x = 1\nf()", &[("x", "2")]), &["inside a block"]);
    assert_refused(&script("import sys\nx = 0\nif x == 0: sys.exit()\nx = 1", &[]), &["3 `sys.exit`", "end early"]);
    assert_eq!(outputs(&script("x = 1\nexit()", &[])).unwrap(), "1");
}

#[test]
fn a_list_that_is_set_stays_as_it_was_set() {
    let text = "D = []\nn = 0\nfor i in range(3):\n n += 1\n D.append(i)\ndef trial(): return len(D), n";
    assert_eq!(outputs(&definition(text, Entry::Function(None), &[("D", "[1]")])).unwrap(), "1 3");
}

#[test]
fn a_word_in_place_of_a_number_gets_a_notice() {
    let set = definition("def trial(fair=1): return not fair", Entry::Function(None), &[("fair", "no")]);
    assert!(Program::compile(&set, Tier::Auto).unwrap().notices()[0].message.contains("the string \"no\""));
}

#[test]
fn an_unclear_function_is_asked_for() {
    let text = "from random import random\ndef draw(): return random()\ndef a(): return draw()\ndef b(): return draw()";
    assert_eq!(
        outputs(&file(text)).unwrap_err().kind,
        DiagnosticKind::Candidates(vec!["a".into(), "b".into(), "draw".into()])
    );
}

#[test]
fn outputs_and_sites_are_named_after_variables() {
    let compiled = |definition| Program::compile(&definition, Tier::Auto).unwrap();
    let program =
        compiled(file("import random\ndef trial():\n    x = random.random()\n    return x, x + random.gauss()"));
    assert_eq!(program.outputs(), ["x", "result_2"]);
    assert_eq!(
        program.sites().iter().map(|site| (&*site.name, site.line)).collect::<Vec<_>>(),
        [("x", 3), ("gauss", 4)]
    );
    assert_eq!(compiled(snippet("dice(2, 6) if random() < 0.01 else None")).outputs(), ["result_1", "result_2"]);
    assert_eq!(compiled(snippet("dict(a=1, b=2)")).outputs(), ["a", "b"]);
}
