"""Classes that rest on powers modulo n. No generated puzzle draws on them unasked."""

from collections.abc import Callable
from math import gcd

from quetwidgets.arithmetic.divisors import count_coprimes
from quetwidgets.arithmetic.integers import whole
from quetwidgets.arithmetic.modular import order_mod
from quetwidgets.formulas.classes.define import Examine, either
from quetwidgets.formulas.classes.families import LARGEST_MODULUS, member
from quetwidgets.formulas.classes.grammar import A_KIND_OF, A_NUMBER, noun
from quetwidgets.formulas.classes.record import RARE, ClassRecord, Finding, argument
from quetwidgets.formulas.terms import K, make
from quetwidgets.words import show, superscript


def _modulus(n: object, family: str) -> int:
    return whole(n, f"The n of {family}", 2, LARGEST_MODULUS)


def _has_order(due: int, n: int) -> Examine:
    def examine(k: int) -> Finding:
        if gcd(k, n) > 1:
            return False, f"{show(k)} and {n} share the factor {gcd(k, n)}, so no power is 1"
        order = order_mod(k, n)
        found = f"the first power of {show(k)} that is 1 mod {n} has the exponent {order}"
        return order == due, found if order == due else f"{found}, not {due}"

    return examine


def primitive_root(n: int) -> ClassRecord:
    """The numbers whose powers leave every remainder that is coprime to n, up to n = 10,000."""
    n = _modulus(n, "primitive_root(n)")
    definition = f"A number whose powers leave every remainder mod {n} that is coprime to {n}."
    examine, phrase = _has_order(count_coprimes(n), n), f"primitive root mod {n}"
    return member(
        ("primitive_root", n), examine, phrase, A_KIND_OF, definition, "residues", RARE * 2
    )


def with_order(order: int, n: int) -> ClassRecord:
    """The numbers with this multiplicative `order` modulo n, which is at most 10,000."""
    order, n = argument(order, "The order of with_order(order, n)", 1), _modulus(n, "with_order")
    definition = f"A number whose first power that is 1 mod {n} has the exponent {order}."
    recipe, phrase = ("with_order", order, n), f"of order {order} mod {n}"
    examine = _has_order(order, n)
    return member(
        recipe,
        examine,
        phrase,
        A_NUMBER,
        definition,
        "residues",
        RARE * 2,
        lambda: make("=", make("order", K, n), order),
    )


def power_mod(base: int, n: int) -> ClassRecord:
    """The numbers that equal some power of the `base` modulo n, which is at most 10,000."""
    base, n = argument(base, "The base of power_mod(base, n)", 2), _modulus(n, "power_mod")
    exponents, power = dict[int, int](), 1
    while power not in exponents:
        exponents[power], power = len(exponents), power * base % n

    def examine(k: int) -> Finding:
        r = k % n
        same = f"as {base}{superscript(exponents.get(r, 0))} does"
        start = f"{show(k)} leaves {r} when divided by {n},"
        return either(r in exponents, start, same, f"which no power of {base} does")

    definition = f"A number that leaves the same remainder mod {n} as some power of {base}."
    recipe, phrase = ("power_mod", base, n), f"power of {base} mod {n}"
    return member(recipe, examine, phrase, A_KIND_OF, definition, "residues", RARE * 2)


def inverse_of(a: int, n: int) -> ClassRecord:
    """The numbers whose product with a is 1 modulo n, which is at most 10,000."""
    a, n = argument(a, "The a of inverse_of(a, n)", 1), _modulus(n, "inverse_of")

    def examine(k: int) -> Finding:
        r = a * k % n
        return r == 1, f"{show(k)} times {a} leaves {r} when divided by {n}"

    definition = f"A number whose product with {a} leaves the remainder 1 when divided by {n}."
    recipe, phrase = ("inverse_of", a, n), f"inverse of {a} mod {n}"
    return member(recipe, examine, phrase, noun("an {}"), definition, "residues", RARE * 2)


MODULAR: tuple[Callable[..., ClassRecord], ...] = (
    primitive_root,
    with_order,
    power_mod,
    inverse_of,
)
SAMPLES = primitive_root(17), with_order(4, 17), power_mod(2, 17), inverse_of(3, 17)
