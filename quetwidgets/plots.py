"""Figures, drawn with matplotlib in your own style.

Each function draws on the axes `ax`, or on new ones, and returns them.

>>> import quetwidgets as qw
>>> ax = qw.plots.values("m^2", 5)
>>> ax.set_title("Squares mod 5", loc="left").get_text()
'Squares mod 5'
"""

from itertools import product
from math import log10
from typing import TYPE_CHECKING, Any

from quetwidgets.alterations.board.scene import moves_played, paths_scene
from quetwidgets.alterations.game import Alterations
from quetwidgets.arithmetic.integers import whole
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.givens import GivenScores
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.core.grid import check_size, squares
from quetwidgets.drawing.scene import Scene
from quetwidgets.drawing.theme import accent, palette
from quetwidgets.errors import InputError
from quetwidgets.files.pictures import need_matplotlib, scene_of
from quetwidgets.laboratory import heat, orbits, starts
from quetwidgets.laboratory.surveys import Survey
from quetwidgets.players.standings import Tournament
from quetwidgets.rules.report import survey
from quetwidgets.rules.rule import as_rule
from quetwidgets.words import listing, quote, superscript

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "board",
    "dynamics",
    "givens",
    "paths",
    "rules",
    "sizes",
    "standings",
    "touching",
    "values",
    "winners",
]

__dir__ = __all__.copy

_COLORS = palette("light")
_MOST_TICKS = 36


def _axes(ax: "Axes | None", width: float, height: float) -> "Axes":
    need_matplotlib("A plot")
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(figsize=(width, height), layout="compressed")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _expect(thing: object, due: str, *kinds: type) -> None:
    if not isinstance(thing, kinds):
        raise InputError(f"This plot takes {due}, not {quote(thing)}.")


def _title(ax: "Axes", text: str) -> None:
    from quetwidgets.drawing.figure import plain

    options = plain(text if len(text) <= 70 else text[:69] + "…")
    ax.set_title(options.pop("s"), loc="left", **options)


def _paint(scene: Scene, ax: "Axes | None", theme: str) -> "Axes":
    ax = _axes(ax, scene.width / 96, scene.height / 96)
    from quetwidgets.drawing.figure import paint

    paint(scene, ax, theme)
    return ax


def board(
    game: Any, ax: "Axes | None" = None, *, words: bool = True, theme: str = "light"
) -> "Axes":
    """Draw any game as it stands, or a board with its colors, notes and arrows.

        game   a game or a `Board`; what a board hides is left out
        ax     the axes to draw on; None makes new ones
        words  False leaves out the title, the caption and the list of rules
        theme  "light", "dark" or "print"

    The axes count columns across and rows down, so the middle of B3 is at x = 3, y = 2. On a ring
    or a folded strip, the first square is at (1, 1), and a square's side is 1.

    >>> import quetwidgets as qw
    >>> ax = qw.plots.board(qw.Arrangement.sample(), words=False)
    >>> line = ax.plot([1, 3], [1, 2])  # from A1 to B3
    >>> bool(ax.yaxis_inverted())
    True
    """
    return _paint(scene_of(game, words), ax, theme)


def paths(game: Alterations, ax: "Axes | None" = None, *, theme: str = "light") -> "Axes":
    """Draw both players' paths on the torus, with the squares numbered in the order of writing.

    `game` is an `Alterations`, `ax` the axes to draw on, and `theme` "light", "dark" or "print".

    >>> import quetwidgets as qw
    >>> g = qw.Alterations.preset("tiny", seed=1)
    >>> g.play(g.moves()[0])
    >>> type(qw.plots.paths(g)).__name__
    'Axes'
    """
    _expect(game, "an Alterations", Alterations)
    return _paint(paths_scene(game.position, moves_played(game)), ax, theme)


