"""The catalog of alterations, and how each is built again from its recipe."""

from quetwidgets.formulas.alterations import board_rules, factors, families, modular, simple
from quetwidgets.formulas.alterations.record import PREFIX, AlterationRecord
from quetwidgets.formulas.recipes import recipe_builders

CATALOG: tuple[AlterationRecord, ...] = (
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
    simple.digit_sum,
    simple.plus_digit_sum,
    simple.reverse,
    simple.digit_squares,
    simple.collatz,
    simple.next_prime,
    board_rules.plus_row_count,
    board_rules.plus_column_count,
    board_rules.plus_neighbors,
    simple.root,
    simple.triangle,
    factors.divisor_count,
    factors.plus_divisor_count,
    factors.sigma,
    factors.aliquot,
    factors.largest_prime_factor,
    factors.prime_factor_sum,
    factors.plus_a_prime_factor,
    factors.radical,
    factors.phi,
    simple.plus_3_or_square,
    simple.prime_count,
    simple.prime,
    simple.fibonacci,
    board_rules.plus_neighbor_primes,
    board_rules.column_1_divisors,
    factors.d_phi_minus_m,
    simple.power_of_2_minus_m,
    simple.fibonacci_over_prime,
    simple.harmonic_gap,
    simple.secant,
    modular.power_mod(3, 17),
    modular.exponential_mod(3, 17),
    modular.inverse_mod(17),
    modular.order_mod(17),
)
"""Every named alteration and a few members of each family, simplest first."""

FAMILIES = {f.__name__: f for f in (*families.FAMILIES, *modular.FAMILIES)}
SHORTHANDS = {"minus": families.minus}
"""Their recipes are those of another family."""
BUILDERS = recipe_builders(CATALOG, {PREFIX + name: f for name, f in FAMILIES.items()})
