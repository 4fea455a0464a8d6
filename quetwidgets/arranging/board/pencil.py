"""Filling in a puzzle on a board, alone or within the two-player game.

js/offline/pencil.ts does the same in a page with no kernel.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from quetwidgets.arranging.board.hidden import Cover, Hidden
from quetwidgets.arranging.board.meanings import meaning_of
from quetwidgets.arranging.board.numbers import card, fault_sections, headline, rule_section, tray
from quetwidgets.arranging.board.stages import Stage
from quetwidgets.arranging.board.stills import title_for
from quetwidgets.arranging.board.tries import Tries
from quetwidgets.arranging.book import report_on
from quetwidgets.arranging.judge import Verdict
from quetwidgets.arranging.position import PencilMarks, Position, check_number
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.boards.panel import G, Panel, Setup, Standing
from quetwidgets.boards.parts import Intent, Json, Screen, tool
from quetwidgets.boards.seat import looking, moving
from quetwidgets.core.grid import index_of
from quetwidgets.errors import IllegalMove
from quetwidgets.rules.report import Report

if TYPE_CHECKING:
    from quetwidgets.arranging.board.match.phase import Phase

NO_FAULT = "No fault in this grid."
WORDS = {
    "score": "{score} of {top} squares filled.",
    "held": "Click an empty square to put {number} there.",
    "selected": "Type a number for {square} and press Enter, or take one from the tray.",
    "start": "Click an empty square, then type a number or take one from the tray.",
    "pencil held": "Click empty squares to pencil {number} in, or to rub it out.",
    "pencil selected": "Pencil in numbers that might go on {square}.",
    "pencil start": "Click an empty square, then pencil in numbers that might go there.",
    "faults": "Mend the fault, or the grid forfeits.",
    "waiting": "A rule is waiting for an empty square: fill it before you finish.",
    "stopped": "A rule could not be computed: assign it again.",
    "solved": "Every rule holds: solved!",
    "full": "Look it over, then press {button}.",
    "tray": "Unused numbers",
    "accepts": "Unused numbers: rule {number} accepts those ticked",
    "pair accepts": "Unused numbers: those ticked may touch {number}",
    "clean": "No fault: this grid scores {score}.",
    "forfeit": "This grid forfeits. Its faults are listed with it.",
    "nowhere": "Select a square first.",
    "cleared": "Only the given numbers are left. Undo brings your work back.",
    "taken": "{square} holds a number. Pencil marks go on empty squares.",
}


def report_for(position: Position, number: int, setup: Setup) -> Report:
    """What a solver may read of a rule. In practice or on a strict board, only what it means."""
    if setup.practice or setup.feedback == "strict":
        return meaning_of(position, number)
    return report_on(position, number, judged=False)


class Pencil:
    """A player's hand over their puzzle: the square selected, the number held, the rule open."""

    def __init__(self, puzzle: Callable[[], Puzzle], setup: Setup) -> None:
        self._puzzle, self._setup, self.feedback = puzzle, setup, setup.feedback
        self.tries = Tries(self.puzzle) if setup.practice else None
        self.hidden: Hidden = (
            setup.kept.setdefault("hidden", Hidden()) if not self.puzzle.in_match else Hidden()
        )
        self._checked: Position | None = None
        self._marking = False
        self._square: int | None = None
        self._held: int | None = None
        self._placed: int | None = None
        self._opened: int | None = None

    @property
    def puzzle(self) -> Puzzle:
        return self._puzzle()

    @property
    def cover(self) -> Cover:
        return self.hidden.cover(self.puzzle)

    @property
    def judged(self) -> bool:
        return self.feedback == "live" or self._checked is not None

    @property
    def selected(self) -> str:
        if self._square is None:
            raise IllegalMove(WORDS["nowhere"])
        return self.puzzle.shape.squares[self._square]

    def standing(self) -> Standing:
        faults = self.puzzle.check().faults if self.judged else ()
        shown = frozenset(str(fault) for fault in faults if fault.kind != "pending")
        return Standing(self.puzzle.score, shown)

    def reset(self) -> None:
        """Drop the last check if the numbers or rules have changed. Pencil marks don't count."""
        old, new = self._checked, self.puzzle.position
        if old and (old.cells != new.cells or old.rules is not new.rules):
            self._checked = None

    def _take_up(self, square: int | None = None, held: int | None = None) -> None:
        self._square, self._held, self._placed, self._opened = square, held, None, None

    def let_go(self) -> None:
        self._take_up()

    def _expect_shown(self, square: str) -> None:
        """Refuse a hidden square: a change, or the reason against one, would tell its number."""
        cover = self.cover
        if index_of(square, self.puzzle.shape) in cover.squares | cover.marks:
            raise IllegalMove("That square is hidden. Click it to reveal it first.")

    def select(self, square: str) -> None:
        self._take_up(index_of(square, self.puzzle.shape), self._held)

    def click(self, square: str) -> None:
        held, index = self._held, index_of(square, self.puzzle.shape)
        self.hidden.reveal_square(self.puzzle, index)
        if not held or self.puzzle.position.cells[index]:
            self._take_up(index)
            return
        self.write(square, held)
        # Whoever takes the number first will take the next one first too.
        self._take_up(None, held if self._marking else None)
        self._placed = held

    def take(self, k: int) -> None:
        """Take a number from the tray: onto the selected square if that wants one, else in hand."""
        if self._held or self._square is None or not self._wants_number(self._square):
            self._take_up(None, None if k == self._held else k)
        else:
            self.write(self.selected, k)

    def _wants_number(self, square: int) -> bool:
        """Whether it is empty, or holds a number of the player's that is shown to be at fault."""
        position = self.puzzle.position
        if not position.cells[square]:
            return True
        if position.givens[square] or self._marking or self.cover or not self.judged:
            return False
        return any(f.is_sure and self.selected in f.squares[:2] for f in self.puzzle.check().faults)

    def read(self, k: int) -> None:
        """Open a rule, or shut the one that is open."""
        self._opened = None if k == self._opened and k not in self.cover.rules else k
        self.hidden.reveal_rule(self.puzzle.position, k)

    def toggle(self) -> None:
        self._marking = not self._marking

    def write(self, square: str, number: int | str) -> None:
        self._expect_shown(square)
        (self._mark if self._marking else self.place)(square, number)

    def place(self, square: str, number: int | str) -> None:
        index = index_of(square, self.puzzle.shape)
        self._take_up(index)
        self.puzzle.place(square, check_number(number, self.puzzle.shape))
        self.hidden.reveal_square(self.puzzle, index)
        if self.feedback == "live" and not self.cover:
            self.note_tries()

    def _mark(self, square: str, number: int | str) -> None:
        position, index = self.puzzle.position, index_of(square, self.puzzle.shape)
        self._take_up(index)
        marks = {*position.marks_on(index)} ^ {check_number(number, position.shape)}
        if position.cells[index]:
            raise IllegalMove(WORDS["taken"].format(square=self.selected))
        self.puzzle.move(PencilMarks(self.selected, tuple(sorted(marks))))
        self.hidden.reveal_square(self.puzzle, index)

    def erase(self, square: str) -> None:
        """Erase a square's number, or if it has none, its pencil marks."""
        self._expect_shown(square)
        index = index_of(square, self.puzzle.shape)
        self._take_up(index)
        if self.puzzle.position.cells[index]:
            self.puzzle.erase(square)
        else:
            self.puzzle.move(PencilMarks(self.selected, ()))

    def note_tries(self) -> None:
        """Put this grid's claims on the record, before the judge speaks of them."""
        if self.tries:
            self.tries.note(self.puzzle)

    def check(self) -> str | None:
        """Show the faults until the grid next changes. With none, returns the good news."""
        self.note_tries()
        self._checked, verdict = self.puzzle.position, self.puzzle.check()
        return None if verdict.faults else self.good_news()

    def good_news(self) -> str:
        """What is said of a grid with no fault. A pupil's mark may not be Quet's score."""
        return NO_FAULT if self._setup.handout else WORDS["clean"].format(score=self.puzzle.score)

    def screen(self, stage: Stage | None = None) -> Screen:
        """Draw the puzzle, with this stage of a hint on it."""
        cover, verdict, stage = self.cover, self.puzzle.check(), stage or Stage()
        position = cover.masked(self.puzzle.position)
        faults = verdict.faults if self.judged and not cover else ()
        marked = stage.faults_among(faults, position)
        under = None if self._square is None else position.cells[self._square] or None
        lit, report = self._opened or self._held or self._placed or under, None
        if lit and lit not in cover.rules:
            report = meaning_of(position, lit) if cover else report_for(position, lit, self._setup)
        sections = [
            rule_section(position, marked, lit, cover.rules, stage.rules),
            *fault_sections(faults),
        ]
        sections += [card(report, self._opened)] if report else []
        ticks = "pair accepts" if position.pair else "accepts"
        heading = WORDS[ticks if report and report.decides else "tray"].format(number=lit)
        heading = "Numbers that are not in sight" if cover.squares else heading
        marks = self._marks(position) if self._marking else ()
        used = {stage.trial.get(square, k) for square, k in enumerate(position.cells)} - {*marks}
        pressed = [self._held] if self._held else marks
        sections.append(tray(heading, range(1, position.shape.top + 1), used, pressed, report))
        overlay = replace(stage.overlay, faults=marked, square=self._square, number=lit)
        scene = cover.scene(position, overlay)
        status = WORDS["score"].format(score=verdict.score, top=verdict.top)
        status += " " + self._advice(verdict, cover)
        notice = headline(faults, report)
        return Screen(
            title_for(position), status, scene, self._tools(), sections, typing=True, notice=notice
        )

    def _marks(self, position: Position) -> tuple[int, ...]:
        """The pencil marks in sight on the selected square."""
        square = self._square
        if square is None or position.cells[square] is not None:
            return ()
        return position.marks_on(square)

    def _tools(self) -> list[Json]:
        position, square = self.puzzle.position, self._square
        is_written = square is not None and position.cells[square] != position.givens[square]
        has_work = position.cells != position.givens or bool(position.marks)
        return [
            tool("rub", "Erase", is_written or bool(self._marks(position))),
            tool("pencil", "Pencil", pressed=self._marking, shortcut="p"),
            *([tool("check", "Check")] if self.feedback == "on request" else []),
            tool("restart", "Start again", has_work, seldom=True),
        ]

    def _advice(self, verdict: Verdict, cover: Cover) -> str:
        square, mode = self._square, "pencil " if self._marking else ""
        is_empty = square is not None and self.puzzle.position.cells[square] is None
        if self._held:
            return WORDS[f"{mode}held"].format(number=self._held)
        if cover and not is_empty:
            return cover.advice
        if self.judged and not cover and verdict.faults:
            states = {"pending": "waiting", "unknown": "stopped"}
            return WORDS[states.get(verdict.faults[0].kind, "faults")]
        if verdict.score == verdict.top:
            button = "Check" if self.feedback == "on request" else "Submit"
            return WORDS["solved"] if self.judged else WORDS["full"].format(button=button)
        if is_empty:
            return WORDS[f"{mode}selected"].format(square=self.selected)
        return WORDS[f"{mode}start"]


