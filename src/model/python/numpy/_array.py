"""The class of arrays, whose methods are mostly the functions of the other files."""

from collections.abc import Iterator
from typing import Any

from _arrays import refuse, scalar

from . import (
    _elementwise,
    _indexing,
    _operators,
    _printing,
    _products,
    _reductions,
    _searching,
    _shaping,
    _sorting,
)
from ._conversion import DataType, array_of_kind, check_numbers, kind_named, whole
from ._layout import (
    FLOAT,
    Layout,
    check_fit,
    copied,
    items,
    line,
    size_of,
    store,
    transposed,
    vector,
)
from ._types import Items, OfTwo, Shape


def reflected(operator: OfTwo) -> Any:
    return lambda a, other: operator(other, a)


def in_place(operator: OfTwo) -> Any:
    def update(a: Layout, other: Any) -> Layout:
        result = operator(a, other)
        if result._kind != a._kind:
            raise TypeError(
                "an array cannot change its type in place; write `a = a + b`, or make it of floats"
            )
        check_fit(result._shape, a._shape)
        store(a, result._data)
        return a

    return update


class ndarray(Layout):
    __add__ = _operators.add
    __radd__ = reflected(_operators.add)
    __iadd__ = in_place(_operators.add)
    __sub__ = _operators.subtract
    __rsub__ = reflected(_operators.subtract)
    __isub__ = in_place(_operators.subtract)
    __mul__ = _operators.multiply
    __rmul__ = reflected(_operators.multiply)
    __imul__ = in_place(_operators.multiply)
    __truediv__ = _operators.divide
    __rtruediv__ = reflected(_operators.divide)
    __itruediv__ = in_place(_operators.divide)
    __floordiv__ = _operators.floor_divide
    __rfloordiv__ = reflected(_operators.floor_divide)
    __ifloordiv__ = in_place(_operators.floor_divide)
    __mod__ = _operators.remainder
    __rmod__ = reflected(_operators.remainder)
    __imod__ = in_place(_operators.remainder)
    __pow__ = _operators.power
    __rpow__ = reflected(_operators.power)
    __ipow__ = in_place(_operators.power)
    __and__ = _operators.bitwise_and
    __rand__ = reflected(_operators.bitwise_and)
    __iand__ = in_place(_operators.bitwise_and)
    __or__ = _operators.bitwise_or
    __ror__ = reflected(_operators.bitwise_or)
    __ior__ = in_place(_operators.bitwise_or)
    __xor__ = _operators.bitwise_xor
    __rxor__ = reflected(_operators.bitwise_xor)
    __ixor__ = in_place(_operators.bitwise_xor)
    __lshift__ = _operators.left_shift
    __rlshift__ = reflected(_operators.left_shift)
    __ilshift__ = in_place(_operators.left_shift)
    __rshift__ = _operators.right_shift
    __rrshift__ = reflected(_operators.right_shift)
    __irshift__ = in_place(_operators.right_shift)
    __matmul__ = _products.matmul
    __rmatmul__ = reflected(_products.matmul)
    __imatmul__ = in_place(_products.matmul)
    __neg__ = _operators.negative
    __pos__ = _operators.positive
    __abs__ = _operators.absolute
    __invert__ = _operators.invert
    __eq__ = _operators.equal
    __ne__ = _operators.not_equal
    __lt__ = _operators.less
    __le__ = _operators.less_equal
    __gt__ = _operators.greater
    __ge__ = _operators.greater_equal
    __getitem__ = _indexing.get_item
    __setitem__ = _indexing.set_item
    __str__ = _printing.as_text
    __repr__ = _printing.as_code

    all = _reductions.all
    any = _reductions.any
    argmax = _reductions.argmax
    argmin = _reductions.argmin
    argsort = _sorting.argsort
    clip = _elementwise.clip
    copy = copied
    cumprod = _reductions.cumprod
    cumsum = _reductions.cumsum
    dot = _products.dot
    max = _reductions.max
    mean = _reductions.mean
    min = _reductions.min
    nonzero = _searching.nonzero
    prod = _reductions.prod
    ravel = _shaping.ravel
    repeat = _shaping.repeat
    round = _elementwise.around
    searchsorted = _searching.searchsorted
    std = _reductions.std
    sum = _reductions.sum
    take = _shaping.take
    trace = _products.trace
    transpose = transposed
    var = _reductions.var

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return size_of(self._shape)

    @property
    def dtype(self) -> DataType:
        check_numbers(self._kind)
        return DataType(self._kind)

    @property
    def T(self) -> Layout:
        return transposed(self)

    def __len__(self) -> int:
        return self._shape[0]

    def __iter__(self) -> Iterator[Any]:
        if len(self._shape) == 1 and self._is_whole:
            return (scalar(x) for x in self._data)
        return (self[i] for i in range(self._shape[0]))

    def __reversed__(self) -> Iterator[Any]:
        return (self[i] for i in range(self._shape[0] - 1, -1, -1))

    def __contains__(self, value: Any) -> bool:
        return bool(_reductions.any(_operators.equal(self, value)))

    def __bool__(self) -> bool:
        if size_of(self._shape) != 1:
            raise ValueError("an array is neither true nor false; use .any(), .all() or .size")
        return bool(self._data[self._offset])

    def __float__(self) -> float:
        refuse("an array is not a single number", "take an item, as in a[0]")

    def __int__(self) -> int:
        refuse("an array is not a single number", "take an item, as in a[0]")

    def __copy__(self) -> Layout:
        return copied(self)

    def __deepcopy__(self, memo: Any) -> Layout:
        return copied(self)

    def item(self) -> Any:
        if size_of(self._shape) != 1:
            raise ValueError("only an array of one item can become a single value")
        return self._data[self._offset]

    def tolist(self) -> Items:
        if len(self._shape) == 1:
            return list(items(self))
        return [list(line(self, 1, i)) for i in range(self._shape[0])]

    def __plain__(self) -> Items:
        return self.tolist()

    def astype(self, dtype: Any) -> Layout:
        kind = kind_named(dtype, FLOAT)
        return copied(self) if kind == self._kind else array_of_kind(self, kind)

    def flatten(self) -> Layout:
        return vector(list(items(self)), self._kind)

    def reshape(self, *shape: Any) -> Layout:
        return _shaping.reshape(self, shape[0] if len(shape) == 1 else shape)

    def fill(self, value: Any) -> None:
        if isinstance(_indexing.to_store(value, self._kind), Layout):
            raise ValueError("an array is filled with a single value")  # noqa: TRY004
        self[:] = value

    def sort(self, axis: int = -1, kind: str | None = None) -> None:
        store(self, _sorting.sort(self, whole(axis), kind)._data)
