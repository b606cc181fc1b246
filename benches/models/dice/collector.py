"""The packs to buy until all the stickers have turned up."""

import random


def trial(stickers: int = 20) -> int:
    seen: set[int] = set()
    packs = 0
    while len(seen) < stickers:
        seen.add(random.randrange(stickers))
        packs += 1
    return packs
