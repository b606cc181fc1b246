"""Craps: the chance of winning a pass line bet, and how long it takes.

Known answer: the chance is 244/495 = 0.492929, and a bet takes
557/165 = 3.375758 rolls on average.
Try: montecarlo run craps.py --precision won=0.01%
"""

import random


def roll() -> int:
    return random.randint(1, 6) + random.randint(1, 6)


def trial() -> tuple[bool, int]:
    point = roll()
    rolls = 1
    if point in (7, 11):
        won = True
    elif point in (2, 3, 12):
        won = False
    else:
        # Roll until the point comes again, which wins, or a 7, which loses.
        total = 0
        while total != point and total != 7:
            total = roll()
            rolls += 1
        won = total == point
    # Each output takes the name of its variable.
    return won, rolls
