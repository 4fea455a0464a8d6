"""Games that outlive their page's edition, and games by links, on the host that a worker runs."""

import json
import os
import random
import subprocess
import sys

import pytest

import quetwidgets as qw
from quetwidgets.web.play import links, runtime
from quetwidgets.web.play.stubs import stubbed
from tests.support.games import match, played, question
from tests.support.paths import ROOT
from tests.unit.web.test_packs import ADDRESS, Page, document_in, unguarded

__all__ = ["unguarded"]
BONUS = 0


def helper(m):
    return len(str(m)) + 3 + BONUS * (m == 14)


def helped():
    """Player 1 comes to carry 14, which the rule has not been asked of before."""
    return qw.Alterations([lambda m: m + helper(m)] * 5, ["m + 1"] * 5, [("A1", 13), ("D4", 3)], 1)


def after_14(page):
    """Play on until player 1, who has 14, is asked what the row's rule makes of it."""
    page.game.play(next(move for move in page.game.moves() if move.rule == "column"))
    return page.game.options()[0].values


@pytest.fixture
def editions(monkeypatch):
    """A page before and after its helper was changed, and a link that was made on the first."""
    game = helped()
    old = Page(game)
    opening = old.ask(pack=old.packed)
    old.game.play(next(move for move in game.moves() if move.rule == "column"))
    link = old.ask(wants="link")["link"]
    monkeypatch.setitem(globals(), "BONUS", 1)
    return old, Page(helped()), link, opening["own"]


def test_an_old_link_never_plays_on_under_a_new_helper_unasked(editions):
    _, new, link, _ = editions
    notes = new.follow(link)["notes"]
    assert "code behind row A, row B" in notes["changes"] and "row A" in notes["lack"]
    assert not after_14(new)
    new.follow(link)
    assert new.ask(wants="replace")["notes"]["lack"] == ""
    assert after_14(new) == (20,)


def test_a_browser_that_has_kept_the_old_helper_plays_on_under_it(editions):
    old, new, link, own = editions
    new.follow(link, own=own)
    assert after_14(new) == (19,)
    notes = new.ask(pack=new.packed, saved=old.saved, earlier=True, own=own)["notes"]
    assert (after_14(new), notes["lack"]) == ((19,), "")


def torus(rule="m + 1", start=(("A1", 1), ("C3", 2)), **options):
    return qw.Alterations([rule] + ["m + 1"] * 4, ["m + 2"] * 5, start, 1, **options)


@pytest.mark.parametrize(
    ("new", "settings", "words"),
    [
        (torus(), {}, ""),
        (torus("3m"), {}, "Row A is “m + 1” here, and “3m” on the page's board."),
        (torus(limit=500), {}, "The limit is off here, and 500 on the page's board."),
        (torus(), {"practice": True}, "Practice is off here, and required on the page's board."),
        (torus(start=[("B1", 1), ("C3", 2)]), {}, "The page's board starts from another position."),
        (question(), {}, "The page's board is another game, or has another size."),
    ],
)
def test_a_kept_game_is_told_what_has_changed(new, settings, words):
    old, page = Page(torus()), Page(new)
    old.ask(pack=old.packed)
    played(old.game, 2)
    old.do("hello")
    reply = page.ask(pack=page.packed | settings, saved=old.saved, earlier=True)
    assert reply["notes"]["changes"] == words
    assert repr(page.game) == repr(old.game)


def test_a_strict_puzzles_link_is_strict_on_any_board():
    strict, other = Page(question()), Page(torus())
    first = json.loads(strict.ask(pack=strict.packed | {"feedback": "strict"})["view"])
    assert (
        json.loads(other.follow(strict.ask(wants="link")["link"])["view"])["tools"]
        == first["tools"]
    )


@pytest.mark.parametrize(
    "more",
    [{"side": 3}, {"side": {"player": 7}}, {"board": {"feedback": "x", "practice": False}}],
)
def test_a_link_with_a_wrong_side_or_setting_is_damaged(more):
    document = document_in(qw.link(torus(), ADDRESS)) | more
    assert Page(torus()).follow(links.fragment(document, "b"))["damage"]


