"""Arrangement, Puzzle and the two-player game."""

import pickle
from math import gcd

import cloudpickle
import numpy
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from tests.support import referee
from tests.support.games import BEST, SAMPLE, match, question
from tests.support.tiers import examples

ROW_RULE = qw.Rule(lambda k, at: (k + sum(at.row)) % 2 == 0)


@st.composite
def puzzles(draw):
    n = draw(st.integers(2, 4))
    numbers = range(1, n * n + 1)
    refused = st.sets(st.sampled_from(numbers), max_size=2).map(lambda out: set(numbers) - out)
    accepts = {k: "row" if draw(st.integers(0, 5)) == 0 else draw(refused) for k in numbers}
    cells = [k if draw(st.integers(0, 3)) else None for k in draw(st.permutations(numbers))]
    if draw(st.integers(0, 5)) == 0:
        cells[draw(st.integers(0, n * n - 1))] = draw(st.integers(-1, n * n + 1))
    return accepts, [cells[r * n : r * n + n] for r in range(n)]


@examples(400)
@given(puzzles())
def test_the_judge_agrees_with_the_referee(case):
    accepts, grid = case
    rules = {k: ROW_RULE if rule == "row" else rule for k, rule in accepts.items()}
    verdict = qw.Puzzle(len(grid), rules).check(grid)
    assert verdict.forfeit == referee.forfeits(grid, accepts) == bool(verdict.faults)
    assert verdict.score == sum(k is not None for row in grid for k in row)
    for fault in verdict.faults:
        assert fault.endswith(".")
        assert all(square in fault for square in fault.squares)


def test_the_sample_holds_and_so_does_the_reference_answer():
    assert qw.Arrangement.sample().check().ok
    verdict = question().check(BEST)
    assert (verdict.score, verdict.forfeit) == (15, False)


def test_assigning_a_rule_keeps_the_position_and_tells_observers_once():
    a, calls = qw.Arrangement.sample(), []
    a.observe(lambda: calls.append(a.check().forfeit))
    a.rules[7] = lambda k, at: gcd(k, sum(at.row)) > 1
    a.rules[6] = sympy.isprime
    a.rules[8] = qw.Rule(lambda k: k % 2 == 0, "Even")
    assert calls == [False, False, True]
    assert a.grid == SAMPLE
    assert (
        a.check().faults[0]
        == "9 (A3) cannot touch 8 (B3): rule 8 wants “Even”, but 9 mod 2 = 1, not 0."
    )


def test_swaps_go_by_square_or_number_and_undo():
    a = qw.Arrangement.sample()
    a.swap("a1", numpy.int64(16))
    assert a.grid[0] == [16, 4, 9, 1]
    assert {fault.rule for fault in a.check().faults} == {16, 4, 1, 15}
    a.undo()
    assert a.grid == SAMPLE


def test_undo_takes_back_moves_and_leaves_rules():
    p = question()
    p.place("c1", sympy.Integer(6))
    p.rules[3] = {6}
    p.undo()
    assert (p.score, p.rules[3].label) == (1, "One of 6")
    p.redo()
    p.erase("C1")
    p.undo()
    assert p.grid[2][0] == 6
    p.place("A1", 1)
    with pytest.raises(qw.IllegalMove, match="no move to redo"):
        p.redo()


def test_all_rules_can_be_assigned_at_once_and_a_solution_written_in():
    p = question()
    p.fill(p.solve())
    p.rules = [numpy.arange(1, 17)] * 16
    assert (p.check().score, p.check().ok, p.rules[3](7)) == (15, True, True)


def test_a_slider_leaves_one_step_in_the_history():
    a = qw.Arrangement.sample()
    for d in range(1, 50):
        a.rules[16] = qw.classes.multiple_of(d)
    assert len(a.history) == 1


def kinds(rule, rows):
    p = qw.Puzzle(3, {k: rule if k == 5 else range(10) for k in range(1, 10)})
    return [(fault.kind, *fault.squares[2:]) for fault in p.check(rows).faults]


def test_s_is_just_what_the_rule_reads():
    rows = ". 1 .\n2 5 .\n. . ."
    assert kinds(lambda k, at: sum(at.row) > 0, rows) == [("pending", "B3")]
    assert kinds(lambda k, at: at.row[0] > 0 and len(at.column) == 3, rows) == []
    assert kinds(lambda k, at: any(x == 2 for x in at.row), rows) == []
    assert kinds(lambda k, at: k == 1 or at["c3"] > 0, rows) == [("pending", "C3")]
    assert kinds(lambda k, at: numpy.sum(at.neighbors) > 0, rows) == [("pending", "B3")]
    assert kinds(lambda k, at: (at.number, at.square, at.n) == (5, "B2", 3), rows) == []
    assert kinds(lambda k, at: sum(at.row) > 0, ". . .\n. 5 .\n. . 1") == []


