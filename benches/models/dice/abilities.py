"""The total of six scores, each the best three of four dice."""

import random


def score() -> int:
    return sum(sorted(random.randint(1, 6) for _ in range(4))[1:])


def trial() -> int:
    return sum(score() for _ in range(6))
