"""The scene of a position on the torus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from quetwidgets.alterations.advice import Ratings
from quetwidgets.alterations.board.margins import headings, margins
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import LINES, Line, Move, Position
from quetwidgets.core.grid import DIRECTIONS, Direction, check_square, index_of, squares
from quetwidgets.drawing.scene import (
    Box,
    Lattice,
    Path,
    Point,
    Scene,
    Shape,
    Spot,
    Text,
    measure,
    moved,
)
from quetwidgets.drawing.theme import accent
from quetwidgets.words import digit_count, shorten, show

_RESULTS = {
    True: ("winning", "wins", "wins"),
    False: ("losing", "loses", "loses"),
    None: ("coordinate", "?", "not settled"),
}


def _integer(grid: Lattice, key: str, role: str, square: int, m: int, room: float) -> list[Shape]:
    """An integer on its square. A long one is shortened, with its length and its residue."""
    (x, y), text = grid.center(square), shorten(m, 7)
    size = min(24, room / measure(text))
    number = Text(key, role, x, y, text, size)
    if len(text) > 5:
        brief = f"{text[: 1 + (m < 0)]}…{text[-2 + (m < 0) :]}"
        number = number._replace(cramped=(1.2 * size, brief))
    if "…" not in text:
        return [number]
    length, small = f"{digit_count(m):,} digits", "carried" if role == "carried" else "aside"
    notes = [
        Text(f"{key}:length", small, x, y - 12, length, min(9, 0.85 * room / measure(length))),
        Text(f"{key}:residue", small, x, y + 12, f"{abs(m) % grid.n} mod {grid.n}", room / 6),
    ]
    return [number, *(note._replace(cramped=(11, "")) for note in notes)]


def token(key: str, role: str, player: int, center: Point, radius: float) -> Shape:
    """A player's piece: a circle for player 1, and a diamond for player 2."""
    x, y = center
    if player == 1:
        return Box(key, role, x - radius, y - radius, 2 * radius, 2 * radius, radius)
    far, tip = radius * 1.12, radius * 0.09
    corners = [(-tip, -far), (tip, -far), (far, -tip), (far, tip)]
    corners += [(-a, -b) for a, b in corners]
    return Path(key, role, tuple((x + a, y + b) for a, b in corners), closed=True)


def journey(
    grid: Lattice, key: str, player: int, here: int, there: int, direction: Direction, clear: float
) -> list[Shape]:
    """An arrow between two squares, leaving by one edge and coming back by the other if need be."""
    (x0, y0), (x1, y1), (dy, dx) = grid.center(here), grid.center(there), DIRECTIONS[direction]
    start, tip = (x0 + dx * clear, y0 + dy * clear), (x1 - dx * clear, y1 - dy * clear)
    end = (tip[0] - dx * 9, tip[1] - dy * 9)
    legs = [(start, end)]
    if (x1 - x0) * dx + (y1 - y0) * dy < 0:
        reach = grid.width / 2 + 4
        x, y = (grid.left + grid.width / 2, y0) if dx else (x0, grid.top + grid.height / 2)
        legs = [(start, (x + dx * reach, y + dy * reach)), ((x - dx * reach, y - dy * reach), end)]
    head = ((end[0] - dy * 6, end[1] - dx * 6), tip, (end[0] + dy * 6, end[1] + dx * 6))
    color = accent(player)
    shapes = [Path(f"{key}:{i}", f"{color}-path", leg) for i, leg in enumerate(legs)]
    return [*shapes, Path(f"{key}:head", color, head, closed=True)]


def way(position: Position, move: Move) -> Direction:
    return position.destinations(move.value)[check_square(move.to, position.n)]


def leap(position: Position, move: Move, grid: Lattice) -> list[Shape]:
    """A move's arrow. Over other squares it runs to one side, clear of their numbers."""
    n, here, direction = position.n, position.mover_site.square, way(position, move)
    is_far = abs(move.value) % n > 1
    there, (dy, dx) = index_of(move.to, n), DIRECTIONS[direction]
    arrow = journey(grid, "path", position.turn, here, there, direction, 12 if is_far else 21)
    return moved(arrow, "", 22 * abs(dy), 22 * abs(dx)) if is_far else arrow


def _preview(position: Position, grid: Lattice, moves: Sequence[Move]) -> Iterator[Shape]:
    here, color = position.mover_site.square, accent(position.turn)
    yield grid.box("left", f"{color}-tint", here, 1)
    if len({move.value for move in moves}) == 1:
        yield from _integer(grid, "written", f"{color}-bold", here, moves[0].value, 44)
    else:
        values = sorted({move.value for move in moves})
        text = " or ".join(shorten(m, 5) for m in values) if len(values) == 2 else "you choose"
        size = min(15, 44 / measure(text))
        yield Text(
            "written", f"{color}-bold", *grid.center(here), text, size, cramped=(1.4 * size, "?")
        )
    yield from leap(position, moves[0], grid)


def _target(
    position: Position, grid: Lattice, moves: Sequence[Move], wins: Mapping[Move, bool | None]
) -> tuple[list[Shape], str]:
    """The mark on a square that these moves reach, and its spoken label."""
    square, color = index_of(moves[0].to, grid.n), accent(position.turn)
    x, y = grid.center(square)
    names = [position.line_name(line) for line in LINES if any(m.rule == line for m in moves)]
    said = f"open by {' or '.join(names)}"
    shapes = [token(f"target{square}", f"{color}-target", position.turn, (x, y), 24)]
    text = names[0].replace("column", "col") if len(names) == 1 else "both"
    if not any(move in wins for move in moves):
        label = Text(f"by{square}", f"{color}-bold", x, y, text, 11.5)
        return [*shapes, label._replace(cramped=(15, text.split()[0]))], said
    results = {wins.get(move) for move in moves}
    role, word, spoken = _RESULTS[True if True in results else None if None in results else False]
    return [*shapes, Text(f"result{square}", role, x, y, word, 13)], f"{said}, {spoken}"


