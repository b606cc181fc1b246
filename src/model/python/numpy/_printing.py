"""Writes arrays as NumPy does with its default options."""

import math

from ._layout import BOOL, FLOAT, INT, TEXT, Layout, items, size_of
from ._types import Items

LINE_WIDTH = 75
# A larger array shows only the first and last few of each axis.
MOST_ITEMS = 1000
EDGE = 3
GAP = -1


def digits(x: float, is_scientific: bool) -> list[str]:
    """Before the point, after it, and the exponent."""
    if is_scientific:
        mantissa, exponent = f"{x:.8e}".split("e")
    else:
        mantissa, exponent = repr(x) if len(repr(x).split(".")[1]) <= 8 else f"{x:.8f}", ""
    before, after = mantissa.split(".")
    return [before, after.rstrip("0"), exponent]


def float_words(values: list[float]) -> list[str]:
    sizes = [abs(x) for x in values if math.isfinite(x) and x != 0] or [1.0]
    is_scientific = max(sizes) >= 1e8 or min(sizes) < 1e-4 or max(sizes) / min(sizes) > 1000
    parts = [digits(x, is_scientific) for x in values if math.isfinite(x)]
    widths = [max([len(part[place]) for part in parts], default=0) for place in range(3)]

    def word(x: float) -> str:
        if not math.isfinite(x):
            return str(x)
        before, after, exponent = digits(x, is_scientific)
        if not is_scientific:
            return before + "." + after.ljust(widths[1])
        power = exponent[0] + exponent[1:].rjust(widths[2] - 1, "0")
        return before + "." + after.ljust(widths[1], "0") + "e" + power

    return [word(x) for x in values]


def words_for(values: Items, kind: int) -> list[str]:
    if kind == TEXT:
        return [repr(text) for text in values]
    words = float_words(values) if kind == FLOAT else [str(x) for x in values]
    width = 5 if kind == BOOL else max([len(word) for word in words])
    return [word.rjust(width) for word in words]


def wrapped(words: list[str], comma: str, indent: int, width: int) -> str:
    lines, line = [], ""
    for index, word in enumerate(words):
        if line and indent + len(line) + len(word) > width:
            lines.append(line.rstrip())
            line = ""
        line += word if index == len(words) - 1 else word + comma + " "
    return "[" + ("\n" + " " * indent).join(lines + [line]) + "]"


def written(a: Layout, comma: str, indent: int, width: int) -> str:
    """`indent` is the column after the first bracket."""

    def shown(length: int) -> list[int]:
        if size_of(a._shape) > MOST_ITEMS and length > 2 * EDGE:
            return list(range(EDGE)) + [GAP] + list(range(length - EDGE, length))
        return list(range(length))

    values, length = items(a), a._shape[-1]
    if len(values) == 0:
        return "[]"
    rows, columns = shown(a._shape[0] if len(a._shape) == 2 else 1), shown(length)
    places = [i * length + j for i in rows for j in columns if i != GAP and j != GAP]
    words = dict(zip(places, words_for([values[place] for place in places], a._kind)))

    def row(i: int, depth: int) -> str:
        cells = ["..." if j == GAP else words[i * length + j] for j in columns]
        return wrapped(cells, comma, indent + depth, width - 1 - depth)

    if len(a._shape) == 1:
        return row(0, 0)
    lines = ["..." if i == GAP else row(i, 1) for i in rows]
    return "[" + (comma + "\n" + " " * indent).join(lines) + "]"


def as_text(a: Layout) -> str:
    return written(a, "", 1, LINE_WIDTH)


def as_code(a: Layout) -> str:
    text, count, notes = "array(" + written(a, ",", 7, LINE_WIDTH - 1), size_of(a._shape), []
    if count > MOST_ITEMS or count == 0 and len(a._shape) == 2:
        notes.append(f"shape={a._shape}")
    if a._kind == TEXT:
        notes.append(f"dtype='<U{max([1] + [len(item) for item in a._data])}'")
    elif count == 0:
        notes.append("dtype=" + {BOOL: "bool", INT: "int64", FLOAT: "float64"}[a._kind])
    if not notes:
        return text + ")"
    ending = ", ".join(notes) + ")"
    fits = len(text.split("\n")[-1]) + 2 + len(ending) <= LINE_WIDTH
    return text + (", " if fits else ",\n      ") + ending
