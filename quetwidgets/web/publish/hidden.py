"""What an author keeps out of sight in a notebook: removed parts, folded ones, and local paths."""

import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

# By Jupyter Book's tag: the part of a cell that is folded, and what the fold says.
_FOLDS = {
    "hide-input": (".input", "Code"),
    "hide-output": (".output_wrapper", "Output"),
    "hide-cell": ("", "Hidden cell"),
}
_SECTION = "collapsed-section"
_WARNING = re.compile(r"^.*?:\d+: (?=\w*Warning: )", re.MULTILINE)
# The folders of a path, which may follow a terminal's color code; then the same on Windows.
_FOLDERS = re.compile(
    r"(?:(?<![\w/.:<)\]])|(?<=\dm))"
    r"(?:~?(?:/[\w.@+-]+)+/|~/|(?:~|[A-Z]:)(?:\\+[\w .@+-]+)*\\+)(?=\w)"
)


def _tags(cell: Any) -> set[str]:
    """A cell's tags, with those that its state in Jupyter, or in Colab, amounts to."""
    about, state = cell.metadata, cell.metadata.get("jupyter", {})
    found = {tag.replace("_", "-") for tag in about.get("tags", ())}
    if state.get("source_hidden") or about.get("hide_input") or about.get("cellView") == "form":
        found.add("hide-input")
    if state.get("outputs_hidden") or about.get("collapsed") is True:
        found.add("hide-output")
    if about.get("jp-MarkdownHeadingCollapsed") or about.get("heading_collapsed"):
        found.add(_SECTION)
    if not (cell.source.strip() or cell.get("outputs")):
        found.add("remove-cell")
    if cell.cell_type != "code" and found & {"hide-input", "remove-input"}:
        found.add("remove-cell" if "remove-input" in found else "hide-cell")
    return found


def remove_hidden(notebook: Any, folder: Path) -> None:
    """Leave only what may be published, with a tag on each cell that is to be folded."""
    for cell in notebook.cells:
        tags = _tags(cell)
        cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), *tags})
        if "remove-input" in tags:
            cell.source, cell.metadata["transient"] = "", {"remove_source": True}
        if cell.cell_type == "code":
            cell.outputs = [
                _without_paths(output, folder)
                for output in cell.outputs
                if tags.isdisjoint({"remove-output", f"remove-{output.get('name')}"})
            ]
    notebook.cells = [cell for cell in notebook.cells if "remove-cell" not in cell.metadata.tags]


def _without_paths(output: Any, folder: Path) -> Any:
    """Strip the folders from warnings and tracebacks, since they name the author's account."""

    def cleaned(text: str) -> str:
        for known in (folder.resolve(), Path.home()):  # These may have spaces in them.
            text = text.replace(str(known), "~") if known.name else text
        return _FOLDERS.sub("", _WARNING.sub("", text))

    if output.output_type == "error":
        output.update(traceback=[*map(cleaned, output.traceback)], evalue=cleaned(output.evalue))
    elif output.get("name") == "stderr":
        output.text = cleaned(output.text)
    return output


def fold(soup: BeautifulSoup) -> None:
    """Put each part that is hidden or collapsed behind a click."""

    def behind(parts: list[Tag], words: str) -> None:
        folded = parts[0].wrap(soup.new_tag("details", attrs={"class": "qw-fold"}))
        folded.insert(0, soup.new_tag("summary", string=words))
        folded.extend(parts[1:])

    for cell in reversed(soup.select(f".celltag_{_SECTION}")):
        level, section = _level(cell), []
        for later in cell.find_next_siblings():
            if _level(later) <= level < 7:
                break
            section.append(later)
        if section and level < 7:
            behind(section, "This section")
    for tag, (part, words) in _FOLDS.items():
        for element in soup.select(f".celltag_{tag} {part}"):
            behind([element], words)


def _level(cell: Tag) -> int:
    """The level of a cell's highest heading; 7 if it has none."""
    headings = cell.select(":is(h1, h2, h3, h4, h5, h6):not(.output *)")
    return min((int(heading.name[1]) for heading in headings), default=7)
