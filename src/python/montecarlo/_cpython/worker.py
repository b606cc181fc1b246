"""Plays trials on a copy of a model, and watches for state that passes from one to the next.

A worker plays its trials in a row on one copy. That is sound only if each gives what it would
give on a fresh copy, so once the copy has changed, some are played again to compare.
"""

from __future__ import annotations

import io
import random
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from time import perf_counter
from types import FrameType
from typing import Any

from . import generators
from .copies import Copy
from .packing import digest
from .results import Failure, Form, form_of, has_unseen_parts, plain, scalars

_PROBE_TRIALS = 3_000
_PROBE_SECONDS = 0.05
_WATCHED_TRIALS = 200
# For a result, or a part of one, that is nearly always None.
_LONGEST_PROBE_SECONDS = 2.0
# The shares of a run's time for reading the state, and for playing trials again once it changed.
_READING_SHARE = 0.01
_REPLAYING_SHARE = 0.05
_SEEDING_NAMES = frozenset(["seed", "default_rng", "Random", "RandomState", "random_state"])


@dataclass
class Carried:
    """A trial's result depended on what earlier ones left in these variables."""

    names: list[str]


@dataclass
class Probed:
    """What a few trials show of a row. They are the same for every seed."""

    form: Form
    # Whether its trials give the same results when they are played again.
    repeats: bool
    changes_state: bool
    # Whether it sets a seed of its own, and all trials were alike.
    seeds_itself: bool
    has_amounts: bool
    # Whether each trial needs a fresh copy, because it shuffles a list in place.
    shuffles: bool = False
    carried: Carried | None = None


