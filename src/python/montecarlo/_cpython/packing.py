"""Pickles a model so that its copy behaves as it does, and shares nothing with it.

cloudpickle alone would import the user's modules from the disk, part closures that share a
variable and arrays that share items, and load a class into the user's own.
"""

from __future__ import annotations

import builtins
import decimal
import enum
import functools
import hashlib
import importlib
import io
import marshal
import math
import pickle
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from types import CellType, CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any

import cloudpickle

from .. import _origins as origins
from . import copies, generators

_CACHE = type(functools.cache(abs))
# Code that has one of these may name variables in strings.
_READING_STRINGS = frozenset(["eval", "exec", "globals", "getattr", "hasattr", "query", "vars"])
# Code that has one of these may read any member of a module.
_READING_MEMBERS = frozenset(
    ["__dict__", "attrgetter", "dir", "eval", "getattr", "getmembers", "hasattr", "vars"]
)
# A notebook's history, which changes with each cell.
_HISTORY = re.compile(r"In|Out|_+|_i*\d*|_[iod]h")


@dataclass
class Findings:
    """What one pass of pickling learns that an earlier part of it would have had to know."""

    # The attributes that the user's code names.
    mentioned: set[str] = field(default_factory=set)
    # The ids of the arrays that share items with others.
    views: set[int] = field(default_factory=set)
    # Whether what cannot be pickled is to be shared with the copy.
    may_share: bool = False


