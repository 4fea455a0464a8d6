"""The notebooks that come with the package, and copying them to where they can be edited."""

from pathlib import Path

from quetwidgets.errors import FileError
from quetwidgets.files.disk import write_atomically, writing

TOUR = "tour.ipynb"


def notebook_folder() -> Path:
    """Find the notebooks: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    for folder in (package / "notebooks", package.parent / "notebooks"):
        if any(folder.glob("*.ipynb")):
            return folder
    raise FileError("This copy of quetwidgets has no notebooks. Install it again.")


def copy_notebooks(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy what the folder lacks. Returns the files copied, and those kept although they differ."""
    source, copied, kept = notebook_folder(), [], []
    for file in sorted(source.rglob("*.ipynb")):
        inside = file.relative_to(source)
        if any(part.startswith((".", "__")) for part in inside.parts):
            continue
        target, data = folder / inside, file.read_bytes()
        with writing(target):
            if not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(target, data)
                copied.append(inside)
            elif target.read_bytes() != data:
                kept.append(inside)
    return copied, kept
