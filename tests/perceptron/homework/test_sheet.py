import re
from pathlib import Path

import pytest

from tests.classroom import create_homework, export_answers, read_csv, write_csv


def read_markdown_steps(text):
    lines = [line for line in text.split("## Steps")[1].split("##")[0].splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def test_the_csv_sheet_is_the_csv_export_without_its_answers(cli):
    create_homework(cli, names=["Ann"])
    header, *rows = export_answers(cli, "Ann")
    assert read_csv("hw/sheets/Ann.csv") == [header, *(row[:7] + [""] * 6 for row in rows)]


@pytest.mark.parametrize("flags", ["walk --like mit", "and --learner adaline --notation bipolar"])
def test_a_students_files_share_one_notation(cli, flags):
    create_homework(cli, flags, ["Ann"])
    table = read_csv("hw/sheets/Ann.csv")
    markdown = Path("hw/sheets/Ann.md").read_text("utf-8")
    assert table == read_markdown_steps(markdown.replace("| prediction |", "| says |"))
    assert {row[table[0].index("y")] for row in table[1:]} == {"-1", "+1"}


def test_the_sheet_prints_the_rubric(cli):
    create_homework(cli, names=["Ann"])
    shares = re.findall(
        r"^\| ([a-z ]+) \| (\d+)% ", Path("hw/sheets/Ann.md").read_text("utf-8"), re.MULTILINE
    )
    assert shares == [("weighted sum", "25"), ("decision", "25"), ("update", "50")]


def test_the_text_grid_has_each_row_where_its_axes_say(cli):
    write_csv("t.csv", [["a", "b", "y"], [3, 3, 1], [4, -2, 1], [-1, 1, 0], [0, 2, 0]])
    create_homework(cli, "t.csv", ["Ann"])
    *lines, _, x_labels = Path("hw/sheets/Ann.md").read_text("utf-8").split("```\n")[1].splitlines()
    x_by_column = {match.end() - 1: int(match[0]) for match in re.finditer(r"\S+", x_labels)}
    points = {
        (x_by_column[match.start()], int(line.split()[0]), match[0])
        for line in lines
        for match in re.finditer("[OX]", line)
    }
    assert points == {(3, 3, "X"), (4, -2, "X"), (-1, 1, "O"), (0, 2, "O")}
