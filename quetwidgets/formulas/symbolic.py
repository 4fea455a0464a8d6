"""Terms to and from sympy's objects. Neither way goes through text.

Where the two differ, as on a sum that runs backwards, the translation spells out both cases.
"""

from collections.abc import Callable
from functools import reduce
from itertools import cycle
from typing import Any

import sympy
from sympy import S

from quetwidgets.arithmetic.divisors import count_coprimes
from quetwidgets.errors import FormulaError
from quetwidgets.formulas.floats import constant
from quetwidgets.formulas.function_record import FunctionRecord
from quetwidgets.formulas.functions import FUNCTIONS
from quetwidgets.formulas.kinds import CHOICE, TRUTH, kind_of, operation_of
from quetwidgets.formulas.notation import TEXT, write
from quetwidgets.formulas.operations import OPERATIONS
from quetwidgets.formulas.python import CALLS
from quetwidgets.formulas.terms import DEEPEST, LETTERS, MOST_PARTS, K, Term, make, number
from quetwidgets.formulas.text import with_input

# Those that mean the same on both sides, by their names in sympy.
_SAME = {
    "abs": "Abs",
    "floor": "floor",
    "ceil": "ceiling",
    "sign": "sign",
    "ln": "log",
    "sin": "sin",
    "cos": "cos",
    "tan": "tan",
    "sec": "sec",
    "max": "Max",
    "min": "Min",
    "not": "Not",
    "=": "Equality",
    "≠": "Unequality",
    "<": "StrictLessThan",
    ">": "StrictGreaterThan",
    "≤": "LessThan",
    "≥": "GreaterThan",
}
_SHARED = [record for record in FUNCTIONS.values() if record.sympy]
_FOLDED = {"Add": "+", "Mul": "*", "And": "and", "Or": "or"}
_BY_NAME = {name: op for op, name in _SAME.items()} | {f.sympy: f.name for f in _SHARED}
_INTEGER = sympy.Dummy(integer=True)
_TESTS = {"prime": "prime", "even": "even", "odd": "odd", "composite": "composite"}


def from_sympy(thing: Any, game: str | None) -> Term:
    level, count = [thing], 0
    for _ in range(DEEPEST):
        count += len(level := [arg for part in level for arg in getattr(part, "args", ())])
        if count > MOST_PARTS:
            break
    if level:
        raise FormulaError(f"A formula can be {DEEPEST} deep, and have {MOST_PARTS:,} parts.")
    if isinstance(thing, sympy.Set):
        if game == "alterations" or thing.free_symbols:
            return with_input(_Reader(thing).term(thing), game)
        return _Reader(thing).member(K, thing)
    if isinstance(thing, sympy.Lambda):
        if len(thing.variables) != 1 or thing.free_symbols:
            raise FormulaError("A sympy Lambda that serves as a rule has just one symbol.")
        thing = thing.expr
    return with_input(_Reader(thing).term(thing), game)


def _fold(op: str, terms: list[Term]) -> Term:
    return reduce(lambda a, b: make(op, a, b), terms)


def _known(x: Any) -> Any:
    """The expression with its symbols marked as integers, for sympy to reason about."""
    plain = (symbol for symbol in x.free_symbols if symbol.is_integer is None)
    return x.xreplace({s: sympy.Dummy(**s.assumptions0 | {"integer": True}) for s in plain})


def _is_whole(term: Term, x: Any) -> bool:
    """Whether a term, which is x in sympy, is an integer, but for a power's negative exponent."""

    def is_plain(part: Term) -> bool:
        if part.op in {"floor", "ceil", "//", "sign"}:
            return True
        if part.op in {"/", "sqrt", "root", "ln", "log", "sin", "cos", "tan", "sec", "harmonic"}:
            return False
        return all(map(is_plain, part.args[1:] if part.op == "if" else part.args))

    return is_plain(term) or bool(_known(x).is_integer)


def _domain(x: Any) -> str | None:
    """How the argument of a root, logarithm or reciprocal must compare with 0, if it may not."""
    is_log = isinstance(x, sympy.log)
    if not (is_log or (x.is_Pow and x.exp.is_Rational)):
        return None
    base, divides = _known(x.args[0]), is_log or x.exp < 0
    if is_log or not x.exp.is_integer:
        holds = base.is_positive if divides else base.is_nonnegative
        return None if holds else ">" if divides else "≥"
    return "≠" if divides and base.is_zero is not False else None


