"""Mirrors, cuts and bins arrays, and makes grids."""

from typing import Any

from _arrays import refuse

from . import _lists
from ._conversion import array_of, at_least_1d, cast, flat, floats_of, is_array_like, whole
from ._creation import full, linspace
from ._indexing import get_item
from ._layout import FLOAT, INT, Layout, as_column, items, new, stretched, vector
from ._operators import numbers
from ._searching import rising, single_line
from ._shaping import flip


def fliplr(m: Any) -> Any:
    return flip(m, 1)


def flipud(m: Any) -> Any:
    return flip(m, 0)


def triangle(m: Any, k: int, sign: int) -> Layout:
    """Keeps the items on diagonal `k`, and those above it, or below it for a sign of -1."""
    a, shift = array_of(m), whole(k)
    rows, columns, zero = a._shape[0], a._shape[-1], cast(0, a._kind)
    values = stretched(a, (rows, columns))
    cells = [
        values[i * columns + j] if sign * (j - i - shift) >= 0 else zero
        for i in range(rows)
        for j in range(columns)
    ]
    return new(cells, (rows, columns), a._kind)


def triu(m: Any, k: int = 0) -> Layout:
    return triangle(m, k, 1)


def tril(m: Any, k: int = 0) -> Layout:
    return triangle(m, k, -1)


def meshgrid(x: Any, y: Any, /, *, indexing: str = "xy") -> tuple[Layout, Layout]:
    if indexing not in ("xy", "ij"):
        raise ValueError('`indexing` must be "xy" or "ij"')
    first, second = flat(at_least_1d(x)), flat(at_least_1d(y))
    if indexing == "ij":
        shape = first._shape + second._shape
        return full(shape, as_column(first)), full(shape, second)
    shape = second._shape + first._shape
    return full(shape, first), full(shape, as_column(second))


def array_split(ary: Any, indices_or_sections: Any) -> list[Layout]:
    """The parts are views."""
    a = array_of(ary)
    length = a._shape[0]
    if is_array_like(indices_or_sections):
        cuts = [0] + list(indices_or_sections) + [length]
    else:
        count = whole(indices_or_sections)
        if count <= 0:
            raise ValueError("the count of parts must be above 0")
        cuts = [i * (length // count) + min(i, length % count) for i in range(count + 1)]
    return [get_item(a, slice(cuts[i], cuts[i + 1])) for i in range(len(cuts) - 1)]


def split(ary: Any, indices_or_sections: Any) -> list[Layout]:
    if not is_array_like(indices_or_sections) and len(ary) % indices_or_sections != 0:
        raise ValueError("the parts would not be equally long; use np.array_split")
    return array_split(ary, indices_or_sections)


def convolve(a: Any, v: Any, mode: str = "full") -> Layout:
    x, y, kind = numbers(at_least_1d(a), at_least_1d(v))
    first, second = single_line(x), single_line(y)
    _lists.check_not_empty(first)
    _lists.check_not_empty(second)
    shorter, longer = min(x._shape[0], y._shape[0]), max(x._shape[0], y._shape[0])
    if mode == "full":
        start, count = 0, longer + shorter - 1
    elif mode == "same":
        start, count = (shorter - 1) // 2, longer
    elif mode == "valid":
        start, count = shorter - 1, longer - shorter + 1
    else:
        raise ValueError('`mode` must be "full", "same" or "valid"')

    def at(place: int) -> Any:
        total = 0.0 if kind == FLOAT else 0
        for i in range(max(0, place - y._shape[0] + 1), min(place + 1, x._shape[0])):
            total += first[i] * second[place - i]
        return cast(total, kind)

    return vector([at(start + i) for i in range(count)], kind)


def even_edges(values: Layout, count: int, ends: Any) -> Layout:
    if count <= 0:
        raise ValueError("the count of bins must be above 0")
    if ends is not None:
        low, high = ends
    elif values._shape[0] == 0:
        low, high = 0, 1
    else:
        low, high = _lists.least(items(values)), _lists.greatest(items(values))
    if not 0 <= high - low < float("inf"):
        raise ValueError("the range of a histogram must be finite, and in rising order")
    margin = 0.5 if low == high else 0.0
    return linspace(low - margin, high + margin, count + 1)


def histogram(a: Any, bins: Any = 10, range: Any = None) -> tuple[Layout, Layout]:
    """Only the last bin includes its upper edge."""
    if isinstance(bins, str):
        refuse("rules for choosing bins are not supported", "give their count, or their edges")
    values = flat(floats_of(a))
    edges = array_of(bins) if is_array_like(bins) else even_edges(values, whole(bins), range)
    points = rising(edges)
    counts = [0] * (len(points) - 1)
    for x in items(values):
        if points[0] <= x <= points[-1]:
            counts[min(_lists.count_before(points, x, True), len(counts)) - 1] += 1
    return vector(counts, INT), edges
