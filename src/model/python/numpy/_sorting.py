"""Sorts along an axis. Equal items keep their order, whichever `kind` is asked for."""

from typing import Any

from ._conversion import array_of
from ._layout import INT, Layout
from ._reductions import transformed
from ._types import Items


def check_kind(kind: str | None) -> None:
    if kind not in (None, "quicksort", "mergesort", "heapsort", "stable"):
        raise ValueError("there is no such kind of sort")


def sort(a: Any, axis: Any = -1, kind: str | None = None) -> Layout:
    check_kind(kind)
    values = array_of(a)
    return transformed(sorted, values, axis, values._kind)


def argsort(a: Any, axis: Any = -1, kind: str | None = None) -> Layout:
    def order(line: Items) -> list[int]:
        return sorted(range(len(line)), key=lambda place: line[place])

    check_kind(kind)
    return transformed(order, array_of(a), axis, INT)
