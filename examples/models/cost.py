"""A project's cost, from three-point estimates that tend to overrun together.

Known answer: the mean total is 86.533005, and the chance of going over the
budget is 0.187665.
Try: montecarlo run cost.py --sensitivity
"""

import random

from montecarlo import correlated, lognormal, pert, triangle


def trial(budget: float = 100, correlation: float = 0.6) -> tuple[float, bool]:
    # Two numbers from 0 to 1 that tend to be high together. `at=` turns each
    # into a cost, so a dear design usually comes with a dear build.
    design_luck, build_luck = correlated(correlation)
    # The lowest, the likeliest and the highest cost, in thousands.
    design = pert(10, 12, 20, at=design_luck)
    build = pert(30, 40, 80, at=build_luck)

    # There is one chance in ten that this is under 15, and one that it is over 35.
    permits = lognormal(p10=15, p90=35)
    total = design + build + permits

    # One project in five is delayed.
    delayed = random.random() < 0.2
    if delayed:
        delay_cost = triangle(5, 10, 50)
        total += delay_cost

    over_budget = total > budget
    return total, over_budget
