"""Homework from the teacher's rules, partial credit, and the folders and sheets of every task."""

import json
import random
import re
import shutil
from concurrent.futures import ProcessPoolExecutor

import pytest

import quetwidgets as qw
from quetwidgets.arranging.board.meanings import glossary
from quetwidgets.classroom.homework import sheets
from quetwidgets.classroom.tasks.kinds import TASKS
from quetwidgets.classroom.tasks.rules_file import read_rules_file
from quetwidgets.core.grid import rows_of
from quetwidgets.drawing.scene import Text, measure
from tests.support.pools import DOZEN, forever, order
from tests.support.referee import beside
from tests.support.rule_warnings import may_warn, warns
from tests.unit.arranging.test_own_puzzles import assert_sound
from tests.unit.classroom.test_marking import CODES, FOLDER, PUPILS

NAMES = ["Ada", "Emmy", "Carl"]
ROOTS = """\
# Primitive roots
Primitive root: ord(k, 17) = 16
Order 8: ord(k, 17) = 8

ord(k, 17) ≤ 4  # Small order
k is a quadratic residue mod 17
k^4 mod 17 = 13
3^k mod 17 > 8
"""
LABELS = ["Primitive root", "Order 8", "Small order", *ROOTS.splitlines()[-3:]]


def code_of(homework, name, cells):
    puzzle = homework.puzzles[name].copy()
    puzzle.fill(rows_of(cells, puzzle.n))
    return qw.answer_code(puzzle)


def flat(rows):
    return [k for row in rows for k in row]


def test_lambdas_go_through_a_folder_to_marks_and_a_late_pupil(tmp_path, unprinted):
    homework = qw.Homework.open(qw.Homework(NAMES[:2], 1, rules=DOZEN).write(tmp_path))
    homework.add(["Carl"])
    with ProcessPoolExecutor(1) as executor:
        assert (
            homework.solutions == qw.Homework(NAMES, 1, 4, executor=executor, rules=DOZEN).solutions
        )
    functions = {qw.Rule(f).label: f for f in DOZEN}
    for name, puzzle in homework.puzzles.items():
        real = qw.Puzzle(4, [functions[r.label] for r in puzzle.rules.values()], puzzle.givens)
        assert_sound(real, "easy")
        code = code_of(homework, name, flat(real.solve().grid))
        assert homework.mark({name: code})[name].score == 16


@warns("Your rules alone were not enough")
def test_the_teachers_reasons_reach_the_page_and_the_marks(tmp_path, unprinted):
    pool = [
        qw.Rule(lambda k, d=d: order(k) == d, f"<b>Order {d}", why=lambda k: f"ORDER {order(k)}")
        for d in (4, 8, 16)
    ]
    homework = qw.Homework.open(qw.Homework(["Ada"], 1, rules=pool).write(tmp_path))
    page = (tmp_path / "pupils/Ada.html").read_text("utf-8")
    assert "ORDER 16" in page and "<b>Order" not in page
    assert "order(k)" not in (tmp_path / "teacher/homework.json").read_text("utf-8")
    rule = next(r for r in homework.puzzles["Ada"].rules.values() if r.label == "<b>Order 16")
    assert [rule.why(k) for k in (2, 3)] == ["ORDER 8", "ORDER 16"]


@warns("Your rules alone were not enough")
def test_a_glossary_explains_a_formula_but_gives_no_list_away(tmp_path, unprinted):
    pool = [
        qw.Rule("ord(k, 17) = 8", "Halfway"),
        qw.Rule("one of 3, 5, 6, 7, 10, 11, 12, 14", "Generator"),
        qw.Rule(lambda k: k in {1, 4, 13, 16}, "Small"),
    ]
    page = (qw.Homework(["Ada"], 1, rules=pool).write(tmp_path) / "pupils/Ada.html").read_text(
        "utf-8"
    )
    glossary = str(json.loads(re.search('id="game">(.*?)</script>', page)[1])["glossary"])
    assert "Generator" in page and "Small" in page
    assert "ord(k, 17) = 8" in glossary and "The least j" in glossary
    assert "3, 5, 6" not in glossary and "1, 4, 13" not in glossary


