"""A bound by pigeonholes: numbers of which no two may touch need squares that are all apart.

A ring of 5 has room for two such numbers. Odd numbers never sum to a prime, and there are three:

>>> from quetwidgets import Grid, Puzzle, pairwise
>>> from quetwidgets.core.work import finish
>>> position = Puzzle(Grid(1, 5, wrap=True), pairwise("a + b is prime")).position
>>> finish((table := Table(position.shape, position.rules)).filling())
>>> crowded_out(table)
1
"""

from quetwidgets.arranging.search.table import Table, bits


def crowded_out(table: Table) -> int:
    """So many numbers at least are missing from every valid grid."""
    room, left, missing = table.shape.most_apart, table.numbers, 0
    while left.bit_count() > room:
        foes = max((_foes(table, k, left) for k in bits(left)), key=int.bit_count)
        if foes.bit_count() <= room:
            break
        missing, left = missing + foes.bit_count() - room, left ^ foes
    return missing


def _foes(table: Table, k: int, among: int) -> int:
    """A set with k in it, gathered greedily, of which no two may touch."""
    found = 0
    while among:
        found |= 1 << k
        among &= ~(table.fits[k] | 1 << k)
        k = (among & -among).bit_length() - 1
    return found
