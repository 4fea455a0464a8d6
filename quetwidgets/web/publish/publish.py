"""publish: notebooks as pages, beside one runtime that is fetched when a reader first plays."""

import base64
import importlib.util
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup

from quetwidgets.core.stored import Json
from quetwidgets.core.work import Progress, Work, run
from quetwidgets.drawing.bundle import fonts, script, sheet, styles
from quetwidgets.errors import FileError, QuetError, warn
from quetwidgets.files.disk import writing
from quetwidgets.web.play import markup, runtime
from quetwidgets.web.play.packs import needs_sympy
from quetwidgets.web.play.verify import Consent, verifying
from quetwidgets.web.publish import notebook_file
from quetwidgets.web.publish.boards import StoredBoard, take_boards
from quetwidgets.web.publish.cells import Cells
from quetwidgets.web.publish.hidden import remove_hidden
from quetwidgets.web.publish.site_files import ASSETS, asset_name, replace_site, script_tag
from quetwidgets.web.publish.titles import plain_title
from quetwidgets.web.site_folder import site_folder
from quetwidgets.words import counted, listing, name_numbers

_PICTURE_ONLY = "This board is a picture: it can't be played here."


@dataclass
class Article:
    """A notebook on its way to being the page `name`.html."""

    path: Path
    name: str
    notebook: Any
    boards: list[StoredBoard]

    @cached_property
    def cells(self) -> Cells:
        return Cells(self.notebook)

    @property
    def title(self) -> str:
        cells = (cell for cell in self.notebook.cells if "hide-cell" not in cell.metadata.tags)
        texts = (cell.source for cell in cells if cell.cell_type == "markdown")
        found = re.search(r"^# +(.+)", "\n".join(texts), re.MULTILINE)
        return plain_title(found[1]) if found else self.path.stem

    @property
    def codes(self) -> list[str]:
        """The Python of its cells, without the lines that are IPython's own."""
        cells = (cell for cell in self.notebook.cells if cell.cell_type == "code")
        return [re.sub(r"(?m)^(\s*)[%!]+[A-Za-z].*", r"\1pass", cell.source) for cell in cells]


def publish(
    notebooks: Sequence[Path],
    folder: str | Path,
    overwrite: bool = False,
    execute: bool = False,
    share: Sequence[str] = (),
) -> str:
    """Write the site, of which the first notebook is index.html. Returns what was done, in words.

    Without `execute`, no code is run but the rules that this user's own kernel has run before.
    `share` names the variables whose text or objects readers may have.
    """
    target = site_folder(folder, overwrite)
    if importlib.util.find_spec("nbconvert") is None:
        raise QuetError("Publishing needs nbconvert. Install it with: pip install nbconvert")
    runtime.check_can_build()
    edition = Edition(_articles(notebooks, execute), share)
    run(edition.making(), "Publishing")
    with writing("The site"):
        gone = replace_site(target, edition.files)
    pages = listing(f"{article.name}.html" for article in edition.articles)
    removed = f" Removed {listing(gone, most=6)}." if gone else ""
    return f"Wrote {pages} in {target}, with {counted(edition.playable, 'board')} to play.{removed}"


def _articles(paths: Sequence[Path], execute: bool) -> list[Article]:
    articles: list[Article] = []
    for path in paths:
        name = path.stem if articles else "index"
        for other in articles:
            if name.casefold() == other.name.casefold() or path.resolve() == other.path.resolve():
                raise FileError(
                    f"{other.path} and {path} would be the same page. Name each notebook once, "
                    "give them different names, and put the one for index.html first."
                )
        notebook = notebook_file.read_notebook(path)
        if execute:
            notebook_file.execute(notebook, path)
        code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
        if code and not any(cell.outputs or cell.execution_count for cell in code):
            warn(f"{path.name} has not been run, so it has no boards. Run it, or add --execute.")
        boards = take_boards(notebook, cache(partial(notebook_file.is_trusted, path)))
        remove_hidden(notebook, path.parent)
        left = {id(output) for cell in notebook.cells for output in cell.get("outputs", ())}
        articles.append(Article(path, name, notebook, [b for b in boards if id(b.output) in left]))
    return articles


