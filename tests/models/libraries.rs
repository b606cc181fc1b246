//! The libraries that are written in Python. tests/cpython/libraries.py compares what they give with CPython.

use crate::{assert_refused, definition, file, outputs, refusal};
use montecarlo::internal::model::{Entry, Program, Tier};

#[test]
fn a_member_is_found_however_it_is_imported() {
    for (import, name) in [
        ("import bisect", "bisect.bisect"),
        ("import bisect as b", "b.bisect_right"),
        ("from bisect import bisect as find", "find"),
        ("from bisect import *", "bisect"),
        ("find = None\nfrom bisect import bisect as find", "find"),
    ] {
        let model = file(&format!("{import}\ndef _end(): pass\ndef trial():\n    return {name}([1, 3, 5], 3)"));
        assert_eq!(outputs(&model).unwrap(), "2", "{import}");
    }
    let inside = "def trial():\n    from heapq import nlargest\n    return nlargest(2, [1, 5, 3])";
    assert_eq!(outputs(&file(inside)).unwrap(), "5 3");
}

#[test]
fn a_missing_or_private_member_is_refused_only_if_the_trial_needs_it() {
    for name in ["merge", "_rise", "Any"] {
        let model = format!("import heapq\nprint(heapq.{name})\ndef trial():\n    return 1");
        assert_eq!(outputs(&file(&model)).unwrap(), "1");
        assert_refused(&file(&format!("{model} + heapq.{name}()")), &["4 `heapq.", "not available", "heappush"]);
    }
}

#[test]
fn a_fault_in_a_library_points_at_the_users_line() {
    let model = "import heapq\ndef trial():\n    heap = [1]\n    heapq.heappush(heap, 2)\n    heapq.heappush(heap, 'a')\n    return 1";
    assert!(refusal(&file(model)).starts_with("5 `heapq.heappush(heap, 'a')`"));
    let model = "import bisect\ndef key(x):\n    return 1 / x\ndef trial():\n    return bisect.bisect([0], 1, key=key)";
    let fault = outputs(&file(model)).unwrap_err();
    assert_eq!((fault.place.unwrap().line, fault.callers.len()), (3, 1));
}

#[test]
fn a_library_has_no_trial_and_nothing_to_set() {
    let text = "import heapq\nN = 2\ndef play():\n    return heapq.nlargest(N, [1, 2, 3])[-1]";
    assert_eq!(Program::compile(&file(text), Tier::Reference).unwrap().function(), Some("play"));
    let with = |name| definition(text, Entry::Function(None), &[(name, "1")]);
    assert_eq!(outputs(&with("N")).unwrap(), "3");
    assert!(refusal(&with("heapq.nlargest")).ends_with("it has `N`"));
}

#[test]
fn a_left_out_statement_changes_what_it_gives_a_library_and_no_more() {
    let model =
        |line: &str| file(&format!("import heapq\nA = [1]\n{line}\ndef trial():\n    return heapq.nsmallest(1, A)[0]"));
    assert_eq!(outputs(&model("heapq.heappush(A, 0)")).unwrap(), "0");
    assert_eq!(outputs(&model("heapq.nsmallest(int(input()), A)")).unwrap(), "1");
    assert_refused(&model("heapq.heappush(A, int(input()))"), &["needs `A`"]);
}

#[test]
fn a_heap_vectorises() {
    let text = "import heapq, random\ndef trial():\n    heap = []\n    for _ in range(9):\n        \
                heapq.heappush(heap, random.random())\n    heapq.heappop(heap)\n    return heap[0]";
    assert!(Program::compile(&file(text), Tier::Vector).is_ok());
}

#[test]
fn a_script_can_use_a_library() {
    let text = "import heapq\na = [2, 1]\nheapq.heapify(a)\nx = a[0]";
    assert_eq!(outputs(&definition(text, Entry::Script(vec!["x".into()]), &[])).unwrap(), "1");
}
