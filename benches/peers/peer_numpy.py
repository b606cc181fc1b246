"""Both games in NumPy, in blocks that fit the cache."""

import numpy as np
from serving import BLOCK, serve_game


def skeeball(rng: np.random.Generator, throws: int) -> float:
    across, y, distance = (np.empty(BLOCK, np.float32) for _ in range(3))

    def within(centre: float, *radii: float) -> list[int]:
        np.subtract(y, centre / 60, out=distance)
        np.square(distance, out=distance)
        np.add(distance, across, out=distance)
        return [int(np.count_nonzero(distance <= (r / 60) ** 2)) for r in radii]

    points = 0
    for _ in range(throws // BLOCK):
        rng.random(dtype=np.float32, out=across)
        rng.random(dtype=np.float32, out=y)
        across -= 0.5
        across *= 48 / 60
        np.square(across, out=across)
        n40, n30, n20, n10 = within(5, 4) + within(26, 5) + within(38, 6, 18)
        # The 30 and the 20 lie wholly inside the 10.
        points += 40 * n40 + 30 * n30 + 20 * n20 + 10 * (n10 - n30 - n20)
    return points / throws


def darts(rng: np.random.Generator, games: int) -> float:
    """A block of games at a time, since one at a time would be plain Python."""
    throws = 0
    for _ in range(games // BLOCK):
        scores = np.full(BLOCK, 301, np.uint16)
        while scores.size:
            for dart in rng.integers(0, 21, (8, scores.size), np.uint16):
                throws += int(np.count_nonzero(scores))
                # Too high a dart wraps round.
                np.minimum(scores, scores - dart, out=scores)
            scores = scores[scores > 0]
    return throws / games


serve_game(skeeball, darts)
