"""The functions of number theory, one record each.

Formulas, `qw.alter`, practice, the glossaries and sympy all read `FUNCTIONS`, so a new function is
one more entry here. function_record.py says what each field means.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from math import inf
from typing import Any

from quetwidgets.arithmetic import divisors, modular
from quetwidgets.arithmetic.divisors import all_divisors, prime_divisors, prime_factors
from quetwidgets.arithmetic.factors import LARGEST_COFACTOR, factored
from quetwidgets.arithmetic.integers import backwards, digits_of
from quetwidgets.arithmetic.primes import count_primes, nth_prime, prime_after, primes_up_to
from quetwidgets.arithmetic.series import harmonic, nth_fibonacci
from quetwidgets.errors import Uncomputable
from quetwidgets.formulas import exact
from quetwidgets.formulas.clauses import added, factoring
from quetwidgets.formulas.function_record import Domain, FunctionRecord, InCatalog, Mistake
from quetwidgets.formulas.reals import MOST_BITS, TOO_LARGE
from quetwidgets.formulas.terms import Binding, Term, check_length, make
from quetwidgets.words import counted, listing, show

# As powers of 10. Python can be set to refuse `str` on more than 640 digits.
DIGITS, PRIMALITY = 600, 24
_MOST_LISTED = 8
_AS_A_PRIME = "Did you take it for a prime?"
_ENDS = "Which are its smallest and its largest divisors?"
_TWICE = "Are the divisors that you counted all different?"
_PLACES = "Which number does the list begin with, and did you count each place?"


def _either_side(count: Term, question: str) -> list[Mistake]:
    """One question serves for one too many and one too few, so that it does not tell which."""
    return [(make("max", make("+", count, step), 0), question) for step in (1, -1)]


def _for_composite(m: Term, mistaken: Term, right: Term) -> Term:
    return make("if", make(">", make("d", m), 2), mistaken, right)


def _by_factors(m: int) -> str:
    powers = factored(m)
    return f"{m} = {powers}." if powers != str(m) else f"Only 1 and itself divide {m}."


def _by_digits(m: int) -> str:
    return f"Take {m} digit by digit: {', '.join(str(m))}."


def _by_pairs(m: int, then: str) -> str:
    pairs = [f"{d}·{m // d}" for d in all_divisors(m) if d * d <= m]
    return f"Divisors come in pairs: {m} = {' = '.join(pairs)}. {then} the different ones."


def _by_crossing_out(m: int) -> str:
    if m == 1:
        return "Does 1 share a prime with itself? Count the numbers up to 1 that do not."
    primes = listing(prime_divisors(m))
    return f"From 1 to {m}, cross out the multiples of {primes}, and count what is left."


def _phi_working(m: int, value: int) -> str:
    result = f"φ({show(abs(m))}) = {show(value)}"
    if value > _MOST_LISTED:
        return f"{factoring(m)}, so {result}"
    return f"{result}, counting {listing(k for k in range(1, abs(m) + 1) if math.gcd(k, m) == 1)}"


def _least_phi(m: int) -> int:
    """A bound below φ(m) that rises with m, by Rosser and Schoenfeld."""
    if m <= 2:
        return 0
    log_log = math.log(math.log(m))
    return int(m / Fraction(1.79 * log_log + 3 / log_log))


def _carmichael_parts(m: int) -> list[int]:
    """λ of each prime power in m. That is its φ, but half as much for 8, 16, 32 and so on."""
    powers = divisors.prime_powers(m)
    return [(p - 1) * p ** (e - 2 if p == 2 and e > 2 else e - 1) for p, e in powers]


def _carmichael_working(m: int, value: int) -> str:
    parts = _carmichael_parts(m)
    step = f"lcm({', '.join(map(show, parts))}) = " if 1 < len(parts) <= _MOST_LISTED else ""
    return f"{factoring(m)}, so λ({show(abs(m))}) = {step}{show(value)}"


def d_working(m: int, value: int) -> str:
    result = f"d({show(abs(m))}) = {show(value)}"
    if value > _MOST_LISTED:
        return f"{factoring(m)}, so {result}"
    return f"{result}, counting {listing(all_divisors(m))}"


def sigma_working(m: int, value: int) -> str:
    if abs(m) == 1:
        return "1 is its only divisor, so σ(1) = 1"
    if divisors.count_divisors(m) > _MOST_LISTED:
        return f"{factoring(m)}, so σ({show(abs(m))}) = {show(value)}"
    return f"σ({show(abs(m))}) = {added(all_divisors(m))} = {show(value)}"


def _pi_working(m: int, count: int) -> str:
    which = f" ({listing(primes_up_to(abs(m)))})" if 0 < count <= _MOST_LISTED else ""
    return f"{counted(count, 'prime')} up to {show(abs(m))}{which}"


def _is_vast_binomial(n: int, k: int) -> bool:
    """Whether C(n, k) is too large, by the bound C(n, k) ≥ (n/k)^k."""
    k = min(k, n - k)
    return k > 0 and k * ((n // k).bit_length() - 1) > MOST_BITS


def _binomial(n: int, k: int) -> int:
    if n < 0:
        return _binomial(k - n - 1, k) * (-1 if k % 2 else 1) if k >= 0 else 0
    if _is_vast_binomial(n, k):
        raise Uncomputable(TOO_LARGE)
    return math.comb(n, k) if k >= 0 else 0


def _few_divisors(m: int) -> list[int]:
    check_length(divisors.count_divisors(m))
    return all_divisors(m)


def _distinct_primes(numbers: Iterable[Any]) -> list[int]:
    return sorted({p for m in numbers for p in prime_divisors(exact.integer(m))})


_of_factors = partial(FunctionRecord, of_factors=True, reach=1000, method=_by_factors)

_RECORDS = (
    _of_factors(
        "phi",
        divisors.count_coprimes,
        spellings="φ;ϕ;totient;euler phi",
        writing=r"φ(#0);\varphi(#0);phi of #0",
        glossary="How many of the numbers from 1 to k share no prime with k.",
        catalog=InCatalog(
            "phi",
            "φ(|m|)",
            "Euler's totient phi: count the numbers from 1 to |m| that share no prime with m.",
            _phi_working,
            "A000010",
        ),
        sympy="totient",
        extent=lambda low: (_least_phi(exact.floor(max(low, 0))), inf),
        method=_by_crossing_out,
        said=("φ", "counts the numbers up to it that share no prime with it"),
        confused_with=("sigma", "d"),
        slips=lambda phi, m: [
            (_for_composite(m, make("-", make("abs", m), 1), phi), _AS_A_PRIME),
            (make("-", make("abs", m), phi), "Did you count those that share a prime with it?"),
            (
                _for_composite(m, make("+", make("-", make("abs", m), make("d", m)), 1), phi),
                "Can a number share a prime with it, and yet not divide it?",
            ),
            *_either_side(phi, "Which are the first and the last of the numbers that count?"),
        ],
    ),
    _of_factors(
        "carmichael",
        lambda m: math.lcm(*_carmichael_parts(m)),
        since=3,
        spellings="λ;lambda;carmichael lambda;reduced totient",
        writing=r"λ(#0);\lambda(#0);lambda of #0",
        glossary="The least j, from 1 up, for which each number coprime to k has a jth power "
        "that is 1 mod k.",
        catalog=InCatalog(
            "carmichael",
            "λ(|m|)",
            "Carmichael's lambda, the reduced totient: the least exponent that takes every "
            "number coprime to m to 1 modulo |m|.",
            _carmichael_working,
            "A002322",
        ),
        sympy="reduced_totient",
        extent=lambda low: (1, inf),
        method=lambda m: (
            f"{_by_factors(m)} Take φ of each prime power, but half of that for 8, 16, 32 and "
            "so on. Then take their lcm."
        ),
        said=("λ", "is the least exponent that takes all the coprime numbers to 1"),
        confused_with=("phi",),
        slips=lambda own, m: [(_for_composite(m, make("-", make("abs", m), 1), own), _AS_A_PRIME)],
    ),
    _of_factors(
        "d",
        divisors.count_divisors,
        spellings="τ;tau;divisor count;number of divisors",
        writing="d(#0);d(#0);the number of divisors of #0",
        glossary="How many positive divisors k has.",
        catalog=InCatalog(
            "divisor_count",
            "d(|m|)",
            "Count its positive divisors, written d or tau.",
            d_working,
            "A000005",
        ),
        calls={"sympy.divisor_count": None},
        extent=lambda low: (2 if low > 1 else 1, inf),
        method=lambda m: _by_pairs(m, "Count"),
        said=("d", "counts the divisors"),
        confused_with=("sigma", "phi"),
        slips=lambda d, m: [
            (make("-", d, 1), _ENDS),
            (make("max", make("-", d, 2), 0), _ENDS),
            (make("+", d, make("mod", d, 2)), _TWICE),  # Only a square has oddly many.
            (make("omega", m), "Did you count only the primes that divide it?"),
        ],
    ),
    _of_factors(
        "sigma",
        divisors.sum_divisors,
        spellings="σ;divisor sigma;sum of divisors",
        writing=r"σ(#0);\sigma(#0);sigma of #0",
        glossary="The sum of the positive divisors of k.",
        catalog=InCatalog(
            "sigma",
            "σ(|m|)",
            "Take the sum of its positive divisors, written sigma.",
            sigma_working,
            "A000203",
        ),
        sympy="divisor_sigma",
        extent=lambda low: (max(low, 1), inf),
        method=lambda m: _by_pairs(m, "Add"),
        said=("σ", "adds the divisors"),
        confused_with=("d", "phi"),
        slips=lambda sigma, m: [
            (make("-", sigma, make("abs", m)), _ENDS),
            (make("-", sigma, 1), _ENDS),
            (make("max", make("-", make("-", sigma, make("abs", m)), 1), 0), _ENDS),
        ],
    ),
    _of_factors(
        "rad",
        lambda m: math.prod(prime_divisors(m)),
        spellings="radical",
        writing=r"rad(#0);\operatorname{rad}(#0);the radical of #0",
        glossary="The product of the different primes that divide k.",
        catalog=InCatalog(
            "radical",
            "rad(|m|)",
            "Take the radical: multiply its prime factors, each once.",
            lambda m, value: f"{factoring(m)}, so its radical is {show(value)}",
            "A007947",
        ),
        extent=lambda low: (2 if low > 1 else 1, inf),
        said=("rad", "multiplies the different prime factors"),
        confused_with=("largest_prime_factor", "prime_factor_sum"),
    ),
    _of_factors(
        "mu",
        divisors.moebius,
        spellings="μ;mobius;moebius",
        writing=r"μ(#0);\mu(#0);mu of #0",
        glossary="0 if k has a repeated prime; else 1 or −1, as it has evenly or oddly many.",
        sympy="mobius",
        extent=lambda low: (-1, 1),
    ),
    _of_factors(
        "omega",
        lambda m: len(prime_divisors(m)),
        spellings="ω",
        writing=r"ω(#0);\omega(#0);omega of #0",
        glossary="How many different primes divide k.",
        sympy="primenu",
        extent=lambda low: (0, inf),
        said=("ω", "counts the different prime factors"),
        confused_with=("bigomega",),
    ),
    _of_factors(
        "bigomega",
        lambda m: len(prime_factors(m)),
        spellings="Ω",
        writing=r"Ω(#0);\Omega(#0);big omega of #0",
        glossary="How many primes k is the product of, counting repeats.",
        sympy="primeomega",
        extent=lambda low: (0, inf),
        said=("Ω", "counts the prime factors, with repeats"),
        confused_with=("omega",),
    ),
    _of_factors(
        "largest_prime_factor",
        lambda m: max(prime_divisors(m), default=1),
        catalog=InCatalog(
            "largest_prime_factor",
            "largest prime factor",
            "Take the largest prime that divides it; 1 stays 1.",
            lambda m, value: f"{factoring(m)}, so {show(value)}",
            "A006530",
        ),
        said=("the largest prime factor", "takes just one of them"),
        confused_with=("rad", "prime_factor_sum"),
    ),
    _of_factors(
        "prime_factor_sum",
        lambda m: sum(prime_factors(m)),
        catalog=InCatalog(
            "prime_factor_sum",
            "sum of prime factors",
            "Add its prime factors, each as often as it divides.",
            lambda m, value: (
                f"{factoring(m)}, and {added(prime_factors(m))} = {show(value)}"
                if len(prime_factors(m)) > 1
                else f"{factoring(m)}, so {show(value)}"
            ),
            "A001414",
        ),
        said=("the sum of the prime factors", "adds them, with repeats"),
        confused_with=("rad", "largest_prime_factor"),
        slips=lambda _, m: [
            (make("sum", make("primes", m)), "How often does each prime divide it?")
        ],
    ),
    _of_factors(
        "plus_a_prime_factor",
        lambda m: tuple(m + p for p in prime_divisors(m) or [1]),
        gives="c",
        catalog=InCatalog(
            "plus_a_prime_factor",
            "m + a prime factor",
            "Add any one prime that divides it: the player has the choice. To 1 and −1, add 1.",
            lambda m, values: (
                f"{factoring(m)}, and adding {listing((value - m for value in values), 'or', 4)} "
                f"gives {listing(values, 'or', 4)}"
            ),
        ),
    ),
    FunctionRecord(
        "divisors",
        _few_divisors,
        gives="l",
        writing=r"divisors(#0);\operatorname{divisors}(#0);the divisors of #0",
        reach=1000,
    ),
    FunctionRecord(
        "primes",
        _distinct_primes,
        takes="*",
        gives="l",
        spellings="prime divisors;primefactors",
        writing=r"primes(#0);\operatorname{primes}(#0);the prime divisors of #0",
        reach=1000,
    ),
    FunctionRecord(
        "gcd",
        exact.folding(lambda a, b: math.gcd(a, exact.integer(b)), 0),
        takes="*",
        spellings="hcf;gcf",
        writing=r"gcd(#0);\operatorname{gcd}(#0);the GCD of #0",
        calls={"math.gcd": None},
        extent=lambda low: (0, inf),
        said=("the gcd", "is the largest number that divides them all"),
        confused_with=("lcm",),
    ),
    FunctionRecord(
        "lcm",
        exact.folding(lambda a, b: exact.tidy(math.lcm(a, exact.integer(b))), 1),
        takes="*",
        writing=r"lcm(#0);\operatorname{lcm}(#0);the LCM of #0",
        calls={"math.lcm": lambda *numbers: sum(map(int.bit_length, numbers)) > 2 * MOST_BITS},
        said=("the lcm", "is the least number that they all divide"),
        confused_with=("gcd",),
    ),
    FunctionRecord(
        "pi",
        count_primes,
        takes="n",
        domain=Domain("a count of primes", 9),
        spellings="π;primepi;prime count",
        writing=r"π(#0);\pi(#0);the number of primes up to #0",
        glossary="How many primes are at most k.",
        catalog=InCatalog(
            "prime_count",
            "primes ≤ |m|",
            "Count the primes up to |m|, written π(|m|).",
            _pi_working,
            "A000720",
        ),
        sympy="primepi",
        calls={"sympy.primepi": lambda m: m > 10**9},
        rising=True,
        reach=100,
        method=lambda m: f"Write out the primes from 2 up to {m}, and count them.",
        said=("π", "counts the primes up to a number"),
        confused_with=("prime", "next_prime"),
        slips=lambda pi, _: _either_side(pi, "Which are the first and the last primes that count?"),
    ),
    FunctionRecord(
        "prime",
        nth_prime,
        domain=Domain("an nth prime", 5, least=1),
        spellings="nth prime",
        writing="prime(#0);p_{#0};prime number #0",
        catalog=InCatalog(
            "prime",
            "|m|th prime",
            "Take the |m|th prime, counting 2 as the first.",
            lambda m, value: f"prime number {abs(m)} is {value}",
            "A000040",
            in_prose=True,
        ),
        calls={"sympy.prime": lambda m: m > 10**6},
        rising=True,
        reach=25,
        method=lambda m: f"Write out the primes from 2 on, and stop at place {m}.",
        said=("the nth prime", "picks a prime by its place in the list"),
        confused_with=("pi", "next_prime"),
        slips=lambda _, m: [(make("prime", make("+", m, step)), _PLACES) for step in (1, -1)],
    ),
    FunctionRecord(
        "next_prime",
        lambda m: prime_after(abs(m)),
        domain=Domain("next prime", PRIMALITY),
        catalog=InCatalog(
            "next_prime",
            "next prime",
            "Go to the first prime greater than |m|.",
            lambda m, value: f"the first prime after {show(abs(m))} is {show(value)}",
            "A151800",
            in_prose=True,
        ),
        calls={"sympy.nextprime": lambda m: m > 10**150},
        extent=lambda low: (max(low, 1), inf),
        reach=200,
        method=lambda m: f"Try each number after {m}. Has it a divisor up to its square root?",
        said=("the next prime", "looks for the first prime after the number"),
        confused_with=("pi", "prime"),
    ),
    FunctionRecord(
        "fib",
        nth_fibonacci,
        domain=Domain("a Fibonacci number", 5),
        spellings="fibonacci",
        writing="fib(#0);F_{#0};Fibonacci number #0",
        catalog=InCatalog(
            "fibonacci",
            "|m|th Fibonacci",
            "Take the |m|th of the Fibonacci numbers 1, 1, 2, 3, 5, 8 and so on.",
            lambda m, value: f"Fibonacci number {abs(m)} is {show(value)}",
            "A000045",
        ),
        sympy="fibonacci",
        calls={"sympy.fibonacci": lambda m: 2 * abs(m) > 3 * MOST_BITS},
        rising=True,
        reach=20,
        method=lambda m: f"Begin 1, 1, go on by adding the last two, and stop at place {m}.",
        slips=lambda _, m: [(make("fib", make("+", m, step)), _PLACES) for step in (1, -1)],
    ),
    FunctionRecord(
        "harmonic",
        harmonic,
        domain=Domain("a harmonic number", 4, least=0),
        spellings="h",
        writing="H(#0);H_{#0};harmonic number #0",
        sympy="harmonic",
        rising=True,
        reach=6,
        method=lambda m: f"H({m}) = {' + '.join(['1', *(f'1/{k}' for k in range(2, m + 1))])}.",
    ),
    FunctionRecord(
        "factorial",
        math.factorial,
        domain=Domain("a factorial", 4, least=0),
        writing="#0!;#0!;#0 factorial",
        binding=(Binding.POWER, Binding.ATOM),
        sympy="factorial",
        calls=dict.fromkeys(
            ("math.factorial", "sympy.factorial"),
            lambda m: m > 1 and m * (m.bit_length() - 3) > MOST_BITS,
        ),
        rising=True,
    ),
    FunctionRecord(
        "binomial",
        _binomial,
        takes="ii",
        spellings="binom;comb;choose",
        writing=r"C(#0, #1);\binom{#0}{#1};#0 choose #1",
        sympy="binomial",
        calls={"math.comb": _is_vast_binomial},
    ),
    FunctionRecord(
        "order",
        modular.order_mod,
        takes="ii",
        spellings="ord;n order;multiplicative order",
        writing=r"ord(#0, #1);\operatorname{ord}_{#1}(#0);the order of #0 mod #1",
        glossary="The least j, from 1 up, for which k to the power j is 1 mod n.",
        calls={"sympy.n_order": lambda m, n: n > LARGEST_COFACTOR},
        reach=100,
        method=lambda m, n: (
            f"Keep multiplying by {m % n}, mod {n}, until you get 1. Which power is it?"
        ),
        slips=lambda order, _, n: [
            (make("phi", n), "Did you try each of the smaller exponents?"),
            *_either_side(order, "Can you write each power beside its exponent?"),
        ],
    ),
    FunctionRecord(
        "inverse",
        modular.inverse_mod,
        takes="ii",
        spellings="inv;mod inverse;modinv",
        writing=r"#0⁻¹ mod #1;#0^{-1} \bmod #1;the inverse of #0 mod #1",
        binding=(Binding.MOD, Binding.ATOM, Binding.POWER),
        glossary="The number whose product with k is 1 mod n.",
        calls={"sympy.mod_inverse": lambda m, n: modular.is_much_work(1, n)},
        reach=100,
        method=lambda m, n: f"Which multiple of {m % n} is among 1, {n + 1}, {2 * n + 1}, …?",
        slips=lambda _, m, n: [
            (make("mod", make("neg", m), n), "Did you add, where an inverse multiplies?")
        ],
    ),
    FunctionRecord(
        "legendre",
        modular.legendre,
        takes="ii",
        spellings="legendre symbol",
        writing=r"legendre(#0, #1);\left(\frac{#0}{#1}\right)_{L};"
        "the Legendre symbol of #0 over #1",
        glossary="0 if the prime n divides k; else 1 if k is a square mod n, or else −1.",
        sympy="legendre_symbol",
        calls={"sympy.legendre_symbol": lambda m, p: modular.is_much_work(p, p)},
        extent=lambda low: (-1, 1),
        reach=100,
    ),
    FunctionRecord(
        "digits",
        digits_of,
        gives="l",
        domain=Domain("a list of digits", DIGITS),
        writing=r"digits(#0);\operatorname{digits}(#0);the digits of #0",
        method=_by_digits,
    ),
    FunctionRecord(
        "digit_sum",
        lambda m: sum(digits_of(m)),
        domain=Domain("digit sum", DIGITS),
        catalog=InCatalog(
            "digit_sum",
            "digit sum",
            "Add up its digits.",
            lambda m, value: (
                f"{added(digits_of(m))} = {value}" if abs(m) > 9 else f"its digit is {value}"
            ),
            "A007953",
            in_prose=True,
        ),
        extent=lambda low: (0, inf),
        method=_by_digits,
        said=("the digit sum", "adds the digits as they are"),
        confused_with=("digit_squares",),
    ),
    FunctionRecord(
        "digit_squares",
        lambda m: sum(digit**2 for digit in digits_of(m)),
        domain=Domain("sum of digits²", DIGITS),
        catalog=InCatalog(
            "digit_squares",
            "sum of digits²",
            "Square each digit and add up, as in the test for a happy number.",
            lambda m, value: (
                f"{' + '.join(f'{digit}²' for digit in digits_of(m))} = {value}"
                if abs(m) < 10**8
                else f"the squares of its digits add up to {value}"
            ),
            "A003132",
        ),
        method=_by_digits,
        said=("the sum of the digits' squares", "squares each digit first"),
        confused_with=("digit_sum",),
    ),
    FunctionRecord(
        "reverse",
        backwards,
        domain=Domain("|m| reversed", DIGITS),
        catalog=InCatalog(
            "reverse",
            "|m| reversed",
            "Write its digits backwards.",
            lambda m, value: f"{show(abs(m))} backwards is {show(value)}",
            "A004086",
        ),
        method=_by_digits,
    ),
)

FUNCTIONS = {record.name: record for record in _RECORDS}
