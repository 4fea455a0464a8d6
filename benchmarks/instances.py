"""Seeded Arranging puzzles with one given, at three tightnesses."""

import random
from math import gcd, isqrt

LEVELS = ("tight", "medium", "loose")


def catalogue(top):
    """Distinct proper subsets of 1..top that a player might name: {name: frozenset}."""
    span = range(1, top + 2)
    primes = [p for p in span if p > 1 and all(p % d for d in range(2, p))]

    def omega(x):
        return sum(x % p == 0 for p in primes)

    def digits(x):
        return sum(map(int, str(x)))

    base = {
        "prime": lambda x: x in primes,
        "composite": lambda x: x > 1 and x not in primes,
        "prime power": lambda x: x > 0 and omega(x) <= 1,
        "two distinct primes": lambda x: x > 0 and omega(x) == 2,
        "squarefree": lambda x: all(x % (p * p) for p in primes),
        "not squarefree": lambda x: any(x % (p * p) == 0 for p in primes),
        "square": lambda x: isqrt(x) ** 2 == x,
        "triangular": lambda x: isqrt(8 * x + 1) ** 2 == 8 * x + 1,
        "power of 2": lambda x: bin(x).count("1") == 1,
        "Fibonacci": lambda x: x in (1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144),
        "5-smooth": lambda x: all(x % p for p in primes if p > 5),
        "sum of two squares": lambda x: any(
            isqrt(x - a * a) ** 2 == x - a * a for a in range(isqrt(x) + 1)
        ),
    }
    tests = dict(base)
    for name, f in base.items():
        tests[f"{name} + 1"] = lambda x, f=f: f(x - 1)
        tests[f"{name} - 1"] = lambda x, f=f: f(x + 1)
        tests[f"{name} +- 1"] = lambda x, f=f: f(x - 1) or f(x + 1)
    for m in (2, 3, 4, 5):
        for r in range(m):
            tests[f"{r} mod {m}"] = lambda x, m=m, r=r: x % m == r
        tests[f"not a multiple of {m}"] = lambda x, m=m: x % m != 0
    for k in (12, 24, 30, 36, 48, 60, 210, 360):
        tests[f"divides {k}"] = lambda x, k=k: k % x == 0
    for k in (6, 10, 14, 15):
        tests[f"coprime to {k}"] = lambda x, k=k: gcd(x, k) == 1
        tests[f"shares a factor with {k}"] = lambda x, k=k: gcd(x, k) > 1
    for r in (0, 1):
        tests[f"digit sum {r} mod 2"] = lambda x, r=r: digits(x) % 2 == r
        tests[f"binary digit sum {r} mod 2"] = lambda x, r=r: bin(x).count("1") % 2 == r
    for k in (4, 6, 8):
        tests[f"digit sum <= {k}"] = lambda x, k=k: digits(x) <= k
        tests[f"digit sum > {k}"] = lambda x, k=k: digits(x) > k
    for a in range(6):
        for b in range(a + 1, 7):
            lo, hi = a * top // 6 + 1, b * top // 6
            tests[f"between {lo} and {hi}"] = lambda x, lo=lo, hi=hi: lo <= x <= hi
    named = {}
    for name, f in tests.items():
        named.setdefault(frozenset(filter(f, range(1, top + 1))), name)
    return {name: s for s, name in named.items() if 0 < len(s) < top}


def neighbours(n):
    """For each cell (row-major index), the orthogonally adjacent cells."""
    return [
        [
            r * n + c
            for r, c in ((i - 1, j), (i, j - 1), (i, j + 1), (i + 1, j))
            if 0 <= r < n and 0 <= c < n
        ]
        for i in range(n)
        for j in range(n)
    ]


def generate(n, level, seed):
    """Each rule is drawn from the classes that hold for the hidden neighbours:
    tight = the narrowest, medium = one of the narrowest third, loose = any.
    Rows and columns count from 0.  Only Random.random() is used: it is stable across versions."""
    rng = random.Random(f"{n}/{level}/{seed}")

    def below(m):
        return int(rng.random() * m)

    top = n * n
    flat = sorted(range(1, top + 1), key=lambda _: rng.random())
    classes = sorted(catalogue(top).values(), key=len)
    allowed = {}
    for k, around in zip(flat, neighbours(n), strict=False):
        fits = [s for s in classes if all(flat[d] in s for d in around)] or [range(1, top + 1)]
        width = {"tight": 1, "medium": (len(fits) + 2) // 3, "loose": len(fits)}[level]
        allowed[k] = sorted(fits[below(width)])
    return {
        "n": n,
        "allowed": {str(k): allowed[k] for k in sorted(allowed)},
        "given": [below(n), below(n), below(top) + 1],
        "hidden": [flat[r * n : r * n + n] for r in range(n)],
    }


def score(instance, grid):
    """Filled cells of a grid (0 = empty); ValueError if it would forfeit."""
    n, (r, c, k) = instance["n"], instance["given"]
    flat = [v for row in grid for v in row]
    filled = [v for v in flat if v]
    if (
        len(flat) != n * n
        or grid[r][c] != k
        or len(set(filled)) != len(filled)
        or not all(1 <= v <= n * n for v in filled)
        or any(
            v and flat[d] and flat[d] not in instance["allowed"][str(v)]
            for v, around in zip(flat, neighbours(n), strict=False)
            for d in around
        )
    ):
        raise ValueError("forfeit")
    return len(filled)
