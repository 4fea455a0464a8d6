"""The torus in practice: the player picks a rule, types its value, and finds where it leads."""

from collections import Counter
from dataclasses import dataclass, field

from quetwidgets.alterations.advice import Hint, hinting
from quetwidgets.alterations.board.cards import NO_MOVE, card, cards_section
from quetwidgets.alterations.board.panel import ADVICE_SECONDS, TorusPanel
from quetwidgets.alterations.board.scene import moves_played, way
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import LINES, Line, Move, Position
from quetwidgets.alterations.slips import PART, WHOLE, Evaluation, Landing
from quetwidgets.arithmetic.integers import read_integer, whole
from quetwidgets.boards.panel import Setup
from quetwidgets.boards.parts import Intent, Json, Screen, intent, item, section, tool
from quetwidgets.boards.seat import looking, moving
from quetwidgets.core.grid import check_square
from quetwidgets.core.record import Challenge
from quetwidgets.errors import IllegalMove, InputError
from quetwidgets.words import quote, shorten, show


@dataclass
class Turn:
    """How far the mover has come.

    earned  the rules of which a value is known
    dead    the values that are known to lead nowhere; None for a rule that has no value
    stages  the help that was given, by the key of each challenge
    advice  the move for which a hint has named a rule
    """

    position: Position
    evaluation: Evaluation | None = None
    landing: Landing | None = None
    earned: set[Line] = field(default_factory=set)
    dead: set[tuple[Line, int | None]] = field(default_factory=set)
    stages: Counter[str] = field(default_factory=Counter)
    nudge: str = ""
    advice: Move | None = None

    def land(self, value: int) -> None:
        advised = self.advice.to if self.advice and self.advice.value == value else ""
        self.landing = Landing(self.position, value, advised)


def challenge_of(task: Evaluation | Landing, moves: int) -> Challenge:
    """How the record of practice knows a task that is met after so many moves."""
    position = task.position
    what = task.option.name if isinstance(task, Evaluation) else shorten(task.value)
    key = f"{moves + 1}. {position.mover.square} {shorten(position.mover.integer)}: {what}"
    return Challenge(key, task.concept, position.turn)


