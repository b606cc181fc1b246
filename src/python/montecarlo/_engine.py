"""Calls the engine on a thread of its own, so that this one can take Ctrl-C and show progress."""

from __future__ import annotations

import json
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from . import _native
from ._errors import warn

if TYPE_CHECKING:
    from ._cpython.player import Player

T = TypeVar("T")

_POLL_SECONDS = 0.05
_SECONDS_BEFORE_NOTICES = 0.5
_SECONDS_BEFORE_PROGRESS = 1.0


class Task(threading.Thread, Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(name="montecarlo", daemon=True)
        self.work = work
        self.done = threading.Event()
        self.outcome: list[T] = []
        self.error: list[BaseException] = []

    def run(self) -> None:
        try:
            self.outcome.append(self.work())
        except BaseException as error:  # noqa: BLE001
            self.error.append(error)
        finally:
            del self.work
            self.done.set()


def in_background(
    work: Callable[[], T],
    control: _native.Control | None = None,
    tick: Callable[[], None] = lambda: None,
) -> T:
    """If this thread is interrupted, work that has a control is stopped and waited for, so that it
    saves. Other work writes nothing, and is left to end by itself."""
    task = Task(work)
    try:
        task.start()
        while not task.done.wait(_POLL_SECONDS):
            tick()
    except BaseException:
        if control is not None:
            control.cancel()
            while task.is_alive() and not task.done.wait(_POLL_SECONDS):
                pass
        raise
    if task.error:
        raise task.error.pop()
    return task.outcome.pop()


def prepare(request: dict[str, Any]) -> _native.Ready:
    text = json.dumps(request)
    return in_background(lambda: _native.prepare(text))


def seat(player: Player | None) -> tuple[Player, int] | None:
    """A player as the bindings take it, with the number of its workers."""
    return None if player is None else (player, player.pool.size)


def run(
    ready: _native.Ready, progress: bool | None, player: Player | None = None
) -> _native.Report:
    control = _native.Control()
    bar = _Bar(control, ready.unit, progress)
    # They wait a moment, since they are beside the point if the first trials need another tier.
    notices, due = ready.notices, time.monotonic() + _SECONDS_BEFORE_NOTICES

    def tick() -> None:
        while notices and time.monotonic() > due:
            warn(notices.pop(0))
        bar.update()

    try:
        report = in_background(lambda: ready.run(control, seat(player)), control, tick)
    finally:
        ready.close()
        bar.close()
    for notice in notices + report.notices:
        warn(notice)
    return report


class _Bar:
    """Unless it is asked for, it shows only for a long run that someone can be watching."""

    def __init__(self, control: _native.Control, unit: str, is_wanted: bool | None) -> None:
        self.control, self.unit = control, unit
        self.bar: Any = None
        is_watched = "ipykernel" in sys.modules or getattr(sys.stderr, "isatty", bool)()
        delay = 0 if is_wanted else _SECONDS_BEFORE_PROGRESS
        self.due = (
            time.monotonic() + delay if is_wanted or is_wanted is None and is_watched else None
        )

    def update(self) -> None:
        if self.due is None or time.monotonic() < self.due:
            return
        trials, expected = self.control.progress()
        if self.bar is None:
            # Without ipywidgets it warns, and shows text.
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                from tqdm.auto import tqdm

            self.bar = tqdm(
                total=expected, initial=trials, unit=f" {self.unit}", unit_scale=True, leave=False
            )
        self.bar.total = expected
        self.bar.update(trials - self.bar.n)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
