"""Whether the first of four poker hands is the best."""

import random

RANKS = "23456789TJQKA"
DECK = [(rank, suit) for rank in RANKS for suit in ("clubs", "diamonds", "hearts", "spades")]
VALUES = {rank: value for value, rank in enumerate(RANKS, 2)}
SHAPES = {(4, 1): 7, (3, 2): 6, (3, 1, 1): 3, (2, 2, 1): 2, (2, 1, 1, 1): 1, (1, 1, 1, 1, 1): 0}


def strength(hand: list[tuple[str, str]]) -> tuple[int, list[int]]:
    counts: dict[int, int] = {}
    for rank, _ in hand:
        counts[VALUES[rank]] = counts.get(VALUES[rank], 0) + 1
    groups = sorted(counts.items(), key=lambda pair: (pair[1], pair[0]), reverse=True)
    values = [value for value, _ in groups]
    kind = SHAPES[tuple(count for _, count in groups)]
    is_flush = len({suit for _, suit in hand}) == 1
    is_straight = len(values) == 5 and values[0] - values[-1] == 4
    if is_flush or is_straight:
        kind = 8 if is_flush and is_straight else 5 if is_flush else 4
    return kind, values


def trial() -> bool:
    cards = random.sample(DECK, 20)
    hands = [strength(cards[start : start + 5]) for start in range(0, 20, 5)]
    return hands[0] == max(hands)
