"""export: any game as a picture, an animation or an offline page."""

import importlib.util
import io
from collections.abc import Iterable, Mapping
from typing import Any

from quetwidgets.core.game import Game
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.drawing import svg, tikz
from quetwidgets.drawing.poster import poster
from quetwidgets.drawing.stills import Film, Reel, moves_of
from quetwidgets.drawing.theme import palette
from quetwidgets.errors import FileError, InputError, QuetError, warn
from quetwidgets.files.disk import PathLike, as_path, write_atomically
from quetwidgets.games import check_game, kind_of
from quetwidgets.web.pages import puzzle_page, replay_page
from quetwidgets.web.replays import rated
from quetwidgets.words import listing, quote

FORMATS = (".html", ".svg", ".png", ".pdf", ".gif", ".tex")
_WRITTEN = {".svg": svg.paint, ".tex": tikz.paint}
MOST_STILLS = {".gif": 300, ".html": 3000}
_GIF_WIDTH, _GIF_MILLISECONDS = 900, 1200


def export(
    game: Game[Any],
    path: PathLike,
    *,
    theme: str = "light",
    title: str | None = None,
    feedback: str = "live",
    practice: bool = False,
    play: bool = False,
    share: str | Iterable[str] = (),
) -> None:
    """Write a game to a file whose ending says what kind: .svg, .png, .pdf, .gif, .tex or .html.

    A puzzle's page can be played; any other game's page is a replay, unless `play`.

    theme     of a picture: "light", "dark" or "print"
    title     a page's heading
    feedback  on a page that is played: "live", "on request" or "strict"
    practice  keep back all that the player should work out
    play      any game, from where it stands, with Python itself in the page: about 9 MB
    share     the names of variables whose text or objects may go into such a page with its rules
    """
    game, file = check_game(game), as_path(path)
    ending = ".html" if file.suffix.lower() == ".htm" else file.suffix.lower()
    if ending not in FORMATS:
        advice = " To save a game, use qw.save." if ending == ".json" else ""
        raise FileError(f"The name {file.name} must end in {listing(FORMATS, 'or')}.{advice}")
    if not isinstance(title, str | None):
        raise InputError(f"A title is text, not {quote(title)}.")
    names = [*share] if isinstance(share, Iterable) and not isinstance(share, str) else [share]
    if isinstance(share, Mapping) or not all(isinstance(name, str) for name in names):
        raise InputError('share takes the names of variables, in quotes, as in share=["words"].')
    palette(theme)
    game, kind = game.copy(), kind_of(game)
    if play and ending != ".html":
        raise FileError(
            f"Only a page can be played. With play=True, {file.name} must end in .html."
        )
    # A replay can't be practised.
    if ending == ".html" and (play or (practice and not kind.page)):
        from quetwidgets.web.play.single import making_page

        work = making_page(game, title or "A game to play", feedback, practice, names)
        data = run(work, "Packing")
    elif ending == ".html":
        if kind.page:
            text = puzzle_page(game, title or "A number puzzle", feedback, practice)
        else:
            reel = rated(_reel(game, ending))
            text = replay_page(reel, title or "A game to step through", kind.instructions_for(game))
        data = text.encode("utf-8", "replace")
    elif ending in _WRITTEN:
        data = _WRITTEN[ending](poster(kind.pictures.still(game)), theme).encode()
    else:
        data = _painted(game, ending, theme)
    write_atomically(file, data)


def need_matplotlib(what: str) -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise QuetError(
            f"{what} needs matplotlib, which is not installed here. "
            "Boards work without it, and so does exporting to .svg, .tex or .html."
        )


def _reel(game: Game[Any], ending: str) -> Reel:
    reel = kind_of(game).pictures.reel(game)
    stills = reel.film
    if len(stills) == 1 and moves_of(game):
        warn("The grid is hidden, so the replay shows only the present. Export it again when over.")
    if len(stills) > MOST_STILLS[ending]:
        raise FileError(
            f"The game has {len(stills):,} steps: a {ending} file takes {MOST_STILLS[ending]:,}."
        )
    return reel


def _painted(game: Game[Any], ending: str, theme: str) -> bytes:
    need_matplotlib(f"A {ending} file")
    from quetwidgets.drawing import figure

    if ending == ".gif":
        return run(_animating(_reel(game, ending).film, theme), "Drawing")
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
