"""Checks that written and generated programs print what they print in CPython 3.11, and fail where they fail."""

import itertools
import math
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import oracle
import product
from generator import printing_program, read_grammar

CASES = Path(__file__).parent / "cases"
GRAMMAR = read_grammar("common.txt", "dynamic.txt")
NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]\d+)?)")


@dataclass
class Case:
    name: str
    source: str
    # Float functions may differ in the last digits.
    is_approximate: bool = False
    # What CPython runs and we must refuse, as we would give it another meaning.
    is_refused: bool = False


def in_function(body: str) -> str:
    return "import math\ndef trial():\n" + textwrap.indent(body + "\nreturn 0\n", "    ")


def written_cases() -> Iterator[Case]:
    for name in "expressions.txt", "float_functions.txt":
        for line in (CASES / name).read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                yield Case(line, in_function(f"print([{line}])"), name == "float_functions.txt")
    for name in "statements.txt", "modules.txt", "objects.txt":
        _, *parts = re.split(r"^## (.*)\n", (CASES / name).read_text("utf-8"), flags=re.MULTILINE)
        for title, code in zip(parts[::2], parts[1::2], strict=True):
            source = in_function(code) if name == "statements.txt" else code + "    return 0\n"
            yield Case(title, source, is_refused=title.startswith("Refused"))


def is_close(ours: str, theirs: str) -> bool:
    parts = NUMBER.split(ours), NUMBER.split(theirs)
    numbers = zip(parts[0][1::2], parts[1][1::2], strict=False)
    return parts[0][::2] == parts[1][::2] and all(
        a.isdigit() == b.isdigit() and math.isclose(float(a), float(b), rel_tol=1e-13)
        for a, b in numbers
    )


def disagreement(case: Case, expected: oracle.Expected, found: product.Run) -> str | None:
    if found.status not in (0, 1):
        return f"the exit status is {found.status}"
    if case.is_refused:
        return None if found.status == 1 and found.error_line() else "it is not refused"
    if found.status and not expected.error:
        return "CPython runs it"
    if expected.error and not found.status:
        return f"CPython raises {expected.error!r} on line {expected.error_line}"
    # The outputs follow what is printed. A fault that is plain before the trial starts prints nothing.
    # A transcript spells out control characters.
    spelt = expected.printed.replace("\r", "\\r").replace("\x0c", "\\u{c}")
    theirs, ours = spelt.splitlines(), found.printed.splitlines()
    if ours or not expected.error:
        for their_line, our_line in itertools.zip_longest(
            theirs, ours[: len(theirs)], fillvalue=""
        ):
            if our_line != their_line and not (
                case.is_approximate and is_close(our_line, their_line)
            ):
                return f"CPython prints {their_line}\n     we print {our_line}"
    if expected.error and found.error_line() != expected.error_line:
        return f"CPython raises {expected.error!r} on line {expected.error_line}"
    return None


def check(montecarlo: Path, case: Case | int) -> str:
    """Takes a written case, or the seed of a program to generate."""
    is_generated = isinstance(case, int)
    if isinstance(case, int):
        case = Case(f"seed {case}", printing_program(GRAMMAR, case))
    for_cpython = re.sub(r"(?m)^( *).*# not run$", r"\1pass", case.source)
    try:
        expected = oracle.expected(for_cpython, 50_000 if is_generated else 10**8)
    except (SyntaxError, oracle.TooLong):
        if is_generated:
            return "left out"
        raise
    # CPython makes one call, so what a generated program leaves for the next does not count.
    options = "--transcript --fresh-state" if is_generated else "--transcript"
    found = product.run(montecarlo, case.source, options)
    if fault := disagreement(case, expected, found):
        print(
            f"== {case.name}: {fault}\n{found.error()}{product.numbered(case.source)}\n", flush=True
        )
        return "differ"
    return "fail alike" if found.status else "print alike"


def main() -> None:
    montecarlo, seeds = product.arguments(__doc__, programs=1_500)
    written = Counter(product.on_all_cores(partial(check, montecarlo), written_cases()))
    generated = Counter(product.on_all_cores(partial(check, montecarlo), seeds))
    print(f"written: {dict(written)}\ngenerated: {dict(generated)}")
    if written["differ"] or generated["differ"] or generated["print alike"] < len(seeds) // 2:
        sys.exit(1)


if __name__ == "__main__":
    main()
