"""A day's loss on ten holdings whose returns follow a multivariate t distribution."""

import numpy as np

VOLATILITY = np.linspace(0.008, 0.02, 10)
COVARIANCE = np.outer(VOLATILITY, VOLATILITY) * (0.4 + 0.6 * np.eye(10))
FACTOR = np.linalg.cholesky(COVARIANCE)
HOLDINGS = np.full(10, 1e5)


def trial(nu: float = 4) -> dict[str, float]:
    normal = FACTOR @ np.random.standard_normal(10)
    returns = normal * np.sqrt((nu - 2) / np.random.chisquare(nu))
    return {"loss": -HOLDINGS @ returns}
