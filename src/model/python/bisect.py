"""Searching and extending a sorted list."""

from collections.abc import Callable, Sequence
from typing import Any

_Key = Callable[[Any], Any] | None


def _end(items: Sequence[Any], lo: int, hi: int | None) -> int:
    if lo < 0:
        raise ValueError("lo must be non-negative")
    return len(items) if hi is None or hi == -1 else hi


def bisect_left(
    a: Sequence[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None
) -> int:
    end = _end(a, lo, hi)
    while lo < end:
        middle = (lo + end) // 2
        is_before = (a[middle] if key is None else key(a[middle])) < x
        lo, end = (middle + 1, end) if is_before else (lo, middle)
    return lo


def bisect_right(
    a: Sequence[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None
) -> int:
    end = _end(a, lo, hi)
    while lo < end:
        middle = (lo + end) // 2
        is_after = x < (a[middle] if key is None else key(a[middle]))
        lo, end = (lo, middle) if is_after else (middle + 1, end)
    return lo


def insort_left(
    a: list[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None
) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(
    a: list[Any], x: Any, lo: int = 0, hi: int | None = None, *, key: _Key = None
) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect = bisect_right
insort = insort_right
