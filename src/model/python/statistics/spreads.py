"""Variances and correlations."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from .._support import refuse
from .averages import StatisticsError, checked_total, fmean
from .precise import Pair, added, divided, multiplied, root, summed


def _mean_square(values: list[Any], centre: Any, lost_freedom: int) -> Pair:
    if len(values) <= lost_freedom:
        raise StatisticsError("there are too few data points for a spread")
    if centre is not None:
        squares = summed([(value - centre) * (value - centre) for value in values])
        return divided(squares, len(values) - lost_freedom)
    high, low = divided(summed(values), len(values))
    total = lost = 0.0
    for value in values:
        gap, rest = added(float(value), -high)
        gap, rest = added(gap, rest - low)
        square, error = multiplied(gap, gap)
        total, rounding = added(total, square)
        lost += rounding + error + 2.0 * gap * rest
    if not math.isfinite(total + lost):
        refuse("the spread of these numbers is not finite", "leave out infinities and NaNs")
    return divided(added(total, lost), len(values) - lost_freedom)


def _variance(values: list[Any], centre: Any, lost_freedom: int) -> Any:
    total = checked_total(values) + (0 if centre is None else centre)
    spread = _mean_square(values, centre, lost_freedom)[0]
    if isinstance(total, int):
        return int(spread) if spread.is_integer() else spread
    return type(total)(spread)


def variance(data: Iterable[Any], xbar: Any = None) -> Any:
    return _variance(list(data), xbar, 1)


def pvariance(data: Iterable[Any], mu: Any = None) -> Any:
    return _variance(list(data), mu, 0)


def stdev(data: Iterable[Any], xbar: Any = None) -> float:
    return root(_mean_square(list(data), xbar, 1))


def pstdev(data: Iterable[Any], mu: Any = None) -> float:
    return root(_mean_square(list(data), mu, 0))


def _joint_spread(x: Sequence[float], y: Sequence[float]) -> float:
    if len(x) != len(y) or len(x) < 2:
        raise StatisticsError("both inputs need the same number of data points, at least two")
    x_mean, y_mean = fmean(x), fmean(y)
    return summed([(own - x_mean) * (other - y_mean) for own, other in zip(x, y)])[0]


def covariance(x: Sequence[float], y: Sequence[float], /) -> float:
    return _joint_spread(x, y) / (len(x) - 1)


def correlation(x: Sequence[float], y: Sequence[float], /) -> float:
    joint = _joint_spread(x, y)
    scale = math.sqrt(_joint_spread(x, x) * _joint_spread(y, y))
    if scale == 0:
        raise StatisticsError("at least one of the inputs is constant")
    return joint / scale
