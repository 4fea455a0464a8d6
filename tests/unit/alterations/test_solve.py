"""The solver and the advice, held to a brute force that uses nothing but Position."""

import time
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quetwidgets import alter, random_player
from quetwidgets.alterations.advice import finding_blunder, hinting, rating_moves
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.search import torus
from quetwidgets.alterations.search.lookahead import Lookahead
from quetwidgets.alterations.solve import solving
from quetwidgets.core.chance import Chance
from quetwidgets.core.work import Budget, finish
from quetwidgets.errors import IllegalMove, InputError, Uncomputable
from quetwidgets.players.computer import Computer
from quetwidgets.rules.rule import Rule
from tests.support.rule_warnings import may_warn, warns
from tests.support.tiers import examples

# Some rules here are faulty on purpose.


def declines_large(m):
    if abs(m) > 6:
        raise Uncomputable("It is too large.")
    return m + 2


def declines_when_crowded(m, at):
    if len(at.neighbors) > 1:
        raise Uncomputable("It is too crowded.")
    return m + 1


PLAIN = [alter.plus(1), alter.plus(2), alter.times(3), alter.collatz, alter.plus_or_minus(1)]
PLAIN += map(Rule, [lambda m: 12 // (m % 3) + 1, lambda m: range(m % 3), declines_large])
READING = [alter.plus_neighbors, alter.plus_row_count, alter.column_1_divisors]
READING += map(
    Rule,
    [
        lambda m, at: m + (at["A1"] or at["B2"] or 1),
        lambda m, at: max(at.column) + 1,
        lambda m, at: at.column_rule(m + 1),
        lambda m, at: at.row_rule(m) + len(at.row),
        declines_when_crowded,
    ],
)


def random_game(seed):
    """A small game that is still open, on a 4×4 grid after four moves."""
    chance = Chance(seed)
    n, pool = chance.choice([2, 3, 3, 4, 4, 4]), chance.choice([PLAIN, PLAIN + READING])
    while True:
        rows, columns = ([chance.choice(pool) for _ in range(n)] for _ in range(2))
        start = [(square, chance.below(n) + 1) for square in ("A1", "B2")]
        with may_warn():
            game = Alterations(rows, columns, start, limit=chance.choice([None, 9]), seed=seed)
        while n == 4 and len(game.history) < 4 and game.moves():
            game.play(random_player(game))
        if game.phase != "over":
            return game


def games():
    return st.integers(0, 10**6).map(random_game)


@cache
def brute_force(position):
    """1 if the mover wins, -1 if they lose, 0 if it hangs on an uncomputed value."""
    best = 0 if any(option.unknown for option in position.options()) else -1
    for move in position.moves():
        best = max(best, -brute_force(position.after(move)))
        if best == 1:
            break
    return best


def worth(position, move):
    return -brute_force(position.after(move))


def check_solution(position):
    truth, solution = brute_force(position), finish(solving(position, None))
    assert solution.winner == {1: position.turn, 0: None, -1: 3 - position.turn}[truth]
    assert solution.proved == bool(truth)
    assert solution.move in (position.moves() or [None])
    assert truth < 1 or worth(position, solution.move) == 1


@examples(120)
@given(games())
def test_solutions_ratings_and_hints_agree_with_brute_force(game):
    position, truth = game.position, brute_force(game.position)
    check_solution(position)
    ratings = {1: True, 0: None, -1: False}
    with may_warn("rests on a rule that fails"):
        rated = game.rate_moves(None)
    assert rated == {m: ratings[worth(position, m)] for m in game.moves()}
    if game.moves():
        hint = game.hint(None)
        assert ("You can" in hint.nudge) == (truth == 1) == (worth(position, hint.move) == 1)
        assert ("Every move loses" in hint.reason) == (truth == -1)
        assert hint.move.to in hint.reason and hint.move.to not in hint.nudge
        ahead = Lookahead(torus.Torus(position, Budget(None)), position)
        finish(ahead.deepen())
        assert (ahead.score >= torus.WON) - (ahead.score <= -torus.WON) == truth


@examples(40)
@given(games())
def test_tiny_tables_and_constant_pauses_change_nothing(game):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Budget, "overdue", True)
        check_solution(game.position)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torus, "_CAPACITY", 8)
        check_solution(game.position)


