"""What a page has in place of ipywidgets, and its Board. js/play/cells/controls.ts draws them."""

from collections.abc import Mapping
from typing import Any

import traitlets
from traitlets import dlink as dlink
from traitlets import link as link

from quetwidgets.core.stored import Json
from quetwidgets.jupyter.traits import BoardTraits


class Widget(traitlets.HasTraits):
    """Options that are only for looks, such as `layout`, are left out."""

    description = traitlets.Unicode()

    def __init__(self, **options: Any) -> None:
        super().__init__(**{name: value for name, value in options.items() if self.has_trait(name)})


class IntSlider(Widget):
    value, min, max, step = (traitlets.CInt(k) for k in (0, 0, 100, 1))

    def __init__(self, *numbers: int, **options: Any) -> None:
        given = dict(zip(("value", "min", "max", "step"), numbers, strict=False)) | options
        value = given.pop("value", 0)
        super().__init__(**given)
        self.value = value

    @traitlets.validate("value")
    def _within_bounds(self, proposal: Any) -> int:
        return int(sorted([self.min, proposal.value, self.max])[1])

    def control(self) -> Json:
        return {
            name: getattr(self, name) for name in ("description", "value", "min", "max", "step")
        }

    def move_to(self, place: int) -> None:
        self.value = place


class Dropdown(Widget):
    value, label, index = traitlets.Any(), traitlets.Unicode(), traitlets.Int()

    def __init__(self, *, options: Any = (), **given: Any) -> None:
        super().__init__(description=given.get("description", ""))
        self.options = options = options if isinstance(options, Mapping) else tuple(options)
        is_paired = all(isinstance(one, tuple | list) and len(one) == 2 for one in options)
        pairs = options.items() if isinstance(options, Mapping) else options if is_paired else None
        self._choices = [(str(a), b) for a, b in pairs or zip(options, options, strict=True)]
        if self._choices:
            self.move_to(given.get("index", 0))
        for name in {"value", "label"} & given.keys():
            setattr(self, name, given[name])

    @traitlets.observe("value", "label", "index")
    def _keep_in_step(self, change: Any) -> None:
        known = [choice[change.name == "value"] for choice in self._choices]
        if change.name != "index" and change.new not in known:
            raise traitlets.TraitError(f"{change.new!r} is not one of the options.")
        self.move_to(change.new if change.name == "index" else known.index(change.new))

    def control(self) -> Json:
        labels = [label for label, _ in self._choices]
        return {"description": self.description, "value": self.index, "options": labels}

    def move_to(self, place: int) -> None:
        self.index, (self.label, self.value) = place, self._choices[place]


class VBox(Widget):
    """In a page, its children simply follow each other."""

    def __init__(self, children: Any = (), **options: Any) -> None:
        super().__init__()
        self.children = tuple(children)


HBox = VBox


class Board(BoardTraits, Widget):
    def __init__(self, game: Any, *settings: Any, **options: Any) -> None:
        self.take_up(game, *settings, **options)
        super().__init__()
