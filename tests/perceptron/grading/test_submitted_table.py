from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest

from tests.classroom import create_homework, export_answers, grade_json, slip_once, solve_sheet, write_csv


def test_a_sheet_reads_the_same_however_it_was_typed_and_saved(cli):
    create_homework(cli, names=["Ann"])
    table = solve_sheet("Ann", slip=slip_once(5, "bias", lambda new, old: new + 7))
    header, *rows = table

    def retype(format_cell):
        return [header, *(row[:7] + list(map(format_cell, row[7:])) for row in rows)]

    decimal_commas = retype(lambda cell: cell.replace(".", ",").replace("-", "−"))
    write_csv("in/plain.csv", table)
    write_csv("in/semicolons.csv", decimal_commas, ";", "utf-8-sig")
    write_csv("in/quoted.csv", decimal_commas)
    write_csv("in/tabs.txt", retype(lambda cell: f" {float(cell):+.2f} "), "\t", "utf-16")
    write_csv("in/fractions.csv", retype(Fraction))
    write_csv("in/headerless.csv", rows)
    write_csv("in/upside down.csv", [[heading.upper() for heading in header], *rows[::-1]])
    write_csv(
        "in/synonyms.csv",
        [[*header[:5], "target", "rate", "weighted sum", "prediction", "error", "w1", "w2", "b"], *rows],
    )
    annotated = [
        ['"My score, I hope'],
        [],
        *(["é", *row[::-1], "checked 2 times"] for row in table),
        ["done", "3"],
    ]
    write_csv("in/notes.csv", annotated, encoding="cp1252")
    Path("in/bare.md").write_text("\n".join(f"|{'|'.join(row)}" for row in decimal_commas), "utf-8")
    workbook = openpyxl.Workbook()
    for row in [["Ann's score"], *retype(lambda cell: float(cell) * 3 / 3)]:
        workbook.active.append([None, *row])
    workbook.save("in/workbook.xlsx")

    records = grade_json(cli, "hw/keys/Ann.toml", "in")
    assert len(records) == 11
    assert {
        record["file"] for record in records if record["first_wrong"] != {"step": 5, "column": "bias"}
    } == set()
    assert len({record["right"] for record in records}) == 1

    Path("bare.csv").write_text("\n".join(map(",".join, decimal_commas)), "utf-8")
    assert "decimal comma" in cli("grade hw/keys/Ann.toml bare.csv").err


@pytest.mark.parametrize("delimiter", [",", " | "])
def test_bare_ditto_marks_do_not_open_a_quoted_cell(cli, delimiter):
    create_homework(cli, names=["Ann"])
    header, *rows = solve_sheet("Ann")
    lines = [header, rows[0]]
    for above, row in pairwise(rows):
        lines.append(
            row[:7] + ['"' if cell == old else cell for cell, old in zip(row[7:], above[7:], strict=True)]
        )
    Path("Ann.txt").write_text("\n".join(map(delimiter.join, lines)), "utf-8")
    assert grade_json(cli, "hw", "Ann.txt")[0]["right"] == 100


def test_features_may_have_the_names_of_our_columns(cli):
    write_csv("t.csv", [["score", "step", "class"], [1, 2, "-a"], [2, 0, "b|c"], [0, 1, "=d"]])
    cli("train t.csv --learner multiclass --features 1,2 --epochs 3 --save run.toml")
    for kind in ("csv", "answers"):
        Path(kind).write_text(cli(f"export run.toml --as {kind}").out, "utf-8")
    assert [record["right"] for record in grade_json(cli, "run.toml", "csv", "answers")] == [100, 100]


def test_a_spreadsheets_garbled_headings_are_read_and_its_dates_are_noted(cli):
    create_homework(cli, "iris --features 1,2 --learner multiclass", ["Ann"])
    assert Path("hw/sheets/Ann.csv").read_text("utf-8").startswith("\ufeff")
    header, *rows = export_answers(cli, "Ann")
    garbled = [heading.encode().decode("cp1252") for heading in header]
    (record,) = grade_json(cli, "hw", write_csv("Ann.csv", [garbled, *rows]))
    assert (record["right"], record["notes"]) == (100, [])
    rows[3][-2] = "2027-01-05"
    (record,) = grade_json(cli, "hw", write_csv("Ann.csv", [[*header[:-1], "last"], *rows]))
    assert "lacks w(bias→virginica)" in record["notes"][0]
    assert "dates" in record["notes"][1]


@pytest.mark.parametrize(
    "flags", ["and", "xor --learner network --hidden 2", "and --learner adaline --batch"]
)
def test_extreme_numbers_are_only_wrong(cli, flags):
    create_homework(cli, flags, ["Ann"])
    header, *rows = export_answers(cli, "Ann")
    for index, row in enumerate(rows[1:]):
        row[7:] = [
            ("1.7e308", "-1.7e308", "5e-324", "1/3")[(index + column) % 4] for column in range(len(row) - 7)
        ]
    write_csv("Ann.csv", [header, *rows])
    for key in ("hw", "hw/keys/Ann.toml"):
        assert "first missed at step 2" in cli("grade", key, "Ann.csv").out
