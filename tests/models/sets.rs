//! The order of a set.

use crate::language::check;
use crate::tiers::{all_agree, always_true};
use crate::{outputs, snippet};

#[test]
fn whole_numbers_go_in_ascending_order() {
    check(&[
        (
            "{3, 1, 2}, list({5, True, 3.0, 0}), {4, 2} | {3}, {6, 1} ^ {5, 6}",
            "({1, 2, 3}, [0, True, 3.0, 5], {2, 3, 4}, {1, 5})",
        ),
        (
            "s = {5, 2, 7}\na, *b = s\ns.add(1)\na, b, s.pop(), s.pop(), dict.fromkeys(s)",
            "(2, [5, 7], 1, 2, {5: None, 7: None})",
        ),
        (
            "s = {3, 'a', 1}\ns.remove('a')\ns, max({3, 1}, key=lambda x: 0), sorted({5, 3, 4}, key=lambda x: x % 2)",
            "({1, 3}, 1, [4, 3, 5])",
        ),
    ]);
    always_true(&[
        "d = dice(5, 6)\nlist(set(d)) == sorted(set(d)), [x for x in set(d)] == sorted(set(d)), set(d).pop() == min(d)",
        "s = set(dice(4, 7)) ^ {float(x) for x in dice(3, 7)} | {True}\nall(a == b for a, b in zip(s, sorted(s)))",
        "a, b = {randint(4, 6), randint(1, 3)}\na < b",
        "s, ok = {3, 1}, True\nwhile random() < 0.9:\n s.add(randint(0, 7))\n least = min(s)\n ok = ok and s.pop() == least\nok",
        "d = dice(6, 6)\nmax(set(d), key=lambda x: 0) == min(d)",
    ]);
}

#[test]
fn any_other_set_keeps_the_order_of_insertion() {
    always_true(&[
        "x = randint(2, 9)\ns = {x, 1}\nlist(s)\ns.add('a')\nlist(s) == [x, 1, 'a'], list({x, 0.5, 1}) == [x, 0.5, 1]",
        "x = randint(2, 9)\nlist({x, 1} | {'a'}) == [x, 1, 'a'], list(set({9, 1}) | {x + 0.5}) == [9, 1, x + 0.5]",
    ]);
    all_agree(&[
        "s = {choice([1, 5, 2.5, 3, 'a', 0]) for _ in range(4)}\ns.discard(choice(['a', 2.5]))\nt = s | {9, 4}\nt.pop(), list(t)[0], list(t ^ s)[-1]",
        "s, t = set(dice(5, 9)), 0\nfor x in s:\n t = 2 * t + x\n if random() < 0.5:\n  s.remove(x)\n  s.add(x + 10)\nt",
        "s, t = set(dice(9, 30)), 0\nfor x in s:\n while random() < 0.8:\n  for y in s: t = (3 * t + x * y) % 1009\nt",
    ]);
}

#[test]
fn popping_takes_the_same_few_steps_however_large_the_set() {
    // Steps are limited to a million here.
    let drain =
        "s = set(range(50000, 0, -1))\nfor i in range(50000):\n s.add(s.pop() + 50000)\nwhile s: last = s.pop()\nlast";
    assert_eq!(outputs(&snippet(drain)).unwrap(), "100000");
}

#[test]
fn a_combination_has_the_items_and_the_order_of_its_left_side() {
    check(&[
        (
            "a = {c for c in 'zyxwvutsrq'}\na & {'r', 'y'}, {'r', 'y'} & a, {1.0, 2, 3, 4, 5} & {1}",
            "({'y', 'r'}, {'r', 'y'}, {1.0})",
        ),
        (
            "a = {c for c in 'zyxw'}\na -= {'y'}\na ^= {'b', 'x'}\nb = a.copy()\nb -= b\na, b",
            "({'z', 'w', 'b'}, set())",
        ),
    ]);
}

#[test]
fn a_small_operand_takes_few_steps_however_large_the_other() {
    let code = "s = set(range(50000))\nn = 0\nfor i in range(20000):\n n += len(s & {i, -1})\n s -= {i}\nn + len(s)";
    assert_eq!(outputs(&snippet(code)).unwrap(), "50000");
}
