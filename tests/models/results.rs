//! Series, groups and records as a trial's result.

use crate::tiers::{all_agree, compare, share_handed_back};
use crate::{assert_refused, file, snippet};
use montecarlo::internal::model::{Definition, Entry, Program, Role, Tier};

const RECORDS: &str = "
import random
from collections import namedtuple
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple
class Size(IntEnum):
    SMALL = 1
    LARGE = 2
@dataclass
class Game:
    won: bool
    scores: list = field(default_factory=list)
class Spot(NamedTuple):
    x: float
    y: float = 0
Pair = namedtuple('Pair', 'first second')
SPOTS = [Spot(1, 2), Spot(3, 4), None]
def trial():
    x = random.random()
";

/// A series has `[]` after its name.
fn names(definition: &Definition) -> String {
    let program = Program::compile(definition, Tier::Reference).unwrap();
    let outputs = program.outputs().iter().zip(program.roles());
    Vec::from_iter(outputs.map(|(name, &role)| format!("{name}{}", if role == Role::Series { "[]" } else { "" })))
        .join(" ")
}

#[test]
fn the_form_of_the_result_names_the_outputs() {
    for (code, expected) in [
        ("dice(2, 6)", "result_1 result_2"),
        ("dice(65, 6)", "result[]"),
        ("rolls = dice(randint(1, 3), 6)\nrolls", "rolls[]"),
        ("rolls = dice(2, 6)\nrolls, sum(rolls)", "rolls[] result_2"),
        ("{'a': (random(), 1), 'b': {'c': 1, 'd': {'e': [], 'f': 'x'}}}", "a[] b.c b.d.e[] b.d.f"),
        ("{'rare': [1, 2] if random() < 1e-9 else None}", "rare[]"),
        ("import numpy as np\nnp.random.random(3)", "result[]"),
        ("import numpy as np\n{'low': np.random.random(3) < 0.5}", "low[]"),
    ] {
        assert_eq!(names(&snippet(code)), expected, "{code}");
    }
    assert!(names(&snippet("dice(64, 6)")).ends_with("result_64"));
    let script = file("import random\npath = [random.random(), 2]\nend = path[-1]");
    assert_eq!(names(&Definition { entry: Entry::Script(vec!["path".into(), "end".into()]), ..script }), "path[] end");
}

#[test]
fn records_give_their_fields_on_both_tiers() {
    for (body, expected) in [
        ("return Spot(x)", "x y"),
        ("return Pair(second=x, first=x < 0.5)", "first second"),
        ("return Game(x < 0.5, [x, 2 * x])", "won scores[]"),
        ("game = Game(False)\n    while random.random() < 0.7: game.scores.append(x)\n    return game", "won scores[]"),
        ("return Spot(x, 1) if x < 0.5 else None", "x y"),
        ("return random.choice(SPOTS)", "x y"),
        ("return {'at': Spot(x) if x < 0.5 else None, 'size': Size.SMALL}", "at.x at.y size"),
        ("return Pair(Spot(x), Game(True, [x]))", "first.x first.y second.won second.scores[]"),
        ("return x, Spot(x)", "x result_2.x result_2.y"),
    ] {
        let model = file(&format!("{RECORDS}    {body}"));
        assert_eq!(names(&model), expected, "{body}");
        assert!(compare(&model), "{body}");
    }
}

#[test]
fn series_and_groups_are_the_same_on_both_tiers() {
    all_agree(&[
        "path = [0]\nfor _ in range(100): path.append(path[-1] + choice([-1, 1]))\npath",
        "path = []\nwhile random() < 0.9: path.append(gauss())\n{'path': path, 'again': path, 'steps': len(path)}",
        "{'hit': [random() < 0.3 for _ in range(5)], 'pair': (random(), -0.0), 'none': [], 'fixed': [1, 2.5]}",
        "{'gaps': [x if x > 2 else None for x in dice(randint(0, 9), 6)], 'floats': [None, random()]}",
        "{'path': dice(3, 6) if random() < 0.5 else None, 'row': choice([(1, 2), (3, 4, 5)])}",
        "{'path': dice(randint(1, 5), 6), 'in': {'a': random(), 'b': {'c': choice('xy')}}} if random() < 0.8 else None",
        "grid = [[0] * 3 for _ in range(3)]\ngrid[randrange(3)][randrange(3)] += 1\n{'top': grid[0], 'any': choice(grid)}",
        "costs = {f'R{i}': i * random() for i in range(30)}\n{'total': sum(costs.values()), 'risk': costs}",
        "x = 1\nbig = []\nfor _ in range(randint(0, 40)):\n x *= 2\n big.append(x)\n{'big': big}",
        "{'long': [random() for _ in range(randint(290, 300))]}",
    ]);
}

#[test]
fn a_trial_that_is_handed_back_keeps_its_points() {
    let code = "x = 1\nsizes = []\nfor _ in range(randint(25, 38)):\n x *= 3\n sizes.append(x % 7)\n{'sizes': sizes}";
    assert!(share_handed_back(&snippet(code)).is_some_and(|share| (0.3..0.6).contains(&share)));
}

#[test]
fn a_bad_point_fails_the_same_trial_on_both_tiers() {
    for code in [
        "{'path': [1, 1e308 * randint(0, 1) * (10 if random() < 0.01 else 1)]}",
        "{'path': [None, nan if random() < 0.01 else 1.0]}",
        "{'path': [0] * (5000 if random() < 0.003 else 2)}",
    ] {
        assert!(!compare(&snippet(code)), "{code}");
    }
}

#[test]
fn what_is_no_series_or_group_is_refused() {
    for (code, causes) in [
        ("{'names': ['a', 'b']}", &["`names[0]` is a str", "numbers, bools and None"][..]),
        ("{'grid': [[1], [2]]}", &["`grid[0]` is a list", "a dict of lists"]),
        ("{'path': [1, inf]}", &["`path[1]` is infinite"]),
        ("{'a.b': 1, 'a': {'b': 2}}", &["two outputs are named `a.b`"]),
        ("{'a': [0] * 4000, 'b': [0] * 97}", &["at most 4,096 points", "path[::10]"]),
    ] {
        assert_refused(&snippet(code), causes);
    }
}
