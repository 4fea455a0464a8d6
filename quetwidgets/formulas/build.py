"""The term for each rule of the grammar. What could be read in two ways is asked about."""

from fractions import Fraction
from typing import Any, NamedTuple

from lark import Token

from quetwidgets.errors import FormulaError, QuetError
from quetwidgets.formulas.classes.modular import power_mod
from quetwidgets.formulas.kinds import CHOICE, MANY, NUMBER, TRUTH, kind_of, operation_of
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.terms import Binding, Term, make, number
from quetwidgets.formulas.tokens import Word

_PAIRS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_TESTS = {"prime": ("prime",), "fib": ("fibonacci",), "factorial": ("factorial",)}
UNSAID = Term("input")
"""The subject of a bare "prime": the one before it, or else the rule's own number."""


class Piece(NamedTuple):
    """A term, and how it was written where that settles a doubt.

    `style` is "brackets", "list" (with commas), "implied" (as 2m), "bare" (as √m), "mod" (with
    the word), "%", "chain" (a comparison) or "power" (with ^ and plain digits).
    `subject` is what a following "or prime" or "< 9" speaks of.
    """

    term: Term
    style: str = ""
    subject: Term | None = None


def _text(term: Term) -> str:
    return write(
        term.replaced(lambda part: Term("input", (), "k") if part == UNSAID else None), TEXT
    )


def _factor(term: Term) -> str:
    return f"({_text(term)})" if operation_of(term).level < Binding.POWER else _text(term)


def _ask(term: Term, *readings: str) -> FormulaError:
    return term.fault("This can be read in two ways.", *readings)


def _placed(term: Term, first: Word, last: Word) -> Term:
    return Term(term.op, term.args, term.value, (first.place[0], last.place[1]))


def _test(term: Term) -> Term:
    """Where a yes or no is due, prime(k) asks whether k is prime."""
    if term.op in _TESTS and term.value is None:
        return make("is", *term.args, value=_TESTS[term.op], place=term.place)
    return term


def _is_constant(term: Term) -> bool:
    return not term.uses("letter", "input")


def _is_digits(term: Term) -> bool:
    """Whether a number was written with no brackets around it."""
    return bool(term.place and term.place[1] - term.place[0] == len(str(term.value)))


def _among(subject: Term, items: Term) -> Term:
    if items.op == "..":
        inside = _between(subject, *items.args)
        return make("and", make("whole", subject), inside) if subject.args else inside
    return make("in", subject, items if kind_of(items) in MANY else make("choice", items))


def _between(subject: Term, low: Term, high: Term) -> Term:
    return make("and", make("≤", low, subject), make("≤", subject, high))


def _least(letter: Word, sign: Word, start: Term, body: Term) -> Term:
    letters = {found.value for found in body.free_letters()}
    value = (
        -start.args[0].value if start.op == "neg" and start.args[0].op == "number" else start.value
    )
    if sign.value not in "≥>" or letters != {letter.value} or not isinstance(value, int):
        raise letter.fault("Say where the form's one letter starts, as in 2^j + 1, j ≥ 1.")
    return number(value + (sign.value == ">"))


def _call(name: Any, args: list[Term], word: Word) -> Term:
    place = word.place
    if isinstance(name, tuple):
        return make("is", *args, value=name, place=place)
    if name == "log" and len(args) == 1:
        bases = (base.format(_text(args[0])) for base in ("ln({})", "log({}, 10)", "log({}, 2)"))
        raise word.fault("A logarithm needs its base.", *bases)
    match name, args:
        case "cbrt", [x]:
            return make("root", x, 3, place=place)
        case "root", [x]:
            raise word.fault("Say which root.", f"sqrt({_text(x)})", f"root({_text(x)}, 3)")
        case "isqrt", [x]:
            return make("floor", make("sqrt", x), place=place)
        case "log2" | "log10", [x]:
            return make("log", x, int(name[3:]), place=place)
        case "pow", [x, exponent]:
            return make("^", x, exponent, place=place)
        case "pow", [x, exponent, n]:
            return make("mod", make("^", x, exponent), n, place=place)
        case "cbrt" | "isqrt" | "log2" | "log10" | "pow", _:
            raise word.fault(f"{name} can't take {len(args)} in its brackets.")
    return make(name, *args, place=place)


