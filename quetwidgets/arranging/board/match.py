"""The board of the two-player Arranging game, with the hand-over screen between its solvers."""

from dataclasses import replace
from functools import partial
from typing import Any

from quetwidgets.arranging.board.meanings import meaning_of
from quetwidgets.arranging.board.numbers import (
    card,
    fault_sections,
    headline,
    put_away,
    rule_section,
    tray,
)
from quetwidgets.arranging.board.pencil import WORDS, Pencil, report_for
from quetwidgets.arranging.board.rule_box import NO_FILLING, RulePractice, class_picker
from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.board.stills import (
    TITLE,
    match_still,
    solver_still,
)
from quetwidgets.arranging.book import report_on
from quetwidgets.arranging.judge import rule_faults
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.phases import Give, WriteRule, owner
from quetwidgets.arranging.position import Place, Position, blank, check_number
from quetwidgets.arranging.seals import Submit
from quetwidgets.arranging.tightness import tightness
from quetwidgets.boards.panel import Setup
from quetwidgets.boards.parts import (
    Intent,
    Json,
    Question,
    Screen,
    fill_question,
    item,
    record_section,
    section,
    tool,
)
from quetwidgets.boards.seat import looking, moving
from quetwidgets.boards.versus import VersusPanel
from quetwidgets.core.game import Game
from quetwidgets.core.grid import index_of, squares
from quetwidgets.core.versus import OPPONENT, other
from quetwidgets.drawing.stills import Still
from quetwidgets.errors import IllegalMove
from quetwidgets.words import counted

_HIDES = "The grid is then hidden, and nothing on it can be taken back."
_SEALED = (
    "Both grids are in. Send the game with Copy link or Download. It ends when player {} opens it "
    "where they submitted, and they can then send you the result."
)


def _whole(game: Arranging) -> Position:
    """The shared grid, even if it is hidden."""
    return Position(game.shape, game.position.cells, game.position.rules, blank(game.n))


