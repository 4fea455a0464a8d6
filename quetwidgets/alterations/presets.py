"""Ready games, from very easy to the post's own, and a rule for a line that lacks one."""

from functools import cache
from typing import NamedTuple

from quetwidgets import alter
from quetwidgets.alter import divided_by, linear, minus, plus, plus_or_minus, subtract_from, times
from quetwidgets.alterations.position import Line, Position
from quetwidgets.core.chance import Chance, Seed
from quetwidgets.errors import InputError
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing, quote

LineUp = tuple[Rule, ...]


class Preset(NamedTuple):
    rows: LineUp
    columns: LineUp


PRESETS = {
    "tiny": Preset(
        (plus(1), plus(2), plus(3)),
        (times(2), plus(4), plus(3)),
    ),
    "tiny-tuned": Preset(
        (plus(1), plus(1), plus(3)),
        (times(2), plus(4), plus(3)),
    ),
    "adding": Preset(
        (plus(1), plus(2), plus(3), plus(5)),
        (plus(4), plus(6), plus(4), plus(2)),
    ),
    "arithmetic": Preset(
        (plus(1), times(2), plus(3), divided_by(2), linear(2, 1)),
        (plus(2), minus(1), times(3), subtract_from(20), plus(4)),
    ),
    "digits": Preset(
        (alter.digit_sum, plus(7), alter.reverse, times(3), alter.plus_digit_sum),
        (plus(9), alter.digit_squares, times(2), alter.plus_digit_sum, plus(11)),
    ),
    "choices": Preset(
        (plus_or_minus(1), alter.halve_or_double, plus(2), alter.plus_a_prime_factor, times(3)),
        (alter.collatz, plus_or_minus(2), alter.halve_or_double, plus_or_minus(3), plus(1)),
    ),
    "primes": Preset(
        (
            alter.next_prime,
            plus(2),
            alter.largest_prime_factor,
            linear(2, 1),
            alter.prime_factor_sum,
        ),
        (plus(1), alter.prime_count, times(2), alter.next_prime, alter.plus_a_prime_factor),
    ),
    "divisors": Preset(
        (alter.divisor_count, plus(3), alter.sigma, alter.phi, linear(2, 1), alter.radical),
        (plus(1), alter.plus_divisor_count, times(5), alter.next_prime, alter.aliquot, plus(4)),
    ),
    "neighbors": Preset(
        (plus(1), alter.plus_neighbors, times(2), alter.plus_row_count, alter.digit_sum, plus(3)),
        (
            alter.plus_column_count,
            plus(2),
            alter.plus_neighbor_primes,
            divided_by(2),
            alter.plus_neighbors,
            alter.next_prime,
        ),
    ),
    "quet": Preset(
        (
            plus(1),
            times(2),
            alter.plus_neighbor_primes,
            alter.d_phi_minus_m,
            alter.harmonic_gap,
            alter.plus_row_count,
        ),
        (
            alter.root,
            alter.secant,
            alter.prime_count,
            alter.power_of_2_minus_m,
            alter.column_1_divisors,
            alter.fibonacci_over_prime,
        ),
    ),
}
"""Easiest first. `Alterations.preset` describes them."""


def preset_rules(name: str) -> Preset:
    """A ready game's row rules and column rules."""
    preset = PRESETS.get(name.strip().lower()) if isinstance(name, str) else None
    if preset is None:
        names = listing(map(repr, PRESETS), "or", most=len(PRESETS))
        raise InputError(f"There is no ready game {quote(name)}. Choose {names}.")
    return preset


def choose_rule(position: Position, line: Line, index: int, seed: Seed) -> Rule:
    """An easy, lively rule for this line, and one that the grid does not have yet if possible."""
    taken = position.rows + position.columns
    return min(Chance(seed, line, index).shuffled(lively(position.n)), key=taken.count)


@cache
def lively(n: int) -> list[Rule]:
    # All can be done in the head, and none grows fast, as the game may have no limit.
    easy = [
        *map(plus, range(1, max(6, n))),
        *map(plus_or_minus, (1, 2)),
        minus(1),
        times(2),
        times(3),
        linear(2, 1),
        linear(2, -1),
        divided_by(2),
        subtract_from(4 * n),
        alter.halve_or_double,
        alter.digit_sum,
        alter.plus_digit_sum,
        alter.collatz,
        alter.next_prime,
        alter.root,
        alter.plus_divisor_count,
        alter.largest_prime_factor,
    ]

    def mostly_moves(rule: Rule, top: int) -> bool:
        # A player who has moved never carries a multiple of n.
        moves = [any(value % n for value in rule.alter(m).value) for m in range(top) if m % n]
        return 2 * sum(moves) >= len(moves)

    return [rule for rule in easy if mostly_moves(rule, n) and mostly_moves(rule, 30)]
