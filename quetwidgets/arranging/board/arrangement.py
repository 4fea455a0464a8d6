"""The board of an Arrangement: select a number, swap two, choose rules."""

from functools import partial

from quetwidgets.arranging.arrangement import Arrangement
from quetwidgets.arranging.board.hidden import Cover, Hidden
from quetwidgets.arranging.board.meanings import meaning_of
from quetwidgets.arranging.board.numbers import (
    card,
    fault_sections,
    headline,
    put_away,
    rule_section,
    tray,
)
from quetwidgets.arranging.board.rule_box import (
    NO_FILLING,
    RulePractice,
    class_picker,
    rating_section,
)
from quetwidgets.arranging.board.scene import Overlay
from quetwidgets.arranging.board.stills import grid_still, title_for
from quetwidgets.arranging.book import report_on
from quetwidgets.arranging.judge import Verdict
from quetwidgets.arranging.position import SetRule, check_number
from quetwidgets.arranging.tightness import tightness
from quetwidgets.boards.panel import Panel, Setup, Standing
from quetwidgets.boards.parts import Intent, Json, Screen, record_section, section, tool
from quetwidgets.boards.seat import looking
from quetwidgets.core.grid import index_of
from quetwidgets.core.roles import TESTS
from quetwidgets.drawing.stills import Still
from quetwidgets.errors import IllegalMove
from quetwidgets.rules.rule import Rule, as_rule
from quetwidgets.words import counted