def _summands(x: Any) -> list[Any]:
    """The parts of which any one, by not being real, keeps the whole from being real."""
    parts = []
    for summand in sympy.Add.make_args(x):
        rest = summand.as_coeff_Mul()[1]
        parts += [f for f in rest.args if _domain(f) == "≠"] if rest.is_Mul else [rest]
    return parts


class _Reader:
    def __init__(self, whole: Any) -> None:
        symbols = sorted(whole.atoms(sympy.Symbol), key=str)
        if len(symbols) > len(LETTERS):
            raise FormulaError(f"A formula can have at most {len(LETTERS)} symbols.")
        self._letters: dict[Any, str] = {}
        # A lone symbol is the rule's number, whatever its name.
        for symbol in sorted(
            symbols, key=lambda s: (s.name not in [*LETTERS], s not in whole.free_symbols)
        ):
            lone = whole.free_symbols == {symbol} and symbol.name not in [*"mknx"]
            free = [c for c in LETTERS if c not in self._letters.values()]
            wishes = ["x", symbol.name] if lone else [symbol.name]
            self._letters[symbol] = next((c for c in wishes if c in free), free[-1])

    def term(self, x: Any) -> Term:
        name = type(x).__name__
        if isinstance(x, sympy.core.function.AppliedUndef):
            raise FormulaError(f"Nothing says what the function {name} is.")
        if x.is_Symbol:
            return make("letter", value=self._letters[x])
        if x.is_Rational:
            return number(int(x)) if x.q == 1 else make("/", int(x.p), int(x.q))
        if x.is_Float:
            raise FormulaError("A float is not exact. Write sympy.Rational(1, 2), or m / 2.")
        if x.is_Add:
            first, *rest = x.as_ordered_terms(order="lex") if len(x.args) < 30 else x.args
            total = self.term(first)
            for part in rest:
                minus = part.could_extract_minus_sign()
                total = make("-" if minus else "+", total, self.term(-part if minus else part))
            return total
        if x.is_Mul or x.is_Pow:
            return self._product(x)
        if name == "Piecewise":
            *cases, (last, always) = x.args
            if always != S.true:
                raise FormulaError("A Piecewise needs a last case for all else: (..., True).")
            found = self.term(last)
            for value, test in reversed(cases):
                found = make("if", self.term(test), self.term(value), found)
            return found
        if name in {"Sum", "Product"} and len(x.limits) == 1:
            return self._gathered(name.lower(), x.function, *x.limits[0])
        if name == "Contains":
            return self._if_real(x.args[0], self.member(self.term(x.args[0]), x.args[1], x.args[0]))
        if name in {"Equality", "Unequality"}:
            return self._equation(x)
        if name == "AppliedPredicate" and str(x.function.name) in _TESTS:
            test = make("is", self.term(x.arguments[0]), value=(str(x.function.name),))
            return self._if_real(x.arguments[0], test)
        if name == "divisor_sigma" and x.args[1:] in ((0,), (1,)):
            return make("sigma" if x.args[1] else "d", self._whole(x.args[0]))
        if name == "Mod":
            return self._remainder(*x.args)
        if name == "Abs" and any(_domain(part) in {">", "≥"} for part in _summands(x.args[0])):
            raise FormulaError(f"{x} may be the size of a complex number. Put Abs inside the root.")
        op = "choice" if name == "FiniteSet" else _FOLDED.get(name) or _BY_NAME.get(name)
        if op is None:
            raise FormulaError(f"A formula has nothing like sympy's {name}. Use a lambda for it.")
        takes_integers = op in OPERATIONS and "i" in OPERATIONS[op].takes
        args = [*map(self._whole if takes_integers else self.term, x.args)]
        return _fold(op, args) if name in _FOLDED else make(op, *args)

    def _whole(self, x: Any) -> Term:
        if not _is_whole(term := self.term(x), x):
            raise FormulaError(f"An integer is due where sympy has {x}. Round it with floor(...).")
        return term

    def _gathered(self, op: str, body: Any, symbol: Any, low: Any, high: Any) -> Term:
        """A sum or product. To sympy, limits the wrong way round take away the terms between."""

        def over(first: Any, last: Any) -> Term:
            span = make("..", self._whole(first), self._whole(last))
            return make(op, make("each", span, self.term(body), value=self._letters[symbol]))

        if _known(high + 1 - low).is_nonnegative:
            return over(low, high)
        between = over(high + 1, low - 1)
        backward = make("neg", between) if op == "sum" else make("/", 1, between)
        return make("if", make("≥", self.term(high), self.term(low)), over(low, high), backward)

    def _remainder(self, a: Any, n: Any, is_signed: bool = True) -> Term:
        """sympy's Mod, which has the sign of the modulus, and takes no power for an inverse."""
        top, bottom = self.term(a), self.term(n)
        spelled = make("-", top, make("*", bottom, make("//", top, bottom)))
        if is_signed and not _known(n).is_nonnegative:
            return spelled
        if top.op == "^" and not _known(a.exp).is_nonnegative:
            return make("if", make("≥", top.args[1], 0), make("mod", top, bottom), spelled)
        return make("mod", top, bottom)

    def _equation(self, x: Any) -> Term:
        left, right = x.args
        divides = isinstance(left, sympy.Mod) and right == 0
        first = self._remainder(left.args[0], left.args[1], False) if divides else self.term(left)
        holds = isinstance(x, sympy.Equality)
        test = make("=" if holds else "≠", first, self.term(right))
        return self._if_real(left - right, test, otherwise=not holds)

    def _if_real(self, x: Any, test: Term, otherwise: bool = False) -> Term:
        """The test, with sympy's yes or no at 1/0 or √-1, where a formula has no value."""
        flaws = [part for part in _summands(x) if _domain(part) is not None]
        if len(flaws) != 1:  # Two might cancel.
            return test
        real = make(_domain(flaws[0]) or "", self.term(flaws[0].args[0]), 0)
        return make("or", make("not", real), test) if otherwise else make("and", real, test)

    def _power(self, base: Any, exponent: Any) -> Term:
        """The power as sympy means it, where not even a negative number's cube root is real."""
        term = self.term(base)
        if exponent in (1, S.Half):
            return term if exponent == 1 else make("sqrt", term)
        power = make("^", term, self.term(exponent))
        is_alike = exponent.is_Rational and exponent.q % 2 == 0
        if is_alike or _known(base).is_nonnegative or _is_whole(power.args[1], exponent):
            return power
        root = make("^", make("sqrt", term), self.term(2 * exponent))
        return (
            root if exponent.is_Rational else make("if", make("whole", power.args[1]), power, root)
        )

    def _product(self, x: Any) -> Term:
        above, below, negative = [], [], False
        for factor in sympy.Mul.make_args(x):
            base, exponent = factor.args if factor.is_Pow else (factor, S.One)
            if factor.is_Rational:
                negative ^= bool(factor < 0)
                if abs(factor.p) != 1:
                    above.append(number(abs(int(factor.p))))
                if factor.q != 1:
                    below.append(number(int(factor.q)))
                continue
            under = exponent.is_Rational and exponent < 0
            term = self._power(base, -exponent if under else exponent)
            (below if under else above).append(term)
        found = _fold("*", above or [number(1)])
        found = make("/", found, _fold("*", below)) if below else found
        return make("neg", found) if negative else found

    def member(self, k: Term, x: Any, subject: Any = _INTEGER) -> Term:
        """Whether k, which is `subject` in sympy, is in a set."""
        whole = [] if _known(subject).is_integer else [make("whole", k)]
        if x in (S.Reals, S.UniversalSet) or (x is S.Rationals and _known(subject).is_rational):
            return make("=", k, k)
        if x is S.EmptySet:
            return make("≠", k, k)
        is_root = subject.is_Pow and subject.exp.is_Rational and subject.exp > 0
        if x is S.Integers or (x is S.Rationals and is_root and _known(subject.base).is_integer):
            return make("whole", k)
        if x in (S.Naturals, S.Naturals0):
            return _fold("and", [*whole, make("≥", k, int(x.inf))])
        match type(x).__name__:
            case "FiniteSet":
                return (
                    make("listed", self.term(x))
                    if k is K and not x.free_symbols
                    else make("in", k, self.term(x))
                )
            case "Interval":
                low, high = ("<" if is_open else "≤" for is_open in (x.left_open, x.right_open))
                tests = [] if x.start.is_infinite else [make(low, self.term(x.start), k)]
                tests += [] if x.end.is_infinite else [make(high, k, self.term(x.end))]
                return _fold("and", tests or [make("=", k, k)])
            case "Range" if not x.free_symbols:
                if x.is_empty:
                    return self.member(k, S.EmptySet)
                tests = [*whole, self.member(k, sympy.Interval(x.inf, x.sup), subject)]
                if abs(x.step) != 1:
                    start = x.inf if x.inf.is_finite else x.sup
                    tests.append(make("≡", k, int(start % abs(x.step)), int(abs(x.step))))
                return _fold("and", tests)
            case "Union" | "Intersection" as kind:
                parts = [self._within(k, part, subject) for part in x.args]
                return _fold("or" if kind == "Union" else "and", parts)
            case "Complement":
                inside, outside = (self._within(k, part, subject) for part in x.args)
                return make("and", inside, make("not", outside))
            case "ConditionSet" if _known(subject).is_integer or x.base_set.is_subset(S.Integers):
                letter = make("letter", value=self._letters[x.sym])
                test = self.term(x.condition).replaced(lambda part: k if part == letter else None)
                return make("and", self._within(k, x.base_set, subject), test)
            case "ImageSet" if len(x.base_sets) == 1 and not x.free_symbols:
                body, base = self.term(x.lamda.expr), x.base_sets[0]
                if base in (S.Naturals, S.Naturals0):
                    return make("form", k, body, int(base.inf))
                if base is S.Integers:
                    turned = self.term(x.lamda(-x.lamda.variables[0]))
                    return make("or", make("form", k, body, 0), make("form", k, turned, 1))
        raise FormulaError(f"A formula has nothing like this {type(x).__name__}. Use a lambda.")

    def _within(self, k: Term, x: Any, subject: Any) -> Term:
        found = self.member(k, x, subject)
        return make("in", k, *found.args) if found.op == "listed" else found


