"""A model's file as it is written. Usage: peer_as_written.py MODEL.py cpython|numba"""

import importlib.util
import inspect
import sys

from serving import serve

path, runner = sys.argv[1:]
spec = importlib.util.spec_from_file_location("model", path)
assert spec and spec.loader
model = importlib.util.module_from_spec(spec)
spec.loader.exec_module(model)

if runner == "numba":
    from numba import njit

    for name, function in inspect.getmembers(model, inspect.isfunction):
        setattr(model, name, njit(function))

trial = model.trial


def mean_of(trials: int) -> float:
    total = 0.0
    for _ in range(trials):
        total += trial()
    return total / trials


serve(njit(mean_of) if runner == "numba" else mean_of)
