"""What a game keeps secret leaves by no way out, and sealed grids still end the game."""

import json
import random

import pytest

import quetwidgets as qw
from quetwidgets.core.stored import Stored
from quetwidgets.files import local_store
from quetwidgets.files.documents import game_json, read_game
from quetwidgets.files.gate import Exit, outgoing
from quetwidgets.players.channels import open_channel
from quetwidgets.web.play import links
from tests.support.games import BEST, filled, match, question
from tests.support.paths import ROOT
from tests.support.rule_warnings import warns
from tests.unit.web.test_packs import ADDRESS, Page, document_in, in_notebook

SEALED = ROOT / "tests/fixtures/format-3/sealed.json"


def shuffled_match(secrets, progress):
    """Two of these differ only in what `secrets` draws: the hidden grid, and both players' work."""
    game = qw.Arranging(3)
    for square in secrets.sample(game.shape.squares, 9):
        game.place(square)
    with warns("accepts every number"):
        game.rules = ["k > 0"] * 9
    steps = [lambda: game.give("A1", 1), lambda: game.give("A1", 2)]
    for player in (1, 2, 1):
        square, number = secrets.choice(game.shape.squares[1:]), secrets.randint(3, 9)
        steps.append(lambda p=player, s=square, k=number: game.puzzles[p].place(s, k))
    steps += [lambda: game.puzzles[2].undo(), lambda: game.submit(1 + progress % 2)]
    for step in steps[:progress]:
        step()
    return game


def without_luck(document):
    steps = [step | {"digest": None} for step in document["history"]]
    return document | {"history": steps, "thread": None}


def all_that_leaves(game, folder):
    page = Page(question())
    page.ask(pack=page.packed, saved=json.dumps(game_json(game)))
    documents = [
        *(game_json(outgoing(game, way)) for way in Exit),
        document_in(qw.link(game, ADDRESS)),
        in_notebook(open_channel(game))["game"],
        document_in(page.ask(wants="link")["link"]),
        json.loads(page.ask(wants="file")["file"]),
    ]
    for ending in ("svg", "tex", "html"):
        with warns("The grid is hidden", when=ending == "html"):
            qw.export(game, folder / f"game.{ending}")
    return [*map(without_luck, documents)], [file.read_bytes() for file in sorted(folder.iterdir())]


@pytest.mark.parametrize("progress", range(9))
def test_what_leaves_does_not_depend_on_what_is_secret(progress, tmp_path):
    games = [shuffled_match(random.Random(seed), progress) for seed in (1, 2)]
    assert game_json(games[0]) != game_json(games[1])
    assert all_that_leaves(games[0], tmp_path) == all_that_leaves(games[1], tmp_path)


@pytest.mark.parametrize("seed", range(20))
def test_no_undo_or_redo_in_a_passed_on_puzzle_shows_what_was_rubbed_out(seed):
    puzzle, chance = question(), random.Random(seed)
    solution = [pair for pair in filled(BEST) if pair[0] != "D1"]
    for _ in range(chance.randint(2, 8)):
        square, k = chance.choice(solution)
        actions = [(puzzle.place, square, k), (puzzle.erase, square), (puzzle.fill, BEST)]
        actions += [(puzzle.clear,), *[(puzzle.undo,)] * puzzle.can_undo]
        action, *arguments = chance.choice(actions)
        action(*arguments)
    for way in (Exit.FRIEND, Exit.READERS):
        copy = read_game(Stored(game_json(outgoing(puzzle, way))))
        assert (copy.grid, copy.givens, copy.undone) == (puzzle.grid, puzzle.givens, ())
        assert {k for at in copy.positions for k in at.cells} <= {*puzzle.position.cells, None}
    assert outgoing(puzzle, Exit.DOWNLOAD).history == puzzle.history


def submit(page, *numbers):
    page.do("ready")
    for square, k in numbers:
        page.do("place", square=square, number=str(k))
    page.do("submit")
    page.do("confirm")
    return page.ask(wants="link")["link"]


def exchanged():
    """Both friends' pages, and the link that each has sent."""
    first, second = Page(match("solving")), Page(question())
    first.ask(pack=first.packed)
    sealed = submit(first, *(pair for pair in filled(BEST) if pair[0] != "D1"))
    second.follow(sealed)
    return first, second, sealed, submit(second, ("A2", 4))


def test_two_friends_send_a_digest_first_and_the_grid_afterwards():
    first, second, sealed, answer = exchanged()
    assert [step["do"] for step in document_in(sealed)["history"]] == ["give", "give", "seal"]
    assert (second.game.outcome, second.game.puzzles[1].score) == (None, 1)
    assert "Player 2: send this game to player 1" in second.host.boards["b"].channel.view
    stranger = Page(question())
    assert "still sealed" in stranger.follow(answer)["view"]
    assert "problem" not in first.follow(answer)
    assert "problem" not in second.follow(first.ask(wants="link")["link"])
    for page in (first, second):
        assert page.game.outcome.reason == "Player 1 wins, 15 squares to 2."
        assert [thread["stage"] for thread in page.threads.values()] == ["over"]


def test_a_grid_that_was_changed_after_it_was_sealed_is_found_out():
    first, second, _, answer = exchanged()
    first.follow(answer)
    changed = document_in(first.ask(wants="link")["link"])
    changed["history"][-1]["cells"][2][2] = 10
    changed["puzzles"] = []
    assert (
        "not the grid that player 1 sealed" in second.follow(links.fragment(changed, "b"))["damage"]
    )
    changed["history"] = [step for step in changed["history"] if step["do"] != "seal"]
    changed["history"][-1]["do"] = "submit"
    assert "can't be trusted" in second.follow(links.fragment(changed, "b"))["problem"]


@pytest.mark.parametrize(
    "rows", [BEST, [[10**5000, "0x1", None, "é"], *BEST[1:]]], ids=["", "junk"]
)
def test_a_grid_sealed_in_a_cell_is_opened_when_the_answer_is_loaded(rows, tmp_path):
    game, friend = match("solving"), Page(question())
    game.submit(1, rows)
    friend.follow(qw.link(game, ADDRESS))
    submit(friend, ("A2", 4))
    (tmp_path / "answer.json").write_text(friend.ask(wants="file")["file"], "utf-8")
    game.puzzles[2].place("A2", 4)
    game.submit(2)
    assert qw.load(tmp_path / "answer.json").outcome == game.outcome


def test_no_player_can_seat_a_computer_to_have_the_others_grid_sent():
    page = Page(match("solving"))
    page.ask(pack=page.packed)
    assert "stays a person" in page.do("opponent", level="easy")["view"]
    assert page.game.opponent is None


def test_a_sealed_player_can_change_nothing():
    game = exchanged()[1].game
    for deed in (
        lambda: game.submit(1, BEST),
        lambda: game.puzzles[1].place("A1", 4),
        lambda: game.rules.update({1: "k > 0"}),
    ):
        with pytest.raises(qw.IllegalMove):
            deed()
    assert "player 1's grid is still sealed" in repr(game)


def test_a_stored_game_with_a_seal_opens_whole(monkeypatch):
    monkeypatch.setattr(local_store, "fetch", lambda name: None)
    game = qw.load(SEALED)
    assert game.outcome.reason == "Player 1 wins, 15 squares to 2."
    game.undo()
    assert (game.outcome, game.to_move, game.position.submitted[0]) == (None, None, None)
