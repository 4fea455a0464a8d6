"""Task: what one pupil is asked to do. Dealing, folders and marking know only this of it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from quetwidgets.boards.panel import Panel, Setup
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tasks.codes import LONG, AnswerCode
from quetwidgets.classroom.tasks.own_rules import OwnRules
from quetwidgets.classroom.tasks.print_page import Area, PrintPage
from quetwidgets.core.chance import Seed
from quetwidgets.core.game import Game
from quetwidgets.core.score import Score
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.work import Work
from quetwidgets.errors import InputError

SCORINGS = {"quet": "Quet's score", "partial": "Partial credit"}


@dataclass(frozen=True)
class Settings:
    """What all of a homework's tasks share. The defaults are those of a folder that names none."""

    seed: Seed
    size: int
    level: str
    topic: str | None
    title: str
    feedback: str
    task: str = "solve"
    practice: bool = False
    scoring: str = "quet"
    rules: OwnRules = OwnRules()  # noqa: RUF009  (It is immutable.)

    def as_json(self) -> Json:
        return vars(self) | {"rules": self.rules.as_json()}

    @property
    def description(self) -> str:
        task = "" if self.task == Settings.task else self.task  # The default goes unsaid.
        parts = [task, f"{self.size}×{self.size}", self.level]
        parts += [f"on {self.topic}" if self.topic else "", "own rules" if self.rules else ""]
        return ", ".join(filter(None, parts))


class Unsolved(Exception):
    """A stored solution does not solve its task."""


class Task(ABC):
    """One pupil's task. It is stored as a saved game and details, from which `read` makes it."""

    game_type: ClassVar[type[Game[Any]]]
    game_title: ClassVar[str]
    since: ClassVar[int] = 2
    """The first version of a homework folder that may hold it."""
    rules_for: ClassVar[str] = "arranging"
    feedbacks: ClassVar[Sequence[str]] = ("live",)
    scorings: ClassVar[Sequence[str]] = ()
    """Those of `SCORINGS` by which it can be marked, the default first, if it has a choice."""
    has_class_page: ClassVar[bool] = False
    """Whether it has `making_class_page` in place of `page`."""
    key_note: ClassVar[str]
    """At the foot of each page of the key."""

    fingerprint: str
    """Four characters that stand for it in its answer codes."""

    @classmethod
    def check(cls, settings: Settings) -> None:
        """Raise if a setting means nothing for this task."""
        if settings.feedback not in cls.feedbacks:
            raise InputError(f"The task {settings.task!r} has no choice of feedback. Leave it out.")

    @classmethod
    @abstractmethod
    def take_rules(cls, rules: Any, n: int) -> OwnRules:
        """The teacher's rules as data, once they are known to be of use."""

    @classmethod
    @abstractmethod
    def drawing(cls, settings: Settings, seed: str, redraws: int) -> Work[Self]:
        """Draw a task. `redraws` counts this pupil's that were too like another's."""

    @classmethod
    @abstractmethod
    def tell_of_help(cls, tasks: Sequence[Any], settings: Settings) -> None:
        """Say so if the teacher's rules were not enough for these new tasks."""

    @classmethod
    @abstractmethod
    def fingerprint_of(cls, game: Any) -> str:
        """The `fingerprint` of the task that has this game."""

    @classmethod
    @abstractmethod
    def read(cls, game: Any, details: Stored, settings: Settings) -> Self:
        """Make the task again from its game and details. Raises Damaged or Unsolved."""

    @abstractmethod
    def game(self) -> Game[Any]:
        """A fresh game, to store or to play."""

    @abstractmethod
    def details(self) -> Json:
        """What is stored beside the game. Pupils never get it."""

    @property
    @abstractmethod
    def solution(self) -> Any:
        """What `Homework.solutions` gives the teacher."""

    @property
    def signs(self) -> list[Hashable]:
        """What tells it from other tasks: no two of one homework share any of these."""
        return [self.fingerprint]

    @property
    def form(self) -> str:
        """The second character of its answer codes."""
        return LONG

    def agrees_with(self, content: AnswerCode) -> bool:
        """Whether a code with its fingerprint shows no sign of being for another task."""
        return True

    @property
    @abstractmethod
    def best(self) -> int:
        """The best possible score, which is the same for the whole class."""

    @abstractmethod
    def judge_game(self, game: Any, settings: Settings, told: Collection[str] = ()) -> Score:
        """What the work in a game earns: one that `game` gave, after play.

        Only what the task asks for is read from it, so changing anything else gains nothing.
        `told` has the squares whose numbers hints have told.
        """

    @abstractmethod
    def played(self, content: AnswerCode) -> Game[Any]:
        """The game that a code stands for. Raises CodeError if no page could have written it."""

    def judge(self, content: AnswerCode, settings: Settings) -> Score:
        """What an answer code earns."""
        return self.judge_game(self.played(content), settings)

    @abstractmethod
    def board(self, settings: Settings, game: Any, setup: Setup) -> Panel[Any]:
        """A room's board for its game, which allows just what its sheet does."""

    def page(self, title: str, settings: Settings) -> str:
        """The pupil's HTML file, which ends in an answer code."""
        raise NotImplementedError

    @classmethod
    def making_class_page(cls, tasks: Mapping[Pupil, Any], settings: Settings) -> Work[str]:
        """One HTML file for all the pupils, in which each finds their own task."""
        raise NotImplementedError

    @abstractmethod
    def draw_sheet(self, page: PrintPage, top: float, settings: Settings) -> None:
        """Draw the pupil's printed sheet, below its heading."""

    @abstractmethod
    def key_layout(self) -> tuple[int, int]:
        """How many keys go across a page, and how many down."""

    @abstractmethod
    def draw_key(self, page: PrintPage, area: Area) -> None:
        """Draw the solution for the teacher's key."""

    @abstractmethod
    def key_text(self) -> str:
        """The solution as plain text."""
