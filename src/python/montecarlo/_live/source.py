"""Finds a function's text, and proves that it compiles to the code that is running."""

from __future__ import annotations
import __future__

import ast
import functools
import linecache
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType

from .._origins import nested_code

Definition = ast.FunctionDef | ast.Lambda
Chain = tuple[ast.Name, list[ast.Attribute]]


class Uncarried(Exception):
    """A value cannot be written exactly. The message completes "it is ..."."""

    # The id of that value, which may lie inside the one that was asked for.
    culprit: int | None = None

    def about(self, name: str, value: object) -> str:
        verb = "is" if self.culprit in (None, id(value)) else "holds something that is"
        return f"{name} {verb} {self}"


@dataclass(frozen=True)
class Written:
    """A function as it stands in its file."""

    node: Definition
    # Those of the whole file. The tree counts columns in bytes.
    lines: list[bytes]
    # Every node of the body, but for annotations.
    nodes: list[ast.AST]
    # Each use of a name, with the attributes that follow it, as in `np.random.normal`.
    chains: list[Chain]


def find(function: FunctionType) -> Written:
    code = function.__code__
    for _ in range(2):
        text = "".join(linecache.getlines(code.co_filename, function.__globals__))
        written = _written(code, text)
        if written is not None:
            return written
        linecache.checkcache(code.co_filename)
    raise Uncarried("a function whose source " + ("has changed" if text else "is not available"))


@dataclass(frozen=True)
class _File:
    tree: ast.Module
    lines: list[bytes]
    # By their first line and name, each with the top-level statement that holds it.
    functions: dict[tuple[int, str], list[tuple[Definition, ast.stmt]]]


# These caches are keyed by the text itself, so none can go stale.
@functools.lru_cache(maxsize=64)
def _parsed(text: str) -> _File:
    file = _File(ast.parse(text), text.encode().splitlines(keepends=True), {})
    for statement in file.tree.body:
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef):
                key = (min([node.lineno, *(it.lineno for it in node.decorator_list)]), node.name)
            elif isinstance(node, ast.Lambda):
                key = (node.lineno, "<lambda>")
            else:
                continue
            file.functions.setdefault(key, []).append((node, statement))
    return file


@functools.lru_cache(maxsize=256)
def _compiled(part: ast.Module | ast.stmt, flags: int) -> list[CodeType]:
    tree = part if isinstance(part, ast.Module) else ast.Module([part], [])
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    return list(nested_code(compile(tree, "<source>", "exec", flags, dont_inherit=True)))


@functools.lru_cache(maxsize=1024)
def _written(code: CodeType, text: str) -> Written | None:
    flags = code.co_flags & __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            file = _parsed(text)
            found = _closest(file.functions.get((code.co_firstlineno, code.co_name), []), code)
            # A notebook compiles each statement alone, which can give other instructions.
            if found is None or all(
                code not in _compiled(it, flags) for it in (file.tree, found[1])
            ):
                return None
    except (SyntaxError, ValueError):
        return None
    node = found[0]
    body = [node.body] if isinstance(node, ast.Lambda) else node.body
    nodes = [inner for part in body for inner in _walk(part)]
    return Written(node, file.lines, nodes, _chains(nodes))


def _closest(
    candidates: list[tuple[Definition, ast.stmt]], code: CodeType
) -> tuple[Definition, ast.stmt] | None:
    """Of several lambdas on a line, the innermost whose body holds all of the code."""
    if len(candidates) == 1:
        return candidates[0]
    if sys.version_info < (3, 11):
        return None
    spans = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and end_line and column is not None and end_column
    ]
    for node, statement in reversed(candidates):
        if isinstance(node, ast.Lambda):
            start, end = span_of(node.body)
            # Some versions give the final return the place of the whole lambda.
            inner = [span for span in spans if span != span_of(node)]
            if inner and all(start <= first and last <= end for first, last in inner):
                return node, statement
    return None


def span_of(node: ast.expr | ast.stmt) -> tuple[tuple[int, int], tuple[int, int]]:
    return (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)


def _walk(node: ast.AST) -> Iterator[ast.AST]:
    """Each node comes before those inside it."""
    yield node
    for field, value in ast.iter_fields(node):
        if field not in ("annotation", "returns"):
            for inner in value if isinstance(value, list) else [value]:
                if isinstance(inner, ast.AST):
                    yield from _walk(inner)


def _chains(nodes: list[ast.AST]) -> list[Chain]:
    followers: dict[ast.AST, list[ast.Attribute]] = {}
    for node in nodes:
        if isinstance(node, ast.Attribute):
            followers[node.value] = [node, *followers.get(node, [])]
    return [(node, followers.get(node, [])) for node in nodes if isinstance(node, ast.Name)]


def output_names(function: FunctionType) -> tuple[str, list[str]]:
    """The name of a lone result, and those of a tuple's items, from the variables returned."""
    try:
        node = find(function).node
    except Uncarried:
        return "result", []
    results = [node.body] if isinstance(node, ast.Lambda) else list(_returned(node))
    rows = [result.elts for result in results if isinstance(result, (ast.Tuple, ast.List))]
    count = len(rows[0]) if rows else 0
    names = [_variable([row[place] for row in rows if len(row) == count]) for place in range(count)]
    items = [
        name
        if name and names.count(name) == 1 and not name.startswith("result_")
        else f"result_{n}"
        for n, name in enumerate(names, 1)
    ]
    return _variable(results) or "result", items


def _returned(node: ast.AST) -> Iterator[ast.expr]:
    for inner in ast.iter_child_nodes(node):
        if isinstance(inner, ast.Return) and inner.value is not None:
            yield inner.value
        elif not isinstance(inner, (ast.FunctionDef, ast.ClassDef, ast.expr)):
            yield from _returned(inner)


def _variable(results: list[ast.expr]) -> str | None:
    """The one variable that these are, leaving constants aside."""
    varying = [it for it in results if not isinstance(getattr(it, "operand", it), ast.Constant)]
    names = {result.id if isinstance(result, ast.Name) else None for result in varying}
    return names.pop() if len(names) == 1 else None