def _unworked(name: str) -> Callable[..., Any]:
    """sympy's function, left standing on a large constant, which might take any time."""

    def call(*args: Any) -> Any:
        is_small = all(x.is_Rational and abs(x) <= 1000 for x in args)
        return getattr(sympy, name)(*args, evaluate=is_small or not all(x.is_number for x in args))

    return call


def _of_record(record: FunctionRecord) -> Callable[..., Any]:
    call = _unworked(record.sympy)
    return (lambda x: call(abs(x))) if record.of_factors else call


def _real_power(base: Any, exponent: Any) -> Any:
    """The power as a formula means it, where an odd root of a negative number is negative."""
    if _known(base).is_nonnegative or (exponent.is_Rational and exponent.q % 2 == 0):
        return base**exponent
    if not exponent.is_Rational:
        raise FormulaError(f"sympy reads ({base})^({exponent}) differently for a negative base.")
    return (sympy.sign(base) if exponent.p % 2 else 1) * abs(base) ** exponent


def _power_mod(term: Term, power: Any, n: Any) -> Any:
    """A power mod n. A negative exponent takes the inverse here, so it is reduced mod φ(n)."""
    parts = [*term.args[0].args, term.args[1]]
    base, exponent, _ = twins = [*map(to_sympy, parts)]
    usual = _TO_SYMPY["mod"](power, n)
    if _known(exponent).is_nonnegative:
        return usual
    if not all(_known(x).is_integer for x in twins):
        raise FormulaError(f"sympy has nothing like {write(term, TEXT)}.")
    reduced = sympy.Mod(exponent, count_coprimes(int(n)) if n.is_Integer else sympy.totient(abs(n)))
    inverse = sympy.Mod(sympy.Pow(base, reduced, evaluate=False), abs(n), evaluate=False)
    return sympy.Piecewise((usual, exponent >= 0), (inverse, True))


