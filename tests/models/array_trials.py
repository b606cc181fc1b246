"""Trials as people write them with NumPy. Each must run on the vector tier."""

import numpy as np
from scipy import stats

rng = np.random.default_rng()
WEIGHTS = np.array([0.5, 0.3, 0.2])
COVARIANCE = np.array([[0.04, 0.01, 0.0], [0.01, 0.02, 0.005], [0.0, 0.005, 0.01]])
TRANSITIONS = np.array([[0.9, 0.1, 0.0], [0.2, 0.7, 0.1], [0.0, 0.3, 0.7]])


def dice():
    rolls = np.random.randint(1, 7, size=4)
    return np.sort(rolls)[1:].sum(), (rolls == 6).any(), np.bincount(rolls, minlength=7).max()


def birthday(people=23):
    return len(np.unique(rng.integers(0, 365, people))) < people


def asian(steps=52):
    dt = 1 / steps
    path = 100 * np.exp(np.cumsum(0.03 * dt + 0.2 * np.sqrt(dt) * rng.standard_normal(steps)))
    return np.exp(-0.05) * np.maximum(path.mean() - 100, 0)


def drawdown(days=252):
    prices = np.cumprod(1 + np.random.normal(0.0005, 0.01, days))
    peaks = np.maximum.accumulate(prices)
    return ((peaks - prices) / peaks).max(), np.argmax(prices), np.diff(np.log(prices)).std()


def filled_path(steps=50):
    s = np.zeros(steps + 1)
    s[0] = 100
    for t in range(1, steps + 1):
        s[t] = s[t - 1] * np.exp(0.01 * np.random.randn())
    return s[-1], s.min()


def large_claims():
    claims = rng.pareto(2.5, rng.poisson(8))
    large = claims[claims > 1]
    return large.size, large.sum(), claims.max() if len(claims) else 0.0


def long_sums():
    x = rng.random(rng.integers(100, 300))
    return x.sum(), x.var(), x[::2].mean()


def first_passage():
    walk = np.cumsum(rng.choice([-1, 1], size=40))
    hits = np.where(walk >= 5)[0]
    return hits[0] if hits.size else None


def rebalanced(years=10):
    holdings = 100 * WEIGHTS
    for _ in range(years):
        holdings *= 1 + rng.multivariate_normal([0.06, 0.04, 0.02], COVARIANCE)
        holdings = holdings.sum() * WEIGHTS
    return holdings.sum()


def walk_in_a_plane():
    position, steps = np.zeros(2), 0
    while np.linalg.norm(position) < 3:
        position += rng.normal(size=2)
        steps += 1
    return steps


def markov(steps=20):
    state, visits = 0, np.zeros(3, dtype=int)
    for _ in range(steps):
        state = np.random.choice(3, p=TRANSITIONS[state])
        visits[state] += 1
    return visits[2] / steps


def ising(n=4, flips=30):
    spins = rng.choice([-1, 1], size=(n, n))
    for _ in range(flips):
        i, j = rng.integers(n), rng.integers(n)
        near = spins[(i + 1) % n, j] + spins[i - 1, j] + spins[i, (j + 1) % n] + spins[i, j - 1]
        if rng.random() < np.exp(-0.8 * spins[i, j] * near):
            spins[i, j] *= -1
    return abs(spins.mean())


def rows_and_columns():
    grid = rng.random((5, 6)) < 0.6
    grid[2] = True
    grid[:, 0] &= rng.random(5) < 0.9
    return grid.all(axis=1).sum(), grid.sum(axis=0).max(), grid.T[1:3].mean()


def several_paths(assets=3, steps=12):
    paths = np.ones((steps + 1, assets))
    for t in range(steps):
        paths[t + 1] = paths[t] * (1 + rng.normal(0.01, [0.02, 0.05, 0.1]))
    return paths[-1] @ WEIGHTS, paths.min(axis=0).mean()


def epidemic(people=30):
    state = np.zeros(people, dtype=int)
    state[0] = 1
    while np.any(state == 1):
        ill = state == 1
        state[(state == 0) & (rng.random(people) < 1 - 0.97 ** ill.sum())] = 1
        state[ill & (rng.random(people) < 0.5)] = 2
    return np.count_nonzero(state)


def matches(n=10):
    return np.sum(np.random.permutation(n) == np.arange(n))


def secretary(n=20):
    ranks = np.arange(n)
    np.random.shuffle(ranks)
    better = np.flatnonzero(ranks[7:] > ranks[:7].max())
    return len(better) > 0 and bool(ranks[7 + better[0]] == n - 1)


def lottery():
    return np.isin(rng.choice(np.arange(1, 50), 6, replace=False), [1, 2, 3, 4, 5, 6]).sum()


def bootstrap():
    data = np.array([2.1, 3.4, 1.9, 5.6, 4.4, 3.8, 2.7, 4.9, 3.3, 6.1, 2.2, 3.0])
    sample = np.random.choice(data, size=len(data))
    return np.median(sample), np.percentile(sample, 90), sample.std(ddof=1)


def power(n=20):
    a, b = stats.norm.rvs(0, 1, size=n), stats.norm(0.5, 1).rvs(n)
    return stats.ttest_ind(a, b).pvalue < 0.05


def queue(customers=30):
    arrivals, services = np.cumsum(rng.exponential(1, customers)), rng.exponential(0.8, customers)
    waits = np.empty(customers)
    free = 0.0
    for i, (arrival, service) in enumerate(zip(arrivals, services)):
        waits[i] = max(free - arrival, 0)
        free = arrival + waits[i] + service
    return waits.mean(), np.mean(waits > 2)


