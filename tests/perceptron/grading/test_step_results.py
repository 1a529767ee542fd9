"""Every learner and convention is graded by the same rubric."""

from pathlib import Path

import pytest

from tests.classroom import (
    create_homework,
    export_answers,
    grade_json,
    read_csv,
    slip_once,
    solve_sheet,
    write_csv,
)

COURSES = [
    "walk --like mit",
    "and --like cs188 --mistakes-only",
    "xor --like ntu --margin 1",
    "or --like sklearn --no-bias",
    "and --batch --tie mistake",
    "and --batch --mistakes-only --fixed-bias",
    "and --order random-mistake",
    "xor --learner pocket --order shuffle",
    "blobs --learner averaged --updates 4",
    "and --learner hebb --notation bipolar",
    "blobs --learner adaline --batch",
    "and --learner logistic --threshold 0.6 --ease 3",
    "xor --learner network --hidden 2",
    "xor --learner network --hidden 2,2 --activation sigmoid --loss squared --rate 0.5 --fixed-bias",
    "and --learner network --hidden 2 --activation relu --output linear",
    "xor --learner kernel",
    "moons --learner kernel --kernel rbf",
    "iris --learner multiclass",
]


@pytest.mark.parametrize("flags", COURSES)
def test_answers_get_full_marks_blank_sheets_none_and_a_wrong_cell_costs_one_step(cli, flags):
    create_homework(cli, flags, ["Ann"])
    key = "hw/keys/Ann.toml"
    exports = {"a.csv": "export --as csv", "a.md": "export --as answers", "a.txt": "train --steps"}
    for path, command in exports.items():
        Path(path).write_text(cli(command, key).out, "utf-8")
    for record in grade_json(cli, key, *exports):
        assert (record["right"], record["first_wrong"], record["notes"]) == (100, None, [])
    assert [record["right"] for record in grade_json(cli, "hw", "hw/sheets")] == [0, 0]

    answers, expected_cells = export_answers(cli, "Ann"), {}
    score_index = next(index for index, heading in enumerate(answers[0]) if heading.startswith("score"))
    for line in range(1, len(answers)):
        table, column = [list(row) for row in answers], score_index if line % 2 else -1
        table[line][column] = "77"
        expected_cells[write_csv(f"{line}/Ann.csv", table)] = {
            "step": int(table[line][0]),
            "column": table[0][column],
        }
    for record in grade_json(cli, "hw", *expected_cells):
        assert record["first_wrong"] == expected_cells[record["file"]]
        missed = {name: count["counted"] - count["earned"] for name, count in record["criteria"].items()}
        assert missed["weighted sum"] + missed["update"] == 1
        assert missed["decision"] <= missed["weighted sum"]


def test_weights_and_a_rate_that_the_sheet_sets_are_followed(cli):
    fixture = Path(__file__).parents[2] / "fixtures" / "format-2.toml"
    assert "[[change]]" in fixture.read_text("utf-8")
    Path("answers.md").write_text(cli("export --as answers", fixture).out, "utf-8")
    assert grade_json(cli, fixture, "answers.md")[0]["right"] == 100


def test_a_networks_update_follows_through_from_a_wrong_hidden_activation(cli):
    create_homework(cli, "xor --learner network --hidden 2", ["Ann"])
    header, *rows = read_csv("hw/sheets/Ann.csv")
    write_csv("hw/sheets/Ann.csv", [[*header[:7], "h1", "h2", *header[7:]], *rows])
    table = solve_sheet("Ann", "network", slip=slip_once(2, "h1", lambda value, _: value + 0.6))
    (record,) = grade_json(cli, "hw", write_csv("Ann.csv", table))
    assert [count["earned"] for count in record["criteria"].values()] == [7, 8, 8]
