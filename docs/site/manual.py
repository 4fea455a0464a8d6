"""The repository's Markdown as the site's pages, and the README's tables as its navigation."""

import posixpath
import re
import shutil
import sys
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_HOMES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
_HOMES |= {"CONTRIBUTING.md": "contributing.md"}
# Code is matched first, so that nothing in it is taken for a link.
_LINK = re.compile(
    r"^ *```(?s:.*?)^ *```|`[^`\n]+`"
    r"|(?:\]\(|<img [^>]*?src=\")(?P<path>[^:#\s)\"]+)[#)\"]",
    re.M,
)
PICTURE = r"^(?:<img |!\[).*\n"


def pages(source: Path) -> dict[str, str]:
    """The text of each page, by its name on the site. Pictures are copied into `source`."""
    found: dict[str, str] = {}
    for file in [*(ROOT / name for name in _HOMES), *sorted(ROOT.glob("docs/**/*.md"))]:
        text = file.read_text("utf-8")
        found[_home(file)] = _LINK.sub(partial(_relink, file, source, found), text)
    # The live board stands in for the README's picture.
    title, pitch, rest = found["index.md"].split("\n\n", 2)
    opening, heading, sections = rest.partition("\n## ")
    board = Path(__file__).with_name("front.txt").read_text("utf-8")
    opening = re.sub(PICTURE, "", opening, count=1, flags=re.M)
    found["index.md"] = "\n\n".join([title, pitch, board, opening + heading + sections])
    return found


def _home(file: Path) -> str:
    path = file.relative_to(ROOT).as_posix()
    if file.parent == ROOT / "notebooks":
        return f"{file.stem}.md"
    return _HOMES.get(path) or path.removeprefix("docs/")


def _relink(page: Path, source: Path, found: dict[str, str], link: re.Match[str]) -> str:
    """The link as the site needs it. Whatever it leads to is brought along."""
    if not link["path"]:
        return link[0]
    target = (page.parent / link["path"]).resolve()
    if not (target.exists() and target.is_relative_to(ROOT)):
        sys.exit(f"{page.relative_to(ROOT)} links to {link['path']}, which does not exist.")
    home = _home(target)
    if target.is_dir():
        names = "".join(f"- `{file.name}`\n" for file in sorted(target.iterdir()))
        home += ".md"
        found[home] = _aside(target, f"In a clone of the repository, this folder holds:\n\n{names}")
    elif target.suffix in {"", ".py", ".toml"}:
        home += ".md"
        found[home] = _aside(target, f"````{target.suffix[1:]}\n{target.read_text('utf-8')}````")
    elif not home.endswith(".md"):
        (source / home).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(target, source / home)
    path = posixpath.relpath(home, posixpath.dirname(_home(page)) or ".")
    return link[0][: link.start("path") - link.start()] + path + link[0][-1]


def _aside(file: Path, body: str) -> str:
    title = file.relative_to(ROOT).as_posix()
    return f"---\norphan: true\nnosearch: true\n---\n# {title}\n\n{body}\n"


def navigation() -> str:
    """A group for each section of the README that has a table of pages, and then the rest."""
    groups, listed = {}, set()
    for section in (ROOT / "README.md").read_text("utf-8").split("\n## ")[1:]:
        caption, *lines = section.splitlines()
        rows = "\n".join(line for line in lines if line.startswith("|"))
        for title, name in re.findall(r"\[([^]]+)\]\(docs/([^)#]+)\.md\)", rows):
            if name not in listed:
                listed.add(name)
                beside = ["reference/index"] if name == "api" else []
                groups.setdefault(caption, []).extend([f"{title} <{name}>", *beside])
    next(iter(groups.values())).extend(["The tour <tour>", "notebooks"])
    groups.setdefault("Project", []).extend(["changelog", "contributing"])
    return "".join(toctree(names, ":hidden:", f":caption: {key}") for key, names in groups.items())


def toctree(names: list[str], *options: str) -> str:
    return "\n".join(["\n```{toctree}", *options, "", *names, "```\n"])
