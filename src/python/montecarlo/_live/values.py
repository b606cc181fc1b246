"""Writes any value as an expression. Types are matched exactly, since a subclass may differ."""

from __future__ import annotations

import array
import builtins
import collections
import enum
import functools
import math
import pickle
import random
import sys
from collections.abc import Collection
from types import FunctionType, ModuleType
from typing import Any

from .._origins import (
    is_genuine,
    is_users_class,
    is_users_function,
    is_users_module,
    name_of,
    owner_of,
)
from .classes import ClassText, write_object
from .functions import write_function
from .script import MISSING, Script
from .source import Uncarried

# Where a function that stands alone may have been imported from.
_LIBRARIES = [
    "random",
    "math",
    "montecarlo",
    "numpy.random",
    "numpy",
    "numpy.linalg",
    "scipy.stats",
    "statistics",
    "collections",
    "itertools",
    "functools",
    "operator",
    "heapq",
    "bisect",
    "copy",
    "dataclasses",
    "enum",
    "abc",
    "time",
    "logging",
    "tqdm",
    "tqdm.auto",
    "tqdm.notebook",
]
# The modules that a model can pass around as values.
_MODULES_AS_VALUES = ("random", "math", "numpy.random")

# From this many numbers on, a list goes beside the source and not into it.
_FEWEST_PACKED = 64
_MOST_NUMBERS = 4_000_000
_MOST_OBJECTS = 50_000
_PACKINGS = {float: ("d", "floats"), int: ("q", "integers"), bool: ("B", "booleans")}

_CACHE = type(functools.cache(abs))


def scalar(value: Any) -> str | None:
    """The text of `None`, a boolean, a number or a string."""
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if kind is int and not -(2**63) < value < 2**63:
        raise Uncarried("an integer past 64 bits")
    if kind is str and not value.isascii() and any("\ud800" <= it <= "\udfff" for it in value):
        raise Uncarried("a string that is not valid Unicode")
    return repr(value) if value is None or kind in (bool, int, float, str) else None


def bracketed(kind: type, items: list[str]) -> str:
    text = ", ".join(items)
    if kind is tuple:
        return f"({text},)" if len(items) == 1 else f"({text})"
    return f"[{text}]" if kind is list else f"{{{text}}}"


