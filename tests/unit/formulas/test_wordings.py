"""Rules as people write them: what is read, what is asked about, and what is offered."""

import json
import random
import re
from itertools import product
from pathlib import Path

import pytest
import sympy

import quetwidgets as qw
from quetwidgets import alter, classes
from quetwidgets.alterations.presets import preset_rules
from quetwidgets.arranging.sample import SAMPLE_GRID, sample_rules
from quetwidgets.formulas.reader import grammar as source
from quetwidgets.formulas.reader.tokens import tokens_of
from quetwidgets.formulas.stored import read_term, term_json
from quetwidgets.rules.at import Site
from quetwidgets.rules.rule import as_rule
from tests.support.paths import ROOT
from tests.support.tiers import sizes

GRID, TORUS = "arranging", "alterations"
LINES = Path(__file__).with_name("wordings.tsv").read_text("utf-8").splitlines()
ROWS = [line.split("\t") for line in LINES if line[0] != "#"]


def values(rule, game):
    rule = as_rule(rule, game)
    if game == GRID:
        return [k for k in range(1, 26) if rule.test(k).value]
    return [value for m in (2, 5, 9, 12) for value in rule.alter(m).value or [None]]


def offered(text, game):
    """The whole texts that an error's suggestions make."""
    with pytest.raises(qw.FormulaError) as caught:
        as_rule(text, game)
    start, end = caught.value.place or (0, 0)
    return [text[:start] + one + text[end:] for one in caught.value.suggestions]


@pytest.mark.parametrize("part", range(8))
def test_the_wordings(part):
    for game, state, text, meant in ROWS[part::8]:
        meant = [*map(int, meant.split())]
        if state == "read":
            assert values(text, game) == meant, text
        elif state == "otherwise":
            assert re.search("between|square|triangular", text.lower()), text
            assert {*meant} < {*values(text, game)}, text
        elif state == "asked":
            readings = [values(reading, game) for reading in offered(text, game)]
            assert readings and (not meant or meant in readings), text
        else:
            assert all(values(mended, game) for mended in offered(text, game)), text


