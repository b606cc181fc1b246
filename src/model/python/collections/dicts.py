"""The kinds of dict. Each keeps a plain dict in `_stored_`, a name that no subclass will want."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from .._support import Missing


def plain(value: Any) -> Any:
    return value._stored_ if isinstance(value, DictLike) else value


class DictLike:
    __extends__ = dict
    __hash__ = None  # type: ignore[assignment]
    _stored_: dict[Any, Any]

    def __class_getitem__(cls, _: object) -> type:
        return cls

    @classmethod
    def fromkeys(cls, keys: Iterable[Any], value: Any = None) -> Any:
        made = cls()
        for key in keys:
            made[key] = value
        return made

    def __plain__(self) -> dict[Any, Any]:
        return self._stored_

    def __len__(self) -> int:
        return len(self._stored_)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._stored_)

    def __reversed__(self) -> Any:
        return reversed(self._stored_)

    def __contains__(self, key: Any) -> bool:
        return key in self._stored_

    def __getitem__(self, key: Any) -> Any:
        if key in self._stored_:
            return self._stored_[key]
        return self.__missing__(key)

    def __missing__(self, key: Any) -> Any:
        raise KeyError(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._stored_[key] = value

    def __delitem__(self, key: Any) -> None:
        del self._stored_[key]

    def __eq__(self, other: object) -> bool:
        return self._stored_ == plain(other) if isinstance(other, dict) else NotImplemented

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return self._like_(self._stored_ | plain(other))

    def __ror__(self, other: Any) -> Any:
        if not isinstance(other, dict):
            return NotImplemented
        return self._like_(plain(other) | self._stored_)

    def __ior__(self, other: Any) -> Any:
        self._stored_.update(plain(other))
        return self

    def __repr__(self) -> str:
        return repr(self._stored_)

    def _like_(self, entries: dict[Any, Any]) -> Any:
        """What `copy` and `|` make of a new dict."""
        return entries

    def keys(self) -> Any:
        return self._stored_.keys()

    def values(self) -> Any:
        return self._stored_.values()

    def items(self) -> Any:
        return self._stored_.items()

    def get(self, key: Any, default: Any = None) -> Any:
        return self._stored_.get(key, default)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        return self._stored_.setdefault(key, default)

    def pop(self, key: Any, default: Any = Missing) -> Any:
        return self._stored_.pop(key) if default is Missing else self._stored_.pop(key, default)

    def popitem(self) -> tuple[Any, Any]:
        return self._stored_.popitem()

    def update(self, other: Any = Missing, /, **named: Any) -> None:
        if other is not Missing:
            self._stored_.update(plain(other))
        for key, value in named.items():
            self._stored_[key] = value

    def clear(self) -> None:
        self._stored_.clear()

    def copy(self) -> Any:
        return self._like_(self._stored_.copy())


class Dict(DictLike):
    """Stands for `dict` as a base class."""

    def __new__(cls, *_: Any, **__: Any) -> "Dict":
        made = object.__new__(cls)
        object.__setattr__(made, "_stored_", {})
        return made

    def __init__(self, other: Any = Missing, /, **named: Any) -> None:
        DictLike.update(self, other, **named)


class defaultdict(DictLike):
    def __init__(
        self, factory: Callable[[], Any] | None = None, other: Any = Missing, /, **named: Any
    ) -> None:
        if factory is not None and not callable(factory):
            raise TypeError("first argument must be callable or None")
        self.default_factory = factory
        self._stored_ = {}
        DictLike.update(self, other, **named)

    def __missing__(self, key: Any) -> Any:
        if self.default_factory is None:
            raise KeyError(key)
        value = self.default_factory()
        self[key] = value
        return value

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.default_factory!r}, {self._stored_!r})"

    def _like_(self, entries: dict[Any, Any]) -> Any:
        return type(self)(self.default_factory, entries)


class OrderedDict(Dict):
    def __init__(self, other: Any = Missing, /, **named: Any) -> None:
        OrderedDict.update(self, other, **named)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, OrderedDict):
            return list(self._stored_.items()) == list(other._stored_.items())
        return DictLike.__eq__(self, other)

    def __ior__(self, other: Any) -> Any:
        OrderedDict.update(self, other)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self.items()) if self._stored_ else ''})"

    def _like_(self, entries: dict[Any, Any]) -> Any:
        return type(self)(entries)

    # Unlike a dict's, these two go through a subclass's own `__setitem__`.
    def update(self, other: Any = Missing, /, **named: Any) -> None:
        if other is not Missing:
            for key, value in other.items() if isinstance(other, dict) else other:
                self[key] = value
        for key, value in named.items():
            self[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def popitem(self, last: bool = True) -> tuple[Any, Any]:
        if len(self._stored_) == 0:
            raise KeyError("dictionary is empty")
        if last:
            return self._stored_.popitem()
        key = next(iter(self._stored_))
        return key, self._stored_.pop(key)

    def move_to_end(self, key: Any, last: bool = True) -> None:
        stored = self._stored_
        stored[key] = stored.pop(key)
        if not last:
            for other in list(stored)[:-1]:
                stored[other] = stored.pop(other)
