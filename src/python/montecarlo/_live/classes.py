"""Writes a class from the members that it has now, and its objects."""

from __future__ import annotations

import abc
import dataclasses
import enum
import functools
import inspect
import keyword
from types import FunctionType, MemberDescriptorType
from typing import TYPE_CHECKING, Any

from .._origins import is_users_class, is_users_function, owner_of
from .functions import FunctionText
from .script import Piece
from .source import Uncarried

if TYPE_CHECKING:
    from .values import Writer

# Python makes these itself.
_AUTOMATIC = frozenset(
    [
        "__abstractmethods__",
        "__annotate_func__",
        "__annotations__",
        "__annotations_cache__",
        "__classdictcell__",
        "__dict__",
        "__doc__",
        "__dataclass_fields__",
        "__dataclass_params__",
        "__firstlineno__",
        "__module__",
        "__orig_bases__",
        "__qualname__",
        "__slotnames__",
        "__static_attributes__",
        "__weakref__",
        "_abc_impl",
    ]
)
# These would run again as the class is written.
_HOOKS = frozenset(["__init_subclass__", "__set_name__", "__new_member__", "__del__"])
_COMPARISONS = ("__lt__", "__le__", "__gt__", "__ge__")
_GENERATED = (
    *_COMPARISONS,
    "__init__",
    "__repr__",
    "__eq__",
    "__hash__",
    "__setattr__",
    "__delattr__",
)
_DATACLASS_OPTIONS = ("init", "repr", "eq", "order", "unsafe_hash", "frozen")
_FIELD_OPTIONS = {"init": True, "repr": True, "hash": None, "compare": True, "kw_only": False}
_OF_ENUM_MEMBERS = frozenset(["_value_", "_name_", "__objclass__", "_sort_order_"])


def _is_name(name: object) -> bool:
    return type(name) is str and name.isidentifier() and not keyword.iskeyword(name)


