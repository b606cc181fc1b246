"""What a run gives: a `Result` or a `Study`, and their `Output`s."""

from __future__ import annotations

import bisect
import copy
import csv
import html
import io
import itertools
import json
import math
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native, _options, _samples

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

    from ._cpython.player import Rows


class Svg(str):
    """The text of an SVG file. A notebook shows the picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def _number(cell: str) -> float:
    return int(cell) if cell.lstrip("-").isdigit() else float(cell or "nan")


class _Shown:
    def __init__(
        self,
        report: _native.Report,
        rows: Rows | None,
        row: int | None = None,
        keys: dict[str, Any] | None = None,
    ) -> None:
        self._report, self._rows, self._row = report, rows, row
        self._json: dict[str, Any] = keys or json.loads(report.json())

    @property
    def seed(self) -> int:
        """The seed, whether it was given or drawn."""
        return int(self._json["seed"])

    @property
    def trials(self) -> int:
        """How many trials were counted."""
        return int(self._json["trials"])

    @property
    def status(self) -> str:
        """How the run ended, such as "complete", "converged" or "time-limit"."""
        return str(self._json["status"])

    @property
    def tier(self) -> str | None:
        """The tier: "vector", "reference" or "python". It is None for a game, and after `load` or `merge`."""
        tier: str | None = self._json["timing"].get("tier")
        return tier

    def to_dict(self) -> dict[str, Any]:
        """What the command line prints with `--format json`."""
        return copy.deepcopy(self._json)

    def to_frame(self) -> pd.DataFrame:
        """The rows of `--format csv`. This needs pandas."""
        import pandas as pd

        # pandas's own reader may round the last digit, and would take a label "NA" for a gap.
        header, *lines = csv.reader(io.StringIO(self._report.csv(self._row)))
        frame = pd.DataFrame(lines, columns=header)
        for place, name in enumerate(header):
            if name not in ("model", "output", "statistic"):
                with suppress(ValueError):
                    frame.isetitem(place, [_number(line[place]) for line in lines])
        return frame

    def text(self, stats: bool = False) -> str:
        """The text report. `stats=True` adds every interval, the tail means and the speed."""
        width = shutil.get_terminal_size().columns
        return self._report.text(self._row, width, _options.flag("stats", stats)).rstrip("\n")

    def plot(self, path: _options.Path | None = None, chart: _options.Chart = "auto") -> Svg:
        """The picture as SVG. It is also written to `path`, which must end in .svg."""
        file = None if path is None else _options.path("path", path)
        return Svg(
            self._report.svg(self._row, _options.choice("chart", chart, _options.Chart), file)
        )

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        try:
            picture = self.plot()
        except ValueError:
            # A grid of three names has none.
            picture = Svg()
        picture_start = max(picture.find("<svg"), 0)
        scaled = picture[picture_start:].replace(
            "<svg ", '<svg style="max-width:100%;height:auto" ', 1
        )
        return (
            f"<div><pre>{html.escape(self._report.text(self._row, 100, False))}</pre>{scaled}</div>"
        )


class Result(_Shown):
    """The estimates of a run. `result[name]` gives an `Output`, and iterating gives the names.

    Printing it gives the text report. A notebook shows the picture too.
    """

    __module__ = "montecarlo"

    @property
    def params(self) -> dict[str, Any]:
        """The model's arguments as the report shows them, or a game's settings."""
        settings = self._json["settings"]
        return copy.deepcopy(dict(settings.get("parameters", settings)))

    @cached_property
    def _outputs(self) -> dict[str, dict[str, Any]]:
        if "outputs" in self._json:
            return {output["name"]: output for output in self._json["outputs"]}
        name = "throws" if self._json["game"] == "darts" else "points"
        outcomes, mean, count = self._json["outcomes"], self._json["mean"], self.trials
        squares = sum(it["count"] * (it["value"] - (mean["estimate"] or 0)) ** 2 for it in outcomes)
        sd = math.sqrt(squares / (count - 1)) if count > 1 else None
        sd = self._json["sd"]["estimate"] if "sd" in self._json else sd
        return {name: {**mean, "kind": "number", "count": count, "sd": sd, "outcomes": outcomes}}

    def __iter__(self) -> Iterator[str]:
        return iter(self._outputs)

    def __getitem__(self, name: str) -> Output:
        """An output, or a point of a series, such as "wealth[3]"."""
        keys = _keys_named(self._outputs, name)
        if keys is None:
            raise KeyError(f"there is no output {name!r}; the result has {', '.join(self)}")
        return Output(self, name, keys)

    def samples(self, n: int | None = None) -> dict[str, NDArray[np.generic]]:
        """Each output of the first `n` trials, or of all, by playing them again.

        A chance is an array of booleans, a label one of objects, and a series has a row for each
        trial. A missing value is NaN, which makes a chance an array of floats, or for a label None.
        """
        count = self.trials if n is None else _options.count("n", n)
        if count > self.trials:
            raise ValueError(f"n must be at most {self.trials:,}, the trials of this run")
        kinds = {name: keys["kind"] for name, keys in self._outputs.items()}
        return _samples.play(self._report, self._rows, (self._row or 0, count), kinds)

    def _quantile(self, name: str, percent: float) -> dict[str, Any]:
        outputs = json.loads(self._report.percentile(self._row or 0, percent))["outputs"]
        keys = _keys_named({output["name"]: output for output in outputs}, name)
        if not keys or not keys["quantiles"]:
            raise ValueError(f"{name!r} has no values, and so no percentiles")
        return dict(keys["quantiles"][0])


def _keys_named(outputs: dict[str, dict[str, Any]], name: str) -> dict[str, Any] | None:
    point = re.fullmatch(r"(.*)\[(-?\d+)\]", name) if isinstance(name, str) else None
    if name in outputs or point is None:
        return outputs.get(name)
    points, index = outputs.get(point[1], {}).get("points", []), int(point[2])
    return points[index] if -len(points) <= index < len(points) else None


class Output:
    """The estimates for one output. Its attributes are the JSON's keys, and may be None."""

    __module__ = "montecarlo"

    def __init__(self, result: Result, name: str, keys: dict[str, Any]) -> None:
        self._result = result
        keys = copy.deepcopy(keys)
        self.name = name
        #: "chance", "number", "label" or "series".
        self.kind: str = keys.get("kind", "number")
        #: The trials that gave a value other than None.
        self.count: int = keys["count"]
        #: The probability or the mean.
        self.estimate: float | None = keys["estimate"]
        self.interval: tuple[float, float] | None = keys["interval"] and tuple(keys["interval"])
        self.sd: float | None = keys["sd"]
        #: For each value: {"value", "count", "probability", "interval"}.
        self.outcomes: list[dict[str, Any]] | None = keys.get("outcomes")
        #: For each point of a series: {"index", "count", "estimate", "interval", "sd", ...}.
        self.points: list[dict[str, Any]] | None = keys.get("points")

    def percentile(self, p: float) -> float:
        """The value that `p` percent of the trials are at or below."""
        return self._at(p)[0]

    def tail_mean(self, p: float) -> float:
        """The mean of the trials beyond that percentile, on the side away from the median."""
        return self._at(p)[1]

    def _at(self, p: float) -> tuple[float, float]:
        percent = _options.percent("p", p)
        if self.kind == "series":
            raise ValueError(
                f"{self.name!r} is a series; take a point, as in result['{self.name}[0]']"
            )
        if self.kind != "number":
            raise ValueError(f"{self.name!r} is a {self.kind}, and only a number has percentiles")
        if "outputs" not in self._result._json:
            return _from_outcomes(self.outcomes or [], percent)
        quantile = self._result._quantile(self.name, percent)
        return float(quantile["estimate"]), float(quantile["tail_mean"]["estimate"])

    def __repr__(self) -> str:
        return f"Output({self.name!r}, {self.kind}, estimate={self.estimate}, interval={self.interval})"


