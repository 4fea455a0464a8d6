"""A replay for a page: every view, drawn beforehand."""

import json
from collections.abc import Iterable
from typing import Any

from quetwidgets.boards.parts import Screen
from quetwidgets.boards.replay import replay_screen
from quetwidgets.core.stored import Json
from quetwidgets.core.work import Budget, run
from quetwidgets.drawing.stills import Reel

# Positions alone bound the work, so that every machine writes the same page. Slow rules are bounded
# too: each question to a user's function is charged as many positions, and the guard cuts it short.
RATING_NODES = 500_000
_POOLED = ("shapes", "squares", "headings")


class _SteadyBudget(Budget):
    @property
    def overdue(self) -> bool:
        """Never, since a pause within a position would let the clock choose where a search ends."""
        return False


def rated(reel: Reel) -> Reel:
    """Rate the reel's moves. An interrupt keeps what is proved so far."""
    if reel.rating:
        budget = _SteadyBudget(None, RATING_NODES)
        budget.best = lambda: reel
        run(reel.rating(budget), "Rating the moves")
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
