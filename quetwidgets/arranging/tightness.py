"""How good a rule is for its number: whether it fits, and how much it rules out."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from quetwidgets.arithmetic.primes import is_prime
from quetwidgets.arranging.naming import integers_in, naming, term_of
from quetwidgets.arranging.position import Position
from quetwidgets.classes.suggestions import fitting_masks
from quetwidgets.core.work import Budget
from quetwidgets.rules.at import PlaneAt, Site
from quetwidgets.rules.report import survey, trouble
from quetwidgets.rules.rule import Rule
from quetwidgets.words import counted, listing

Cause = Literal["rule", "list", "any", "misfit", "unknown"]
TIGHT = Fraction(3, 4)
"""The credit from which a rule counts as tight."""
_SECONDS = 3
"""For telling a rule from a list. It takes some milliseconds, unless the rule itself is slow."""


@dataclass(frozen=True)
class Tightness:
    """A rule's rating. `members` are the numbers up to `top` that it accepts.

    tightest  how many the computer's tightest fitting rule accepts
    trouble   why the rule is a "misfit", a "list" or "unknown"
    doubt     why it might be taken for a list though it was not, or the other way round
    """

    cause: Cause
    members: frozenset[int]
    tightest: int
    top: int
    trouble: str = ""
    doubt: str = ""

    @property
    def accepted(self) -> int:
        return len(self.members)

    @property
    def fits(self) -> bool:
        return self.cause in {"rule", "list", "any"}

    @property
    def credit(self) -> Fraction:
        """How many numbers it turns away, as a share of what the tightest does."""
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
            return (
                f"It fits, but it {self.trouble}, and a list earns no credit. What do the "
                "neighbors have in common?"
            )
        if self.cause == "any":
            return "It fits, but it accepts any number, which earns no credit. Turn some away."
        said = f"It fits, and accepts {self.accepted} of the {self.top} numbers"
        if self.accepted <= self.tightest:
            how = "tighter than" if self.accepted < self.tightest else "as tight as"
            return f"{said}: {how} the computer's best. Full credit."
        best = counted(self.tightest, "number")
        return f"{said}. The computer's best accepts {best}. Credit: {int(100 * self.credit)}%."


def tightness(position: Position, number: int, rule: Rule, aim: int | None = None) -> Tightness:
    """Rate a rule for a number of a full grid. It takes the place of that number's own.

    `aim` is how many numbers a rule may accept for full credit, if not as the computer's best.
    """
    top, around = position.shape.top, sorted(position.neighbors_of(number))
    site = Site(position.shape, position.cells.index(number), position.cells)
    tightest = aim or min(_sizes(position, number, around), default=top)
    numbers = [*around, *(k for k in range(1, top + 1) if k not in around)]
    answers = survey(lambda k: rule.test(k, site, brief=True), numbers)
    accepted = {k for k, answer in answers.items() if answer.value}

    def rated(cause: Cause, why: str = "", doubt: str = "") -> Tightness:
        return Tightness(cause, frozenset(accepted), tightest, top, why, doubt)

    for k, answer in answers.items():
        if answer.kind == "unknown":
            return rated("unknown", trouble("it", k, answer))
        if k in around and not answer.value:
            why = rule.why(k, PlaneAt(site))
            refusal = f"It does not fit the neighbor {k}{why and ': '}{why}."
            return rated("misfit", trouble("it", k, answer) if answer.problem else refusal)
    if len(accepted) == top:
        return rated("any")
    try:
        return rated(*_rule_or_list(rule, site, set(around), numbers, accepted))
    except TimeoutError:
        return rated("rule", doubt="It is too slow to be told from a list in disguise.")


def _sizes(position: Position, number: int, around: list[int]) -> Iterator[int]:
    """How many numbers are accepted by each fitting rule that the computer thinks of."""
    top = position.shape.top
    yield from (mask.bit_count() for mask in fitting_masks(around, top))
    # A board whose rules work modulo a prime calls for such rules, and the suggestions have none.
    others = (rule for k, rule in enumerate(position.rules, 1) if rule and k != number)
    for p in {p for rule in others for p in integers_in(rule) if 7 < p <= 2 * top and is_prime(p)}:
        for e in (e for e in range(2, p - 1) if (p - 1) % e == 0):
            if len(residues := {pow(k, e, p) for k in around}) == 1:
                yield sum(pow(k, e, p) in residues for k in range(1, top + 1))


def _rule_or_list(
    rule: Rule, site: Site, around: set[int], numbers: list[int], accepted: set[int]
) -> tuple[Cause, str, str]:
    """Which a fitting rule is, why it is a list, and any doubt of that.

    A list names two of the neighbors, where two bounds count as a name, or three other numbers.
    """
    budget, top = Budget(_SECONDS), len(numbers)

    def accepts(other: Rule, k: int) -> bool:
        if budget.out:
            raise TimeoutError
        return bool(other.test(k, site, brief=True).value)

    def stops_at_the_neighbors() -> bool:
        return accepted == around and not any(accepts(rule, k) for k in range(top + 1, 9 * top))

    if term_of(rule) is None:
        is_list = stops_at_the_neighbors()
        return ("list", "accepts nothing but the neighbors", "") if is_list else ("rule", "", "")
    named, bounded = naming(rule, numbers, accepted, accepts)
    picked, refused = named & around, named - accepted
    edges = [k for k in bounded if k in around - picked]
    weight, singled = len(picked) + len(edges) / 2, picked | set(edges)
    if weight >= min(2, len(around)):
        doubt = "" if singled == around else "It lists only some of the neighbors."
        return "list", f"picks out {listing(sorted(singled))} one by one", doubt
    if len(refused) > 2:
        return "list", f"turns away {listing(sorted(refused))} one by one", ""
    if picked or weight > 1 or len(refused) > 1:
        return "rule", "", f"It picks out {listing(sorted(singled | refused))}, as a list does."
    if len(integers_in(rule)) >= len(around) and not edges and stops_at_the_neighbors():
        return "rule", "", "It accepts nothing but the neighbors, as a list does."
    return "rule", "", ""
