"""The normal distribution as an object."""

import math
import random
from collections.abc import Iterable
from typing import Any

from montecarlo import normal

from .._support import refuse
from .averages import StatisticsError, mean
from .spreads import stdev


class NormalDist:
    def __init__(self, mu: float = 0.0, sigma: float = 1.0) -> None:
        if sigma < 0:
            raise StatisticsError("sigma must be non-negative")
        self._mu = float(mu)
        self._sigma = float(sigma)

    @classmethod
    def from_samples(cls, data: Iterable[float]) -> "NormalDist":
        values = list(data)
        return cls(mean(values), stdev(values))

    @property
    def mean(self) -> float:
        return self._mu

    median = mean
    mode = mean

    @property
    def stdev(self) -> float:
        return self._sigma

    @property
    def variance(self) -> float:
        return self._sigma * self._sigma

    def samples(self, n: int, *, seed: Any = None) -> list[float]:
        if seed is not None:
            refuse("a seed would give every trial the same samples", "leave `seed` out")
        return [random.gauss(self._mu, self._sigma) for _ in range(n)]

    def _spread(self) -> float:
        if self._sigma == 0:
            raise StatisticsError("this is not defined when sigma is zero")
        return self._sigma

    def zscore(self, x: float) -> float:
        return (x - self._mu) / self._spread()

    def pdf(self, x: float) -> float:
        z = self.zscore(x)
        return math.exp(-0.5 * z * z) / (self._sigma * math.sqrt(math.tau))

    def cdf(self, x: float) -> float:
        return (1.0 + math.erf((x - self._mu) / (math.sqrt(2.0) * self._spread()))) / 2.0

    def inv_cdf(self, p: float) -> float:
        if p <= 0 or p >= 1:
            raise StatisticsError("p must be in the range 0.0 < p < 1.0")
        return self._mu + self._spread() * normal(0.0, 1.0, at=p)

    def quantiles(self, n: int = 4) -> list[float]:
        return [self.inv_cdf(cut / n) for cut in range(1, n)]

    def overlap(self, other: "NormalDist") -> float:
        narrow, wide = (self, other) if self._spread() <= other._spread() else (other, self)
        shift, ratio = wide.zscore(narrow._mu), narrow._sigma / wide._sigma
        if ratio == 1:
            return 1.0 - math.erf(abs(shift) / math.sqrt(8.0))
        # The densities cross twice, and between those points the wide one is the lower.
        excess = 1.0 - ratio * ratio
        reach = ratio * math.sqrt(shift * shift - 2.0 * excess * math.log(ratio))
        low = wide._mu + wide._sigma * (shift - reach) / excess
        high = wide._mu + wide._sigma * (shift + reach) / excess
        return 1.0 - (narrow.cdf(high) - narrow.cdf(low)) + (wide.cdf(high) - wide.cdf(low))

    def __add__(self, other: Any) -> "NormalDist":
        if isinstance(other, NormalDist):
            return NormalDist(self._mu + other._mu, math.hypot(self._sigma, other._sigma))
        return NormalDist(self._mu + other, self._sigma)

    def __sub__(self, other: Any) -> "NormalDist":
        return self.__add__(-other)

    def __rsub__(self, other: float) -> "NormalDist":
        return -(self - other)

    def __mul__(self, factor: float) -> "NormalDist":
        return NormalDist(self._mu * factor, self._sigma * math.fabs(factor))

    def __truediv__(self, divisor: float) -> "NormalDist":
        return NormalDist(self._mu / divisor, self._sigma / math.fabs(divisor))

    def __pos__(self) -> "NormalDist":
        return NormalDist(self._mu, self._sigma)

    def __neg__(self) -> "NormalDist":
        return NormalDist(-self._mu, self._sigma)

    __radd__ = __add__
    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, NormalDist):
            return NotImplemented
        return (self._mu, self._sigma) == (other._mu, other._sigma)

    def __hash__(self) -> int:
        return hash((self._mu, self._sigma))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(mu={self._mu!r}, sigma={self._sigma!r})"