class Packer(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, findings: Findings) -> None:
        self.file = io.BytesIO()
        super().__init__(self.file, protocol=pickle.HIGHEST_PROTOCOL)
        self.findings = findings
        self.generators: list[Any] = []
        self.arrays: list[Any] = []
        self.libraries: dict[str, ModuleType] = {}
        self.packages: set[str] = set()
        self.shared: list[Any] = []
        # Holding them keeps their ids from being used again.
        self.held: list[Any] = []
        self.has_users_modules = False
        self.namespaces: dict[int, copies.Namespace] = {}
        self.world = copies.World()

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if kind is FunctionType and origins.is_users_function(value):
            return self.function(value)
        if kind is CodeType:
            return self.code(value)
        if isinstance(value, ModuleType):
            return self.module(value)
        if issubclass(kind, type) and origins.is_users_class(value):
            return self.users_class(value)
        if kind is FunctionType or issubclass(kind, type):
            self.packages.add(origins.package_of(value.__module__))
        elif kind is CellType:
            try:
                return copies.empty_cell, (), (value.cell_contents,), None, None, copies.fill_cell
            except ValueError:
                return copies.empty_cell, ()
        elif kind is _CACHE and origins.is_users_class(value):
            return self.cache(value)
        elif generators.is_generator(value):
            return self.generator(value)
        elif origins.owner_of(kind) == "random" and kind.__name__ == "SystemRandom":
            return kind, ()
        elif kind is getattr(sys.modules.get("numpy"), "ndarray", None):
            return self.array(value)
        elif issubclass(kind, _losing_attributes()) and origins.is_users_class(kind):
            return _with_attributes(value)
        elif self.findings.may_share and kind not in self.dispatch_table and _is_unpicklable(value):
            return self.unpicklable(value)
        return super().reducer_override(value)

    def namespace(self, names: dict[str, Any]) -> copies.Namespace:
        if id(names) not in self.namespaces:
            kept: dict[str, Any] = {
                key: names[key] for key in ("__name__", "__package__", "__file__") if key in names
            }
            self.namespaces[id(names)] = copies.Namespace(self.world, kept)
        return self.namespaces[id(names)]

    def code(self, code: CodeType) -> Any:
        # cloudpickle would drop the file's name, which a traceback needs.
        return marshal.loads, (marshal.dumps(code),)

    def attributes(self, function: FunctionType) -> dict[str, Any]:
        names = ("__defaults__", "__kwdefaults__", "__qualname__", "__module__", "__doc__")
        return {name: getattr(function, name) for name in names} | {
            "__dict__": dict(vars(function))
        }

    def function(self, function: FunctionType) -> Any:
        code, names = function.__code__, function.__globals__
        used = set(origins.global_names(code))
        mentioned = {name for inner in origins.nested_code(code) for name in inner.co_names}
        mentioned |= _keywords(code) & {"random_state", "seed"}
        if mentioned & _READING_STRINGS:
            words = set(re.findall(r"\w+", " ".join(origins.names_in(code, "LOAD_CONST"))))
            mentioned |= words
            used |= words & names.keys()
        if not used.isdisjoint(["eval", "exec", "globals"]):
            used |= _copyable(names)
        self.findings.mentioned |= mentioned
        values = {}
        for name in sorted(used):
            if name in names:
                values[name] = names[name]
            elif _is_patch(builtins, name, origins.builtins_of(function).get(name)):
                values[name] = origins.builtins_of(function)[name]
        arguments = (code, self.namespace(names), function.__name__, function.__closure__)
        filling = (values, self.attributes(function), self.imported_by(function))
        return copies.empty_function, arguments, filling, None, None, copies.fill_function

    def imported_by(self, function: FunctionType) -> list[ModuleType]:
        """The modules that it imports as it runs. The user's own are copied like any other."""
        modules = []
        for name in sorted(origins.imported_names(function)):
            if name not in sys.modules and not origins.is_library_name(name):
                try:
                    importlib.import_module(name)
                except ImportError:
                    continue
            self.packages.add(origins.package_of(name))
            modules += [sys.modules[name]] if name in sys.modules else []
        return modules

    def module(self, module: ModuleType) -> Any:
        if not origins.is_users_module(module):
            self.libraries[module.__name__] = module
            self.packages.add(origins.package_of(module.__name__))
            return importlib.import_module, (module.__name__,)
        self.has_users_modules = True
        mentioned = self.findings.mentioned
        names = vars(module)
        used = {name for name in mentioned if not name.startswith("__")} | {"__getattr__"}
        if mentioned & _READING_MEMBERS:
            used |= _copyable(names)
        values = {name: names[name] for name in sorted(used & names.keys())}
        arguments = (self.namespace(vars(module)),)
        return copies.module_of, arguments, values, None, None, copies.fill_module

    def users_class(self, kind: type) -> Any:
        make, arguments, state, _, _, fill = cloudpickle.cloudpickle._dynamic_class_reduce(kind)
        # Without its tracking id, it is loaded as a new class.
        arguments = (*arguments[:-2], None, arguments[-1])
        members = kind.__members__.items() if issubclass(kind, enum.Enum) else ()
        attributes = {name: dict(vars(member)) for name, member in members}
        if attributes:
            # It would leave out aliases.
            values = {name: member._value_ for name, member in members}
            arguments = (*arguments[:3], values, *arguments[4:])
            state = ({key: it for key, it in state[0].items() if key not in values}, state[1])
        return make, arguments, (fill, state, attributes), None, None, copies.fill_class

    def unpicklable(self, value: Any) -> Any:
        self.shared.append(value)
        return copies.shared_object, (id(value),)

    def cache(self, cached: Any) -> Any:
        return copies.cached, (cached.__wrapped__, cached.cache_parameters())

    def generator(self, generator: Any) -> Any:
        for name, own in generators.global_generators().items():
            if generator is own:
                return copies.global_generator, (name,)
        self.generators.append(generator)
        return _with_attributes(generator) if isinstance(generator, Random) else NotImplemented

    def array(self, array: Any) -> Any:
        self.arrays.append(array)
        whole = _whole_of(array)
        if id(array) not in self.findings.views or whole is array:
            return NotImplemented
        offset = array.__array_interface__["data"][0] - whole.__array_interface__["data"][0]
        return type(array), (array.shape, array.dtype, whole, offset, array.strides)

    def overlapping_arrays(self) -> set[int]:
        groups: dict[int, list[Any]] = {}
        for array in self.arrays:
            whole = _whole_of(array)
            if whole.flags.forc and not whole.dtype.hasobject:
                groups.setdefault(id(whole), []).append(array)
        return {id(array) for group in groups.values() if len(group) > 1 for array in group}

    def submodules_and_patches(self) -> tuple[list[ModuleType], list[tuple[ModuleType, str, Any]]]:
        """Of the libraries, what the user's code names and a fresh import would lack."""
        modules, patches = [module for _, module in sorted(self.libraries.items())], []
        for module in modules:
            for name in sorted(self.findings.mentioned & vars(module).keys()):
                value = vars(module)[name]
                if isinstance(value, ModuleType) and value.__name__ == f"{module.__name__}.{name}":
                    modules += [] if value in modules else [value]
                elif _is_patch(module, name, value):
                    patches.append((module, name, value))
        return modules, patches


