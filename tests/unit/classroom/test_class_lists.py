import io
import re
import unicodedata
import zipfile
from itertools import permutations

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quetwidgets.classroom.names import file_stem, name_key, told_apart
from quetwidgets.classroom.roster.class_lists import read_class_list
from quetwidgets.errors import FileError, InputError, QuetError
from tests.support.rule_warnings import may_warn, warns

# What the notes say is tested in test_rosters.py.

CLASS = ["Ada Lovelace", "José Núñez", "Seán O'Brien", "Sam Lee"]
LINES = "\n".join(CLASS)


def names_in(pupils, **options):
    return told_apart(pupil.name for pupil in read_class_list(pupils, **options).pupils)


def table(header, row):
    rows = (row.format(*name.split(), i=i) for i, name in enumerate(CLASS, 1))
    return "\n".join([header, *rows])


@pytest.fixture
def read(tmp_path):
    def reading(content, **options):
        file = tmp_path / "class.csv"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return names_in(file, **options)

    return reading


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        LINES,
        LINES.replace("\n", "\r"),
        LINES.replace("\n", "\r\n\r\n"),
        LINES.replace(" ", " \u00a0").replace("\n", " \u200b\n  "),
        LINES.replace("'", "&#39;"),
        unicodedata.normalize("NFD", LINES),
        f"Name\n{LINES}",
        f"PUPILS\n{LINES}",
        f"Students\nSpring term\n\nFull name\n{LINES}",
        table("", "{i}. {0} {1}"),
        table("", "- {0} {1}"),
        table("", "{0},{1}"),
        table("", "{i}\t{0}\t{1}\tF\t7B"),
        table("", "{0} {1};p{i}@example.org"),
        table("First name,Last name", "{0},{1}"),
        table("FirstName,LastName", "{0}, {1}"),
        table("last_name|first_name", "{1}|{0}"),
        table(" SURNAME ; forename ", " {1} ; {0} "),
        table("Name,Surname", "{0},{1}"),
        table("Nom;Prénom", "{1};{0}"),
        table("Name,First name", "{0} {1},{0}"),
        table("Student,Student's name,Teacher name", "10{i},{0} {1},Emmy Noether"),
        table("Class 7B, spring,,\n,,\nNo.,Name,Mean", '{i},"{0} {1}","7,5"'),
        table("sep=;\nName;Mean", "{0} {1};7,5"),
        table("\t\n\tName", "\t{0} {1}"),
        table("Name,Notes", '{0} {1},"two\nlines"'),
        table("Name,Class", "{0} {1},7B\nName,Class"),
        table("Name,Class", "{0} {1},7B").replace("José", '"José'),
    ],
)
def test_a_list_reads_as_the_clean_one(read, text):
    with may_warn("no header was found"):
        assert read(text) == CLASS


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(read, encoding):
    with warns("encoding is a guess", when=encoding == "cp1252"):
        assert read(table("First\tLast", "{0}\t{1}").encode(encoding)) == CLASS


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        (f"Class 7B\n\n{LINES}", "line 1 ('Class 7B')"),
        (f"Emmy Noether\nName\n{LINES}", "line 1 ('Emmy Noether')"),
        (f"Homework list\n{LINES}", "line 1"),
        (f"Name\n{LINES}\nTotal: 4", "line 6"),
        (f"```\n{LINES}\n```", "line 1 ('```') or line 6"),
        (table("Nro,Nimi", "{i},{0} {1}"), "line 1"),
        (table("No,Name", "{i},{0} {1}") + "\n5,", "line 6"),
    ],
)
def test_what_is_left_out_is_mentioned(read, text, skipped):
    with may_warn("no header was found"), pytest.warns(UserWarning, match=re.escape(skipped)):
        assert read(text) == CLASS


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Lee, Sam\nLovelace, Ada", ["Lee, Sam", "Lovelace, Ada"]),
        ("Name\nde Morgan, Augustus", ["de Morgan, Augustus"]),
        ("Ada Lovelace\nSam Lee, Jr.\nEuclid", ["Ada Lovelace", "Sam Lee, Jr.", "Euclid"]),
        ("Ada,Lovelace\nJo,Child\nSam,Lee", ["Ada Lovelace", "Jo Child", "Sam Lee"]),
        ("Pupil 1\nPupil 2", ["Pupil 1", "Pupil 2"]),
        ("Name\nAda\nBo\tLi\n=a|b", ["Ada", "Bo Li", "=a|b"]),
        ("1001\n1002", ["1001", "1002"]),
        ("Sam\nSAM\nSam (2)", ["Sam", "SAM (3)", "Sam (2)"]),
        ("姓名\n陈景润\nСофья", ["陈景润", "Софья"]),
    ],
)
def test_unusual_names_are_kept(read, text, names):
    with may_warn("no header was found|a pupil was taken"):
        assert read(text) == names


def test_a_workbook(read):
    rows = [["Class 7B"], [], [None, "Surname", "First name", "Born"]]
    rows += [[None, *reversed(name.split()), 2013] for name in CLASS]
    assert read(workbook(Notes=[["Bring rulers"]], Pupils=rows)) == CLASS


