"""Abstract classes. The lowering drops `ABC` from a class's bases."""

from typing import Any


def abstractmethod(method: Any) -> Any:
    return method
