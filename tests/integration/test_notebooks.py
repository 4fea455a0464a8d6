"""What the committed notebooks hold. That they still run, to the same outputs, is for nbval."""

import json
import re

import nbformat
import pytest

from tests.support.execute_notebooks import FOLDER, METADATA, NOTEBOOKS, WIDGET

LESSONS = sorted(FOLDER.glob("lesson-*.ipynb"))
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def source(path, kind):
    return "\n".join(cell.source for cell in cells(path, kind))


def answers_to(lesson):
    return FOLDER / "teacher" / f"lesson-{lesson.name.split('-')[1]}-answers.ipynb"


def checks(path):
    """Each exercise's name, with what its check printed."""
    return [
        (found[1], cell.outputs[-1].data["text/plain"])
        for cell in cells(path, "code")
        if (found := re.search(r'exercise\("(\w+)"\)', cell.source))
    ]


@every_notebook
def test_it_was_run_from_top_to_bottom_without_complaint(path):
    nbformat.validate(nbformat.read(path, 4))
    code = cells(path, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert any("image/png" in output.get("data", ()) for output in outputs)


@every_notebook
def test_it_holds_nothing_of_the_machine_that_ran_it(path):
    text = path.read_text(encoding="utf-8")
    assert json.loads(text)["metadata"] == METADATA
    assert WIDGET not in text
    assert not re.search(r"site-packages|ipykernel_\d| at 0x", text)


@every_notebook
def test_its_links_lead_somewhere(path):
    links = re.findall(r"\]\(([^)]+)\)", source(path, "markdown"))
    assert [link for link in links if not (path.parent / link).is_file()] == []


def test_the_notebooks_are_small():
    assert sum(path.stat().st_size for path in NOTEBOOKS) < 3_000_000


@every_lesson
def test_a_lesson_takes_50_minutes_in_both_plans(path):
    minutes = [int(m) for m in re.findall(r"\| (\d+) min", source(path, "markdown"))]
    spans = re.findall(r"\| (\d+)–(\d+) \|", source(answers_to(path), "markdown"))
    assert sum(minutes) == 50
    assert [int(end) - int(start) for start, end in spans] == minutes


@every_lesson
def test_a_lesson_needs_nothing_slow_or_missing_in_the_browser(path):
    assert not re.search("sympy|matplotlib|numpy|plots", source(path, "code"))


@every_lesson
def test_each_board_of_a_lesson_is_in_practice_and_kept_in_a_file_of_its_own(path):
    boards = [cell for cell in cells(path, "code") if "image/png" in str(cell.outputs)]
    boards = [cell for cell in boards if "IntSlider" not in cell.source]  # Those are to look at.
    kept = r'qw\.Board\(qw\.autosave\(\w+, "(.*)"\), practice=True\)$'
    files = {re.search(kept, cell.source)[1] for cell in boards}
    assert len(files) == len(boards) > 0
    assert all(file.startswith(path.name[: len("lesson-1")]) for file in files)


@every_lesson
def test_every_exercise_is_left_blank_and_has_a_worked_answer(path):
    blank = {name for name, said in checks(path) if "Your turn" in said}
    assert len(blank) == 5
    assert blank == {name for name, said in checks(answers_to(path)) if "Right!" in said}


@every_lesson
def test_the_teacher_projects_the_game_that_the_pupils_play(path):
    def games(notebook):
        pattern = r"qw\.Alterations\(\n.*?\n\)|rules = \{.*?qw\.Puzzle\(.*?\)|grid = \[.*?rules\)"
        return re.findall(pattern, source(notebook, "code"), re.S)

    assert games(path) == games(answers_to(path)) != []
