"""Orbits, graphs mod n, the winner of every start, and rows for pandas."""

import random
from itertools import product

import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from sympy import n_order

import quetwidgets as qw
from quetwidgets import alter
from quetwidgets.laboratory import starts


@pytest.fixture(scope="module")
def tiny():
    return qw.winners(qw.Alterations.preset("tiny"))


def test_well_known_orbits():
    hailstones = qw.orbit(alter.collatz, 27)
    assert (hailstones.values.index(1), max(hailstones), hailstones.cycle) == (111, 9232, (4, 2, 1))
    assert qw.orbit(alter.aliquot, 220).cycle == (220, 284)
    assert qw.orbit(alter.aliquot, 12496).cycle == (12496, 14288, 15472, 14536, 14264)
    assert repr(qw.orbit(alter.phi, 4)) == "4 → 2 → 1\nAfter 2 steps it reaches a fixed point."
    assert [len(qw.orbit("10m", 1, p).cycle) for p in (7, 13, 97)] == [6, 6, n_order(10, 97)]


@pytest.mark.parametrize(
    ("rule", "length", "reason"),
    [
        ("m + 1", 1001, "Nothing came again in 1,000 steps"),
        (alter.plus_or_minus(1), 1, "For 3, the rule offers a choice: 2 or 4"),
        (lambda m: 6 // (m - 2) - 4, 2, "For 2, the rule raised ZeroDivisionError"),
        (lambda m: [], 1, "For 3, the rule has no value"),
        ("m^2", 17, "can't be computed"),
        (lambda m: m << 100_000, 27, "too large"),
    ],
)
def test_an_orbit_with_no_cycle_says_why(rule, length, reason):
    found = qw.orbit(rule, 3)
    assert (len(found), found.cycle) == (length, ()) and reason in repr(found)


@pytest.mark.parametrize("seed", range(20))
def test_a_graph_agrees_with_following_each_remainder(seed):
    draw = random.Random(seed)
    n, a, b = draw.randint(1, 40), draw.randint(-5, 5), draw.randint(-9, 9)
    graph = qw.dynamics(lambda m: a * m * m + b - m, n)
    cycles = set()
    for row in graph:
        walk = [row.m]
        while (after := (a * walk[-1] ** 2 + b - walk[-1]) % n) not in walk:
            walk.append(after)
        steps = walk.index(after)
        assert row == (row.m, ((*walk, after)[1],), steps, len(walk) - steps)
        assert qw.orbit(f"{a}m^2 + ({b}) - m", row.m - n, n).values == tuple(walk)
        cycles |= {tuple(walk)} if not steps and row.m == min(walk) else set()
    assert graph.cycles == tuple(sorted(cycles)) and not graph.caveat


def test_a_graph_with_choices_failures_or_more_than_the_remainder():
    steps = qw.dynamics(alter.plus_or_minus(2), 7)
    assert steps.cycles == tuple(sorted(tuple(sorted([m, (m + 2) % 7])) for m in range(7)))
    assert "With choices" in repr(steps)
    failing = qw.dynamics(lambda m: 4 // (m % 4), 4)
    assert failing.rows[:3] == ((0, (), None, None), (1, (0,), None, None), (2, (2,), 0, 1))
    assert "For 4, it raised ZeroDivisionError" in failing.caveat
    assert "treats 7 unlike 1" in qw.dynamics(alter.phi, 6).caveat


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: qw.orbit(alter.plus_neighbors, 1), "reads the board"),
        (lambda: qw.orbit(qw.classes.prime, 1), "says yes or no"),
        (lambda: qw.orbit("2m", 1.5), "first integer"),
        (lambda: qw.orbit("2m", 1, 0), "modulus"),
        (lambda: qw.dynamics("2m", 1001), "modulus"),
        (lambda: qw.dynamics(lambda m: range(m), 500), "5,000 arrows"),
        (lambda: qw.dynamics("m^(m^m)", 9), "can't be computed"),
        (lambda: qw.plots.dynamics("2m"), "modulus"),
        (lambda: qw.winners(qw.Arranging()), "takes a game such as"),
        (lambda: qw.winners(qw.Alterations(n=3)), "needs a rule"),
        (lambda: qw.winners(qw.Alterations(["m + 1"] * 7, ["2m"] * 7)), "115,248 starts"),
        (lambda: qw.plots.winners(3), "result of qw.winners"),
    ],
)
def test_what_makes_no_sense_is_refused(ask, cause):
    with pytest.raises(qw.QuetError, match=cause):
        ask()


