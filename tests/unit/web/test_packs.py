"""Rules and games on their way to a page. tests/browser/test_playing.py plays them there."""

import _thread
import base64
import collections
import dataclasses
import decimal
import functools
import gc
import json
import math
import operator
import os
import random
import re
import sys
import threading
import weakref
import zlib
from fractions import Fraction
from pathlib import Path

import numpy
import pytest
import sympy

import quetwidgets as qw
from quetwidgets.arithmetic.factors import factorize
from quetwidgets.arranging.position import Swap
from quetwidgets.core.grid import squares
from quetwidgets.core.stored import Stored
from quetwidgets.core.work import finish
from quetwidgets.files.documents import read_game
from quetwidgets.players.channels import open_channel
from quetwidgets.web.play import links, pyodide
from quetwidgets.web.play.host import PageHost
from quetwidgets.web.play.notebook_packs import for_notebook
from quetwidgets.web.play.packs import needs_sympy, pack
from quetwidgets.web.play.page_rules import PageRules
from quetwidgets.web.play.verify import Consent, verifying
from tests.support.games import BEST, SAMPLE, match, one_of_each, played, question
from tests.support.paths import ROOT
from tests.support.rule_warnings import warns

ADDRESS = "https://example.org/games/"
STEP, SECRET, TABLE = 3, "not for readers", {k: Fraction(k, 3) for k in range(5)}
LOCK, DIGITS = threading.Lock(), re.compile(r"[1-5]")
Pair = collections.namedtuple("Pair", "a b")
row = SECRET  # A rule's `at.row` must not be taken for it.


def helper(m):
    # A private remark.
    return sum(map(int, str(abs(m)))) + STEP


@functools.cache
def fibonacci(k):
    return k if k < 2 else fibonacci(k - 1) + fibonacci(k - 2)


def is_even(k):
    return k == 0 or is_odd(k - 1)


def is_odd(k):
    return k != 0 and is_even(k - 1)


def doubled(function):
    @functools.wraps(function)
    def wrapper(m):
        return 2 * function(m)

    return wrapper


@doubled
def decorated(m: int, *, by=STEP) -> int:
    return m + by


