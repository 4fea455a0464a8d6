"""Alterations that work modulo n."""

from quetwidgets.formulas.alterations.families import argument
from quetwidgets.formulas.alterations.record import ABS_M, AlterationRecord
from quetwidgets.formulas.clauses import operand
from quetwidgets.formulas.terms import M, make
from quetwidgets.words import show, superscript


def power_mod(exponent: int, n: int) -> AlterationRecord:
    """Raise to the power `exponent`, and take the remainder modulo n."""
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
    """Raise the `base` to the power of m without its sign, and take the remainder modulo n."""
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
    """Take the inverse of m modulo n. There is none where m shares a factor with n."""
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
    """Take the multiplicative order of m modulo n. There is none where m shares a factor with n."""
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