def _matrix(ax: "Axes", rows: list[list[int]], colors: dict[int, tuple[str, str]]) -> None:
    """Draw small integers as colored tiles, with a legend. `colors` gives each color and name."""
    from matplotlib.colors import to_rgb
    from matplotlib.patches import Patch

    top = len(rows)
    tiles = [[to_rgb(colors[entry][0]) for entry in row] for row in rows]
    extent = (0.5, top + 0.5, top + 0.5, 0.5)
    ax.imshow(tiles, extent=extent, origin="upper", aspect="equal", interpolation="nearest")
    ax.grid(False)  # A style's own grid would cross out the tiles.
    if top <= _MOST_TICKS:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_ticks(range(1, top + 1))
            axis.set_ticks([k + 0.5 for k in range(top + 1)], minor=True)
        ax.grid(which="minor", color="white", linewidth=1.5)
    ax.tick_params(which="both", length=0, labelsize=9 if top <= 16 else 6.5)
    ax.spines[:].set_visible(False)
    present = {entry for row in rows for entry in row}
    keys = [Patch(color=c, label=name) for k, (c, name) in colors.items() if name and k in present]
    ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False)


def touching(game: Arrangement | Puzzle | Arranging, ax: "Axes | None" = None) -> "Axes":
    """Draw a table of which numbers may touch which: both their rules have to agree.

    `game` is an `Arrangement`, a `Puzzle` or an `Arranging`, and `ax` the axes to draw on.

    >>> import quetwidgets as qw
    >>> ax = qw.plots.touching(qw.Puzzle(2, qw.pairwise("a + b is prime")))
    >>> [text.get_text() for text in ax.get_legend().texts]
    ['may touch', 'may not']
    """
    _expect(game, "an Arrangement, a Puzzle or an Arranging", Arrangement, Puzzle, Arranging)
    rules, numbers = game.position.rules, range(1, game.shape.top + 1)

    def accepts(k: int, m: int) -> int:
        rule = rules[k - 1]
        value = None if rule is None or rule.reads_board else rule.test(m).value
        return 1 if value is None else 2 * int(value)

    rows = [[0 if j == k else min(accepts(j, k), accepts(k, j)) for k in numbers] for j in numbers]
    ax = _axes(ax, 7.2, 5)
    colors = {2: (_COLORS["one"], "may touch"), 1: ("#9dbce8", "depends on the board")}
    if not all(rules):
        colors[1] = colors[1][0], "no rule yet, or\ndepends on the board"
    _matrix(ax, rows, colors | {0: (_COLORS["card"], "may not")})
    _title(ax, "Which numbers may touch")
    return ax


def givens(scores: GivenScores | Arrangement | Puzzle, ax: "Axes | None" = None) -> "Axes":
    """Draw the best score that can be reached with each number given on each square.

    `scores` is the result of `puzzle.rate_givens()`, or a `Puzzle` or an `Arrangement`, which is
    then rated. `ax` is the axes to draw on.

    >>> import quetwidgets as qw
    >>> puzzle = qw.Puzzle(2, qw.pairwise("a + b is prime"))
    >>> qw.plots.givens(puzzle.rate_givens()).get_title("left")
    'The best score for each given'
    """
    _expect(scores, "the result of rate_givens(), or a Puzzle", GivenScores, Arrangement, Puzzle)
    scores = scores.puzzle() if isinstance(scores, Arrangement) else scores
    scores = scores.rate_givens() if isinstance(scores, Puzzle) else scores
    ax, names = _axes(ax, 6.6, 5), scores.shape.squares
    from matplotlib import colormaps
    from matplotlib.colors import to_hex

    rows = [[scores[square, k] for k in range(1, len(names) + 1)] for square in names]
    levels = sorted(set(scores.values()), reverse=True)
    shades = (
        to_hex(colormaps["Blues"](0.12 + 0.8 * i / max(1, len(levels) - 1)))
        for i in range(len(levels))
    )
    least = "" if scores.proved else "at least "
    _matrix(ax, rows, {s: (shade, f"{least}{s}") for s, shade in zip(levels, shades, strict=True)})
    every = 1 if len(names) <= _MOST_TICKS else max(scores.shape.columns, 4)
    ax.set_yticks(range(1, len(names) + 1, every), names[::every])
    ax.set(xlabel="given number", ylabel="on square")
    _title(ax, "The best score for each given")
    return ax


