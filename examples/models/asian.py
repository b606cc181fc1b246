"""An Asian call option, which pays on a share's average price over a year.

The mean of the discounted payoff is the option's fair price.

Known answer: the price is 6.15604.
Try: montecarlo run asian.py --precision 0.005
"""

import math
import random


def trial(
    spot: float = 100,
    strike: float = 100,
    rate: float = 0.05,
    volatility: float = 0.2,
    steps: int = 12,
) -> float:
    # Geometric Brownian motion: each step multiplies the price by a lognormal factor.
    drift = (rate - volatility**2 / 2) / steps
    shock = volatility / math.sqrt(steps)

    price = spot
    total = 0.0
    for _ in range(steps):
        price *= math.exp(random.gauss(drift, shock))
        total += price

    average = total / steps
    payoff = math.exp(-rate) * max(average - strike, 0)
    return payoff
