"""Runs montecarlo on programs, and collects the disagreements."""

import argparse
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Case = TypeVar("Case")
Result = TypeVar("Result")


@dataclass
class Run:
    status: int
    printed: str
    messages: str
    samples: str

    def error(self) -> str:
        """The messages without the notices that come first."""
        return self.messages[max(self.messages.find("error"), 0) :] if self.status else ""

    def error_line(self) -> int | None:
        place = re.search(r"model\.py:(\d+)", self.error())
        return int(place[1]) if place else None


def run(montecarlo: Path, source: str, options: str, function: str = "") -> Run:
    """The options can name samples.csv."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.py").write_text(source, "utf-8")
        model = f"model.py:{function}" if function else "model.py"
        command = [str(montecarlo), "run", model, "--seed", "1", *options.split()]
        ended = subprocess.run(
            command, cwd=folder, capture_output=True, encoding="utf-8", timeout=120, check=False
        )
        samples = Path(folder, "samples.csv")
        rows = samples.read_text("utf-8") if samples.exists() else ""
    return Run(ended.returncode, ended.stdout, ended.stderr, rows)


def arguments(description: str | None, programs: int) -> tuple[Path, range]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("montecarlo", type=Path)
    parser.add_argument("--programs", type=int, default=programs, help="how many to generate")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first one")
    given = parser.parse_args()
    return given.montecarlo.resolve(), range(given.first, given.first + given.programs)


def on_all_cores(check: Callable[[Case], Result], cases: Iterable[Case]) -> list[Result]:
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(check, cases, chunksize=16))


def numbered(source: str) -> str:
    return "\n".join(f"{number:4} {line}" for number, line in enumerate(source.splitlines(), 1))
