"""Arithmetic on pairs of floats, the second of which holds what the first has rounded away.

CPython works with exact fractions and rounds once. Twice the digits nearly always round the same.
"""

import math
from collections.abc import Iterable

Pair = tuple[float, float]

# Past this, splitting a float could overflow.
_LARGE = 1e290


def added(x: float, y: float) -> Pair:
    total = x + y
    from_y = total - x
    return total, (x - (total - from_y)) + (y - from_y)


def _halves(x: float) -> Pair:
    scaled = 134217729.0 * x
    high = scaled - (scaled - x)
    return high, x - high


def multiplied(x: float, y: float) -> Pair:
    x_high, x_low = _halves(x)
    y_high, y_low = _halves(y)
    product = x * y
    return product, x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low


def summed(values: Iterable[float]) -> Pair:
    total = lost = 0.0
    for value in values:
        total, error = added(total, float(value))
        lost += error
    return added(total, lost) if abs(total) < _LARGE else (total, 0.0)


def divided(pair: Pair, count: int) -> Pair:
    quotient = pair[0] / count
    if not abs(quotient) < _LARGE:
        return quotient, 0.0
    product, error = multiplied(quotient, float(count))
    return added(quotient, (pair[0] - product - error + pair[1]) / count)


def root(pair: Pair) -> float:
    estimate = math.sqrt(pair[0])
    if not 0.0 < pair[0] < _LARGE:
        return estimate
    square, error = multiplied(estimate, estimate)
    return estimate + (pair[0] - square - error + pair[1]) / (2.0 * estimate)
