"""ClassRecord: a named class of integers, with its reasons and its words, and ways to combine."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from quetwidgets.arithmetic.integers import as_integer, whole
from quetwidgets.errors import InputError, RuleError
from quetwidgets.formulas.classes.grammar import THAT_IS, Words, noun
from quetwidgets.formulas.recipes import Recipe, Record
from quetwidgets.formulas.terms import K, Term, make
from quetwidgets.words import capital, listing, quote, show

Finding = tuple[bool, str]
"""Whether a number belongs, and a clause that says why."""
Shown = Callable[[], Term | None]
"""Makes the term to typeset, when it is asked for: a search builds thousands of classes."""

TOPICS = ("primes", "divisibility", "residues", "powers", "figurate", "sequences", "digits", "size")
LARGEST_ARGUMENT = 10**18
MOST_PARTS, _MOST_SHOWN = 100, 20

# A class's rarity: how many times less readily it comes to a pupil's mind than "even" does.
FAMILIAR, KNOWN, RARE = 1, 4, 32

_SIGNS = {"and": "&", "or": "|"}


class ClassRecord(Record):
    game = "arranging"
    is_bare = False
    """Whether it is only a list of numbers, whose reasons say nothing."""
    digits: int | None = None
    """The most that a number may have, for a class that is defined with a bound."""

    def __init__(
        self,
        examine: Callable[..., Finding],
        words: Words,
        recipe: Recipe,
        topics: Iterable[str] = (),
        oeis: str | None = None,
        rarity: int = KNOWN,
        reads_board: bool = False,
        shown: Shown | None = None,
    ) -> None:
        if _parts(recipe) > MOST_PARTS:
            raise RuleError(f"A class can be made of at most {MOST_PARTS} parts. Use fewer.")
        self._examine, self.words, self.oeis, self.rarity = examine, words, oeis, rarity
        self.label, self.recipe, self.reads_board = capital(words.phrase), recipe, reads_board
        self.topics, self._shown = tuple(dict.fromkeys(topics)), shown
        self.function = lambda *question: examine(*question)[0]

    @property
    def term(self) -> Term:
        recipe = self.recipe
        while recipe[0] == "labelled":
            recipe = recipe[2]
        return make("is", K, value=recipe)

    def shown(self) -> Term | None:
        return self._shown() if self._shown and _parts(self.recipe) <= _MOST_SHOWN else None

    def examine(self, k: Any, at: Any = None) -> Finding:
        """The answer about k, with its reason."""
        if (number := as_integer(k)) is None:
            raise InputError(f"The class “{self.label}” holds integers only, not {quote(k)}.")
        if not self.reads_board:
            return self._examine(number)
        if at is None:
            raise RuleError(f"“{self.label}” reads the board, so only a game can call it.")
        return self._examine(number, at)

    def __call__(self, k: Any, at: Any = None) -> bool:
        return self.examine(k, at)[0]

    def why(self, m: int, at: Any = None) -> str:
        if self.reads_board and at is None:
            return "the answer depends on the other squares"
        return self.examine(m, at)[1]

    def labelled(self, label: str) -> "ClassRecord":
        words = self.words if label == self.label else quoted(label)
        found = _plain(self.function, words, ("labelled", label, self.recipe), self.reads_board)
        found.label, found.is_bare = label, self.is_bare
        if not self.is_bare:
            found._examine = self._examine
        return found


def argument(thing: object, what: str, low: int = -LARGEST_ARGUMENT) -> int:
    """Read an integer that sets up a class. The bound keeps every later answer quick."""
    return whole(thing, what, low, LARGEST_ARGUMENT)


def _parts(recipe: Recipe) -> int:
    inner = () if recipe[0] == "set" else recipe
    return 1 + sum(_parts(part) for part in inner if isinstance(part, tuple))


def quoted(label: str) -> Words:
    """The words for a rule of which only the label is known."""
    return THAT_IS.words(f"<Rule: {label}>", f"“{label}”")


def _plain(
    holds: Callable[..., bool], words: Words, recipe: Recipe, reads_board: bool = False
) -> ClassRecord:
    def examine(k: int, *at: Any) -> Finding:
        yes = holds(k, *at)
        return yes, f"{show(k)} is {'' if yes else 'not '}{words.predicate}"

    found = ClassRecord(examine, words, recipe, reads_board=reads_board)
    found.function, found.is_bare = holds, True
    return found


def listed(things: Iterable[Any]) -> ClassRecord:
    """The class of just these integers."""
    if isinstance(things, range):
        ends = things.start, things.stop, things.step
        phrase = f"from {show(things[0])} to {show(things[-1])}" if things else "no number"
        phrase += f" in steps of {show(abs(things.step))}" if abs(things.step) != 1 else ""
        words = THAT_IS.words(f"range({', '.join(map(quote, ends))})", phrase)
        return _plain(things.__contains__, words, ("range", *ends))
    things = list(things)
    for thing in () if {*map(type, things)} == {int} else things:
        if as_integer(thing) is None:
            raise RuleError(f"A set that serves as a rule holds integers only, not {quote(thing)}.")
    members = {*map(int, things)}
    items = sorted(members)
    # A puzzle has a set for each number, so naming them must be quick.
    is_plain = items and 0 <= items[0] <= items[-1] < 10**15
    texts = [*map(str if is_plain else show, items)]
    name = f"{{{', '.join(texts).replace('−', '-')}}}" if items else "set()"
    words = THAT_IS.words(name, f"one of {listing(texts, most=12)}" if items else "no number")
    return _plain(members.__contains__, words, ("set", *items))


def _expect_classes(*things: object) -> None:
    """Refuse what is no class. A recipe from a file may hold anything."""
    if not all(isinstance(thing, ClassRecord) for thing in things):
        raise RuleError("Only classes of numbers can be negated, shifted or joined in this way.")


def _shown_together(op: str, *parts: ClassRecord) -> Term | None:
    # An order has no value at some numbers, which would leave the whole without one.
    terms = [term for part in parts if (term := part.shown()) and not term.uses("order")]
    return make(op, *terms) if len(terms) == len(parts) else None


def negated(inner: ClassRecord) -> ClassRecord:
    """The numbers outside a class."""
    _expect_classes(inner)

    def examine(k: int, at: Any = None) -> Finding:
        yes, why = inner.examine(k, at)
        return not yes, why

    said = inner.words.grouped("and", "or", "not", "shift")
    words = THAT_IS.words(
        f"~{said.name}", f"not {said.negated}", "", "not", f"not {said.predicate}"
    )
    recipe, shown = ("not", inner.recipe), partial(_shown_together, "not", inner)
    return ClassRecord(
        examine, words, recipe, inner.topics, reads_board=inner.reads_board, shown=shown
    )


def shifted(inner: ClassRecord, amount: object) -> ClassRecord:
    """The numbers that are `amount` more than a member of a class."""
    _expect_classes(inner)
    if not (by := argument(amount, "A shift")):
        return inner
    size = abs(by)
    sign, back, side = ("+", "−", "more") if by > 0 else ("−", "+", "less")

    def examine(k: int, at: Any = None) -> Finding:
        yes, why = inner.examine(k - by, at)
        return yes, f"{show(k)} {back} {size} = {show(k - by)}, and {why}"

    said = inner.words.grouped("and", "or", "not", "shift")
    words = THAT_IS.words(
        f"{said.name} {'+' if by > 0 else '-'} {size}",
        # "Multiple of 3 + 1" would read as a multiple of 4.
        f"({said.phrase}) {sign} {size}"
        if said.phrase[-1].isdigit()
        else f"{said.phrase} {sign} {size}",
        said=f"{size} {side} than {said.predicate if inner.words.joint else said.wants}",
        joint="shift",
    )
    recipe, rarity = ("shift", inner.recipe, by), inner.rarity * 2 * (size + 1) ** 2
    return ClassRecord(examine, words, recipe, inner.topics, None, rarity, inner.reads_board)


def joined_words(joint: str, first: Words, second: Words) -> Words:
    a, b = (words.grouped("or" if joint == "and" else "and") for words in (first, second))
    # "Not prime and odd" could be heard as "not (prime and odd)"; "1 less than" reaches on too.
    # And "square or cube + 1" could be read as "(square or cube) + 1".
    phrase = f"{a.grouped('not', 'shift').phrase} {joint} {b.grouped('shift').phrase}"
    lead = a.grouped("not") if b.joint == "shift" else a.grouped("not", "shift")
    form = noun("{}") if joint == "or" and a.is_noun and b.is_noun else THAT_IS
    name = f"{a.name} {_SIGNS[joint]} {b.grouped(joint).name}"
    return form.words(name, phrase, joint=joint, said=f"{lead.predicate} {joint} {b.predicate}")


def joined(joint: str, left: ClassRecord, right: ClassRecord) -> ClassRecord:
    """Two classes joined by "and" or "or"."""
    _expect_classes(left, right)
    deciding = joint == "or"

    def examine(k: int, at: Any = None) -> Finding:
        one = left.examine(k, at)
        if one[0] == deciding:
            return one
        other = right.examine(k, at)
        if other[0] == deciding or other == one:
            return other
        return other[0], f"{one[1]}; and {other[1]}"

    return ClassRecord(
        examine,
        joined_words(joint, left.words, right.words),
        (joint, left.recipe, right.recipe),
        left.topics + right.topics,
        reads_board=left.reads_board or right.reads_board,
        shown=partial(_shown_together, joint, left, right),
    )
