"""The keywords of a run: their types, and their checks."""

from __future__ import annotations

import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native

if TYPE_CHECKING:
    from concurrent.futures import Executor

Path = str | os.PathLike[str]
Model = Callable[..., Any] | Path
Tier = Literal["auto", "vector", "reference", "python"]
Sampling = Literal["random", "sobol"]
Chart = Literal["auto", "histogram", "cumulative", "exceedance"]
Precision = float | str | Mapping[str, float | str]
Duration = float | str | timedelta


class ReportOptions(TypedDict, total=False):
    confidence: float | None
    percentiles: Iterable[float] | None
    save: Path | None
    overwrite: bool


class ResumeOptions(ReportOptions, total=False):
    threads: int | None
    precision: Precision | None
    relative_precision: Precision | None
    min_trials: float | None
    time_limit: Duration | None
    save_every: Duration | None
    progress: bool | None


class GameOptions(ResumeOptions, total=False):
    seed: int | None
    convergence: bool
    shard: tuple[int, int] | None


class ModelOptions(GameOptions, total=False):
    sampling: Sampling
    sensitivity: bool
    drivers: str | None
    tier: Tier
    fresh_state: bool
    max_steps: int | None
    executor: Executor | None


def _wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def whole(name: str, value: Any, least: int, most: int) -> int:
    """A float such as 1e6 will do, if it is whole."""
    if not _is_number(value):
        raise _wrong_type(name, "a whole number", value)
    if not least <= value <= most or value != int(value):
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)


def number(name: str, value: Any) -> float:
    if not _is_number(value):
        raise _wrong_type(name, "a number", value)
    if not abs(value) < float("inf"):
        raise ValueError(f"{name} must be finite, not {value!r}")
    return float(value)


def count(name: str, value: Any) -> int:
    return whole(name, value, 1, _native.MAX_TRIALS)


def percent(name: str, value: Any) -> float:
    if not 0 <= number(name, value) <= 100:
        raise ValueError(f"{name} takes a percent from 0 to 100, not {value!r}")
    return float(value)


def path(name: str, value: Any) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise _wrong_type(name, "a path", value)
    return os.fsdecode(value)


def choice(name: str, value: Any, choices: Any) -> str:
    if not isinstance(value, str):
        raise _wrong_type(name, "a string", value)
    if value not in choices.__args__:
        raise ValueError(
            f"{name} must be one of {', '.join(map(repr, choices.__args__))}, not {value!r}"
        )
    return value


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool) and type(value).__name__ not in ("bool", "bool_"):
        raise _wrong_type(name, "True or False", value)
    return bool(value)


def several(name: str, value: Any) -> list[Any]:
    """The items of an array become Python's own numbers."""
    if isinstance(value, (str, bytes, Mapping, set, frozenset)) or not isinstance(value, Iterable):
        raise _wrong_type(name, "a list, a range or an array", value)
    items: list[Any] = []
    for item in value:
        if len(items) == _native.MAX_ROWS:
            raise ValueError(f"{name} takes at most {_native.MAX_ROWS:,} values")
        is_numpy = (
            type(item).__module__ == "numpy" and item.ndim == 0 and item.dtype.kind in "bifuU"
        )
        items.append(item.item() if is_numpy else item)
    return items


def by_name(name: str, value: Any) -> dict[str, Any]:
    if value is None:
        return {}
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise _wrong_type(name, "a dict with strings as keys", value)
    return dict(value)


def _text(name: str, value: Any) -> str:
    """The engine reads it as it reads the command line."""
    return value if isinstance(value, str) else repr(number(name, value))


def _precision(name: str, value: Any) -> str:
    if not isinstance(value, Mapping):
        return _text(name, value)
    if len(value) != 1:
        raise ValueError(f"{name} takes a dict with one output, as in {{'total': 0.01}}")
    [(output, width)] = by_name(name, value).items()
    return f"{output}={_text(name, width)}"


def _duration(name: str, value: Any) -> str:
    return _text(name, value.total_seconds() if isinstance(value, timedelta) else value)


def _percentiles(name: str, value: Any) -> list[float]:
    percents = [percent(name, item) for item in several(name, value)]
    if (
        percents
        and max(percents) <= 1
        and min(percents) >= 0
        and any(0.05 <= it < 1 for it in percents)
    ):
        raise ValueError(f"{name} are percentages, so the median is 50")
    return percents


def _shard(name: str, value: Any) -> tuple[int, int]:
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise _wrong_type(name, "a pair such as (0, 4), for the first of four parts", value)
    parts = count(name, value[1])
    return whole(name, value[0], 0, parts - 1), parts


def _string(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _wrong_type(name, "the name of an output", value)
    return value


def _executor(name: str, value: Any) -> Any:
    # Dask's client is no executor itself.
    executor = value.get_executor() if hasattr(value, "get_executor") else value
    if not callable(getattr(executor, "submit", None)):
        raise _wrong_type(name, "a concurrent.futures.Executor", value)
    return executor


def _seed(name: str, value: Any) -> int:
    if not isinstance(value, numbers.Integral):
        raise _wrong_type(name, "an int", value)
    return whole(name, value, 0, 2**64 - 1)


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "n": count,
    "confidence": _text,
    "percentiles": _percentiles,
    "save": path,
    "overwrite": flag,
    "threads": lambda name, value: whole(name, value, 0, _native.MAX_THREADS),
    "precision": _precision,
    "relative_precision": _precision,
    "min_trials": count,
    "time_limit": _duration,
    "save_every": _duration,
    "progress": flag,
    "seed": _seed,
    "convergence": flag,
    "shard": _shard,
    "sampling": lambda name, value: choice(name, value, Sampling),
    "sensitivity": flag,
    "drivers": _string,
    "tier": lambda name, value: choice(name, value, Tier),
    "fresh_state": flag,
    "max_steps": lambda name, value: whole(name, value, 1, 2**63 - 1),
    "executor": _executor,
}


def checked(caller: str, options: Mapping[str, Any], allowed: type, **more: Any) -> dict[str, Any]:
    """Those that were given, in the form that the bindings take."""
    for name in options.keys() - allowed.__annotations__.keys():
        raise TypeError(f"{caller}() got an unexpected keyword argument {name!r}")
    given = {**options, **more}
    found = {name: _CHECKS[name](name, value) for name, value in given.items() if value is not None}
    if "precision" in found and "relative_precision" in found:
        raise ValueError("give either precision= or relative_precision=")
    if "shard" in found and (
        "save" not in found or found.keys() & {"precision", "relative_precision"}
    ):
        raise ValueError("shard= needs seed=, n and save=, and takes no precision=")
    return found
