"""Heaps in lists. Items are compared in CPython's order, so ties fall as they do there."""

from collections.abc import Callable, Iterable
from typing import Any

_Key = Callable[[Any], Any] | None


def _rise(heap: list[Any], item: Any, place: int, top: int) -> None:
    """Stores the item at this place, or as far up towards `top` as it belongs."""
    while place > top:
        above = (place - 1) // 2
        parent = heap[above]
        if not item < parent:
            break
        heap[place] = parent
        place = above
    heap[place] = item


def _settle(heap: list[Any], item: Any, top: int) -> None:
    """Moves the gap at `top` down to a leaf, along the lesser children, and fills it."""
    size = len(heap)
    gap = top
    while gap < size // 2:
        child = 2 * gap + 1
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[gap] = heap[child]
        gap = child
    _rise(heap, item, gap, top)


def heappush(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, item, len(heap) - 1, 0)


def heappop(heap: list[Any], /) -> Any:
    if len(heap) == 0:
        raise IndexError("index out of range")
    least = heap[0]
    last = heap.pop()
    if len(heap) > 0:
        _settle(heap, last, 0)
    return least


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    if len(heap) == 0:
        raise IndexError("index out of range")
    least = heap[0]
    _settle(heap, item, 0)
    return least


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    if len(heap) > 0 and heap[0] < item:
        return heapreplace(heap, item)
    return item


def heapify(heap: list[Any], /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _settle(heap, heap[top], top)


def nsmallest(n: int, iterable: Iterable[Any], key: _Key = None) -> list[Any]:
    return sorted(iterable, key=key)[:n] if n > 0 else []


def nlargest(n: int, iterable: Iterable[Any], key: _Key = None) -> list[Any]:
    return sorted(iterable, key=key, reverse=True)[:n] if n > 0 else []
