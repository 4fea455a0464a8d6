"""A class list gives exactly its pupils, or says why it may not."""

import csv
import io
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

import quetwidgets as qw
from quetwidgets.classroom.names import spoken_key
from quetwidgets.classroom.roster import merge
from quetwidgets.classroom.roster.class_lists import read_class_list
from quetwidgets.classroom.roster.pupil import Pupil
from tests.support.rule_warnings import may_warn

FOUR = ["Tilda Quorn", "Osric Vandermolen", "Yara Pellucid", "Bram Oakhollow"]
MANY = [*FOUR, "Ines Marlow", "Jo Child", "Kofi Thistle", "Lena Brack", "Milo Fenn", "Nia Week"]
TIMES = "9/1/26, 9:00:00 AM\t9/1/26, 9:50:00 AM\t50m"


def rows(form, names=FOUR):
    made = (
        form.format(*name.split(), id=100 + i, i=i, mail=f"s{i}@school.example")
        for i, name in enumerate(names)
    )
    return "\n".join(made) + "\n"


def canvas(names=FOUR):
    return (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (101),Current Score\n"
        ",,,,,Manual Posting,\n    Points Possible,,,,,10.00,(read only)\n"
        + rows('"{1}, {0}",{id},S{i},{mail},Maths 7B,8.00,80.00', names)
        + '"Student, Test",999,,0f3a9c,Maths 7B,,\n'
    )


def classroom(names=FOUR):
    head = "Last Name,First Name,Email Address,Fractions\nDate,,,1-Sep-2026\nPoints,,,100\n"
    return head + rows("{1},{0},{mail},80", names)


def teams(names=FOUR, organizer=""):
    return (
        f"1. Summary\nMeeting title\tMaths 7B\nAttended participants\t{len(names)}\n"
        "Start time\t9/1/26, 9:00:00 AM\n\n2. Participants\n"
        "Name\tFirst Join\tLast Leave\tIn-Meeting Duration\tEmail\tParticipant ID (UPN)\tRole\n"
        + organizer
        + rows(f"{{0}} {{1}}\t{TIMES}\t{{mail}}\t{{mail}}\tAttendee", names)
        + "\n3. In-Meeting Activities\nName\tJoin Time\tLeave Time\tDuration\tEmail\tRole\n"
        + rows(f"{{0}} {{1}}\t{TIMES}\t{{mail}}\tAttendee", names)
    )


def moodle(names=FOUR):
    return "Nome,Apelido,Endereço de e-mail\n" + rows("{0},{1},{mail}", names)


def preferred(names=FOUR):
    head = "Legal Surname,Preferred Forename,Reg\n"
    return head + rows("{1},{0},7B", names) + "Class average,,\n"


def read(content, **options):
    """The pupils, and the notes as one text."""
    with warnings.catch_warnings(record=True, action="always") as notes:
        pupils = read_class_list(content, **options).pupils
    return pupils, " ".join(str(note.message) for note in notes)


def spoken(pupils):
    return [spoken_key(pupil.name).title() for pupil in pupils]


@pytest.mark.parametrize("export", [canvas, classroom, teams, moodle, preferred])
@given(names=st.lists(st.sampled_from(MANY), min_size=2, unique=True))
def test_an_export_gives_exactly_its_pupils(export, names):
    assert spoken(read(export(names))[0]) == names


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (canvas(), "line 3 ('Points Possible')"),
        (canvas().replace("Student, Test", "Estudiante de prueba"), "line 8"),
        (canvas().replace("999,,0f3a9c", "999,S9,t@school.example"), "test account"),
        (
            "Student,ID,SIS Login ID\n" + rows('"{1}, {0}",{id},{0}') + f"Tester,999,{'0f3a' * 10}",
            "line 6 ('Tester')",
        ),
        (rows("{0} {1} <{mail}>"), "no header was found"),
        (classroom(), "line 2 ('Date') or line 3 ('Points')"),
        (teams(), "a second table starts on line 14"),
        (teams(organizer=f"Ms Teach\t{TIMES}\tt@x.example\tt@x.example\tOrganizer\n"), "its role"),
        (moodle(), "from 'Nome' and 'Apelido'"),
        (preferred(), "line 6 ('Class average')"),
        ("Imię i nazwisko\n" + rows("{0} {1}"), "line 1 was taken for the header"),
        ("Etunimi;Sukunimi;Posti\n" + rows("{0};{1};{mail}"), "line 1 was taken for the header"),
        ("Surname,Known as\n" + rows("{1},{0}"), "'Known as' and 'Surname'"),
        ("Name,Email\n" + rows("{0} {1},{mail}") * 2, "repeats an earlier pupil"),
        ("Name,ID\n" + rows("{0} {1},{id}") + "Keskiarvo,\n", "it has no 'ID'"),
        ("Name,Mark\n" + rows("{0} {1},1{i}") + "Moyenne,11.5\n", "the sum or the mean"),
    ],
    ids=lambda value: value[:25],
)
def test_what_was_taken_and_left_out_is_said(text, note):
    pupils, notes = read(text)
    assert spoken(pupils) == FOUR and note in notes


