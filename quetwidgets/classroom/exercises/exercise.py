"""Exercises that check a pupil's own rule, and answer with the smallest counterexample."""

from collections.abc import Callable, Iterator
from string import ascii_lowercase
from typing import Any

from quetwidgets import alter, classes
from quetwidgets.classroom.exercises import values
from quetwidgets.classroom.exercises.calls import (
    ask,
    borrows,
    function_rule,
    mentions,
    read_formula,
    rule_of,
    text_of,
)
from quetwidgets.classroom.exercises.feedback import Feedback
from quetwidgets.classroom.exercises.values import Arguments, as_data, named, spoken
from quetwidgets.core.roles import ALTERS, TESTS
from quetwidgets.core.work import Budget
from quetwidgets.errors import InputError, RuleError
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.parameters import can_take, required_names
from quetwidgets.rules.report import slip_warnings, trouble
from quetwidgets.rules.results import Answer, as_yes_or_no
from quetwidgets.rules.rule import Rule
from quetwidgets.rules.source import code_of, nested_codes
from quetwidgets.words import counted, listing, quote, show

# The guard limits each call. This limits them all together, as a multiple of its time for one.
_PATIENCE = 5

_COMMA = "A comma ends a rule. To ask whether k is one of some numbers, write `k in {3, 6, 9}`."
_BORROWED = "That uses the ready-made rule which you are asked to write. Work it out without it."
_LOOSE = (
    "Your rule gives a number where a yes or no is due, so all but 0 count as yes. "
    "Compare it, as in k % 2 == 1."
)


class Exercise:
    """A rule for a pupil to write, as `qw.exercise` makes it. It never shows its answer's code.

    `task` is the question in words, and `inputs` has all that a reply is checked on.

    >>> import quetwidgets as qw
    >>> qw.exercise("even", inputs=range(1, 11))
    Say whether k is an even number.
    It is checked on every number from 1 to 10.
    """

    def __init__(
        self,
        answer: Any,
        task: str | None,
        calls: list[Arguments],
        why: Callable[..., str] | None,
        accept: Callable[..., Any] | None,
        barred: Rule | None,
    ) -> None:
        """`barred` is the ready-made rule that the pupil is asked to write for themselves."""
        self._barred = barred
        self._calls, self._names = calls, _names(len(calls[0]), answer, accept)
        if answer is None and accept is None:
            raise InputError("An exercise needs its answer, or accept= to tell a right one.")
        if task is not None and not isinstance(task, str):
            raise InputError(f"task is the question as text, not {quote(task)}.")
        for name, function, more in ("why", why, []), ("accept", accept, ["value"]):
            due = [*self._names, *more]
            if function is not None and not (callable(function) and can_take(function, len(due))):
                raise InputError(f"{name} is a function here such as lambda {', '.join(due)}: ...")
        self._accept, self._why = accept and function_rule(accept), why
        self._answers: list[Any] = []
        self._game: str | None = None
        if len(self._names) == 1 and len(required_names(answer)) > 1:
            raise InputError("This answer takes several things: give inputs=[(4, 6), (9, 12), ...]")
        if answer is not None:
            self._learn(rule_of(answer, self._names, None))
        self._takes_sets = all(map(values.rises, self._answers))
        self.task = task or _task_for(answer)
        inputs = [call if call[1:] else call[0] for call in calls]
        self.inputs: tuple[Any, ...] = (
            *(sorted(inputs) if {*map(type, inputs)} == {int} else inputs),
        )

    def _learn(self, rule: Rule) -> None:
        """Work out the answers, and so whether the exercise asks for a yes or no."""
        for call in self._calls:
            if (found := ask(rule, call, as_data)).problem:
                raise RuleError(trouble("the exercise's own answer", named(call), found))
            if self._accept and not self._accepts(call, found.value).value:
                raise RuleError(f"For {named(call)}, accept refuses the exercise's own answer.")
            self._answers.append(found.value)
        kinds = {*map(type, self._answers)}
        if kinds == {type(None)}:
            raise RuleError("The exercise's own answer always gives None: is a `return` missing?")
        self._game = TESTS if kinds == {bool} else None if bool in kinds else ALTERS
        # The working of a formula or a lambda would give it away.
        if rule.recipe or rule.own_why:
            self._why = self._why or rule.why

    @property
    def _span(self) -> str:
        low, high = self.inputs[0], self.inputs[-1]
        if {*map(type, self.inputs)} == {int} and high - low + 1 == len(self.inputs) > 2:
            return f"every number from {show(low)} to {show(high)}"
        return listing(map(values.written, self.inputs), most=6)

    def check(self, attempt: Any = ..., *rest: object) -> Feedback:
        """Try a pupil's function or formula on every input, and return the `Feedback`.

        A wrong reply never raises, so Run All goes through a half-finished lesson. Each call runs
        under `qw.guard`, and the whole check may take five times `qw.guard.seconds`.

        >>> import quetwidgets as qw
        >>> qw.exercise("even").check("k mod 2 = 0")
        ✓ Right! Your rule holds for every number from 1 to 200.
        """
        if _is_blank(attempt):
            prompt = "Put your own code in place of the three dots, and run the cell again."
            return Feedback("blank", (self.task, prompt))
        if rest:
            pair = "A comma ends a rule. To give two things, put them in brackets, as in `(x, y)`."
            return Feedback("error", (_COMMA if self._game == TESTS else pair,))
        try:
            rule = rule_of(attempt, self._names, self._game)
        except RuleError as error:
            return Feedback("error", (str(error),))
        barred = self._barred
        if barred is not None and (borrows(attempt, barred) or mentions(rule, barred)):
            return Feedback("wrong", (_BORROWED,))
        tried = [*self._trying(rule)]
        loose = [_LOOSE] if any(reply.loose for reply, _ in tried) else []
        warnings = (*slip_warnings(rule, "your rule"), *loose)
        faults = [place for place, (_, verdict) in enumerate(tried) if not verdict.value]
        if not faults:
            return Feedback("right", (f"Your rule holds for {self._span}.",), None, warnings)
        call, (reply, verdict) = self._calls[faults[0]], tried[faults[0]]
        example = call if call[1:] else call[0]
        if verdict.problem:
            return Feedback("error", _trouble(call, reply, verdict), example, warnings)
        sentences = [*self._contrast(faults[0], reply.value)]
        if others := [named(self._calls[place]) for place in faults[1:]]:
            sentences.append(f"It also fails for {listing(others, most=6)}.")
        elif len(tried) > 1:
            noun = "number" if isinstance(example, int) else "input"
            rest_of_them = counted(len(tried) - 1, noun).removeprefix("1 ")
            sentences.append(f"It is right for the other {rest_of_them}.")
        return Feedback("wrong", (*sentences,), example, warnings)

    def _trying(self, rule: Rule) -> Iterator[tuple[Answer, Answer]]:
        """Each reply and its verdict, up to the first trouble, past which each might be as slow."""
        clock, kinds = None, {*map(type, self._answers)}
        for place, call in enumerate(self._calls):
            reply = ask(rule, call, as_yes_or_no if self._game == TESTS else as_data)
            # The first call also starts the guard's worker, which is not the rule's fault.
            clock = clock or Budget(_PATIENCE * guard.seconds)
            if clock.out:
                slow = f"had used up the {clock.seconds:g} s that a check may take: make it quicker"
                reply = Answer("unknown", problem=slow)
            elif kinds and not (reply.problem or self._accept):
                reply = _unless_strange(reply, kinds)
            if reply.problem:
                verdict = reply
            elif self._accept:
                verdict = self._accepts(call, reply.value)
            else:
                agrees = values.agrees(reply.value, self._answers[place], self._takes_sets)
                verdict = Answer("value", agrees)
            yield reply, verdict
            if verdict.problem:
                return

    def _accepts(self, call: Arguments, value: Any) -> Answer:
        """The verdict of `accept`. It raises only for what no reply can be blamed for."""
        assert self._accept
        verdict = ask(self._accept, (*call, value), as_yes_or_no, line=False)
        if verdict.loose and verdict.value:
            verdict = Answer("error", problem="gave a number, not a yes or no: compare it")
        elif not verdict.problem.startswith(("raised NameError", "raised ModuleNotFoundError")):
            return verdict
        problem = verdict.problem.partition(" (")[0]
        raise RuleError(f"The exercise is at fault, and not the reply: its accept {problem}.")

    def _contrast(self, place: int, given: Any) -> Iterator[str]:
        call = self._calls[place]
        claim = "says {} to" if isinstance(given, bool) else "gives {} for"
        said = f"Your rule {claim.format(spoken(given))} {named(call)}"
        why = str(self._why(*call)).rstrip(".") if self._why else ""
        if self._accept:
            yield f"{said}, which is not a right answer{why and ': '}{why}."
            yield from (f"One right answer is {spoken(due)}." for due in self._answers[place:][:1])
            yield from ["Is a `return` missing?"] * (given is None)
        else:
            due = self._answers[place]
            yield f"{said}, but the answer is {spoken(due)}{why and ': '}{why}."
            yield from values.difference(given, due)

    def __repr__(self) -> str:
        names = f"({', '.join(self._names)}) = " if self._names[1:] else ""
        return f"{self.task}\nIt is checked on {names}{self._span}."


