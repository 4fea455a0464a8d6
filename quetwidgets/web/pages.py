"""One HTML file that needs nothing else: a puzzle to play, or a game to step through."""

import json
from html import escape
from typing import Any

from quetwidgets.boards.panel import Panel
from quetwidgets.core.game import Game
from quetwidgets.core.stored import Json
from quetwidgets.drawing.bundle import script, styles
from quetwidgets.drawing.glyphs import glyphs_in
from quetwidgets.drawing.stills import Reel
from quetwidgets.games import kind_of
from quetwidgets.players.channels import open_channel
from quetwidgets.web.replays import replay_data

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; \
script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ max-width: 1080px; margin: 0 auto; padding: 8px; font: 15px/1.4 system-ui, sans-serif }}
h1 {{ margin: .5em 4px .2em; font-size: 1.4em; overflow-wrap: anywhere }}
main > p, footer {{ margin: .3em 4px .9em }}
footer {{ margin-top: 1em; font-size: .85em }}
@media (max-width: 480px) {{ body {{ padding-inline: 4px }} }}
@media print {{ :root {{ color-scheme: light }} }}
{styles}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
<p>{lead}</p>
<noscript>This page needs JavaScript. Open it in a web browser, not in a preview.</noscript>
<div id="board"></div>
</main>
<footer>A game by Leroy Quet. This page works offline and sends nothing anywhere.</footer>
<script type="application/json" id="game">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def html_page(title: str, lead: str, data: Json, entry: str = "page") -> str:
    data = data | {"glyphs": glyphs_in(json.dumps(data))}
    # With no "<" in it, nothing in the data can end its element.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    parts = {"title": escape(title), "lead": escape(lead), "styles": styles()}
    return _PAGE.format(**parts, data=text, script=script(entry))


def puzzle_page(game: Game[Any], title: str, feedback: str = "live", practice: bool = False) -> str:
    def board_of(fresh: Game[Any]) -> Panel[Any]:
        return open_channel(fresh, feedback=feedback, practice=practice).panel

    playable = kind_of(game).page
    assert playable is not None
    return html_page(title, *playable(game, board_of))


def replay_page(reel: Reel, title: str, lead: str) -> str:
    return html_page(title, lead, replay_data(reel))
