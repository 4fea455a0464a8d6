"""Alterations that work modulo n."""

from quetwidgets.formulas.alterations.families import argument
from quetwidgets.formulas.alterations.record import ABS_M, AlterationRecord
from quetwidgets.formulas.clauses import operand
from quetwidgets.formulas.terms import M, make
from quetwidgets.words import show, superscript


def power_mod(exponent: int, n: int) -> AlterationRecord:
    """
    >>> power_mod(3, 17).why(5)
    '5³ mod 17 = 6'
    """
    exponent, n = argument(exponent, "power_mod", 1), argument(n, "power_mod", 2)
    return AlterationRecord(
        "power_mod",
        f"m{superscript(exponent)} mod {n}",
        f"Raise it to the power {exponent}, and take the remainder modulo {n}.",
        make("mod", make("^", M, exponent), n),
        lambda m, value: f"{operand(m)}{superscript(exponent)} mod {n} = {value}",
        arguments=(exponent, n),
    )


def exponential_mod(base: int, n: int) -> AlterationRecord:
    base, n = argument(base, "exponential_mod", 2), argument(n, "exponential_mod", 2)
    return AlterationRecord(
        "exponential_mod",
        f"{base}^|m| mod {n}",
        f"Raise {base} to the power |m|, and take the remainder modulo {n}.",
        make("mod", make("^", base, ABS_M), n),
        lambda m, value: f"{base}^{show(abs(m))} mod {n} = {value}",
        arguments=(base, n),
    )


def inverse_mod(n: int) -> AlterationRecord:
    """The inverse of m mod n. It has no value where m shares a factor with n."""
    n = argument(n, "inverse_mod", 2)
    return AlterationRecord(
        "inverse_mod",
        f"m⁻¹ mod {n}",
        f"Take its modular inverse: the number below {n} whose product with m is 1 modulo {n}.",
        make("inverse", M, n),
        lambda m, value: f"{operand(m)}·{value} mod {n} = 1, so {value}",
        arguments=(n,),
    )


def order_mod(n: int) -> AlterationRecord:
    """The order of m mod n. It has no value where m shares a factor with n."""
    n = argument(n, "order_mod", 2)
    return AlterationRecord(
        "order_mod",
        f"order of m mod {n}",
        f"Take its multiplicative order: the least exponent that takes m to 1 modulo {n}.",
        make("order", M, n),
        lambda m, value: f"the first power of {show(m)} that is 1 mod {n} has the exponent {value}",
        in_prose=True,
        arguments=(n,),
    )


FAMILIES = (power_mod, exponential_mod, inverse_mod, order_mod)
