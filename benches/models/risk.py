import random


def highest_first(dice: int) -> list[int]:
    return sorted([random.randint(1, 6) for _ in range(dice)], reverse=True)


def trial(attackers: int = 10, defenders: int = 10) -> bool:
    while attackers > 0 and defenders > 0:
        for attack, defence in zip(
            highest_first(min(3, attackers)), highest_first(min(2, defenders))
        ):
            if attack > defence:
                defenders -= 1
            else:
                attackers -= 1
    return defenders == 0
