"""The usual board of the torus: it marks each move, and gives advice."""

from functools import partial

from quetwidgets.alterations.advice import Hint, hinting, rating_moves
from quetwidgets.alterations.board.cards import definition_section
from quetwidgets.alterations.board.panel import ADVICE_SECONDS, SOLVE_SECONDS, TorusPanel
from quetwidgets.alterations.board.scene import torus_scene
from quetwidgets.alterations.book import report_on
from quetwidgets.alterations.position import LINES, Line, Move, Position
from quetwidgets.alterations.solve import Solution, describe, solving
from quetwidgets.arithmetic.integers import whole
from quetwidgets.boards.parts import (
    Intent,
    Json,
    Screen,
    hiding_tool,
    intent,
    item,
    report_section,
    section,
    tool,
    wants_hidden,
)
from quetwidgets.boards.seat import looking, moving
from quetwidgets.core.grid import check_square, index_of
from quetwidgets.drawing.scene import Scene
from quetwidgets.errors import IllegalMove
from quetwidgets.words import capital, show


class AssistedPanel(TorusPanel):
    @property
    def _hiding(self) -> bool:
        return bool(self.setup.kept.get("moves hidden"))

    def reset(self) -> None:
        super().reset()
        self._doubt: list[Move] = []
        self._wins: dict[Move, bool | None] = {}
        self._hint: Hint | None = None
        self._told = False
        self._revealed: Position | None = None

    @property
    def hides(self) -> bool:
        position = self.game.position
        return self._hiding and position.started and position is not self._revealed

    def _moves(self) -> list[Move]:
        return [move for move in self.game.moves() if self._only in {None, move.rule}]

    def screen(self) -> Screen:
        screen = super().screen()
        if self._doubt:
            screen.sections.insert(len(self.opponent_sections()), self._doubt_section())
        return screen

    def _scene(self) -> Scene:
        game, selected = self.game, self._selected()
        looks = [index_of(self._hint.move.to, game.n)] if self._told and self._hint else []
        looks += [index_of(move.to, game.n) for move in self._doubt[:1]]
        moves = [] if self.hides or game.awaits_reply else self._moves()
        return torus_scene(game.position, moves, self._wins, selected, looks)

    def _task(self) -> str:
        if self._doubt:
            return f"choose from the list what to write on the way to {self._doubt[0].to}"
        return "work out where you can go" if self.hides else "click a marked square"

    def _about(self, line: Line, index: int) -> Json:
        change = tool("change", "Keep this rule" if self._picking else "Change this rule…")
        if self.hides:  # Its table of values may hold the answer.
            return definition_section(self.game.position, line, index, change)
        return report_section(report_on(self.game.position, line, index), change)

    def _help_tools(self) -> list[Json]:
        position, tools = self.game.position, super()._help_tools()
        if is_playing := position.phase == "playing":
            hint = "Hint" if self._hint is None else "Do it" if self._told else "Tell me"
            rate = "Reveal winning moves" if self.hides else "Winning moves"
            tools = [
                tool("hint", hint, shortcut="h"),
                tool("rate", rate, seldom=self.projector),
                tool("solve", "Solve", seldom=True),
            ]
        elif not position.has_rules:
            tools.append(tool("fill", "Fill in the missing rules"))
        if self._hiding or (self.projector and is_playing):
            tools.append(hiding_tool("hide", self._hiding, "Hide moves", "Stop hiding"))
        return [*tools, tool("reveal", "Reveal", primary=True)] if self.hides else tools

    def _doubt_section(self) -> Json:
        choices = []
        for i, move in enumerate(self._doubt):
            name = self.game.position.line_name(move.rule)
            result = {True: "This wins.", False: "This loses.", None: ""}[self._wins.get(move)]
            text = f"Write {show(move.value)}, by {name}"
            choices.append(item(i, text, intent("choose", index=i), detail=result))
        heading = f"More than one value reaches {self._doubt[0].to}"
        return section("doubt", "choices", heading, choices, focus=True)

    @moving
    def do_click(self, intent: Intent) -> None:
        self.expect_human()
        to = check_square(intent["square"], self.game.n)
        self._only = self._only if any(move.to == to for move in self._moves()) else None
        reaching = [move for move in self._moves() if move.to == to]
        if self.hides and not reaching:  # The game's own refusal would name every move.
            problem = self.game.position.obstacle(to) or f"Neither rule reaches {to}."
            raise IllegalMove(f"{problem} Think again, or press Reveal.")
        self._doubt = reaching if len({move.value for move in reaching}) > 1 else []
        if not self._doubt:
            self._play(reaching[0] if reaching else to)

    @moving
    def do_choose(self, intent: Intent) -> None:
        if not self._doubt:
            raise IllegalMove("Click a marked square first.")
        self._play(self._doubt[whole(intent["index"], "The choice", 0, len(self._doubt) - 1)])

    @looking
    def do_only(self, intent: Intent) -> None:
        """Narrow the marked squares to those of this card's rule."""
        line = LINES[intent["line"] == "column"]
        self._only, self._doubt = None if line == self._only else line, []
        if self.hides and self._only:
            self.say("Work out where this rule leads, then press Reveal.")

    def do_change(self, _: Intent) -> None:
        self._picking = not self._picking

    def do_fill(self, _: Intent) -> None:
        self.game.as_deed(lambda game: game.fill_rules(reply=False))

    @looking
    def do_hide(self, intent: Intent, /) -> None:
        """Switch hiding on or off. While it is on, each turn's moves wait to be revealed."""
        self.setup.kept["moves hidden"] = wants_hidden(intent, self._hiding)
        # What was told or asked for may point at the moves.
        self.reset()
        self.job = self.job if self.game.awaits_reply else None

    @looking
    def do_reveal(self, _: Intent) -> None:
        self._revealed = self.game.position

    def do_hint(self, _: Intent) -> None:
        if self._hint is None:
            self.start("Looking ahead", hinting(self._searchable(), ADVICE_SECONDS), self._nudge)
        elif self._told:
            self._play(self._hint.move)
        else:
            self._told = True
            reason = f"{self._hint.reason} {self._hint.caveat}".strip()
            # The reason lists the moves of the turns to come.
            self.say(f"{capital(describe(self._hint.move))}." if self._hiding else reason)

    def _nudge(self, hint: Hint) -> None:
        self._hint = hint
        self.say(hint.nudge)

    def do_rate(self, _: Intent) -> None:
        caveats: list[str] = []
        work = rating_moves(self._searchable(), SOLVE_SECONDS, caveats.append)
        self.start("Looking ahead", work, partial(self._rated, caveats))

    def _rated(self, caveats: list[str], wins: dict[Move, bool | None]) -> None:
        self._wins, self._revealed, results = wins, self.game.position, list(wins.values())
        unsettled = f", not settled: {results.count(None)}" if None in results else ""
        counts = f"Moves that win: {results.count(True)}, that lose: {results.count(False)}"
        self.say(" ".join([f"{counts}{unsettled}.", *caveats]))

    def do_solve(self, _: Intent) -> None:
        self.start("Solving", solving(self._searchable(), SOLVE_SECONDS), self._solved)

    def _solved(self, solution: Solution) -> None:
        winner = f"Player {solution.winner} wins with best play."
        verdict = winner if solution.proved else "No winner is proved."
        self.say(f"{verdict} The moves stay hidden until Reveal." if self.hides else solution)
