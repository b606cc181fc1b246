"""Factors of square matrices, which are flat lists here, row by row."""

from typing import Any

from _arrays import refuse, sqrt

from ._conversion import floats_of
from ._layout import items
from ._types import Items

# What rounding may leave of a variance that is really 0, as a share of the one given.
NEGLIGIBLE = 1e-10


class LinAlgError(ValueError):
    pass


def square(a: Any) -> tuple[Items, int]:
    matrix = floats_of(a)
    if len(matrix._shape) != 2 or matrix._shape[0] != matrix._shape[1]:
        raise LinAlgError("this needs a square matrix")
    return items(matrix), matrix._shape[0]


def unexplained(matrix: Items, factor: Items, n: int, i: int, j: int) -> Any:
    """What the columns of a factor before column j leave of the item in row i."""
    return matrix[i * n + j] - sum([factor[i * n + k] * factor[j * n + k] for k in range(j)], 0.0)


def lower_factor(matrix: Items, n: int) -> Items:
    """Cholesky's. It reads only the lower triangle."""
    factor = [0.0] * (n * n)
    for j in range(n):
        pivot = unexplained(matrix, factor, n, j, j)
        if not pivot > 0:
            raise LinAlgError("the matrix is not positive definite")
        factor[j * n + j] = sqrt(pivot)
        for i in range(j + 1, n):
            factor[i * n + j] = unexplained(matrix, factor, n, i, j) / factor[j * n + j]
    return factor


def covariance_factor(matrix: Items, n: int) -> Items:
    """The same, but a variable may be constant, or follow from the earlier ones."""
    factor = [0.0] * (n * n)
    is_valid = True
    for j in range(n):
        variance, pivot = matrix[j * n + j], unexplained(matrix, factor, n, j, j)
        is_valid = is_valid and pivot >= -100 * NEGLIGIBLE * variance
        is_free = pivot > NEGLIGIBLE * variance
        factor[j * n + j] = sqrt(pivot) if is_free else 0.0
        for i in range(j + 1, n):
            rest, scale = unexplained(matrix, factor, n, i, j), sqrt(variance * matrix[i * n + i])
            is_valid = is_valid and abs(matrix[i * n + j] - matrix[j * n + i]) <= 1e-8 * scale
            if is_free:
                factor[i * n + j] = rest / factor[j * n + j]
            else:
                is_valid = is_valid and abs(rest) <= sqrt(NEGLIGIBLE) * scale
    if not is_valid:
        refuse(
            "no distribution has these covariances",
            "the matrix must be symmetric and positive semi-definite",
        )
    return factor


def eliminate(rows: Items, n: int, width: int) -> float:
    """Clears the first n columns below their diagonal, in place. Gives their determinant."""
    determinant = 1.0
    for j in range(n):
        best = j
        for i in range(j + 1, n):
            if abs(rows[i * width + j]) > abs(rows[best * width + j]):
                best = i
        for k in range(width):
            here, there = j * width + k, best * width + k
            rows[here], rows[there] = rows[there], rows[here]
        pivot = rows[j * width + j]
        determinant *= pivot if best == j else -pivot
        for i in range(j + 1, n):
            multiple = rows[i * width + j] / pivot if pivot != 0 else 0.0
            for k in range(j, width):
                rows[i * width + k] -= multiple * rows[j * width + k]
    return determinant


def solution(matrix: Items, n: int, sides: Items, count: int) -> Items:
    """For `count` columns of right-hand sides."""
    width, rows = n + count, []
    for i in range(n):
        rows += matrix[i * n : (i + 1) * n] + sides[i * count : (i + 1) * count]
    eliminate(rows, n, width)
    result = [0.0] * (n * count)
    for i in range(n - 1, -1, -1):
        if rows[i * width + i] == 0:
            raise LinAlgError("the matrix is singular")
        for k in range(count):
            known = sum([rows[i * width + j] * result[j * count + k] for j in range(i + 1, n)], 0.0)
            result[i * count + k] = (rows[i * width + n + k] - known) / rows[i * width + i]
    return result