def adder(k):
    def count_down(m):
        return m if m < k else count_down(m // 2)

    return lambda m: count_down(abs(m)) + k


def importing(m):
    from itertools import accumulate

    yield from accumulate([m, 1, 1])


class Base:
    OFFSET = 4

    def __call__(self, m):
        return m + self.OFFSET


class Scaled(Base):
    def __init__(self, by):
        self._by = by

    @property
    def by(self):
        return self._by

    def __call__(self, m):
        return super().__call__(m) * self.by


@dataclasses.dataclass
class Record:
    k: int = 1


INNER = qw.Rule(lambda m: helper(m) + 1)
TRAVELLERS = {
    "helper": lambda m: m + helper(m),
    "cached recursion": lambda m: fibonacci(abs(m) % 30) + 1,
    "mutual recursion": lambda m: m + 1 + is_even(abs(m) % 20),
    "decorator": decorated,
    "closure": adder(5),
    "default": lambda m, by=STEP: helper(m * by),
    "data": lambda m: math.ceil(TABLE[m % 5] * m) + len(DIGITS.findall(str(m))),
    "import and choice": importing,
    "partial": functools.partial(lambda by, m: helper(m) * by, 3),
    "object": Scaled(2),
    "method": Scaled(3).__call__,
    "library function": math.isqrt,
    "our rules": lambda m: helper(m) + qw.classes.prime(abs(m)) + qw.alter.plus(2)(m) + INNER(m),
    "board": lambda m, at: helper(m) + sum(at.row) + at.column_rule(m),
    "error": lambda m: helper(m) // (m % 3),
}


def torus(rule, **options):
    game = qw.Alterations.preset("adding", seed=1, **options)
    game.rows["A"] = rule
    return game


def arrived(game):
    packed = json.loads(json.dumps(pack(game)))
    assert packed["problems"] == []
    return PageRules(packed["own"]).read(Stored(packed["game"]))


@pytest.fixture(autouse=True)
def unguarded(monkeypatch):
    """As in a page, and quicker."""
    monkeypatch.setattr(qw.guard, "isolate", False)


@pytest.mark.parametrize("name", TRAVELLERS)
def test_a_rule_that_has_travelled_offers_the_same_moves(name):
    with warns("ZeroDivisionError", when=name == "error"):
        here = qw.Alterations(
            [TRAVELLERS[name]] * 4, [qw.alter.plus(k) for k in (1, 2, 3, 5)], limit=10_000, seed=2
        )
    there, dice = arrived(here), random.Random(1)
    assert there.rows["A"].label == here.rows["A"].label
    for _ in range(8):
        assert there.moves() == here.moves()
        if here.moves():
            there.play(move := dice.choice(here.moves()))
            here.play(move)
    assert len(here.history) > 1


@pytest.mark.slow
@warns("ZeroDivisionError")
def test_all_of_them_pass_in_a_fresh_process():
    consent = Consent(named=["DIGITS", "Scaled"])
    results = finish(verifying([(pack(torus(rule)), consent) for rule in TRAVELLERS.values()]))
    assert [result.get("problems") for result in results] == [None] * len(TRAVELLERS)


def test_only_what_a_rule_uses_goes_along():
    (source,) = pack(torus(TRAVELLERS["board"]))["own"].values()
    sent = json.dumps(source) + base64.b64decode(source["ties"]).decode("latin-1")
    assert "def helper" in sent
    assert not any(word in sent for word in (SECRET, "private remark", "fibonacci", __file__))


def test_no_path_of_ours_is_in_what_is_stored():
    for name, rule in TRAVELLERS.items():
        with warns("ZeroDivisionError", when=name == "error"):
            game = torus(rule)
        (source,) = pack(game)["own"].values()
        assert not re.search(rb"quetwidgets\.\w", base64.b64decode(source["ties"]))


def test_a_rule_travels_as_it_was_assigned(monkeypatch):
    with decimal.localcontext(prec=50):
        game = torus(lambda m: helper(m) + len(str(decimal.Decimal(1) / 3)))
    monkeypatch.setitem(globals(), "STEP", 1000)
    assert arrived(game).rows["A"].alter(1).value == (1 + 3 + 52,)


def test_a_module_of_the_authors_goes_by_value(tmp_path, monkeypatch):
    (tmp_path / "my_rules.py").write_text("K = 7\nKEY = 'answers'\ndef f(m):\n    return m + K\n")
    monkeypatch.syspath_prepend(tmp_path)
    import my_rules

    packed = pack(torus(lambda m: my_rules.f(m)))
    del sys.modules["my_rules"]
    (tmp_path / "my_rules.py").unlink()
    assert "view" in finish(verifying([(packed, Consent())]))[0]
    (source,) = packed["own"].values()
    assert source["answers"][0] == "8" and b"answers" not in base64.b64decode(source["ties"])


def test_what_data_can_say_needs_no_source_and_sympy_comes_only_when_needed():
    m, grid = sympy.Symbol("m"), qw.Arrangement.sample()
    grid.rules[3] = lambda k: bool(numpy.isin(k, [2, 4, 6, 8]))
    for game in (grid, torus("3m + 1"), torus(m**2 + 1), torus(qw.alter.phi)):
        assert (pack(game)["own"], pack(game)["problems"]) == ({}, [])
    assert [k for k in range(1, 17) if arrived(grid).rules[3].test(k).value] == [2, 4, 6, 8]
    assert not needs_sympy(pack(torus(TRAVELLERS["helper"])))
    assert needs_sympy(pack(torus(lambda m: len(sympy.divisors(m)) + helper(m))))


def test_a_reason_of_the_authors_goes_along():
    grid = qw.Arrangement.sample()
    grid.rules[3] = qw.Rule(lambda k: k % 2 == 0, "Even", why=lambda k: f"helper says {helper(k)}")
    assert arrived(grid).rules[3].why(12) == "helper says 6"


GAME = qw.Arrangement.sample()
BIG = list(range(10**6, 10**6 + 300_000))


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        (lambda m: int(numpy.sum([m, 1])), "uses numpy, which a page does not have. Use plain"),
        (lambda m: m + LOCK.locked() + 1, r"can't be copied \(lock\). Work out"),
        (lambda m: m + len(os.listdir()), "reaches outside Python, through os"),
        (lambda m: m + Path(__file__).exists(), "reaches outside Python, through pathlib"),
        (lambda m: open(__file__).close() or m + 1, "through open"),
        (eval("lambda m: helper(m)"), "Python has none. Define it in an ordinary cell"),
        (lambda m: m + GAME.n, "uses a game"),
        (lambda m: Pair(m, 1).a + 1, "uses Pair, which is more than a plain class"),
        (lambda m: Record().k + m, "uses Record"),
        (lambda m: BIG[m % 9], "over 1 MB"),
        (lambda m: random.randrange(10**9), "for 1 here, but .* in a fresh Python. Let it"),
    ],
)
def test_a_rule_that_cannot_travel_is_refused_by_name(rule, words, tmp_path):
    with warns("can't be copied", when="lock" in words):
        game = torus(rule)
    with pytest.raises(qw.RuleError, match=f"Row A, “.*”, .*{words}"):
        qw.export(game, tmp_path / "game.html", play=True)
    assert list(tmp_path.iterdir()) == []


