"""The compiled search, held to the plain one; and both under a bar, held to brute force."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quetwidgets import alter, random_player
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.search import compiled
from quetwidgets.alterations.search.proof import prove
from quetwidgets.alterations.search.torus import Torus
from quetwidgets.alterations.solve import solving
from quetwidgets.core.chance import Chance
from quetwidgets.core.work import Budget, finish
from quetwidgets.laboratory.surveys import survey
from quetwidgets.players.computer import Computer
from quetwidgets.rules.rule import Rule
from tests.support.rule_warnings import may_warn, warns
from tests.support.tiers import examples
from tests.unit.alterations.test_solve import PLAIN, random_game

WIDE = [*PLAIN[:5], alter.subtract_from(3), alter.phi, alter.power(5), alter.plus_a_prime_factor]
WIDE += [alter.halve_or_double, Rule("-m - 2"), Rule(lambda m: range(m, m + m % 4))]


@pytest.fixture(scope="module")
def fast():
    """Makes a torus whose proofs run compiled."""
    pytest.importorskip("numba")

    def making(position, **options):
        finish(compiled.speeding_up(torus := Torus(position, Budget(None), **options)))
        assert torus.compiled
        return torus

    return making


def without_numba(function):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiled, "_loaded", [])
        patch.setattr(compiled, "find_spec", lambda name: None)
        return function()


def ending(seed, pool):
    """A position of any size that the kernel takes, with few enough squares open."""
    chance = Chance(seed)
    n, limit = chance.choice([2, 3, 4, 4, 5, 6, 7]), chance.choice([None, 20, 10_000])
    rows, columns = ([chance.choice(pool) for _ in range(n)] for _ in range(2))
    here, there, *rest = chance.shuffled(range(n * n))
    start = [
        (f"{'ABCDEFG'[s // n]}{s % n + 1}", chance.choice([-9, 1, 2, 7])) for s in (here, there)
    ]
    with may_warn():
        position = Alterations(rows, columns, start, limit=limit).position
    written = rest[8 + n :]
    return replace(position, cells=tuple(1 if s in written else None for s in range(n * n)))


def wins(torus, position):
    return finish(prove(torus, torus.enter(position)))


@examples(30)
@given(st.integers(0, 10**6))
def test_it_agrees_with_the_plain_search_under_any_bar(fast, seed):
    position = ending(seed, [rule for rule in WIDE if rule != alter.power(5)])
    quick, plain = fast(position), Torus(position, Budget(None))
    lines = Chance(seed).shuffled(range(2 * position.n))[:2]
    for bar in [(), *((line, turn) for line in lines for turn in (0, 1)), ()]:
        quick.bar(*bar), plain.bar(*bar)
        assert finish(quick.compiled(quick, quick.enter(position))) == wins(plain, position)


@pytest.mark.parametrize("strict", [False, True])
@examples(30)
@given(seed=st.integers(0, 10**6))
def test_so_it_does_where_rules_fail_or_grow_huge(fast, strict, seed):
    position = ending(seed, [*PLAIN, alter.power(5)])
    plain = Torus(position, Budget(None), strict)
    assert wins(fast(position, strict=strict), position) == wins(plain, position)


@examples(30)
@given(st.integers(0, 10**6))
def test_short_slices_and_small_tables_change_nothing(fast, seed):
    position = ending(seed, WIDE[:7])
    truth = wins(Torus(position, Budget(None)), position)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compiled, "_SLICE", 1)
        patch.setattr(compiled, "_SHELF", 2)
        assert wins(torus := fast(position), position) == truth
        patch.setattr(compiled, "_MOST_BITS", 30)
        assert [wins(torus, position) for _ in range(2)] == [truth] * 2


@examples(30)
@given(st.integers(0, 10**6), st.integers(0, 7), st.booleans())
def test_a_bar_agrees_with_brute_force(seed, line, bars_mover):
    start = random_game(seed).position
    while start.cells.count(None) > 10 and start.moves():
        start = start.after(start.moves()[0])
    line, barred = line % (2 * start.n), start.turn if bars_mover else 3 - start.turn
    name = f"row {'ABCD'[line]}" if line < start.n else f"column {line - start.n + 1}"

    @cache
    def worth(position):
        rules = [o for o in position.options() if (o.name, position.turn) != (name, barred)]
        moves = [move for move in position.moves() if move.rule in {o.rule for o in rules}]
        floor = 0 if any(option.unknown for option in rules) else -1
        return max([floor, *(-worth(position.after(move)) for move in moves)])

    torus = Torus(start, Budget(None))
    wins(torus, start)  # What it noted with no bar must not be believed.
    torus.bar(line, (start.cells.count(None) + (not bars_mover)) % 2)
    assert wins(torus, start) == {1: True, 0: None, -1: False}[worth(start)]


@pytest.mark.slow
def test_no_result_depends_on_which_search_runs(fast):
    def results():
        found = [survey(Alterations.preset("adding", rows={"A": alter.collatz}), deals=6)]
        for seed in range(4):
            game = Alterations.preset("arithmetic", seed=seed)
            while len(game.history) < 7 and game.moves():
                game.play(random_player(game))
            solution, bounded = game.solve(None), game.solve(None, nodes=3000)
            found += [solution.winner, solution.move, bounded, game.rate_moves(None)]
            found += [game.moves() and Computer("hard", nodes=500)(game)]
        return found

    fast(Alterations.preset("tiny").position)
    assert results() == without_numba(results)


def test_a_long_proof_pauses_with_a_move_in_hand(fast, monkeypatch):
    position = Alterations.preset("divisors", seed=1, limit=12).position
    torus, calls = fast(position), []
    search = compiled._loaded[0].search
    monkeypatch.setattr(compiled._loaded[0], "search", lambda *a: calls.append(0) or search(*a))
    steps = prove(torus, torus.enter(position))
    for pause in range(1, 4):
        next(steps)
        assert 0 < torus.budget.nodes < (pause + 3) * 10**5
    monkeypatch.setattr("quetwidgets.alterations.solve._LOOKAHEAD", 10)
    work, _ = solving(position, None), calls.clear()
    while not calls:
        progress = next(work)
    assert progress.best.move in position.moves() and not progress.best.proved


def test_a_failing_rule_is_named(fast):
    with warns("ZeroDivisionError"):
        game = Alterations.preset("adding", rows={"C": lambda m: m + 1 // (m % 5)}, seed=1)
    torus = fast(game.position)
    assert finish(torus.compiled(torus, torus.enter(game.position))) is not None
    assert "row C raised ZeroDivisionError" in torus.caveat


def test_a_numba_that_cannot_be_loaded_stops_nothing(monkeypatch):
    def refuse(name):
        raise ImportError("Numba needs an older NumPy")

    stand_ins = {"_loaded": [], "import_module": refuse, "find_spec": bool}
    for name, thing in {**stand_ins, "_loader": cache(compiled._loader.__wrapped__)}.items():
        monkeypatch.setattr(compiled, name, thing)
    position = Alterations.preset("adding", seed=3).position
    finish(compiled.speeding_up(torus := Torus(position, Budget(None))))
    assert not torus.compiled and wins(torus, position) == (position.turn == 1)
