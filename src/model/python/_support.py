"""The built-in functions that only libraries use."""

import builtins
from collections.abc import Callable
from typing import Any, NoReturn


def refuse(message: str, advice: str) -> NoReturn:
    """Fails in a way that no `except` catches, for what CPython has and a model lacks."""
    raise builtins.__unsupported__(message, advice)  # type: ignore[attr-defined]


address: Callable[[object], int] = builtins.__address__  # type: ignore[attr-defined]
attributes: Callable[[object], dict[str, Any]] = builtins.__attributes__  # type: ignore[attr-defined]
defines: Callable[[type, str], bool] = builtins.__defines__  # type: ignore[attr-defined]
is_object: Callable[[object], bool] = builtins.__is_object__  # type: ignore[attr-defined]
Function: type = builtins.__function__  # type: ignore[attr-defined]
NumpyBool: type = builtins.__bool8__  # type: ignore[attr-defined]
NumpyInt: type = builtins.__int64__  # type: ignore[attr-defined]


class Missing:
    """The class itself stands for an argument that was left out."""
