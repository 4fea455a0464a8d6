"""However a function holds a secret, it is in no notebook or link, and on no page unasked."""

import itertools
import json
import stat
import sys

import pytest

import quetwidgets as qw
from quetwidgets.files import local_store
from quetwidgets.web.play.notebook_packs import for_notebook, from_notebook
from quetwidgets.web.play.packs import pack
from quetwidgets.web.play.verify import Consent, verify
from tests.support.leaks import KEY, holds
from tests.support.rule_warnings import warns

HEAD = """
import collections, decimal, fractions, functools, math, re, types
import quetwidgets as qw
class Box:
    def __init__(self, inside): self.inside = inside
class Count(int):
    pass
def counted(inside):
    found = Count(1)
    found.inside = inside
    return found
"""
SECRETS = [
    "KEY",
    "KEY.encode()",
    "{'step': 2, 'key': KEY}",
    "{KEY: 2}",
    "[1, (2, {3: frozenset([KEY])})]",
    "collections.Counter([KEY])",
    "re.compile(KEY)",
    "Box(KEY)",
    "counted(KEY)",
    "types.SimpleNamespace(inside=KEY)",
    "{'key': KEY}.get",
    "functools.partial(max, KEY)",
]
# Each makes `f` from the value `held`, and is given with the name that the author would be told.
HOLDERS = [
    ("f = lambda m: m + bool(held)", "held"),
    ("def helper(): return bool(held)\nf = lambda m: m + helper()", "held"),
    ("helper = functools.cache(lambda: bool(held))\nf = lambda m: m + helper()", "held"),
    ("helpers = {1: lambda: bool(held)}\nf = lambda m: m + helpers[1]()", "held"),
    ("f = (lambda inner: lambda m: m + bool(inner))(held)", "inner"),
    ("f = lambda m, given=held: m + bool(given)", "given"),
    ("def f(m, *, given=held): return m + bool(given)", "given"),
    ("def f(m): return m + len(str(m))\nf.note = held", "note"),
    ("class Own:\n    STEP, spare = 1, held\nf = lambda m: m + len(str(Own.STEP))", "Own.spare"),
    ("class Base:\n    x = held\nclass Own(Base): pass\nf = lambda m: m + bool(Own)", "Base.x"),
    (
        "class Own:\n    @property\n    def x(self): return bool(held)\nf = lambda m: m + Own().x",
        "held",
    ),
    ("class Own(Box):\n    def add(self, m): return m + 1\nf = Own(held).add", "Own"),
    ("f = qw.Rule(functools.partial(lambda a, m: m + 1, held), 'Next')", "partial"),
    ("inner = qw.Rule(lambda m: bool(held) + 0)\nf = lambda m: m + inner(m)", "held"),
    ("f = qw.Rule('m + 1', why=lambda m: str(bool(held)))", "held"),
    (
        "inner = qw.Rule(qw.alter.plus(1), why=lambda m: str(bool(held)))\nf = lambda m: inner(m)",
        "held",
    ),
]
files = itertools.count()


@pytest.fixture
def torus(tmp_path, monkeypatch):
    monkeypatch.setattr(qw.guard, "isolate", False)

    def make(code):
        (file := tmp_path / f"cell{next(files)}.py").write_text(HEAD + code)
        names = {"__name__": "__main__", "KEY": KEY}
        exec(compile(HEAD + code, str(file), "exec"), names)
        return qw.Alterations([names["f"]] * 3, ["m + 1"] * 3, [("A1", 1), ("B2", 1)], 1)

    return make


def problems(game, *consent):
    return " ".join(
        verify(json.loads(json.dumps(pack(game))), Consent(*consent)).get("problems", ())
    )


