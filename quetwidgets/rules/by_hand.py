"""A formula as a person works it out: whether they can, how they begin, and where they slip."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import isqrt
from typing import Any

from quetwidgets.errors import QuetError
from quetwidgets.formulas.closures import closure, new_scope
from quetwidgets.formulas.explain import Working
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.kinds import NUMBER, kind_of
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.mistakes import mistakes
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.python import CALLS
from quetwidgets.formulas.terms import M, Term, make
from quetwidgets.rules.at import COLUMN_RULE, ROW_RULE, site_of
from quetwidgets.rules.bodies import record_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing

LARGEST = 99_999
"""Nobody is asked to work with a number larger than this."""
STEP_BY_STEP = "Can you write your working down, and check each step?"

# The largest argument for which each is fair to ask.
_REACH = {
    **{name: record.reach for name, record in FUNCTIONS.items() if record.reach},
    **dict.fromkeys(("sin", "cos", "tan", "sec", "ln"), 0),
    "is": 1000,
    "sqrt": 10_000,
}
_MOST_EXPONENT, _MOST_MODULUS, _MOST_TERMS = 32, 100, 20
_CROSSING = {"row_rule": ROW_RULE, "column_rule": COLUMN_RULE}
_METHODS: dict[str, Callable[..., str]] = {
    **{name: record.method for name, record in FUNCTIONS.items() if record.method},
    "sqrt": lambda m: (
        f"Look for the squares on each side of {m}, starting from {max(isqrt(m) - 2, 0)}²."
    ),
}
_EMPTY = {
    "row": "Nothing is written in this row yet.",
    "column": "Nothing is written in this column yet.",
    "neighbors": "Nothing is written next to you yet.",
    "column_at": "Nothing is written in that column yet, and the product of nothing is 1.",
}


def calculation(rule: Rule, m: int, at: Any) -> "Calculation | None":
    """A rule's calculation for m. None for a function that is not plainly a formula."""
    body = rule.body
    try:
        term = _plain(body.meaning.term) if body.meaning else body.term
        return Calculation(Meaning(term).term, m, at) if term else None
    except QuetError:
        return None


def _plain(term: Term) -> Term:
    """A lambda's term in the operations of formulas. Its values are only compared, never played."""
    args = tuple(map(_plain, term.args))
    if term.op.startswith("alter."):
        return record_of((term.op,)).term.of(args[0])
    if term.op == "sympy.isprime":
        return Term("is", args, ("prime",))
    if term.op == "builtins.pow":
        return Term("mod", (Term("^", args[:2]), args[2]))
    return Term(CALLS[term.op].like if term.op in CALLS else term.op, args, term.value)


