"""The operators as functions."""

import builtins
from collections.abc import Callable
from typing import Any


def lt(a: Any, b: Any, /) -> Any:
    return a < b


def le(a: Any, b: Any, /) -> Any:
    return a <= b


def eq(a: Any, b: Any, /) -> Any:
    return a == b


def ne(a: Any, b: Any, /) -> Any:
    return a != b


def ge(a: Any, b: Any, /) -> Any:
    return a >= b


def gt(a: Any, b: Any, /) -> Any:
    return a > b


def is_(a: Any, b: Any, /) -> Any:
    return a is b


def is_not(a: Any, b: Any, /) -> Any:
    return a is not b


def add(a: Any, b: Any, /) -> Any:
    return a + b


def sub(a: Any, b: Any, /) -> Any:
    return a - b


def mul(a: Any, b: Any, /) -> Any:
    return a * b


def truediv(a: Any, b: Any, /) -> Any:
    return a / b


def floordiv(a: Any, b: Any, /) -> Any:
    return a // b


def mod(a: Any, b: Any, /) -> Any:
    return a % b


def pow(a: Any, b: Any, /) -> Any:
    return a**b


def matmul(a: Any, b: Any, /) -> Any:
    return a @ b


def lshift(a: Any, b: Any, /) -> Any:
    return a << b


def rshift(a: Any, b: Any, /) -> Any:
    return a >> b


def and_(a: Any, b: Any, /) -> Any:
    return a & b


def or_(a: Any, b: Any, /) -> Any:
    return a | b


def xor(a: Any, b: Any, /) -> Any:
    return a ^ b


def iadd(a: Any, b: Any, /) -> Any:
    a += b
    return a


def isub(a: Any, b: Any, /) -> Any:
    a -= b
    return a


def imul(a: Any, b: Any, /) -> Any:
    a *= b
    return a


def neg(a: Any, /) -> Any:
    return -a


def pos(a: Any, /) -> Any:
    return +a


def invert(a: Any, /) -> Any:
    return ~a


def not_(a: Any, /) -> Any:
    return not a


def truth(a: Any, /) -> Any:
    return bool(a)


def contains(a: Any, b: Any, /) -> Any:
    return b in a


def countOf(a: Any, b: Any, /) -> Any:
    return list(a).count(b)


def getitem(a: Any, b: Any, /) -> Any:
    return a[b]


def setitem(a: Any, b: Any, c: Any, /) -> None:
    a[b] = c


abs = builtins.abs
concat = add


def itemgetter(key: Any, /, *more: Any) -> Callable[[Any], Any]:
    if len(more) == 0:
        return lambda holder: holder[key]
    return lambda holder: tuple([holder[own] for own in (key, *more)])


def _follow(holder: Any, path: tuple[str, ...]) -> Any:
    for name in path:
        holder = getattr(holder, name)
    return holder


def attrgetter(name: str, /, *more: str) -> Callable[[Any], Any]:
    paths = tuple([tuple(own.split(".")) for own in (name, *more)])
    if len(more) == 0:
        return lambda holder: _follow(holder, paths[0])
    return lambda holder: tuple([_follow(holder, path) for path in paths])


def methodcaller(name: str, /, *arguments: Any, **named: Any) -> Callable[[Any], Any]:
    # The set-up knows by this name that the function may change its argument.
    def methodcaller(holder: Any) -> Any:
        return getattr(holder, name)(*arguments, **named)

    return methodcaller
