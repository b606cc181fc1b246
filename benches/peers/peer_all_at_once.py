"""Two models of benches/models/everyday, rewritten to play a block of trials at once in NumPy.

Usage: peer_all_at_once.py insurance|portfolio

Each works out every output of its model, but only their sums, where montecarlo also keeps percentiles.
"""

import sys

import numpy as np
from serving import serve

rng = np.random.Generator(np.random.SFC64(1))  # NumPy's quickest generator
# Of the powers of two, these ran fastest.
BLOCKS = {"insurance": 1_024, "portfolio": 4_096}

VOLATILITY = np.linspace(0.008, 0.02, 10)
FACTOR = np.linalg.cholesky(np.outer(VOLATILITY, VOLATILITY) * (0.4 + 0.6 * np.eye(10)))
HOLDINGS = np.full(10, 1e5)


def insurance(trials: int) -> list[float]:
    """The claims of all trials are in one array. A year without any has a chance of 10^-22."""
    counts = rng.poisson(50, trials)
    starts = np.cumsum(counts) - counts
    # This is quicker than `lognormal`, whose `exp` is not vectorised.
    claims = rng.standard_normal(counts.sum())
    claims *= 1.5
    claims += 10
    np.exp(claims, out=claims)
    gross = np.add.reduceat(claims, starts)
    claims -= 500e3
    ceded = np.add.reduceat(np.clip(claims, 0, 2e6, out=claims), starts)
    return [gross.sum(), ceded.sum(), (gross - ceded).sum()]


def portfolio(trials: int) -> list[float]:
    returns = FACTOR @ rng.standard_normal((10, trials))
    returns *= np.sqrt(2 / rng.chisquare(4, trials))
    return [(-HOLDINGS @ returns).sum()]


play, block = {"insurance": insurance, "portfolio": portfolio}[sys.argv[1]], BLOCKS[sys.argv[1]]
serve(lambda trials: sum(play(block)[0] for _ in range(trials // block)) / trials, block)