class PracticePanel(TorusPanel):
    """Asks for each value and destination, and shows none until it is found or missed thrice."""

    def __init__(self, game: Alterations, setup: Setup) -> None:
        self._turn = Turn(game.position)
        super().__init__(game, setup)

    def reset(self) -> None:
        super().reset()
        if self._turn.position is not self.game.position:  # Else only the record has changed.
            self._turn = Turn(self.game.position)

    def _challenge(self, task: Evaluation | Landing) -> Challenge:
        return challenge_of(task, len(moves_played(self.game)))

    def _stage(self, task: Evaluation | Landing) -> int:
        """The stage of help that was earned. It is on the record, so it outlasts a restart."""
        challenge = self._challenge(task)
        return max(self._turn.stages[challenge.key], self.game.record.so_far(challenge).slips)

    def _help(self, task: Evaluation | Landing) -> list[str]:
        stage = self._stage(task)
        return [text for due, text in ((PART, task.part), (WHOLE, task.whole)) if stage >= due]

    def screen(self) -> Screen:
        screen = super().screen()
        if self.game.phase in {"over", "undecided"}:
            screen.sections[:0] = self.record_sections()
        return screen

    def _task(self) -> str:
        turn = self._turn
        if turn.landing:
            return f"go {show(abs(turn.landing.value))} in a straight line. Click where you land"
        if turn.evaluation and turn.evaluation.option.values and turn.evaluation.is_given:
            return "choose one of the values"
        if turn.evaluation and not self._is_spent(turn.evaluation):
            return f"work out what {turn.evaluation.option.name} gives, and type it"
        return "choose the other rule" if turn.dead else "choose the rule of your row or column"

    def _is_spent(self, evaluation: Evaluation) -> bool:
        """Whether the player knows that this rule gives no move."""
        line, values = evaluation.option.rule, evaluation.option.values
        return all((line, value) in self._turn.dead for value in values or [None])

    def _turn_sections(self) -> list[Json]:
        if self.game.phase != "playing":
            return super()._turn_sections()
        position, turn = self.game.position, self._turn
        cards = [self._card(Evaluation(position, line)) for line in LINES]
        sections = [cards_section(position, cards)]
        if turn.landing:
            sections.append(self._landing_section(turn.landing))
        elif turn.evaluation and not self._is_spent(turn.evaluation):
            sections.append(self._answer_section(turn.evaluation))
        return sections

    def _card(self, evaluation: Evaluation) -> Json:
        turn, line = self._turn, evaluation.option.rule
        is_chosen = bool(turn.evaluation and turn.evaluation.option.rule == line)
        is_known = line in turn.earned or (line, None) in turn.dead
        # The working of a choice holds values that have not been found yet.
        shows_all = is_known and (evaluation.is_given or len(evaluation.option.raw) < 2)
        detail = evaluation.whole if shows_all else getattr(evaluation.rule, "definition", "")
        state = NO_MOVE if self._is_spent(evaluation) else {}
        return card(evaluation, is_chosen) | {"detail": detail} | state

    def _lines(self, task: Evaluation | Landing) -> list[Json]:
        lines = [item(f"help{i}", text) for i, text in enumerate(self._help(task))]
        nudge = item("nudge", self._turn.nudge, tone="wait", mark="!")
        return [nudge, *lines] if self._turn.nudge else lines

    def _answer_section(self, evaluation: Evaluation) -> Json:
        option, heading = evaluation.option, evaluation.question
        if evaluation.is_given:
            values = enumerate(option.values)
            choices = [item(i, show(value), intent("choose", index=i)) for i, value in values]
            return section("values", "choices", "Choose a value", choices, focus=True)
        lines = [tool("none", "It has no value"), *self._lines(evaluation)]
        blank = {"label": heading, "intent": intent("answer")}
        return section(f"answer {option.rule}", "notes", heading, lines, blank=blank, focus=True)

    def _landing_section(self, landing: Landing) -> Json:
        lines = [item("given", landing.given)] if landing.given else []
        lines += [tool("blocked", "It reaches no open square"), *self._lines(landing)]
        return section("landing", "notes", f"Where does {show(landing.value)} take you?", lines)

    def _told_move(self, before: Position, move: Move) -> str:
        evaluation, laps = Evaluation(before, move.rule), Landing(before, move.value).remainder
        said = f"Player {before.turn} takes {evaluation.option.name}. {evaluation.whole}"
        if move.value not in evaluation.option.raw or evaluation.option.raw[1:]:
            said += f" The value written is {show(move.value)}."
        lead = f"As {laps}, that" if laps else "That"
        return f"{said} {lead} goes {way(before, move)} to {move.to}."

    def _expect_turn(self) -> Turn:
        self.expect_human()
        self._searchable()
        return self._turn

    @moving
    def do_only(self, intent: Intent) -> None:
        """Choose this card's rule. One whose only value is known goes straight on."""
        turn, line = self._expect_turn(), LINES[intent["line"] == "column"]
        evaluation = turn.evaluation = Evaluation(turn.position, line)
        turn.landing, turn.nudge, self._line = None, "", None
        values = evaluation.option.values
        if evaluation.is_given:
            turn.earned.add(line)
            turn.dead |= set() if values else {(line, None)}
            given = "This one is too much to do by hand, so it is given."
            self.say(given if values else evaluation.whole)
        if len(values) == 1 and line in turn.earned and not self._is_spent(evaluation):
            turn.land(values[0])

    def _evaluation(self) -> Evaluation:
        evaluation = self._expect_turn().evaluation
        if evaluation is None:
            raise IllegalMove("First choose a rule: click the card of your row or your column.")
        return evaluation

    def _judge(self, task: Evaluation | Landing, right: bool, nudge: str) -> bool:
        """Record a try. A wrong one earns the next stage of help."""
        stage, challenge = self._stage(task) + (not right), self._challenge(task)
        self.note_try(challenge, right)
        self._turn.stages[challenge.key], self._turn.nudge = stage, "" if right else nudge
        if not right:
            self.refusals += 1
            self.say(" ".join([nudge, *self._help(task)[-1:]]), "bad")
        return right

    @moving
    def do_answer(self, intent: Intent) -> None:
        evaluation, answer = self._evaluation(), _read(intent["value"])
        value = evaluation.written(answer)
        if evaluation.is_given or self._turn.landing:
            raise IllegalMove("You have the value. Now click where it takes you.")
        self._judge(
            evaluation, value is not None, f"Not {show(answer)}. {evaluation.nudge(answer)}"
        )
        if value is not None:
            folded = f" The limit turns it into {show(value)}." if value != answer else ""
            self._earn(evaluation, value)
            self.say(f"Yes, {show(answer)}.{folded}", "good")

    def _earn(self, evaluation: Evaluation, value: int) -> None:
        self._turn.earned.add(evaluation.option.rule)
        self._turn.land(value)

    @moving
    def do_choose(self, intent: Intent) -> None:
        evaluation = self._evaluation()
        values = evaluation.option.values
        if not (evaluation.is_given and values):
            raise IllegalMove("Work the value out, and type it.")
        self._earn(evaluation, values[whole(intent["index"], "The choice", 0, len(values) - 1)])

    @moving
    def do_none(self, _: Intent) -> None:
        evaluation = self._evaluation()
        if self._judge(evaluation, not evaluation.option.values, evaluation.nudge(None)):
            self._turn.dead.add((evaluation.option.rule, None))
            self.say(f"Yes. {evaluation.whole}", "good")

    def _landing(self) -> Landing:
        evaluation, landing = self._evaluation(), self._turn.landing
        if landing is None:
            if self._is_spent(evaluation):
                raise IllegalMove("Choose the other rule.")
            how = "choose a value" if evaluation.is_given else "type the value, and press Enter"
            raise IllegalMove(f"First {how}.")
        return landing

    @moving
    def do_click(self, intent: Intent) -> None:
        landing, square = self._landing(), check_square(intent["square"], self.game.n)
        if landing.is_counted_right(square) and square not in landing.open:
            taken = landing.position.obstacle(square)
            self.say(f"That is the right distance. {taken} Is any way open?", "wait")
        elif self._judge(landing, square in landing.open, landing.nudge(square)):
            self._play(Move(self._evaluation().option.rule, landing.value, square))

    @moving
    def do_blocked(self, _: Intent) -> None:
        landing = self._landing()
        if self._judge(landing, not landing.open, landing.nudge(None)):
            self._turn.dead.add((self._evaluation().option.rule, landing.value))
            self._turn.landing = None
            self.say(f"Yes. {landing.whole}", "good")

    @moving
    def do_hint(self, _: Intent) -> None:
        """Say which rule is worth a look; once one is chosen, the next part of its working."""
        turn = self._expect_turn()
        task = turn.landing or turn.evaluation
        if isinstance(task, Evaluation) and (task.is_given or self._is_spent(task)):
            task = None
        stage = max(self._stage(task) + 1, PART) if task else 0
        if stage <= WHOLE:
            self.note_hint(turn.position.turn)
        if task is None and self.setup.handout:  # Looking ahead would win the game for the pupil.
            self.say("Choose a rule yourself. Hint then helps you to work it out.")
            return
        if task is None:
            work = hinting(turn.position, ADVICE_SECONDS)
            self.start("Looking ahead", work, self._advise)
            return
        if stage == WHOLE:
            self.note_try(self._challenge(task), False)  # What is copied is no first try.
        turn.stages[self._challenge(task).key], turn.nudge = stage, ""
        self.say(self._help(task)[-1])

    def _advise(self, hint: Hint) -> None:
        self._turn.advice = hint.move
        self.say(hint.nudge)

    @looking
    def do_replay(self, intent: Intent) -> None:
        if self.game.phase == "playing":
            raise IllegalMove("The replay shows every move, so it comes when the game is over.")
        super().do_replay(intent)


def _read(text: str) -> int:
    answer = read_integer("".join(text.split()).replace("−", "-").replace("–", "-"))
    if answer is None:
        instead = f", not {quote(text)}" if text else ""
        raise InputError(f"Type one integer, such as 12 or −5{instead}.")
    return answer
