"""Checks that a file's top-level code gives a trial the values that it gives in CPython 3.11, or is refused."""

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
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import MagicMock

import product

IMPORTS = """\
import bisect, collections, contextlib, copy, dataclasses, enum, fractions, functools, heapq, itertools
import operator, random, statistics, sys, time, types
import matplotlib.pyplot as plt
"""
# The placeholders of a piece, with the variables that are dealt to them.
VARIABLES = {
    "n m": "a b",
    "xs ys": "left right",
    "red blue": "red blue",
    "rows": "rows",
    "table": "table",
    "it": "squares",
    "bump": "bump",
    "peek": "peek",
    "remember": "remember",
}
# What a trial can read of each variable without changing it.
READINGS = {name: name for name in ["a", "b", "left", "right", "red", "blue", "rows", "table"]}
READINGS |= {"bump": "peek()", "remember": "remember()"}
# A second set of variables has this prefix. No trial reads them, so anything may be done to them.
SPARE = "spare_"
# A script's statements are left out or kept before any runs. So one that fails only as it runs fails the trial, and a
# list whose `append` is passed on, or that a cache or `heapq` gets, may be taken to hold whatever foreign code is given.
BEYOND_A_SCRIPT = (
    "a format that changes things",
    "a large integer",
    "a lazy change",
    "a method from its type",
    "a special method",
    "a decorated function",
    "heap",
)
ACCEPTED = "accepted"
REFUSED = "refused"


@dataclass(frozen=True)
class Piece:
    kind: str
    title: str
    code: str


@dataclass(frozen=True)
class Model:
    steps: tuple[Piece, ...]
    readings: tuple[str, ...]
    defines_trial_first: bool

    def source(self, is_script: bool) -> str:
        trial = f"def trial():\n    return str([{', '.join(self.readings)}])[-900:]\n"
        body = "".join(step.code for step in self.steps if step.kind not in ("ending", "late"))
        ending = "".join(step.code for step in self.steps if step.kind in ("ending", "late"))
        middle = trial + body if self.defines_trial_first else body + trial
        has_spares = any(SPARE in step.code for step in self.steps)
        start = start_of("") + (start_of(SPARE) if has_spares else "")
        return IMPORTS + start + middle + ("digest = trial()\n" if is_script else "") + ending

    def must_be_accepted(self, is_script: bool) -> bool:
        if is_script and any(step.title.startswith(BEYOND_A_SCRIPT) for step in self.steps):
            return False
        return all(step.kind in ("supported", "harmless", "ending") for step in self.steps)


@dataclass
class Verdict:
    outcome: str
    is_required: bool
    # For a fault: the pieces that cause it, and all that is needed to look into it.
    cause: str = ""
    details: str = ""


def forms_of(piece: Piece) -> list[Piece]:
    if piece.kind != "either":
        return [piece]
    statements = re.finditer(r"(?m)^(?:@.*\n)*(?!except|finally|else)\S", piece.code)
    start = list(statements)[-1].start()
    waiting = f"{piece.code[:start]}if input():\n{textwrap.indent(piece.code[start:], '    ')}"
    return [replace(piece, kind="supported"), Piece("foreign", f"{piece.title}, on input", waiting)]


def read_pieces() -> list[Piece]:
    text = (Path(__file__).parent / "cases" / "set_up.txt").read_text("utf-8")
    _, *parts = re.split(r"^## (\w+): (.*)\n", text, flags=re.MULTILINE)
    pieces = [Piece(*parts[index : index + 3]) for index in range(0, len(parts), 3)]
    return [form for piece in pieces for form in forms_of(piece)]


PIECES = read_pieces()


def filled(code: str, prefix: str, suffix: str, rng: random.Random | None = None) -> str:
    values = {"_": suffix, "k": str(rng.randint(2, 9) if rng else 2)}
    for placeholders, variables in VARIABLES.items():
        names = [prefix + name for name in variables.split()]
        dealt = rng.sample(names, len(names)) if rng else names
        values.update(zip(placeholders.split(), dealt, strict=True))
    return string.Template(code).substitute(values)


def start_of(prefix: str) -> str:
    return filled(PIECES[0].code, prefix, f"_{prefix}counter")


def variables_in(code: str, prefix: str) -> list[str]:
    names = (prefix + name for names in VARIABLES.values() for name in names.split())
    return [name for name in names if re.search(rf"\b{name}\b", code)]


def generated_step(rng: random.Random, kind: str, number: int) -> Piece:
    """The kind `spare` is a foreign piece on the spare variables, which makes it harmless."""
    prefix, wanted = (SPARE, "foreign") if kind == "spare" else ("", kind)
    piece = rng.choice([piece for piece in PIECES if piece.kind == wanted])
    code, title = filled(piece.code, prefix, f"_{number}", rng), piece.title
    place = rng.random()
    if place < 0.15 and wanted in ("supported", "foreign", "anything") and "import *" not in code:
        declared = "".join(f"global {name}\n" for name in variables_in(code, prefix))
        body = textwrap.indent(declared + code, "    ")
        code, title = f"def step_{number}():\n{body}step_{number}()\n", f"{title}, in a function"
    elif place > 0.9:
        code = 'if __name__ == "__main__":\n' + textwrap.indent(code, "    ")
    return Piece("harmless", f"{title}, on spares", code) if prefix else Piece(kind, title, code)


