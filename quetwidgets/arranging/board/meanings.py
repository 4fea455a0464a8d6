"""What a puzzle's rules mean, told without naming the numbers that they accept."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from quetwidgets import classes
from quetwidgets.arranging.book import title_of
from quetwidgets.arranging.naming import names_members
from quetwidgets.arranging.position import Position
from quetwidgets.core.grid import Grid
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.formulas.classes.record import FAMILIAR
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.rules.bodies import Formula
from quetwidgets.rules.number_class import NumberClass
from quetwidgets.rules.report import Report, slip_warnings
from quetwidgets.rules.rule import Rule

SCORING = "Each filled square scores a point, but one broken rule loses them all."

# Their labels say it all.
_SELF_EVIDENT = {"and", "or", "not", "multiple_of", "one_digit", "two_digit", "ends_in"}
_SELF_EVIDENT |= {"at_most", "at_least", "between"}
_SIGNS = {
    r" \mid ": ("a | b", "a divides b: b is a multiple of a."),
    r" \nmid ": ("a ∤ b", "a does not divide b."),
    r" \equiv ": ("a ≡ b (mod n)", "a and b leave the same remainder when divided by n."),
}
# How far past the grid's numbers an example is looked for: in our rules, and in the user's.
_REACH, _USERS_REACH = 1000, 60
# A member's working may cite the members just before it, as 55 = 21 + 34 does.
_PASSED_OVER = 3


def joins(shape: Grid) -> list[str]:
    """Sentences on the neighbors that a plain grid would not have."""
    first, last = shape.squares[0], shape.squares[-1]
    if shape.is_strip:
        return [f"The strip is a ring: {last} touches {first}."] if shape.wrap else []
    wraps = "The edges wrap around, so each square at an edge touches the one opposite."
    corners = ["Squares that meet at a corner touch too."] if shape.diagonals else []
    return [wraps, *corners] if shape.wrap else corners


def how_it_is_judged(position: Position) -> str:
    shape = position.shape
    where = "next to" if shape.is_strip else "above, below, left or right of"
    duty = f"Whatever stands {where} a number must obey that number's rule."
    if position.pair and (rule := position.rules[0]):
        where = "side by side" if shape.is_strip else "side by side, or one above the other,"
        duty = f"Every two numbers a and b that stand {where} must obey {rule.wants}."
    return " ".join([duty, *joins(shape)])


def how_to_play(position: Position) -> str:
    aim = f"Fill as many squares as you can with the numbers 1 to {position.shape.top}"
    return " ".join(
        [f"{aim}, each at most once.", how_it_is_judged(position), *_spelt_out(position)]
    )


def _spelt_out(position: Position) -> list[str]:
    """The rule of one given number, as an example. With none given, that of any number."""
    numbers = [*filter(None, position.givens)] or range(1, position.shape.top + 1)
    wants = [(_wanted(rule, k), k) for k in numbers if (rule := position.rules[k - 1])]
    shortest = [] if position.pair else sorted(wants, key=lambda pair: len(pair[0]))[:1]
    return [f"So {k} may touch only {words}." for words, k in shortest]


def _wanted(rule: Rule, number: int) -> str:
    if isinstance(rule, NumberClass):
        return rule.wants
    # A formula in a paragraph would be neither typeset nor kept on one line.
    return f"numbers that obey {f'rule {number}' if rule.latex or rule.is_code else rule.wants}"


def glossary(position: Position) -> dict[Label, str]:
    """What a pupil may not know of the rules' words. One example serves for a whole family."""
    rules = [rule for rule in position.rules if rule]
    written = " ".join(label_of(rule).latex for rule in rules if rule.is_typed)
    signs = {Label(text): said for sign, (text, said) in _SIGNS.items() if sign in written}
    return signs | terms_in(rules)


def terms_in(rules: Sequence[Rule]) -> dict[Label, str]:
    named = (part for rule in rules for recipe in _recipes(rule) for part in parts_of(recipe))
    ours = _terms(named)
    # The user's "Prime: k is prime" would only stand beside our own entry of that name.
    taken = {label.text.casefold() for label in ours}
    own = (term for term in sorted(_own_terms(rules)) if term[0].text.casefold() not in taken)
    return dict(own) | ours


