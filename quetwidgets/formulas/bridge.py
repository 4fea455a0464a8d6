"""What a Rule asks of formulas. It is the one module here that the layer of rules imports."""

from functools import lru_cache
from typing import Any

from quetwidgets.arithmetic.integers import as_integer
from quetwidgets.classes.number_class import joined
from quetwidgets.errors import FormulaError, RuleError
from quetwidgets.formulas.catalog import shown_term, term_of
from quetwidgets.formulas.kinds import TRUTH, kind_of
from quetwidgets.formulas.lambdas import recognized as recognized
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.paired import paired as paired
from quetwidgets.formulas.paired import share_of as share_of
from quetwidgets.formulas.terms import K, Term, make, number
from quetwidgets.formulas.text import for_game, read
from quetwidgets.rules.rule import Recipe, Rule, is_written
from quetwidgets.words import quote


def formula(text: Any) -> Rule:
    """The rule that is written as this text, or as a sympy object. Text is parsed, never run.

    >>> rule = formula("3m + 1")
    >>> rule(7), rule.why(7), rule.latex
    (22, '3·7 + 1 = 22', '3m + 1')
    """
    if not is_written(text):
        raise RuleError(f'A formula is text such as "3m + 1", or sympy\'s, not {quote(text)}.')
    return Rule(text)


def written(thing: Any, game: str | None) -> tuple[Meaning, str]:
    """What text or a sympy object means in a game, or outside any, and its label."""
    if isinstance(thing, Meaning):
        return _checked(for_game(thing.term, game), game) if game else thing, thing.text
    if not isinstance(thing, str):
        from quetwidgets.formulas.symbolic import from_sympy

        term = from_sympy(thing, game)
        return _checked(for_game(term, game), game), Meaning(term).text
    try:
        return _checked(for_game(read(thing, game), game), game), thing
    except FormulaError as error:
        error.text = thing
        raise


@lru_cache(maxsize=1024)
def _checked(term: Term, game: str | None) -> Meaning:
    for part in term.walk():
        if game == "arranging" and part.op in {"row_rule", "column_rule"}:
            raise part.fault("Only Alterations has crossing rules.")
        if game == "alterations" and part.op == "own":
            raise part.fault("Only an Arranging rule has a number of its own.", "m")
    return Meaning(term)


def game_of(meaning: Meaning) -> str | None:
    return "arranging" if meaning.kind == TRUTH and meaning.term.op != "listed" else None


@lru_cache(maxsize=1024)
def named(recipe: Recipe) -> Meaning | None:
    """The mathematics to show for a named rule."""
    term = shown_term(recipe)
    return Meaning(term) if term else None


def to_sympy(rule: Rule) -> Any:
    from quetwidgets.formulas import symbolic

    if rule._meaning:
        return symbolic.to_sympy(rule._meaning.term, rule._meaning.python)
    if not rule.recipe:
        raise RuleError(f"{rule.wants} is no formula, so sympy can't take it.")
    return symbolic.to_sympy(shown_term(rule.recipe) or term_of(rule.recipe))


def _operand(thing: Any, game: str) -> Term | None:
    if (m := as_integer(thing)) is not None and game == "alterations":
        return number(m)
    if is_written(thing):
        return written(thing, game)[0].term
    if not isinstance(thing, Rule):
        return None
    if thing._is_typed:
        return for_game(thing._meaning.term, game)
    return term_of(thing.recipe) if thing.recipe else None


def combined(op: str, *things: Any) -> Rule | None:
    return joined(op, *things) if op in {"and", "or"} else merged(op, *things)


def merged(op: str, *things: Any) -> Rule | None:
    """The formula that joins these by an operation; None if one is the user's own code."""
    game = "arranging" if op in {"and", "or", "not"} else "alterations"
    terms = [term for thing in things if (term := _operand(thing, game))]
    if len(terms) < len(things):
        return None
    if op in "+-" and kind_of(terms[0]) == TRUTH and terms[1].op == "number":
        # As for a class: the numbers that are so much more or less than those it accepts.
        inner = _spelled_out(terms[0])
        return Rule(Meaning(inner.of(make("-" if op == "+" else "+", _input(inner), terms[1]))))
    term = make(op, *map(_spelled_out, terms))
    return Rule(Meaning(term.of(_input(term))))


def _spelled_out(term: Term) -> Term:
    return make("in", K, *term.args) if term.op == "listed" else term


def _input(term: Term) -> Term:
    return next((part for part in term.walk() if part.op == "input"), K)
