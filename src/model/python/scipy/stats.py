"""`scipy.stats`"""

import math
from typing import Any

import _arrays
from _arrays import sibling

from ..numpy import _draws
from ..numpy._creation import asarray, atleast_1d, eye, zeros
from ..numpy._operators import multiply
from ..numpy._reductions import prod
from ..numpy._shaping import ndim
from ..numpy._shaping import size as length
from ..numpy._types import Draw
from ._families import (
    Family,
    Frozen,
    Symmetric,
    SymmetricFamily,
    continuous,
    continuous_sampler,
    discrete,
)
from ._tests import ttest_1samp, ttest_ind, ttest_rel  # noqa: F401


def _numpy(name: str) -> Any:
    return lambda draw, *shapes: sibling(draw, name)(*shapes)


def _norm(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    sample = continuous_sampler(_numpy("numpy.random.standard_normal"), loc, scale)
    curves = (
        lambda z, _: _arrays.normal_cdf(z),
        lambda u, _: _arrays.normal_quantile(u),
        lambda z, _: _arrays.exp(-z * z / 2) / math.sqrt(math.tau),
    )
    return Symmetric(sample, curves, 0.0, loc, scale)


def _t_density(z: float, df: float) -> float:
    if not df > 0:
        return math.nan
    # For many degrees of freedom the difference would lose its digits, so it comes from a series.
    if df < 1e4:
        peak = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df / 2) / 2
    else:
        peak = -0.25 / df
    fall = z * z / 2 if math.isinf(df) else (df + 1) / 2 * _arrays.log1p(z * z / df)
    return _arrays.exp(peak - fall) / math.sqrt(math.tau)


def _t(df: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    sample = continuous_sampler(_numpy("numpy.random.standard_t"), loc, scale, df)
    return Symmetric(
        sample, (_arrays.student_cdf, _arrays.student_quantile, _t_density), df, loc, scale
    )


def _beta(a: Any, b: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.beta"), loc, scale, a, b)


def _chi2(df: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.chisquare"), loc, scale, df)


def _expon(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.standard_exponential"), loc, scale)


def _gamma(a: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.standard_gamma"), loc, scale, a)


def _gumbel_r(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.gumbel"), loc, scale)


def _laplace(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.laplace"), loc, scale)


def _logistic(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.logistic"), loc, scale)


def _lognorm(s: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(
        lambda draw, s: sibling(draw, "numpy.random.lognormal")(0.0, s), loc, scale, s
    )


def _lomax(c: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.pareto"), loc, scale, c)


def _pareto(b: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("random.paretovariate"), loc, scale, b)


def _rayleigh(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.rayleigh"), loc, scale)


def _triang(c: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(
        lambda draw, c: sibling(draw, "numpy.random.triangular")(0.0, c, 1.0), loc, scale, c
    )


def _truncnorm(a: Any, b: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(
        lambda draw, a, b: sibling(draw, "montecarlo.normal")(0.0, 1.0, low=a, high=b),
        loc,
        scale,
        a,
        b,
    )


def _uniform(loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.random"), loc, scale)


def _weibull_min(c: Any, loc: Any = 0.0, scale: Any = 1.0) -> Frozen:
    return continuous(_numpy("numpy.random.weibull"), loc, scale, c)


def _bernoulli(p: Any, loc: Any = 0) -> Frozen:
    return discrete(lambda draw, p: sibling(draw, "numpy.random.binomial")(1, p), loc, p)


def _binom(n: Any, p: Any, loc: Any = 0) -> Frozen:
    return discrete(_numpy("numpy.random.binomial"), loc, n, p)


def _geom(p: Any, loc: Any = 0) -> Frozen:
    return discrete(_numpy("numpy.random.geometric"), loc, p)


def _hypergeom(M: Any, n: Any, N: Any, loc: Any = 0) -> Frozen:
    return discrete(lambda draw, M, n, N: _draws.hypergeometric(draw, n, M - n, N), loc, M, n, N)


def _nbinom(n: Any, p: Any, loc: Any = 0) -> Frozen:
    return discrete(_numpy("numpy.random.negative_binomial"), loc, n, p)


def _poisson(mu: Any, loc: Any = 0) -> Frozen:
    return discrete(_numpy("numpy.random.poisson"), loc, mu)


def _randint(low: Any, high: Any, loc: Any = 0) -> Frozen:
    return discrete(_numpy("numpy.random.randint"), loc, low, high)


def _dirichlet(alpha: Any) -> Frozen:
    return Frozen(lambda draw, size: _draws.dirichlet(draw, alpha, 1 if size is None else size))


def _multinomial(n: Any, p: Any) -> Frozen:
    return Frozen(lambda draw, size: _draws.multinomial(draw, n, p, size))


def _multivariate_normal(mean: Any = None, cov: Any = 1.0) -> Frozen:
    """A number or a vector for `cov` is its diagonal."""
    spread = asarray(atleast_1d(cov), float)
    centre = zeros(length(spread, 0)) if mean is None else atleast_1d(mean)
    matrix = spread if ndim(spread) == 2 else multiply(eye(length(centre)), spread)

    def sample(draw: Draw, size: Any) -> Any:
        """Without its axes of length 1."""
        is_single = size is None or prod(size) == 1
        points: Any = _draws.multivariate_normal(draw, centre, matrix, None if is_single else size)
        return points[..., 0] if length(centre) == 1 else points

    return Frozen(sample)


norm = SymmetricFamily(_norm, 2)
t = SymmetricFamily(_t, 3)
beta = Family(_beta, 4)
chi2 = Family(_chi2, 3)
expon = Family(_expon, 2)
gamma = Family(_gamma, 3)
gumbel_r = Family(_gumbel_r, 2)
laplace = Family(_laplace, 2)
logistic = Family(_logistic, 2)
lognorm = Family(_lognorm, 3)
lomax = Family(_lomax, 3)
pareto = Family(_pareto, 3)
rayleigh = Family(_rayleigh, 2)
triang = Family(_triang, 3)
truncnorm = Family(_truncnorm, 4)
uniform = Family(_uniform, 2)
weibull_min = Family(_weibull_min, 3)
bernoulli = Family(_bernoulli, 2)
binom = Family(_binom, 3)
geom = Family(_geom, 2)
hypergeom = Family(_hypergeom, 4)
nbinom = Family(_nbinom, 3)
poisson = Family(_poisson, 2)
randint = Family(_randint, 3)
dirichlet = Family(_dirichlet, 1)
multinomial = Family(_multinomial, 2)
multivariate_normal = Family(_multivariate_normal, 2)
