"""The catalog, and how each class is built again from its recipe."""

from collections.abc import Callable
from functools import lru_cache, partial

from quetwidgets.formulas.classes import (
    divisibility,
    families,
    numerals,
    primality,
    sequences,
    shapes,
)
from quetwidgets.formulas.classes.modular import MODULAR
from quetwidgets.formulas.classes.record import ClassRecord, joined, listed, negated, shifted
from quetwidgets.formulas.recipes import Recipe, rebuild, recipe_builders

DEFINED = dict.fromkeys(
    thing
    for module in (primality, families, shapes, sequences, divisibility, numerals)
    for thing in vars(module).values()
    if isinstance(thing, ClassRecord)
)

NAMED = tuple(rule for rule in DEFINED if not rule.reads_board)

CATALOG: tuple[ClassRecord, ...] = (
    *NAMED,
    *map(families.multiple_of, (3, 4, 5, 10)),
    *map(families.power_of, (2, 3, 10)),
    families.divisor_of(60),
    families.residue(1, 4),
    families.residue(3, 4),
    families.coprime_to(6),
    families.quadratic_residue(7),
    families.smooth(5),
    families.between(10, 20),
    families.at_least(10),
    families.at_most(10),
    families.ends_in(5),
    families.digit_sum(9),
    families.with_divisors(4),
)
"""Every named class, then a few members of each family."""

FAMILIES = {family.__name__: family for family in (*families.FAMILIES, *MODULAR)}
_JOINTS: dict[str, Callable[..., ClassRecord]] = {
    "and": partial(joined, "and"),
    "or": partial(joined, "or"),
    "not": negated,
}
BUILDERS = recipe_builders(DEFINED, {**FAMILIES, **_JOINTS, "shift": shifted})
_LISTS = {"set": lambda *items: listed(items), "range": lambda *ends: listed(range(*ends))}


@lru_cache(maxsize=256)
def class_of(recipe: Recipe) -> ClassRecord:
    return rebuild(recipe, {**BUILDERS, **_LISTS})