def _recipes(rule: Rule) -> Iterator[Any]:
    """The recipe of the rule itself, and those of the classes that its formula names."""
    yield rule.recipe[2] if rule.recipe and rule.recipe[0] == "labelled" else rule.recipe
    for part in rule.body.meaning.term.walk() if rule.body.meaning else ():
        if part.op == "is":
            yield part.value
        elif part.op == "primitive_root" and part.args[1].op == "number":
            yield part.op, part.args[1].value


def _own_terms(rules: Iterable[Rule]) -> Iterator[tuple[Label, str]]:
    """What a label of the user's stands for, and what a formula's functions do."""
    for rule in rules:
        # A list, or a function's insides, might give away what the pupil is to work out.
        if isinstance(rule.body, Formula) and not rule.latex and not names_members(rule):
            yield Label(rule.label), f"{rule.body.meaning.text}."
        for part in rule.body.meaning.term.walk() if rule.body.meaning else ():
            if (function := FUNCTIONS.get(part.op)) and function.glossary:
                text = OPERATIONS[part.op].writing[0].replace("#0", "k").replace("#1", "n")
                yield Label(text), function.glossary


def _terms(parts: Iterable[NumberClass]) -> dict[Label, str]:
    simplest = sorted(parts, key=lambda part: (len(part.label), part.label), reverse=True)
    examples = {part.recipe[0]: part for part in simplest if _needs_defining(part)}
    return dict(sorted((label_of(part), part.definition) for part in examples.values()))


def parts_of(recipe: Any) -> Iterator[Any]:
    """The class of a recipe, then those that it is made of. Rules of other kinds have none."""
    if not recipe or recipe[0] not in classes.BUILDERS:
        return
    inner = {part: list(parts_of(part)) for part in recipe if isinstance(part, tuple)}
    if all(inner.values()):
        arguments = (inner[part][0] if part in inner else part for part in recipe[1:])
        yield classes.BUILDERS[recipe[0]](*arguments)
    for found in inner.values():
        yield from found


def _needs_defining(part: NumberClass) -> bool:
    family = part.recipe[0]
    # These are familiar, but pupils forget where 0 and 1 stand.
    return family in {"power_of", "prime", "composite", "square"} or (
        part.rarity > FAMILIAR and family not in _SELF_EVIDENT
    )


def meaning_of(position: Position, number: int) -> Report:
    """A rule's report for one who has to work out what it accepts."""
    rule, top = position.rules[number - 1], position.shape.top
    assert rule is not None
    notes = [rule.definition] if isinstance(rule, NumberClass) else []
    inner = list(parts_of(rule.recipe or ()))[1:]
    notes += [
        f"{part.label}: {part.definition}"
        for part in dict.fromkeys(inner)
        if _needs_defining(part) and part.recipe[0] != "shift"
    ]
    if rule.reads_board:
        notes.append("It reads the board, so what it accepts depends on the other squares.")
    for k, accepted in examples(rule, top).items():
        why = rule.why(k)
        notes.append(f"{k} would {'fit' if accepted else 'not fit'}{why and ': '}{why}.")
    warnings = slip_warnings(rule, position.rule_name(number))
    return Report(title_of(position, number), (), tuple(notes), tuple(warnings))


def examples(rule: Rule, top: int) -> dict[int, bool]:
    """A number that it accepts and one that it refuses, if there are such, both above `top`.

    A bare function has no working to show, and may not be meant for larger numbers at all.
    """
    if rule.reads_board or not (rule.recipe or rule.body.meaning or rule.own_why):
        return {}
    accepted: list[int] = []
    refused: list[int] = []
    for k in range(top + 1, top + (_REACH if rule.recipe else _USERS_REACH)):
        answer = rule.test(k, brief=True)
        if answer.problem or (refused and len(accepted) > _PASSED_OVER):
            break
        (accepted if answer.value else refused).append(k)
    found = dict.fromkeys(accepted[: _PASSED_OVER + 1][-1:], True)
    # One that "lies between" two members must not lie next to a member on the grid.
    later = [k for k in refused if accepted and k > max(accepted[:2])]
    # An odd one makes the better lesson: 21 for a prime, rather than 18.
    return found | dict.fromkeys(([k for k in later if k % 2] or later or refused)[:1], False)
