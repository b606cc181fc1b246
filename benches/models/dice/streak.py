"""The longest run of heads in a hundred flips."""

import random


def trial(flips: int = 100) -> int:
    longest = run = 0
    for _ in range(flips):
        run = run + 1 if random.choice("HT") == "H" else 0
        longest = max(longest, run)
    return longest
