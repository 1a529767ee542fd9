import os
from pathlib import Path

import pytest

from tests.classroom import create_homework, grade_json, read_files, solve_sheet, write_csv


@pytest.fixture(autouse=True)
def submissions(cli, isolate_directories):
    create_homework(cli, names=["Ann", "Bo"])
    for name in ("Ann", "Bo"):
        write_csv(f"in [1]/{name}.csv", solve_sheet(name))


def test_wildcards_are_expanded_where_the_shell_does_not(cli):
    assert [record["name"] for record in grade_json(cli, "hw", "in [1]/*.csv")] == ["Ann", "Bo"]
    assert "no file matches *.xlsx" in cli("grade hw *.xlsx").err


def test_different_marks_go_to_a_new_directory_unless_forced(cli):
    cli("grade hw", "in [1]")
    cli("grade hw", "in [1]")
    assert "marks-2" not in os.listdir("hw")
    assert "marks-2" in cli("grade --points 10 hw", "in [1]").err
    assert cli("grade --points 20 -o hw/marks hw", "in [1]").status == 2
    assert cli("grade --points 20 --force hw", "in [1]").status == 0
    assert "20 of 20" in Path("hw/marks/feedback/Ann.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["gradebook.csv", "feedback/Ann.md"])
@pytest.mark.parametrize("is_edited_copy", [False, True])
def test_force_never_replaces_the_teachers_own_file(cli, name, is_edited_copy):
    if is_edited_copy:
        cli("grade hw", "in [1]")
    write_csv(f"hw/marks/{name}", [["my own words"]])
    before = read_files("hw/marks")
    assert cli("grade --force -o hw/marks hw", "in [1]").status == 2
    assert "marks-2" in cli("grade --force hw", "in [1]").err
    assert read_files("hw/marks") == before


def test_force_replaces_marks_from_a_release_that_wrote_no_manifest(cli):
    Path("hw/marks/feedback").mkdir(parents=True)
    header = "\ufeffname,file,right,of,first wrong step,first wrong column,slips,note\n"
    Path("hw/marks/gradebook.csv").write_bytes(f"{header}Ann,Ann.csv,72,72,,,,\n".encode())
    Path("hw/marks/feedback/Ann.md").write_text("# Ann\n\n72 of 72.\n")
    assert cli("grade --force -o hw/marks hw", "in [1]").status == 0
    assert "100 of 100" in Path("hw/marks/feedback/Ann.md").read_text("utf-8")


@pytest.mark.parametrize("points", ["0", "-5", "many", "1/3", "1e9"])
def test_points_must_be_a_positive_decimal(cli, points):
    result = cli(f"grade --points={points} hw", "in [1]")
    assert result.status == 2
    assert "--points must be" in result.err


def test_marks_written_into_the_homework_directory_leave_its_files(cli):
    before = read_files("hw")
    assert cli("grade --force -o hw hw", "in [1]").status == 0
    assert before.items() < read_files("hw").items()
