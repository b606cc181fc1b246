"""Polynomials, as their coefficients from the highest power down."""

from typing import Any

from _arrays import refuse, sqrt

from . import _lists
from ._conversion import array_of, floats_of, whole
from ._layout import FLOAT, Layout, vector
from ._operators import add, multiply
from ._searching import single_line


def polyval(p: Any, x: Any) -> Any:
    result = multiply(x, 0)
    for coefficient in single_line(array_of(p)):
        result = add(multiply(result, x), coefficient)
    return result


def polyfit(x: Any, y: Any, deg: int) -> Layout:
    """Least squares. Each power of x in turn is made perpendicular to the lower ones."""
    points, heights, count = single_line(floats_of(x)), single_line(floats_of(y)), whole(deg) + 1
    if count < 1:
        raise ValueError("the degree cannot be negative")
    if len(points) != len(heights) or len(points) == 0:
        raise TypeError("`x` and `y` must be equally long, and not empty")
    n, width = len(points), count + 1
    # The powers, then the heights, one after another.
    columns = [1.0] * n
    for k in range(1, count):
        columns += [columns[(k - 1) * n + i] * points[i] for i in range(n)]
    columns += heights
    sizes = [sqrt(sum([c * c for c in columns[k * n : (k + 1) * n]], 0.0)) for k in range(count)]
    overlaps = [0.0] * (count * width)
    for k in range(count):
        own = columns[k * n : (k + 1) * n]
        square = _lists.dot(own, own, FLOAT)
        if not sqrt(square) > 1e-9 * sizes[k]:
            refuse(
                "these points do not settle a polynomial of this degree",
                "lower the degree, or subtract the mean from `x`",
            )
        for j in range(k + 1, width):
            overlap = _lists.dot(own, columns[j * n : (j + 1) * n], FLOAT) / square
            overlaps[k * width + j] = overlap
            for i in range(n):
                columns[j * n + i] -= overlap * own[i]
    rising = [0.0] * count
    for k in range(count - 1, -1, -1):
        known = sum([overlaps[k * width + j] * rising[j] for j in range(k + 1, count)], 0.0)
        rising[k] = overlaps[k * width + count] - known
    return vector(rising[::-1], FLOAT)
