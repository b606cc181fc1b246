"""The bases of classes that extend a built-in type. `__plain__` gives the value that an object stands for."""

from typing import Any


def _plain(value: Any) -> Any:
    return value.__plain__() if isinstance(value, _Extension) else value


class _Extension:
    __plain__: Any

    def __eq__(self, other: object) -> Any:
        return self.__plain__() == _plain(other)

    def __lt__(self, other: Any) -> Any:
        return self.__plain__() < _plain(other)

    def __le__(self, other: Any) -> Any:
        return self.__plain__() <= _plain(other)

    def __gt__(self, other: Any) -> Any:
        return self.__plain__() > _plain(other)

    def __ge__(self, other: Any) -> Any:
        return self.__plain__() >= _plain(other)

    def __hash__(self) -> int:
        return hash(self.__plain__())

    def __bool__(self) -> bool:
        return bool(self.__plain__())

    def __add__(self, other: Any) -> Any:
        return self.__plain__() + _plain(other)

    def __radd__(self, other: Any) -> Any:
        return other + self.__plain__()

    def __mul__(self, other: Any) -> Any:
        return self.__plain__() * _plain(other)

    def __rmul__(self, other: Any) -> Any:
        return other * self.__plain__()


class Integer(_Extension):
    """For enumerations."""

    __extends__ = int
    _value_: Any

    def __plain__(self) -> Any:
        return self._value_

    def __index__(self) -> Any:
        return self._value_

    def __neg__(self) -> Any:
        return -self._value_

    def __abs__(self) -> Any:
        return abs(self._value_)

    def __sub__(self, other: Any) -> Any:
        return self.__plain__() - _plain(other)

    def __rsub__(self, other: Any) -> Any:
        return other - self.__plain__()

    def __truediv__(self, other: Any) -> Any:
        return self.__plain__() / _plain(other)

    def __rtruediv__(self, other: Any) -> Any:
        return other / self.__plain__()

    def __floordiv__(self, other: Any) -> Any:
        return self.__plain__() // _plain(other)

    def __rfloordiv__(self, other: Any) -> Any:
        return other // self.__plain__()

    def __mod__(self, other: Any) -> Any:
        return self.__plain__() % _plain(other)

    def __rmod__(self, other: Any) -> Any:
        return other % self.__plain__()

    def __pow__(self, other: Any) -> Any:
        return self.__plain__() ** _plain(other)

    def __rpow__(self, other: Any) -> Any:
        return other ** self.__plain__()

    def __lshift__(self, other: Any) -> Any:
        return self.__plain__() << _plain(other)

    def __rlshift__(self, other: Any) -> Any:
        return other << self.__plain__()

    def __and__(self, other: Any) -> Any:
        return self.__plain__() & _plain(other)

    def __rand__(self, other: Any) -> Any:
        return other & self.__plain__()

    def __or__(self, other: Any) -> Any:
        return self.__plain__() | _plain(other)

    def __ror__(self, other: Any) -> Any:
        return other | self.__plain__()


class _Collection(_Extension):
    def __len__(self) -> int:
        return len(self.__plain__())

    def __getitem__(self, index: Any) -> Any:
        return self.__plain__()[index]

    def __iter__(self) -> Any:
        return iter(self.__plain__())

    def __contains__(self, item: Any) -> bool:
        return item in self.__plain__()


class _Sequence(_Collection):
    def count(self, item: Any) -> Any:
        return self.__plain__().count(item)

    def index(self, *arguments: Any) -> Any:
        return self.__plain__().index(*arguments)


class Text(_Sequence):
    """For enumerations."""

    __extends__ = str
    _value_: Any

    def __plain__(self) -> Any:
        return self._value_

    def lower(self) -> Any:
        return self._value_.lower()

    def upper(self) -> Any:
        return self._value_.upper()


class NamedTuple(_Sequence):
    __extends__ = tuple
    _fields: Any

    @classmethod
    def _make(cls: Any, items: Any) -> Any:
        parts = list(items)
        if len(parts) != len(cls._fields):
            raise TypeError("the named tuple has another number of fields")
        return cls(*parts)

    def _asdict(self) -> Any:
        return dict(zip(self._fields, self.__plain__()))

    def _replace(self, /, **changes: Any) -> Any:
        items = [changes.pop(name, item) for name, item in zip(self._fields, self.__plain__())]
        if changes:
            raise ValueError("the named tuple has no such field")
        return self._make(items)
