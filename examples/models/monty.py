"""Monty Hall: is it better to stay with your door, or to switch?

A car is behind one of three doors. You pick a door. The host opens another
one, which never has the car, and asks if you want to switch.

Known answer: staying wins 1/3 of the games, and switching wins 2/3.
Try: montecarlo run monty.py:stay monty.py:switch
"""

import random

DOORS = [1, 2, 3]


def play(switches: bool) -> bool:
    car = random.choice(DOORS)
    pick = random.choice(DOORS)
    opened = random.choice([door for door in DOORS if door != car and door != pick])
    if switches:
        closed = [door for door in DOORS if door != pick and door != opened]
        pick = closed[0]
    return pick == car


def stay() -> bool:
    return play(switches=False)


def switch() -> bool:
    return play(switches=True)


# `trial` is the function that runs when none is named. A dict gives several outputs.
def trial() -> dict[str, bool]:
    return {"stay": stay(), "switch": switch()}
