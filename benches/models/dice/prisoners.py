"""Whether every prisoner finds his number by following the boxes."""

import random


def trial(count: int = 30) -> bool:
    boxes = list(range(count))
    random.shuffle(boxes)
    for prisoner in range(count):
        box, opened = boxes[prisoner], 1
        while box != prisoner:
            box = boxes[box]
            opened += 1
        if opened > count // 2:
            return False
    return True
