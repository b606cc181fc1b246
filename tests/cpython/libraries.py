"""Checks that objects and the standard library give what they give in CPython 3.11, and raise what they raise."""

import random
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import partial

import product
from against_cpython import CASES, Case, check
from generator import HOLE, read_grammar

GRAMMAR = read_grammar("libraries.txt")
TOPICS = [section for section in GRAMMAR if f"start {section}" in GRAMMAR]
IMPORTS = """\
import bisect, copy, dataclasses, enum, functools, heapq, itertools as it, operator, statistics as st
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
"""
# A message may be worded differently, but the class must be the same.
STEP = """\
try:
{}
except Exception as error:
    print(type(error).__name__)
print([{}])
"""


def filled(template: str, rng: random.Random) -> str:
    def fill(hole: re.Match[str]) -> str:
        if hole[1] == "real":
            return repr(round(rng.gauss(3, 2) * 10 ** rng.randint(-2, 4), rng.randint(1, 17)))
        if hole[1] not in GRAMMAR:
            item = f"<{hole[1].removesuffix('s')}>"
            return f"[{', '.join(filled(item, rng) for _ in range(rng.randint(0, 7)))}]"
        return filled(rng.choice(GRAMMAR[hole[1]]), rng)

    return HOLE.sub(fill, template)


def generated(seed: int) -> Case:
    """Steps on one topic, each of which prints the variables that the topic starts with."""
    rng, topic = random.Random(seed), TOPICS[seed % len(TOPICS)]
    start = filled(f"<start {topic}>", rng)
    names = re.findall(r"(?m)^([a-z]+) =", start)
    # CPython's order for a set depends on what has been taken out of it.
    shown = ", ".join(f"sorted({name})" if topic == "frozen" else name for name in names)
    steps = [textwrap.indent(filled(f"<{topic}>", rng), "    ") for _ in range(40)]
    body = start + "\n" + "".join(STEP.format(step, shown) for step in steps) + "return 0\n"
    source = IMPORTS + "def trial():\n" + textwrap.indent(body, "    ")
    return Case(f"seed {seed}", source, is_approximate=topic == "approximation")


def written() -> Iterator[Case]:
    text = (CASES / "libraries.txt").read_text("utf-8")
    _, *parts = re.split(r"^## (.*)\n", text, flags=re.MULTILINE)
    for title, code in zip(parts[::2], parts[1::2], strict=True):
        yield Case(title, code + "    return 0\n", is_refused=title.startswith("Refused"))


def main() -> None:
    montecarlo, seeds = product.arguments(__doc__, programs=300)
    cases = [*written(), *map(generated, seeds)]
    verdicts = Counter(product.on_all_cores(partial(check, montecarlo), cases))
    print(dict(verdicts))
    if verdicts["differ"] or verdicts["print alike"] < len(seeds):
        sys.exit(1)


if __name__ == "__main__":
    main()
