"""Names for types. Annotations are never run, so these serve only aliases and base classes."""

from typing import Any as _Any


class _Form:
    def __getitem__(self, _: object) -> "_Form":
        return self

    def __or__(self, _: object) -> "_Form":
        return self

    __ror__ = __or__


Annotated = Any = Callable = ClassVar = Final = Literal = Optional = Type = Union = _Form()
Counter = DefaultDict = Deque = Dict = FrozenSet = List = Set = Tuple = _Form()
Collection = Generator = Hashable = Iterable = Iterator = Mapping = Protocol = Sequence = _Form()
TYPE_CHECKING = False


class Generic:
    def __class_getitem__(cls, _: object) -> type:
        return cls


class TypedDict:
    def __init_subclass__(cls, total: bool = True) -> None:
        pass

    def __new__(cls, *entries: _Any, **named: _Any) -> _Any:
        return dict(*entries, **named)


def TypeVar(name: str, *_: object, **__: object) -> _Form:
    return _Form()


def final(value: _Any) -> _Any:
    return value


overload = final


def NewType(name: str, base: object) -> _Any:
    return final


def cast(kind: object, value: _Any) -> _Any:
    return value
