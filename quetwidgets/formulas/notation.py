"""A term written as plain text, as LaTeX, or as words for a screen reader."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from quetwidgets.formulas.classes.index import class_of
from quetwidgets.formulas.exact import shown
from quetwidgets.formulas.kinds import operation_of
from quetwidgets.formulas.terms import Binding, Term, make, number
from quetwidgets.words import superscript

TEXT, LATEX, SPOKEN = range(3)
Written = tuple[str, Binding]
Filling = Callable[[Term], Written | None]
"""What to write in place of a part, if anything."""

_BRACKETS = ("({})", "({})", "open bracket {} close bracket")
_TALL = (r"\frac", r"\sum", r"\prod", r"\binom")
_SPECIAL = {"\\": r"\backslash ", "^": r"\^{}", "~": r"\~{}"} | {c: "\\" + c for c in "{}$&#_%"}
_COUNT = (
    "count{{{} in {}: {}}}",
    r"\operatorname{{count}}\{{{} \in {} : {}\}}",
    "the count of {} in {} for which {}",
)
_NEGATED = {
    "≡": ("#0 ≢ #1 (mod #2)", r"#0 \not\equiv #1\ (\mathrm{mod}\ #2)", "#0 is not #1 mod #2"),
    "divides": ("#0 does not divide #1", r"#0 \nmid #1", "#0 does not divide #1"),
    "in": ("#0 ∉ #1", r"#0 \notin #1", "#0 is not among #1"),
    "is": ("#0 is not #v", r"#0\text{ is not #v}", "#0 is not #v"),
}


def value_written(x: Any) -> Written:
    if isinstance(x, Sequence):
        items = [*map(shown, x[:9])]
        return "{" + ", ".join(items if len(x) < 9 else [*items[:7], "…"]) + "}", Binding.ATOM
    text = shown(x)
    return text, Binding.SIGN if text[0] == "−" or "/" in text else Binding.ATOM


def write(term: Term, style: int, python: bool = False, fill: Filling | None = None) -> str:
    """
    >>> from quetwidgets.formulas.terms import M, make
    >>> [write(make("^", make("+", M, 1), 2), style) for style in (TEXT, LATEX)]
    ['(m + 1)²', '(m + 1)^{2}']
    """
    return _Writer(style, python, fill).write(term)[0]


class _Writer:
    def __init__(self, style: int, python: bool, fill: Filling | None) -> None:
        self._style, self._python, self._fill = style, python, fill

    def _at(self, term: Term, level: Binding) -> str:
        text, own = self.write(term)
        # A Σ would take in whatever multiplies it from the right.
        is_open = level == Binding.SIGN and own < Binding.POWER and re.search(r"\\sum|\\prod", text)
        if own >= level and not is_open:
            return text
        if self._style == LATEX and any(tall in text for tall in _TALL):
            return rf"\left({text}\right)"
        return _BRACKETS[self._style].format(text)

    def write(self, term: Term) -> Written:
        if self._fill and (filled := self._fill(term)):
            return filled
        if term.op in {"number", "float"}:
            text = shown(term.value) if self._fill else str(term.value)
            text = text.replace("-", ("−", "-", "minus ")[self._style])
            return text, Binding.SIGN if str(term.value)[0] == "-" else Binding.ATOM
        if special := self._special(term):
            return special
        operation = operation_of(term, self._python)
        template = operation.writing[self._style]
        if term.op == "not" and term.args[0].op in _NEGATED:
            term = term.args[0]
            operation, template = operation_of(term, self._python), _NEGATED[term.op][self._style]
        # Speech has no brackets of its own to end a function's argument.
        loosest = Binding.POWER if self._style == SPOKEN and term.op != "choice" else Binding.IF
        needs = [*operation.needs, *[loosest] * len(term.args)]
        if self._style == LATEX:
            braced = [f"{{#{i}}}" in template for i in range(len(needs))]
            needs = [Binding.IF if b else level for b, level in zip(braced, needs, strict=True)]
        args = [self._at(arg, level) for arg, level in zip(term.args, needs, strict=False)]
        if operation.takes == "*":
            args = [", ".join(args)]
        if self._style == LATEX and any(tall in arg for arg in args for tall in _TALL):
            template = re.sub(
                r"([(|]|\\\{)(#0(?:, #1)?)([)|]|\\\})", r"\\left\1\2\\right\3", template
            )
        slots = {f"#{i}": arg for i, arg in enumerate(args)} | {"#v": self._value(term)}
        return re.sub(r"#\w", lambda slot: slots[slot[0]], template), operation.level

    def _value(self, term: Term) -> str:
        if term.op == "form":
            return ", ".join(sorted({letter.value for letter in term.args[1].free_letters()}))
        if term.op != "is":
            return str(term.value)
        words = re.sub(r"^an? (?!self)(\S+) number$", r"\1", class_of(term.value).words.predicate)
        words = re.sub(r"\bone (?=of order|ending|with)", "a number ", words)
        words = {"square": "a square", "cube": "a cube", "a prime": "prime"}.get(words, words)
        return "".join(_SPECIAL.get(c, c) for c in words) if self._style == LATEX else words

    def _special(self, term: Term) -> Written | None:
        """What a textbook writes otherwise than the template would."""
        style, (left, right) = self._style, [*term.args, term, term][:2]
        if term.op == "*" and not self._fill and style != SPOKEN:
            first, second = self._at(left, Binding.SIGN), self._at(right, Binding.PRODUCT)
            level = Binding.SIGN if first[0] in "-−" else Binding.PRODUCT
            joins = re.match(r"[a-z](?![a-z])|[(|φσ√]|\\(?!frac|text)", second)
            joins = None if first[-1] == second[0] else joins  # Nobody writes mm for m·m.
            if joins and style == LATEX and not re.search(r"\\(frac|sum|prod|,|pi$)", first):
                gap = "" if left.op == "number" else r"\," if first[-1] == ")" else " "
                return first + gap + second, level
            if joins and left.op == "number" and second[0] != "|":
                return first + second, level
            if style == TEXT and left.op in {"/", "sqrt"}:
                return f"({first})·{second}", Binding.PRODUCT
        if term.op == "choice" and term.args == (make("neg", right), right):
            return ("±", r"\pm ", "plus or minus ")[style] + self._at(
                right, Binding.ATOM
            ), Binding.SIGN
        if term.op in {"=", "in"} and right.op == "choice" and not self._special(right):
            subject, items = self._at(left, Binding.MOD), self.write(right)[0]
            return subject + (" ∈ ", r" \in ", " is ")[style] + items, Binding.RELATION
        if (
            term.op == "^"
            and style != LATEX
            and (not right.args or (self._fill and self._fill(right)))
        ):
            base, (exponent, _) = self._at(left, Binding.ATOM), self.write(right)
            if style == TEXT and re.fullmatch(r"\d{1,6}", exponent):
                return base + superscript(int(exponent)), Binding.POWER
            if style == SPOKEN and exponent in {"2", "3"}:
                return f"{base} {'squared' if exponent == '2' else 'cubed'}", Binding.POWER
        rises = term.op == "and" and {left.op, right.op} <= {"<", "≤"}
        if rises and left.args[1] == right.args[0] and style != SPOKEN:
            middle = self._at(right.args[0], Binding.MOD)
            return self.write(left)[0] + self.write(right)[0][len(middle) :], Binding.RELATION
        if term.op in {"sin", "cos", "tan", "sec", "ln"} and style == LATEX and not left.args:
            return rf"\{term.op}\,{self._at(left, Binding.ATOM)}", Binding.PRODUCT
        if term.op in "=≠" and right.op == "mod" and right.args[0].op == "number":
            # k = 3 mod 4 would be a congruence.
            sign = operation_of(term).writing[style][2:-2]
            return self._at(left, Binding.MOD) + sign + self._at(
                right, Binding.SUM
            ), Binding.RELATION
        if term.op == "row_at" and left.op == "number" and 1 <= left.value <= 26:
            row = f"row {chr(ord('A') + left.value - 1)}"
            return rf"\text{{{row}}}" if style == LATEX else row, Binding.ATOM
        match term:
            case Term("sum", (Term("each", (among, Term("if", (test, one, zero))), letter),)):
                if (one, zero) == (number(1), number(0)):
                    parts = letter, self._at(among, Binding.MOD), self.write(test)[0]
                    return _COUNT[style].format(*parts), Binding.ATOM
        if term.op in {"sum", "product"} and style == LATEX and len(term.args) == 1:
            return self._series(term.op, left)
        return None

    def _series(self, op: str, items: Term) -> Written | None:
        sign = r"\sum" if op == "sum" else r"\prod"
        if items.op == "primes" and len(items.args) == 1:
            return (
                rf"{sign}_{{p \,\mid\, {self._at(items.args[0], Binding.ATOM)}}} p",
                Binding.PRODUCT,
            )
        if operation_of(items, self._python).board:
            return rf"{sign}_{{x \,\in\, {self.write(items)[0]}}} x", Binding.PRODUCT
        if items.op != "each":
            return None
        over, body = items.args
        limits = rf"_{{{items.value} \in {self.write(over)[0]}}}"
        if over.op == "..":
            low, high = (self.write(end)[0] for end in over.args)
            limits = f"_{{{items.value}={low}}}^{{{high}}}"
        return f"{sign}{limits} {self._at(body, Binding.PRODUCT)}", Binding.SIGN