class Edition:
    """The files of one site."""

    def __init__(self, articles: list[Article], share: Sequence[str]) -> None:
        self.articles, self.playable, self._share = articles, 0, share
        self.files: dict[str, bytes] = {".nojekyll": b""}
        self._parts: Json = {}
        look = self._asset("page.css", (styles() + sheet("play") + sheet("article")).encode())
        self._head = f'<link rel="stylesheet" href="{look}">'
        self._script = self._asset("play.js", script("play").encode())

    def making(self) -> Work[None]:
        packs = [
            (board.packed, Consent(article.codes, self._share, "--share {}"))
            for article in self.articles
            for board in article.boards
        ]
        firsts = yield from verifying(packs)
        live = [packed for (packed, _), first in zip(packs, firsts, strict=True) if "view" in first]
        sympy = any([*map(needs_sympy, live), *(one.cells.needs_sympy for one in self.articles)])
        parts = yield from runtime.building(sympy, cells=True)
        # A server might unpack a name that ends in .gz, or refuse one that it has no type for.
        for name, part in parts.items():
            self._parts[name] = {"address": self._asset(f"{name}.bin", part), "size": len(part)}
        for article in self.articles:
            yield Progress(0.9, f"writing {article.name}.html")
            self._write(article, [firsts.pop(0) for _ in article.boards])

    def _asset(self, name: str, data: bytes) -> str:
        address = f"{ASSETS}/{asset_name(name, data)}"
        self.files[address] = data
        return address

    def _typesetter(self) -> str:
        """MathJax, as in Jupyter, but served by the site itself."""
        code = script("math")
        for name, font in fonts().items():
            code = code.replace(f"%%URL%%/{name}", self._asset(name, font))
        return f'<script defer src="{self._asset("math.js", code.encode())}"></script>'

    def _write(self, article: Article, firsts: list[Json]) -> None:
        from quetwidgets.web.publish.prose import as_html

        packs, troubles = [], dict[str, list[int]]()
        for number, (board, first) in enumerate(zip(article.boards, firsts, strict=True), 1):
            if "view" in first:
                packs.append(board.packed)
                for note in board.packed["notes"]:
                    warn(f"{article.path.name}, cell {board.cell}: {note}")
                figure = self._playable(article, number, board, first)
            else:
                troubles.setdefault(" ".join(first["problems"]), []).append(board.cell)
                caption = f"<figcaption>{_PICTURE_ONLY}</figcaption>"
                figure = f"<figure>{self._picture(board)}{caption}</figure>"
            board.output.update(data={"text/html": figure}, metadata={})
        for problem, cells in troubles.items():
            which = "board in cell {} is" if len(cells) == 1 else "boards in cells {} are"
            warn(f"{article.path.name}: the {which.format(listing(cells))} only shown. {problem}")
        for reason, cells in article.cells.obstacles().items():
            which = name_numbers("cell", cells)
            warn(f"{article.path.name}: readers can't run {which}, since the code {reason}.")
        file = self._asset("notebook.json", article.cells.download())
        notebook = article.cells.mark() | {"file": file, "name": article.path.name}
        soup = as_html(article.notebook, article.path.parent)
        self._link(article, soup)
        body = (
            f"{self._contents(article)}<main>{soup}</main>\n"
            f"<footer>The games are by Leroy Quet. {markup.CREDIT}</footer>"
        )
        body += self._typesetter() if soup.select_one("[data-math]") else ""
        self._page(f"{article.name}.html", article.title, body, packs, notebook)

    def _page(
        self, name: str, title: str, body: str, packs: list[Json], notebook: Json | None = None
    ) -> None:
        if name in self.files:
            raise FileError(f"Two pages would be called {name}. Rename that notebook.")
        tail = script_tag(self._script, name)
        parts = title, self._head, body, tail, packs, self._parts
        self.files[name] = markup.page(*parts, alone=notebook is None, notebook=notebook)

    def _playable(self, article: Article, number: int, board: StoredBoard, first: Json) -> str:
        """Its figure. It gets a page of its own too, for another site's frame."""
        self.playable += 1
        name = f"{article.name}-board-{number}.html"
        parts = board.packed, first, f"{article.path.stem} {number}", self._picture(board)
        figure = partial(markup.figure, *parts, board.name, notebook=article.path.stem)
        alone = f"<main>{figure(article=f'{quote(article.name)}.html')}</main>"
        self._page(name, f"{article.title}: board {number}", alone, [board.packed])
        return figure(embed=quote(name))

    def _picture(self, board: StoredBoard) -> str:
        words = board.output.data.get("text/plain", "")
        if "image/png" not in board.output.data:
            return f"<pre>{escape(words)}</pre>"
        data = base64.b64decode(board.output.data["image/png"])
        width = board.output.metadata.get("image/png", {}).get("width")
        return markup.picture(self._asset("board.png", data), words, width)

    def _contents(self, current: Article) -> str:
        links = []
        for article in self.articles:
            mark = " aria-current=page" if article is current else ""
            links.append(f'<a href="{quote(article.name)}.html"{mark}>{escape(article.title)}</a>')
        return f'<nav aria-label="Pages">{"".join(links)}</nav>' if self.articles[1:] else ""

    def _link(self, article: Article, soup: BeautifulSoup) -> None:
        """Lead links to the other notebooks' pages, and say what the page would not have."""
        pages = {other.path.resolve(): f"{quote(other.name)}.html" for other in self.articles}
        unlinked, lacking, outside = [], [], []
        for element in soup.select("a[href], [src], link[href]"):
            key = "src" if element.has_attr("src") else "href"
            parts = urlsplit(str(element[key]))
            if parts.netloc:
                if element.name != "a":
                    outside.append(parts.netloc)
            elif parts.scheme or parts.path in {"", *self.files}:
                continue
            elif page := pages.get((article.path.parent / unquote(parts.path)).resolve()):
                element[key] = parts._replace(path=page).geturl()
            elif parts.path.endswith(".ipynb"):
                unlinked.append(unquote(parts.path))
                element.unwrap()
            else:
                lacking.append(unquote(parts.path))
        if unlinked:
            names = listing(dict.fromkeys(unlinked), most=3)
            warn(f"{article.path.name} loses its links to {names}. To keep one, publish both.")
        if lacking:
            names = listing(dict.fromkeys(lacking))
            warn(f"{article.path.name} refers to {names}, which the site does not hold.")
        if outside:
            warn(f"{article.path.name} has readers fetch from {listing(dict.fromkeys(outside))}.")
