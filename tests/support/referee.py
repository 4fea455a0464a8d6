"""Naive referees, written straight from the rules. They share no code with the package."""

from string import ascii_uppercase


def name(r, c):
    return f"{ascii_uppercase[r]}{c + 1}"


def beside(r, c, n):
    steps = [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
    return [(i, j) for i, j in steps if 0 <= i < n and 0 <= j < n]


def forfeits(grid, accepts):
    """`accepts[k]` is a set, or "row": the neighbor plus the sum of k's row must be even."""
    n = len(grid)
    filled = [k for row in grid for k in row if k is not None]
    if len(set(filled)) < len(filled) or not all(k in range(1, n * n + 1) for k in filled):
        return True
    for r in range(n):
        for c in range(n):
            for i, j in beside(r, c, n):
                k, other = grid[r][c], grid[i][j]
                if k is None or other is None:
                    continue
                if accepts[k] != "row":
                    if other not in accepts[k]:
                        return True
                elif None in grid[r] or (other + sum(grid[r])) % 2:
                    return True
    return False


class Torus:
    """Rules are functions of (m, grid, r, c) that give a list of values."""

    def __init__(self, rows, columns, pawns, turn, limit):
        self.rows, self.columns, self.limit, self.n = rows, columns, limit, len(rows)
        self.pawns, self.turn = list(pawns), turn
        self.grid = [[None] * self.n for _ in rows]

    def fold(self, value):
        if self.limit is None or abs(value) <= self.limit:
            return value
        size, largest = abs(value), max(k for k in range(self.limit + 1) if k % self.n == 0)
        size = size % largest or largest
        return size if value > 0 else -size

    def moves(self):
        (r, c, m), rival = self.pawns[self.turn - 1], self.pawns[2 - self.turn]
        found = set()
        for line, rule in [("row", self.rows[r]), ("column", self.columns[c])]:
            for value in map(self.fold, rule(m, self.grid, r, c)):
                for down, right in [(1, 0), (-1, 0), (0, 1), (0, -1)]:
                    i, j = (r + down * value) % self.n, (c + right * value) % self.n
                    if self.grid[i][j] is None and (i, j) not in [(r, c), rival[:2]]:
                        found.add((line, value, name(i, j)))
        return found

    def play(self, value, to):
        r, c, _ = self.pawns[self.turn - 1]
        self.grid[r][c] = value
        self.pawns[self.turn - 1] = (ascii_uppercase.index(to[0]), int(to[1:]) - 1, value)
        self.turn = 3 - self.turn
