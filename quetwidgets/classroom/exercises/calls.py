"""Calling a function, a named rule or a formula on an exercise's inputs, under the guard."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from types import FunctionType
from typing import Any

from quetwidgets import alter, classes
from quetwidgets.core.roles import TESTS
from quetwidgets.errors import FormulaError, RuleError, is_users_file
from quetwidgets.formulas.kinds import TRUTH
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import Term, number
from quetwidgets.rules.bodies import Body, Formula, Function
from quetwidgets.rules.call import Code, failure
from quetwidgets.rules.combine import is_written
from quetwidgets.rules.guard.guard import guard
from quetwidgets.rules.guard.stops import Stopped
from quetwidgets.rules.parameters import can_take
from quetwidgets.rules.results import Answer, as_yes_or_no
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.rules.slips import find_slips
from quetwidgets.rules.source import find_source, nested_codes
from quetwidgets.words import listing

Reader = Callable[[Any], Answer]
# A formula has operations of its own for these families of classes.
_WORDINGS = {
    "multiple_of": "{} divides k",
    "divisor_of": "k divides {}",
    "coprime_to": "k is coprime to {}",
    "power_of": "k is a power of {}",
    "primitive_root": "k is a primitive root mod {}",
}


def rule_of(thing: Any, names: Sequence[str], game: str | None) -> Rule:
    """A rule of these arguments, as its code is now. Raises a RuleError if it is none."""
    if len(names) == 1:
        if not callable(thing) or isinstance(thing, Rule) or can_take(thing, 1):
            rule = as_rule(thing, game, afresh=True) if game else Rule(thing)
            if not rule.reads_board:
                return rule
        raise RuleError(
            "An exercise has no board, and this rule takes just the number: write `lambda k: …`"
        )
    if (text := text_of(thing)) is not None:
        return Rule.of(Body(Code(partial(_value, *read_formula(text, names)), False)), text)
    if isinstance(thing, Rule) or not (callable(thing) and can_take(thing, len(names))):
        raise RuleError(f"This rule takes {listing(names)}: write `lambda {', '.join(names)}: …`")
    return function_rule(thing)


def function_rule(function: Callable[..., Any]) -> Rule:
    """A function of any arguments. It is given its source late, so as not to pass for a formula."""
    source = find_source(function)
    body = Function(Code(function, False), slips=find_slips(function, source))
    body.source = source.text if source else ""
    return Rule.of(body, "")


def text_of(thing: Any) -> str | None:
    """The text of a formula, in whatever form it comes."""
    if isinstance(thing, Rule) and isinstance(thing.body, Formula):
        return thing.body.text or thing.label
    return str(thing) if is_written(thing) and not callable(thing) else None


def read_formula(text: str, names: Sequence[str]) -> tuple[Term, list[str]]:
    """A formula of several inputs, and its letters for them.

    Those are `names`, or its own if their order is beyond doubt, as it is in gcd(m, n).
    """
    from quetwidgets.formulas.reader.readings import read_text

    def letters_in(term: Term) -> list[str]:
        parts = sorted(term.walk(), key=lambda part: part.place or (0, 0))
        used = [*dict.fromkeys(part.value for part in parts if part.op == "input")]
        if len(used) == len(names) and used == sorted(used):
            clash = any(own in names and own != name for own, name in zip(used, names, strict=True))
            return [*names] if clash else used
        return [*names]

    def finish(term: Term) -> tuple[Term, Meaning]:
        free = term.free_letters()
        for part in term.walk():
            if part.op in {"input", *BOARD_READS} or (part.op == "each" and part.value in names):
                raise part.fault(f"Write this in terms of the inputs, {listing(names)}.")
        term = term.replaced(
            lambda part: Term("input", (), part.value, part.place) if part in free else None
        )
        for stray in (part for part in free if part.value not in letters_in(term)):
            raise stray.fault(f"The inputs are {listing(names)}, so what is {stray.value}?")
        return term, Meaning(term)

    try:
        term = read_text(text, None, finish)
    except FormulaError as error:
        error.text, error.readings = text, {}  # Their values are listed for one input.
        raise
    return term, letters_in(term)


def _value(term: Term, letters: list[str], *arguments: int) -> Any:
    known = {Term("input", (), x): number(m) for x, m in zip(letters, arguments, strict=True)}
    found = Meaning(term.replaced(known.get))(0)
    return set(found) if isinstance(found, tuple) else found


def ask(rule: Rule, arguments: tuple[Any, ...], read: Reader, line: bool = True) -> Answer:
    """What `read` makes of a rule's result. With `line`, an error quotes the line at fault."""
    body, m = rule.body, arguments[0]
    is_whole = all(isinstance(argument, int) for argument in arguments)
    is_usual = is_whole and len(arguments) == 1
    is_test = body.game == TESTS or (isinstance(body, Formula) and body.meaning.kind == TRUTH)
    if is_usual and (is_test or read is as_yes_or_no):
        return rule.test(m)
    way = partial(_calling, arguments, read)
    if isinstance(body, Function):
        try:
            answer = guard.call(body.parcel, 0, None, way, guard.seconds)
        except Stopped as stop:
            return Answer("unknown", problem=str(stop))
        return body.with_line(answer) if line else answer
    if not is_whole:
        return Answer("error", problem="takes no list, as it is a formula: write a function")
    if not is_usual:
        return way(body.code, 0, None)
    answer = rule.alter(m)  # Its values are a choice, which has no order.
    if answer.problem:
        return answer
    return read(answer.value[0] if len(answer.value) == 1 else set(answer.value))


