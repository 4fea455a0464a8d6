"""Exercises that check a pupil's own rule, and answer with the smallest counterexample."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from types import CodeType
from typing import Any

from quetwidgets import alter, classes
from quetwidgets.arithmetic.integers import whole
from quetwidgets.classroom.exercises.feedback import Feedback
from quetwidgets.core.work import Budget
from quetwidgets.errors import InputError, RuleError
from quetwidgets.rules.bodies import Function
from quetwidgets.rules.call import ordering
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.report import slip_warnings, trouble
from quetwidgets.rules.results import Answer
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.rules.source import code_of
from quetwidgets.words import counted, listing, quote, show

MOST_INPUTS = 10_000
# The guard limits each call. This limits them all together, as a multiple of its time for one.
_PATIENCE = 5
_MOST_SHOWN = 12

_ONE_NUMBER = "This rule takes just the number: write `lambda k: …`"
_COMMA = "A comma ends a rule. To ask whether k is one of some numbers, write `k in {3, 6, 9}`."


class Exercise:
    """A rule to be written. It shows its task, and never the code of its answer."""

    def __init__(
        self, answer: Any, task: str | None, inputs: Iterable[int], why: Callable[[int], str] | None
    ) -> None:
        rule, numbers = Rule(answer), _read_inputs(inputs)
        if rule.reads_board:
            raise RuleError("An exercise has no board, so its answer takes just the number.")
        if task is not None and not isinstance(task, str):
            raise InputError(f"task is the question as text, not {quote(task)}.")
        if why is not None and not callable(why):
            raise InputError(f"why is a function from a number to a reason, not {quote(why)}.")
        first = rule.test(numbers[0])
        says_yes_or_no = first.kind == "value" and not first.loose
        self._game = rule.body.game or ("arranging" if says_yes_or_no else "alterations")
        self._answers = dict(self._asking(rule, numbers))
        for m, found in self._answers.items():
            if found.problem:
                raise RuleError(trouble("the exercise's own answer", m, found))
        lists = [found.value for found in self._answers.values() if isinstance(found.value, list)]
        # Where every list just rises, its order says nothing that a set leaves out.
        self._takes_sets = all(values == sorted(set(values)) for values in lists)
        self._why = why or rule.why
        self.task = task or _task_for(answer)
        self.inputs = tuple(sorted(numbers))

    def _asking(self, rule: Rule, numbers: Iterable[int]) -> Iterator[tuple[int, Answer]]:
        """Answers up to the first trouble, past which each might take the guard's whole time."""
        for m in numbers:
            if self._game == "arranging":
                answer = rule.test(m)
            elif not isinstance(
                rule.body, Function
            ):  # Its values are a choice, which has no order.
                answer = rule.alter(m)
            else:
                answer = rule.ask(m, None, ordering, brief=False)
            yield m, answer
            if answer.problem:
                return

    @property
    def _span(self) -> str:
        low, high = self.inputs[0], self.inputs[-1]
        if high - low + 1 == len(self.inputs) > 2:
            return f"every number from {show(low)} to {show(high)}"
        return listing(self.inputs, most=6)

    def check(self, attempt: Any = ..., *rest: object) -> Feedback:
        """Compare a rule with the answer on every input. A wrong one never raises."""
        code = code_of(attempt)
        if attempt is ... or _has_dots(code):
            prompt = "Put your own code in place of the three dots, and run the cell again."
            return Feedback("blank", (self.task, prompt))
        if rest:
            return Feedback("error", (_COMMA,))
        try:
            rule = as_rule(attempt, self._game, afresh=True)
        except RuleError as error:
            return Feedback("error", (_ONE_NUMBER if code else str(error),))
        if rule.reads_board:
            return Feedback("error", (_ONE_NUMBER,))
        answers = self._answers_of(rule)
        warnings = slip_warnings(rule, "your rule")
        if any(answer.loose for answer in answers.values()):
            warnings.append(
                "Your rule gives a number where a yes or no is due, so all but 0 count as yes. "
                "Compare it, as in k % 2 == 1."
            )
        faults = [m for m, answer in answers.items() if not self._agrees(m, answer.value)]
        if not faults:
            return Feedback("right", (f"Your rule holds for {self._span}.",), None, (*warnings,))
        m = faults[0]
        if answers[m].problem:
            return Feedback("error", (trouble("your rule", m, answers[m]),), m, (*warnings,))
        sentences = [self._contrast(m, answers[m]), *_difference(answers[m], self._answers[m])]
        if len(faults) > 1:
            sentences.append(f"It also fails for {listing(faults[1:], most=6)}.")
        elif len(answers) == len(self.inputs) > 1:
            sentences.append(f"It is right for the other {counted(len(answers) - 1, 'number')}.")
        return Feedback("wrong", (*sentences,), m, (*warnings,))

    def _agrees(self, m: int, given: Any) -> bool:
        """Whether a value is the one due. A list has order and repeats; a tuple is a sorted set."""
        due = self._answers[m].value
        if not isinstance(due, list):
            return bool(due == (tuple(sorted(set(given))) if isinstance(given, list) else given))
        if isinstance(given, tuple) and (self._takes_sets or len(given) < 2):
            given = list(given)
        return bool(given == due)

    def _answers_of(self, rule: Rule) -> dict[int, Answer]:
        answers: dict[int, Answer] = {}
        clock = None
        for m, answer in self._asking(rule, self._answers):
            # The first call also starts the guard's worker, which is not the rule's fault.
            clock = clock or Budget(_PATIENCE * guard.seconds)
            if clock.out:
                slow = f"had used up the {clock.seconds:g} s that a check may take: make it quicker"
                return answers | {m: Answer("unknown", problem=slow)}
            answers[m] = answer
        return answers

    def _contrast(self, m: int, given: Answer) -> str:
        said, due = _spoken(given), _spoken(self._answers[m])
        claim = f"says {said} to" if self._game == "arranging" else f"gives {said} for"
        why = str(self._why(m)).rstrip(".")
        return f"Your rule {claim} {show(m)}, but the answer is {due}{why and ': '}{why}."

    def __repr__(self) -> str:
        return f"{self.task}\nIt is checked on {self._span}."


