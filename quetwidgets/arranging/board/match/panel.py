"""The panel of the two-player game: what each seat may see, and which phase gets each intent."""

from dataclasses import replace
from typing import Any

from quetwidgets.arranging.board.hidden import Cover
from quetwidgets.arranging.board.match.own_grids import Giving, Solving
from quetwidgets.arranging.board.match.phase import Over, Phase
from quetwidgets.arranging.board.match.shared_grid import Placing, Ruling
from quetwidgets.arranging.board.pencil import Pencil, PencilPanel
from quetwidgets.arranging.board.rule_box import RulePractice
from quetwidgets.arranging.board.scene import Overlay
from quetwidgets.arranging.board.stills import TITLE, match_still, solver_still
from quetwidgets.arranging.match import Arranging
from quetwidgets.arranging.phases import Give, owner
from quetwidgets.arranging.position import Position, blank
from quetwidgets.arranging.seals import Submit
from quetwidgets.boards.panel import Setup, Standing
from quetwidgets.boards.parts import Intent, Screen, tool
from quetwidgets.boards.seat import looking, moving
from quetwidgets.boards.versus import VersusPanel
from quetwidgets.core.game import Game
from quetwidgets.core.versus import OPPONENT
from quetwidgets.drawing.stills import Still
from quetwidgets.errors import IllegalMove


def _whole(game: Arranging) -> Position:
    """The shared grid, even if it is hidden."""
    return Position(game.shape, game.position.cells, game.position.rules, blank(game.n))


class MatchPanel(VersusPanel[Arranging], PencilPanel[Arranging]):
    def __init__(self, game: Arranging, setup: Setup) -> None:
        super().__init__(game, setup)
        # At one screen, it is set only once its player has said that they are the one there.
        self.pencil: Pencil | None = None
        self._taken_for: object = None
        self.rule_practice = RulePractice(_whole(game), self._writer) if self.practice else None
        self.reset()

    def _writer(self, number: int) -> int | None:
        is_computer = self.game.opponent and owner(number) == OPPONENT
        return owner(number) if self.seat.plays(owner(number)) and not is_computer else None

    def follow(self, game: Arranging) -> None:
        if self.rule_practice:
            self.rule_practice.follow(game, _whole(game))

    @property
    def solver(self) -> int | None:
        """The player whose own grid this board may show now."""
        game = self.game
        if game.phase != "solving":
            return None
        people = [1] if game.opponent else [1, 2]
        at_work = (player for player in people if player in game.position.at_work)
        return next(filter(self.seat.plays, at_work), None)

    def reset(self) -> None:
        self._ruling, self._solving = Ruling(self), Solving(self)
        self._phases: dict[str, Phase] = {
            "placing": Placing(self),
            "ruling": self._ruling,
            "giving": Giving(self),
            "solving": self._solving,
            "over": Over(self),
        }
        solver = self.solver
        task = solver and (solver, self.game.position.givens[solver - 1])
        if task != self._taken_for:
            self.pencil, self._taken_for = None, task
        if self.pencil:
            self.pencil.reset()
        elif solver and (self.game.opponent or not self.owns):
            self._take_pencil(solver)

    def _take_pencil(self, player: int) -> None:
        self.pencil = Pencil(lambda: self.game.parts[player], self.setup)

    def played(self) -> Game[Any]:
        solver = None if self.owns else self.solver
        return self.game.parts[solver] if solver else self.game

    def standing(self) -> Standing:
        own = self.pencil.standing() if self.pencil else Standing(0)
        return own._replace(progress=own.progress + len(self.game.history))

    def seen(self) -> object:
        """What this seat follows, which leaves out the other player's work on their own grid."""
        own = self.played()
        return self.game.revision if own is self.game else (own.position.givens, own.revision)

    @property
    def has_turn(self) -> bool:
        return bool(self.solver) if self.game.phase == "solving" else super().has_turn

    @property
    def hides(self) -> bool:
        return self.game.phase in {"giving", "solving"}

    def waiting(self) -> str:
        if self.game.phase != "solving" or not self.game.to_move:
            return super().waiting()
        return "The grids are shown once both players have submitted."

    @property
    def takes_turns(self) -> bool:
        return self.pencil is None

    @property
    def takes_text(self) -> bool:
        return self.game.phase == "ruling"

    def still(self) -> Still:
        if self.pencil and self.game.opponent:
            return solver_still(self.game, self.pencil.judged)
        return match_still(self.game.position)

    def lasting_still(self) -> Still:
        if self.game.phase not in {"placing", "ruling"}:
            return self.still()
        shown = self.game.position.original()
        cover = Cover(frozenset(range(shown.shape.top)))
        return replace(self.still(), scene=cover.scene(shown, Overlay()))

    def for_readers(self, lasting: bool) -> Game[Any] | None:
        is_hidden = lasting and self.game.phase in {"placing", "ruling"} and self.game.history
        return None if is_hidden else self.game.copy()

    @property
    def _phase(self) -> Phase:
        return self._phases[self.game.phase]

    def screen(self) -> Screen:
        game, screen = self.game, self._phase.screen()
        screen.title = f"{TITLE} · {game.phase}"
        if game.phase != "over":
            screen.player = self.solver or game.to_move or screen.player
            screen.status = f"{self.name(screen.player)}: {screen.status}"
        if self.owns and game.phase in {"placing", "ruling"}:
            screen.tools[:0] = self.history_tools(game)
        elif self._gift_unseen:
            screen.tools.insert(0, tool("undo", "Take back the gift", shortcut="Control+z"))
        if game.phase in {"placing", "ruling", "giving"} or game.awaits_reply:
            screen.tools += self.opponent_tools()
            screen.sections[:0] = self.opponent_sections()
        return screen

    def replied(self) -> None:
        step = self.game.history[-1]
        if not isinstance(step, Submit):
            self.say(f"The computer's move: {step}.")

    @property
    def _gift_unseen(self) -> bool:
        """Whether the last move was a gift that nobody has yet begun to work from."""
        game = self.game
        last = next(reversed(game.history), None)
        if game.opponent or self.pencil or not self.owns or not isinstance(last, Give):
            return False
        return game.phase == "giving" or not any(p.can_undo for p in game.puzzles.values())

    def hand(self) -> Pencil | Phase:
        return self.pencil or self._phase

    def own_pencil(self) -> Pencil:
        self.game.position.expect("solving", "do that")
        if self.pencil is None:
            raise IllegalMove(f"First say that player {self.game.turn} is at the screen.")
        return self.pencil

    @moving
    def do_undo(self, _: Intent) -> None:
        (self.game if self._gift_unseen else self._phase.undoable()).undo()

    @moving
    def do_redo(self, _: Intent) -> None:
        self._phase.undoable().redo()

    @looking
    def do_replay(self, intent: Intent) -> None:
        if not self.owns:
            self.game.position.expect("over", "see a replay")
        super().do_replay(intent)

    @moving
    def do_pick(self, intent: Intent) -> None:
        self._ruling.pick(intent)

    def do_fill(self, _: Intent) -> None:
        self._ruling.fill()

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
        if news := self.own_pencil().check():
            self.say(news, "good")

    @moving
    def do_submit(self, _: Intent) -> None:
        self._solving.submit()
