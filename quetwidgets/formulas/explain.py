"""A formula's working for one number, as in "3·7 + 1 = 22", or its reason for a yes or no."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from quetwidgets.errors import Uncomputable, Undecided
from quetwidgets.formulas.classes.index import class_of
from quetwidgets.formulas.closures import Scope, closure
from quetwidgets.formulas.exact import shown
from quetwidgets.formulas.forms import form_of
from quetwidgets.formulas.kinds import LIST, MANY, NUMBER, TRUTH, kind_of, operation_of
from quetwidgets.formulas.notation import TEXT, Written, value_written, write
from quetwidgets.formulas.terms import Term, make
from quetwidgets.words import listing

# The operations that a middle step leaves standing: "φ(9) + 1 = 6 + 1 = 7".
_KEPT = {"+", "-", "±", "*", "/", "//", "^", "neg", "mod", "choice", "number", "float"}
_TURNED = {"<": ">", ">": "<", "≤": "≥", "≥": "≤"}
_VERDICTS = {
    "<": ("less than {}", "not less than {}"),
    ">": ("greater than {}", "not greater than {}"),
    "≤": ("at most {}", "greater than {}"),
    "≥": ("at least {}", "less than {}"),
    "=": ("{}", "not {}"),
    "≠": ("not {}", "{}"),
    "in": ("one of {}", "not one of {}"),
    "coprime": ("coprime to {}", "not coprime to {}"),
    "power_of": ("a power of {}", "not a power of {}"),
    "primitive_root": ("a primitive root mod {}", "not a primitive root mod {}"),
    "sympy.is_primitive_root": ("a primitive root mod {}", "not a primitive root mod {}"),
    "whole": ("an integer", "not an integer"),
}


class Working:
    def __init__(self, scope: Scope, python: bool) -> None:
        self._scope, self._python = scope, python

    def _value(self, term: Term) -> Any:
        return closure(term, self._python)(self._scope)

    def _kind(self, term: Term) -> str:
        return kind_of(term, self._python)

    def _result(self, term: Term) -> str:
        found = self._value(term)
        if not isinstance(found, Sequence):
            return shown(found)
        return listing([*map(shown, found)], "or") or "nothing"

    def filled(self, term: Term) -> str:
        def fill(part: Term) -> Written | None:
            operation = operation_of(part, self._python)
            known = part.op == "input" or (operation.board and operation.gives == LIST)
            if part.op == "letter" and part.value in (self._scope[3] or ()):
                known = True
            elif part.free_letters():
                return None
            return value_written(self._value(part)) if known else None

        return write(term, TEXT, self._python, fill)

    def _simplified(self, term: Term) -> str:
        def fill(part: Term) -> Written | None:
            if part.op in _KEPT or (
                part is term and part.args and self._kind(part.args[0]) == NUMBER
            ):
                return None
            return value_written(self._value(part)) if self._kind(part) != TRUTH else None

        return write(term, TEXT, self._python, fill)

    def steps(self, term: Term) -> str:
        """The term with its numbers put in, and worked out."""
        steps = [self.filled(term)]
        if term.op != "choice" and self._kind(term) not in MANY:
            with suppress(Uncomputable):  # A shortcut may reach what the middle step can't.
                steps.append(self._simplified(term))
        return " = ".join(dict.fromkeys([*steps, self._result(term)]))

    def of(self, term: Term) -> str:
        if term.op == "if":
            test, then, otherwise = term.args
            yes = self._value(test)
            plain = test.op == "is" and test.args[0].op == "input"
            lead = self.filled(test if yes else make("not", test)) if plain else self.reason(test)
            return f"{lead}, so {self.of(then if yes else otherwise)}"
        return self.reason(term) if self._kind(term) == TRUTH else self.steps(term)

    def reason(self, term: Term) -> str:
        """A true clause that settles the term, whichever way."""
        if term.op == "not":
            return self.reason(term.args[0])
        if term.op in {"and", "or"}:
            deciding, (left, right) = term.op == "or", term.args
            for side in term.args:
                with suppress(Undecided):
                    if bool(self._value(side)) == deciding:
                        return self.reason(side)
            return "; and ".join(dict.fromkeys([self.reason(left), self.reason(right)]))
        if term.op == "if" or self._kind(term) != TRUTH:
            return self.of(term)
        if term.op == "listed":
            return self.reason(make("in", Term("input", (), "k"), *term.args))
        yes = bool(self._value(term))
        if term.op in {"is", "sympy.isprime", "form", "≡", "divides"}:
            if any(self._kind(arg) in MANY for arg in term.args[: 1 if term.op == "form" else 3]):
                return self.filled(term if yes else make("not", term))
            return self._leading(
                term.args[:2] if term.op in {"≡", "divides"} else term.args[:1],
                self._finding(term, yes),
            )
        single = all(self._kind(arg) == NUMBER for arg in term.args)
        if term.op == "primitive_root" and single and self._value(make("coprime", *term.args)):
            order = self.steps(make("order", *term.args))
            return order if yes else f"{order}, not {self._result(make('phi', term.args[1]))}"
        return self._compared(term, yes)

    def _leading(self, parts: Sequence[Term], clause: str) -> str:
        worked = [steps for part in parts if " = " in (steps := self.steps(part))]
        return ", and ".join([*worked, clause])

    def _compared(self, term: Term, yes: bool) -> str:
        left, *others = term.args
        if term.op not in _VERDICTS:
            return f"{self.filled(term)} is {'true' if yes else 'false'}"
        if term.op in _TURNED and not left.uses("input") and others[0].uses("input"):
            return self._compared(make(_TURNED[term.op], others[0], left), yes)
        steps = self.steps(left)
        other = "".join(
            self._result(part) if self._kind(part) in MANY else self.steps(part) for part in others
        )
        if term.op in "=≠" and " = " in other:
            return (
                f"{steps}, and {other}"
                if " = " in steps
                else f"{other}{'' if yes == (term.op == '=') else f', not {steps}'}"
            )
        if " = " not in steps:
            return f"{steps} is {_VERDICTS[term.op][not yes].format(other)}"
        if term.op in "=≠" and yes == (term.op == "="):
            return steps
        joint = "," if term.op in "=≠" else ", which is"
        return f"{steps}{joint} {_VERDICTS[term.op][not yes].format(other)}"

    def _finding(self, term: Term, yes: bool) -> str:
        k = self._value(term.args[0])
        if term.op == "form":
            return self._form(term, k)
        if term.op == "≡":
            a, b, n = map(self._result, term.args)
            left, right = (self._result(make("mod", arg, term.args[2])) for arg in term.args[:2])
            if b == right:
                return f"{a} mod {n} = {left}" + ("" if yes else f", not {b}")
            return f"mod {n}, {a} leaves {left} and {b} leaves {right}"
        if term.op == "divides":
            d, m = map(self._result, term.args)
            return f"{d} divides {m}" if yes else f"{d} does not divide {m}"
        if getattr(k, "denominator", 0) != 1 and not yes:
            return f"{shown(k)} is not an integer"
        with suppress(Uncomputable):
            return class_of(term.value or ("prime",)).why(int(k), self._scope[1])
        return f"{shown(k)} is {'' if yes else 'not '}prime"

    def _form(self, term: Term, k: Any) -> str:
        form, body = form_of(term), term.args[1]
        point = form.witness(k, self._scope)
        if point is None:
            return f"{shown(k)} is not of the form {write(body, TEXT)}"
        inner = Working([*self._scope[:3], dict(zip(form.letters, point, strict=True))], False)
        return f"{shown(k)} = {inner.filled(body)}"