def test_neither_undo_nor_a_click_reaches_the_friends_moves():
    ann, ben = Page(torus()), Page(torus())
    ann.ask(pack=ann.packed)
    ann.do("click", square="C1"), ann.do("choose", index="0")
    ben.follow(ann.ask(wants="link")["link"])
    ann.do("click", square="C5")
    ben.do("undo"), ben.ask(wants="undo")
    assert [len(page.game.history) for page in (ann, ben)] == [1, 1]
    ben.do("click", square="C5")
    assert len(ben.game.history) == 2
    ben.ask(wants="undo"), ben.ask(wants="undo")
    assert ben.game.history == ann.game.history


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.sampled(4)
def test_friends_who_solve_at_once_lose_no_work_whenever_their_links_arrive(seed):
    """Each writes, submits, sends and opens links, also twice, in any order."""
    dice, whole = random.Random(seed), match("solving")
    pages = {1: Page(whole), 2: Page(whole)}
    pages[2].ask(pack=pages[2].packed)
    post = {1: [pages[2].ask(wants="link")["link"]], 2: []}
    pages[1].follow(post[1][0])
    work = {1: [("A2", 3), ("B2", 5), None], 2: [("A2", 4), None]}

    def act(player, deed):
        page = pages[player]
        if deed == "send":
            post[3 - player].append(page.ask(wants="link")["link"])
        elif deed == "open" and post[player]:
            assert "problem" not in page.follow(post[player][-1], kin=page.saved)
        elif deed == "work" and work[player] and (entry := work[player].pop(0)):
            page.do("place", square=entry[0], number=str(entry[1]))
            whole.puzzles[player].place(*entry)
        elif deed == "work" and player in whole.position.at_work:
            page.do("submit"), page.do("confirm")
            whole.submit(player)

    for _ in range(25):
        act(dice.choice([1, 2]), dice.choice(["send", "open", "work"]))
    for deed in ["work"] * 3 + ["send", "open"] * 3:
        act(1, deed), act(2, deed)
    for page in pages.values():
        assert page.game.position.submitted == whole.position.submitted
        assert page.game.outcome == whole.outcome is not None


@pytest.mark.slow
def test_a_rule_has_the_same_mark_in_every_run(tmp_path):
    (tmp_path / "author.py").write_text(
        "import quetwidgets as qw\nfrom quetwidgets.web.play.packs import pack\n"
        "qw.guard.isolate, round_digits = False, set('0689')\n"
        "rule = lambda m: m + 1 + len(round_digits.intersection(str(m)))\n"
        "print(*pack(qw.Alterations([rule] * 3, ['m + 1'] * 3, seed=1))['own'])"
    )
    marks = {run(tmp_path / "author.py", ROOT, seed) for seed in "12"}
    assert len(marks) == 1 and len(marks.pop().split()) == 1


def run(script, path, seed="0"):
    names = os.environ | {"PYTHONPATH": str(path), "PYTHONHASHSEED": seed}
    return subprocess.run(
        [sys.executable, script], env=names, check=True, capture_output=True
    ).stdout


SESSION = """
import quetwidgets as qw
from quetwidgets.players.channels import open_channel
qw.guard.isolate = False
torus, puzzle = qw.Alterations.sample(seed=1, limit=999), qw.Puzzle(3, qw.classes.squarefree)
torus.rows["A"] = "floor(phi(m)^2 / 7) + 1"
torus.play(qw.Computer("hard", nodes=200, seed=1)(torus))
print(puzzle.solve(seconds=None).score, open_channel(torus).view, open_channel(puzzle).view)
"""


@pytest.mark.slow
def test_stubs_do_what_their_functions_did(tmp_path):
    files = {}
    for name in ("quetwidgets", "mpmath", "ziamath", "ziafont", "latex2mathml"):
        files |= runtime.package_files(name, ["static"])
    for name, data in stubbed(files).items():
        (tmp_path / "stubs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "stubs" / name).write_bytes(data)
    (script := tmp_path / "session.py").write_text(SESSION)
    expected = run(script, ROOT)
    script.write_text(f"{SESSION}import sys; assert sys.modules['_on_first_call']._functions")
    assert run(script, tmp_path / "stubs") == expected
