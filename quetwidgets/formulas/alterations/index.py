"""The catalog of alterations, and how each is built again from its recipe."""

from quetwidgets.formulas.alterations import board_rules, families, modular, simple
from quetwidgets.formulas.alterations.record import PREFIX, alteration_of
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.recipes import recipe_builders

_FUNCTIONS = {f.catalog.name: alteration_of(f) for f in FUNCTIONS.values() if f.catalog}
_SIMPLEST_FIRST = (
    families.plus(1),
    families.plus(2),
    families.minus(1),
    families.times(2),
    families.times(3),
    families.linear(2, 1),
    families.subtract_from(10),
    families.divided_by(2),
    families.plus_or_minus(1),
    simple.halve_or_double,
    families.power(2),
    _FUNCTIONS["digit_sum"],
    simple.plus_digit_sum,
    _FUNCTIONS["reverse"],
    _FUNCTIONS["digit_squares"],
    simple.collatz,
    _FUNCTIONS["next_prime"],
    board_rules.plus_row_count,
    board_rules.plus_column_count,
    board_rules.plus_neighbors,
    simple.root,
    simple.triangle,
    _FUNCTIONS["divisor_count"],
    simple.plus_divisor_count,
    _FUNCTIONS["sigma"],
    simple.aliquot,
    _FUNCTIONS["largest_prime_factor"],
    _FUNCTIONS["prime_factor_sum"],
    _FUNCTIONS["plus_a_prime_factor"],
    _FUNCTIONS["radical"],
    _FUNCTIONS["phi"],
    simple.plus_3_or_square,
    _FUNCTIONS["prime_count"],
    _FUNCTIONS["prime"],
    _FUNCTIONS["fibonacci"],
    board_rules.plus_neighbor_primes,
    board_rules.column_1_divisors,
    simple.d_phi_minus_m,
    simple.power_of_2_minus_m,
    simple.fibonacci_over_prime,
    simple.harmonic_gap,
    simple.secant,
    modular.power_mod(3, 17),
    modular.exponential_mod(3, 17),
    modular.inverse_mod(17),
    modular.order_mod(17),
)
CATALOG = tuple(dict.fromkeys([*_SIMPLEST_FIRST, *_FUNCTIONS.values()]))
"""Every named alteration and a few members of each family. A function not placed comes last."""

FAMILIES = {f.__name__: f for f in (*families.FAMILIES, *modular.FAMILIES)}
SHORTHANDS = {"minus": families.minus}
"""Their recipes are those of another family."""
BUILDERS = recipe_builders(CATALOG, {PREFIX + name: f for name, f in FAMILIES.items()})
