"""Alteration: a named rule of the torus game. There is one for each record."""

from types import SimpleNamespace
from typing import Any

from quetwidgets.formulas.alterations import index
from quetwidgets.formulas.alterations.record import AlterationRecord
from quetwidgets.rules.named import NamedRule


class Alteration(NamedRule[AlterationRecord]):
    """A named alteration. It is exact, and declines at once an input that is too large.

    name        how it is written after `qw.alter.`
    definition  what it does, in a sentence
    oeis        the sequence of its values for m = 1, 2, 3 ..., or None
    size        it takes |m| up to 10 to this power; None if it sets no bound of its own

    >>> from quetwidgets import alter
    >>> alter.phi(12), alter.phi.why(12)
    (4, 'φ(12) = 4, counting 1, 5, 7 and 11')
    """

    SHOWN = (*NamedRule.SHOWN, "size")
    _HOME = "quetwidgets.alter"

    def __init__(self, record: AlterationRecord) -> None:
        super().__init__(record)
        self.name, self.definition = record.name, record.definition
        self.oeis, self.size = record.oeis, record.size

    def __repr__(self) -> str:
        return f"<alter.{self.name}: {self.label}>"


catalog = tuple(map(Alteration.of_record, index.CATALOG))
"""Every named alteration and a few members of each family, simplest first."""

named: Any = SimpleNamespace(
    **{rule.name: rule for rule in catalog if rule.name.isidentifier()},
    **Alteration.makers(index.FAMILIES | index.SHORTHANDS),
)
BUILDERS = Alteration.makers(index.BUILDERS)
"""`BUILDERS[name](*arguments)` is the rule whose recipe is `(name, *arguments)`."""
