"""A whole round of an assignment through nbgrader's own commands, set up as the manual says."""

import csv
import html
import os
import re
import subprocess
import sys
import textwrap

import nbformat
import pytest

from tests.support.manual import ROOT

pytestmark = pytest.mark.dev

MANUAL = (ROOT / "docs/lessons.md").read_text("utf-8")
START = """from math import gcd
import quetwidgets as qw
pairs = [(a, b) for a in range(1, 9) for b in range(1, 9)]"""
# For each question: its points, the function's head, the model solution, and the test.
QUESTIONS = {
    "lcm": (
        1,
        "my_lcm(a, b)",
        "return a * b // gcd(a, b)",
        textwrap.dedent(re.search(r"    qw\.exercise.*?END HIDDEN TESTS", MANUAL, re.S)[0]),
    ),
    "bezout": (
        2,
        "bezout(a, b)",
        "from sympy import gcdex; return gcdex(a, b)[:2]",
        "### BEGIN HIDDEN TESTS\n"
        "fits = lambda a, b, xy: a * xy[0] + b * xy[1] == gcd(a, b)\n"
        "qw.exercise(accept=fits, inputs=pairs).check(bezout).require()\n"
        "### END HIDDEN TESTS",
    ),
    "order": (
        4,
        "order(a)",
        "return len({a**j % 7 for j in range(6)})",
        "### BEGIN HIDDEN TESTS\n"
        "qw.exercise('ord(m, 7)', inputs=range(1, 7)).check(order).require()\n"
        "### END HIDDEN TESTS",
    ),
}
SECRETS = ("ab / gcd", "xy[0]", "ord(m, 7)", *(model for _, _, model, _ in QUESTIONS.values()))
# The first passes only the test that is shown, the second is right, and the third never ends.
REPLIES = (
    "return 12",
    "return (1, 0) if b == 0 else (lambda x, y: (y, x - a // b * y))(*bezout(b, a % b))",
    "while a: pass",
)
# nbgrader takes seconds to import, so its commands are forked from one process.
COMMANDS = """import os, sys
from multiprocessing.context import ForkProcess as Process
from nbgrader.apps.nbgraderapp import NbGraderApp
for folder, *words in map(str.split, sys.argv[1:]):
    os.chdir(f"../{folder}")
    child = Process(target=NbGraderApp.launch_instance, args=[words])
    child.start()
    child.join()
    assert child.exitcode == 0, words
"""


def assignment():
    def cell(source, name, **marks):
        usual = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        metadata = {"nbgrader": usual | {"grade_id": name} | marks}
        return nbformat.v4.new_code_cell(source, metadata=metadata)

    cells = [cell(START, "start", locked=True)]
    for name, (points, head, model, test) in QUESTIONS.items():
        solution = f"def {head}:\n    ### BEGIN SOLUTION\n    {model}\n    ### END SOLUTION"
        cells += [cell(solution, name, solution=True)]
        cells += [cell(test, f"test-{name}", grade=True, locked=True, points=points)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def test_an_assignment_is_released_submitted_graded_and_returned(tmp_path):
    teacher, pupil, exchange = (tmp_path / name for name in ("teacher", "pupil", "exchange"))
    config = f"c.CourseDirectory.course_id = 'numbers'\nc.Exchange.root = {str(exchange)!r}\n"
    config += textwrap.dedent(re.search(r"    c\.GenerateFeedback.*?\]", MANUAL, re.S)[0])
    for folder in teacher, pupil, exchange, teacher / "source/week1":
        folder.mkdir(parents=True)
    for folder in teacher, pupil:
        (folder / "nbgrader_config.py").write_text(config)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | {name: str(tmp_path / name) for name in homes}

    def nbgrader(*commands):
        line = [sys.executable, "-c", COMMANDS, *commands]
        done = subprocess.run(line, cwd=teacher, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    nbformat.write(assignment(), teacher / "source/week1/sheet.ipynb")
    nbgrader(
        "teacher generate_assignment week1",
        "teacher release_assignment week1",
        "pupil fetch_assignment week1",
    )
    sheet = nbformat.read(pupil / "week1/sheet.ipynb", 4)
    assert [secret for secret in SECRETS if secret in nbformat.writes(sheet)] == []

    for cell, reply in zip(sheet.cells[1::2], REPLIES, strict=True):
        cell.source = cell.source.replace("raise NotImplementedError()", reply)
    nbformat.write(sheet, pupil / "week1/sheet.ipynb")
    nbgrader(
        "pupil submit week1",
        "teacher collect week1",
        "teacher autograde week1",
        "teacher export",
        "teacher generate_feedback week1",
        "teacher release_feedback week1",
        "pupil fetch_feedback week1",
    )

    [grade] = csv.DictReader((teacher / "grades.csv").read_text().splitlines())
    assert (float(grade["score"]), float(grade["max_score"])) == (2, 7)
    [page] = pupil.glob("week1/feedback/*/sheet.html")
    text = html.unescape(re.sub("<[^>]*>", "", page.read_text("utf-8")))
    assert "AssertionError: ✗ Not yet. Your rule gives 12 for (1, 1), but the answer is 1." in text
    assert "For 1, your rule was stopped" in text
    assert [secret for secret in SECRETS if secret in text] == []
