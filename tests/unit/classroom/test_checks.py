"""Marking never guesses in silence."""

import copy
import re
import zipfile

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.classroom.roster import register
from quetwidgets.classroom.roster.pupil import Pupil
from tests.support.misspelling import class_of, misspelt

KATE, TOM, YARA = NAMES = ["Katherine Quorn", "Thomas Pellucid", "Yara Oakhollow"]
CLASS = f"Name,ID,Email\n{KATE},1,s1@x.example\n{TOM},2,s2@x.example\n{YARA},20417,s3@x.example\n"


@pytest.fixture(scope="module")
def homework():
    return qw.Homework(CLASS, seed=1)


def solved(homework, name):
    puzzle = homework.puzzles[name].copy()
    puzzle.fill(homework.solutions[name])
    return qw.answer_code(puzzle)


@pytest.fixture(scope="module")
def codes(homework):
    """k, t and y are solved; k0 is an empty grid, and kx is mistyped."""
    found = {}
    for key, name in zip("kty", NAMES, strict=True):
        code = found[key] = solved(homework, name)
        found[key + "0"] = qw.answer_code(homework.puzzles[name])
        found[key + "x"] = code[:12] + "12"[code[12] == "1"] + code[13:]
    return found


def outcome(marks):
    """A score or a status for each pupil, with "?" after it if it is to be checked."""
    return ", ".join(f"{m.status if m.score is None else m.score}{'?' * m.check}" for m in marks)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{k}\nKATE\n\n{t}\nTOM\n\n{y}\nYARA\n", "16, 16, 16"),
        ("KATE\n{k}\n{t}\nTOM\n", "16?, 16?, missing"),
        ("{k}\nKATE\n{k}\nTOM\n{y}\nYARA", "16?, another puzzle?, 16"),
        ("KATE\n{t}\nTOM", "missing?, 16?, missing"),
        ("KATE\nTOM\n{t}\nYARA\n", "missing, 16?, missing?"),
        ("KATE\n{k}\nTOM\n{t}\nYARA\n", "16, 16, missing"),
        ("Name,Code,Second try\nKATE,{k0},{k}\nTOM,oops {tx} I meant {t},\n", "16, 16, missing"),
        ("KATE {k0}{k}\nTOM {tx} {t}\n", "16, 16, missing"),
        ("Name,Code\nKATE,{k0}\nKatie,{k}\nTom,{tx}\n", "16?, mistyped?, missing"),
        ("Name,Code\nKATE,{k}\nKATE,{kx}\nTOM,{tx}\n", "16?, mistyped, missing"),
        ("Name,Code\nK Q,{k}\n,{t}\nOakhollow,{y}\n", "16?, 16?, 16?"),
        ("Name,Code\nKATE,\n,{t}\n", "missing, 16?, missing"),
        ("Name,Code\nYara,{k}\nTOM,{kx}\n", "missing?, mistyped?, another puzzle?"),
        (
            "ID,Email,Name,Name2,Answer code\n1,anonymous,,YARA,{k}\n2,anonymous,,TOM,{tx}\n",
            "missing?, mistyped, another puzzle?",
        ),
        ("ID,Email,Name,Code\n1,anonymous,YARA,{y}\n2,anonymous,,{k}\n", "16?, missing, 16"),
        ("Email,Name,Code\nS1@x.example,Kit,{k}\ns2@x.example,,{t}\n", "16, 16, missing"),
        ("Email,Name,Code\ns1@x.example,TOM,{t}\n", "missing?, 16?, missing"),
        ("Student ID,Code\n1,{k}\n2,{t}\n020417,{y}\n", "16, 16, 16"),
        ("Name,Number,Code\nYo,20417,{y}\n", "missing, missing, 16"),
        ("KATE\nhere you go {t}\n", "another puzzle?, missing?, missing"),
        ("Hi,\nhere you go: {k}\nThanks,\nKATE\n\nthere it is {t}\nTOM", "16, 16, missing"),
        ("| Name | Code |\n|---|---|\n| KATE | {k} |\n", "16, missing, missing"),
        ("Name,Class code,Answer code\nKATE,7B,\n", "missing, missing, missing"),
        ("Hi, here is my code\nQuorn, Katherine\n{k}", "16, missing, missing"),
        ("1: {k}\ns2@x.example {t}\n20417\n{y}", "16, 16, 16"),
    ],
)
def test_a_sheet_of_answers(homework, codes, text, expected):
    text = text.replace("KATE", KATE).replace("TOM", TOM).replace("YARA", YARA)
    marks = homework.mark(text.format(**codes))
    assert outcome(marks) == expected and not marks.strays


