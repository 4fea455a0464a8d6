"""Random use of every board, checked as it goes. The tests run a little; `make bench` runs more."""

import contextlib
import functools
import random
from collections import Counter

import quetwidgets as qw
from quetwidgets.games import kind_of
from tests.support.games import match, question
from tests.support.hands import Hands
from tests.support.rule_warnings import may_warn

CLASSES = [
    qw.classes.anything,
    qw.classes.odd,
    lambda k: 9 // (k - 3),
    lambda k, at: k in at.row,
    qw.pairwise("a + b is prime"),
    None,
]
ALTERATIONS = [
    qw.alter.plus(1),
    lambda m: {m, 2 - m},
    lambda m, at: at.row_rule(m) ** 9,
    lambda m: m / 2,
    "m",
]
TYPED = [
    *("3m + 1", "m/2 if m is even, else 3m + 1", "m ± phi(m)", "one of divisors(m)", "2^m mod 17"),
    *("ord(m, 17)", "1/(m - 3)", "m + sum(row)", "max(neighbors)", "row_rule(m) + 1", "9^9^m"),
    *("column_rule(m + 1)", "k is prime", "k divides sum(row)", "k < number", "2^j + 1", "k > 0"),
    *("one of 2, 3, 5", "k mod 4 = 3 or k | 12", "a + b is prime", "1/2m", "phi(", ""),
    *("sum(j^2, j = 1..m)", "sqrt"),
]
JUNK = [None, 7, "", [], {}, "Z9", "9" * 300, "-1", "1e3", "__class__", 1.5, True, "²", "\ud800"]
GAMES = [
    qw.Arrangement.sample,
    lambda: qw.Arrangement.random(3, seed=1),
    question,
    lambda: qw.Arranging(2),
    lambda: match("giving"),
    lambda: qw.Alterations.sample(seed=1, limit=10_000),
    lambda: qw.Alterations(n=3, seed=1),
    lambda: qw.Alterations(TYPED[:4], [*TYPED[7:10], TYPED[4]], seed=1, limit=100),
]
SHAPED = [
    lambda: qw.Puzzle(qw.Grid(1, 8, wrap=True), qw.pairwise("a + b is prime"), {"A1": 1}),
    lambda: qw.Puzzle(qw.Grid(1, 15), qw.pairwise(lambda a, b: (a + b) % 3 > 0)),
    lambda: qw.Puzzle(qw.Grid(2, 3, wrap=True), lambda k, at: k != at.row[0] + 1),
    lambda: qw.Arrangement(qw.Grid(2, 4, diagonals=True), qw.pairwise("|a - b| > 1")),
    lambda: qw.Arrangement.random(qw.Grid(5, 1, wrap=True), seed=1),
    lambda: qw.Puzzle(3, qw.pairwise(lambda a, b: 6 // (a - b + 2) > 0), {"B2": 5}),
]


def replayed(game):
    return functools.reduce(lambda at, step: at.after(step), game.history, game.positions[0])


def offered(hands, chance):
    view, shape = hands.view, hands.game.shape
    items = view["tools"] + [item for part in view["sections"] for item in part["items"][:4]]
    spots = (view["scene"] or {}).get("squares", [])
    square = chance.choice([s["name"] for s in spots if "preview" in s] or shape.squares)
    on_grid = [
        {"do": "click", "square": square},
        {"do": chance.choice(["select", "erase", "click"]), "square": square},
        {"do": "place", "square": square, "number": str(chance.randint(0, shape.top))},
        {"do": "rule", "key": chance.choice(["1", "2", "B"])},
    ]
    buttons = [item["intent"] for item in items if "intent" in item]
    for blank in (part["blank"] for part in view["sections"] if "blank" in part):
        values = [move.value for move in hands.game.moves() if abs(move.value) < 10**6]
        buttons += [blank["intent"] | {"value": str(value)} for value in (7, *values)]
    return chance.choice(buttons if buttons and chance.random() < 0.5 else on_grid)


def _use(hands, chance, file):
    hands.send(offered(hands, chance), wait=False)
    hands.channel.advance(0.002)
    if hands.panel.job and chance.random() < 0.5:
        hands.do("stop", wait=False)


def _type(hands, chance, file):
    """Open a rule's box where there is one, type in it, and press Enter."""
    hands.do("rule", False, key=chance.choice(["1", "2", "B"])).do("change", False)
    hands.do("search", False, text=(text := chance.choice(TYPED)))
    for box in (part["search"] for part in hands.view["sections"] if "search" in part):
        hands.do("pick", False, text=text, slot=box["slot"])


def _garble(hands, chance, file):
    verbs = [name[3:] for name in dir(hands.panel) if name.startswith("do_")]
    intent = offered(hands, chance) | {"do": chance.choice(verbs)}
    hands.send(intent | {chance.choice([*intent, "rev", "id"]): chance.choice(JUNK)}, wait=False)
    hands.channel.receive(chance.choice(JUNK))


def _stale(hands, chance, file):
    game = hands.game
    intent, rev, course = offered(hands, chance), game.revision, game.course
    if game.can_undo:
        game.undo()
    overtaken = game.course != course  # To take back a mere edit overtakes no move.
    before, in_turns = game.position, hands.panel.takes_turns
    hands.send(intent | {"rev": rev}, wait=False)
    assert game.position is before or not (overtaken and in_turns), (intent, game.history[-2:])


def _edit(hands, chance, file):
    game = hands.game
    with contextlib.suppress(qw.QuetError):
        getattr(game, "seat", id)(None)
        for book in kind_of(game).codec.books(game)[-1:]:
            rules = ALTERATIONS if book.game == "alterations" else CLASSES
            book[chance.randint(0, len(book._keys()))] = chance.choice(rules)


def _undo(hands, chance, file):
    with contextlib.suppress(qw.QuetError):
        chance.choice([hands.game.undo, hands.game.redo])()


def _save(hands, chance, file):
    game = hands.game
    qw.save(game, file)
    back = qw.load(file)
    assert back.record == game.record
    assert (repr(back), list(map(str, back.history))) == (repr(game), list(map(str, game.history)))


ACTIONS = {_use: 62, _type: 8, _garble: 10, _stale: 4, _edit: 5, _undo: 7, _save: 4}


def soak(actions, seed, file, games=(*GAMES, *SHAPED), each=100):
    """Returns how many of each action were made, and how many changed a game."""
    chance, made = random.Random(seed), Counter()
    for i in range(actions):
        if i % each == 0:
            feedback = chance.choice(["live", "on request", "strict"])
            with may_warn():
                game = games[i // each % len(games)]()
            looks = {"projector": chance.random() < 0.3, "practice": chance.random() < 0.4}
            hands = Hands(game, feedback=feedback, **looks)
        (action,) = chance.choices(list(ACTIONS), list(ACTIONS.values()))
        before = game.position
        with may_warn():
            action(hands, chance, file)
        assert game.position == replayed(game)
        assert hands.view["status"].endswith((".", "!", "?"))
        made.update([action.__name__[1:], *["changes"] * (game.position != before)])
    return made
