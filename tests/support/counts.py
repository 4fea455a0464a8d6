"""Known counts of full grids. Turns and reflections count apart."""

from math import gcd, isqrt
from typing import NamedTuple

import quetwidgets as qw

FITS = {
    "coprime": lambda a, b: gcd(a, b) == 1,
    "prime sum": lambda a, b: all((a + b) % d for d in range(2, a + b)),
    "square sum": lambda a, b: isqrt(a + b) ** 2 == a + b,
    "not consecutive": lambda a, b: abs(a - b) > 1,
}
FORMULAS = {
    "coprime": "gcd(a, b) = 1",
    "prime sum": "a + b is prime",
    "square sum": "a + b is square",
    "not consecutive": "|a - b| > 1",
}


class Known(NamedTuple):
    shape: qw.Grid
    fit: str
    total: int

    def puzzle(self):
        return qw.Puzzle(self.shape, qw.pairwise(FITS[self.fit]))

    def __str__(self):
        return f"{self.fit}, {self.shape}"


# Each was found by another program than ours.
KNOWN = [
    Known(qw.Grid(3, 3), "coprime", 2016),
    Known(qw.Grid(3, 4), "coprime", 23_904),
    Known(qw.Grid(4, 4), "coprime", 19_611_648),
    Known(qw.Grid(4, 4, wrap=True), "coprime", 0),
    Known(qw.Grid(3, 3), "prime sum", 0),
    Known(qw.Grid(4, 4), "prime sum", 2992),  # Delphi For Fun, "Prime Pair Sums"
    Known(qw.Grid(1, 16), "coprime", 805_146_624),  # OEIS A076220
    Known(qw.Grid(1, 24), "coprime", 15_074_060_547_686_400),  # OEIS A076220
    Known(qw.Grid(1, 12, wrap=True), "prime sum", 512 * 24),  # OEIS A051252, in 24 positions
    Known(qw.Grid(1, 15), "square sum", 2),  # OEIS A090460: one chain, and its reverse
    Known(qw.Grid(2, 4, diagonals=True), "not consecutive", 32),
]
QUETS_QUESTION = Known(qw.Grid(5, 5), "coprime", 3_744_264_639_283_200)
