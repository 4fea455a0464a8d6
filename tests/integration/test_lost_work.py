"""No action loses work in silence, and an error changes nothing."""

import contextlib
import os
import random
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import quetwidgets as qw
from quetwidgets.files import autosave, disk
from quetwidgets.files.documents import game_json
from quetwidgets.rules.bodies import Function
from tests.support.games import match, played, question

START = [("A1", 1), ("B2", 1)]


@pytest.fixture
def file(tmp_path):
    yield tmp_path / "game.json"
    restart()


def restart():
    """As a new kernel would, forget every autosave. The old games go on as another kernel's."""
    autosave._savers.clear()


@contextlib.contextmanager
def silence():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


def lambdas(**options):
    return qw.Alterations([lambda m: m + 1] * 5, [lambda m: m + 2] * 5, START, **options)


def clumsy_actions(game, draw):
    square, number = draw.choice("ABCD") + draw.choice("1234"), draw.randint(1, 16)
    yield from (game.undo, game.undo, game.redo, game.redo)
    if isinstance(game, qw.Alterations):
        rules = {key: qw.alter.plus(draw.randint(1, 4)) for key in draw.sample("ABCDZ", 2)}
        yield from (lambda: game.play(square), lambda: game.rows.update(rules))
        yield from [lambda: played(game, 1)] * 3
    else:
        choices = [qw.classes.anything, qw.classes.anything, qw.classes.odd]
        rules = {key: draw.choice(choices) for key in draw.sample(range(1, 17), 3)}
        yield from (lambda: game.rules.update(rules), lambda: game.give(square, number))
        yield from (lambda: game.puzzles[1].place(square, number), game.submit)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", ["ruling", "solving", "alterations"])
def test_an_action_that_raises_changes_nothing_and_tells_nobody(kind, seed):
    opponent = qw.Computer("easy", seed=1)
    is_match = kind != "alterations"
    game = match(kind) if is_match else qw.Alterations.preset("adding", seed=2, opponent=opponent)
    draw, told, refused = random.Random(seed), [], 0
    game.observe(lambda: told.append(game.revision))
    for _ in range(60):
        before = game_json(game), game.revision, len(told)
        try:
            draw.choice(list(clumsy_actions(game, draw)))()
        except qw.QuetError:
            refused += 1
            assert (game_json(game), game.revision, len(told)) == before
    assert refused and told


def test_an_observer_that_raises_keeps_no_other_from_hearing():
    p, heard = question(), []
    p.observe(lambda: 1 / 0)
    p.observe(lambda: heard.append(p.score))
    with pytest.warns(qw.RuleWarning, match="was made, but .* ZeroDivisionError"):
        p.place("A1", 4)
    assert heard == [2]


def is_free(game):
    with ThreadPoolExecutor(1) as other:
        return other.submit(
            lambda: game._hold.lock.acquire(False) and not game._hold.lock.release()
        ).result()


def test_neither_a_rule_nor_the_disk_nor_an_observer_is_waited_for_under_the_lock(
    file, monkeypatch
):
    games, free, compute, sync = [], [], Function.answer, os.fsync

    def watching(real):
        return lambda *args: free.extend(map(is_free, games)) or real(*args)

    monkeypatch.setattr(Function, "answer", watching(compute))
    monkeypatch.setattr(os, "fsync", watching(sync))
    g, m = qw.autosave(lambdas(opponent=qw.Computer("easy")), file), match("solving")
    games += g, m
    for game in (g, m, m.puzzles[1]):
        game.observe(watching(int))
    played(g, 2).undo(), g.redo(), g.rows.update({"A": lambda m: m + 3}), g.deal()
    m.rules[3] = lambda k: k % 2 == 0
    m.puzzles[1].place("A2", 4), m.submit(1), m.submit(2), m.undo()
    assert len(free) > 50 and all(free)


def test_changes_from_many_threads_are_all_kept():
    m, interval = match("solving"), sys.getswitchinterval()
    grids = m.puzzles

    def write(player):
        for k in range(100):
            grids[player].place("B3", 5 + k % 2)

    def assign():
        for k in range(30):
            m.rules[3] = qw.Rule(qw.classes.even, f"Even {k}")

    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            for job in [pool.submit(write, 1), pool.submit(write, 2), pool.submit(assign)]:
                job.result()
    finally:
        sys.setswitchinterval(interval)
    assert m.puzzles == grids
    for grid in grids.values():
        assert sum(step.edits is None for step in grid.history) == 100
        assert grid.rules[3].label == "Even 29"


def moves_of(game):
    return tuple(step for step in game.history if step.edits is None)


