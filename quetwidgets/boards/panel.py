"""Panel: one board's side of a game. It turns the state into a view and intents into changes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from quetwidgets.arithmetic.integers import whole
from quetwidgets.boards.parts import Intent, Json, Question, Screen, tool
from quetwidgets.boards.picker import Picker
from quetwidgets.boards.replay import ONWARD, replay_screen
from quetwidgets.boards.seat import Need, Seat, looking, moving, need_of
from quetwidgets.core.game import Game
from quetwidgets.core.grid import Rows, rows_of
from quetwidgets.core.record import Challenge
from quetwidgets.core.versus import Player
from quetwidgets.core.work import Budget, Job, Work
from quetwidgets.drawing.annotations import Annotations
from quetwidgets.drawing.scene import Scene, Spot
from quetwidgets.drawing.stills import Pictures, Reel, Still
from quetwidgets.errors import IllegalMove, InputError, QuetError
from quetwidgets.words import listing, quote

G = TypeVar("G", bound=Game[Any])
T = TypeVar("T")
Tone = Literal["info", "good", "wait", "bad"]

FEEDBACK = ("live", "on request", "strict")
# These change nothing in the game, so it does not matter how old a view they come from.
_TIMELESS = {"select", "rule", "search", "stop", "decline"}
_RATING_SECONDS = 5


class Handout(NamedTuple):
    """What makes a board a pupil's, whose work is marked.

    game   gives the teacher's game as it is now, whose rules the pupil can't change
    alone  whether the computer is the only other player
    """

    game: Callable[[], Game[Any]]
    alone: bool


class Standing(NamedTuple):
    """How a seat's work stands: a count that rises as it gets on, and the faults in sight."""

    progress: int
    faults: frozenset[object] = frozenset()


class Shown(NamedTuple):
    """The numbers that a board has in sight, and its selected square."""

    grid: Rows
    selected: str | None


def check_feedback(feedback: object) -> str:
    if not (isinstance(feedback, str) and feedback in FEEDBACK):
        raise InputError(
            f"feedback is {listing(map(repr, FEEDBACK), 'or')}, not {quote(feedback)}."
        )
    return feedback


@dataclass(frozen=True)
class Setup:
    """What a board is opened with.

    `computer` makes an opponent of a given level. Without it, the board can't change player 2.
    `drawn` and `kept` outlast a change of game or of settings, so what is hidden goes in `kept`.
    """

    seat: Seat
    feedback: str
    projector: bool
    pictures: Pictures[Any]
    computer: Callable[[str], Player] | None
    practice: bool = False
    handout: Handout | None = None
    drawn: Annotations = field(default_factory=Annotations)
    kept: dict[str, Any] = field(default_factory=dict)


