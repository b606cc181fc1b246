"""Whether open cells join the top of a grid to its bottom, by a breadth-first search."""

import random
from collections import deque


def trial(n: int = 10, p: float = 0.593) -> bool:
    grid = [[random.random() < p for _ in range(n)] for _ in range(n)]
    queue = deque((0, c) for c in range(n) if grid[0][c])
    seen = set(queue)
    while queue:
        r, c = queue.popleft()
        if r == n - 1:
            return True
        for dr, dc in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            nr, nc = r + dr, c + dc
            if 0 <= nr < n and 0 <= nc < n and grid[nr][nc] and (nr, nc) not in seen:
                seen.add((nr, nc))
                queue.append((nr, nc))
    return False
