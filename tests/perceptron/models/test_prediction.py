"""The decision rule."""

from fractions import Fraction
from random import Random

import pytest

from tests.helpers import (
    make_dataset,
    make_run,
)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"float": "on"},
        {"weights": "1e-30,1e30,1"},
        {"bias": "0.3", "tie": "mistake"},
        {"learner": "multiclass"},
        {"learner": "kernel"},
    ],
)
def test_bulk_classification_equals_row_by_row_prediction(options):
    random = Random(1)
    rows = [
        (*(Fraction(random.randrange(-3, 4), 10) for _ in range(3)), random.randrange(2)) for _ in range(300)
    ]
    run = make_run(make_dataset(rows), **options)
    run.seek(40)
    model, inputs = run.take_snapshot().model, run.problem.inputs
    row_predictions = [run.problem.decision_rule.predict_row(model, inputs, i) for i in range(len(rows))]
    predictions, is_undecided, _ = run.problem.decision_rule.classify_rows(model, inputs)
    assert list(zip(predictions, is_undecided, strict=True)) == [
        (item.label or 0, item.label is None) for item in row_predictions
    ]