def _from_outcomes(outcomes: list[dict[str, Any]], percent: float) -> tuple[float, float]:
    """A game keeps the count of every value, and no quantiles."""
    pairs = [(it["value"], it["count"]) for it in outcomes if it["count"]]
    if not pairs:
        raise ValueError("there are no trials, and so no percentiles")
    totals = list(itertools.accumulate(count for _, count in pairs))
    value = pairs[bisect.bisect_left(totals, percent * totals[-1] / 100)][0]
    share = min(percent, 100 - percent) * totals[-1] / 100
    side = 1 if percent >= 50 else -1
    excess = sum(count * (own - value) for own, count in pairs if side * (own - value) > 0)
    return float(value), float(value + (excess / share if excess else 0))


class Study(_Shown):
    """A sweep or a comparison. All its rows were played on the same random numbers."""

    __module__ = "montecarlo"

    @cached_property
    def rows(self) -> list[Result]:
        """A `Result` for each row. `params` tells them apart in a sweep."""
        shared = {key: value for key, value in self._json.items() if key != "runs"}
        settings = {key: value for key, value in shared["settings"].items() if key != "sweep"}
        results = []
        for row, run in enumerate(self._json["runs"]):
            keys = shared | run
            keys["settings"] = settings | {"parameters": keys.pop("parameters")}
            results.append(Result(self._report, self._rows, row, keys))
        return results


def shown(report: _native.Report, rows: Rows | None = None) -> Result | Study:
    return Study(report, rows) if report.is_study else Result(report, rows)
