"""The rounds of a fight in which everyone attacks the weakest foe."""

import random

HEROES = [{"hp": 30, "armour": 16, "bonus": 5, "die": 8, "side": 0} for _ in range(3)]
GOBLIN = {"hp": 9, "armour": 13, "bonus": 4, "die": 6, "side": 1}


def attack(attacker: dict[str, int], target: dict[str, int]) -> None:
    if random.randint(1, 20) + attacker["bonus"] >= target["armour"]:
        target["hp"] -= random.randint(1, attacker["die"]) + 2


def trial(goblins: int = 6) -> int:
    fighters = [dict(hero) for hero in HEROES] + [GOBLIN.copy() for _ in range(goblins)]
    for fighter in fighters:
        fighter["initiative"] = random.randint(1, 20)
    fighters.sort(key=lambda fighter: -fighter["initiative"])
    rounds = 0
    while len({fighter["side"] for fighter in fighters if fighter["hp"] > 0}) == 2:
        rounds += 1
        for fighter in fighters:
            foes = [
                other for other in fighters if other["side"] != fighter["side"] and other["hp"] > 0
            ]
            if fighter["hp"] > 0 and foes:
                attack(fighter, min(foes, key=lambda foe: foe["hp"]))
    return rounds