@pytest.mark.parametrize("size", [4, 6])
def test_a_code_may_be_wrapped_anywhere(size):
    homework = qw.Homework([KATE, TOM], 1, size)
    code, other = solved(homework, KATE), solved(homework, TOM)
    for cut in range(2, len(code)):
        for form in ("{0}: {2}\n{3}\n{1}: {4}", "{2}\n{3}\n{0}\n{4}\n{1}"):
            marks = homework.mark(form.format(KATE, TOM, code[:cut], code[cut:], other))
            assert outcome(marks) == f"{size**2}, {size**2}" and not marks.strays


def test_a_wrapped_code_with_a_slip_is_one_mistyped_code(homework, codes):
    marks = homework.mark(f"{codes['kx'][:15]}\n{codes['kx'][15:]}\n{KATE}")
    assert outcome(marks) == "mistyped, missing, missing" and not marks.strays


@pytest.mark.parametrize("cut", [1, 2])
def test_a_short_code_does_not_swallow_the_next_row(homework, codes, cut):
    code = codes["k"]
    marks = homework.mark(f"No,Name,Code\n1,{KATE},{code[:-cut]}\n{code[-1]},{TOM},{codes['t']}")
    assert outcome(marks) == "mistyped, 16, missing"


@given(st.data(), st.sampled_from(["", *"7X?"]), st.sampled_from(["-", ""]))
def test_a_code_with_any_one_slip_reaches_its_pupil(homework, codes, data, typed, dash):
    code = codes["k"].replace("-", dash)
    place = data.draw(st.sampled_from([i for i, c in enumerate(code) if c not in ("-", typed)]))
    slip = code[:place] + typed + code[place + 1 :]
    marks = homework.mark(f"{KATE} {slip}\n{TOM} {codes['t']}")
    assert [mark.status for mark in marks] == ["mistyped", "solved", "missing"]


def test_a_zipped_form(homework, codes, tmp_path):
    file = tmp_path / "Form.csv.zip"
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("Form.csv", f"Timestamp,Name,Code\n2026/09/01 9:00,{YARA},{codes['y']}\n")
        archive.writestr("__MACOSX/._Form.csv", b"\0\5")
    assert outcome(homework.mark(file)) == "missing, missing, 16"
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("Other.csv", "")
    with pytest.raises(qw.FileError, match="Unzip it"):
        homework.mark(file)


def test_a_code_is_never_cut_off_in_silence(homework, codes):
    assert homework.mark(f"Name,Code\n{KATE},{'so ' * 2000}{codes['k']}")[KATE].score == 16
    with pytest.warns(UserWarning, match="first 256 cells of line 2"):
        homework.mark(f"Name,Code\n{KATE}{',' * 300}{codes['k']}")


EXACT = {KATE: KATE, "quorn katherine": KATE, "s2@x.example": TOM, TOM: TOM, "20417": YARA}
LOOSE = ["Katie", "Tom", "T. P.", "Yara Oakholow", "Zed", "", "Tom Vandermolen"]
KEYS = [pupil + kind for pupil in "kty" for kind in ("", "0", "x")]
ANSWERS = st.lists(
    st.tuples(st.sampled_from([*EXACT, *LOOSE]), st.sampled_from(KEYS)), min_size=1, max_size=6
)
FORMS = st.sampled_from(["{0},{1}\n", "{0}: {1}\n", "{1} {0}\n"])


