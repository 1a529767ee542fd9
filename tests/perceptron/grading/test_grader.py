from pathlib import Path

import pytest

from tests.classroom import NAMES, create_homework, grade_json, solve_sheet, write_csv

FIXTURES = Path(__file__).parents[2] / "fixtures" / "homework-format-1"


@pytest.mark.parametrize("name", ["perceptron", "bipolar", "logistic", "network"])
def test_homework_directories_and_sheets_of_the_first_format_are_graded(cli, name):
    directory, answers = FIXTURES / name, FIXTURES / "answers" / name
    records = grade_json(cli, directory, answers, directory / "sheets", "-o", "marks")
    assert [(record["name"], record["right"], record["notes"][:-1]) for record in records] == [
        ("Student A", 100, []),
        ("Student A", 100, []),
        ("Student A", 0, []),
        ("Student A", 0, []),
        ("Student B", 0, []),
        ("Student B", 0, []),
    ]


def test_a_nameless_sheet_is_identified_by_its_name_line_or_its_numbers(cli):
    create_homework(cli, names=NAMES[:8])
    for number, name in enumerate(NAMES[:7]):
        write_csv(f"in/scan{number + 100}.csv", solve_sheet(name))
    Path("in/x.md").write_text(Path("hw/sheets/Student 8.md").read_text("utf-8"), "utf-8")
    Path("in/y.csv").write_text(Path("hw/sheets/Student 8.csv").read_text("utf-8"), "utf-8")
    records = grade_json(cli, "hw", "in")
    assert [record["name"] for record in records] == [*NAMES[:8], None]
    assert "nothing shows whose it is" in records[-1]["error"]


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [("Ann.docx", ".docx files are not supported"), ("Ann.pdf", ".pdf files"), ("Ann.py", "source code")],
)
def test_other_formats_are_refused_by_name(cli, file_name, expected):
    create_homework(cli, names=["Ann"])
    Path(file_name).write_bytes(b"PK\x03\x04")
    result = cli("grade hw", file_name)
    assert result.status == 2
    assert expected in result.err


def test_weights_with_no_working_are_withheld_from_a_class(cli):
    create_homework(cli, names=["Ann"])
    (record,) = grade_json(cli, "hw", write_csv("Ann.csv", [row[-3:] for row in solve_sheet("Ann")]))
    assert record["right"] is None
    assert "no working" in record["needs_review"]
    assert "matches the run after every step" in record["diagnosis"]
