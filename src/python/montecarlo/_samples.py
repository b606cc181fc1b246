"""Each trial's outputs, as NumPy arrays."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from . import _engine, _native

if TYPE_CHECKING:
    from ._cpython.player import Rows


def play(
    report: _native.Report, rows: Rows | None, wanted: tuple[int, int], kinds: dict[str, str]
) -> dict[str, Any]:
    """`wanted` is the row, and the count of trials."""
    import numpy as np

    control, count = _native.Control(), wanted[1]
    with ExitStack() as stack:
        player = None
        if rows is not None:
            from ._cpython.player import playing

            player = stack.enter_context(playing(rows, None, None, count))
        seat = _engine.seat(player)
        columns, labels = _engine.in_background(
            lambda: report.samples(control, seat, wanted), control
        )

    arrays: dict[str, Any] = {}
    for (name, kind), packed in zip(kinds.items(), columns):
        values = np.frombuffer(packed, dtype=np.float64)
        if kind == "series":
            arrays[name] = values.reshape(count, len(values) // max(count, 1))
        elif kind == "label":
            places = np.nan_to_num(values, nan=-1).astype(np.int64)
            arrays[name] = np.array([*labels, None], dtype=object)[places]
        else:
            is_whole = kind == "chance" and not np.isnan(values).any()
            arrays[name] = values.astype(bool) if is_whole else values
    return arrays
