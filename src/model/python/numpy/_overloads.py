"""What the built-in functions of single numbers do with arrays. Each is first given that built-in."""

from typing import Any

import _arrays

from . import _elementwise
from ._elementwise import real
from ._operators import absolute


def abs(_: Any, x: Any) -> Any:
    return absolute(x)


def cos(_: Any, x: Any) -> Any:
    return real(_arrays.cos, x)


def exp(_: Any, x: Any) -> Any:
    return real(_arrays.exp, x)


def log(_: Any, x: Any) -> Any:
    return real(_arrays.log, x)


def sin(_: Any, x: Any) -> Any:
    return real(_arrays.sin, x)


def sqrt(_: Any, x: Any) -> Any:
    return real(_arrays.sqrt, x)


def maximum(_: Any, x1: Any, x2: Any) -> Any:
    return _elementwise.maximum(x1, x2)


def minimum(_: Any, x1: Any, x2: Any) -> Any:
    return _elementwise.minimum(x1, x2)