def generated(seed: int) -> Model:
    rng = random.Random(seed)
    kinds = rng.choices(["supported", "harmless", "spare"], [6, 1, 1], k=rng.randint(1, 7))
    endings = rng.choice([[], ["ending"]])
    if rng.random() < 0.5:
        # One such piece at a time, so that the refusal of one cannot hide the fault of another.
        [doubtful] = rng.choices(["foreign", "anything", "late"], [10, 2, 1])
        if doubtful == "late":
            endings = [doubtful]
        else:
            kinds.insert(rng.randint(0, len(kinds)), doubtful)
    steps = [generated_step(rng, kind, number) for number, kind in enumerate(kinds + endings)]
    doubts = [step for step in steps if step.kind in ("foreign", "anything", "late")]
    touched = variables_in(rng.choice(doubts or steps).code, "")
    names = [name for name in touched if name in READINGS and rng.random() < 0.8]
    names += rng.sample(sorted(READINGS), rng.randint(1, 3))
    readings = tuple(READINGS[name] for name in dict.fromkeys(names))
    return Model(tuple(steps), readings, rng.random() < 0.5)


def stub_modules() -> dict[str, Any]:
    matplotlib, settings = MagicMock(), types.ModuleType("settings_elsewhere")
    matplotlib.pyplot.subplots.return_value = MagicMock(), MagicMock()
    vars(settings).update(a=77, left=[7, 7])
    return {
        "matplotlib": matplotlib,
        "matplotlib.pyplot": matplotlib.pyplot,
        "settings_elsewhere": settings,
    }


def expected(source: str) -> str | None:
    """What the file's first call of the trial gives, or else a call after its end. `None` if an assertion fails."""
    results: list[str] = []

    def watch(frame: types.FrameType, event: str, value: Any) -> None:
        if event == "return" and frame.f_code.co_name == "trial":
            results.append(value)

    sys.modules.update(stub_modules())
    names: dict[str, Any] = {"__name__": "__main__", "input": lambda prompt="": "3"}
    sys.setprofile(watch)
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.suppress(SystemExit):
            exec(compile(source, "model.py", "exec"), names)  # noqa: S102
    except AssertionError:
        return None
    finally:
        sys.setprofile(None)
    return results[0] if results else str(names["trial"]())


def found_values(run: product.Run, is_script: bool) -> set[str]:
    if is_script:
        return set(re.findall(r"^digest = (.*)$", run.printed, flags=re.MULTILINE))
    return {row[-1] for row in list(csv.reader(io.StringIO(run.samples)))[1:]}


def judged(montecarlo: Path, model: Model, is_script: bool) -> Verdict:
    source, is_required = model.source(is_script), model.must_be_accepted(is_script)
    batch = "-n 100 --threads 1 --samples samples.csv"
    options = "--output digest --transcript" if is_script else batch
    theirs = expected(source)
    run = product.run(montecarlo, source, options, "" if is_script else "trial")
    if run.status == 0:
        ours = found_values(run, is_script)
        outcome = ACCEPTED if ours == {theirs} else "a wrong value"
        details = f"CPython gives {theirs or 'an error'}\n      we give {' and '.join(ours)}\n"
    elif run.status in (1, 2) and run.error_line():
        outcome, details = "a needless refusal" if is_required else REFUSED, run.error()
    else:
        outcome, details = f"exit status {run.status} with no line", run.messages
    return Verdict(outcome, is_required, details=details + product.numbered(source))


def check(montecarlo: Path, is_script: bool, seed: int) -> Verdict:
    model = generated(seed)
    verdict = judged(montecarlo, model, is_script)
    if verdict.outcome in (ACCEPTED, REFUSED):
        return replace(verdict, details="")
    # The pieces that the fault does not need are taken out, from the last to the first.
    for index in reversed(range(len(model.steps))):
        smaller = replace(model, steps=model.steps[:index] + model.steps[index + 1 :])
        if (again := judged(montecarlo, smaller, is_script)).outcome == verdict.outcome:
            model, verdict.details = smaller, again.details
    verdict.cause = " + ".join(step.title for step in model.steps)
    verdict.details = f"seed {seed}\n{verdict.details}"
    return verdict


def report(way: str, verdicts: list[Verdict]) -> bool:
    """Shows a few of the faults in full, and lists the rest. Gives whether there were none."""
    faults = [verdict for verdict in verdicts if verdict.outcome not in (ACCEPTED, REFUSED)]
    examples = {(fault.outcome, fault.cause): fault.details for fault in reversed(faults)}
    counts = Counter((fault.outcome, fault.cause) for fault in faults)
    for rank, ((outcome, cause), count) in enumerate(counts.most_common()):
        details = examples[outcome, cause]
        shown = details + "\n" if rank < 3 else details.partition("\n")[0]
        print(f"== {way}, {outcome} ({count}) with {cause}: {shown}")
    outcomes = Counter(verdict.outcome for verdict in verdicts)
    required = sum(verdict.is_required for verdict in verdicts)
    print(f"{way}: {outcomes[ACCEPTED] / len(verdicts):.0%} accepted with CPython's value,")
    print(f"  where {required / len(verdicts):.0%} must be: {dict(outcomes)}", flush=True)
    return not faults


def main() -> None:
    montecarlo, seeds = product.arguments(__doc__, programs=800)
    passed = [
        report(way, product.on_all_cores(partial(check, montecarlo, is_script), seeds))
        for way, is_script in [("as a function", False), ("with --output", True)]
    ]
    if not all(passed):
        sys.exit(1)


if __name__ == "__main__":
    main()
