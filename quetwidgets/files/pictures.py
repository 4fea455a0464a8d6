"""A game as a picture or an animation."""

import importlib.util
import io
from dataclasses import replace
from functools import partial
from typing import Any

from quetwidgets.boards.channel import Channel
from quetwidgets.core.game import Game
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.drawing import svg, tikz
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.scene import Scene
from quetwidgets.drawing.stills import Film, Reel, moves_of
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.games import check_game, kind_of

ENDINGS = (".svg", ".png", ".pdf", ".gif", ".tex")
_WRITTEN = {".svg": svg.paint, ".tex": tikz.paint}
MOST_STILLS = {".gif": 300, ".html": 3000}
_GIF_WIDTH, _GIF_MILLISECONDS = 900, 1200


def need_matplotlib(what: str) -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise QuetError(
            f"{what} needs matplotlib, which is not installed here. "
            "Boards work without it, and so does exporting to .svg, .tex or .html."
        )


def game_of(thing: object) -> Game[Any]:
    """The game itself, or the one on a board."""
    return check_game(channel.game if (channel := channel_of(thing)) else thing)


def channel_of(thing: object) -> Channel | None:
    return found if isinstance(found := getattr(thing, "channel", None), Channel) else None


def scene_of(thing: object, words: bool = True) -> Scene:
    """A game as it stands, or a board with what is drawn on it and without what it hides."""
    game, channel = game_of(thing).copy(), channel_of(thing)
    still = channel.still() if channel else kind_of(game).pictures.still(game)
    return poster(still) if words else still.scene


def reel_for(thing: object, ending: str) -> Reel:
    """The replay of a game or a board, if it is short enough for a file with this ending."""
    reel = kind_of(game := game_of(thing).copy()).pictures.reel(game)
    if channel := channel_of(thing):
        reel = reel._replace(film=[partial(channel.drawn_on, draw) for draw in reel.film])
    stills = reel.film
    if len(stills) == 1 and moves_of(game):
        warn("The grid is hidden, so the replay shows only the present. Export it again when over.")
    if len(stills) > MOST_STILLS[ending]:
        raise FileError(
            f"The game has {len(stills):,} steps: a {ending} file takes {MOST_STILLS[ending]:,}."
        )
    return reel


def picture(thing: object, ending: str, theme: str, words: bool = True) -> bytes:
    """The bytes of a file with one of the ENDINGS."""
    if ending in _WRITTEN:
        return _WRITTEN[ending](scene_of(thing, words), theme).encode()
    need_matplotlib(f"A {ending} file")
    from quetwidgets.drawing import figure

    if ending == ".gif":
        return run(_animating(reel_for(thing, ending).film, theme, words), "Drawing")
    scene = scene_of(thing, words)
    return figure.png(scene, theme) if ending == ".png" else figure.pdf([scene], theme)


def _animating(stills: Film, theme: str, words: bool) -> Work[bytes]:
    from quetwidgets.drawing import figure

    drawn = [draw() for draw in stills]
    sizes = [
        (scene.width, scene.height) for scene in (poster(s) if words else s.scene for s in drawn)
    ]
    size = max(width for width, _ in sizes), max(height for _, height in sizes)
    frames = []
    for i, moment in enumerate(drawn):
        yield Progress(i / len(drawn))
        scene = (
            poster(moment, size) if words else replace(moment.scene, width=size[0], height=size[1])
        )
        image = figure.pixels(scene, theme, min(1.5, _GIF_WIDTH / size[0]))
        frames.append(figure.reduced(image, theme, scene))
    file, pauses = io.BytesIO(), [_GIF_MILLISECONDS] * (len(frames) - 1) + [4 * _GIF_MILLISECONDS]
    frames[0].save(file, "gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return file.getvalue()
