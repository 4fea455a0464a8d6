"""What every board of the torus has: its rules, its limit, the deal, and the look back."""

from dataclasses import replace
from functools import partial

from quetwidgets import alter
from quetwidgets.alterations.advice import Blunder, finding_blunder
from quetwidgets.alterations.board.cards import (
    NO_MOVE,
    card,
    cards_section,
    definition_section,
    working,
)
from quetwidgets.alterations.board.preview import defined, preview
from quetwidgets.alterations.board.scene import moves_played, torus_scene
from quetwidgets.alterations.board.stills import (
    TorusPictures,
    limit_text,
    narrate,
    torus_state,
    torus_title,
)
from quetwidgets.alterations.book import line_keys
from quetwidgets.alterations.game import CLASSROOM_LIMIT, Alterations
from quetwidgets.alterations.position import (
    LINES,
    Line,
    Move,
    Position,
    SetLimit,
    SetRule,
    line_name,
)
from quetwidgets.alterations.slips import Evaluation
from quetwidgets.boards.panel import Setup
from quetwidgets.boards.parts import Intent, Json, Question, Screen, item, section, tool
from quetwidgets.boards.seat import looking, moving
from quetwidgets.boards.versus import VersusPanel
from quetwidgets.drawing.scene import Scene
from quetwidgets.drawing.stills import Still
from quetwidgets.errors import IllegalMove
from quetwidgets.rules.book import slot_of
from quetwidgets.words import counted, show

ADVICE_SECONDS, SOLVE_SECONDS = 3, 30
_MOST_LOGGED = 4
_MOST_NAMED = 2


def rewriting(before: Position, after: Position) -> str:
    """Which integers in play a change of limit rewrites; empty if none."""
    was, now = ([*(pawn.integer for pawn in at.pawns), *at.cells] for at in (before, after))
    pairs = [(old, new) for old, new in zip(was, now, strict=True) if old and new and old != new]
    if not pairs:
        return ""
    changes = [f"{show(old)} as {show(new)}" for old, new in dict.fromkeys(pairs)]
    named = ", ".join(changes[:_MOST_NAMED]) + (", and so on" if changes[_MOST_NAMED:] else "")
    return f"{counted(len(pairs), 'number')}: {named}"


