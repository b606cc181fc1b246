"""Whether switching doors wins the car."""

import random


def trial() -> bool:
    car, pick = random.randrange(3), random.randrange(3)
    opened = random.choice([door for door in range(3) if door not in (car, pick)])
    return 3 - pick - opened == car
