"""Writes random programs from the templates in grammar/.

A grammar has sections such as `[int]:`, with a template on each line. A line that starts with `|`
continues a template, and `<int>` in a template stands for one from that section.
"""

import random
import re
import textwrap
from functools import cache
from pathlib import Path

Grammar = dict[str, list[str]]

HOLE = re.compile(r"<([a-z][a-z_ ]*[a-z])>")
# The chance of a simple template, where it is not the usual one.
STOP = {"statement": 0.6}
# What each variable starts as. A function sets only those that it uses.
VARIABLES = {
    "i": "int", "j": "int", "x": "float", "y": "float", "p": "bool", "z": "number", "s": "label",
    "xs": "ints", "ys": "ints", "fs": "floats", "seen": "set", "pair": "pair", "fuel": "fuel",
    "text": "text", "table": "dict", "grid": "grid", "thing": "any",
    "hero": "unit", "foe": "unit", "party": "units", "cards": "cards", "stock": "stock",
    "board": "board", "heap": "heap", "queue": "queue", "tally": "tally", "groups": "groups",
    "spots": "spots", "point": "point", "flips": "flips", "shape": "shape",
}  # fmt: skip
PREAMBLE = """\
import math
import random
import numpy as np
from montecarlo import correlated, dice, lognormal, normal, pert, triangle

LIMIT = 7
STEPS = [3, -1, 4, 1, -5, 9]
RATES = (0.5, 1.25, -2.0)
PRICES = {"red": 3, "green": -2, "blue": 10}
JUMPS = {1: 8, 4: 0, 5: 2, -3: 6}
MOVES = [(0, 1), (1, 0), (-1, 2)]
PILE = [5, 2, 8]
TOTAL = 0

def bump(by):
    global TOTAL
    TOTAL += by
    return TOTAL
"""


def read_grammar(*names: str) -> Grammar:
    grammar: Grammar = {}
    for name in names:
        for line in (Path(__file__).parent / "grammar" / name).read_text("utf-8").splitlines():
            if section := re.fullmatch(r"\[([a-z ]+)\]:", line):
                templates = grammar.setdefault(section[1], [])
            elif line.startswith("|"):
                templates[-1] += "\n" + line[1:]
            elif line and not line.startswith("#"):
                templates.append("" if line == "(nothing)" else line)
    return grammar


@cache
def holes_in(template: str) -> list[str]:
    return HOLE.findall(template)


class Writer:
    """Writes one program. It takes a few of the templates, so that those meet each other often."""

    def __init__(self, grammar: Grammar, seed: int) -> None:
        self.rng = random.Random(seed)
        self.grammar = grammar
        share = self.rng.choice([0.1, 0.25, 0.6])
        self.chosen = {
            kind: [template for template in templates if self.rng.random() < share]
            for kind, templates in grammar.items()
        }
        # The sections that mean something only in some places, such as `jump` inside a loop.
        self.absent = {"jump", "helper", "changer"}
        self.result = "int"

    def fill(self, template: str, depth: int) -> str:
        lines = []
        for line in template.split("\n"):
            filled = HOLE.sub(lambda hole: self.write(hole[1], depth - 1), line.lstrip())
            lines.append(textwrap.indent(filled, line[: len(line) - len(line.lstrip())]))
        return "\n".join(lines)

    def write(self, kind: str, depth: int) -> str:
        if kind == "result":
            return self.write(self.result, depth)
        if kind in ("block", "loop block"):
            return self.block(depth, kind == "loop block")
        simple = f"simple {kind}"
        if simple in self.grammar and (depth <= 0 or self.rng.random() < STOP.get(kind, 0.3)):
            return self.write(simple, 0)
        usable = self.usable(self.chosen[kind]) or self.usable(self.grammar.get(simple, []))
        template = self.rng.choice(usable or self.usable(self.grammar[kind]))
        if kind == "simple statement":
            return self.fill(template, self.rng.randint(1, 3))
        text = self.fill(template, depth)
        return f"({text})" if simple in self.grammar and kind != "statement" else text

    def usable(self, templates: list[str]) -> list[str]:
        return [text for text in templates if self.absent.isdisjoint(holes_in(text))]

    def block(self, depth: int, is_loop: bool) -> str:
        outside = self.absent
        self.absent = outside - {"jump"} if is_loop else outside
        statements = [self.write("statement", depth) for _ in range(self.rng.randint(1, 3))]
        self.absent = outside
        return "\n".join(statements)

    def function(self, header: str, body: str) -> str:
        names = [name for name in variables_in(body) if name not in variables_in(header)]
        lines = [f"{name} = {self.write(f'first {VARIABLES[name]}', 1)}" for name in names]
        return f"\ndef {header}:\n" + textwrap.indent("\n".join([*lines, body]), "    ") + "\n"

    def helpers(self) -> dict[str, str]:
        body = "<block>\nreturn <int>"
        written = {"helper": self.function("helper(i, x=0.5)", self.fill(body, 3))}
        self.absent -= {"helper"}
        written["changer"] = self.function("changer(xs, j)", self.fill(body, 3))
        self.absent -= {"changer"}
        return written

    def program(self, helpers: dict[str, str], body: str) -> str:
        trial = self.function("trial()", body)
        for name, source in reversed(helpers.items()):
            trial = source + trial if f"{name}(" in trial else trial
        return PREAMBLE + "".join(self.grammar.get("definitions", [])) + trial