class Builder:
    """Lark calls the method of each rule's name with its parts. Terminals come as Words."""

    def __getattr__(self, name: str) -> Any:
        method = getattr(_Rules, name)

        def build(parts: list[Any]) -> Any:
            found = method(*[part.value if isinstance(part, Token) else part for part in parts])
            if isinstance(found, Piece):
                kind_of(found.term)
            return found

        return build


class _Rules:
    @staticmethod
    def leaf(word: Word) -> Piece:
        if word.kind == "LETTER":
            return Piece(make("letter", value=word.value, place=word.place))
        if word.kind != "NUMBER":
            total, line = word.value if word.kind == "TOTAL" else (None, word.value)
            read = make(line, place=word.place)
            return Piece(make(total, read) if total else read)
        if word.text[0] == "0" and word.text[1:2].isdigit():
            raise word.fault(
                "A number can't start with 0. Write a thousand as 1000, with no comma."
            )
        top, bottom = Fraction(word.text).as_integer_ratio()
        if bottom == 1:
            return Piece(make("number", value=top, place=word.place))
        return Piece(make("/", top, bottom, place=word.place), "brackets")

    @staticmethod
    def items(*parts: Any) -> list[Term]:
        return [parts[0].term] if len(parts) == 1 else [*parts[0], parts[2].term]

    options = items

    @staticmethod
    def bracketed(opener: Word, items: list[Term], closer: Word) -> Piece:
        if _PAIRS[opener.value] != closer.value:
            raise closer.fault(f"This {closer.text} does not match its {opener.text}.")
        if opener.value in "⌊⌈":
            term = make("floor" if opener.value == "⌊" else "ceil", *items)
        elif len(items) > 1:
            return Piece(
                _placed(make("choice", *items), opener, closer),
                "list" if opener.value == "(" else "",
            )
        elif opener.value == "[" and items[0].op == "/":
            raise _ask(items[0], f"floor({_text(items[0])})", f"({_text(items[0])})")
        else:
            term = items[0]
        return Piece(_placed(term, opener, closer), "brackets")

    @staticmethod
    def each(opener: Word, body: Piece, _: Word, letter: Word, *rest: Any) -> Piece:
        joint, items, closer = rest
        if joint.kind == "COMPARE" and joint.value != "=":
            raise joint.fault("Say what the letter runs through, as in j = 1..m.")
        term = make("each", items.term, body.term, value=letter.value)
        return Piece(_placed(term, opener, closer), "brackets")

    @staticmethod
    def absolute(opener: Word, inner: Piece, closer: Word) -> Piece:
        return Piece(_placed(make("abs", inner.term), opener, closer), "brackets")

    @staticmethod
    def one_of(word: Word, items: list[Term]) -> Piece:
        alone = len(items) == 1 and items[0].op == "choice"
        return Piece(make("choice", *(items[0].args if alone else items), place=word.place))

    @staticmethod
    def called(word: Word, *rest: Any) -> Piece:
        *below, given = rest
        if below and word.value not in {"order", "log"}:
            raise below[0].fault("Only ord and log take a number below.")
        args = [*given.term.args] if given.style == "list" else [given.term]
        term = _call(word.value, args + [number(low.value) for low in below], word)
        closed = given.style in {"brackets", "list"} or given.term.op not in {"number", "letter"}
        return Piece(
            make(term.op, *term.args, value=term.value, place=make("", term, given.term).place),
            "" if closed else "bare",
        )

    @staticmethod
    def followed(piece: Piece, word: Word) -> Piece:
        term = piece.term
        if word.value != "factorial":
            return Piece(make("^", term, word.value, place=word.place))
        if piece.style == "!":
            raise word.fault("There is no double factorial.", f"({_text(term)})!")
        if piece.style == "bare":
            inner = make("factorial", term.args[0])
            raise _ask(term, f"({_text(term)})!", _text(term.with_args(inner, *term.args[1:])))
        return Piece(make("factorial", term, value="!", place=word.place), "!")

    @staticmethod
    def raised(base: Piece, _: Word, exponent: Piece) -> Piece:
        term = make("^", base.term, exponent.term)
        if base.style == "bare":
            inner = make("^", base.term.args[0], exponent.term)
            other = _text(base.term.with_args(inner, *base.term.args[1:]))
            raise _ask(
                term, _text(term), f"{other.replace('√', 'sqrt(')})" if "√" in other else other
            )
        plain = exponent.term.op == "number" and not exponent.style
        return Piece(term, "power" if plain else "")

    @staticmethod
    def side_by_side(left: Piece, right: Piece) -> Piece:
        a, b = left.term, right.term
        term, last = make("*", a, b), left.subject or a
        assert a.place and b.place
        if "list" in (left.style, right.style):
            raise term.fault("Only a function takes numbers with commas, as gcd(m, 6) does.")
        first = b
        while first.op in {"^", "factorial"} and not right.style.endswith("brackets"):
            first = first.args[0]
        bare = first.op == "number" and first.place and first.place[0] == b.place[0]
        # Two powers may stand side by side, as in 2^i 3^j.
        if bare and _is_digits(first) and not (last.op == b.op == "^" and a.place[1] < b.place[0]):
            readings = [f"{_text(a)}*{_factor(b)}", _text(make("^", a, b))]
            raise term.fault("A sign is missing before this number.", *readings)
        touches = first.op == "letter" and right.style != "brackets" and a.place[1] == b.place[0]
        if left.style.endswith("power") and touches:
            base, exponent = last.args
            raise _ask(
                term, f"{_text(last)}*{_factor(b)}", _text(make("^", base, make("*", exponent, b)))
            )
        if left.style.endswith("bare"):
            inside = last.with_args(make("*", last.args[0], b), *last.args[1:])
            raise _ask(term, f"({_text(last)})*{_factor(b)}", _text(inside))
        return Piece(term, "implied" + right.style * (right.style in {"power", "bare"}), b)

    @staticmethod
    def sign(word: Word, piece: Piece) -> Piece:
        term = piece.term
        if word.value == "±":
            term = make("choice", make("neg", term), term, place=word.place)
        elif word.value == "-":
            term = make("neg", term, place=word.place)
        return Piece(term, "implied" if piece.style.startswith("implied") else "")

    @staticmethod
    def multiplied(left: Piece, word: Word, right: Piece) -> Piece:
        a, b = left.term, right.term
        if word.kind == "MOD":
            return Piece(make("mod", a, b), word.value)
        term = make(word.value, a, b)
        if word.kind == "OVER" and right.style.startswith("implied"):
            product = b.args[0] if b.op == "neg" else b
            first = make("neg", product.args[0]) if b.op == "neg" else product.args[0]
            apart = f"({_text(make(word.value, a, first))})*{_factor(product.args[-1])}"
            raise _ask(term, apart, _text(term))
        if left.style == "mod":
            n = make(word.value, a.args[1], b)
            raise _ask(term, _text(term), _text(make("mod", a.args[0], n)))
        return Piece(term)

    @staticmethod
    def added(left: Piece, word: Word, right: Piece) -> Piece:
        term = make(word.value, left.term, right.term)
        if right.style == "mod":
            x, n = right.term.args
            raise _ask(term, _text(make("mod", make(word.value, left.term, x), n)), _text(term))
        return Piece(term)

    @staticmethod
    def spanning(low: Piece, _: Word, high: Piece) -> Piece:
        return Piece(make("..", low.term, high.term))

    @staticmethod
    def compared(left: Piece, word: Word, right: Piece) -> Piece:
        chained = left.style == "chain"
        a, b, op = left.subject if chained and left.subject else left.term, right.term, word.value
        # Nobody who writes k = 3 mod 4 means k = 3.
        if right.style == "mod" and (
            op in "≡≢" or (op in "=≠" and a.op != "mod" and _is_constant(b))
        ):
            term = make("≡", a, *b.args)
            term = make("not", term) if op in "≢≠" else term
        else:
            # A congruence is held as an equation until its "(mod n)" comes.
            term = make({"≡": "=", "≢": "≠"}.get(op, op), a, b, value=op if op in "≡≢" else None)
        return Piece(make("and", left.term, term) if chained else term, "chain", b)

    @staticmethod
    def bare_comparison(word: Word, right: Piece) -> Piece:
        return _Rules.compared(Piece(UNSAID), word, right)

    @staticmethod
    def not_compared(left: Piece, _: Word, no: Word, word: Word, right: Piece) -> Piece:
        return _Rules.denied(no, _Rules.compared(left, word, right))

    @staticmethod
    def modulo(left: Piece, opener: Word, _: Word, n: Piece, closer: Word) -> Piece:
        term = left.term
        if left.style != "chain":
            return Piece(make("mod", term, n.term, place=closer.place))
        if term.op not in "=≠":
            raise opener.fault("(mod ...) goes with one ≡ or =, as in k ≡ 3 (mod 4).")
        congruence = make("≡", *term.args, n.term, place=closer.place)
        return Piece(congruence if term.op == "=" else make("not", congruence))

    @staticmethod
    def being(left: Piece, *rest: Any) -> Piece:
        right = rest[-1]
        if kind_of(right.term) in MANY:
            term = _among(left.term, right.term)
        else:
            term = _Rules.compared(left, Word("COMPARE", "=", rest[0].place), right).term
        return Piece(make("not", term) if len(rest) == 3 else term, "", left.term)

    @staticmethod
    def quality(*parts: Any) -> list[Any]:
        return [*parts]

    @staticmethod
    def about(*parts: Any) -> Piece:
        subject = parts[0].term if isinstance(parts[0], Piece) else UNSAID
        found = _quality(subject, *parts[-1])
        term = make(found.op, *found.args, value=found.value, place=parts[-1][0].place)
        denied = any(isinstance(part, Word) and part.kind == "NOT" for part in parts)
        return Piece(
            make("not", term) if denied else term, "", None if subject is UNSAID else subject
        )

    @staticmethod
    def denied(word: Word, piece: Piece) -> Piece:
        subject = None if piece.style == "chain" else piece.subject
        return Piece(make("not", _test(piece.term), place=word.place), "", subject)

    @staticmethod
    def joined(left: Piece, word: Word, right: Piece) -> Piece:
        a, b, joint = left.term, right.term, word.kind.lower()
        tests = TRUTH in (kind_of(a), kind_of(b)) or joint == "and"
        if not tests:
            return Piece(make("choice", *(a.args if a.op == "choice" else [a]), b))
        if joint == "or" and a.op == "=" and kind_of(b) == NUMBER and _is_constant(b):
            return Piece(a.with_args(a.args[0], make("choice", a.args[1], b)))
        subject = left.subject if left.style != "chain" else a.args[0] if a.op != "and" else None
        if subject and kind_of(subject) in (NUMBER, CHOICE) and kind_of(a) == TRUTH:
            b = b.replaced(lambda part: subject if part == UNSAID else None)
        else:
            subject = None
        later = right.subject if right.style != "chain" else None
        return Piece(make(joint, _test(a), _test(b)), "", later or subject)

    @staticmethod
    def case_first(then: Piece, _: Word, test: Piece, __: Word, otherwise: Piece) -> Piece:
        return Piece(make("if", _test(test.term), then.term, otherwise.term))

    @staticmethod
    def test_first(word: Word, test: Piece, _: Word, then: Piece, *rest: Any) -> Piece:
        return _Rules.case_first(then, word, test, *rest)

    @staticmethod
    def starting(piece: Piece, _: Word, letter: Word, sign: Word, start: Piece) -> Piece:
        term = piece.term
        subject, body = term.args if term.op == "=" else (UNSAID, term)
        return Piece(make("form", subject, body, _least(letter, sign, start.term, body)))


