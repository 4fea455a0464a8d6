"""The full soak, and the memory that boards leave behind."""

import gc
import tempfile
import tracemalloc
from pathlib import Path

import quetwidgets as qw
from benchmarks.table import line
from tests.support.games import question
from tests.support.room_soak import soak_room
from tests.support.soak import soak


def main():
    with tempfile.TemporaryDirectory() as folder:
        made = soak(10_000, "bench", Path(folder) / "soak.json")
        in_room = soak_room(500, "bench", Path(folder) / "room.db")
    print("3,000 in a room:", ", ".join(f"{k} {v:,}" for k, v in in_room.most_common()))
    print("10,000 actions, each checked:", ", ".join(f"{k} {v:,}" for k, v in made.most_common()))
    p = question()
    qw.Board(p).close()
    tracemalloc.start()
    board = qw.Board(p)
    one = tracemalloc.get_traced_memory()[0]
    board.close()
    for _ in range(200):
        qw.Board(p).close()
    gc.collect()
    left = tracemalloc.get_traced_memory()[0]
    figure = f"{left / 1000:.0f} kB; one open board is {one / 1000:.0f} kB"
    line("left by 200 closed boards", figure, "under 5 boards", left < 5 * one)


if __name__ == "__main__":
    main()
