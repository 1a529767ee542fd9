"""Hebb's rule."""

from hypothesis import given

from tests.helpers import (
    tables,
    train_to_end,
)
from tests.perceptron.learners.reference import TENTH, to_signed_examples


@given(tables())
def test_hebb_adds_every_row_once(rows):
    snapshot = train_to_end(rows, learner="hebb")
    assert list(snapshot.model.values) == [
        TENTH * sum(y * x[j] for x, y in to_signed_examples(rows)) for j in range(len(rows[0]))
    ]
    assert (snapshot.epoch, snapshot.updates) == (1, len(rows))
