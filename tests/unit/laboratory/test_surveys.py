"""Surveys and tuning, held to a brute force over the naive referee."""

import copy
import pickle
import random
from collections import Counter

import pandas as pd
import pytest

import quetwidgets as qw
from quetwidgets.errors import IllegalMove, InputError, RuleError
from quetwidgets.laboratory.figures import estimate
from tests.support import referee
from tests.support.rule_warnings import may_warn

RULES = {
    "m + 1": lambda m, *_: [m + 1],
    "m + 2": lambda m, *_: [m + 2],
    "2m": lambda m, *_: [2 * m],
    "3m": lambda m, *_: [3 * m],
    "4m": lambda m, *_: [4 * m],
    "5 - m": lambda m, *_: [5 - m],
    qw.alter.plus_or_minus(1): lambda m, *_: [m - 1, m + 1],
    qw.alter.plus_row_count: lambda m, grid, r, c: [m + sum(k is not None for k in grid[r])],
}


def game_of(name, **options):
    with may_warn():
        return qw.Alterations.preset(name, **options)


def after(board, value, to):
    board = copy.copy(board)
    board.grid, board.pawns = [list(row) for row in board.grid], list(board.pawns)
    board.play(value, to)
    return board


def line_of(board, rule):
    r, c, _ = board.pawns[board.turn - 1]
    return f"row {'ABCD'[r]}" if rule == "row" else f"column {c + 1}"


def wins(board, bar=None):
    moves = (move for move in board.moves() if (board.turn, line_of(board, move[0])) != bar)
    return any(not wins(after(board, *move[1:]), bar) for move in sorted(moves))


def brute_force(rows, columns, limit, records, is_best):
    """Every count behind a survey of these games, by name."""
    counts, n = Counter(), len(rows)
    for record in records:
        pawns = record.replay().positions[0].pawns
        pawns = [(square.row - 1, square.column - 1, m) for square, m in pawns]
        board = referee.Torus(
            *([RULES[r] for r in rules] for rules in (rows, columns)), pawns, 0, limit
        )
        openings = {}
        for board.turn in (3 - record.first, record.first):
            openings[board.turn] = len({move[2] for move in board.moves()})
        counts["unequal"] += openings[1] != openings[2]
        counts["freer"] += openings[record.winner] > openings[3 - record.winner]
        for player, (r, c, m) in enumerate(pawns, 1):
            for start in (referee.name(r, c), f"integer {m}"):
                counts[start, "dealt"] += 1
                counts[start, "won"] += player == record.winner
        winner = record.first if wins(board) else 3 - record.first
        assert winner == record.winner or not is_best
        for line in [f"row {'ABCD'[i]}" for i in range(n)] + [f"column {i + 1}" for i in range(n)]:
            counts[line, "loss"] += wins(board, (winner, line)) != (winner == record.first)
        decided = 0
        for number, played in enumerate([*record.moves, None], 1):
            moves = board.moves()
            winning = {move for move in moves if not wins(after(board, *move[1:]))}
            counts["choices"] += len({move[2] for move in moves})
            decided = number if winning and winning != moves else decided
            for rule in ("row", "column"):
                line = line_of(board, rule)
                counts[line, "turns"] += 1
                counts[line, "offered"] += any(move[0] == rule for move in moves)
                counts[line, "chosen"] += bool(played) and (rule, played.value, played.to) in moves
                counts[line, "wins"] += bool(winning)
                counts[line, "only"] += {move[0] for move in winning} == {rule}
            if played:
                kept = winning if is_best and winning else moves
                assert (played.rule, played.value, played.to) in kept
                board = after(board, played.value, played.to)
        assert not moves and record.winner == 3 - board.turn
        counts["decided"] += decided
    return counts


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seed", range(8))
def test_every_figure_agrees_with_brute_force(seed):
    chance, n, deals = random.Random(seed), *((4, 2) if seed in (2, 5) else (3, 12))
    pool = list(RULES)[: 6 if n == 4 else 8]
    rows, columns = ([chance.choice(pool) for _ in range(n)] for _ in range(2))
    limit, player = chance.choice([None, 12]), [qw.random_player] * (seed > 3)
    with may_warn():
        found = qw.survey(qw.Alterations(rows, columns, limit=limit), *player, deals=deals)
    counts = brute_force(rows, columns, limit, found.records, not player)

    def ratio(part, whole):
        return pytest.approx(counts[part] / counts[whole]) if counts[whole] else None

    for row in found.rules:
        line = row.line
        assert row.turns == counts[line, "turns"] and row.loss == counts[line, "loss"] / deals
        assert row.offered == ratio((line, "offered"), (line, "turns"))
        assert row.chosen == ratio((line, "chosen"), (line, "turns"))
        assert row.only == ratio((line, "only"), (line, "wins"))
        assert (row.basis == "play", row.only_basis, row.loss_basis) == (
            bool(player),
            *["proof"] * 2,
        )
    for row in found.starts:
        assert row.value == ratio((row.name, "won"), (row.name, "dealt"))
    counts.update(moves=sum(found.lengths), deals=deals)
    counts.update(first=sum(record.winner == record.first for record in found.records))
    assert {row.name: row.value for row in found.figures} == {
        "first mover": ratio("first", "deals"),
        "freer start": ratio("freer", "unequal"),
        "length": ratio("moves", "deals"),
        "choice": ratio("choices", "moves"),
        "decided": ratio("decided", "deals"),
    }
    assert all(row.low <= row.value <= row.high for row in found.figures if row.value)


