"""Iterators. A public function checks and copies its arguments at once, as CPython's does."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ._support import Missing

_Key = Callable[[Any], Any] | None
_Tuples = Iterator[tuple[Any, ...]]


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def cycle(iterable: Iterable[Any], /) -> Iterator[Any]:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while len(seen) > 0:
        yield from seen


def repeat(object: Any, times: int | None = None) -> Iterator[Any]:
    if times is None:
        while True:
            yield object
    else:
        for _ in range(times):
            yield object


def accumulate(
    iterable: Iterable[Any], func: Callable[[Any, Any], Any] | None = None, *, initial: Any = None
) -> Iterator[Any]:
    has_begun = initial is not None
    if has_begun:
        total = initial
        yield total
    for item in iterable:
        if not has_begun:
            total = item
        elif func is None:
            total = total + item
        else:
            total = func(total, item)
        has_begun = True
        yield total


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return _chain__from_iterable(iterables)


def _chain__from_iterable(iterables: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, is_wanted in zip(data, selectors) if is_wanted)


def dropwhile(test: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    has_begun = False
    for item in iterable:
        if has_begun or not test(item):
            has_begun = True
            yield item


def takewhile(test: Callable[[Any], Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    for item in iterable:
        if not test(item):
            break
        yield item


def filterfalse(test: _Key, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in iterable if not (item if test is None else test(item)))


def starmap(function: Callable[..., Any], iterable: Iterable[Any], /) -> Iterator[Any]:
    return (function(*arguments) for arguments in iterable)


def pairwise(iterable: Iterable[Any], /) -> Iterator[tuple[Any, Any]]:
    held: list[Any] = []
    for item in iterable:
        if len(held) > 0:
            yield held.pop(), item
        held.append(item)


def islice(iterable: Iterable[Any], first: int | None, /, *rest: int | None) -> Iterator[Any]:
    if len(rest) > 2:
        raise TypeError("islice expected at most 4 arguments")
    start = 0 if len(rest) == 0 or first is None else first
    stop = first if len(rest) == 0 else rest[0]
    step = 1 if len(rest) < 2 or rest[1] is None else rest[1]
    for bound in (start, step - 1, 0 if stop is None else stop):
        if isinstance(bound, float) or bound < 0:
            raise ValueError("islice() takes whole numbers from 0, and a step from 1")
    return _sliced(iterable, start, stop, step)


def _sliced(iterable: Iterable[Any], start: int, stop: int | None, step: int) -> Iterator[Any]:
    if start == 0 and stop == 0:
        return
    for place, item in enumerate(iterable):
        if place >= start and (place - start) % step == 0:
            yield item
        if stop is not None and place + 1 >= max(start, stop):
            break


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> _Tuples:
    sources = [iter(iterable) for iterable in iterables]
    while True:
        items = [next(source, Missing) for source in sources]
        if all(item is Missing for item in items):
            break
        yield tuple([fillvalue if item is Missing else item for item in items])


def tee(iterable: Iterable[Any], n: int = 2, /) -> tuple[Iterator[Any], ...]:
    if n < 0:
        raise ValueError("n must be >= 0")
    source = iter(iterable)
    seen: list[Any] = []
    return tuple([_replayed(source, seen) for _ in range(n)])


def _replayed(source: Iterator[Any], seen: list[Any]) -> Iterator[Any]:
    for place in count():
        if place == len(seen):
            seen.append(next(source, Missing))
        if seen[place] is Missing:
            break
        yield seen[place]


def groupby(iterable: Iterable[Any], key: _Key = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    if isinstance(iterable, (list, tuple, str)):
        return _runs(iterable, key)
    return _Groups(iter(iterable), key).all()


def _runs(items: Sequence[Any], key: _Key) -> Iterator[tuple[Any, Iterator[Any]]]:
    """A sequence can be read ahead, which is far faster."""
    keys = [item if key is None else key(item) for item in items]
    # The start of the only group that may still be read.
    current = [0]
    for end in range(1, len(keys) + 1):
        start = current[0]
        if end == len(keys) or keys[start] != keys[end]:
            yield keys[start], _run(items, start, end, current)
            current[0] = end


def _run(items: Sequence[Any], start: int, end: int, current: list[int]) -> Iterator[Any]:
    for place in range(start, end):
        if current[0] != start:
            break
        yield items[place]


class _Groups:
    def __init__(self, source: Iterator[Any], key: _Key) -> None:
        self.source = source
        self.key = key
        self.number = 0
        # The item that has been read but not given out, after its key.
        self.held: list[tuple[Any, Any]] = []

    def has_item(self) -> bool:
        if len(self.held) == 0:
            for item in self.source:
                self.held.append((item if self.key is None else self.key(item), item))
                break
        return len(self.held) > 0

    def all(self) -> Iterator[tuple[Any, Iterator[Any]]]:
        while self.has_item():
            key = self.held[0][0]
            yield key, self.group(key, self.number)
            self.number += 1
            while self.has_item() and key == self.held[0][0]:
                self.held.pop()

    def group(self, key: Any, number: int) -> Iterator[Any]:
        while self.number == number and self.has_item() and key == self.held[0][0]:
            yield self.held.pop()[1]


def product(*iterables: Iterable[Any], repeat: int = 1) -> _Tuples:
    if repeat < 0:
        raise ValueError("repeat argument cannot be negative")
    return _products(tuple([list(iterable) for iterable in iterables]) * repeat)


def _products(pools: tuple[list[Any], ...]) -> _Tuples:
    # Each tuple is its number, written with one digit for each pool.
    units = [1] * (len(pools) + 1)
    for place in range(len(pools) - 1, -1, -1):
        units[place] = units[place + 1] * len(pools[place])
    for number in range(units[0]):
        yield tuple([pool[number // units[at + 1] % len(pool)] for at, pool in enumerate(pools)])


def _length(r: int) -> int:
    if r < 0:
        raise ValueError("r must be non-negative")
    return r


def combinations(iterable: Iterable[Any], r: int) -> _Tuples:
    return _rising(list(iterable), _length(r), 1)


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> _Tuples:
    return _rising(list(iterable), _length(r), 0)


def _rising(pool: list[Any], length: int, gap: int) -> _Tuples:
    """The picks whose places each lie at least `gap` after the one before."""
    # Less the gaps, the places never fall, and go up to this.
    top = len(pool) - 1 - gap * (length - 1)
    levels = [0] * length
    has_more = top >= 0 or length == 0
    while has_more:
        yield tuple([pool[levels[at] + gap * at] for at in range(length)])
        moving = sum([level < top for level in levels]) - 1
        has_more = moving >= 0
        if has_more:
            level = levels[moving] + 1
            for at in range(moving, length):
                levels[at] = level


def permutations(iterable: Iterable[Any], r: int | None = None) -> _Tuples:
    pool = list(iterable)
    return _arranged(pool, len(pool) if r is None else _length(r))


def _arranged(pool: list[Any], length: int) -> _Tuples:
    # Each digit picks one of the items that the digits before it have left.
    digits = [0] * length
    has_more = length <= len(pool)
    while has_more:
        left = list(pool)
        yield tuple([left.pop(digits[at]) for at in range(length)])
        has_more = False
        for at in range(length - 1, -1, -1):
            digits[at] = (digits[at] + 1) % (len(pool) - at)
            if digits[at] > 0:
                has_more = True
                break
