"""Dataclasses. The lowering writes their methods, and gives them `__fields__` and `__given_fields__`."""

from typing import Any

from ._support import NumpyBool, NumpyInt, refuse


class FrozenInstanceError(AttributeError):
    pass


class Field:
    def __init__(self, name: str) -> None:
        self.name = name


def dataclass(*_arguments: Any, **_options: Any) -> Any:
    refuse(
        "`dataclass` cannot be used like this in a model",
        "make it the decorator nearest to the class",
    )


def field(**_options: Any) -> Any:
    refuse(
        "`field` cannot be used like this in a model",
        "write `name: type = field(...)` in a dataclass",
    )


def is_dataclass(value: Any) -> bool:
    return isinstance(getattr(value, "__fields__", None), tuple)


def _names(value: Any) -> Any:
    if not is_dataclass(value):
        raise TypeError("this needs a dataclass")
    return value.__fields__


def fields(value: Any) -> tuple[Field, ...]:
    return tuple([Field(name) for name in _names(value)])


def replace(value: Any, /, **changes: Any) -> Any:
    kept = {
        name: getattr(value, name)
        for name in _names(value)
        if name not in changes and name in value.__given_fields__
    }
    return type(value)(**kept, **changes)


def _taken_apart(value: Any, convert: Any) -> Any:
    """A deep copy, in which each dataclass is converted."""
    if value is None or isinstance(value, (int, float, str, NumpyInt, NumpyBool)):
        return value
    kind = type(value)
    if kind in (list, tuple, set):
        return kind([_taken_apart(item, convert) for item in value])
    if kind is dict:
        return {_taken_apart(key, convert): _taken_apart(value[key], convert) for key in value}
    if is_dataclass(value):
        return convert(value)
    if isinstance(value, tuple):
        return kind(*[_taken_apart(item, convert) for item in value])
    if not hasattr(kind, "_member_map_"):
        refuse("a field holds an object that cannot be copied here", "build the dict yourself")
    return value


def asdict(value: Any) -> dict[str, Any]:
    return {name: _taken_apart(getattr(value, name), asdict) for name in _names(value)}


def astuple(value: Any) -> tuple[Any, ...]:
    return tuple([_taken_apart(getattr(value, name), astuple) for name in _names(value)])
