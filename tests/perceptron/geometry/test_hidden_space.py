"""The plane through a network's last hidden layer."""

import numpy as np
import pytest

from perceptron.geometry.hidden_space import HiddenSpace
from tests.helpers import train_to_end


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("moons", {"hidden": 1}),
        ("moons", {"hidden": "4,2", "activation": "relu", "threshold": "0.7"}),
        ("moons", {"hidden": 5, "output": "linear"}),
        ("iris", {"hidden": 2, "standardize": "on", "order": "shuffle"}),
    ],
)
def test_each_row_is_in_the_region_of_its_prediction(name, options):
    snapshot = train_to_end(name, learner="network", epochs=5, **options)
    space, size = HiddenSpace(snapshot.problem, snapshot.model, snapshot.problem.inputs), 600
    x_range, y_range = space.axis_ranges
    columns = (x_range.normalize_value(space.points[:, 0]) * size).astype(int)
    lines = ((1 - y_range.normalize_value(space.points[:, 1])) * size).astype(int)
    scores = space.sample_scores(size, size)[:, lines, columns]
    regions = scores.argmax(axis=0) if len(scores) > 1 else scores[0] > 0
    assert np.array_equal(regions, snapshot.current_evaluation.predictions)
    assert len(set(regions)) > 1
