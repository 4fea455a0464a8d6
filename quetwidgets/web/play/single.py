"""One file in which any game can be played: its board, its rules, and Python itself."""

from html import escape
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.versus import Versus
from quetwidgets.core.work import Work
from quetwidgets.drawing.annotations import Annotations
from quetwidgets.drawing.bundle import script, sheet, styles
from quetwidgets.drawing.poster import poster
from quetwidgets.errors import RuleError, warn
from quetwidgets.files.gate import Exit, outgoing
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.players.computer import Computer
from quetwidgets.web.play import markup, runtime
from quetwidgets.web.play.packs import MOST_TOLD, needs_sympy, pack
from quetwidgets.web.play.verify import Consent, verifying
from quetwidgets.web.shell import WITH_PYTHON


def making_page(
    game: Game[Any], title: str, feedback: str, practice: bool, share: list[str], drawn: Annotations
) -> Work[bytes]:
    runtime.check_can_build()
    game = outgoing(game, Exit.FRIEND)
    if isinstance(game, Versus) and not isinstance(game.opponent, Computer | None):
        warn("Of opponents, only a qw.Computer goes along. On the page, the reader can choose one.")
        game.seat(None)
    still = open_channel(game, feedback=feedback, practice=practice).still()
    packed = pack(game, feedback, practice, drawn)
    first = packed
    if not packed["problems"]:
        [first] = yield from verifying([(packed, Consent(named=share))])
    if problems := first.get("problems"):
        lines = ["The game can't be played in a page.", *problems[:MOST_TOLD]]
        if rest := problems[MOST_TOLD:]:
            lines.append(f"And so on, for {len(rest)} more.")
        raise RuleError("\n".join(lines))
    parts = yield from runtime.building(needs_sympy(packed))
    image = markup.painted(poster(still), still.in_words())
    head = f"<style>{styles()}{sheet('play')}</style>"
    body = (
        f"<main>\n<h1>{escape(title)}</h1>\n<p>{escape(kind_of(game).instructions_for(game))}</p>\n"
        f"{markup.figure(packed, first, title, image)}\n</main>\n"
        f"<footer>A game by Leroy Quet. It works offline. {markup.CREDIT}</footer>"
    )
    # The script comes first, so that the board shows while the rest is still being read.
    tail = [f"<script>{script('play')}</script>", *map(markup.embedded, parts, parts.values())]
    sizes = {name: {"size": len(part)} for name, part in parts.items()}
    return markup.page(
        title, head, body, "\n".join(tail), [packed], sizes, alone=True, policy=WITH_PYTHON
    )
