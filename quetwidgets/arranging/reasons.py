"""Hint, and an argument written out as steps. Each step says only what its own rules show."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from quetwidgets.arranging.arguments import Argument, Claim, accepts, refusers, touching
from quetwidgets.arranging.judge import Fault
from quetwidgets.arranging.search.deduce import Level, Placement
from quetwidgets.arranging.search.table import Table, bits
from quetwidgets.core.grid import Square
from quetwidgets.words import listing

Kind = Literal[
    "square", "number", "fault", "spare", "try", "forced", "dead end", "place", "lift", "search"
]
_MOST_LISTED = 24
# A pupil is warned of an argument that is longer than this.
SHORT = 20


class Reason(NamedTuple):
    """One step of an argument. It holds on the grid with the `trial` numbers written in.

    `text` is its sentence, and `looks` holds the squares to look at. By its `kind`, it says:

        square    the `rules` leave only the `numbers` for the `squares`
        number    the `rules` leave only the `squares` for the number
        fault     the numbers on the squares break the `rules`; with no rule, one is there twice
        spare     these squares stay empty, or these numbers stay out, and no others may
        try       the number is tried on the square; `forced`: it has no other way
        dead end  the squares lack numbers, or the number a square, so the last one tried is wrong
        place     the number goes on the square, since no other way is left
        lift      the numbers to be taken back are off the grid from here on
        search    no argument, but what the search found out about the numbers on the squares
    """

    kind: Kind
    text: str
    rules: tuple[int, ...] = ()
    squares: tuple[Square, ...] = ()
    numbers: tuple[int, ...] = ()
    trial: tuple[tuple[Square, int], ...] = ()
    looks: tuple[Square, ...] = ()


@dataclass(frozen=True, repr=False)
class Hint:
    """The next move, and the argument for it. `Puzzle.hint` explains the fields.

    `caveat` says so if it rests on a rule that fails. `seeks_a_place` if the nudge asks where a
    number goes, and not what goes on a square.
    """

    nudge: str
    steps: tuple[Reason, ...]
    square: Square | None = None
    number: int | None = None
    take_back: tuple[Square, ...] = ()
    looks: tuple[Square, ...] = ()
    level: Level | None = None
    proved: bool = True
    caveat: str = ""
    seeks_a_place: bool = False

    @property
    def reason(self) -> str:
        """The steps as one paragraph."""
        return " ".join(step.text for step in self.steps)

    @property
    def rules(self) -> tuple[int, ...]:
        """The numbers whose rules the steps use."""
        return tuple(dict.fromkeys(k for step in self.steps for k in step.rules))

    def __repr__(self) -> str:
        return f"{self.nudge}\n{self.reason}\n{self.caveat}".strip()


def excuse(is_late: bool) -> str:
    return "No time was left to find an argument" if is_late else "No short argument was found"


def warning(argument: Argument) -> str:
    return f" {excuse(False)}, so this is a long one." if argument.length > SHORT else ""


def _all(things: Iterable[object]) -> str:
    return listing(map(str, things), most=_MOST_LISTED)


def _any(things: Iterable[object]) -> str:
    return listing(map(str, things), "or", _MOST_LISTED)


def _just(things: tuple[object, ...], nothing: str) -> str:
    return f"only {things[0]}" if len(things) == 1 else _any(things) or nothing


class Writer:
    """Writes arguments out, one after another, into `steps`. `score` is what a grid is to reach."""

    def __init__(self, table: Table, score: int) -> None:
        self.table, self.score, self.names = table, score, table.shape.squares
        self.steps: list[Reason] = []
        self.trial: tuple[tuple[Square, int], ...] = ()

    def say(
        self,
        kind: Kind,
        text: str,
        squares: Iterable[int] = (),
        numbers: Iterable[int] = (),
        rules: Iterable[int] = (),
        looks: Iterable[int] = (),
    ) -> None:
        at = tuple([self.names[s] for s in squares])
        lit = tuple(dict.fromkeys([*at, *[self.names[s] for s in looks]]))
        self.steps.append(Reason(kind, text, tuple(rules), at, tuple(numbers), self.trial, lit))

    def suppose(self, kind: Kind, text: str, move: Placement) -> None:
        self.trial += ((self.names[move.square], move.number),)
        self.say(kind, text, [move.square], [move.number])

    def fault(self, fault: Fault, *moves: Placement) -> None:
        """A fault that these numbers bring about, which needs no argument."""
        self.trial = tuple((self.names[square], k) for square, k in moves)
        rules, looks = [fault.rule] if fault.rule else [], map(self.names.index, fault.squares)
        blamed = [move for move in moves if self.names[move.square] in fault.squares] or moves
        self.say("fault", str(fault), [s for s, _ in blamed], [k for _, k in blamed], rules, looks)
        self.trial = ()

    def placing(self, argument: Argument, move: Placement) -> None:
        self._node(argument, "")
        failed = [way for way, _ in argument.cases]
        text = f"So {move.number} goes on {self.names[move.square]}."
        if failed:
            is_square = failed[0].square == move.square
            ways = [way.number if is_square else self.names[way.square] for way in failed]
            text = f"With {_all(ways)} ruled out, {text[3:]}"
        self.say("place", text, [move.square], [move.number])

    def refuting(self, argument: Argument, wrong: str) -> None:
        """Follow an argument to its dead end. `wrong` says what follows from that."""
        left = self._node(argument, wrong)
        claim, crowd, cases = argument.claims[-1], argument.crowd, argument.cases
        squares, numbers = crowd or claim.squares, [claim.number] if claim.number else []
        if crowd:
            numbers = [*bits(left)]
            are = f"Only {_all(numbers)} {'are' if numbers[1:] else 'is'}" if left else "None is"
            every, at = "all" if crowd[2:] else "both", self._at(crowd)
            need = f"{every} need one" if len(numbers) < 2 else "need one each"
            self.say("dead end", f"{are} left, but {at} {need}. So {wrong}.", squares, numbers)
        elif not cases:
            self.say("dead end", f"So {wrong}.", squares, numbers)
        elif cases[1:]:
            lack = f"no square for {numbers[0]}" if numbers else f"nothing for {self._at(squares)}"
            self.say("dead end", f"That leaves {lack}. So {wrong}.", squares, numbers)

    def _at(self, squares: Iterable[int]) -> str:
        return _all(self.names[s] for s in squares)

    def _node(self, argument: Argument, wrong: str) -> int:
        """Write a node's claims and cases. Returns the numbers that are left for its crowd."""
        self._spare(argument.claims[: argument.spare])
        lefts = [self.claim(claim) for claim in argument.claims[argument.spare :]]
        trial = self.trial
        for way, case in argument.cases:
            k, name = way.number, self.names[way.square]
            if wrong and not argument.cases[1:]:
                self.suppose("forced", f"So {k} would have to go on {name}.", way)
                self.refuting(case, wrong)
            else:
                self.suppose("try", f"Try {k} on {name}.", way)
                self.refuting(case, f"{k} can't go on {name}")
            self.trial = trial
        if lefts[1:]:
            return sum({1 << k for left in lefts[1:] for k in bits(left)})
        return lefts[0]

    def _spare(self, claims: tuple[Claim, ...]) -> None:
        for are_numbers in (False, True):
            if some := [claim for claim in claims if bool(claim.number) == are_numbers]:
                for claim in some:
                    self.claim(claim)
                squares = [s for claim in some for s in claim.squares]
                numbers = [claim.number for claim in some if claim.number]
                stay = "stay" if some[1:] else "stays"
                fate = f"{self._at(squares)} {stay} empty", "square is filled"
                if numbers:
                    fate = f"{_all(numbers)} {stay} out", "number is placed"
                text = f"So {fate[0]}. You can score {self.score} only if every other {fate[1]}."
                self.say("spare", text, squares, numbers)

    def _wants(self, k: int) -> str:
        table = self.table
        if not table.is_pairwise:
            return f"Rule {k} wants {table.rules[k].wants}"
        ways = "" if table.accepts[k] == table.fits[k] else " both ways round"
        return f"The rule wants {table.rules[k].wants}{ways}"

    def claim(self, claim: Claim) -> int:
        """Write a claim, a step for each rule or kind of rule. Returns what is left."""
        return self._number(claim) if claim.number else self._square(claim)

    def _square(self, claim: Claim) -> int:
        table, cells, squares, left = self.table, claim.cells, claim.squares, claim.among
        name, is_crowd = self._at(squares), len(squares) > 1

        def narrow(text: str, kept: int, rules: Iterable[int], near: int, of: str = "") -> int:
            of = "the unused numbers" if left.bit_count() == cells.count(None) else of
            numbers, where = tuple(bits(kept)), f"next to {near}" if is_crowd else f"for {name}"
            if not is_crowd or len(numbers) >= len(squares):  # Else the dead end says what is left.
                text += f" Of {of}, that" if of else " That"
                text += f" leaves {_just(numbers, 'nothing')} {where}."
            looks = [cells.index(near)] if near in cells else []
            self.say("square", text, squares, numbers, rules, looks)
            return kept

        for j, kept in claim.wanting.items():
            beside = f", and {name} touch{'' if is_crowd else 'es'} {j}" * table.is_pairwise
            of = _all(bits(left)) if left & left - 1 else ""
            left = narrow(f"{self._wants(j)}{beside}.", left & kept, [j], j, of)
        around = set.intersection(*({*touching(table, cells, s)} for s in squares))
        while waiting := claim.refusing & left:
            j = max(sorted(around), key=lambda j: (waiting & refusers(table, j)).bit_count())
            rules = [*bits(struck := waiting & refusers(table, j))]
            left = narrow(self._refusal(rules, j), left ^ struck, rules, j)
        for j, struck in claim.reading.items():
            text = f"{self._wants(j)}. Putting {_any(bits(struck))} on {name} would break it."
            left = narrow(text, left ^ struck, [j], j)
        if not claim.length and not is_crowd:
            are = "numbers are" if left & left - 1 else "number is"
            self.say("square", f"The only unused {are} {_all(bits(left))}.", squares, bits(left))
        return left

    def _refusal(self, rules: list[int], k: int) -> str:
        if self.table.is_pairwise:
            return f"{self._wants(k)}, so {k} can't touch {_any(rules)}."
        if rules[1:]:
            return f"Rules {_all(rules)} refuse {k}, so those numbers can't touch it."
        return f"{self._wants(rules[0])}, so {rules[0]} can't touch {k}."

    def _number(self, claim: Claim) -> int:
        table, cells, k, left = self.table, claim.cells, claim.number, claim.among

        def narrow(text: str, struck: int, rules: Iterable[int], near: Iterable[int]) -> int:
            kept = [*bits(left & ~struck)]
            places = _just(tuple(self.names[s] for s in kept), "no square")
            text = f"{text} That leaves {places} for {k}."
            self.say("number", text, kept, [k], rules, map(cells.index, near))
            return left & ~struck

        def beside(j: int) -> int:
            return left & sum(1 << s for s in table.neighbors[cells.index(j)])

        def keeping_off(foes: list[int]) -> int:
            return sum({1 << s for j in foes for s in bits(beside(j))})

        if claim.wanting:
            foes = sorted(j for j in cells if j and not accepts(table, k) >> j & 1 and beside(j))
            for j in foes[:]:
                if keeping_off([i for i in foes if i != j]) == keeping_off(foes):
                    foes.remove(j)
            text = f"{self._wants(k)}, so {k} can't touch {_any(foes)}."
            left = narrow(text, keeping_off(foes), [k], foes)
        if foes := [*bits(claim.refusing)]:
            left = narrow(self._refusal(foes, k), keeping_off(foes), foes, foes)
        for j, struck in claim.reading.items():
            places = _any(self.names[s] for s in bits(struck))
            text = f"{self._wants(j)}. Putting {k} on {places} would break it."
            left = narrow(text, struck, [j], [j] if j in cells else [])
        if claim.length == 1:
            are = "squares are" if left & left - 1 else "square is"
            self.say("number", f"The only empty {are} {self._at(bits(left))}.", bits(left), [k])
        return left