class ClassText:
    def __init__(self, writer: Writer, kind: Any) -> None:
        self.writer, self.script, self.kind = writer, writer.script, kind
        self.members = {key: value for key, value in vars(kind).items() if key not in _AUTOMATIC}
        self.decorators: list[str] = []
        self.body: list[str | Piece] = []

    def write(self) -> str:
        kind, script = self.kind, self.script
        if type(kind) not in (type, abc.ABCMeta, enum.EnumMeta) or _HOOKS & self.members.keys():
            raise Uncarried("of a class with a metaclass, or with a hook such as `__set_name__`")
        if not all(map(_is_name, self.members)):
            raise Uncarried("of a class with a member that has no proper name")
        bases = [self.writer.expression(base) for base in kind.__bases__ if base is not object]
        if type(kind) is abc.ABCMeta and not any(type(it) is abc.ABCMeta for it in kind.__bases__):
            bases.append(self.writer.imported("abc", "ABC"))
        name = script.remember(kind, script.name_for(kind.__name__, kind))
        if name != kind.__name__:
            raise Uncarried(f"of a class whose name, `{kind.__name__}`, has another meaning too")

        if issubclass(kind, enum.Enum):
            self._write_enum_members(name)
        elif "__dataclass_fields__" in vars(kind):
            self._write_fields(name)
        elif kind.__bases__ == (tuple,) and "_fields" in self.members:
            bases = [self.writer.imported("typing", "NamedTuple")]
            self._write_tuple_fields()
        for key, value in self.members.items():
            self._write_member(name, key, value)
        heading = f"class {name}({', '.join(bases)}):" if bases else f"class {name}:"
        script.add(*dict.fromkeys(self.decorators[::-1]), heading, *self.body or [" pass"])
        return name

    def _write_enum_members(self, name: str) -> None:
        for key, member in self.kind.__members__.items():
            self.members.pop(key, None)
            self.body.append(f" {key} = {self.writer.in_class(member._value_)}")
            added = {own: it for own, it in vars(member).items() if own not in _OF_ENUM_MEMBERS}
            self.script.fillings.append(
                functools.partial(_set_attributes, self.writer, f"{name}.{key}", self.kind, added)
            )
        # What `__init__` did to the members is among their attributes.
        self.members.pop("__init__", None)
        for key, value in list(self.members.items()):
            if key.startswith("_") and key.endswith("_") and not _is_users_method(value):
                del self.members[key]

    def _write_fields(self, name: str) -> None:
        kind, writer = self.kind, self.writer
        options = [f"{it}={getattr(kind.__dataclass_params__, it)}" for it in _DATACLASS_OPTIONS]
        self.decorators.append(
            f"@{writer.imported('dataclasses', 'dataclass')}({', '.join(options)})"
        )
        inherited = [getattr(base, "__dataclass_fields__", {}) for base in kind.__mro__[1:]]
        proper = dataclasses.fields(kind)
        for key, field in kind.__dataclass_fields__.items():
            if field not in proper and "ClassVar" not in str(field.type):
                raise Uncarried("of a dataclass with an `InitVar`")
            if field in proper and not any(fields.get(key) is field for fields in inherited):
                self.body.append(f" {key}: object{self._field_value(field)}")
                value = self.members.pop(key, field.default)
                # In the body, what was assigned to the class later would become the default.
                if value is not field.default and type(value) is not MemberDescriptorType:
                    self._set_later(name, key, value)
        for key, value in list(self.members.items()):
            if key in ("__match_args__", "__slots__") or _is_made_by_dataclass(value):
                del self.members[key]
        if kind.__dataclass_params__.eq and self.members.get("__hash__", False) is None:
            del self.members["__hash__"]

    def _field_value(self, field: dataclasses.Field[Any]) -> str:
        given = {key: getattr(field, key) for key in ("default", "default_factory")}
        given = {key: value for key, value in given.items() if value is not dataclasses.MISSING}
        given |= {
            it: getattr(field, it)
            for it, usual in _FIELD_OPTIONS.items()
            if getattr(field, it) != usual
        }
        texts = {key: self.writer.in_class(value) for key, value in given.items()}
        if texts.keys() <= {"default"}:
            return f" = {texts['default']}" if texts else ""
        arguments = ", ".join(f"{key}={text}" for key, text in texts.items())
        return f" = {self.writer.imported('dataclasses', 'field')}({arguments})"

    def _write_tuple_fields(self) -> None:
        fields, defaults = self.kind._fields, self.kind.__new__.__defaults__ or ()
        texts = [f" = {self.writer.in_class(value)}" for value in defaults]
        for key, text in zip(fields, [""] * (len(fields) - len(texts)) + texts):
            self.body.append(f" {key}: object{text}")
        made = {*fields, "_fields", "_field_defaults", "__slots__", "__match_args__", "__new__"}
        for key, value in list(self.members.items()):
            if key in made or owner_of(getattr(value, "__func__", value)) == "collections":
                del self.members[key]

    def _write_member(self, name: str, key: str, value: Any) -> None:
        kind = type(value)
        if kind is MemberDescriptorType:
            return
        if kind is FunctionType and owner_of(value) == "functools" and key in _COMPARISONS:
            self.decorators.append(f"@{self.writer.imported('functools', 'total_ordering')}")
        elif kind is FunctionType and is_users_function(value):
            self._write_method(key, value)
            self.script.written.setdefault(id(value), (value, f"{name}.{key}"))
        elif kind in (staticmethod, classmethod) and _is_users_method(value):
            self._write_method(key, value.__func__, *[kind.__name__] * (key != "__new__"))
        elif kind is functools.cached_property:
            self._write_method(
                key, value.func, self.writer.imported("functools", "cached_property")
            )
        elif kind is property:
            self._write_method(key, value.fget, "property")
            for part, function in (("setter", value.fset), ("deleter", value.fdel)):
                if function is not None:
                    self._write_method(key, function, f"{key}.{part}")
        elif is_users_class(kind) and hasattr(kind, "__get__"):
            raise Uncarried(f"of a class whose `{key}` is a descriptor")
        elif key == "__slots__":
            self.body.append(f" {key} = {(value,) if kind is str else tuple(value)!r}")
        elif key.startswith("__") or value is None or kind in (bool, int, float, str):
            if key != "__hash__" or value is not None or "__eq__" not in self.members:
                self.body.append(f" {key} = {self.writer.in_class(value)}")
        else:
            # It may hold objects of this very class.
            self._set_later(name, key, value)

    def _set_later(self, name: str, key: str, value: Any) -> None:
        self.script.fillings.append(
            lambda: self.script.add(f"{name}.{key} = {self.writer.expression(value)}")
        )

    def _write_method(self, key: str, function: Any, *decorators: str) -> None:
        if type(function) is not FunctionType or not is_users_function(function):
            raise Uncarried(f"of a class whose `{key}` is not a plain function")
        if getattr(function, "__isabstractmethod__", False):
            decorators += (self.writer.imported("abc", "abstractmethod"),)
        piece = FunctionText(self.writer, function, self.kind).piece(key, indent=" ")
        if piece.text.startswith(" def "):
            self.body += [*(f" @{decorator}" for decorator in decorators), piece]
        elif len(decorators) == 1 and "." not in decorators[0]:
            self.body += [piece, f" {key} = {decorators[0]}({key})"]
        elif decorators:
            raise Uncarried(f"of a class whose `{key}` is made of several lambdas")
        else:
            self.body.append(piece)


