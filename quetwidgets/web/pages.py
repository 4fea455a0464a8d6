"""One HTML file that needs nothing else: a puzzle to play, or a game to step through."""

import json
from html import escape
from typing import Any

from quetwidgets.boards.panel import Panel
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.drawing.bundle import script, styles
from quetwidgets.drawing.glyphs import glyphs_in
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.web.shell import SCRIPTED, document, json_element

_STYLE = """
body { max-width: 1080px; margin: 0 auto; padding: 8px; font: 15px/1.4 system-ui, sans-serif }
h1 { margin: .5em 4px .2em; font-size: 1.4em; overflow-wrap: anywhere }
main > p, footer { margin: .3em 4px .9em }
footer { margin-top: 1em; font-size: .85em }
#preview { margin: 4px }
#preview img { max-width: 100% }
#preview summary { padding: .3em 0 }
#preview table { border-collapse: collapse; text-align: center }
#preview td { width: 2.4em; height: 2.4em; border: 1px solid }
@media (max-width: 480px) { body { padding-inline: 4px } }
@media print { :root { color-scheme: light } }
"""
_BODY = """<main>
<h1>{title}</h1>
<p>{lead}</p>
<div id="board"><div id="preview">
<p><strong>This is only a preview, as JavaScript does not run here.</strong> To play, download this
file, and open it in a web browser such as Chrome, Edge, Firefox or Safari.</p>
{preview}
</div></div>
</main>
<footer>A game by Leroy Quet. This page works offline and sends nothing anywhere.</footer>
{data}
<script type="module" async>{script}</script>
{tail}"""


def html_page(
    title: str,
    lead: str,
    data: Json,
    entry: str = "page",
    preview: str = "",
    tail: str = "",
    policy: str = SCRIPTED,
) -> str:
    """A page whose script, by the name `entry`, makes a board of the data.

    Two parts are HTML: `preview` shows until the script runs, and `tail` is not waited for.
    """
    element = json_element(data | {"glyphs": glyphs_in(json.dumps(data))}, "game")
    texts = {"title": escape(title), "lead": escape(lead), "preview": preview, "tail": tail}
    body = _BODY.format(data=element, script=script(entry), **texts)
    return document(title, f"<style>{_STYLE}{styles()}</style>", body, policy)


def puzzle_page(game: Game[Any], title: str, feedback: str, practice: bool) -> str:
    def board_of(fresh: Game[Any]) -> Panel[Any]:
        return open_channel(fresh, feedback=feedback, practice=practice).panel

    playable = kind_of(game).page
    assert playable is not None
    return html_page(title, *playable(game, board_of))
