"""Games in known states, for many tests."""

import quetwidgets as qw
from quetwidgets.games import kind_of
from tests.support.referee import name

POST = """
01 04 09 16
02 03 08 15
05 06 07 14
10 11 12 13
"""
SAMPLE = [[1, 4, 9, 16], [2, 3, 8, 15], [5, 6, 7, 14], [10, 11, 12, 13]]
BEST = [[4, 1, 2, 5], [9, 8, 7, 6], [16, 15, None, 11], [3, 14, 13, 12]]
HOSTILE = "</script><img src=x onerror=alert(1)> & $a^b$ é Ω ж \\n"


def filled(rows):
    return [(name(r, c), k) for r, row in enumerate(rows) for c, k in enumerate(row) if k]


def still(game):
    return kind_of(game).pictures.still(game)


def film(game):
    return kind_of(game).pictures.film(game)


def question():
    return qw.Arrangement.sample().puzzle({"D1": 3})


def match(until, rules=None):
    """The sample game, played up to the start of a phase. Player 1 wins it, 15 to 2."""
    game = qw.Arranging(4)
    rules = {**qw.Arrangement.sample().rules, **(rules or {})}

    def placing():
        for square, k in sorted(filled(SAMPLE), key=lambda pair: pair[1]):
            game.place(square, k)

    def giving():
        game.give("A1", 1)
        game.give("D1", 3)

    def solving():
        for square, k in filled(BEST):
            if square != "D1":
                game.puzzles[1].place(square, k)
        game.puzzles[2].place("A2", 4)
        game.submit(1)
        game.submit(2)

    for play in (placing, lambda: game.rules.update(rules), giving, solving):
        if game.phase == until:
            break
        play()
    return game


def played(game, moves=1000):
    """Play on, by a rule that is arbitrary but fixed."""
    for turn in range(moves):
        if options := game.moves():
            game.play(options[turn * 7 % len(options)])
    return game


def one_of_each():
    arrangement, puzzle = qw.Arrangement.sample(), question()
    arrangement.swap("A1", "B3")
    puzzle.place("C1", 6)
    puzzle.place("C2", 7)
    torus = played(qw.Alterations.sample(seed=5, limit=10_000))
    return {
        "arrangement": arrangement,
        "puzzle": puzzle,
        "arranging": match("over"),
        "alterations": torus,
    }


def prime_circle():
    """Partly filled, with one fault."""
    p = qw.Puzzle(qw.Grid(1, 12, wrap=True), qw.pairwise("a + b is prime"), {"A1": 1})
    p.fill([1, 2, 3, 8, 5, None, None, None, None, None, 11, 4])
    return p