class Panel(Generic[G]):
    """A board's state and deeds. The intent {"do": "x"} calls `do_x`, if the seat may do it.

    Its Channel lets one thread in at a time.
    """

    def __init__(self, game: G, setup: Setup) -> None:
        self.game, self.setup, self.seat = game, setup, setup.seat
        self.feedback, self.projector = check_feedback(setup.feedback), setup.projector
        self.practice = setup.practice
        self.job: Job[Any] | None = None
        self._done: Callable[[Any], None] = lambda answer: None
        self._notice: tuple[Tone, str] | None = None
        self.picker = Picker()
        self._reel: Reel | None = None
        self._frame = 0
        self._asked: tuple[Question, Callable[[], object]] | None = None
        self.refusals = 0
        """How many moves and answers it has turned down as wrong."""
        self.told: set[str] = set()
        """The squares whose numbers its hints have told."""
        self._acting, self._cue = False, ""
        self._seen, self._course = self.seen(), self.played().course
        self._overtaken = 0  # The revision of the last move that was not made on this board.
        self.shown = Shown([], None)
        self._pointed: str | None = None  # It counts as selected if the board selects no square.
        self._is_outlined = False
        self.first_revision = 0
        """Views count from here, so that a click on an earlier game's view is not played."""

    def screen(self) -> Screen:
        raise NotImplementedError

    def still(self) -> Still:
        """The picture of this board. It shows nothing that the board keeps back."""
        return self.setup.pictures.still(self.game)

    def lasting_still(self) -> Still:
        """A picture that may stay for good: it shows nothing that the game will hide later."""
        return self.still()

    def for_readers(self, lasting: bool) -> Game[Any] | None:
        """The game that may go with the picture; None if it would tell what that keeps back."""
        return None if self.hides else self.game.copy()

    @property
    def hides(self) -> bool:
        """Whether it keeps back something that an earlier picture may show."""
        return False

    @property
    def owns(self) -> bool:
        """Whether the whole game is this seat's: to undo, to change its rules, to solve."""
        return self.seat is not Seat.SPECTATOR

    @property
    def has_turn(self) -> bool:
        return self.owns

    def waiting(self) -> str:
        """The status for a seat that can't move now, if it needs one of its own."""
        return ""

    def standing(self) -> Standing:
        return Standing(len(self.game.history))

    def concepts(self) -> dict[str, bool]:
        """The concepts that this seat's grid puts to the test, and whether each is right."""
        return {}

    def seen(self) -> object:
        """A value that changes whenever something does that concerns this seat."""
        return self.game.revision

    def played(self) -> Game[Any]:
        """The game in which this seat makes its moves."""
        return self.game

    @property
    def takes_turns(self) -> bool:
        """Whether a move means something else once another has been made before it."""
        return False

    def select(self, square: str | None) -> None:
        """Select a square for a cell. That is only looking: it reveals and moves nothing."""
        self.let_go()
        if square and not self._reel:
            with suppress(QuetError):
                self.do_select(Intent({"square": square}))
        self._pointed, self._is_outlined = square, True

    def let_go(self) -> None:
        """Drop the selection."""

    @property
    def takes_text(self) -> bool:
        """Whether a click may open a box for text, so that the keys after it have to wait."""
        return False

    def reset(self) -> None:
        """Drop whatever was true of the old position only, once the game has changed."""

    def follow(self, game: G) -> None:
        """Take note of a change to the live game, on any thread. This may add to its record."""

    def settle(self) -> None:
        """Start whatever follows from the intent that has been carried out."""

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """Work on a snapshot, so that the game is not held while its rules are asked."""
        live, self.game = self.game, self.game.copy()
        try:
            self.catch_up()
            yield
        finally:
            self.game = live

    def view(self) -> Json:
        unsaved = self.game.unsaved
        with self.frozen():
            screen = Screen("", "This board could not be drawn.", None, [tool("undo", "Undo")])
            with self._reporting():
                if self._reel:
                    screen = replay_screen(self._reel, self._frame)
                    screen.tools.append(tool("resume", "Done"))
                else:
                    screen = self._for_seat(self.screen())
                screen.scene = screen.scene and self._drawn_on(screen.scene)
            self._note_shown(screen.scene.squares if screen.scene else ())
            if self.projector:
                self._offer_clicker(screen)
            screen.sections[:0] = [self._asked[0].section()] if self._asked else []
            revision = self.first_revision + self.game.revision
            view = screen.as_json() | {"rev": revision, "projector": self.projector}
            view |= {"takes_text": self.takes_text, "cue": self._cue}
        problem = unsaved or self.setup.drawn.problem
        if notice := self._notice or (problem and ("bad", problem)):
            view["notice"] = {"tone": notice[0], "text": notice[1]}
        if self.job:
            text = " ".join(filter(None, [f"{self.job.title}…", self.job.progress.text]))
            view["busy"] = {"text": text, "fraction": self.job.progress.fraction}
        return view

    def _drawn_on(self, scene: Scene) -> Scene:
        if self._is_outlined and not any(spot.is_selected for spot in scene.squares):
            boxes = (spot.box for spot in scene.squares if spot.name == self._pointed)
            outlines = (box._replace(key="pointed", role="opened") for box in boxes)
            scene = replace(scene, shapes=(*scene.shapes, *outlines))
        return self.setup.drawn.over(scene)

    def _note_shown(self, squares: Sequence[Spot]) -> None:
        grid, shape = getattr(self.game, "grid", []), self.game.shape
        if self.hides:
            numbers = [spot.number for spot in squares] or [None] * shape.top
            grid = self.shown.grid if self._reel else rows_of(numbers, shape)
        selected = next((str(spot.name) for spot in squares if spot.is_selected), self._pointed)
        self.shown = Shown(grid, selected)

    def _for_seat(self, screen: Screen) -> Screen:
        """The screen without the buttons that this seat would be refused."""
        if self.owns:
            return screen

        def is_open(item: Json) -> bool:
            do = item.get("intent", {}).get("do")
            return not do or self._allows(need_of(getattr(self, f"do_{do}")))

        screen.tools = list(filter(is_open, screen.tools))
        for item in (item for section in screen.sections for item in section["items"]):
            if is_open(item):
                continue
            if self.seat is Seat.SPECTATOR:
                del item["intent"]  # Grayed out, a tray would not show which numbers are left.
            else:
                item["disabled"] = True
        if not self.has_turn:
            screen.status = self.waiting() or screen.status
            screen.typing = screen.swaps = False
        return screen

    def _offer_clicker(self, screen: Screen) -> None:
        """Let a clicker press the tool that stands out, unless that would change the game."""
        for button in screen.tools:
            action = getattr(self, f"do_{button['intent']['do']}")
            if button.get("primary") and need_of(action) is Need.NOTHING:
                button.setdefault("shortcut", ONWARD)

    def say(self, text: object, tone: Tone = "info") -> None:
        self._notice = tone, str(text)

    def note_try(self, challenge: Challenge, right: bool) -> None:
        """Put a try on the record. That is a change of the game, so call it before `say`."""
        self.game.update_record(lambda record: record.tried(challenge, right))

    def note_hint(self, player: int = 0) -> None:
        if self.practice:
            self.game.update_record(lambda record: record.hinted(player))

    def ask(self, question: Question | None, deed: Callable[[], object]) -> None:
        """Do the deed if it is confirmed next, with the game unchanged; with no question, now."""
        if question:
            self._asked = question, deed
        else:
            deed()

    def handle(self, message: Json) -> None:
        """Carry out an intent, or say on the board why not. It never raises."""
        self._acting = True
        if isinstance(cue := message.get("cue"), str):
            self._cue = cue[:20]
        try:
            with self._reporting():
                self._dispatch(message)
        finally:
            self._acting = False

    def _dispatch(self, message: Json) -> None:
        do = message.get("do")
        action = getattr(self, f"do_{do}", None) if isinstance(do, str) else None
        if action is None:
            raise InputError("This board can't do that here.")
        if do not in {"confirm", "select"}:
            self._asked = None
        if self._too_late(do, message.get("rev")):
            raise IllegalMove(
                "The game changed before that arrived, so it was not played. Look again, and retry."
            )
        if do in {"click", "select"} and message.get("square") in self.game.shape.squares:
            self._pointed, self._is_outlined = message["square"], False
        elif need_of(action) is not Need.NOTHING:
            self._pointed = None
        if not self._allows(need_of(action)):
            is_early = need_of(action) is Need.TURN and self.seat is not Seat.SPECTATOR
            raise IllegalMove("It is not your turn." if is_early else "This seat can't do that.")
        if self._reel and do not in {"look", "step", "resume", "stop"}:
            if do not in _TIMELESS:
                self.say("This is a replay. Press Done to go back to the game.")
            return
        if do != "select" or (self._notice and self._notice[0] == "bad"):
            self._notice = None
        revision = self.game.revision
        try:
            action(Intent(message))
        except IllegalMove:
            self.refusals += 1
            raise
        if self.game.revision != revision and do not in {"undo", "redo"}:
            self.settle()

    def _allows(self, need: Need) -> bool:
        return need is Need.NOTHING or self.owns or (need is Need.TURN and self.has_turn)

    def _too_late(self, do: object, rev: object) -> bool:
        """Whether a move that its sender had not seen has changed what an intent would do."""
        if do in _TIMELESS:
            return False
        if (
            type(rev) is not int
            or not 0 <= (rev := rev - self.first_revision) <= self.game.revision
        ):
            return True
        takes_it_back = do in {"undo", "redo"} and self._overtaken == self.game.revision
        return rev < self._overtaken and (self.takes_turns or takes_it_back)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except QuetError as error:
            self.say(error, "bad")
        except Exception as error:
            # Jupyter shows an exception in a message handler nowhere, so the board must.
            self.say(f"Unexpected {type(error).__name__}: {quote(error.args)}", "bad")

    def catch_up(self) -> None:
        """If the game has changed for this seat, drop whatever was true of the old position."""
        seen, self._seen = self._seen, self.seen()
        if seen == self._seen:
            return
        self.job, self._notice, self._asked, self._reel = None, None, None, None
        self.reset()
        self.setup.drawn.forget()
        course, self._course = self._course, self.played().course
        if course != self._course and not self._acting:
            self._overtaken = self.game.revision

    def start(self, title: str, work: Work[T], done: Callable[[T], None]) -> None:
        """Begin long work. If the game changes first, its answer is never used."""
        self.job, self._done = Job(work, title), done

    def advance(self, seconds: float) -> None:
        if not (job := self.job):
            return
        with self._reporting():
            try:
                job.advance(seconds)
            except Exception:
                self.job = None
                raise
            self.catch_up()
            if self.job is job and job.ended:
                self._conclude(job)

    def _conclude(self, job: Job[Any]) -> None:
        self.job = None
        self._done(job.answer)

    def show_reel(self, reel: Reel, at: int = 0) -> None:
        self._reel, self._frame = reel, at
        # In the middle of a game, ratings would be advice.
        if reel.rating and (self.owns or getattr(self.game, "outcome", None)):
            budget = Budget(_RATING_SECONDS)
            budget.best = lambda: reel
            self.start("Rating the moves", reel.rating(budget), lambda _: None)

    def history_tools(self, game: Game[Any]) -> list[Json]:
        return [
            tool("undo", "Undo", game.can_undo, shortcut="Control+z", repeats=True),
            tool("redo", "Redo", game.can_redo, shortcut="Control+y", repeats=True),
        ]

    @moving
    def do_confirm(self, _: Intent) -> None:
        asked, self._asked = self._asked, None
        if asked is None:
            raise IllegalMove("That question no longer stands, so nothing was done.")
        asked[1]()

    @looking
    def do_decline(self, _: Intent) -> None:
        """Drop the question, as any intent but confirm does, and do nothing else."""

    @looking
    def do_select(self, _: Intent) -> None:
        """Follow the arrow keys to a square. Most boards override this."""

    @looking
    def do_stop(self, _: Intent) -> None:
        if self.job and self.job.answer is not None:
            self._conclude(self.job)
        elif self.job:
            self.job = None
            self.say("Stopped before there was an answer.")

    @looking
    def do_search(self, intent: Intent) -> None:
        self.picker.text = intent["text"]

    def do_undo(self, _: Intent) -> None:
        self.game.undo()

    def do_redo(self, _: Intent) -> None:
        self.game.redo()

    def expect_nothing_hidden(self) -> None:
        if self.hides:
            raise IllegalMove("A replay would show what this board keeps back.")

    @looking
    def do_replay(self, _: Intent) -> None:
        self.expect_nothing_hidden()
        self.show_reel(self.setup.pictures.reel(self.game.copy()))

    @looking
    def do_look(self, intent: Intent) -> None:
        self._turn_to(whole(intent["at"], "The step"))

    @looking
    def do_step(self, intent: Intent) -> None:
        self._turn_to(self._frame + whole(intent["by"], "The step"))

    def _turn_to(self, frame: int) -> None:
        self._frame = max(0, min(frame, len(self._reel.film) - 1)) if self._reel else 0

    @looking
    def do_resume(self, _: Intent) -> None:
        if self._reel and self._reel.rating:
            self.job = None
        self._reel = None
