"""Saved games."""

import json
import os
import random
from math import gcd

import pytest

import quetwidgets as qw
from tests.support.games import BEST, HOSTILE, match, one_of_each, played, question
from tests.support.paths import ROOT
from tests.support.rule_warnings import may_warn, warns
from tests.support.tiers import sizes

FIXTURES = ROOT / "tests/fixtures" / "format-1"
KINDS = ["arrangement", "puzzle", "arranging", "alterations"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.json"


def again(game, file):
    qw.save(game, file)
    return qw.load(file)


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_comes_back_whole_with_its_undone_moves(kind, file):
    game = one_of_each()[kind]
    game.undo()
    back = again(game, file)
    assert (back.positions, back.history, back.undone) == (
        game.positions,
        game.history,
        game.undone,
    )
    back.redo(), game.redo()
    assert (type(back), repr(back)) == (type(game), repr(game))


@pytest.mark.parametrize("phase", ["placing", "ruling", "giving", "solving", "over"])
def test_a_match_comes_back_in_any_phase(phase, file):
    game = match(phase)
    if phase == "solving":
        game.puzzles[2].place("A2", 4)
        game.seat(qw.Computer("hard", nodes=5))
    back = again(game, file)
    assert (back.phase, back.position, repr(back.opponent)) == (
        phase,
        game.position,
        repr(game.opponent),
    )
    if phase == "solving":
        back.puzzles[2].undo()
        assert back.puzzles[2].score == 1


def test_a_submitted_grid_keeps_what_forfeits_it(file):
    game = match("solving")
    game.submit(1, [[10**30, "0x1g", 1.5, "0x10"], *BEST[1:]])
    game.submit(2)
    assert again(game, file).position.verdict(1) == game.position.verdict(1)


def test_unfinished_rules_and_the_seed_come_back(file):
    g = qw.Alterations(n=3, seed="week 3")
    g.rows["B"] = qw.Rule(qw.alter.plus(4), HOSTILE)
    back = again(g, file)
    g.fill_rules(), back.fill_rules()
    assert back.position == g.position


def test_sets_ranges_and_combinations_come_back_whole(file):
    c = qw.classes
    rules = [{2, 10**30}, range(1, 10**20, 3), ~(c.prime - 1) | {7}, qw.Rule(c.odd & c.square, "é")]
    back = again(qw.Puzzle(2, rules), file)
    assert [back.rules[k](10**30) for k in (1, 2)] == [True, False]
    assert (back.rules[3](7), back.rules[4](49), back.rules[4].label) == (True, True, "é")


def test_a_one_argument_lambda_comes_back_as_its_table(file):
    p = question()
    with warns("ZeroDivisionError"):
        p.rules[3] = lambda k: 12 // (k - 5) > 0
    back = again(again(p, file), file)
    assert back.rules[3].label == "lambda k: 12 // (k - 5) > 0"
    for k in range(1, 17):
        p.place("C1", k), back.place("C1", k)
        assert back.check() == p.check()


def test_a_board_reading_lambda_keeps_a_finished_match_finished(file):
    game = match("over", {7: lambda k, at: gcd(k, sum(at.row)) > 1})
    assert again(game, file).outcome == game.outcome


def lambdas():
    """No formula has a shift, so the rows come back as captions."""
    rows = [
        lambda m, at: m + len(at.row) + (1 << 0),
        lambda m, at: at.column_rule(m) + (1 << 0),
        lambda m: (m << 1) + m + 1,
    ]
    return qw.Alterations(
        [*rows, qw.alter.plus(1)], [lambda m: {m - 1, m + 1}] * 4, seed=4, limit=9
    )


def test_other_lambdas_replay_from_their_record_and_play_on_once_assigned(file):
    finished = played(lambdas())
    with warns("Files hold no code"):
        assert again(again(finished, file), file).outcome == finished.outcome
    game = played(lambdas(), 2)
    qw.save(game, file)
    words = "row A.* caption, with the played values on record.*replayed, and played on once that"
    with pytest.warns(qw.RuleWarning, match=words):
        back = qw.load(file)
    assert (back.grid, back.moves()) == (game.grid, game.moves())
    played(back, 2), played(game, 2)
    assert back.phase != "over"
    back.rows.update(lambdas().rows), back.columns.update(lambdas().columns)
    assert played(back).outcome is not None


@warns("nearly always gives|Files hold no code")
def test_huge_integers_survive(file):
    g = qw.Alterations([lambda m: -(7**99_999)] * 3, [abs] * 3, [("A1", 2**53 + 1), ("B2", 1)])
    g.play(g.moves()[0])
    back = again(g, file)
    assert (back.grid[0][0], back.positions[0].pawns[0].integer) == (-(7**99_999), 2**53 + 1)


def test_nothing_in_a_file_is_run(file):
    proof = file.with_name("ran")
    p = question()
    p.rules[3] = qw.Rule(lambda k: k > 1, f"lambda k: open({str(proof)!r}, 'w')")
    again(p, file).check(BEST)
    assert not proof.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_how_an_editor_saved_it_makes_no_difference(encoding, file):
    p = qw.Puzzle(2, [qw.Rule({1}, "café")] * 4)
    qw.save(p, file)
    file.write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert qw.load(str(file)).position == p.position


def test_a_failed_write_leaves_the_old_file_and_no_litter(file, monkeypatch):
    qw.save(question(), file)
    before = file.read_bytes()

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(qw.FileError, match="No space left"):
        qw.save(qw.Arrangement.sample(), file)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def fixture(kind):
    return (FIXTURES / f"{kind}.json").read_text("utf-8")


def with_first_move(**changes):
    document = json.loads(fixture("alterations"))
    document["history"][0] |= changes
    return json.dumps(document)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lambda: "", "is empty"),
        (lambda: "name,score", "is not a saved game"),
        (lambda: '{"cells": []}', "is not a saved game"),
        (lambda: fixture("puzzle")[:900], "damaged or cut short"),
        (lambda: fixture("puzzle").replace('"version": 1', '"version": 4'), "newer"),
        (lambda: fixture("puzzle").replace('"n": 4', '"n": 4, "n": 5'), "one key twice"),
        (lambda: fixture("puzzle").replace('"n": 4', '"n": 400'), "from 2 to 26"),
        (lambda: fixture("puzzle").replace('["prime"]', '["eval"]'), "a rule that this"),
        (lambda: fixture("puzzle").replace('"C1"', '"D1"'), r"history\[0\] is not a legal move"),
        (lambda: with_first_move(value=9999), r"tampered with: history\[0\].*not 9999"),
        (lambda: with_first_move(value=1.0), r"history\[0\].value should be an integer"),
        (lambda: "[" * 61 + "]" * 61, "over 60 levels"),
        (lambda: "[" * 10**6, "over 60 levels"),
        (lambda: "[" + "9" * 10**6 + "]", "too long"),
        (lambda: " " * 20_000_001, "limit is 20 MB"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause, file):
    file.write_text(text(), "utf-8")
    with pytest.raises(qw.FileError, match=cause):
        qw.load(file)