def sheet(answers, form, codes):
    head = "Name,Code\n" if "," in form else "\n"
    return head + "".join(form.format(name, codes[key]) for name, key in answers)


@given(ANSWERS, FORMS)
def test_every_code_is_in_a_row_and_every_guess_is_to_be_checked(homework, codes, answers, form):
    marks = homework.mark(sheet(answers, form, codes))
    counts = [
        int(many[1]) if (many := re.search(r"best of (\d+)", m.note)) else m.status != "missing"
        for m in marks
    ]
    passed_over = sum(mark.reason.count("does not count") for mark in marks)
    assert sum(counts) + passed_over + len(marks.strays) == len(answers)
    for line, (name, key) in enumerate(answers, 2):
        owner = NAMES["kty".index(key[0])]
        if EXACT.get(name) != owner:
            for pupil in (owner, EXACT.get(name, owner)):
                assert f"Line {line} " in marks[pupil].reason
        elif len(key) == 1:
            assert marks[owner].score == 16


@given(
    st.lists(st.tuples(st.sampled_from([*EXACT]), st.sampled_from(["", "0"])), min_size=1), FORMS
)
def test_exact_names_with_their_own_codes_need_no_check(homework, codes, answers, form):
    own = [(name, EXACT[name][0].lower() + kind) for name, kind in answers]
    assert not any(mark.check for mark in homework.mark(sheet(own, form, codes)))


@given(
    order=st.permutations(NAMES),
    sent=st.lists(st.lists(st.sampled_from("kty"), max_size=2), min_size=3, max_size=3),
    is_name_first=st.booleans(),
    gap=st.sampled_from(["\n", "\n\n"]),
)
def test_names_on_lines_of_their_own_give_the_true_score_or_a_check(
    homework, codes, order, sent, is_name_first, gap
):
    sent = dict(zip(order, sent, strict=True))
    # With a name at both ends, two copies in a row look just like two honest answers.
    assume(sent[order[-1 if is_name_first else 0]] or sum(map(bool, sent.values())) == 1)
    blocks = ([name, *map(codes.get, keys)] for name, keys in sent.items())
    text = gap.join("\n".join(block if is_name_first else block[::-1]) for block in blocks)
    for key, mark in zip("kty", homework.mark(text), strict=True):
        assert mark.check or (mark.score == 16) == (key in sent[mark.name])


@pytest.fixture(scope="module")
def larger(homework):
    more = copy.copy(homework)
    with pytest.warns(UserWarning, match="much like"):
        more.add(["Tom Vandermolen", "Tom", "Katie", "Zed", "Yara Oakholow", TOM, TOM])
    return more


@given(ANSWERS, FORMS)
def test_adding_pupils_takes_nobodys_marks_away(homework, larger, codes, answers, form):
    text = sheet(answers, form, codes)
    after = larger.mark(text)
    for mark in homework.mark(text):
        assert mark.score is None or after[mark.name].score == mark.score


def test_a_late_pupil_who_may_have_copied_is_checked_with_the_owner(larger, codes):
    marks = larger.mark({"Tom Vandermolen": codes["t"]})
    assert outcome([marks[TOM], marks["Tom Vandermolen"]]) == "16?, another puzzle?"


@given(ANSWERS, st.data())
def test_settling_every_line_leaves_nothing_to_check(homework, codes, answers, data):
    settle = {i + 2: data.draw(st.sampled_from([*NAMES, None])) for i in range(len(answers))}
    marks = copy.copy(homework).mark(sheet(answers, "{0},{1}\n", codes), settle=settle)
    assert not any(mark.check for mark in (*marks, *marks.strays))
    given_to = [(settle[line], key) for line, (_, key) in enumerate(answers, 2)]
    for key, mark in zip("kty", marks, strict=True):
        assert (mark.score == 16) == ((mark.name, key) in given_to)


def test_an_answer_is_also_settled_by_its_signature_or_its_code(homework, codes):
    answers = [(KATE, codes["k0"]), ("Zed", codes["k"])]
    assert "It would score 16" in homework.mark(answers)[KATE].reason
    for which in (2, "zed", codes["k"].lower()):
        marks = copy.copy(homework).mark(answers, settle={which: "s1@x.example"})
        assert outcome(marks).startswith("16,")


