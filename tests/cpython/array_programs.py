"""Generates programs that make arrays, take views of them, change them and print them."""

import ast
import functools
import random
import re
import warnings
from types import CodeType
from typing import Any

import numpy as np

NAMES = "a", "b", "c", "d"
# Each <word> is replaced by one of its forms. Only results that are exact are kept in variables,
# so that the last digits of a sum cannot tip a later comparison.
FORMS = {
    "name": "a; b; c; d",
    "int": "0; 1; 2; 3; -1; -2",
    "count": "0; 1; 2; 3; 4",
    "float": "0.0; 0.5; -1.25; 2.0; 3.75; -2.5",
    "bool": "True; False",
    "number": "<int>; <int>; <float>; <float>; <bool>; np.int64(<int>); np.float64(<float>)",
    "dtype": "int; float; bool; np.int64; np.float64; 'float'",
    "shape": "<count>; 3; (2, 3); (3, 3); (3, 1); (1, 3); (<count>, <count>); [3]",
    "list": "[<int>, <int>, <int>]; [<float>, <float>, <number>]; [<bool>, <bool>, <bool>]; [];"
    "[<number>]; (<int>, <int>); [[<int>, <int>, <int>], [<int>, <number>, <int>]]; range(3);"
    "[[<float>], [<float>], [<float>]]; [<name>, <name>]",
    "new": "np.array(<list>); np.array(<list>); np.array(<list>, dtype=<dtype>); np.eye(3);"
    "np.arange(9).reshape(3, 3); np.arange(6).reshape(2, 3) * <float>; np.arange(3, -3, -1);"
    "np.arange(<number>, 3, 0.5); np.linspace(<int>, 4, 3); np.full(<shape>, <number>);"
    "np.zeros(<shape>, <dtype>); np.ones(<shape>); np.arange(9).reshape(3, 3) % 4 > 1",
    "end": "; ; <int>; 5; -5",
    "slice": ":; <end>:<end>; <end>:<end>:2; <end>:<end>:-1; ::-1; ::-2; 1:; :-1",
    "picks": "[<int>, <int>]; [0, 0, 1]; [<bool>, <bool>, <bool>]; np.array([[0, 1], [1, -1]]); []",
    "part": "<int>; <int>; <slice>; <slice>; <slice>; <picks>; ...; <name>",
    "key": "<part>; <part>; <part>, <part>; <part>, <part>; <name> > <number>; <name> > <number>;"
    "<part>; <part>; <part>, <part>; <part>, <part>; <part>, None; None, <slice>",
    "any": "<name>; <name>; <name>; <name>[<key>]; <name>.T; <number>; <list>",
    "array": "<name>; <name>; <name>; <name>[<slice>]; <name>.T; <list>",
    "operator": "+; -; *; +; -; *; //; %; &; |; ^",
    "relation": "==; !=; <; <=; >; >=",
    "axis": "; ; axis=0; axis=1; axis=-1; axis=None",
    "keep": "<axis>; <axis>; keepdims=True, <axis>",
    "total": "sum; prod; max; min; argmax; argmin; any; all",
    "statistic": "mean; std; var",
    "real": "exp; log; sqrt; sin; cos; tanh; log1p; log10; expm1; arctan; rint",
    "unary": "abs; floor; ceil; sign; square; round; negative; isnan; logical_not; ravel; flip;"
    "zeros_like; copy; asarray; transpose; unique; flatnonzero; argwhere; diff; diag;"
    "triu; tril; fliplr; nanmax",
    "binary": "maximum; minimum; logical_and; logical_or; dot; outer; append; isin; add;"
    "convolve; intersect1d",
    "join": "concatenate; hstack; vstack; column_stack; stack",
    "view": "<name>; <name>[<key>]; <name>[<key>]; <name>.T; <name>.reshape(-1, 1); <name>.copy()",
    "exact": "<new>; <name> <operator> <any>; <any> <operator> <name>; <name> <relation> <any>;"
    "<any> <relation> <name>; -<name>; ~<name>; abs(<name>); <name> @ <array>; <array> @ <name>;"
    "<name>.astype(<dtype>); <name>.flatten(); <name>.reshape(<shape>); <name>.reshape(3, -1);"
    "<name>.<total>(<keep>); np.<total>(<array>, <keep>); np.<unary>(<array>); <name>[<key>];"
    "np.<binary>(<array>, <any>); np.<join>([<array>, <array>]); np.clip(<array>, <any>, <any>);"
    "np.concatenate((<array>, <array>), <axis>); np.where(<name> > <number>, <any>, <any>);"
    "np.cumsum(<array>, <axis>); <name>.cumprod(<axis>); np.maximum.accumulate(<array>);"
    "np.minimum.accumulate(<array>, axis=1); np.sort(<array>, <axis>); np.diff(<array>, 2, 0);"
    "np.argsort(<array>, kind='stable', <axis>); np.roll(<array>, <int>, <axis>);"
    "np.tile(<array>, <shape>); np.repeat(<array>, <count>, <axis>); np.bincount(<name>);"
    "np.count_nonzero(<array>, <axis>); np.delete(<array>, <int>, <axis>); <name>.clip(max=1);"
    "np.take(<array>, <picks>, <axis>); np.searchsorted(np.sort(<name>), <any>, 'right')",
    "shown": "<exact>; <exact>; <exact>; <name> / <any>; <any> / <name>; <name> ** <number>;"
    "np.<real>(<array>); <name>.<statistic>(<keep>); np.<statistic>(<array>, <axis>);"
    "np.median(<array>, <axis>); np.percentile(<array>, 30, <axis>); np.nonzero(<array>);"
    "np.quantile(<array>, [0, 0.9, 1], <axis>); np.linalg.norm(<array>, <axis>); len(<name>);"
    "np.average(<array>, weights=<array>, <axis>); np.array_equal(<any>, <any>); <number> in <name>;"
    "np.unique(<array>, return_counts=True, return_inverse=True); np.round(<name> / 3, <int>);"
    "np.interp(<any>, [-1, 0, 2], [3, 1, 2.5]); tuple(<name>); sum(<name>); str(<name> / 7);"
    "repr(<name>); <name>.std(ddof=1); np.allclose(<any>, <any>); np.histogram(<array>, 4);"
    "np.convolve(<array>, <array>, 'same'); np.convolve(<array>, <array>, 'valid')",
    "statement": "<name> = <exact>; <name> = <view>; <name> = <view>; <name>[<key>] = <any>;"
    "<name>[<key>] = <any>; <name>[<key>] <operator>= <any>; <name> <operator>= <any>;"
    "<name>.sort(); <name>.fill(<number>); show(<shown>); show(<shown>); show(<shown>);"
    "show(<shown>); show(<shown>); show(<shown>)",
}


