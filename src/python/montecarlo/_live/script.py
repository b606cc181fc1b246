"""The file that is being written: its names, its statements and its data."""

from __future__ import annotations

import builtins
import keyword
import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from .source import Uncarried

# The value of a name that has none.
MISSING: Any = object()

# Stands for a container until it is known whether more than one place holds it.
_REFERENCE = re.compile("\0(\\w+)\0")


class Entangled(Exception):
    """As `Uncarried`, but no part of the model can be compiled. The message is a sentence."""


@dataclass(frozen=True)
class Piece:
    """Some lines, and the user's function and line that they come from, if any."""

    text: str
    function: Any = None
    line: int = 0


class Script:
    """All of the user's modules share its one namespace, so a name that is taken gets a number."""

    def __init__(self) -> None:
        # A container has its name here, and may be written in place.
        self.statements: list[tuple[str | None, Piece]] = []
        self.data: list[tuple[str, str, bytes]] = []
        # Each object that has been written, by its id, with its expression.
        self.written: dict[int, tuple[Any, str]] = {}
        self.arrays: list[Any] = []
        self.generator_states: list[bytes] = []
        # Variables to write, and attributes to set once their objects exist.
        self.waiting: deque[tuple[str, Any]] = deque()
        self.fillings: deque[Callable[[], None]] = deque()
        self.assigned: set[str] = set()
        self.definitions: set[str] = set()
        self.modules: dict[Hashable, str] = {}
        self.factories: dict[Hashable, str] = {}
        self.copied_cells: set[int] = set()
        self.assigned_cells: set[int] = set()
        self.has_renamed_function = False
        self.reads_function_names = False
        self._holders: dict[str, Any] = {}
        self._variables: dict[Hashable, str] = {}
        self._shared: set[str] = set()
        self._suffixes: Counter[str] = Counter()

    def new_name(self, wanted: str, value: Any = MISSING) -> str:
        stem = re.sub(r"\W", "_", wanted).strip("_") if "<" in wanted else wanted
        name = stem = "_value" if stem.startswith("__") or not stem.isidentifier() else stem
        while name in self._holders or hasattr(builtins, name) or keyword.iskeyword(name):
            self._suffixes[stem] += 1
            name = f"{stem}_{self._suffixes[stem] + 1}"
        self._holders[name] = value
        return name

    def name_for(self, wanted: str, value: Any) -> str:
        """A function, a class or a module needs only one name, however many modules have it."""
        is_fixed = callable(value) or isinstance(value, ModuleType)
        if is_fixed and self._holders.get(wanted, MISSING) is value:
            self._shared.add(wanted)
            return wanted
        return self.new_name(wanted, value)

    def variable(self, place: Hashable, wanted: str, value: Any, is_assigned: bool = False) -> str:
        """The name for a global or a cell. Its value is written later."""
        if place not in self._variables:
            name = self.new_name(wanted) if is_assigned else self.name_for(wanted, value)
            self._variables[place] = name
            if value is not MISSING or not is_assigned:
                self.waiting.append((name, value))
        if is_assigned:
            self.assigned.add(self._variables[place])
        return self._variables[place]

    def add(self, *pieces: str | Piece) -> None:
        self.statements += [(None, it if isinstance(it, Piece) else Piece(it)) for it in pieces]

    def container(self, expression: str) -> str:
        name = self.new_name("_value")
        self.statements.append((name, Piece(expression)))
        return f"\0{name}\0"

    def named(self, expression: str, wanted: str = "_value") -> str:
        name = self.new_name(wanted)
        self.add(f"{name} = {expression}")
        return name

    def remember(self, value: Any, expression: str) -> str:
        self.written[id(value)] = (value, expression)
        return expression

    def fill(self) -> None:
        while self.fillings:
            self.fillings.popleft()()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Takes back what was written if it fails, so that nothing is left half made."""
        lists: list[list[Any]] = [self.statements, self.data, self.arrays, self.generator_states]
        dicts: list[dict[Any, Any]] = [self.written, self.modules, self.factories]
        lengths, sizes = [len(it) for it in lists], [len(it) for it in dicts]
        try:
            try:
                yield
                self.fill()
            except RecursionError:
                raise Uncarried("nested too deeply, or holds itself") from None
        except Uncarried:
            self.fillings.clear()
            for items, length in zip(lists, lengths):
                del items[length:]
            for entries, size in zip(dicts, sizes):
                while len(entries) > size:
                    entries.popitem()
            raise

    def check(self) -> None:
        if self._shared & self.assigned or self.copied_cells & self.assigned_cells:
            raise Entangled("it assigns a variable that several functions share")
        if self.has_renamed_function and self.reads_function_names:
            raise Entangled("it reads the name of a function")

    def pieces(self) -> list[Piece]:
        texts = (piece.text for _, piece in self.statements)
        uses = Counter(name for text in texts for name in _REFERENCE.findall(text))
        in_place: dict[str, str] = {}
        pieces = []
        for name, piece in self.statements:
            text = _REFERENCE.sub(lambda found: in_place.pop(found[1], found[1]), piece.text)
            if name is not None and uses[name] == 1:
                in_place[name] = text
            else:
                text = text if name is None else f"{name} = {text}"
                pieces.append(Piece(text, piece.function, piece.line))
        # The engine must know that NumPy is imported before it reads a draw.
        return sorted(pieces, key=lambda piece: not piece.text.startswith(("import ", "from ")))
