"""The birthday problem: do two people in a room share a birthday?

Known answer: with 23 people the chance is 0.507297.
Try: montecarlo run birthday.py --set people=30
"""

import random


# A model is a function that plays one trial and returns what happened.
# True or False is reported as a chance.
def trial(people: int = 23) -> bool:
    birthdays = [random.randint(1, 365) for _ in range(people)]
    # A set keeps one of each value, so it is smaller if a birthday repeats.
    shared = len(set(birthdays)) < people
    return shared