class TorusPanel(VersusPanel[Alterations]):
    """Leaves the making of a move to `AssistedPanel` and `PracticePanel`."""

    def __init__(self, game: Alterations, setup: Setup) -> None:
        super().__init__(game, setup)
        self._line: tuple[Line, int] | None = None
        self._picking = False
        limits = (at.limit for at in reversed(game.positions) if at.limit)
        self._limit = next(limits, CLASSROOM_LIMIT)
        self.reset()

    def reset(self) -> None:
        self._limit = self.game.limit or self._limit  # The one that the Limit button puts back.
        self._only: Line | None = None  # The card that is pressed.

    def still(self) -> Still:
        found = super().still()
        if self.practice or self.hides:
            return replace(found, scene=torus_scene(self.game.position))
        return found

    @property
    def _writers(self) -> tuple[int, ...]:
        """The players whose rules this seat writes. The computer writes none."""
        return (1, 2) if self.setup.handout and self.setup.handout.alone else self.seat.value

    def _selected(self) -> tuple[Line, int] | None:
        """The rule that is looked at: the one clicked, else the next that is missing."""
        position = self.game.position
        missing = (
            (line, index)
            for index in range(position.n)
            for player, line in enumerate(LINES, 1)
            if position.rules(line)[index] is None and player in self._writers
        )
        return self._line or next(missing, None)

    @property
    def has_turn(self) -> bool:
        """Whether this seat has a move, or a rule to write: a row's for 1, and a column's for 2."""
        lines = (self.game.position.rules(LINES[player - 1]) for player in self._writers)
        return super().has_turn or not all(map(all, lines))

    @property
    def takes_text(self) -> bool:
        return True

    def screen(self) -> Screen:
        game, position, selected = self.game, self.game.position, self._selected()
        phase, outcome = position.phase, position.outcome
        sections = self.opponent_sections()
        if selected and (self._picking or position.rules(selected[0])[selected[1]] is None):
            sections.append(self._picker_section(*selected))
        elif position.started:
            sections += self._turn_sections()
        if selected and position.rules(selected[0])[selected[1]]:
            sections.append(self._about(*selected))
        elif any(position.writers) and not self.projector:
            sections.append(self._log())
        player = outcome.winner or 0 if outcome else game.turn
        if phase == "ruling":
            player = LINES.index(selected[0]) + 1 if selected else 0
        scene = self._scene()
        return Screen(torus_title(position), self._status(), scene, self._tools(), sections, player)

    def _scene(self) -> Scene:
        return torus_scene(self.game.position, selected=self._selected())

    def _task(self) -> str:
        """What the mover is to do next, for the status."""
        raise NotImplementedError

    def _about(self, line: Line, index: int) -> Json:
        return definition_section(self.game.position, line, index)

    def _status(self) -> str:
        position, selected = self.game.position, self._selected()
        match position.phase:
            case "ruling" if selected and not position.has_rules:
                name, player = line_name(*selected), LINES.index(selected[0]) + 1
                if self.practice:
                    return f"Player {player}: type a rule for {name}."
                return f"Player {player}: choose a rule for {name} from the list, or type your own."
            case "undecided":
                return f"{torus_state(position)} {position.remedy()}"
            case "playing":
                task = self._task()
                if self.game.awaits_reply:
                    task = "it is choosing" if self.job else "press Let it move"
                return f"{self.name(position.turn)}, on {position.mover!r}: {task}."
        return torus_state(position)

    def _tools(self) -> list[Json]:
        game, phase = self.game, self.game.phase
        tools = self.history_tools(game) + self._help_tools()
        # Once pressed it stays, since pressing it again is the way back.
        just_set = any(isinstance(step, SetLimit) for step in game.history[-1:])
        if just_set or phase == "undecided" or (phase != "over" and not self.projector):
            urgent = phase == "undecided" and game.limit is None
            limit = tool("limit", "Limit", pressed=game.limit is not None, primary=urgent)
            tools.append(limit | {"seldom": phase != "undecided"})
        tools += [tool("deal", "New deal", seldom=phase != "over")] if self._may_deal else []
        return tools + self.opponent_tools()

    def _help_tools(self) -> list[Json]:
        phase = self.game.phase
        if phase == "playing":
            return [tool("hint", "Hint", shortcut="h")]
        if phase == "ruling" or not any(self.game.position.writers) or self.hides:
            return []
        blunder = [tool("blunder", "Where was it lost?")] if phase == "over" else []
        return [tool("replay", "Replay"), *blunder]

    @property
    def _may_deal(self) -> bool:
        phase, people = self.game.phase, {1} if self.game.opponent else {1, 2}
        is_fresh = people.isdisjoint(self.game.position.writers)
        return phase in {"over", "undecided"} or (phase == "playing" and is_fresh)

    def _turn_sections(self) -> list[Json]:
        position, cards = self.game.position, []
        for line in LINES:
            evaluation = Evaluation(position, line)
            option = evaluation.option
            is_open = any(position.destinations(value) for value in option.values)
            state = {} if is_open else NO_MOVE
            if option.unknown:
                state = {"tone": "wait", "mark": "?", "state": "not computed"}
            worked = {} if self.hides else state | {"detail": working(evaluation)}
            cards.append(card(evaluation, line == self._only) | worked)
        return [cards_section(position, cards)]

    def _log(self) -> Json:
        played = list(enumerate(moves_played(self.game), 1))[::-1][:_MOST_LOGGED]
        lines = [item(i, self._told_move(*move), badge=str(i), tone="faint") for i, move in played]
        return section("log", "notes", "The last moves", lines)

    def _told_move(self, before: Position, move: Move) -> str:
        return f"{narrate(before, move)}."

    def _picker_section(self, line: Line, index: int) -> Json:
        text, hint = self.picker.text, "Type a rule: add 3, 3m + 1, phi(m), divisors"
        named = alter.search(text) if text.strip() or not self.practice else []
        valued = partial(preview, self.game.position, line, index)
        tried = defined if self.practice or self.hides else valued
        heading = f"{'Write' if self.practice else 'Choose'} a rule for {line_name(line, index)}"
        return self.picker.section(f"{line}/{index}", "alterations", heading, hint, named, tried)

    def replied(self) -> None:
        self.say(self._told_move(*moves_played(self.game)[-1]))

    def _play(self, move: Move | str) -> None:
        self.play(move)
        self._line, self._picking = None, False

    @looking
    def do_rule(self, intent: Intent) -> None:
        line = LINES[not intent["key"].isalpha()]
        chosen = line, slot_of(intent["key"], line_keys(line, self.game.n), line)
        self._line, self._picking = None if chosen == self._line else chosen, False

    @moving
    def do_pick(self, intent: Intent) -> None:
        selected = self._selected()
        if selected is None:
            raise IllegalMove("Click a row's or a column's rule first.")
        old, new = self.game.position.rules(selected[0])[selected[1]], self.picker.pick(intent)
        if not self.owns and (old or LINES.index(selected[0]) + 1 not in self._writers):
            raise IllegalMove("You can write only your own rules, and each of them once.")
        self.game.as_deed(lambda game: game.set_rules(SetRule(*selected, new)))
        self._line, self._picking = None, False
        self.picker.clear()

    def do_limit(self, _: Intent) -> None:
        trial = self.game.copy()
        trial.limit = limit = self._limit if self.game.limit is None else None
        rewritten = rewriting(self.game.position, trial.position)
        news = f"The limit is now {limit_text(limit)}." if limit else "The limit is off."
        deed = partial(setattr, self.game, "limit", limit)
        if rewritten and trial.awaits_reply:
            detail = f"It rewrites {rewritten}. The computer then moves at once."
            self.ask(Question("Change the limit?", detail, "Change it"), deed)
        elif rewritten:
            deed()
            self.say(f"{news} That rewrote {rewritten}. To go back, press Limit again now.", "wait")
        else:
            deed()
            self.say(news)

    def do_deal(self, _: Intent) -> None:
        if self.game.phase == "playing" and not self._may_deal:
            raise IllegalMove("A game is under way. Finish it, or undo its moves, first.")
        moves = len(moves_played(self.game))
        lost = f"This game and its {counted(moves, 'move')}" if moves else "This deal"
        detail = f"The rules stay. {lost} can't be brought back."
        question = Question("Start again with a new deal?", detail, "Deal again", "Keep this game")
        self.ask(question, partial(self.game.deal, reply=False))

    def _searchable(self) -> Position:
        if self.game.phase != "playing":
            raise IllegalMove(torus_state(self.game.position))
        return self.game.position

    @looking
    def do_blunder(self, _: Intent) -> None:
        self.expect_nothing_hidden()
        work = finding_blunder(self.game.positions, self.game.history, SOLVE_SECONDS)
        self.start("Looking back", work, self._show_blunder)

    def _show_blunder(self, blunder: Blunder) -> None:
        if blunder.index is None or blunder.move is None:
            self.say(blunder)
            return
        self.show_reel(*TorusPictures().reviewed(self.game.copy(), blunder))
