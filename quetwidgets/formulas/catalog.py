"""The named rules as terms, so that they can be typeset and combined without the parser."""

from collections.abc import Callable
from typing import Any

from quetwidgets.formulas.recipes import Recipe
from quetwidgets.formulas.terms import K, M, Term, make

_SIZE, _J = make("abs", M), make("letter", value="j")
_HARMONIC = make("harmonic", _SIZE)


def _plus(term: Term, k: int) -> Term:
    return make("-" if k < 0 else "+", term, abs(k))


def _half(k: int) -> Term:
    return make("ceil", make("/", M, k))


def _on_size(op: str) -> Term:
    return make(op, _SIZE)


def _with_m(op: str, line: Term) -> Term:
    return make("+", M, make(op, line))


_ALTERATIONS: dict[str, Term] = {
    "phi": _on_size("phi"),
    "divisor_count": _on_size("d"),
    "sigma": _on_size("sigma"),
    "radical": _on_size("rad"),
    "prime": _on_size("prime"),
    "prime_count": _on_size("pi"),
    "fibonacci": _on_size("fib"),
    "aliquot": make("-", _on_size("sigma"), _SIZE),
    "plus_divisor_count": make("+", M, _on_size("d")),
    "d_phi_minus_m": make("-", make("*", _on_size("d"), _on_size("phi")), M),
    "collatz": make(
        "if", make("is", M, value=("even",)), make("/", M, 2), _plus(make("*", 3, M), 1)
    ),
    "halve_or_double": make("choice", _half(2), make("*", 2, M)),
    "triangle": make("/", make("*", _SIZE, _plus(_SIZE, 1)), 2),
    "root": make("ceil", _on_size("sqrt")),
    "plus_3_or_square": make("if", make("is", M, value=("prime",)), _plus(M, 3), make("^", M, 2)),
    "fibonacci_over_prime": make("ceil", make("/", _on_size("fib"), _on_size("prime"))),
    "power_of_2_minus_m": make("-", make("^", 2, _SIZE), M),
    "harmonic_gap": make("-", make("numerator", _HARMONIC), make("denominator", _HARMONIC)),
    "secant": make("ceil", make("sec", M)),
    "plus_digit_sum": make("+", M, make("digit_sum", M)),
    "plus_row_count": _with_m("count", make("row")),
    "plus_column_count": _with_m("count", make("column")),
    "plus_neighbors": _with_m("sum", make("neighbors")),
    "plus_neighbor_primes": _with_m("sum", make("primes", make("neighbors"))),
    "column_1_divisors": make("d", make("product", make("column_at", 1))),
}
_FAMILIES: dict[str, Callable[..., Term]] = {
    "plus": lambda k: _plus(M, k),
    "times": lambda k: make("*", k, M),
    "linear": lambda a, b: _plus(make("*", a, M), b),
    "subtract_from": lambda k: make("-", k, M),
    "divided_by": _half,
    "power": lambda k: make("^", M, k),
    "plus_or_minus": lambda k: make("±", M, k),
    "power_mod": lambda e, n: make("mod", make("^", M, e), n),
    "exponential_mod": lambda b, n: make("mod", make("^", b, _SIZE), n),
    "inverse_mod": lambda n: make("inverse", M, n),
    "order_mod": lambda n: make("order", M, n),
}
# The classes whose labels are mathematics. The others have names, and are best shown by them.
_CLASSES: dict[str, Callable[..., Term]] = {
    "residue": lambda r, n: make("≡", K, r, n),
    "multiple_of": lambda d: make("divides", d, K),
    "coprime_to": lambda n: make("=", make("gcd", K, n), 1),
    "between": lambda a, b: make("and", make("≤", a, K), make("≤", K, b)),
    "at_least": lambda a: make("≥", K, a),
    "at_most": lambda b: make("≤", K, b),
    "power_of": lambda b: make("form", K, make("^", b, _J), 0),
    "with_order": lambda d, n: make("=", make("order", K, n), d),
}


def term_of(recipe: Recipe) -> Term:
    """A term with the values of this named rule."""
    name, *args = recipe
    if name == "labelled":
        return term_of(args[1])
    if not name.startswith("alter."):
        return make("is", K, value=recipe)
    name = name.removeprefix("alter.")
    return _FAMILIES[name](*args) if args else _ALTERATIONS.get(name) or make(name, M)


def shown_term(recipe: Recipe) -> Term | None:
    """The term to typeset for a named rule; None if its label is plain words."""
    name: str = recipe[0]
    args: list[Any] = [*recipe[1:]]
    if name in _CLASSES:
        return _CLASSES[name](*args)
    if name in {"and", "or", "not"}:
        parts = [part for part in map(shown_term, args) if part]
        return make(name, *parts) if len(parts) == len(args) and str(args).count("(") < 20 else None
    if name.startswith("alter.") and (args or name.removeprefix("alter.") in _ALTERATIONS):
        return term_of(recipe)
    return None
