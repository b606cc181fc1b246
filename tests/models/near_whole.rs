//! Logarithms and powers hit or miss a whole number as CPython's do. Each expected text is CPython's.

use crate::language::check;
use crate::tiers::{all_agree, always_true};

#[test]
fn the_last_digit_is_that_of_cpython() {
    check(&[
        (
            "log(9, 3), log(243, 3), log(125, 5), log(1000, 10), log(27) / log(3)",
            "(2.0, 4.999999999999999, 3.0000000000000004, 2.9999999999999996, 3.0)",
        ),
        ("log(2980.957987041727), log2(2**49 - 1), log10(1000), log(1, 7)", "(7.999999999999999, 49.0, 3.0, 0.0)"),
        (
            "125 ** (1 / 3), 3125 ** (1 / 5), 27 ** (1 / 3), math.pow(1 / 15, -6)",
            "(4.999999999999999, 5.000000000000001, 3.0, 11390625.000000002)",
        ),
    ]);
}

#[test]
fn both_tiers_take_the_same_care() {
    always_true(&[
        "n = randint(2, 9)\nceil(log(n, 3)) <= 2, ceil(log(n) / log(3)) <= 2",
        "int(choice([125, 124]) ** (1 / 3)) == 4, int(log(choice([2980.957987041727, 2000]))) == 7",
    ]);
    all_agree(&[
        "b, k = randint(2, 30), randint(1, 9)\nn = b ** k\nlog(n, b), log(1 / n) / log(b), n ** (1 / k), (1 / b) ** -k, log(exp(k))",
    ]);
}
