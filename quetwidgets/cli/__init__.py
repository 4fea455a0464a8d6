"""The `quetwidgets` command: its help, and how it reports a mistake."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from quetwidgets.cli.command import DONE, INTERRUPTED, MISTAKE, PIPE_CLOSED, USAGE
from quetwidgets.cli.homework import add_homework_commands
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


def _examples(*commands: str) -> str:
    lines = (f"  quetwidgets {name} {rest}" for name in commands for rest in _EXAMPLES[name])
    return "\n".join(["examples:", *map(str.rstrip, lines)])


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="quetwidgets",
        description="Leroy Quet's number-theory grid games, for the classroom.",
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
            description=f"{words[0].upper()}{words[1:]}.",
            epilog=_examples(name),
            formatter_class=layout,
        )
        found.set_defaults(run=run, misused=found.error)
        return found.add_argument

    add_notebooks_command(command)
    add_homework_commands(command)
    add_room_command(command)
    add_site_commands(command)
    return parser