def _keywords(code: CodeType) -> set[Any]:
    """Those of its calls, among the items of its other constant tuples."""
    constants = (it for inner in origins.nested_code(code) for it in inner.co_consts)
    return {item for constant in constants if type(constant) is tuple for item in constant}


def _copyable(names: dict[str, Any]) -> set[str]:
    """The variables to take along for code that works out their names as it runs."""
    found = set()
    for name, value in list(names.items()):
        is_tool = origins.owner_of(type(value)) in ("IPython", "ipykernel", "montecarlo")
        if not (name.startswith("__") or is_tool or "_ih" in names and _HISTORY.fullmatch(name)):
            with suppress(Exception):
                cloudpickle.dumps(value)
                found.add(name)
    return found


def _losing_attributes() -> tuple[type, ...]:
    """The pickle of a subclass of these drops its attributes, and may call its `__init__`."""
    numpy = sys.modules.get("numpy")
    return (Counter, defaultdict, *([numpy.ndarray] if numpy else []))


def _with_attributes(value: Any) -> Any:
    make: Any
    contents: Any
    arguments: tuple[Any, ...]
    if isinstance(value, Random):
        make, arguments, contents = (
            copies.empty_object,
            (Random, type(value)),
            Random.getstate(value),
        )
    elif isinstance(value, dict):
        make, arguments = copies.empty_object, (dict, type(value))
        contents = (getattr(value, "default_factory", None), list(dict.items(value)))
    elif type(value).__reduce__ is sys.modules["numpy"].ndarray.__reduce__:
        make, arguments, contents = value.__reduce__()
    else:
        return NotImplemented
    state = (contents, dict(getattr(value, "__dict__", {})))
    return make, arguments, state, None, None, copies.fill_object


def _whole_of(array: Any) -> Any:
    while type(array.base) is type(array):
        array = array.base
    return array


def _is_unpicklable(value: Any) -> bool:
    # Sharing a generator would use it up.
    if isinstance(value, GeneratorType):
        return False
    try:
        value.__reduce_ex__(pickle.HIGHEST_PROTOCOL)
    except Exception:  # noqa: BLE001
        return True
    return False


def _is_patch(module: ModuleType, name: str, value: Any) -> bool:
    if value is None or name.startswith("__") or origins.is_genuine(module, name, value):
        return False
    package = origins.package_of(module.__name__)
    if package in ("builtins", "math", "random", "string"):
        return not name.startswith("_") and origins.owner_of(value) not in (
            "io",
            "sitebuiltins",
            "ipykernel",
            "IPython",
        )
    if type(value) in (bool, int, float, str):
        return package not in sys.stdlib_module_names
    if isinstance(value, FunctionType) and origins.is_users_function(value):
        return True
    is_draw = module.__name__ == "numpy.random" and callable(value)
    is_stand_in = origins.owner_of(value) == "unittest" or isinstance(value, functools.partial)
    return (
        is_draw
        or is_stand_in
        or origins.is_users_class(value if isinstance(value, type) else type(value))
    )


def _passes(new_packer: Callable[[Findings], Packer], calls: Any, findings: Findings) -> Packer:
    while True:
        known = (len(findings.mentioned), len(findings.views))
        packer = new_packer(findings)
        packer.dump(calls)
        packer.dump(packer.submodules_and_patches())
        findings.views |= packer.overlapping_arrays()
        has_new_names = packer.has_users_modules and len(findings.mentioned) > known[0]
        if not has_new_names and len(findings.views) == known[1]:
            return packer


