"""Progress bars, which show nothing."""

from typing import Any


def _ignore(*_: Any, **__: Any) -> None:
    pass


class tqdm:
    def __init__(self, iterable: Any = None, *_: Any, **__: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Any:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable)

    close = refresh = reset = update = _ignore
    set_description = set_description_str = set_postfix = set_postfix_str = _ignore
    write = staticmethod(_ignore)


def trange(*bounds: int, **_: Any) -> tqdm:
    return tqdm(range(*bounds))
