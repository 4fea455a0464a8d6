"""Gathers the sources in a scratch folder, and has Sphinx build them. Any warning fails."""

import argparse
import sys
import tempfile
from pathlib import Path

from sphinx.cmd.build import build_main

from docs.site import live, manual, reference


def build(out: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        source, work = Path(scratch, "source"), Path(scratch, "work")
        pages = live.pages(manual.pages(source), work, source / "_published")
        pages["index.md"] += manual.navigation()
        for name, text in (pages | reference.pages()).items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_text(text, "utf-8")
        options = "--quiet", "--fail-on-warning", "--conf-dir", Path(__file__).parent
        published = "--define", f"html_extra_path={source / '_published'}"
        arguments = *options, *published, "--doctree-dir", work / "trees", source, out
        return build_main([str(argument) for argument in arguments])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m docs.site")
    parser.add_argument("folder", type=Path)
    sys.exit(build(parser.parse_args().folder))
