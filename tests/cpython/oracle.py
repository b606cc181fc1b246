"""What CPython makes of a model, with integers held to 64 bits."""

import ast
import contextlib
import io
import resource
import sys
import traceback
import types
import warnings
from dataclasses import dataclass
from typing import Any

# The programs import the helpers and NumPy, but those that CPython runs never draw.
HELPERS = types.ModuleType("montecarlo")
vars(HELPERS).update(
    dict.fromkeys(["correlated", "dice", "lognormal", "normal", "pert", "triangle"])
)
sys.modules.update(montecarlo=HELPERS, numpy=types.ModuleType("numpy"))
warnings.simplefilter("ignore", SyntaxWarning)
MOST_BYTES = 1 << 30


class TooLong(Exception):
    """A generated program may loop for ever, or double a list again and again."""


@dataclass
class Expected:
    printed: str
    error: Exception | None = None
    error_line: int | None = None


class CheckResults(ast.NodeTransformer):
    """Passes the result of each operation, call and assignment through `_checked`."""

    def visit(self, node: ast.AST) -> Any:
        node = self.generic_visit(node)
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call):
            return ast.copy_location(checked(node), node)
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            check = ast.Expr(checked(ast.Name(node.target.id, ast.Load())))
            return [node, ast.copy_location(check, node)]
        if isinstance(node, ast.Assign | ast.AugAssign):
            node.value = ast.copy_location(checked(node.value), node)
        return node


def checked(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_checked", ast.Load()), [value], [])


def expected(source: str, most_steps: int) -> Expected:
    """What `trial` prints, and how it fails. What the top level prints is dropped."""
    steps = 0

    def check(value: object) -> object:
        nonlocal steps
        steps += 1 + (len(value) if isinstance(value, list | str) else 0)
        if steps > most_steps:
            raise TooLong
        if isinstance(value, complex) or isinstance(value, int) and not -(2**63) <= value < 2**63:
            raise OverflowError(value)
        return value

    tree = ast.fix_missing_locations(CheckResults().visit(ast.parse(source)))
    code = compile(tree, "model.py", "exec")
    names: dict[str, Any] = {"_checked": check, "__name__": "__main__"}
    printed = io.StringIO()
    # One operation, such as repeating a list, can fill the memory before its result is checked.
    limits = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, limits[1]))
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(code, names)  # noqa: S102
        with contextlib.redirect_stdout(printed):
            names["trial"]()
    except (TooLong, MemoryError):
        raise TooLong from None
    except Exception as error:  # noqa: BLE001
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == "model.py"]
        return Expected(printed.getvalue(), error, lines[-1] if lines else None)
    finally:
        resource.setrlimit(resource.RLIMIT_AS, limits)
    return Expected(printed.getvalue())
