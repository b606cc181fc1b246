"""Whether a knight beats an ogre, with critical hits."""

import random


def damage(bonus: int, armour: int, sides: int) -> int:
    roll = random.randint(1, 20)
    if roll == 20:
        return random.randint(1, sides) + random.randint(1, sides) + 3
    return random.randint(1, sides) + 3 if roll + bonus >= armour else 0


def trial() -> bool:
    knight, ogre = 45, 59
    while True:
        ogre -= damage(6, 11, 8)
        if ogre <= 0:
            return True
        knight -= damage(5, 17, 12)
        if knight <= 0:
            return False
