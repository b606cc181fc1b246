"""Finds items and their places."""

import math
from typing import Any

from _arrays import refuse

from . import _lists
from ._conversion import (
    array_of,
    array_of_kind,
    at_least_1d,
    flat,
    floats_of,
    kind_from,
    operand,
    whole,
)
from ._layout import BOOL, FLOAT, INT, Layout, items, new, vector
from ._operators import mapped, number
from ._types import Items


def single_line(a: Layout) -> Items:
    if len(a._shape) != 1:
        raise ValueError("this takes an array of one dimension")
    return items(a)


def flatnonzero(a: Any) -> Layout:
    tests = items(array_of_kind(a, BOOL))
    return vector([place for place, is_set in enumerate(tests) if is_set], INT)


def nonzero(a: Any) -> tuple[Layout, ...]:
    tests = array_of_kind(a, BOOL)
    found, width = flatnonzero(tests), tests._shape[-1]
    if len(tests._shape) == 1:
        return (found,)
    return mapped(lambda i: i // width, found, INT), mapped(lambda i: i % width, found, INT)


def argwhere(a: Any) -> Layout:
    found = nonzero(a)
    count = found[0]._shape[0]
    return new([axis._data[i] for i in range(count) for axis in found], (count, len(found)), INT)


def check_alike(a: Any, b: Any) -> None:
    if kind_from(a, FLOAT) != kind_from(b, FLOAT):
        refuse("this compares strings with numbers", "compare like with like")


def isin(element: Any, test_elements: Any, *, invert: bool = False) -> Any:
    sought, among = operand(element), at_least_1d(test_elements)
    check_alike(sought, among)
    members = set(items(among))
    return mapped(lambda x: (x in members) != bool(invert), sought, BOOL)


def searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    if side not in ("left", "right"):
        raise ValueError('`side` must be "left" or "right"')
    among, sought = array_of(a), operand(v)
    check_alike(sought, among)
    ordered = single_line(among)
    return mapped(lambda x: _lists.count_before(ordered, x, side == "right"), sought, INT)


def rising(values: Any) -> Items:
    points = single_line(floats_of(values))
    for index in range(1, len(points)):
        if not points[index - 1] <= points[index]:
            refuse("these points must be in rising order", "sort them first")
    return points


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    edges = rising(bins)
    return mapped(lambda x: _lists.count_before(edges, x, not right), number(x, FLOAT)[0], INT)


def interp(x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None) -> Any:
    points, heights = rising(xp), single_line(floats_of(fp))
    _lists.check_not_empty(points)
    if len(points) != len(heights):
        raise ValueError("`xp` and `fp` must be equally long")

    def height(x: float) -> Any:
        if math.isnan(x):
            return x
        place = _lists.count_before(points, x, True) - 1
        if place < 0:
            return heights[0] if left is None else float(left)
        if x == points[place]:
            return heights[place]
        if place == len(points) - 1:
            return heights[place] if right is None else float(right)
        slope = (heights[place + 1] - heights[place]) / (points[place + 1] - points[place])
        return slope * (x - points[place]) + heights[place]

    return mapped(height, number(x, FLOAT)[0], FLOAT)


def bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Layout:
    values = array_of(x)
    bins = single_line(values)
    if values._kind > INT and (len(bins) > 0 or isinstance(x, Layout)):
        raise TypeError("`bincount` takes integers; convert them with .astype(int)")
    length = whole(minlength)
    if length < 0:
        raise ValueError("`minlength` cannot be negative")
    for place in bins:
        if place < 0:
            raise ValueError("`bincount` takes no negative numbers")
        length = max(length, place + 1)
    if weights is None:
        counts = [0] * length
        for place in bins:
            counts[place] += 1
        return vector(counts, INT)
    amounts, totals = single_line(floats_of(weights)), [0.0] * length
    if len(amounts) != len(bins):
        raise ValueError("there must be one weight for each item")
    for place, amount in zip(bins, amounts):
        totals[place] += amount
    return vector(totals, FLOAT)


def unique(
    ar: Any, return_index: bool = False, return_inverse: bool = False, return_counts: bool = False
) -> Any:
    a = at_least_1d(ar)
    values = items(flat(a))
    distinct = sorted(set(values))
    results: tuple[Layout, ...] = (vector(distinct, a._kind),)
    if not (return_index or return_inverse or return_counts):
        return results[0]
    inverse = [_lists.count_before(distinct, x, False) for x in values]
    firsts, counts = [0] * len(distinct), [0] * len(distinct)
    for index, place in enumerate(inverse):
        if counts[place] == 0:
            firsts[place] = index
        counts[place] += 1
    if return_index:
        results += (vector(firsts, INT),)
    if return_inverse:
        results += (new(inverse, a._shape, INT),)
    if return_counts:
        results += (vector(counts, INT),)
    return results


def setdiff1d(ar1: Any, ar2: Any) -> Layout:
    a = unique(ar1)
    is_kept = isin(a, ar2, invert=True)
    return vector([x for x, keep in zip(a._data, is_kept._data) if keep], a._kind)


def intersect1d(ar1: Any, ar2: Any) -> Layout:
    a, b = unique(ar1), at_least_1d(ar2)
    common = [x for x, is_in in zip(a._data, isin(a, b)._data) if is_in]
    return array_of_kind(vector(common, a._kind), max(a._kind, b._kind))
