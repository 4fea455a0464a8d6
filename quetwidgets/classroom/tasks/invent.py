"""The task "invent": a full grid, and a rule to write for each of several of its numbers."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from quetwidgets.arranging.answers import digest
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.board.stills import TITLE
from quetwidgets.arranging.compose import Menu
from quetwidgets.arranging.invent_grid import planted
from quetwidgets.arranging.naming import names_members
from quetwidgets.arranging.pool import accepted
from quetwidgets.arranging.position import Position, blank, cells_text
from quetwidgets.boards.panel import Setup
from quetwidgets.classes import NumberClass, members
from quetwidgets.classroom.names import tidy
from quetwidgets.classroom.roster.pupil import Pupil
from quetwidgets.classroom.tasks import invent_page, invent_sheet
from quetwidgets.classroom.tasks.codes import AnswerCode, long_code
from quetwidgets.classroom.tasks.concepts import concepts_of
from quetwidgets.classroom.tasks.invent_board import InventPanel
from quetwidgets.classroom.tasks.invent_scheme import FULL, GOOD, LONGEST, Request, rate, term_in
from quetwidgets.classroom.tasks.own_rules import OwnRules, arranging_rules
from quetwidgets.classroom.tasks.print_page import Area, PrintPage
from quetwidgets.classroom.tasks.solve import shape_of
from quetwidgets.classroom.tasks.task import Settings, Task
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import Grid, rows_of
from quetwidgets.core.score import Invention, Score
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.work import Progress, Work
from quetwidgets.errors import CodeError, FormulaError, InputError, RuleError, warn
from quetwidgets.rules.bodies import Body
from quetwidgets.rules.call import Code
from quetwidgets.rules.pools import title_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing

COUNTS = {"starter": 3, "easy": 4, "medium": 5, "hard": 6}
_GRIDS = 20
_RANGES = {"at_most", "at_least", "between", "one_digit", "two_digit"}
# A seed deals the same grids in every release, so no class may join those that are drawn from.
_UNDEALT = {"or", "not", "with_divisors", "digit_sum"}


class _Written(Body):
    """A rule as an answer code has it: text that is yet to be read, and may be no formula."""

    def __init__(self, text: str) -> None:
        super().__init__(Code(bool, False))
        self.written = text


@dataclass(frozen=True)
class InventTask(Task):
    """A grid to write rules for. `offered` has the teacher's rules, to answer with by name."""

    position: Position
    requests: tuple[Request, ...]
    fingerprint: str
    offered: tuple[Rule, ...] = ()

    game_type, game_title, has_class_page = Arrangement, TITLE, True
    key_note = "Other rules may do as well. Under 5, 4, 3 and 2: the most that such a rule accepts."

    @classmethod
    def take_rules(cls, rules: Any, n: int) -> OwnRules:
        return arranging_rules(rules, n, lambda rule: _unfindable(rule, n))

    @classmethod
    def drawing(cls, settings: Settings, seed: str, redraws: int) -> Work[Self]:
        n, chance = settings.size, Chance("invent", seed)
        own, catalog = _findable(settings.rules), catalog_of(n, settings.level, settings.topic)
        # Each shelf gets its chance alone: the teacher's rules, the topic's, and all of ours.
        shelves: list[Sequence[Rule]] = [own, catalog, catalog_of(n, "hard", None)]
        for last in range(1, len(shelves) + 1):
            for _ in range(_GRIDS):
                if found := planted(n, COUNTS[settings.level], shelves[:last], chance):
                    position = Position(Grid(n), found[0], (None,) * (n * n), blank(n))
                    keys = found[1].items()
                    return cls(position, tuple(_request(k, rule, settings) for k, rule in keys), "")
                yield Progress()
        raise RuleError("No grid was found for these rules. Add some that accept more numbers.")

    @classmethod
    def tell_of_help(cls, tasks: Sequence[Self], settings: Settings) -> None:
        own = {title_of(rule) for rule in settings.rules.rules}
        keys = [request.key for task in tasks for request in task.requests]
        if own and (lent := [key for key in keys if key not in own]):
            warn(
                f"Your rules alone were not enough. Of the {len(keys):,} rules to find, "
                f"{len(lent):,} come from the catalog: {listing(dict.fromkeys(lent), most=3)}. To "
                "need less help, add rules, or ones that accept more numbers."
            )

    @classmethod
    def fingerprint_of(cls, game: Arrangement) -> str:
        return digest(["invent", game.positions[0].cells])

    @classmethod
    def read(cls, game: Arrangement, details: Stored, settings: Settings) -> Self:
        top, count = game.n**2, COUNTS[settings.level]

        def within(entry: Stored, most: int) -> int:
            if not 1 <= entry.integer() <= most:
                raise entry.wrong(f"from 1 to {most}")
            return entry.integer()

        requests = tuple(
            Request(
                within(entry["number"], top),
                within(entry["aim"], top - 1),
                entry["key"].text(),
                tuple(map(Stored.text, entry["concepts"].each(top))),
            )
            for entry in details["solution"].each(count, exactly=True)
        )
        offered = tuple(settings.rules.rules[i] for i in _offered(requests, settings.rules))
        return cls(game.positions[0], requests, cls.fingerprint_of(game), offered)

    def game(self) -> Arrangement:
        game = Arrangement(rows_of(self.position.cells, self.position.n))
        game.answer_coder = self._code_of
        return game

    def _code_of(self, game: Arrangement) -> str:
        texts = []
        for number in (request.number for request in self.requests):
            rule = game.position.rules[number - 1]
            text = self.typed(rule) if rule else ""
            if text is None or len(text) > LONGEST:
                raise InputError(
                    f"An answer code holds formulas of up to {LONGEST} characters, and rule "
                    f'{number} is not one. Give it as text, such as "k is prime".'
                )
            texts.append(text)
        return long_code(self.fingerprint, "\n".join(texts).encode())

    def typed(self, rule: Rule) -> str | None:
        """What a pupil would type for it."""
        if isinstance(rule.body, _Written):
            return rule.body.written
        if isinstance(rule, NumberClass) or any(rule.label == own.label for own in self.offered):
            return title_of(rule)
        if rule.body.meaning:
            return (
                rule.label
                if rule.is_typed and not rule.is_labelled
                else str(rule.body.meaning.text)
            )
        return None

    def details(self) -> Json:
        return {"solution": [request._asdict() for request in self.requests]}

    @property
    def solution(self) -> dict[int, str]:
        return {request.number: request.key for request in self.requests}

    @property
    def signs(self) -> list[Hashable]:
        return [self.fingerprint, shape_of(self.position.cells, self.position.n)]

    @property
    def best(self) -> int:
        return FULL * len(self.requests)

    def played(self, content: AnswerCode) -> Arrangement:
        texts = content.data.rstrip(b"\0").decode(errors="replace").split("\n")
        if len(texts) != len(self.requests):
            raise CodeError("The code is mistyped: it does not hold this grid's rules.")
        rules = list(self.position.rules)
        for request, text in zip(self.requests, map(tidy, texts), strict=True):
            rules[request.number - 1] = Rule.of(_Written(text), "As written") if text else None
        return Arrangement.restored(replace(self.position, rules=tuple(rules)))

    def judge_game(
        self, game: Arrangement, settings: Settings, told: Collection[str] = ()
    ) -> Score:
        inventions, faults, doubts, concepts = [], [], [], []
        for request in self.requests:
            if not (rule := game.position.rules[request.number - 1]):
                faults.append(f"No rule was written for {request.number}.")
                continue
            found, doubt = self._marked(request, rule)
            inventions.append(found)
            said = f"Rule {found.number}, “{found.text}”: {found.comment}"
            if found.points < FULL:
                faults.append(said)
            if doubt:
                doubts.append(f"{said} {doubt}")
            else:
                concepts += [(concept, found.points >= GOOD) for concept in request.concepts]
        score = sum(found.points for found in inventions)
        return Score(
            "solved" if score == self.best else "attempted",
            score,
            self.best,
            "".join(faults[:1]),
            concepts=tuple(concepts),
            inventions=tuple(inventions),
            doubt=" ".join(doubts),
        )

    def _marked(self, request: Request, given: Rule) -> tuple[Invention, str]:
        """What a rule earns, and why the teacher should look at it, if they should."""
        number, unjudged = request.number, f"It earns nothing, unless you give it up to {FULL}."
        if (text := self.typed(given)) is None:
            return Invention(number, given.label, None, 0, "It is not a formula."), unjudged
        try:
            rule, rated, points, comment, is_own = rate(
                self.position, number, request.aim, text, self.offered
            )
        except RuleError as error:
            why = f"{error.problem} {error.offer}" if isinstance(error, FormulaError) else error
            return Invention(number, text, None, 0, f"It can't be read. {why}".strip()), unjudged
        is_key = rated.accepted == request.aim and term_in(request.key) == rule.body.term
        doubt = (
            rated.doubt and f"{rated.doubt} It earns {points} of {FULL}, unless you change that."
        )
        found = Invention(number, text, rule, points, comment, is_own or is_key)
        return found, unjudged if rated.cause == "unknown" else doubt

    def _words(self, settings: Settings) -> list[invent_sheet.WordList]:
        """The word lists to show. Ours are left out where the teacher's rules answer everything."""
        lent = {request.key for request in self.requests} - {*map(title_of, self.offered)}
        ours = catalog_of(settings.size, settings.level, settings.topic) if lent else []
        needed = [
            rule for rule in catalog_of(settings.size, "hard", None) + ours if rule.label in lent
        ]
        return invent_sheet.word_lists(self.offered, needed, ours)

    def board(self, settings: Settings, game: Arrangement, setup: Setup) -> InventPanel:
        notes = invent_page.notes(self._words(settings), settings.size**2, settings.practice)
        return InventPanel(self, settings, notes, game, setup)

    @classmethod
    def making_class_page(cls, tasks: Mapping[Pupil, Self], settings: Settings) -> Work[str]:
        handouts = {
            pupil: invent_page.Handout(
                *(task.fingerprint, task.position, task.requests, task._words(settings)),
                _offered(task.requests, settings.rules),
            )
            for pupil, task in tasks.items()
        }
        return invent_page.making_page(handouts, settings)

    def draw_sheet(self, page: PrintPage, top: float, settings: Settings) -> None:
        invent_sheet.draw(page, top, self.position, self.requests, self._words(settings))

    def key_layout(self) -> tuple[int, int]:
        return 2, 4 if len(self.requests) < 5 else 3

    def draw_key(self, page: PrintPage, area: Area) -> None:
        invent_sheet.draw_key(page, area, self.position, self.requests)

    def key_text(self) -> str:
        lines = (invent_sheet.key_line(self.position, one) for one in self.requests)
        return "\n".join([cells_text(self.position.cells, self.position.n), *lines])


