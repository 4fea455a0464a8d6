"""The task "torus": an ending of Integer-Alterations, to be won against set replies."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from quetwidgets.alterations.board.stills import TITLE
from quetwidgets.alterations.endings import Node, finding, set_reply
from quetwidgets.alterations.game import Alterations
from quetwidgets.alterations.position import Move, Position
from quetwidgets.arranging.answers import digest
from quetwidgets.boards.panel import Setup
from quetwidgets.classroom.tasks import torus_page, torus_scheme, torus_sheet
from quetwidgets.classroom.tasks.codes import AnswerCode, long_code
from quetwidgets.classroom.tasks.own_rules import OwnRules
from quetwidgets.classroom.tasks.pages import sheet_preview
from quetwidgets.classroom.tasks.print_page import Area, PrintPage
from quetwidgets.classroom.tasks.task import Settings, Task, Unsolved
from quetwidgets.classroom.tasks.torus_board import EndingPanel
from quetwidgets.classroom.tasks.torus_rules import DIFFICULTIES, check_topic, our_rules, own_rules
from quetwidgets.classroom.tasks.torus_scheme import FIRST_GO, WIN, Ply, Slip, challenges
from quetwidgets.core.chance import Chance
from quetwidgets.core.game import Step
from quetwidgets.core.grid import check_size
from quetwidgets.core.record import Challenge, PracticeRecord
from quetwidgets.core.score import Score
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.work import Budget, Work
from quetwidgets.errors import InputError, RuleError, warn
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing

GAMES = 6_000
_STRAYED = "This game has left its homework's ending"


@dataclass(frozen=True)
class TorusTask(Task):
    """An ending to win, to which `history` leads from `deal`.

    `own` has each row's and column's place among the teacher's rules, or None for one of ours.
    """

    deal: Position
    history: tuple[Step, ...]
    length: int
    own: tuple[int | None, ...]
    fingerprint: str

    game_type, game_title, rules_for = Alterations, TITLE, "alterations"
    key_note = "Only this first square wins in time. A later move may differ and still win."

    @classmethod
    def check(cls, settings: Settings) -> None:
        super().check(settings)
        check_topic(settings.topic)
        check_size(settings.size)

    @classmethod
    def take_rules(cls, rules: Any, n: int) -> OwnRules:
        return own_rules(rules, n)

    @classmethod
    def drawing(cls, settings: Settings, seed: str, redraws: int) -> Work[Self]:
        n, (length, values, _) = settings.size, DIFFICULTIES[settings.level]
        own, chance = settings.rules.rules, Chance("torus", seed)
        # A starter's small numbers would keep out most rules that a teacher might choose.
        values = DIFFICULTIES["hard"].values if own else values
        ours = chance.shuffled(our_rules(settings.level, settings.topic))
        # The teacher's rules alone, and then with ours in up to half of the lines.
        for rules in [own, own + ours[: min(len(own), n)]] if own else [ours]:
            steps = finding(n, rules, length, values, chance, GAMES, own)
            if found := (yield from Budget(None).pausing(steps)):
                deal, history = found
                places = {id(rule): place for place, rule in enumerate(own)}
                lines = tuple(places.get(id(rule)) for rule in deal.rows + deal.columns)
                return cls(deal, tuple(history), length, lines, "")
        raise RuleError(
            f"No ending of {length} moves was found under these rules. Their values must mostly "
            f"stay from {values[0]} to {values[-1]}, and not be multiples of {n}, which go "
            "nowhere. Add rules such as m + 1 and 2m − 1, or choose an easier level."
        )

    @classmethod
    def tell_of_help(cls, tasks: Sequence[Self], settings: Settings) -> None:
        lines = [pair for t in tasks for pair in zip(t.own, _rules(t.deal), strict=True)]
        lent = [rule.label for place, rule in lines if place is None]
        if settings.rules and lent:
            warn(
                f"Your rules alone were not enough. Of the {len(lines):,} rows and columns, "
                f"{len(lent):,} have one from the catalog: {listing(dict.fromkeys(lent), most=3)}. "
                "To need less help, add rules whose values stay small."
            )

    @classmethod
    def fingerprint_of(cls, game: Alterations) -> str:
        position = game.position
        return digest(
            ["torus", position.cells, position.pawns, [r.label for r in _rules(position)]]
        )

    @classmethod
    def read(cls, game: Alterations, details: Stored, settings: Settings) -> Self:
        deal, n, own = game.positions[0], game.n, settings.rules.rules
        rules, places = _rules(deal), []
        # A saved game holds only the values that were played, and the folder holds all.
        for i, entry in enumerate(details["own"].each(2 * n, exactly=True)):
            places.append(place := entry.maybe(Stored.integer))
            if place is not None:
                if place not in range(len(own)) or own[place].label != rules[i].label:
                    raise entry.wrong(f"the place of “{rules[i].label}” among the rules")
                rules[i] = own[place]
        deal = replace(deal, rows=(*rules[:n],), columns=(*rules[n:],))
        length = DIFFICULTIES[settings.level].length
        task = cls(deal, game.history, length, tuple(places), cls.fingerprint_of(game))
        if details["solution"].value != task.details()["solution"]:
            raise Unsolved
        return task

    @cached_property
    def _start(self) -> Node:
        return Node(Alterations.restored(self.deal, self.history).position, self.length)

    def game(self) -> Alterations:
        game = Alterations.restored(self.deal, self.history)
        game.seat(_set_opponent)
        game.answer_coder = self._code_of
        return game

    def followed(self, game: Alterations) -> tuple[list[Ply], Node, bool]:
        """The pupil's moves within the ending, where they lead, and whether the game strays."""
        plies, now, before = list[Ply](), self._start, len(self.history)
        if game.history[:before] != self.history:
            return plies, now, True
        steps = list(game.history[before:])
        while steps and now.left:
            move, *reply = steps[:2]
            if not isinstance(move, Move) or move not in now.onward:
                return plies, now, True
            met = self._challenges(now.position, len(plies))
            slips = {slip for slip, challenge in met if game.record.so_far(challenge).slips}
            plies.append(Ply(now.position, move, Slip(sum(slips))))
            now, steps = now.onward[move], steps[2:]
            if reply and now.reply and reply[0] != now.reply[1] and now.left:
                return plies, now, True
        return plies, now, False

    def _challenges(self, position: Position, turn: int) -> list[tuple[Slip, Challenge]]:
        before = sum(isinstance(step, Move) for step in self.history)
        return list(challenges(position, before + 2 * turn))

    def _code_of(self, game: Alterations) -> str:
        plies, _, strays = self.followed(game)
        if strays:
            raise InputError(f"{_STRAYED}, so it has no answer code.")
        return long_code(self.fingerprint, torus_scheme.packed(plies, _is_first_go(game)))

    def details(self) -> Json:
        moves = [{"rule": m.rule, "value": m.value, "to": str(m.to)} for m in self.solution]
        return {"own": [*self.own], "solution": moves}

    @cached_property
    def _line(self) -> tuple[Move, ...]:
        return tuple(self._start.forced_line())

    @property
    def solution(self) -> list[Move]:
        return list(self._line)

    @property
    def best(self) -> int:
        return 2 * self.length + WIN

    def played(self, content: AnswerCode) -> Alterations:
        steps, now = list(self.history), self._start
        slipped = [] if content.data[:1] == b"\1" else [FIRST_GO]
        for turn, (position, move, slips) in enumerate(torus_scheme.unpacked(now, content.data)):
            slipped += [one for slip, one in self._challenges(position, turn) if slip in slips]
            now = now.onward[move]
            steps += [move, now.reply[1]] if now.reply else [move]
        game = Alterations.restored(self.deal, steps)
        game.update_record(lambda _: PracticeRecord(tuple(c._replace(slips=1) for c in slipped)))
        return game

    def judge_game(
        self, game: Alterations, settings: Settings, told: Collection[str] = ()
    ) -> Score:
        plies, end, strays = self.followed(game)
        found = torus_scheme.judged(plies, end, _is_first_go(game), self.best)
        return found._replace(doubt=f"{_STRAYED}. Only the moves before count." if strays else "")

    def board(self, settings: Settings, game: Alterations, setup: Setup) -> EndingPanel:
        return EndingPanel(self, settings, game, setup)

    def page(self, title: str, settings: Settings) -> str:
        # A tree is large, so it is made afresh and not kept.
        start = Node(self._start.position, self.length)
        preview = sheet_preview(self, settings)
        return torus_page.page(title, self.fingerprint, start, settings.practice, preview)

    def draw_sheet(self, page: PrintPage, top: float, settings: Settings) -> None:
        torus_sheet.draw(page, top, self._start)

    def key_layout(self) -> tuple[int, int]:
        return 2, {2: 5, 3: 4}.get(self.length, 3)

    def draw_key(self, page: PrintPage, area: Area) -> None:
        torus_sheet.draw_key(page, area, self._start, self._line)

    def key_text(self) -> str:
        return torus_sheet.key_text(self._start, self._line)


def _rules(position: Position) -> list[Rule]:
    return [rule for rule in position.rows + position.columns if rule]


def _is_first_go(game: Alterations) -> bool:
    return not game.record.so_far(FIRST_GO).slips


def _set_opponent(game: Alterations) -> Move | None:
    return set_reply(game.position)
