"""Student's t-tests and the standard error, of samples with one dimension."""

from collections.abc import Iterator
from typing import Any

from _arrays import divide, refuse, scalar, sqrt, student_cdf

from ..numpy import _lists
from ..numpy._conversion import floats_of
from ..numpy._layout import items
from ..numpy._types import Items


class TtestResult:
    """It unpacks to the statistic and the p-value."""

    def __init__(self, difference: float, variance: float, df: float, alternative: str) -> None:
        statistic = divide(difference, sqrt(variance))
        if alternative == "two-sided":
            pvalue = 2 * student_cdf(-abs(statistic), df)
        elif alternative in ("less", "greater"):
            pvalue = student_cdf(statistic if alternative == "less" else -statistic, df)
        else:
            raise ValueError('`alternative` must be "two-sided", "less" or "greater"')
        self.statistic = scalar(statistic)
        self.pvalue = scalar(pvalue)
        self.df = scalar(df)

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: Any) -> Any:
        return (self.statistic, self.pvalue)[index]

    def __iter__(self) -> Iterator[Any]:
        return (value for value in (self.statistic, self.pvalue))


def sample_of(a: Any) -> Items:
    values = floats_of(a)
    if len(values._shape) != 1:
        refuse("a test of several columns at once is not supported", "test one at a time")
    return items(values)


def sem(a: Any, *, ddof: int = 1) -> Any:
    values = sample_of(a)
    return scalar(divide(sqrt(_lists.variance(values, ddof)), sqrt(len(values))))


def ttest_1samp(a: Any, popmean: float, *, alternative: str = "two-sided") -> TtestResult:
    values = sample_of(a)
    variance = divide(_lists.variance(values, 1), len(values))
    return TtestResult(_lists.mean(values) - float(popmean), variance, len(values) - 1, alternative)


def ttest_rel(a: Any, b: Any, *, alternative: str = "two-sided") -> TtestResult:
    first, second = sample_of(a), sample_of(b)
    if len(first) != len(second):
        raise ValueError("paired samples must be equally long")
    return ttest_1samp([x - y for x, y in zip(first, second)], 0.0, alternative=alternative)


def ttest_ind(
    a: Any, b: Any, *, equal_var: bool = True, alternative: str = "two-sided"
) -> TtestResult:
    first, second = sample_of(a), sample_of(b)
    m, n, difference = len(first), len(second), _lists.mean(first) - _lists.mean(second)
    if equal_var:
        pooled = divide(m * _lists.variance(first, 0) + n * _lists.variance(second, 0), m + n - 2)
        variance = pooled * (divide(1, m) + divide(1, n))
        return TtestResult(difference, variance, float(m + n - 2), alternative)
    u, v = divide(_lists.variance(first, 1), m), divide(_lists.variance(second, 1), n)
    # Welch's. Where neither sample varies, the degrees of freedom do not matter.
    df = divide((u + v) * (u + v), divide(u * u, m - 1) + divide(v * v, n - 1)) if u + v else 1.0
    return TtestResult(difference, u + v, df, alternative)
