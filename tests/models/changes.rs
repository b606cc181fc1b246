//! The record of meanings that differ from those of release 1.0.

use crate::{outputs, snippet};
use montecarlo::internal::model::Change;

#[track_caller]
fn assert_meet(expected: &[Change], snippets: &[&str]) {
    for code in snippets {
        assert_eq!(Change::met_during(|| outputs(&snippet(code)).unwrap()).1, expected, "{code}");
    }
}

#[test]
fn the_order_of_a_set_counts_only_where_it_may_show() {
    assert_meet(&[Change::SetOrder], &["list({3, 1})[0]", "{3, 1}.pop()", "str({3, 1})"]);
    assert_meet(
        &[],
        &[
            "s = {3, 1}\nprint(s)\nlen(s), sum(s), max(s), sorted(s)[0], any(s), s <= {3, 2, 1}, len(set(s) | s)",
            "list({1, 3})[0], list({3, 'a', 1})[0], ({3, 1} - {1}).pop()",
        ],
    );
}

#[test]
fn each_other_change_is_met_only_where_a_result_may_move() {
    assert_meet(
        &[Change::NumpyBoolean],
        &["import numpy as np\n~(np.abs(1) > 0)", "import numpy as np\n(np.abs(1) > 0) + True"],
    );
    assert_meet(&[Change::Logarithm], &["log(9, 3)", "log(9) / log(3)", "125 ** (1 / 3)"]);
    assert_meet(&[Change::PerfectCorrelation], &["correlated(-1)"]);
    assert_meet(&[Change::NarrowTruncation], &["normal(1e9, 1e9, low=0, high=1e-6)"]);
    assert_meet(
        &[],
        &[
            "import numpy as np\n1 + (np.abs(1) > 0), ~True, True + True",
            "log(8, 2), log(10, 3), log(3), 27 ** (1 / 3), 2.0 ** 5",
            "correlated(0.999)[1], normal(0, 1, low=0, high=1e-12), normal(0, 1, low=40), normal(3, 0, low=0)",
        ],
    );
}