@pytest.mark.parametrize(("deals", "rate"), [(10, 0.5), (40, 0.05), (200, 0.3)])
def test_intervals_hold_though_the_turns_of_a_game_go_together(deals, rate):
    chance, covered = random.Random(deals), 0
    for _ in range(300):
        turns = [chance.randrange(8) for _ in range(deals)]
        _, low, high = estimate((k * (chance.random() < rate), k) for k in turns)
        covered += low <= rate <= high
    assert 0.92 <= covered / 300 < 1


def test_it_says_what_is_wrong_in_plain_sentences():
    found = qw.survey(game_of("adding", rows={"B": "4m"}, columns={3: "2"}), deals=9)
    assert "Row B never gives a move: its values are multiples of 4." in repr(found)
    assert "Column 3 nearly always gives 2" in repr(found) and "proved best play" in repr(found)
    dead = found.rules["Row B"]
    assert dead == found.rules[1] and (dead.offered, dead.chosen, dead.only, dead.loss) == (0,) * 4
    with may_warn():
        # There are two open squares, and whoever takes the second wins.
        unfair = qw.survey(qw.Alterations(["1"] * 2, ["1"] * 2), deals=20)
    assert set(unfair.lengths) == {2} and "favor the second mover" in repr(unfair)
    assert qw.survey(game_of("tiny")).first_mover.wins == 183


def test_a_large_game_says_what_rests_on_play():
    found = qw.survey(game_of("arithmetic", columns={2: "5m"}), deals=8)
    assert "Computer('medium', nodes=1000) in both seats" in repr(found)
    assert "favor" not in repr(found) and {row.basis for row in found.figures} == {"play"}
    assert {row.loss_basis for row in found.rules} == {"play"}
    assert found.rules["column 2"].loss == 0 and any(row.loss for row in found.rules)
    assert qw.survey(game_of("tiny"), deals=2, proof=False).figures["length"].basis == "play"


@pytest.mark.slow
def test_best_play_on_request():
    # With so many dead rules it is small enough to prove without numba.
    game = game_of("primes", rows={"B": "5m", "D": "5m"}, columns={1: "5m", 3: "5m"})
    found = qw.survey(game, deals=4, proof=True)
    assert {row.basis for row in found.figures} == {"proof"}
    for record in found.records:
        game.deal(record.seed)
        assert game.solve(None, nodes=10**9).winner == record.winner


