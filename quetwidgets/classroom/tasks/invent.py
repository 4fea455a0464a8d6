"""The task "invent": a full grid, and a rule to write for each of several of its numbers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

from quetwidgets.arranging.answers import digest
from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.board.stills import TITLE
from quetwidgets.arranging.compose import Menu
from quetwidgets.arranging.invent_grid import planted
from quetwidgets.arranging.position import Position, blank, cells_text
from quetwidgets.arranging.tightness import names_members
from quetwidgets.classes import NumberClass, members
from quetwidgets.classroom.names import tidy
from quetwidgets.classroom.tasks import invent_page, invent_sheet
from quetwidgets.classroom.tasks.codes import AnswerCode, long_code
from quetwidgets.classroom.tasks.concepts import concepts_of
from quetwidgets.classroom.tasks.invent_scheme import FULL, GOOD, LONGEST, Request, rate
from quetwidgets.classroom.tasks.own_rules import OwnRules, arranging_rules
from quetwidgets.classroom.tasks.print_page import Area, PrintPage
from quetwidgets.classroom.tasks.solve import shape_of
from quetwidgets.classroom.tasks.task import Result, Settings, Task
from quetwidgets.core.chance import Chance
from quetwidgets.core.grid import Grid, rows_of
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.work import Progress, Work
from quetwidgets.errors import CodeError, InputError, RuleError, warn
from quetwidgets.rules.pools import title_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import listing

COUNTS = {"starter": 3, "easy": 4, "medium": 5, "hard": 6}
_GRIDS = 20
_RANGES = {"at_most", "at_least", "between", "one_digit", "two_digit"}


@dataclass(frozen=True)
class InventTask(Task):
    """A grid to write rules for. `offered` has the teacher's rules, to answer with by name."""

    position: Position
    requests: tuple[Request, ...]
    fingerprint: str
    offered: tuple[Rule, ...] = ()

    game_type, game_title = Arrangement, TITLE
    key_note = "Other rules may do as well. Under 5, 4, 3 and 2: the most that such a rule accepts."

    @classmethod
    def take_rules(cls, rules: Any, n: int) -> OwnRules:
        own = arranging_rules(rules, n)
        if not _findable(own):
            raise RuleError(
                "None of these rules can be found from a square's neighbors. For that a rule must "
                f"accept from 3 to {_loosest(n)} of the numbers 1 to {n * n}, and be neither a "
                "bare list nor one that reads the board. Add some such rules."
            )
        return own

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
        keys = {request.key for request in requests}
        # Those that are needed, among others, in an order that gives nothing away.
        ranked = sorted(_findable(settings.rules), key=lambda rule: title_of(rule) not in keys)
        offered = tuple(sorted(ranked[: invent_sheet.MOST_OFFERED], key=title_of))
        return cls(game.positions[0], requests, cls.fingerprint_of(game), offered)

    def game(self) -> Arrangement:
        game = Arrangement(rows_of(self.position.cells, self.position.n))
        game.answer_coder = self._code_of
        return game

    def _code_of(self, game: Arrangement) -> str:
        texts = []
        for number in (request.number for request in self.requests):
            rule = game.position.rules[number - 1]
            text = self._typed(rule) if rule else ""
            if text is None or len(text) > LONGEST:
                raise InputError(
                    f"An answer code holds formulas of up to {LONGEST} characters, and rule "
                    f'{number} is not one. Give it as text, such as "k is prime".'
                )
            texts.append(text)
        return long_code(self.fingerprint, "\n".join(texts).encode())

    def _typed(self, rule: Rule) -> str | None:
        """What a pupil would type for it."""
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

    def judge(self, content: AnswerCode, settings: Settings) -> Result:
        texts = content.data.rstrip(b"\0").decode(errors="replace").split("\n")
        if len(texts) != len(self.requests):
            raise CodeError("The code is mistyped: it does not hold this grid's rules.")
        inventions, faults, doubts, concepts = [], [], [], []
        for request, typed in zip(self.requests, texts, strict=True):
            if not (text := tidy(typed)):
                faults.append(f"No rule was written for {request.number}.")
                continue
            found, rated = rate(self.position, request, text, self.offered)
            inventions.append(found)
            said = f"Rule {found.number}, “{text}”: {found.comment}"
            if found.points < FULL:
                faults.append(said)
            if rated is None or rated.cause == "unknown":
                doubts.append(f"{said} It earns nothing, unless you give it up to {FULL} points.")
            else:
                concepts += [(concept, found.points >= GOOD) for concept in request.concepts]
        score = sum(found.points for found in inventions)
        return Result(
            score,
            "solved" if score == self.best else "attempted",
            "".join(faults[:1]),
            concepts=tuple(concepts),
            inventions=tuple(inventions),
            doubt=" ".join(doubts),
        )

    def _words(self, settings: Settings) -> list[invent_sheet.WordList]:
        """The word lists to show. Ours are left out where the teacher's rules answer everything."""
        lent = {request.key for request in self.requests} - {*map(title_of, self.offered)}
        ours = catalog_of(settings.size, settings.level, settings.topic) if lent else []
        needed = [
            rule for rule in catalog_of(settings.size, "hard", None) + ours if rule.label in lent
        ]
        return invent_sheet.word_lists(self.offered, needed, ours)

    def page(self, title: str, settings: Settings) -> str:
        parts = self.position, self.requests, self._words(settings)
        return invent_page.page(title, self.fingerprint, *parts, settings.practice)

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


def _loosest(n: int) -> int:
    return 3 * n * n // 4


def _findable(own: OwnRules) -> list[Rule]:
    pool = own.pool
    pairs = zip(pool.rules, pool.masks, strict=True) if pool else ()
    return [
        rule
        for rule, mask in pairs
        if 3 <= mask.bit_count() <= _loosest(own.n)
        and len(title_of(rule)) <= LONGEST
        and not _is_bare_list(rule)
    ]


def _is_bare_list(rule: Rule) -> bool:
    is_set = rule.recipe is not None and rule.recipe[0] == "set"
    return is_set or (names_members(rule) and not rule.is_labelled)


@lru_cache(maxsize=32)
def catalog_of(n: int, level: str, topic: str | None) -> list[NumberClass]:
    """The level's tight classes whose labels, when typed, mean what they say."""

    def is_typeable(rule: NumberClass) -> bool:
        try:
            return members(rule.label, n * n) == members(rule, n * n)
        except RuleError:
            return False

    return [
        rule
        for rule in Menu(n, level, topic).classes
        if 4 <= members(rule, n * n).bit_count() <= n * n // 2
        and rule.recipe[0] not in {"or", "not"} | (set() if topic == "size" else _RANGES)
        and is_typeable(rule)
    ]
