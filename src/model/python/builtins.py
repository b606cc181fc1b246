"""The built-in names that are written in Python."""

from collections.abc import Iterable, Iterator
from typing import Any


def _with_prefix(number: int, letter: str) -> str:
    return ("-0" if number < 0 else "0") + letter + format(abs(number), letter)


def bin(number: int, /) -> str:
    return _with_prefix(number, "b")


def oct(number: int, /) -> str:
    return _with_prefix(number, "o")


def hex(number: int, /) -> str:
    return _with_prefix(number, "x")


def _plain(value: Any) -> Any:
    return value._stored_ if isinstance(value, frozenset) else value


class frozenset:
    # It stands for a set in `seen |= frozen`, but is no instance of `set`.
    __extends__ = object

    def __class_getitem__(cls, _: object) -> type:
        return cls

    def __init__(self, items: Iterable[Any] = (), /) -> None:
        self._stored_ = set(items)

    def __plain__(self) -> set[Any]:
        return self._stored_

    def __len__(self) -> int:
        return len(self._stored_)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._stored_)

    def __contains__(self, item: Any) -> bool:
        return item in self._stored_

    def __hash__(self) -> int:
        # A sum does not depend on the order, and these terms are too small for it to overflow.
        return sum([hash((item, 0)) % 1_000_000_007 for item in self._stored_])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._stored_ if self._stored_ else ''})"

    def __eq__(self, other: Any) -> Any:
        return self._stored_ == _plain(other)

    def __lt__(self, other: Any) -> Any:
        return self._stored_ < _plain(other)

    def __le__(self, other: Any) -> Any:
        return self._stored_ <= _plain(other)

    def __gt__(self, other: Any) -> Any:
        return self._stored_ > _plain(other)

    def __ge__(self, other: Any) -> Any:
        return self._stored_ >= _plain(other)

    def __or__(self, other: Any) -> Any:
        return frozenset(self._stored_ | _plain(other))

    def __ror__(self, other: Any) -> Any:
        return other | self._stored_

    def __and__(self, other: Any) -> Any:
        return frozenset(self._stored_ & _plain(other))

    def __rand__(self, other: Any) -> Any:
        return other & self._stored_

    def __sub__(self, other: Any) -> Any:
        return frozenset(self._stored_ - _plain(other))

    def __rsub__(self, other: Any) -> Any:
        return other - self._stored_

    def __xor__(self, other: Any) -> Any:
        return frozenset(self._stored_ ^ _plain(other))

    def __rxor__(self, other: Any) -> Any:
        return other ^ self._stored_

    def copy(self) -> "frozenset":
        return self

    def union(self, *others: Iterable[Any]) -> "frozenset":
        return frozenset(self._stored_.union(*others))

    def intersection(self, *others: Iterable[Any]) -> "frozenset":
        return frozenset(self._stored_.intersection(*others))

    def difference(self, *others: Iterable[Any]) -> "frozenset":
        return frozenset(self._stored_.difference(*others))

    def symmetric_difference(self, other: Iterable[Any], /) -> "frozenset":
        return frozenset(self._stored_.symmetric_difference(other))

    def isdisjoint(self, other: Iterable[Any], /) -> bool:
        return self._stored_.isdisjoint(other)

    def issubset(self, other: Iterable[Any], /) -> bool:
        return self._stored_.issubset(other)

    def issuperset(self, other: Iterable[Any], /) -> bool:
        return self._stored_.issuperset(other)
