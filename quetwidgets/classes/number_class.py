"""NumberClass: a rule of ours that has a name, explains its answers, and combines with others."""

import sys
from collections.abc import Callable, Iterable
from typing import Any, overload

from quetwidgets.arithmetic.integers import as_integer, whole
from quetwidgets.classes.grammar import THAT_IS, Words, noun
from quetwidgets.errors import InputError, RuleError, Uncomputable, is_users_file, warn
from quetwidgets.rules.call import Code
from quetwidgets.rules.combining import formulas
from quetwidgets.rules.rule import Recipe, Rule, as_rule
from quetwidgets.words import capital, quote, show

Finding = tuple[bool, str]
"""Whether a number belongs, and a clause that says why."""
Numbers = set[int] | frozenset[int] | range

TOPICS = ("primes", "divisibility", "residues", "powers", "figurate", "sequences", "digits", "size")
LARGEST_ARGUMENT = 10**18
MOST_PARTS = 100

# A class's rarity: how many times less readily it comes to a pupil's mind than "even" does.
FAMILIAR, KNOWN, RARE = 1, 4, 32

_SIGNS = {"and": "&", "or": "|"}


class NumberClass(Rule):
    """A named class of integers. Call it for a yes or no, and ask it `why`.

    >>> from quetwidgets.classes import odd, prime, squarefree
    >>> squarefree(12), squarefree.why(12)
    (False, '12 = 2²·3 has a repeated prime')
    >>> (prime - 1).wants
    'a number that is 1 less than a prime'
    >>> (odd & ~prime).label
    'Odd and not prime'
    """

    recipe: Recipe

    def __init__(
        self,
        examine: Callable[..., Finding],
        words: Words,
        recipe: Recipe,
        topics: Iterable[str],
        oeis: str | None = None,
        rarity: int = KNOWN,
        reads_board: bool = False,
    ) -> None:
        if _parts(recipe) > MOST_PARTS:
            raise RuleError(f"A class can be made of at most {MOST_PARTS} parts. Use fewer.")
        self._examine, self.words, self.oeis, self.rarity = examine, words, oeis, rarity
        self.topics = tuple(dict.fromkeys(topics))
        code = Code(lambda *question: examine(*question)[0], reads_board)
        self._name(code, capital(words.phrase), recipe, "arranging")

    @property
    def name(self) -> str:
        """The Python expression that builds it from the names in `qw.classes`."""
        return self.words.name

    @property
    def wants(self) -> str:
        return self.words.wants

    @property
    def definition(self) -> str:
        by = self.recipe[2] if self.recipe[0] == "shift" else 0
        # Pupils list the squares from 1, and then can't see why 1 is a square + 1.
        if by > 0 and not self.reads_board and holds(self, [by]):
            return f"{capital(self.wants)}, counting 0 + {by}."
        return self.words.definition or f"{capital(self.wants)}."

    def examine(self, k: Any, at: Any = None) -> Finding:
        """The answer about k, with its reason."""
        if (number := as_integer(k)) is None:
            raise InputError(f"The class “{self.label}” holds integers only, not {quote(k)}.")
        if not self.reads_board:
            return self._examine(number)
        if at is None:
            raise RuleError(f"“{self.label}” reads the board, so only a game can call it.")
        return self._examine(number, at)

    def __call__(self, m: int, at: Any = None) -> bool:
        return self.examine(m, at)[0]

    def why(self, m: int, at: Any = None) -> str:
        if self.reads_board and at is None:
            return "the answer depends on the other squares"
        return self.examine(m, at)[1]

    def __reduce__(self) -> tuple[Any, ...]:
        from quetwidgets.classes.index import rebuilt

        return rebuilt, (self.recipe,)

    def __contains__(self, k: int) -> bool:
        return self(k)

    def __bool__(self) -> bool:
        # Inside a function, `find_slips` warns once where this would at every call.
        caller = sys._getframe(1).f_code
        if caller.co_name == "<module>" and is_users_file(caller.co_filename):
            warn(
                f"“{self.label}” is a class, so `and`, `or` and `not` take it for a plain yes. "
                "Join classes with &, | and ~, or apply them, as in odd(k) and prime(k)."
            )
        return True

    @overload
    def __and__(self, other: "NumberClass | Numbers") -> "NumberClass": ...
    @overload
    def __and__(self, other: Callable[..., object]) -> Rule: ...
    def __and__(self, other: object) -> Rule:
        return joined("and", self, other)

    @overload
    def __or__(self, other: "NumberClass | Numbers") -> "NumberClass": ...
    @overload
    def __or__(self, other: Callable[..., object]) -> Rule: ...
    def __or__(self, other: object) -> Rule:
        return joined("or", self, other)

    def __rand__(self, other: Numbers | Callable[..., object]) -> Rule:
        return joined("and", other, self)

    def __ror__(self, other: Numbers | Callable[..., object]) -> Rule:
        return joined("or", other, self)

    def __invert__(self) -> "NumberClass":
        return negated(self)

    def __add__(self, amount: int) -> "NumberClass":
        return shifted(self, amount)

    __radd__ = __add__

    def __sub__(self, amount: int) -> "NumberClass":
        return shifted(self, -argument(amount, "A shift"))


