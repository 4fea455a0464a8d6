"""The board of a Puzzle, with its hints and its solver."""

from dataclasses import replace
from functools import partial

from quetwidgets.arranging.board.hidden import Cover
from quetwidgets.arranging.board.numbers import put_away
from quetwidgets.arranging.board.pencil import WORDS, Pencil, PencilPanel
from quetwidgets.arranging.board.stages import Stage, stages
from quetwidgets.arranging.board.stills import grid_still
from quetwidgets.arranging.board.tries import concepts_on
from quetwidgets.arranging.hints import explaining
from quetwidgets.arranging.position import Place, Position
from quetwidgets.arranging.puzzle import Puzzle
from quetwidgets.arranging.reasons import Hint
from quetwidgets.arranging.solve import Solution, solving
from quetwidgets.boards.panel import Setup, Standing
from quetwidgets.boards.parts import (
    Intent,
    Json,
    Question,
    Screen,
    intent,
    item,
    record_section,
    tool,
)
from quetwidgets.boards.seat import looking
from quetwidgets.drawing.stills import Reel, Still
from quetwidgets.errors import IllegalMove

HINT_SECONDS, SOLVE_SECONDS = 10, 30


class PuzzlePanel(PencilPanel[Puzzle]):
    def __init__(self, game: Puzzle, setup: Setup) -> None:
        super().__init__(game, setup)
        self._pencil = Pencil(lambda: self.game, setup)
        self._hidden = self._pencil.hidden
        self._at: Position | None = None
        self.reset()

    def reset(self) -> None:
        """Drop the hint and the check, unless only the record or the pencil marks have changed."""
        old, self._at = self._at, self.game.position
        if old and old.cells == self._at.cells and old.rules is self._at.rules:
            return
        self._pencil.reset()
        self._hint: Hint | None = None
        self._stage = 0
        self._submitted = self._is_best = False

    @property
    def _helped(self) -> bool:
        return self.feedback != "strict" and not self.game.in_match

    @property
    def hides(self) -> bool:
        return bool(self._hidden)

    @property
    def _is_done(self) -> bool:
        """Whether the player has been told that no grid is better than theirs."""
        is_full = self._pencil.judged and all(self.game.position.cells)
        return self._is_best or (is_full and not self._pencil.cover and self.game.check().ok)

    @property
    def _solves(self) -> bool:
        return self._helped and (not (self.practice or self.setup.handout) or self._is_done)

    def standing(self) -> Standing:
        return self._pencil.standing()

    def concepts(self) -> dict[str, bool]:
        return concepts_on(self.game.position)

    def still(self) -> Still:
        position, cover = self.game.position, self._pencil.cover
        if self.game.in_match:
            position = position.afresh()  # The other player may be looking.
        if cover or cover.marks:
            return cover.still(position)
        return grid_still(position, self._pencil.judged)

    def screen(self) -> Screen:
        stage, *later = self._stages_left() or [Stage()]
        screen = self._pencil.screen(stage)
        if stage.text:
            screen.notice = {"tone": "info", "text": f"{stage.text}{self._price(stage, later)}"}
        is_walking = stage.step > 1 or bool(stage.step and later)
        if is_walking:
            screen.status = f"Step {stage.step} of {stage.step + len(later)}."
            screen.status += " Faint numbers are only on trial." * any(stage.trial.values())
        # The record names the rules that were tried.
        has_record = self.practice and not self.game.in_match and not self.hides
        if has_record and (self._submitted or self._is_done):
            screen.sections.append(record_section(self.game.record))
            if self._is_done:
                screen.notice = {"tone": "info", "text": self.game.record.summary}
        tools = [
            *self.history_tools(self.game),
            *screen.tools,
            *self._help_tools(stage, later, is_walking),
        ]
        if (self.practice or self.feedback == "strict") and not self.game.in_match:
            tools.append(tool("submit", "Submit", primary=True))
        tools += self._hidden.tools() if self.projector or self.hides else []
        rare = {"rub", "pencil"} if self.projector else {"explain"}
        rare |= {"submit"} if is_walking else set()
        screen.tools = put_away(tools, "redo", "solve", *rare)
        return screen

    def _stages_left(self) -> list[Stage]:
        """The hint's present stage, and those to come. Their count depends on what is hidden."""
        if self._hint is None:
            return []
        found = stages(self._hint, self.game.position, self._pencil.cover, self.practice)
        return found[self._stage :] or found[-1:]

    def _price(self, stage: Stage, later: list[Stage]) -> str:
        """What a pupil is warned of, before an argument tells a number."""
        is_next = self._hint and self._hint.square and not stage.step and later[0].step
        return (
            " A number that you are told earns no mark." if is_next and self.setup.handout else ""
        )

    def _help_tools(self, stage: Stage, later: list[Stage], is_walking: bool) -> list[Json]:
        text, action, keys = "Do it" if stage.step else "Hint", intent("hint"), "h"
        if later and stage.step:
            text, action, keys = "Next", intent("walk", to="next"), "h PageDown"
        elif later:
            text = "Tell me" if later[0].step else "Go on"
        tools = [item("hint", text, action, shortcut=keys)] if self._helped else []
        if is_walking:
            back = item("back", "Back", intent("walk", to="back"), shortcut="b PageUp")
            tools.append(back | ({"disabled": True} if stage.step == 1 else {}))
        solvers = [tool("explain", "Step through")]
        solvers += [] if self.setup.handout else [tool("solve", "Solve")]
        return tools + solvers if self._solves else tools

    def own_pencil(self) -> Pencil:
        return self._pencil

    def do_check(self, _: Intent) -> None:
        if self.feedback == "strict" and self.game.in_match:
            raise IllegalMove("On a strict board you are told only when the game is over.")
        self._hint = None
        if news := self._pencil.check():
            self.say(news, "good")
        elif self._pencil.cover:
            self.say("There is a fault. Show what is hidden to see it.", "bad")

    def do_submit(self, intent: Intent) -> None:
        self.do_check(intent)
        self._submitted, verdict = True, self.game.check()
        if verdict.forfeit and not self._pencil.cover:
            self.say(WORDS["forfeit"], "bad")
        elif verdict.ok and self._helped and not self._solves:
            self.start("Checking the score", self.game.hinting(HINT_SECONDS), self._rate)
        elif verdict.ok and self.practice:
            self._sum_up("")

    def _rate(self, hint: Hint) -> None:
        """Say whether more can be filled. Not every puzzle can be, so it takes a search to tell."""
        self._is_best = _finds_it_best(hint)
        more = "More can be filled." if hint.proved else ""
        self._sum_up("No grid scores more." if self._is_best else more)

    def _sum_up(self, rating: str) -> None:
        summary = "" if self.hides else self.game.record.summary
        said = [self._pencil.good_news(), rating, summary]
        self.say(" ".join(filter(None, said)), "good")

    def _expect_help(self) -> None:
        if not self._helped:
            raise IllegalMove("This board gives no help.")

    def _expect_solver(self) -> None:
        self._expect_help()
        if not self._solves:
            raise IllegalMove("The solution is shown once you have found it yourself.")

    def do_hint(self, _: Intent) -> None:
        """Tell the next stage of a hint. After the last, make its move."""
        self._expect_help()
        hint, left = self._hint, self._stages_left()
        if hint is None:
            self._pencil.note_tries()
            self.start("Looking for a hint", self.game.hinting(HINT_SECONDS), self._nudge)
        elif left[1:]:
            self._stage += 1
            if not left[0].step:
                self._count(hint, left[1])
        else:
            for square in hint.take_back:
                self.game.erase(square)
            if hint.square and hint.number:
                self._pencil.place(hint.square, hint.number)

    def do_walk(self, intent: Intent) -> None:
        """Go on or back within an argument. That is no further help, and never makes the move."""
        stage, *later = self._stages_left() or [Stage()]
        if intent["to"] == "back":
            self._stage -= stage.step > 1
        else:
            self._stage += bool(stage.step and later)

    def _nudge(self, hint: Hint) -> None:
        if hint.square or hint.take_back:
            self._hint, self._stage = hint, 0
            self.note_hint()
        else:
            self._is_best = _finds_it_best(hint) and self.game.check().ok
            self.say(stages(hint, self.game.position, self._pencil.cover)[-1].text)

    def _count(self, hint: Hint, stage: Stage) -> None:
        self.note_hint()
        position, tries = self.game.position, self._pencil.tries
        if stage.step:
            self._pencil.let_go()
        # From its first step on, since the last few follow from those before.
        if hint.square and hint.number and stage.step:
            self.told.add(hint.square)
            if tries:
                tries.excuse(position, position.after(Place(hint.square, hint.number)))

    def do_solve(self, _: Intent) -> None:
        if self.setup.handout:
            raise IllegalMove("This grid is marked, so only you can fill it.")
        self._expect_solver()
        self.start("Solving", solving(self.game.position, SOLVE_SECONDS), self._write_in)

    def _write_in(self, solution: Solution) -> None:
        before = self.game.position
        self.game.fill(solution.grid)
        if self._pencil.tries:
            self._pencil.tries.excuse(before, self.game.position)
        said = f"This grid scores {solution.score}." if self.hides else solution.summary
        self.say(f"{said} Undo brings your own grid back.", "good" if solution.proved else "info")

    def do_explain(self, _: Intent) -> None:
        self._expect_solver()
        work = explaining(self.game.position, SOLVE_SECONDS)
        begin = partial(self.start, "Solving", work, self._explain)
        detail = "Each step reveals one of its numbers. Hidden givens stay hidden."
        question = Question("Step through the solution?", detail, "Reveal step by step")
        self.ask(question if self._hidden.numbers else None, begin)

    def _explain(self, hints: list[Hint]) -> None:
        position, cover = self.game.position.afresh(), self._pencil.cover
        cover = replace(cover, squares=frozenset(s for s in cover.squares if position.givens[s]))
        frames = [(position, Stage("A solution, step by step. Press Next."))]
        for hint in hints:
            nudge, *steps, told = stages(hint, position, cover)
            if hint.square and hint.number:
                # On a projector the class gets to think before the answer comes.
                frames += [(position, stage) for stage in [nudge] * self.projector + steps]
                position = position.after(Place(hint.square, hint.number))
            frames.append((position, told._replace(maybe={})))
        self.show_reel(Reel([partial(_step_still, cover, *frame) for frame in frames]))

    @looking
    def do_replay(self, intent: Intent) -> None:
        """Show the replay, but only with live feedback, since it judges every grid."""
        if self.feedback != "live":
            raise IllegalMove("A replay would show what this board keeps back.")
        super().do_replay(intent)

    def do_hide_numbers(self, intent: Intent) -> None:
        self._hidden.switch_numbers(intent)
        self._clear_up()

    def do_hide_rules(self, intent: Intent) -> None:
        self._hidden.switch_rules(intent)
        self._clear_up()

    def _clear_up(self) -> None:
        """Drop what was lit or told, since it may point at what is now hidden."""
        self._hint = None
        self._pencil.let_go()
        if self._done == self._explain:  # It was begun with no question asked.
            self.job = None


def _step_still(cover: Cover, position: Position, stage: Stage) -> Still:
    found = cover.still(position, stage.text, stage.overlay)
    return replace(found, in_use=tuple(map(str, stage.rules)))


def _finds_it_best(hint: Hint) -> bool:
    return hint.proved and not hint.square and not hint.take_back
