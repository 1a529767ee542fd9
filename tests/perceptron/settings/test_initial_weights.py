from fractions import Fraction

import numpy as np
import pytest

from perceptron.settings.initial_weights import InitialWeights


@pytest.mark.parametrize(
    ("raw_value", "unit_count", "expected"),
    [
        ("[1, -2]", 1, [[1, -2]]),
        ("1 -2", 1, [[1, -2]]),
        ("1;-2", 1, [[1, -2]]),
        ("0,5;1,5", 1, [[0.5, 1.5]]),
        ("0,5;1,5", 2, [[0, 5], [1, 5]]),
        (0.5, 1, [[0.5]]),
        (np.array([[1], [2]]), 1, [[1, 2]]),
        ([[0, 5], [1, 5]], 2, [[0, 5], [1, 5]]),
        ([[0, 5], [1, 5]], 1, [[0, 5], [1, 5]]),  # never decimal commas, so the learner rejects it
    ],
)
def test_split_by_unit(raw_value, unit_count, expected):
    groups = InitialWeights.parse(raw_value).split_by_unit(unit_count)
    assert groups == tuple(tuple(map(Fraction, group)) for group in expected)
