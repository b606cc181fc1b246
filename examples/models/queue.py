"""A queue at one counter: how long do a day's customers wait?

Customers come at random, the counter serves them in order, and it starts the
day idle. Times are in minutes.

Known answer: the average wait has a mean of 12.400215, and the last customer has
to wait with a chance of 0.796826.
Try: montecarlo run queue.py --sweep service=2..5:0.5
"""

import random


def trial(customers: int = 100, gap: float = 5, service: float = 4) -> dict[str, float]:
    arrival = 0.0
    free_at = 0.0  # when the counter will have served everyone so far
    wait = 0.0
    total_wait = 0.0

    for _ in range(customers):
        # expovariate takes a rate, which is one over the mean.
        arrival += random.expovariate(1 / gap)
        start = max(arrival, free_at)
        free_at = start + random.expovariate(1 / service)
        wait = start - arrival
        total_wait += wait

    return {"average_wait": total_wait / customers, "last_waits": wait > 0}
