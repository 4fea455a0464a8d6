"""The board of Integer-Alterations."""

from dataclasses import replace
from functools import partial

from quetwidgets import alter
from quetwidgets.alterations.advice import Blunder, Hint, finding_blunder, hinting, rating_moves
from quetwidgets.alterations.board.cards import card, cards_section, definition_section, working
from quetwidgets.alterations.board.preview import defined, preview
from quetwidgets.alterations.board.scene import moves_played, torus_scene
from quetwidgets.alterations.board.stills import (
    TorusPictures,
    limit_text,
    narrate,
    torus_state,
    torus_title,
)
from quetwidgets.alterations.book import line_keys, report_on
from quetwidgets.alterations.game import CLASSROOM_LIMIT, Alterations
from quetwidgets.alterations.position import (
    LINES,
    Line,
    Move,
    Position,
    SetLimit,
    line_name,
)
from quetwidgets.alterations.slips import Evaluation
from quetwidgets.alterations.solve import Solution, describe, solving
from quetwidgets.arithmetic.integers import whole
from quetwidgets.boards.panel import Setup
from quetwidgets.boards.parts import (
    Intent,
    Json,
    Question,
    Screen,
    fill_question,
    hiding_tool,
    intent,
    item,
    report_section,
    section,
    tool,
    wants_hidden,
)
from quetwidgets.boards.picker import replace_question
from quetwidgets.boards.seat import looking, moving
from quetwidgets.boards.versus import VersusPanel
from quetwidgets.core.grid import check_square, index_of
from quetwidgets.drawing.stills import Still
from quetwidgets.errors import IllegalMove
from quetwidgets.rules.book import slot_of
from quetwidgets.rules.rule import Rule
from quetwidgets.words import capital, counted, show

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