class Calculation:
    """One formula for one number.

    >>> from quetwidgets import alter
    >>> sigma = calculation(alter.sigma, 6, None)
    >>> sigma.slips()[4]
    'Did you work out d? You need σ, which adds the divisors.'
    >>> sigma.beginning()
    'Divisors come in pairs: 6 = 1·6 = 2·3. Add the different ones.'
    """

    def __init__(self, term: Term, m: int, at: Any) -> None:
        self._term, self._m, self._at = term, m, at

    def _value(self, term: Term) -> Any:
        """A part's value, or None: the j² in a sum over j has none by itself."""
        if term.free_letters():
            return None
        with suppress(QuetError):
            kind_of(term)
            return closure(term)(new_scope(self._m, self._at))
        return None

    def _integers(self, term: Term) -> list[int]:
        found = self._value(term)
        items = found if isinstance(found, list | tuple) else [found]
        return [item for item in items if type(item) is int]

    def _parts(self, term: Term) -> Iterator[Term]:
        """The parts that must be worked out, the inner ones first."""
        args = term.args
        if term.op == "if":
            args = args[0], args[1 if self._value(args[0]) else 2]
        elif self._is_small_modular_power(term):
            args = (*args[0].args, args[1])
        for arg in args:
            yield from self._parts(arg)
        if not term.free_letters():
            yield term

    def _is_small_modular_power(self, term: Term) -> bool:
        match term:
            case Term("mod", (Term("^", (_, exponent)), n)):
                sizes = zip((exponent, n), (_MOST_EXPONENT, _MOST_MODULUS), strict=True)
                return all(abs(k) <= most for part, most in sizes for k in self._integers(part))
        return False

    @property
    def values(self) -> set[int]:
        return set(self._integers(self._term))

    @property
    def is_fair(self) -> bool:
        """Whether a person can be asked for it, with pencil and paper."""
        parts = [*self._parts(self._term)]
        bounds = [(part, LARGEST) for part in parts]
        bounds += [(arg, _REACH[p.op]) for p in parts if p.op in _REACH for arg in p.args]
        if any(abs(k) > most for term, most in bounds for k in self._integers(term)):
            return False
        if any(len(self._integers(part)) > _MOST_TERMS for part in parts if part.op == "each"):
            return False
        return all(
            not crossing._term.uses(*_CROSSING) and crossing.is_fair
            for part in parts
            for crossing in self._crossings(part)
        )

    def _crossings(self, part: Term) -> Iterator["Calculation"]:
        """What this part asks of a crossing rule."""
        for k in self._integers(part.args[0]) if part.op in _CROSSING else ():
            if found := calculation(site_of(self._at).rules[_CROSSING[part.op]], k, self._at):
                yield found

    def slips(self) -> dict[int, str]:
        """The wrong values that one likely mistake leads to, and what to say of each."""
        found: dict[int, str] = {}
        parts = [*self._parts(self._term)]
        for step in self._steps()[:-1]:
            for value in self._integers(step):
                found.setdefault(value, f"Did you stop at {write(step, TEXT)}?")
        for part in parts:
            for mistaken, question in mistakes(part):
                for value in self._integers(_swapped(self._term, part, mistaken)):
                    found.setdefault(value, question)
        right = self.values
        return {value: question for value, question in found.items() if value not in right}

    def _steps(self) -> list[Term]:
        """The numbers that are worked out on the way to the value, and last the value."""
        term = self._term
        while term.op == "if":
            term = term.args[1 if self._value(term.args[0]) else 2]
        parts = (part for part in self._parts(term) if part.args and part.op != "abs")
        steps = [part for part in parts if part.uses("input") and kind_of(part) == NUMBER]
        return [*(step for step in steps if step is not term), term]

    @property
    def question(self) -> str:
        """What to ask of a wrong answer that has no likely cause."""
        if self._term.op == "if":
            return "Which case holds, and what does that case ask for?"
        if self._steps()[1:]:
            return "Which part of the rule comes first, and what does it give?"
        parts = {part.op for part in self._term.args}
        if self._term.op in {"+", "-", "*"} and parts == {"input", "number"}:
            return "Can you work backwards from your answer to the number that you carry?"
        return STEP_BY_STEP

    def beginning(self) -> str:
        """The working, short of its last step."""
        term, sentences = self._term, []
        working = Working(new_scope(self._m, self._at), False)
        with suppress(QuetError):
            while term.op == "if":
                test, holds = term.args[0], self._value(term.args[0])
                sentences.append(f"{working.filled(test if holds else make('not', test))}.")
                term = term.args[1 if holds else 2]
            methods = [method for part in self._parts(term) if (method := self._method(part))]
            if not (methods and term.op in _METHODS):
                ways = term.args if term.op == "choice" else [term]
                sums = (working.filled(self._unbarred(way)).replace("_", " ") for way in ways)
                sentences.append(f"Work out {listing(sums, 'or')}.")
            sentences += dict.fromkeys(methods)
        return " ".join(sentences)

    def _unbarred(self, term: Term) -> Term:
        """The term without bars round a positive m, where they would only be in the way."""
        return term.replaced(lambda part: M if part == make("abs", M) and self._m >= 0 else None)

    def _method(self, part: Term) -> str:
        if self._is_small_modular_power(part):
            return (
                "You may take the remainder after each multiplication, to keep the numbers small."
            )
        if part.op in _EMPTY and not self._value(part):
            return _EMPTY[part.op]
        arguments = [self._value(arg) for arg in part.args]
        if part.op in _METHODS and all(type(k) is int and k for k in arguments):
            return _METHODS[part.op](*(arguments if arguments[1:] else map(abs, arguments)))
        return ""


def _swapped(term: Term, part: Term, other: Term) -> Term:
    with suppress(QuetError):  # It may be past the limits of a formula.
        return term.replaced(lambda found: other if found is part else None)
    return term