def sizes(game: Alterations, ax: "Axes | None" = None) -> "Axes":
    """Draw how large each player's integer was after each move. Past 200 the scale is logarithmic.

    `game` is an `Alterations`, and `ax` the axes to draw on.

    >>> import quetwidgets as qw
    >>> g = qw.Alterations.preset("tiny", seed=1)
    >>> g.play(g.moves()[0])
    >>> [line.get_label() for line in qw.plots.sizes(g).lines]
    ['player 1', 'player 2']
    """
    _expect(game, "an Alterations", Alterations)
    ax = _axes(ax, 6.4, 3.6)
    from matplotlib.ticker import MaxNLocator

    moves = moves_played(game)
    pawns = (moves[0][0] if moves else game.position).pawns
    series = {
        player: {0: abs(pawn.integer)}
        | {i: abs(move.value) for i, (at, move) in enumerate(moves, 1) if at.turn == player}
        for player, pawn in enumerate(pawns, 1)
    }
    # Powers of ten, since the integers themselves may be past any float.
    is_wide = any(m > 200 for found in series.values() for m in found.values())
    for player, found in series.items():
        heights = [log10(m) if is_wide else m for m in found.values()]
        style = {"marker": "oD"[player - 1], "color": _COLORS[accent(player)]}
        ax.plot(list(found), heights, label=f"player {player}", **style)  # type: ignore[arg-type]
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    if is_wide:
        ax.yaxis.set_major_formatter(lambda power, _: "10" + superscript(round(power)))
    ax.set(xlabel="move", ylabel="size of the integer, |m|")
    if series:
        ax.legend(frameon=False)
    _title(ax, "The integers that the players carried")
    return ax


def values(rule: Any, n: int, ax: "Axes | None" = None, *, top: int = 60) -> "Axes":
    """Draw how far an alteration moves each integer on a torus: the size of its value, mod n.

        rule  a function, a formula or a named alteration that does not read the board
        n     the size of the torus
        ax    the axes to draw on; None makes new ones
        top   the integers run from 1 to this, which is at most 10,000

    >>> import quetwidgets as qw
    >>> qw.plots.values(qw.alter.phi, 6, top=30).get_ylabel()
    '|value| mod 6'
    """
    n, rule, top = check_size(n), as_rule(rule, "alterations"), whole(top, "top", 1, 10_000)
    if rule.reads_board:
        raise InputError(f"{rule.wants} reads the board, so it has no values of its own to plot.")
    answers = survey(lambda m: rule.alter(m, brief=True), range(1, top + 1))
    points = {(m, abs(v) % n) for m, answer in answers.items() for v in answer.value or ()}
    ax = _axes(ax, 7.2, 1.8 + 0.2 * n)
    for stuck, marker, color in [(False, "o", "one"), (True, "x", "bad")]:
        chosen = sorted(point for point in points if (point[1] == 0) == stuck)
        xs, ys = [m for m, _ in chosen], [residue for _, residue in chosen]
        ax.plot(xs, ys, marker, color=_COLORS[color], markersize=5)
    ax.set_yticks(range(n), ["0: no move", *map(str, range(1, n))])
    ax.set(xlabel="m", ylabel=f"|value| mod {n}", xlim=(0, top + 1), ylim=(-0.5, n - 0.5))
    ax.grid(axis="y", color=_COLORS["shade"])
    _title(ax, rule.label)
    return ax


def dynamics(rule: Any, n: Any = None, ax: "Axes | None" = None) -> "Axes":
    """Draw where an alteration takes each remainder mod n, as arrows on a clock.

    `rule` is a function, a formula or a named alteration, and `n` the modulus. Or give the result
    of `qw.dynamics`, and no `n`. `ax` is the axes to draw on.

    >>> import quetwidgets as qw
    >>> qw.plots.dynamics("m^2", 7).get_title("left")
    'm^2, mod 7'
    """
    graph = rule if isinstance(rule, orbits.Dynamics) and n is None else orbits.dynamics(rule, n)
    ax, n = _axes(ax, 6.8, 5.2), len(graph)
    from quetwidgets.laboratory.clock import draw_clock

    draw_clock(graph, ax)
    title = f"{graph.label}, mod {n}"
    _title(ax, f"{title}, for m from 1 to {n}" if graph.caveat else title)
    return ax


