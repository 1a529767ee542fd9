"""The rubric's properties, on seeded classes of simulated students."""

from fractions import Fraction
from random import Random

import pytest

from tests.classroom import (
    NAMES,
    Sheet,
    create_homework,
    export_answers,
    grade_class,
    grade_json,
    mark_unchanged_weights,
    parse_csv,
    slip_once,
    solve_sheet,
    write_csv,
)

CLASS = NAMES[:5]
COURSES = [
    ("and", "perceptron"),
    ("walk --like mit --rate 0.5", "perceptron"),
    ("and --batch", "perceptron"),
    ("or --margin 0.2 --fixed-bias", "perceptron"),
    ("and --learner hebb", "hebb"),
    ("iris --features 1,2 --learner adaline --rate 0.02", "adaline"),
    ("and --learner logistic", "logistic"),
    ("xor --learner network --hidden 2", "network"),
]
WRONG_UPDATES = {
    "reversed sign of the update": lambda rate, error, x: -rate * error * x,
    "forgotten rate": lambda rate, error, x: error * x,
    "weights that never move": lambda rate, error, x: 0,
}
SLIPS = {
    "score": [
        lambda score, bias: score - bias,
        lambda score, _: -score,
        lambda score, _: score + Fraction(1, 10),
    ],
    "says": [lambda prediction, _: 1 - prediction],
    "error": [lambda error, _: -error, lambda error, _: 2 * error],
    "weight": [lambda new, old: 2 * old - new, lambda new, old: old, lambda new, _: new + Fraction(1, 10)],
}


def solve_with_one_slip(name, learner, random):
    """Return a sheet with one slip that the student carries on from, and its step and column."""
    sheet, correct = Sheet(name), solve_sheet(name, learner)
    while True:
        step, kind = random.randint(1, len(sheet.rows)), random.choice(list(SLIPS))
        heading = random.choice(sheet.weight_headings) if kind == "weight" else kind
        table = solve_sheet(name, learner, slip=slip_once(step, heading, random.choice(SLIPS[kind])))
        if table != correct:
            return table, {"step": step, "column": heading}


@pytest.mark.parametrize(("flags", "learner"), COURSES)
def test_correct_work_gets_full_marks_and_a_wrong_update_at_most_60(cli, flags, learner):
    create_homework(cli, flags, CLASS)
    styles = zip(CLASS, ["", "-", '"', "no change", "–"], [None, 0, 1, 0, 2], strict=True)
    tables = {
        name: mark_unchanged_weights(solve_sheet(name, learner, extra_places=extra_places), name, mark)
        for name, mark, extra_places in styles
    }
    records = grade_class(cli, tables.get, CLASS)
    assert {(record["right"], record["first_wrong"]) for record in records} == {(100, None)}

    for misconception, change in WRONG_UPDATES.items():
        records = grade_class(
            cli, lambda name, change=change: solve_sheet(name, learner, change=change), CLASS[:3]
        )
        released = [record for record in records if not record["needs_review"]]
        assert released
        assert max(record["right"] for record in released) <= 60
        assert {record["slip"] for record in released} <= {misconception, None}


def test_one_slip_is_located_gets_at_least_80_and_names_no_misconception(cli):
    create_homework(cli)
    random = Random(16)
    sheets = {name: solve_with_one_slip(name, "perceptron", random) for name in NAMES}
    records = grade_class(cli, lambda name: sheets[name][0])
    assert [record["first_wrong"] for record in records] == [cell for _, cell in sheets.values()]
    assert all(80 <= record["right"] < 100 for record in records)
    assert {record["slip"] for record in records} == {None}


def test_one_miscopied_cell_costs_only_its_own_step(cli):
    create_homework(cli, names=["Ann"])
    paths = {}
    for step in range(1, 13):
        for column in (7, 12):
            table = solve_sheet("Ann")
            table[step][column] = "-77" if column == 7 else "77"
            paths[write_csv(f"{step}-{column}/Ann.csv", table)] = {"step": step, "column": table[0][column]}
    for record in grade_json(cli, "hw", *paths):
        assert record["first_wrong"] == paths[record["file"]]
        assert record["right"] >= 80
        missed = {name: count["counted"] - count["earned"] for name, count in record["criteria"].items()}
        is_score = record["first_wrong"]["column"] == "score"
        assert (missed["weighted sum"], missed["update"]) == ((1, 0) if is_score else (0, 1))


