"""The helpers that a model can import. Keep this file beside yours for an editor's hints."""

from collections.abc import Sequence

def dice(count: int, sides: int) -> list[int]: ...
def normal(
    mean: float = ...,
    sd: float = ...,
    *,
    p10: float = ...,
    p90: float = ...,
    p5: float = ...,
    p95: float = ...,
    low: float = ...,
    high: float = ...,
    at: float = ...,
) -> float: ...
def lognormal(
    mean: float = ...,
    sd: float = ...,
    *,
    p10: float = ...,
    p90: float = ...,
    p5: float = ...,
    p95: float = ...,
    low: float = ...,
    high: float = ...,
    at: float = ...,
) -> float: ...
def pert(low: float, mode: float, high: float, *, at: float = ...) -> float: ...
def triangle(low: float, mode: float, high: float, *, at: float = ...) -> float: ...
def correlated(r: float | Sequence[Sequence[float]]) -> tuple[float, ...]: ...
