"""Printing to an output that lacks our characters, as a pipe does on Windows."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys, quetwidgets as qw
game = qw.Alterations([qw.Rule(lambda m: -m - 1, "Жук φ")] * 3, [qw.alter.phi] * 3, seed=1)
for thing in (game, game.rows, game.rows["A"].label, game.hint(), qw.exercise("phi")):
    print(thing)
qw.export(game, sys.argv[1])
print(sys.stdout.encoding, sys.stdout.errors, end="")
"""


def printed(encoding, file):
    command = [sys.executable, "-c", PROGRAM, file]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": encoding})
    return out.decode(encoding).rpartition("\n")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    file = tmp_path_factory.mktemp("printing") / "game.html"
    return printed("utf-8", file), file


def test_an_output_that_has_every_character_is_left_as_it_is(whole):
    text, _, stream = whole[0]
    assert "3×3" in text and "Жук φ" in text and stream == "utf-8 strict"


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "ascii"])
def test_what_an_output_lacks_is_escaped_there_and_in_no_file(whole, encoding, tmp_path):
    due = whole[0][0].encode(encoding, "backslashreplace").decode(encoding)
    assert printed(encoding, tmp_path / "game.html")[0] == due
    assert (tmp_path / "game.html").read_bytes() == whole[1].read_bytes()
