"""Writing a site's files over an earlier one's, of which nothing may stay online."""

import hashlib
import re
from pathlib import Path
from urllib.parse import quote

ASSETS = "assets"
_PAGE = re.compile(rb'<script src="assets/play-[0-9a-f]{10}\.js"(?: data-page="([^"]*)")?>')


def asset_name(name: str, data: bytes) -> str:
    """The name of a file that pages share. It depends on the content, for caches."""
    stem, _, ending = name.partition(".")
    return f"{stem}-{hashlib.sha256(data).hexdigest()[:10]}.{ending}"


def script_tag(address: str, page: str) -> str:
    """A page's script element. It names the page, which tells it from somebody's copy."""
    return f'<script src="{address}" data-page="{quote(page)}"></script>'


def _is_ours(file: Path) -> bool:
    """Whether publishing wrote this file. Its content tells, so the site needs no list."""
    if file.is_symlink() or not file.is_file():
        return False
    if file.suffix != ".html":
        plain = re.sub(r"-[0-9a-f]{10}\.", ".", file.name)
        return plain != file.name and file.name == asset_name(plain, file.read_bytes())
    found = _PAGE.search(file.read_bytes())
    return found is not None and found[1] in {None, quote(file.name).encode()}


def replace_site(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Write the files, and remove our older ones. Returns the names of the removed pages."""
    earlier = sorted([*folder.glob("*.html"), *folder.glob(f"{ASSETS}/*")])
    stale = [f for f in earlier if f.relative_to(folder).as_posix() not in files and _is_ours(f)]
    for file in stale:
        file.unlink()
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return [file.name for file in stale if file.suffix == ".html"]
