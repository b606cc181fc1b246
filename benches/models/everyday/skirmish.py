"""Two heroes fight some goblins, with dice that are written as in a rule book."""

import random
from dataclasses import dataclass


@dataclass
class Creature:
    name: str
    hp: int
    ac: int
    to_hit: int
    damage: str
    dex: int = 0

    @property
    def alive(self) -> bool:
        return self.hp > 0


def roll(spec: str) -> int:
    dice, _, bonus = spec.partition("+")
    n, sides = map(int, dice.split("d"))
    return sum(random.randint(1, sides) for _ in range(n)) + int(bonus or 0)


def attack(a: Creature, b: Creature) -> None:
    d20 = random.randint(1, 20)
    if d20 == 20:
        b.hp -= roll(a.damage) + roll(a.damage)
    elif d20 + a.to_hit >= b.ac:
        b.hp -= roll(a.damage)


def trial(goblins: int = 4) -> dict[str, int]:
    party = [Creature("Fighter", 28, 18, 5, "1d8+3", 1), Creature("Rogue", 21, 14, 5, "3d6+3", 3)]
    foes = [Creature("Goblin", 7, 15, 4, "1d6+2", 2) for _ in range(goblins)]
    order = sorted(party + foes, key=lambda c: random.randint(1, 20) + c.dex, reverse=True)
    rounds = 0
    while any(c.alive for c in party) and any(c.alive for c in foes):
        rounds += 1
        for c in order:
            targets = [t for t in (foes if c.name != "Goblin" else party) if t.alive]
            if c.alive and targets:
                attack(c, min(targets, key=lambda t: t.hp))
    return {"win": any(c.alive for c in party), "rounds": rounds}
