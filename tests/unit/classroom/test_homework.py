import copy
import json
import re
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import quetwidgets as qw
from quetwidgets.classroom.homework import deal, folder, sheets
from quetwidgets.core.grid import rows_of
from quetwidgets.drawing.scene import Math, Text, measure
from quetwidgets.files.documents import game_json
from tests.support.levels import level_of
from tests.support.rule_warnings import may_warn
from tests.unit.classroom.test_marking import ADA, FOLDER

NAMES = ["Ada", "Emmy", "Sam Lee", "Sam Lee", "a/b", "a:b"]
pytestmark = pytest.mark.filterwarnings("ignore:The class list has no ID or email to tell")
SEED = "the secret seed"


def dealt(homework):
    return {
        name: (puzzle.givens, [rule.label for rule in puzzle.rules.values()])
        for name, puzzle in homework.puzzles.items()
    }


def contents(path):
    return {
        file.relative_to(path).as_posix(): file.is_file() and file.read_bytes()
        for file in path.rglob("*")
    }


def images(rows):
    for _ in range(4):
        rows = [list(column) for column in zip(*reversed(rows), strict=True)]
        yield from (rows, rows[::-1])


@pytest.fixture(scope="module")
def homework():
    return qw.Homework(NAMES, seed=SEED)


@pytest.fixture(scope="module")
def written(homework, tmp_path_factory):
    with may_warn("no ID or email"):
        return copy.copy(homework).write(tmp_path_factory.mktemp("homework") / "term" / "week3")


def test_each_puzzle_has_one_solution_of_its_own(homework):
    assert homework.pupils == ["Ada", "Emmy", "Sam Lee", "Sam Lee (2)", "a/b", "a:b"]
    for name, puzzle in homework.puzzles.items():
        assert list(puzzle.solutions()) == [homework.solutions[name]]
    grids = [str(image) for rows in homework.solutions.values() for image in images(rows)]
    assert len(set(grids)) == 8 * len(NAMES)


def test_settings_reach_the_puzzles():
    puzzle = qw.Homework(["Ada"], 1, 5, "medium", "primes").puzzles["Ada"]
    assert (puzzle.n, level_of(puzzle.position)) == (5, "medium")
    assert all("primes" in r.topics or r is qw.classes.anything for r in puzzle.rules.values())


def test_a_puzzle_depends_on_no_other_pupil(homework):
    more = qw.Homework(["a?b", "Aaron", *reversed(NAMES), "Sam Lee"], seed=SEED)
    assert dealt(homework).items() <= dealt(more).items()
    assert dealt(qw.Homework([" ADA "], seed=SEED))["ADA"] == dealt(homework)["Ada"]
    assert dealt(qw.Homework(["Ada"], seed="another"))["Ada"] != dealt(homework)["Ada"]


@pytest.mark.slow
def test_a_large_class_needs_no_second_draw(monkeypatch):
    """A second draw is the one thing that could make a puzzle depend on another pupil."""
    drawing, attempts = deal._drawing, []
    monkeypatch.setattr(deal, "_drawing", lambda *a: attempts.append(a[1]) or drawing(*a))
    qw.Homework([f"Pupil {i}" for i in range(120)], seed=SEED)
    assert attempts == [0] * 120


def test_a_reflection_of_anothers_solution_is_drawn_again(homework, monkeypatch):
    drawing, ada = deal._drawing, homework.puzzles["Ada"]

    def unlucky(settings, attempt, name):
        if (name, attempt) != ("Emmy", 0):
            return (yield from drawing(settings, attempt, name))
        _, details = json.loads((yield from drawing(settings, 0, "Ada")))
        mirrored = qw.Puzzle(4, ada.rules, rows_of(ada.position.givens, 4)[::-1])
        return json.dumps([game_json(mirrored), {"solution": details["solution"][::-1]}])

    monkeypatch.setattr(deal, "_drawing", unlucky)
    both = qw.Homework(["Emmy", "Ada"], seed=SEED)
    assert both.solutions["Ada"] == homework.solutions["Ada"]
    assert both.solutions["Emmy"] not in images(both.solutions["Ada"])


