"""`quetwidgets homework` for 30 and 300 pupils at 4×4, PDFs included, each in a fresh process."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SECONDS, RATIO, MEGABYTES = 60, 12, 500


def cost(*arguments):
    """CPU seconds and peak megabytes of one command."""
    command = [sys.executable, "-m", "quetwidgets", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6


def homework(count):
    with tempfile.TemporaryDirectory() as scratch:
        pupils = Path(scratch, "class.csv")
        pupils.write_text("\n".join(["Name", *(f"Pupil {i}" for i in range(count))]))
        return cost("homework", pupils, "--out", Path(scratch, "week3"), "--seed", "week 3")


def main():
    (small, _), (large, memory) = homework(30), homework(300)
    print(f"{'--help, CPU seconds':30}{cost('--help')[0]:8.2f}")
    print(f"{'300 pupils, CPU seconds':30}{large:8.1f}")
    for name, value, target in [
        ("30 pupils, CPU seconds", small, SECONDS),
        ("300 pupils over 30", large / small, RATIO),
        ("300 pupils, peak MB", memory, MEGABYTES),
    ]:
        print(f"{name:30}{value:8.1f}  at most {target}: {'met' if value <= target else 'missed'}")


if __name__ == "__main__":
    main()
