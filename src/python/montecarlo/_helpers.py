"""The helpers as plain Python calls them. They draw from `random`, by the engine's formulas."""

from __future__ import annotations

import operator
import random
from collections.abc import Sequence
from typing import SupportsFloat

from . import _native


def _word() -> int:
    return random.getrandbits(64)


def dice(count: int, sides: int) -> list[int]:
    """Rolls `count` dice, each with the numbers from 1 to `sides`."""
    if operator.index(count) < 0 or operator.index(sides) < 1:
        raise ValueError("dice needs a count of at least 0, and at least 1 side")
    return [random.randint(1, sides) for _ in range(count)]


def normal(
    mean: float | None = None,
    sd: float | None = None,
    *,
    p10: float | None = None,
    p90: float | None = None,
    p5: float | None = None,
    p95: float | None = None,
    low: float | None = None,
    high: float | None = None,
    at: float | None = None,
) -> float:
    """A normal number, from its mean and sd, or from `p10` and `p90`, or from `p5` and `p95`.

    `low` and `high` truncate it. `at` gives that quantile in place of a draw.
    """
    return _native.draw("normal", [mean, sd, p10, p90, p5, p95, low, high, at], _word())


def lognormal(
    mean: float | None = None,
    sd: float | None = None,
    *,
    p10: float | None = None,
    p90: float | None = None,
    p5: float | None = None,
    p95: float | None = None,
    low: float | None = None,
    high: float | None = None,
    at: float | None = None,
) -> float:
    """As `normal`, for a lognormal number. The mean and the sd are its own, not its logarithm's."""
    return _native.draw("lognormal", [mean, sd, p10, p90, p5, p95, low, high, at], _word())


def pert(low: float, mode: float, high: float, *, at: float | None = None) -> float:
    """A three-point estimate: a beta distribution whose mean is (low + 4 mode + high) / 6."""
    return _native.draw("pert", [float(low), float(mode), float(high), at], _word())


def triangle(low: float, mode: float, high: float, *, at: float | None = None) -> float:
    """A triangular number. `at` gives that quantile in place of a draw."""
    return _native.draw("triangle", [float(low), float(mode), float(high), at], _word())


def correlated(r: float | Sequence[Sequence[float]]) -> tuple[float, ...]:
    """Uniform numbers from 0 to 1 with these rank correlations: a number for a pair, or a matrix."""
    is_number = isinstance(r, SupportsFloat) and not hasattr(r, "__len__")
    matrix = [[1.0, r], [r, 1.0]] if is_number else [list(row) for row in r]  # type: ignore[union-attr]
    return tuple(_native.correlated(matrix, _word()))