def test_a_bad_path_is_refused_with_its_cause(tmp_path):
    for path, cause in [
        (tmp_path / "none.json", "no file"),
        (tmp_path, "not a file"),
        (3, "file name"),
    ]:
        with pytest.raises(qw.FileError, match=cause):
            qw.load(path)
    with pytest.raises(qw.FileError, match="no folder"):
        qw.save(question(), tmp_path / "none" / "x.json")


def places(value):
    keys = (
        range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


JUNK = [
    None,
    True,
    -1,
    0,
    1,
    2,
    5,
    10**40,
    1.5,
    "",
    "A1",
    "row",
    "0x10",
    "-0x",
    "\ud800",
    [],
    {},
    [[]],
    [1, 2],
]


@pytest.mark.parametrize("name", [*KINDS, "captions", "tables", "edits"])
@may_warn("Files hold no code")
@sizes("files", 30, 250)
def test_a_mutated_file_gives_a_working_game_or_a_file_error(files, name, file):
    chance, refused = random.Random(name), 0
    for _ in range(files):
        document = json.loads(fixture(name))
        holder, key = chance.choice(list(places(document)))
        if chance.random() < 0.25:
            del holder[key]
        else:
            holder[key] = chance.choice(JUNK)
        data = bytearray(json.dumps(document).encode())
        if chance.random() < 0.1:
            data[chance.randrange(len(data))] = chance.randrange(256)
        file.write_bytes(data)
        try:
            game = qw.load(file)
        except qw.FileError:
            refused += 1
            continue
        qw.Board(game).close()
        assert repr(again(game, file)) == repr(game)
    assert 0.4 * files < refused < 250


@warns("Files hold no code")
def test_the_files_of_format_1_open():
    games = {path.stem: qw.load(path) for path in FIXTURES.glob("*.json")}
    assert games["arrangement"].grid[0] == [8, 4, 9, 16]
    assert (games["puzzle"].givens, games["puzzle"].grid[2]) == ({"D1": 3}, [6, 7, None, None])
    assert games["arranging"].outcome.reason == "Player 1 wins, 15 squares to 2."
    assert games["alterations"].outcome and games["captions"].outcome
    edits = games["edits"]
    assert (edits.limit, edits.opponent, len(edits.undone)) == (
        100,
        qw.Computer("easy", nodes=9),
        1,
    )
    assert edits.positions[-2].cells[0] == 2**72 - 72 and edits.grid[0][0] == (2**72 - 72) % 99
    assert games["tables"].check().score == 15 and games["tables"].check().ok


def test_every_rule_name_of_format_1_still_builds():
    names = (FIXTURES / "rule-names.txt").read_text("utf-8").split()
    assert set(names) <= {*qw.classes.BUILDERS, *qw.alter.BUILDERS}


def test_autosave_costs_no_moves_and_no_lambdas_over_a_restart(file):
    before = played(qw.autosave(lambdas(), file), 3)
    after = qw.autosave(lambdas(), file)
    assert after.grid == before.grid
    assert played(after).outcome == played(before).outcome
    with warns("Files hold no code"):
        assert qw.load(file).grid == after.grid
        qw.autosave(after, None).undo()
        assert qw.load(file).grid != after.grid


def test_autosave_follows_the_players_of_a_match(file):
    qw.autosave(match("solving"), file).puzzles[1].place("A1", 4)
    resumed = qw.autosave(qw.Arranging(4), file)
    resumed.puzzles[1].place("A2", 1)
    assert qw.load(file).puzzles[1].grid[0][:2] == [4, 1]


def test_autosave_says_when_it_resumes_something_else_and_when_it_stops(file):
    first = qw.autosave(question(), file)
    with pytest.warns(qw.RuleWarning, match="not set up as this one"):
        second = qw.autosave(qw.Arrangement.sample().puzzle({"A1": 7}), file)
    assert second.givens == {"D1": 3}
    assert "Autosave is off" in qw.Board(first).view


@warns("not set up as this one")
def test_autosave_takes_an_edited_lambda_in_place_of_its_caption(file):
    qw.autosave(qw.Alterations([lambda m: m + 1] * 3, [abs] * 3, seed=1), file)
    g = qw.autosave(qw.Alterations([lambda m: 1 + m] * 3, [abs] * 3, seed=1), file)
    assert played(g).outcome


def test_autosave_never_overwrites_another_game(file):
    qw.save(question(), file)
    with pytest.raises(qw.FileError, match="another game"):
        qw.autosave(qw.Arranging(4), file)
    assert isinstance(qw.load(file), qw.Puzzle)


def test_a_failing_autosave_keeps_the_move_and_says_so_on_the_board(tmp_path):
    (tmp_path / "gone").mkdir()
    board = qw.Board(question())
    p = qw.autosave(board.game, tmp_path / "gone" / "p.json")
    (tmp_path / "gone").rename(tmp_path / "away")
    with pytest.warns(UserWarning, match="Autosave failed"):
        p.place("A1", 4)
    assert p.score == 2 and "Autosave failed" in board.view
