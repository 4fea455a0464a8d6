"""Runs every benchmark, or those named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

ALL = [
    file.stem
    for file in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if "\ndef main():" in file.read_text("utf-8")
]

for name in sys.argv[1:] or ALL:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
