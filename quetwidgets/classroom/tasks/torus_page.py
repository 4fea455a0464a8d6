"""The page of an ending: every position that play can reach, with the help that each slip earns.

js/tasks/ending.ts only walks this tree.
"""

from dataclasses import replace

from quetwidgets.alterations.board.cards import card
from quetwidgets.alterations.board.margins import margins
from quetwidgets.alterations.board.scene import leap, torus_scene
from quetwidgets.alterations.board.stills import TITLE
from quetwidgets.alterations.endings import Node
from quetwidgets.alterations.position import LINES, Move, Position
from quetwidgets.alterations.slips import Evaluation, Landing
from quetwidgets.arranging.board.page import glossary_sections
from quetwidgets.boards.parts import Screen, item, section
from quetwidgets.classroom.tasks import torus_sheet
from quetwidgets.classroom.tasks.pages import marks_section, task_data
from quetwidgets.classroom.tasks.torus_scheme import LATER_WIN, WIN, Slip, stated
from quetwidgets.core.grid import squares
from quetwidgets.core.stored import Json
from quetwidgets.web.pages import html_page
from quetwidgets.words import counted, show

_TAKEN = "That is the right distance, but {} is not empty. Is any way open?"
HOME = "You stand there now. Count from it, and click where you land."
WORDS = {
    "choose": "choose the rule of your row or your column.",
    "value": "work out what the rule gives, and type it.",
    "square": "go {far} in a straight line. Click where you land.",
    "first rule": "First choose a rule: click the card of your row or your column.",
    "first value": "First type the value, and press Enter.",
    "integer": "Type one integer, such as 12 or −5.",
    "not": "Not {answer}.",
    "yes": "Yes, {answer}.",
    "dead": "Yes. {whole} Try another way.",
    "where": "Where does {value} take you?",
    "blocked": "It reaches no open square",
    "spent": "no move",
    "again": "Start again",
    "sure": "Start again, and give up the points of these moves?",
    "stake": "You now have {points} of {best}. You can earn those of each move again, and "
    f"{LATER_WIN} for a win.",
    "keep": "Keep my points",
    "points": "Points so far: {points} of {best}.",
}


class _Tree:
    def __init__(self, start: Node, practice: bool) -> None:
        self.nodes, self.practice = list(start.walk()), practice
        self._places = {id(node): place for place, node in enumerate(self.nodes)}
        self.sayings: dict[str, int] = {}

    def _said(self, text: str) -> int:
        """Most nudges come up again and again, so each is stored once."""
        return self.sayings.setdefault(text, len(self.sayings))

    def turn(self, now: Node) -> Json | None:
        if not now.onward:
            return None
        heading = f"You carry {show(now.position.mover.integer)}"
        return {
            "heading": heading,
            "on": now.position.mover.square,
            "rules": [self._rule(now, Evaluation(now.position, line)) for line in LINES],
        }

    def _rule(self, now: Node, evaluation: Evaluation) -> Json:
        option = evaluation.option
        detail = torus_sheet.definition(evaluation.rule) if self.practice else evaluation.whole
        return {
            "card": card(evaluation, False) | ({"detail": detail} if detail else {}),
            "question": evaluation.question,
            "nudges": {str(wrong): self._said(said) for wrong, said in evaluation.nudges.items()},
            "help": [*map(self._said, (evaluation.reminder, evaluation.part, evaluation.whole))],
            "slip": Slip[option.rule.upper()],
            "landings": [self._landing(now, evaluation, value) for value in option.values],
        }

    def _landing(self, now: Node, evaluation: Evaluation, value: int) -> Json:
        position, landing = now.position, Landing(now.position, value)

        def answer(square: str) -> tuple[str, int]:
            if square in landing.open:
                move = Move(evaluation.option.rule, value, square)
                return "open", self._places[id(now.onward[move])]
            # The keys start from here, so a stray Enter must cost nothing.
            if square == position.mover.square:
                return "taken", self._said(HOME)
            if landing.is_counted_right(square):
                return "taken", self._said(_TAKEN.format(square))
            return "wrong", self._said(landing.nudge(square))

        return {
            "value": value,
            "squares": [*map(answer, squares(position.n))],
            "help": [*map(self._said, (landing.nudge(None), landing.part, landing.whole))],
        }


def screen_of(now: Node, length: int) -> Screen:
    position, scene, sections = now.position, torus_scene(now.position), []
    if now.reply:
        scene = replace(scene, shapes=(*scene.shapes, *leap(*now.reply, margins(position).grid)))
        said = item("reply", torus_sheet.told(*now.reply))
        sections.append(section("reply", "notes", "The diamond's reply", [said]))
    if now.onward:
        square, m = position.mover
        status = (
            f"Move {length - now.left + 1} of {length}. You are on {square}, carrying {show(m)}:"
        )
    elif now.is_won or not position.moves():
        loser = "The diamond has" if now.is_won else "You have"
        status = f"{'You win!' if now.is_won else 'Not this way.'} {loser} no move."
        lines = [item(i, line) for i, line in enumerate(torus_sheet.stuck(position))]
        sections.append(section("stuck", "notes", f"{loser} no move", lines))
    else:
        status = f"Not this way. After {counted(length, 'move')}, the diamond could still move."
    return Screen(TITLE, status, scene, sections=sections, player=1)


def notes(start: Position, length: int) -> list[Json]:
    tries = f"Only first tries count, and a win after starting again earns {LATER_WIN}."
    return [
        *glossary_sections("What the rules mean", torus_sheet.glossary(start)),
        section("replies", "notes", "How the diamond plays", [item("set", torus_sheet.REPLIES)]),
        marks_section(f"{stated(length)} {tries}"),
    ]


def page(title: str, fingerprint: str, start: Node, practice: bool, preview: str) -> str:
    tree, length = _Tree(start, practice), start.left
    data = {
        "id": fingerprint,
        "turns": [*map(tree.turn, tree.nodes)],
        "wins": [place for place, now in enumerate(tree.nodes) if now.is_won],
        "sayings": [*tree.sayings],
        "notes": notes(start.position, length),
        "scheme": {"wins": [WIN, LATER_WIN], "best": 2 * length + WIN, "square": Slip.SQUARE},
    }
    lead = torus_sheet.HOW_TO_PLAY.format(length=length)
    screens = [screen_of(now, length) for now in tree.nodes]
    return html_page(title, lead, data | task_data(screens, WORDS), "task", preview)
