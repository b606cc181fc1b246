"""The dealer's total in blackjack, from an endless deck."""

import random

CARDS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11]


def total(hand: list[int]) -> int:
    points, aces = sum(hand), hand.count(11)
    while points > 21 and aces:
        points -= 10
        aces -= 1
    return points


def trial() -> int:
    hand = [random.choice(CARDS), random.choice(CARDS)]
    while total(hand) < 17:
        hand.append(random.choice(CARDS))
    return total(hand)
