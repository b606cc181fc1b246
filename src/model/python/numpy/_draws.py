"""What NumPy's draws do with `size=` and with arrays.

Each is first given the built-in that the model named. That draws one number, and carries the site.
"""

from collections.abc import Callable
from typing import Any

from _arrays import plain, refuse, scalar, sibling

from . import _factors, _lists
from ._conversion import (
    array_of,
    floats_of,
    is_array_like,
    kind_named,
    operand,
    shape_from,
    shape_to_fill,
    whole,
)
from ._indexing import get_item
from ._layout import (
    FLOAT,
    INT,
    Layout,
    check_dimensions,
    check_fit,
    check_size,
    copied,
    joint_shape,
    new,
    size_of,
    store,
    stretched,
    vector,
)
from ._searching import single_line
from ._types import Draw, Items, Shape


def each(draw: Draw, kind: int, size: Any, *parameters: Any) -> Any:
    """Draws once for each item, with the parameters broadcast."""
    operands: tuple[Any, ...] = ()
    shape: Shape = ()
    for parameter in parameters:
        operands += (operand(parameter),)
        shape = joint_shape(shape, shape_from(operands[-1]))
    are_single = len(shape) == 0
    if size is not None:
        check_fit(shape, shape_to_fill(size))
        shape = shape_to_fill(size)
    elif are_single:
        return draw(*operands)
    if are_single:
        return new([plain(draw(*operands)) for _ in range(size_of(shape))], shape, kind)
    columns: tuple[Items, ...] = ()
    for values in operands:
        columns += (stretched(values, shape),)
    return new([plain(draw(*values)) for values in zip(*columns)], shape, kind)


def rows(draw_row: Callable[[], Items], width: int, kind: int, size: Any) -> Layout:
    """For a draw that gives several numbers."""
    if size is None:
        return new(draw_row(), (width,), kind)
    shape = shape_to_fill(size)
    check_dimensions(len(shape) + 1)
    check_size(shape[0] * width)
    return new([x for _ in range(shape[0]) for x in draw_row()], (shape[0], width), kind)


def beta(draw: Draw, a: Any, b: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, a, b)


def binomial(draw: Draw, n: Any, p: Any, size: Any = None) -> Any:
    return each(draw, INT, size, n, p)


def chisquare(draw: Draw, df: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, df)


def exponential(draw: Draw, scale: Any = 1.0, size: Any = None) -> Any:
    return each(draw, FLOAT, size, scale)


