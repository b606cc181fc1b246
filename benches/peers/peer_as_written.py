"""A model's file as it is written. Usage: peer_as_written.py MODEL.py cpython|numba [NAME]

NAME is the key to average, for a model that returns a dict, or else the label to count.
"""

import importlib.util
import inspect
import sys

from serving import serve

path, runner, *names = sys.argv[1:]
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


def mean_of_named(trials: int) -> float:
    name = names[0]
    if isinstance(trial(), dict):
        return sum(trial()[name] for _ in range(trials)) / trials
    return sum(trial() == name for _ in range(trials)) / trials


serve(mean_of_named if names else njit(mean_of) if runner == "numba" else mean_of)
