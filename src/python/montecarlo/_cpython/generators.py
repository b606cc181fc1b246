"""Seeds every generator of a model afresh for each trial."""

from __future__ import annotations

import functools
import pickle
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any

# Takes a key that differs for each seed, trial and generator, and a shorter word that does so
# within a run.
Seeder = Callable[[int, int], None]

# Their modules hold no generator but the global ones, and are slow to search.
_UNSEARCHED = frozenset(["numpy", "scipy", "pandas", "montecarlo", *sys.stdlib_module_names])


def numpy_random() -> Any:
    return sys.modules.get("numpy.random")


def is_generator(value: object) -> bool:
    kinds: tuple[type, ...] = (random.Random,)
    if (module := numpy_random()) is not None:
        kinds += (module.RandomState, module.BitGenerator, module.SeedSequence)
    return issubclass(type(value), kinds) and not isinstance(value, random.SystemRandom)


def global_generators() -> dict[str, Any]:
    """Those behind the functions of `random` and `numpy.random`."""
    found = {"random": vars(random)["_inst"]}
    if (module := numpy_random()) is not None:
        found["numpy.random"] = module.mtrand._rand
    return found


def in_packages(packages: Iterable[str]) -> list[Any]:
    """The generators that the modules of these installed packages hold."""
    searched = frozenset(packages) - _UNSEARCHED
    return _search(searched, len(sys.modules)) if searched else []


@functools.lru_cache(maxsize=1)
def _search(searched: frozenset[str], _module_count: int) -> list[Any]:
    names = sorted(name for name in list(sys.modules) if name.partition(".")[0] in searched)
    values = [it for name in names for it in getattr(sys.modules[name], "__dict__", {}).values()]
    wrapper = getattr(numpy_random(), "Generator", None)
    values = [value.bit_generator if type(value) is wrapper else value for value in values]
    return [value for value in values if is_generator(value)]


@contextmanager
def borrowed(generators: list[Any]) -> Iterator[None]:
    """Leaves generators that others use too as they were found."""
    restores: list[tuple[Callable[[Any], object], Any]] = []
    for own in generators:
        if isinstance(own, random.Random):
            restores.append((own.setstate, own.getstate()))
        elif hasattr(own, "get_state"):
            restores.append((own.set_state, own.get_state(legacy=False)))
        else:
            restores.append((own.__setstate__, own.__reduce__()[2]))
    try:
        yield
    finally:
        for restore, state in restores:
            restore(state)


def state_of(generator: Any) -> bytes:
    return pickle.dumps(generator.getstate() if isinstance(generator, random.Random) else generator)


def _digest(key: int, size: int) -> int:
    return int.from_bytes(blake2b(key.to_bytes(24, "little"), digest_size=size).digest(), "little")


def _seeder(generator: Any) -> Seeder:
    if isinstance(generator, random.Random):
        seed = generator.seed
        return lambda key, _: seed(key)
    module = numpy_random()
    if isinstance(generator, module.RandomState):
        if (bits := type(generator._bit_generator)) is not module.MT19937:
            return lambda key, _: generator.set_state(
                bits(key).state | {"has_gauss": 0, "gauss": 0}
            )
        # A longer seed would take several times as long.
        seed = generator.seed
        return lambda _, word: seed(word)
    if isinstance(generator, module.SeedSequence):
        return lambda key, _: generator.__init__(key)
    kind = type(generator)

    def seed_pcg(key: int, _: int) -> None:
        state, step = divmod(_digest(key, 32), 1 << 128)
        generator.state = {
            "bit_generator": kind.__name__,
            "state": {"state": state, "inc": step | 1},
            "has_uint32": 0,
            "uinteger": 0,
        }

    def seed_other(key: int, _: int) -> None:
        generator.state = kind(key).state

    return seed_pcg if kind in (module.PCG64, module.PCG64DXSM) else seed_other


class Seeding:
    def __init__(self, held: list[Any], may_spawn: bool) -> None:
        shared = list(global_generators().values())
        skipped = {id(getattr(own, "_bit_generator", None)) for own in held + shared}
        skipped.update(map(id, shared))
        sequence = getattr(numpy_random(), "SeedSequence", None)
        # Two generators in the same state give the same numbers in Python, and so they do here.
        places: dict[bytes, int] = {}
        self.seeders = list(enumerate(map(_seeder, shared)))
        for own in {id(own): own for own in held if id(own) not in skipped}.values():
            if may_spawn or type(own) is not sequence:
                place = places.setdefault(state_of(own), 2 + len(places))
                self.seeders.append((place, _seeder(own)))
        self.count = 2 + len(places)

    def for_seed(self, seed: int) -> Callable[[int], None]:
        """A function that seeds them all for a trial."""
        start, step = divmod(_digest(seed, 8), 1 << 32)
        seeders, count, step = self.seeders, self.count, step | 1
        base = 1 << 160 | seed << 96

        def seed_trial(trial: int) -> None:
            for place, seeder in seeders:
                number = trial * count + place
                seeder(base | number, (start + number * step) & 0xFFFF_FFFF)

        return seed_trial