@warns("Files hold no code")
def test_a_caption_from_a_file_is_refused(tmp_path):
    qw.save(torus(TRAVELLERS["helper"]), tmp_path / "game.json")
    with pytest.raises(qw.RuleError, match=r"Row A.*Assign the rule again"):
        qw.export(qw.load(tmp_path / "game.json"), tmp_path / "game.html", play=True)


def test_only_a_page_is_played(tmp_path):
    with pytest.raises(qw.FileError, match=r"must end in \.html"):
        qw.export(question(), tmp_path / "game.png", play=True)


def test_with_no_network_and_no_cache_the_cure_is_named(tmp_path, monkeypatch):
    def unplugged(*_, **__):
        raise OSError("Network is unreachable")

    monkeypatch.setattr(pyodide, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(pyodide.shutil, "which", lambda name: None)
    monkeypatch.setattr(pyodide.urllib.request, "urlopen", unplugged)
    # A torus has no small page, so practice asks for the large one.
    with pytest.raises(qw.FileError, match=r"not in the cache yet\. Connect to the network"):
        qw.export(torus("m + 1"), tmp_path / "game.html", practice=True)


def test_large_numbers_are_factored_without_sympy():
    dice = random.Random(1)
    primes = [sympy.nextprime(dice.randrange(10**4, 10**e)) for e in (5, 5, 5, 6, 8, 10, 10)]
    numbers = [p * q for p in primes for q in primes] + [p**3 for p in primes[:4]]
    # The last two pass for primes with the witnesses up to 7 and up to 23.
    numbers += [math.prod(primes[:3]), 10**19 + 51, 118670087467, 3825123056546413051]
    for m in numbers + [dice.randrange(10**18) for _ in range(50)]:
        assert factorize(m) == tuple(sorted(sympy.factorint(m).items()))


# What is passed on.


def document_in(link):
    text = link.rpartition(".")[2]
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(f"{text}==")))


def in_notebook(channel, lasting=False):
    return json.loads(for_notebook(channel.for_readers(lasting), "live", False))


def solving(**work):
    game = match("solving")
    game.puzzles[1].fill(BEST)
    game.puzzles[2].place("A2", 4)
    for name, value in work.items():
        setattr(game, name, value)
    return game


