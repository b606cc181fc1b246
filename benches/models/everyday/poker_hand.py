"""The kind of a poker hand, whose cards are strings."""

import random
from collections import Counter
from itertools import product

RANKS = "23456789TJQKA"
DECK = [r + s for r, s in product(RANKS, "shdc")]


def trial() -> str:
    hand = random.sample(DECK, 5)
    ranks = sorted(RANKS.index(c[0]) for c in hand)
    shape = sorted(Counter(ranks).values(), reverse=True)
    flush = len({c[1] for c in hand}) == 1
    straight = len(shape) == 5 and (ranks[4] - ranks[0] == 4 or ranks == [0, 1, 2, 3, 12])
    if straight and flush:
        return "straight flush"
    if shape == [4, 1]:
        return "four of a kind"
    if shape == [3, 2]:
        return "full house"
    if flush:
        return "flush"
    if straight:
        return "straight"
    if shape == [3, 1, 1]:
        return "three of a kind"
    if shape == [2, 2, 1]:
        return "two pair"
    if shape[0] == 2:
        return "pair"
    return "high card"
