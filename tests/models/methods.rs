//! Trials that are methods, or functions with decorators.

use crate::{assert_refused, definition, file, outputs};
use montecarlo::internal::model::{Definition, DiagnosticKind, Entry, Leftovers, Program, Tier};

const GAME: &str = "\
import math, random
BONUS = 10
class Base:
    def __init__(self, sides=6, bonus=BONUS, *, name='a'):
        self.state = [sides, bonus, name]
    def play(self, rounds, /, scale=math.pi, sides=2):
        self.state.append(rounds + random.randint(0, 0))
        shown = str(self.state + [round(scale), sides])
        return shown
    @staticmethod
    def alone(x=3): return x
class Game(Base):
    def lost(self):
        if random.random() < 0.5: return True
BONUS = 20
";

fn method(text: &str, name: &str, settings: &[(&str, &str)]) -> Definition {
    definition(text, Entry::Function(Some(name.into())), settings)
}

#[test]
fn settings_feed_init_and_the_method_of_a_new_object() {
    for (settings, expected) in [
        (&[("rounds", "1")][..], "[6, 10, 'a', 1, 3, 2]"),
        (&[("rounds", "1"), ("bonus", "4"), ("name", "b"), ("scale", "7")], "[6, 4, 'b', 1, 7, 2]"),
        (&[("rounds", "1"), ("sides", "8")], "[8, 10, 'a', 1, 3, 8]"),
    ] {
        assert_eq!(outputs(&method(GAME, "Game.play", settings)).unwrap(), expected);
    }
    assert_eq!(outputs(&method(GAME, "Game.alone", &[("x", "4")])).unwrap(), "4");
}

#[test]
fn a_dataclass_takes_its_fields() {
    let text = "from dataclasses import dataclass, field\n@dataclass\nclass Bet:\n    stake: int\n    odds: float = 0.5\n    \
                log: list = field(default_factory=list)\n    def run(self):\n        self.log.append(1)\n        \
                return self.stake * self.odds, len(self.log)";
    assert_eq!(outputs(&method(text, "Bet.run", &[("stake", "4")])).unwrap(), "2.0 1");
}

#[test]
fn a_sweep_may_set_a_parameter_whose_default_is_no_constant() {
    let program = Program::compile(&method(GAME, "Game.play", &[("rounds", "1")]), Tier::Reference).unwrap();
    assert!(program.with_settings(&[("bonus".into(), "3".into())], &mut Leftovers::default()).is_ok());
}

#[test]
fn mistakes_name_the_class_or_the_method() {
    assert_refused(&method(GAME, "Game.play", &[]), &["6 `play`", "`Game.play` needs a value for `rounds`"]);
    assert_refused(&method(GAME, "Gaem.play", &[]), &["no class `Gaem`", "`Game`"]);
    assert_refused(&method(GAME, "Game.pley", &[]), &["`Game` has no method `pley`", "`play`"]);
    assert_refused(&method(GAME, "Game", &[]), &["`Game` is a class"]);
    assert_refused(&method(GAME, "Game.lost", &[]), &["14 `True`", "either True or nothing"]);
    assert_refused(
        &method(GAME, "Game.play", &[("rounds", "1"), ("side", "2")]),
        &["no value named `side`", "`sides`"],
    );
}

#[test]
fn a_file_with_only_classes_offers_their_methods() {
    let DiagnosticKind::Candidates(names) = outputs(&file(GAME)).unwrap_err().kind else { panic!() };
    assert_eq!(names, ["Base.play", "Game.lost", "Game.play"]);
}

#[test]
fn the_files_own_calls_of_the_method_leave_its_values_alone() {
    let text = "import random\nDECK = [1, 1]\nclass Game:\n    def play(self):\n        random.shuffle(DECK)\n        \
                return DECK[0]\ngame = Game()\nprint(sum(game.play() for _ in range(10**6)))";
    assert_eq!(outputs(&method(text, "Game.play", &[])).unwrap(), "1");
}

#[test]
fn a_decorated_trial_runs_through_its_decorator() {
    let text = "import functools\ndef twice(f):\n    @functools.wraps(f)\n    def wrapper(*args): return 2 * f(*args)\n    \
                return wrapper\n@twice\ndef trial(a=1, b=2): return a + b";
    assert_eq!(outputs(&definition(text, Entry::Function(None), &[("b", "5")])).unwrap(), "12");
    assert_eq!(outputs(&file("from numba import njit\n@njit(cache=True)\ndef trial(a=1): return a")).unwrap(), "1");
}
