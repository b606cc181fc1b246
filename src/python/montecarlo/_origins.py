"""Tells the user's own code from that of libraries, and a library's own members from patches."""

import dis
import functools
import importlib.util
import math
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep

_CONSTANTS = {"pi": math.pi, "e": math.e, "tau": math.tau, "inf": math.inf, "newaxis": None}

# Members whose `__name__` is not the name that they go by.
_ALIASES = {
    "abs": "absolute",
    "around": "round",
    "bisect": "bisect_right",
    "bool_": "bool",
    "insort": "insort_right",
    "mod": "remainder",
    "tqdm": "tqdm_asyncio",
}


def package_of(module_name: object) -> str:
    return str(module_name).partition(".")[0]


def is_library_path(path: str) -> bool:
    return path.startswith(_STANDARD_LIBRARY) or "site-packages" in path or "dist-packages" in path


def is_users_module(module: ModuleType) -> bool:
    """Whether it is neither part of Python nor installed."""
    package = package_of(vars(module).get("__name__"))
    if package in ("__main__", "montecarlo"):
        return package == "__main__"
    names = vars(sys.modules.get(package) or module)
    path = names.get("__file__") or next(iter(names.get("__path__", ())), None)
    if path is None:
        return package not in sys.stdlib_module_names
    return not is_library_path(path)


def is_library_name(module_name: str) -> bool:
    """The same question the other way round, for a module that may not be imported yet."""
    package = package_of(module_name)
    if package in sys.modules:
        return not is_users_module(sys.modules[package])
    spec = importlib.util.find_spec(package) if package else None
    return (
        spec is None or spec.origin in ("built-in", "frozen") or is_library_path(spec.origin or "")
    )


def is_users_function(function: FunctionType) -> bool:
    module = sys.modules.get(function.__globals__.get("__name__", ""))
    return module is None or vars(module) is not function.__globals__ or is_users_module(module)


def is_users_class(kind: type) -> bool:
    module = sys.modules.get(kind.__module__)
    return module is None or is_users_module(module)


def owner_of(value: Any) -> str:
    """The package whose code a function or an object has, whatever `functools.wraps` says."""
    holder = getattr(value, "__self__", None)
    if isinstance(value, FunctionType):
        module = value.__globals__.get("__name__")
    elif holder is not None and not isinstance(holder, ModuleType):
        module = type(holder).__module__
    elif isinstance(value, type) or package_of(type(value).__module__) != "unittest":
        module = getattr(value, "__module__", None) or type(value).__module__
    else:
        module = "unittest"
    return package_of(module).lstrip("_")


def name_of(value: Any) -> object:
    # SciPy's distributions are objects.
    is_distribution = package_of(type(value).__module__) == "scipy"
    return getattr(value, "name" if is_distribution else "__name__", None)


def is_genuine(module: ModuleType, name: str, value: Any) -> bool:
    """Whether a library's member is surely the one that it came with."""
    if value is None or isinstance(value, float):
        return repr(value) == "nan" if name == "nan" else _CONSTANTS.get(name, "") == value
    return (
        callable(value)
        and name_of(value) in (name, _ALIASES.get(name, name))
        and owner_of(value) == package_of(module.__name__)
    )


def builtins_of(function: Any) -> dict[str, Any]:
    names: dict[str, Any] = function.__builtins__
    return names


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """The code itself, and that of all functions, classes and comprehensions in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


@functools.lru_cache(maxsize=1024)
def names_by_operation(code: CodeType) -> dict[str, frozenset[str]]:
    """The names that each kind of instruction, such as `LOAD_GLOBAL`, takes in nested code."""
    names: dict[str, set[str]] = {}
    for inner in nested_code(code):
        for instruction in dis.get_instructions(inner):
            if isinstance(instruction.argval, str):
                names.setdefault(instruction.opname, set()).add(instruction.argval)
    return {operation: frozenset(found) for operation, found in names.items()}


def names_in(code: CodeType, *operations: str) -> frozenset[str]:
    names = names_by_operation(code)
    return frozenset().union(*(names.get(operation, ()) for operation in operations))


def global_names(code: CodeType) -> frozenset[str]:
    return names_in(code, "LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL", "DELETE_GLOBAL")


def imported_names(function: FunctionType) -> set[str]:
    """The full names of the modules that its `import` statements may need."""
    found: set[str] = set()
    if not names_by_operation(function.__code__).keys() & {"IMPORT_NAME"}:
        return found
    for code in nested_code(function.__code__):
        steps = [it for it in dis.get_instructions(code) if it.opname != "EXTENDED_ARG"]
        for level, members, step in zip(steps, steps[1:], steps[2:]):
            if step.opname == "IMPORT_NAME":
                name = absolute_name(step.argval, level.argval, function.__globals__)
                parts = name.split(".")
                found.update(".".join(parts[: end + 1]) for end in range(len(parts)))
                found.update(f"{name}.{member}" for member in members.argval or ())
    return found


def absolute_name(name: str, level: int, namespace: dict[str, Any]) -> str:
    package = namespace.get("__package__") if level else None
    return importlib.util.resolve_name("." * level + name, package) if package else name
