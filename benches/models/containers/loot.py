"""The gold from thirty drops of a large table."""

import random

ITEMS = [f"item{number}" for number in range(2000)]
WEIGHTS = [1 + number % 7 for number in range(2000)]
PRICES = {name: 1 + number % 50 for number, name in enumerate(ITEMS)}


def trial() -> int:
    bag: dict[str, int] = {}
    for _ in range(30):
        name = random.choices(ITEMS, weights=WEIGHTS)[0]
        bag[name] = bag.get(name, 0) + 1
    return sum(PRICES[name] * count for name, count in bag.items())