@pytest.mark.parametrize(
    ("text", "name", "note"),
    [
        ("Oppilas\n" + rows("{0} {1}"), "Oppilas", "--header 1"),
        ("First,Last,Email\n" + rows("{0},{1},{mail}") + "Jo,Fenn,\n", "Jo Fenn", "no 'Email'"),
        ("Name,Set,Email\n" + rows("{0} {1},7B,{mail}") + "Jo Fenn,7B,\n", "Jo Fenn", "line 6"),
        (
            "Name,Email\n" + rows("{0} {1},{mail}") + "Jo Quorn,s0@school.example\n",
            "Jo Quorn",
            "same 'Email' as line 2",
        ),
        ("Name\n" + rows("{0} {1}") + "Average\n", "Average", "unlike the other names"),
        ("Name\n" + rows("{0} {1}") + "tilda quorn\n", "tilda quorn", "same name as line 2"),
    ],
    ids=lambda value: value[:25],
)
def test_a_row_that_may_be_a_pupil_is_kept_with_a_note(text, name, note):
    pupils, notes = read(text)
    assert len(pupils) == 5 and name in [pupil.name for pupil in pupils] and note in notes


@pytest.mark.parametrize(
    "text",
    [
        "Name\n" + rows("{0} {1}"),
        "First name,Last name,ID number,Email address,Last access\n"
        + rows("{0},{1},{id},{mail},Never"),
        "Name,Parent's first name,Parent's surname\n" + rows("{0} {1},P{0},{1}"),
        "Name,Class ID,Teacher\n" + rows("{0} {1},7000,t@school.example"),
    ],
)
def test_a_plain_list_needs_no_note(text):
    pupils, notes = read(text)
    assert (spoken(pupils), notes) == (FOUR, "")
    assert not {"7000", "t@school.example"} & pupils[0].keys


HEADINGS = [("First name", "Surname"), ("Nome", "Apelido"), ("Chosen Forename", "Legal Surname")]
HEADINGS += [("Keresztnév", "Vezetéknév"), ("Rufname", "Nachname"), ("Ad", "Soyad")]


@given(
    names=st.lists(st.sampled_from(MANY), min_size=3, unique=True),
    headings=st.sampled_from(HEADINGS),
    extras=st.lists(st.sampled_from(["Email", "ID", "Reg", "Mark"]), unique=True),
    phantoms=st.lists(
        st.tuples(st.integers(0, 10), st.sampled_from(["Max points", "Mean"])), max_size=2
    ),
    delimiter=st.sampled_from(",;\t"),
)
def test_every_difference_from_the_true_class_is_in_a_note(
    names, headings, extras, phantoms, delimiter
):
    lines = []
    for i, name in enumerate(names):
        more = {"Email": f"s{i}@school.example", "ID": 2000 + i, "Reg": "7B", "Mark": i * i}
        lines.append([*name.split(), *map(more.get, extras)])
    for place, phantom in phantoms:
        lines.insert(place, [phantom, "", *("9" * (extra == "Mark") for extra in extras)])
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([[*headings, *extras], *lines])
    pupils, notes = read(file.getvalue())
    found = [pupil.name for pupil in pupils]
    assert [name for name in found if name in names] == names
    assert all(repr(name) in notes for name in found if name not in names)


def test_an_id_that_was_saved_as_a_number_is_the_same_id():
    assert read("Name,ID\nAda,1001.0\n")[0][0].ids == ("1001",)


def test_surnames_alone_get_a_note():
    assert "names from 'Surname'" in read("First name,Surname\n" + rows(",{1}"))[1]


