"""A room on loopback: how soon moves are answered, for one pupil, for 30 and for 300."""

import gc
import gzip
import random
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import psutil

import quetwidgets as qw
from benchmarks.table import line
from quetwidgets.core.grid import squares
from tests.browser.servers import fetch
from tests.support.games import question
from tests.support.phones import Phone

PAUSE, MOVES = 2, 10


def pupil(phone, seed, moves, pause):
    """The seconds that each move took, and the grid that they should have made."""
    chance, copy, times = random.Random(seed), question(), []
    due = time.monotonic() + chance.uniform(0, pause)
    for _ in range(moves):
        time.sleep(max(0, due - time.monotonic()))
        due += pause
        square = chance.choice([name for name in squares(4) if name != "D1"])
        copy.place(square, number := chance.randint(1, 16))
        start = time.perf_counter()
        phone.do("place", square=square, number=number)
        times.append(time.perf_counter() - start)
    return times, copy.score


def lesson(count, moves=MOVES, pause=PAUSE):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "room.db")
        with qw.Room(question(), file=file) as room, ThreadPoolExecutor(count) as threads:
            phones = [Phone(room.url, f"Pupil {i}") for i in range(count)]
            gc.disable()  # It would stop all the scripted pupils at once, for up to half a second.
            played = [
                *threads.map(pupil, phones, range(count), *([x] * count for x in (moves, pause)))
            ]
            gc.enable()
            process = psutil.Process(room._process.child.pid)
            memory = sum(p.memory_info().rss for p in [process, *process.children()]) / 1e6
            page = len(gzip.compress(fetch(room.url))) + sum(map(len, phones[0].heard[:2]))
            process.kill()
        with qw.Room(question(), file=file):
            kept = [phone.open().view["status"].split()[0] for phone in phones]
    lost = sum(str(score) != shown for (_, score), shown in zip(played, kept, strict=True))
    times = [1000 * seconds for some, _ in played for seconds in some]
    return median(times), quantiles(times, n=20)[-1], memory, lost, page / 1000


def main():
    warnings.simplefilter("ignore")
    alone, thirty, crowd = lesson(1, 100, 0.1), lesson(30), lesson(300)
    for name, found in {"1 pupil": alone, "30 pupils": thirty, "300 pupils": crowd}.items():
        print(f"{name:12} median {found[0]:.1f} ms, 95% within {found[1]:.1f} ms")
    line("30 pupils, 95% of moves", f"{thirty[1]:.0f} ms", "100 ms", thirty[1] <= 100)
    line(
        "the same, over one alone", f"{thirty[1] / alone[1]:.2f}×", "3×", thirty[1] <= 3 * alone[1]
    )
    line("300 pupils, 95% of moves", f"{crowd[1]:.0f} ms", "150 ms", crowd[1] <= 150)
    line("300 pupils, grids that differ after a kill", str(crowd[3]), "0", not crowd[3])
    line("300 pupils, memory", f"{crowd[2]:.0f} MB", "1,000 MB", crowd[2] < 1000)
    line("a phone's first load", f"{alone[4]:.0f} kB", "300 kB", alone[4] < 300)


if __name__ == "__main__":
    main()
