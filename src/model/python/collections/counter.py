"""A dict of counts."""

from collections.abc import Iterable, Iterator
from typing import Any

from .._support import attributes, refuse
from .dicts import DictLike


def _count_of(entry: tuple[Any, Any]) -> Any:
    return entry[1]


class Counter(DictLike):
    def __init_subclass__(cls) -> None:
        for name in ("__getitem__", "__setitem__", "__missing__", "get", "items"):
            if name in attributes(cls):
                refuse(f"a subclass of Counter cannot replace `{name}`", "give it another name")

    def __init__(self, iterable: Any = None, /, **named: Any) -> None:
        self._stored_ = {}
        self.update(iterable, **named)

    @classmethod
    def fromkeys(cls, keys: Iterable[Any], value: Any = None) -> Any:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def __getitem__(self, key: Any) -> Any:
        return self._stored_.get(key, 0)

    def __delitem__(self, key: Any) -> None:
        if key in self._stored_:
            del self._stored_[key]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({dict(self.most_common()) if self._stored_ else ''})"

    def copy(self) -> "Counter":
        return type(self)(self)

    def update(self, iterable: Any = None, /, **named: Any) -> None:
        counts = self._stored_
        if isinstance(iterable, dict):
            was_empty = len(counts) == 0
            for key, count in iterable.items():
                counts[key] = count if was_empty else count + counts.get(key, 0)
        elif iterable is not None:
            for key in iterable:
                counts[key] = counts.get(key, 0) + 1
        for key, count in named.items():
            counts[key] = count + counts.get(key, 0)

    def subtract(self, iterable: Any = None, /, **named: Any) -> None:
        counts = self._stored_
        if isinstance(iterable, dict):
            for key, count in iterable.items():
                counts[key] = counts.get(key, 0) - count
        elif iterable is not None:
            for key in iterable:
                counts[key] = counts.get(key, 0) - 1
        for key, count in named.items():
            counts[key] = counts.get(key, 0) - count

    def total(self) -> Any:
        return sum(self._stored_.values())

    def most_common(self, n: int | None = None) -> list[tuple[Any, Any]]:
        if n == 1 and len(self._stored_) > 0:
            return [max(self._stored_.items(), key=_count_of)]
        ranked = sorted(self._stored_.items(), key=_count_of, reverse=True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Iterator[Any]:
        for key, count in self._stored_.items():
            for _ in range(count):
                yield key

    def _keys_with_(self, other: "Counter") -> list[Any]:
        return list(self._stored_) + [key for key in other._stored_ if key not in self._stored_]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counter):
            return DictLike.__eq__(self, other)
        return all(self[key] == other[key] for key in self._keys_with_(other))

    def __le__(self, other: object) -> bool:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(self[key] <= other[key] for key in self._keys_with_(other))

    def __lt__(self, other: object) -> bool:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __ge__(self, other: object) -> bool:
        return other <= self if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: object) -> bool:
        return other < self if isinstance(other, Counter) else NotImplemented

    def _without_spent_(self) -> "Counter":
        for key in [key for key, count in self._stored_.items() if not count > 0]:
            del self._stored_[key]
        return self

    def __iadd__(self, other: Any) -> "Counter":
        for key, count in other.items():
            self[key] += count
        return self._without_spent_()

    def __isub__(self, other: Any) -> "Counter":
        for key, count in other.items():
            self[key] -= count
        return self._without_spent_()

    def __ior__(self, other: Any) -> "Counter":
        for key, count in other.items():
            if count > self[key]:
                self[key] = count
        return self._without_spent_()

    def __iand__(self, other: Any) -> "Counter":
        for key in list(self._stored_):
            self[key] = min(self[key], other[key])
        return self._without_spent_()

    def __add__(self, other: Any) -> "Counter":
        return Counter(self).__iadd__(other) if isinstance(other, Counter) else NotImplemented

    def __sub__(self, other: Any) -> "Counter":
        return Counter(self).__isub__(other) if isinstance(other, Counter) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if isinstance(other, Counter):
            return Counter(self).__ior__(other)
        return self._stored_ | other if type(other) is dict else NotImplemented

    def __and__(self, other: Any) -> "Counter":
        if not isinstance(other, Counter):
            return NotImplemented
        least = {key: min(other[key], count) for key, count in self._stored_.items()}
        return Counter(least)._without_spent_()

    def __pos__(self) -> "Counter":
        return Counter(self)._without_spent_()

    def __neg__(self) -> "Counter":
        return Counter().__isub__(self)
