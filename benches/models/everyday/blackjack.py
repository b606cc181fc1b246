"""What a hand of blackjack wins, with classes for the cards and the deck."""

import random
from collections.abc import Callable

SUITS = ["Hearts", "Diamonds", "Clubs", "Spades"]
RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]


class Card:
    def __init__(self, rank: str, suit: str) -> None:
        self.rank = rank
        self.suit = suit

    def value(self) -> int:
        if self.rank in ("J", "Q", "K"):
            return 10
        if self.rank == "A":
            return 11
        return int(self.rank)


class Deck:
    def __init__(self) -> None:
        self.cards = [Card(r, s) for s in SUITS for r in RANKS]
        random.shuffle(self.cards)

    def deal(self) -> Card:
        return self.cards.pop()


def total(hand: list[Card]) -> int:
    t = sum(c.value() for c in hand)
    aces = sum(1 for c in hand if c.rank == "A")
    while t > 21 and aces:
        t -= 10
        aces -= 1
    return t


def basic(hand: list[Card], up: Card) -> bool:
    t = total(hand)
    return t < 12 or (t < 17 and up.value() >= 7)


def play(strategy: Callable[[list[Card], Card], bool]) -> int:
    deck = Deck()
    player = [deck.deal(), deck.deal()]
    dealer = [deck.deal(), deck.deal()]
    while strategy(player, dealer[0]):
        player.append(deck.deal())
    if total(player) > 21:
        return -1
    while total(dealer) < 17:
        dealer.append(deck.deal())
    if total(dealer) > 21 or total(player) > total(dealer):
        return 1
    return 0 if total(player) == total(dealer) else -1


def trial() -> int:
    return play(basic)
