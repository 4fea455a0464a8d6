"""A replay for a page: every view, drawn beforehand."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from quetwidgets.boards.parts import Screen
from quetwidgets.boards.replay import replay_screen
from quetwidgets.core.stored import Json
from quetwidgets.core.work import Budget, run
from quetwidgets.drawing.stills import Reel
from quetwidgets.errors import warn

# The positions bound the work, so that every machine writes the same page.
RATING_NODES, RATING_SECONDS = 500_000, 20
_POOLED = ("shapes", "squares", "headings")


def rated(make: Callable[[], Reel]) -> Reel:
    """A reel with its moves rated; with none if time ends, as a faster machine would find more."""
    reel, budget = make(), Budget(RATING_SECONDS, RATING_NODES)
    if reel.rating:
        run(reel.rating(budget), "Rating the moves")
        if budget.out:
            warn("The rules are too slow to rate the moves, so the replay calls each not settled.")
            return make()
    return reel


def replay_data(reel: Reel) -> Json:
    screens = (replay_screen(reel, at) for at in range(len(reel.film)))
    return {"kind": "replay"} | pooled_views(screens)


def pooled_views(screens: Iterable[Screen]) -> Json:
    """The views, with each shape stored once in a pool, since most last many steps."""
    pool: dict[str, int] = {}

    def pooled(things: list[Any]) -> list[int]:
        return [pool.setdefault(json.dumps(thing), len(pool)) for thing in things]

    views = []
    for at, screen in enumerate(screens):
        view = screen.as_json()
        view["scene"] |= {part: pooled(view["scene"][part]) for part in _POOLED}
        views.append(view | {"sections": pooled(view["sections"]), "rev": at, "projector": False})
    return {"views": views, "pool": [json.loads(thing) for thing in pool]}
