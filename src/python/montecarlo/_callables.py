"""A callable with its arguments, and what reports call it."""

from __future__ import annotations

import functools
import inspect
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from ._live.source import output_names


@dataclass(frozen=True)
class Call:
    model: Callable[..., Any]
    params: dict[str, Any]
    over: dict[str, list[Any]]
    label: str | None = None

    def signature(self) -> inspect.Signature | None:
        try:
            return inspect.signature(self.model, follow_wrapped=False)
        except (TypeError, ValueError):
            return None

    def named_parameters(self) -> dict[str, inspect.Parameter]:
        signature = self.signature()
        return {
            name: parameter
            for name, parameter in (signature.parameters.items() if signature else ())
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        }

    def check(self) -> None:
        """Refuses arguments that the model does not take, and those that it lacks."""
        function = self.written_function()
        if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            raise TypeError(f"{self.name()} must return its result, and not yield or await it")
        signature, named = self.signature(), self.named_parameters()
        if signature is None:
            return
        takes_any = any(it.kind is it.VAR_KEYWORD for it in signature.parameters.values())
        for option, names in (("params", self.params), ("over", self.over)):
            for name in names:
                if name not in named and not takes_any:
                    raise TypeError(
                        f"{option}: {self.name()} has no parameter {name!r}; it has "
                        f"{', '.join(named) or 'none'}. To change a global, assign it before the call"
                    )
        for name, parameter in named.items():
            if parameter.default is parameter.empty and name not in self.params | self.over:
                raise TypeError(f"{self.name()} needs a value: give params={{{name!r}: ...}}")

    def points(self) -> list[dict[str, Any]]:
        """The swept values of each row. The last name changes fastest."""
        return [dict(zip(self.over, values)) for values in itertools.product(*self.over.values())]

    def bound(self, point: dict[str, Any]) -> Callable[[], Any]:
        arguments, by_place = self.params | point, []
        for name, parameter in self.named_parameters().items():
            if parameter.kind is parameter.POSITIONAL_ONLY:
                by_place.append(arguments.pop(name, parameter.default))
        return functools.partial(self.model, *by_place, **arguments)

    def written_function(self) -> FunctionType | None:
        """The function whose `return` gives the result, behind any methods and decorators."""
        model: Any = self.model
        for _ in range(100):
            if isinstance(model, functools.partial):
                model = model.func
            elif inspect.ismethod(model):
                model = model.__func__
            elif "__wrapped__" in getattr(model, "__dict__", ()):
                model = model.__wrapped__
            elif isinstance(model, FunctionType):
                return model
            else:
                model = inspect.getattr_static(type(model), "__call__", None)
        return None

    def name(self) -> str:
        function: Any = self.written_function() or self.model
        name = getattr(function, "__qualname__", type(self.model).__name__)
        return self.label or str(name).rpartition("<locals>.")[2]

    def expression(self) -> str:
        """What the user may have typed for it."""
        is_named = isinstance(self.model, FunctionType) and self.model.__name__.isidentifier()
        return self.model.__name__ if is_named else "model"

    def described(self) -> dict[str, Any]:
        """Its name and those of its outputs, as the bindings take them."""
        function = self.written_function()
        result, items = output_names(function) if function else ("result", [])
        return {"name": self.name(), "result_name": result, "item_names": items}