KINDS = {
    "prime": sympy.isprime,
    "odd": lambda k: k % 2 == 1,
    "a triangle number": lambda k: k in {j * (j + 1) // 2 for j in range(20)},
    "a multiple of three": lambda k: k % 3 == 0,
    "in the 4 times table": lambda k: k % 4 == 0,
    "a factor of 24": lambda k: k > 0 and 24 % k == 0,
    "under 12": lambda k: k < 12,
    "15 or more": lambda k: k >= 15,
}
JOINS = {
    "{} and {}": lambda p, q, k: p(k) and q(k),
    "It is {} or it is {}.": lambda p, q, k: p(k) or q(k),
    "{} but not {}": lambda p, q, k: p(k) and not q(k),
    "neither {} nor {}": lambda p, q, k: not (p(k) or q(k)),
    "k is {} and k + 1 is {}": lambda p, q, k: p(k) and q(k + 1),
    "numbers that are {} and whose digit sum is {}": lambda p, q, k: p(k) and q(k // 10 + k % 10),
    "two more than a number that is {}, but not {}": lambda p, q, k: p(k - 2) and not q(k),
}


@pytest.mark.parametrize("join", JOINS)
def test_classes_combine(join):
    for (first, p), (second, q) in product(KINDS.items(), repeat=2):
        text, due = join.format(first, second), [k for k in range(1, 26) if JOINS[join](p, q, k)]
        if 0 < len(due) < 25:
            assert values(text, GRID) == due, text


ORDERS = {
    "add 3": lambda m: m + 3,
    "take away two": lambda m: m - 2,
    "×2": lambda m: 2 * m,
    "triple it": lambda m: 3 * m,
    "square it": lambda m: m * m,
    "subtract it from 50": lambda m: 50 - m,
    "find its digit sum": lambda m: sum(map(int, str(abs(m)))),
    "halve it and round down": lambda m: m // 2,
}


def test_orders_combine():
    draw = random.Random(1)
    for _ in range(150):
        a, b, c = draw.sample(sorted(ORDERS), 3)
        f, g, h = (ORDERS[order] for order in (a, b, c))
        joint = draw.choice([" and ", " then ", ", ", ". Then "])
        for text, due in [
            (joint.join([a, b, c]), [h(g(f(m))) for m in (2, 5, 9, 12)]),
            (f"if it's odd, {a}; otherwise {b}", [g(2), f(5), f(9), g(12)]),
            (f"{a} if even, {b} if odd", [f(2), g(5), g(9), f(12)]),
        ]:
            assert values(text, TORUS) == due, text


@pytest.mark.parametrize(
    ("text", "algebra"),
    {
        "n^2 where n is odd": "k in {1, 9, 25}",
        "2n, 1 ≤ n ≤ 5": "k in {2, 4, 6, 8, 10}",
        "2p+1 where p is prime": "k in {5, 7, 11, 15, 23}",
        "k = 5n + 7 for some integer n": "k % 5 = 2",
        "2,4,6,...,20": "k % 2 = 0 and k <= 20",
        "2,4,6 up to 20": "k % 2 = 0 and k <= 20",
        "1, 5-10": "k = 1 or 5 <= k <= 10",
        "no primes or squares": "not (k is prime or k is square)",
        "odd numbers except 1 and primes": "k in {9, 15, 21, 25}",
        "no primes except 2": "k is not prime or k = 2",
        "even but also 7": "k % 2 = 0 or k = 7",
        "remainder 1 when divided by 2, 3 and 4": "k % 12 = 1",
        "2 or 3 goes into it": "k % 2 = 0 or k % 3 = 0",
        "divisible by 3 not 2": "k % 6 = 3",
        "has a 2 but not a 1": "k in {2, 20, 22, 23, 24, 25}",
        "square and prime numbers": "k is square or k is prime",
        "its digit sum is prime and it is even": "k in {2, 12, 14, 16, 20}",
        "digit sum of 10 or more": "k = 19",
        "not both odd and prime": "k is even or k is not prime",
        "primes less than 5 or greater than 15": "k in {2, 3, 17, 19, 23}",
        "prime or square, under 10": "k in {1, 2, 3, 4, 5, 7, 9}",
        "has two twos": "k = 22",
        "k<5 | k>20": "k < 5 or k > 20",
        "ends in 0/5": "k % 5 = 0",
        "sum of two different odd primes": "k % 2 = 0 and k > 6",
        "twenty-one or more": "k >= 21",
        "less than 1,000 and over ２０": "k > 20",
        "k ∈ ℙ ∧ k ≢ 1 (mod 4)": "k in {2, 3, 7, 11, 19, 23}",
        r"\(\{k \in \mathbb{N} : k^2 \leq 50\}\)": "k < 8",
    }.items(),
)
def test_a_class_in_words_is_its_algebra(text, algebra):
    assert values(text, GRID) == values(algebra, GRID)


@pytest.mark.parametrize(
    ("text", "algebra"),
    {
        "if even +1 else -1": "m + (-1)^m",
        "+1/-1": "m ± 1",
        "double the square": "2m^2",
        "double it three times": "8m",
        "if odd x3+1, if even ÷2": "collatz(m)",
        "find the digit sum and take it away": "m - digit_sum(m)",
        "x2+1": "2m + 1",
        "+1 ×2": "2m + 2",
        "double it, if it is over 10 subtract 10": "2m - 10 if m > 5, else 2m",
        "triple it then take away 20 if the answer is over 20": "3m - 20 if m > 6, else 3m",
        "if m > 5 m - 5 else m": "m - 5 if m > 5, else m",
        "halve it, rounding up if odd": "ceil(m/2)",
        "add the number and its square": "m + m^2",
        "take 20 and subtract the number": "20 - m",
        "times by 2 and a half, rounded down": "5m // 2",
        "square each digit and add them up": "digit_squares(m)",
        "the sum of its proper factors": "sigma(m) - m",
        "the next square number": "(isqrt(m) + 1)^2",
        r"\sum_{d \mid m} d": "sigma(m)",
        r"\begin{cases} m/2 & m \text{ even} \\ 3m+1 & \text{otherwise} \end{cases}": "collatz(m)",
    }.items(),
)
def test_an_order_in_words_is_its_algebra(text, algebra):
    assert values(text, TORUS) == values(algebra, TORUS)


@pytest.mark.parametrize(
    ("game", "text", "readings"),
    [
        (GRID, "not odd or prime", ["k % 2 = 0 or k is prime", "k % 2 = 0 and k > 2"]),
        (GRID, "k in [3, 9]", ["k = 3 or k = 9", "2 < k < 10"]),
        (GRID, "multiples of 3 and 5", ["k % 15 = 0", "k % 3 = 0 or k % 5 = 0"]),
        (GRID, "has 2 prime factors", ["omega(k) = 2", "semiprime"]),
        (GRID, "k/3", ["k > 0", "k % 3 = 0"]),
        (GRID, "2, 4, 8, ...", ["2^j"]),
        (GRID, "k mod 4", ["k % 4 = 0", "k % 4 = 1"]),
        (GRID, "multipel of 3 or 5", ["k % 3 = 0 or k % 5 = 0"]),
        (GRID, "zebra 6", []),
        (GRID, "prime or a", []),
        (TORUS, "-1", ["0m - 1", "m - 1"]),
        (TORUS, "(m+1)2", ["2m + 2", "(m + 1)^2"]),
        (TORUS, "floor(lg(m))", ["floor(log(m, 2))", "floor(log(m, 10))"]),
        (TORUS, "floor(2πm)", ["2pi(m)", "floor(6.2832m)"]),
        (TORUS, "m plus 1 times 2", ["m + 2", "2m + 2"]),
        (TORUS, "m/2 if m is even", ["m/2 if m is even, else m"]),
        (TORUS, "ad 5", ["m + 5"]),
    ],
)
def test_what_is_offered(game, text, readings):
    found = [values(reading, game) for reading in offered(text, game)]
    assert sorted(found, key=str) == sorted((values(one, game) for one in readings), key=str)


def test_a_question_shows_where_its_readings_part():
    with pytest.raises(qw.FormulaError) as caught:
        qw.formula("sum of its digits squared")
    assert caught.value.readings == {
        "digit_squares(m)": "11 → 2, 12 → 5, 13 → 10, 14 → 17",
        "digit_sum(m)²": "11 → 4, 12 → 9, 13 → 16, 14 → 25",
    }
    assert "“digit_sum(m)²” (11 → 4, " in str(caught.value)


def test_a_list_is_said_back_flat():
    assert qw.formula("k = 7 or 13 or 15").latex == r"k \in \{7, 13, 15\}"


def test_a_long_list_is_read():
    numbers = range(1, 140)
    for text in ("k in {%s}", "%s", "one of %s"):
        rule = as_rule(text % ",".join(map(str, numbers)), GRID)
        assert [k for k in range(200) if rule(k)] == [*numbers]
    assert values(" or ".join(f"k={k}" for k in range(20, 60)), GRID) == [*range(20, 26)]


def test_the_posts_rules_as_they_stand():
    torus = {
        2: "m = m + sum of distinct primes dividing all already-written neighboring integers;",
        5: "m = m + number of already-written integers in row F.",
        10: "m = number of divisors in product of all already-written integers in column 1;",
        11: "m = ceiling((|m|th Fibonacci number)/(|m|_th prime)).",
    }
    named, draw = sum(preset_rules("quet"), ()), random.Random(1)
    for (index, text), m in product(torus.items(), (-4, 1, 7)):
        cells = [draw.choice([None, draw.randint(1, 99)]) for _ in range(36)]
        site = Site(6, draw.randrange(30, 36), cells, (named[0], named[0]))
        assert as_rule(text, TORUS).alter(m, site).value == named[index].alter(m, site).value
    crossing = as_rule("m = value attained by square's column-rule + 1", TORUS)
    assert crossing.alter(5, Site(2, 0, (None,) * 4, (crossing, alter.times(3)))).value == (16,)
    seventh = "Not coprime with the sum of the integers (including the 7) in the same row as the 7."
    cells = sum(SAMPLE_GRID, ())
    site = Site(4, cells.index(7), cells)
    for k in range(1, 17):
        assert as_rule(seventh, GRID).test(k, site).value == sample_rules()[7].test(k, site).value


@pytest.mark.parametrize("text", ["1-5", "square", "under 6"])
def test_a_formula_made_beforehand_is_read_as_its_text_would_be(text):
    assert values(qw.formula(text), GRID) == values(text, GRID)
    assert values(~qw.formula(text), GRID) == values(f"not ({text})", GRID)


def test_the_search_boxes_read_as_the_rule_boxes_do():
    for game, state, text, _ in ROWS[::5]:
        found = (classes if game == GRID else alter).search(text)
        if state == "read" and found and found[0] not in (*classes.catalog, *alter.catalog):
            pairs = zip(values(text, game), values(found[0], game), strict=True)
            assert all(ours in {theirs, None} for ours, theirs in pairs), text
    assert alter.search("m//2") == [] and alter.search("add three") == [alter.plus(3)]


def test_a_saved_formula_keeps_the_meaning_that_release_2_gave_it(tmp_path):
    folder = ROOT / "tests/fixtures/format-2"
    for _ in range(2):
        torus, grid = (qw.load(folder / f"read-otherwise-{x}.json") for x in ("torus", "grid"))
        rules = (*torus.rows.values(), *torus.columns.values())
        assert [rule(9) for rule in rules] == [3, -1, 8, 4, 18, 18]
        moved = qw.Arrangement.sample()
        moved.rules.update({n: grid.rules[n] for n in (1, 3)})
        assert [values(moved.rules[n], GRID) for n in (1, 3)] == [[1, 3, 9], [9]]
        assert values(grid.rules[2], GRID) == []
        folder = tmp_path
        qw.save(torus, folder / "read-otherwise-torus.json")
        qw.save(grid, folder / "read-otherwise-grid.json")


def test_each_meaning_in_the_grammar_has_one_reading():
    grammar = source.grammar()
    stages = {s for *_, m, _ in source._written() for s in re.split(r" ;; | \|> ", m) if s}
    for formula in sorted(stage for stage in stages if stage[0] != "@"):
        tokens = tokens_of(formula, grammar.words, slots=True)
        costs = [r.cost for r in grammar.parse(tokens, "template", formula, source._BY_FORMULA)]
        assert costs.count(costs[0]) == 1, formula


TOKENS = {
    "number": ["2", "3", "0", "1.5", "12"],
    "whole": ["1", "2", "3", "0", "10", "25"],
    "thousands": ["000"],
    "letter": ["k", "k", "k", "j"],
    "given": ["2"],  # A parameter, as the reader sees it.
    "stranger": ["p"],
    "ordinal": ["third", "2nd", "0th"],
    "slot": ["odd"],
}


def sentence(draw, patterns, category, depth):
    """A text that the grammar's patterns allow, whatever its meaning."""
    if category in TOKENS:
        return draw.choice(TOKENS[category])
    # Where it has gone deep, the first pattern of a category is the way out.
    pattern = draw.choice(patterns[category]) if depth > 0 else patterns[category][0]
    words = []
    for part in pattern.split():
        if (part[0] == "!" and part[1:]) or (part[1:].endswith("?") and draw.random() < 0.6):
            continue
        part = part.removesuffix("?") or "?"
        if inner := re.fullmatch(r"<(\w+)>", part):
            less = depth - (len(pattern.split()) > 1)
            words.append(sentence(draw, patterns, inner[1], less))
        else:
            words.append(draw.choice(part.split("|")).replace("_", " "))
    return " ".join(words)


@sizes("count", 500, 6000)
def test_any_sentence_of_the_grammar_gives_a_rule_that_can_be_saved_or_a_typed_error(count):
    draw, patterns, read = random.Random(4), {}, 0
    for category, pattern, _, _ in (*source._written(), *source._named()):
        patterns.setdefault(category, []).append(pattern)
    tops = [("kind", GRID), ("single", GRID), ("sets", GRID), ("stated", GRID), ("derived", GRID)]
    tops += [("step", TORUS), ("run", TORUS), ("noun", TORUS), ("change", TORUS)]
    for _ in range(count):
        category, game = draw.choice(tops)
        text = sentence(draw, patterns, category, draw.randint(1, 3))
        try:
            meaning = as_rule(text, game).body.meaning
        except qw.FormulaError as error:
            assert error.problem and "no operation" not in error.problem, text
            continue
        read += 1
        stored = json.loads(json.dumps(term_json(meaning.term, list)))
        assert read_term(stored, tuple) == meaning.term, text
        assert meaning.text and meaning.latex and meaning.spoken, text
        assert isinstance(meaning.why(6), str), text
    assert read > count / 3


@pytest.mark.parametrize(
    ("text", "is_own"),
    [
        ("sum(neighbors) > 2number", True),
        ("sum(neighbors) > number + 3", True),
        ("the number divides the sum of its row", False),
        ("number is prime", False),
    ],
)
def test_in_algebra_about_the_board_number_is_the_rule_s_own(text, is_own):
    assert as_rule(text, "arranging").body.term.uses("own") == is_own
