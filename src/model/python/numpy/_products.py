"""Products of vectors and matrices, and covariances."""

from typing import Any

from _arrays import divide, scalar, sqrt

from . import _lists
from ._conversion import array_of, at_least_1d, flat, floats_of, is_array_like
from ._creation import diag
from ._elementwise import clip
from ._layout import (
    BOOL,
    FLOAT,
    Layout,
    as_column,
    as_row,
    check_size,
    items,
    line,
    new,
    transposed,
)
from ._operators import multiply, numbers, subtract
from ._reductions import mean, sum
from ._shaping import vstack
from ._types import Items


def matmul(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2)
    if not isinstance(a, Layout) or not isinstance(b, Layout):
        raise ValueError("`@` takes arrays; multiply by a single number with `*`")  # noqa: TRY004
    if a._shape[-1] != b._shape[0]:
        raise ValueError(f"arrays of shapes {a._shape} and {b._shape} cannot be multiplied")

    def product(row: Items, column: Items) -> Any:
        result = _lists.dot(row, column, kind)
        return result > 0 if kind == BOOL else result

    rows, columns = a._shape[0], b._shape[-1]
    if len(b._shape) == 1:
        column = items(b)
        if len(a._shape) == 1:
            return scalar(product(items(a), column))
        return new([product(line(a, 1, i), column) for i in range(rows)], (rows,), kind)
    if len(a._shape) == 1:
        row = items(a)
        return new([product(row, line(b, 0, j)) for j in range(columns)], (columns,), kind)
    check_size(rows * columns)
    cells = []
    for i in range(rows):
        row = line(a, 1, i)
        cells += [product(row, line(b, 0, j)) for j in range(columns)]
    return new(cells, (rows, columns), kind)


def dot(a: Any, b: Any) -> Any:
    return matmul(a, b) if is_array_like(a) and is_array_like(b) else multiply(a, b)


def inner(a: Any, b: Any, /) -> Any:
    return dot(a, transposed(array_of(b)) if is_array_like(b) else b)


def outer(a: Any, b: Any) -> Any:
    return multiply(as_column(flat(at_least_1d(a))), as_row(flat(at_least_1d(b))))


def trace(a: Any) -> Any:
    matrix = array_of(a)
    if len(matrix._shape) != 2:
        raise ValueError("only an array of two dimensions has a trace")
    return sum(diag(matrix))


def covariances(m: Any, y: Any, rowvar: bool, ddof: int) -> Layout:
    def variables(values: Any) -> Layout:
        a = floats_of(values)
        return as_row(a if rowvar else transposed(a))

    rows = variables(m) if y is None else vstack((variables(m), variables(y)))
    centred = subtract(rows, mean(rows, 1, keepdims=True))
    share = divide(1, max(rows._shape[1] - ddof, 0))
    result: Layout = multiply(matmul(centred, transposed(centred)), share)
    return result


def squeezed(matrix: Layout) -> Any:
    return scalar(matrix._data[0]) if matrix._shape[0] == 1 else matrix


def cov(
    m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None
) -> Any:
    return squeezed(covariances(m, y, rowvar, int(not bias) if ddof is None else ddof))


def corrcoef(x: Any, y: Any = None, rowvar: bool = True) -> Any:
    matrix = covariances(x, y, rowvar, 1)
    count, sds = matrix._shape[0], [sqrt(variance) for variance in items(diag(matrix))]
    cells = [
        divide(divide(matrix._data[i * count + j], sds[i]), sds[j])
        for i in range(count)
        for j in range(count)
    ]
    return squeezed(clip(new(cells, matrix._shape, FLOAT), -1.0, 1.0))
