"""Times the installed Python package: python benches/package.py"""

import os
import random
import signal
import statistics
import threading
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import montecarlo as mc

RETURNS = np.linspace(-0.2, 0.3, 100)


def savings(years: int = 30) -> float:
    wealth = 1000.0
    for _ in range(years):
        wealth *= 1 + random.choice(RETURNS)
    return wealth


def coin() -> bool:
    return random.random() < 0.5


def slow(draws: int) -> float:
    return sum(random.random() for _ in range(draws))


def seconds(work: Callable[[], object], rounds: int = 3) -> float:
    """The median."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def seconds_to_stop(work: Callable[[], object]) -> float:
    sent = []

    def interrupt() -> None:
        sent.append(time.perf_counter())
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(2, interrupt).start()
    try:
        work()
    except KeyboardInterrupt:
        return time.perf_counter() - sent[0]
    raise RuntimeError("the run ended before Ctrl-C")


def main() -> None:
    whole = seconds(lambda: mc.run(savings, 1, progress=False), 101)
    print(f"A compiled run of one trial, with compiling: {whole * 1e3:.1f} ms")

    under_cpython = partial(mc.run, tier="python", progress=False)
    count = 200_000
    loop = seconds(lambda: [coin() for _ in range(count)])
    tier = seconds(lambda: under_cpython(coin, count, threads=1))
    print(f"The python tier over a plain loop: {(tier - loop) / count * 1e6:.1f} µs a trial")
    print(f"Its start: {seconds(lambda: under_cpython(coin, 1)):.2f} s")

    trial = partial(slow, round(1e-3 / seconds(lambda: slow(100_000)) * 100_000))
    one, two = (seconds(partial(under_cpython, trial, 10_000, threads=it), 1) for it in (1, 2))
    print(f"Two workers over one, on 10,000 trials of 1 ms: {one / two:.2f} times")

    stops = [seconds_to_stop(partial(it, coin, 10**14)) for it in (mc.run, under_cpython)]
    print(f"Ctrl-C, compiled and not: {stops[0] * 1e3:.0f} ms and {stops[1] * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