@pytest.mark.parametrize(
    "data",
    [
        ROOTS.encode(),
        ROOTS.replace("\n", " \r\n").encode("utf-8-sig"),
        ROOTS.replace("\n", "\r").encode("utf-16"),
        re.sub(r"(?m)^(?=[\w])", "12. ", ROOTS).encode(),
        re.sub(r"(?m)^(.*): (.*)", r'• \1,"\2"', ROOTS).encode(),
        re.sub(r"(?m)^(.*): (.*)", r"\1;\2", ROOTS).encode(),
        ROOTS.replace(": ", "\t").replace(" = ", "\xa0=\xa0").encode(),
    ],
)
def test_a_rules_file_however_it_was_saved(tmp_path, data):
    (tmp_path / "rules.txt").write_bytes(data)
    rules = qw.Homework(
        ["Ada"], 1, task="invent", rules=tmp_path / "rules.txt"
    ).settings.rules.rules
    assert [rule.label for rule in rules] == LABELS
    assert [k for k in range(1, 17) if rules[0](k)] == [k for k in range(1, 17) if order(k) == 16]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("# Nothing yet\n", "", "holds no rules"),
        (ROOTS + "Twins: k is a twin prme\n", "", "line 9: "),
        (ROOTS + "k mod 4 = 1: One more\n", "", "line 9: The label comes first"),
        (ROOTS + "60/(k - 5) > 3\n", "--task invent", "line 9: For 5"),
        (ROOTS + "- k mod 3 = 1\n", "", "line 9: Its dash could be a bullet"),
        (ROOTS + "k is prime; k is odd\n", "", "line 9: It has two different rules"),
        (ROOTS + "k is prime\tk is odd\n", "", "line 9: It has two different rules"),
        (ROOTS + "k^k^k^k > 3\n", "", "line 9: For 3"),
        (ROOTS + "__import__('os').getcwd()\n", "", "line 9: "),
        (ROOTS, "--size 5", "begin it with “k ≠ 17 and …”"),
        (ROOTS, "--task torus", "line 2: "),
        ("{\\rtf1 k is prime}", "", "not plain text"),
    ],
)
def test_a_bad_rules_file_is_refused_before_anything_is_written(
    run, tmp_path, text, options, cause
):
    (tmp_path / "rules.txt").write_text(text, "utf-8")
    status, _, error = run(f"homework class.csv --out w --rules rules.txt {options}")
    assert status == 1 and cause in error and not (tmp_path / "w").exists()


def test_a_label_is_no_case_and_a_times_sign_no_bullet(tmp_path):
    (tmp_path / "rules.txt").write_text("Even: double it\n*3\n* add 1\neven: m/2, odd: m + 2\n")
    rules = read_rules_file(tmp_path / "rules.txt", "alterations", lambda rule: None)
    assert [rule(5) for rule in rules.values()] == [10, 15, 6, 7]


STEPS = "m + 1\n2m - 1\nm + 2\n3m + 1\n\n\n\n\n"


@pytest.mark.parametrize(
    ("task", "line", "note"),
    [
        ("solve", "k > 0", "Line 9, “k > 0”, accepts all"),
        ("solve", "Top: k > 15", "Line 9, “Top”, accepts 1 of"),
        ("solve", "Again: k^4 mod 17 = 13", "line 9: it has the rule of line 7"),
        ("solve", "#9 k is prime", "a rule on line 9"),
        ("solve", "# of divisors = 4", "a rule on line 9"),
        ("invent", "k > 14", "Line 9, “k > 14”, accepts 2 of"),
        ("invent", "k > 2", "Line 9, “k > 2”, accepts 14 of"),
        ("invent", "one of 2, 7, 9, 11", "Line 9, .* is a bare list"),
        ("invent", "k < max(row)", "Line 9, .* reads the board"),
        ("invent", "k is odd and k < " + "9" * 110, "Line 9, .* is longer than"),
        ("torus", "m + 1000", "Line 9, .* gives no values from"),
        ("torus", "4m + 8", "Line 9, .* only multiples of 4"),
    ],
)
def test_a_line_that_cannot_serve_is_named(task, line, note, tmp_path):
    (file := tmp_path / "rules.txt").write_text(
        (STEPS if task == "torus" else ROOTS) + line, "utf-8"
    )
    with pytest.warns(qw.RuleWarning, match=note) as notes:
        TASKS[task].take_rules(file, 4)
    assert len(notes) == 1


