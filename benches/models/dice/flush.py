"""Whether seven cards hold five of one suit."""

import random


def trial() -> bool:
    suits = [0] * 4
    for card in random.sample(range(52), 7):
        suits[card // 13] += 1
    return max(suits) >= 5
