"""Keeping a game's rules up with the sliders that they read."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.errors import warn
from quetwidgets.rules.widgets import Reading, watch


def follow(game: Game[Any], role: str) -> None:
    """From now on, set each rule that reads a widget anew whenever that changes."""
    if game.follower is None and any(_readings(game)):
        game.follower = _Follower(game, role)
    if isinstance(game.follower, _Follower):
        game.follower.listen()


def _readings(game: Game[Any]) -> Iterator[Reading]:
    for step in game.rule_steps():
        yield from step.rule.live.readings if step.rule.live else ()


class _Follower:
    """A drag is a step of the game, so Undo takes the slider back too."""

    def __init__(self, game: Game[Any], role: str) -> None:
        self._game, self._role, self._heard = game, role, set[tuple[Any, str]]()
        self._rules = [step.rule for step in game.rule_steps()]
        self._due: dict[str | None, None] = {}
        self._is_moving_back, self._working = False, threading.Lock()
        game.observe(self._changed, first=True)

    def listen(self) -> None:
        new = {r[:2]: r for r in _readings(self._game) if r[:2] not in self._heard}
        self._heard |= new.keys()
        watch(self, new.values(), _Follower._moved)

    def _moved(self, widget: Any) -> None:
        """While one thread is at work, others only leave word, so only the latest value counts."""
        self._due[None if self._is_moving_back else str(id(widget))] = None
        while self._due and self._working.acquire(blocking=False):
            try:
                name, _ = self._due.popitem()
                if not any(reading.is_stale for reading in _readings(self._game)):
                    continue
                if name:
                    self._game.as_deed(self._catch_up, name)
                else:  # A step that could be undone would leave nothing to redo.
                    self._catch_up(self._game)
            finally:
                self._working.release()

    def _catch_up(self, game: Game[Any]) -> None:
        stale = [step for step in game.rule_steps() if step.rule.is_stale]
        rules = {step.rule.memory: step.rule for step in stale}
        now = {memory: rule.now(self._role) for memory, rule in rules.items()}
        game.set_rules(*(replace(step, rule=now[step.rule.memory]) for step in stale))

    def _changed(self) -> None:
        """Put each slider where a rule that has just come back had it."""
        before, self._rules = self._rules, [step.rule for step in self._game.rule_steps()]
        known = {id(rule) for rule in before}
        back = [rule for rule in self._rules if id(rule) not in known and rule.is_stale]
        if self._working.locked() or not back:
            return
        self.listen()
        self._is_moving_back = True
        try:
            for widget, trait, value in (r for rule in back for r in rule.live.readings):
                try:
                    setattr(widget, trait, value)
                except Exception as error:
                    warn(f"A widget could not be put back, so its rules go by it as it is: {error}")
            self._moved(None)
        finally:
            self._is_moving_back = False