def test_a_spreadsheet_of_rules_needs_no_quotes(tmp_path):
    lines = ["Carré,k is a square,", ",,", "Ring , 2^j + 1", "one of 2,3,5", "ord(k,17) = 8"]
    (file := tmp_path / "rules.csv").write_text("\n".join(lines), "utf-8")
    rules = TASKS["solve"].take_rules(file, 4).rules
    assert [rule.label for rule in rules] == ["Carré", "Ring", *lines[3:5]]


def test_a_glossary_explains_signs_and_has_no_entry_twice():
    pool = ["k divides 30", qw.Rule("k is prime", "Prime"), "k + 1 is prime", "k ≡ 1 (mod 4)"]
    position = qw.Puzzle(4, pool * 4).position
    assert [label.text for label in glossary(position)] == ["a | b", "a ≡ b (mod n)", "Prime"]
    with may_warn("Your rules alone were not enough"):
        homework = qw.Homework(NAMES, 1, task="invent", rules=pool[1:2])
    for one in homework.assignments:
        words = [word.text for some in one.task._words(homework.settings) for word in some.words]
        assert len(set(words)) == len(words) > 1


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": []}, "empty"),
        ({"rules": [forever]}, "was stopped"),
        ({"rules": "k is prime"}, "a file's name, or a list"),
        ({"rules": [qw.pairwise(lambda a, b: a + b > 5)]}, "A pairwise rule is for"),
        ({"size": qw.Grid(3, 4)}, "Homework needs a plain square grid"),
        ({"size": qw.Grid(4, 4, wrap=True)}, "Homework needs a plain square grid"),
    ],
)
def test_what_no_homework_can_be_made_of(task, options, cause, monkeypatch):
    monkeypatch.setattr(qw.guard, "seconds", 0.2)
    with pytest.raises(qw.QuetError, match=cause):
        qw.Homework(NAMES, task=task, **options)


@pytest.mark.parametrize("level", ["starter", "easy", "hard"])
def test_partial_credit_rewards_a_near_miss_and_not_scattering(level):
    homework, draw = (
        qw.Homework([f"Pupil {i}" for i in range(12)], 1, level=level),
        random.Random(1),
    )
    codes = {"swapped": {}, "scattered": {}, "shuffled": {}}
    for name, puzzle in homework.puzzles.items():
        givens, solution = flat(puzzle.grid), flat(homework.solutions[name])
        empty = [i for i, k in enumerate(givens) if k is None]
        draw.shuffle(empty)
        swapped, scattered, shuffled = list(solution), list(givens), list(givens)
        swapped[empty[0]], swapped[empty[1]] = solution[empty[1]], solution[empty[0]]
        for square, other in zip(empty, draw.sample(empty, len(empty)), strict=True):
            shuffled[square] = solution[other]
            if not any(scattered[4 * r + c] for r, c in beside(*divmod(square, 4), 4)):
                scattered[square] = solution[square]
        for way, cells in zip(codes, (swapped, scattered, shuffled), strict=True):
            codes[way][name] = code_of(homework, name, cells)
    quet = {way: homework.mark(found, scoring="quet") for way, found in codes.items()}
    partial = {way: [m.score for m in homework.mark(c)] for way, c in codes.items()}
    assert {mark.score for mark in quet["swapped"]} == {0}
    assert min(partial["swapped"]) >= (10 if level == "starter" else 12)
    assert min(mark.score for mark in quet["scattered"]) >= 4 and set(partial["scattered"]) == {0}
    assert sum(partial["shuffled"]) / 12 < 4
    assert [mark.scores["partial"] for mark in quet["swapped"]] == partial["swapped"]
    for view in (repr(quet["swapped"]), quet["swapped"]._repr_html_()):
        assert "Partial credit" in view and "Concepts missed most" in view


def test_new_pages_are_in_practice_unless_the_teacher_says_otherwise(run, tmp_path, unprinted):
    pages = {}
    for option in ("", "--practice", "--no-practice"):
        assert run(f"homework class.csv --out w --seed 1 --overwrite {option}")[0] == 0
        pages[option] = (tmp_path / "w/pupils/Ada.html").read_text("utf-8")
        assert qw.Homework.open("w").settings.practice == (option != "--no-practice")
    assert pages[""] == pages["--practice"] != pages["--no-practice"]


