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
