"""Where an array keeps its items.

The vector tier inlines all of this package, and works out what it can while compiling. So code here
branches on types, kinds and numbers of dimensions, which it knows, and seldom on lengths or items.
"""

from typing import Any

from _arrays import is_surely, refuse, sized

from . import _array
from ._types import Items, Shape

# The kinds of item. Of two kinds of number, the greater can hold the other.
BOOL = 0
INT = 1
FLOAT = 2
TEXT = 3
OTHER = 4

# The limit on the items of a trial.
MOST_ITEMS = 10_000_000


class Layout:
    """Items of one Python type in a flat list, which views share. No attribute ever changes."""

    def __init__(
        self, data: Items, shape: Shape, kind: int, offset: int, strides: Shape, is_whole: bool
    ) -> None:
        self._data = data
        self._shape = shape
        self._kind = kind
        self._offset = offset
        self._strides = strides
        # Whether its items are all of the list, in order.
        self._is_whole = is_whole


def check_dimensions(count: int) -> None:
    if count > 2:
        refuse("an array of more than two dimensions is not supported", "use a list of arrays")
    if count == 0:
        refuse("an array of no dimensions is not supported", "use the number itself")


def check_size(count: int) -> None:
    """Spares the wait for the limit to be reached."""
    if count > MOST_ITEMS:
        refuse(
            f"an array of {count:,} items is past the limit of {MOST_ITEMS:,} in a trial",
            "if these are many trials at once, write just one",
        )


def new(data: Items, shape: Shape, kind: int) -> Layout:
    return _array.ndarray(data, shape, kind, 0, (1,) if len(shape) == 1 else (shape[1], 1), True)


def vector(data: Items, kind: int) -> Layout:
    return _array.ndarray(data, (len(data),), kind, 0, (1,), True)


def view(a: Layout, shape: Shape, offset: int, strides: Shape) -> Layout:
    return _array.ndarray(a._data, shape, a._kind, offset, strides, False)


def transposed(a: Layout) -> Layout:
    if len(a._shape) == 1:
        return a
    return view(a, (a._shape[1], a._shape[0]), a._offset, (a._strides[1], a._strides[0]))


def as_row(a: Layout) -> Layout:
    """With two dimensions, if it has one."""
    return view(a, (1, a._shape[0]), a._offset, (0, a._strides[0])) if len(a._shape) == 1 else a


def as_column(a: Layout) -> Layout:
    return transposed(as_row(a)) if len(a._shape) == 1 else a


def size_of(shape: Shape) -> int:
    return shape[0] if len(shape) == 1 else shape[0] * shape[1]


def places(a: Layout) -> list[int]:
    """Where each item is in the list, row by row."""
    offset, down = a._offset, a._strides[0]
    if len(a._shape) == 1:
        return [offset + i * down for i in range(a._shape[0])]
    across = a._strides[1]
    return [offset + i * down + j * across for i in range(a._shape[0]) for j in range(a._shape[1])]


def items(a: Layout) -> Items:
    """Row by row. It may be the array's own list, so it is only to be read."""
    if a._is_whole:
        return sized(a._data, size_of(a._shape))
    data, offset, down = a._data, a._offset, a._strides[0]
    if len(a._shape) == 1:
        return sized([data[offset + i * down] for i in range(a._shape[0])], a._shape[0])
    rows, columns, across = a._shape[0], a._shape[1], a._strides[1]
    cells = [data[offset + i * down + j * across] for i in range(rows) for j in range(columns)]
    return sized(cells, rows * columns)


def line(a: Layout, axis: int, index: int) -> Items:
    """A column, for axis 0, or a row."""
    data, step, length = a._data, a._strides[axis], a._shape[axis]
    start = a._offset + index * a._strides[1 - axis]
    return sized([data[start + i * step] for i in range(length)], length)


def copied(a: Layout) -> Layout:
    return new(list(items(a)), a._shape, a._kind)


def store(a: Layout, values: Items) -> None:
    """Overwrites every item. The values are of its kind, and are not its own list."""
    data = a._data
    if a._is_whole:
        data[:] = values
    else:
        for place, value in zip(places(a), values):
            data[place] = value


def joint_length(m: int, n: int) -> int:
    """What two lengths broadcast to, or -1."""
    if is_surely(m == n) or is_surely(n == 1):
        return m
    if m == 1:
        return n
    return m if n == m or n == 1 else -1


def joint_shape(a: Shape, b: Shape) -> Shape:
    """What two shapes broadcast to. That of a single number is ()."""
    if len(b) == 0 or is_surely(a == b):
        return a
    if len(a) == 0:
        return b
    last = joint_length(a[-1], b[-1])
    first = joint_length(a[0] if len(a) == 2 else 1, b[0] if len(b) == 2 else 1)
    if first < 0 or last < 0:
        raise ValueError(f"arrays of shapes {a} and {b} do not fit together")
    if len(a) == 1 and len(b) == 1:
        return (last,)
    check_size(first * last)
    return (first, last)


def check_fit(shape: Shape, target: Shape) -> None:
    """The first must broadcast to the second."""
    fits = len(shape) <= len(target)
    for length, wanted in zip(shape[::-1], target[::-1]):
        fits = fits and (length == wanted or length == 1)
    if not fits:
        raise ValueError(f"an array of shape {shape} does not fit into shape {target}")


def stretched(a: Any, shape: Shape) -> Items:
    """The items of an array or a number, broadcast to a shape that it fits. Only to be read."""
    if not isinstance(a, Layout):
        return [a] * size_of(shape)
    if is_surely(a._shape == shape):
        return items(a)
    across = 0 if a._shape[-1] == 1 else a._strides[-1]
    if len(shape) == 1:
        return items(view(a, shape, a._offset, (across,)))
    down = 0 if len(a._shape) == 1 or a._shape[0] == 1 else a._strides[0]
    return items(view(a, shape, a._offset, (down, across)))