def _is_users_method(value: Any) -> bool:
    function = getattr(value, "__func__", value)
    return type(function) is FunctionType and is_users_function(function)


def _is_made_by_dataclass(value: Any) -> bool:
    if type(value) is not FunctionType:
        return False
    code = inspect.unwrap(value).__code__
    # Python 3.10 has no qualified name here.
    usual = "__create_fn__" if code.co_name in _GENERATED else ""
    is_generated = code.co_filename == "<string>" and "__create_fn__" in getattr(
        code, "co_qualname", usual
    )
    return is_generated or owner_of(value) == "dataclasses"


def write_object(writer: Writer, value: Any) -> str:
    """An object of one of the user's classes. None of its code is run to make it."""
    kind: Any = type(value)
    script = writer.script
    name = writer.expression(kind)
    if isinstance(value, enum.Enum):
        return f"{name}[{value._name_!r}]"
    bases = [base for base in kind.__mro__ if not is_users_class(base)]
    is_record = bases == [tuple, object] and hasattr(kind, "_fields")
    has_maker = any("__new__" in vars(it) or "__init__" in vars(it) for it in kind.__mro__[:-3])
    if is_record and not has_maker and not getattr(value, "__dict__", None):
        items = ", ".join(map(writer.expression, tuple.__iter__(value)))
        return script.remember(value, script.container(f"{name}({items})"))
    if not set(bases) <= {object, abc.ABC}:
        raise Uncarried(f"a `{kind.__name__}`, which is derived from `{bases[0].__name__}`")

    own = script.remember(value, script.named(f"object.__new__({name})"))
    fill = functools.partial(_set_attributes, writer, own, kind, _attributes(value))
    # A key of a dict must be whole. Other objects wait, since they may hold what holds them.
    if kind.__hash__ in (None, object.__hash__):
        script.fillings.append(fill)
    else:
        fill()
    return own


def _attributes(value: Any) -> dict[str, Any]:
    kind = type(value)
    found = dict(object.__getattribute__(value, "__dict__")) if kind.__dictoffset__ else {}
    for base in kind.__mro__:
        for key, slot in vars(base).items():
            if type(slot) is MemberDescriptorType:
                try:
                    found[key] = slot.__get__(value)
                except AttributeError:
                    continue
    return found


def _set_attributes(writer: Writer, own: str, kind: type, attributes: dict[str, Any]) -> None:
    is_plain = not any("__setattr__" in vars(base) for base in kind.__mro__[:-1])
    for key, value in attributes.items():
        member = next((vars(base)[key] for base in kind.__mro__ if key in vars(base)), None)
        if (
            not _is_name(key)
            or hasattr(member, "__set__")
            and type(member) is not MemberDescriptorType
        ):
            raise Uncarried(f"an object whose attribute {key!r} cannot be set as it is")
        text = writer.expression(value)
        writer.script.add(
            f"{own}.{key} = {text}" if is_plain else f"object.__setattr__({own}, {key!r}, {text})"
        )
