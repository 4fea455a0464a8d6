"""Printing integers, factoring, reading grids, and long work."""

import subprocess
import sys
from math import prod

import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.arithmetic.factors import factorize
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import Grid
from quetwidgets.core.work import Progress, run
from quetwidgets.words import digit_count, quote, shorten
from tests.support.games import POST, SAMPLE


@given(st.integers(1, 4200), st.integers(-(10**30), 10**30), st.sampled_from([1, 3, 7, -1]))
def test_shortening_agrees_with_str_also_next_to_round_numbers(power, nudge, lead):
    m = lead * 10**power + nudge
    text = str(abs(m))
    assert digit_count(m) == len(text)
    expected = text if len(text) <= 11 else f"{text[:5]}…{text[-5:]}"
    assert shorten(m, 11) == "−" * (m < 0) + expected


def test_nothing_is_too_long_to_quote():
    assert "1,000,001 digits" in quote([10**1_000_000])
    assert len(quote(sympy.Integer(10) ** 5000)) < 50


@given(st.integers(1, 10**18) | st.integers(1, 5000))
def test_factors_are_sympys(m):
    assert dict(factorize(-m)) == sympy.factorint(m)


def test_a_long_smooth_number_factors_and_a_hard_one_is_declined():
    assert prod(p**e for p, e in factorize(6**900 * 9973)) == 6**900 * 9973
    with pytest.raises(qw.Uncomputable, match="too large to factor"):
        factorize((2**89 - 1) * (2**107 - 1))


@pytest.mark.parametrize(
    "grid",
    [
        POST,
        POST.replace("\n", "\r\n").replace(" ", "\t"),
        "\ufeff1,4,9,16\n2,3,8,15\n5,6,7,14\n10,11,12,13",
        numpy.array(SAMPLE),
        numpy.array(SAMPLE, dtype=float),
        sympy.Matrix(SAMPLE),
        tuple(map(tuple, SAMPLE)),
        POST.strip().splitlines(),
    ],
)
def test_a_grid_is_read_however_it_is_given(grid):
    found = qw.Arrangement(grid).grid
    assert found == SAMPLE
    assert {type(k) for row in found for k in row} == {int}


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ([[1, 2], [3]], "row B has 1"),
        ([[1, 2], [2, 4]], "2 stands on A2 and B1.*lacks 3"),
        ([[1, 2], [3, 5]], "B2 holds 5.*lacks 4"),
        ([[1, 2], [3, 1.5]], "B2 holds 1.5"),
        ([[1, 2], [3, 10**5000]], "5,001 digits"),
        ([[1, 2], [3, None]], "Nothing stands on B2"),
        ([[1]], "2 to 676 squares"),
        ([[1] * 27] * 27, "1 to 26 rows"),
        (iter(lambda: [1], None), "1 to 26 rows"),
        (4, "must be a list"),
        ([1, 2, 3, 4], "Each row must be a list"),
    ],
    ids=range(11),
)
def test_a_bad_grid_is_refused_with_its_cause(grid, cause):
    with pytest.raises(qw.InputError, match=cause):
        qw.Arrangement(grid)


@pytest.mark.parametrize("n", [1, 27, 4.5, "four", True, None, 10**5000], ids=range(7))
def test_a_bad_size_is_refused(n):
    for make in (qw.Arranging, qw.Arrangement.random, lambda n: qw.Puzzle(n, {})):
        with pytest.raises(qw.InputError, match="from 2 to 26"):
            make(n)


def test_the_symmetries_are_numpys():
    square = numpy.arange(9).reshape(3, 3)
    images = {tuple(numpy.rot90(s, k).flat) for s in (square, square.T) for k in range(4)}
    assert set(Grid(3).symmetries) == images


def test_seeded_draws_never_change():
    assert Chance(1, "deal").shuffled(range(6)) == [1, 2, 5, 4, 3, 0]


def test_an_interrupt_returns_the_best_so_far_if_there_is_one():
    def work(best):
        yield Progress(best=best)
        raise KeyboardInterrupt

    assert run(work("so far"), "Working") == "so far"
    with pytest.raises(KeyboardInterrupt):
        run(work(None), "Working")


def test_the_engines_run_without_jupyter_sympy_or_matplotlib():
    program = """
import sys, quetwidgets as qw
qw.Arrangement.sample().puzzle({"D1": 3}).solve()
print(qw.Alterations.sample(seed=1))
assert not {"IPython", "anywidget", "sympy", "matplotlib", "numpy"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", program], capture_output=True)
    assert b"row B: 2m" in done.stdout
    assert not done.returncode, done.stderr


def test_a_terminal_prints_games_as_text():
    from IPython.core.interactiveshell import InteractiveShell

    formatter = InteractiveShell.instance().display_formatter
    for game in (qw.Arrangement.sample(), qw.Arranging(3), qw.Alterations(n=3)):
        assert formatter.format(game)[0] == {"text/plain": repr(game)}
    assert "B   2  3  8 15" in repr(qw.Arrangement.sample())


def test_every_public_name_exists():
    assert all(getattr(qw, name) is not None for name in qw.__all__)
