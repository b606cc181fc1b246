"""Turns what a model passes into arrays, kinds, shapes and axes."""

from typing import Any

from _arrays import kind_of, kind_of_items, plain, refuse, scalar

from ._layout import (
    BOOL,
    FLOAT,
    INT,
    OTHER,
    TEXT,
    Layout,
    check_dimensions,
    check_size,
    items,
    new,
    size_of,
    vector,
)
from ._types import Items, Shape


class DataType:
    """What `.dtype` gives."""

    def __init__(self, kind: int) -> None:
        self._kind = kind

    @property
    def name(self) -> str:
        return ("bool", "int64", "float64")[self._kind]

    @property
    def kind(self) -> str:
        return "bif"[self._kind]

    def __eq__(self, other: object) -> bool:
        return self._kind == kind_named(other, FLOAT)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"dtype('{self.name}')"


def float64(value: Any = 0.0, /) -> Any:
    return array_of_kind(value, FLOAT) if is_array_like(value) else scalar(float(value))


def int64(value: Any = 0, /) -> Any:
    return array_of_kind(value, INT) if is_array_like(value) else scalar(int(value))


def bool_(value: Any = False, /) -> Any:
    return array_of_kind(value, BOOL) if is_array_like(value) else scalar(bool(value))


def kind_named(dtype: Any, default: int) -> int:
    if dtype is None:
        return default
    if isinstance(dtype, DataType):
        return dtype._kind
    if dtype in (float, float64, "float", "float64", "f8", "d", "double"):
        return FLOAT
    if dtype in (int, int64, "int", "int64", "i8"):
        return INT
    if dtype in (bool, bool_, "bool"):
        return BOOL
    refuse("this dtype is not supported", "use float, int or bool")


def is_array_like(value: object) -> bool:
    return isinstance(value, (Layout, list, tuple, range))


def check_numbers(kind: int) -> None:
    if kind >= TEXT:
        refuse(
            "this needs numbers or booleans",
            "an array of strings can only be indexed, compared, sorted and drawn from",
        )


def converted(values: Any, kind: int) -> Items:
    """A new list. A float becomes an integer by losing its fraction."""
    if kind == FLOAT:
        return [float(value) for value in values]
    if kind == INT:
        return [int(value) for value in values]
    if kind == BOOL:
        return [bool(value) for value in values]
    return list(values)


def cast(a: Any, kind: int) -> Any:
    """An array or a single value as that kind. It is the same array if it already is."""
    if isinstance(a, Layout):
        if a._kind == kind:
            return a
        check_numbers(max(a._kind, kind))
        return new(converted(items(a), kind), a._shape, kind)
    if isinstance(a, str) != (kind == TEXT):
        check_numbers(TEXT)
    return float(a) if kind == FLOAT else int(a) if kind == INT else bool(a) if kind == BOOL else a


def refuse_items() -> None:
    refuse(
        "an array holds only numbers and booleans, or only strings",
        "make it from a list of them, or from a list of equally long lists",
    )


def cells(row: Any) -> Any:
    if isinstance(row, Layout):
        check_dimensions(len(row._shape) + 1)
        return items(row)
    if not is_array_like(row):
        refuse_items()
    return row


def flattened(value: Any, least: int) -> tuple[Any, Shape, int]:
    """The items of a list, or of a list of rows, with their shape and their kind."""
    if not is_array_like(value):
        if kind_of(value, FLOAT) != OTHER:
            check_dimensions(0)
        refuse("an array cannot be made from this", "make a list of it first, with list(...)")
    kind = kind_of_items(value, least)
    if kind != OTHER:
        return value, (len(value),), kind
    data = [item for row in value for item in cells(row)]
    width = len(value[0])
    for row in value:
        if len(row) != width:
            raise ValueError("the rows of an array must be equally long")
    kind = kind_of_items(data, least)
    if kind == OTHER:
        if is_array_like(data[0]):
            check_dimensions(3)
        refuse_items()
    return data, (len(value), width), kind


def array_of(value: Any, least: int = BOOL) -> Layout:
    """An array as it is, or a new one of at least that kind."""
    if isinstance(value, Layout):
        return value
    data, shape, kind = flattened(value, least)
    return new(converted(data, kind), shape, kind)


def array_of_kind(value: Any, kind: int) -> Layout:
    if isinstance(value, Layout):
        result: Layout = cast(value, kind)
        return result
    data, shape, found = flattened(value, FLOAT)
    if (found == TEXT) != (kind == TEXT):
        check_numbers(TEXT)
    return new(converted(data, kind), shape, kind)


def operand(value: Any, least: int = BOOL) -> Any:
    """An array, or a single value of Python's."""
    if isinstance(value, Layout):
        return value
    return plain(value) if kind_of(value, FLOAT) != OTHER else array_of(value, least)


def at_least_1d(value: Any, least: int = BOOL) -> Layout:
    a = operand(value, least)
    if isinstance(a, Layout):
        return a
    kind = kind_of(a, least)
    return vector([cast(a, kind)], kind)


def floats_of(value: Any) -> Layout:
    return array_of_kind(at_least_1d(value, FLOAT), FLOAT)


def flat(a: Layout) -> Layout:
    """With one dimension. Only to be read."""
    return a if len(a._shape) == 1 else vector(items(a), a._kind)


def kind_from(a: Any, least: int) -> int:
    """That of an operand, or `least` if that is wider."""
    return max(a._kind, least) if isinstance(a, Layout) else kind_of(a, least)


def shape_from(a: Any) -> Shape:
    return a._shape if isinstance(a, Layout) else ()


def whole(value: Any) -> int:
    """A length, a count or an axis."""
    if kind_of(value, BOOL) != INT:
        raise TypeError("a whole number is needed here; convert it with int()")
    return int(value)


def shape_named(size: Any) -> Shape:
    """From a number, or a tuple or list of them."""
    lengths = size if is_array_like(size) else (size,)
    check_dimensions(len(lengths))
    return (whole(lengths[0]),) if len(lengths) == 1 else (whole(lengths[0]), whole(lengths[-1]))


def shape_to_fill(size: Any) -> Shape:
    shape = shape_named(size)
    if shape[0] < 0 or shape[-1] < 0:
        raise ValueError("the size of an array cannot be negative")
    check_size(size_of(shape))
    return shape


def axis_of(a: Layout, axis: Any) -> int:
    if isinstance(axis, tuple):
        refuse("several axes at once are not supported", "give one, or none for all items")
    number, count = whole(axis), len(a._shape)
    if not -count <= number < count:
        raise ValueError(f"this array has no axis {number}")
    return number % count
