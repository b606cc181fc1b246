"""A regulation dartboard: the score of one dart, for an aim and a spread.

The aim is x mm to the right of the bull and y mm above it. The spread is the
standard deviation of the throw in each direction. Aiming at the treble 20 is
best only for a spread under about 17 mm.

Known answer: aimed at the treble 20 with a spread of 25 mm, a dart scores
14.931922 on average.
Try: montecarlo run dartboard.py --sweep x=-170..170:5 --sweep y=-170..170:5 -n 20k --plot aim.svg
"""

import math
import random

# Clockwise from the top.
SECTORS = [20, 1, 18, 4, 13, 6, 10, 15, 2, 17, 3, 19, 7, 16, 8, 11, 14, 9, 12, 5]


def score_at(x: float, y: float) -> int:
    distance = math.sqrt(x * x + y * y)
    if distance <= 6.35:
        return 50
    if distance <= 15.9:
        return 25
    if distance > 170:
        return 0

    # Each sector is 18 degrees wide, and the 20 reaches 9 degrees to each side of the top.
    angle = math.degrees(math.atan2(x, y))
    sector = SECTORS[math.floor((angle + 9) / 18) % 20]
    if 99 < distance <= 107:
        return 3 * sector
    if distance > 162:
        return 2 * sector
    return sector


def trial(x: float = 0, y: float = 103, spread: float = 25) -> int:
    hit_x = random.gauss(x, spread)
    hit_y = random.gauss(y, spread)
    score = score_at(hit_x, hit_y)
    return score
