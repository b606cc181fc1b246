"""What the functions along an axis do with the items of one row or column."""

import math
from collections.abc import Callable
from typing import Any

from _arrays import add_in_pairs, divide, larger, smaller

from ._layout import FLOAT
from ._types import Items


def total(values: Items, kind: int, in_pairs: bool = True) -> Any:
    if kind != FLOAT:
        return sum(values)
    return add_in_pairs(values) if in_pairs else sum(values, 0.0)


def product(values: Items, kind: int) -> Any:
    return math.prod(values, start=1.0 if kind == FLOAT else 1)


def mean(values: Items, in_pairs: bool = True) -> float:
    return divide(total(values, FLOAT, in_pairs), len(values))


def variance(values: Items, ddof: float, in_pairs: bool = True) -> float:
    centre = mean(values, in_pairs)
    squares = total([(x - centre) * (x - centre) for x in values], FLOAT, in_pairs)
    return divide(squares, max(len(values) - ddof, 0))


def dot(first: Items, second: Items, kind: int) -> Any:
    result = 0.0 if kind == FLOAT else 0
    for x, y in zip(first, second):
        result += x * y
    return result


def check_not_empty(values: Items) -> None:
    if len(values) == 0:
        raise ValueError("the array is empty; test for that first, with `if len(a) > 0`")


def folded(function: Callable[[Any, Any], Any], values: Items) -> Any:
    check_not_empty(values)
    result = values[0]
    for value in values:
        result = function(result, value)
    return result


def greatest(values: Items) -> Any:
    return folded(larger, values)


def least(values: Items) -> Any:
    return folded(smaller, values)


def running(function: Callable[[Any, Any], Any], values: Items, start: Any) -> Items:
    results, result = [], start
    for value in values:
        result = function(result, value)
        results.append(result)
    return results


def place_of_best(beats: Callable[[Any, Any], bool], values: Items) -> int:
    """The first of equals, or the first NaN."""
    check_not_empty(values)
    place, best = 0, values[0]
    for index, value in enumerate(values):
        if beats(value, best) or math.isnan(value) and not math.isnan(best):
            place, best = index, value
    return place


def median(values: Items) -> float:
    ordered, count = sorted(values), len(values)
    if count == 0:
        return math.nan
    middle = float(ordered[count // 2])
    return middle if count % 2 == 1 else (float(ordered[count // 2 - 1]) + middle) / 2


def quantile(ordered: Items, share: float) -> float:
    """On the straight line between the two nearest items, measured from the nearer."""
    check_not_empty(ordered)
    if not 0 <= share <= 1:
        raise ValueError("a quantile must be from 0 to 1, and a percentile from 0 to 100")
    last = len(ordered) - 1
    place = int(last * share)
    beyond = last * share - place
    low, high = float(ordered[place]), float(ordered[min(place + 1, last)])
    return low + (high - low) * beyond if beyond < 0.5 else high - (high - low) * (1 - beyond)


def count_before(ordered: Items, value: Any, with_equals: bool) -> int:
    """How many of the sorted items are below a value. A NaN comes after every number."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        if value < ordered[middle] if with_equals else value <= ordered[middle]:
            high = middle
        else:
            low = middle + 1
    return low
