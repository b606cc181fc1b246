"""Functions that take and make functions."""

from collections.abc import Callable, Iterable
from typing import Any

from ._support import Missing, defines

_Function = Callable[..., Any]


def reduce(function: _Function, iterable: Iterable[Any], initial: Any = Missing, /) -> Any:
    has_begun = initial is not Missing
    if has_begun:
        total = initial
    for item in iterable:
        total = function(total, item) if has_begun else item
        has_begun = True
    if not has_begun:
        raise TypeError("reduce() of empty iterable with no initial value")
    return total


class partial:
    def __init__(self, func: _Function, /, *args: Any, **keywords: Any) -> None:
        self.func = func
        self.args = args
        self.keywords = keywords

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if len(keywords) == 0:
            return self.func(*self.args, *args, **self.keywords)
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


class _Wrapper:
    """A function that goes by the name of another, and can have attributes."""

    def __init__(self, function: _Function, wrapped: _Function) -> None:
        self._function_ = function
        self.__wrapped__ = wrapped

    @property
    def __name__(self) -> str:
        return self.__wrapped__.__name__

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._function_(*args, **keywords)

    def __get__(self, instance: Any, owner: Any = None) -> _Function:
        return self if instance is None else partial(self, instance)


def wraps(wrapped: _Function) -> Callable[[_Function], _Function]:
    return lambda function: _Wrapper(function, wrapped)


class _Cached(_Wrapper):
    def __init__(self, function: _Function, most: int | None, typed: bool) -> None:
        _Wrapper.__init__(self, function, function)
        self._most_ = most
        self._typed_ = typed
        # The latest to be used comes last.
        self._results_: dict[Any, Any] = {}

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if self._most_ is not None and self._most_ <= 0:
            return self._function_(*args, **keywords)
        key: Any = (args, tuple(keywords.items()))
        if self._typed_:
            key = (key, tuple([type(value) for value in (*args, *keywords.values())]))
        elif len(args) == 1 and len(keywords) == 0 and type(args[0]) is int:
            # CPython keeps f(1) apart from f(1.0) and f(True).
            key = args[0]
        results = self._results_
        if key not in results:
            results[key] = self._function_(*args, **keywords)
            if self._most_ is not None and len(results) > self._most_:
                del results[next(iter(results))]
        elif self._most_ is not None:
            results[key] = results.pop(key)
        return results[key]

    def cache_clear(self) -> None:
        self._results_.clear()


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):
        return _Cached(maxsize, 128, typed)
    return lambda function: _Cached(function, maxsize, typed)


def cache(function: _Function, /) -> _Function:
    return _Cached(function, None, False)


class cached_property:
    def __init__(self, func: _Function) -> None:
        self.func = func

    def __set_name__(self, owner: type, name: str) -> None:
        self.attrname = name

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is None:
            return self
        value = self.func(instance)
        object.__setattr__(instance, self.attrname, value)
        return value


class _Compared:
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, compare: _Function, obj: Any) -> None:
        self.compare = compare
        self.obj = obj

    def __lt__(self, other: "_Compared") -> Any:
        return self.compare(self.obj, other.obj) < 0

    def __le__(self, other: "_Compared") -> Any:
        return self.compare(self.obj, other.obj) <= 0

    def __gt__(self, other: "_Compared") -> Any:
        return self.compare(self.obj, other.obj) > 0

    def __ge__(self, other: "_Compared") -> Any:
        return self.compare(self.obj, other.obj) >= 0

    def __eq__(self, other: Any) -> Any:
        return self.compare(self.obj, other.obj) == 0


def cmp_to_key(mycmp: _Function) -> Callable[[Any], _Compared]:
    return lambda obj: _Compared(mycmp, obj)


def _derived(known: str, wanted: str) -> _Function:
    """Makes one comparison of another and of equality."""
    is_opposite = known[2] != wanted[2]
    holds_if_equal = wanted[3] == "e"
    # Turning `<` round gives `>=` as it stands.
    needs_equality = (known[3] != wanted[3]) != is_opposite

    def compare(self: Any, other: Any) -> Any:
        result = getattr(type(self), known)(self, other)
        if result is NotImplemented:
            return result
        if is_opposite:
            result = not result
        if not needs_equality:
            return result
        return (result or self == other) if holds_if_equal else (result and self != other)

    return compare


def total_ordering(cls: type) -> type:
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    known = [name for name in names if defines(cls, name)]
    if len(known) == 0:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in known:
            setattr(cls, name, _derived(known[0], name))
    return cls
