"""A rule on a board gives what the plain call gave when it was assigned, wherever it runs."""

import copy
import decimal
import importlib
import linecache
import multiprocessing
import os
import pickle
import random
import subprocess
import sys
import sysconfig
import threading
import time
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from math import gcd

import mpmath
import numpy
import psutil
import pytest

import quetwidgets as qw
from quetwidgets.core.work import finish
from quetwidgets.rules import executors
from quetwidgets.rules.guard import snapshot
from quetwidgets.rules.guard.freeze import freeze
from quetwidgets.rules.guard.process import Worker
from tests.support.games import one_of_each, played
from tests.support.rule_warnings import may_warn, warns

ROOT_2 = "int(Decimal(2).sqrt() * 10**m) % 1000"
# A cell that makes `rule`, and a later cell that would change its values.
CELLS = {
    "a global": ("K = 1\nrule = lambda m: m + K", "K = 2"),
    "a list": ("K = [1]\nrule = lambda m: m + K[0]", "K[0] = 2"),
    "a helper": ("def f(m): return 3\nrule = lambda m: f(m)", "def f(m): return 4"),
    "a class": ("class A: k = 1\na = A()\nrule = lambda m: a.k", "A.k = 2"),
    "an enum": (
        "import enum\nclass A(enum.Enum): B = 1\nK = A.B\nrule = lambda m: int(K is A.B)",
        "K = 0",
    ),
    "a large array": (
        "import numpy\nK = numpy.arange(10**5)\nrule = lambda m: K[m]",
        "K += 1",
    ),
    "a large set": ("K = set(range(10**5))\nrule = lambda m: int(m in K)", "K.clear()"),
    "decimal": (
        f"from decimal import *\ngetcontext().prec = 60\nrule = lambda m: {ROOT_2}",
        "getcontext().prec = 9",
    ),
    "decimal, as usual": (
        f"from decimal import *\nrule = lambda m: {ROOT_2}",
        "getcontext().prec = 60",
    ),
    "decimal in a generator": (
        f"from decimal import *\ngetcontext().prec = 60\nrule = lambda m: ({ROOT_2} for _ in 'a')",
        "getcontext().prec = 9",
    ),
    "rounding": (
        "from decimal import *\ngetcontext().rounding = ROUND_UP\n"
        "rule = lambda m: int(Decimal('2.1').to_integral_value())",
        "getcontext().rounding = ROUND_DOWN",
    ),
    "mpmath": (
        "import mpmath\nmpmath.mp.dps = 60\nrule = lambda m: int(mpmath.pi * 10**m) % 1000",
        "mpmath.mp.dps = 5",
    ),
    "names from mpmath": (
        "from mpmath import mp, mpf, pi, sqrt\nmp.dps = 60\n"
        "rule = lambda m: int(sqrt(mpf(2)) * pi * mp.e * 10**m) % 1000",
        "mp.dps = 5",
    ),
    "long integers as text": (
        "import sys\nsys.set_int_max_str_digits(0)\nrule = lambda m: len(str(m**5000))",
        "sys.set_int_max_str_digits(640)",
    ),
    "a dotted import": ("import club.sums\nrule = lambda m: club.sums.step(m)", "club.sums.K = 9"),
    "a package's function": ("from club import twice as rule", "import club\nclub.sums.K = 9"),
    "an import inside": (
        "import club.sums\nclub.sums.K = 8\n"
        "def rule(m):\n    from club.sums import K\n    return K",
        "club.sums.K = 9",
    ),
    "a relative import inside": (
        "import club\nclub.sums.K = 8\nrule = club.late",
        "club.sums.K = 9",
    ),
    "getattr": ("import club.sums\nrule = lambda m: getattr(club.sums, 'K')", "club.sums.K = 9"),
    "a named class": (
        "import quetwidgets as qw\nK = qw.classes.even | {7}\nrule = lambda m: int(K(m))",
        "K = qw.classes.odd",
    ),
}


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    """Runs cells beside a package of the user's, and afterwards puts the process back."""
    (tmp_path / "club").mkdir()
    (tmp_path / "club" / "__init__.py").write_text(
        "import threading\nfrom . import sums\nLOCK = threading.Lock()\n"
        "def twice(m): return sums.step(sums.step(m))\n"
        "def late(m):\n    from .sums import K\n    return K\n"
    )
    (tmp_path / "club" / "sums.py").write_text("import club\nK = 7\ndef step(m): return m + K\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names, digits = {"__name__": "__main__"}, sys.get_int_max_str_digits()

    def run(cell):
        exec(cell, names)
        return names.get("rule")

    with decimal.localcontext(), mpmath.workprec(53):
        yield run
    sys.set_int_max_str_digits(digits)
    qw.guard.isolate, qw.guard.seconds = True, 2
    for name in [name for name in sys.modules if name.startswith(("club", "heavy"))]:
        del sys.modules[name]


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


def game_of(rule, m=1):
    return qw.Alterations([rule] * 3, [qw.alter.plus(1)] * 3, [("A1", m), ("B2", 1)])


@pytest.mark.sampled(6)
@pytest.mark.parametrize("place", ["worker", "kernel", "threads", "processes", "pickle"])
@pytest.mark.parametrize("name", CELLS)
def test_later_cells_change_no_value(notebook, processes, name, place):
    cell, later = CELLS[name]
    qw.guard.isolate = place != "kernel"
    rule, inputs = notebook(cell), random.Random(name).sample(range(30, 50, 2), 3)

    def plain():
        try:
            return [v if isinstance(v := rule(m), int | numpy.integer) else next(v) for m in inputs]
        except ValueError:
            return None

    with may_warn("nearly always gives|often gives 0"):
        due, game = plain(), game_of(rule)
    notebook(later)
    afterwards = plain()
    assert afterwards != due

    def ask(m):
        return game.rows["A"].alter(m).value[0]

    if place == "pickle":
        game = pickle.loads(pickle.dumps(game))
    with ThreadPoolExecutor(1) as threads:
        executor = {"threads": threads, "processes": processes}.get(place)
        assert finish(executors.mapping(ask, inputs, executor)) == due
    assert not game.rows["A"].body.caveat
    assert plain() == afterwards


@pytest.mark.parametrize("isolate", [True, False])
def test_crossing_rules_keep_a_precision_each_and_leave_none_behind(notebook, isolate):
    qw.guard.isolate = isolate
    digits = notebook("import mpmath\nrule = lambda m: mpmath.mp.dps")
    game = game_of(qw.alter.plus(1))
    with warns("nearly always gives 15"):
        game.columns[1] = digits
    game.rows["A"] = notebook(
        "mpmath.mp.dps = 40\nrule = lambda m, at: 100 * at.column_rule(m) + mpmath.mp.dps"
    )
    assert game.options().row.values == (1540,)
    assert qw.Rule(lambda m: setattr(mpmath.mp, "dps", 99) or m).alter(1).value == (1,)
    assert (game.columns[1].alter(77).value, mpmath.mp.dps) == ((15,), 40)


def test_a_library_that_a_rule_imports_does_not_bring_its_own_package_along(notebook, tmp_path):
    (tmp_path / "club" / "pure.py").write_text("def rule(m):\n    import math\n    return m\n")
    rule = notebook("import club.pure\nclub.sums.SECRET = 'abracadabra'\nrule = club.pure.rule")
    assert b"abracadabra" not in freeze(rule).data
    assert b"abracadabra" in freeze(notebook("rule = club.late")).data


def test_a_reloaded_package_gives_its_new_values_under_its_new_label(notebook, tmp_path):
    old = notebook("import club.sums\nrule = club.sums.step")
    before = game_of(old)
    (tmp_path / "club" / "sums.py").write_text("def step(m): return m + 1000\n")
    linecache.clearcache()
    assert qw.Rule(old).label == "step"
    after = game_of(importlib.reload(sys.modules["club.sums"]).step)
    assert [game.rows["A"].alter(50).value for game in (before, after)] == [(57,), (1050,)]
    assert after.rows["A"].label == "step(m): return m + 1000"


@pytest.mark.sampled(3)
@pytest.mark.parametrize("isolate", [True, False])
@pytest.mark.parametrize("how", ["__import__", "__import__('importlib').import_module"])
def test_a_slow_import_is_not_the_rules_fault(notebook, tmp_path, isolate, how):
    qw.guard.isolate, qw.guard.seconds = isolate, 1
    for value in (2, 30):
        (tmp_path / "heavy.py").write_text(f"import time\ntime.sleep(0.3)\nK = {value}\n")
        importlib.invalidate_caches()
        rule = qw.Rule(notebook(f"rule = lambda m: m + {how}('heavy').K"))
        assert [rule.alter(m, brief=True).value for m in (0, 1)] == [(value,), (value + 1,)]


@pytest.mark.slow
def test_rules_that_read_one_large_array_share_it_and_are_not_blamed_for_it():
    table = numpy.arange(15_000_000, dtype="int64")
    qw.guard.megabytes = 100
    try:
        rules = [qw.Rule(lambda m, k=k: table[m + k]) for k in range(3)]
        assert [rule.alter(5).value for rule in rules] == [(5,), (6,), (7,)]
        worker = psutil.Process(qw.guard._worker._process.pid)
        assert worker.memory_info().rss < 2 * table.nbytes
    finally:
        qw.guard.megabytes = 1024
    assert len({bulk for rule in rules for bulk in rule.body.parcel.snapshot.bulks}) == 1


@pytest.mark.slow
def test_a_rule_is_not_blamed_for_its_array_when_the_machine_stalls(monkeypatch):
    members = Worker._members

    def stalling(worker):
        """The watch wakes from each stall while the kernel is in the next."""
        time.sleep(0.2 if threading.current_thread().name == "quetwidgets guard" else 0.6)
        return members(worker)

    table = numpy.arange(15_000_000, dtype="int64")
    monkeypatch.setattr(Worker, "_members", stalling)
    monkeypatch.setattr(qw.guard, "megabytes", 100)
    assert qw.Rule(lambda m: table[m]).alter(5)[:2] == ("value", (5,))


@pytest.mark.parametrize("yes", [numpy.isin(2, [2]), numpy.array(True), numpy.bool_(True)])
def test_numpys_yes_is_a_yes_and_no_integer(yes):
    rule = qw.Rule(lambda k: yes)
    assert rule.test(1)[:2] == ("value", True) and not rule.test(1).loose
    assert rule.alter(1).kind == "error"
    assert qw.Rule(lambda m: numpy.array(4.0)).alter(1).value == (4,)


def test_what_cannot_be_copied_is_told_of_and_the_rest_is_copied_all_the_same():
    lock, steps = threading.Lock(), [1]
    with pytest.warns(qw.RuleWarning, match="can't be copied .lock.*runs in the kernel"):
        game = game_of(lambda m: m + steps[0] + lock.locked())
    steps[0] = 5
    assert game.rows["A"].alter(100).value == (101,)


def test_a_widget_in_a_rule_is_not_closed_by_a_copy():
    import ipywidgets

    slider = ipywidgets.IntSlider(3)
    assert game_of(lambda m: m + slider.value).options().row.values == (4,)
    assert slider.comm is not None


def test_a_rule_made_earlier_is_taken_as_it_is_when_it_is_put_in_a_game(notebook):
    rule = qw.Rule(notebook("K = 1\nrule = lambda m: m + K"))
    notebook("K = 2")
    game = game_of(rule)
    notebook("K = 3")
    games = game, game_of(game.rows["A"]), copy.deepcopy(game)
    assert {each.options().row.values for each in games} == {(3,)}


def test_a_library_behind_a_symbolic_link_is_not_the_users(tmp_path):
    link = tmp_path / "python"
    try:
        link.symlink_to(sysconfig.get_path("stdlib"))
    except OSError:
        pytest.skip("this system makes no symbolic links")
    program = f"""
import os, sysconfig, quetwidgets as qw
from fractions import Fraction
real = sysconfig.get_path
sysconfig.get_path = lambda name, *rest: {str(link)!r} if name == "stdlib" else real(name, *rest)
print(qw.Rule(lambda m: int(Fraction(os.getpid()))).alter(1).value != (os.getpid(),))
"""
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True).stdout[:4] == b"True"
    )


