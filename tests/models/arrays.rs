//! NumPy's arrays in models. tests/cpython/against_numpy.py compares their meaning with NumPy's.

use crate::tiers::{compare, results};
use crate::{assert_refused, definition, file, outputs};
use montecarlo::internal::Level;
use montecarlo::internal::model::{Definition, Entry, Program, Tier};

const START: &str = "import numpy as np\nrng = np.random.default_rng()\n";

/// The first line of the body is line 4.
fn trial(body: &str) -> Definition {
    file(&format!("{START}def trial():\n    {}\n", body.replace('\n', "\n    ")))
}

#[test]
fn a_shape_that_does_not_fit_is_an_error_on_the_models_line() {
    for (code, message) in [
        ("np.ones(3) + np.ones(4)", "shapes (3,) and (4,) do not fit together"),
        ("np.ones((2, 3)) @ np.ones(2)", "shapes (2, 3) and (2,) cannot be multiplied"),
        ("rng.normal([1, 2, 3], 1, 2)", "shape (3,) does not fit into shape (2,)"),
        ("np.ones(3)[np.ones(2) > 0]", "mask of shape (2,) does not fit the shape (3,)"),
        ("np.ones(6).reshape(4, -1)", "6 items cannot take the shape (4, -1)"),
        ("np.ones(3)[3]", "index 3 is out of range for a length of 3"),
    ] {
        assert_refused(&trial(&format!("a = {code}\nreturn a.sum()")), &[&format!("4 `{code}`"), message]);
    }
}

#[test]
fn an_array_past_the_limit_on_items_is_refused_before_it_is_filled() {
    for code in [
        "np.zeros(10**8)",
        "rng.random((10**5, 10**5))",
        "np.arange(0, 1, 1e-12)",
        "np.eye(10**4)",
        "np.ones((10**4, 1)) + np.ones(10**4)",
        "np.ones((10**4, 1)) @ np.ones((1, 10**4))",
        "rng.dirichlet([1, 1], 10**7)",
    ] {
        let model = trial(&format!("try: return ({code}).sum()\nexcept Exception: return 0"));
        assert_refused(&model, &["4 `", "past the limit of 10,000,000"]);
    }
}

#[test]
fn a_module_level_array_is_fresh_in_each_trial() {
    let model = |body: &str| file(&format!("{START}A = np.arange(4)\nB = A[::2]\ndef trial():\n    {body}\n"));
    assert_eq!(outputs(&model("A[:] = 7; B[1] += 1; return A.sum()")).unwrap(), "29");
    let carried = model("B[1] += 1; return A.sum()");
    assert_refused(&carried, &["--fresh-state"]);
    assert_eq!(outputs(&Definition { fresh_state: true, ..carried }).unwrap(), "7");
}

#[test]
fn an_array_that_a_left_out_statement_could_change_is_unknown() {
    for statement in ["B[0] = rng.random()", "rng.shuffle(B)", "B += rng.random()", "np.fill_diagonal(A, rng.random())"]
    {
        let model = file(&format!("{START}A = np.eye(2)\nB = A[0]\n{statement}\ndef trial(): return A[0, 0]"));
        assert_refused(&model, &["line 5"]);
    }
}

#[test]
fn a_setting_may_be_an_array() {
    let source = format!("{START}def trial(weights=np.ones(2)): return (2 * weights).sum()");
    let model = definition(&source, Entry::Function(None), &[("weights", "np.arange(4)")]);
    assert_eq!(outputs(&model).unwrap(), "12");
}

#[test]
fn arrays_of_very_different_lengths_stay_with_their_trials() {
    assert!(compare(&trial(
        "first, total = rng.random(rng.integers(5)), 0.0
for _ in range(rng.integers(3)):
    x = rng.exponential(1, rng.geometric(0.05) if rng.random() < 0.9 else 0)
    total += (x - 1).sum()
return total, first.sum()"
    )));
}

#[test]
fn everyday_array_code_gives_the_same_trials_on_both_tiers() {
    let source = include_str!("array_trials.py");
    for (name, _) in source.lines().filter_map(|line| line.strip_prefix("def ")?.split_once('(')) {
        let model = definition(source, Entry::Function(Some(name.into())), &[]);
        let compile = |tier| Program::compile(&model, tier).unwrap_or_else(|error| panic!("{name}: {error:#?}"));
        let (expected, vector) =
            (results(&compile(Tier::Reference), Level::best(), 75).unwrap(), compile(Tier::Vector));
        for level in Level::available() {
            assert_eq!(results(&vector, level, 75).unwrap(), expected, "{name}");
        }
        assert_eq!(vector.handed_back(), 0, "{name}");
    }
}