def holds(rule: NumberClass, numbers: Iterable[int]) -> bool:
    """Whether a class is known to hold all the numbers."""
    try:
        return all(map(rule, numbers))
    except Uncomputable:
        return False


def argument(thing: object, what: str, low: int = -LARGEST_ARGUMENT) -> int:
    """An integer that sets up a class. The bound keeps every later answer quick."""
    return whole(thing, what, low, LARGEST_ARGUMENT)


def _parts(recipe: Recipe) -> int:
    return 1 + sum(_parts(part) for part in recipe if isinstance(part, tuple))


def _words(rule: Rule) -> Words:
    if isinstance(rule, NumberClass):
        return rule.words
    if rule._inner and rule._inner.label == rule.label:
        return _words(rule._inner)
    kind, *args = rule.recipe or ("",)
    if kind not in {"set", "range"}:
        return THAT_IS.words(repr(rule), f"“{rule.label}”")
    items = ", ".join(map(quote, args))
    name = f"range({items})" if kind == "range" else f"{{{items}}}" if args else "set()"
    phrase = rule.label[0].lower() + rule.label[1:]
    return THAT_IS.words(name, phrase)


def as_class(thing: object) -> NumberClass:
    """A trusted rule, such as a set or a class with a label of its own, as a class."""
    rule = as_rule(thing, "arranging")
    if isinstance(rule, NumberClass):
        return rule
    if not rule.recipe:
        raise RuleError(f"“{rule.label}” is your own function: shift or negate it inside itself.")
    words = _words(rule)

    def examine(k: int, at: Any = None) -> Finding:
        yes = bool(rule(k, at))
        return yes, rule.why(k, at) or f"{show(k)} is {'' if yes else 'not '}{words.predicate}"

    return NumberClass(examine, words, rule.recipe, (), reads_board=rule.reads_board)


def negated(thing: object) -> NumberClass:
    """The numbers outside a class."""
    inner = as_class(thing)

    def examine(k: int, at: Any = None) -> Finding:
        yes, why = inner.examine(k, at)
        return not yes, why

    said = inner.words.grouped("and", "or", "not", "shift")
    words = THAT_IS.words(
        f"~{said.name}", f"not {said.negated}", "", "not", f"not {said.predicate}"
    )
    recipe = ("not", inner.recipe)
    return NumberClass(examine, words, recipe, inner.topics, reads_board=inner.reads_board)


def shifted(thing: object, amount: object) -> NumberClass:
    """The numbers that are `amount` more than a member of a class."""
    inner, by = as_class(thing), argument(amount, "A shift")
    if not by:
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
    return NumberClass(examine, words, recipe, inner.topics, None, rarity, inner.reads_board)


def joined(joint: str, first: object, second: object) -> Rule:
    """Two rules joined by "and" or "or": a class, unless the user's own code is in it."""
    rules = as_rule(first, "arranging"), as_rule(second, "arranging")
    a, b = (_words(rule).grouped("or" if joint == "and" else "and") for rule in rules)
    # "Not prime and odd" could be heard as "not (prime and odd)"; "1 less than" reaches on too.
    # And "square or cube + 1" could be read as "(square or cube) + 1".
    phrase = f"{a.grouped('not', 'shift').phrase} {joint} {b.grouped('shift').phrase}"
    lead = a.grouped("not") if b.joint == "shift" else a.grouped("not", "shift")
    if not all(rule.recipe for rule in rules):
        formula: Rule | None = formulas().merged(joint, *rules)
        return formula or _guarded(joint, *rules, capital(phrase))
    left, right = map(as_class, rules)
    deciding = joint == "or"

    def examine(k: int, at: Any = None) -> Finding:
        one = left.examine(k, at)
        if one[0] == deciding:
            return one
        other = right.examine(k, at)
        if other[0] == deciding or other == one:
            return other
        return other[0], f"{one[1]}; and {other[1]}"

    form = noun("{}") if deciding and a.is_noun and b.is_noun else THAT_IS
    name = f"{a.name} {_SIGNS[joint]} {b.grouped(joint).name}"
    return NumberClass(
        examine,
        form.words(name, phrase, joint=joint, said=f"{lead.predicate} {joint} {b.predicate}"),
        (joint, left.recipe, right.recipe),
        left.topics + right.topics,
        reads_board=left.reads_board or right.reads_board,
    )


class _Joined(Rule):
    """A class joined with the user's own function. More can be joined on."""

    def __and__(self, other: object) -> Rule:
        return joined("and", self, other)

    def __or__(self, other: object) -> Rule:
        return joined("or", self, other)


def _guarded(joint: str, left: Rule, right: Rule, label: str) -> Rule:
    first, second = left.code, right.code

    def ask(k: int, at: Any) -> Any:
        if joint == "and":
            return first(k, at) and second(k, at)
        return first(k, at) or second(k, at)

    rule = _Joined(ask if left.reads_board or right.reads_board else lambda k: ask(k, None), label)
    rule.game, rule.source = "arranging", left.source or right.source
    rule.slips = left.slips + right.slips
    return rule
