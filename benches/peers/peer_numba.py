"""Both games in Numba, with xoshiro256++ inlined, which beats calling NumPy's."""

import numpy as np
from numba import njit
from numpy.typing import NDArray
from serving import serve_game

LANES = 64
Words = NDArray[np.uint64]


@njit(inline="always")
def rotated(word: np.uint64, bits: int) -> np.uint64:
    return (word << np.uint64(bits)) | (word >> np.uint64(64 - bits))


@njit(inline="always")
def refill(state: Words, words: Words) -> None:
    """One word from each of many generators, so that the loop vectorises."""
    for i in range(LANES):
        a, b = state[i], state[i + LANES]
        c, d = state[i + 2 * LANES], state[i + 3 * LANES]
        words[i] = rotated(a + d, 23) + a
        state[i], state[i + LANES] = a ^ b ^ d, a ^ b ^ c
        state[i + 2 * LANES] = a ^ c ^ (b << np.uint64(17))
        state[i + 3 * LANES] = rotated(b ^ d, 45)


@njit(fastmath=True)
def throw_balls(state: Words, throws: int) -> float:
    words = np.empty((64, LANES), np.uint64)
    halves = words.reshape(-1).view(np.int32)
    single = np.float32
    points = 0
    for _ in range(throws // 4096):
        for row in range(64):
            refill(state, words[row])
        n40 = n30 = n20 = n10 = single(0)
        for i in range(4096):
            x = single(halves[i]) * single(48 / 2**32)
            y = single(halves[i + 4096]) * single(60 / 2**32)
            lower = x * x + (y - single(8)) ** 2
            n40 += single(x * x + (y + single(25)) ** 2 <= single(16))
            n30 += single(x * x + (y + single(4)) ** 2 <= single(25))
            n20 += single(lower <= single(36))
            n10 += single(lower <= single(324))
        # The 30 and the 20 lie wholly inside the 10.
        points += int(40 * n40 + 30 * n30 + 20 * n20 + 10 * (n10 - n30 - n20))
    return points / throws


@njit
def play_games(state: Words, games: int) -> float:
    words = np.empty(LANES, np.uint64)
    halves, used = words.view(np.uint32), 2 * LANES
    lengths = np.zeros(4096, np.int64)
    for _ in range(games):
        score, throws = np.uint64(301), 0
        while score:
            if used == 2 * LANES:
                refill(state, words)
                used = 0
            dart = (np.uint64(21) * halves[np.uint64(used)]) >> np.uint64(32)
            score = min(score, score - dart)  # too high a dart wraps round
            used += 1
            throws += 1
        lengths[throws] += 1
    return float((lengths * np.arange(4096)).sum() / games)


def new_state(rng: np.random.Generator) -> Words:
    return rng.integers(0, 2**64, 4 * LANES, np.uint64)


serve_game(
    lambda rng, throws: throw_balls(new_state(rng), throws),
    lambda rng, games: play_games(new_state(rng), games),
)
