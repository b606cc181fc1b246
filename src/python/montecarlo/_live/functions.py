"""Writes a function: its own text, with its defaults and outer names as they are now."""

from __future__ import annotations

import ast
import builtins
import sys
from types import CellType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from .._origins import (
    builtins_of,
    global_names,
    is_genuine,
    is_library_name,
    is_users_module,
    names_in,
    nested_code,
    package_of,
)
from .script import MISSING, Piece
from .source import Uncarried, find, span_of

if TYPE_CHECKING:
    from .values import Writer

# What these attributes hold is not carried over.
_INTROSPECTION = frozenset(
    ["__annotations__", "__doc__", "__module__", "__qualname__", "__wrapped__", "__defaults__"]
)
_SCALARS = (type(None), bool, int, float, str)

Position = tuple[int, int]


def write_function(writer: Writer, function: FunctionType, is_entry: bool = False) -> str:
    """Writes it at the top level, and gives an expression for it."""
    script, cells = writer.script, _cells(function)
    owner = function.__globals__.get(function.__qualname__.partition(".")[0])
    if isinstance(owner, type) and vars(owner).get(function.__name__) is function:
        writer.expression(owner)
        if id(function) in script.written:
            return script.written[id(function)][1]

    text = FunctionText(writer, function)
    has_defaults = function.__defaults__ or function.__kwdefaults__
    holds_scalars = all(type(_content(cell)) in _SCALARS for cell in cells.values())
    if cells and holds_scalars and not (is_entry or has_defaults or text.assigns_cells()):
        return script.remember(function, _from_factory(writer, text))

    name = script.remember(function, script.name_for(function.__name__, function))
    script.add(text.piece(name))
    script.definitions.add(name)
    return name


def _from_factory(writer: Writer, text: FunctionText) -> str:
    """Closures that differ only in numbers share one text, and so its draws, as in a file."""
    script, function = writer.script, text.function
    key, cells = (function.__code__, id(function.__globals__)), _cells(function)
    if key not in script.factories:
        text.outer -= cells.keys()
        inner = script.new_name(function.__name__)
        piece = text.piece(inner, indent=" ")
        script.factories[key] = script.new_name(f"make_{inner}")
        script.add(f"def {script.factories[key]}({', '.join(cells)}):", piece, f" return {inner}")
    script.copied_cells.update(map(id, cells.values()))
    arguments = ", ".join(writer.expression(_content(cell)) for cell in cells.values())
    return script.named(f"{script.factories[key]}({arguments})")


def _cells(function: FunctionType) -> dict[str, CellType]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or ()))


