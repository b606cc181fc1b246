"""Enumerations. A member is an object of its class, made when the class is."""

from typing import Any

from ._extensions import Integer, Text
from ._support import Function, attributes, refuse


class auto:
    def __init__(self) -> None:
        self.value: Any = None


class _Type:
    """What the class of an enumeration can do."""

    def __call__(cls: Any, value: Any, *names: Any, **_options: Any) -> Any:
        if names or cls is Enum or cls is IntEnum:
            refuse("an enumeration cannot be made by a call in a model", "write it as a class")
        for member in cls._members_:
            if member is value or member._value_ == value:
                return member
        raise ValueError(f"`{cls.__name__}` has no member with this value")

    def __getitem__(cls: Any, name: str) -> Any:
        return cls._member_map_[name]

    def __iter__(cls: Any) -> Any:
        return iter(cls._members_)

    def __reversed__(cls: Any) -> Any:
        return reversed(cls._members_)

    def __len__(cls: Any) -> int:
        return len(cls._members_)

    def __contains__(cls: Any, member: Any) -> bool:
        if not isinstance(member, Enum):
            raise TypeError("only a member can be looked for in an enumeration")
        return isinstance(member, cls)

    def __repr__(cls: Any) -> str:
        return f"<enum '{cls.__name__}'>"


def _is_member(cls: Any, name: str, value: Any) -> bool:
    if name == "__new__" or name[0] == name[-1] == "_" and name[1:2] not in ("_", ""):
        refuse(f"an enumeration cannot have `{name}` in a model", "write the values out")
    is_method = isinstance(value, (Function, property, classmethod, staticmethod))
    is_hidden = name.startswith(("__", f"_{cls.__name__}__"))
    return not (is_hidden or is_method or hasattr(type(value), "__get__"))


def _add_member(cls: Any, name: str, value: Any) -> None:
    for member in cls._members_:
        if member._value_ == value:
            break
    else:
        base = getattr(cls, "__extends__", None)
        if base is not None and type(value) is not base:
            refuse(f"the value of `{name}` is not of the enumeration's type", "convert it")
        member = object.__new__(cls)
        member.name = member._name_ = name
        member.value = member._value_ = value
        member.__init__(*(value if isinstance(value, tuple) else (value,)))
        cls._members_ += (member,)
    cls._member_map_[name] = member
    setattr(cls, name, member)


class Enum:
    __meta__ = _Type
    _members_: Any = ()
    _member_map_: Any = None
    _name_: str
    _value_: Any

    def __init_subclass__(cls) -> None:
        written = attributes(cls)
        cls._member_map_ = cls.__members__ = {}  # type: ignore[attr-defined]
        for name, value in written.items():
            if not _is_member(cls, name, value):
                continue
            if isinstance(value, tuple) and any(isinstance(part, auto) for part in value):
                refuse("`auto()` cannot be part of a tuple in a model", "write the number out")
            if isinstance(value, auto):
                if value.value is None:
                    value.value = cls.__next_value__(name)
                value = value.value
            _add_member(cls, name, value)

    @classmethod
    def __next_value__(cls, _name: str) -> Any:
        return max([member._value_ for member in cls._members_], default=0) + 1

    def __init__(self, *_parts: Any) -> None:
        pass

    def __plain__(self) -> Any:
        """As an output it is a label, unless it is a number or a string too."""
        return self._name_

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, specifier: str) -> str:
        return format(str(self), specifier)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, _copies: Any) -> Any:
        return self


class _ShownAsValue(Enum):
    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, specifier: str) -> str:
        return format(self._value_, specifier)


class IntEnum(Integer, _ShownAsValue):
    pass


class StrEnum(Text, _ShownAsValue):
    @classmethod
    def __next_value__(cls, name: str) -> Any:
        return name.lower()


def unique(cls: Any) -> Any:
    if len(cls._members_) != len(cls._member_map_):
        raise ValueError(f"two members of `{cls.__name__}` have the same value")
    return cls