@pytest.mark.parametrize(
    ("settle", "cause"),
    [
        ({9: KATE}, "not the line of an answer"),
        ({1: "Katie"}, "Did you mean Katherine Quorn"),
        ({1: KATE, "Zed": TOM}, "two ways"),
        ([1], "settle gives lines"),
    ],
)
def test_a_wrong_settlement_is_named(homework, codes, settle, cause):
    with pytest.raises(qw.InputError, match=cause):
        homework.mark({"Zed": codes["k"]}, settle=settle)


def test_rows_to_check_are_printed_last_with_the_reason(homework, codes):
    marks = homework.mark({"Katie": codes["k"], TOM: codes["t"]})
    *_, heading, row, reason = repr(marks).splitlines()
    assert heading.startswith("To check") and row.startswith(KATE) and "“Katie”" in reason
    assert marks[KATE].check is True and marks[KATE].row[-1] == reason.strip()


def test_the_view_leads_with_what_to_teach_again_and_ranks_the_doubts(homework, codes):
    puzzle = homework.puzzles[TOM].copy()
    puzzle.fill([[k or 1 for k in r] for r in puzzle.grid])
    answers = {"Katherine Quron": codes["k"], "Zed": qw.answer_code(puzzle), "Yara O": codes["y0"]}
    marks = homework.mark([*answers.items(), (YARA, codes["yx"])])
    assert [mark.name for mark in marks.to_check] == [YARA, TOM, KATE]
    assert marks[YARA].reason.startswith("A later code")
    for view in (repr(marks), marks._repr_html_()):
        places = [view.index(words) for words in ("teach again", "check first", "check only if")]
        assert places == sorted(places) and places[0] < view.index(KATE)


@pytest.mark.parametrize(
    ("signature", "signer", "classmate"),
    [
        ("Alex K", "Alexandra King", "Alex Kim"),
        ("Alex K", "Aleksander Kowalski", "Alex Kim"),
        ("Alex K.", "Alexandra King", "Alex"),
        ("Alex A", "Alexandra Ames", "Alex Brown"),
        ("Tom P", TOM, "Tom Price"),
    ],
)
def test_a_shortened_name_stays_with_its_own_code(signature, signer, classmate):
    homework = qw.Homework([signer, classmate], seed=1)
    assert outcome(homework.mark({signature: solved(homework, signer)})).startswith("16?, missing")


def test_an_initial_tells_a_copy_from_the_classmates_own_work():
    homework = qw.Homework(["Alexandra King", "Alex Brown"], seed=1)
    marks = homework.mark({"Alex K": solved(homework, "Alex Brown")})
    assert outcome(marks) == "another puzzle?, missing?"


def test_a_misspelt_name_is_found_among_the_best_of_all_by_trying_few(monkeypatch):
    names = class_of(300)
    signatures = [misspelt(name) for name in names[:60]]
    signatures += [f"{name.split()[0][:4]} {name.split()[1][0]}" for name in names[:20]]
    expected = []
    for signature in signatures:
        grades = {name: register.likeness(signature, name) for name in names}
        best = max(register.Likeness.PART, *grades.values())
        expected.append({name: best for name in names if grades[name] == best})
    tried, compare = [], register.likeness
    monkeypatch.setattr(register, "likeness", lambda *pair: tried.append(pair) or compare(*pair))
    found = [*map(register.Register(map(Pupil, names)).resembling, signatures)]
    for name, some, best in zip(names[:60] + names[:20], found, expected, strict=True):
        assert name in some and some.items() <= best.items()
    assert len(signatures) <= len(tried) < len(signatures) * len(names) / 50


def test_a_class_may_be_known_by_its_addresses_alone():
    homework = qw.Homework(["s1@x.example", "s2@x.example"], seed=1)
    marks = homework.mark({"S2@x.example": solved(homework, "s2@x.example")})
    assert outcome(marks) == "missing, 16"