def torus_scene(
    position: Position,
    moves: Sequence[Move] = (),
    wins: Mapping[Move, bool | None] | None = None,
    selected: tuple[Line, int] | None = None,
    looks: Sequence[int] = (),
) -> Scene:
    """The position, with the destinations of these moves marked and one rule perhaps selected."""
    n, layout = position.n, margins(position)
    grid = layout.grid
    lit = [selected] if selected else []
    if position.started and not selected:
        lit = list(zip(LINES, divmod(position.mover_site.square, n), strict=True))
    margin, rules = headings(position, layout, lit)
    shapes: list[Shape] = [grid.paper(), *margin]
    written = [(square, m) for square, m in enumerate(position.cells) if m is not None]
    shapes += [grid.box(f"tile{square}", "shaded", square) for square, _ in written]
    shapes += [*grid.lines("open-frame"), *grid.coordinates(13 if n <= 8 else 18, 15)]
    shapes += [grid.box(f"look{square}", "look", square, 3, 7) for square in looks]
    said, previews = {}, {}
    for square, m in written:
        player, (x, y) = position.writers[square], grid.center(square)
        shapes += _integer(grid, f"integer{square}", accent(player), square, m, 54)
        shapes.append(token(f"writer{square}", accent(player), player, (x - 24, y - 24), 3.2))
        said[square] = f"{show(m)}, written by player {player}"
    for to in dict.fromkeys(move.to for move in moves):
        square, reaching = index_of(to, n), [move for move in moves if move.to == to]
        marks, said[square] = _target(position, grid, reaching, wins or {})
        shapes += marks
        previews[square] = tuple(_preview(position, grid, reaching))
    for player, pawn in enumerate(position.pawns, 1):
        square = index_of(pawn.square, n)
        shapes.append(token(f"pawn{player}", accent(player), player, grid.center(square), 27.5))
        shapes += _integer(grid, f"carried{player}", "carried", square, pawn.integer, 43)
        said[square] = f"player {player}, carrying {show(pawn.integer)}"
    mover = position.mover_site.square if position.started else None
    spots = []
    for s, name in enumerate(squares(n)):
        box, label = grid.box("", "", s), f"{name}: {said.get(s, 'empty')}"
        spot = Spot(name, box, label, previews.get(s, ()), s not in said, home=s == mover)
        spots.append(spot._replace(number=position.cells[s]))
    width, height = layout.width, grid.top + grid.height + 8
    label = f"Torus, {n} by {n}: the edges wrap around"
    return Scene(width, height, label, tuple(shapes), tuple(spots), tuple(rules))


def turn_scene(before: Position, move: Move, after: Position, wins: Ratings) -> Scene:
    """A move that has been made, among the squares that it might have gone to."""
    used = move.rule, divmod(before.mover_site.square, before.n)[LINES.index(move.rule)]
    scene, grid = torus_scene(replace(after, turn=before.turn), selected=used), margins(after).grid
    shapes, spots = list(scene.shapes), list(scene.squares)
    for to in dict.fromkeys(other.to for other in wins if other.to != move.to):
        marks, said = _target(before, grid, [other for other in wins if other.to == to], wins)
        square = index_of(to, grid.n)
        spots[square] = spots[square]._replace(label=f"{to}: was {said}", empty=False)
        shapes += marks
    return replace(scene, shapes=(*shapes, *leap(before, move, grid)), squares=tuple(spots))


def moves_played(game: Alterations) -> list[tuple[Position, Move]]:
    """Each move of the history, with the position that it was made from."""
    steps = zip(game.positions, game.history, strict=False)
    return [(before, step) for before, step in steps if isinstance(step, Move)]


def paths_scene(position: Position, played: Sequence[tuple[Position, Move]]) -> Scene:
    """Draw each player's path on a torus of its own, since two on one would tangle."""
    n, grid = position.n, Lattice(position.n, 30, 60)
    shapes: list[Shape] = []
    for player in (1, 2):
        color = accent(player)
        name = Text("name", f"{color}-bold", grid.left, 20, f"Player {player}", 17, "start")
        tiles = [grid.box(f"tile{s}", "shaded", s) for s, w in enumerate(position.writers) if w]
        own = [(before, move) for before, move in played if before.turn == player]
        arrows, stops = [], []
        for turn, (before, move) in enumerate(own, 1):
            here, there = before.mover_site.square, index_of(move.to, n)
            # Each arrow keeps to a lane of its own, so that two along one line both show.
            lane = (turn % 3 - 1) * 7
            arrow = journey(grid, f"path{turn}", player, here, there, way(before, move), 15)
            is_level = here // n == there // n
            arrows += moved(arrow, "", 0 if is_level else lane, lane if is_level else 0)
            stops.append(token(f"stop{turn}", f"{color}-stop", player, grid.center(here), 14))
            stops.append(Text(f"turn{turn}", f"{color}-bold", *grid.center(here), str(turn), 14))
        if position.pawns:
            end = grid.center(index_of(position.pawns[player - 1].square, n))
            stops.append(token("end", color, player, end, 16))
            stops.append(Text("last", "carried", *end, "end", 11))
        board = [grid.paper(), *tiles, *grid.lines("open-frame"), *grid.coordinates(13, 16)]
        shapes += moved([name, *board, *arrows, *stops], color, (player - 1) * (grid.width + 50), 0)
    label = "The path of each player on the torus"
    return Scene(2 * grid.width + 92, grid.top + grid.height + 12, label, tuple(shapes))