_TO_SYMPY: dict[str, Callable[..., Any]] = {
    **{op: getattr(sympy, name) for op, name in _SAME.items()},
    **{record.name: _of_record(record) for record in _SHARED},
    "legendre": sympy.legendre_symbol,  # It is quick for any constant.
    "and": sympy.And,
    "or": sympy.Or,
    "+": sympy.Add,
    "*": sympy.Mul,
    "sqrt": sympy.sqrt,
    "choice": sympy.FiniteSet,
    "log": sympy.log,
    "root": lambda x, n: _real_power(x, 1 / n),
    "d": lambda x: sympy.divisor_sigma(abs(x), 0),
    "-": lambda a, b: a - b,
    "neg": lambda a: -a,
    "/": lambda a, b: a / b,
    "//": lambda a, b: sympy.floor(a / b),
    "^": lambda a, b: sympy.Pow(
        a, b, evaluate=not b.is_number or (b.is_Rational and abs(b) <= 100 and not a.is_number)
    ),
    "±": lambda a, b: sympy.FiniteSet(a - b, a + b),
    "mod": lambda a, n: _unworked("Mod")(a, abs(n)),
    "≡": lambda a, b, n: sympy.Eq(sympy.Mod(a - b, n), 0),
    "divides": lambda d, m: sympy.Eq(sympy.Mod(m, d), 0) if d != 0 else sympy.Eq(m, 0),
    "whole": lambda x: sympy.Eq(x, sympy.floor(x)),
    "in": lambda x, items: sympy.Contains(x, items),
    "if": lambda test, a, b: sympy.Piecewise((a, test), (b, True)),
}


