"""The turns to reach 100 in the game of pig, holding at 20."""

import random


def turn(hold: int) -> int:
    points = 0
    while points < hold:
        roll = random.randint(1, 6)
        if roll == 1:
            return 0
        points += roll
    return points


def trial() -> int:
    score = turns = 0
    while score < 100:
        score += turn(min(20, 100 - score))
        turns += 1
    return turns
