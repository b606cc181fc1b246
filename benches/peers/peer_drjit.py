"""Games and models in Dr.Jit, on one thread. Usage: peer_drjit.py NAME single|double

Each lane has a generator of its own and plays many trials inside one compiled loop, so
nothing but a sum for each lane reaches memory.
"""

import math
import sys
from collections.abc import Callable
from itertools import count
from typing import Any

import drjit as dr
from drjit.llvm import PCG32, Float32, Float64, UInt32, UInt64
from serving import serve

# Dr.Jit's arrays take part in arithmetic with Python's numbers in ways that its types do not say.
Lanes = Any

LANES = 1_024
Real: Lanes = Float32 if sys.argv[2] == "single" else Float64
SEEDS = count()


def uniform(rng: Lanes) -> Lanes:
    """Above 0 and below 1. It takes one 32-bit word in either precision."""
    return Real(rng.next_float32() + 2.0**-24)


def pi(rng: Lanes) -> Lanes:
    x, y = Real(rng.next_float32()), Real(rng.next_float32())
    return dr.select(dr.fma(x, x, y * y) < 1, UInt32(1), UInt32(0))


def skeeball(rng: Lanes) -> Lanes:
    x, y = 48 * Real(rng.next_float32()) - 24, 60 * Real(rng.next_float32())
    points = UInt32(0)
    for worth, centre, radius in (10, 38, 18), (20, 38, 6), (30, 26, 5), (40, 5, 4):
        points = dr.select(dr.fma(y - centre, y - centre, x * x) <= radius**2, worth, points)
    return points


def asian(rng: Lanes) -> Lanes:
    drift, shock = (0.05 - 0.2**2 / 2) / 12, 0.2 * math.sqrt(1 / 12)
    spot, total = Real(100), Real(0)
    for _ in range(6):
        # Box and Muller's method gives two normal numbers at once, and is the quickest here.
        radius = shock * dr.sqrt(-2 * dr.log(uniform(rng)))
        for direction in dr.sincos(math.tau * uniform(rng)):
            spot = spot * dr.exp(dr.fma(radius, direction, drift))
            total = total + spot
    return math.exp(-0.05) * dr.maximum(total / 12 - 100, 0)


def new_generator() -> Lanes:
    lanes = dr.arange(UInt64, LANES)
    return PCG32(
        LANES, initstate=lanes * 0x9E3779B97F4A7C15 + dr.opaque(UInt64, next(SEEDS)), initseq=lanes
    )


def mean_of(trial: Callable[[Lanes], Lanes], kind: Lanes, trials: int) -> float:
    def body(left: Lanes, rng: Lanes, total: Lanes) -> Lanes:
        return left - 1, rng, total + trial(rng)

    start = dr.opaque(UInt32, trials // LANES), new_generator(), dr.zeros(kind, LANES)
    *_, total = dr.while_loop(start, lambda left, *_: left > 0, body)
    return float(dr.sum(Float64(total))[0] / trials)


def darts(games: int) -> float:
    """A lane starts its next game as soon as one ends, so that no lane waits for another."""

    def body(left: Lanes, rng: Lanes, score: Lanes, throws: Lanes) -> Lanes:
        # Quicker than next_uint32_bounded, for a bias of 1 in 10^7.
        dart = ((rng.next_uint32() >> 5) * 21) >> 27
        score = dr.minimum(score, score - dart)  # too high a dart wraps round
        over = score == 0
        return dr.select(over, left - 1, left), rng, dr.select(over, 301, score), throws + 1

    left = dr.opaque(UInt32, games // LANES, LANES)
    start = left, new_generator(), dr.full(UInt32, 301, LANES), dr.zeros(UInt32, LANES)
    *_, throws = dr.while_loop(start, lambda left, *_: left > 0, body)
    return float(dr.sum(Float64(throws))[0] / games)


MEANS: dict[str, Callable[[int], float]] = {
    "pi": lambda trials: mean_of(pi, UInt32, trials),
    "skeeball": lambda trials: mean_of(skeeball, UInt32, trials),
    "asian": lambda trials: mean_of(asian, Real, trials),
    "darts": darts,
}

dr.set_thread_count(1)
serve(MEANS[sys.argv[1]], LANES)
