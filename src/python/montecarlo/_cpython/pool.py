"""The processes that play a run's trials. Each run starts its own, so none has stale values."""

from __future__ import annotations

import concurrent.futures
import multiprocessing
import os
import sys
import uuid
from collections.abc import Generator
from concurrent.futures import Executor, Future
from typing import Any

from . import copies, worker
from .packing import Packed

_POLL_SECONDS = 0.02
# A worker whose parent was killed ends after this long.
_IDLE_SECONDS = 30
# Each worker has one core.
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Pool:
    def __init__(self, packed: Packed, size: int, executor: Executor | None) -> None:
        self.packed, self.token = packed, uuid.uuid4().hex
        self.unfinished: set[Future[Any]] = set()
        self.own: Any = None
        # A daemon, such as a worker of `multiprocessing.Pool`, may start no processes.
        is_daemon = multiprocessing.current_process().daemon
        self.is_local = bool(packed.shared) or executor is None and is_daemon
        self.size = 1 if self.is_local else size
        if self.is_local:
            copies.SHARED.update({id(value): value for value in packed.shared})
            self.own = concurrent.futures.ThreadPoolExecutor(1)
        elif executor is None:
            import loky

            # The order of a set of strings must be the same in every process.
            variables = {name: os.environ.get(name, "1") for name in _THREAD_VARIABLES}
            self.own = loky.ProcessPoolExecutor(
                size,
                timeout=_IDLE_SECONDS,
                initializer=worker.start,
                initargs=(self.token, packed.data, sys.getrecursionlimit()),
                env=variables | {"PYTHONHASHSEED": "0"},
            )
        self.executor: Any = self.own or executor

    def call(self, method: str, *arguments: Any) -> Generator[None, None, Any]:
        """Has a worker call a method of its session. It yields now and then while it waits."""
        for data in (None, self.packed.data):
            future = self.executor.submit(worker.serve, self.token, data, method, *arguments)
            self.unfinished.add(future)
            while not concurrent.futures.wait([future], _POLL_SECONDS).done:
                yield
            self.unfinished.discard(future)
            if (answer := future.result()) is not None:
                return answer

    def close(self) -> None:
        is_busy = not all(future.done() for future in self.unfinished)
        if self.own is not None and not self.is_local:
            self.own.shutdown(kill_workers=is_busy)
            return
        for future in self.unfinished:
            future.cancel()
        if self.own is not None:
            self.own.shutdown(wait=False)
        worker.forget(self.token)
        for value in self.packed.shared:
            copies.SHARED.pop(id(value), None)


def size_of(executor: Any) -> int | None:
    """How many tasks an executor runs at once, where it shows that."""
    client = getattr(executor, "_client", None)
    if hasattr(client, "nthreads"):
        return sum(client.nthreads().values()) or None  # type: ignore[union-attr]
    return getattr(executor, "_max_workers", None)