def variables_in(code: str) -> list[str]:
    words = set(re.findall(r"\w+", code))
    return [name for name in VARIABLES if name in words]


def printing_program(grammar: Grammar, seed: int) -> str:
    """It prints its variables after each statement."""
    writer = Writer(grammar, seed)
    helpers, lines = writer.helpers(), []
    for _ in range(8):
        lines.append(writer.write("statement", 3))
        shown = [
            "sorted(seen)" if name == "seen" else name for name in variables_in("\n".join(lines))
        ]
        lines.append(f"print([{', '.join(shown)}])")
    return writer.program(helpers, "\n".join([*lines, "return 0"]))


# Outputs that change when the variable does.
SUMMARIES = {
    "xs": ["len(xs)", "sum([(k + 1) * (v % 1009) for k, v in enumerate(xs)])"],
    "ys": ["sum([(k + 1) * (v % 1009) for k, v in enumerate(ys)])"],
    "fs": ["sum(fs) + len(fs)"],
    "seen": ["len(seen)", "sum([v % 1009 for v in seen])"],
    "pair": ["pair[0]", "pair[1]"],
    "text": ["text[:3]"],
    "table": ["sum(table.values())"],
    "grid": ["sum([sum(row) for row in grid])"],
    "thing": ["bool(thing)"],
    "hero": ["worth(hero)"],
    "foe": ["worth(foe)"],
    "party": ["mixed([worth(unit) for unit in party])"],
    "cards": ["mixed([2 * rank + (suit == 'a') for rank, suit in cards])"],
    "stock": ["mixed([key + 5 * value for key, value in stock.items()])"],
    "board": ["mixed([mixed(row) for row in board])"],
    "heap": ["mixed([first + 5 * second for first, second in heap])"],
    "queue": ["mixed(queue)"],
    "tally": ["mixed([key + 5 * value for key, value in tally.items()])"],
    "groups": ["mixed([key + mixed(value) for key, value in groups.items()])"],
    "spots": ["sum([across + 5 * down for across, down in spots])"],
    "flips": ["mixed([ord(letter) for letter in flips])"],
    "shape": ["mixed(shape)"],
    "point": ["point.across + 9 * point.down"],
}


def returning_program(grammar: Grammar, seed: int, depth: int = 3) -> str:
    """It returns its variables, or else results of one kind from several places."""
    writer = Writer(grammar, seed)
    helpers = writer.helpers()
    returns_early = "maybe" in grammar and writer.rng.random() < 0.3
    writer.result = writer.rng.choice(["int", "float", "bool", "label", "number", "pair", "maybe"])
    if not returns_early:
        writer.absent |= {"result"}
    body = "\n".join(writer.write("statement", depth) for _ in range(writer.rng.randint(1, 5)))
    outputs = [output for name in variables_in(body) for output in SUMMARIES.get(name, [name])]
    result = writer.write("result", 2) if returns_early else ", ".join(outputs) or "0"
    return writer.program(helpers, f"{body}\nreturn {result}")