def _unless_strange(reply: Answer, kinds: set[type]) -> Answer:
    """None, a yes or no, or a dict is an error where the answer never gives one."""
    if type(reply.value) in kinds or not isinstance(reply.value, bool | dict | None):
        return reply
    due = "an integer" if kinds == {int} else "what is asked for"
    advice = ": is a `return` missing?" if reply.value is None else ""
    return Answer("error", problem=f"gave {values.written(reply.value)}, not {due}{advice}")


def _trouble(call: Arguments, reply: Answer, verdict: Answer) -> tuple[str, ...]:
    if reply.problem:
        return (trouble("your rule", named(call), reply),)
    doubt = "a `return` missing" if reply.value is None else "that the kind of thing asked for"
    return (
        f"For {named(call)}, your rule gives {spoken(reply.value)}. Is {doubt}?",
        f"The exercise's test of it {verdict.problem.partition(': is a')[0]}.",
    )


def _names(count: int, answer: Any, accept: Any) -> list[str]:
    """What the inputs are called: as by the teacher, if those names are single letters."""
    usual = [*"abcijkmnxyzt"[:count], *(f"a{place}" for place in range(12, count))]
    if count > 1 and (text := text_of(answer)) is not None:
        return read_formula(text, usual)[1]
    for function in filter(callable, (answer, accept)):
        names = required_names(function)[:count]
        if len(names) == count and {*names} <= {*ascii_lowercase}:
            return names
    return usual


def _is_blank(attempt: Any) -> bool:
    code = code_of(attempt)
    parts = nested_codes(code) if code else ()
    return attempt is ... or any(constant is ... for part in parts for constant in part.co_consts)


def _task_for(answer: Any) -> str:
    if isinstance(answer, classes.NumberClass):
        return f"Say whether k is {answer.words.predicate}."
    if isinstance(answer, alter.Alteration):
        return f"Give {answer.label}."
    # A function's label is its code, which would give the answer away.
    return "Find the hidden rule."
