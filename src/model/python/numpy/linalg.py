"""`numpy.linalg`"""

import math
from typing import Any

from _arrays import power, refuse, scalar, sqrt

from . import _conversion, _creation, _factors, _layout, _lists, _products, _reductions

LinAlgError = _factors.LinAlgError


def cholesky(a: Any, /) -> Any:
    matrix, n = _factors.square(a)
    return _layout.new(_factors.lower_factor(matrix, n), (n, n), _layout.FLOAT)


def det(a: Any) -> Any:
    matrix, n = _factors.square(a)
    return scalar(_factors.eliminate(list(matrix), n, n))


def solve(a: Any, b: Any) -> Any:
    (matrix, n), sides = _factors.square(a), _conversion.floats_of(b)
    if sides._shape[0] != n:
        raise ValueError("the right-hand side must have a row for each row of the matrix")
    count = 1 if len(sides._shape) == 1 else sides._shape[1]
    result = _factors.solution(matrix, n, _layout.items(sides), count)
    return _layout.new(result, sides._shape, _layout.FLOAT)


def inv(a: Any) -> Any:
    return solve(a, _creation.eye(_factors.square(a)[1]))


def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    values = _conversion.floats_of(x)
    is_matrix = len(values._shape) == 2 and axis is None
    if ord is not None and (ord != "fro" if is_matrix else ord == "fro" or ord <= 0):
        refuse("this norm is not supported", "leave `ord` out, or give a positive one for a vector")

    def length(line: list[float]) -> Any:
        if ord is None or is_matrix or ord == 2:
            return sqrt(_lists.dot(line, line, _layout.FLOAT))
        if ord == math.inf:
            return _reductions.max([0.0] + [abs(x) for x in line])
        return power(sum([power(abs(x), ord) for x in line], 0.0), 1 / ord)

    return _reductions.reduced(
        lambda line: float(length(line)), values, axis, keepdims, _layout.FLOAT
    )


def matrix_power(a: Any, n: int) -> Any:
    """By repeated squaring."""
    base, left = _conversion.array_of(a if n >= 0 else inv(a)), abs(_conversion.whole(n))
    result = _conversion.array_of_kind(_creation.eye(_factors.square(base)[1]), base._kind)
    while left > 0:
        if left % 2 == 1:
            result = _products.matmul(result, base)
        left //= 2
        if left > 0:
            base = _products.matmul(base, base)
    return result
