"""The sheet of an ending, its key, and the words that its page shares."""

from collections.abc import Iterator, Sequence

from quetwidgets.alterations.board.scene import torus_scene
from quetwidgets.alterations.endings import Node
from quetwidgets.alterations.position import LINES, Line, Move, Position
from quetwidgets.alterations.slips import Evaluation, Landing
from quetwidgets.classroom.tasks.print_page import MARGIN, Area, PrintPage
from quetwidgets.classroom.tasks.torus_scheme import stated
from quetwidgets.drawing.labels import Label, label_of
from quetwidgets.drawing.scene import Box, Path
from quetwidgets.rules.rule import Rule
from quetwidgets.words import capital, show

HOW_TO_PLAY = (
    "You are the circle, and can force a win in {length} moves. In a move, put the number m that "
    "you carry through the rule of your row or of your column. Write the value on your square, and "
    "carry it that many squares up, down, left or right, ignoring any minus sign. The edges wrap "
    "round. You must land on an empty square, and whoever can't has lost."
)
REPLIES = (
    "The diamond's replies are set: it goes to the first square that it can reach, in the order "
    "A1, A2, …, B1, B2, …, by the smallest value that gets there."
)
_PIECES = ("Circle", "Diamond")
# Their formulas say it all.
_PLAIN = {"plus", "times", "linear", "subtract_from", "power"}


def definition(rule: Rule) -> str:
    """What its heading does not say."""
    if rule.recipe and rule.recipe[0].removeprefix("alter.") in _PLAIN:
        return ""
    formula = f"It gives {rule.body.meaning.text}." if rule.body.meaning and not rule.latex else ""
    return getattr(rule, "definition", formula)


def glossary(position: Position) -> dict[Label, str]:
    rules = (rule for rule in position.rows + position.columns if rule)
    return {label_of(r)._replace(text=r.caption): definition(r) for r in rules if definition(r)}


def draw(page: PrintPage, top: float, start: Node) -> None:
    position, length, begun = start.position, start.left, len(page.shapes)
    scene, terms = torus_scene(position), glossary(position)
    words = [HOW_TO_PLAY.format(length=length), f"{REPLIES} {stated(length)}"]
    scales = [(400, 12, 32), (360, 11.5, 29), (330, 11, 26), (290, 10, 23), (260, 9.5, 21)]
    for height, size, step in scales:
        del page.shapes[begun:]
        y = page.paragraphs(MARGIN, top - 4, words, size)
        width = min(page.inner, scene.width * height / scene.height)
        y = page.picture(scene, MARGIN + (page.inner - width) / 2, y, width)
        y = _table(page, y + 10, start, step)
        if page.glossary("What the rules mean", terms, y + 2 if terms else y, size) <= page.bottom:
            break


def _table(page: PrintPage, top: float, start: Node, step: float) -> float:
    """A row for each move, and a last one to show that the diamond is stuck."""
    n, pawns = start.position.n, start.position.pawns
    shares = {"": 13, "On": 7, "Carries": 10, "Rule": 15, "Working": 25, "Value": 9}
    shares |= {f"Mod {n}": 9, "Lands on": 12}
    edges = [MARGIN + page.inner * sum([*shares.values()][:i]) / 100 for i in range(len(shares))]
    rows, y = 2 * start.left, top + 22
    page.shapes.append(Box("head", "shaded", MARGIN, top, page.inner, 22))
    page.stroke("line", MARGIN, page.right, top)
    for x, heading in zip(edges, shares, strict=True):
        page.text("title", x + 7, top + 11, heading, 11)
    for row in range(rows):
        middle, pawn = y + (row + 0.5) * step, pawns[row % 2]
        known = [_PIECES[row % 2], *([pawn.square, show(pawn.integer)] if row < 2 else [])]
        for x, text in zip(edges, known, strict=False):
            page.text("words" if row % 2 else "title", x + 7, middle, text, 11.5)
        page.stroke("line", MARGIN, page.right, y + (row + 1) * step)
    page.text("aside", edges[3] + 7, middle, "both", 11.5)
    page.text("aside", edges[-1] + 7, middle, "nowhere", 11.5)
    for x in (*edges, page.right):
        page.shapes.append(Path(f"edge{x}", "line", ((x, top), (x, y + rows * step))))
    return y + rows * step


def told(before: Position, move: Move) -> str:
    """A move with its working."""
    evaluation, remainder = Evaluation(before, move.rule), Landing(before, move.value).remainder
    said = f"By {evaluation.option.name}: {evaluation.whole}"
    if len(evaluation.option.values) > 1:
        said += f" It takes {show(move.value)}."
    if remainder:
        said += f" {remainder}."
    return f"{said} It goes to {move.to}."


def stuck(position: Position) -> Iterator[str]:
    """Why neither rule gives a move."""
    for line in LINES:
        evaluation = Evaluation(position, line)
        landings = (Landing(position, value).whole for value in evaluation.option.values)
        yield " ".join([f"{capital(evaluation.option.name)}: {evaluation.whole}", *landings])


def _plies(start: Node, line: Sequence[Move]) -> tuple[list[tuple[Position, Move]], Position]:
    plies, now = [], start
    for move in line:
        plies.append((now.position, move))
        now = now.onward[move]
        plies += [now.reply] if now.reply else []
    return plies, now.position


def _key_rows(start: Node, line: Sequence[Move]) -> Iterator[tuple[str, ...]]:
    (plies, end), n = _plies(start, line), start.position.n

    def row(at: Position, rule: Line, values: Sequence[int], to: str) -> tuple[str, ...]:
        written, left = "/".join(map(show, values)), "/".join(str(abs(m) % n) for m in values)
        square, m = at.mover
        return _PIECES[at.turn - 1], square, show(m), at.line_name(rule), written, left, to

    yield "", "On", "m", "Rule", "Value", f"Mod {n}", "Lands on"
    yield from (row(before, move.rule, [move.value], move.to) for before, move in plies)
    yield from (row(end, option.rule, option.values, "nowhere") for option in end.options())


def draw_key(page: PrintPage, area: Area, start: Node, line: Sequence[Move]) -> None:
    edges = (13, 67, 92, 122, 180, 226, 272)
    for i, cells in enumerate(_key_rows(start, line)):
        role = "aside" if not i else "title" if cells[0] == _PIECES[0] else "words"
        for x, text in zip(edges, cells, strict=True):
            page.text(role, area.x + x, area.y + 10 + 15 * i, text, 9.5)


def key_text(start: Node, line: Sequence[Move]) -> str:
    plies, end = _plies(start, line)
    moves = (f"{_PIECES[p.turn - 1]}, on {p.mover.square}. {told(p, move)}" for p, move in plies)
    return "\n".join([*moves, f"The diamond is stuck on {end.mover.square}.", *stuck(end)])