@pytest.mark.parametrize("phase", ["giving", "solving"])
def test_the_hidden_grid_is_in_no_link_and_no_notebook_and_the_game_goes_on(phase, tmp_path):
    game = match(phase)
    for document in (document_in(qw.link(game, ADDRESS)), in_notebook(open_channel(game))["game"]):
        assert {step["do"] for step in document["history"]} <= {"give"}
        assert (document["version"], list(document["start"])) == (2, ["rules"])
        copy = read_game(Stored(document))
        assert (copy.phase, any(copy.position.cells)) == (phase, False)
        if phase == "giving":
            copy.give("A1", 1), copy.give("D1", 3)
        copy.rules[1] = copy.rules[1]
        copy.submit(1, BEST), copy.submit(2)
        assert copy.outcome.reason == "Player 1 wins, 15 squares to 1."
        qw.export(copy, tmp_path / "replay.html")
    assert game.position.cells == tuple(k for line in SAMPLE for k in line)


def test_a_players_work_is_passed_on_only_as_far_as_it_must_be():
    def work_in(document):
        return [read_game(Stored(document)).puzzles[player].score for player in (1, 2)]

    game = solving()
    assert work_in(document_in(qw.link(game, ADDRESS))) == [1, 1]
    assert in_notebook(open_channel(game.puzzles[1]))["game"]["history"] == []
    game.submit(1)
    assert work_in(in_notebook(open_channel(game))["game"]) == [1, 1]
    assert work_in(document_in(qw.link(game, ADDRESS))) == [1, 1]
    alone = solving(opponent=qw.Computer("easy"))
    assert work_in(in_notebook(open_channel(alone))["game"]) == [15, 1]


def test_a_stored_match_without_its_hidden_grid_is_played_to_its_end():
    game = qw.load(ROOT / "tests/fixtures/format-2/passed-on.json")
    game.submit(1, BEST), game.submit(2)
    assert game.outcome.winner == 1


def test_undone_moves_stay_behind():
    puzzle, game = question(), solving()
    puzzle.fill(BEST)
    puzzle.undo()
    while game.phase != "ruling":
        game.undo()
    assert document_in(qw.link(puzzle, ADDRESS))["undone"] == []
    assert [document_in(qw.link(game, ADDRESS))[key] for key in ("undone", "puzzles")] == [[], []]
    assert puzzle.can_redo and game.parts[1].score == 15


@pytest.mark.parametrize(
    ("make", "do"),
    [
        (qw.Arrangement.sample, "hide_numbers"),
        (qw.Arrangement.sample, "hide_rules"),
        (question, "hide_rules"),
        (qw.Alterations.sample, "hide"),
    ],
)
def test_a_hidden_board_keeps_its_game_out_of_the_notebook(make, do):
    channel = open_channel(make(), projector=True)
    for is_open in (True, False, True):
        assert ("game" in in_notebook(channel)) == is_open
        channel.receive({"do": do, "rev": channel.game.revision})


def test_a_picture_that_may_freeze_keeps_the_shared_grid_out():
    channel = open_channel(match("ruling"))
    assert "game" in in_notebook(channel) and "game" not in in_notebook(channel, lasting=True)


# Links, on the host that a page's worker runs.


class Page:
    def __init__(self, game):
        self.packed, self.replies = json.loads(json.dumps(pack(game))), []
        self.threads, self.saved = {}, None
        self.host = PageHost(lambda text: self.replies.append(json.loads(text)), self.packed["own"])

    def ask(self, **request):
        self.host.handle(json.dumps({"board": "b", **request}))
        if thread := self.replies[-1].get("thread"):
            self.threads[thread["name"]] = thread
        self.saved = self.replies[-1].get("saved", self.saved)
        return self.replies[-1]

    def do(self, do, **fields):
        return self.ask(intent={"do": do, "rev": self.game.revision, **fields})

    def follow(self, link, **more):
        return self.ask(
            pack=self.packed, link=link.rpartition(".")[2], threads=self.threads, **more
        )

    @property
    def game(self):
        return self.host.boards["b"].channel.game


