"""Numba's decorators, which leave a function as it is."""

from typing import Any


class _Type:
    """Part of a signature, as in `float64(int64[:])`."""

    def __call__(self, *_: "_Type") -> "_Type":
        return self

    def __getitem__(self, _: object) -> "_Type":
        return self


boolean = float32 = float64 = int32 = int64 = void = _Type()
prange = range


def _unchanged(function: Any) -> Any:
    return function


def jit(signature_or_function: Any = None, **_: Any) -> Any:
    if signature_or_function is None or isinstance(
        signature_or_function, (str, list, tuple, _Type)
    ):
        return _unchanged
    return signature_or_function


njit = jit
