//! What Python's constructs mean. Each expected text is CPython's.

use crate::{assert_refused, file, outputs, snippet};

#[track_caller]
pub fn check(cases: &[(&str, &str)]) {
    for (code, expected) in cases {
        let (before, last) = code.rsplit_once('\n').unwrap_or(("", code));
        assert_eq!(outputs(&snippet(&format!("{before}\nstr(({last}))"))).unwrap(), *expected, "{code}");
    }
}

#[test]
fn numbers() {
    check(&[
        (
            "-7 // 2, -7 % 2, 7 % -2, -7.5 // 2, -7.5 % 2, 2 ** -1, (-2) ** 63",
            "(-4, 1, -1, -4.0, 0.5, 0.5, -9223372036854775808)",
        ),
        ("round(2.5), round(3.5), round(2.675, 2), round(1250, -2), round(-0.4)", "(2, 4, 2.67, 1200, 0)"),
        ("True + True, True & False, ~5, 1 << 62, -5 >> 1", "(2, False, -6, 4611686018427387904, -3)"),
        (
            "2**53 + 1 == 2.0**53, (2**53 + 1) / 3, 1e16, 1e-5, 0.1 + 0.2",
            "(False, 3002399751580331.0, 1e+16, 1e-05, 0.30000000000000004)",
        ),
        (
            "math.comb(52, 5), math.lcm(4, 6), math.fsum([0.1] * 10), math.hypot(3, 4), pow(3, 200, -7)",
            "(2598960, 12, 1.0, 5.0, -5)",
        ),
        (
            "int(' 1_0 '), int(-2.9), float('1e3'), divmod(-7, 2), max(1, 1.0), min([], default=3)",
            "(10, -2, 1000.0, (-4, 1), 1, 3)",
        ),
    ]);
}

#[test]
fn collections() {
    check(&[
        ("a = [[0]] * 2\na[0] += [1]\na", "[[0, 1], [0, 1]]"),
        (
            "a = list(range(9))\ndel a[::3]\na[1:3] = 'x'\na.insert(-1, 0)\na, a[::-2], a[-9:2]",
            "([1, 'x', 5, 7, 0, 8], [8, 7, 'x'], [1, 'x'])",
        ),
        ("a, *b, c = range(5)\na, b, c", "(0, [1, 2, 3], 4)"),
        ("sorted(['bb', 'a', 'cc', 'd'], key=len, reverse=True)", "['bb', 'cc', 'a', 'd']"),
        (
            "d = {1: 'a', 1.0: 'b', (1, 2): 3}\nd.setdefault(True, 0), d.pop((1.0, 2)), d, d.get(5)",
            "('b', 3, {1: 'b'}, None)",
        ),
        ("{1, 2, 3} ^ {3, 4}, {1} < {1, 2}, {1, 2} - {2}, set()", "({1, 2, 4}, True, {1}, set())"),
        (
            "range(0, 10, 3)[::-1], 6.0 in range(0, 10, 3), list(zip('ab', reversed((1, 2))))",
            "(range(9, -3, -3), True, [('a', 2), ('b', 1)])",
        ),
        ("a = [1]\na.append(a)\na", "[1, [...]]"),
    ]);
}

#[test]
fn functions_and_generators() {
    check(&[
        ("[f() for f in [lambda: i for i in range(3)]]", "[2, 2, 2]"),
        (
            "def f(a, b=[], *c, d=4):\n b.append(a)\n return b, c, d\nf(1)\nf(2), f(1, [], 5, d=0)",
            "(([1, 2], (), 4), ([1], (5,), 0))",
        ),
        ("def outer():\n n = 0\n def add():\n  nonlocal n\n  n += 1\n add(); add()\n return n\nouter()", "2"),
        (
            "g = (x * y for x in range(3) if x for y in (1, 2))\nnext(g), any(v > 1 for v in g), list(g), list(g)",
            "(1, True, [2, 4], [])",
        ),
        (
            "for i in range(3):\n if i == 5: break\nelse:\n i = 9\ni, [y := 2, y + 1], 0 or '' or None, 1 < 2 > 3",
            "(9, [2, 3], None, False)",
        ),
    ]);
}

#[test]
fn text() {
    check(&[
        (
            "f'{1234.5:>12,.2f}|{0.256:.1%}|{7:03d}|{\"a\":*^4}|{1e-5:g}|{12.0:.3}|{1234:08,}'",
            "    1,234.50|25.6%|007|*a**|1e-05|12.0|0,001,234",
        ),
        (
            "'%5.1f %-3d| %s %%' % (2.25, 7.9, None), '{1}{0!r:>{w}}'.format('a', 2, w=4)",
            "('  2.2 7  | None %', \"2 'a'\")",
        ),
        ("'-'.join(' a b '.split()), 'żółw'[-2], 'ab' * 2", "('a-b', 'ł', 'abab')"),
    ]);
}

