"""What all the distributions of `scipy.stats` share."""

from collections.abc import Callable
from typing import Any

from _arrays import divide, kind_of, refuse, scalar

from ..numpy._draws import each
from ..numpy._layout import FLOAT, INT
from ..numpy._operators import number, numbers, paired
from ..numpy._types import Curve, Draw
from ._curves import Curves, positive


class Frozen:
    """A distribution with its parameters."""

    def __init__(self, sample: Callable[[Draw, Any], Any]) -> None:
        self._sample = sample

    def _rvs(self, draw: Draw, size: Any = None, random_state: Any = None) -> Any:
        check_generator(random_state)
        return self._sample(draw, size)


def check_generator(random_state: Any) -> None:
    if kind_of(random_state, FLOAT) == FLOAT:
        refuse("a seed here would give every call the same numbers", "leave `random_state` out")


def check_scale(scale: float) -> None:
    if not scale >= 0:
        raise ValueError("the scale cannot be negative")


def continuous(standard: Callable[..., Any], loc: Any, scale: Any, *shapes: Any) -> Frozen:
    """`standard` takes the draw and the shapes."""

    def sample(draw: Draw, size: Any) -> Any:
        def one(loc: float, scale: float, *shapes: float) -> Any:
            check_scale(scale)
            return scalar(standard(draw, *shapes) * scale + loc)

        return each(one, FLOAT, size, loc, scale, *shapes)

    return Frozen(sample)


def discrete(standard: Callable[..., Any], loc: Any, *shapes: Any) -> Frozen:
    def sample(draw: Draw, size: Any) -> Any:
        def one(loc: int, *shapes: float) -> int:
            return int(standard(draw, *shapes) + loc)

        return each(one, INT, size, loc, *shapes)

    return Frozen(sample)


class Curved(Frozen):
    """One that has `cdf`, `ppf` and their relatives."""

    def __init__(self, sample: Any, curves: Curves, shape: Any, loc: Any, scale: Any) -> None:
        super().__init__(sample)
        self._curves = curves
        self._shape = shape
        self._loc = loc
        self._scale = scale

    def _with(self, function: Curve, x: Any, parameter: Any) -> Any:
        return paired(function, *numbers(x, parameter, FLOAT))

    def _at(self, curve: Curve, x: Any) -> Any:
        distance = self._with(lambda x, loc: float(x) - loc, x, self._loc)
        score = self._with(lambda x, scale: divide(x, positive(scale)), distance, self._scale)
        return self._with(curve, score, self._shape)

    def _quantile(self, curve: Curve, q: Any) -> Any:
        score = self._with(curve, number(q, FLOAT)[0], self._shape)
        distance = self._with(lambda z, scale: z * positive(scale), score, self._scale)
        return self._with(lambda x, loc: x + loc, distance, self._loc)

    def cdf(self, x: Any) -> Any:
        return self._at(self._curves.cdf, x)

    def sf(self, x: Any) -> Any:
        return self._at(self._curves.sf, x)

    def pdf(self, x: Any) -> Any:
        return self._with(divide, self._at(self._curves.pdf, x), self._scale)

    def ppf(self, q: Any) -> Any:
        return self._quantile(self._curves.ppf, q)

    def isf(self, q: Any) -> Any:
        return self._quantile(self._curves.isf, q)

    def interval(self, confidence: float) -> tuple[Any, Any]:
        if not 0 <= confidence <= 1:
            raise ValueError("the confidence must be from 0 to 1")
        return self.ppf((1 - confidence) / 2), self.ppf((1 + confidence) / 2)


def curved(curves: Curves, standard: Draw, loc: Any, scale: Any, *shapes: Any) -> Frozen:
    """It has at most one shape. Without any, the curves are given a 1."""
    sample = continuous(standard, loc, scale, *shapes)._sample
    return Curved(sample, curves, shapes[0] if shapes else 1.0, loc, scale)


class Family:
    """Calling it gives a frozen distribution. In `rvs`, the size follows `count` parameters."""

    def __init__(self, freeze: Callable[..., Any], count: int) -> None:
        self._freeze = freeze
        self._count = count

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named)

    def _rvs(
        self, draw: Draw, *given: Any, size: Any = None, random_state: Any = None, **named: Any
    ) -> Any:
        if len(given) == self._count + 1 and size is None:
            return self._freeze(*given[:-1], **named)._rvs(draw, given[-1], random_state)
        return self._freeze(*given, **named)._rvs(draw, size, random_state)


class CurvedFamily(Family):
    def cdf(self, x: Any, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named).cdf(x)

    def pdf(self, x: Any, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named).pdf(x)

    def sf(self, x: Any, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named).sf(x)

    def ppf(self, q: Any, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named).ppf(q)

    def isf(self, q: Any, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named).isf(q)

    def interval(self, confidence: float, *given: Any, **named: Any) -> Any:
        return self._freeze(*given, **named).interval(confidence)


def rvs(draw: Draw, source: Any) -> Any:
    """What `source.rvs` gives. The built-in `draw` carries the site of that mention."""
    if isinstance(source, (Frozen, Family)):
        return lambda *given, **named: source._rvs(draw, *given, **named)
    return source.rvs
