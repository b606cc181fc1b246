//! Values of `--set` that are expressions.

use crate::{assert_refused, definition, outputs};
use montecarlo::internal::model::{Definition, Entry, Leftovers, Program, Tier};

const FILE: &str = "import math\nN = 2\nDECK = [0]\nSIZE = len(DECK)\nlabel = 'a'\ndef make_deck(n): return list(range(n * N))\n\
                    def trial(hand=None, rate=0.5):\n    return str([hand, rate, DECK, label])";

fn with(settings: &[(&str, &str)]) -> Definition {
    definition(FILE, Entry::Function(None), settings)
}

#[test]
fn a_value_may_be_worked_out_from_the_files_names() {
    for (settings, expected) in [
        (&[("hand", "make_deck(2)")][..], "[[0, 1, 2, 3], 0.5, [0], 'a']"),
        (&[("DECK", "make_deck(1) + [7]"), ("N", "1+2")], "[None, 0.5, [0, 1, 2, 7], 'a']"),
        (&[("rate", "N/8"), ("hand", "math.inf")], "[inf, 0.25, [0], 'a']"),
        (&[("rate", "1/4"), ("hand", "(DECK)")], "[[0], 0.25, [0], 'a']"),
        // These were words before, and stay so.
        (&[("hand", "N-SIZE"), ("label", "math.pi")], "['N-SIZE', 0.5, [0], 'math.pi']"),
    ] {
        assert_eq!(outputs(&with(settings)).unwrap(), expected);
    }
}

#[test]
fn later_statements_see_the_value() {
    let text = "def make(n): return [n] * n\nDECK = make(1)\nSIZE = len(DECK)\ndef trial(): return SIZE";
    assert_eq!(outputs(&definition(text, Entry::Function(None), &[("DECK", "make(5)")])).unwrap(), "5");
    let changed =
        definition(&text.replace("SIZE = ", "DECK.pop()\nSIZE = "), Entry::Function(None), &[("DECK", "make(5)")]);
    assert_refused(&changed, &["3 `DECK.pop()`", "changes `DECK`"]);
    let script = definition("p = 1\nx = p * 2", Entry::Script(vec!["x".into()]), &[("p", "1/4")]);
    assert_eq!(outputs(&script).unwrap(), "0.5");
}

#[test]
fn an_expression_that_cannot_be_worked_out_is_refused() {
    for (name, value, cause) in [
        ("hand", "make_dek(2)", "did you mean `make_deck`?"),
        ("hand", "make_deck()", "`make_deck()`"),
        ("DECK", "[random()]", "draws"),
        ("N", "1/0", "divides by zero"),
        ("hand", "1,000", "comma"),
    ] {
        assert_refused(&with(&[(name, value)]), &[cause]);
    }
}

#[test]
fn each_row_of_a_sweep_may_have_its_own() {
    let first = Program::compile(&with(&[("hand", "make_deck(0)")]), Tier::Reference).unwrap();
    let second = first.with_settings(&[("hand".into(), "make_deck(1)".into())], &mut Leftovers::default()).unwrap();
    assert_eq!(second.parameters()[0].1, serde_json::json!([0, 1]));
}
