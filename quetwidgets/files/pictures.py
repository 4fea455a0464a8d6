"""A game as a picture or an animation."""

import importlib.util
import io
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.drawing import svg, tikz
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.stills import Film, Reel, moves_of
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.games import kind_of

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


def reel_for(game: Game[Any], ending: str) -> Reel:
    """The game's replay, if it is short enough for a file with this ending."""
    reel = kind_of(game).pictures.reel(game)
    stills = reel.film
    if len(stills) == 1 and moves_of(game):
        warn("The grid is hidden, so the replay shows only the present. Export it again when over.")
    if len(stills) > MOST_STILLS[ending]:
        raise FileError(
            f"The game has {len(stills):,} steps: a {ending} file takes {MOST_STILLS[ending]:,}."
        )
    return reel


def picture(game: Game[Any], ending: str, theme: str) -> bytes:
    """The bytes of a file with one of the ENDINGS."""
    if ending in _WRITTEN:
        return _WRITTEN[ending](poster(kind_of(game).pictures.still(game)), theme).encode()
    need_matplotlib(f"A {ending} file")
    from quetwidgets.drawing import figure

    if ending == ".gif":
        return run(_animating(reel_for(game, ending).film, theme), "Drawing")
    scene = poster(kind_of(game).pictures.still(game))
    return figure.png(scene, theme) if ending == ".png" else figure.pdf([scene], theme)


def _animating(stills: Film, theme: str) -> Work[bytes]:
    from quetwidgets.drawing import figure

    drawn = [draw() for draw in stills]
    sizes = [(scene.width, scene.height) for scene in map(poster, drawn)]
    size = max(width for width, _ in sizes), max(height for _, height in sizes)
    frames = []
    for i, moment in enumerate(drawn):
        yield Progress(i / len(drawn))
        image = figure.pixels(poster(moment, size), theme, min(1.5, _GIF_WIDTH / size[0]))
        frames.append(figure.reduced(image, theme))
    file, pauses = io.BytesIO(), [_GIF_MILLISECONDS] * (len(frames) - 1) + [4 * _GIF_MILLISECONDS]
    frames[0].save(file, "gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return file.getvalue()