def _spoken(answer: Answer) -> str:
    if isinstance(answer.value, bool):
        return "yes" if answer.value else "no"
    if isinstance(answer.value, list):
        more = ["…"] if len(answer.value) > _MOST_SHOWN else []
        return f"[{', '.join([*map(show, answer.value[:_MOST_SHOWN]), *more])}]"
    return listing(answer.value, "or") or "no value"


def _difference(given: Answer, due: Answer) -> Iterator[str]:
    """What sets some values apart from the list that is due."""
    if not isinstance(due.value, list):
        return
    have, want = Counter(given.value), Counter(due.value)
    if have != want:
        m = next(iter((want - have) or (have - want)))
        yield f"The answer holds {show(m)} {_times(want[m])}, and yours {_times(have[m])}."
    elif isinstance(given.value, list):
        yield "The numbers are right, but their order is not."
    else:
        yield "The order counts here, and a set has none. Give a list or a tuple."


def _times(count: int) -> str:
    return {0: "not at all", 1: "once", 2: "twice"}.get(count, f"{count} times")


def _has_dots(code: CodeType | None) -> bool:
    return code is not None and any(
        constant is ... or (isinstance(constant, CodeType) and _has_dots(constant))
        for constant in code.co_consts
    )


def _read_inputs(inputs: object) -> list[int]:
    """The inputs, nearest 0 first."""
    items = list(islice(inputs, MOST_INPUTS + 1)) if isinstance(inputs, Iterable) else []
    if not 0 < len(items) <= MOST_INPUTS:
        raise InputError(
            f"inputs holds from 1 to {MOST_INPUTS:,} integers, as range(1, 101) does. "
            f"{quote(inputs)} does not."
        )
    return sorted({whole(item, "An input") for item in items}, key=lambda m: (abs(m), m < 0))


def _task_for(answer: Any) -> str:
    if isinstance(answer, classes.NumberClass):
        return f"Say whether k is {answer.words.predicate}."
    if isinstance(answer, alter.Alteration):
        return f"Give {answer.label}."
    # A function's label is its code, which would give the answer away.
    return "Find the hidden rule."