class Copier(Packer):
    """Mends two losses of a pickle. A copy of a set takes its order from that of the original,
    which differs between processes. And a NaN becomes a new object, which `is` and `in` miss."""

    def persistent_id(self, value: Any) -> Any:
        kind = type(value)
        if kind is float and math.isnan(value):
            self.held.append(value)
            homes = [
                it for it in ("math", "numpy") if getattr(sys.modules.get(it), "nan", 0) is value
            ]
            return id(value), copies.nan, homes
        if kind in (set, frozenset):
            self.held.append(value)
            return id(value), kind, sorted(value, key=repr)
        return None


@dataclass(frozen=True)
class Packed:
    """`copies.Copy` loads the bytes. If any objects are shared, it must do so in this process."""

    data: bytes
    shared: list[Any]


def pack(calls: list[Callable[[], Any]]) -> Packed:
    try:
        packer = _passes(Copier, calls, Findings())
    except (TypeError, ValueError, NotImplementedError, pickle.PicklingError):
        packer = _passes(Copier, calls, Findings(may_share=True))
    mentioned = packer.findings.mentioned
    packer.dump((packer.world, list(packer.generators), sorted(packer.packages), mentioned))
    packer.dump(decimal.getcontext() if "decimal" in packer.packages else None)
    numpy = sys.modules.get("numpy")
    packer.dump(numpy.geterr() if numpy and "raise" in numpy.geterr().values() else None)
    return Packed(packer.file.getvalue(), packer.shared)


class StateReader(Packer):
    """Its bytes are never loaded. They only differ if the model's state does, generators aside."""

    def generator(self, generator: Any) -> Any:
        own = dict(vars(generator)) if isinstance(generator, Random) else {}
        own.pop("gauss_next", None)
        return tuple, ((type(generator), own),)

    def cache(self, cached: Any) -> Any:
        return tuple, ((cached.__wrapped__, cached.cache_info().currsize),)

    def namespace(self, names: dict[str, Any]) -> Any:
        return None

    def code(self, code: CodeType) -> Any:
        return str, ()

    def unpicklable(self, value: Any) -> Any:
        return str, (type(value).__name__,)

    def attributes(self, function: FunctionType) -> dict[str, Any]:
        return super().attributes(function) | {"__module__": None}

    def imported_by(self, function: FunctionType) -> list[ModuleType]:
        world = origins.builtins_of(function).get("__world__")
        return super().imported_by(function) if world is None else list(world.modules.values())

    def users_class(self, kind: type) -> Any:
        skipped = (
            "__dict__",
            "__weakref__",
            "__slotnames__",
            "__module__",
            "__firstlineno__",
            "_abc_impl",
        )
        members = {key: value for key, value in vars(kind).items() if key not in skipped}
        if issubclass(kind, enum.Enum):
            members = {key: value for key, value in members.items() if callable(value)}
            members |= {key: dict(vars(member)) for key, member in kind.__members__.items()}
        return str, (kind.__name__,), (kind.__bases__, members)


class Identifier(StateReader):
    """The same, and its bytes are the same in another process, file or cell too."""

    def cache(self, cached: Any) -> Any:
        return tuple, ((cached.__wrapped__,),)

    def persistent_id(self, value: Any) -> Any:
        kind = type(value)
        if kind is str:
            # A pickle shows which equal strings are one object, and that is an accident.
            return value.encode(errors="backslashreplace") + b".."
        if kind is CodeType:
            return [[value.co_code + b".."], [*value.co_consts], [*value.co_names]]
        return sorted(map(repr, value)) if kind in (set, frozenset) else None


def digest(value: Any, reader: type[StateReader] = StateReader) -> str:
    packer = _passes(reader, value, Findings(may_share=True))
    return hashlib.blake2b(packer.file.getbuffer(), digest_size=16).hexdigest()
