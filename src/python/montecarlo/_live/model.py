"""Writes a callable and its arguments as a model for the engine."""

from __future__ import annotations

import base64
import enum
import inspect
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from .._callables import Call
from .._origins import is_users_function, is_users_module
from .functions import write_function
from .script import Entangled, Piece
from .source import Uncarried
from .values import Writer, bracketed, scalar

_LONGEST_LITERAL = 2_000


@dataclass(frozen=True)
class LiveModel:
    """What the bindings take, and the text of each swept value."""

    request: dict[str, Any]
    sweep: dict[str, list[str]]
    uncarried: list[str]

    def explained(self, message: str) -> str:
        """The engine's refusal, or the true reason if it is about a value that was left out."""
        found = re.search(r"`_uncarried_(\d+)`", message)
        return self.uncarried[int(found[1])] if found else message


def write_model(call: Call) -> LiveModel:
    """Raises `Entangled` if it cannot be written."""
    writer = Writer()
    script = writer.script
    values = {name: [value] for name, value in call.params.items()} | call.over
    try:
        with script.all_or_nothing():
            entry = _write_entry(writer, call)
        writer.write_variables()
        # Only now is it known which arguments something else holds too.
        in_literals: set[int] = set()
        with script.all_or_nothing():
            texts = {
                name: _write_values(writer, call, (name, own), in_literals)
                for name, own in values.items()
            }
        writer.write_variables()
        if in_literals & script.written.keys():
            raise Entangled("an argument holds a list or a dict that another holds too")
    except Uncarried as reason:
        raise Entangled(reason.about("it", call.model)) from None

    pieces = script.pieces()
    uses_numpy = any(piece.text.startswith(("import numpy", "from numpy")) for piece in pieces)
    if uses_numpy and "raise" in sys.modules["numpy"].geterr().values():
        raise Entangled("`numpy.seterr` asks for exceptions")
    data = [
        {"name": name, "kind": kind, "packed": base64.b64encode(packed).decode()}
        for name, kind, packed in script.data
    ]
    request = {
        "text": "".join(piece.text + "\n" for piece in pieces),
        "function": entry,
        "live": call.described() | {"origins": _origins(pieces, call), "data": data},
        "settings": [(name, texts[name][0]) for name in call.params],
    }
    return LiveModel(request, {name: texts[name] for name in call.over}, writer.uncarried)


def _write_entry(writer: Writer, call: Call) -> str:
    """The model itself if it is a plain function, or else a function that calls it."""
    script, model = writer.script, call.model
    given = [*call.params, *call.over]
    named = call.named_parameters()
    is_plain = type(model) is FunctionType and is_users_function(model)
    if is_plain and named.keys() >= set(given):
        assert isinstance(model, FunctionType)
        entry = write_function(writer, model, is_entry=True)
        if entry in script.definitions:
            return entry
    callee = script.named(writer.expression(model), "self" if inspect.ismethod(model) else "model")
    defaults = {
        name: text
        for name, parameter in named.items()
        if name not in given and (text := scalar(parameter.default)) is not None
    }
    names = [name for name in named if name in given or name in defaults]
    names += [name for name in given if name not in named]
    by_place = [name for name in named if named[name].kind is inspect.Parameter.POSITIONAL_ONLY]
    if by_place != names[: len(by_place)] or not all(name.isidentifier() for name in names):
        raise Uncarried("a function whose arguments cannot be given by name")
    parameters = [f"{name}={defaults[name]}" if name in defaults else name for name in names]
    arguments = [name if name in by_place else f"{name}={name}" for name in names]
    entry = script.new_name("_trial")
    script.add(f"def {entry}({', '.join(['*', *parameters] if names else [])}):")
    script.add(f" return {callee}({', '.join(arguments)})")
    return entry


