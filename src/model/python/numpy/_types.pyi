"""Names for annotations, which are never run."""

from collections.abc import Callable
from typing import Any, TypeAlias

Curve: TypeAlias = Callable[[float, float], float]
Draw: TypeAlias = Callable[..., Any]
Items: TypeAlias = list[Any]
OfItems: TypeAlias = Callable[[Items], Any]
OfOne: TypeAlias = Callable[[Any], Any]
OfTwo: TypeAlias = Callable[[Any, Any], Any]
Shape: TypeAlias = tuple[int, ...]
