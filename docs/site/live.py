"""Pages that play. `publish` writes them, and their cells are then set in the site's own pages."""

import re
import sys
import warnings
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from docs.site.manual import PICTURE, ROOT, toctree
from quetwidgets.web.publish.notebook_file import execute
from quetwidgets.web.publish.publish import publish

_NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"), key=lambda f: ("lesson" not in f.stem, f.stem))
_SHELF = """# Notebooks to play

These come with quetwidgets, as does [the tour](tour.md). Play their boards and change their code
here, with nothing installed.
"""
# The pages whose examples become cells, and the name under which a reader downloads each.
_LIVE = {"index.md": "welcome", "start.md": "start"}
# An example, with the output and the picture that stand for its result in the repository.
_EXAMPLE = re.compile(
    rf"^```python\n((?s:.*?))\n```\n(?:\n```text\n(?s:.*?)^```\n)?(?:\n{PICTURE})?", re.M
)
_NOT_PROSE = re.compile(rf"{PICTURE}|^</?div.*", re.M)
_HARMLESS = "readers can't run", "start more slowly"


def pages(manual: dict[str, str], work: Path, published: Path) -> dict[str, str]:
    """The manual's pages, some now live, and one for each notebook. The rest is in `published`."""
    live = {name: manual[name] for name in _LIVE}
    work.mkdir()
    files = [_run(text, work / f"{_LIVE[name]}.ipynb") for name, text in live.items()]
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as notes:
        publish([*files, *_NOTEBOOKS], published)
    if faults := [str(n.message) for n in notes if not any(h in str(n.message) for h in _HARMLESS)]:
        sys.exit("\n".join(faults))
    # Its rules for the page as a whole then match nothing, and the others only its cells.
    look = next(published.glob("assets/page-*.css")).read_text("utf-8")
    (published / "live.css").write_text(f".live {{{look}}}", "utf-8")
    made = {name: _with_cells(text, _take(published / name)) for name, text in live.items()}
    for notebook in _NOTEBOOKS:
        made[f"{notebook.stem}.md"] = _whole(_take(published / notebook.name))
    others = [notebook.stem for notebook in _NOTEBOOKS if notebook.stem != "tour"]
    return manual | made | {"notebooks.md": _SHELF + toctree(others)}


def _run(text: str, file: Path) -> Path:
    """Write a page as a notebook that has been run."""
    cells = []
    for number, part in enumerate(_EXAMPLE.split(text)):
        prose = re.sub(r"\[([^]]+)\]\([^:)]+\)", r"\1", _NOT_PROSE.sub("", part))
        cell = new_code_cell(part) if number % 2 else new_markdown_cell(prose.strip())
        cell.id = f"cell-{number}"  # A reader's games are kept by it.
        cells += [cell] if cell.source else []
    notebook = new_notebook(cells=cells)
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    execute(notebook, file)
    nbformat.write(notebook, file)
    return file


def _take(name: Path) -> BeautifulSoup:
    """A published page, whose address the site's own page will have."""
    file = name.with_suffix(".html")
    page = BeautifulSoup(file.read_text("utf-8"), "html.parser")
    file.unlink()
    return page


def _raw(*parts: object) -> str:
    return f"``````````{{raw}} html\n{''.join(map(str, parts))}\n``````````\n"


def _framed(text: str, page: BeautifulSoup) -> str:
    """The text, with what its cells need. The script puts its own bar into a `main`."""
    title, body = text.split("\n\n", 1)
    head = _raw('<link rel="stylesheet" href="live.css"><main class="live" role="none"></main>')
    credit = f'<p class="credit">{page.footer.text}</p>'
    return "\n\n".join([title, head, body, _raw(credit, *page.select("body > script"))])


def _with_cells(text: str, page: BeautifulSoup) -> str:
    cells = iter(page.select(".code_cell"))
    text = _EXAMPLE.sub(lambda _: _raw('<div class="live">', next(cells), "</div>"), text)
    return _framed(text, page)


def _whole(page: BeautifulSoup) -> str:
    page.h1.decompose()
    cells = _raw('<div class="live">', page.main.decode_contents(), "</div>")
    return _framed(f"# {page.title.text}\n\n{cells}", page)
