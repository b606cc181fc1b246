"""Arithmetic, comparisons and logic, item by item and with broadcasting."""

import math
from typing import Any

import _arrays
from _arrays import applied, refuse, scalar

from ._conversion import cast, check_numbers, kind_from, operand
from ._layout import BOOL, FLOAT, INT, Layout, items, joint_shape, new, stretched
from ._types import OfOne, OfTwo


def mapped(function: OfOne, a: Any, kind: int, steps: tuple[Any, ...] | None = None) -> Any:
    """The function must give items of that kind. The steps, for `applied`, must do the same."""
    if not isinstance(a, Layout):
        return scalar(function(a))
    values = items(a)
    results = None if steps is None else applied(values, steps)
    return new([function(x) for x in values] if results is None else results, a._shape, kind)


def paired(function: OfTwo, a: Any, b: Any, kind: int, name: str | None = None) -> Any:
    """The name is the function's among the steps of `applied`."""
    if not isinstance(b, Layout):
        return mapped(lambda x: function(x, b), a, kind, None if name is None else (name, b))
    if not isinstance(a, Layout):
        steps = ("multiply", -1, "add", a) if name == "subtract" else (name, a)
        return mapped(lambda y: function(a, y), b, kind, None if name is None else steps)
    shape = joint_shape(a._shape, b._shape)
    pairs = zip(stretched(a, shape), stretched(b, shape))
    return new([function(x, y) for x, y in pairs], shape, kind)


def number(x: Any, least: int = BOOL) -> tuple[Any, int]:
    """An operand of numbers, and its kind."""
    a = operand(x, least)
    kind = kind_from(a, least)
    check_numbers(kind)
    return a, kind


def numbers(x1: Any, x2: Any, least: int = BOOL) -> tuple[Any, Any, int]:
    """Two operands, and the kind that holds both. An array's may spare asking for the other's."""
    if isinstance(x2, Layout):
        a, kind = number(x1, max(least, x2._kind))
        return a, x2, kind
    a, kind = number(x1, least)
    b, kind = number(x2, kind)
    return a, b, kind


def check_not_booleans(kind: int) -> None:
    """NumPy refuses them, or gives numbers of 8 or 16 bits."""
    if kind == BOOL:
        refuse("this does not work on NumPy's booleans", "convert them first, with .astype(int)")


def check_not_floats(kind: int) -> None:
    if kind == FLOAT:
        raise TypeError("`&`, `|`, `^`, `~` and shifts take no floats; put comparisons in brackets")


def add(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    return paired((lambda x, y: x | y) if kind == BOOL else (lambda x, y: x + y), a, b, kind, "add")


def subtract(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    check_not_booleans(kind)
    return paired(lambda x, y: x - y, a, b, kind, "subtract")


def multiply(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    return paired(
        (lambda x, y: x & y) if kind == BOOL else (lambda x, y: x * y), a, b, kind, "multiply"
    )


def divide(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2, FLOAT)
    return paired(_arrays.divide, a, b, kind)


def floor_divide(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    check_not_booleans(kind)
    if kind == INT:
        return paired(lambda x, y: x // y if y != 0 else 0, a, b, kind)
    return paired(lambda x, y: x // y if y != 0 else _arrays.divide(x, y), a, b, kind)


def remainder(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    check_not_booleans(kind)
    otherwise = 0 if kind == INT else math.nan
    return paired(lambda x, y: x % y if y != 0 else otherwise, a, b, kind)


def whole_power(x: int, y: int) -> Any:
    if y < 0:
        raise ValueError("NumPy's integers take no negative power; make the base a float")
    return x**y


def power(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    if kind == FLOAT:
        return paired(_arrays.power, a, b, kind)
    check_not_booleans(kind_from(a, BOOL))
    return paired(whole_power, a, b, kind)


def of_bits(function: OfTwo, x1: Any, x2: Any) -> Any:
    a, b, kind = numbers(x1, x2)
    check_not_floats(kind)
    return paired(function, a, b, kind)


def bitwise_and(x1: Any, x2: Any, /) -> Any:
    return of_bits(lambda x, y: x & y, x1, x2)


def bitwise_or(x1: Any, x2: Any, /) -> Any:
    return of_bits(lambda x, y: x | y, x1, x2)


def bitwise_xor(x1: Any, x2: Any, /) -> Any:
    return of_bits(lambda x, y: x ^ y, x1, x2)


def shifted(function: OfTwo, x1: Any, x2: Any) -> Any:
    a, b, kind = numbers(x1, x2)
    check_not_booleans(kind)
    return of_bits(function, a, b)


def left_shift(x1: Any, x2: Any, /) -> Any:
    return shifted(lambda x, y: x << y, x1, x2)


def right_shift(x1: Any, x2: Any, /) -> Any:
    return shifted(lambda x, y: x >> y, x1, x2)


def invert(x: Any, /) -> Any:
    a, kind = number(x)
    check_not_floats(kind)
    return mapped((lambda x: not x) if kind == BOOL else (lambda x: ~x), a, kind)


def negative(x: Any, /) -> Any:
    a, kind = number(x)
    check_not_booleans(kind)
    return mapped(lambda x: -x, a, kind)


def positive(x: Any, /) -> Any:
    a, kind = number(x)
    check_not_booleans(kind)
    return mapped(lambda x: x, a, kind)


def absolute(x: Any, /) -> Any:
    a, kind = number(x)
    return mapped((lambda x: x) if kind == BOOL else abs, a, kind)


def compared(function: OfTwo, x1: Any, x2: Any) -> Any:
    a, b = operand(x1), operand(x2)
    if kind_from(a, FLOAT) != kind_from(b, FLOAT):
        refuse("this compares strings with numbers", "compare like with like")
    return paired(function, a, b, BOOL)


def equal(x1: Any, x2: Any, /) -> Any:
    return compared(lambda x, y: x == y, x1, x2)


def not_equal(x1: Any, x2: Any, /) -> Any:
    return compared(lambda x, y: x != y, x1, x2)


def less(x1: Any, x2: Any, /) -> Any:
    return compared(lambda x, y: x < y, x1, x2)


def less_equal(x1: Any, x2: Any, /) -> Any:
    return compared(lambda x, y: x <= y, x1, x2)


def greater(x1: Any, x2: Any, /) -> Any:
    return compared(lambda x, y: x > y, x1, x2)


def greater_equal(x1: Any, x2: Any, /) -> Any:
    return compared(lambda x, y: x >= y, x1, x2)


def truths(x: Any) -> Any:
    return cast(operand(x), BOOL)


def logical_and(x1: Any, x2: Any, /) -> Any:
    return bitwise_and(truths(x1), truths(x2))


def logical_or(x1: Any, x2: Any, /) -> Any:
    return bitwise_or(truths(x1), truths(x2))


def logical_xor(x1: Any, x2: Any, /) -> Any:
    return bitwise_xor(truths(x1), truths(x2))


def logical_not(x: Any, /) -> Any:
    return invert(truths(x))
