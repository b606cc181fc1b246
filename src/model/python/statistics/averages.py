"""Means, medians, modes and quantiles."""

import math
from collections.abc import Iterable
from typing import Any

from .._support import refuse
from .precise import divided, summed


class StatisticsError(ValueError):
    pass


def checked_total(values: list[Any]) -> Any:
    """Its type is that of the values' mean and variance, where those are whole."""
    total = sum(values)
    if not isinstance(total, (int, float)):
        refuse(
            "`statistics` takes only Python's integers and floats in a model",
            "convert each value with float(...), or use NumPy's own function",
        )
    return total


def mean(data: Iterable[Any]) -> Any:
    values = list(data)
    if len(values) == 0:
        raise StatisticsError("mean requires at least one data point")
    total = checked_total(values)
    if isinstance(total, int):
        return total // len(values) if total % len(values) == 0 else total / len(values)
    return type(total)(divided(summed(values), len(values))[0])


def fmean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> float:
    values = list(data)
    if weights is None:
        if len(values) == 0:
            raise StatisticsError("fmean requires at least one data point")
        return summed(values)[0] / len(values)
    shares = list(weights)
    if len(shares) != len(values):
        raise StatisticsError("data and weights must be the same length")
    whole = summed(shares)[0]
    if whole == 0:
        raise StatisticsError("sum of weights must be non-zero")
    return summed([value * share for value, share in zip(values, shares)])[0] / whole


def geometric_mean(data: Iterable[Any]) -> float:
    values = list(data)
    if len(values) == 0 or min(values) <= 0:
        raise StatisticsError("geometric mean requires a non-empty dataset of positive numbers")
    return math.exp(fmean([math.log(value) for value in values]))


def harmonic_mean(data: Iterable[Any], weights: Iterable[Any] | None = None) -> Any:
    values = list(data)
    shares = [1] * len(values) if weights is None else list(weights)
    if len(values) == 0 or len(shares) != len(values):
        raise StatisticsError("harmonic_mean requires data, and a weight for each point")
    if min(shares) < 0:
        raise StatisticsError("harmonic mean does not support negative values")
    for value, share in zip(values, shares):
        if value < 0:
            raise StatisticsError("harmonic mean does not support negative values")
        if len(values) == 1 and weights is None:
            return value
        if value == 0 and share > 0:
            return 0
    inverse = summed([share / value for value, share in zip(values, shares) if share > 0])
    if inverse[0] <= 0:
        raise StatisticsError("Weighted sum must be positive")
    return summed(shares)[0] / inverse[0]


def _in_order(data: Iterable[Any]) -> list[Any]:
    values = sorted(data)
    if len(values) == 0:
        raise StatisticsError("no median for empty data")
    return values


def median(data: Iterable[Any]) -> Any:
    values = _in_order(data)
    half = len(values) // 2
    return values[half] if len(values) % 2 == 1 else (values[half - 1] + values[half]) / 2


def median_low(data: Iterable[Any]) -> Any:
    values = _in_order(data)
    return values[(len(values) - 1) // 2]


def median_high(data: Iterable[Any]) -> Any:
    values = _in_order(data)
    return values[len(values) // 2]


def multimode(data: Iterable[Any]) -> list[Any]:
    counts: dict[Any, int] = {}
    most = 0
    for value in data:
        counts[value] = counts.get(value, 0) + 1
        most = max(most, counts[value])
    return [value for value, count in counts.items() if count == most]


def mode(data: Iterable[Any]) -> Any:
    modes = multimode(data)
    if len(modes) == 0:
        raise StatisticsError("no mode for empty data")
    return modes[0]


def quantiles(data: Iterable[Any], *, n: int = 4, method: str = "exclusive") -> list[Any]:
    if n < 1:
        raise StatisticsError("n must be at least 1")
    values = sorted(data)
    if len(values) < 2:
        raise StatisticsError("must have at least two data points")
    if method not in ("exclusive", "inclusive"):
        raise ValueError(f"Unknown method: {method!r}")
    cuts = []
    for cut in range(1, n):
        # The cut's index among the values, times n.
        place = cut * (len(values) - 1) if method == "inclusive" else cut * (len(values) + 1) - n
        below = min(max(place // n, 0), len(values) - 2)
        past = place - below * n
        cuts.append((values[below] * (n - past) + values[below + 1] * past) / n)
    return cuts
