"""Savings in retirement: how do they fare year by year, and do they run out?

Amounts are in today's money. A list is reported as a series, point by point.

Known answer: the mean wealth after one year is 995,915.07, and the chance of
ruin is 0.382141.
Try: montecarlo run retirement.py --plot wealth.svg
"""

import random
from typing import NamedTuple


class Retirement(NamedTuple):
    wealth: list[float]  # at the end of each year
    ruin: bool


def trial(savings: float = 1_000_000, spending: float = 50_000, years: int = 30) -> Retirement:
    wealth = savings
    path = []
    for _ in range(years):
        # The year's spending comes out first. What is left grows by about 4%.
        wealth = max(0, wealth - spending) * random.lognormvariate(0.04, 0.12)
        path.append(wealth)
    return Retirement(wealth=path, ruin=wealth == 0)