class AlterationsPanel(VersusPanel[Alterations]):
    def __init__(self, game: Alterations, setup: Setup) -> None:
        super().__init__(game, setup)
        self._line: tuple[Line, int] | None = None
        self._picking = self._hiding = False
        limits = (at.limit for at in reversed(game.positions) if at.limit)
        self._limit = next(limits, CLASSROOM_LIMIT)
        self.reset()

    def reset(self) -> None:
        self._limit = self.game.limit or self._limit  # The one that the Limit button puts back.
        self._only: Line | None = None
        self._doubt: list[Move] = []
        self._wins: dict[Move, bool | None] = {}
        self._hint: Hint | None = None
        self._told = False
        self._revealed: Position | None = None

    @property
    def hides(self) -> bool:
        position = self.game.position
        return self._hiding and position.started and position is not self._revealed

    @property
    def _moves_hidden(self) -> bool:
        """Whether this turn's working and destinations are kept back."""
        return self.hides

    def still(self) -> Still:
        found = super().still()
        if self._moves_hidden:
            return replace(found, scene=torus_scene(self.game.position))
        return found

    def _selected(self) -> tuple[Line, int] | None:
        """The rule that is looked at: the one clicked, else the next that is missing."""
        position = self.game.position
        missing = (
            (line, index)
            for index in range(position.n)
            for player, line in enumerate(LINES, 1)
            if position.rules(line)[index] is None and self.seat.plays(player)
        )
        return self._line or next(missing, None)

    @property
    def has_turn(self) -> bool:
        """Whether this seat has a move, or a rule to write: a row's for 1, and a column's for 2."""
        lines = (self.game.position.rules(LINES[player - 1]) for player in self.seat.value)
        return super().has_turn or not all(map(all, lines))

    def _moves(self) -> list[Move]:
        return [move for move in self.game.moves() if self._only in {None, move.rule}]

    def screen(self) -> Screen:
        game, position, selected = self.game, self.game.position, self._selected()
        phase, outcome = position.phase, position.outcome
        sections = self.opponent_sections()
        if self._doubt:
            sections.append(self._doubt_section())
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
        looks = [index_of(self._hint.move.to, game.n)] if self._told and self._hint else []
        looks += [index_of(move.to, game.n) for move in self._doubt[:1]]
        moves = [] if self._moves_hidden or game.awaits_reply else self._moves()
        scene = torus_scene(position, moves, self._wins, selected, looks)
        return Screen(torus_title(position), self._status(), scene, self._tools(), sections, player)

    def _about(self, line: Line, index: int) -> Json:
        change = tool("change", "Keep this rule" if self._picking else "Change this rule…")
        if self._moves_hidden or self.practice:  # Its table of values may hold the answer.
            changes = [] if self.practice else [change]
            return definition_section(self.game.position, line, index, *changes)
        return report_section(report_on(self.game.position, line, index), change)

    def _task(self) -> str:
        if self._doubt:
            return f"choose from the list what to write on the way to {self._doubt[0].to}"
        return "work out where you can go" if self._moves_hidden else "click a marked square"

    def _status(self) -> str:
        position, selected = self.game.position, self._selected()
        match position.phase:
            case "ruling" if selected and not all(position.rows + position.columns):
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
        tools = self.history_tools(game)
        if phase == "playing":
            hint = "Hint" if self._hint is None else "Do it" if self._told else "Tell me"
            tools.append(tool("hint", hint, shortcut="h"))
            rate = "Reveal winning moves" if self.hides else "Winning moves"
            tools.append(tool("rate", rate, seldom=self.projector))
            tools.append(tool("solve", "Solve", seldom=True))
        elif phase != "ruling" and any(game.position.writers) and not self.hides:
            tools.append(tool("replay", "Replay"))
            tools += [tool("blunder", "Where was it lost?")] if phase == "over" else []
        elif not all(game.position.rows + game.position.columns):
            tools.append(tool("fill", "Fill in the missing rules"))
        if self._hiding or (self.projector and phase == "playing"):
            tools.append(hiding_tool("hide", self._hiding, "Hide moves", "Stop hiding"))
        tools += [tool("reveal", "Reveal", primary=True)] if self.hides else []
        # Once pressed it stays, since pressing it again is the way back.
        just_set = any(isinstance(step, SetLimit) for step in game.history[-1:])
        if just_set or phase == "undecided" or (phase != "over" and not self.projector):
            urgent = phase == "undecided" and game.limit is None
            limit = tool("limit", "Limit", pressed=game.limit is not None, primary=urgent)
            tools.append(limit | {"seldom": phase != "undecided"})
        tools += [tool("deal", "New deal", seldom=phase != "over")] if self._may_deal else []
        return tools + self.opponent_tools()

    @property
    def _may_deal(self) -> bool:
        phase = self.game.phase
        return phase in {"over", "undecided"} or (phase == "playing" and not self.game.can_undo)

    def _turn_sections(self) -> list[Json]:
        position, cards = self.game.position, []
        for line in LINES:
            evaluation = Evaluation(position, line)
            option = evaluation.option
            is_open = any(position.destinations(value) for value in option.values)
            state = {} if is_open else {"tone": "faint", "mark": "✗", "state": "no move"}
            if option.unknown:
                state = {"tone": "wait", "mark": "?", "state": "not computed"}
            found = card(evaluation, line == self._only)
            if not self._moves_hidden:
                found |= state | {"detail": working(evaluation)}
            cards.append(found)
        return [cards_section(position, cards)]

    def _log(self) -> Json:
        played = list(enumerate(moves_played(self.game), 1))[::-1][:_MOST_LOGGED]
        lines = [item(i, self._told_move(*move), badge=str(i), tone="faint") for i, move in played]
        return section("log", "notes", "The last moves", lines)

    def _told_move(self, before: Position, move: Move) -> str:
        return f"{narrate(before, move)}."

    def _doubt_section(self) -> Json:
        choices = []
        for i, move in enumerate(self._doubt):
            name = self.game.position.line_name(move.rule)
            result = {True: "This wins.", False: "This loses.", None: ""}[self._wins.get(move)]
            text = f"Write {show(move.value)}, by {name}"
            choices.append(item(i, text, intent("choose", index=i), detail=result))
        heading = f"More than one value reaches {self._doubt[0].to}"
        return section("doubt", "choices", heading, choices, focus=True)

    def _picker_section(self, line: Line, index: int) -> Json:
        text, hint = self._picker.text, "Type a rule: 3m + 1, phi(m), divisors"
        named = alter.search(text) if text.strip() or not self.practice else []
        valued = partial(preview, self.game.position, line, index)
        tried = defined if self.practice or self.hides else valued
        heading = f"{'Write' if self.practice else 'Choose'} a rule for {line_name(line, index)}"
        return self._picker.section(f"{line}/{index}", "alterations", heading, hint, named, tried)

    def replied(self) -> None:
        self.say(self._told_move(*moves_played(self.game)[-1]))

    def _play(self, move: Move | str) -> None:
        self.play(move)
        self._line, self._picking = None, False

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

    @looking
    def do_rule(self, intent: Intent) -> None:
        line = LINES[not intent["key"].isalpha()]
        chosen = line, slot_of(intent["key"], line_keys(line, self.game.n), line)
        self._line, self._picking = None if chosen == self._line else chosen, False

    def do_change(self, _: Intent) -> None:
        self._picking = not self._picking

    @moving
    def do_pick(self, intent: Intent) -> None:
        selected = self._selected()
        if selected is None:
            raise IllegalMove("Click a row's or a column's rule first.")
        old, new = self.game.position.rules(selected[0])[selected[1]], self._picker.pick(intent)
        if not self.owns and (old or not self.seat.plays(LINES.index(selected[0]) + 1)):
            raise IllegalMove("You can write only your own rules, and each of them once.")
        self.ask(replace_question(old, new) if old else None, partial(self._write, *selected, new))

    def _write(self, line: Line, index: int, rule: Rule) -> None:
        self.game.set_rule(line, index, rule)
        self._line, self._picking = None, False
        self._picker.clear()

    def do_fill(self, _: Intent) -> None:
        position = self.game.position
        missing = sum(rule is None for rule in position.rows + position.columns)
        then = "The game then starts. Undo will not take them back, but you can change each one."
        self.ask(fill_question(missing, then), partial(self.game.fill_rules, reply=False))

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

    @looking
    def do_hide(self, intent: Intent, /) -> None:
        """Switch hiding on or off. While it is on, each turn's moves wait to be revealed."""
        self._hiding = wants_hidden(intent, self._hiding)
        # What was told or asked for may point at the moves.
        self.reset()
        self.job = self.job if self.game.awaits_reply else None

    @looking
    def do_reveal(self, _: Intent) -> None:
        self._revealed = self.game.position

    def _searchable(self) -> Position:
        if self.game.phase != "playing":
            raise IllegalMove(torus_state(self.game.position))
        return self.game.position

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