@pytest.mark.parametrize("name", ["tiny", "arithmetic"])
def test_no_verdict_rests_on_a_rule_that_fails(name):
    game = game_of(name, rows={"B": lambda m: m + 1 // (m % 7)})
    found = qw.survey(game, deals=30)
    assert "row B raised ZeroDivisionError" in found.rules["row B"].note in repr(found)
    assert found.undecided == 30 - found.first_mover.games and 0 < found.undecided < 30
    assert "worth" not in repr(found) and "without" not in repr(found)
    for record in found.records:
        met = any(option.failed for at in record.replay().positions for option in at.options())
        assert not (met and record.winner)


def test_a_game_that_only_fails_gets_no_figure():
    with may_warn():
        found = qw.survey(qw.Alterations([lambda m: m.size] * 3, ["m + 1"] * 3), deals=3)
    assert {row.value for row in found.figures} == {None} and "mover" not in repr(found)
    assert "AttributeError" in found._repr_html_() and "–" in repr(found.rules)


@pytest.mark.slow
def test_a_rule_that_runs_away_is_named(monkeypatch):
    def endless(m):
        while m > 5:
            pass
        return m + 1

    monkeypatch.setattr(qw.guard, "seconds", 0.3)
    found = qw.survey(game_of("tiny", columns={2: endless}), deals=20)
    assert found.undecided and "column 2 was" in found.rules["column 2"].note
    changes = qw.tune(game_of("tiny", rows={"B": "3m"}), [endless, "m + 1"], deals=60)
    assert {change.label for change in changes} == {"m + 1"} and "Left out: “endless" in repr(
        changes
    )


def test_rules_with_many_values_are_played_and_not_proved():
    with may_warn():
        game = qw.Alterations([lambda m: range(m, m + 9)] * 4, ["m + 1"] * 4, limit=40)
    assert qw.survey(game, deals=2).figures["first mover"].basis == "play"


def test_an_interrupt_returns_the_deals_so_far_and_a_fault_is_left_out():
    def tiring(game):
        if game.seed == "0/4":
            raise KeyboardInterrupt
        return game.moves()[game.seed == "0/1" and 99]

    found = qw.survey(game_of("tiny"), tiring, deals=10)
    assert "Stopped after 4 of 10" in repr(found) and "IndexError" in repr(found)
    assert found.first_mover.games == 3


def test_it_goes_into_pandas_a_picture_and_a_replay(tmp_path):
    found = qw.survey(game_of("tiny", rows={"B": qw.Rule("3m", "<b>$x$")}), deals=12)
    frame = pd.DataFrame(found.rules).set_index("line")
    assert frame.chosen.idxmin() == "row B" and frame.label["column 1"] == "2m"
    assert len(pd.DataFrame(found.figures)) == 5 and len(pd.DataFrame(found.starts)) == 12
    assert list(pd.DataFrame(found.records).moves.map(len)) == found.lengths
    assert "&lt;b&gt;$x$" in found._repr_html_() and "&lt;b&gt;" in found.rules._repr_html_()
    kept = pickle.loads(pickle.dumps(found))
    assert kept == found and repr(kept.rules) == repr(found.rules)
    assert kept.records[3].replay().outcome.winner == found.records[3].winner
    qw.export(found.records[3].replay(), tmp_path / "replay.html")

    from matplotlib.figure import Figure

    ax = qw.plots.rules(found, "offered", Figure().subplots())
    lightness = [sum(half.get_facecolor()) for half in ax.patches]
    assert [i for i, x in enumerate(lightness) if x == max(lightness)] == [6, 8, 10]
    with pytest.raises(InputError, match="'loss'"):
        qw.plots.rules(found, "worth")


@pytest.mark.slow
def test_tuning_mends_a_dead_rule_and_leaves_the_game_alone():
    dull = game_of("tiny", rows={"B": "3m"}, seed=4)
    before, pool = dull.position, ["m + 1", "6m", lambda m: m // 0, "m + 3"]
    changes = qw.tune(dull, pool, deals=60)
    best = changes[0]
    assert (best.line, best.old) == ("row B", "3m") and dull.position is before
    assert best.game.rows["B"].label == best.label and best.game.moves() and not best.game.history
    assert all(0 < change.low < change.gain < change.high for change in changes)
    assert sorted(changes, key=lambda change: -change.gain) == list(changes)
    assert "6m" not in set(pd.DataFrame(changes).label) and "ZeroDivisionError" in repr(changes)
    assert best.survey.figures["length"].value == best.length and len(best.survey.records) == 60
    assert not qw.survey(best.game, deals=30, seed="new").rules["row B"].note


def test_the_deals_that_confirm_had_no_say_in_the_choice(monkeypatch):
    from quetwidgets.laboratory.study import Study

    used, examining = [], Study.examining
    monkeypatch.setattr(Study, "examining", lambda *a: used.append({*a[1]}) or examining(*a))
    best = qw.tune(game_of("tiny", rows={"B": "3m"}), ["m + 1"], deals=40)[0]
    fresh = {record.seed for record in best.survey.records}
    assert used[-1] == fresh and not any(seeds & fresh for seeds in used if seeds != fresh)
    assert len({frozenset(seeds) for seeds in used}) == 4


def test_a_change_that_changes_nothing_is_not_reported():
    with may_warn():
        # On a 3×3 torus, adding 4 or 7 is adding 1.
        changes = qw.tune(
            qw.Alterations(["m + 1"] * 3, ["m + 1"] * 3), ["m + 4", "m + 7"], deals=20
        )
    assert not changes and "No gain was confirmed" in repr(changes)


@pytest.mark.parametrize("function", [qw.survey, qw.tune])
def test_bad_requests(function):
    for options, word in [
        ({"game": qw.Arrangement.sample().puzzle({})}, "rate_rules"),
        ({"deals": 0}, "deals"),
        ({"deals": 10**9}, "deals"),
        ({"proof": "yes"}, "proof"),
        ({"executor": 4}, "executor"),
        ({"seed": []}, "seed"),
        ({"game": game_of("divisors"), "proof": True}, "5×5"),
    ]:
        with pytest.raises(InputError, match=word):
            function(**{"game": game_of("tiny"), **options})
    with pytest.raises(IllegalMove, match="every row and column"):
        function(qw.Alterations(n=3))


def test_bad_pools_players_and_rows():
    with pytest.raises(InputError, match="list"):
        qw.tune(game_of("tiny"), "2m")
    with pytest.raises(RuleError, match="Rule 2 of the list"):
        qw.tune(game_of("tiny"), ["2m", qw.classes.prime])
    with pytest.raises(InputError, match="Leave the player out"):
        qw.survey(game_of("tiny"), qw.random_player, proof=True)
    with pytest.raises(KeyError, match="'row A'"):
        qw.survey(game_of("tiny"), deals=1).rules["Z"]
