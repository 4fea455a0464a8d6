"""Pairwise rules: one test for every two neighbors.

A game never asks one directly. Each number gets its share, an ordinary rule in b with that number
for a, so that the judge, the searches, files and pages need to know no second kind of rule.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from quetwidgets.core.roles import TESTS
from quetwidgets.errors import RuleError
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.paired import A, read_pair, share_of
from quetwidgets.rules.bodies import Body, Formula, Function
from quetwidgets.rules.call import Code
from quetwidgets.rules.lambdas import recognized
from quetwidgets.rules.parameters import can_take
from quetwidgets.rules.report import slip_warnings, trouble
from quetwidgets.rules.rule import Live, Pair, Rule, check_label
from quetwidgets.rules.slips import find_slips
from quetwidgets.rules.source import find_source, label_of
from quetwidgets.rules.widgets import readings_of, values_of
from quetwidgets.words import quote

# A new rule is tried out on the pairs among so many numbers.
_TRIED = 25
_EXAMPLES = 'such as lambda a, b: gcd(a, b) == 1, or a formula such as "a + b is prime"'


class Pairwise:
    """A rule for every two neighbors, from `pairwise`. Call it, or read its `label` or `latex`.

    >>> import quetwidgets as qw
    >>> qw.pairwise(lambda a, b: a + b > 5, "Sum above 5").label
    'Sum above 5'
    """

    is_pairwise = True

    def __init__(self, test: Any, label: str | None, parameters: Mapping[str, Any]) -> None:
        check_label(label)
        if isinstance(test, Pairwise):
            test, label, parameters = test._test, label or test._label, test._given | {**parameters}
        self._given: dict[str, Any] = {**parameters}
        self._test: Any = test
        self._label: str | None = label
        if isinstance(test, str):
            self._meaning()
        elif parameters:
            raise RuleError("Only a formula takes parameters. A function can read p.value.")
        elif isinstance(test, Rule) or not callable(test):
            raise RuleError(f"pairwise takes a function {_EXAMPLES}, not {quote(test)}.")
        elif not can_take(test, 2):
            raise RuleError(f"pairwise takes a function of two numbers, {_EXAMPLES}.")

    def _meaning(self) -> Meaning:
        return read_pair(self._test, values_of(self._given))

    def _shown(self) -> Pair:
        """It is worked out when asked for, as a function's constants may have changed."""
        test, meaning = self._test, None
        if not self._label:
            meaning = self._meaning() if isinstance(test, str) else recognized(test, A)
        own = self._label or (meaning.text if meaning and self._given else test)
        label = " ".join((own if isinstance(own, str) else label_of(own, find_source(own))).split())
        return Pair(label, meaning.latex, meaning.spoken) if meaning else Pair(label, "", label)

    @property
    def label(self) -> str:
        return self._shown().label

    @property
    def latex(self) -> str:
        return self._shown().latex

    def share(self, a: int) -> Rule:
        """The rule in b that the number a gets."""
        test, pair = self._test, self._shown()._replace(number=a)
        if isinstance(test, str):
            body: Body = Formula(share_of(self._meaning(), a))
        else:
            source, code = find_source(test), Code(partial(test, a), False)
            body = Function(code, source.text if source else "", find_slips(test, source))
        body.game, rule = TESTS, Rule.of(body, pair.label)
        rule.pair, rule.is_labelled = pair, bool(self._label)
        if readings := readings_of(self._given):
            rule.live = Live(readings, lambda _: self.share(a))
        elif readings := body.readings:
            reopened: Any = body.parcel.reopened
            rule.live = Live(
                readings, lambda _: Pairwise(reopened().func, self._label, {}).share(a)
            )
        return rule

    def __call__(self, a: int, b: int) -> Any:
        test = self._test
        return share_of(self._meaning(), a)(b) if isinstance(test, str) else test(a, b)

    def __dir__(self) -> list[str]:
        return ["label", "latex"]

    def __repr__(self) -> str:
        return f"<Pairwise rule: {self.label}>"


def pairwise(
    test: Callable[[int, int], Any] | str, label: str | None = None, **parameters: Any
) -> Pairwise:
    """Make one rule for every two neighbors, for an `Arrangement` or a `Puzzle`.

        test        a function of two numbers, or a formula in a and b; it can't read the board
        label       a few words to show in its place
        parameters  the formula's other letters, each an integer or a slider

    Neighbors have no order, so the test has to hold both ways round. Each number gets its share:
    `rules[6]` is the test with 6 for a, and assigning to that makes an exception for 6.

    >>> import quetwidgets as qw
    >>> square_sum = qw.pairwise("a + b is a square")
    >>> square_sum(1, 8), square_sum(1, 9)
    (True, False)
    >>> qw.Puzzle(qw.Grid(1, 15), square_sum, {"A1": 8}).solve().grid
    [[8, 1, 15, 10, 6, 3, 13, 12, 4, 5, 11, 14, 2, 7, 9]]
    """
    return Pairwise(test, label, parameters)


def common_pair(rules: Sequence[Rule | None]) -> Pair | None:
    """The pairwise rule, if these are just its shares for 1, 2, 3 and so on."""
    first = rules[0] and rules[0].pair
    if not first:
        return None
    shares = (rule and rule.pair == (*first[:-1], k) for k, rule in enumerate(rules, 1))
    return first if all(shares) else None


def pair_warnings(shares: Mapping[int, Rule], top: int) -> Iterator[str]:
    """What looks amiss in the shares that have just been assigned, said once for them all."""
    name, answers = "the pairwise rule", {}
    yield from slip_warnings(next(iter(shares.values())), name)
    for a in list(shares)[:_TRIED]:
        for b in (b for b in range(1, min(top, _TRIED) + 1) if b != a):
            answer = answers[a, b] = shares[a].test(b, brief=True)
            if answer.problem:
                yield trouble(name, b, answer).replace("For", f"For a = {a} and b =", 1)
                return
    if any(answer.loose for answer in answers.values()):
        yield (
            "The pairwise rule gives a number where a yes or no is due, so all but 0 count as "
            "yes. Compare it, as in gcd(a, b) == 1."
        )
    for a, b in combinations([a for a in shares if a <= _TRIED], 2):
        if (a, b) in answers and (b, a) in answers and answers[a, b].value != answers[b, a].value:
            a, b = (a, b) if answers[a, b].value else (b, a)
            yield (
                f"The pairwise rule holds for a = {a} and b = {b}, but not the other way round. "
                f"Neighbors have no order, so {a} and {b} can't touch. If either way should do, "
                "write both with `or`, as in a % b == 0 or b % a == 0."
            )
            return