def to_sympy(term: Term, python: bool = False) -> Any:
    """An expression or a relation in a plain Symbol; for a bare list, a set."""
    op = CALLS[term.op].like if term.op in CALLS else term.op
    if op in {"number", "float"}:
        return (
            sympy.Integer(term.value)
            if op == "number"
            else sympy.Rational(constant(term.value).true)
        )
    if op in {"input", "letter"}:
        return sympy.Symbol(term.value)
    if op == "listed":
        return to_sympy(term.args[0])
    if op in {"sum", "product"} and term.args[0].op == "each" and term.args[0].args[0].op == "..":
        span, body = term.args[0].args
        low, high = map(to_sympy, span.args)
        gather, empty = (sympy.Sum, 0) if op == "sum" else (sympy.Product, 1)
        found = gather(to_sympy(body), (sympy.Symbol(term.args[0].value), low, high))
        if _known(high - low).is_nonnegative:
            return found
        return sympy.Piecewise((found, high >= low), (empty, True))
    if op == "sympy.isprime" or (op == "is" and term.value[0] in _TESTS):
        return getattr(sympy.Q, term.value[0] if term.value else "prime")(
            to_sympy(term.args[0], python)
        )
    kinds, takes = [kind_of(arg, python) for arg in term.args], operation_of(term, python).takes
    chooses = op not in {"in", "choice"} and CHOICE in kinds
    # Python takes a number for a yes or no, and the other way round.
    mixes = any(
        (kind == TRUTH) != (due == TRUTH) for kind, due in zip(kinds, cycle(takes)) if due != "?"
    )
    if op not in {*_TO_SYMPY, "form"} or chooses or mixes:
        raise FormulaError(f"sympy has nothing like {write(term, TEXT, python)}.")
    args = [to_sympy(arg, python) for arg in term.args]
    if op == "form":
        subject, body, least = args
        if not (letters := sorted(body.free_symbols, key=str)):
            return sympy.Eq(subject, body)
        base = {0: S.Naturals0, 1: S.Naturals}.get(least) or sympy.Range(least, S.Infinity)
        image = sympy.ImageSet(sympy.Lambda(tuple(letters), body), *[base] * len(letters))
        return sympy.Contains(subject, image, evaluate=False)
    try:
        return _applied(op, term, args, python)
    except (ZeroDivisionError, TypeError, ValueError) as error:
        raise FormulaError(f"sympy can't take {write(term, TEXT, python)}: {error}") from None


def _applied(op: str, term: Term, args: list[Any], python: bool) -> Any:
    if python:
        return sympy.Mod(*args) if op == "mod" else _TO_SYMPY[op](*args)
    if op == "mod" and term.args[0].op == "^":
        return _power_mod(term, *args)
    if op == "^" and not _is_whole(term.args[1], args[1]):
        return _real_power(*args)
    return _TO_SYMPY[op](*args)
