"""Reshapes, joins and rearranges arrays."""

from typing import Any

from _arrays import refuse

from ._conversion import (
    array_of,
    array_of_kind,
    at_least_1d,
    axis_of,
    flat,
    is_array_like,
    operand,
    shape_from,
    shape_named,
    shape_to_fill,
    whole,
)
from ._creation import diag
from ._indexing import get_item, index_array, position, set_item, to_store
from ._layout import (
    BOOL,
    INT,
    Layout,
    as_column,
    as_row,
    check_dimensions,
    check_fit,
    copied,
    items,
    new,
    size_of,
    stretched,
    transposed,
    vector,
    view,
)
from ._reductions import transformed
from ._types import Items, Shape


def shape(a: Any) -> Shape:
    return shape_from(operand(a))


def ndim(a: Any) -> int:
    return len(shape(a))


def size(a: Any, axis: Any = None) -> int:
    values = at_least_1d(a)
    return size_of(values._shape) if axis is None else values._shape[axis_of(values, axis)]


def transpose(a: Any) -> Layout:
    return transposed(array_of(a))


def resolved(wanted: Shape, count: int) -> Shape:
    """With a length of -1 worked out."""
    first, last = wanted[0], wanted[-1]
    if len(wanted) == 1:
        lengths: Shape = (count if first < 0 else first,)
    elif first < 0 and last > 0:
        lengths = (count // last, last)
    else:
        lengths = (first, count // first if last < 0 and first > 0 else last)
    if min(lengths) < 0 or size_of(lengths) != count:
        raise ValueError(f"{count} items cannot take the shape {wanted}")
    return lengths


def even_step(a: Layout) -> tuple[bool, int]:
    """Whether its items, row by row, are equally far apart in the list, and how far."""
    if len(a._shape) == 1 or a._shape[1] == 1:
        return True, a._strides[0]
    return a._shape[0] == 1 or a._strides[0] == a._shape[1] * a._strides[1], a._strides[1]


def reshape(a: Any, /, shape: Any) -> Layout:
    """A view wherever one is possible."""
    values = at_least_1d(a)
    lengths = resolved(shape_named(shape), size_of(values._shape))
    if values._is_whole:
        return new(values._data, lengths, values._kind)
    if lengths == values._shape:
        return values
    is_even, step = even_step(values)
    if not is_even:
        return new(items(values), lengths, values._kind)
    strides = (step,) if len(lengths) == 1 else (lengths[1] * step, step)
    return view(values, lengths, values._offset, strides)


def ravel(a: Any) -> Layout:
    """A view only if its items are next to each other."""
    values = at_least_1d(a)
    is_even, step = even_step(values)
    if values._is_whole or is_even and (step == 1 or size_of(values._shape) == 1):
        return reshape(values, -1)
    return vector(items(values), values._kind)


def arrays_in(sequence: Any, convert: Any) -> list[Layout]:
    """Each as the kind that holds them all."""
    if not is_array_like(sequence):
        raise TypeError("the arrays to join must be in a list or a tuple")
    parts = [convert(part) for part in sequence]
    if len(parts) == 0:
        raise ValueError("there are no arrays to join")
    kind = BOOL
    for part in parts:
        kind = max(kind, part._kind)
    return [array_of_kind(part, kind) for part in parts]


def joined(parts: list[Layout], axis: Any) -> Layout:
    first = parts[0]
    along, length = axis_of(first, axis), 0
    for part in parts:
        if len(part._shape) != len(first._shape) or (
            len(part._shape) == 2 and part._shape[1 - along] != first._shape[1 - along]
        ):
            raise ValueError(f"arrays of shapes {first._shape} and {part._shape} cannot be joined")
        length += part._shape[along]
    if along == 0:
        cells = [x for part in parts for x in items(part)]
        return new(cells, (length,) + first._shape[1:], first._kind)
    cells = [x for part in parts for x in items(transposed(part))]
    return copied(transposed(new(cells, (length, first._shape[0]), first._kind)))


def concatenate(arrays: Any, /, axis: Any = 0) -> Layout:
    if axis is None:
        return joined(arrays_in(arrays, lambda part: flat(at_least_1d(part))), 0)
    return joined(arrays_in(arrays, array_of), axis)


def append(arr: Any, values: Any, axis: Any = None) -> Layout:
    return concatenate((arr, values), axis)


def hstack(tup: Any) -> Layout:
    return joined(arrays_in(tup, at_least_1d), -1)


def vstack(tup: Any) -> Layout:
    return joined(arrays_in(tup, lambda part: as_row(at_least_1d(part))), 0)


def column_stack(tup: Any) -> Layout:
    return joined(arrays_in(tup, lambda part: as_column(at_least_1d(part))), 1)


def stack(arrays: Any, axis: Any = 0) -> Layout:
    parts = arrays_in(arrays, array_of)
    for part in parts:
        check_dimensions(len(part._shape) + 1)
    return vstack(parts) if axis_of(as_row(parts[0]), axis) == 0 else column_stack(parts)


def take(a: Any, indices: Any, axis: Any = None) -> Any:
    values = array_of(a)
    key = array_of_kind(index_array(indices), INT) if is_array_like(indices) else indices
    if axis is None:
        result = get_item(flat(values), key)
    else:
        result = get_item(values, (slice(None),) * axis_of(values, axis) + (key,))
    return copied(result) if isinstance(result, Layout) else result


def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    values = array_of(arr)
    length = size(values, axis)
    is_kept = vector([True] * length, BOOL)
    set_item(is_kept, index_array(obj) if is_array_like(obj) else obj, False)
    return take(values, vector([i for i in range(length) if is_kept._data[i]], INT), axis)


def insert(arr: Any, obj: Any, values: Any) -> Layout:
    if is_array_like(obj):
        refuse("inserting at several places is not supported", "insert at one place at a time")
    a = array_of(arr)
    old, added = items(a), items(at_least_1d(to_store(values, a._kind), a._kind))
    if ndim(values) > 1:
        refuse("only a number or a row can be inserted", "flatten it first")
    place = len(old) if whole(obj) == len(old) else position(obj, len(old))
    return vector(old[:place] + added + old[place:], a._kind)


def flip(m: Any, axis: Any = None) -> Any:
    values, backwards = array_of(m), slice(None, None, -1)
    if axis is None:
        return get_item(values, (backwards,) * len(values._shape))
    return get_item(values, (slice(None),) * axis_of(values, axis) + (backwards,))


def roll(a: Any, shift: int, axis: Any = None) -> Layout:
    def rolled(line: Items) -> Items:
        cut = -whole(shift) % max(len(line), 1)
        return line[cut:] + line[:cut]

    values = array_of(a)
    return new(transformed(rolled, values, axis, values._kind)._data, values._shape, values._kind)


def tile(A: Any, reps: Any) -> Layout:
    a, times = at_least_1d(A), shape_to_fill(reps)
    values = items(a)
    if len(a._shape) == 1 and len(times) == 1:
        return vector(values * times[0], a._kind)
    rows, width = as_row(a)._shape
    down, across = times[0] if len(times) == 2 else 1, times[-1]
    band = [x for i in range(rows) for x in values[i * width : (i + 1) * width] * across]
    return new(band * down, (rows * down, width * across), a._kind)


def repeat(a: Any, repeats: Any, axis: Any = None) -> Any:
    values = at_least_1d(a)
    length, counts = size(values, axis), index_array(at_least_1d(repeats))
    check_fit(counts._shape, (length,))
    chosen: list[int] = []
    for index, count in enumerate(stretched(counts, (length,))):
        if count < 0:
            raise ValueError("a count of repeats cannot be negative")
        chosen += [index] * count
    return take(values, vector(chosen, INT), axis)


def fill_diagonal(a: Layout, val: Any) -> None:
    if len(a._shape) != 2:
        raise ValueError("only an array of two dimensions has a diagonal")
    set_item(diag(a), slice(None), val)
