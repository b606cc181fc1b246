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
