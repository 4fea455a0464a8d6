"""The task "solve": an Arranging puzzle with one full solution."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from quetwidgets.arranging.answers import ALPHABET, fingerprint
from quetwidgets.arranging.board.meanings import SCORING, glossary
from quetwidgets.arranging.board.page import playable
from quetwidgets.arranging.board.pencil import NO_FAULT
from quetwidgets.arranging.board.puzzle import PuzzlePanel
from quetwidgets.arranging.board.scene import Overlay, grid_scene
from quetwidgets.arranging.board.stills import TITLE
from quetwidgets.arranging.generate import generating_with_solution
from quetwidgets.arranging.judge import Verdict, judge
from quetwidgets.arranging.position import Position, cells_text
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.boards.panel import FEEDBACK, Panel, Setup
from quetwidgets.boards.parts import Screen
from quetwidgets.classroom.tasks import solve_sheet
from quetwidgets.classroom.tasks.codes import AnswerCode
from quetwidgets.classroom.tasks.concepts import concepts_of
from quetwidgets.classroom.tasks.issued import IssuedPuzzle
from quetwidgets.classroom.tasks.own_rules import OwnRules, arranging_rules
from quetwidgets.classroom.tasks.pages import marks_section, sheet_preview
from quetwidgets.classroom.tasks.print_page import Area, PrintPage
from quetwidgets.classroom.tasks.task import Settings, Task, Unsolved
from quetwidgets.core.grid import Cells, Grid, Rows, index_of, rows_of
from quetwidgets.core.score import Score
from quetwidgets.core.stored import Json, Stored
from quetwidgets.core.work import Work
from quetwidgets.players.channels import open_channel
from quetwidgets.web.pages import html_page

# Stirred for longer, small grids settle into the same few solutions: one pair in 750, at 4×4.
_SWAPS = {4: 15, 5: 50, 6: 150}
_GENERAL_RULES = {"repeat": "Each number only once", "given": "Given numbers stay put"}
_STATED = {
    "quet": SCORING,
    "partial": "Your score is the share of the empty squares that you fill rightly: with the full "
    "solution's number, or with one that suits two or more neighbors and breaks no rule. A number "
    "with no neighbor earns nothing.",
}


class _MarkedPanel(PuzzlePanel):
    """A puzzle's usual board, which also says how it is marked."""

    def __init__(self, game: Puzzle, setup: Setup, scheme: str) -> None:
        super().__init__(game, setup)
        self._scheme = scheme

    def screen(self) -> Screen:
        screen = super().screen()
        screen.sections += [] if self.projector else [marks_section(self._scheme)]
        return screen


