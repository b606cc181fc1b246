"""Shallow and deep copies."""

from typing import Any

from ._support import Function, address, attributes, defines, is_object, refuse


def _is_fixed(value: Any) -> bool:
    return value is None or isinstance(value, (int, float, str))


def _is_flat(value: Any) -> bool:
    """Whether nothing in it can change."""
    if isinstance(value, tuple) and not is_object(value):
        return all([_is_fixed(item) for item in value])
    return _is_fixed(value)


def _blank(value: Any) -> Any:
    for name in ("__reduce__", "__reduce_ex__", "__getstate__", "__setstate__"):
        if defines(type(value), name):
            refuse(
                f"an object with `{name}` cannot be copied", "define `__copy__` or `__deepcopy__`"
            )
    return object.__new__(type(value))


def _check_is_kept(value: Any) -> None:
    if not (_is_fixed(value) or callable(value) or isinstance(value, (tuple, range))):
        refuse("this kind of value cannot be copied in a model", "make a list of it first")


def copy(x: Any) -> Any:
    if not is_object(x):
        if isinstance(x, (list, dict, set)):
            return x.copy()
        _check_is_kept(x)
        return x
    if defines(type(x), "__copy__"):
        return x.__copy__()
    made = _blank(x)
    for name, field in attributes(x).items():
        # That name holds the items of a Counter, a deque or a subclass of list.
        object.__setattr__(made, name, field.copy() if name == "_stored_" else field)
    return made


def deepcopy(x: Any, memo: dict[int, Any] | None = None) -> Any:
    if (
        memo is None
        and isinstance(x, list)
        and not is_object(x)
        and all([_is_flat(item) for item in x])
    ):
        return list(x)
    return _deep(x, {} if memo is None else memo)


def _deep(value: Any, memo: dict[int, Any]) -> Any:
    if _is_flat(value):
        return value
    key = address(value)
    # Only built-in functions and types have no address.
    if key == 0:
        return value
    if key in memo:
        return memo[key]
    # Holding the original keeps its address from being used again.
    memo[~key] = value
    if is_object(value):
        if defines(type(value), "__deepcopy__"):
            memo[key] = value.__deepcopy__(memo)
        else:
            memo[key] = _blank(value)
            for name, field in attributes(value).items():
                object.__setattr__(memo[key], name, _deep(field, memo))
    elif isinstance(value, list):
        memo[key] = []
        memo[key].extend([_deep(item, memo) for item in value])
    elif isinstance(value, dict):
        memo[key] = {}
        memo[key].update([(_deep(own, memo), _deep(item, memo)) for own, item in value.items()])
    elif isinstance(value, (tuple, set)):
        memo.setdefault(key, type(value)([_deep(item, memo) for item in value]))
    else:
        # A copy of a method would be bound to a copy of its object.
        if callable(value) and not isinstance(value, (Function, type)):
            refuse("a method cannot be copied with its object in a model", "store its name instead")
        _check_is_kept(value)
        memo[key] = value
    return memo[key]
