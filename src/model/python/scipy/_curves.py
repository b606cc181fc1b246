"""The curves of distributions at location 0 and scale 1. Each takes a value and a shape.

As in SciPy, a shape or a chance that is out of range gives a NaN.
"""

import math

from _arrays import (
    exp,
    expm1,
    log,
    log1p,
    normal_cdf,
    normal_quantile,
    power,
    sqrt,
    student_cdf,
    student_quantile,
)

from ..numpy._types import Curve


class Curves:
    def __init__(self, cdf: Curve, sf: Curve, ppf: Curve, isf: Curve, pdf: Curve) -> None:
        self.cdf = cdf
        self.sf = sf
        self.ppf = ppf
        self.isf = isf
        self.pdf = pdf


def symmetric(cdf: Curve, ppf: Curve, pdf: Curve) -> Curves:
    return Curves(cdf, lambda z, shape: cdf(-z, shape), ppf, lambda q, shape: -ppf(q, shape), pdf)


def positive(x: float) -> float:
    return x if x > 0 else math.nan


def share(q: float) -> float:
    return float(q) if 0 <= q <= 1 else math.nan


def normal_density(z: float) -> float:
    return exp(-z * z / 2) / math.sqrt(math.tau)


def normal() -> Curves:
    return symmetric(
        lambda z, _: normal_cdf(z), lambda q, _: normal_quantile(q), lambda z, _: normal_density(z)
    )


def student_density(z: float, df: float) -> float:
    if not df > 0:
        return math.nan
    # For many degrees of freedom the difference would lose its digits, so it comes from a series.
    if df < 1e4:
        peak = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df / 2) / 2
    else:
        peak = -0.25 / df
    fall = z * z / 2 if math.isinf(df) else (df + 1) / 2 * log1p(z * z / df)
    return exp(peak - fall) / math.sqrt(math.tau)


def student() -> Curves:
    return symmetric(student_cdf, student_quantile, student_density)


def uniform() -> Curves:
    def cdf(z: float, _: float) -> float:
        return 0.0 if z < 0 else 1.0 if z > 1 else z

    return Curves(
        cdf,
        lambda z, _: 1 - cdf(z, _),
        lambda q, _: share(q),
        lambda q, _: 1 - share(q),
        lambda z, _: 0.0 if z < 0 or z > 1 else z * 0 + 1,
    )


def lognormal() -> Curves:
    def score(z: float, s: float) -> float:
        return (-math.inf if z <= 0 else log(z)) / positive(s)

    def pdf(z: float, s: float) -> float:
        return normal_density(score(z, s)) / (1.0 if z <= 0 else z) / positive(s)

    return Curves(
        lambda z, s: normal_cdf(score(z, s)),
        lambda z, s: normal_cdf(-score(z, s)),
        lambda q, s: exp(positive(s) * normal_quantile(q)),
        lambda q, s: exp(-positive(s) * normal_quantile(q)),
        pdf,
    )


def weibull() -> Curves:
    """With a shape of 1 it is the exponential distribution."""

    def raised(z: float, c: float) -> float:
        return (0.0 if z <= 0 else power(z, c)) if c > 0 else math.nan

    def pdf(z: float, c: float) -> float:
        left = exp(-raised(z, c))
        return left * 0 if z < 0 or left == 0 else c * power(z, c - 1) * left

    return Curves(
        lambda z, c: -expm1(-raised(z, c)),
        lambda z, c: exp(-raised(z, c)),
        lambda q, c: raised(-log1p(-share(q)), 1 / positive(c)),
        lambda q, c: raised(-log(share(q)), 1 / positive(c)),
        pdf,
    )


def triangle() -> Curves:
    def cdf(z: float, c: float) -> float:
        if math.isnan(z + share(c)):
            return math.nan
        if z <= 0 or z >= 1:
            return float(z >= 1)
        return z * z / c if z < c else 1 - (1 - z) * (1 - z) / (1 - c)

    def ppf(q: float, c: float) -> float:
        below, mode = share(q), share(c)
        return sqrt(below * mode) if below < mode else 1 - sqrt((1 - below) * (1 - mode))

    def pdf(z: float, c: float) -> float:
        if math.isnan(z + share(c)):
            return math.nan
        if z < 0 or z > 1:
            return 0.0
        return 2.0 if z == c else 2 * z / c if z < c else 2 * (1 - z) / (1 - c)

    return Curves(cdf, lambda z, c: 1 - cdf(z, c), ppf, lambda q, c: ppf(1 - q, c), pdf)
