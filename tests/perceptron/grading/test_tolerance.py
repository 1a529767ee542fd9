import pytest

from tests.classroom import create_homework, grade_json, parse_csv, solve_sheet, write_csv


@pytest.mark.parametrize(
    ("heading", "unit"), [("score", 0.01), ("probability", 0.01), ("error", 0.01), ("bias", 0.001)]
)
def test_a_float_may_be_off_by_half_a_unit_in_the_last_required_place_and_no_more(cli, heading, unit):
    cli("train and --learner logistic --rate 0.02 --weights 0.3,0.2 --bias -0.1 --epochs 2 --save run.toml")
    paths = []
    for offset in (0.49, -0.49, 0.6, -0.6):
        table = parse_csv(cli("export run.toml --as csv").out)
        column = table[0].index(heading)
        table[-1][column] = repr(float(table[-1][column]) + offset * unit)
        paths.append(write_csv(f"off {offset}.csv", table))
    wrong_cell = {"step": 8, "column": heading}
    records = grade_json(cli, "run.toml", *paths)
    assert [record["first_wrong"] for record in records] == [None, None, wrong_cell, wrong_cell]


def test_an_exact_number_may_differ_only_by_a_spreadsheets_rounding_error(cli):
    cli("train and --epochs 2 --save run.toml")
    paths = []
    for offset in (5e-14, 3e-13, 0.001):
        table = parse_csv(cli("export run.toml --as csv").out)
        table[2][7] = repr(float(table[2][7]) + offset)
        paths.append(write_csv(f"off {offset}.csv", table))
    assert [record["right"] == 100 for record in grade_json(cli, "run.toml", *paths)] == [True, False, False]


def test_too_few_places_in_the_weights_cost_updates(cli):
    create_homework(cli, "iris --features 1,2 --learner logistic --rate 0.02", ["Ann"])
    table = solve_sheet("Ann", "logistic", slip=lambda step, heading, value, old: round(float(value), 2))
    (record,) = grade_json(cli, "hw", write_csv("Ann.csv", table))
    assert record["slip"] == "too few places in the weights"
    assert 50 <= record["right"] < 100


def test_a_probability_that_rounds_to_the_threshold_may_be_taken_for_a_tie(cli):
    cli("train and --learner logistic --weights 0.01,0 --epochs 1 --save run.toml")
    table = parse_csv(cli("export run.toml --as csv").out)
    assert table[1][9] == "1"
    table[1][8:10] = "0.5", "0"
    assert grade_json(cli, "run.toml", write_csv("mine.csv", table))[0]["first_wrong"] is None