class Writer:
    def __init__(self) -> None:
        self.script = Script()
        # Why each variable that was left out could not be written.
        self.uncarried: list[str] = []

    def write_variables(self) -> None:
        """A variable that cannot be written is imported from a module that does not exist. So the
        engine refuses it, with the line that uses it, only if a trial can come to that line."""
        script = self.script
        while script.waiting:
            name, value = script.waiting.popleft()
            try:
                with script.all_or_nothing():
                    text = self.expression(value)
                    if text != name:
                        script.add(f"{name} = {text}")
            except Uncarried as reason:
                script.add(f"from _uncarried_{len(self.uncarried)} import {name}")
                self.uncarried.append(reason.about(f"`{name}`", value))
        script.check()

    def expression(self, value: Any) -> str:
        try:
            return self._expression(value)
        except Uncarried as reason:
            reason.culprit = reason.culprit or id(value)
            raise

    def _expression(self, value: Any) -> str:
        text = scalar(value)
        if text is not None:
            return text
        if id(value) in self.script.written:
            return self.script.written[id(value)][1]
        if value is MISSING:
            raise Uncarried("not defined")
        if len(self.script.written) > _MOST_OBJECTS:
            raise Uncarried("too large to compile")
        kind = type(value)
        if kind is FunctionType and is_users_function(value):
            return write_function(self, value)
        if isinstance(value, type) and is_users_class(value):
            return ClassText(self, value).write()
        if is_users_class(kind):
            return write_object(self, value)
        if kind is ModuleType:
            return self._module_as_value(value)
        text = self._container(value) or self._of_numpy(value) or self._of_standard_library(value)
        if text is not None:
            return self.script.remember(value, self.script.container(text))
        return self._member_of_library(value)

    def in_class(self, value: Any) -> str:
        """An expression whose meaning no member of a class can change."""
        text = self.expression(value)
        return text if text == scalar(value) and "(" not in text[:6] else self.script.named(text)

    def module(self, module: ModuleType, wanted: str) -> str:
        key = (id(module), wanted)
        if key not in self.script.modules:
            name = self.script.modules[key] = self.script.name_for(wanted, module)
            self.script.add(f"import {module.__name__} as {name}")
        return self.script.modules[key]

    def imported(self, module: str, member: str) -> str:
        value = getattr(__import__(module, fromlist=[member]), member)
        if id(value) not in self.script.written:
            name = self.script.remember(value, self.script.name_for(member, value))
            self.script.add(f"from {module} import {member} as {name}")
        return self.script.written[id(value)][1]

    def _module_as_value(self, module: ModuleType) -> str:
        if is_users_module(module) or module.__name__ not in _MODULES_AS_VALUES:
            raise Uncarried(f"the module `{module.__name__}`, used as a value")
        for name in getattr(module, "__all__", vars(module)):
            value = getattr(module, name)
            if not name.startswith("_") and not is_genuine(module, name, value):
                raise Uncarried(f"the module `{module.__name__}`, whose `{name}` is patched")
        return self.module(module, module.__name__.replace(".", "_"))

    def _member_of_library(self, value: Any) -> str:
        name = str(name_of(value))
        for path in ["builtins", *_LIBRARIES]:
            module = sys.modules.get(path)
            if module and vars(module).get(name) is value and is_genuine(module, name, value):
                return name if module is builtins else self.imported(path, name)
        holder = getattr(value, "__self__", None)
        if holder is not None and not isinstance(holder, ModuleType):
            return self._method(value, holder, name)
        if hasattr(value, "py_func") and owner_of(type(value)) == "numba":
            return self.expression(value.py_func)
        if callable(value) and hasattr(value, "__name__"):
            raise Uncarried(f"`{name}` of `{owner_of(value)}`")
        kind, owner = type(value).__name__, owner_of(type(value))
        hint = "; `.to_numpy()` gives an array, which compiles" if owner == "pandas" else ""
        raise Uncarried(f"a `{kind}`" + f" of {owner}" * (owner != "builtins") + hint)

    def _method(self, method: Any, holder: Any, name: str) -> str:
        if getattr(holder, name, None) != method:
            raise Uncarried("a method that its object no longer has")
        return self.script.remember(method, self.script.named(f"{self.expression(holder)}.{name}"))

    def _container(self, value: Any) -> str | None:
        kind = type(value)
        if kind in (list, tuple):
            packed = self._packed(value)
            if packed is not None:
                return packed if kind is list else f"tuple({packed})"
            return bracketed(kind, [self.expression(item) for item in value])
        if kind is dict:
            return self._entries(value)
        if kind in (set, frozenset):
            return f"{kind.__name__}({bracketed(list, self._in_order(value))})"
        if kind in (range, slice):
            parts = map(self.expression, (value.start, value.stop, value.step))
            return f"{kind.__name__}({', '.join(parts)})"
        return "object()" if kind is object else None

    def _entries(self, entries: dict[Any, Any]) -> str:
        pairs = [f"{self.expression(key)}: {self.expression(it)}" for key, it in entries.items()]
        return bracketed(dict, pairs)

    def _in_order(self, items: Collection[Any]) -> list[str]:
        """A set's own order changes from one process to the next, and a result must not."""

        def is_orderly(item: Any) -> bool:
            if type(item) is tuple:
                return all(map(is_orderly, item))
            return scalar(item) is not None or isinstance(item, enum.Enum)

        if not all(map(is_orderly, items)):
            raise Uncarried("a set of objects")
        return [self.expression(item) for item in sorted(items, key=repr)]

    def _packed(self, items: Collection[Any]) -> str | None:
        kinds = set(map(type, items)) if len(items) >= _FEWEST_PACKED else ()
        np = sys.modules.get("numpy")
        if np is not None and kinds in ({np.float64}, {np.int64}):
            return f"list({self._array(np, np.array(items))})"
        if len(kinds) != 1 or (packing := _PACKINGS.get(next(iter(kinds)))) is None:
            return None
        try:
            return self._data(packing[1], array.array(packing[0], items).tobytes(), len(items))
        except OverflowError:
            raise Uncarried("an integer past 64 bits") from None

    def _data(self, kind: str, packed: bytes, count: int) -> str:
        if count > _MOST_NUMBERS:
            raise Uncarried(f"over {_MOST_NUMBERS:,} numbers")
        name = self.script.new_name("_data")
        self.script.data.append((name, kind, packed))
        return name

    def _of_numpy(self, value: Any) -> str | None:
        kind, np = type(value), sys.modules.get("numpy")
        if np is None or owner_of(kind) not in ("numpy", "scipy"):
            return None
        if kind in (np.float64, np.int64, np.bool_):
            maker = self.imported("numpy", "bool_" if kind is np.bool_ else kind.__name__)
            return f"{maker}({self.expression(value.item())})"
        if kind is np.ndarray:
            return self._array(np, value)
        if kind is np.random.Generator:
            self._note_generator(value.bit_generator.state)
            return f"{self.imported('numpy.random', 'default_rng')}()"
        if kind is np.random.RandomState:
            self._note_generator(value.get_state(legacy=False))
            return f"{self.imported('numpy.random', 'RandomState')}()"
        if kind.__name__ in ("rv_continuous_frozen", "rv_discrete_frozen"):
            family = getattr(sys.modules["scipy.stats"], str(value.dist.name), None)
            is_patched = any(hasattr(kind, key) for key in vars(value))
            if type(family) is type(value.dist) and not is_patched:
                if value.random_state is not np.random.mtrand._rand:
                    # This refuses a generator in the same state as another.
                    self.expression(value.random_state)
                return f"{self.expression(family)}({self._arguments(value.args, value.kwds)})"
        return None

    def _array(self, np: Any, value: Any) -> str:
        item = {np.dtype(it): it for it in (float, np.int64, bool)}.get(value.dtype)
        if value.ndim not in (1, 2) or item is None and value.dtype.kind != "U" or not value.size:
            raise Uncarried(f"an array of {value.dtype} with the shape {value.shape}")
        for other in self.script.arrays:
            if np.may_share_memory(value, other) and np.shares_memory(value, other):
                raise Uncarried("an array that shares its items with another")
        self.script.arrays.append(value)
        # The order in memory decides how sums are rounded, and whether `ravel` copies.
        is_transposed = value.flags.f_contiguous and not value.flags.c_contiguous
        rows = value.T if is_transposed else value
        if item is None or value.size < _FEWEST_PACKED:
            items = bracketed(list, [self.expression(it) for it in rows.ravel().tolist()])
        else:
            kind = _PACKINGS[int if item is np.int64 else item][1]
            items = self._data(kind, rows.tobytes(), value.size)
        text = f"{self.imported('numpy', 'array')}({items})"
        if value.ndim == 2:
            text += f".reshape{rows.shape}.copy()" + ".T" * is_transposed
        return text

    def _of_standard_library(self, value: Any) -> str | None:
        kind = type(value)
        if kind is random.Random and vars(value).keys() <= {"gauss_next"}:
            self._note_generator(value.getstate())
            return f"{self.imported('random', 'Random')}()"
        if kind in (collections.Counter, collections.OrderedDict) and not vars(value):
            return f"{self.expression(kind)}({self._entries(value)})"
        if kind is collections.defaultdict:
            factory = self.expression(value.default_factory)
            return f"{self.expression(kind)}({factory}, {self._entries(value)})"
        if kind is collections.deque:
            return f"{self.expression(kind)}({self.expression(list(value))}, {value.maxlen})"
        if kind is functools.partial:
            arguments = self._arguments((value.func, *value.args), value.keywords)
            return f"{self.expression(kind)}({arguments})"
        if kind is _CACHE:
            cache = self.imported("functools", "lru_cache")
            options = self._arguments((), value.cache_parameters())
            return f"{cache}({options})({self.expression(value.__wrapped__)})"
        if (kind.__module__, kind.__name__) == ("statistics", "NormalDist"):
            return f"{self.expression(kind)}({self._arguments((value.mean, value.stdev), {})})"
        if kind.__module__ == "logging" and kind.__name__ in ("Logger", "RootLogger"):
            return f"{self.imported('logging', 'getLogger')}()"
        return None

    def _arguments(self, values: tuple[Any, ...], by_name: dict[str, Any]) -> str:
        named = [f"{key}={self.expression(value)}" for key, value in by_name.items()]
        if not all(key.isidentifier() for key in by_name):
            raise Uncarried("a call with a keyword that is no name")
        return ", ".join([*map(self.expression, values), *named])

    def _note_generator(self, state: object) -> None:
        """The engine's generators are independent, and two in the same state are not."""
        packed = pickle.dumps(state)
        if packed in self.script.generator_states:
            raise Uncarried("a generator in the same state as another")
        self.script.generator_states.append(packed)
