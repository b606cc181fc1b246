"""What stands for `list` as a base class."""

from collections.abc import Iterable, Iterator
from typing import Any


def plain(value: Any) -> Any:
    return value._stored_ if isinstance(value, List) else value


class List:
    __extends__ = list
    __hash__ = None  # type: ignore[assignment]
    _stored_: list[Any]

    def __new__(cls, *_: Any, **__: Any) -> "List":
        made = object.__new__(cls)
        object.__setattr__(made, "_stored_", [])
        return made

    def __init__(self, items: Iterable[Any] = (), /) -> None:
        self._stored_.clear()
        self._stored_.extend(items)

    def __plain__(self) -> list[Any]:
        return self._stored_

    def __len__(self) -> int:
        return len(self._stored_)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._stored_)

    def __reversed__(self) -> Any:
        return reversed(self._stored_)

    def __contains__(self, item: Any) -> bool:
        return item in self._stored_

    def __getitem__(self, index: Any) -> Any:
        return self._stored_[index]

    def __setitem__(self, index: Any, item: Any) -> None:
        self._stored_[index] = item

    def __delitem__(self, index: Any) -> None:
        del self._stored_[index]

    def __eq__(self, other: object) -> Any:
        return self._stored_ == plain(other)

    def __lt__(self, other: Any) -> Any:
        return self._stored_ < plain(other)

    def __le__(self, other: Any) -> Any:
        return self._stored_ <= plain(other)

    def __gt__(self, other: Any) -> Any:
        return self._stored_ > plain(other)

    def __ge__(self, other: Any) -> Any:
        return self._stored_ >= plain(other)

    def __add__(self, other: Any) -> Any:
        return self._stored_ + plain(other)

    def __radd__(self, other: Any) -> Any:
        return other + self._stored_

    def __mul__(self, count: int) -> list[Any]:
        return self._stored_ * count

    def __rmul__(self, count: int) -> list[Any]:
        return self._stored_ * count

    def __iadd__(self, items: Any) -> "List":
        self._stored_.extend(plain(items))
        return self

    def __imul__(self, count: int) -> "List":
        stored = self._stored_
        stored *= count
        return self

    def __repr__(self) -> str:
        return repr(self._stored_)

    def append(self, item: Any) -> None:
        self._stored_.append(item)

    def clear(self) -> None:
        self._stored_.clear()

    def copy(self) -> list[Any]:
        return self._stored_.copy()

    def count(self, item: Any) -> int:
        return self._stored_.count(item)

    def extend(self, items: Any) -> None:
        self._stored_.extend(self._stored_ if items is self else items)

    def index(self, *arguments: Any) -> int:
        return self._stored_.index(*arguments)

    def insert(self, index: int, item: Any) -> None:
        self._stored_.insert(index, item)

    def pop(self, index: int = -1) -> Any:
        return self._stored_.pop(index)

    def remove(self, item: Any) -> None:
        self._stored_.remove(item)

    def reverse(self) -> None:
        self._stored_.reverse()

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        self._stored_.sort(key=key, reverse=reverse)