def test_an_executor_changes_nothing(homework):
    with ProcessPoolExecutor(2) as executor:
        parallel = qw.Homework(NAMES, seed=SEED, executor=executor)
    assert (dealt(parallel), parallel.solutions) == (dealt(homework), homework.solutions)


def test_an_interrupt_gives_no_half_class(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(deal, "_drawing", interrupted)
    with pytest.raises(KeyboardInterrupt):
        qw.Homework(NAMES)


@pytest.mark.parametrize(
    "setting",
    [
        {"size": 7},
        {"level": "cruel"},
        {"topic": "art"},
        {"seed": 1.5},
        {"title": 3},
        {"feedback": 0},
    ],
)
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(qw.InputError, match=next(iter(setting))):
        qw.Homework(["Ada"], **setting)


def test_pupils_get_nothing_that_gives_answers_away(homework, written):
    pages = [file.read_text("utf-8") for file in (written / "pupils").iterdir()]
    assert len(pages) == len(NAMES)
    text = re.sub(r"[\s\[\]]", "", "".join(pages))
    assert SEED.replace(" ", "") not in text
    for name, rows in homework.solutions.items():
        puzzle = homework.puzzles[name].copy()
        puzzle.fill(rows)
        assert qw.answer_code(puzzle) not in text
        assert re.sub(r"[\s\[\]]", "", str(rows)) not in text


def test_the_teacher_gets_sheets_a_key_and_the_puzzles(homework, written):
    def page_sizes(name):
        pdf = (written / "teacher" / name).read_bytes()
        return re.findall(rb"/MediaBox \[ 0 0 (\d+)\S* (\d+)", pdf)

    assert page_sizes("sheets.pdf") == [(b"595", b"841")] * len(NAMES)
    assert len(page_sizes("key.pdf")) == 1
    key = (written / "teacher/key.txt").read_text("utf-8").split("\n\n")[2]
    assert key.startswith("Emmy: sheet 2")
    rows = [[int(k) for k in line.split()[1:]] for line in key.splitlines()[2:]]
    assert qw.load(written / "teacher/puzzles/2.json").check(rows).ok
    assert rows == homework.solutions["Emmy"]
    assert dealt(qw.Homework.open(written)) == dealt(homework)


@pytest.mark.parametrize("paper", sheets.PAPERS)
@pytest.mark.parametrize(("size", "topic"), [(4, None), (5, "digits"), (6, None), (6, "primes")])
def test_a_sheet_holds_every_rule_legibly_within_its_margins(size, topic, paper):
    homework = qw.Homework(["Wm " * 60], 1, size, "hard", topic, title="A long title " * 15)
    (assignment,) = homework.assignments
    scene = sheets.sheet(assignment, homework.settings, paper)
    texts = [shape for shape in scene.shapes if isinstance(shape, Text)]
    lettering = [shape for shape in scene.shapes if isinstance(shape, Text | Math)]
    words = " ".join(shape.label if isinstance(shape, Math) else shape.text for shape in lettering)
    for k, rule in enumerate(assignment.task.position.rules, 1):
        assert f"{k} {rule.label}" in words
        if rule.rarity > 8 and len(rule.recipe) == 1:
            assert rule.definition in words
    for text in texts:
        right = text.x + (text.anchor == "start") * text.size * measure(text.text)
        assert text.size >= 9 and right < scene.width - 30
    for formula in (shape for shape in lettering if isinstance(shape, Math)):
        assert formula.x + formula.size * formula.outline.width < scene.width - 30
    assert max(text.y for text in texts[:-2]) < texts[-1].y - 15


def test_earlier_work_is_replaced_only_when_asked_and_only_ours(homework, tmp_path, unprinted):
    (tmp_path / "class.csv").write_text("Ada")
    homework.write(tmp_path)
    (tmp_path / "pupils/notes.txt").write_text("mine")
    before, other = contents(tmp_path), qw.Homework(["Zed"], seed=2)
    with pytest.raises(qw.FileError, match="already holds homework"):
        other.write(tmp_path)
    assert contents(tmp_path) == before
    other.write(tmp_path, overwrite=True)
    assert set(contents(tmp_path / "pupils")) == {"Zed.html", "notes.txt"}
    assert set(contents(tmp_path / "teacher/puzzles")) == {"1.json"}
    assert {file.name for file in tmp_path.iterdir()} == {"class.csv", "pupils", "teacher"}


def test_a_file_of_the_teachers_is_never_replaced(homework, tmp_path, unprinted):
    (tmp_path / "teacher").mkdir()
    (tmp_path / "teacher/sheets.pdf").write_text("mine")
    before = contents(tmp_path)
    for overwrite, cause in [(False, "already exists"), (True, "not ours")]:
        with pytest.raises(qw.FileError, match=cause):
            homework.write(tmp_path, overwrite=overwrite)
        assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "No space left"), qw.FileError)],
)
def test_a_failure_at_any_move_changes_nothing(tmp_path, monkeypatch, unprinted, failure, raised):
    homework, rename = qw.Homework(["Ada"], seed=1), Path.rename
    qw.Homework(["Emmy"], seed=1).write(tmp_path / "old")
    before = contents(tmp_path)
    # Six files go out and six come in. A new folder arrives in one move.
    for name, fatal in [("new", 0), *(("old", i) for i in range(12))]:
        calls = iter(range(-fatal, 99))

        def failing(source, target, calls=calls):
            if next(calls) == 0:
                raise failure
            return rename(source, target)

        monkeypatch.setattr(Path, "rename", failing)
        with pytest.raises(raised):
            homework.write(tmp_path / name, overwrite=True)
        assert contents(tmp_path) == before