def test_the_mark_is_the_weighted_sum_of_the_criteria_on_the_requested_scale(cli):
    cli("train and --epochs 2 --save run.toml")
    table = parse_csv(cli("export run.toml --as csv").out)
    table[4][8], table[6][12] = "1", "7"  # a wrong prediction, and a wrong bias at an update
    (record,) = grade_json(cli, "run.toml", write_csv("mine.csv", table), "--points", "20")
    assert record["criteria"] == {
        "weighted sum": {"earned": 8, "counted": 8},
        "decision": {"earned": 7, "counted": 8},
        "update": {"earned": 4, "counted": 5},
    }
    assert (record["right"], record["of"]) == (17.38, 20)


@pytest.mark.parametrize(("flags", "learner"), [COURSES[0], COURSES[6]])
def test_a_sheet_with_no_working_gets_at_most_35_or_is_withheld(cli, flags, learner):
    create_homework(cli, flags, CLASS)
    random, paths = Random(4), []
    for name in CLASS:
        header, *rows = solve_sheet(name, learner)
        width = len(header) - 7
        fillers = [
            *(lambda row, cell=cell, width=width: [cell] * width for cell in ("", "0", "1", "0.1")),
            lambda row, width=width: [""] * (width - 3) + row[-3:],
            lambda row, width=width: [str(random.randint(-9, 9) / 10) for _ in range(width)],
            # Invented scores that make every row look right, so that no update is ever due.
            lambda row, width=width: [
                f"{(2 * int(row[5]) - 1) * random.randint(6, 99)}",
                *[row[5]] * (width - 5),
                "0",
                "",
                "",
                "",
            ],
        ]
        for index, fill in enumerate(fillers):
            paths.append(write_csv(f"{index}/{name}.csv", [header, *(row[:7] + fill(row) for row in rows)]))
    for record in grade_json(cli, "hw", *paths):
        assert record["needs_review"] or record["right"] <= 35, record["file"]


@pytest.mark.parametrize(("flags", "learner"), [COURSES[0], COURSES[1], COURSES[7]])
def test_a_copied_sheet_is_withheld(cli, flags, learner):
    names = NAMES[:12]
    create_homework(cli, flags, names)
    sources = dict(zip(names, names[1:] + names[:1], strict=True))
    for record in grade_class(cli, lambda name: solve_sheet(sources[name], learner, extra_places=0), names):
        assert (record["right"], record["of"]) == (None, 100)
        assert "first three steps fit the sheet" in record["needs_review"]


def test_work_from_another_start_or_with_one_score_throughout_is_withheld(cli):
    cli("train and --epochs 3 --save run.toml")
    write_csv("other.csv", parse_csv(cli("export and --epochs 3 --weights 0.7,0.9 --as csv").out))
    header, *rows = parse_csv(cli("export run.toml --as csv").out)
    write_csv("constant.csv", [header, *([*row[:7], rows[0][7], *row[8:]] for row in rows)])
    other, constant = grade_json(cli, "run.toml", "other.csv", "constant.csv")
    assert (other["right"], constant["right"]) == (None, None)
    assert "first step" in other["needs_review"]
    assert "same score" in constant["needs_review"]


def test_an_unfinished_sheet_loses_the_steps_that_it_lacks(cli):
    create_homework(cli, names=["Ann"])
    (record,) = grade_json(cli, "hw", write_csv("Ann.csv", export_answers(cli, "Ann")[:4]))
    assert (
        record["criteria"]["weighted sum"] == record["criteria"]["decision"] == {"earned": 3, "counted": 12}
    )
    assert record["right"] < 40


def test_a_run_with_no_update_can_get_full_marks_but_not_from_a_blank_sheet(cli):
    cli("train and --weights 1,1 --bias -1.5 --save run.toml")
    header, *rows = parse_csv(cli("export run.toml --as csv").out)
    paths = (
        write_csv("full.csv", [header, *rows]),
        write_csv("blank.csv", [header, *(row[:7] for row in rows)]),
    )
    assert [record["right"] for record in grade_json(cli, "run.toml", *paths)] == [100, 0]
