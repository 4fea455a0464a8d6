"""Text as a term: which letter is the rule's number, and what the formula means in each game."""

from functools import lru_cache, partial

from quetwidgets.core.roles import ALTERS, TESTS
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.kinds import CHOICE, LIST, TRUTH, kind_of
from quetwidgets.formulas.meaning import Meaning
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import LETTERS, K, Term, Values, make


@lru_cache(maxsize=512)
def read(text: str, game: str | None, values: Values = ()) -> Term:
    from quetwidgets.formulas.reader.readings import read_text

    return read_text(text, game, partial(_finished, game), values)


def _finished(game: str | None, term: Term) -> tuple[Term, Meaning]:
    is_test = kind_of(term) == TRUTH
    if is_test and _letters(term) == {"a", "b"} and not term.uses("input"):
        raise term.fault(
            "This is about two numbers, a and b. For every two neighbors, put it in "
            "qw.pairwise(...). A number's own rule has one letter, k."
        )
    if is_test and game == ALTERS:
        raise term.fault("This says yes or no, but an alteration makes a number, as m + 1 does.")
    for form in (part for part in term.walk() if part.op == "form" and not part.free_letters()):
        for letter in _letters(form.args[1]) & _letters(term):
            raise term.fault(f"A form can say where its {letter} begins, as in {letter} ≥ 1.")
    named = with_input(term, game)
    if game == TESTS and not is_test and term.uses("input"):
        raise _no_test(named)
    return named, meaning_for(named, game)


def _letters(term: Term) -> set[str]:
    return {letter.value for letter in term.free_letters()}


def with_input(term: Term, game: str | None) -> Term:
    """Make one of the letters the rule's number. Any others are those of a form."""
    letters = _letters(term)
    for stray in term.walk():
        if stray.op == "letter" and stray.value not in LETTERS:
            offers = [] if letters & {*"kmnx"} else ["m" if game == ALTERS else "k"]
            raise stray.fault(f"Nothing says what {stray.value} is.", *offers)
    inputs = [letter for letter in "kmxn" if letter in letters]
    if kind_of(term) != TRUTH and letters - {*inputs[:1]} and not term.uses("input"):
        if game == TESTS or (game is None and len(inputs) < 2 and "m" not in inputs):
            return as_form(term)
    elif inputs:
        term = term.replaced(lambda part: _equation_as_form(part, inputs[0]))
    bound = {part.value for part in term.walk() if part.op in {"letter", "each"}}
    usual = "knmx" if game == TESTS or kind_of(term) == TRUTH else "mnkx"
    name = next(iter([*inputs, *(c for c in usual if c not in bound)]), "k")
    term = _bound(term, name).replaced(
        lambda part: Term("input", (), name, part.place) if part.op == "input" else None
    )
    for stray in term.free_letters():
        if stray.value == "n":
            problem = f"The rule's number is {name} here, so what is n? The grid has a size."
            raise stray.fault(problem, name, "size")
        raise stray.fault(
            f"A rule has one letter for its number, and {stray.value} is not it.",
            *(inputs[:1] or ["m" if game == ALTERS else "k"]),
        )
    return term


def _equation_as_form(part: Term, name: str) -> Term | None:
    """k = 2^j + 1 asks whether there is such a j."""
    if part.op == "each":
        return part
    for subject, body in (part.args, part.args[::-1]) if part.op == "=" else ():
        if _letters(subject) == {name} and _letters(body) and name not in _letters(body):
            return make("form", subject, body, 0)
    return None


def _bound(term: Term, name: str) -> Term:
    if term.op == "letter" and term.value == name:
        return Term("input", (), name, term.place)
    free = 1 if term.op == "form" or (term.op == "each" and term.value == name) else len(term.args)
    return term.with_args(*(_bound(arg, name) for arg in term.args[:free]), *term.args[free:])


def as_form(body: Term) -> Term:
    """The class of the numbers that this makes, as its letters run from 0 up."""
    body = body.replaced(
        lambda part: Term("letter", (), part.value, part.place) if part.op == "input" else None
    )
    name = next((letter for letter in "knmx" if letter not in _letters(body)), "k")
    return make("form", Term("input", (), name), body, 0)


def is_listing(term: Term) -> bool:
    return kind_of(term) in (CHOICE, LIST) and not term.uses("input", *BOARD_READS)


def _no_test(term: Term) -> FormulaError:
    problem = "This makes a number, but an Arranging rule says yes or no."
    is_likely = term.uses("digit_sum", *BOARD_READS) and not term.uses("if")
    return term.fault(problem, *([f"k = {write(term, TEXT)}"] if is_likely else []))


@lru_cache(maxsize=1024)
def meaning_for(term: Term, game: str | None) -> Meaning:
    for part in term.walk():
        if game == TESTS and part.op in {"row_rule", "column_rule"}:
            raise part.fault("Only Alterations has crossing rules.")
        if game == ALTERS and part.op == "own":
            raise part.fault("Only an Arranging rule has a number of its own.", "m")
    return Meaning(for_game(term, game))


def for_game(term: Term, game: str | None) -> Term:
    """In Arranging, what makes numbers stands for the numbers that it makes."""
    if game == ALTERS:
        return term.args[0] if term.op == "listed" else term
    if is_listing(term):
        return make("listed", term)
    if game is None or kind_of(term) == TRUTH:
        return term
    text = write(term, TEXT)
    if term.uses(*BOARD_READS):
        raise _no_test(term)
    if not term.uses("input"):
        return make("≡", K, *term.args) if term.op == "mod" else make("=", K, term)
    if term.op == "mod" and term.args[0].op == "input":
        raise term.fault("Say which remainder it should leave.", f"{text} = 0", f"{text} = 1")
    if term.op in {"prime", "fib"} and term.args[0].op != "input":
        inner, name = write(term.args[0], TEXT), "prime" if term.op == "prime" else "Fibonacci"
        raise term.fault(
            "This can be read in two ways.", f"{inner} is {name}", f"of the form {text}"
        )
    return as_form(term)
