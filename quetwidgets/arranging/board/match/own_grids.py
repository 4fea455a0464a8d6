"""The two phases in which the grid is hidden: giving each other a number, and solving apart."""

from functools import partial

from quetwidgets.arranging.board.match.phase import Phase
from quetwidgets.arranging.board.numbers import card, headline, put_away, rule_section, tray
from quetwidgets.arranging.board.pencil import report_for
from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.phases import Give
from quetwidgets.arranging.position import check_number
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.seals import Submit
from quetwidgets.boards.parts import Question, Screen, item, section, tool
from quetwidgets.core.grid import check_square, index_of
from quetwidgets.core.versus import other
from quetwidgets.words import counted

_SEALED = (
    "Both grids are in. Send the game with Copy link or Download. It ends when player {} opens it "
    "where they submitted, and they can then send you the result."
)


class Giving(Phase):
    """Lets a player choose a square and a number, in either order, for the other's grid."""

    _square: str | None = None

    def screen(self) -> Screen:
        shown, receiver = self.game.position.original(), f"player {other(self.game.turn)}"
        status = f"the grid is now hidden. Choose a square and a number to give {receiver}."
        if self._number:
            status = f"click the square of {receiver}'s grid where {self._number} must stand."
        elif self._square:
            status = f"type or take the number for {receiver}'s {self._square}."
        lit = self._opened or self._number
        report = report_for(shown, lit, self.panel.setup) if lit else None
        sections = [
            rule_section(shown, lit=lit),
            *([card(report, self._opened)] if report else []),
            tray("Numbers", range(1, shown.n**2 + 1), pressed=[self._number]),
        ]
        square = index_of(self._square, shown.n) if self._square else None
        scene = grid_scene(shown, Overlay(square=square))
        return Screen("", status, scene, [], sections, typing=True, notice=headline((), report))

    def select(self, square: str) -> None:
        self._square, self._opened = check_square(square, self.game.n), None

    def click(self, square: str) -> None:
        if self._number:
            self.write(square, self._number)
        else:
            self.select(square)

    def take(self, number: int) -> None:
        if self._square and not self._number:
            self.write(self._square, number)
        else:
            self._number, self._opened = None if number == self._number else number, None

    def write(self, square: str, number: int | str) -> None:
        self.panel.expect_human()
        square, number = check_square(square, self.game.n), check_number(number, self.game.n)
        detail = "It answers with its own gift, and neither can be taken back."
        question = Question(f"Give the computer {number} on {square}?", detail, "Give it")
        give = partial(self.panel.play, Give(square, number))
        self.panel.ask(question if self.game.opponent else None, give)


class Solving(Phase):
    """Shows a player's own grid, and between two solvers at one screen, a curtain."""

    def screen(self) -> Screen:
        turn, pencil = self.game.turn, self.panel.pencil
        if self.game.awaits_reply:
            return Screen("", "filling its own grid.", None)
        if not self.game.to_move:
            status = f"send this game to player {turn}, whose grid is still sealed."
            note = section("sealed", "notes", "What next", [item("how", _SEALED.format(turn))])
            return Screen("", status, None, [], [note], other(turn))
        if pencil is None and not self.panel.owns:
            return Screen("", "", None, [], [rule_section(self.game.position.original())])
        if pencil is None:
            lines = [
                item("away", f"Player {other(turn)}, look away until this grid is submitted."),
                tool("ready", f"I am player {turn}: show my grid", primary=True),
            ]
            heading = f"Pass the screen to player {turn}"
            curtain = section("curtain", "curtain", heading, lines, focus=True)
            return Screen("", "take the screen when you are ready.", None, [], [curtain])
        screen = pencil.screen()
        screen.tools[:0] = put_away(self.panel.history_tools(pencil.puzzle), "redo")
        screen.tools.append(tool("submit", "Submit…", primary=True))
        return screen

    def click(self, square: str) -> None:
        self.panel.own_pencil().click(square)

    def undoable(self) -> Puzzle:
        return self.panel.own_pencil().puzzle

    def submit(self) -> None:
        puzzle = self.panel.own_pencil().puzzle
        yes, detail = f"Submit {counted(puzzle.score, 'square')}", "It can't be changed afterwards."
        step = Submit(self.panel.solver or self.game.turn, puzzle.position.cells)
        question = Question("Hand it in?", detail, yes, "Keep working")
        self.panel.ask(question, partial(self._hand_in, step))

    def _hand_in(self, step: Submit) -> None:
        self.panel.own_pencil().note_tries()
        self.panel.play(step)
