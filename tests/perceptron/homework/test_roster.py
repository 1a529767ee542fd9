import io

import openpyxl
import pytest

from perceptron.errors import InputError
from perceptron.homework.roster import read_roster
from perceptron.io.tables.source import TableSource


def read_names(content, *name_columns):
    source = TableSource("roster.csv", content if isinstance(content, bytes) else content.encode())
    return [student.name for student in read_roster(source, name_columns).students]


@pytest.mark.parametrize(
    "text",
    [
        "Class list\n\nName\nLee, Ann\nBo\n",
        "Lee, Ann\nBo\n",
        "Name;Points\n-;-\nLee, Ann;1\nBo;2\nTotal;3\n",
        '"Lee, Ann"\nBo,\n',
        'Class 7\nid,Student name\n1,"Lee, Ann"\n2,Bo\n',
        'Students\nName,Note\n"Lee, Ann","late\nenrolment"\nBo,\n',
        "Student,ID,SIS Login ID,Section\n,,,\n  Points Possible,,,\n"
        '"Lee, Ann",1,a,ML\nBo,2,b,ML\n"Student, Test",3,f,ML\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_titles_headers_and_canvas_rows_are_not_students(text, encoding):
    assert read_names(text.encode(encoding)) == ["Lee, Ann", "Bo"]


def test_a_workbook_is_read():
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in (["Name", "Email"], ["Lee, Ann", "a@b"], ["Bo", "c@d"]):
        workbook.active.append(row)
    workbook.save(buffer)
    assert read_names(buffer.getvalue()) == ["Lee, Ann", "Bo"]


@pytest.mark.parametrize(
    "header",
    [
        "First name,Last name,Email address",
        "First name,Surname,Username",
        "Prénom,Nom,Courriel",
        "Prénom,Nom de famille,Courriel",
        "Nombre,Apellido(s),Correo",
        "Nombres,Apellidos,Correo",
        "Vorname,Name,Matrikelnummer",
        "Nome,Cognome,Email",
    ],
)
def test_given_and_family_names_are_both_kept(header):
    assert read_names(f"{header}\nAlpha,One,a1\nAlpha,Two,a2\n") == ["Alpha One", "Alpha Two"]


def test_a_blank_name_falls_back_to_an_id_or_is_an_error():
    assert read_names("identifier,github_username,name\ns1,a,Alpha One\ns2,b,\n") == ["Alpha One", "s2"]
    with pytest.raises(InputError, match=r"student row 2 .* has no name"):
        read_names("Name,Note\nAlpha One,x\n,late\n")


@pytest.mark.parametrize(
    "text",
    [
        "COL_A;COL_B;COL_C\n1;One;Alpha\n2;Two;Beta\n",
        "Student;Name;Given\n1;One;Alpha\n2;Two;Beta\n",
        "1;One;Alpha\n2;Two;Beta\n",
    ],
)
def test_unclear_columns_must_be_chosen(text):
    with pytest.raises(InputError, match="name_columns="):
        read_names(text)
    assert read_names(text, "3", "2") == ["Alpha One", "Beta Two"]


def test_name_columns_are_found_by_heading():
    text = "Number,X,Y\n1,One,Alpha\n"
    assert read_names(text, "y", "X") == ["Alpha One"]
    with pytest.raises(InputError, match="'Z', but the roster has Number, X and Y"):
        read_names(text, "Z")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", "no names"),
        (b"Ann\n" * 1001, "1,000 names"),
        (b"Ann\n" * 100_000, "1,020 rows"),
        (b"Ann\n" * 1_300_000, "5 MB"),
    ],
    ids=["empty", "names", "rows", "bytes"],
)
def test_an_empty_or_oversized_roster_is_refused(content, expected):
    with pytest.raises(InputError, match=expected):
        read_names(content)
