"""The game on the torus, and each of its rulings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.alterations import Move
from tests.support import referee
from tests.support.rule_warnings import may_warn, warns


def written(cells):
    return [m for m in cells if m is not None]


def around(grid, r, c):
    n = len(grid)
    near = {((r + 1) % n, c), ((r - 1) % n, c), (r, (c + 1) % n), (r, (c - 1) % n)}
    return written(grid[i][j] for i, j in near)


# Each rule as a user would write it, and as the referee takes it.
RULES = [
    (qw.Rule(lambda m: m + 1), lambda m, g, r, c: [m + 1]),
    (qw.Rule(lambda m: 1 - 3 * m), lambda m, g, r, c: [1 - 3 * m]),
    (qw.Rule(lambda m: {m - 1, m + 2}), lambda m, g, r, c: [m - 1, m + 2]),
    (qw.Rule(lambda m: 7 // (m % 3)), lambda m, g, r, c: [7 // (m % 3)] if m % 3 else []),
    (qw.Rule(lambda m, at: m + sum(at.row)), lambda m, g, r, c: [m + sum(written(g[r]))]),
    (
        qw.Rule(lambda m, at: 1 + len(at.column)),
        lambda m, g, r, c: [1 + len(written(row[c] for row in g))],
    ),
    (qw.Rule(lambda m, at: 1 + sum(at.neighbors)), lambda m, g, r, c: [1 + sum(around(g, r, c))]),
    (qw.Rule(lambda m, at: at["A1"] or m), lambda m, g, r, c: [g[0][0] or m]),
]


@given(st.data())
def test_whole_games_agree_with_the_referee_and_undo_to_their_start(data):
    n, first = data.draw(st.integers(2, 5)), data.draw(st.integers(1, 2))
    rows, columns = (
        data.draw(st.lists(st.sampled_from(RULES), min_size=n, max_size=n)) for _ in "rc"
    )
    limit = data.draw(st.none() | st.integers(n, 20))
    homes = data.draw(st.permutations(range(n * n)))[:2]
    pawns = [(*divmod(home, n), data.draw(st.integers(-9, 9).filter(bool))) for home in homes]
    start = [(referee.name(r, c), m) for r, c, m in pawns]
    with may_warn():
        g = qw.Alterations([r for r, _ in rows], [r for r, _ in columns], start, first, limit)
    naive = referee.Torus([r for _, r in rows], [r for _, r in columns], pawns, first, limit)
    while True:
        moves = g.moves()
        assert sorted((m.rule, m.value, str(m.to)) for m in moves) == sorted(naive.moves())
        assert (g.grid, g.turn) == (naive.grid, naive.turn)
        if not moves:
            break
        assert g.outcome is None
        move = data.draw(st.sampled_from(moves))
        g.play(move)
        naive.play(move.value, move.to)
    assert g.outcome.winner == 3 - naive.turn
    end, first_position = g.position, g.positions[0]
    while g.can_undo:
        g.undo()
    assert g.position == first_position
    while g.can_redo:
        g.redo()
    assert g.position == end


def game(row, column=lambda m: 0, m=1, n=6, **options):
    return qw.Alterations([row] * n, [column] * n, [("A3", m), ("B2", 1)], **options)


@warns("often gives 0|nearly always gives −7")
def test_right_7_from_column_3_is_column_4_and_the_sign_is_kept():
    g = game(lambda m: -7)
    assert {str(move.to) for move in g.moves()} == {"A2", "A4", "B3", "F3"}
    g.play("a4")
    assert (g.grid[0][2], g.pawns[1]) == (-7, ("A4", -7))


def test_a_rule_may_use_the_crossing_rule_and_sees_it_change():
    g = game(lambda m, at: at.column_rule(m) + 1, lambda m: 2 * m, m=2)
    assert g.options().row.values == (5,)
    g.columns[3] = qw.alter.times(5)
    assert g.options().row.values == (11,)


@warns("more than 1,000 values")
def test_a_choice_in_the_crossing_rule_is_a_choice_in_the_caller(monkeypatch):
    monkeypatch.setattr(qw.guard, "seconds", 600)  # The count must stop it, and not the clock.

    def values(rule):
        return game(rule, lambda m: {m - 1, m + 1}, m=5).options().row.values

    assert values(lambda m, at: at.column_rule(m) + 1) == (5, 7)
    assert values(lambda m, at: 10 * at.column_rule(m) + at.column_rule(2)) == (41, 43, 61, 63)
    assert values(lambda m, at: 8 // (at.column_rule(m) - 4)) == (4,)
    assert values(lambda m, at: sum(at.column_rule(k) for k in range(40))) == ()


@pytest.mark.parametrize("rule", [lambda m: int(m**0.5), lambda m: len(str(m))])
@warns("often gives 0")
def test_a_number_too_large_for_pythons_own_functions_decides_nothing(rule):
    assert game(rule, m=10**5000).phase == "undecided"


@pytest.mark.parametrize("step", [0, 1])
@warns("call each other")
def test_rules_that_call_each_other_without_end_are_unavailable(step):
    g = game(lambda m, at: at.column_rule(m + step), lambda m, at: at.row_rule(m))
    # Only a question that comes round again shows that there is no end.
    words = "too deeply" if step else "without end"
    assert all(words in option.reason and option.unknown == bool(step) for option in g.options())
    assert g.phase == "undecided" if step else g.outcome.winner == 2


def test_rules_that_call_each_other_to_an_end_give_their_value():
    g = game(lambda m, at: at.column_rule(m - 1) + 1 if m else 0, lambda m, at: at.row_rule(m), 50)
    assert g.options().row.values == (50,)


@warns("often gives 0|nearly always gives")
def test_a_value_out_of_reach_never_decides_the_game():
    g = game(qw.alter.power_of_2_minus_m, m=10**9)
    assert (g.phase, g.outcome, g.moves()) == ("undecided", None, [])
    g.columns[3] = lambda m: 1
    assert {move.rule for move in g.moves()} == {"column"}


def test_nor_does_one_that_a_crossing_rule_was_refused():
    def lenient(m, at):
        try:
            return at.row_rule(m)
        except Exception:
            return 6

    assert game(qw.alter.power_of_2_minus_m, lenient, m=10**9).options().column.unknown


@warns("often gives 0|nearly always gives")
def test_the_limit_keeps_both_values_and_can_be_set_in_play():
    g = game(lambda m: -(10**5000) - 1)
    squares = {move.to for move in g.moves()}
    assert "5,001 digits" in repr(g.moves())
    g.limit = 10_000
    option = g.options().row
    assert (option.values, option.raw) == ((-(10**5000 % 9996 + 1),), (-(10**5000) - 1,))
    assert {move.to for move in g.moves()} == squares


@warns("often gives 0")
def test_a_limit_rescues_an_undecided_game_and_lifting_it_at_once_loses_nothing():
    g = game(qw.alter.power_of_2_minus_m, m=101)
    g.play(g.moves()[0])
    g.play(g.moves()[0])
    assert g.phase == "undecided"
    g.limit = 10_000
    folded = (2**101 - 101) % 9996
    assert (g.grid[0][2], g.pawns[1].integer, g.phase != "undecided") == (folded, folded, True)
    g.limit = None
    assert g.grid[0][2] == 2**101 - 101


@warns("often gives 0|nearly always gives")
def test_huge_integers_print_everywhere():
    g = game(lambda m: 10**5000 + 1)
    g.play(g.moves()[0])
    for thing in (g, g.grid, g.pawns, g.options(), g.history, g.position):
        assert "…" in repr(thing)
    assert g.grid[0][2] == 10**5000 + 1


def test_the_deal_is_seeded_fair_to_the_first_mover_and_covers_its_range():
    games = [qw.Alterations.sample(seed=seed) for seed in range(150)]
    assert all(g.moves() and g.pawns[1].square != g.pawns[2].square for g in games)
    assert {g.turn for g in games} == {1, 2}
    assert {g.pawns[2].integer for g in games} == set(range(1, 7))
    assert games[7].position == qw.Alterations.sample(seed=7).position


def test_the_deal_comes_when_the_last_rule_is_in():
    g = qw.Alterations(n=2, seed=1)
    g.rows.update({"a": lambda m: m + 1, "B": lambda m: m + 1})
    g.columns["1"] = qw.alter.plus(2)
    assert (g.phase, g.moves(), g.columns.missing) == ("ruling", [], [2])
    g.columns[2] = qw.alter.plus(2)
    assert g.phase == "playing"
    assert not g.can_undo


def test_rules_that_allow_no_deal_say_so():
    with pytest.raises(qw.RuleError, match="No deal"):
        qw.Alterations([qw.alter.times(3)] * 3, [qw.alter.times(3)] * 3)


@warns("often gives 0|nearly always gives")
def test_an_explicit_start_is_never_dealt_again():
    assert game(lambda m: 6).outcome.reason == "Player 2 wins: player 1 has no move from A3."


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda g: g.play("C3"), "Neither rule reaches C3.*can go to A2, A4, B3 or F3"),
        (lambda g: g.play("B2"), "Player 2 stands on B2"),
        (lambda g: g.play("A4"), "More than one value"),
        (lambda g: g.play(Move("row", 2, "A5")), "gives 1 or 7, not 2"),
        (lambda g: g.play(Move("row", 1, "A5")), "not 1 squares? from A3"),
        (lambda g: g.play(Move("diagonal", 1, "A4")), "'row' or the 'column'"),
        (lambda g: g.play(3), "not a move"),
        (lambda g: g.rows.update({"G": abs}), "no row 'G'"),
        (lambda g: g.rows.update({"A": qw.classes.prime}), "says yes or no"),
        (lambda g: setattr(g, "limit", 5), "from 6 up"),
        (lambda g: qw.Alterations([abs] * 3, [abs] * 4), "4 in all"),
        (lambda g: qw.Alterations(6), r"Alterations\(n=6\)"),
        (lambda g: qw.Alterations.sample(start=[("A1", 1), ("a1", 2)]), "Both players"),
        (lambda g: qw.Alterations.sample(start=[("A1", 0), ("A2", 2)]), "can't be 0"),
        (lambda g: qw.Alterations.sample(start="A1"), "a square and an integer"),
        (lambda g: qw.Alterations.sample(opponent=qw.Computer), "qw.Computer"),
        (lambda g: qw.Alterations.sample(first=3), "from 1 to 2"),
        (lambda g: qw.Alterations.sample(opponent="hard"), "qw.Computer"),
    ],
)
@warns("often gives 0")
def test_bad_input_names_its_cause_and_changes_nothing(act, cause):
    g = game(lambda m: [1, 7])
    before = g.position
    with pytest.raises(qw.QuetError, match=cause):
        act(g)
    assert g.position is before


def test_an_opponents_opening_move_cannot_be_undone():
    g = qw.Alterations.sample(seed=1, first=2, opponent=qw.random_player)
    assert (len(g.history), g.can_undo) == (1, False)


def test_against_an_opponent_undo_goes_back_to_your_own_turn():
    g = qw.Alterations.sample(seed=1, first=1, opponent=lambda game: game.moves()[0])
    start = g.position
    g.play(g.moves()[0])
    assert (len(g.history), g.turn) == (2, 1)
    g.undo()
    assert g.position == start


@pytest.mark.parametrize("name", ["tiny", "digits", "primes"])
def test_a_deal_with_no_seed_leaves_the_second_mover_a_move_and_can_be_dealt_again(
    name, monkeypatch
):
    def is_fair(game):
        return all(game.position.after(move).moves() for move in game.moves())

    unfair = [seed for seed in range(80) if not is_fair(qw.Alterations.preset(name, seed=seed))]
    assert unfair
    for seed in unfair:
        monkeypatch.setattr("secrets.randbelow", lambda _, seed=seed: seed)
        made, dealt = qw.Alterations.preset(name), qw.Alterations.preset(name, seed=0)
        dealt.deal()
        ruled = qw.Alterations(made.rows, n=made.n, limit=made.limit)
        ruled.columns = made.columns
        again = qw.Alterations.preset(name, seed=made.seed)
        assert is_fair(made) and made.pawns == dealt.pawns == ruled.pawns == again.pawns