@dataclass(frozen=True)
class SolveTask(Task):
    position: Position
    cells: Cells
    fingerprint: str

    game_type, game_title = Puzzle, TITLE
    feedbacks, scorings = FEEDBACK, ("partial", "quet")
    key_note = "Each puzzle's only full solution. Given numbers are shaded."

    @classmethod
    def take_rules(cls, rules: Any, n: int) -> OwnRules:
        return arranging_rules(rules, n)

    @classmethod
    def drawing(cls, settings: Settings, seed: str, redraws: int) -> Work[Self]:
        n, pool = settings.size, settings.rules.pool
        position, cells = yield from generating_with_solution(
            n, settings.level, seed, settings.topic, _SWAPS[n], pool, redraws
        )
        return cls(position, cells, "")

    @classmethod
    def tell_of_help(cls, tasks: Sequence[Self], settings: Settings) -> None:
        if pool := settings.rules.pool:
            pool.tell_of_help([task.position.rules for task in tasks])

    @classmethod
    def fingerprint_of(cls, game: Puzzle) -> str:
        return fingerprint(game.positions[0])

    @classmethod
    def read(cls, game: Puzzle, details: Stored, settings: Settings) -> Self:
        start, n = game.positions[0], game.n
        rows = details["solution"].each(n, exactly=True)
        cells = tuple(k.integer() for row in rows for k in row.each(n, exactly=True))
        if not judge(n, start.rules, cells, start.givens):
            raise Unsolved
        if pool := settings.rules.pool:
            start = replace(start, rules=tuple(map(pool.with_reasons, start.rules)))
        return cls(start, cells, fingerprint(start))

    def game(self) -> Puzzle:
        position = self.position
        return IssuedPuzzle(position.n, position.rules, rows_of(position.givens, position.n))

    def details(self) -> Json:
        return {"solution": self.solution}

    @property
    def solution(self) -> Rows:
        return rows_of(self.cells, self.position.n)

    @property
    def signs(self) -> list[Hashable]:
        return [shape_of(self.cells, self.position.n)]

    @property
    def form(self) -> str:
        return ALPHABET[self.position.n]

    def agrees_with(self, content: AnswerCode) -> bool:
        return all(k in (None, m) for k, m in zip(self.position.givens, content.cells, strict=True))

    @property
    def best(self) -> int:
        return len(self.cells)

    def played(self, content: AnswerCode) -> Puzzle:
        return Puzzle.restored(replace(self.position, cells=content.cells))

    def judge_game(self, game: Puzzle, settings: Settings, told: Collection[str] = ()) -> Score:
        position, cells = self.position, game.position.cells
        verdict = judge(position.n, position.rules, cells, position.givens)
        helped = {index_of(square, position.n) for square in told}
        own = verdict.score - sum(bool(cells[square]) for square in helped)
        scores = {"quet": 0 if verdict.forfeit else own}
        scores["partial"] = self._partial_credit(cells, verdict, helped)
        rules = {k: rule for k, rule in enumerate(position.rules, 1) if rule}
        wrong = {fault.rule for fault in verdict.faults}
        concepts = tuple(
            (concept, k not in wrong)
            for k in self._tested(cells, helped)
            for concept in concepts_of(rules[k], settings.rules.pool)
        )
        is_full = own == verdict.top
        result = "forfeit" if verdict.forfeit else "solved" if is_full else "valid"
        broken = (rules[f.rule].label if f.rule else _GENERAL_RULES[f.kind] for f in verdict.faults)
        return Score(
            result,
            scores[settings.scoring],
            self.best,
            str(next(iter(verdict.faults), "")),
            tuple(dict.fromkeys(broken)),
            concepts,
            tuple(scores.items()),
        )

    def _tested(self, cells: Cells, helped: set[int]) -> list[int]:
        """The numbers whose rules the pupil has made a claim about."""
        givens = [k or square in helped for square, k in enumerate(self.position.givens)]
        around = self.position.shape.neighbors
        return [
            k
            for home, k in enumerate(cells)
            if k and any(cells[s] and not (givens[s] and givens[home]) for s in around[home])
        ]

    def _partial_credit(self, cells: Cells, verdict: Verdict, helped: set[int]) -> int:
        """The share of empty squares filled rightly, scaled to the grid as givens differ."""
        n = self.position.n
        faulty = {index_of(square, n) for fault in verdict.faults for square in fault.squares}
        empty = [square for square, k in enumerate(self.position.givens) if k is None]

        def is_right(square: int) -> bool:
            touched = sum(bool(cells[other]) for other in self.position.shape.neighbors[square])
            is_sound = bool(cells[square]) and touched > 1 and square not in faulty
            return is_sound or (touched > 0 and cells[square] == self.cells[square])

        right = sum(map(is_right, set(empty) - helped))
        return (2 * n * n * right + len(empty)) // (2 * len(empty))

    def scoring_text(self, settings: Settings) -> str:
        """How `judge_game` scores, as the page and the sheet tell the pupil."""
        return _STATED[settings.scoring]

    def board(self, settings: Settings, game: Puzzle, setup: Setup) -> PuzzlePanel:
        return _MarkedPanel(game, setup, self.scoring_text(settings))

    def page(self, title: str, settings: Settings) -> str:
        def board_of(fresh: Puzzle) -> Panel[Puzzle]:
            return open_channel(fresh, feedback=settings.feedback, practice=settings.practice).panel

        lead, data = playable(self.game(), board_of, self.scoring_text(settings))
        if settings.scoring != "quet":  # The page can count only Quet's score.
            data["words"]["clean"] = NO_FAULT
        return html_page(title, lead, data, preview=sheet_preview(self, settings))

    def draw_sheet(self, page: PrintPage, top: float, settings: Settings) -> None:
        scoring = self.scoring_text(settings)
        solve_sheet.draw(page, top, self.position, scoring, glossary(self.position))

    def key_layout(self) -> tuple[int, int]:
        return (4, 4) if self.position.n == 4 else (3, 3)

    def draw_key(self, page: PrintPage, area: Area) -> None:
        page.picture(grid_scene(replace(self.position, cells=self.cells), Overlay()), *area[:3])

    def key_text(self) -> str:
        return cells_text(self.cells, self.position.n)


def shape_of(cells: Cells, n: int) -> tuple[int, ...]:
    """The same for a grid and all its turns and reflections."""
    return min(tuple(cells[square] or 0 for square in image) for image in Grid(n).turns)
