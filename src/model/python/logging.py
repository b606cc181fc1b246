"""Logs, which go nowhere."""

from typing import Any

NOTSET = 0
DEBUG = 10
INFO = 20
WARN = WARNING = 30
ERROR = 40
CRITICAL = FATAL = 50


def _ignore(*_: Any, **__: Any) -> None:
    pass


basicConfig = disable = log = _ignore
debug = info = warn = warning = error = exception = critical = _ignore


class Logger:
    setLevel = addHandler = removeHandler = log = _ignore
    debug = info = warn = warning = error = exception = critical = _ignore


def getLogger(name: str | None = None) -> Logger:
    return Logger()