class Session:
    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self.copy = Copy(packed)
        self.state = self.read_state()
        self.has_changed = False
        # The seconds that checks may take now.
        self.for_reading = self.for_replaying = 0.0
        # The least and the greatest value so far of each output of each row.
        self.extremes: dict[tuple[int, int], tuple[Any, Any]] = {}
        self.suspects: list[tuple[int, int, int, Any]] = []

    def read_state(self) -> str | None:
        try:
            return digest(self.copy.calls)
        except Exception:  # noqa: BLE001
            return None

    def look_for_changes(self) -> bool:
        self.has_changed = self.has_changed or self.state is None or self.read_state() != self.state
        return self.has_changed

    def in_a_row(
        self, copy: Copy, row: int, seed: int, trials: range, seconds: float = 1e99
    ) -> list[Any]:
        """Ends early after a failure, or once the time is up."""
        installed = generators.in_packages(copy.packages)
        shared = list(generators.global_generators().values())
        seed_trial, call = copy.seeding(installed).for_seed(seed), copy.calls[row]
        results: list[Any] = []
        end = perf_counter() + seconds
        with generators.borrowed(shared + installed), copy.patched():
            try:
                for trial in trials:
                    seed_trial(trial)
                    results.append(plain(call()))
                    if perf_counter() > end:
                        break
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # noqa: BLE001
                results.append(Failure(error))
        # A trial has imported generators, which were not seeded then.
        count = len(generators.global_generators()) + len(generators.in_packages(copy.packages))
        if count > len(shared) + len(installed):
            return self.in_a_row(copy, row, seed, trials, seconds)
        return results

    def afresh(self, row: int, seed: int, trial: int) -> Any:
        return self.in_a_row(Copy(self.packed), row, seed, range(trial, trial + 1))[0]

    def play(
        self, row: int, seed: int, trials: range, mode: str, seconds: float
    ) -> list[Any] | Carried:
        """`mode` is "fresh", "checked", or "unchecked" for a model that never repeats itself."""
        start = perf_counter()
        if mode == "fresh":
            results: list[Any] = []
            for trial in trials:
                results.append(self.afresh(row, seed, trial))
                if isinstance(results[-1], Failure) or perf_counter() > start + seconds:
                    break
            return results
        results = self.in_a_row(self.copy, row, seed, trials, seconds)
        if mode == "unchecked":
            return results
        elapsed, has_failed = perf_counter() - start, isinstance(results[-1], Failure)
        self.for_reading += _READING_SHARE * elapsed
        if self.for_reading > 0 or has_failed:
            start = perf_counter()
            self.look_for_changes()
            self.for_reading -= perf_counter() - start
        if not self.has_changed:
            return results
        self.for_replaying += _REPLAYING_SHARE * elapsed
        return self.compare(row, seed, trials, results) or results

    def compare(self, row: int, seed: int, trials: range, results: list[Any]) -> Carried | None:
        """Plays some trials afresh: first those with unusual results, such as a jackpot's."""
        played = [(row, seed, trial, result) for trial, result in zip(trials, results)]
        self.suspects += [it for it in played if self.is_unusual(row, it[3])]
        must_check = isinstance(results[-1], Failure)
        while (self.suspects or played) and (self.for_replaying > 0 or must_check):
            *place, result = (self.suspects or played).pop()
            start, must_check = perf_counter(), False
            if self.afresh(*place) != result and repr(self.afresh(*place)) != repr(result):
                return Carried(self.changed_names())
            self.for_replaying -= perf_counter() - start
        return None

    def is_unusual(self, row: int, result: Any) -> bool:
        found = isinstance(result, Failure)
        for output, value in enumerate(scalars(result)):
            value = (type(value) is str, value if isinstance(value, (int, float, str)) else 0)
            least, most = self.extremes.setdefault((row, output), (value, value))
            if not least <= value <= most:
                self.extremes[row, output] = min(least, value), max(most, value)
                found = True
        return found

    def changed_names(self) -> list[str]:
        names = []
        for used, fresh in zip(self.copy.world.namespaces, Copy(self.packed).world.namespaces):
            for name, value in used.items():
                if not name.startswith("__") and not callable(value):
                    with suppress(Exception):
                        names += [name] if digest(value) != digest(fresh.get(name)) else []
        return names

    def sample(self, copy: Copy, row: int, count: int, seconds: float) -> list[Any]:
        """The results of the first trials of seed 0, failures included."""
        results: list[Any] = []
        end = perf_counter() + seconds
        while len(results) < count and (not results or perf_counter() < end):
            results += self.in_a_row(copy, row, 0, range(len(results), count), end - perf_counter())
        return results

    def probe(self, row: int, share: float, is_fresh: bool) -> Probed:
        seconds, most = share * _PROBE_SECONDS, max(8, int(share * _PROBE_TRIALS))
        self.copy = Copy(self.packed)
        self.state, self.has_changed = self.read_state(), False
        had_numpy = generators.numpy_random() is not None
        results = self.sample(self.copy, row, most, seconds)
        # Importing it has made some trials be played twice on this copy.
        if not had_numpy and generators.numpy_random() is not None:
            return self.probe(row, share, is_fresh)
        may_be_rare = has_unseen_parts(form_of(results)) and not isinstance(results[-1], Failure)
        if may_be_rare and len(results) < most:
            self.copy = Copy(self.packed)
            results = self.sample(self.copy, row, most, share * _LONGEST_PROBE_SECONDS)
        again = self.sample(Copy(self.packed), row, len(results), 2 * seconds)
        numbers = [
            it for result in results[:16] for it in scalars(result) if type(it) in (int, float)
        ]
        probed = Probed(
            form_of(results),
            repeats=all(a == b or repr(a) == repr(b) for a, b in zip(results, again)),
            changes_state=self.look_for_changes(),
            seeds_itself=len(results) > 1
            and not _SEEDING_NAMES.isdisjoint(self.copy.mentioned)
            and type(results[0]) is not Failure
            and results.count(results[0]) == len(results)
            # Those of a rare event are alike too.
            and not self.uses_its_numbers(row),
            has_amounts=any(abs(number) > 1 for number in numbers),
        )
        if probed.repeats and probed.changes_state and not is_fresh:
            # Even a slow trial must be seen to follow another.
            while len(results) < 3:
                results += self.in_a_row(self.copy, row, 0, range(len(results), 3))
            probed.carried = self.first_carried(row, results, seconds)
            if probed.carried and "shuffle" in self.copy.mentioned:
                self.copy = Copy(self.packed)
                results = self.without_earlier_shuffles(row, min(len(results), _WATCHED_TRIALS))
                probed.carried = self.first_carried(row, results, seconds)
                probed.shuffles = True
        return probed

    def uses_its_numbers(self, row: int) -> bool:
        """Whether a trial draws from a generator as it was seeded for that trial."""
        copy = Copy(self.packed)
        call, states = copy.calls[row], []
        held = [*generators.global_generators().values(), *generators.in_packages(copy.packages)]

        def watched() -> None:
            states.append([generators.state_of(it) for it in held + copy.generators])
            call()
            states.append([generators.state_of(it) for it in held + copy.generators])

        copy.calls[row] = watched
        if self.in_a_row(copy, row, 0, range(2)) != [None, None]:
            return True
        # One that a trial seeds itself ends both trials in the same state.
        return any(end not in (start, other) for start, end, _, other in zip(*states[-4:]))

    def first_carried(self, row: int, results: list[Any], seconds: float) -> Carried | None:
        self.for_replaying, self.suspects = 4 * seconds, []
        self.extremes.clear()
        return self.compare(row, 0, range(len(results)), results)

    def without_earlier_shuffles(self, row: int, count: int) -> list[Any]:
        """Plays trials in a row, but each one's first shuffle of a list starts from one order."""
        orders: dict[int, tuple[list[Any], list[Any]]] = {}
        shuffled: set[int] = set()

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and frame.f_code is random.Random.shuffle.__code__:
                items = frame.f_locals["x"]
                if type(items) is list and id(items) not in shuffled:
                    shuffled.add(id(items))
                    _, order = orders.setdefault(id(items), (items, items[:]))
                    if sorted(map(id, order)) == sorted(map(id, items)):
                        items[:] = order

        results = []
        with _profiled(watch):
            for trial in range(count):
                shuffled.clear()
                results += self.in_a_row(self.copy, row, 0, range(trial, trial + 1))
        return results

    def transcript(self, row: int, seed: int, trial: int) -> tuple[str, list[Any]]:
        # Once before, in case it imports generators.
        if generators.numpy_random() is None:
            self.afresh(row, seed, trial)
        copy = Copy(self.packed)
        text = copy.world.transcript = io.StringIO()
        results = self.in_a_row(copy, row, seed, range(trial, trial + 1))
        return text.getvalue(), results


@contextmanager
def _profiled(hook: Any) -> Iterator[None]:
    earlier = sys.getprofile()
    sys.setprofile(hook)
    try:
        yield
    finally:
        sys.setprofile(earlier)


# An executor may run several tasks in one process, and they share the global generators.
_turn = threading.RLock()
_sessions: dict[str, Session] = {}
_MOST_SESSIONS = 4


def serve(token: str, packed: bytes | None, method: str, *arguments: Any) -> Any:
    """Calls a method of the run's session. Gives None if it needs the model to be sent along."""
    with _turn:
        if token not in _sessions:
            if packed is None:
                return None
            while len(_sessions) >= _MOST_SESSIONS:
                del _sessions[next(iter(_sessions))]
            _sessions[token] = Session(packed)
        return getattr(_sessions[token], method)(*arguments)


def start(token: str, packed: bytes, recursion_limit: int) -> None:
    """Readies a process of our own. Its parent decides what Ctrl-C does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.setrecursionlimit(recursion_limit)
    # A task will meet the same error, and can report it.
    with suppress(Exception):
        _sessions[token] = Session(packed)


def forget(token: str) -> None:
    _sessions.pop(token, None)
