"""The commands that write a web site: `site` and `publish`."""

import argparse
from pathlib import Path

from quetwidgets.cli.command import Command

_SHARE = "let readers have this variable's text or object, which a rule uses; may be repeated"


def add_site_commands(command: Command) -> None:
    add = command("site", _site)
    add("folder", metavar="DIR", help="the folder to write, for any web host")
    add("notebooks", nargs="*", metavar="NOTEBOOK", help="your own, a folder, or a file they need")
    add("--overwrite", action="store_true", help="replace the site that DIR holds")

    add = command("publish", _publish)
    add("notebooks", nargs="+", metavar="NOTEBOOK", help="run and saved; the first is index.html")
    add("--out", required=True, metavar="DIR", help="the folder to write, for any web host")
    add("--overwrite", action="store_true", help="replace the site that DIR holds")
    add("--execute", action="store_true", help="run them afresh first; needed if run elsewhere")
    add("--share", action="append", metavar="VARIABLE", help=_SHARE)


def _site(options: argparse.Namespace) -> None:
    from quetwidgets.classroom.site import build_site

    build_site(options.folder, overwrite=options.overwrite, notebooks=options.notebooks)
    print(f"Built the site in {options.folder}. Put that folder on any web host.")


def _publish(options: argparse.Namespace) -> None:
    from quetwidgets.web.publish.publish import publish

    paths = [Path(name).expanduser() for name in options.notebooks]
    print(publish(paths, options.out, options.overwrite, options.execute, options.share or ()))
    print("Put that folder on any web host. To try it first:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{options.out}"')