def test_another_python_is_refused_before_it_runs_any_bytecode(processes, monkeypatch):
    game = game_of(lambda m: pow(m, 2))
    parcel = game.rows["A"].body.parcel
    parcel.snapshot = parcel.snapshot._replace(python="cpython 3.2")
    answer = pickle.loads(pickle.dumps(game)).rows["A"].alter(99)
    assert answer.kind == "unknown" and f"3.2, and this is {snapshot.PYTHON}" in answer.problem
    monkeypatch.setattr(executors, "_RELEASES", "quetwidgets 1 on Python 3.2")
    with pytest.raises(qw.InputError, match=r"but this is .* Python 3\.2"):
        finish(executors.mapping(abs, [1], processes))


def test_games_with_named_rules_pickle():
    c = qw.classes
    made = [
        ~(c.prime - 1) & {2, 3},
        c.prime | qw.Rule(c.odd, "Mine") | range(4),
        qw.Rule(c.even, "Mine"),
    ]
    for rule in [*c.catalog, *made, qw.Rule(c.odd), qw.Rule({1}), *qw.alter.catalog]:
        back = pickle.loads(pickle.dumps(rule))
        assert (back, back.label, type(back)) == (rule, rule.label, type(rule))
        assert rule.reads_board or [back(k) for k in range(1, 9)] == [rule(k) for k in range(1, 9)]
    for game in one_of_each().values():
        back = pickle.loads(pickle.dumps(game))
        assert (back.positions, back.history, repr(back)) == (
            game.positions,
            game.history,
            repr(game),
        )


