"""Reads and writes items by numbers and slices, which give views, and by masks and index arrays."""

from typing import Any

from _arrays import kind_of, refuse, scalar

from ._conversion import array_of, array_of_kind, cast, is_array_like, operand
from ._layout import (
    BOOL,
    FLOAT,
    INT,
    TEXT,
    Layout,
    as_column,
    check_dimensions,
    check_fit,
    items,
    new,
    places,
    store,
    stretched,
    vector,
    view,
)
from ._operators import add, mapped
from ._types import Items, Shape


def position(index: Any, length: int) -> int:
    if kind_of(index, BOOL) == BOOL:
        refuse("a single boolean as an index of an array is not supported", "wrap it in int(...)")
    if kind_of(index, BOOL) != INT:
        raise IndexError("an index of an array must be a whole number; convert it with int()")
    place = int(index)
    if not -length <= place < length:
        raise IndexError(f"index {place} is out of range for a length of {length}")
    return place + length if place < 0 else place


def bound(end: Any, length: int, least: int, most: int) -> int:
    if kind_of(end, INT) != INT:
        raise TypeError("the ends of a slice must be whole numbers; convert them with int()")
    place = int(end)
    return min(max(place + length if place < 0 else place, least), most)


def span(part: slice, length: int) -> tuple[int, int, int]:
    """The first position of a slice, its step and its count."""
    if part.step is not None and (kind_of(part.step, INT) != INT or part.step == 0):
        raise ValueError("the step of a slice must be a whole number other than 0")
    step = 1 if part.step is None else int(part.step)
    if step > 0:
        start = 0 if part.start is None else bound(part.start, length, 0, length)
        stop = length if part.stop is None else bound(part.stop, length, 0, length)
        return start, step, max(0, (stop - start + step - 1) // step)
    start = length - 1 if part.start is None else bound(part.start, length, -1, length - 1)
    stop = -1 if part.stop is None else bound(part.stop, length, -1, length - 1)
    return start, step, max(0, (start - stop - step - 1) // -step)


def parts_of(a: Layout, key: Any) -> tuple[Any, ...]:
    """One for each axis, with `None` for each new one."""
    given = key if isinstance(key, tuple) else (key,)
    missing, ellipses = len(a._shape), 0
    for part in given:
        if part is ...:
            ellipses += 1
        elif part is not None:
            missing -= 1
    if missing < 0 or ellipses > 1:
        raise IndexError("there are too many indexes for this array")
    parts: tuple[Any, ...] = ()
    for part in given:
        if part is ...:
            parts += (slice(None),) * missing
            missing = 0
        else:
            parts += (part,)
    return parts + (slice(None),) * missing


def picks_freely(key: Any) -> bool:
    """Whether it has a mask or an index array."""
    found = False
    for part in key if isinstance(key, tuple) else (key,):
        found = found or is_array_like(part)
    return found


def window(a: Layout, key: Any) -> tuple[Shape, int, Shape]:
    """The shape, offset and strides that numbers and slices select. One item has the shape ()."""
    shape: Shape = ()
    strides: Shape = ()
    offset, axis = a._offset, 0
    for part in parts_of(a, key):
        if part is None:
            shape, strides = shape + (1,), strides + (0,)
            continue
        if isinstance(part, slice):
            start, step, count = span(part, a._shape[axis])
            shape, strides = shape + (count,), strides + (step * a._strides[axis],)
        else:
            start = position(part, a._shape[axis])
        offset += start * a._strides[axis]
        axis += 1
    if len(shape) > 0:
        check_dimensions(len(shape))
    return shape, offset, strides


def index_array(part: Any) -> Layout:
    if isinstance(part, Layout):
        indexes = part
    else:
        indexes = array_of(part)
        if indexes._kind == FLOAT and len(items(indexes)) == 0:
            indexes = array_of_kind(indexes, INT)
    if indexes._kind > INT:
        raise IndexError("an index array must hold integers or booleans; use .astype(int)")
    return indexes


def check_mask(mask: Layout, shape: Shape) -> None:
    if mask._shape != shape:
        raise IndexError(f"a mask of shape {mask._shape} does not fit the shape {shape}")


def offsets(a: Layout, axis: int, part: Any) -> Any:
    """How far along the list one part of an index leads: a number, or an array of them."""
    length, stride = a._shape[axis], a._strides[axis]
    if isinstance(part, slice):
        start, step, count = span(part, length)
        return vector([(start + i * step) * stride for i in range(count)], INT)
    if not is_array_like(part):
        return position(part, length) * stride
    indexes = index_array(part)
    if indexes._kind == INT:
        return mapped(lambda index: position(index, length) * stride, indexes, INT)
    if len(indexes._shape) == 2 and len(a._shape) == 2:
        refuse("a mask of two dimensions must be the only index", "write a[mask]")
    check_mask(indexes, (length,))
    return vector([i * stride for i, is_kept in enumerate(items(indexes)) if is_kept], INT)


def is_full_mask(a: Layout, key: Any) -> bool:
    return isinstance(key, Layout) and key._kind == BOOL and len(key._shape) == len(a._shape)


def picked(a: Layout, key: Any) -> Layout:
    """The places in the list that masks and index arrays select, in the shape of the result."""
    index = index_array(key) if isinstance(key, list) else key
    if is_full_mask(a, index):
        check_mask(index, a._shape)
        return vector([place for place, is_kept in zip(places(a), items(index)) if is_kept], INT)
    parts = parts_of(a, index)
    if len(parts) > len(a._shape):
        refuse("a new axis beside an index array is not supported", "index in two steps")
    found = offsets(a, 0, parts[0])
    if len(parts) == 2:
        across = offsets(a, 1, parts[1])
        if isinstance(parts[0], slice) or isinstance(parts[1], slice):
            check_dimensions(len(found._shape) + len(across._shape))
            found = as_column(found)
        found = add(found, across)
    result: Layout = add(found, a._offset)
    return result


def get_item(a: Layout, key: Any) -> Any:
    data = a._data
    if len(a._shape) == 1 and kind_of(key, BOOL) == INT:
        return scalar(data[a._offset + position(key, a._shape[0]) * a._strides[0]])
    if is_full_mask(a, key):
        check_mask(key, a._shape)
        return vector([x for x, is_kept in zip(items(a), items(key)) if is_kept], a._kind)
    if picks_freely(key):
        found = picked(a, key)
        return new([data[place] for place in found._data], found._shape, a._kind)
    shape, offset, strides = window(a, key)
    return scalar(data[offset]) if len(shape) == 0 else view(a, shape, offset, strides)


def to_store(value: Any, kind: int) -> Any:
    """An array or a single value of that kind."""
    if kind == TEXT:
        refuse("an array of strings cannot be changed", "use a list")
    return array_of_kind(value, kind) if is_array_like(value) else cast(operand(value), kind)


def values_for(value: Any, shape: Shape) -> Items:
    """A new list, since the source may overlap what it overwrites."""
    if not isinstance(value, Layout):
        return stretched(value, shape)
    if len(value._shape) > len(shape):
        check_fit(value._shape, (1, shape[0]))
        return list(stretched(value, (1, shape[0])))
    check_fit(value._shape, shape)
    return list(stretched(value, shape))


def set_item(a: Layout, key: Any, value: Any) -> None:
    data, source = a._data, to_store(value, a._kind)
    is_single = not isinstance(source, Layout)
    if is_single and len(a._shape) == 1 and kind_of(key, BOOL) == INT:
        data[a._offset + position(key, a._shape[0]) * a._strides[0]] = source
    elif is_single and is_full_mask(a, key):
        check_mask(key, a._shape)
        store(a, [source if is_set else x for x, is_set in zip(items(a), items(key))])
    elif picks_freely(key):
        found = picked(a, key)
        for place, item in zip(found._data, values_for(source, found._shape)):
            data[place] = item
    else:
        shape, offset, strides = window(a, key)
        if len(shape) > 0:
            store(view(a, shape, offset, strides), values_for(source, shape))
        elif is_single:
            data[offset] = source
        elif a._kind == BOOL:
            refuse("one of NumPy's booleans cannot be set to a list", "use any(...) or all(...)")
        else:
            raise ValueError("one item of an array cannot be set to an array or a list")
