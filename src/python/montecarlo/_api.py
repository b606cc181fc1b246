"""The functions that start, replay and reopen runs."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _engine, _native, _options, _tiers
from ._callables import Call
from ._errors import warn
from ._options import (
    Duration,
    GameOptions,
    Model,
    ModelOptions,
    Path,
    Precision,
    ReportOptions,
    ResumeOptions,
    Sampling,
    Tier,
    checked,
)
from ._results import Result, Study, shown

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from typing_extensions import Unpack


def run(
    model: Model,
    n: float | None = None,
    *,
    params: Mapping[str, Any] | None = None,
    seed: int | None = None,
    threads: int | None = None,
    precision: Precision | None = None,
    relative_precision: Precision | None = None,
    min_trials: float | None = None,
    time_limit: Duration | None = None,
    confidence: float | None = None,
    percentiles: Iterable[float] | None = None,
    sampling: Sampling = "random",
    sensitivity: bool = False,
    convergence: bool = False,
    drivers: str | None = None,
    tier: Tier = "auto",
    fresh_state: bool = False,
    max_steps: int | None = None,
    save: Path | None = None,
    overwrite: bool = False,
    save_every: Duration | None = None,
    shard: tuple[int, int] | None = None,
    executor: Executor | None = None,
    progress: bool | None = None,
) -> Result:
    """Plays a trial many times, on every core, and estimates what it returns.

    Args:
        model: A function or other callable that plays one trial, or "file.py:function". It may
            return a boolean, a number, a string or a list of numbers, or a tuple or dict of those.
            None leaves the trial out. It runs on the values that it reaches at this call, and
            changes none of them.
        n: The count of trials, or their cap if there is a precision. The default is a million,
            unless a precision or a time limit ends the run.
        params: The model's arguments, by name.
        seed: Fixes the result, on any number of threads. Without it one is drawn.
        threads: The threads, or on the python tier the workers. The default is one for each core.
        precision: Stops once every interval's half-width is at most this, or only that of one
            output, as in {"total": 0.01}.
        relative_precision: The same, as a share of the estimate.
        min_trials: No precision stops the run before this many trials.
        time_limit: Stops after this many seconds, or after a time such as "5m".
        confidence: The level of the intervals. The default is 0.95.
        percentiles: Those to report, such as [10, 50, 90].
        sampling: "sobol" narrows the intervals of a model that makes few draws.
        sensitivity: Finds each draw's share of each output's variance.
        convergence: Keeps the estimates at doubling counts.
        drivers: Ranks the other outputs against this one.
        tier: "auto" compiles the model if it can, and otherwise warns and runs it under CPython,
            as "python" does. "vector" and "reference" refuse what they cannot compile.
        fresh_state: Says that each trial is meant to start from the values at this call, even
            where a Python loop would carry changes over.
        max_steps: The loop passes and calls that a compiled trial may make.
        save: Keeps the run in this file, for `load`, `resume`, `merge` and the command line.
        overwrite: Lets `save` replace a file.
        save_every: How often to save while running. The default is 10 seconds.
        shard: Runs only one part, such as (0, 4). It needs `seed`, `n` and `save`.
        executor: Plays the python tier's trials in place of this machine's own workers.
        progress: Whether to show a bar. The default is one after a second, in a terminal or a
            notebook.

    Raises:
        ModelError: The model was refused, or a trial failed.
        KeyboardInterrupt: After Ctrl-C, once the run is saved.
    """
    options = {
        name: value for name, value in locals().items() if name in ModelOptions.__annotations__
    }
    plan = _tiers.Plan([_model(model, params)], checked("run", options, ModelOptions, n=n))
    return _checked_for_gaps(Result(*_tiers.run(plan)))


def sweep(
    model: Model,
    n: float | None = None,
    *,
    over: Mapping[str, Iterable[Any]],
    params: Mapping[str, Any] | None = None,
    **options: Unpack[ModelOptions],
) -> Study:
    """Runs a model with each combination of the values in `over`, on the same random numbers.

    It takes the options of `run`. The rows keep percentiles only if `percentiles` is given.
    """
    grid = {
        name: _options.several(f"over[{name!r}]", it)
        for name, it in _options.by_name("over", over).items()
    }
    points = 1
    for values in grid.values():
        points *= len(values)
    if not grid or not 1 <= points <= _native.MAX_ROWS:
        raise ValueError(f"over= must give from 1 to {_native.MAX_ROWS:,} combinations of values")
    plan = _tiers.Plan([_model(model, params, grid)], checked("sweep", options, ModelOptions, n=n))
    return Study(*_tiers.run(plan))


def compare(
    models: Sequence[Model],
    n: float | None = None,
    *,
    params: Mapping[str, Any] | None = None,
    **options: Unpack[ModelOptions],
) -> Study:
    """Runs several models on the same random numbers, and compares each with the first.

    It takes the options of `run`. If one model needs the python tier, all run there.
    """
    rows = _models(_options.several("models", models), params, {})
    if len(rows) < 2:
        raise ValueError("models must hold at least two models to compare")
    for row in rows:
        _check(row)
    return Study(*_tiers.run(_tiers.Plan(rows, checked("compare", options, ModelOptions, n=n))))


def replay(
    model: Model,
    *,
    seed: int,
    trial: int,
    params: Mapping[str, Any] | None = None,
    sampling: Sampling = "random",
    tier: Tier = "auto",
    fresh_state: bool = False,
    max_steps: int | None = None,
) -> dict[str, Any]:
    """Plays one trial of a run again, counted from 1. Prints what it prints, and gives its outputs."""
    options = {
        name: value for name, value in locals().items() if name in ModelOptions.__annotations__
    }
    if seed is None:
        raise TypeError("seed must be the seed of the run, not None")
    plan = _tiers.Plan([_model(model, params)], checked("replay", options, ModelOptions))
    return _tiers.replay(plan, _options.count("trial", trial))


def skeeball(
    n: float | None = None,
    *,
    board: Path | None = None,
    aim: tuple[float, float] | None = None,
    spread: float | None = None,
    sampling: Sampling = "random",
    **options: Unpack[GameOptions],
) -> Result:
    """Throws `n` balls at a board of hoops. Its one output is "points".

    `board` is a TOML file. With `aim` and `spread`, the throws scatter normally round that point.
    """
    settings: dict[str, Any] = {"sampling": _options.choice("sampling", sampling, Sampling)}
    if board is not None:
        settings["board"] = _options.path("board", board)
    if (aim is None) != (spread is None):
        raise ValueError("aim= and spread= go together")
    if aim is not None:
        point = [_options.number("aim", it) for it in _options.several("aim", aim)]
        if len(point) != 2:
            raise ValueError("aim must be a pair, (x, y)")
        settings["aim"] = [*point, _options.number("spread", spread)]
    return _game({"skeeball": settings}, checked("skeeball", options, GameOptions, n=n))


def darts(n: float | None = None, *, start: int = 301, **options: Unpack[GameOptions]) -> Result:
    """Plays `n` games of darts, from the score `start` down to 0. Its one output is "throws"."""
    subject = {"darts": _options.count("start", start)}
    return _game(subject, checked("darts", options, GameOptions, n=n))


def load(
    path: Path, *, confidence: float | None = None, percentiles: Iterable[float] | None = None
) -> Result | Study:
    """Opens a saved run or shard, of the package or of the command line. It runs no Python."""
    options = checked("load", {"confidence": confidence, "percentiles": percentiles}, ReportOptions)
    return _merged([_options.path("path", path)], "KeepShard", options)


def merge(
    paths: Iterable[Path], *, allow_partial: bool = False, **options: Unpack[ReportOptions]
) -> Result | Study:
    """Joins the saved shards of a run. `allow_partial` accepts missing or unfinished ones."""
    if isinstance(paths, (str, bytes, os.PathLike)) or not isinstance(paths, Iterable):
        raise TypeError("paths must be a list of paths")
    gaps = "Allow" if _options.flag("allow_partial", allow_partial) else "Refuse"
    files = [_options.path("paths", path) for path in paths]
    return _merged(files, gaps, checked("merge", options, ReportOptions))


def resume(
    path: Path,
    n: float | None = None,
    *,
    model: Model | Sequence[Model] | None = None,
    params: Mapping[str, Any] | None = None,
    over: Mapping[str, Iterable[Any]] | None = None,
    executor: Executor | None = None,
    **options: Unpack[ResumeOptions],
) -> Result | Study:
    """Carries a saved run on, or extends it to `n` trials, and saves it to the same file.

    A compiled model is in the file with its values, and `model` is then not used. The python tier
    saves no code, so pass its `model` again, and any `params` or `over` that are not plain values.
    """
    grid = {
        name: _options.several("over", it) for name, it in _options.by_name("over", over).items()
    }
    given = [] if model is None else list(model) if isinstance(model, (list, tuple)) else [model]
    if not given and (params or over):
        raise ValueError("params= and over= go with model=; a saved run cannot take other values")
    all_options = checked("resume", options, ResumeOptions, n=n, executor=executor)
    plan = _tiers.Plan(_models(given, params, grid), all_options)
    return shown(*_tiers.resume(plan, _options.path("path", path)))


def _models(models: list[Any], params: Any, over: dict[str, list[Any]]) -> list[Call | _tiers.File]:
    arguments = _options.by_name("params", params)
    for name in arguments.keys() & over.keys():
        del arguments[name]
    rows: list[Call | _tiers.File] = []
    for model in models:
        if isinstance(model, (str, os.PathLike)):
            rows.append(_tiers.File(os.fsdecode(model), arguments, over))
        elif callable(model):
            rows.append(Call(model, arguments, over))
        else:
            raise TypeError(
                f"model must be a function or 'file.py:function', not {type(model).__name__}; "
                "pass the function itself, without calling it"
            )
    return rows


def _model(model: Any, params: Any, over: dict[str, list[Any]] | None = None) -> Call | _tiers.File:
    return _check(_models([model], params, over or {})[0])


def _check(model: Call | _tiers.File) -> Call | _tiers.File:
    if isinstance(model, Call):
        model.check()
    return model


def _game(subject: dict[str, Any], options: dict[str, Any]) -> Result:
    ready = _engine.prepare({"subject": subject, "options": _tiers.for_bindings(options)})
    return Result(_engine.run(ready, options.get("progress")), None)


def _merged(files: list[str], gaps: str, options: dict[str, Any]) -> Result | Study:
    request = json.dumps({"files": files, "gaps": gaps, "options": options})
    return shown(_engine.in_background(lambda: _native.merge(request), _native.Control()))


def _checked_for_gaps(result: Result) -> Result:
    """A function that returns True or just ends reads as certain. Compiling refuses the plain
    cases of that, and this catches those under CPython or behind a method."""
    for name, keys in result._outputs.items():
        if (
            keys["kind"] == "chance"
            and keys["estimate"] in (0, 1)
            and 100 <= keys["count"] < result.trials
        ):
            warn(
                f"{name!r} was always {bool(keys['estimate'])} or None, and None leaves a trial "
                f"out. If the function just ends in the other case, add `return {not keys['estimate']}`"
            )
    return result
