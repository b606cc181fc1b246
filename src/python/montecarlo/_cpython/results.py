"""Makes plain data of what a trial returns, and finds its form."""

from __future__ import annotations

import dataclasses
import enum
import numbers
import pickle
import traceback
from collections import deque
from collections.abc import Mapping
from typing import Any

from .._origins import is_users_class, package_of

_PLAIN = frozenset([type(None), bool, float, str])
# As for compiled models, a longer list that is the whole result is a series.
_MOST_NUMBERED = 64
_DEEPEST = 8

# As the engine reads it: "nothing", "single", {"series": length}, {"items": forms} or
# {"keys": pairs of a key and a form}.
Form = Any


def plain(value: Any, depth: int = 0) -> Any:
    """A copy, made of scalars, lists and dicts. An array becomes a tuple."""
    kind = type(value)
    if kind in _PLAIN:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**63 else float(value)
    if depth > _DEEPEST:
        raise TypeError("the result is nested too deeply")
    if kind is tuple or kind is list:
        return [item if type(item) in _PLAIN else plain(item, depth + 1) for item in value]
    if kind is dict or isinstance(value, Mapping):
        return {_key(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, float):
        return float.__float__(value)
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, enum.Enum):
        return int(value) if isinstance(value, int) else value.name
    if dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind)]
        return {name: plain(getattr(value, name), depth + 1) for name in names}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return plain(dict(zip(value._fields, value)), depth)
    is_series = package_of(kind.__module__) == "pandas" and kind.__name__ == "Series"
    if is_series and len(value) and all(isinstance(key, str) for key in value.index):
        if not value.index.is_unique:
            raise TypeError("the result is a pandas Series whose index repeats a name")
        return plain(value.to_dict(), depth)
    # A date or a duration would come out as a count of unknown units.
    if hasattr(value, "tolist") and getattr(getattr(value, "dtype", 0), "kind", "") not in (
        "m",
        "M",
    ):
        items = value.tolist()
        if type(items) is not kind:
            items = plain(items, depth + 1)
            return tuple(items) if type(items) is list else items
    elif isinstance(value, numbers.Real) or kind.__name__ == "Decimal":
        return float(value)
    elif isinstance(value, (list, tuple, deque, range)):
        return plain(list(value), depth)
    raise TypeError(
        f"an output is a bool, a number, a string, a list of numbers or None, not a {kind.__name__}"
    )


def _key(key: Any) -> str:
    name = plain(key)
    if not isinstance(name, str):
        raise TypeError(f"the keys of a result name its outputs, so {key!r} must be a string")
    return name


class Failure:
    """An exception of a trial, in a form that can be sent."""

    def __init__(self, error: BaseException) -> None:
        frames = error.__traceback__
        while frames and package_of(frames.tb_frame.f_globals.get("__name__")) == "montecarlo":
            frames = frames.tb_next
        self.summary = "".join(traceback.format_exception_only(error)).strip()
        self.frames = [
            (frame.filename, frame.lineno or 0, frame.name)
            for frame in traceback.extract_tb(frames)
        ]
        earlier = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        self.earlier = "".join(traceback.format_exception(earlier)) if earlier else ""
        try:
            self.pickled = None if is_users_class(type(error)) else pickle.dumps(error)
        except Exception:  # noqa: BLE001
            self.pickled = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Failure)

    def text(self) -> str:
        """The lines are looked up here, since a worker cannot read a notebook's cells."""
        frames = [traceback.FrameSummary(*frame) for frame in self.frames]
        lines = ["Traceback (most recent call last):\n", *traceback.format_list(frames)]
        earlier = self.earlier and f"{self.earlier}\nThat led to another exception:\n\n"
        return earlier + "".join(lines if frames else []) + self.summary

    def exception(self) -> BaseException | None:
        try:
            error = pickle.loads(self.pickled or b"")
        except Exception:  # noqa: BLE001
            return None
        return error if isinstance(error, BaseException) else None


def form_of(results: list[Any], is_whole: bool = True) -> Form:
    """A result that does not fit the form of the first fails its trial later, with the reason."""
    given = [it for it in results if it is not None and not isinstance(it, Failure)]
    if not given:
        return "nothing"
    if isinstance(given[0], dict):
        rows = [row for row in given if isinstance(row, dict)]
        return {"keys": [(key, form_of([it.get(key) for it in rows], False)) for key in given[0]]}
    if not isinstance(given[0], (list, tuple)):
        return "single"
    lists = [row for row in given if isinstance(row, (list, tuple))]
    length = len(given[0])
    alike = [row for row in lists if len(row) == length]
    is_numeric = not any(isinstance(it, (str, list, tuple, dict)) for row in lists for it in row)
    has_one_length = len(alike) == len(lists) or not is_numeric
    if is_whole and type(given[0]) is list and 1 <= length <= _MOST_NUMBERED and has_one_length:
        return {"items": [form_of(list(column), False) for column in zip(*alike)]}
    return {"series": max(map(len, lists))}


def has_unseen_parts(form: Form) -> bool:
    if not isinstance(form, dict):
        return bool(form == "nothing")
    return any(
        map(has_unseen_parts, [*form.get("items", ()), *(it for _, it in form.get("keys", ()))])
    )


def scalars(result: Any) -> list[Any]:
    """Its first few outputs, with the last point of a series."""
    if isinstance(result, dict):
        result = list(result.values())
    if not isinstance(result, (list, tuple)):
        return [result]
    items = result if len(result) <= _MOST_NUMBERED else result[-1:]
    return [part for item in items for part in scalars(item)[-1:]]
