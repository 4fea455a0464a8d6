"""Which of a text's readings is meant? The likeliest, unless another is as likely and differs."""

import difflib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import cycle, islice
from typing import Any

from quetwidgets.core.roles import TESTS
from quetwidgets.errors import FormulaError, NoValue, Uncomputable
from quetwidgets.formulas.alterations.index import CATALOG
from quetwidgets.formulas.kinds import TRUTH, kind_of
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.reader.chart import DOUBT, Reading
from quetwidgets.formulas.reader.grammar import grammar
from quetwidgets.formulas.reader.meanings.algebra import formula
from quetwidgets.formulas.reader.meanings.common import IT, RESULT, has, is_constant
from quetwidgets.formulas.reader.tokens import check_tokens, tokens_of, with_values
from quetwidgets.formulas.reals import SECONDS
from quetwidgets.formulas.terms import LONGEST, NO_PARAMETER, K, Term, Values
from quetwidgets.words import listing

Finish = Callable[[Term], tuple[Term, Meaning]]
"""Gives a reading its input, and then its meaning where it is to be used. It may refuse it."""

_RELATIONS = {*"=≠<>≤≥", "divides", "coprime", "power_of"}
_LISTS = {"number", "neg", "choice", ".."}
_SHOWN = 4
_MOST_OFFERED = 4


@dataclass
class _Sense:
    """A reading that can be used. It is tried on the `samples` only as far as is needed."""

    cost: int
    term: Term
    meaning: Meaning
    samples: Sequence[int] = ()
    deadline: float = 0

    def _tried(self) -> Iterator[Any]:
        meaning = self.meaning
        inputs = dict.fromkeys(part for part in meaning.term.walk() if part.op == "input")
        if len(inputs) > 1:  # Each sample then stands for as many numbers.
            texts = cycle(("A mod 10 + 1", "floor(A/10) + 1", "3A mod 7 + 2", "5A mod 13 + 1"))
            known = {part: formula(next(texts), K) for part in sorted(inputs, key=repr)}
            meaning = Meaning(meaning.term.replaced(known.get))
        for m in () if meaning.reads_board else self.samples:
            if time.process_time() > self.deadline:
                raise Uncomputable("It is too slow to try.")
            try:
                yield meaning(m)
            except NoValue:
                yield False if meaning.kind == TRUTH else None

    @cached_property
    def values(self) -> tuple[Any, ...]:
        """Empty if they need a board, or are out of reach."""
        with suppress(Uncomputable):
            return tuple(self._tried())
        return ()

    @cached_property
    def is_dull(self) -> bool:
        """Whether it always gives the same, or often gives nothing."""
        seen = []
        with suppress(Uncomputable):
            for value in self._tried():
                seen.append(value)
                if len(seen) > 5 and len({*seen}) > 1:
                    return seen.count(None) > 2
            return bool(seen)
        return False

    def beats(self, other: "_Sense") -> bool:
        return not self.is_dull or ({*other.values} == {None} != {*self.values})


def read_text(text: str, game: str | None, finish: Finish, values: Values = ()) -> Term:
    """What the text means in a game, or outside any. Raises a FormulaError otherwise."""
    if len(text) > LONGEST:
        raise FormulaError(
            f"A formula can have at most {LONGEST} characters, and this has {len(text):,}.",
            place=(LONGEST, len(text)),
        )
    try:
        return (choose := partial(_chosen, game, finish, values))(text)
    except FormulaError as error:
        error.suggestions = error.suggestions or _respellings(text, error, choose)
        raise


def _chosen(game: str | None, finish: Finish, values: Values, text: str) -> Term:
    if not (tokens := with_values(tokens_of(text, grammar().words), text, dict(values))):
        raise FormulaError("The formula is empty. Write one such as 3m + 1.", place=(0, 0))
    if game != TESTS and (named := _labels().get(tuple(token.word for token in tokens))):
        return named
    check_tokens(tokens, text, grammar().words)
    for name in (name for name, _ in values if all(t.word != f"#{name.lower()}" for t in tokens)):
        raise FormulaError(NO_PARAMETER.format(name))
    senses = _senses(grammar().parse(tokens, "rule", text), game, finish)
    least, samples, deadline = senses[0].cost, _samples(senses), time.process_time() + SECONDS
    for sense in senses:
        sense.samples, sense.deadline = samples, deadline
    likely = _different([sense for sense in senses if sense.cost == least])
    lively = [sense for sense in likely if not sense.is_dull] if senses[1:] else likely
    if lively and likely[0].meaning.kind == TRUTH:
        likely = lively  # Nobody means a rule that every number passes, or none.
    elif not lively and game:
        others = (other for other in senses if other.cost == least + 1 and other.beats(likely[0]))
        likely += _different([*islice(others, 2)])
    if likely[1:] or least >= DOUBT:
        raise _question(text, likely[:_MOST_OFFERED])
    return likely[0].term


@cache
def _labels() -> dict[tuple[str, ...], Term]:
    """The catalog's labels are brief, and some are no formulas, as "m + neighbors" is none."""
    return {
        tuple(token.word for token in tokens_of(rule.label, grammar().words)): rule.term
        for rule in CATALOG
    }


