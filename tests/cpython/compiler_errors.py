"""Checks the verdicts of cases/compiler_errors.txt, which `cargo test` holds montecarlo to, against CPython 3.11."""

import sys
from pathlib import Path

CASES = Path(__file__).parent / "cases" / "compiler_errors.txt"


def verdict(code: str) -> list[str]:
    try:
        compile(code, "model.py", "exec")
    except SyntaxError as error:
        return ["refused", str(error.lineno)]
    return ["accepted"]


def main() -> None:
    cases = [case.split("\n", 1) for case in CASES.read_text("utf-8").split("## ")[1:]]
    wrong = [(title, code) for title, code in cases if title.split()[:2] != verdict(code)]
    for title, code in wrong:
        print(f"== {title}: CPython says {' '.join(verdict(code))}\n{code}")
    print(f"{len(cases) - len(wrong)} of {len(cases)} verdicts are CPython's")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
