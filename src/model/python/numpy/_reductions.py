"""Sums, statistics and running totals, of all items or along an axis."""

import builtins
import math
from typing import Any

from _arrays import kind_of_items, larger, refuse, scalar, smaller, sqrt

from . import _lists
from ._conversion import (
    array_of,
    array_of_kind,
    at_least_1d,
    axis_of,
    check_numbers,
    flat,
    floats_of,
    is_array_like,
    kind_named,
    whole,
)
from ._elementwise import isclose
from ._indexing import get_item
from ._layout import BOOL, FLOAT, INT, Layout, as_column, copied, items, line, new, transposed
from ._operators import check_not_booleans, divide, equal, mapped, multiply, not_equal, subtract
from ._types import Items, OfItems, OfTwo


def numbers_in(a: Any, least: int = BOOL) -> Layout:
    values = at_least_1d(a, least)
    check_numbers(values._kind)
    return values


def reduced(function: OfItems, a: Layout, axis: Any, keepdims: bool, kind: int) -> Any:
    """The function gives one item of that kind."""
    along = 0 if axis is None else axis_of(a, axis)
    if axis is None or len(a._shape) == 1:
        result = function(items(a))
        return new([result], (1,) * len(a._shape), kind) if keepdims else scalar(result)
    count = a._shape[1 - along]
    results = [function(line(a, along, index)) for index in range(count)]
    if keepdims:
        return new(results, (1, count) if along == 0 else (count, 1), kind)
    return new(results, (count,), kind)


def added(function: OfTwo, a: Layout, axis: Any, keepdims: bool, kind: int) -> Any:
    """Like `reduced`, and tells the function whether to add in pairs.

    NumPy goes through memory in order, and adds in pairs only along the axis whose items are nearest.
    """
    if len(a._shape) == 1:
        return reduced(lambda line: function(line, True), a, axis, keepdims, kind)
    is_turned = not a._is_whole and abs(a._strides[0]) < abs(a._strides[1])
    if axis is None:
        result = function(items(transposed(a)), True) if is_turned else function(items(a), True)
        return new([result], (1, 1), kind) if keepdims else scalar(result)
    along = axis_of(a, axis)
    in_pairs = is_turned == (along == 0) or a._shape[1 - along] == 1
    return reduced(lambda line: function(line, in_pairs), a, axis, keepdims, kind)


def transformed(function: OfItems, a: Layout, axis: Any, kind: int) -> Layout:
    """The function gives a new list, as long as the one that it takes."""
    along = 0 if axis is None else axis_of(a, axis)
    if axis is None or len(a._shape) == 1:
        return new(function(items(a)), flat(a)._shape, kind)
    count = a._shape[1 - along]
    results = [x for index in range(count) for x in function(line(a, along, index))]
    lines = new(results, (count, a._shape[along]), kind)
    return lines if along == 1 else copied(transposed(lines))


def terms(a: Any, dtype: Any) -> tuple[Layout, int]:
    """What to add or multiply, and the kind of the result."""
    values = numbers_in(a)
    if dtype is None:
        return values, builtins.max(values._kind, INT)
    kind = kind_named(dtype, FLOAT)
    check_not_booleans(kind)
    return array_of_kind(values, kind), kind


