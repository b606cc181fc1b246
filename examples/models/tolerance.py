"""A tolerance stack-up: do three parts fit side by side in their housing?

Known answer: the gap has a mean of 0.2 mm and an sd of 0.073485 mm, and the
parts jam with a chance of 0.003248.
Try: montecarlo run tolerance.py --sensitivity
"""

import random


def trial(housing_size: float = 60.2) -> tuple[float, bool]:
    # Each size is in mm. A tolerance such as ±0.15 is taken as three standard deviations.
    housing = random.gauss(housing_size, 0.15 / 3)
    bearing = random.gauss(15, 0.09 / 3)
    gear = random.gauss(35, 0.12 / 3)
    spacer = random.gauss(10, 0.06 / 3)

    gap = housing - (bearing + gear + spacer)
    jams = gap < 0
    return gap, jams
