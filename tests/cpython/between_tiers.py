"""Checks that generated programs give the same trials on both tiers, at each SIMD level of this CPU."""

import json
import re
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import product
from generator import read_grammar, returning_program

GRAMMAR = read_grammar("common.txt", "drawing.txt")
# The vector tier takes some of this too, and must decline the rest.
WHOLE_GRAMMAR = read_grammar("common.txt", "drawing.txt", "dynamic.txt")
OBJECTS = read_grammar("objects.txt")
# Each seed takes the next of these, and nests its statements this deep.
KINDS = [(GRAMMAR, 3), (GRAMMAR, 3), (OBJECTS, 2), (WHOLE_GRAMMAR, 3), (GRAMMAR, 3), (OBJECTS, 1)]
LEVELS = ["avx512", "avx2", "neon", "baseline"]
# More than one block of the vector tier, and not a whole number of them.
TRIALS = 1_300
HANDED_BACK = "mostly handed back"


def results(found: product.Run) -> tuple[object, ...]:
    """All that must not depend on the tier."""
    if found.status:
        return found.status, re.sub(r" --(tier|simd) \w+", "", found.error())
    return json.loads(found.printed) | {"timing": None}, found.samples


def first_difference(reference: product.Run, other: product.Run) -> str:
    if reference.status or other.status:
        return f"reference: {reference.error()}\nother: {other.error()}"
    rows = zip(reference.samples.splitlines(), other.samples.splitlines(), strict=False)
    return next((f"reference: {a}\n    other: {b}" for a, b in rows if a != b), "the JSON differs")


def compare(montecarlo: Path, levels: list[str], source: str, max_steps: int, trials: int) -> str:
    options = f"-n {trials} --max-steps {max_steps} --threads 1 --format json --samples samples.csv"
    options += " --fresh-state"
    reference = product.run(montecarlo, source, f"{options} --tier reference")
    # Only the first run may choose its tier by measuring, which would hide the vector tier's faults.
    found = product.run(montecarlo, source, options)
    if "fault in its vector compiler" in found.messages:
        return f"differ: {found.messages}"
    is_declined = "runs on the slower reference tier" in found.messages
    for more in ["", *(f" --tier vector --simd {level}" for level in levels if not is_declined)]:
        found = product.run(montecarlo, source, options + more) if more else found
        if found.status not in (0, 1) or results(found) != results(reference):
            return f"differ with {options}{more}\n{first_difference(reference, found)}"
    if not found.status:
        timing = json.loads(found.printed)["timing"]
        return HANDED_BACK if timing["handed_back"] > trials / 2 else str(timing["tier"])
    # The trials before the first that fails must agree too.
    replay = re.search(r"--trial (\d+)", found.error())
    if replay and 1 < int(replay[1]) <= trials:
        return compare(montecarlo, levels, source, max_steps, int(replay[1]) - 1)
    return "fail at once"


def check(montecarlo: Path, levels: list[str], seed: int) -> str:
    grammar, depth = KINDS[seed % len(KINDS)]
    source = returning_program(grammar, seed, depth)
    verdict = compare(montecarlo, levels, source, 25 if seed % 7 == 0 else 5_000, TRIALS)
    if verdict.startswith("differ"):
        print(f"== seed {seed}: {verdict}\n{product.numbered(source)}\n", flush=True)
        return "differ"
    return verdict


def main() -> None:
    montecarlo, seeds = product.arguments(__doc__, programs=600)
    probe = partial(product.run, montecarlo, "def trial(): return 1")
    levels = [level for level in LEVELS if probe(f"-n 1 --simd {level}").status == 0]
    verdicts = Counter(product.on_all_cores(partial(check, montecarlo, levels), seeds))
    share = verdicts["vector"] / max(len(seeds) - verdicts["fail at once"], 1)
    print(
        f"on {', '.join(levels)}: {dict(verdicts)}; {share:.0%} of those that ran were vectorised"
    )
    # If few programs reached the vector tier, agreement would show little.
    is_too_few = verdicts["vector"] < max(len(seeds) // 3, 4 * verdicts[HANDED_BACK])
    if verdicts["differ"] or is_too_few:
        sys.exit(1)


if __name__ == "__main__":
    main()