def _quality(subject: Term, word: Word, *rest: Any) -> Term:
    if word.kind == "CLASS":
        if len(rest) == 1:  # As in "an odd prime".
            return make("and", _quality(subject, word), _quality(subject, *rest[0]))
        if rest:
            back = {"+": "-", "-": "+", "±": "±"}[rest[0].value]
            subject = make(back, subject, _Rules.leaf(rest[1]).term)
        return (
            make("whole", subject)
            if word.value == "whole"
            else make("is", subject, value=word.value)
        )
    other = rest[0].term
    if word.kind in {"BETWEEN", "FROM"}:
        return _between(subject, other, rest[2].term)
    if word.kind == "FORM":
        least = _least(rest[2], rest[3], rest[4].term, other) if rest[1:] else number(0)
        return make("form", subject, other, least)
    modular = word.value == "power_of" and rest[0].style == "mod"
    if word.kind == "FAMILY" or modular:
        family, args = (power_mod, other.args) if modular else (word.value, (other,))
        if any(arg.op != "number" for arg in args):
            raise other.fault(f"A plain number is due after “{word.text}”.")
        try:
            recipe = family(*(arg.value for arg in args)).recipe
            return make("is", subject, value=recipe, place=other.place)
        except QuetError as error:
            raise other.fault(str(error)) from None
    match word.value:
        case "in":
            return _among(subject, other)
        case "∉":
            return make("not", _among(subject, other))
        case "multiple":
            return make("divides", other, subject)
        case "∤":
            return make("not", make("divides", subject, other))
    return make(word.value, subject, other)
