"""The turns in a game of snakes and ladders."""

import random

JUMPS = {
    4: 14,
    9: 31,
    17: 7,
    21: 42,
    28: 84,
    51: 67,
    54: 34,
    62: 19,
    64: 60,
    71: 91,
    87: 24,
    93: 73,
    98: 79,
}


def trial() -> int:
    square = turns = 0
    while square != 100:
        roll = random.randint(1, 6)
        turns += 1
        if square + roll <= 100:
            square = JUMPS.get(square + roll, square + roll)
    return turns