def sum(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    values, kind = terms(a, dtype)
    return added(lambda line, pairs: _lists.total(line, kind, pairs), values, axis, keepdims, kind)


def prod(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Any:
    values, kind = terms(a, dtype)
    return reduced(lambda line: _lists.product(line, kind), values, axis, keepdims, kind)


def mean(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return added(_lists.mean, numbers_in(a, FLOAT), axis, keepdims, FLOAT)


def var(a: Any, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    values = numbers_in(a, FLOAT)
    return added(
        lambda line, pairs: _lists.variance(line, ddof, pairs), values, axis, keepdims, FLOAT
    )


def std(a: Any, axis: Any = None, *, ddof: float = 0, keepdims: bool = False) -> Any:
    return mapped(sqrt, var(a, axis, ddof=ddof, keepdims=keepdims), FLOAT)


def average(a: Any, axis: Any = None, weights: Any = None) -> Any:
    if weights is None:
        return mean(a, axis)
    values, shares = floats_of(a), floats_of(weights)
    if len(shares._shape) < len(values._shape) and axis is not None:
        along = axis_of(values, axis)
        fits, totals = shares._shape[0] == values._shape[along], sum(shares)
        shares = as_column(shares) if along == 0 else shares
    else:
        fits, totals = shares._shape == values._shape, sum(shares, axis)
    if not fits:
        raise ValueError("the weights must have the shape of the array, or the length of its axis")
    if any(equal(totals, 0)):
        raise ZeroDivisionError("the weights add up to zero")
    return divide(sum(multiply(values, shares), axis), totals)


def extreme(function: OfItems, a: Any, axis: Any, keepdims: bool) -> Any:
    """A list of numbers needs no kind, which the vector tier may not know of a list like [0, x]."""
    is_list = isinstance(a, (list, tuple)) and axis is None and not keepdims
    if is_list and kind_of_items(a, FLOAT) == FLOAT:
        return scalar(function(a))
    values = numbers_in(a)
    return reduced(function, values, axis, keepdims, values._kind)


def max(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return extreme(_lists.greatest, a, axis, keepdims)


def min(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return extreme(_lists.least, a, axis, keepdims)


def ptp(a: Any, axis: Any = None) -> Any:
    return subtract(max(a, axis), min(a, axis))


def argmax(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    def place(line: Items) -> int:
        return _lists.place_of_best(lambda x, y: x > y, line)

    return reduced(place, numbers_in(a), axis, keepdims, INT)


def argmin(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    def place(line: Items) -> int:
        return _lists.place_of_best(lambda x, y: x < y, line)

    return reduced(place, numbers_in(a), axis, keepdims, INT)


def any(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return reduced(builtins.any, numbers_in(a, FLOAT), axis, keepdims, BOOL)


def all(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return reduced(builtins.all, numbers_in(a, FLOAT), axis, keepdims, BOOL)


def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return sum(array_of_kind(numbers_in(a, FLOAT), BOOL), axis, keepdims=keepdims)


def allclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> bool:
    return bool(all(isclose(a, b, rtol, atol)))


def array_equal(a1: Any, a2: Any) -> bool:
    if is_array_like(a1) != is_array_like(a2):
        return False
    a, b = at_least_1d(a1), at_least_1d(a2)
    return a._shape == b._shape and bool(all(equal(a, b)))


def median(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return reduced(_lists.median, numbers_in(a, FLOAT), axis, keepdims, FLOAT)


def quantile(a: Any, q: Any, axis: Any = None, *, method: str = "linear") -> Any:
    if method != "linear":
        refuse("only the linear method is supported", "leave `method` out")
    check_not_booleans(numbers_in(a)._kind)
    values = numbers_in(a, FLOAT)
    ordered = transformed(sorted, values, axis, values._kind)

    def at(share: float) -> Any:
        return reduced(lambda line: _lists.quantile(line, share), ordered, axis, False, FLOAT)

    if not is_array_like(q):
        return at(float(q))
    shares = floats_of(q)
    if len(ordered._shape) == 1:
        return new([float(at(share)) for share in items(shares)], shares._shape, FLOAT)
    if len(shares._shape) > 1:
        refuse("an array of more than two dimensions is not supported", "give a list of quantiles")
    results = [x for share in items(shares) for x in items(at(share))]
    return new(results, (shares._shape[0], values._shape[1 - axis_of(values, axis)]), FLOAT)


def percentile(a: Any, q: Any, axis: Any = None, *, method: str = "linear") -> Any:
    return quantile(a, divide(q, 100), axis, method=method)


def accumulated(function: OfTwo, a: Layout, axis: Any, start: Any, kind: int) -> Layout:
    return transformed(lambda line: _lists.running(function, line, start), a, axis, kind)


def cumsum(a: Any, axis: Any = None, dtype: Any = None) -> Layout:
    values, kind = terms(a, dtype)
    return accumulated(lambda x, y: x + y, values, axis, 0.0 if kind == FLOAT else 0, kind)


def cumprod(a: Any, axis: Any = None, dtype: Any = None) -> Layout:
    values, kind = terms(a, dtype)
    return accumulated(lambda x, y: x * y, values, axis, 1.0 if kind == FLOAT else 1, kind)


def best_so_far(function: OfTwo, array: Any, axis: Any) -> Layout:
    def records(line: Items) -> Items:
        results = list(line)
        for index in range(1, len(results)):
            results[index] = function(results[index - 1], results[index])
        return results

    values = numbers_in(array_of(array))
    return transformed(records, values, whole(axis), values._kind)


def maximum_accumulate(array: Any, axis: Any = 0) -> Layout:
    return best_so_far(larger, array, axis)


def minimum_accumulate(array: Any, axis: Any = 0) -> Layout:
    return best_so_far(smaller, array, axis)


def diff(a: Any, n: int = 1, axis: Any = -1) -> Any:
    values = numbers_in(array_of(a))
    if n < 0:
        raise ValueError("the order of a difference cannot be negative")
    before = (slice(None),) * axis_of(values, axis)
    for _ in range(n):
        later = get_item(values, before + (slice(1, None),))
        earlier = get_item(values, before + (slice(None, -1),))
        values = not_equal(later, earlier) if values._kind == BOOL else subtract(later, earlier)
    return values


def nanmean(a: Any, axis: Any = None) -> Any:
    values = floats_of(a)
    return divide(nansum(values, axis), sum(equal(values, values), axis))


def nansum(a: Any, axis: Any = None) -> Any:
    values = numbers_in(a)
    if values._kind != FLOAT:
        return sum(values, axis)
    return sum(mapped(lambda x: 0.0 if math.isnan(x) else x, values, FLOAT), axis)


def without_nans(function: OfItems, a: Any, axis: Any) -> Any:
    def of_numbers(line: Items) -> Any:
        _lists.check_not_empty(line)
        kept = [x for x in line if not math.isnan(x)]
        return function(kept) if kept else line[0]

    values = numbers_in(a)
    return reduced(of_numbers, values, axis, False, values._kind)


def nanmax(a: Any, axis: Any = None) -> Any:
    return without_nans(_lists.greatest, a, axis)


def nanmin(a: Any, axis: Any = None) -> Any:
    return without_nans(_lists.least, a, axis)
