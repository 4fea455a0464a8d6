"""Rules such as a teacher might write."""

from math import isqrt

import quetwidgets as qw


def order(k):
    return len({pow(k, j, 17) for j in range(16)})


DOZEN = [
    lambda k: k % 2 == 0,
    lambda k: k % 2 == 1,
    lambda k: k % 3 == 0,
    lambda k: k % 3 == 1,
    lambda k: k % 4 == 3,
    lambda k: k > 8,
    lambda k: k <= 6,
    lambda k: k > 1 and all(k % d for d in range(2, k)),
    lambda k: isqrt(k) ** 2 == k,
    lambda k: order(k) == 16,
    lambda k: 24 % k == 0,
    lambda k: k % 5 in (1, 4),
]
ORDERS = [qw.Rule(lambda k, d=d: order(k) == d, f"Order {d} mod 17") for d in (4, 8, 16)]
ROOTS = [*ORDERS, "k is a quadratic residue mod 17"]


def forever(k):
    while True:
        k += 1