class PencilPanel(Panel[G]):
    """The intents of a board on which a puzzle is filled in."""

    def own_pencil(self) -> Pencil:
        """The pencil of the player who is at this screen. Raises if there is none."""
        raise NotImplementedError

    def hand(self) -> "Pencil | Phase":
        """What takes the clicks now."""
        return self.own_pencil()

    def let_go(self) -> None:
        self.hand().let_go()

    @looking
    def do_select(self, intent: Intent) -> None:
        self.hand().select(intent["square"])

    @moving
    def do_click(self, intent: Intent) -> None:
        self.hand().click(intent["square"])

    @moving
    def do_place(self, intent: Intent) -> None:
        self.hand().write(intent["square"], intent["number"])

    @moving
    def do_number(self, intent: Intent) -> None:
        self.hand().take(check_number(intent["number"], self.game.shape))

    @looking
    def do_rule(self, intent: Intent) -> None:
        self.hand().read(check_number(intent["key"], self.game.shape))

    @moving
    def do_erase(self, intent: Intent) -> None:
        self.hand().erase(intent["square"])

    @moving
    def do_rub(self, _: Intent) -> None:
        pencil = self.own_pencil()
        pencil.erase(pencil.selected)

    @moving
    def do_pencil(self, _: Intent) -> None:
        self.own_pencil().toggle()

    @moving
    def do_restart(self, _: Intent) -> None:
        pencil = self.own_pencil()
        pencil.let_go()
        pencil.puzzle.clear()
        self.say(WORDS["cleared"])
