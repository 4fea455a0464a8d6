"""Text as a term: which letter is the rule's number, and what the formula means in each game."""

from functools import lru_cache

from quetwidgets.errors import FormulaError
from quetwidgets.formulas.kinds import CHOICE, LIST, TRUTH, kind_of
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.operations import BOARD_READS
from quetwidgets.formulas.terms import LONGEST, K, Term, make


@lru_cache(maxsize=512)
def read(text: str, game: str | None) -> Term:
    term = parsed(text, game)
    if _letters(term) == {"a", "b"} and kind_of(term) == TRUTH and not term.uses("input"):
        raise term.fault(
            "This is about two numbers, a and b. For every two neighbors, put it in "
            "qw.pairwise(...). A number's own rule has one letter, k."
        )
    return with_input(term, game)


def parsed(text: str, game: str | None) -> Term:
    """Its letters mean nothing yet."""
    if len(text) > LONGEST:
        raise FormulaError(
            f"A formula can have at most {LONGEST} characters, and this has {len(text):,}.",
            place=(LONGEST, len(text)),
        )
    from quetwidgets.formulas.grammar import parse
    from quetwidgets.formulas.tokens import words_of

    if not (words := words_of(text, game)):
        raise FormulaError("The formula is empty. Write one such as 3m + 1.", place=(0, 0))
    term = parse(words)
    for part in term.walk():
        if part.op in "=≠" and part.value:
            raise part.fault("A congruence needs its modulus, as in k ≡ 3 (mod 4).")
    return _unmarked(term)


def _unmarked(term: Term) -> Term:
    value = None if term.op == "factorial" else term.value
    return Term(term.op, tuple(map(_unmarked, term.args)), value, term.place)


def _letters(term: Term) -> set[str]:
    return {letter.value for letter in term.free_letters()}


def with_input(term: Term, game: str | None) -> Term:
    """Make one of the letters the rule's number. Any others are those of a form."""
    letters = _letters(term)
    inputs = [letter for letter in "kmxn" if letter in letters]
    if kind_of(term) != TRUTH and letters - {*inputs[:1]} and not term.uses("input"):
        if game == "arranging" or (game is None and len(inputs) < 2 and "m" not in inputs):
            return _form(term)
    elif inputs:
        term = term.replaced(lambda part: _equation_as_form(part, inputs[0]))
    bound = {part.value for part in term.walk() if part.op in {"letter", "each"}}
    name = next(iter([*inputs, *(c for c in "knmx" if c not in bound)]), "k")
    term = _bound(term, name).replaced(
        lambda part: Term("input", (), name, part.place) if part.op == "input" else None
    )
    for stray in term.free_letters():
        if stray.value == "n":
            problem = f"The rule's number is {name} here, so what is n? The grid has a size."
            raise stray.fault(problem, name, "size")
        raise stray.fault(
            f"A rule has one letter for its number, and {stray.value} is not it.",
            *(inputs[:1] or ["m" if game == "alterations" else "k"]),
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


def _form(body: Term) -> Term:
    body = body.replaced(
        lambda part: Term("letter", (), part.value, part.place) if part.op == "input" else None
    )
    name = next((letter for letter in "knmx" if letter not in _letters(body)), "k")
    return make("form", Term("input", (), name), body, 0)


def is_listing(term: Term) -> bool:
    return kind_of(term) in (CHOICE, LIST) and not term.uses("input", *BOARD_READS)


def for_game(term: Term, game: str | None) -> Term:
    """In Arranging, what makes numbers stands for the numbers that it makes."""
    if game == "alterations":
        return term.args[0] if term.op == "listed" else term
    if is_listing(term):
        return make("listed", term)
    if game is None or kind_of(term) == TRUTH:
        return term
    text = write(term, TEXT)
    if term.uses(*BOARD_READS):
        raise term.fault(
            "This makes a number, but an Arranging rule says yes or no.", f"k = {text}"
        )
    if not term.uses("input"):
        return make("≡", K, *term.args) if term.op == "mod" else make("=", K, term)
    if term.op == "mod" and term.args[0].op == "input":
        raise term.fault("Say which remainder it should leave.", f"{text} = 0", f"{text} = 1")
    if term.op in {"prime", "fib"} and term.args[0].op != "input":
        inner, name = write(term.args[0], TEXT), "prime" if term.op == "prime" else "Fibonacci"
        raise term.fault(
            "This can be read in two ways.", f"{inner} is {name}", f"of the form {text}"
        )
    return _form(term)
