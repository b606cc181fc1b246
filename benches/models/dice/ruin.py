"""Whether a gambler doubles a stake at roulette before losing it."""

import random


def trial(stake: int = 10) -> bool:
    money = stake
    while 0 < money < 2 * stake:
        money += 1 if random.random() < 18 / 37 else -1
    return money > 0