def mover_wins(position):
    return any(not mover_wins(position.after(move)) for move in position.moves())


def test_every_start_has_the_winner_of_a_plain_search(tiny):
    pawns = list(product([r + c for r in "ABC" for c in "123"], (1, 2, 3)))
    assert [row[:4] for row in tiny] == [a + b for a in pawns for b in pawns if a[0] != b[0]]
    for row in tiny.rows[::5]:
        game = qw.Alterations.preset("tiny", start=[row[:2], row[2:4]], first=1)
        assert (row.winner, row.openings) == (2 - mover_wins(game.position), len(game.moves()))
    assert repr(tiny).startswith("Of 648 starts, the first mover wins 528 (81%)")


def test_the_moves_played_have_no_say(tiny):
    game = qw.Alterations.preset("tiny", seed=1, first=2)
    game.play(game.moves()[0])
    assert qw.winners(game) == tiny and len(game.history) == 1


def test_what_is_unproved_or_rests_on_a_failure_is_told():
    hasty = qw.winners(qw.Alterations.preset("tiny"), nodes=0)
    assert None in {row.winner for row in hasty} and "Not proved" in repr(hasty)
    with pytest.warns(qw.RuleWarning):
        game = qw.Alterations([lambda m: 1 // (m - 1)] * 2, ["m + 1"] * 2)
    assert "ZeroDivisionError" in repr(qw.winners(game))


def test_an_interrupt_returns_the_starts_so_far(tiny, monkeypatch):
    def interrupted(start, *bounds, solving=starts.solving):
        if start.mover.square == "A2":
            raise KeyboardInterrupt
        return solving(start, *bounds)

    monkeypatch.setattr(starts, "solving", interrupted)
    some = qw.winners(qw.Alterations.preset("tiny"))
    assert some.rows == tiny.rows[:72] and repr(some).startswith("Stopped after 72 of 648")
    assert qw.plots.winners(some, Figure().subplots()).images


def test_pandas_takes_the_rows_as_they_are(tiny):
    frame = pd.DataFrame(tiny)
    assert " ".join(frame) == "square1 integer1 square2 integer2 winner openings"
    assert (frame.winner == 1).sum() == 528
    assert list(pd.DataFrame(qw.dynamics("2m", 6)).cycle) == [1, 2, 2, 1, 2, 2]
    game = qw.Alterations.preset("tiny")
    played = qw.tournament([qw.random_player, qw.Computer("medium")], game, deals=3)
    assert pd.DataFrame(played).wins.sum() == len(pd.DataFrame(played.records).winner) == 6
    assert list(pd.DataFrame(qw.survey(game, deals=4)).games) == [4]
    scores = qw.Puzzle(2, [{2}, {1, 3}, {2}, set()]).rate_givens()
    rated = pd.DataFrame(scores.rows).set_index(["square", "number"])
    assert rated.score.to_dict() == rated.bound.to_dict() == dict(scores)


def test_the_clock_has_an_arrow_from_each_remainder_to_its_image():
    ax = qw.plots.dynamics("m + 1", 4, Figure().subplots())
    spots = {text.get_text(): complex(*text.get_position()) for text in ax.texts}

    def nearest(point):
        return min(spots, key=lambda name: abs(spots[name] - complex(*point)))

    arrows = [patch for patch in ax.patches if isinstance(patch, FancyArrowPatch)]
    ends = {"".join(map(nearest, arrow._posA_posB)) for arrow in arrows}
    assert ends == {"01", "12", "23", "30"}
    for n in (1, 2, 100):
        qw.plots.dynamics(
            qw.dynamics("2m", n), ax=Figure().subplots()
        ).figure.draw_without_rendering()


def test_the_map_shows_each_start_in_the_color_of_its_winner(tiny):
    ax = qw.plots.winners(tiny, Figure().subplots())
    legend, tiles = ax.get_legend(), ax.images[0].get_array()
    keys = zip(legend.get_patches(), legend.texts, strict=True)
    names = {to_hex(patch.get_facecolor()): text.get_text() for patch, text in keys}
    pawns = list(dict.fromkeys(row[:2] for row in tiny))
    for row in tiny:
        said = names[to_hex(tiles[pawns.index(row[:2]), pawns.index(row[2:4])].tolist())]
        assert (said == "first mover wins", "stuck" in said) == (row.winner == 1, not row.openings)
