"""A room's board for an ending: the pupil works out each move, against the set replies."""

from typing import TYPE_CHECKING

from quetwidgets.alterations.board.practice import PracticePanel, Turn
from quetwidgets.alterations.endings import Node
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.slips import Evaluation
from quetwidgets.boards.panel import Setup
from quetwidgets.boards.parts import Intent, Json, Question, Screen, item, section, tool
from quetwidgets.boards.seat import moving
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.classroom.tasks.torus_page import HOME, WORDS, notes, screen_of
from quetwidgets.classroom.tasks.torus_scheme import FIRST_GO
from quetwidgets.classroom.tasks.torus_sheet import HOW_TO_PLAY
from quetwidgets.core.record import Challenge
from quetwidgets.errors import IllegalMove
from quetwidgets.words import show

if TYPE_CHECKING:
    from quetwidgets.classroom.tasks.torus import TorusTask


class EndingPanel(PracticePanel):
    """Plays as the task's page does: no hint, no undo, and a new go only once one has failed."""

    def __init__(
        self, task: "TorusTask", settings: Settings, game: Alterations, setup: Setup
    ) -> None:
        super().__init__(game, setup)
        self._ending, self._settings = task, settings
        how = item("how", HOW_TO_PLAY.format(length=task.length))
        self._notes = [
            section("how", "notes", "How to play", [how]),
            *notes(task.deal, task.length),
        ]

    @property
    def hides(self) -> bool:
        """A replay, or the look back, would tell the winning move."""
        return True

    @property
    def has_turn(self) -> bool:
        return self.seat.plays(1)

    def waiting(self) -> str:
        return ""

    @property
    def _now(self) -> Node:
        """Where play stands. A game that has strayed, as in an older file, has no move left."""
        _, now, strays = self._ending.followed(self.game)
        return Node(now.position, 0) if strays else now

    def screen(self) -> Screen:
        now, earned = self._now, self._ending.judge_game(self.game, self._settings)
        screen = screen_of(now, self._ending.length)
        if now.onward:
            screen.status += f" {self._task()}."
            cards, *asking = self._turn_sections()
            cards["heading"] = f"You carry {show(now.position.mover.integer)}"
            screen.sections[:0] = [cards, *asking]
            if not (now.reply or self._turn.evaluation):
                promise = f"You can force a win in {now.left} moves."
                screen.notice = {"tone": "info", "text": promise}
        else:
            screen.status += f" {WORDS['points'].format(points=earned.score, best=earned.best)}"
            screen.tools = [] if now.is_won else [tool("again", WORDS["again"], primary=True)]
        screen.sections += [self._about(*self._line)] if self._line else []
        screen.sections += [] if self.projector else self._notes
        return screen

    def _card(self, evaluation: Evaluation) -> Json:
        return super()._card(evaluation) | ({} if self.practice else {"detail": evaluation.whole})

    def _answer_section(self, evaluation: Evaluation) -> Json:
        """An ending's rules always have a value."""
        found = super()._answer_section(evaluation)
        return found | {"items": [one for one in found["items"] if one["key"] != "none"]}

    def settle(self) -> None:
        if self.game.awaits_reply and (reply := self._now.reply):
            self.game.play(reply[1], reply=False)

    def note_try(self, challenge: Challenge, right: bool) -> None:
        """Record only slips. One counts in any go, as on the page."""
        if not right:
            super().note_try(challenge, right)

    def _expect_turn(self) -> Turn:
        if not self._now.onward:
            raise IllegalMove("This go is over.")
        return super()._expect_turn()

    @moving
    def do_click(self, intent: Intent) -> None:
        if self._turn.landing and intent["square"] == self.game.position.mover.square:
            self.say(HOME, "wait")
        else:
            super().do_click(intent)

    def do_hint(self, _: Intent) -> None:
        """Like any intent that is not marked, this needs the whole game, which no pupil has."""

    @moving
    def do_again(self, _: Intent) -> None:
        if (now := self._now).onward or now.is_won:
            raise IllegalMove("You can start again only when a go has failed.")
        earned = self._ending.judge_game(self.game, self._settings)
        stake = WORDS["stake"].format(points=earned.score, best=earned.best)
        question = Question(WORDS["sure"], stake, WORDS["again"], WORDS["keep"])
        self.ask(question if earned.score else None, self._start_again)

    def _start_again(self) -> None:
        fresh = self._ending.game()
        fresh.update_record(lambda _: self.game.record.tried(FIRST_GO, False))
        self.game.become(fresh)
