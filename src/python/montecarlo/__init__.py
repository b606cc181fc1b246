"""A fast, reproducible Monte Carlo engine for trials written in Python.

import random
import montecarlo as mc

def trial(people=23):
    birthdays = [random.randint(1, 365) for _ in range(people)]
    shared = len(set(birthdays)) < people
    return shared

result = mc.run(trial, 10**7, seed=1)
result["shared"].estimate
"""

from ._api import compare, darts, load, merge, replay, resume, run, skeeball, sweep
from ._errors import ModelError, ModelWarning
from ._helpers import correlated, dice, lognormal, normal, pert, triangle
from ._native import __version__
from ._results import Output, Result, Study

__all__ = [
    "ModelError",
    "ModelWarning",
    "Output",
    "Result",
    "Study",
    "__version__",
    "compare",
    "correlated",
    "darts",
    "dice",
    "load",
    "lognormal",
    "merge",
    "normal",
    "pert",
    "replay",
    "resume",
    "run",
    "skeeball",
    "sweep",
    "triangle",
]