def warnings_of(action):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        action()
    return [str(warning.message) for warning in seen]


DOUBTFUL = [
    lambda k: k > 2 & k < 9,
    lambda k: k == 1 | k == 2,
    lambda k: (k > 2) & k < 9,
    lambda k: k % 2,
    lambda k: k > 0,
    lambda k: os.undefined(k),
    lambda k: eval("k > 2"),
    lambda a, b: gcd(a, b) == 1,
]


@pytest.mark.parametrize("rule", DOUBTFUL, ids=lambda rule: qw.Rule(rule).label)
def test_a_constructor_warns_as_assigning_does_but_once(rule):
    sets = [{1, 2}] * 9
    assigned = warnings_of(lambda: qw.Puzzle(3, sets).rules.update({1: rule}))
    assert assigned and warnings_of(lambda: qw.Puzzle(3, [rule] * 9)) == assigned
    assert warnings_of(lambda: qw.Puzzle(3, [qw.Rule(rule), *sets[1:]])) == assigned
    with pytest.warns(qw.RuleWarning):
        a = qw.Arrangement([[1, 2], [3, 4]], [rule] * 4)
    assert not warnings_of(a.puzzle)


def test_bits_that_are_meant_get_no_warning_and_a_slip_needs_no_source():
    meant = [lambda k: k & 1 == 1, lambda k: (k > 2) & (k < 9), lambda k: 0 < (k & 3) < 3]
    assert not any(qw.Rule(rule).body.slips for rule in meant)
    assert qw.Rule(eval("lambda k: k > 2 & k < 9")).body.slips


def test_every_result_that_rests_on_a_failing_rule_says_so():
    with warns("takes b for a number|TypeError|NameError"):
        p = qw.Puzzle(3, [lambda a, b: gcd(a, b) == 1] * 9)
        g = game_of(lambda m: m + undefined)  # noqa: F821
    for result in (p.solve(), p.hint(), p.explain(), p.rate_givens()):
        assert "TypeError" in repr(result)
    for result in (g.solve(), g.hint(), qw.survey(g, deals=3), played(g.copy()).outcome):
        assert "NameError" in str(result)
    for action in (p.count_solutions, lambda: next(p.solutions()), g.winning_moves):
        assert any("Error" in warning for warning in warnings_of(action))
    assert not qw.Arrangement.sample().puzzle({"D1": 3}).solve().caveat
