//! Functions of which only some outputs, or some variables, are wanted.

use crate::{assert_refused, definition, outputs};
use montecarlo::internal::model::{Definition, Entry};

fn of(text: &str, function: &str, names: &str) -> Definition {
    let outputs = names.split(',').map(String::from).collect();
    definition(text, Entry::Selection { function: function.into(), outputs }, &[])
}

#[test]
fn a_name_is_a_returned_output_or_else_a_variable() {
    for (ending, names, expected) in [
        ("pass", "b,a", "2 1"),
        ("for a in range(9):\n  if a == 4: return\n b = 7", "a,b", "4 2"),
        ("return a, b, a + b", "result_3,a", "3 1"),
        ("d = {'a': 10, 'c': {'x': 5, 'y': 6}}\n return d", "a,b,c.y", "10 2 6"),
        ("return Pair(30, 40)", "b", "40"),
        ("return 5, Pair(30, 40)", "result_2.a", "30"),
        ("return {a}", "b", "2"),
        ("if a: return None\n return a, b", "b", "None"),
    ] {
        let text = format!(
            "from collections import namedtuple\nPair = namedtuple('Pair', 'a b')\ndef f():\n a = 1\n b = 2\n {ending}\nf()"
        );
        assert_eq!(outputs(&of(&text, "f", names)).unwrap(), expected, "{ending}");
    }
    let game = "class Game:
 def __init__(self): self.n = self.won = 1
 def play(self, k=2):
  n = 3 * k
  self.won += n";
    assert_eq!(outputs(&of(game, "Game.play", "n,self.n,won")).unwrap(), "6 1 7");
}

#[test]
fn mistakes_are_named() {
    assert_refused(&of("def f():\n total = 1", "f", "totl"), &["no output or variable `totl`", "`total`"]);
    assert_refused(&of("def f():\n a = 1", "f", "a,a"), &["names `a` twice"]);
    assert_refused(&of("def f(k=0):\n if k: a = 1", "f", "a"), &["`a` has no value yet"]);
    assert_refused(&of("def f(k=2):\n a = k and f(k - 1)\n return a + 1", "f", "a"), &["calls itself"]);
    assert_refused(&of("def f():\n a = 1\n try: return\n finally: a = 2", "f", "a"), &["`finally`"]);
}