class ArrangementPanel(Panel[Arrangement]):
    def __init__(self, game: Arrangement, setup: Setup) -> None:
        super().__init__(game, setup)
        self._number: int | None = None
        self._opened: int | None = None
        self._swapping = self._picking = self._checked = False
        self._hidden: Hidden = setup.kept.setdefault("hidden", Hidden())
        # A pupil's rules are marked, so they are not picked from a list of those that fit.
        self.practice |= bool(setup.handout and not all(setup.handout.game().position.rules))
        self._practice = RulePractice(game.position, lambda _: 0) if self.practice else None

    def follow(self, game: Arrangement) -> None:
        if self._practice:
            self._practice.follow(game, game.position)

    def let_go(self) -> None:
        self._number, self._opened, self._swapping, self._picking = None, None, False, False

    def reset(self) -> None:
        self._swapping = self._checked = False

    @property
    def _cover(self) -> Cover:
        return self._hidden.cover(self.game)

    @property
    def _judged(self) -> bool:
        return (self.feedback == "live" or self._checked) and not self._cover

    @property
    def hides(self) -> bool:
        return bool(self._hidden)

    @property
    def takes_text(self) -> bool:
        return not self.game.position.pair

    def standing(self) -> Standing:
        broken = frozenset(fault.rule for fault in self.game.check().faults if self._judged)
        return Standing(len(self.game.rules) - len(broken), broken)

    def _is_fixed(self, number: int | None) -> bool:
        """Whether a number's rule is the teacher's."""
        handout = self.setup.handout
        return bool(handout and number and handout.game().position.rules[number - 1])

    def still(self) -> Still:
        position, cover = self.game.position, self._cover
        return cover.still(position) if cover else grid_still(position, self._judged)

    def screen(self) -> Screen:
        cover, number, verdict = self._cover, self._number, self.game.check()
        position = cover.masked(self.game.position)
        faults = verdict.faults if self._judged else ()
        ruled = number is not None and position.rules[number - 1] is not None
        lit, report = self._opened or number, None
        if lit and position.rules[lit - 1] and not cover and not self.practice:
            report = report_on(position, lit, self._judged)
        sections = [rule_section(position, faults, lit, cover.rules), *fault_sections(faults)]
        if not cover:
            if number and (self._picking or not ruled):
                box = self._practice.box if self._practice else class_picker
                sections.insert(0, box(self.picker, position, number))
            keeps = self._picking and lit == number
            change = tool("change", "Keep this rule" if keeps else "Change this rule…")
            # One number's share of a pairwise rule is not a thing to change or to rate.
            changes = [] if position.pair or self._is_fixed(lit) else [change]
            sections += [card(report, self._opened, *changes)] if report else []
            after_box = sections[0]["key"] == "picker"
            sections[after_box:after_box] = [] if position.pair else self._ratings(changes, verdict)
            heading = f"Rule {lit} accepts those ticked" if report else "Numbers"
            if report and position.pair:
                heading = f"Those ticked may touch {lit}"
            sections.append(tray(heading, range(1, position.shape.top + 1), (), [number], report))
        tools = self.history_tools(self.game)
        tools.append(tool("swap", "Swap", number is not None, pressed=self._swapping, shortcut="s"))
        tools += [tool("check", "Check")] if self.feedback != "live" else []
        if verdict.missing and not self.practice:
            tools.append(tool("fill", "Fill in the missing rules"))
        tools += self._hidden.tools() if self.projector or self.hides else []
        tools = put_away(tools, "redo", "fill", "swap") if self.projector else tools
        square = position.cells.index(number) if number and number in position.cells else None
        scene = cover.scene(position, Overlay(faults, square, lit))
        title, status, notice = title_for(position), self._status(verdict), headline(faults, report)
        typing = sections[0]["key"] != "picker"
        return Screen(
            title, status, scene, tools, sections, typing=typing, swaps=True, notice=notice
        )

    def _ratings(self, changes: list[Json], verdict: Verdict) -> list[Json]:
        """In practice: what a given rule means, or how good the pupil's own or their last is."""
        if self._practice is None:
            return []
        position, number = self.game.position, self._opened or self._number
        found = self._practice.sections()
        rule = position.rules[number - 1] if number else None
        if number and rule and self._practice.is_given(self.game, number):
            found = [card(meaning_of(position, number), self._opened, *changes)]
        elif number and rule and self._judged:
            found = [rating_section(number, rule, tightness(position, number, rule), *changes)]
        elif rule:
            found = [section("report", "notes", f"Rule {number}", changes)]
        if self.game.record and self._judged and not (verdict.missing or verdict.faults):
            found.append(record_section(self.game.record))
        return found

    def _status(self, verdict: Verdict) -> str:
        drag = "Drag a number onto another to swap them."
        if self._swapping:
            return f"Choose the number to swap with {self._number}."
        if cover := self._cover:
            return cover.advice
        if not self._judged:
            return "Swap numbers or change rules, then press Check."
        if self.game.position.pair and not verdict.faults:
            return f"The rule holds everywhere. {drag}"
        if self.game.position.pair and not verdict.undecided:
            return f"{counted(len(verdict.faults), 'fault')}. {drag}"
        if verdict.faults:
            rules = counted(len({fault.rule for fault in verdict.faults}), "rule")
            state = "not computed" if verdict.undecided else "broken"
            return f"{rules} {state}. Change a rule, or swap numbers."
        if verdict.missing:
            task = "write" if self.practice else "choose"
            return (
                f"{counted(len(verdict.missing), 'rule')} to write. Select a number to {task} one."
            )
        return "Every rule holds. Select a number to see its rule, or drag it onto another to swap."

    def _at(self, square: str) -> int:
        return self.game.position.cells[index_of(square, self.game.shape)] or 0

    def _swap(self, number: int, other: int) -> None:
        squares = {self.game.position.cells.index(k) for k in (number, other)}
        if squares & self._cover.squares:
            raise IllegalMove("A hidden number stays where it is. Click it to reveal it first.")
        self.game.swap(number, other)
        for square in squares:
            self._hidden.reveal_square(self.game, square)
        self._number, self._opened = number, None

    def _choose(self, number: int) -> None:
        self._opened = None
        if self._swapping and self._number:
            self._swapping = False
            self._swap(self._number, number)
        elif number != self._number:
            self._number, self._picking, self.picker.text = number, False, ""

    @looking
    def do_select(self, intent: Intent) -> None:
        if not self._swapping and not self._cover.squares:
            self._choose(self._at(intent["square"]))

    @looking
    def do_click(self, intent: Intent) -> None:
        self._hidden.reveal_square(self.game, index_of(intent["square"], self.game.shape))
        self._choose(self._at(intent["square"]))

    @looking
    def do_number(self, intent: Intent) -> None:
        self._choose(check_number(intent["number"], self.game.shape))

    @looking
    def do_rule(self, intent: Intent) -> None:
        """Open a rule for reading, or if there is none yet, for writing."""
        number = check_number(intent["key"], self.game.shape)
        self._hidden.reveal_rule(self.game.position, number)
        if self.game.position.rules[number - 1]:
            self._opened = None if number == self._opened else number
        else:
            self._swapping = False
            self._choose(number)

    def do_place(self, intent: Intent) -> None:
        number = check_number(intent["number"], self.game.shape)
        self._swap(number, self._at(intent["square"]))

    def do_drag(self, intent: Intent) -> None:
        self._swap(self._at(intent["square"]), self._at(intent["to"]))

    def do_erase(self, _: Intent) -> None:
        raise IllegalMove("An arrangement stays full. Type another number here to swap the two.")

    def do_swap(self, _: Intent) -> None:
        self._swapping = not self._swapping and self._number is not None

    def do_check(self, _: Intent) -> None:
        self._checked = True

    def do_change(self, _: Intent) -> None:
        if self._opened:
            self._swapping = False
            self._choose(self._opened)
        self._picking = not self._picking

    def do_pick(self, intent: Intent) -> None:
        if self._cover:  # The answer would name the old rule, or the neighbors.
            raise IllegalMove("Show what is hidden before you change a rule.")
        if self._number is None:
            raise IllegalMove("Select a number first.")
        if self._is_fixed(self._number):
            raise IllegalMove(f"Rule {self._number} is your teacher's, so it stays.")
        position = self.game.position
        new = as_rule(self.picker.pick(intent), TESTS)
        practice = self._practice
        question = practice.vet(self.game, position, self._number, new) if practice else None
        self.ask(question, partial(self._write, self._number, new))

    def _write(self, number: int, rule: Rule) -> None:
        self.game.as_deed(lambda game: game.set_rules(SetRule(number, rule)))
        self._hidden.reveal_rule(self.game.position, number)
        missing, faults = self.game.rules.missing, self.game.check().faults if self._judged else ()
        # The status then says to change a rule, and the next keys must go to this one.
        self._picking = bool(missing) and any(fault.rule == number for fault in faults)
        self._number = number if self._picking else next(iter(missing), number)
        self._opened = None
        self.picker.clear()

    def do_fill(self, _: Intent) -> None:
        if self.practice:
            raise IllegalMove(NO_FILLING)
        self.game.as_deed(Arrangement.fill_rules)

    def do_hide_numbers(self, intent: Intent) -> None:
        self.let_go()
        self._hidden.switch_numbers(intent)

    def do_hide_rules(self, intent: Intent) -> None:
        self._hidden.switch_rules(intent)
