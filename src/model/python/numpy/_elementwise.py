"""The functions of numbers, item by item."""

import math
from typing import Any

import _arrays
from _arrays import kind_of, larger, plain, refuse, scalar, smaller

from ._conversion import cast, is_array_like, kind_from, operand, shape_from
from ._layout import BOOL, FLOAT, INT, OTHER, Layout, joint_shape, new, stretched
from ._operators import check_not_booleans, mapped, number, numbers, paired, truths
from ._searching import nonzero
from ._types import OfOne


def real(function: OfOne, x: Any) -> Any:
    a, kind = number(x, FLOAT)
    if isinstance(a, Layout):
        check_not_booleans(a._kind)
    return mapped(function, a, kind)


def arccos(x: Any, /) -> Any:
    return real(_arrays.acos, x)


def arccosh(x: Any, /) -> Any:
    return real(_arrays.acosh, x)


def arcsin(x: Any, /) -> Any:
    return real(_arrays.asin, x)


def arcsinh(x: Any, /) -> Any:
    return real(_arrays.asinh, x)


def arctan(x: Any, /) -> Any:
    return real(_arrays.atan, x)


def arctanh(x: Any, /) -> Any:
    return real(_arrays.atanh, x)


def cbrt(x: Any, /) -> Any:
    return real(_arrays.cbrt, x)


def cosh(x: Any, /) -> Any:
    return real(_arrays.cosh, x)


def degrees(x: Any, /) -> Any:
    return real(lambda x: x * (180 / math.pi), x)


def exp2(x: Any, /) -> Any:
    return real(_arrays.exp2, x)


def expm1(x: Any, /) -> Any:
    return real(_arrays.expm1, x)


def fabs(x: Any, /) -> Any:
    return real(lambda x: abs(float(x)), x)


def log10(x: Any, /) -> Any:
    return real(_arrays.log10, x)


def log1p(x: Any, /) -> Any:
    return real(_arrays.log1p, x)


def log2(x: Any, /) -> Any:
    return real(_arrays.log2, x)


def radians(x: Any, /) -> Any:
    return real(lambda x: x * (math.pi / 180), x)


def rint(x: Any, /) -> Any:
    return real(_arrays.rint, x)


def sinh(x: Any, /) -> Any:
    return real(_arrays.sinh, x)


def tan(x: Any, /) -> Any:
    return real(_arrays.tan, x)


def tanh(x: Any, /) -> Any:
    return real(_arrays.tanh, x)


def arctan2(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2, FLOAT)
    return paired(_arrays.atan2, a, b, kind)


def hypot(x1: Any, x2: Any, /) -> Any:
    a, b, kind = numbers(x1, x2, FLOAT)
    return paired(math.hypot, a, b, kind)


def isnan(x: Any, /) -> Any:
    return mapped(math.isnan, number(x, FLOAT)[0], BOOL)


def isinf(x: Any, /) -> Any:
    return mapped(math.isinf, number(x, FLOAT)[0], BOOL)


def isfinite(x: Any, /) -> Any:
    return mapped(math.isfinite, number(x, FLOAT)[0], BOOL)


def isclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    def is_close(x: float, y: float) -> bool:
        return x == y or math.isfinite(y) and bool(abs(x - y) <= atol + rtol * abs(y))

    first, second, _ = numbers(a, b, FLOAT)
    return paired(is_close, first, second, BOOL)


def of_floats(function: OfOne, x: Any) -> Any:
    """Other kinds stay as they are."""
    a, kind = number(x)
    return mapped(function if kind == FLOAT else (lambda x: x), a, kind)


def rounded(function: OfOne, x: Any) -> Any:
    """A single number that is whole stays as it is, so its type need not be known."""
    if is_array_like(x):
        return of_floats(function, x)
    a = number(x, FLOAT)[0]
    return scalar(a if _arrays.floor(a) == float(a) else function(a))


def floor(x: Any, /) -> Any:
    return rounded(_arrays.floor, x)