@pytest.mark.sampled(6)
@pytest.mark.parametrize(("holder", "name"), HOLDERS, ids=range(len(HOLDERS)))
def test_a_secret_stays_at_home_unless_it_is_named_or_spelled_out(torus, holder, name):
    for secret in SECRETS:
        game = torus(code := f"held = {secret}\n{holder}")
        kept = for_notebook(game, "live", False)
        assert not holds(f"{kept} {qw.link(game, 'https://example.org')}".encode(), KEY)
        assert holds(json.dumps(from_notebook(kept, bool)).encode(), KEY)
        assert f"uses `{name}`" in problems(game, [HEAD + code]), secret
        assert problems(game, [], [name]) == ""
        assert problems(game, [HEAD + code.replace("KEY", repr(KEY))]) == "", secret


@pytest.mark.parametrize(
    ("value", "is_free"),
    [
        ("[2, 3.5, None, True, {4: (5, 6)}, range(97), {10**30}]", True),
        ("collections.defaultdict(int, {1: fractions.Fraction(977, 3)})", True),
        ("decimal.Decimal(1) / 7", True),
        ("(math.gcd, math, int, qw.classes.prime, qw.formula('m + 1'))", True),
        ("'one two three'.split()", True),
        ("set('aeiou')", True),
        ("{'pin': -4711}", True),
        ("{'pin': 4700 + 11}", False),
        ("Box(4700 + 11)", False),
        ("list(KEY)", False),
        ("KEY.split('-')", False),
    ],
)
def test_numbers_go_freely_and_all_else_only_as_it_is_written(torus, value, is_free):
    game = torus(code := f"held = {value}\nf = lambda m: m + bool(held)")
    assert (problems(game, [HEAD + code]) == "") == is_free


def test_an_exported_file_names_the_variable_and_the_cure(torus, tmp_path):
    game = torus("settings = {'step': 2, 'key': KEY}\nf = lambda m: m + settings['step']")
    with pytest.raises(qw.RuleError, match=r"Row A.*uses `settings`.*share=\['settings'\]"):
        qw.export(game, tmp_path / "game.html", play=True)
    with pytest.raises(qw.InputError, match="names of variables"):
        qw.export(game, tmp_path / "game.html", play=True, share={"step": 2})
    assert not (tmp_path / "game.html").exists()


@pytest.mark.parametrize("rule", ["int(KEY)", "{}[KEY]", "KEY", "[KEY]", "fail()"])
@warns("For 1, row A")
def test_an_errors_words_stay_at_home(torus, rule):
    game = torus(f"def fail(): raise qw.Uncomputable(KEY)\nf = lambda m: {rule}")
    assert KEY in game.options().row.reason
    assert not holds(for_notebook(game, "live", False).encode(), KEY)
    assert not holds(qw.link(game, "https://example.org").encode(), KEY)


@pytest.mark.parametrize("rule", ["k: int(KEY)", "k: KEY", "k, at: {}[KEY * at.number]"])
@warns("For 1, rule 1|accepts every number")
def test_a_small_page_has_no_errors_words(rule, tmp_path):
    puzzle = qw.Puzzle(2, [eval(f"lambda {rule}"), "k > 0", "k > 0", "k > 0"], {"A1": 1})
    qw.export(puzzle, tmp_path / "puzzle.html")
    puzzle.place("A2", 2)
    assert KEY in str(puzzle.check()) and KEY not in (tmp_path / "puzzle.html").read_text("utf-8")


def test_the_store_is_the_users_alone_and_stays_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(local_store, "_folder", lambda: tmp_path / "store")
    monkeypatch.setattr(local_store, "MOST_FILES", 3)
    names = [local_store.keep(f"text {k}") for k in range(5)]
    assert sum(local_store.fetch(name) is not None for name in names) == 3
    assert local_store.fetch("key") is local_store.fetch("../store/key") is None
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "store").stat().st_mode) == 0o700
    monkeypatch.setattr(local_store, "_folder", lambda: tmp_path / "another user's")
    assert local_store.keep("text 0") != names[0]


def test_a_store_that_cannot_be_written_costs_only_the_publishing(torus, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(local_store, "_folder", lambda: tmp_path / "file/store")
    kept = for_notebook(torus("f = lambda m: m + len(str(m))"), "live", False)
    assert "can't be written" in kept and tmp_path.name not in kept
