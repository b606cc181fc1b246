"""How a Python peer talks to main.rs."""

import sys
import time
from collections.abc import Callable

import numpy as np

BLOCK = 16_384

Play = Callable[[np.random.Generator, int], float]


def serve(skeeball: Play, darts: Play) -> None:
    play = skeeball if sys.argv[1] == "skeeball" else darts
    rng = np.random.Generator(np.random.SFC64(1))  # NumPy's quickest generator
    for line in sys.stdin:
        trials = -(-int(line) // BLOCK) * BLOCK
        started = time.perf_counter()
        mean = play(rng, trials)
        print(trials, time.perf_counter() - started, mean, flush=True)