def defaults(loans=25):
    assets = np.sqrt(0.2) * rng.normal() + np.sqrt(0.8) * rng.normal(size=loans)
    exposures = np.linspace(1, 5, loans)
    return np.where(assets < stats.norm.ppf(0.05), exposures * rng.beta(2, 3, loans), 0).sum()


def votes():
    counts = rng.multinomial(100, rng.dirichlet([40, 35, 25]))
    return counts.argmax() == 0, np.argsort(counts)[0]


def growing():
    kept = np.array([])
    while kept.sum() < 1:
        kept = np.append(kept, rng.random())
    return len(kept), np.concatenate(([0.0], kept))[-2]


def from_a_list():
    costs = np.array([rng.triangular(1, 2, 4) for _ in range(40)])
    points = rng.uniform(-1, 1, (8, 2))
    return np.dot(costs, 0.97 ** np.arange(40)), ((points**2).sum(axis=1) <= 1).mean()


def coins():
    flips = np.random.choice(["H", "T"], 10, p=[0.6, 0.4])
    return np.sum(flips == "H"), np.any((flips[1:] == "T") & (flips[:-1] == "T"))


def rows_as_lists():
    rows = rng.integers(0, 9, (3, 70)).tolist()
    rows[0].append(5)
    return len(rows[0]), sum(rows[0])


def flood(n=8):
    grid = (np.random.rand(n, n) < 0.6).astype(int)
    visited = np.zeros((n, n), dtype=int)
    stack = [(0, c) for c in range(n) if grid[0, c] == 1]
    while stack:
        r, c = stack.pop()
        if 0 <= r < n and 0 <= c < n and grid[r][c] == 1 and visited[r, c] == 0:
            visited[r, c] = 1
            stack.extend([(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)])
    return np.any(visited[n - 1])


def life(n=6):
    grid = rng.integers(0, 2, (n, n))
    for _ in range(5):
        near = (
            np.roll(grid, 1, 0) + np.roll(grid, -1, 0) + np.roll(grid, 1, 1) + np.roll(grid, -1, 1)
        )
        grid = np.where((near == 2) | (grid == 1) & (near == 3), 1, 0)
    return grid.sum()


def risk(a=8, d=6):
    while a > 1 and d > 0:
        x = np.sort(np.random.randint(1, 7, size=np.min([3, a - 1])))[::-1]
        y = np.sort(np.random.randint(1, 7, size=min(2, d)))[::-1]
        n = min(len(x), len(y))
        won = np.sum(x[:n] > y[:n])
        d -= won
        a -= n - won
    return d == 0


def yahtzee():
    dice = np.random.randint(1, 7, 5)
    for _ in range(2):
        values, counts = np.unique(dice, return_counts=True)
        keep = values[np.argmax(counts)]
        mask = dice != keep
        dice[mask] = np.random.randint(1, 7, mask.sum())
    return np.all(dice == dice[0])


def urn():
    balls = np.array([0] * 5 + [1] * 3)
    drawn = []
    for _ in range(3):
        i = rng.integers(len(balls))
        drawn.append(balls[i])
        balls = np.delete(balls, i)
    return np.mean(drawn)


def branching():
    alive = np.ones(1)
    for generation in range(8):
        alive = np.repeat(alive, rng.poisson(1.1, len(alive)))
        if alive.size == 0:
            break
    return alive.size


def bandit():
    p = np.array([0.2, 0.5, 0.6])
    wins, pulls = np.zeros(3), np.zeros(3)
    for t in range(60):
        arm = np.argmax(rng.beta(1 + wins, 1 + pulls - wins))
        pulls[arm] += 1
        wins[arm] += rng.random() < p[arm]
    return wins.sum()


def fitted():
    x = np.arange(10)
    slope, _ = np.polyfit(x, x + rng.normal(size=10), 1)
    return slope


def covers():
    x = rng.exponential(1, 15)
    half = stats.t.ppf(0.975, len(x) - 1) * stats.sem(x)
    return abs(x.mean() - 1) < half


def history():
    states = [np.array([990, 10, 0])]
    for day in range(30):
        s, i, r = states[-1]
        new, out = rng.binomial(s, 1 - np.exp(-0.3 * i / 1000)), rng.binomial(i, 0.1)
        states.append(np.array([s - new, i + new - out, r + out]))
    return np.array(states)[:, 1].max()


def varied_scalar():
    bank = 100
    for _ in range(5):
        if rng.random() < 0.5:
            bank *= 1.1
    return np.round(bank, 2), (np.ones(3) * bank).sum(), np.clip(bank, 0, 120)


def copula():
    z = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]])
    u = stats.norm.cdf(z)
    return stats.expon.ppf(u[0]) + stats.lognorm.ppf(u[1], 0.5)


def tree_rows():
    rows = np.empty((0, 2))
    while len(rows) < 4:
        p = rng.random(2)
        if p @ p < 1:
            rows = np.vstack([rows, p])
    return rows.mean(axis=0)[0]


def best_payoff():
    return np.max([max(rng.normal(), 0) for _ in range(3)])


def visited():
    points = [(0, 0)]
    while rng.random() < 0.8:
        points.append((points[-1][0] + 1, rng.integers(9)))
    return np.array(points).sum(axis=0)[1]


def layers():
    x, limit = rng.normal(0, 3, rng.poisson(30)), rng.integers(4)
    kept = np.maximum(1 - x, -limit) * 0.5 + np.minimum(limit, 2 * x - limit)
    return kept.sum(), np.clip(x, -1, limit).sum(), x.sum(), np.floor(3 + x * 1e3).astype(int).sum()