def test_a_late_pupil_joins_the_stored_puzzles(tmp_path, unprinted):
    homework = qw.Homework.open(shutil.copytree(FOLDER, tmp_path / "week3"))
    before = dealt(homework)
    assert homework.add(["Aaron", "ADA LOVELACE", *["Sam Lee"] * 3]) == ["Aaron", "Sam Lee (3)"]
    again = qw.Homework.open(homework.write(tmp_path / "week3", overwrite=True))
    assert list(dealt(again).items())[:4] == list(before.items())
    assert dealt(again)["Aaron"] == dealt(qw.Homework(["Aaron"], seed="week 3"))["Aaron"]
    assert again.mark({"Ada Lovelace": ADA})[0].score == 16


def test_without_matplotlib_there_is_a_word_and_all_but_the_pdfs(homework, tmp_path, monkeypatch):
    def absent(what):
        raise qw.QuetError(what)

    monkeypatch.setattr(folder, "need_matplotlib", absent)
    with pytest.warns(UserWarning, match="No PDFs|no ID or email") as notes:
        homework.write(tmp_path)
    assert "No PDFs" in str(notes[-1].message)
    assert qw.Homework.open(tmp_path).pupils == homework.pupils
    assert not list(tmp_path.rglob("*.pdf"))


def test_a_name_that_no_font_can_print_is_mentioned(tmp_path, unprinted):
    with pytest.warns(UserWarning, match=r"sheet 2"):
        qw.Homework(["Ada", "Bo \U000f0001"], seed=1).write(tmp_path)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(version=4), "Upgrade"),
        (lambda m: m.update(pupils=[]), "one or more pupils"),
        (lambda m: m.pop("size"), "size is missing"),
        (lambda m: m["pupils"][0].update(file="../../notes"), "plain file name"),
        (lambda m: m["pupils"][0]["solution"].reverse(), "the solution of 1.json"),
        (lambda m: m["pupils"].reverse(), "no longer the puzzle"),
    ],
)
def test_a_damaged_folder_is_named(tmp_path, change, cause):
    file = shutil.copytree(FOLDER, tmp_path / "week3") / "teacher/homework.json"
    manifest = json.loads(file.read_bytes())
    change(manifest)
    file.write_text(json.dumps(manifest))
    with pytest.raises(qw.FileError, match=cause):
        qw.Homework.open(tmp_path / "week3")