def _request(number: int, rule: Rule, settings: Settings) -> Request:
    aim = members(rule, settings.size**2).bit_count()
    is_own = any(rule is own for own in settings.rules.rules)
    concepts = [title_of(rule)] if is_own else concepts_of(rule, None)
    return Request(number, aim, title_of(rule), tuple(concepts))


def _offered(requests: Sequence[Request], own: OwnRules) -> list[int]:
    """The places of the rules to try: those that are needed among others, in no telling order."""
    keys = {request.key for request in requests}
    titles = {i: title_of(rule) for i, rule in enumerate(own.rules) if not _unfindable(rule, own.n)}
    ranked = sorted(titles, key=lambda i: titles[i] not in keys)
    return sorted(ranked[: invent_sheet.MOST_OFFERED], key=titles.__getitem__)


def _findable(own: OwnRules) -> list[Rule]:
    return [rule for rule in own.rules if not _unfindable(rule, own.n)]


def _unfindable(rule: Rule, n: int) -> str:
    """Why a pupil can't be asked to find this rule from a square's neighbors, if they can't."""
    if rule.reads_board:
        return "reads the board"
    if not 3 <= (count := accepted(rule, n).bit_count()) <= 3 * n * n // 4:
        return f"accepts {count} of the numbers 1 to {n * n}, and must accept 3 to {3 * n * n // 4}"
    if len(title_of(rule)) > LONGEST:
        return f"is longer than the {LONGEST} characters that a pupil may write: give it a label"
    is_set = rule.recipe is not None and rule.recipe[0] == "set"
    if is_set or (names_members(rule) and not rule.is_labelled):
        return "is a bare list: give it a label"
    return ""


@lru_cache(maxsize=32)
def catalog_of(n: int, level: str, topic: str | None) -> list[NumberClass]:
    """The level's tight classes, but for those that are never dealt."""
    passed_over = _UNDEALT | (set() if topic == "size" else _RANGES)
    return [
        rule
        for rule in Menu(n, level, topic).classes
        if 4 <= members(rule, n * n).bit_count() <= n * n // 2
        and rule.recipe[0] not in passed_over
        and not (rule.recipe[0] == "shift" and rule.recipe[1][0] == "power_of")
    ]
