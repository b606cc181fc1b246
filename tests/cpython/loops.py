"""Checks that the trials of a script's own loop add up to what CPython 3.11 collects in that loop, or are refused.

A transcript shows the draws of some trials. CPython then runs the whole loop on those draws, pass after pass.
"""

import contextlib
import csv
import io
import random
import re
import string
import sys
import textwrap
import types
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import product

PASSES = 40
START = """\
import random, time
def roll(sides):
    face = random.randint(1, sides)
    print("drawn", face)
    return face
def mix(deck):
    random.shuffle(deck)
    print("drawn", *deck)
"""
# Each has the index `i`, which goes from 0 or down to 1.
LOOPS = [
    "for i in range(n):  # trial\n$body",
    "for i in range(n):  # trial\n$body    if roll(2) == 1:\n        continue\n    roll(2)\nelse:\n    n = 0\n",
    "i = 0\nwhile i < n:  # trial\n$body    i += 1\n",
    "i = n\nwhile i:  # trial\n$body    i = i - 1\n",
]
# The places where a loop may stand.
PLACES = [
    "n = int(input())\n$flat",
    "if __name__ == '__main__':\n    n = int(input())\n$indented",
    "def main():\n    n = int(input())\n${indented}main()\n",
    "def run(label, n=5):\n${indented}def main():\n    count = int(input())\n    run('a', n=count)\nmain()\n",
    "class Study:\n  def run(self, n):\n${indented}Study().run(int(input()))\n",
    "n = int(input())\nfor label in ['a']:\n$indented",
    "n = int(input())\ntry:\n${indented}except KeyboardInterrupt:\n    pass\n",
]
RIGHT = ("accepted", "refused")


@dataclass(frozen=True)
class Piece:
    title: str
    is_dependent: bool
    top: str
    before: str
    body: str
    ending: str


def read_pieces() -> list[str]:
    text = (Path(__file__).parent / "cases" / "loops.txt").read_text("utf-8")
    return re.split(r"^## ", text, flags=re.MULTILINE)[1:]


PIECES = read_pieces()


def piece_of(text: str, number: int) -> Piece:
    title, _, rest = string.Template(text).substitute(_=f"_{number}", i="i").partition("\n")
    top, before, body, ending = re.split(r"^---\n", rest, flags=re.MULTILINE)
    return Piece(title, title.startswith("dependent"), top, before, body, ending)


def generated(seed: int) -> tuple[list[Piece], str]:
    """The first programs have each piece in turn. At most one piece is dependent, so that none hides another."""
    rng = random.Random(seed)
    independent = [text for text in PIECES if text.startswith("independent")]
    texts = [PIECES[seed % len(PIECES)], *rng.sample(independent, rng.randint(0, 3))]
    rng.shuffle(texts)
    pieces = [piece_of(text, number) for number, text in enumerate(texts)]
    body = textwrap.indent("".join(piece.body for piece in pieces), "    ")
    kept = ", ".join(f"{name}={name}" for _, name in collectors(pieces))
    loop = string.Template(rng.choice(LOOPS)).substitute(body=body)
    flat = "".join(piece.before for piece in pieces) + loop + f"keep({kept})\n"
    placed = string.Template(rng.choice(PLACES)).substitute(
        flat=flat, indented=textwrap.indent(flat, "    ")
    )
    return pieces, START + "".join(piece.top for piece in pieces) + placed


def collectors(pieces: list[Piece]) -> list[tuple[str, str]]:
    lines = (
        line for piece in pieces if not piece.is_dependent for line in piece.ending.splitlines()
    )
    return [(line.split()[0], line.split()[1]) for line in lines]


