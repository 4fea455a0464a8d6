"""The 4×4 grid and the sixteen rules of Leroy Quet's post."""

from quetwidgets import classes
from quetwidgets.rules.rule import Rule

SAMPLE_GRID = ((1, 4, 9, 16), (2, 3, 8, 15), (5, 6, 7, 14), (10, 11, 12, 13))


def sample_rules() -> dict[int, Rule]:
    """The rule of each number."""
    return {
        1: classes.power_of(2),
        2: classes.prime_power,
        3: classes.even,
        4: classes.power_of(3),
        5: classes.squarefree,
        6: classes.prime,
        7: classes.shares_factor_with_row,
        8: classes.odd,
        9: classes.power_of(2),
        10: (classes.triangular - 1) | (classes.triangular + 1),
        11: classes.prime - 1,
        12: classes.prime,
        13: classes.between(10, 15),
        14: classes.divisor_of(14) | classes.coprime_to(14),
        15: classes.squarefree + 1,
        16: classes.multiple_of(3),
    }
