import shutil
from pathlib import Path

import pytest

from tests.classroom import NAMES, create_homework, export_answers, grade_class, read_files, solve_sheet

FIXTURES = Path(__file__).parents[2] / "fixtures" / "homework-format-1"


def read_student_files():
    return {name: data for name, data in read_files("hw").items() if name.startswith(("sheets/", "keys/"))}


def test_adding_and_removing_students_keeps_the_sheets_that_were_handed_out(cli):
    create_homework(cli, names=NAMES[10:13])
    Path("hw/sheets/Student 11.md").write_text(
        Path("hw/sheets/Student 11.md").read_text("utf-8") + "Due Friday.", "utf-8"
    )
    handed_out = read_student_files()
    assert "Kept 3 earlier sheets" in create_homework(cli, "and --force", NAMES[:20]).err
    assert handed_out.items() < read_student_files().items()

    handed_out = read_student_files()
    assert "sheets and keys stay: Student 1." in create_homework(cli, "and --force", NAMES[20:0:-1]).err
    assert handed_out.items() < read_student_files().items()
    tables = [solve_sheet(name) for name in NAMES[:21]]
    assert len({str(table) for table in tables}) == 21
    assert len({sum(row[9] != "0" for row in table[1:]) for table in tables}) == 1
    assert {record["right"] for record in grade_class(cli, solve_sheet, NAMES[:21])} == {100}


def test_a_new_namesake_does_not_take_over_a_sheet(cli):
    create_homework(cli, roster="Name,ID\nAnn,7\n")
    handed_out = read_student_files()
    create_homework(cli, "and --force", roster="Name,ID\nAnn,5\nAnn,7\n")
    assert handed_out.items() < read_student_files().items()
    assert Path("hw/roster.csv").read_text("utf-8").splitlines()[1:] == ["Ann,Ann-2,Ann,5", "Ann,Ann,Ann,7"]


@pytest.mark.parametrize("flags", ["and --seed 1", "or", "and --like mit"])
def test_other_data_or_settings_replace_every_sheet(cli, flags):
    create_homework(cli, names=["Ann", "Bo"])
    earlier_answers = export_answers(cli, "Ann")
    assert "Replaced 2 sheets" in create_homework(cli, f"{flags} --force", ["Ann"]).err
    assert sorted(read_student_files()) == ["keys/Ann.toml", "sheets/Ann.csv", "sheets/Ann.md"]
    assert export_answers(cli, "Ann") != earlier_answers


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("perceptron", "and"),
        ("bipolar", "walk --like mit"),
        ("logistic", "and --learner logistic"),
        ("network", "xor --learner network --hidden 2"),
    ],
)
def test_a_student_can_be_added_to_a_directory_of_the_first_format(cli, name, flags):
    shutil.copytree(FIXTURES / name, "hw")
    handed_out = read_student_files()
    assert (
        "New: Student C."
        in create_homework(cli, f"{flags} --force", ["Student C", "Student A", "Student B"]).err
    )
    assert handed_out.items() < read_student_files().items()


def test_a_directory_of_the_first_format_can_be_replaced(cli):
    shutil.copytree(FIXTURES / "perceptron", "hw")
    assert "Replaced 2 sheets" in create_homework(cli, "and --seed 1 --force", ["Student A"]).err
    assert len(read_student_files()) == 3
