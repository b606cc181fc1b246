"""Whether open cells join the top of a grid to its bottom."""

import random


def trial(size: int = 12, p: float = 0.6) -> bool:
    grid = [[random.random() < p for _ in range(size)] for _ in range(size)]
    stack = [(0, column) for column in range(size) if grid[0][column]]
    seen = set(stack)
    while stack:
        row, column = stack.pop()
        if row == size - 1:
            return True
        for down, right in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            r, c = row + down, column + right
            if 0 <= r < size and 0 <= c < size and grid[r][c] and (r, c) not in seen:
                seen.add((r, c))
                stack.append((r, c))
    return False