def test_ids_emails_and_a_gradebooks_leading_columns_are_kept_but_no_marks():
    headings = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
    cells = ("Quorn, Tilda", "100", "S0", "s0@school.example", "Maths 7B")
    expected = Pupil(cells[0], cells[1:3], cells[3:4], tuple(zip(headings, cells, strict=True)))
    assert read(canvas())[0][0] == expected


@pytest.mark.parametrize(
    "options",
    [
        {"columns": "Etunimi,Sukunimi"},
        {"columns": ["etunimi", "SUKUNIMI"]},
        {"columns": "C,B", "header": 2},
        {"columns": "3, 2", "header": 2},
    ],
)
def test_the_teacher_names_the_columns_and_the_header(options):
    pupils, notes = read("7B\nOpettaja,Sukunimi,Etunimi\n" + rows("Ms Teach,{1},{0}"), **options)
    assert (spoken(pupils), notes) == (FOUR, "")


def test_the_teacher_says_whether_there_is_a_header():
    text = "Nimi\n" + rows("{0} {1}")
    assert read(text, header=1) == ([Pupil(n, columns=(("Nimi", n),)) for n in FOUR], "")
    assert read("Name\nAda\n", header=0) == ([Pupil("Name"), Pupil("Ada")], "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": "Nom"}, "no column 'Nom'. It has 'Nome', 'Apelido'"),
        ({"columns": "Z"}, "no column 'Z'"),
        ({"columns": 1}, "headings or letters"),
        ({"header": 40}, "nothing on line 40"),
        ({"header": "one"}, "header's line"),
        ({"encoding": "polish"}, "no encoding 'polish'"),
        ({"encoding": "hex"}, "no encoding"),
        ({"encoding": "ascii"}, "not in the encoding ascii"),
    ],
)
def test_a_wrong_option_is_named(tmp_path, options, cause):
    (tmp_path / "class.csv").write_text(moodle(), "utf-8")
    with pytest.raises(qw.QuetError, match=cause):
        read(tmp_path / "class.csv", **options)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Łucja Żórawska", "Paweł Dębowy", "Zośka Świątek"]),
        ("cp1251", ["Софья Ковалевская"]),
        ("cp1252", ["José Núñez"]),
        ("shift_jis", ["関 孝和"]),
    ],
)
def test_a_file_that_is_not_unicode_is_said_to_be_a_guess(tmp_path, encoding, names):
    file = tmp_path / "class.csv"
    file.write_bytes(("Imie;Nazwisko\n" + rows("{0};{1}", names)).encode(encoding))
    assert "not Unicode" in read(file)[1] and "--encoding" in read(file)[1]
    pupils, notes = read(file, encoding=encoding)
    assert ([pupil.name for pupil in pupils], notes) == (names, "")


def join(known, listed):
    return merge.join(known, listed, len(known))[:2]


SPELLINGS = ["{0} {1}", "{1}, {0}", "{1} {0}", "{1},{0}"]


@given(st.lists(st.sampled_from(MANY), min_size=1), st.data())
def test_adding_a_list_again_in_any_form_adds_only_the_newcomer(names, data):
    known = join([], [Pupil(name) for name in names])[1]
    forms = [data.draw(st.sampled_from(SPELLINGS)).format(*name.split()) for name in names]
    listed = data.draw(st.permutations([*map(str.upper, forms), "Zed, Newcomer"]))
    with may_warn("though the name, ID or email differs"):
        assert join(known, [Pupil(name) for name in listed]) == (known, [Pupil("Zed, Newcomer")])


def test_ids_tell_a_namesake_from_a_pupil_under_a_new_name():
    known = [Pupil("Sam Lee", ("17",)), Pupil("Kim Ash", ("18",))]
    with pytest.warns(UserWarning, match="added as a new pupil"):
        assert join(known, [Pupil("Lee, Sam", ("19",))])[1] == [Pupil("Lee, Sam", ("19",))]
    with pytest.warns(UserWarning, match="'Kim Birch' for Kim Ash"):
        assert join(known, [Pupil("Kim Birch", ("18",))]) == (known, [])
    with pytest.warns(UserWarning, match="ID or email differs"):
        renumbered = join(known, [Pupil("Sam Lee", ("A1",)), Pupil("Kim Ash", ("A2",))])
    assert [pupil.ids for pupil in renumbered[0]] == [("17", "A1"), ("18", "A2")]
    with pytest.warns(UserWarning, match="Samuel Lee is much like Sam Lee"):
        assert len(join(known, [Pupil("Samuel Lee")])[1]) == 1