@pytest.mark.parametrize("seed", range(25))
def test_whatever_a_file_and_a_game_hold_autosave_keeps_both(file, seed):
    draw = random.Random(seed)
    saved = played(qw.Alterations.preset("primes", seed=1), draw.randrange(3))
    game = saved.copy()
    for each in (saved, game):
        for _ in range(draw.randrange(3)):
            each.play(draw.choice(each.moves()))
    qw.save(saved, file)
    lines = moves_of(saved), moves_of(game)
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        qw.autosave(game, file)
    kept = [moves_of(qw.load(path)) for path in file.parent.iterdir()]
    assert all(any(moves[: len(line)] == line for moves in kept) for line in lines)
    assert moves_of(qw.load(file)) == moves_of(game)
    assert len(seen) == len(kept) - 1


def test_moves_that_a_cell_makes_may_be_undone_for_good(file):
    qw.autosave(played(lambdas(), 2), file).undo()
    restart()
    with silence():
        assert len(qw.autosave(played(lambdas(), 2), file).history) == 1


def test_resuming_adds_no_steps_and_keeps_what_can_be_redone(file):
    played(qw.autosave(lambdas(), file), 3).undo()
    held = file.read_bytes()
    restart()
    with silence():
        game = qw.autosave(lambdas(), file)
    assert (len(game.history), len(game.undone), file.read_bytes()) == (2, 1, held)


def test_a_rule_changed_in_play_is_never_swapped_for_the_cells(file):
    game = qw.autosave(lambdas(), file)
    game.rows["B"] = lambda m: 7 * m | 0
    played(game, 1)
    with silence():
        assert qw.autosave(lambdas(), file).options().row.values == (7,)
    restart()
    with pytest.warns(qw.RuleWarning, match="row B came back as its caption"):
        game = qw.autosave(lambdas(), file)
    assert (game.rows["B"].label, game.options().row.values) == ("lambda m: 7 * m | 0", (7,))


@pytest.mark.parametrize("reads_board", [False, True])
def test_a_rule_that_gives_other_values_under_the_same_text_is_told_of(file, reads_board):
    def cell(k):
        rule = (lambda m, at: m + k + len(at.row)) if reads_board else (lambda m: m + k)
        return qw.autosave(qw.Alterations([rule] * 5, [qw.alter.plus(2)] * 5, START), file)

    played(cell(1), 2)
    restart()
    with silence():
        cell(1)
    restart()
    with pytest.warns(qw.RuleWarning, match="row A is .* gave other values"):
        assert cell(3).rows["A"].body.source


@pytest.mark.parametrize("chosen", [None, qw.Computer("hard", nodes=10)])
def test_the_opponent_chosen_in_play_stays(file, chosen):
    qw.autosave(lambdas(opponent=qw.Computer("easy")), file).opponent = chosen
    restart()
    with pytest.warns(qw.RuleWarning, match="Player 2 is"):
        assert qw.autosave(lambdas(opponent=qw.Computer("easy")), file).opponent == chosen


def test_two_kernels_never_write_over_each_other(file):
    one = qw.autosave(question(), file)
    restart()
    two = qw.autosave(question(), file)
    one.place("A1", 4)
    with pytest.warns(qw.RuleWarning, match="another notebook"):
        two.place("A1", 5)
    with silence():
        one.place("A2", 1), two.place("A2", 2)
    (aside,) = set(file.parent.iterdir()) - {file}
    assert (qw.load(file).grid, qw.load(aside).grid) == (one.grid, two.grid)
    assert aside.name in two.unsaved and not one.unsaved


def test_what_a_killed_write_leaves_is_cleared_by_the_next(file):
    qw.save(question(), file)
    program = "import os, sys, quetwidgets as qw\nos.fsync = os._exit\n"
    subprocess.run([sys.executable, "-c", program + "qw.save(qw.Arranging(), sys.argv[1])", file])
    assert {path.suffix for path in file.parent.iterdir()} == {".json", ".tmp", ".lock"}
    assert qw.autosave(question(), file).givens == {"D1": 3}
    assert list(file.parent.iterdir()) == [file]


def test_a_writer_that_never_ends_is_named(file, monkeypatch):
    monkeypatch.setattr(disk, "_LOCK_SECONDS", 0)
    with ThreadPoolExecutor(1) as pool, pytest.raises(qw.FileError, match="still writing it"):
        monkeypatch.setattr(
            disk.os, "fsync", lambda _: pool.submit(qw.save, question(), file).result()
        )
        qw.save(question(), file)
    assert list(file.parent.iterdir()) == []


def test_no_write_is_lost_between_checking_a_file_and_replacing_it(file):
    def count(_):
        while True:
            held = file.read_bytes()
            with contextlib.suppress(disk.Overtaken):
                return disk.write_atomically(file, held + b"|", replacing=held)

    file.touch()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(60)))
    assert len(file.read_bytes()) == 60


def test_writers_take_turns(file):
    gate = threading.Barrier(4)

    def write(k):
        gate.wait()
        for _ in range(5):
            disk.write_atomically(file, bytes([k]) * 50_000)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert len(set(file.read_bytes())) == 1 and list(file.parent.iterdir()) == [file]