def test_a_rule_cannot_swallow_an_empty_square():
    def greedy(k, at):
        try:
            return at["C3"] > 0
        except BaseException:
            return True

    assert kinds(greedy, ". 1 .\n. 5 .\n. . .") == [("pending", "C3")]


@pytest.mark.parametrize(
    ("thing", "kind"), [(3, "repeat"), (17, "range"), (0, "range"), (2.5, "range"), ("x", "range")]
)
def test_what_is_written_forfeits_and_does_not_raise(thing, kind):
    rows = [[thing, None, None, None], [None] * 4, [None] * 4, [3, None, None, None]]
    assert [fault.kind for fault in question().check(rows).faults] == [kind]


def test_a_grid_must_keep_its_given():
    assert question().check(SAMPLE).faults[0] == "D1 must keep its given number, 3."


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda p: p.place("E1", 1), "from 'A1' to 'D4'"),
        (lambda p: p.place((0, 0), 1), "not a square"),
        (lambda p: p.place("A1", 17), "from 1 to 16"),
        (lambda p: p.place("A1", 10**5000), "5,001 digits"),
        (lambda p: p.place("D1", 1), "3 is given on D1"),
        (lambda p: p.erase("D1"), "must stay"),
        (lambda p: p.fill(SAMPLE), "must stay"),
        (lambda p: p.fill(qw.Computer()), "not Computer"),
        (lambda p: p.rules.update({1: sympy.Symbol("k") > 2.5}), "not exact"),
        (lambda p: setattr(p, "rules", {1: {2}, 17: {1}}), "no rule 17"),
        (lambda p: p.undo(), "no move to undo"),
        (lambda p: p.check([[1, 2], [3, 4]]), "is 4×4"),
        (lambda p: p.rules.update({17: {1}}), "no rule 17"),
        (lambda p: p.rules.update({1: "k >"}), "needs more"),
        (lambda p: p.rules.update({1: 5}), "is a function"),
        (lambda p: p.rules.update({1: lambda: True}), "takes no argument"),
        (lambda p: p.rules.update({1: qw.alter.phi}), "makes a number"),
        (lambda p: qw.Puzzle(4, p.rules, {"A1": 3, "B2": 3}), "both A1 and B2"),
        (lambda p: qw.Puzzle(4, p.rules, {"A1": 3, "a1": 4}), "given twice"),
        (lambda p: qw.Arrangement.random(2).puzzle(), "lacks rules 1, 2, 3 and 4"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(act, cause):
    p = question()
    with pytest.raises(qw.QuetError, match=cause):
        act(p)
    assert (p.position, p.history) == (question().position, ())


@pytest.mark.parametrize("n", [2, 3, 6])
def test_filled_in_rules_fit(n):
    a = qw.Arrangement.random(n, seed=n)
    a.rules[1] = qw.classes.anything
    assert len(a.check().missing) == n * n - 1
    a.fill_rules()
    assert a.check().ok
    assert a.rules[1] == qw.classes.anything


@pytest.mark.parametrize("n", [2, 3, 4])
def test_turns_alternate_through_placing_and_ruling(n):
    m, expected = qw.Arranging(n), [1 + i % 2 for i in range(n * n)]
    turns = []
    for r in range(n):
        for c in range(n):
            turns.append(m.turn)
            m.place(referee.name(r, c))
    for k in range(1, n * n + 1):
        turns.append(m.turn)
        m.rules[k] = qw.classes.anything
    assert turns == expected * 2
    assert (m.phase, m.turn, bool(m.note)) == ("giving", 1, n % 2 == 1)


def test_the_whole_game():
    m = match("over")
    assert (m.outcome.winner, m.outcome.reason) == (1, "Player 1 wins, 15 squares to 2.")
    assert m.grid == SAMPLE
    with pytest.raises(qw.IllegalMove, match="submitted"):
        m.puzzles[1].erase("A1")


LONE_7 = "1 . . .\n. . . .\n. . . .\n. . 12 7"


@pytest.mark.parametrize(
    ("first", "second", "winner", "words"),
    [
        (None, None, None, "both players score 1"),
        (None, "1 4 . .\n. . . .\n. . . .\n. . . .", 2, "2 squares to 1"),
        (None, "1 3 . .\n. . . .\n. . . .\n. . . .", 1, "cannot touch"),
        (None, "1 . 1 .\n. . . .\n. . . .\n. . . .", 1, "only once"),
        (None, "1 . 99 .\n. . . .\n. . . .\n. . . .", 1, "not a whole number from 1 to 16"),
        (None, LONE_7, 1, "must read D1"),
        (SAMPLE, LONE_7, None, "both grids forfeit"),
    ],
)
def test_forfeits_and_draws(first, second, winner, words):
    m = match("solving")
    m.submit(2, second)
    assert (m.outcome, m.turn) == (None, 1)
    m.submit(1, first)
    assert m.outcome.winner == winner
    assert words in m.outcome.reason


@pytest.mark.parametrize(
    ("phase", "act", "cause"),
    [
        ("placing", lambda m: m.place("A1", 2), "player 1's turn"),
        ("placing", lambda m: m.rules.update({1: {2}}), "only in the ruling phase"),
        ("placing", lambda m: m.puzzles, "only in the solving phase"),
        ("ruling", lambda m: m.rules.update({1: {2}}), r"4 \(A2\) cannot touch 1"),
        ("ruling", lambda m: m.rules.update({1: lambda k: 1 // 0}), "ZeroDivisionError"),
        ("ruling", lambda m: m.give("A1", 1), "only in the giving phase"),
        ("giving", lambda m: m.rules.update({1: {2}}), "a neighbor on the hidden grid"),
        ("giving", lambda m: m.suggest(1), "only in the ruling phase"),
        ("solving", lambda m: m.puzzles[0], "players are 1 and 2"),
        ("solving", lambda m: m.submit(3), "from 1 to 2"),
        ("solving", lambda m: m.puzzles[1].rules.update({1: {2}}), "same rules"),
        ("over", lambda m: m.rules.update({1: {2, 4}}), "the game is over"),
    ],
)
def test_each_phase_refuses_what_is_not_its_own(phase, act, cause):
    m = match(phase)
    history = m.history
    with pytest.raises(qw.QuetError, match=cause):
        act(m)
    assert m.history == history


@pytest.mark.parametrize("phase", ["giving", "solving"])
def test_the_hidden_grid_is_in_nothing_that_is_shown(phase):
    m = match(phase)
    assert m.grid == [[None] * 4] * 4
    assert " 3  8 15" not in repr(m)
    assert "on this grid" not in repr(m.rules[3].report())


def test_a_rule_changed_while_solving_reaches_both_puzzles():
    m = match("solving")
    m.rules[3] = {2, 4, 6, 8}
    assert {p.rules[3].label for p in m.puzzles.values()} == {"One of 2, 4, 6 and 8"}


def test_a_rule_cannot_be_changed_against_a_submitted_grid():
    m = match("solving")
    m.submit(1, BEST)
    with pytest.raises(qw.IllegalMove, match="has submitted"):
        m.rules[3] = {2, 4, 6, 8}
    m.rules[3] = lambda k: k % 2 == 0


def test_a_players_work_outlasts_undo_and_redo():
    m = match("solving")
    m.puzzles[1].place("A1", 4)
    m.undo()
    assert m.phase == "giving"
    m.redo()
    assert m.puzzles[1].grid[0][0] == 4


@pytest.mark.parametrize("clone", [qw.Arranging.copy, lambda m: pickle.loads(cloudpickle.dumps(m))])
def test_a_copy_is_independent(clone):
    m = match("solving")
    twin = clone(m)
    twin.puzzles[1].place("A1", 4)
    twin.submit(1)
    assert (m.puzzles[1].score, m.turn, twin.turn) == (1, 1, 2)


def test_the_opponent_answers_in_every_phase_and_is_never_shown_the_grid():
    seen = []

    def spy(game):
        seen.append((game.phase, game.position.cells, game.position.submitted[0], game.history))
        return qw.Computer("easy", nodes=200)(game)

    m = qw.Arranging(2, opponent=spy)
    while m.phase != "over":
        assert m.turn == 1
        m.play(qw.Computer("easy", nodes=200)(m))
    assert {phase for phase, *_ in seen} == {"placing", "ruling", "giving", "solving"}
    for _, cells, submitted, history in seen[-2:]:
        assert not any(cells) and not any(submitted or ()) and not history
