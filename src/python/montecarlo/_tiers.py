"""Runs models on the fastest tier that gives what CPython would."""

from __future__ import annotations

import ast
import json
import linecache
import os
import runpy
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from . import _engine, _native
from ._callables import Call
from ._errors import ModelError, warn
from ._live.model import LiveModel, literal, write_model
from ._live.script import Entangled
from ._live.source import Uncarried

if TYPE_CHECKING:
    from ._cpython.player import Player, Rows

_LONGEST_LABEL = 60
# The keywords that the bindings take with the models, and those that they do not take.
_OF_MODELS = ("sampling", "sensitivity", "drivers", "fresh_state", "max_steps")
_OF_PYTHON = ("tier", "executor", "progress")


@dataclass(frozen=True)
class File:
    """A model as the command line takes it."""

    path: str
    params: dict[str, Any]
    over: dict[str, list[Any]]

    def imported(self) -> Call:
        """Its function, as `import` would give it."""
        path, name = _native.split_function(self.path)
        sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
        try:
            names = runpy.run_path(path, run_name=os.path.splitext(os.path.basename(path))[0])
        finally:
            del sys.path[0]
        if not callable(model := names.get(name or "trial")):
            raise ModelError(f"{path} has no function `{name or 'trial'}`; import one, and pass it")
        return Call(model, self.params, self.over)


class NotCompiled(Exception):
    """Why a model needs the `python` tier."""


@dataclass
class Plan:
    """Models with their options."""

    models: list[Call | File]
    options: dict[str, Any]

    def request(self, models: list[dict[str, Any]], sweep: dict[str, list[str]]) -> dict[str, Any]:
        tier = self.options.get("tier", "auto").replace("python", "auto").capitalize()
        subject = {key: self.options[key] for key in _OF_MODELS if key in self.options}
        return {
            "subject": {"models": {"models": models, "tier": tier, **subject}},
            "sweep": [{"name": name, "values": values} for name, values in sweep.items()],
            "options": for_bindings(self.options),
        }

    def calls(self) -> list[Call]:
        return [model.imported() if isinstance(model, File) else model for model in self.models]


def for_bindings(options: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key not in _OF_MODELS + _OF_PYTHON}


def run(plan: Plan) -> tuple[_native.Report, Rows | None]:
    if plan.options.get("tier") != "python":
        try:
            with _compiled(plan) as ready:
                try:
                    return _engine.run(ready, plan.options.get("progress")), None
                finally:
                    # If a trial meets what only CPython has, the file is that run's to replace.
                    plan = replace(plan, options=plan.options | {"overwrite": True})
        except NotCompiled as reason:
            _fall_back(plan, reason)
    with _under_cpython(plan) as (ready, player):
        return _engine.run(ready, plan.options.get("progress"), player), player.rows


def replay(plan: Plan, trial: int) -> dict[str, Any]:
    """Prints what the trial prints, and gives its outputs."""
    control, seed = _native.Control(), plan.options["seed"]

    def played(ready: _native.Ready, player: Player | None) -> dict[str, Any]:
        printed: list[str] = []
        try:
            return _engine.in_background(
                lambda: ready.replay(control, _engine.seat(player), (seed, trial), printed.append),
                control,
            )
        finally:
            print("".join(printed), end="")

    if plan.options.get("tier") != "python":
        try:
            with _compiled(plan, is_replay=True) as ready:
                return played(ready, None)
        except NotCompiled as reason:
            _fall_back(plan, reason)
    with _under_cpython(plan, is_replay=True) as (ready, player):
        text, results = player.ask("transcript", 0, seed, trial - 1)
        print(text, end="")
        return played(ready, player.with_answer(results))


def resume(plan: Plan, path: str) -> tuple[_native.Report, Rows | None]:
    """The plan has models only if the user has passed them again."""
    options = plan.options
    request = {"subject": {"resume": path}, "options": for_bindings(options)}
    with _explained(plan, None):
        ready = _engine.prepare(request)
        saved = json.loads(ready.python_models)
        if not saved["models"] or not plan.models:
            return _engine.run(ready, options.get("progress")), None
    from ._cpython import player as cpython

    try:
        calls = _with_saved_values(plan.calls(), saved)
        if cpython.identity(calls) != saved["models"][0]["identity"]:
            raise ValueError(
                f"{path} was saved from another model: its code, its values or the versions of "
                "Python and its libraries differ. Pass the model, params= and over= as they were"
            )
        plan = Plan([*calls], options | {"fresh_state": saved["models"][0]["fresh_state"]})
        rows = cpython.Rows.of(calls)
        with cpython.playing(rows, options.get("threads"), options.get("executor")) as player:
            player.probe(calls, plan.options["fresh_state"])
            with _explained(plan, player):
                return _engine.run(ready, options.get("progress"), player), rows
    finally:
        ready.close()