def _write_values(
    writer: Writer, call: Call, setting: tuple[str, list[Any]], in_literals: set[int]
) -> list[str]:
    """Each value as `--set` would take it. The ids of lists and dicts that are written out as
    literals go into `in_literals`."""
    (name, values), script = setting, writer.script
    parameter = call.named_parameters().get(name)
    # Where the default is a string, a bare word is one too.
    takes_words = parameter is None or type(parameter.default) is not str
    texts, own_parts = [], set()
    for value in values:
        parts: list[int] = []
        text = literal(value, parts)
        if len(set(parts)) < len(parts) or any(it in script.written for it in parts):
            text = None
        # A literal is made afresh for each trial, which would hide state that carries over. A
        # sweep needs it as a label.
        if parts and name in call.params:
            text = None
        elif not in_literals.isdisjoint(parts):
            raise Entangled("two arguments hold the same list or dict")
        if isinstance(value, (FunctionType, enum.Enum)):
            text = writer.expression(value)
            is_usable = "[" in text or takes_words and text in script.definitions
            text = text if is_usable and text.lower() not in ("true", "false") else None
        own_parts.update(parts)
        texts.append(text)
    if None not in texts:
        in_literals |= own_parts
        return [text for text in texts if text]
    expressions = [writer.expression(value) for value in values]
    holder = script.named(bracketed(tuple, expressions), f"{name}_values")
    return [f"{holder}[{place}]" for place in range(len(values))]


def literal(value: Any, changeable: list[int]) -> str | None:
    """The text of a small, plain value. The ids of its lists and dicts go into `changeable`."""
    kind = type(value)
    if kind not in (list, tuple, dict):
        return scalar(value)
    if len(value) > _LONGEST_LITERAL or len(changeable) > _LONGEST_LITERAL:
        return None
    if kind is not tuple:
        changeable.append(id(value))
    texts = []
    for part in [*value, *value.values()] if kind is dict else value:
        if (text := literal(part, changeable)) is None:
            return None
        texts.append(text)
    if kind is dict:
        texts = [f"{key}: {item}" for key, item in zip(texts, texts[len(value) :])]
    text = bracketed(kind, texts)
    return text if len(text) <= _LONGEST_LITERAL else None


def _origins(pieces: list[Piece], call: Call) -> list[dict[str, Any]]:
    """Where the user's lines came from. Their order numbers the draws, so it is that of the
    command line: the model's file from the top, and then the files that it imports."""
    placed, first = [], 1
    for piece in pieces:
        end = first + piece.text.count("\n") + 1
        if piece.function is not None:
            placed.append((piece.function, piece.line, first, end))
        first = end
    functions = [function for function, *_ in placed]
    files = _files_in_order(functions, call.written_function())
    placed.sort(key=lambda it: (files.index(it[0].__code__.co_filename), it[1]))
    return [
        {"file": function.__code__.co_filename, "line": line, "lines": {"start": first, "end": end}}
        for function, line, first, end in placed
    ]


def _files_in_order(functions: list[FunctionType], entry: FunctionType | None) -> list[str]:
    files = list(dict.fromkeys(function.__code__.co_filename for function in functions))
    if len(files) < 2:
        return files
    namespaces = [(entry or functions[0]).__globals__]
    for namespace in namespaces:
        for found in _namespaces_in(namespace.values()):
            if not any(found is known for known in namespaces):
                namespaces.append(found)
    ranks = {id(namespace): rank for rank, namespace in enumerate(namespaces)}

    def place(function: FunctionType) -> tuple[int, int]:
        # A notebook has a file for each cell. Its names keep their order when a cell is run again.
        names, name = list(function.__globals__), function.__qualname__.partition(".")[0]
        position = names.index(name) if name in function.__globals__ else len(names)
        return ranks.get(id(function.__globals__), len(ranks)), position

    return list(dict.fromkeys(it.__code__.co_filename for it in sorted(functions, key=place)))


def _namespaces_in(values: Iterable[Any]) -> list[dict[str, Any]]:
    kinds = (ModuleType, FunctionType, type)
    modules = [inspect.getmodule(value) for value in list(values) if issubclass(type(value), kinds)]
    return [vars(module) for module in modules if module and is_users_module(module)]
