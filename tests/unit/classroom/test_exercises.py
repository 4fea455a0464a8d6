import math
import pickle
import time
from itertools import product
from math import gcd

import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.classroom.exercises.lessons import _LESSONS


def walk(column, steps, direction):
    for _ in range(steps):
        column = {0: 6, 7: 1}.get(column + direction, column + direction)
    return column


def divisors(k):
    return [d for d in range(1, k + 1) if k % d == 0]


DEFINITIONS = {
    "multiple_of_3": lambda k: 3 in divisors(k),
    "divisor_of_24": lambda k: k in divisors(24),
    "coprime_to_12": lambda k: gcd(k, 12) == 1,
    "power_of_2": lambda k: k.bit_count() == 1,
    "goes_nowhere": lambda m: walk(1, abs(m), 1) == 1,
    "doubling_goes_nowhere": lambda m: walk(1, 2 * m, 1) == 1,
    "right_from_column_3": lambda m: walk(3, m, 1),
    "left_from_column_3": lambda m: walk(3, m, -1),
    "shortest_way": lambda m: min(
        s for s in range(6) for way in (1, -1) if walk(1, s, way) == walk(1, m, 1)
    ),
    "odd_divisor_count": lambda k: len(divisors(k)) % 2 == 1,
    "perfect": lambda k: sum(divisors(k)[:-1]) == k,
    "square_mod_17": lambda k: pow(k, 8, 17) == 1,
    "inverse_mod_17": lambda m: pow(m, 15, 17),
    "order_mod_17": lambda m: len({pow(m, j, 17) for j in range(16)}),
    "primitive_root_17": lambda k: len({pow(k, j, 17) for j in range(16)}) == 16,
    "exponent_of_3_mod_17": lambda m: [3**j % 17 for j in range(1, 17)].index(m) + 1,
    "prime": lambda k: len(divisors(k)) == 2,
    "sigma": lambda m: sum(divisors(m)),
}


@pytest.fixture
def quick_guard():
    seconds, qw.guard.seconds = qw.guard.seconds, 0.2
    yield
    qw.guard.seconds = seconds


@pytest.mark.parametrize("name", sorted({*_LESSONS, *DEFINITIONS}))
def test_a_named_exercise_agrees_with_its_definition(name):
    feedback = qw.exercise(name).check(DEFINITIONS[name])
    assert feedback and feedback.state == "right"
    assert (feedback.counterexample, feedback.warnings) == (None, ())


@pytest.mark.parametrize("name", sorted(_LESSONS))
def test_a_wrong_answer_gets_a_reason(name):
    right = DEFINITIONS[name]
    wrong = (lambda k: not right(k)) if isinstance(right(1), bool) else (lambda m: right(m) + 1)
    feedback = qw.exercise(name).check(wrong)
    assert feedback.state == "wrong" and ": " in feedback.sentences[0]


@given(st.sets(st.integers(-20, 20), min_size=1))
def test_the_counterexample_is_the_one_nearest_zero(flipped):
    exercise = qw.exercise(qw.classes.even, inputs=range(-20, 21))
    feedback = exercise.check({k for k in range(-20, 21) if (k % 2 == 0) != (k in flipped)})
    least = min(map(abs, flipped))
    assert not feedback
    assert feedback.counterexample == (least if least in flipped else -least)


def test_it_shows_the_pattern_of_the_faults():
    assert repr(qw.exercise("phi", inputs=range(2, 10)).check(lambda m: m - 1)) == (
        "✗ Not yet. Your rule gives 3 for 4, but the answer is 2: φ(4) = 2, counting 1 and 3.\n"
        "It also fails for 6, 8 and 9."
    )


