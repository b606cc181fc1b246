"""`scipy.stats`"""

from typing import Any

from _arrays import sibling

from ..numpy import _draws
from ..numpy._creation import asarray, atleast_1d, eye, zeros
from ..numpy._operators import multiply
from ..numpy._reductions import prod
from ..numpy._shaping import ndim
from ..numpy._shaping import size as length
from ..numpy._types import Draw
from . import _curves, _families
from ._tests import sem, ttest_1samp, ttest_ind, ttest_rel  # noqa: F401


def _numpy(name: str) -> Any:
    return lambda draw, *shapes: sibling(draw, name)(*shapes)


def _norm(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.curved(_curves.normal(), _numpy("numpy.random.standard_normal"), loc, scale)


def _t(df: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.curved(_curves.student(), _numpy("numpy.random.standard_t"), loc, scale, df)


def _beta(a: Any, b: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.beta"), loc, scale, a, b)


def _chi2(df: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.chisquare"), loc, scale, df)


def _expon(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.curved(
        _curves.weibull(), _numpy("numpy.random.standard_exponential"), loc, scale
    )


def _gamma(a: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.standard_gamma"), loc, scale, a)


def _gumbel_r(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.gumbel"), loc, scale)


def _laplace(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.laplace"), loc, scale)


def _logistic(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.logistic"), loc, scale)


def _lognorm(s: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    def standard(draw: Draw, s: float) -> Any:
        return sibling(draw, "numpy.random.lognormal")(0.0, s)

    return _families.curved(_curves.lognormal(), standard, loc, scale, s)


def _lomax(c: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.pareto"), loc, scale, c)


def _pareto(b: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("random.paretovariate"), loc, scale, b)


def _rayleigh(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(_numpy("numpy.random.rayleigh"), loc, scale)


def _triang(c: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    def standard(draw: Draw, c: float) -> Any:
        return sibling(draw, "numpy.random.triangular")(0.0, c, 1.0)

    return _families.curved(_curves.triangle(), standard, loc, scale, c)


def _truncnorm(a: Any, b: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.continuous(
        lambda draw, a, b: sibling(draw, "montecarlo.normal")(0.0, 1.0, low=a, high=b),
        loc,
        scale,
        a,
        b,
    )


def _uniform(loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.curved(_curves.uniform(), _numpy("numpy.random.random"), loc, scale)


def _weibull_min(c: Any, loc: Any = 0.0, scale: Any = 1.0) -> _families.Frozen:
    return _families.curved(_curves.weibull(), _numpy("numpy.random.weibull"), loc, scale, c)


def _bernoulli(p: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(lambda draw, p: sibling(draw, "numpy.random.binomial")(1, p), loc, p)


def _binom(n: Any, p: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(_numpy("numpy.random.binomial"), loc, n, p)


def _geom(p: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(_numpy("numpy.random.geometric"), loc, p)


def _hypergeom(M: Any, n: Any, N: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(
        lambda draw, M, n, N: _draws.hypergeometric(draw, n, M - n, N), loc, M, n, N
    )


def _nbinom(n: Any, p: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(_numpy("numpy.random.negative_binomial"), loc, n, p)


def _poisson(mu: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(_numpy("numpy.random.poisson"), loc, mu)


def _randint(low: Any, high: Any, loc: Any = 0) -> _families.Frozen:
    return _families.discrete(_numpy("numpy.random.randint"), loc, low, high)


def _dirichlet(alpha: Any) -> _families.Frozen:
    return _families.Frozen(
        lambda draw, size: _draws.dirichlet(draw, alpha, 1 if size is None else size)
    )


def _multinomial(n: Any, p: Any) -> _families.Frozen:
    return _families.Frozen(lambda draw, size: _draws.multinomial(draw, n, p, size))


def _multivariate_normal(mean: Any = None, cov: Any = 1.0) -> _families.Frozen:
    """A number or a vector for `cov` is its diagonal."""
    spread = asarray(atleast_1d(cov), float)
    centre = zeros(length(spread, 0)) if mean is None else atleast_1d(mean)
    matrix = spread if ndim(spread) == 2 else multiply(eye(length(centre)), spread)

    def sample(draw: Draw, size: Any) -> Any:
        """Without its axes of length 1."""
        is_single = size is None or prod(size) == 1
        points: Any = _draws.multivariate_normal(draw, centre, matrix, None if is_single else size)
        return points[..., 0] if length(centre) == 1 else points

    return _families.Frozen(sample)


norm = _families.CurvedFamily(_norm, 2)
t = _families.CurvedFamily(_t, 3)
beta = _families.Family(_beta, 4)
chi2 = _families.Family(_chi2, 3)
expon = _families.CurvedFamily(_expon, 2)
gamma = _families.Family(_gamma, 3)
gumbel_r = _families.Family(_gumbel_r, 2)
laplace = _families.Family(_laplace, 2)
logistic = _families.Family(_logistic, 2)
lognorm = _families.CurvedFamily(_lognorm, 3)
lomax = _families.Family(_lomax, 3)
pareto = _families.Family(_pareto, 3)
rayleigh = _families.Family(_rayleigh, 2)
triang = _families.CurvedFamily(_triang, 3)
truncnorm = _families.Family(_truncnorm, 4)
uniform = _families.CurvedFamily(_uniform, 2)
weibull_min = _families.CurvedFamily(_weibull_min, 3)
bernoulli = _families.Family(_bernoulli, 2)
binom = _families.Family(_binom, 3)
geom = _families.Family(_geom, 2)
hypergeom = _families.Family(_hypergeom, 4)
nbinom = _families.Family(_nbinom, 3)
poisson = _families.Family(_poisson, 2)
randint = _families.Family(_randint, 3)
dirichlet = _families.Family(_dirichlet, 1)
multinomial = _families.Family(_multinomial, 2)
multivariate_normal = _families.Family(_multivariate_normal, 2)