def _with_saved_values(calls: list[Call], saved: dict[str, Any]) -> list[Call]:
    """A saved run shows plain values, so that only others need be given again."""

    def value(option: str, name: str, text: str) -> Any:
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError):
            raise ValueError(
                f"a saved run does not hold {name!r}; give it again, in {option}="
            ) from None

    given = calls[0]
    params = {
        name: given.params[name] if name in given.params else value("params", name, text)
        for name, text in saved["models"][0]["settings"]
    }
    over = {
        it["name"]: given.over.get(it["name"])
        or [value("over", it["name"], text) for text in it["values"]]
        for it in saved["sweep"]
    }
    return [replace(call, params=params | call.params, over=over | call.over) for call in calls]


def _fall_back(plan: Plan, reason: NotCompiled) -> None:
    options = plan.options
    if options.get("tier", "auto") != "auto":
        raise ModelError(f'{reason}\nhelp: tier="python" runs any function') from None
    _check_python_options(options, f"\nThis keeps the model from compiling: {reason}")
    how = "is imported, and runs" if any(isinstance(it, File) for it in plan.models) else "runs"
    warn(f"the model {how} on the slower python tier, because {reason}")


def _check_python_options(options: dict[str, Any], reason: str = "") -> None:
    if options.get("sampling") == "sobol" or options.get("sensitivity"):
        option = "sensitivity=True" if options.get("sensitivity") else 'sampling="sobol"'
        raise ValueError(f"{option} needs a compiled model, and not the python tier{reason}")


@contextmanager
def _compiled(plan: Plan, is_replay: bool = False) -> Iterator[_native.Ready]:
    try:
        written = [_written(model) for model in plan.models]
    except Entangled as reason:
        raise NotCompiled(str(reason)) from None
    try:
        yield _engine.prepare(plan.request([it.request for it in written], written[0].sweep))
    except _native.ModelFault as error:
        fault = json.loads(error.args[0])
        index = 0 if plan.models[0].over else fault["row"]
        model = plan.models[index]
        if isinstance(model, File) and fault["kind"] == "setting":
            raise ValueError(fault["text"]) from None
        # Importing a file runs all of it, which is worth it only for what compiling lacks.
        may_import = (
            not isinstance(model, File) or fault["trial"] or " in a model" in fault["message"]
        )
        if fault["kind"] == "final" or not may_import:
            raise _model_error(fault, plan, None, is_replay) from None
        raise NotCompiled(_reason(fault, written[index])) from None


def _written(model: Call | File) -> LiveModel:
    if isinstance(model, Call):
        try:
            return write_model(model)
        except Entangled as reason:
            function = model.written_function()
            code = function.__code__ if function else None
            place = _place(code.co_filename, code.co_firstlineno) if code else ""
            raise Entangled(f"`{model.name()}` cannot be compiled: {reason}{place}") from None

    def text(name: str, value: Any) -> str:
        with suppress(Uncarried):
            if (found := literal(value, [])) is not None:
                return found
        raise TypeError(
            f"a model in a file takes only small, plain values, and {name!r} is a "
            f"{type(value).__name__}; import the function, and pass that"
        )

    settings = [(name, text(name, value)) for name, value in model.params.items()]
    sweep = {name: [text(name, value) for value in values] for name, values in model.over.items()}
    return LiveModel({"file": model.path, "settings": settings}, sweep, [])


def _place(file: str, line: int, text: str = "") -> str:
    shown = linecache.getline(file, line).strip() or text.strip()
    return f"\n  {file}:{line}" + (f": {shown}" if shown else "")


def _reason(fault: dict[str, Any], model: LiveModel) -> str:
    place = fault["place"]
    where = _place(place["file"], place["line"], place["text"]) if place and place["file"] else ""
    trial = f" (in trial {fault['trial']:,})" if fault["trial"] else ""
    message = model.explained(fault["message"]).replace(" in a model", " in a compiled model")
    return f"{message}{trial}{where}"


