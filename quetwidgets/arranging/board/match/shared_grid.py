"""The two phases on the grid that both players see: placing its numbers, and writing its rules."""

from functools import partial

from quetwidgets.arranging.board.match.phase import Phase
from quetwidgets.arranging.board.meanings import meaning_of
from quetwidgets.arranging.board.numbers import card, fault_sections, rule_section, tray
from quetwidgets.arranging.board.rule_box import NO_FILLING, class_picker
from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.book import report_on
from quetwidgets.arranging.judge import rule_faults
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.phases import WriteRule, owner
from quetwidgets.arranging.position import Place, check_number
from quetwidgets.arranging.tightness import tightness
from quetwidgets.boards.parts import Intent, Question, Screen, item, section, tool
from quetwidgets.core.grid import index_of
from quetwidgets.core.versus import OPPONENT
from quetwidgets.errors import IllegalMove
from quetwidgets.words import counted

_HIDES = "The grid is then hidden, and nothing on it can be taken back."
_STEPS = (
    "Take turns to fill the grid: player 1 has the odd numbers, player 2 the even ones.",
    "Give each number a rule that all its neighbors obey.",
    "The grid is hidden. Put one number on your opponent's empty grid.",
    "Fill as much of your own grid as the rules allow. One mistake forfeits.",
)


class _Shared(Phase):
    def undoable(self) -> Arranging:
        if not self.panel.owns:
            raise IllegalMove("A move on the shared grid stays.")
        return self.game


class Placing(_Shared):
    """Lets the players put their numbers on the grid in turn."""

    @property
    def _offered(self) -> int:
        return self._number or self.game.position.unplaced(self.game.turn)[0]

    def screen(self) -> Screen:
        position, turn, offered = self.game.position, self.game.turn, self._offered
        own = range(turn, position.n**2 + 1, 2)
        notes = [item(i, text, badge=str(i)) for i, text in enumerate(_STEPS, 1)]
        if self.game.note:
            notes.append(item("note", self.game.note, tone="wait", mark="!"))
        sections = [
            tray(f"Player {turn}'s numbers", own, set(position.cells), [offered]),
            section("how", "notes", "How the game goes", notes),
        ]
        status = f"click an empty square to put {offered} there, or take another of your numbers."
        scene = grid_scene(position.original(), Overlay(owners=True))
        return Screen("", status, scene, [], sections, typing=True)

    def click(self, square: str) -> None:
        self.write(square, self._offered)

    def write(self, square: str, number: int | str) -> None:
        self.panel.play(Place(square, check_number(number, self.game.n)))

    def take(self, number: int) -> None:
        self._number = None if number == self._number else number

    def erase(self, square: str) -> None:
        raise IllegalMove("A placed number stays. Undo takes back the last one.")


class Ruling(_Shared):
    """Lets the players write the rules of their numbers in turn."""

    @property
    def _offered(self) -> int:
        return self._number or self.game.position.unruled(self.game.turn)[0]

    def screen(self) -> Screen:
        position, number = self.game.position, self._offered
        practice, picker = self.panel.rule_practice, self.panel.picker
        shown, unruled = position.original(), position.unruled(position.turn)
        faults = [
            fault
            for k in sorted(position.unproven)
            if (rule := position.rules[k - 1])
            for fault in rule_faults(shown.n, rule, shown.cells.index(k), shown.cells)
        ]
        lit = self._opened or number
        sections = [rule_section(shown, faults, lit), *fault_sections(faults)]
        if number not in unruled:
            status = f"select one of your numbers that has no rule, such as {unruled[0]}."
        elif practice:
            status = f"type rule {number}, or assign it in a cell. The tighter, the better."
            ratings = [] if self._opened else practice.sections()
            sections[:0] = [practice.box(picker, shown, number), *ratings]
        else:
            status = f"choose rule {number} from the list, or type your own."
            sections.insert(0, class_picker(picker, shown, number))
        if self._opened or (number not in unruled and shown.rules[number - 1]):
            sections.append(card((meaning_of if practice else report_on)(shown, lit), self._opened))
        scene = grid_scene(shown, Overlay(faults, shown.cells.index(number), lit, owners=True))
        tools = [] if practice else [tool("fill", "Fill in the missing rules")]
        return Screen("", status, scene, tools, sections)

    def select(self, square: str) -> None:
        self._number, self._opened = self.game.position.cells[index_of(square, self.game.n)], None

    def read(self, number: int) -> None:
        """Open a rule for reading, or if it is still due, for writing."""
        if number in self.game.position.unruled(owner(number)):
            self._number, self._opened = number, None
        else:
            super().read(number)

    def pick(self, intent: Intent) -> None:
        """Write the rule that was picked. The last one hides the grid, so that is confirmed."""
        game, position, practice = self.game, self.game.position, self.panel.rule_practice
        position.expect("ruling", "write a rule")
        number = self._offered
        if owner(number) != game.turn:
            raise IllegalMove(f"Rule {number} is player {owner(number)}'s to write.")
        self.panel.expect_human()
        rule, shown = self.panel.picker.pick(intent), position.original()
        step = WriteRule(number, rule)
        question = practice.vet(game, shown, number, rule) if practice else None
        if position.unruled(1) + ([] if game.opponent else position.unruled(OPPONENT)) == [number]:
            position.after(step)  # A rule that does not fit is refused before anything is asked.
            rating = tightness(shown, number, rule).sentence if practice else ""
            detail = f"{rating} {_HIDES}".strip()
            question = Question(f"Finish the rules with “{rule.label}”?", detail, "Hide the grid")
        self.panel.ask(question, partial(self._write_rule, step))

    def _write_rule(self, step: WriteRule) -> None:
        self.panel.play(step)
        self.panel.picker.clear()

    def fill(self) -> None:
        position = self.game.position
        position.expect("ruling", "fill in the rules")
        if self.panel.practice:
            raise IllegalMove(NO_FILLING)
        missing = len(position.unruled(1) + position.unruled(2))
        self.panel.ask(
            Question(f"Let the computer choose {counted(missing, 'rule')}?", _HIDES, "Fill in"),
            self.game.fill_rules,
        )