@pytest.mark.parametrize(
    ("answer", "attempt", "words"),
    [
        (
            lambda n: divmod(n, 7),
            lambda n: (n % 7, n // 7),
            "[1, 0] for 1, but the answer is [0, 1]",
        ),
        (lambda n: divmod(n, 7), lambda n: [n % 7, n // 7], "their order is not"),
        (lambda n: divmod(n, 7), lambda n: {n // 7, n % 7}, "a set has none"),
        (lambda n: [2, 2, n + 2], lambda n: [2, n + 2], "holds 2 twice, and yours once"),
        (divisors, lambda n: [*divisors(n), n], "holds 1 once, and yours twice"),
        (lambda n: divmod(n, 7), lambda n: [n // 7, n % 7], "Right"),
        (divisors, lambda n: set(divisors(n)), "Right"),
        (lambda n: set(divisors(n)), lambda n: [n, *divisors(n)], "Right"),
        (lambda n: {n, int(n / 2)}, lambda n: [n // 2, n], "Right"),
        (qw.alter.halve_or_double, lambda n: (2 * n, (n + 1) // 2), "Right"),
        (qw.formula("m ± 1"), lambda n: (n + 1, n - 1), "Right"),
    ],
)
def test_a_list_keeps_its_order_and_repeats_and_a_set_has_neither(answer, attempt, words):
    assert words in repr(qw.exercise(answer, inputs=range(1, 30)).check(attempt))


def test_several_values_are_compared_as_a_set():
    exercise = qw.exercise(qw.alter.plus_or_minus(1))
    assert exercise.check(lambda m: [m + 1, m - 1])
    assert "gives 2 for 1, but the answer is 0 or 2" in repr(exercise.check(lambda m: m + 1))


@pytest.mark.parametrize(
    "attempt",
    [..., lambda k: ..., lambda k: k % 3 == ..., lambda k: all(... for d in range(k))],
)
def test_a_placeholder_gets_a_prompt(attempt):
    feedback = qw.exercise("prime").check(attempt)
    assert feedback.state == "blank" and not feedback
    assert "whether k is a prime" in repr(feedback) and "three dots" in repr(feedback)


@pytest.mark.parametrize(
    ("name", "attempt", "words"),
    [
        ("even", lambda k: 2 // (k - 1) == 0, "in `lambda k: 2 // (k - 1) == 0`"),
        ("even", lambda k: None, "`return` missing"),
        ("even", "k is evn", "Do you mean “even”?"),
        ("even", True, "A rule is a function"),
        ("even", lambda: True, "just the number"),
        ("even", lambda k, at: True, "just the number"),
        ("even", qw.alter.phi, "makes a number"),
        ("sigma", lambda m: m > 1, "not an integer"),
        ("sigma", lambda m: m / 2, "use //"),
    ],
)
def test_a_rule_with_no_answer_is_explained_and_never_raises(name, attempt, words):
    feedback = qw.exercise(name).check(attempt)
    assert feedback.state == "error" and words in repr(feedback)


def test_a_comma_after_the_rule_is_explained():
    assert "<code>k in {3, 6, 9}</code>" in qw.exercise("odd").check(lambda k: 3, 6)._repr_html_()


@pytest.mark.parametrize(
    ("name", "m", "why"),
    [
        ("right", 1, "the answer is 4: the columns go 3 → 4."),
        ("right", 10, "change nothing, so the columns go 3 → 4 → 5 → 6 → 1."),
        ("left", 3, "the answer is 6: the columns go 3 → 2 → 1 → 6."),
        ("left", 12, "so you are back in column 3."),
    ],
)
def test_a_walk_on_the_torus_is_spelt_out(name, m, why):
    assert repr(qw.exercise(f"{name}_from_column_3", inputs=[m]).check(lambda m: 0)).endswith(why)


def test_slips_are_warned_of():
    assert "XOR" in qw.exercise(lambda m: m * m).check(lambda m: m ^ 2).warnings[0]
    loose = qw.exercise("odd").check(lambda k: k % 2)
    assert loose and "Compare it" in loose.warnings[0]


def test_a_huge_value_is_shortened():
    assert "5,001 digits" in repr(qw.exercise("sigma").check(lambda m: 10**5000))


def test_a_runaway_rule_is_stopped(quick_guard, monkeypatch):
    # On a busy machine, the time for the whole check could end first.
    monkeypatch.setattr("quetwidgets.core.work.perf_counter", lambda: 0)

    def spin(k):
        while k == 3:
            pass
        return k % 2 == 1

    feedback = qw.exercise("odd").check(spin)
    assert (feedback.state, feedback.counterexample) == ("error", 3)
    assert "stopped" in repr(feedback)


def test_many_slow_calls_are_stopped_too(quick_guard):
    feedback = qw.exercise("odd").check(lambda k: time.sleep(0.02) or k % 2 == 1)
    assert feedback.state == "error" and "make it quicker" in repr(feedback)


def test_html_is_escaped():
    html = qw.exercise("odd", task="<img src=x>").check(...)._repr_html_()
    assert "<img" not in html and "&lt;img" in html


def test_the_answers_code_is_never_shown():
    exercise = qw.exercise(lambda m: m * 31415)
    for shown in exercise, *map(exercise.check, (..., lambda m: 1, lambda m: 1 // 0)):
        assert "m * 31415" not in repr(shown)


@pytest.mark.parametrize(
    "options",
    [
        {"answer": lambda m: m * m + 314},
        {"answer": "m^2 + 314"},
        {"answer": "ab + 314", "inputs": [(1, 2)]},
        {"accept": lambda m, pair: pair[0] == m + 314},
    ],
)
def test_nor_is_its_working_or_a_line_of_accept(options):
    exercise = qw.exercise(**options)
    for shown in exercise, *map(exercise.check, (..., lambda *_: 1, lambda *_: (1, 2))):
        assert "314" not in repr(shown)


def test_a_teacher_sets_the_task_the_inputs_and_the_reason():
    exercise = qw.exercise(
        lambda k: k > 4, task="Is k large?", inputs=[9, 2, 5], why=lambda k: f"{k} is past 4"
    )
    assert repr(exercise) == "Is k large?\nIt is checked on 2, 5 and 9."
    assert "the answer is yes: 5 is past 4." in repr(exercise.check(lambda k: k > 5))


@pytest.mark.parametrize(
    ("answer", "options", "words"),
    [
        ("prim", {}, "Did you mean 'prime'"),
        ("", {}, "qw.classes"),
        (5, {}, "A rule is a function"),
        (lambda m: 1 // (m - 7), {}, "For 7, the exercise's own answer raised"),
        (qw.alter.plus_neighbors, {}, "no board"),
        ("odd", {"inputs": range(10**12)}, "10,000"),
        ("odd", {"inputs": []}, "10,000"),
        ("odd", {"inputs": 100}, "range"),
        ("odd", {"inputs": [1.5]}, "An input"),
        ("odd", {"why": "because"}, "function"),
        ("odd", {"task": 3}, "text"),
        ("goes nowere", {}, "Did you mean 'goes_nowhere'"),
        ("cat", {}, "no exercise 'cat'"),
        ("phi(m", {}, "never closed"),
        (None, {}, "needs its answer"),
        (lambda m: None, {}, "`return` missing"),
        (lambda a, b: a, {}, r"give inputs=\[\(4, 6\)"),
        (lambda a: a, {"inputs": [(1, 2)]}, "takes a and b"),
        (gcd, {"inputs": [(1, 2), (1, 2, 3)]}, "as many things"),
        (gcd, {"inputs": [(1, 2.5)]}, "An input"),
        (gcd, {"inputs": [(1, 2)], "why": lambda m: ""}, "lambda a, b:"),
        ("binomial(n, k)", {"inputs": [(5, 2)]}, "inputs are a and b, so what is n"),
        (None, {"inputs": [(1, 2)], "accept": lambda a, b: True}, "lambda a, b, value:"),
        ("m + 1", {"accept": lambda m, j: j < 8}, "For 7, accept refuses"),
    ],
)
def test_a_teachers_mistake_is_named(answer, options, words):
    with pytest.raises(qw.QuetError, match=words):
        qw.exercise(answer, **options)


PAIRS = [*product(range(1, 9), repeat=2)]
A, B = sympy.symbols("a b")


def first_common_multiple(a, b):
    return next(k for k in range(1, a * b + 1) if k % a == k % b == 0)


@pytest.mark.parametrize("answer", [math.lcm, "lcm(m, n)", qw.formula("lcm(a, b)")], ids=repr)
def test_tuples_are_arguments_for_functions_and_formulas_of_every_make(answer):
    exercise = qw.exercise(answer, inputs=numpy.array(PAIRS[::-1]))
    floating = lambda a, b: a * b / gcd(a, b)  # noqa: E731
    for right in first_common_multiple, floating, numpy.lcm, sympy.lcm, "ab / gcd(a, b)":
        assert exercise.check(right).state == "right"
    for wrong in "ab", A * B, sympy.Lambda((A, B), A * B), lambda a, b=2: a * b:
        feedback = exercise.check(wrong)
        assert feedback.counterexample == (2, 2)
        assert feedback.sentences[0] == "Your rule gives 4 for (2, 2), but the answer is 2."


def test_a_formula_uses_the_teachers_letters_in_the_teachers_order():
    exercise = qw.exercise(lambda n, k: math.comb(n, k), inputs=[(5, 2), (6, 1)], task="Choose.")
    assert repr(exercise) == "Choose.\nIt is checked on (n, k) = (5, 2) and (6, 1)."
    assert exercise.check("binomial(n, k)") and not exercise.check("binomial(k, n)")
    units = [(a, n) for a, n in PAIRS if gcd(a, n) == 1 < n]
    orders = qw.exercise("ord(a, n)", inputs=units)
    assert orders.check(lambda a, n: len({a**j % n for j in range(n)}))
    assert orders.check("n - a").state == "wrong"
    assert qw.exercise(pow, inputs=[(5, 2, 7), (3, 4, 5)]).check("a^b mod c")


@pytest.mark.parametrize(
    ("formula", "right", "wrong", "at"),
    [
        ("mu(m)", sympy.mobius, "(-1)^omega(m)", 4),
        ("n(n + 1)/2", lambda n: sum(range(n + 1)), "n^2", 2),
        ("k mod 4 = 1", "4j + 1", "k is odd", 3),
        ("one of 2, 5", {5, 2}, "k is prime and k < 6", 3),
    ],
)
def test_a_formula_is_an_answer_or_a_reply(formula, right, wrong, at):
    exercise = qw.exercise(formula, inputs=range(1, 40))
    assert exercise.check(right) and exercise.check(wrong).counterexample == at


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda pair: 1, "write `lambda a, b: …`"),
        (qw.alter.phi, "write `lambda a, b: …`"),
        (lambda a, b: None, "For (1, 1), your rule gave None, not an integer: is a `return`"),
        (lambda a, b: a == b, "gave True, not an integer"),
        (lambda a, b: a / b, "For (1, 2), your rule gave 0.5"),
        (lambda a, b: 1 // (a - b), "in `lambda a, b: 1 // (a - b)`"),
        (lambda a, b: iter(int, 1), "over 10,000 numbers"),
        ("a + b + z", "The inputs are a and b, so what is z?"),
        ("a/2b", "two ways"),
        ("sum(row)", "in terms of the inputs"),
        ("9^9^9", "can't be computed"),
    ],
)
def test_a_reply_to_tuples_with_no_answer_is_explained(attempt, words):
    feedback = qw.exercise(gcd, inputs=PAIRS).check(attempt)
    assert feedback.state == "error" and words in repr(feedback)


def test_a_float_that_lost_digits_is_not_judged():
    exercise = qw.exercise(lambda a, b: a, inputs=[(2**60, 2**60 + 1)])
    assert "lost digits" in repr(exercise.check(lambda a, b: int(a * b / b)))


def test_inputs_may_hold_lists_and_an_answer_may_be_none_or_a_dict():
    def search(remainders, moduli):
        fits = (x for x in range(math.prod(moduli)) if [x % m for m in moduli] == remainders)
        return next(fits, None)

    def greedy(remainders, moduli):
        found = sympy.ntheory.modular.crt(moduli, remainders)
        moduli.clear()
        return found and found[0]

    exercise = qw.exercise(search, inputs=[([2, 3], [3, 5]), ([1, 2], [4, 6])])
    assert exercise.check(greedy) and exercise.check(greedy)
    assert "gives 8 for ([1, 2], [4, 6]), but the answer is None" in repr(
        exercise.check(lambda *_: 8)
    )
    assert "takes no list" in repr(exercise.check("a + b"))
    factors = qw.exercise(sympy.factorint, inputs=[7, 12])
    assert factors.check(lambda n: {3: 1, 2: 2} if n == 12 else {n: 1})
    assert "but the answer is {2: 2, 3: 1}" in repr(factors.check(lambda n: {n: 1}))


def bezout(a, b):
    return next((x, y) for x, y in product(range(-8, 9), repeat=2) if a * x + b * y == gcd(a, b))


@pytest.mark.parametrize(
    ("attempt", "state", "words"),
    [
        (bezout, "right", "holds"),
        (lambda a, b: sympy.gcdex(a, b)[:2], "right", "holds"),
        (lambda a, b: numpy.add(bezout(a, b), (b, -a)), "right", "holds"),
        (lambda a, b: (1, 0), "wrong", "gives [1, 0] for (2, 1), which is not a right answer"),
        # Over the rationals, or in 64 bits, these would pass.
        (lambda a, b: (gcd(a, b) / a, 0), "error", "0.5, not an integer"),
        (lambda a, b: (sympy.Rational(gcd(a, b), a), 0), "error", "1/2, not an integer"),
        (lambda a, b: numpy.array(bezout(a, b)).astype("uint64"), "wrong", "not a right answer"),
        (gcd, "error", "gives 1. Is that the kind of thing asked for?"),
        (lambda a, b: None, "error", "Is a `return` missing?"),
    ],
)
def test_accept_allows_any_valid_answer_and_no_other(attempt, state, words):
    exercise = qw.exercise(accept=lambda a, b, xy: a * xy[0] + b * xy[1] == gcd(a, b), inputs=PAIRS)
    feedback = exercise.check(attempt)
    assert feedback.state == state and words in repr(feedback)


def test_an_answer_beside_accept_is_only_an_example():
    exercise = qw.exercise("n", accept=lambda n, d: d > 1 and n % d == 0, inputs=range(2, 30))
    assert exercise.check("max(primes(n))")
    assert "One right answer is 3." in exercise.check(lambda n: 2).sentences


@pytest.mark.parametrize(
    ("accept", "words"),
    [(lambda m, j: gdc(m, j) == 1, "'gdc' is not defined"), (lambda m, j: j % 9, "a number")],  # noqa: F821
)
def test_a_broken_accept_is_not_held_against_the_pupil(accept, words):
    with pytest.raises(qw.RuleError, match=f"exercise is at fault.*{words}"):
        qw.exercise(accept=accept).check("m")


@pytest.mark.slow
def test_a_runaway_is_stopped_in_a_reply_or_in_accept_and_is_then_forgotten(quick_guard):
    def reaches(a, b, steps):
        while steps:
            a, steps = a + 1, steps - 1
        return a == b

    exercise = qw.exercise(accept=reaches, inputs=[(1, 3)])
    assert "your rule was stopped" in repr(exercise.check(lambda a, b: reaches(a, b, -1)))
    assert "test of it was stopped" in repr(exercise.check("a - b"))
    assert exercise.check("b - a")


@pytest.mark.parametrize("attempt", [..., lambda m: m, lambda m: 1 // 0, "m +"])
def test_require_raises_the_explanation_unless_the_rule_is_right(attempt):
    exercise = qw.exercise("m + 1")
    assert exercise.check("1 + m").require() is None
    feedback = exercise.check(attempt)
    with pytest.raises(AssertionError) as raised:
        feedback.require()
    assert str(pickle.loads(pickle.dumps(raised.value))) == repr(feedback)


def test_the_ready_made_rule_does_not_answer_its_own_exercise():
    test, triple = qw.classes.prime, qw.classes.multiple_of

    def helper(k):
        return test(k)

    borrowed = {
        "prime": [test, lambda k: test, lambda k: helper(k), lambda k: qw.classes.prime(k)],
        "multiple_of_3": [triple(3), lambda k: triple(3)(k)],
        "phi": [lambda m: qw.alter.phi(m)],
        "order_mod_17": [lambda m: qw.alter.order_mod(17)(m)],
    }
    for name, attempts in borrowed.items():
        for feedback in map(qw.exercise(name).check, attempts):
            assert feedback.state == "wrong" and "ready-made" in repr(feedback)
    assert "prime(k)" not in repr(qw.exercise("prime").check(lambda k: qw.classes.odd))


@pytest.mark.parametrize(
    ("name", "naming", "working"),
    [
        ("prime", ["k is prime", "prime", "isprime(k)", "k > 1 and k is prime"], "d(k) = 2"),
        ("composite", ["k is composite"], "k > 1 and k is not prime"),
        ("multiple_of_3", ["k is a multiple of 3", "3 | k"], "k mod 3 = 0"),
        ("divisor_of_24", ["k is a divisor of 24", "k divides 24"], "24 mod k = 0"),
        ("coprime_to_12", ["k is coprime to 12"], "gcd(k, 12) = 1"),
        ("power_of_2", ["k is a power of 2"], "k divides 256"),
        ("square_mod_17", ["k is a square mod 17"], "k^8 mod 17 = 1"),
        ("primitive_root_17", ["k is a primitive root mod 17"], "ord(k, 17) = 16"),
        ("inverse_mod_17", ["inverse of m mod 17", qw.alter.inverse_mod(17)], "m^15 mod 17"),
        ("sigma", ["sigma(m)", qw.formula("sigma(m) + 0")], "aliquot(m) + m"),
        ("collatz", ["collatz(m)"], "m/2 if m is even, else 3m + 1"),
    ],
)
def test_a_formula_that_only_names_the_answer_does_not_earn_it(name, naming, working):
    exercise = qw.exercise(name)
    for feedback in map(exercise.check, naming):
        assert feedback.state == "wrong" and "ready-made" in repr(feedback)
    assert exercise.check(working)


def test_other_ready_made_rules_and_namesakes_may_be_used():
    def prime(k, d=2):
        return k > 1 and (d * d > k or (k % d > 0 and prime(k, d + 1)))

    assert qw.exercise("prime").check(lambda k: prime(k))
    assert qw.exercise("composite").check(lambda k: k > 1 and not qw.classes.prime(k))
    assert qw.exercise("odd_divisor_count").check(qw.classes.square)
    assert qw.exercise("goes_nowhere").check("m is a multiple of 6")
    assert qw.exercise(qw.classes.prime).check(qw.classes.prime)
