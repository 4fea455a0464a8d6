"""export: any game as a picture, an animation or an offline page."""

from collections.abc import Iterable, Mapping
from typing import Any

from quetwidgets.core.work import run
from quetwidgets.drawing.annotations import Annotations
from quetwidgets.drawing.theme import palette
from quetwidgets.errors import FileError, InputError, warn
from quetwidgets.files.disk import PathLike, as_path, write_atomically
from quetwidgets.files.pictures import ENDINGS, MOST_STILLS, channel_of, game_of, picture, reel_for
from quetwidgets.games import kind_of
from quetwidgets.web.pages import html_page, puzzle_page
from quetwidgets.web.replays import rated, replay_data
from quetwidgets.words import listing, quote

FORMATS = (".html", *ENDINGS)


def export(
    game: Any,
    path: PathLike,
    *,
    theme: str = "light",
    title: str | None = None,
    words: bool = True,
    feedback: str = "live",
    practice: bool = False,
    play: bool = False,
    share: str | Iterable[str] = (),
) -> None:
    """Write a game as a picture, an animation, or a web page that works offline.

        game      any of the four games; or a `Board`, with its settings and what is drawn on it
        path      ends in .svg, .png, .pdf, .tex (TikZ), .gif (a frame for each step) or .html
        theme     of a picture: "light", "dark" or "print"
        title     a page's heading
        words     False leaves out a picture's title, caption and list of rules
        feedback  when a page shows mistakes: "live", "on request" or "strict"
        practice  True makes a page keep back all that the player should work out
        play      True puts Python in the page, about 10 MB, to play any game from where it stands
        share     the names of variables whose text or objects may go into that page with its rules

    Without `play`, a puzzle's page can be played and ends in an answer code, and any other
    game's is a replay, unless `practice` is set. The first page with Python in it needs the
    network, to fetch Pyodide. A .gif takes up to 300 steps, and a replay 3,000.

    >>> from pathlib import Path
    >>> import quetwidgets as qw
    >>> puzzle = qw.Arrangement.sample().puzzle({"D1": 3})
    >>> qw.export(puzzle, "puzzle.html", title="Week 1")
    >>> "<h1>Week 1</h1>" in Path("puzzle.html").read_text("utf-8")
    True
    """
    thing, game, file = game, game_of(game), as_path(path)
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
    panel = channel.panel if (channel := channel_of(thing)) else None
    if panel:
        feedback = panel.feedback if feedback == "live" else feedback
        practice = practice or panel.practice
    drawn = panel.setup.drawn if panel else Annotations()
    if panel and panel.hides and ending in MOST_STILLS:
        raise FileError(f"A {ending} file could show what this board hides. Export its game.")
    game, kind = game.copy(), kind_of(game)
    if play and ending != ".html":
        raise FileError(
            f"Only a page can be played. With play=True, {file.name} must end in .html."
        )
    # A replay can't be practised.
    if ending == ".html" and (play or (practice and not kind.page)):
        from quetwidgets.web.play.single import making_page

        work = making_page(game, title or "A game to play", feedback, practice, names, drawn)
        data = run(work, "Packing")
    elif ending == ".html":
        if kind.page:
            if drawn:
                warn(
                    "A small page leaves out what is drawn on the board. To keep it, add play=True."
                )
            text = puzzle_page(game, title or "A number puzzle", feedback, practice)
        else:
            views = replay_data(rated(reel_for(thing, ending)))
            text = html_page(title or "A game to step through", kind.instructions_for(game), views)
        data = text.encode("utf-8", "replace")
    else:
        data = picture(thing, ending, theme, words)
    write_atomically(file, data)