class MatchPanel(VersusPanel[Arranging]):
    def __init__(self, game: Arranging, setup: Setup) -> None:
        super().__init__(game, setup)
        # At one screen, it is set only once its player has said that they are the one there.
        self._pencil: Pencil | None = None
        self._taken_for: object = None
        self._practice = RulePractice(_whole(game), self._writer) if self.practice else None
        self.reset()

    def _writer(self, number: int) -> int | None:
        is_computer = self.game.opponent and owner(number) == OPPONENT
        return owner(number) if self.seat.plays(owner(number)) and not is_computer else None

    def follow(self, game: Arranging) -> None:
        if self._practice:
            self._practice.follow(game, _whole(game))

    @property
    def _solver(self) -> int | None:
        """The player whose own grid this board may show now."""
        game = self.game
        if game.phase != "solving":
            return None
        people = [1] if game.opponent else [1, 2]
        at_work = (player for player in people if player in game.position.at_work)
        return next(filter(self.seat.plays, at_work), None)

    def reset(self) -> None:
        self._number: int | None = None
        self._square: int | None = None
        self._opened: int | None = None
        solver = self._solver
        task = solver and (solver, self.game.position.givens[solver - 1])
        if task != self._taken_for:
            self._pencil, self._taken_for = None, task
        if self._pencil:
            self._pencil.reset()
        elif solver and (self.game.opponent or not self.owns):
            self._take_pencil(solver)

    def _take_pencil(self, player: int) -> None:
        self._pencil = Pencil(lambda: self.game.parts[player], self.setup)

    def played(self) -> Game[Any]:
        solver = None if self.owns else self._solver
        return self.game.parts[solver] if solver else self.game

    def seen(self) -> object:
        """What the other player does on their own grid is nothing to this seat."""
        own = self.played()
        return self.game.revision if own is self.game else (own.position.givens, own.revision)

    @property
    def has_turn(self) -> bool:
        return bool(self._solver) if self.game.phase == "solving" else super().has_turn

    @property
    def hides(self) -> bool:
        return self.game.phase in {"giving", "solving"}

    def waiting(self) -> str:
        if self.game.phase != "solving":
            return super().waiting()
        return "The grids are shown once both players have submitted."

    @property
    def takes_turns(self) -> bool:
        return self._pencil is None

    def still(self) -> Still:
        if self._pencil and self.game.opponent:
            return solver_still(self.game, self._pencil.judged)
        return match_still(self.game.position)

    def lasting_still(self) -> Still:
        if self.game.phase not in {"placing", "ruling"}:
            return self.still()
        shown = self.game.position.original()
        filled = [square for square, k in enumerate(shown.cells) if k]
        return replace(self.still(), scene=grid_scene(shown, Overlay(hidden=filled)))

    def for_readers(self, lasting: bool) -> Game[Any] | None:
        is_hidden = lasting and self.game.phase in {"placing", "ruling"} and self.game.history
        return None if is_hidden else self.game.copy()

    def screen(self) -> Screen:
        game = self.game
        screens = {
            "placing": self._placing,
            "ruling": self._ruling,
            "giving": self._giving,
            "solving": self._solving,
            "over": self._over,
        }
        screen = screens[game.phase]()
        screen.title = f"{TITLE} · {game.phase}"
        if game.phase != "over":
            screen.player = self._solver or game.to_move or screen.player
            screen.status = f"{self.name(screen.player)}: {screen.status}"
        if self.owns and game.phase in {"placing", "ruling"}:
            screen.tools[:0] = self.history_tools(game)
        elif self._gift_unseen:
            screen.tools.insert(0, tool("undo", "Take back the gift", shortcut="Control+z"))
        if game.phase in {"placing", "ruling", "giving"} or game.awaits_reply:
            screen.tools += self.opponent_tools()
            screen.sections[:0] = self.opponent_sections()
        return screen

    def _placing(self) -> Screen:
        position, turn = self.game.position, self.game.turn
        offered, own = self._offered(), range(turn, position.n**2 + 1, 2)
        steps = [
            "Take turns to fill the grid: player 1 has the odd numbers, player 2 the even ones.",
            "Give each number a rule that all its neighbors obey.",
            "The grid is hidden. Put one number on your opponent's empty grid.",
            "Fill as much of your own grid as the rules allow. One mistake forfeits.",
        ]
        notes = [item(i, text, badge=str(i)) for i, text in enumerate(steps, 1)]
        notes += [item("note", self.game.note, tone="wait", mark="!")] if self.game.note else []
        sections = [
            tray(f"Player {turn}'s numbers", own, set(position.cells), [offered]),
            section("how", "notes", "How the game goes", notes),
        ]
        status = f"click an empty square to put {offered} there, or take another of your numbers."
        scene = grid_scene(position.original(), Overlay(owners=True))
        return Screen("", status, scene, [], sections, typing=True)

    def _offered(self) -> int:
        position = self.game.position
        options = position.unplaced if position.phase == "placing" else position.unruled
        return self._number or options(position.turn)[0]

    def _ruling(self) -> Screen:
        position, number = self.game.position, self._offered()
        shown, unruled = position.original(), position.unruled(position.turn)
        faults = [
            fault
            for k in sorted(position.unproven)
            if (rule := position.rules[k - 1])
            for fault in rule_faults(shown.n, rule, shown.cells.index(k), shown.cells)
        ]
        lit = self._opened or number
        sections = [rule_section(shown, faults, lit), *fault_sections(faults)]
        status = f"choose rule {number} from the list, or type your own."
        if number in unruled and self._practice:
            status = f"type rule {number}, or assign it in a cell. The tighter, the better."
            sections[:0] = [
                self._practice.box(self._picker, shown, number),
                *([] if self._opened else self._practice.sections()),
            ]
        elif number in unruled:
            sections.insert(0, class_picker(self._picker, shown, number))
        else:
            status = f"select one of your numbers that has no rule, such as {unruled[0]}."
        if self._opened or (number not in unruled and shown.rules[number - 1]):
            sections.append(
                card((meaning_of if self.practice else report_on)(shown, lit), self._opened)
            )
        scene = grid_scene(shown, Overlay(faults, shown.cells.index(number), lit, owners=True))
        tools = [] if self.practice else [tool("fill", "Fill in the missing rules")]
        return Screen("", status, scene, tools, sections)

    def _giving(self) -> Screen:
        shown, receiver = self.game.position.original(), other(self.game.turn)
        status = f"the grid is now hidden. Choose a square and a number to give player {receiver}."
        if self._number:
            status = (
                f"click the square of player {receiver}'s grid where {self._number} must stand."
            )
        elif self._square is not None:
            status = (
                f"type or take the number for player {receiver}'s {squares(shown.n)[self._square]}."
            )
        lit = self._opened or self._number
        report = report_for(shown, lit, self.setup) if lit else None
        sections = [
            rule_section(shown, lit=lit),
            *([card(report, self._opened)] if report else []),
            tray("Numbers", range(1, shown.n**2 + 1), pressed=[self._number]),
        ]
        scene = grid_scene(shown, Overlay(square=self._square))
        return Screen("", status, scene, [], sections, typing=True, notice=headline((), report))

    def _solving(self) -> Screen:
        turn, pencil = self.game.turn, self._pencil
        if self.game.awaits_reply:
            return Screen("", "filling its own grid.", None)
        if not self.game.to_move:
            status = f"send this game to player {turn}, whose grid is still sealed."
            note = section("sealed", "notes", "What next", [item("how", _SEALED.format(turn))])
            return Screen("", status, None, [], [note], other(turn))
        if pencil is None and not self.owns:
            return Screen("", "", None, [], [rule_section(self.game.position.original())])
        if pencil is None:
            lines = [
                item("away", f"Player {other(turn)}, look away until this grid is submitted."),
                tool("ready", f"I am player {turn}: show my grid", primary=True),
            ]
            curtain = section("curtain", "curtain", f"Pass the screen to player {turn}", lines)
            return Screen(
                "", "take the screen when you are ready.", None, [], [curtain | {"focus": True}]
            )
        screen = pencil.screen()
        screen.tools[:0] = put_away(self.history_tools(pencil.puzzle), "redo")
        screen.tools.append(tool("submit", "Submit…", primary=True))
        return screen

    def _over(self) -> Screen:
        position, outcome = self.game.position, self.game.outcome
        sections: list[Json] = []
        for player in (1, 2):
            sections += fault_sections(position.verdict(player).faults, f"Player {player}'s faults")
        for player in self.seat.value if self.practice else ():
            if record := self.game.record.of(player):
                sections.append(record_section(record, f"Player {player}'s practice"))
        sections.append(rule_section(position.original()))
        still = match_still(position)
        status = still.caption if outcome else f"{still.caption} Assign it again in a cell."
        winner = (outcome and outcome.winner) or 0
        return Screen("", status, still.scene, [tool("replay", "Replay")], sections, winner)

    def replied(self) -> None:
        step = self.game.history[-1]
        if not isinstance(step, Submit):
            self.say(f"The computer's move: {step}.")

    def _give(self, square: str, number: int) -> None:
        self.expect_human()
        give = partial(self.play, Give(square, number))
        if self.game.opponent is None:
            give()
            return
        where = squares(self.game.n)[index_of(square, self.game.n)]
        detail = "It answers with its own gift, and neither can be taken back."
        self.ask(Question(f"Give the computer {number} on {where}?", detail, "Give it"), give)

    @property
    def _gift_unseen(self) -> bool:
        """Whether the last move was a gift that nobody has yet begun to work from."""
        game = self.game
        last = next(reversed(game.history), None)
        if game.opponent or self._pencil or not self.owns or not isinstance(last, Give):
            return False
        return game.phase == "giving" or not any(p.can_undo for p in game.puzzles.values())

    def _own_pencil(self) -> Pencil:
        self.game.position.expect("solving", "do that")
        if self._pencil is None:
            raise IllegalMove(f"First say that player {self.game.turn} is at the screen.")
        return self._pencil

    @looking
    def do_select(self, intent: Intent) -> None:
        square = index_of(intent["square"], self.game.n)
        if self._pencil:
            self._pencil.select(intent["square"])
        elif self.game.phase == "ruling":
            self._number, self._opened = self.game.position.cells[square], None
        elif self.game.phase == "giving":
            self._square, self._opened = square, None

    @moving
    def do_click(self, intent: Intent) -> None:
        phase, square = self.game.phase, intent["square"]
        if phase == "placing":
            self.play(Place(square, self._offered()))
        elif phase == "giving" and self._number:
            self._give(square, self._number)
        elif phase == "solving":
            self._own_pencil().click(square)
        else:
            self.do_select(intent)

    @moving
    def do_place(self, intent: Intent) -> None:
        phase, number = self.game.phase, check_number(intent["number"], self.game.n)
        if phase == "placing":
            self.play(Place(intent["square"], number))
        elif phase == "giving":
            self._give(intent["square"], number)
        else:
            self._own_pencil().write(intent["square"], intent["number"])

    @moving
    def do_number(self, intent: Intent) -> None:
        phase, number = self.game.phase, check_number(intent["number"], self.game.n)
        if phase == "giving" and self._square is not None and not self._number:
            self._give(squares(self.game.n)[self._square], number)
        elif phase in {"placing", "giving"}:
            self._number, self._opened = None if number == self._number else number, None
        else:
            self._own_pencil().take(intent["number"])

    @looking
    def do_rule(self, intent: Intent) -> None:
        """A rule is opened for reading. Where one is still due, the click asks to write it."""
        position, number = self.game.position, check_number(intent["key"], self.game.n)
        if self._pencil:
            self._pencil.read(intent["key"])
        elif position.phase == "ruling" and number in position.unruled(owner(number)):
            self._number, self._opened = number, None
        elif position.phase in {"ruling", "giving"}:
            self._opened = None if number == self._opened else number

    @moving
    def do_erase(self, intent: Intent) -> None:
        if self.game.phase == "placing":
            raise IllegalMove("A placed number stays. Undo takes back the last one.")
        self._own_pencil().erase(intent["square"])

    @moving
    def do_rub(self, _: Intent) -> None:
        pencil = self._own_pencil()
        pencil.erase(pencil.selected)

    @moving
    def do_pencil(self, _: Intent) -> None:
        self._own_pencil().toggle()

    @moving
    def do_restart(self, _: Intent) -> None:
        self._own_pencil().start_again()
        self.say(WORDS["cleared"])

    def _undoable(self) -> Game[Any]:
        if self.game.phase in {"giving", "over"}:
            raise IllegalMove("Nothing can be taken back now: it would show a hidden grid.")
        if self.game.phase != "solving" and not self.owns:
            raise IllegalMove("A move on the shared grid stays.")
        return self._own_pencil().puzzle if self.game.phase == "solving" else self.game

    @moving
    def do_undo(self, _: Intent) -> None:
        (self.game if self._gift_unseen else self._undoable()).undo()

    @moving
    def do_redo(self, _: Intent) -> None:
        self._undoable().redo()

    @looking
    def do_replay(self, intent: Intent) -> None:
        if not self.owns:
            self.game.position.expect("over", "see a replay")
        super().do_replay(intent)

    @moving
    def do_pick(self, intent: Intent) -> None:
        self.game.position.expect("ruling", "write a rule")
        number = self._offered()
        if owner(number) != self.game.turn:
            raise IllegalMove(f"Rule {number} is player {owner(number)}'s to write.")
        self.expect_human()
        rule, position = self._picker.pick(intent), self.game.position
        step, shown = WriteRule(number, rule), position.original()
        question = self._practice and self._practice.vet(self.game, shown, number, rule)
        by_people = position.unruled(1) + ([] if self.game.opponent else position.unruled(OPPONENT))
        if by_people == [number]:
            position.after(step)  # A rule that does not fit is refused before anything is asked.
            rating = tightness(shown, number, rule).sentence if self.practice else ""
            detail = f"{rating} {_HIDES}".strip()
            question = Question(f"Finish the rules with “{rule.label}”?", detail, "Hide the grid")
        if question:
            self.ask(question, partial(self._write, step))
        else:
            self._write(step)

    def _write(self, step: WriteRule) -> None:
        self.play(step)
        self._picker.clear()

    def do_fill(self, _: Intent) -> None:
        position = self.game.position
        position.expect("ruling", "fill in the rules")
        if self.practice:
            raise IllegalMove(NO_FILLING)
        missing = len(position.unruled(1) + position.unruled(2))
        self.ask(fill_question(missing, _HIDES), self.game.fill_rules)

    def do_opponent(self, intent: Intent) -> None:
        if self.game.phase == "solving" and not self.game.opponent:
            raise IllegalMove("Player 2 stays a person now: a change would show player 1's grid.")
        super().do_opponent(intent)

    def do_ready(self, _: Intent) -> None:
        self.expect_human()
        self.game.position.expect("solving", "fill a player's grid")
        self._take_pencil(self.game.turn)
        self.reset()

    @moving
    def do_check(self, _: Intent) -> None:
        if self.feedback == "strict":
            raise IllegalMove("On a strict board you are told only when the game is over.")
        if news := self._own_pencil().check():
            self.say(news, "good")

    @moving
    def do_submit(self, _: Intent) -> None:
        puzzle = self._own_pencil().puzzle
        yes, detail = f"Submit {counted(puzzle.score, 'square')}", "It can't be changed afterwards."
        step = Submit(self._solver or self.game.turn, puzzle.position.cells)
        self.ask(Question("Hand it in?", detail, yes, "Keep working"), partial(self._hand_in, step))

    def _hand_in(self, step: Submit) -> None:
        self._own_pencil().note_tries()
        self.play(step)