def test_a_puzzle_that_was_handed_out_cannot_be_changed_but_a_copy_can(homework, tmp_path):
    before, puzzle = dealt(homework), homework.puzzles["Ada"]
    for change in [
        lambda: homework.puzzles.__setitem__("Ada", qw.Puzzle.generate(4, seed=1)),
        lambda: homework.puzzles.update(Ada=puzzle),
        lambda: homework.puzzles.pop("Ada"),
        lambda: homework.solutions.__setitem__("Ada", []),
        lambda: puzzle.rules.__setitem__(3, qw.classes.prime),
        lambda: puzzle.rules.update({3: lambda k: k > 2}),
        lambda: puzzle.rules.update({3: qw.Rule(puzzle.rules[3], "In other words")}),
        lambda: setattr(puzzle, "rules", [qw.classes.prime] * 16),
    ]:
        with pytest.raises(qw.QuetError, match="key and marks rest on them"):
            change()
    mine = puzzle.copy()
    mine.rules[3] = {1, 2}
    qw.save(mine, tmp_path / "mine.json")
    with pytest.raises(qw.QuetError):
        qw.autosave(puzzle, tmp_path / "mine.json")
    assert mine.rules[3].label != puzzle.rules[3].label and dealt(homework) == before


def test_a_removed_pupil_leaves_no_page_and_moves_nobodys_sheet(tmp_path, unprinted):
    path = shutil.copytree(FOLDER, tmp_path / "week3")
    homework = qw.Homework.open(path)
    homework.write(path, overwrite=True)
    with pytest.raises(qw.InputError, match="No pupil is called 'Zed'"):
        homework.remove(["Ada Lovelace", "Zed"])
    with pytest.raises(qw.InputError, match="leave no pupils"):
        homework.remove(homework.pupils)
    assert homework.remove("nunez, jose") == ["José Núñez"]
    homework.add(["Aaron"])
    again = qw.Homework.open(homework.write(path, overwrite=True))
    assert dealt(again) == dealt(homework) and len(contents(path / "pupils")) == 4
    assert set(contents(path / "teacher/puzzles")) == {f"{k}.json" for k in range(1, 6)}
    assert "Sam Lee (1): sheet 3" in (path / "teacher/key.txt").read_text("utf-8")


def test_a_version_1_folder_gains_ids_from_a_newer_list(tmp_path, unprinted):
    homework = qw.Homework.open(FOLDER)
    assert homework.add('Name,ID\n"Lovelace, Ada",4711\n') == []
    mark = qw.Homework.open(homework.write(tmp_path)).mark({"4711": ADA})["Ada Lovelace"]
    assert (mark.score, mark.check) == (16, False)


def test_the_stored_version_2_folder_opens_whole(tmp_path, unprinted):
    stored = FOLDER.with_name("homework-2")
    homework = qw.Homework.open(stored)
    assert homework.pupils == ["Quorn, Tilda", "Pellucid, Yara", "Bram Oakhollow"]
    puzzle = homework.puzzles["Pellucid, Yara"].copy()
    puzzle.fill(homework.solutions["Pellucid, Yara"])
    for key in ("102", "S2", "s2@school.example"):
        mark = homework.mark({key: qw.answer_code(puzzle)})[1]
        assert (mark.score, mark.check) == (16, False)
    files = (path / "teacher/homework.json" for path in (stored, homework.write(tmp_path)))
    old, new = (json.loads(file.read_bytes())["pupils"] for file in files)
    assert old == new
