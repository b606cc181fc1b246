"""The methods that NumPy's single numbers share with its arrays."""

from typing import Any

from _arrays import plain, scalar

from . import _elementwise, _reductions
from ._conversion import cast, kind_named
from ._layout import FLOAT


class ScalarMethods:
    all = _reductions.all
    any = _reductions.any
    clip = _elementwise.clip
    max = _reductions.max
    mean = _reductions.mean
    min = _reductions.min
    round = _elementwise.around
    sum = _reductions.sum

    def astype(self, dtype: Any) -> Any:
        return scalar(cast(self, kind_named(dtype, FLOAT)))

    def item(self) -> Any:
        return plain(self)