def collected_by_cpython(source: str, draws: Iterator[list[int]]) -> dict[str, Any]:
    def shuffle(deck: list[int]) -> None:
        deck[:] = next(draws)

    kept: dict[str, Any] = {}
    replay = types.SimpleNamespace(randint=lambda low, high: next(draws)[0], shuffle=shuffle)
    names = {
        "__name__": "__main__",
        "input": lambda: str(PASSES),
        "keep": kept.update,
        "random": replay,
    }
    with contextlib.redirect_stdout(io.StringIO()):
        exec(source.replace("import random, time", "import time"), names)  # noqa: S102
    return kept


def value_of(cell: str) -> Any:
    return float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell


def agrees(way: str, name: str, theirs: Any, rows: list[dict[str, str]]) -> bool:
    columns = [column for column in rows[0] if re.fullmatch(rf"{name}([.\[].*)?", column)]
    ours = [value_of(row[column]) for row in rows for column in columns if row[column]]
    if way in ("keys", "parts"):
        pairs = theirs.items() if isinstance(theirs, dict) else enumerate(theirs)
        theirs = {key: count for key, count in pairs if count}
    if way == "parts":
        sums = {
            column[len(name) :].strip(".[]"): sum(value_of(row[column]) for row in rows)
            for column in columns
        }
        return bool({value_of(key): total for key, total in sums.items() if total} == theirs)
    if way == "items":
        return ours == list(theirs.values())
    totals: dict[str, Any] = {
        "chance": sum,
        "sum": sum,
        "list": list,
        "max": max,
        "min": min,
        "keys": Counter,
    }
    return bool(totals[way](ours) == theirs)


def verdict(montecarlo: Path, seed: int, pieces: list[Piece], source: str) -> tuple[str, str]:
    line = source[: source.index("# trial")].count("\n") + 1
    # The outermost loop must be found without the option too.
    is_bare = (
        seed % 2 == 1
        and "for label" not in source
        and not any(piece.is_dependent for piece in pieces)
    )
    options = f"-n {PASSES}" + ("" if is_bare else f" --loop {line}")
    batch = product.run(montecarlo, source, f"{options} --threads 1 --samples samples.csv")
    for piece in pieces:
        if piece.is_dependent:
            is_named = batch.status == 1 and f"`{piece.ending.strip()}`" in batch.error()
            return (
                "refused" if is_named else f"no refusal of {piece.ending.strip()}"
            ), batch.messages
    if batch.status != 0 or f"loop on line {line}\n" not in batch.printed:
        return "a needless refusal, or another trial", batch.messages + batch.printed
    transcript = product.run(montecarlo, source, f"{options} --transcript").printed
    draws = (
        [int(word) for word in drawn.split()]
        for drawn in re.findall(r"(?m)^drawn (.*)$", transcript)
    )
    theirs = collected_by_cpython(source, draws)
    if next(draws, None):
        return "more draws than CPython makes", ""
    rows = list(csv.DictReader(io.StringIO(batch.samples)))
    for way, name in collectors(pieces):
        if not agrees(way, name, theirs[name], rows):
            return f"a wrong {name}", f"CPython collects {theirs[name]}\n{batch.samples}"
        if bool(re.search(rf"(?m)^ *{name}:? +[\d.]+%", batch.printed)) != (way == "chance"):
            return f"a wrong kind of {name}", batch.printed
    return "accepted", ""


def check(montecarlo: Path, seed: int) -> tuple[str, str]:
    pieces, source = generated(seed)
    outcome, details = verdict(montecarlo, seed, pieces, source)
    return outcome, f"== seed {seed}: {outcome}\n{details}\n{product.numbered(source)}"


def main() -> None:
    montecarlo, seeds = product.arguments(__doc__, programs=500)
    verdicts = product.on_all_cores(partial(check, montecarlo), seeds)
    faults = [details for outcome, details in verdicts if outcome not in RIGHT]
    for rank, details in enumerate(faults):
        print(details if rank < 3 else details.partition("\n")[0])
    print(dict(Counter(outcome for outcome, _ in verdicts)))
    if faults:
        sys.exit(1)


if __name__ == "__main__":
    main()