def test_a_folder_of_release_1_takes_a_late_pupil_on_the_same_terms(run, tmp_path, unprinted):
    shutil.copytree(FOLDER, tmp_path / "w")
    assert run("homework class.csv --out w --add")[0] == 0
    homework = qw.Homework.open("w")
    assert homework.pupils == [*PUPILS, "Ada"] and not homework.settings.practice
    codes = [*CODES, code_of(homework, "Ada", flat(homework.solutions["Ada"]))]
    assert [m.score for m in homework.mark(zip(homework.pupils, codes, strict=True))] == [16] * 5


def test_a_new_task_writes_a_folder_of_its_own_version(tmp_path, monkeypatch, unprinted):
    class Later(TASKS["solve"]):
        since = 3

        def scoring_text(self, settings):
            return "Only corners count."

    monkeypatch.setitem(TASKS, "later", Later)
    folder = qw.Homework(["Ada"], 1, task="later", progress=False).write(tmp_path)
    assert json.loads((folder / "teacher/homework.json").read_bytes())["version"] == 3
    assert "Only corners count." in next(folder.glob("pupils/*.html")).read_text("utf-8")
    assert isinstance(qw.Homework.open(folder).assignments[0].task, Later)


@pytest.mark.parametrize("task", ["solve", "invent", "torus"])
def test_the_stored_folder_of_each_task_opens_marks_and_takes_a_late_pupil(
    task, tmp_path, unprinted, no_runtime
):
    stored = FOLDER.with_name(f"homework-2-{task}")
    answers = json.loads((stored / "answers.json").read_bytes())
    homework = qw.Homework.open(stored)
    with warns("Your rules alone were not enough", when=task == "solve"):
        homework.add(["Sophie Germain"])
    homework = qw.Homework.open(homework.write(tmp_path))
    marks = homework.mark({name: code for name, (code, _) in answers.items()})
    assert [mark.score for mark in marks] == [*(score for _, score in answers.values()), None]
    files = (path / "teacher/homework.json" for path in (stored, tmp_path))
    old, new = (json.loads(file.read_bytes()) for file in files)
    assert old == new | {"pupils": new["pupils"][:-1]}


@pytest.mark.parametrize("task", ["invent", "torus"])
def test_a_long_code_is_found_wrapped_and_a_slip_in_it_is_caught(task):
    stored = FOLDER.with_name(f"homework-2-{task}")
    homework = qw.Homework.open(stored)
    name, (code, score) = next(iter(json.loads((stored / "answers.json").read_bytes()).items()))
    wrapped = "\n".join(code[i : i + 20] for i in range(0, len(code), 20))
    for text in (code.lower(), code.replace("-", " "), code.replace("-", ""), wrapped):
        assert homework.mark(f"{name}: {text}\n")[name].score == score
    for i in (i for i in range(10, len(code), 3) if code[i] != "-"):
        for slip in (code[:i] + "AB"[code[i] == "A"] + code[i + 1 :], code[:i] + code[i + 1 :]):
            assert homework.mark({name: slip})[name].status == "mistyped"


WORDY = [
    f"Leaves {r} or {s} when divided by six: k mod 6 in {{{r}, {s}}}"
    for r in range(3)
    for s in range(3, 6)
]


@pytest.mark.sampled(4)
@pytest.mark.parametrize("paper", sheets.PAPERS)
@pytest.mark.parametrize(
    ("task", "size", "lines"),
    [
        ("invent", 6, []),
        ("invent", 4, ROOTS.splitlines()),
        ("invent", 4, WORDY),
        ("invent", 6, ["phi(k) = 8", "Rich: sigma(k) > 2k"]),
        ("torus", 4, []),
        ("torus", 6, []),
        ("solve", 4, ROOTS.splitlines()),
    ],
)
def test_sheets_and_keys_keep_within_their_margins(task, size, lines, paper, tmp_path):
    (file := tmp_path / "rules.txt").write_text("\n".join(lines), "utf-8")
    with may_warn("Your rules alone were not enough"):
        homework = qw.Homework(NAMES[:2], 1, size, "hard", task=task, rules=file if lines else None)
    settings, assignments = homework.settings, homework.assignments
    scenes = [sheets.sheet(one, settings, paper) for one in assignments]
    scenes.append(sheets.key_page(sheets.key_pages(assignments * 8)[0], settings, paper))
    for scene in scenes:
        *texts, _, foot = (shape for shape in scene.shapes if isinstance(shape, Text))
        assert max(text.y for text in texts) < foot.y - 15
        ends = (t.x + (t.anchor == "start") * t.size * measure(t.text) for t in texts)
        assert max(ends) < scene.width - 30