@pytest.mark.parametrize(
    ("form", "shown"),
    [
        ("000000", "000412"),
        ('"S"00\\-000', "S00-412"),
        ("00", "412"),
        ("0.00", "412"),
        ("#,##0", "412"),
    ],
)
def test_an_id_is_read_as_its_format_shows_it(tmp_path, form, shown):
    book = openpyxl.load_workbook(io.BytesIO(workbook(A=[["Name", "ID"], ["Ada", 412]])))
    book["A"]["B2"].number_format = form
    book.save(file := tmp_path / "class.xlsx")
    assert read_class_list(file).pupils[0].ids == (shown,)


def test_hidden_rows_are_left_out_and_named(read):
    rows = [["Name"], [], *([name] for name in CLASS)]
    book = openpyxl.load_workbook(io.BytesIO(workbook(A=rows)))
    book["A"].row_dimensions[4].hidden = True
    book.save(file := io.BytesIO())
    with warns(r"line 4 \('José Núñez'\), as it is hidden"):
        assert read(file.getvalue()) == [CLASS[0], *CLASS[2:]]


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("first", ["Roepnaam", "Voornaam"])
@pytest.mark.parametrize("particles", [("de", "", ""), ("van der", "de", "ten"), ("", "", "")])
def test_a_name_in_three_columns_is_whole(read, order, first, particles):
    names = list(zip(("Anna", "Bram", "Daan"), particles, ("Wit", "Smit", "Berg"), strict=True))
    rows = [(first, "Tussenvoegsel", "Achternaam"), *names]
    with may_warn("was taken for the header"):
        found = read("\n".join(";".join(row[i] for i in order) for row in rows))
    assert found == [" ".join(filter(None, name)) for name in names]


@pytest.mark.parametrize(
    ("header", "middle"),
    [
        ("Known as,Middle name", "M{0}"),
        ("Preferred name,Middle name", "M{0}"),
        ("Etunimi,Muut", ""),
    ],
)
def test_a_middle_name_is_not_taken_for_the_first(read, header, middle):
    text = table(f"{header},Surname", f"{{0}},{middle},{{1}}").replace("Ada,,", "Ada,Augusta,")
    with warns("was taken for the header"):
        assert read(text) == CLASS


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "", "no pupils' names"),
        (lambda: "Name\n", "no pupils' names"),
        (lambda: table("", "{0} {1},Emmy Noether"), "not clear which are the names"),
        (lambda: table("", "{0},Blue"), "not clear which are the names"),
        (lambda: "Ada, Emmy, Sofia", "not clear which are the names"),
        (lambda: "Name,Class\nLee, Sam,7B", "line 2 has more cells"),
        (lambda: "Name,Pupil\nAda,Emmy", "'Name' and 'Pupil' hold different names"),
        (lambda: bytes(range(256)) * 9, "not text"),
        (lambda: b"\xd0\xcf\x11\xe0\xa1", "old Excel"),
        (lambda: "<html><table>", "web page"),
        (lambda: zipped("content.xml", "<a/>"), "not an Excel workbook"),
        (lambda: workbook(A=[["Ada"]])[:-200], "damaged"),
        (lambda: workbook(A=[["Name"], ["Ada"]], B=[["Name"], ["Bo"]]), "sheets “A” and “B”"),
        (lambda: zipped("xl/sharedStrings.xml", b" " * 21_000_000), "20 MB once unpacked"),
        (lambda: b"a" * 5_000_001, "limit is 5 MB"),
        (lambda: "\n" * 20_001, "limit is 20,000 rows"),
        (lambda: "Ada\n" * 2001, "limit of 2,000 pupils"),
        (lambda: "a" * 200_000, "too long for a name"),
    ],
)
def test_a_refusal_names_its_cause(read, make, cause):
    with may_warn("was taken|only the first"), pytest.raises(QuetError, match=cause):
        read(make())


def test_a_cell_in_the_far_corner_is_refused_without_walking_there(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["XFD1048576"] = "Ada"
    book.save(file)
    with pytest.raises(FileError, match="20,000 rows"):
        read(file.getvalue())


@pytest.mark.parametrize("pupils", [None, 7, [], [" "], ["Ada", 3], {"Ada": 1}, iter(str, None)])
def test_what_is_no_list_of_names(pupils):
    with pytest.raises(InputError):
        read_class_list(pupils)


@given(st.lists(st.sampled_from([*',;\t"\n\n |1é', "Name", "Last", "Ada", "Class 7B"])))
def test_any_text_gives_names_or_a_sentence(parts):
    try:
        with may_warn():
            names = names_in("".join(parts) + "\n")
    except QuetError as error:
        assert str(error).endswith(".")
    else:
        assert len(set(map(name_key, names))) == len(names) > 0
        assert all(name == name.strip() != "" for name in names)


AWKWARD = ["a/b", "a\\b", "a:b", "A b", "..", ".", "CON", "nul.txt", "aux .x", "-rf", "é" * 150]
AWKWARD += ["é" * 151, "🙂", "🙃", "Straße", "STRASSE", "\u202eevil", "a?", "a*", "~", "\ud800a"]


@given(st.lists(st.sampled_from(AWKWARD) | st.text(max_size=30), max_size=30))
def test_file_names_are_safe_and_distinct_everywhere(listed):
    files = [file_stem(name) + ".html" for name in names_in(["Ada", *listed])]
    assert len({unicodedata.normalize("NFD", file).casefold() for file in files}) == len(files)
    for file in files:
        assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^[-. ]', file)
        assert file.split(".")[0].strip().upper() not in {"CON", "NUL", "AUX", "PRN"}
        assert len(unicodedata.normalize("NFD", file).encode()) <= 255