@pytest.mark.parametrize("name", ["arrangement", "puzzle", "arranging", "alterations"])
def test_a_link_opens_on_any_page(name):
    game, page = one_of_each()[name], Page(question())
    link = qw.link(game, f" {ADDRESS}?a=1#old ")
    assert re.fullmatch(rf"{ADDRESS}\?a=1#game=[\w.-]+", link)
    assert page.follow(link)["opened"]
    assert repr(page.game) == repr(game) and page.game.history == game.history


@warns("nearly always gives 3")
def test_a_link_uses_the_pages_own_rules_and_brings_none():
    game = qw.Alterations([adder(k) for k in (2, 3, 5, 6)], [TRAVELLERS["helper"]] * 4, seed=1)
    page, stranger = Page(game), Page(question())
    link = qw.link(played(game, 2), ADDRESS)
    assert "def " not in json.dumps(document_in(link))
    page.follow(link)
    assert played(page.game).history == played(game.copy()).history
    assert "This page lacks the code of row A" in stranger.follow(link)["notes"]["lack"]
    # Passed through a page that lacks them, the rules are still found where they are.
    back = stranger.ask(wants="link")["link"]
    page.follow(back)
    assert played(page.game).history == played(game).history


def encoded(data):
    return "." + base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_a_damaged_link_is_told_and_no_part_of_a_link_is_run(tmp_path):
    page, good = Page(question()), qw.link(played(torus("m + 1"), 3), ADDRESS)
    illegal, code = document_in(good), document_in(good)
    illegal["history"][-1]["to"] = illegal["history"][-2]["to"]
    for link, words in [
        (good[:-9], "missing or has been changed"),
        (f"{good[:-30]}AAAA{good[-26:]}", "missing or has been changed"),
        (encoded(b" " * 10**7), "too long"),
        (encoded(b"[" * 10**5), "over 60 levels deep"),
        (encoded(b"[1]"), "holds no game"),
        (encoded(b'{"format": "quetwidgets", "version": 99}'), "newer"),
        (links.fragment(illegal, "b"), "not a legal move"),
    ]:
        assert words in page.follow(link)["damage"]
    label = f"lambda m: open({str(tmp_path / 'ran')!r}, 'w')"
    code["own"] = {"x": {"label": label, "texts": [label]}}
    code["rules"].append({"label": label, "reads_board": False, "answers": [], "mark": "x"})
    code["history"].append(
        {"do": "rule", "line": "row", "index": 0, "rule": len(code["rules"]) - 1}
    )
    assert "lacks the code of row A" in page.follow(links.fragment(code, "b"))["notes"]["lack"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("address", [None, "", "example.org/games", "javascript:x", "http://[", 3])
def test_a_link_needs_a_whole_address(address):
    with pytest.raises(qw.InputError, match="whole address"):
        qw.link(question(), address)


@pytest.mark.slow
def test_a_game_too_long_for_a_link_is_refused():
    game, dice = qw.Arrangement.random(8, seed=1), random.Random(1)
    game.apply(*(Swap(*dice.sample(squares(8), 2)) for _ in range(12_000)))
    with pytest.raises(qw.InputError, match=r"too long for a link.*saved game"):
        qw.link(game, ADDRESS)


def test_a_download_is_a_saved_game_with_no_code(tmp_path):
    game = played(torus(TRAVELLERS["helper"]), 4)
    page = Page(game)
    page.ask(pack=page.packed)
    qw.save(game, tmp_path / "here.json")
    assert page.ask(wants="file")["file"].encode() == (tmp_path / "here.json").read_bytes()


def test_an_interrupt_is_not_lost_as_a_packed_rule_is_dropped():
    game = qw.Alterations(["m + 1"] * 3, [lambda m: 3 * m + 1] * 3)
    pack(game)
    held = [game.columns[1].memory]
    memory = weakref.ref(held[0])
    del game
    gc.collect()
    with pytest.raises(KeyboardInterrupt):
        # No Python runs between the two, so the interrupt lands in a callback if there is one.
        [*map(operator.call, [_thread.interrupt_main, held.clear])]
        (lambda: None)()
    assert memory() is None