def _model_error(
    fault: dict[str, Any], plan: Plan, player: Player | None, is_replay: bool
) -> BaseException:
    if player is not None and player.error is not None:
        return player.error
    text, trial, seed = fault["text"], fault["trial"], fault["seed"]
    if trial is None:
        return ModelError(text)
    if not is_replay:
        call = _replay_call(plan, fault["row"], f"seed={seed}, trial={trial}", player is not None)
        text += f"\nThis happened in trial {trial:,}. To replay it, with what it prints:\n  {call}"
    error = ModelError(text, trial, seed)
    failure = player.failures.get((fault["row"], trial - 1)) if player else None
    error.__cause__ = failure.exception() if failure else None
    error.__suppress_context__ = True
    return error


def _replay_call(plan: Plan, row: int, numbers: str, is_python: bool) -> str:
    if not plan.models:
        return f"mc.replay(model, {numbers})"
    rows = [(it, point) for it in plan.models for point in Call(print, {}, it.over).points()]
    model, point = rows[row]
    words = [repr(model.path) if isinstance(model, File) else model.expression(), numbers]
    if params := model.params | point:
        values = ", ".join(f"{name!r}: {_label(value) or '...'}" for name, value in params.items())
        words.append(f"params={{{values}}}")
    shown = {key: plan.options.get(key) for key in ("sampling", "fresh_state", "max_steps")}
    words += [
        f"{key}={value!r}" for key, value in shown.items() if value not in (None, False, "random")
    ]
    words += ['tier="python"'] if is_python else []
    return f"mc.replay({', '.join(words)})"


def _label(value: Any) -> str | None:
    with suppress(Uncarried):
        if (text := literal(value, [])) is not None:
            return text
    name = getattr(value, "__name__", None)
    return name if isinstance(name, str) and name.isidentifier() else None


def _labels(name: str, values: list[Any]) -> list[str]:
    texts = [_label(value) for value in values]
    # Two functions may have one name.
    names = [text for text, value in zip(texts, values) if callable(value)]
    if None in texts or len(set(names)) < len(names):
        return [f"{name}_values[{place}]" for place in range(len(values))]
    return [str(text) for text in texts]


def _as_json(value: Any) -> Any:
    """A parameter as a report shows it."""
    with suppress(Uncarried, TypeError, ValueError):
        if literal(value, []) is not None:
            return json.loads(json.dumps(value, allow_nan=False))
    text = getattr(value, "__name__", None) or repr(value)
    is_short = isinstance(text, str) and len(text) <= _LONGEST_LABEL and " at 0x" not in text
    return text if is_short else f"a {type(value).__name__}"


@contextmanager
def _under_cpython(plan: Plan, is_replay: bool = False) -> Iterator[tuple[_native.Ready, Player]]:
    from ._cpython import player as cpython

    options, calls = plan.options, plan.calls()
    _check_python_options(options)
    for call in calls:
        call.check()
    identity = cpython.identity(calls) if "save" in options else ""
    rows, trials = cpython.Rows.of(calls), 1 if is_replay else options.get("n")
    with cpython.playing(rows, options.get("threads"), options.get("executor"), trials) as player:
        found = player.probe(calls, options.get("fresh_state", False))
        if options.get("precision", "").endswith("%") and any(it.has_amounts for it in found):
            raise ValueError(
                "precision= on a mean is in the output's own units; for a percentage of the mean, "
                "use relative_precision=, and for a chance, write 0.001 and not '0.1%'"
            )
        sweep = {name: _labels(name, values) for name, values in calls[0].over.items()}
        forms = (probed.form for probed in found)
        models = [_described(call, sweep, forms, identity) for call in calls]
        with _explained(plan, player, is_replay):
            yield _engine.prepare(plan.request(models, sweep)), player


def _described(
    call: Call, sweep: dict[str, list[str]], forms: Iterator[Any], identity: str
) -> dict[str, Any]:
    """What the engine knows, and saves, of a model that it does not play itself."""
    named = call.named_parameters().items()
    defaults = {name: parameter.default for name, parameter in named}
    rows = [
        {
            "point": list(labels.items()),
            "parameters": [
                (name, _as_json(it)) for name, it in (defaults | call.params | point).items()
            ],
            "form": next(forms),
        }
        for point, labels in zip(call.points(), Call(print, {}, sweep).points())
    ]
    settings = [(name, _labels(name, [value])[0]) for name, value in call.params.items()]
    live = call.described() | {"python": {"identity": identity, "rows": rows}}
    return {"text": "", "function": call.name(), "live": live, "settings": settings}


@contextmanager
def _explained(plan: Plan, player: Player | None, is_replay: bool = False) -> Iterator[None]:
    try:
        yield
    except _native.ModelFault as fault:
        error = _model_error(json.loads(fault.args[0]), plan, player, is_replay)
        raise error from error.__cause__
