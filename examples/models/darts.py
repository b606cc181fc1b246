"""Darts: how many throws it takes to get from 301 to exactly 0.

Each dart scores from 0 to 20, all equally likely.

Known answer: a game takes 49.733333 throws on average.
Try: montecarlo run darts.py --transcript
"""

import random


def trial(start: int = 301) -> int:
    score = start
    throws = 0
    # What a model prints is shown only with --transcript.
    print(f"Welcome.  Initial score is {score}")

    while score > 0:
        dart = random.randint(0, 20)
        throws += 1
        if dart == 0:
            print(f"Throw {throws} missed. =(")
        elif dart <= score:
            score -= dart
            print(f"Throw {throws} hit the {dart}, score is now {score}")
        else:
            print(f"Throw {throws} hit the {dart}, but score is only {score}, so it doesn't count.")

    print(f"The game is over after {throws} throws.")
    return throws
