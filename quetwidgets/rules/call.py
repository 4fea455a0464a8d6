"""Calling a rule's function once, here and now, and turning whatever happens into an Answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

from quetwidgets.arithmetic.integers import whole
from quetwidgets.core.roles import ALTERS, TESTS
from quetwidgets.errors import Uncomputable
from quetwidgets.formulas.terms import MOST_VALUES, TOO_MANY
from quetwidgets.rules.at import PlaneAt, Site, TorusAt
from quetwidgets.rules.failures import answer_for
from quetwidgets.rules.results import Answer, Refused, as_values, as_yes_or_no

DEEPEST_CROSSING = 150
_TOO_DEEP = "it and the crossing rule call each other too deeply"


class Code(NamedTuple):
    """A rule's function, and whether it takes `at`.

    Where floats could round its value, `exact` stands in for it, on inputs past `trusted`.
    """

    function: Callable[..., Any]
    reads_board: bool
    exact: Callable[..., Any] | None = None
    trusted: int = -1

    def __call__(self, m: int, at: object) -> Any:
        function = self.function
        if self.exact and type(m) is int and abs(m) > self.trusted:
            function = self.exact
        return function(m, at) if self.reads_board else function(m)


class Abort(BaseException):
    """Leaves a rule for a reason that is not the rule's own, past any `except Exception`."""


class _Endless(BaseException):
    pass


Way = Callable[[Code, int, Site | None], Answer]
"""A way of asking a rule about an integer, such as `testing` or `altering`."""


def testing(code: Code, m: int, site: Site | None) -> Answer:
    return testing_at(code, m, PlaneAt(site) if site else None)


def testing_at(code: Code, m: int, at: PlaneAt | None) -> Answer:
    try:
        answer = as_yes_or_no(code(m, at))
    except BaseException as error:
        answer = failure(error, m)
    if at is None:
        return answer
    return (Answer("pending") if at.waiting else answer)._replace(reads=tuple(at.reads))


def explaining(code: Code, m: int, site: Site | None) -> Answer:
    """Ask a rule's `why=` for its words."""
    at = site and (_Crossing(site) if site.rules else PlaneAt(site))
    try:
        words = code(m, at)
        return Answer("value", "" if words is None else " ".join(str(words).split()))
    except BaseException as error:
        return failure(error, m)


def giving(code: Code, m: int, site: Site | None) -> Answer:
    """Ask any function of a number for whatever it gives."""
    try:
        return Answer("value", code(m, None))
    except BaseException as error:
        return failure(error, m)


def altering(code: Code, m: int, site: Site | None) -> Answer:
    """In `site.rules`, the crossing rules are Code too."""
    at = _Crossing(site) if site else None
    answers = [_alter_once(code, m, at)]
    while at and at.choose_again():
        if len(answers) == MOST_VALUES:
            return answer_for(Uncomputable(TOO_MANY), m)._replace(reads=tuple(at.reads))
        answers.append(_alter_once(code, m, at))
    if len(answers) == 1:
        return answers[0]
    values = sorted({value for answer in answers for value in answer.value or ()})
    found = next((answer for answer in answers if answer.kind == "unknown"), None)
    if len(values) > MOST_VALUES:
        found = answer_for(Uncomputable(TOO_MANY), m)
    found = found or (Answer("value", tuple(values)) if values else answers[0])
    return found._replace(reads=answers[-1].reads)


WAYS: dict[str, Way] = {TESTS: testing, ALTERS: altering}
"""How each game asks its rules."""


def _alter_once(code: Code, m: int, at: "_Crossing | None") -> Answer:
    try:
        found = as_values(code(m, at))
        if at and at.declined:  # The rule caught a refusal, so its value rests on one we lack.
            raise at.declined
    except BaseException as error:
        return failure(error, m)._replace(reads=tuple(at.reads) if at else ())
    values = (found,) if isinstance(found, int) else found
    return Answer("value", values, "", tuple(at.reads) if at else ())


class _Crossing(TorusAt):
    """`at`, with the means to call the two rules that cross on its square.

    Where one offers a choice, the calling rule is run once for each way of choosing.
    """

    _turn = 0
    # The calls that are under way: the rule, its input, and how many choices came before.
    _calls: tuple[tuple[int, int, int], ...] = ()
    declined: Exception | None = None
    # For each choice in a run: the index to take, and how many there are.
    _choices: tuple[tuple[int, int], ...] = ()

    def _cross(self, slot: int, m: int) -> int:
        outer, call = self._calls, (slot, whole(m, "The crossing rule's input"), self._turn)
        if call in outer:
            raise _Endless
        self._calls = (*outer, call)
        try:
            if len(outer) >= DEEPEST_CROSSING:
                raise Uncomputable(_TOO_DEEP)
            found = as_values(self._site.rules[slot](call[1], self))
        except (Uncomputable, RecursionError, OverflowError, MemoryError) as error:
            self.declined = error
            raise
        finally:
            self._calls = outer
        return found if isinstance(found, int) else self._choose(found)

    def _choose(self, values: tuple[int, ...]) -> int:
        if not values:
            raise Refused("used the crossing rule, which offered no value")
        if self._turn == len(self._choices):
            self._choices += ((0, len(values)),)
        self._turn += 1
        return values[self._choices[self._turn - 1][0]]

    def choose_again(self) -> bool:
        while self._choices:
            (index, count), self._choices = self._choices[-1], self._choices[:-1]
            if index + 1 < count:
                self._choices, self._turn = (*self._choices, (index + 1, count)), 0
                return True
        return False


def failure(error: BaseException, m: int) -> Answer:
    if isinstance(error, Abort | KeyboardInterrupt):
        raise error
    if isinstance(error, _Endless):
        return Answer("error", problem="and the crossing rule call each other without end")
    return answer_for(error, m)
