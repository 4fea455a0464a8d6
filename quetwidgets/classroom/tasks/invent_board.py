"""A room's board for inventing rules: the grid stays, and each rule is read as on the page."""

from typing import TYPE_CHECKING

from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.board.stills import TITLE
from quetwidgets.arranging.position import SetRule
from quetwidgets.boards.panel import Panel, Setup, Standing
from quetwidgets.boards.parts import Intent, Json, Screen, intent, item, section
from quetwidgets.boards.seat import Seat, looking, moving
from quetwidgets.classroom.tasks.invent_host import reading_of
from quetwidgets.classroom.tasks.invent_page import WORDS, blanks_of
from quetwidgets.classroom.tasks.invent_scheme import FULL, Request, rate
from quetwidgets.classroom.tasks.invent_sheet import HOW_TO_PLAY, shaded
from quetwidgets.classroom.tasks.task import Settings
from quetwidgets.core.grid import index_of
from quetwidgets.core.score import Score
from quetwidgets.errors import IllegalMove

if TYPE_CHECKING:
    from quetwidgets.classroom.tasks.invent import InventTask


class InventPanel(Panel[Arrangement]):
    """Asks for the task's rules, one at a time. `notes` stand under its own sections."""

    def __init__(
        self,
        task: "InventTask",
        settings: Settings,
        notes: list[Json],
        game: Arrangement,
        setup: Setup,
    ) -> None:
        super().__init__(game, setup)
        how = item("how", HOW_TO_PLAY.format(top=game.shape.top))
        self._task, self._settings = task, settings
        self._notes = [section("how", "notes", "How to play", [how]), *notes]
        self._judged: tuple[object, Score] | None = None
        self._edition = 0  # The browser keeps the text of a box until this changes.
        self._turn_to_request(self._unwritten() or task.requests[0])

    @property
    def owns(self) -> bool:
        return False

    @property
    def has_turn(self) -> bool:
        return self.seat is not Seat.SPECTATOR

    def standing(self) -> Standing:
        written = self._earned().inventions
        futile = frozenset((one.number, one.text) for one in written if not one.points)
        return Standing(sum(one.points for one in written), futile)

    def _earned(self) -> Score:
        """It is asked for at each keystroke, so it is kept while the rules stay."""
        if self._judged is None or self._judged[0] is not self.game.position:
            self._judged = self.game.position, self._task.judge_game(self.game, self._settings)
        return self._judged[1]

    def _unwritten(self) -> Request | None:
        rules = self.game.position.rules
        return next((one for one in self._task.requests if not rules[one.number - 1]), None)

    def _kept(self, number: int) -> str:
        rule = self.game.position.rules[number - 1]
        return (rule and self._task.typed(rule)) or ""

    def _turn_to_request(self, request: Request, text: str = "") -> None:
        self._request, self.picker.text = request, text or self._kept(request.number)
        self._edition += 1

    def screen(self) -> Screen:
        task, request = self._task, self._request
        blanks, earned = blanks_of(task.position, request), self._earned()
        written, lines = {one.number: one for one in earned.inventions}, []
        for number in (one.number for one in task.requests):
            line = item(number, WORDS["unwritten"], intent("rule", key=number), tone="faint")
            if one := written.get(number):
                tone = "good" if one.points == FULL else "wait" if one.points else "bad"
                worth = f"{one.points}/{FULL}"
                line.update(text=one.text, code=True, tone=tone, mark=worth, state=worth)
            lines.append(line | {"badge": str(number), "pressed": number == request.number})
        total = WORDS["total"].format(points=earned.score, best=earned.best)
        sections = [section("rules", "choices", WORDS["rules"], lines, detail=total)]
        if self.has_turn:
            sections = [*self._box(blanks), *sections, *self._notes]
        is_done = earned.result == "solved" or not self.has_turn
        status = total if is_done else WORDS["status"].format(**blanks)
        return Screen(
            TITLE, status, shaded(task.position, task.requests, request.number), [], sections
        )

    def _box(self, blanks: Json) -> list[Json]:
        """The box to type in, and how its text is read."""
        task, (number, aim, *_), text = self._task, self._request, self.picker.text
        reading = reading_of(task.position, number, aim, text, task.offered)
        slot = f"{number} {self._edition}"
        problem = {"problem": reading["problem"]} if "problem" in reading else {}
        search = {"text": text, "hint": WORDS["hint"], "slot": slot, "readable": not problem}
        is_new = reading["items"] and not problem and text != self._kept(number)
        keep = item("keep", "Keep this rule", intent("pick", text=text, slot=slot), primary=True)
        heading = WORDS["box"].format(**blanks)
        found = [section("box", "notes", heading, [], search=search | problem)]
        found += [section("keep", "notes", "", [keep])] if is_new else []
        card = section("reading", "notes", WORDS["meant" if problem else "read"], reading["items"])
        return [*found, card] if reading["items"] else found

    def _keep(self, request: Request, text: str) -> int:
        """Write a rule into the game, and return its points."""
        task = self._task
        rated = rate(task.position, request.number, request.aim, text, task.offered)
        self.game.apply(SetRule(request.number, rated.rule))
        return rated.points

    def _go_on_to(self, request: Request) -> None:
        """Turn to another number. A rule in the box is not lost, unless a kept one earns more."""
        task, (number, aim, *_), typed = self._task, self._request, self.picker.text
        new, old = (
            reading_of(task.position, number, aim, text, task.offered)["points"]
            for text in (typed, self._kept(number))
        )
        if new > old:
            self._keep(self._request, typed)
        self._turn_to_request(request)

    def _request_for(self, number: object) -> Request:
        for request in self._task.requests:
            if str(request.number) == str(number):
                return request
        raise IllegalMove(WORDS["unasked"].format(number=number))

    @looking
    def do_rule(self, intent: Intent) -> None:
        self._go_on_to(self._request_for(intent["key"]))

    @looking
    def do_click(self, intent: Intent) -> None:
        number = self._task.position.cells[index_of(intent["square"], self.game.shape)]
        if any(one.number == number for one in self._task.requests):
            self._go_on_to(self._request_for(number))
        else:  # It is no slip.
            self.say(WORDS["unasked"].format(number=number))

    @moving
    def do_take(self, intent: Intent) -> None:
        """Put a text that may have been meant into the box."""
        self._turn_to_request(self._request, intent["text"])

    @moving
    def do_pick(self, intent: Intent) -> None:
        """Keep a rule. Its slot names the number, so it may be sent again after a break."""
        request = self._request_for(intent["slot"].partition(" ")[0])
        points = self._keep(request, intent["text"])
        self._turn_to_request((points and self._unwritten()) or request)
        said = f"Rule {request.number} earns {points} of {FULL} points."
        self.say(said, "good" if points == FULL else "wait")
