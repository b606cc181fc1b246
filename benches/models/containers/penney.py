"""The flips until one of two patterns turns up, with a log of the game."""

import random


def trial() -> int:
    flips = ""
    log = []
    while not flips.endswith("HHTH") and flips[-4:] != "THHH":
        flips += random.choice("HT")
        log.append(f"flip {len(flips)}: {flips[-1]}")
    return len(", ".join(log).split(", "))
