"""Readies models for the `python` tier, and answers the engine's requests for trials."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from .. import _native
from .._callables import Call
from .._errors import ModelError, warn
from . import packing
from .pool import Pool, size_of
from .results import Failure
from .worker import Carried, Probed

# A task that the engine no longer wants holds up someone else's executor for about this long.
_LONGEST_TASK_SECONDS = 0.5


@dataclass
class Rows:
    """The rows of a run, as they were at the call. A result keeps them for its samples."""

    packed: packing.Packed
    # For each row, how `Session.play` is to play it.
    modes: list[str]

    @staticmethod
    def of(calls: list[Call]) -> Rows:
        try:
            return Rows(packing.pack(_functions(calls)), [])
        except Exception as error:
            raise ModelError(
                f"{calls[0].name()} holds something that cannot be copied to the workers: {error}\n"
                "help: make it inside the function"
            ) from error


def _functions(calls: list[Call]) -> list[Any]:
    return [call.bound(point) for call in calls for point in call.points()]


def identity(calls: list[Call]) -> str:
    """It differs if the code or the values do, so that a saved run takes no other trials."""
    return packing.digest(_functions(calls), packing.Identifier)


class Player:
    def __init__(self, rows: Rows, pool: Pool) -> None:
        self.rows, self.pool = rows, pool
        # By row and trial. The engine decides which of them came first.
        self.failures: dict[tuple[int, int], Failure] = {}
        # What ended the run, if it was no trial's own fault.
        self.error: BaseException | None = None
        self.answer: list[Any] | None = None

    def ask(self, method: str, *arguments: Any) -> Any:
        task = self._call(method, *arguments)
        try:
            while True:
                next(task)
        except StopIteration as end:
            return end.value

    def _call(self, method: str, *arguments: Any) -> Generator[None, None, Any]:
        try:
            return (yield from self.pool.call(method, *arguments))
        except Exception as error:
            if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":
                cause = "a worker died, as after a crash, a kill or too little memory"
                raise ModelError(f"{cause}. Any saved run is whole, and can be resumed") from error
            raise ModelError(f"a worker could not take the model: {error!r}") from error

    def probe(self, calls: list[Call], fresh_state: bool) -> list[Probed]:
        names = [call.name() for call in calls for _ in call.points()]
        share = 1 / math.sqrt(len(names))
        found: list[Probed] = [
            self.ask("probe", row, share, fresh_state) for row in range(len(names))
        ]
        for probed in found:
            if probed.carried:
                raise _refusal(probed.carried)
            is_fresh = fresh_state or probed.shuffles
            self.rows.modes.append(
                "fresh" if is_fresh else "checked" if probed.repeats else "unchecked"
            )
        cautions = (_caution(name, probed, fresh_state) for name, probed in zip(names, found))
        for caution in dict.fromkeys(filter(None, cautions)):
            warn(caution)
        if self.rows.packed.shared:
            kind = type(self.rows.packed.shared[0]).__name__
            warn(
                f"{names[0]} holds a `{kind}`, which cannot be copied, so it runs in this process "
                "and on one core; to use all, make that inside the function"
            )
        return found

    def with_answer(self, results: list[Any]) -> Player:
        """Its next request is for a trial that has been played already."""
        self.answer = results
        return self

    def play(
        self, row: int, seed: int, first: int, end: int
    ) -> Iterator[tuple[list[Any], str | None] | None]:
        """The engine calls this from its threads. It yields None while it waits, so that the
        engine can stop, and then the results, with the reason if the next trial failed."""
        results: list[Any] = []
        try:
            while first + len(results) < end:
                trials = range(first + len(results), end)
                mode = self.rows.modes[row]
                task = self._call("play", row, seed, trials, mode, _LONGEST_TASK_SECONDS)
                answer = self.answer or (yield from task)
                if isinstance(answer, Carried):
                    raise _refusal(answer)
                results += answer
                if isinstance(results[-1], Failure):
                    failure = results.pop()
                    self.failures[row, first + len(results)] = failure
                    yield results, failure.text()
                    return
        except ModelError as error:
            self.error = self.error or error
            yield [], str(error)
            return
        yield results, None


def _refusal(carried: Carried) -> ModelError:
    names = ", ".join(f"`{name}`" for name in carried.names) or "an object, a closure or a default"
    return ModelError(
        f"a trial's result depends on what earlier trials left in {names}, but here each trial "
        "starts afresh\nhelp: make one trial of a whole series of calls, with that value as a "
        "variable of the trial function\nor else: if each trial is meant to start afresh, as with "
        "a deck that is only shuffled, add fresh_state=True"
    )


def _caution(name: str, probed: Probed, fresh_state: bool) -> str | None:
    if not probed.repeats:
        has_state = probed.changes_state and not fresh_state
        return (
            f"a trial of {name} gave another result when it was played again, so a seed will not "
            "repeat this run. It may make a generator of its own, as `default_rng()` does, read "
            "the clock or a file, or draw from a library that is neither `random` nor NumPy. Make "
            "a generator outside the function, and it is seeded for each trial."
            + " It also changes values outside itself, which each worker carries from trial to trial."
            * has_state
        )
    if probed.seeds_itself:
        return (
            f"the first trials of {name} were all alike. If it sets a seed of its own, remove "
            "that, and use seed="
        )
    return None


@contextmanager
def playing(
    rows: Rows, threads: int | None, executor: Executor | None, trials: int | None = None
) -> Iterator[Player]:
    size = threads or size_of(executor) or _native.default_threads()
    pool = Pool(rows.packed, min(size, trials or size, _native.MAX_THREADS), executor)
    try:
        yield Player(rows, pool)
    finally:
        pool.close()