@warns("can't be computed")
def test_a_known_value_beside_an_unknown_one_still_follows_the_board():
    game = Alterations([declines_large] * 3, [alter.plus_neighbors] * 3, [("A1", 7), ("B2", 1)])
    board = torus.Torus(game.position, Budget(None))
    for neighbor in (1, 3):
        board.cells[1] = neighbor
        assert [value for value, _ in board.offers[0][7][1]] == [7 + neighbor]


@pytest.mark.sampled(4)
@pytest.mark.parametrize("seed", range(12))
def test_the_losing_move_is_the_losers_last_winning_position(seed):
    game = Alterations.preset("tiny" if seed % 2 else "adding", seed=seed)
    while game.moves():
        game.play(random_player(game))
    blunder, positions = game.losing_move(None), game.positions
    assert blunder.proved
    turns = [i for i in reversed(range(len(game.history))) if positions[i].turn == game.turn]
    assert blunder.index == next((i for i in turns if brute_force(positions[i]) == 1), None)
    if blunder.index is not None:
        before = positions[blunder.index]
        assert blunder.move == game.history[blunder.index]
        assert (worth(before, blunder.move), worth(before, blunder.better)) == (-1, 1)
        assert f"move {blunder.index + 1}," in str(blunder)


def test_the_losing_move_says_when_it_cannot_tell():
    game = Alterations.preset("adding", seed=3)
    with pytest.raises(IllegalMove, match="Nobody has lost"):
        game.losing_move()
    while game.moves():
        game.play(random_player(game))
    hurried = game.losing_move(0)
    assert not hurried.proved and hurried.move == game.history[hurried.index]
    game.limit = 5000
    edited = finish(finding_blunder(game.positions, game.history))
    assert not edited.proved and "rules were different" in str(edited)
    assert game.solve().winner == game.outcome.winner and game.winning_moves() == []
    with pytest.raises(IllegalMove, match="over"):
        game.hint()


@pytest.mark.parametrize("seconds", [0, 0.02])
def test_where_no_win_is_in_reach_it_names_a_move_that_is_proved_to_lose(seconds):
    for seed in range(6):
        game = Alterations.sample(seed=seed, limit=10_000)
        while game.moves():
            game.play(Computer("medium", nodes=200)(game))
        blunder = game.losing_move(seconds)
        if len(game.history) < 2:
            continue
        before, loser = game.positions[blunder.index], 3 - game.outcome.winner
        assert (before.turn, game.history[blunder.index]) == (loser, blunder.move)
        assert finish(solving(before.after(blunder.move), None)).winner == 3 - loser
        assert blunder.better in before.moves()
        assert (blunder.better.to, blunder.better.value) != (blunder.move.to, blunder.move.value)


def test_out_of_time_there_is_a_move_but_no_claim():
    game = Alterations.sample(seed=1)
    for solution in (game.solve(0), game.solve(None, nodes=2000)):
        assert (solution.winner, solution.proved) == (None, False)
        assert solution.move in game.moves() and "No winner is proved" in str(solution)
    assert solution.nodes <= 2001
    assert set(game.rate_moves(0).values()) == {None}
    assert "no win is proved" in game.hint(0).reason


@pytest.mark.parametrize("search", [solving, rating_moves, hinting])
def test_a_search_pauses_between_slow_rule_calls_with_an_answer_in_hand(search):
    game = Alterations([lambda m: time.sleep(0.02) or m + 1] * 6, [alter.plus(2)] * 6, seed=1)
    game.rows["A"].memory.__init__()
    work = search(game.position, None)
    assert all(next(work).best is not None for _ in range(3))
    assert game.rows["A"].memory._size < 15


@pytest.mark.slow
def test_the_largest_grid_outlasts_the_recursion_limit():
    game = Alterations([alter.plus(1)] * 26, [alter.plus(3)] * 26, seed=1)
    assert game.solve(None, nodes=8000).move in game.moves()


def test_bad_requests():
    with pytest.raises(IllegalMove, match="every row and column"):
        Alterations(n=3).solve()
    with pytest.raises(InputError, match="seconds"):
        Alterations.sample().solve(-1)
