//! NumPy's single numbers and booleans. Each expected result is NumPy 2's.

use crate::tiers::{always_true, compare};
use crate::{assert_refused, file, outputs};
use montecarlo::internal::model::{Program, Tier};

/// `yes` and `no` are NumPy's booleans, `i` is its integer and `x` its float. `coin` is Python's bool.
const START: &str = "import numpy as np
rng = np.random.default_rng()
i, x, coin = rng.integers(1, 7), np.exp(random()), random() < 0.5
yes, no = i > 0, x < 0
";

fn all_true(lines: &[&str]) {
    lines.iter().for_each(|line| always_true(&[&format!("{START}{line}")]));
}

#[test]
fn booleans_follow_logic() {
    all_true(&[
        "~yes == False, ~no == True, (1 if ~(i == 6) else 0) == (i != 6), ~(yes & coin) != coin, ~(no | no)",
        "yes + yes == 1, yes + True == 1, no + coin == coin, yes * yes + yes == 1",
        "yes + 1 == 2, 1 - yes == 0, yes + yes + 1 == 2, yes / yes == 1, sum([yes, yes, no]) == 2, int(yes) + int(yes) == 2",
        "hits = 0\nfor _ in range(200): hits += rng.integers(1, 7) > 0\nhits == 200, ~(hits + i < 0)",
        "yes is not True, no is not False, bool(yes) is True, (not no) is True, yes, ~(no and yes), ~abs(no)",
        "a, b = np.random.choice([True, False]), rng.choice([True, False])\na + b == (a or b)",
    ]);
}

#[test]
fn numbers_stay_numpys_through_arithmetic_and_collections() {
    all_true(&[
        "~(-i > 0), ~(abs(i) * 2.5 < 0), ~(round(x, 1) < 0), ~(max(i, i + 1) < 0), ~(sorted([i, -i])[1] < 0), ~(9 < i < 11)",
        "rolls = [rng.integers(1, 7) for _ in range(randint(1, 9))]\n~(rolls[-1] > 6), ~(min(rolls) > 6)",
        "~(np.sqrt(4) > 3), ~(np.maximum(coin, 2) < 0), ~(gauss(x, 0) < 0), ~(rng.choice([1, 2]) > 2), ~(np.log(9) / np.log(3) > 2)",
        "walk = 0\nfor _ in range(200): walk += rng.choice([-1, 1])\n~(walk > 200), (walk < 201) + (walk < 202) == 1",
        "walk = 0\nwhile random() < 0.5: walk += i\n(walk >= 0) * (walk > -1) * 5 == 5, rng.choice([2, 2.0]) ** -1 == 0.5",
        "[0, 1, 2, 3, 4, 5, 6][i] == i, i in {1, 2, 3, 4, 5, 6}, len([0] * i) == i, f'{i:d} {yes}' == str(int(i)) + ' True'",
    ]);
}

#[test]
fn pythons_own_bools_stay_as_they_are() {
    all_true(&[
        "~coin < 0, coin + True > coin, ~(int(i) > 0) == -2, ~(float(x) > 0) == -2, ~(round(x) > 0) == -2, ~(sqrt(x) > 0) == -2",
        "~(rng.random() < 2) == -2, ~(rng.normal(x) < 99) == -2, ~(rng.poisson(3) >= 0) == -2, ~(np.pi > 3) == -2",
        "~(np.random.randint(3) < 3) == -2, ~(rng.choice(3) < 3) == -2, ~(i in range(9)) == -2, ~([0, 1][i % 2] < 2) == -2",
    ]);
}

#[test]
fn what_numpy_refuses_fails_on_both_tiers() {
    for (line, reason) in [
        ("yes - no", "`-` does not work on NumPy's booleans"),
        ("-yes", "int(...)"),
        ("[1, 2][yes]", "not a boolean of NumPy's"),
        ("i ** -1", "negative power"),
        ("i == [1]", "makes an array"),
    ] {
        let model = crate::snippet(&format!("{START}{line}"));
        assert_refused(&model, &[&format!("5 `{line}`"), reason]);
        assert!(Program::compile(&model, Tier::Vector).is_err() || !compare(&model), "{line}");
    }
}

#[test]
fn a_boolean_that_is_only_sometimes_numpys_is_left_to_the_reference() {
    let model = file(
        "import numpy as np, random\ndef trial():\n    x = np.abs(1) if random.random() < 2 ** -50 else 1\n    return ~(x > 0)",
    );
    assert_eq!(Program::compile(&model, Tier::Auto).unwrap().tier(), Tier::Reference);
    assert_eq!(outputs(&model).unwrap(), "-2");
}
