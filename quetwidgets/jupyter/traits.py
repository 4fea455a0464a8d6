"""A board's traits. None is synced, so the browser can neither read one nor overwrite it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import traitlets

from quetwidgets.boards.channel import Channel
from quetwidgets.boards.panel import check_feedback
from quetwidgets.boards.seat import Seat
from quetwidgets.core.grid import check_square
from quetwidgets.errors import InputError, QuetError, warn
from quetwidgets.games import check_game, kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.words import listing, quote

SETTINGS = ("game", "feedback", "projector", "practice")
DRAWN = ("colors", "notes", "arrows")
OPTIONS = ("selected", *DRAWN, "layout", "tooltip")


class BadValue(InputError, traitlets.TraitError):
    """traitlets rolls back a batch of changes only for an error of its own."""


@contextmanager
def _checking() -> Iterator[None]:
    try:
        yield
    except QuetError as error:
        raise BadValue(str(error)) from None


def _editable(kind: Any, methods: str) -> Any:
    """A dict or list that hands each change to its `assign`, as `board.arrows.append` needs."""

    def method(name: str) -> Callable[..., Any]:
        def change(self: Any, *arguments: Any, **options: Any) -> Any:
            result = getattr(draft := kind(self), name)(*arguments, **options)
            self.assign(draft)
            kind.clear(self)
            kind.__init__(self, draft)
            return result

        return change

    members = {
        name: method(name) for name in f"__setitem__ __delitem__ pop clear {methods}".split()
    }
    return type(kind.__name__, (kind,), members | {"__reduce__": lambda x: (kind, (kind(x),))})


_Dict = _editable(dict, "update setdefault popitem")
_List = _editable(list, "append extend insert remove")


_Checked = traitlets.TraitType[Any, Any]  # `Any` would let None pass unchecked.


class BoardTraits(traitlets.HasTraits):
    """Each change goes to the channel, and what the channel then shows comes back."""

    channel: Channel
    _seat = Seat.BOTH
    game: Any = _Checked()
    feedback: Any = _Checked()
    projector: Any = _Checked()
    practice: Any = _Checked()
    selected: Any = _Checked()
    grid: Any = _Checked(read_only=True)
    colors: Any = _Checked()
    notes: Any = _Checked()
    arrows: Any = _Checked()

    def take_up(
        self,
        game: Any,
        feedback: str = "live",
        projector: bool = False,
        practice: bool = False,
        **options: Any,
    ) -> dict[str, Any]:
        """Open the channel, with these traits. Returns the options that are any widget's."""
        for name in sorted(options.keys() - {*OPTIONS}):
            raise BadValue(f"A board has no {name}. It takes {listing([*SETTINGS, *OPTIONS])}.")
        self.channel = open_channel(game, self._seat, feedback, projector, practice=practice)
        panel = self.channel.panel
        self._trait_values |= {name: getattr(panel, name) for name in SETTINGS}
        self._trait_values |= {name: self._drawn(name, None) for name in DRAWN}
        self._trait_values |= panel.shown._asdict()
        self.channel.then = self._shown
        for name in options.keys() & {"selected", *DRAWN}:
            setattr(self, name, options.pop(name))
        return options

    def _drawn(self, name: str, value: Any) -> Any:
        if not isinstance(value, Mapping | list | None):
            return value
        found = (_List if name == "arrows" else _Dict)(value or ())
        found.assign = partial(setattr, self, name)
        return found

    @traitlets.validate(*SETTINGS, "selected", *DRAWN)
    def _check(self, proposal: Any) -> Any:
        name, value = proposal.trait.name, proposal.value
        with _checking():
            if name in DRAWN:
                return self._drawn(name, self.channel.tried(name, value, self.game.shape))
            if name == "selected":
                return None if value is None else str(check_square(value, self.game.shape))
            if name in {"game", "feedback"}:
                return (check_game if name == "game" else check_feedback)(value)
        if not any(value == switch for switch in (True, False)):
            raise BadValue(f"{name} is True or False, not {quote(value)}.")
        return bool(value)

    def notify_change(self, change: Any) -> None:
        """The board is drawn first, so that observers find its other traits up to date."""
        name, channel = change["name"], self.channel
        if name in SETTINGS:
            kind, chosen = kind_of(self.game), {key: getattr(self, key) for key in SETTINGS[1:]}
            setup = replace(channel.panel.setup, pictures=kind.pictures, **chosen)
            channel.change_panel(kind.panel(self.game, setup))
        elif name in DRAWN:
            channel.draw(name, change["new"])
        elif name == "selected" and change["new"] != channel.panel.shown.selected:
            channel.select(change["new"])
        super().notify_change(change)

    def _shown(self) -> None:
        for name, value in self.channel.panel.shown._asdict().items():
            try:
                if value != getattr(self, name):
                    self.set_trait(name, value)
            except Exception as error:  # After a click, Jupyter would show it nowhere.
                problem = f"A function that observes the board's {name} raised {error!r}."
                self.channel.say(problem)
                warn(problem)
