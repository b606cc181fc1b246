import math
import random


def trial(
    spot: float = 100.0,
    strike: float = 100.0,
    rate: float = 0.05,
    volatility: float = 0.2,
    steps: int = 12,
) -> float:
    drift = (rate - volatility**2 / 2) / steps
    shock = volatility * math.sqrt(1 / steps)
    total = 0.0
    for _ in range(steps):
        spot *= math.exp(drift + shock * random.gauss(0.0, 1.0))
        total += spot
    return math.exp(-rate) * max(total / steps - strike, 0.0)