def _senses(readings: list[Reading], game: str | None, finish: Finish) -> list[_Sense]:
    """The readings that can be used in the game, the likeliest first."""
    found, fault = [], None
    for term, cost in readings:
        if fault and not found and cost >= DOUBT and readings[0].cost < 2:
            break  # The fault says more than a wild guess would.
        try:
            kind_of(term)
            finished, meaning = finish(term)
        except FormulaError as error:
            fault = fault or error
            continue
        sense = _Sense(cost + _oddness(term, finished, game), finished, meaning)
        # Outside a game, "5" is a number before it is a class, and "square" a class before a verb.
        rank = 1 if kind_of(term) == TRUTH else 2 * has(term, IT)
        found.append((() if game else (sense.cost, rank), sense))
    if fault and not found:
        raise fault
    senses = [sense for rank, sense in found if rank == min(other for other, _ in found)]
    return sorted(senses, key=lambda sense: (sense.cost, sense.term.size))


def _oddness(term: Term, finished: Term, game: str | None) -> int:
    """The cost of what only shows in a whole reading."""
    # "The number is odd" is about the number that is tried, and "coprime to the number" is not.
    has_no_letter = term.uses("own") and not term.free_letters()
    is_of_itself = any(x.op in _RELATIONS and x.args[0] == x.args[1] for x in finished.walk())
    is_listed = term.args and all(x.op in _LISTS for x in term.walk())
    is_a_sum = game == TESTS and is_constant(term) and not is_listed
    # Among orders, "-1" is one too, and "the answer" follows one.
    branches = [x for part in term.walk() if part.op in {"if", "choice"} for x in part.args]
    is_mixed = has(term, IT) and any(x.op == "neg" and is_constant(x) for x in branches)
    # In "if odd +1", the 1 is added to the number, and not to the class.
    tests = [part.args[0] for part in term.walk() if part.op == "if"]
    is_shifted = any(x.op in "+-" and x.args[0] == IT for test in tests for x in test.args)
    # "x2 + 3x" has lost a raised digit.
    is_garbled = has(term, IT) and any(letter.value == "x" for letter in term.free_letters())
    oddities = has_no_letter, is_a_sum, is_mixed, is_shifted, has(term, RESULT)
    return 2 * sum(oddities) + 3 * is_of_itself + DOUBT * is_garbled


def _samples(senses: list[_Sense]) -> list[int]:
    """The first numbers, and those next to any that are named."""
    named = {part.value for sense in senses for part in sense.term.walk() if part.op == "number"}
    near = {n + step for n in named if 101 < n < 10**6 for step in (-1, 0, 1)}
    return [*range(1, 101), *sorted(near)[:30]]


def _different(senses: list[_Sense]) -> list[_Sense]:
    """The first of each kind. Readings that always agree are one."""
    kinds: dict[object, _Sense] = {}
    for sense in senses:
        kinds.setdefault((senses[1:] and sense.values) or sense.meaning, sense)
    return [*kinds.values()]


def _question(text: str, senses: list[_Sense]) -> FormulaError:
    problem = f"This can be read in {'several' if senses[2:] else 'two'} ways."
    columns = zip(*(sense.values for sense in senses), strict=False)
    parting = next((i for i, column in enumerate(columns) if len({*column}) > 1), 0)
    readings = {
        sense.meaning.text.replace("·", "*"): _first_values(sense, parting) for sense in senses
    }
    place = len(text) - len(text.lstrip()), len(text.rstrip())
    return FormulaError(problem if senses[1:] else "This does not say it all.", place, readings)


def _first_values(sense: _Sense, parting: int) -> str:
    """They go on at least as far as the place where the readings part."""
    pairs = [*zip(sense.samples, sense.values, strict=False)]
    if sense.meaning.kind != TRUTH:
        shown = pairs[0 if parting < _SHOWN else parting :][:_SHOWN]
        values = [v if isinstance(v, tuple) else ["none" if v is None else v] for _, v in shown]
        return ", ".join(
            f"{m} → {listing(v, 'or')}" for (m, _), v in zip(shown, values, strict=True)
        )
    accepted = [str(k) for k, yes in pairs if yes]
    count = min(16, max(8, sum(yes for _, yes in pairs[: parting + 1])))
    shown_numbers = [*accepted[:count], *(["…"] if accepted[count:] else [])]
    return f"accepts {', '.join(shown_numbers) or 'none up to 100'}" if pairs else ""


def _respellings(text: str, error: FormulaError, choose: Callable[[str], Term]) -> tuple[str, ...]:
    """The word that is nearest to an unknown one, if the whole text can be read with it."""
    start, end = error.place or (0, 0)
    typed, known = text[start:end].lower(), grammar().words
    if not typed.isalpha() or typed in known:
        return ()
    words = sorted(word for word in known if word.isalpha() and word[2:] and word[0] == typed[0])
    for near in difflib.get_close_matches(typed, words, 3, 0.75):
        with suppress(FormulaError):
            choose(text[:start] + near + text[end:])
            return (near,)
    return ()
