"""A year of claims, and the part of each that an excess-of-loss treaty takes."""

import numpy as np

rng = np.random.default_rng()


def trial(
    lam: float = 50, mu: float = 10, sigma: float = 1.5, att: float = 500e3, lim: float = 2e6
) -> dict[str, float]:
    x = rng.lognormal(mu, sigma, rng.poisson(lam))
    ceded = np.clip(x - att, 0, lim).sum()
    return {"gross": x.sum(), "ceded": ceded, "net": x.sum() - ceded}
