"""What the pages of js/tasks/ share: views drawn beforehand, and the words for the code."""

from collections.abc import Sequence

from quetwidgets.boards.parts import Screen
from quetwidgets.core.stored import Json
from quetwidgets.web.pages import html_page
from quetwidgets.web.replays import pooled_views

_WORDS = {
    "code": "Your answer code",
    "hand in": "This page sends nothing. When you are done, copy the code and hand it in.",
    "unkept": "This browser keeps nothing: copy your code before you leave.",
}


def task_page(
    title: str, lead: str, screens: Sequence[Screen], words: dict[str, str], data: Json
) -> str:
    return html_page(title, lead, data | pooled_views(screens) | {"words": _WORDS | words}, "task")