def _calling(arguments: tuple[Any, ...], read: Reader, code: Code, m: int, site: object) -> Answer:
    try:
        return read((code.exact or code.function)(*deepcopy(arguments)))
    except BaseException as error:
        return failure(error, m)


def borrows(thing: Any, rule: Rule) -> bool:
    """Whether Python code is this named rule, or names it or its maker, in its helpers too."""
    assert rule.recipe
    met, catalogs = [thing], {"classes": classes, "alter": alter}
    home, _, name = rule.recipe[0].rpartition(".")
    maker = getattr(catalogs[home or "classes"], name, None)
    for one in met:
        if isinstance(one, Rule) and one.recipe == rule.recipe:
            return True
        if not isinstance(one, FunctionType):
            continue
        if not is_users_file(one.__code__.co_filename):
            if one is maker:
                return True
            continue
        names = {name for code in nested_codes(one.__code__) for name in code.co_names}
        found = [one.__globals__.get(name) for name in names]
        with suppress(ValueError):  # A variable that has no value yet.
            found += [cell.cell_contents for cell in one.__closure__ or ()]
        for short, catalog in catalogs.items():
            if short in names or any(value is catalog for value in found):
                found += [getattr(catalog, name, None) for name in names]
        met += [value for value in found if all(value is not old for old in met)]
    return False


def mentions(reply: Rule, rule: Rule) -> bool:
    """Whether a formula calls on this named rule. To spell out its steps is not to call on it."""
    assert rule.recipe
    if reply.body.term is None:
        return False

    def head(term: Term) -> tuple[Any, ...]:
        return (
            term.op,
            term.value,
            *(arg.value if arg.op == "number" else None for arg in term.args),
        )

    (name, *numbers), terms = rule.recipe, [rule.body.term]
    terms += [Rule(_WORDINGS[name].format(*numbers)).body.term] if name in _WORDINGS else []
    # Where it takes several steps, a formula may have a function of its name, as collatz(m) is.
    heads: set[tuple[Any, ...]] = {(name.partition("alter.")[2], None, None)}
    for term in filter(None, terms):
        if all(part.op in {"input", "number", "abs"} for part in [*term.walk()][1:]):
            heads.add(head(term))
    return any(head(part) in heads for part in reply.body.term.walk())