def winners(result: starts.Winners | Alterations, ax: "Axes | None" = None) -> "Axes":
    """Draw who wins from each start: a block for each two squares, a tile for each two integers.

    `result` comes from `qw.winners`, or is an `Alterations`, whose starts are then all solved.
    `ax` is the axes to draw on.

    >>> import quetwidgets as qw
    >>> g = qw.Alterations(["m + 1"] * 2, ["m + 3"] * 2)
    >>> qw.plots.winners(qw.winners(g, progress=False)).get_title("left")
    'Who wins from each start, with best play'
    """
    _expect(result, "the result of qw.winners, or an Alterations", starts.Winners, Alterations)
    result = starts.winners(result) if isinstance(result, Alterations) else result
    n, names = result.n, squares(result.n)
    places = {pawn: i for i, pawn in enumerate(product(map(str, names), range(1, n + 1)))}
    rows = [[-1] * n**3 for _ in places]
    for row in result:
        fate = 3 if row.winner == 2 and not row.openings else row.winner or 0
        rows[places[row[:2]]][places[row[2:4]]] = fate
    ax = _axes(ax, 8, 5.8)
    colors = {
        1: (_COLORS["one"], "first mover wins"),
        2: ("#f2b077", "second mover wins"),
        3: (_COLORS["two-tint"], "first mover is\nstuck at once"),
        0: ("#a9aeb8", "not proved"),
        -1: ("white", ""),
    }
    _matrix(ax, rows, colors)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks([n * i + (n + 1) / 2 for i in range(n * n)], names)
        axis.set_ticks([n * i + 0.5 for i in range(n * n + 1)], minor=True)
    ax.grid(which="minor", color="white", linewidth=2 if n < 5 else 1)
    ax.tick_params(labelsize=9 if n < 5 else 6.5)
    ax.set_ylabel(f"first mover's square, and integer from 1 to {n}")
    ax.set_xlabel(f"second mover's square, and integer from 1 to {n}")
    _title(ax, "Who wins from each start, with best play")
    return ax


def rules(result: Survey, what: str = "chosen", ax: "Axes | None" = None) -> "Axes":
    """Draw how much each rule of a surveyed game matters, as a heat map on the torus.

    `result` comes from `qw.survey`, and `ax` is the axes to draw on. `what` is one of:

        "offered"  how often the rule gave a move
        "chosen"   how often it was played
        "only"     how often it was the only way to win
        "loss"     the wins that are lost without it

    >>> import quetwidgets as qw
    >>> result = qw.survey(qw.Alterations.preset("tiny"), deals=2, progress=False)
    >>> qw.plots.rules(result, "offered").get_title("left")
    'How often each rule gave a move'
    """
    _expect(result, "the result of qw.survey", Survey)
    if not isinstance(what, str) or what not in heat.MEANINGS:
        names = listing(map(repr, heat.MEANINGS), "or")
        raise InputError(f"This plot shows {names}, not {quote(what)}.")
    side = max(5, 0.15 * len(result.rules))
    heat.draw_heat(result.rules, what, ax := _axes(ax, side + 2.2, side))
    _title(ax, heat.MEANINGS[what])
    return ax


def standings(result: Tournament | Survey, ax: "Axes | None" = None) -> "Axes":
    """Draw the players' win rates, with their 95% confidence intervals.

    `result` comes from `qw.tournament` or `qw.survey`, and `ax` is the axes to draw on.

    >>> import quetwidgets as qw
    >>> players, g = [qw.random_player, qw.Computer("easy")], qw.Alterations.preset("tiny")
    >>> qw.plots.standings(qw.tournament(players, g, 2, progress=False)).get_xlabel()
    'games won'
    """
    _expect(result, "the result of a tournament or a survey", Tournament, Survey)
    rows = result.standings
    ax = _axes(ax, 6.4, 1.3 + 0.5 * len(rows))
    from matplotlib.ticker import PercentFormatter

    from quetwidgets.drawing.figure import plain

    ax.axvline(0.5, color=_COLORS["line"], linestyle="--")
    for y, row in enumerate(rows):
        ax.plot([row.low, row.high], [y, y], "|-", color=_COLORS["one"])
        ax.plot([row.rate], [y], "o", color=_COLORS["one"], clip_on=False)
    names = [plain(f"{row.name} ({row.wins}/{row.games})") for row in rows]
    ax.set_yticks(range(len(rows)), [name.pop("s") for name in names])
    for label, options in zip(ax.get_yticklabels(), names, strict=True):
        label.set(**options)
    ax.set(xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5), xlabel="games won")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    _title(ax, "Win rates, with 95% intervals")
    return ax
