"""Risk: does the attacker take a territory, and with how many armies left?

The attackers are the armies that can fight, without the one that stays home.

Known answer: 10 beat 10 with a chance of 0.567593, and then have 4.743189
armies left on average.
Try: montecarlo run risk.py --sweep attackers=1..20
"""

from montecarlo import dice


def trial(attackers: int = 10, defenders: int = 10) -> tuple[bool, int | None]:
    while attackers > 0 and defenders > 0:
        attack_dice = sorted(dice(min(3, attackers), 6), reverse=True)
        defence_dice = sorted(dice(min(2, defenders), 6), reverse=True)
        # The highest dice meet, then the next highest. The defender wins a tie.
        for attack, defence in zip(attack_dice, defence_dice):
            if attack > defence:
                defenders -= 1
            else:
                attackers -= 1

    won = defenders == 0
    # None leaves a trial out of an output, so this one is about the victories alone.
    survivors = attackers if won else None
    return won, survivors
