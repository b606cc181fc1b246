"""Skee-ball: the points of a ball that lands anywhere on the board.

Known answer: the mean is 5.170538 points, and 62.91% of the balls miss.
Try: montecarlo run skeeball.py --transcript -n 5
"""

import math
import random

# In inches. The origin is the top left corner, and y runs down.
WIDTH = 48
HEIGHT = 60


def in_hoop(x: float, y: float, centre_x: float, centre_y: float, radius: float) -> bool:
    return math.sqrt((x - centre_x) ** 2 + (y - centre_y) ** 2) <= radius


def trial() -> int:
    x = random.uniform(0, WIDTH)
    y = random.uniform(0, HEIGHT)

    # The 30 and the 20 lie inside the 10, so they are tested first.
    if in_hoop(x, y, 24, 5, 4):
        points = 40
    elif in_hoop(x, y, 24, 26, 5):
        points = 30
    elif in_hoop(x, y, 24, 38, 6):
        points = 20
    elif in_hoop(x, y, 24, 38, 18):
        points = 10
    else:
        points = 0

    # What a model prints is shown only with --transcript.
    print(f"The ball lands at ({x:.1f}, {y:.1f}) for {points} points.")
    return points
