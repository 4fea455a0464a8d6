"""`quetwidgets room`: a live class with no notebook."""

import argparse
import warnings
from contextlib import suppress
from pathlib import Path

from quetwidgets.cli.command import Command
from quetwidgets.cli.mark import add_saving_options, check_saving, save_marks
from quetwidgets.errors import FileError, QuetError

_OPTIONS = ("pupils", "practice", "feedback", "port", "address", "proxy")
_EXPOSED = (
    "Every device on this network can reach the room. Its traffic is not encrypted, so the network "
    "can read names and moves."
)


def add_room_command(command: Command) -> None:
    add = command("room", _room)
    add("source", metavar="FILE", help="a saved game, or a homework's folder")
    add("--pairs", action="store_true", help="pupils play each other, and not the computer")
    add("--lan", action="store_true", help="let in other devices of this network")
    add("--file", metavar="DB", help="where every move is kept (default: FILE's name, with .db)")
    add("--pupils", metavar="CLASS_LIST", help="names to pick from, in a CSV, text or .xlsx file")
    add("--practice", action=argparse.BooleanOptionalAction, help="pupils do the mathematics")
    add("--feedback", choices=("live", "on request", "strict"), help="when a board shows mistakes")
    add("--port", type=int, help="default: the one that it had before, or any that is free")
    add("--address", metavar="URL", help="where pupils go: an address of this computer, or a URL")
    add("--proxy", action="store_true", help="a reverse proxy says who each client is")
    add_saving_options(add)


def _room(options: argparse.Namespace) -> None:
    from quetwidgets.classroom.homework.homework import Homework
    from quetwidgets.classroom.room.room import StandaloneRoom
    from quetwidgets.files.rules_in_play import captions_in
    from quetwidgets.files.save import read_saved

    check_saving(options, options.pupils, "the class list")
    path = Path(options.source).expanduser().resolve()
    source = Homework.open(path) if path.is_dir() else read_saved(options.source)
    if not isinstance(source, Homework) and (names := captions_in(source)):
        raise FileError(
            f"Files hold no code, so {names} can't be played from {path.name}. Write formulas in "
            "their place, or open the room from the notebook that has the lambdas."
        )
    usual = f"{path.name.removesuffix('.json')}.db"
    more = {name: getattr(options, name) for name in _OPTIONS}
    with StandaloneRoom(source, options.pairs, options.file, options.lan, usual, **more) as room:
        if options.out is not None:
            # Saving now shows any trouble before the lesson. The file then goes, so that however
            # the room ends, no marks from before it are left to be taken for its own.
            with warnings.catch_warnings(action="ignore"):
                save_marks(room.marks(), options)
            Path(options.out).expanduser().resolve().unlink()
        print(room.directions())
        if options.lan:
            print(_EXPOSED)
        elif not options.address:
            print("Only this computer can join. For others, add --lan.")
        ending = "Press Ctrl+C to stop. The same command goes on."
        with suppress(KeyboardInterrupt):
            print(f"Every move is kept in {options.file or usual}. {ending}", flush=True)
            room.wait()
            raise QuetError("The room's server has stopped. Run the same command to go on.")
    print(marks := room.marks())
    print(save_marks(marks, options), end="")