#[test]
fn a_failure_names_its_place_its_cause_and_a_way_round() {
    for (code, parts) in [
        ("1 + 2 / (1 - 1)", &["`2 / (1 - 1)` this divides by zero"][..]),
        ("[1, 2][2]", &["there is no item 2", "from 0 to 1"]),
        ("2 ** 63", &["does not fit in 64 bits"]),
        ("range(4 / 2)", &["not a float", "`//`"]),
        ("gauss(0, -1)", &["cannot be negative", "gauss(mu=0, sigma=-1)"]),
        ("sqrt(-1)", &["sqrt(-1.0) has no value"]),
        ("1e308 * 10", &["the output `result` is infinite"]),
        ("{'a': 1}['b']", &["'b' is not there", ".get("]),
        ("True && False", &["`and`"]),
        ("x = 1\nx++\nx", &["`+= 1`"]),
        ("if 1: x = 1\nelse if 2: x = 2\nx", &["`elif`"]),
        ("total = 1; totl", &["`totl` is not defined", "did you mean `total`?"]),
        ("x = 1", &["must end with an expression"]),
    ] {
        assert_refused(&snippet(code), parts);
    }
    assert_refused(&file("n = 0\ndef trial():\n    n += 1\n    return n"), &["3 `n`", "global n"]);
    assert_refused(&file("def trial():\n    return random.random()"), &["add `import random`"]);
}

#[test]
fn a_dict_keeps_its_order_through_removals() {
    check(&[
        (
            "d = {i: i for i in range(40)}\nfor i in range(1, 38): del d[i]\nd[5] = 0\nd.pop(0)\nd[0] = 1\nd.popitem(), d",
            "((0, 1), {38: 38, 39: 39, 5: 0})",
        ),
        ("d = {(i, 'a'): i for i in range(30)}\ndel d[3, 'a']\n(3, 'a') in d, d[4.0, 'a'], len(d)", "(False, 4, 29)"),
        // The bits of 0.5 are those of this int, and so is its hash.
        ("d = dict.fromkeys(range(20))\nd[0.5] = 1\nd[1022 << 52] = 2\nd[0.5], d[1022 << 52]", "(1, 2)"),
    ]);
}

#[test]
fn sorting_is_stable_and_exact_for_every_kind_of_key() {
    check(&[
        (
            "sorted([1, 0.0, True, -0.0, 0, 1.0, -1, 2, -2.5, False], reverse=True)",
            "[2, 1, True, 1.0, 0.0, -0.0, 0, False, -1, -2.5]",
        ),
        (
            "[x - 2**60 for x in sorted([2**60 + i * 7 % 10 for i in range(10)], key=abs)]",
            "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]",
        ),
        ("sorted(range(10), key=lambda i: ('same long start' + 'ab'[i % 2], -i))", "[8, 6, 4, 2, 0, 9, 7, 5, 3, 1]"),
        ("sorted(range(10), key=lambda i: ((i % 2, [i % 3]),), reverse=True)", "[5, 1, 7, 3, 9, 2, 8, 4, 0, 6]"),
        ("sorted([(2,), (1, 'b'), (), (1, 'a', None), (0, 3)])", "[(), (0, 3), (1, 'a', None), (1, 'b'), (2,)]"),
    ]);
    assert_refused(&snippet("len(sorted([(1, 'a')] * 9 + [(1, 2)]))"), &["cannot be put in order"]);
    assert_refused(&snippet("len(sorted([1.0] * 9 + [math.nan]))"), &["a NaN cannot be sorted"]);
}

#[test]
fn sums_and_extremes_keep_the_types_of_mixed_items() {
    check(&[
        ("sum([1, True, 0.5, 2]), sum([True, True]), sum([0.5, True]), sum([[1]], [])", "(4.5, 2, 1.5, [1])"),
        (
            "max(1, 1.0), min(1.0, 1), max([2, 2.0]), max(2**53 + 1, 2.0**53), min({1: 3, 2: 2.5}.values())",
            "(1, 1.0, 2, 9007199254740993, 2.5)",
        ),
    ]);
    assert_refused(&snippet("sum([2**62, 2**62, -2**62])"), &["64 bits"]);
}

#[test]
fn adding_to_a_string_leaves_its_other_holders_alone() {
    check(&[(
        "def f():\n s = str(1)\n s += 'a'\n t, d = s, {s: 0}\n s += 'b'\n s = s + 'é'\n s in d\n s += s\n return s, len(s), t, d, s in {'1abé1abé'}\nf()",
        "('1abé1abé', 8, '1a', {'1a': 0}, True)",
    )]);
}

#[test]
fn a_generator_that_has_a_name_goes_on_where_it_stopped() {
    check(&[
        ("g = (x for x in range(6))\nany(x > 1 for x in g), 3 in g, list(g)", "(True, True, [4, 5])"),
        ("z = zip('abc', range(3))\nfor a, b in z: break\na, b, list(z)", "('a', 0, [('b', 1), ('c', 2)])"),
        (
            "rows = []\nfor _ in range(2):\n for row in ([0], [1]): row.append(2); rows.append(row)\nrows",
            "[[0, 2], [1, 2], [0, 2], [1, 2]]",
        ),
    ]);
}

#[test]
fn weights_are_read_again_when_they_change() {
    let draw = "choices('abc', w)[0]";
    check(&[(
        &format!("w = [1, 0, 0]\na = {draw}\nw.reverse()\nb = {draw}\nw[1], w[2] = 1, 0\na, b, {draw}"),
        "('a', 'c', 'b')",
    )]);
    assert_refused(&snippet(&format!("w = [1, 1, 1]\n{draw}\nw[0] = -1\n{draw}")), &["a weight is negative"]);
    assert_refused(
        &snippet(&format!("w = [3, 2, 1]\n{draw}\nchoices('abc', cum_weights=w)[0]")),
        &["a weight is negative"],
    );
    assert_refused(&snippet(&format!("w = [1, 1, 1]\n{draw}\nchoices('ab', w)[0]")), &["number of weights"]);
}
