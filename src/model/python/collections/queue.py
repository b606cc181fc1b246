"""A queue with two ends: the items of a list from `_head_` on."""

import builtins
from collections.abc import Iterable, Iterator
from typing import Any

# The unused places before the head that are never worth giving back.
_SLACK = 16


class deque:
    __extends__ = builtins.__Sequence__  # type: ignore[attr-defined]
    __hash__ = None  # type: ignore[assignment]

    def __class_getitem__(cls, _: object) -> type:
        return cls

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._most_ = maxlen
        self._stored_ = list(iterable)
        self._head_ = 0 if maxlen is None else max(len(self._stored_) - maxlen, 0)

    @property
    def maxlen(self) -> int | None:
        return self._most_

    def _items_(self) -> list[Any]:
        return self._stored_[self._head_ :]

    def _place_(self, index: int) -> int:
        size = len(self._stored_) - self._head_
        if not -size <= index < size:
            raise IndexError("deque index out of range")
        return self._head_ + (index + size if index < 0 else index)

    def _items_at_(self, places: range, head: int, end: int) -> Iterator[Any]:
        for place in places:
            if self._head_ != head or len(self._stored_) != end:
                break
            yield self._stored_[place]
        if self._head_ != head or len(self._stored_) != end:
            raise RuntimeError("deque mutated during iteration")

    def __iter__(self) -> Iterator[Any]:
        head, end = self._head_, len(self._stored_)
        return self._items_at_(range(head, end), head, end)

    def __reversed__(self) -> Iterator[Any]:
        head, end = self._head_, len(self._stored_)
        return self._items_at_(range(end - 1, head - 1, -1), head, end)

    def __len__(self) -> int:
        return len(self._stored_) - self._head_

    def __contains__(self, item: Any) -> bool:
        return item in self._items_()

    def __getitem__(self, index: int) -> Any:
        return self._stored_[self._place_(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self._stored_[self._place_(index)] = item

    def __delitem__(self, index: int) -> None:
        self._stored_.pop(self._place_(index))

    def __eq__(self, other: object) -> bool:
        return self._items_() == other._items_() if isinstance(other, deque) else NotImplemented

    def __lt__(self, other: object) -> bool:
        return self._items_() < other._items_() if isinstance(other, deque) else NotImplemented

    def __le__(self, other: object) -> bool:
        return self._items_() <= other._items_() if isinstance(other, deque) else NotImplemented

    def __add__(self, other: Any) -> "deque":
        return self.copy().__iadd__(other) if isinstance(other, deque) else NotImplemented

    def __iadd__(self, items: Any) -> "deque":
        deque.extend(self, items)
        return self

    def __mul__(self, count: int) -> "deque":
        return self.copy().__imul__(count)

    def __rmul__(self, count: int) -> "deque":
        return self.copy().__imul__(count)

    def __imul__(self, count: int) -> "deque":
        deque.__init__(self, self._items_() * count, self._most_)
        return self

    def __repr__(self) -> str:
        limit = "" if self._most_ is None else f", maxlen={self._most_}"
        return f"{type(self).__name__}({self._items_()!r}{limit})"

    def append(self, item: Any, /) -> None:
        self._stored_.append(item)
        if self._most_ is not None and len(self._stored_) - self._head_ > self._most_:
            deque.popleft(self)

    def appendleft(self, item: Any, /) -> None:
        if self._head_ == 0:
            self._head_ = len(self._stored_) // 2 + 1
            self._stored_[:0] = [item] * self._head_
        self._head_ -= 1
        self._stored_[self._head_] = item
        if self._most_ is not None and len(self._stored_) - self._head_ > self._most_:
            self._stored_.pop()

    def pop(self) -> Any:
        if len(self._stored_) == self._head_:
            raise IndexError("pop from an empty deque")
        return self._stored_.pop()

    def popleft(self) -> Any:
        if len(self._stored_) == self._head_:
            raise IndexError("pop from an empty deque")
        item = self._stored_[self._head_]
        self._head_ += 1
        if self._head_ > _SLACK + 2 * (len(self._stored_) - self._head_):
            del self._stored_[: self._head_]
            self._head_ = 0
        return item

    def extend(self, items: Iterable[Any], /) -> None:
        for item in list(items) if isinstance(items, deque) else items:
            deque.append(self, item)

    def extendleft(self, items: Iterable[Any], /) -> None:
        for item in list(items) if isinstance(items, deque) else items:
            deque.appendleft(self, item)

    def clear(self) -> None:
        self._stored_.clear()
        self._head_ = 0

    def copy(self) -> "deque":
        items = self._items_()
        return type(self)(items) if self._most_ is None else type(self)(items, self._most_)

    def count(self, item: Any, /) -> int:
        return self._items_().count(item)

    def index(self, item: Any, start: int = 0, stop: int | None = None, /) -> int:
        items = self._items_()
        if item not in items[start:stop]:
            raise ValueError(f"{item!r} is not in deque")
        return len(items[:start]) + items[start:stop].index(item)

    def insert(self, index: int, item: Any, /) -> None:
        size = len(self._stored_) - self._head_
        if size == self._most_:
            raise IndexError("deque already at its maximum size")
        self._stored_.insert(self._head_ + (max(index + size, 0) if index < 0 else index), item)

    def remove(self, item: Any, /) -> None:
        self._stored_.pop(self._head_ + deque.index(self, item))

    def reverse(self) -> None:
        del self._stored_[: self._head_]
        self._stored_.reverse()
        self._head_ = 0

    def rotate(self, steps: int = 1, /) -> None:
        size = len(self._stored_) - self._head_
        if size > 1:
            right = steps % size
            for _ in range(right if right <= size // 2 else 0):
                deque.appendleft(self, deque.pop(self))
            for _ in range(size - right if right > size // 2 else 0):
                deque.append(self, deque.popleft(self))
