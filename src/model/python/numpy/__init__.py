"""The names of `numpy`. Those that also take single numbers without this package are built in."""

# ruff: noqa: F401
from ._array import ndarray
from ._conversion import bool_, float64, int64
from ._creation import (
    arange,
    array,
    asarray,
    atleast_1d,
    copy,
    diag,
    eye,
    fromiter,
    full,
    full_like,
    identity,
    linspace,
    ones,
    ones_like,
    zeros,
    zeros_like,
)
from ._elementwise import (
    arccos,
    arccosh,
    arcsin,
    arcsinh,
    arctan,
    arctan2,
    arctanh,
    around,
    cbrt,
    ceil,
    clip,
    cosh,
    degrees,
    exp2,
    expm1,
    fabs,
    floor,
    hypot,
    isclose,
    isfinite,
    isinf,
    isnan,
    isscalar,
    log1p,
    log2,
    log10,
    nan_to_num,
    radians,
    rint,
    select,
    sign,
    sinh,
    square,
    tan,
    tanh,
    trunc,
    where,
)
from ._grids import array_split, convolve, fliplr, flipud, histogram, meshgrid, split, tril, triu
from ._operators import (
    absolute,
    add,
    bitwise_and,
    bitwise_or,
    bitwise_xor,
    divide,
    equal,
    floor_divide,
    greater,
    greater_equal,
    invert,
    left_shift,
    less,
    less_equal,
    logical_and,
    logical_not,
    logical_or,
    logical_xor,
    multiply,
    negative,
    not_equal,
    positive,
    power,
    remainder,
    right_shift,
    subtract,
)
from ._polynomials import polyfit, polyval
from ._products import corrcoef, cov, dot, inner, matmul, outer, trace
from ._reductions import (
    all,
    allclose,
    any,
    argmax,
    argmin,
    array_equal,
    average,
    count_nonzero,
    cumprod,
    cumsum,
    diff,
    max,
    mean,
    median,
    min,
    nanmax,
    nanmean,
    nanmin,
    nansum,
    percentile,
    prod,
    ptp,
    quantile,
    std,
    sum,
    var,
)
from ._searching import (
    argwhere,
    bincount,
    digitize,
    flatnonzero,
    interp,
    intersect1d,
    isin,
    nonzero,
    searchsorted,
    setdiff1d,
    unique,
)
from ._shaping import (
    append,
    column_stack,
    concatenate,
    delete,
    fill_diagonal,
    flip,
    hstack,
    insert,
    ndim,
    ravel,
    repeat,
    reshape,
    roll,
    shape,
    size,
    stack,
    take,
    tile,
    transpose,
    vstack,
)
from ._sorting import argsort, sort

amax = max
amin = min
deg2rad = radians
double = float64
empty = zeros
empty_like = zeros_like
fix = trunc
int_ = int64
mod = remainder
newaxis = None
pow = power
rad2deg = degrees
round = around
true_divide = divide
