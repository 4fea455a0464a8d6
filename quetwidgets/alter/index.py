"""Alteration: a named rule of the torus game. There is one for each record."""

from types import SimpleNamespace
from typing import Any

from quetwidgets.formulas.alterations import index
from quetwidgets.formulas.alterations.record import AlterationRecord
from quetwidgets.rules.at import Site
from quetwidgets.rules.named import NamedRule
from quetwidgets.words import superscript


class Alteration(NamedRule[AlterationRecord]):
    """A named alteration. It is exact, and declines at once an input that is too large.

        label, name  how it is shown, and how it is written after `qw.alter.`
        definition   what it does, in a sentence
        oeis         the number in the OEIS of its values for m = 1, 2, 3 and so on, or None
        size         it takes `|m|` up to 10 to this power; None if it sets no bound of its own

    Alterations combine with integers and each other, by `+ - * / // % **` and `abs`.

    >>> from quetwidgets.alter import phi
    >>> (phi + 1).label
    'φ(|m|) + 1'
    """

    SHOWN = (*NamedRule.SHOWN, "size")
    _HOME = "quetwidgets.alter"

    def __init__(self, record: AlterationRecord) -> None:
        super().__init__(record)
        self.name, self.oeis, self.size = record.name, record.oeis, record.size

    @property
    def definition(self) -> str:
        """What it does, in a sentence."""
        return self.record.definition

    def _limit(self) -> str:
        return f"It takes |m| up to 10{superscript(self.size)}." if self.size else ""

    def _examples(self) -> dict[str, object]:
        if self.reads_board:
            start = 'start=[("A1", 9), ("A2", 4)]'
            return {
                f'g = qw.Alterations(["m + 1"] * 3, ["2m"] * 3, {start})': None,
                'g.play("B1")  # It writes 10 on A1. Next, m is 4, on A2.': None,
                'g.rows["A"] = rule': None,
                "g.options().row.raw": self.alter(4, Site(3, 1, (10, *[None] * 8))).value,
            }
        inputs = [m for m in (1, 2, 3, 4, 5, 12) if self.why(m)]
        return {
            f"[rule(m) for m in {inputs}]": [*map(self, inputs)],
            f"rule.why({inputs[-1]})": self.why(inputs[-1]),
        }

    def __repr__(self) -> str:
        return f"<alter.{self.name}: {self.label}>"


catalog = tuple(map(Alteration.of_record, index.CATALOG))
"""Every named alteration and a few members of each family, simplest first."""

named: Any = SimpleNamespace(
    **{rule.name: rule for rule in catalog if rule.name.isidentifier()},
    **Alteration.makers(index.FAMILIES | index.SHORTHANDS, catalog),
)
BUILDERS = Alteration.makers(index.BUILDERS)
"""`BUILDERS[name](*arguments)` is the rule whose recipe is `(name, *arguments)`."""
