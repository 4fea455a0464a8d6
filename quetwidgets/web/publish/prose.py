"""A notebook's cells as HTML, through nbconvert. Its LaTeX is left for js/play/math.ts to set."""

import base64
import logging
import mimetypes
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Comment
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from quetwidgets.files.disk import read_bytes
from quetwidgets.web.publish.boards import WIDGET
from quetwidgets.web.publish.hidden import fold
from quetwidgets.web.publish.notebook_file import MOST_MEGABYTES

_PROSE = ".rendered_html:not(:has(> figure)), .output_latex"
_NO_WIDGET = '<p class="qw-note">A widget stands here, which works only in Jupyter.</p>'


class _Renderer(IPythonRenderer):
    def text(self, text: str) -> str:
        """Text as HTML, in which a dollar that is no part of a formula can't pair with another."""
        return str(super().text(text)).replace("$", "<span>$</span>")


@pass_context
def _markdown(context: Any, source: str) -> str:
    attachments = context.get("cell", {}).get("attachments", {})
    renderer = _Renderer(escape=False, attachments=attachments)
    return _closed(MarkdownWithMath(renderer=renderer).render(source))


def _closed(html: str) -> str:
    """The HTML with each tag closed where a browser would. nbconvert closes some too early."""
    body = BeautifulSoup(f"<body>{html}", "html5lib").body
    return body.decode_contents() if body else ""


def as_html(notebook: Any, folder: Path) -> BeautifulSoup:
    """A notebook as HTML. `folder` is where its own pictures are looked for."""
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if data.pop(WIDGET, None) is not None:
                data["text/html"] = _NO_WIDGET
            elif "text/html" in data:
                data["text/html"] = _closed(data["text/html"])
    exporter: Any = HTMLExporter(  # type: ignore[no-untyped-call]
        template_name="basic",
        extra_template_basedirs=[],  # By default, a template that lies in this folder would be run.
        filters={"markdown2html": _markdown},
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        log=logging.Logger("nbconvert", logging.ERROR),
    )
    soup = BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
    for unseen in [*soup.select("a.anchor-link"), *soup.find_all(string=_is_comment)]:
        unseen.extract()
    for image in soup.select("img[src]"):
        image["src"] = _embedded(str(image["src"]), folder.resolve())
    for part in soup.select(_PROSE):
        if any(mark in part.get_text() for mark in ("$", "\\begin{", "\\(", "\\[", "ref{")):
            part["data-math"] = ""
    fold(soup)
    return soup


def _is_comment(text: object) -> bool:
    return isinstance(text, Comment)


def _embedded(address: str, folder: Path) -> str:
    """A picture as a data address, if it is in the notebook's folder. Others may be private."""
    kind = mimetypes.guess_type(address)[0] or ""
    if ":" in address or not kind.startswith("image/"):
        return address
    file = (folder / unquote(address)).resolve()
    if not (file.is_relative_to(folder) and file.is_file()):
        return address
    return f"data:{kind};base64,{base64.b64encode(read_bytes(file, MOST_MEGABYTES)).decode()}"
