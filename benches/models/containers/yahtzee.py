"""The best score of a turn of Yahtzee that keeps the commonest face."""

import random


def count_faces(dice: list[int]) -> dict[int, int]:
    counts: dict[int, int] = {}
    for die in dice:
        counts[die] = counts.get(die, 0) + 1
    return counts


def trial() -> int:
    dice = [random.randint(1, 6) for _ in range(5)]
    for _ in range(2):
        counts = count_faces(dice)
        keep = max(counts, key=lambda face: (counts[face], face))
        dice = [die if die == keep else random.randint(1, 6) for die in dice]
    shape = sorted(count_faces(dice).values(), reverse=True)
    if shape == [5]:
        return 50
    if shape == [3, 2]:
        return 25
    return sum(dice) if shape[0] >= 3 else 0
