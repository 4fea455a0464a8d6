"""How good a rule is for its number: whether it fits, and how much it rules out."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from quetwidgets.arranging.position import Position
from quetwidgets.classes.suggestions import fitting_masks
from quetwidgets.rules.at import PlaneAt, Site
from quetwidgets.rules.report import survey, trouble
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.source import code_of, nested_codes
from quetwidgets.words import counted

Cause = Literal["rule", "list", "any", "misfit", "unknown"]
_LISTING = {"listed", "in", "choice", "input", "number", "="}
TIGHT = Fraction(3, 4)
"""The credit from which a rule counts as tight."""


@dataclass(frozen=True)
class Tightness:
    """A rule's rating. `accepted` counts the numbers up to `top` that it accepts.

    `tightest` is that count for the catalog's tightest fitting class, and `trouble` says why the
    rule is a "misfit", or "unknown".
    """

    cause: Cause
    accepted: int
    tightest: int
    top: int
    trouble: str = ""

    @property
    def fits(self) -> bool:
        return self.cause in {"rule", "list", "any"}

    @property
    def credit(self) -> Fraction:
        """How many numbers it turns away, as a share of what the catalog's tightest does."""
        if self.cause != "rule":
            return Fraction(0)
        return min(
            Fraction(1), Fraction(self.top - self.accepted, max(1, self.top - self.tightest))
        )

    @property
    def sentence(self) -> str:
        if not self.fits:
            return self.trouble
        if self.cause == "list":
            return "It fits, but a bare list earns no credit. What do the numbers have in common?"
        if self.cause == "any":
            return "It fits, but it accepts any number, which earns no credit. Turn some away."
        said = f"It fits, and accepts {self.accepted} of the {self.top} numbers"
        if self.accepted <= self.tightest:
            how = "tighter than any" if self.accepted < self.tightest else "as tight as any"
            return f"{said}: {how} in the catalog. Full credit."
        best = counted(self.tightest, "number")
        return f"{said}. The catalog's tightest accepts {best}. Credit: {int(100 * self.credit)}%."


def tightness(position: Position, number: int, rule: Rule) -> Tightness:
    """Rate a rule for a number of a full grid. It takes the place of that number's own."""
    top, around = position.shape.top, sorted(position.neighbors_of(number))
    site = Site(position.shape, position.cells.index(number), position.cells)
    masks = fitting_masks(around, top)
    tightest = min((mask.bit_count() for mask in masks), default=top)
    numbers = [*around, *(k for k in range(1, top + 1) if k not in around)]
    answers = survey(lambda k: rule.test(k, site, brief=True), numbers)
    accepted = {k for k, answer in answers.items() if answer.value}

    def rated(cause: Cause, why: str = "") -> Tightness:
        return Tightness(cause, len(accepted), tightest, top, why)

    for k, answer in answers.items():
        if answer.kind == "unknown":
            return rated("unknown", trouble("it", k, answer))
        if k in around and not answer.value:
            why = rule.why(k, PlaneAt(site))
            refusal = f"It does not fit the neighbor {k}{why and ': '}{why}."
            return rated("misfit", trouble("it", k, answer) if answer.problem else refusal)
    if len(accepted) == top:
        return rated("any")
    written = list(integers_in(rule))
    # To list the numbers that it turns away is no better.
    refused = set(numbers) - accepted
    names_most = any(
        2 * len(some & set(written)) > len(some) > least
        for some, least in [(accepted, 1), (refused, 3)]
    )
    # "k divides 15" has only four members, but it is a class of the catalog, briefly put.
    is_class = len(written) < len(around) and sum(1 << k for k in around) in masks
    is_list = names_most or (accepted == set(around) and not is_class and _ends(rule, site, top))
    return rated("list" if is_list else "rule")


def names_members(rule: Rule) -> bool:
    """Whether any part of its formula just names numbers, as "k = 3" and "one of 5, 8" do."""
    parts = rule.body.meaning.term.walk() if rule.body.meaning else ()
    claims = (part for part in parts if part.op in {"listed", "in", "="})
    return any({inner.op for inner in claim.walk()} <= _LISTING for claim in claims)


def _ends(rule: Rule, site: Site, top: int) -> bool:
    """Whether it has no member for a good way past the grid, as a list in disguise has none."""
    beyond = survey(lambda k: rule.test(k, site, brief=True), range(top + 1, 8 * top + 100))
    return not any(answer.value for answer in beyond.values())


def integers_in(rule: Rule) -> Iterator[int]:
    """The numbers that are written in a rule."""
    code = code_of(getattr(rule.body, "written", rule.body.code).function)
    things: list[object] = [rule.recipe]
    if rule.body.meaning:
        things += [part.value for part in rule.body.meaning.term.walk()]
    elif code:
        things += [inner.co_consts for inner in nested_codes(code)]
    while things:
        thing = things.pop()
        if type(thing) is int:
            yield thing
        elif isinstance(thing, tuple | frozenset):
            things += thing