class Unsupported(Exception):
    """NumPy gives what a model cannot have."""


def expanded(text: str, choose: random.Random, words: str = "[a-z]+") -> str:
    def form(word: re.Match[str]) -> str:
        return expanded(choose.choice(FORMS[word[1]].split(";")).strip(), choose, words)

    return re.sub(f"<({words})>", form, text)


def check(*values: Any) -> None:
    for value in values:
        if isinstance(value, tuple):
            check(*value)
        elif isinstance(value, np.ndarray | np.generic):
            is_small = value.size < 60 and not np.any(np.isfinite(value) & (np.abs(value) > 1e6))
            has_shape = isinstance(value, np.generic) or value.ndim in (1, 2)
            if value.dtype not in (bool, int, float) or not is_small or not has_shape:
                raise Unsupported


class Watched(ast.NodeTransformer):
    """Checks what each index selects, since that may have too many dimensions."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        node.value = ast.Call(ast.Name("watch", ast.Load()), [node.value, node.slice], [])
        return ast.fix_missing_locations(node)


def watch(array: Any, key: Any) -> Any:
    check(array[key])
    return array


@functools.lru_cache(maxsize=100)
def compiled(statement: str) -> CodeType:
    return compile(Watched().visit(ast.parse(statement)), "statement", "exec")


def outcome(statements: list[str]) -> str:
    """Whether they run, fail, or leave what a model can have."""
    names: dict[str, Any] = {"np": np, "show": check, "watch": watch}
    try:
        with warnings.catch_warnings(action="ignore"):
            for statement in statements:
                exec(compiled(statement), names)  # noqa: S102
            values = [names[name] for name in NAMES if name in names]
            check(*values)
    except (Unsupported, SyntaxError):
        return "unsupported"
    except Exception:  # noqa: BLE001
        return "fails"
    are_plain = all(isinstance(value, np.ndarray) and np.isfinite(value).all() for value in values)
    return "runs" if are_plain else "unsupported"


def array_statements(seed: int) -> list[str]:
    """One program in three ends with a statement that NumPy refuses."""
    choose = random.Random(seed)
    statements: list[str] = []

    def add(template: str, wanted: str) -> None:
        # A form gets several tries, or those that seldom fail would crowd out the others.
        while True:
            form = expanded(template, choose, "statement|shown|exact|view")
            for statement in (expanded(form, choose) for _ in range(8)):
                if outcome([*statements, statement]) == wanted:
                    return statements.append(statement)

    for name in NAMES:
        add(name + " = <new>", "runs")
    for _ in range(16):
        add("<statement>", "runs")
    statements.append("show(a, b, c, d)")
    if seed % 3 == 0:
        add("<statement>", "fails")
    return statements
