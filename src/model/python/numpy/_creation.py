"""Makes arrays."""

import math
from typing import Any

from _arrays import kind_of, refuse

from ._conversion import (
    array_of,
    array_of_kind,
    at_least_1d,
    cast,
    check_numbers,
    kind_from,
    kind_named,
    operand,
    shape_from,
    shape_to_fill,
    whole,
)
from ._layout import (
    BOOL,
    FLOAT,
    INT,
    TEXT,
    Layout,
    check_fit,
    check_size,
    copied,
    items,
    new,
    size_of,
    stretched,
    vector,
    view,
)


def asarray(a: Any, dtype: Any = None) -> Layout:
    return array_of(a) if dtype is None else array_of_kind(a, kind_named(dtype, FLOAT))


def array(object: Any, dtype: Any = None, *, copy: bool = True) -> Layout:
    if copy is not True:
        refuse("only `copy=True` is supported", "use np.asarray to avoid a copy")
    result = asarray(object, dtype)
    return copied(result) if isinstance(object, Layout) else result


def copy(a: Any) -> Layout:
    return array(a)


def atleast_1d(a: Any, /) -> Layout:
    return at_least_1d(a)


def fromiter(iter: Any, dtype: Any) -> Layout:
    return asarray(list(iter), dtype)


def full(shape: Any, fill_value: Any, dtype: Any = None) -> Layout:
    lengths, value = shape_to_fill(shape), operand(fill_value)
    kind = kind_from(value, BOOL) if dtype is None else kind_named(dtype, FLOAT)
    if not isinstance(value, Layout):
        return new([cast(value, kind)] * size_of(lengths), lengths, kind)
    check_fit(shape_from(value), lengths)
    return new(list(stretched(cast(value, kind), lengths)), lengths, kind)


def zeros(shape: Any, dtype: Any = None) -> Layout:
    return full(shape, 0.0, dtype)


def ones(shape: Any, dtype: Any = None) -> Layout:
    return full(shape, 1.0, dtype)


def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Layout:
    model = array_of(a)
    kind = kind_named(dtype, model._kind)
    check_numbers(kind)
    return full(model._shape, fill_value, (bool, int, float)[kind])


def zeros_like(a: Any, dtype: Any = None) -> Layout:
    return full_like(a, 0, dtype)


def ones_like(a: Any, dtype: Any = None) -> Layout:
    return full_like(a, 1, dtype)


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Layout:
    first, end = (0, start) if stop is None else (start, stop)
    given = kind_of(first, kind_of(end, kind_of(step, INT)))
    if given >= TEXT:
        raise TypeError("`arange` takes single numbers")
    if step == 0:
        raise ZeroDivisionError("the step of `arange` cannot be zero")
    kind = kind_named(dtype, given)
    if kind == BOOL:
        refuse("`arange` makes no booleans here", "use int or float")
    check_size(math.ceil((end - first) / step))
    if given == INT:
        return array_of_kind(vector(list(range(first, end, step)), INT), kind)
    # NumPy steps by the distance between its first two items, after rounding them.
    origin = cast(first, kind)
    distance = cast(first + step, kind) - origin
    return vector([origin + i * distance for i in range(math.ceil((end - first) / step))], kind)


def linspace(
    start: Any, stop: Any, num: int = 50, endpoint: bool = True, *, dtype: Any = None
) -> Layout:
    if kind_of(start, kind_of(stop, FLOAT)) != FLOAT:
        refuse("`linspace` takes single numbers here", "make one row at a time")
    count, first, last = shape_to_fill(whole(num))[0], float(start), float(stop)
    step = (last - first) / max(count - 1 if endpoint else count, 1)
    end = count - 1 if endpoint and count > 1 else -1
    values = [last if i == end else i * step + first for i in range(count)]
    kind = kind_named(dtype, FLOAT)
    if kind == INT:
        return vector([math.floor(x) for x in values], INT)
    return array_of_kind(vector(values, FLOAT), kind)


def eye(N: int, M: int | None = None, k: int = 0, dtype: Any = None) -> Layout:
    shape, shift = shape_to_fill((N, N if M is None else M)), whole(k)
    cells = [j - i == shift for i in range(shape[0]) for j in range(shape[1])]
    return array_of_kind(new(cells, shape, BOOL), kind_named(dtype, FLOAT))


def identity(n: int, dtype: Any = None) -> Layout:
    return eye(n, dtype=dtype)


def diag(v: Any) -> Layout:
    a = array_of(v)
    if len(a._shape) == 2:
        return view(a, (min(a._shape),), a._offset, (sum(a._strides),))
    values, width, zero = items(a), a._shape[0], cast(0, a._kind)
    cells = [values[i] if i == j else zero for i in range(width) for j in range(width)]
    return new(cells, (width, width), a._kind)
