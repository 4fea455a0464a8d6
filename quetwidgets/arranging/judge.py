"""The judge: a grid and its rules give a verdict, with a sentence for every fault."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from quetwidgets.core.grid import Cells, GridLike, Square, shape_of
from quetwidgets.rules.at import Site
from quetwidgets.rules.pairs import common_pair
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule
from quetwidgets.words import counted, listing, quote

Rules = tuple[Rule | None, ...]
FaultKind = Literal["broken", "error", "pending", "unknown", "repeat", "range", "given"]

# The offline page fills in these same sentences.
SENTENCES = {
    "broken": "{number} ({square}) cannot touch {rule} ({home}): rule {rule} {reason}",
    "reads": " It reads {numbers}.",
    "pending": "Rule {rule} ({home}) must read {empty} to judge {number} ({square}), "
    "and {empty} is still empty.",
    "unknown": "Whether {number} ({square}) may touch {rule} ({home}) is not known: "
    "rule {rule} {reason}",
    "pair broken": "{rule} ({home}) cannot touch {number} ({square}): the rule {reason}",
    "pair unknown": "Whether {rule} ({home}) may touch {number} ({square}) is not known: "
    "the rule {reason}",
    "repeat": "{number} stands on {squares}: each number may be used only once.",
    "range": "{square} holds {number}, which is not a whole number from 1 to {top}.",
    "outside": "{number} is not on this board: choose a whole number from 1 to {top}.",
    "locked": "{number} is given on {square} and must stay there. Choose another square.",
    "crowded": "A square has room for {most} pencil marks. Rub one out first.",
    "given": "{square} must keep its given number, {number}.",
}


class Fault(str):
    """A sentence about what is wrong. It also knows what it is about:

        squares  for a rule's fault: its own square, the neighbor's, and any that it waits for
        rule     the number of that rule, or None
        number   the neighbor or the repeated number, or None

    Its `kind` is "broken", "error" (the rule raised), "pending" (it reads an empty square),
    "unknown" (it could not be computed), "repeat", "range" or "given" (a given is gone).
    """

    kind: FaultKind
    squares: tuple[Square, ...]
    rule: int | None
    number: int | None

    @property
    def is_sure(self) -> bool:
        """Whether it stands however the empty squares are filled, and the unknown turns out."""
        return self.kind not in {"pending", "unknown"}

    def about(
        self, kind: FaultKind, at: Sequence[Square], rule: int | None, number: int | None
    ) -> Self:
        self.kind, self.squares, self.rule, self.number = kind, tuple(at), rule, number
        return self


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a grid would earn if it were handed in now. `Puzzle.check` explains the fields."""

    score: int
    top: int
    faults: tuple[Fault, ...] = ()
    missing: tuple[int, ...] = ()

    @property
    def forfeit(self) -> bool:
        return any(fault.kind != "unknown" for fault in self.faults)

    @property
    def undecided(self) -> bool:
        """Whether all that stands in the way is a rule that could not be computed."""
        return bool(self.faults) and not self.forfeit

    @property
    def ok(self) -> bool:
        return not self.faults and not self.missing

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        filled = f"{self.score} of {self.top} squares filled"
        if self.forfeit:
            head = f"{filled}, but {counted(len(self.faults), 'fault')} would forfeit the grid:"
        else:
            head = f"{filled}, and not yet decided:" if self.faults else f"{filled}, with no fault."
        missing = [f"No rule yet for {listing(self.missing)}."] if self.missing else []
        return "\n".join([head, *(f"- {fault}" for fault in self.faults), *missing])


def reason(rule: Rule, number: int, answer: Answer) -> str:
    """Why a rule does not accept a number: what follows "rule 16" to the end of the sentence."""
    if answer.problem:
        return answer.problem + ("" if answer.problem.endswith("?") else ".")
    why = "" if rule.reads_board else rule.why(number)
    return f"wants {rule.wants}" + (f", but {why}." if why else ".")


def rule_faults(
    shape: GridLike, rule: Rule, home: int, cells: Cells, is_pairwise: bool = False
) -> Iterator[Fault]:
    """The faults of the rule of the number on `home`, against its filled neighbors."""
    shape = shape_of(shape)
    names, site, awaited = shape.squares, Site(shape, home, cells), set()
    for square in shape.neighbors[home]:
        number = cells[square]
        if number is None or (answer := rule.test(number, site)).value:
            continue
        kind: FaultKind = "broken" if answer.kind == "value" else answer.kind
        at = [names[home], names[square]]
        words = {"rule": cells[home], "number": number, "home": at[0], "square": at[1]}
        if kind == "pending":
            at.append(names[answer.reads[-1]])
            if at[2] in awaited:
                continue
            awaited.add(at[2])
            text = SENTENCES[kind].format(empty=at[2], **words)
        else:
            key = "unknown" if kind == "unknown" else "broken"
            sentence = SENTENCES[f"pair {key}" if is_pairwise else key]
            text = sentence.format(reason=reason(rule, number, answer), **words)
            if kind == "broken" and answer.reads:
                text += SENTENCES["reads"].format(numbers=listing(cells[s] for s in answer.reads))
        yield Fault(text).about(kind, at, cells[home], number)


def _once_for_each_pair(faults: list[Fault]) -> Iterator[Fault]:
    """Drop the second of two like faults: a pairwise rule is asked from both sides."""
    seen = set()
    for fault in faults:
        if fault.rule is None or (fault.kind, fault.squares[::-1]) not in seen:
            seen.add((fault.kind, fault.squares))
            yield fault


def judge(shape: GridLike, rules: Rules, written: Sequence[Any], givens: Cells = ()) -> Verdict:
    """Judge whatever was written on a grid, numbers or not."""
    shape, is_pairwise = shape_of(shape), common_pair(rules) is not None
    names, top = shape.squares, shape.top
    cells = tuple(k if type(k) is int and 1 <= k <= top else None for k in written)
    faults = [
        Fault(SENTENCES["given"].format(square=name, number=k)).about("given", [name], None, k)
        for name, k, found in zip(names, givens, cells, strict=False)
        if k is not None and found != k
    ]
    homes: dict[int, list[Square]] = {}
    for name, k, thing in zip(names, cells, written, strict=True):
        if k is not None:
            homes.setdefault(k, []).append(name)
        elif thing is not None:
            text = SENTENCES["range"].format(square=name, number=quote(thing), top=top)
            faults.append(Fault(text).about("range", [name], None, None))
    for k, at in homes.items():
        if len(at) > 1:
            text = SENTENCES["repeat"].format(number=k, squares=listing(at))
            faults.append(Fault(text).about("repeat", at, None, k))
    for home, k in enumerate(cells):
        if k is not None and (rule := rules[k - 1]) is not None:
            faults += rule_faults(shape, rule, home, cells, is_pairwise)
    faults = [*_once_for_each_pair(faults)] if is_pairwise else faults
    # What is wrong comes before what is only waiting.
    faults.sort(key=lambda fault: fault.kind == "pending")
    missing = tuple(k for k, rule in enumerate(rules, 1) if rule is None)
    return Verdict(sum(thing is not None for thing in written), top, tuple(faults), missing)
