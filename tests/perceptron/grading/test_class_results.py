from pathlib import Path

import pytest

from tests.classroom import create_homework, read_records, slip_once, solve_sheet, write_csv


@pytest.mark.parametrize(
    ("full_name", "partial_name"), [("Ann a.csv", "Ann b.csv"), ("Ann b.csv", "Ann a.csv")]
)
def test_the_fuller_of_two_files_counts_even_with_a_lower_mark(cli, full_name, partial_name):
    create_homework(cli, names=["Ann"])
    write_csv(f"in/{full_name}", solve_sheet("Ann", change=lambda rate, error, x: error * x))
    write_csv(f"in/{partial_name}", solve_sheet("Ann")[:-1])
    output = cli("grade hw in").out
    (record,) = read_records("hw/marks/gradebook.csv")
    assert (Path(record["file"]).name, record["right"]) == (full_name, "50")
    assert partial_name in record["note"]
    assert "This file did not count" in output
    feedback = Path("hw/marks/feedback/Ann.md").read_text("utf-8")
    assert f"{full_name} counted. These did not: {partial_name}." in feedback


def test_a_nameless_file_does_not_replace_a_students_own(cli):
    create_homework(cli, names=["Ann", "Bo"])
    write_csv("in/Ann.csv", solve_sheet("Ann")[:-1])
    write_csv("in/Untitled.csv", solve_sheet("Ann"))
    cli("grade hw in")
    assert Path(read_records("hw/marks/gradebook.csv")[0]["file"]).name == "Ann.csv"


def test_the_summary_lists_missing_unreadable_and_withheld_work_and_only_real_misconceptions(cli):
    create_homework(cli, names=["Ann", "Bo", "Cy", "Di", "Ed"])
    write_csv("in/Ann.csv", solve_sheet("Ann", change=lambda rate, error, x: -rate * error * x))
    write_csv(
        "in/Bo.csv", solve_sheet("Bo", slip=slip_once(3, "score", lambda score, bias: score - bias + 1))
    )
    write_csv("in/Cy.csv", solve_sheet("Ed"))
    Path("in/Di.xlsx").write_bytes(b"PK\x03\x04 cut short")
    Path("in/.DS_Store").write_bytes(b"\0")
    assert cli("grade hw in").out.splitlines()[-4:] == [
        "Missing: Ed.",
        f"Unreadable: {Path('in/Di.xlsx')}.",
        "Withheld for review: Cy.",
        "Commonest misconceptions: reversed sign of the update (1 student).",
    ]
