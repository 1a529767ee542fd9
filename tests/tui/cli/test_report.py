"""The report of `train`, as text and as JSON."""

import json
from decimal import Decimal

import pytest

from tests.tui.cli.helpers import parse_json_output

COMMON_FIELDS = "outcome epochs updates updates_per_epoch rows rows_left_out wrong loss features weights bias"
BINARY_FIELDS = "positive confusion precision recall"


def test_json_record_values(cli):
    expected = {
        "outcome": "converged", "epochs": 5, "updates": 5, "updates_per_epoch": [1, 1, 2, 1, 0], "rows": 4,
        "wrong": 0, "loss": 0, "features": ["sun", "rain"], "weights": [Decimal("0.3"), Decimal("-0.1")],
        "bias": Decimal("-0.2"), "arithmetic": "exact",
    }  # fmt: skip
    assert parse_json_output(cli("train walk --json")).items() >= expected.items()


@pytest.mark.parametrize(
    ("arguments", "extra_fields"),
    [
        ("xor", f"{BINARY_FIELDS} updates_per_row cycle"),
        ("xor --order shuffle --epochs 2", f"{BINARY_FIELDS} updates_per_row separable"),
        ("xor --learner network --epochs 1", f"{BINARY_FIELDS} updates_per_row hidden layers"),
        (
            "iris --learner multiclass --epochs 1 --standardize --split 0.2",
            "updates_per_row classes confusion standardize test_rows test_error test_rows_left_out",
        ),
    ],
)
def test_train_json_field_names_are_stable(cli, arguments, extra_fields):
    expected = {*COMMON_FIELDS.split(), "arithmetic", "learner", *extra_fields.split()}
    assert set(parse_json_output(cli(f"train {arguments} --json"))) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [("100,0\n101,1\n", "are linearly separable"), ("1,0\n1,1\n", "not linearly separable")],
)
def test_run_at_its_limit_reports_separability(cli, rows, expected):
    assert expected in cli("train - --order shuffle --epochs 5", stdin=rows).out


def test_confusion_matrix_resolves_ties_as_predict_does(cli):
    record = json.loads(cli("train xor --tie mistake --json").out)
    assert (record["weights"], record["wrong"]) == ([0, 0], 4)
    assert record["confusion"] == {
        "true_negative": 2,
        "false_positive": 0,
        "false_negative": 2,
        "true_positive": 0,
    }
    assert "the target of 2 rows" in cli("train xor --tie mistake").out


def test_true_weights_are_omitted_for_standardized_features(cli):
    assert "hidden rule" in cli("train walk10 --epochs 3").out
    assert "hidden rule" not in cli("train walk10 --epochs 3 --standardize").out
