"""Checks that programs with arrays print what they print with NumPy and SciPy, and fail alike."""

import contextlib
import io
import math
import re
import sys
import textwrap
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import product
from array_programs import array_statements

CASES = Path(__file__).parent / "cases" / "numpy.txt"
NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]\d+)?)")
START = """import math
import numpy as np
from scipy import stats

def show(*values):
    for value in values:
        if isinstance(value, tuple):
            show(*value)
        elif isinstance(value, np.ndarray):
            print(value.shape, value.tolist(), value.size or value.dtype)
        else:
            # The second tells NumPy's numbers from Python's.
            print(value, isinstance(value, str) or ~(value == value))

"""
# What the docs say is refused, though NumPy goes on.
REFUSALS = re.compile(
    r"NumPy.s booleans|NaN|does not fit in 64 bits|two dimensions|a new axis beside|mask of shape \(.*0"
)


@dataclass
class Case:
    name: str
    body: str
    # What NumPy runs and we must refuse.
    is_refused: bool = False

    def source(self) -> str:
        return START + "def trial():\n" + textwrap.indent(self.body + "\nreturn 0\n", "    ")


def written_cases() -> Iterator[Case]:
    """Under a title that ends in a colon, each line is a case."""
    _, *parts = re.split(r"^## (.*)\n", CASES.read_text("utf-8"), flags=re.MULTILINE)
    for title, code in zip(parts[::2], parts[1::2], strict=True):
        for body in code.strip().splitlines() if title.endswith(":") else [code]:
            yield Case(title, body, title.startswith("Refused"))


def with_numpy(source: str) -> tuple[str, int | None]:
    """What `trial` prints, and the line where it fails."""
    names: dict[str, Any] = {}
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
        try:
            exec(compile(source, "model.py", "exec"), names)  # noqa: S102
            names["trial"]()
        except Exception as error:  # noqa: BLE001
            frames = traceback.extract_tb(error.__traceback__)
            return printed.getvalue(), [f.lineno for f in frames if f.filename == "model.py"][-1]
    return printed.getvalue(), None


def is_close(ours: str, theirs: str) -> bool:
    parts = NUMBER.split(ours), NUMBER.split(theirs)
    return parts[0][::2] == parts[1][::2] and all(
        a == b
        if a.lstrip("-").isdigit() or b.lstrip("-").isdigit()
        else math.isclose(float(a), float(b), rel_tol=1e-9, abs_tol=1e-12)
        for a, b in zip(parts[0][1::2], parts[1][1::2], strict=True)
    )


def verdict(case: Case, found: product.Run, may_refuse: bool) -> str:
    printed, failing_line = with_numpy(case.source())
    if found.status not in (0, 1):
        return f"differ: the exit status is {found.status}"
    if case.is_refused:
        return "refused" if found.error_line() and not failing_line else "differ: it is not refused"
    ours, theirs = found.printed.splitlines(), printed.splitlines()
    for our_line, their_line in zip(ours, theirs, strict=False):
        if not is_close(our_line, their_line):
            return f"differ: NumPy prints {their_line}\n  we print {our_line}"
    if found.error_line() == failing_line and bool(found.status) == bool(failing_line):
        return "fail alike" if failing_line else "print alike"
    if may_refuse and REFUSALS.search(found.error().partition("\n")[0]):
        return "refused"
    return (
        f"differ: NumPy fails on line {failing_line}" if failing_line else "differ: NumPy runs it"
    )


def check(montecarlo: Path, case: Case | int) -> str:
    """Takes a written case, or the seed of a program to generate."""
    is_generated = isinstance(case, int)
    if isinstance(case, int):
        case = Case(f"seed {case}", "\n".join(array_statements(case)))
    found = product.run(montecarlo, case.source(), "--transcript", "trial")
    result = verdict(case, found, is_generated)
    if result.startswith("differ"):
        listing = product.numbered(case.source()).splitlines()[START.count("\n") + 1 :]
        print(f"== {case.name}: {result}\n{found.error()}", *listing, sep="\n", flush=True)
    return result.partition(":")[0]


def main() -> None:
    montecarlo, seeds = product.arguments(__doc__, programs=500)
    written = Counter(product.on_all_cores(partial(check, montecarlo), written_cases()))
    generated = Counter(product.on_all_cores(partial(check, montecarlo), seeds))
    print(f"written: {dict(written)}\ngenerated: {dict(generated)}")
    if written["differ"] or generated["differ"] or generated["refused"] > len(seeds) // 4:
        sys.exit(1)


if __name__ == "__main__":
    main()
