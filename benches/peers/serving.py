"""How a Python peer talks to peer.rs."""

import sys
import time
from collections.abc import Callable

import numpy as np

BLOCK = 16_384

Play = Callable[[np.random.Generator, int], float]


def serve(mean_of: Callable[[int], float], block: int = 1) -> None:
    """Answers each count that is read, after rounding it up to whole blocks. The time is CPU time."""
    for line in sys.stdin:
        trials = -(-int(line) // block) * block
        started = time.process_time()
        mean = mean_of(trials)
        print(trials, time.process_time() - started, mean, flush=True)


def serve_game(skeeball: Play, darts: Play) -> None:
    play = skeeball if sys.argv[1] == "skeeball" else darts
    rng = np.random.Generator(np.random.SFC64(1))  # NumPy's quickest generator
    serve(lambda trials: play(rng, trials), BLOCK)
