"""A copy of a model, and the functions that rebuild it from what `packing` wrote."""

from __future__ import annotations

import builtins
import decimal
import functools
import importlib
import io
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from random import Random
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from .._origins import absolute_name, package_of
from . import generators

# By their ids, the objects of running models that cannot be pickled.
SHARED: dict[int, Any] = {}


class World:
    """What the modules of one copy have in place of `sys.modules` and `builtins`."""

    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        self.namespaces: list[dict[str, Any]] = []
        self.transcript: io.StringIO | None = None
        own = {"__import__": self.import_, "print": self.print, "__world__": self}
        self.builtins = vars(builtins) | own

    def __reduce__(self) -> tuple[Any, ...]:
        return World, ()

    def import_(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        path = absolute_name(name, level, globals or {})
        copied = self.modules.get(path if fromlist else package_of(path))
        return copied or builtins.__import__(name, globals, locals, fromlist, level)

    def print(self, *values: Any, file: Any = None, **options: Any) -> None:
        """As on the other tiers, it shows only in a transcript."""
        if file is not None or self.transcript is not None:
            print(*values, file=self.transcript if file is None else file, **options)


class Namespace:
    """Pickles as the new module that stands for one of the user's."""

    def __init__(self, world: World, names: dict[str, Any]) -> None:
        self.arguments = (world, names)

    def __reduce__(self) -> tuple[Any, ...]:
        return new_module, self.arguments


def new_module(world: World, names: dict[str, Any]) -> ModuleType:
    module = ModuleType(str(names.get("__name__")))
    vars(module).update(names, __builtins__=world.builtins)
    world.namespaces.append(vars(module))
    return module


def module_of(module: ModuleType) -> ModuleType:
    vars(module)["__builtins__"]["__world__"].modules[module.__name__] = module
    return module


def fill_module(module: ModuleType, values: dict[str, Any]) -> None:
    vars(module).update(values)


def empty_function(
    code: CodeType, module: ModuleType, name: str, cells: tuple[CellType, ...] | None
) -> FunctionType:
    return FunctionType(code, vars(module), name, None, cells)


def fill_function(function: FunctionType, state: tuple[Any, Any, Any]) -> None:
    values, attributes, _imported = state
    function.__globals__.update(values)
    for name, value in attributes.items():
        setattr(function, name, value)


def empty_cell() -> CellType:
    return CellType()


def fill_cell(cell: CellType, state: tuple[Any]) -> None:
    cell.cell_contents = state[0]


def fill_class(kind: Any, state: tuple[Any, Any, dict[str, Any]]) -> None:
    fill, members, of_enum_members = state
    fill(kind, members)
    for name, attributes in of_enum_members.items():
        vars(kind[name]).update(attributes)


def empty_object(base: Any, kind: type) -> Any:
    return base.__new__(kind)


def fill_object(value: Any, state: tuple[Any, dict[str, Any]]) -> None:
    contents, attributes = state
    if isinstance(value, Random):
        Random.setstate(value, contents)
    elif isinstance(value, dict):
        dict.update(value, contents[1])
        if isinstance(value, defaultdict):
            value.default_factory = contents[0]
    else:
        value.__setstate__(contents)
    getattr(value, "__dict__", {}).update(attributes)


def cached(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def global_generator(module: str) -> Any:
    importlib.import_module(module)
    return generators.global_generators()[module]


def nan(homes: list[str]) -> Any:
    """That of the module which the original came from, or a new one."""
    return importlib.import_module(homes[0]).nan if homes else float("nan")


def shared_object(key: int) -> Any:
    return SHARED[key]


class _Loader(pickle.Unpickler):
    def __init__(self, packed: bytes) -> None:
        super().__init__(io.BytesIO(packed))
        self.made: dict[int, Any] = {}

    def persistent_load(self, recipe: Any) -> Any:
        key, make, argument = recipe
        return self.made.setdefault(key, make(argument))


class Copy:
    """A function for each row of a run, with the values that it had at the call."""

    def __init__(self, packed: bytes) -> None:
        load = _Loader(packed).load
        self.calls: list[Callable[[], Any]] = load()
        self.patches: list[tuple[ModuleType, str, Any]] = load()[1]
        self.world: World
        self.world, self.generators, self.packages, self.mentioned = load()
        self.decimal_context: decimal.Context | None = load()
        self.numpy_errors: dict[str, str] | None = load()

    def seeding(self, installed: list[Any]) -> generators.Seeding:
        return generators.Seeding(self.generators + installed, "spawn" in self.mentioned)

    @contextmanager
    def patched(self) -> Iterator[None]:
        """Gives the libraries the changes that the user made to them."""
        before = [(module, name, getattr(module, name, None)) for module, name, _ in self.patches]
        try:
            for patch in self.patches:
                setattr(*patch)
            with decimal.localcontext(self.decimal_context), ExitStack() as stack:
                if self.numpy_errors:
                    stack.enter_context(
                        importlib.import_module("numpy").errstate(**self.numpy_errors)
                    )
                yield
        finally:
            for patch in before:
                setattr(*patch)
