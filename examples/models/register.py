"""A risk register: what might a project's risks cost, and which matter most?

Known answer: the mean total is 122.25. The flood has the greatest share of its
variance, 0.464760.
Try: montecarlo run register.py --drivers total --plot drivers.svg
"""

import random

from montecarlo import pert

# Each risk's chance, and then its lowest, likeliest and highest cost, in thousands.
RISKS = {
    "late_permit": (0.30, 20, 40, 120),
    "bad_ground": (0.15, 50, 120, 400),
    "steel_price": (0.50, 10, 35, 90),
    "redesign": (0.25, 30, 60, 210),
    "strike": (0.05, 60, 150, 300),
    "flood": (0.02, 200, 500, 1400),
    "supplier_fails": (0.10, 40, 100, 280),
    "wet_winter": (0.40, 5, 20, 65),
    "theft": (0.20, 2, 8, 26),
}


def trial() -> dict[str, float | dict[str, float]]:
    costs = {}
    for name, (chance, low, mode, high) in RISKS.items():
        costs[name] = pert(low, mode, high) if random.random() < chance else 0
    # A dict inside the result gives an output for each key, such as risk.flood.
    return {"total": sum(costs.values()), "risk": costs}
