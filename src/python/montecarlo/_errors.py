"""What the package raises and warns of."""

from __future__ import annotations

import sys
import warnings
from types import FrameType

from ._origins import package_of


class ModelError(Exception):
    """A model was refused, or one of its trials failed.

    For a failed trial, `trial` is its number, from 1, and `seed` is the run's. On the `python`
    tier, `__cause__` is the trial's own exception, unless that is of a class of yours.
    """

    __module__ = "montecarlo"

    def __init__(self, message: str, trial: int | None = None, seed: int | None = None) -> None:
        super().__init__(message)
        self.trial = trial
        self.seed = seed


class ModelWarning(UserWarning):
    """A run goes on, but it is slower than it could be, or may not be what was meant."""

    __module__ = "montecarlo"


def warn(message: str) -> None:
    """Points at the user's call."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and package_of(frame.f_globals.get("__name__")) == "montecarlo":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, ModelWarning, stacklevel=level)
