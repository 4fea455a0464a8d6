"""What a rule has read from a slider or any other widget, and how it hears of a change."""

import sys
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from quetwidgets.arithmetic.integers import whole
from quetwidgets.formulas.terms import Values

T = TypeVar("T")


class Reading(NamedTuple):
    """One trait of a widget, and the value that it had."""

    widget: Any
    trait: str
    value: Any

    @classmethod
    def of(cls, widget: Any, trait: str = "value") -> "Reading":
        return cls(widget, trait, getattr(widget, trait))

    @property
    def is_stale(self) -> bool:
        now = getattr(self.widget, self.trait)
        return now != self.value if isinstance(now, int | float | str) else now is not self.value


def is_widget(thing: object) -> bool:
    """ipywidgets is not imported just to ask."""
    return isinstance(thing, getattr(sys.modules.get("ipywidgets"), "Widget", ()))


def readings_of(parameters: Mapping[str, Any]) -> tuple[Reading, ...]:
    widgets = filter(is_widget, parameters.values())
    return tuple(Reading.of(widget) for widget in widgets if widget.has_trait("value"))


def values_of(parameters: Mapping[str, Any]) -> Values:
    """A formula's parameters as they stand. Each is an integer, or a widget that has one."""
    return tuple(
        (name, whole(getattr(given, "value", given), f"The parameter {name}"))
        for name, given in parameters.items()
    )


def watch(owner: T, readings: Iterable[Reading], react: Callable[[T, Any], object]) -> None:
    """Call `react` with the owner and the widget at each change. It keeps no owner alive."""
    held = weakref.ref(owner)

    def changed(change: Any) -> None:
        if (alive := held()) is None:
            change.owner.unobserve(changed, change.name)
        else:
            react(alive, change.owner)

    for widget, trait, _ in readings:
        widget.observe(changed, trait)
