"""The `quetwidgets` command: its help, and how it reports a mistake."""

import argparse
import os
import sys
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from quetwidgets.cli.command import DONE, INTERRUPTED, MISTAKE, PIPE_CLOSED, USAGE
from quetwidgets.cli.homework import add_homework_command
from quetwidgets.cli.mark import add_mark_command
from quetwidgets.cli.notebooks import add_notebooks_command
from quetwidgets.cli.room import add_room_command
from quetwidgets.cli.sites import add_site_commands
from quetwidgets.errors import QuetError
from quetwidgets.version import __version__

_PURPOSES = {
    "notebooks": "copy the tour and the lessons to a folder, and open them",
    "homework": "make a different puzzle for each pupil, as pages and sheets",
    "mark": "mark the answer codes that pupils handed in",
    "room": "let a class play on their own devices, and watch on a wall",
    "site": "build a web site where pupils need to install nothing",
    "publish": "turn notebooks that have been run into web pages whose boards can be played",
}
_DETAILS = {
    "notebooks": "Worked answers go in DIR/teacher. Files that are there already are kept.",
    "homework": """Hand out DIR/pupils, or print DIR/teacher/sheets.pdf. Keep DIR/teacher: it has
        the key, and what marking needs. Use the class list as your school exports it; a note tells
        of each guess. Changing DIR later needs --add, --remove or --overwrite.""",
    "mark": """ANSWERS is a form's export, or lines such as "Ada Lovelace: Q4WN-GS0M-...". A pupil
        may sign with a name, an ID or an email, and their best answer counts. Rows that rest on a
        guess are listed last. For sheets done on paper, leave ANSWERS out and give --points.""",
    "room": """It prints the pupils' address, and a secret one for your wall. Ctrl+C stops it and
        prints the marks, and the same command goes on from there. MARKS is removed while the room
        is open, and written as it closes.""",
    "site": """It is a JupyterLite site with the lessons and your own notebooks, but no worked
        answers. It needs quetwidgets' extra "site", and the first time the network. It must be
        served: opened as a file, it does not start.""",
    "publish": """Readers can also change and run the cells. Tag a cell remove-cell, remove-input,
        remove-output, remove-stdout or remove-stderr to leave that part out, or hide-cell,
        hide-input or hide-output to fold it. It needs nbconvert, and the first time the network.
        The pages must be served: opened as files, they can't be played.""",
}
_STATUSES = "It exits with 0 when done, 1 for a mistake, 2 for wrong usage and 130 if interrupted."
_EXAMPLES = {
    "notebooks": ["", "lessons --no-open"],
    "homework": [
        'class.csv --out week3 --seed "week 3"',
        "class.xlsx --out week4 --size 5 --level medium --topic primes",
        "class.csv --out week6 --rules roots.txt --scoring quet",
        "class.csv --out week7 --task invent",
        'class.csv --out week5 --header 2 --columns "Given,Family" --encoding cp1250',
        "class.csv --out week3 --add",
        '--out week3 --remove "Sam Lee"',
    ],
    "mark": [
        "week3 answers.csv",
        "week3 answers.csv --out marks.csv",
        "week3 answers.csv --out canvas.csv --gradebook canvas",
        'week3 answers.csv --settle "7=Sam Lee" --settle 9=nobody',
        'week3 answers.csv --points "Sam Lee=12"',
    ],
    "room": ["game.json --pairs --lan", "week3 --lan --out marks.csv"],
    "site": ["public", "public week1.ipynb week2.ipynb"],
    "publish": [
        "post.ipynb --out public",
        "intro.ipynb part2.ipynb --out public --overwrite",
        "post.ipynb --out public --execute --share words",
    ],
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command. Returns 0 when done, 1 for a mistake, 2 for misuse, 130 if interrupted."""
    parser = _parser()
    options = parser.parse_args(arguments)
    if "run" not in options:
        parser.print_help(sys.stderr)
        return USAGE
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_note
            status: int = options.run(options) or DONE
        sys.stdout.flush()
        return status
    except QuetError as error:
        print(f"quetwidgets: {error}", file=sys.stderr)
    except BrokenPipeError:
        # Python flushes once more as it exits, which would fail in the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"quetwidgets: {place}{error.strerror or error}.", file=sys.stderr)
    except KeyboardInterrupt:
        print("quetwidgets: interrupted.", file=sys.stderr)
        return INTERRUPTED
    return MISTAKE


def _show_note(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"Note: {message}", file=sys.stderr)


def _described(purpose: str, details: str) -> str:
    paragraphs = f"{purpose[0].upper()}{purpose[1:]}.", " ".join(details.split())
    return "\n\n".join(textwrap.fill(text, 78, break_on_hyphens=False) for text in paragraphs)


def _examples(*commands: str) -> str:
    lines = (f"  quetwidgets {name} {rest}" for name in commands for rest in _EXAMPLES[name])
    return "\n".join(["examples:", *map(str.rstrip, lines)])


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="quetwidgets",
        description=_described("Leroy Quet's number-theory grid games", _STATUSES),
        epilog=_examples(*_EXAMPLES),
        formatter_class=layout,
    )
    parser.add_argument("--version", action="version", version=f"quetwidgets {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, run: Callable[[argparse.Namespace], int | None]) -> Callable[..., Any]:
        words = _PURPOSES[name]
        found = commands.add_parser(
            name,
            help=words,
            description=_described(words, _DETAILS[name]),
            epilog=_examples(name),
            formatter_class=layout,
        )
        found.set_defaults(run=run, misused=found.error)
        return found.add_argument

    add_notebooks_command(command)
    add_homework_command(command)
    add_mark_command(command)
    add_room_command(command)
    add_site_commands(command)
    return parser