def ceil(x: Any, /) -> Any:
    return rounded(_arrays.ceil, x)


def trunc(x: Any, /) -> Any:
    return rounded(_arrays.trunc, x)


def around(a: Any, decimals: int = 0) -> Any:
    """It scales and rounds, so unlike Python's `round` it can miss by the product's error."""
    scale, values = 10.0 ** abs(int(decimals)), operand(a)
    if isinstance(values, (Layout, bool)):
        check_not_booleans(kind_from(values, BOOL))
    if decimals >= 0:
        return rounded(lambda x: _arrays.rint(x * scale) / scale, values)
    kind = number(values)[1]
    return mapped(lambda x: cast(_arrays.rint(x / scale) * scale, kind), values, kind)


def square(x: Any, /) -> Any:
    a, kind = number(x)
    check_not_booleans(kind)
    return mapped(lambda x: x * x, a, kind)


def sign(x: Any, /) -> Any:
    a, kind = number(x)
    check_not_booleans(kind)
    if kind == INT:
        return mapped(lambda x: (x > 0) - (x < 0), a, kind)
    return mapped(lambda x: x if math.isnan(x) else float((x > 0) - (x < 0)), a, kind)


def maximum(x1: Any, x2: Any) -> Any:
    a, b, kind = numbers(x1, x2)
    return paired(larger, a, b, kind, "larger")


def minimum(x1: Any, x2: Any) -> Any:
    a, b, kind = numbers(x1, x2)
    return paired(smaller, a, b, kind, "smaller")


def clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        raise ValueError("give the bounds as `a_min` and `a_max`, or as `min` and `max`")
    low, high = a_min if min is None else min, a_max if max is None else max
    if low is None:
        return maximum(a, a) if high is None else minimum(a, high)
    if high is None:
        return maximum(a, low)
    if is_array_like(low) or is_array_like(high):
        return minimum(maximum(a, low), high)
    least, most = plain(low), plain(high)
    if not is_array_like(a):
        return scalar(smaller(larger(a, least), most))
    values, _, kind = numbers(a, least)
    steps = ("larger", least, "smaller", most)
    return mapped(lambda x: smaller(larger(x, least), most), values, number(most, kind)[1], steps)


def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    if x is None and y is None:
        return nonzero(condition)
    if x is None or y is None:
        refuse("`where` needs a number or an array for each case", "use np.nan in place of None")
    tests, yes, no = truths(condition), operand(x), operand(y)
    kind = (
        kind_from(yes, no._kind) if isinstance(no, Layout) else kind_from(no, kind_from(yes, BOOL))
    )
    yes, no = cast(yes, kind), cast(no, kind)
    if not isinstance(no, Layout):
        return paired(lambda test, x: x if test else no, tests, yes, kind)
    if not isinstance(yes, Layout):
        return paired(lambda test, y: yes if test else y, tests, no, kind)
    shape = joint_shape(joint_shape(yes._shape, no._shape), shape_from(tests))
    cases = zip(stretched(tests, shape), stretched(yes, shape), stretched(no, shape))
    return new([x if test else y for test, x, y in cases], shape, kind)


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    if len(condlist) != len(choicelist) or len(condlist) == 0:
        raise ValueError("`select` needs a choice for each condition, and at least one")
    result = default
    for condition, choice in zip(condlist[::-1], choicelist[::-1]):
        if kind_from(operand(condition), BOOL) != BOOL:
            raise TypeError("the conditions of `select` must be booleans")
        result = where(condition, choice, result)
    return result


def nan_to_num(x: Any, *, nan: float = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    def finite(x: float) -> float:
        if math.isinf(x):
            given = posinf if x > 0 else neginf
            return math.copysign(1.7976931348623157e308, x) if given is None else float(given)
        return float(nan) if math.isnan(x) else x

    return of_floats(finite, x)


def isscalar(element: Any) -> bool:
    return kind_of(element, FLOAT) != OTHER