def _content(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def _is_private(name: str) -> bool:
    return name.startswith("__") and not name.endswith("__")


class FunctionText:
    """A closure's variables become globals. An edit keeps every line's number."""

    def __init__(self, writer: Writer, function: FunctionType, owner: type | None = None) -> None:
        self.writer, self.script, self.function, self.owner = writer, writer.script, function, owner
        self.written = find(function)
        self.cells = _cells(function)
        self.edits: dict[Position, tuple[Position, str]] = {}
        code = function.__code__
        self.locals = names_in(code, "STORE_NAME").union(
            *(inner.co_varnames + inner.co_cellvars for inner in nested_code(code))
        )
        self.outer = set(global_names(code) | self.cells.keys()) - {"__class__"}
        self.assigned = names_in(code, "STORE_GLOBAL", "DELETE_GLOBAL") | self.assigns_cells()
        self._check()

    def assigns_cells(self) -> frozenset[str]:
        return names_in(self.function.__code__, "STORE_DEREF", "DELETE_DEREF") & set(self.cells)

    def _check(self) -> None:
        function, nodes = self.function, self.written.nodes
        attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
        mentioned = attributes | names_in(function.__code__, "LOAD_CONST")
        self.script.reads_function_names |= "__name__" in mentioned
        if mentioned & _INTROSPECTION:
            raise Uncarried(f"a function that reads `{min(mentioned & _INTROSPECTION)}`")
        if vars(function).keys() - {"__wrapped__", "__isabstractmethod__"}:
            raise Uncarried("a function with attributes")
        if global_names(function.__code__) & self.cells.keys():
            raise Uncarried("a function that uses one name for two outer variables")
        # Python spells private names after the class that a function is written in.
        classes = function.__qualname__.split(".")[-2:-1]
        is_at_home = self.owner is not None and classes == [self.owner.__name__]
        names = [name.id for name, _ in self.written.chains]
        if any(map(_is_private, names)) or any(map(_is_private, attributes)) and not is_at_home:
            raise Uncarried("a function that uses a private name outside its class")
        if "__class__" in self.cells and _content(self.cells["__class__"]) is not self.owner:
            raise Uncarried("a function that uses `super()` outside its class")

    def piece(self, name: str, indent: str = "") -> Piece:
        """The definition under this name. Only its first line is indented afresh."""
        node = self.written.node
        self._write_defaults()
        for root, attributes in self.written.chains:
            if root.id in self.outer:
                self._resolve(root, attributes)
        for inner in self.written.nodes:
            if isinstance(inner, (ast.Global, ast.Nonlocal)):
                self._declare(inner)
            elif isinstance(inner, (ast.Import, ast.ImportFrom)):
                self._check_import(inner)
        text = self._edited()
        if isinstance(node, ast.Lambda):
            text, own_name = f"{name} = ({text})", "<lambda>"
        else:
            text, own_name = f"def {name}{text[text.index(node.name, 3) + len(node.name) :]}", name
        self.script.has_renamed_function |= own_name != self.function.__name__
        return Piece(indent + text, self.function, node.lineno)

    def _write_defaults(self) -> None:
        arguments = self.written.node.args
        values, by_name = self.function.__defaults__ or (), self.function.__kwdefaults__ or {}
        named = {it.arg: own for it, own in zip(arguments.kwonlyargs, arguments.kw_defaults) if own}
        if len(values) != len(arguments.defaults) or by_name.keys() != named.keys():
            raise Uncarried("a function whose defaults were added or removed")
        pairs = [*zip(arguments.defaults, values), *((named[key], by_name[key]) for key in named)]
        for default, value in pairs:
            text = self.writer.in_class(value) if self.owner else self.writer.expression(value)
            self._replace(default, text)

    def _variable(self, name: str) -> tuple[Any, object]:
        """The value of an outer name, and its place. A built-in that is intact has no place."""
        if name in self.cells:
            return _content(self.cells[name]), id(self.cells[name])
        namespace = self.function.__globals__
        if name not in namespace and name not in self.assigned:
            namespace = builtins_of(self.function)
            if is_genuine(builtins, name, namespace.get(name, MISSING)):
                return None, None
        return namespace.get(name, MISSING), (id(namespace), name)

    def _name(self, name: str) -> str:
        value, place = self._variable(name)
        if name in self.cells and name in self.assigned:
            self.script.assigned_cells.add(id(self.cells[name]))
        if place is None:
            return name
        return self.script.variable(place, name, value, name in self.assigned)

    def _resolve(self, root: ast.Name, attributes: list[ast.Attribute]) -> None:
        """A member of the user's module, or a patched one of a library, becomes a variable."""
        value, _ = self._variable(root.id)
        if not isinstance(value, ModuleType) or root.id in self.assigned or not attributes:
            return self._rename(root, [root.id], self._name(root.id))
        if root.id in self.locals:
            raise Uncarried(f"a function in which `{root.id}` is a module and a variable too")
        words, is_intact = [root.id], True
        for attribute in attributes:
            module, value = value, getattr(value, attribute.attr, MISSING)
            words.append(attribute.attr)
            if not isinstance(attribute.ctx, ast.Load):
                raise Uncarried(f"a function that assigns `{'.'.join(words)}`")
            if not isinstance(value, ModuleType):
                break
            is_intact &= value.__name__ == f"{module.__name__}.{attribute.attr}"
        is_member = not isinstance(value, ModuleType) and not is_users_module(module)
        if is_intact and is_member and is_genuine(module, attribute.attr, value):
            library = self._variable(root.id)[0]
            return self._rename(root, [root.id], self.writer.module(library, root.id))
        place = (id(vars(module)), attribute.attr)
        wanted = attribute.attr if is_users_module(module) else "_".join(words)
        # A local variable may have the member's name.
        wanted = "_".join(words) if wanted in self.locals else wanted
        return self._rename(attribute, words, self.script.variable(place, wanted, value))

    def _rename(self, node: ast.expr, words: list[str], name: str) -> None:
        if [name] == words:
            return
        start, end = span_of(node)
        # Before Python 3.12, the places inside an f-string may be wrong. And `f"{x=}"` shows a name.
        is_placed = self._between(start, end) == ".".join(words)
        is_shown = any(
            isinstance(part, ast.Constant) and str(part.value).rstrip().endswith("=")
            for inner in self.written.nodes
            if isinstance(inner, ast.JoinedStr) and node in ast.walk(inner)
            for part in inner.values
            if ".".join(words) in str(getattr(part, "value", ""))
        )
        if is_shown or not is_placed or name in self.locals or words[0] in self.locals:
            raise Uncarried(f"a function in which `{words[0]}` has several meanings")
        if name in self.cells and name not in self.outer:
            raise Uncarried(f"a function in which `{name}` has several meanings")
        self._replace(node, name)

    def _declare(self, statement: ast.Global | ast.Nonlocal) -> None:
        outer = [name for name in statement.names if name in self.outer]
        if isinstance(statement, ast.Nonlocal) and not outer:
            return
        if (
            self.locals & set(outer)
            or isinstance(statement, ast.Nonlocal)
            and outer != statement.names
        ):
            raise Uncarried(f"a function in which `{outer[0]}` has several meanings")
        self._replace(statement, f"global {', '.join(map(self._name, outer))}" if outer else "pass")

    def _check_import(self, statement: ast.Import | ast.ImportFrom) -> None:
        """An import in a function stays as it is, so it must give an intact library."""
        for alias in statement.names:
            path = alias.name if isinstance(statement, ast.Import) else statement.module or ""
            if getattr(statement, "level", 0) or not is_library_name(path):
                raise Uncarried(f"a function that imports `{path or alias.name}`")
            bound = alias.asname or package_of(alias.name)
            if isinstance(statement, ast.ImportFrom):
                start, first = path, [alias.name]
            else:
                start, first = path if alias.asname else package_of(path), []
            for root, attributes in self.written.chains:
                words = [*first, *(attribute.attr for attribute in attributes)]
                if root.id == bound and _is_patched(sys.modules.get(start), words):
                    raise Uncarried(f"a function that uses a patched `{start}`")

    def _replace(self, node: ast.expr | ast.stmt, text: str) -> None:
        start, end = span_of(node)
        self.edits[start] = (end, text + " \\\n" * (end[0] - start[0]))

    def _between(self, start: Position, end: Position) -> str:
        lines = self.written.lines[start[0] - 1 : end[0]]
        whole = b"".join(lines)
        return whole[start[1] : sum(map(len, lines[:-1])) + end[1]].decode(errors="replace")

    def _edited(self) -> str:
        position, last = span_of(self.written.node)
        parts = []
        for start, (end, text) in sorted(self.edits.items()):
            parts += [self._between(position, start), text]
            position = end
        return "".join([*parts, self._between(position, last)])


def _is_patched(module: Any, words: list[str]) -> bool:
    for word in words:
        if not isinstance(module, ModuleType):
            return False
        value = getattr(module, word, MISSING)
        if not isinstance(value, ModuleType):
            return not is_genuine(module, word, value)
        module = value
    return False