def gamma(draw: Draw, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
    return each(draw, FLOAT, size, shape, scale)


def geometric(draw: Draw, p: Any, size: Any = None) -> Any:
    return each(draw, INT, size, p)


def lognormal(draw: Draw, mean: Any = 0.0, sigma: Any = 1.0, size: Any = None) -> Any:
    return each(draw, FLOAT, size, mean, sigma)


def negative_binomial(draw: Draw, n: Any, p: Any, size: Any = None) -> Any:
    return each(draw, INT, size, n, p)


def normal(draw: Draw, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    return each(draw, FLOAT, size, loc, scale)


def pareto(draw: Draw, a: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, a)


def poisson(draw: Draw, lam: Any = 1.0, size: Any = None) -> Any:
    return each(draw, INT, size, lam)


def random(draw: Draw, size: Any = None) -> Any:
    return each(draw, FLOAT, size)


def rayleigh(draw: Draw, scale: Any = 1.0, size: Any = None) -> Any:
    return each(draw, FLOAT, size, scale)


def standard_gamma(draw: Draw, shape: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, shape)


def standard_t(draw: Draw, df: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, df)


def triangular(draw: Draw, left: Any, mode: Any, right: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, left, mode, right)


def uniform(draw: Draw, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
    return each(draw, FLOAT, size, low, high)


def weibull(draw: Draw, a: Any, size: Any = None) -> Any:
    return each(draw, FLOAT, size, a)


def rand(draw: Draw, *shape: int) -> Any:
    return each(draw, FLOAT, shape)


def integers(
    draw: Draw,
    low: Any,
    high: Any = None,
    size: Any = None,
    dtype: Any = None,
    endpoint: Any = False,
) -> Any:
    if kind_named(dtype, INT) != INT:
        refuse("this dtype is not supported here", "draw integers, and convert them with .astype")
    first, end = (0, low) if high is None else (low, high)
    result = each(lambda a, b: draw(a, b + 1 if endpoint else b), INT, size, first, end)
    return result if dtype is None else plain(result) if dtype is int else scalar(result)


# The built-in is what tells these apart.
gumbel = normal
laplace = normal
logistic = normal
randint = integers
randn = rand
random_sample = random
standard_exponential = random
standard_normal = random


def shuffle(draw: Draw, x: Any) -> None:
    if not isinstance(x, Layout):
        refuse("NumPy's `shuffle` takes a list or an array here", "use `random.shuffle`")
    if len(x._shape) == 1 and x._is_whole:
        draw(x._data)
    else:
        order = list(range(x._shape[0]))
        draw(order)
        store(x, get_item(x, vector(order, INT))._data)


def permutation(draw: Draw, x: Any) -> Layout:
    result = copied(array_of(x)) if is_array_like(x) else vector(list(range(whole(x))), INT)
    shuffle(sibling(draw, "numpy.random.shuffle"), result)
    return result


def chances(p: Any) -> Items:
    values = single_line(floats_of(p))
    for chance in values:
        if not chance >= 0:
            raise ValueError("a chance cannot be negative or NaN")
    return values


def chosen_places(draw: Draw, length: int, count: int, replace: bool, p: Any) -> Any:
    choices = sibling(draw, "random.choices")
    if count > 0 and length <= 0 or count > length and not replace:
        raise ValueError("there are too few items to choose from")
    if p is None:
        if replace:
            return choices(range(length), k=count)
        return sibling(draw, "random.sample")(range(length), count)
    weights = chances(p)
    if len(weights) != length or abs(sum(weights) - 1) > 1.5e-8:
        raise ValueError("`p` needs a chance for each item, and they must add up to 1")
    if replace:
        return choices(range(length), weights, k=count)
    if count > sum([weight > 0 for weight in weights]):
        raise ValueError("too few items have a chance above 0")
    left, places = list(weights), []
    for _ in range(count):
        place = choices(range(length), left)[0]
        left[place] = 0.0
        places.append(place)
    return places


def choice(draw: Draw, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    population = array_of(a) if is_array_like(a) else None
    length = whole(a) if population is None else population._shape[0]
    if size is None:
        index = chosen_places(draw, length, 1, True, p)[0]
    else:
        shape = shape_to_fill(size)
        index = new(chosen_places(draw, length, size_of(shape), replace, p), shape, INT)
    if population is None:
        return index
    result = get_item(population, index)
    return copied(result) if size is None and isinstance(result, Layout) else result


def good_in_sample(draw_binomial: Draw, good: int, bad: int, wanted: int) -> int:
    """Each item volunteers by chance. If too few do, the rest are taken from the others in the
    same way, and if too many, from the volunteers. The gap shrinks to about its root each time.
    """
    if min(good, bad, wanted) < 0 or wanted > good + bad:
        raise ValueError("the counts cannot be negative, nor the sample larger than the whole")
    found = 0
    while wanted > 0:
        chance = wanted / (good + bad)
        some_good, some_bad = draw_binomial(good, chance), draw_binomial(bad, chance)
        if some_good + some_bad > wanted:
            good, bad = some_good, some_bad
        else:
            found, wanted = found + some_good, wanted - some_good - some_bad
            good, bad = good - some_good, bad - some_bad
    return found


def hypergeometric(draw: Draw, ngood: Any, nbad: Any, nsample: Any, size: Any = None) -> Any:
    def one(good: Any, bad: Any, wanted: Any) -> int:
        draw_binomial = sibling(draw, "numpy.random.binomial")
        return good_in_sample(draw_binomial, whole(good), whole(bad), whole(wanted))

    return each(one, INT, size, ngood, nbad, nsample)


def multinomial(draw: Draw, n: int, pvals: Any, size: Any = None) -> Layout:
    """The last outcome takes whatever chance the others leave."""
    shares, draw_binomial = chances(pvals), sibling(draw, "numpy.random.binomial")
    _lists.check_not_empty(shares)
    if whole(n) < 0 or sum(shares[:-1]) > 1 + 1e-12 or shares[-1] > 1:
        raise ValueError("the count cannot be negative, nor the chances add up to more than 1")

    def counts() -> Items:
        results, left, rest = [], whole(n), 1.0
        for share in shares[:-1]:
            count = draw_binomial(left, share / rest if share < rest else 1.0)
            results.append(count)
            left, rest = left - count, rest - share
        return results + [left]

    return rows(counts, len(shares), INT, size)


def dirichlet(draw: Draw, alpha: Any, size: Any = None) -> Layout:
    shapes = single_line(floats_of(alpha))
    _lists.check_not_empty(shapes)
    if not min(shapes) > 0:
        refuse("every alpha must be above 0", "leave out the parts that cannot occur")

    def from_gammas() -> Items:
        parts = [sibling(draw, "numpy.random.gamma")(shape) for shape in shapes]
        total = sum(parts)
        return [part / total for part in parts]

    def from_betas() -> Items:
        parts, left = [], 1.0
        for i in range(len(shapes) - 1):
            share = sibling(draw, "numpy.random.beta")(shapes[i], sum(shapes[i + 1 :]))
            parts.append(left * share)
            left *= 1 - share
        return parts + [left]

    # With small shapes, every gamma number could round to 0.
    is_small = max(shapes) < 0.1
    return rows(lambda: from_betas() if is_small else from_gammas(), len(shapes), FLOAT, size)


def multivariate_normal(draw: Draw, mean: Any, cov: Any, size: Any = None) -> Layout:
    centres, (matrix, n) = single_line(floats_of(mean)), _factors.square(cov)
    if len(centres) != n:
        raise ValueError("`cov` needs a row and a column for each mean")
    factor = _factors.covariance_factor(matrix, n)

    def point() -> Items:
        scores = [sibling(draw, "numpy.random.standard_normal")() for _ in range(n)]
        return [
            centres[i] + sum([factor[i * n + j] * scores[j] for j in range(i + 1)], 0.0)
            for i in range(n)
        ]

    return rows(point, n, FLOAT, size)
